"""Partial credit, combined mistakes, slips and rules, on answers written as learners write them."""

import functools
import inspect
import json
import linecache
from dataclasses import replace

import pytest

import melon
from autograder.grading.outcome_parser import parse_outcome
from autograder.reporting.diagnoses import list_diagnosis_rows
from autograder.storage.cases import load_public_spec
from autograder.storage.course import Course
from autograder.storage.results import NotebookResult, Result
from helpers.compiler.compiler import ExerciseCompiler, compute_fingerprint
from helpers.compiler.registry import STYLES, ExerciseRegistry, get_built_in_exercises, get_styled_solution
from helpers.compiler.sources import render_combination, render_source
from helpers.exercise import Exercise, book, edge, generated, mistake
from helpers.samples import column, random_labels
from melon.checking.calling import call_all
from melon.checking.explain import Diagnosis
from melon.checking.generic_mistakes import find_node_mistakes
from melon.checking.grading import Verdict, grade_exercise, grade_exercises
from melon.checking.serialization import encode
from melon.checking.source_slips import find_source_slips
from melon.checking.spec import Outcome, Spec
from melon.checking.tree_alignment import align_trees
from melon.given.tree import figure_4_4
from support import ROOT

SETUP = """import math, warnings, melon, numpy as np, pandas as pd
from collections import Counter, deque
from collections.abc import Callable
from itertools import pairwise
from typing import Any
from melon import Node
"""
REFERENCES = {
    name: f"{lesson}/{name}" for lesson in Course(ROOT).list_lessons() for name in get_built_in_exercises(lesson)
}


def get_exercise(name):
    return ExerciseRegistry().get_exercise(REFERENCES[name])


@functools.cache
def load_spec(name, with_hidden=False):
    spec = load_public_spec(Course(ROOT), REFERENCES[name])
    return ExerciseCompiler(get_exercise(name)).compile_full_spec(spec, "credit") if with_hidden else spec


def create_namespace(source):
    """Every reference solution, and then `source` as a cell."""
    namespace = {}
    exec(SETUP + "\n".join(render_source(get_exercise(name).answer) for name in REFERENCES), namespace)
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(keepends=True), "<cell>")
    exec(compile(source, "<cell>", "exec"), namespace)
    return namespace


def create_caller(source):
    namespace = create_namespace(source)
    return lambda spec, inputs, _: call_all(namespace, Spec(**json.loads(json.dumps(spec.get_contract()))), inputs)


def grade_body(name, body, with_hidden=False):
    source = render_source(get_exercise(name).answer, body)
    return grade_exercise(load_spec(name, with_hidden), create_caller(source))


def combine_mistakes(name, *mistake_names):
    exercise = get_exercise(name)
    return render_combination(exercise.answer, [m.edit for m in exercise.mistakes if m.name in mistake_names])


@pytest.mark.parametrize(
    ("name", "mistake_names"),
    [
        ("entropy", {"natural_log", "minus_left_off"}),
        ("entropy", {"natural_log", "minus_left_off", "empty_set_divides_by_zero"}),
        ("mcnemar", {"no_continuity_correction", "no_disagreement_divides_by_zero"}),
        ("gain_with_missing", {"rho_left_out", "parent_entropy_of_all_rows", "all_missing_divides_by_zero"}),
    ],
)
def test_up_to_three_mistakes_are_named_together(name, mistake_names):
    verdict = grade_exercise(load_spec(name), create_caller(combine_mistakes(name, *mistake_names)))
    assert set(verdict.mistakes) == mistake_names
    assert "对了" not in verdict.diagnosis.hint


def test_each_further_mistake_costs_more():
    names = ["empty_set_divides_by_zero", "natural_log", "minus_left_off"]
    spec = load_spec("entropy", with_hidden=True)
    shares = [grade_exercise(spec, create_caller(combine_mistakes("entropy", *names[:n]))).share for n in (1, 2, 3)]
    assert 0.9 >= shares[0] > shares[1] > shares[2] > 0.25 and shares[0] >= 0.75


