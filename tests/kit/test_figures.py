"""The interactive figures with other right answers, wrong answers and unusual data. tests/browser drives them."""

import base64
import json
import re
import subprocess
import sys
import zlib
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import melon
from figure_examples import EXAMPLES, LESSONS, STYLES, X, build_example, load_functions, y
from melon import Node
from melon.given.pruning import figure_4_5, gini_trees
from melon.given.tree import figure_4_4, first_by_name
from melon.interactive.entropy import explore_gain
from melon.interactive.missing import explore_weights
from melon.interactive.pruning import explore_pruning
from melon.interactive.tree import explore_recursion

ANSWERS = load_functions()
NUMERIC_FUNCTIONS = [
    ("entropy", "entropy"),
    ("gain", "info_gain"),
    ("criteria", "gain_ratio"),
    ("recursion", "stop_case"),
    ("pruning", "accuracy"),
    ("threshold", "candidate_thresholds"),
    ("threshold", "info_gain"),
    ("weights", "branch_weights"),
    ("descent", "logistic_gradient"),
    ("descent", "newton_step"),
]


def decode_payload(picture):
    """Also checks that the static picture and every shape are well-formed, with finite coordinates."""
    data = json.loads(zlib.decompress(base64.b64decode(re.search(r'currentScript, "(.*)"', picture.html)[1])))
    markup = "".join([picture.svg, *data["shapes"]])
    assert len(ElementTree.fromstring(f"<g>{markup}</g>")) == len(data["shapes"]) + 1
    assert not re.search(r"\b(nan|inf)\b", markup)
    return data


def list_captions(picture):
    return [frame["caption"] for option in decode_payload(picture)["options"] for frame in option["frames"]]


def list_numbers(picture):
    return [float(number) for number in re.findall(r"\d+\.?\d*", " ".join(list_captions(picture)))]


@pytest.mark.parametrize("style", STYLES[1:])
@pytest.mark.parametrize("name", EXAMPLES)
def test_every_right_answer_gives_the_same_figure_in_a_small_silent_output(name, style, capsys):
    # Ties give other trees, so the tree is the same here and only stop_case varies.
    functions = {"build_tree": lambda *_: figure_4_4()}
    picture = build_example(name, style, **functions)
    assert list_numbers(picture) == pytest.approx(list_numbers(build_example(name, **functions)), abs=0.002)
    assert len(picture.html) + len(picture.svg) < 80_000
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("choose", [None, first_by_name])
def test_the_recursion_replays_a_tree_with_any_tie_breaks(style, choose):
    functions = load_functions(style)
    tree = functions["build_tree"](X, y, melon.domains_of(X), choose or functions["best_attribute"])
    captions = list_captions(explore_recursion(tree, X, y, functions["stop_case"]))
    leaves = [node for _, node in tree.walk() if node.is_leaf]
    assert sum("叶结点“" in caption for caption in captions) == len(leaves)
    assert sum("情形 3" in caption for caption in captions) == sum(not any(leaf.weights.values()) for leaf in leaves)
    assert not any("却" in caption for caption in captions)


def test_the_recursion_shows_case_2_and_a_tree_that_contradicts_stop_case():
    columns = X[["纹理", "触感"]]
    tree = ANSWERS["build_tree"](columns, y, melon.domains_of(X), ANSWERS["best_attribute"])
    captions = list_captions(explore_recursion(tree, columns, y, ANSWERS["stop_case"]))
    assert "触感 = 软粘：1 好 2 坏，stop_case 返回 2，于是停下，返回叶结点“否”。" in captions
    assert "树却停下" in list_captions(explore_recursion(Node("否"), X, y, ANSWERS["stop_case"]))[1]
    assert "树却仍然按纹理" in list_captions(explore_recursion(figure_4_4(), X, y, lambda X, y: 1))[1]


@pytest.mark.parametrize("style", STYLES)
def test_weights_sum_to_1_in_the_students_own_tree(style):
    functions, (table, labels) = load_functions(style), melon.load("2.0a")
    tree = functions["build_weighted_tree"](table, labels, pd.Series(1.0, labels.index), melon.domains_of(X))
    captions = list_captions(explore_weights(tree, table, labels, functions["branch_weights"]))
    assert all(caption.endswith((" 1。", " 1.000。")) for caption in captions)


