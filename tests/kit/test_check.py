"""What a student sees from `check`."""

import json
import sys
from dataclasses import replace

import pytest

import melon
from autograder.storage.cases import load_full_spec
from helpers.compiler.registry import get_built_in_exercises
from helpers.compiler.sources import collect_dependencies, render_source
from helpers.lessons.tree.answers import build_tree
from melon.checking.calling import call_all
from melon.checking.checker import CheckFailed
from melon.checking.explain import format_value
from melon.checking.grading import grade_exercise
from melon.checking.spec import Outcome
from support import LESSON, ROOT

SETUP = """import math, melon, numpy as np, pandas as pd
from collections import Counter
from typing import *
from melon import Node
"""


def get_failure_message(monkeypatch, lesson, name, source):
    monkeypatch.chdir(ROOT / "release" / lesson)
    namespace = {}
    with pytest.raises(CheckFailed) as failure:
        exec(f"{SETUP}{source}\nmelon.Checker({lesson!r})({name!r})", namespace)
    return str(failure.value)


@pytest.mark.parametrize(
    ("source", "expected_text"),
    [
        ("def entropy(y): return -sum(p * math.log(p) for p in y.value_counts(normalize=True))", "自然对数"),
        ("", "运行过了吗"),
        ("def entropy(y): print(0.998)", "漏了 return"),
        ("def entropy(y): return np.float64(0) / 0 if len(y) > 3 else 0", "NaN"),
        ("def entropy(y): return str(len(y))", "应该返回一个数"),
        ("def entropy(y):\n    y[:] = 'x'\n    return 0.5", "y 和传进去时不一样了"),
        ("def entropy(y): return y[-1]", "iloc"),
        ("def entropy(y): return len(y) / 7", "一组没有通过的数据（色泽浅白的 5 个瓜"),
        (
            "from scipy import stats\ndef h(y): return stats.entropy(y.value_counts(), base=2)\n"
            "def entropy(y): return h(y)",
            "scipy",
        ),
        (
            "from scipy.special import entr\n"
            "def entropy(y): return entr(y.value_counts(normalize=True)).sum() / math.log(2)",
            "scipy",
        ),
        (
            "def entropy(y):\n    import sklearn.metrics\n"
            "    return sklearn.metrics.mutual_info_score(y, y) / math.log(2)",
            "sklearn",
        ),
    ],
)
def test_the_common_errors_are_explained(monkeypatch, source, expected_text):
    assert expected_text in get_failure_message(monkeypatch, LESSON, "entropy", source)


def test_a_mistake_that_matches_on_only_one_case_is_not_named(monkeypatch):
    source = "def entropy(y): return -sum(p * math.log(p) for p in y.value_counts(normalize=True)) + (len(y) != 4)"
    assert "自然对数" not in get_failure_message(monkeypatch, LESSON, "entropy", source)


def test_a_check_times_out_on_an_infinite_loop(monkeypatch):
    monkeypatch.setattr("melon.checking.checker.CALL_TIMEOUT_SECONDS", 0.2)
    assert "entropy 所在单元格" in get_failure_message(
        monkeypatch, LESSON, "entropy", "def entropy(y):\n    while True: len(y)"
    )


def test_an_earlier_failure_is_blamed_only_until_that_function_is_rewritten(monkeypatch):
    monkeypatch.chdir(ROOT / "release" / LESSON)
    namespace = {"check": melon.Checker(LESSON)}

    def run_check(source):
        with pytest.raises(CheckFailed) as failure:
            exec(SETUP + source, namespace)
        return str(failure.value)

    run_check("def class_shares(y): return 1\ncheck('class_shares')")
    natural = "def entropy(y): return -sum(p * math.log(p) for p in class_shares(y).values())\ncheck('entropy')"
    assert "class_shares 上次没有通过" in run_check(natural)
    assert "自然对数" in run_check(render_source(get_built_in_exercises(LESSON)["class_shares"].answer) + natural)


def test_a_swapped_pair_is_explained(monkeypatch):
    answer = get_built_in_exercises("05-continuous")["best_threshold"].answer
    source = (
        "\n".join(map(render_source, collect_dependencies(answer)))
        + "\nright = best_threshold\nbest_threshold = lambda x, y: right(x, y)[::-1]"
    )
    assert "顺序" in get_failure_message(monkeypatch, "05-continuous", "best_threshold", source)


def test_a_cell_that_did_not_compile_is_explained_rather_than_its_older_version(monkeypatch):
    source = "get_ipython = None\ndef entropy(y): return 0\n_ih = ['def entropy(y):\\n    return len（y）']"
    assert "全角字符“（”" in get_failure_message(monkeypatch, LESSON, "entropy", source)


def test_a_wrong_tree_gets_the_path_to_its_first_wrong_node(monkeypatch):
    answers = collect_dependencies(get_built_in_exercises(LESSON)["best_attribute"].answer, build_tree)
    spoil = """
right = build_tree
def spoilt(X, y, domains, choose):
    tree = right(X, y, domains, choose)
    if len(y) == 17 and choose.__name__ == "best_attribute":
        tree.children["模糊"].label = "是"
    return tree
"""
    source = (
        "\n".join(map(render_source, answers)).replace("build_tree", "grow")
        + spoil.replace("= build_tree", "= grow")
        + "build_tree = spoilt"
    )
    assert "根结点 → 纹理 = 模糊\n  它的 label 是 '是'，应为 '否'" in get_failure_message(
        monkeypatch, "03-tree", "build_tree", source
    )


def test_when_only_hidden_cases_fail_the_counterexample_is_a_spare_one(released):
    spec = load_full_spec(released, f"{LESSON}/entropy")
    known = {json.dumps(case.args): case.expected_values[0] for case in spec.cases if case.group in ("book", "edge")}
    verdict = grade_exercise(spec, lambda _, inputs, __: [Outcome(known.get(json.dumps(args), 9.0)) for args in inputs])
    assert (verdict.share, verdict.public_passed) == (0.25, True)
    assert [
        case.group for case in spec.cases if verdict.diagnosis.inputs == f"y = {format_value(case.args[0], 10)}"
    ] == ["spare"]


def test_a_substitute_reaches_default_arguments_and_is_then_removed(released):
    spec = replace(load_full_spec(released, f"{LESSON}/entropy"), name="caller")
    namespace = {}
    exec("def helper(y): return 1\ndef caller(y, use=helper): return use(y)", namespace)
    assert [outcome.value for outcome in call_all(namespace, spec, [[[]]], {"helper": lambda y: 2})] == [2]
    assert namespace["caller"]([]) == namespace["helper"]([]) == 1


def test_a_tree_shows_as_a_picture_or_else_as_text(monkeypatch):
    tree = melon.Node("是", {"是": 2, "<b>": 1}, "纹理", children={"清晰": melon.Node("是", {"是": 2})})
    assert "纹理 = ?" in tree._repr_svg_() and "<b>" not in tree._repr_svg_()
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert tree._repr_svg_() is None and "└─ 纹理 = 清晰 → 是（是 2）" in repr(tree)


@pytest.mark.parametrize("version", ["2.0", "2.0a", "3.0", "3.0a"])
def test_the_english_tables_mirror_the_chinese_ones(version):
    chinese, english = melon.table(version), melon.table(version, english=True)
    assert english.to_csv().isascii() and len(english) == 17
    for ours, theirs in zip(chinese, english, strict=True):
        assert list(chinese[ours].factorize()[0]) == list(english[theirs].factorize()[0])