def test_mistakes_in_the_fields_of_a_tree_combine_with_a_catalogued_one():
    body = {"Node(label=majority(y), weights=dict(Counter(y)))": "Node(majority(y))", "max_depth == 0": "max_depth < 0"}
    assert set(grade_body("build_shallow_tree", body).mistakes) == {"weights_not_set", "one_level_too_deep"}


def test_a_generic_mistake_combines_with_a_catalogued_one():
    body = {"    if not gains:\n        return 0.0, None\n": "", "gains[best], best": "best, gains[best]"}
    assert set(grade_body("best_threshold", body).mistakes) == {"pair_swapped", "constant_column_crashes"}


def test_a_generic_mistake_on_one_path_names_no_mistake_on_a_correct_path():
    assert list(grade_body("best_threshold", {"gains[best], best": "best, gains[best]"}).mistakes) == ["pair_swapped"]


def test_a_repeated_mistake_is_charged_in_full_once():
    iv_source = "def intrinsic_value(x): return -sum(p * math.log(p) for p in x.value_counts(normalize=True))\n"
    specs = [load_spec("entropy", with_hidden=True), load_spec("intrinsic_value", with_hidden=True)]
    _, alone = grade_exercises(specs, create_caller(iv_source))
    first, repeated = grade_exercises(specs, create_caller(iv_source + combine_mistakes("entropy", "natural_log")))
    assert first.share == alone.share < repeated.share <= 0.9
    assert (alone.repeated_mistakes, repeated.repeated_mistakes) == ([], ["natural_log"])


@pytest.mark.parametrize(
    ("name", "body", "slip"),
    [
        ("gini", "return 1 - sum((n / len(y)) ^ 2 for n in Counter(y).values())", "xor_for_power"),
        ("gain_with_missing", "known = x != None\nreturn w[known].sum() * len(y)", "column_compared_with_none"),
        (
            "branch_weights",
            "return [b if a == np.nan or a == value else -b for a, b in zip(x, w)]",
            "compared_with_nan",
        ),
        ("info_gain", "v = list(x)\nreturn sum(np.sum(v == a) + 1 for a in set(x)) / len(y)", "list_compared"),
        ("info_gain", "return sum(len(x == a) / 9 * entropy(y[x == a]) for a in set(x))", "mask_length"),
        ("entropy", "s = 0\nfor n in Counter(y).values():\n    s = n / 7\nreturn s", "accumulator_overwritten"),
        ("entropy", "for n in Counter(y).values():\n    return n / 7", "loop_runs_once"),
        ("class_shares", "d = {}\nfor k in y:\n    d[k] += 1\nreturn d", "key_not_initialised"),
        ("majority", "return y[y == y.iloc[-1]][0]", "position_as_label"),
        ("predict", "return row if tree.is_leaf() else tree", "property_called"),
        ("post_prune", "tree.is_leaf = len(X_val) == len(y_val)\nreturn tree", "is_leaf_assigned"),
        ("candidate_thresholds", "v = list(x).sort()\nreturn v[1:]", "none_assigned"),
        ("gain_ratio", "return entropy(x) / 3", "unused_parameter"),
    ],
)
def test_slips_of_python_and_pandas_are_named(name, body, slip):
    assert slip in grade_body(name, body).mistakes


def test_no_slip_is_found_in_a_right_answer_of_any_style():
    for name, reference in REFERENCES.items():
        for answer in (get_exercise(name).answer, *(get_styled_solution(reference, style) for style in STYLES)):
            assert find_source_slips({name: answer}, load_spec(name)) == [], inspect.getsource(answer)