def test_a_melon_with_two_missing_values_is_divided_twice():
    table = pd.DataFrame({"a": ["p", "p", "q", "q", "q", None], "b": ["u", "v", "u", "u", "u", None]})
    tree = Node("是", attribute="a", children={"p": Node("是", attribute="b"), "q": Node("否")})
    tree.children["p"].children = {"u": Node("是"), "v": Node("否")}
    captions = list_captions(explore_weights(tree, table, y[5:11], ANSWERS["branch_weights"]))
    assert captions[-2].endswith("0.400 + 0.600 = 1.000。")
    assert captions[-1].endswith("0.200 + 0.200 + 0.600 = 1.000。")


def test_pruning_accepts_another_tree_and_leaves_it_unchanged():
    tree = gini_trees()[0]
    assert "判对 2 个" in list_captions(explore_pruning(tree, ANSWERS["predict"], ANSWERS["accuracy"]))[0]
    assert tree == gini_trees()[0]


@pytest.mark.parametrize("result", [None, "很大", float("nan"), float("inf"), [], {"是": 1}])
@pytest.mark.parametrize(("name", "function_name"), NUMERIC_FUNCTIONS)
def test_an_unusable_result_gives_a_message_that_names_the_function(name, function_name, result):
    def return_result(*arguments):
        return result

    picture = build_example(name, **{function_name: return_result})
    assert picture.svg is None and picture.text.startswith(f"画不出这幅图：return_result 返回了 {result!r}")


@pytest.mark.parametrize("factor", [0, -1, 100])
@pytest.mark.parametrize(("name", "function_name"), NUMERIC_FUNCTIONS)
def test_a_wrong_number_is_drawn_as_it_is(name, function_name, factor):
    def scale_result(*arguments):
        with np.errstate(over="ignore"):
            return factor * np.asarray(ANSWERS[function_name](*arguments))

    data = decode_payload(build_example(name, **{function_name: scale_result}))
    assert data["shapes"] != decode_payload(build_example(name))["shapes"]


def test_a_malformed_tree_gives_a_message_that_names_the_node():
    cyclic_tree, tree_with_label = figure_4_5(), figure_4_5()
    cyclic_tree.children["平坦"], tree_with_label.children["平坦"] = cyclic_tree, "否"
    for tree, expected_text in (
        (None, "根结点应当是一个 Node"),
        (tree_with_label, "分支“平坦”应当是一个 Node"),
        (cyclic_tree, "结点超过了 60 个"),
        (Node("是", children={"清晰": Node("是")}), "根结点的 attribute 是 None"),
    ):
        assert expected_text in explore_recursion(tree, X, y, ANSWERS["stop_case"]).text


def test_a_function_that_modifies_its_arguments_changes_no_data():
    def overwrite_labels(x, labels):
        labels[:] = "是"
        return 0.5

    labels = y.copy()
    assert "8 好 9 坏" in list_captions(explore_gain(X, labels, ANSWERS["entropy"], overwrite_labels))[0]
    assert labels.equals(y)


def test_data_values_stay_text():
    text = '</script><img src=x onerror="window.ran=1">&\x01'
    table = pd.DataFrame({text: [text, text, "b"]}, index=[7, 3, 5])
    labels = pd.Series([text, 1, 1], index=table.index)
    tree = Node(text, attribute=text, children={text: Node(text), "b": Node(1)})
    for picture in (
        explore_gain(table, labels, ANSWERS["entropy"], ANSWERS["info_gain"]),
        explore_recursion(tree, table, labels, ANSWERS["stop_case"]),
        explore_weights(tree, table, labels, ANSWERS["branch_weights"]),
    ):
        markup = "".join([picture.svg, *decode_payload(picture)["shapes"]])
        assert "<img" not in markup and "&lt;/script&gt;" in markup
        assert picture.html.count("<img") == picture.html.count("</script") == 1


def test_importing_the_figures_loads_no_plotting_library():
    imports = "".join(f"import melon.interactive.{lesson}\n" for lesson in LESSONS)
    script = f"{imports}import sys\nassert not {{'matplotlib', 'pygraphviz'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