def test_an_unknown_mistake_is_told_by_its_criteria_and_its_own_counterexample():
    verdict = grade_body("entropy", {"    return": "    if len(shares) == 1:\n        return 7.5\n    return"}, True)
    assert [name for name, _, is_met in verdict.criteria if not is_met] == ["全是同一类"]
    assert (verdict.diagnosis.title, verdict.mistakes) == ("全是同一类", ["全是同一类"])
    assert 0.7 < verdict.share <= 0.9


def test_raising_the_error_of_a_known_mistake_earns_nothing():
    assert grade_body("entropy", "len(y)\nraise ZeroDivisionError", with_hidden=True).share == 0


def test_an_error_points_at_the_call_that_misused_a_helper():
    finding = grade_body("split_once", "print(X, domains, attribute)\nreturn majority(y[:0])").diagnosis.finding
    assert "停在 split_once 所在单元格的第 4 行：return majority(y[:0])\n错误是在它调用的 majority 里" in finding


RESCAN = """
best = (0, None)
labels = {labels}
for t in candidate_thresholds(x):
    gain = {gain}
    if best[1] is None or gain > best[0]:
        best = (gain, t)
return best
"""
SIDE_ENTROPIES = "entropy(labels) - sum(len(side) / len(y) * entropy(side) for side in {sides})"


@pytest.mark.parametrize(
    ("labels", "gain"),
    [
        ("y", "info_gain(x <= t, labels)"),
        ("list(y)", SIDE_ENTROPIES.format(sides="([k for v, k in zip(x, y) if (v <= t) == s] for s in (0, 1))")),
        ("pd.factorize(y)[0]", SIDE_ENTROPIES.format(sides="(labels[x.values <= t], labels[x.values > t])")),
    ],
)
def test_a_sweep_that_rescans_every_cut_loses_most_of_its_points(labels, gain):
    verdict = grade_body("sweep_threshold", RESCAN.format(labels=labels, gain=gain))
    assert (verdict.share, verdict.mistakes, verdict.public_passed) == (0.3, ["rescans_rows"], False)


def test_a_tree_grown_by_recursion_loses_most_of_its_points_but_a_recursive_helper_is_allowed():
    answer = get_exercise("grow_with_queue").answer
    queue_source = render_source(answer).replace("def grow_with_queue", "def grow")
    recursive = "def grow_with_queue(*args, n=2): return grow_with_queue(*args, n=n - 1) if n else grow(*args)"
    counting = "def size(n): return 1 + sum(map(size, n.children.values()))\n" + render_source(
        answer, {"count + len(": "size(root) + len("}
    )
    verdict = grade_exercise(load_spec("grow_with_queue"), create_caller(queue_source + recursive))
    assert (verdict.share, verdict.mistakes) == (0.3, ["grows_recursively"])
    assert grade_exercise(load_spec("grow_with_queue"), create_caller(counting)).passed


def test_wrong_answers_have_the_same_digest_exactly_when_they_behave_alike():
    bodies = ["return len(y) / 7", "return np.float64(y.size) / 7.0", "return len(y) / 9", {}]
    first, second, other, right = (grade_body("entropy", body).behaviour_digest for body in bodies)
    assert first == second != other and right == ""


def test_a_check_passes_but_warns_about_a_feature_that_is_being_removed(monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "release/01-entropy")
    # What pandas 2 does in `pd.value_counts`, `row[-1]` and their kind.
    warning = "    warnings.warn('pandas.value_counts is deprecated', FutureWarning)\n    shares ="
    for edit, expected in (({}, False), ({"    shares =": warning}, True)):
        namespace = create_namespace(render_source(get_exercise("entropy").answer, edit))
        exec("melon.Checker('01-entropy')('entropy')", namespace)
        output = capsys.readouterr().out
        assert output.startswith("✓ entropy") and ("pandas.value_counts is deprecated" in output) == expected


@pytest.mark.parametrize(
    "option",
    [{"tolerance": 0.5}, {"hidden": 12}, {"max_right": 2}, {"unordered": True}, {"may_alter": ("y",)}],
    ids=str,
)
def test_changing_any_option_changes_the_fingerprint(option):
    exercise = get_exercise("entropy")
    assert compute_fingerprint(replace(exercise, **option)) != compute_fingerprint(exercise)


def error_rate(y):
    """The share of rows outside the largest class."""
    return 1 - y.value_counts().max() / len(y)


@mistake(error_rate)
def accuracy_returned():
    """The share of rows in the largest class is returned."""
    return {"1 - ": ""}


def test_an_exercise_without_criteria_or_severities_gets_defaults():
    examples = [book("2.0", melon.load("2.0")[1]), edge("three classes", column("甲乙丙丙丙丙丙"))]
    compiler = ExerciseCompiler(
        Exercise(error_rate, lambda: examples, lambda rng, n: generated(random_labels(rng, rng.randint(7, 30), n)))
    )
    spec = compiler.compile_full_spec(compiler.compile_public_spec(), "seed")
    sources = [render_source(error_rate, e) for e in ({"1 - ": ""}, {"1 - ": "(len(y) != 7) - "}, "return 0.5")]
    named, unnamed, constant = (grade_exercise(spec, create_caller(source)) for source in sources)
    assert (named.mistakes, named.share, constant.share) == (["accuracy_returned"], 0.65, 0)
    assert 0.5 < unnamed.share <= 0.9


def test_a_verdict_is_the_same_after_being_stored():
    verdict = grade_exercise(load_spec("entropy"), create_caller(combine_mistakes("entropy", "natural_log")))
    assert verdict.mistakes == ["natural_log"]
    assert Verdict.from_record(json.loads(json.dumps(verdict.to_record()))) == verdict


def test_a_child_can_report_only_known_slips():
    reply = vars(Outcome(slips=["mask_length", "unused_parameter:w", "forged", "global_data:<b>", 7]))
    assert parse_outcome({"outcome": reply}).slips == ["mask_length", "unused_parameter:w"]


def test_both_trees_are_drawn_with_branches_in_the_same_order():
    trees = [
        melon.Node("是", {}, "a", children={key: melon.Node("是") for key in keys}) for keys in ("丙甲乙", "甲乙丙")
    ]
    svgs = Diagnosis("", "", "", trees=list(map(encode, trees))).render_trees()
    assert [sorted("甲乙丙", key=svg.index) for svg in svgs] == [list("甲乙丙")] * 2


def test_a_large_tree_is_drawn_only_along_the_path_to_the_wrong_node():
    tree = encode(figure_4_4())
    svg, _ = Diagnosis("", "", "", trees=[tree, tree], path=["稍糊"]).render_trees()
    assert "软粘" in svg and "根蒂 = ?" in svg and "下略" in svg and "稍蜷" not in svg


def test_diagnoses_csv_has_a_row_for_each_mistake_error_and_unmet_criterion():
    crashing = create_caller(combine_mistakes("entropy", "empty_set_divides_by_zero"))
    verdicts = {name: grade_exercise(load_spec(name), crashing) for name in ("class_shares", "entropy")}
    rows = list_diagnosis_rows("007", Result("", {"notebook": NotebookResult(verdicts=verdicts)}))
    assert [list(row[:4]) for row in rows] == [
        ["007", "entropy", "mistake", "empty_set_divides_by_zero"],
        ["007", "entropy", "error", "ZeroDivisionError"],
        ["007", "entropy", "criterion", "没有样本"],
    ]


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ({}, "weights_not_set"),
        (None, "weights_not_set"),
        ([["是", 8]], "weights_not_a_dictionary"),
        (17, "weights_not_a_dictionary"),
    ],
)
def test_weights_are_called_empty_only_if_they_are(weights, expected):
    pairs = align_trees(encode(melon.Node("是", weights)), encode(melon.Node("是", {"是": 8})), 0.002)
    assert [mistake.finding.name for mistake in find_node_mistakes(list(pairs))] == [expected]
