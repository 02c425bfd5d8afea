"""Words a failure for the student: what was called, what came back, what was expected, where to look."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, ClassVar

import pandas as pd

from melon.checking.accuracy import describe_learner_failure, describe_learner_inputs
from melon.checking.compare import Difference, find_tree_difference, is_tree
from melon.checking.error_hints import get_error_hint
from melon.checking.generic_mistakes import Finding
from melon.checking.records import Record
from melon.checking.serialization import Function, JsonValue, decode
from melon.checking.spec import Case, ErrorKind, Outcome, Spec
from melon.node import Node
from melon.rendering.tree import render_tree_svg

MAX_SHOWN = 1500
MAX_DRAWN_LEAVES = 5
# These happen before any input is looked at.
INPUT_INDEPENDENT_ERRORS = ("NotImplementedError", "SyntaxError", ErrorKind.UNDEFINED, ErrorKind.FORBIDDEN_DEPENDENCY)
GRADER_ERRORS = tuple(ErrorKind)


@dataclass
class Diagnosis(Record):
    STORED_KEYS: ClassVar = {
        "title": "title",
        "finding": "finding",
        "hint": "hint",
        "hints": "hints",
        "error": "error",
        "inputs": "inputs",
        "printed": "printed",
        "trees": "trees",
        "path": "path",
    }

    # Of the counterexample. It describes the input, not the fault.
    title: str
    finding: str
    # The lines of `hints`, or else general advice.
    hint: str
    inputs: str = ""
    printed: str = ""
    # The student's tree, the nearest right one, and the branches that lead to the first wrong node.
    trees: list[JsonValue] = field(default_factory=list)
    path: list[Any] = field(default_factory=list)
    # One for each named mistake.
    hints: list[str] = field(default_factory=list)
    # The `Outcome.error` of the counterexample.
    error: str = ""

    def render_trees(self) -> list[str]:
        try:
            trees = [decode(tree) for tree in self.trees]
            if trees:
                _copy_branch_order(trees[1], trees[0])
            for tree in trees:
                _collapse_other_subtrees(tree, self.path)
            titled = zip(trees, ("你的树", "正确的树"), strict=False)
            return [svg for tree, title in titled if (svg := render_tree_svg(tree, self.path, title))]
        except Exception:  # too malformed to draw; the finding says where
            return []


class _CollapsedNode(Node):
    """An inner node that is drawn without its subtree."""

    @property
    def is_leaf(self) -> bool:
        return False

    def counts(self) -> str:
        return f"{super().counts()}（下略）"


def _copy_branch_order(source: Node, target: Node) -> None:
    shared = [branch for branch in source.children if branch in target.children]
    target.children = {branch: target.children[branch] for branch in [*shared, *target.children]}
    for branch in shared:
        _copy_branch_order(source.children[branch], target.children[branch])


def _collapse_other_subtrees(tree: Node, path: list[Any]) -> None:
    """Keeps a large tree legible on a phone: only `path` and the children of its nodes are drawn."""
    nodes = list(tree.walk())
    if sum(node.is_leaf for _, node in nodes) > MAX_DRAWN_LEAVES:
        for node_path, node in nodes:
            for branch, child in node.children.items():
                if child.children and [*node_path, branch] != path[: len(node_path) + 1]:
                    node.children[branch] = _CollapsedNode(
                        child.label, child.weights, child.attribute, child.threshold, coefficients=child.coefficients
                    )


def build_diagnosis(
    spec: Spec,
    failures: list[tuple[Case, Outcome]],
    public_failures: list[tuple[Case, Outcome]],
    findings: list[Finding],
) -> Diagnosis:
    hints = [finding.hint for finding in findings]
    hint = "\n".join(hints)
    if not failures:
        return Diagnosis("", "结果都是对的，但做法不符合题目的要求。", hint, hints=hints)
    if not public_failures:
        # Nothing that a hidden call returned or raised may be shown, except for the grader's own error kinds.
        case, outcome = failures[0]
        finding = f"有 {len(failures)} 组没有通过。这些数据不公开。"
        advice = "对照题目里的规则，想想哪种情形还没有照顾到。"
        if outcome.error in GRADER_ERRORS:
            advice = get_error_hint(spec, case, Outcome(error=outcome.error))
        return Diagnosis("随机生成的数据", finding, hint or advice, hints=hints)

    error_counts = Counter(outcome.error for _, outcome in public_failures)

    def rank_failure(trial: tuple[Case, Outcome]) -> tuple[Any, ...]:
        """The first named mistake, or else the commonest kind of failure, on ordinary and then on small data."""
        case, outcome = trial
        shows_mistake = bool(findings) and findings[0].name in (*case.mistake_outcomes, *case.criteria)
        is_book = case.group == "book"
        return (
            not shows_mistake,
            -error_counts[outcome.error],
            not is_book,
            len(case.criteria),
            len(json.dumps(case.args)),
        )

    case, outcome = min(public_failures, key=rank_failure)
    diagnosis = Diagnosis(case.title, "", hint or get_error_hint(spec, case, outcome), printed=outcome.printed)
    diagnosis.hints, diagnosis.error = hints, str(outcome.error)
    if outcome.error in INPUT_INDEPENDENT_ERRORS:
        diagnosis.title = ""
    elif spec.predictor:
        diagnosis.inputs = describe_learner_inputs(spec, case)
    else:
        arguments = zip(spec.parameters, case.args, strict=False)
        diagnosis.inputs = "\n".join(f"{name} = {format_value(value, 10)}" for name, value in arguments)
    if outcome.error:
        explanation = get_error_hint(spec, case, outcome) if hints and outcome.error in GRADER_ERRORS else ""
        diagnosis.finding = "\n".join(filter(None, [explanation, _format_error(outcome)]))
    elif outcome.altered:
        diagnosis.finding = f"调用之后，{'、'.join(outcome.altered)} 和传进去时不一样了。"
    elif spec.predictor:
        diagnosis.hint, diagnosis.finding = hint, describe_learner_failure(spec, case, outcome.value)
    elif is_tree(outcome.value) and is_tree(case.expected_values[0]):
        _explain_tree(spec, case, outcome.value, diagnosis)
    else:
        digits = 4 if isinstance(spec.tolerance, float) and spec.tolerance > 1e-4 else 8
        expected = " 或 ".join(format_value(right, digits) for right in case.expected_values[:3])
        diagnosis.finding = f"你的结果 {format_value(outcome.value, digits)}，应为 {expected}。"
        if isinstance(first := case.expected_values[0], list) and (
            len(first) == 2 or any(isinstance(v, list) for v in first)
        ):
            diagnosis.finding += "（元组也显示成方括号，两种都可以。）"
    return diagnosis


def _format_error(outcome: Outcome) -> str:
    if outcome.error == "NotImplementedError":
        return ""
    what = "" if outcome.error in GRADER_ERRORS else f"出错了：{outcome.error} {outcome.message}".strip()
    cell = f" {outcome.function} 所在单元格" if outcome.function else "单元格"
    where = f"停在{cell}的第 {outcome.line} 行：{outcome.code}" if outcome.line else ""
    return "\n".join(filter(None, [what, where]))


def _explain_tree(spec: Spec, case: Case, tree: JsonValue, diagnosis: Diagnosis) -> None:
    assert not isinstance(spec.tolerance, list)
    differences = [
        (found, right) for right in case.expected_values if (found := find_tree_difference(tree, right, spec.tolerance))
    ]
    difference, nearest = max(differences, key=lambda pair: pair[0].matched_node_count)
    actual_node, right, steps = decode(tree), decode(nearest), ["根结点"]
    for branch in difference.path:
        steps.append(right.condition(branch))
        actual_node, right = actual_node.children[branch], right.children[branch]
    diagnosis.finding = (
        f"第一个不对的结点：{' → '.join(steps)}\n{_describe_node_difference(difference, actual_node, right)}"
    )
    diagnosis.trees, diagnosis.path = [tree, nearest], list(difference.path)


def _describe_node_difference(difference: Difference, actual_node: Any, right: Node) -> str:
    name = difference.field
    if name == "type":
        return f"这里应该是一个 Node，你放的是 {_format_decoded(actual_node, 4)[:200]}。"
    if name == "leaf":
        return (
            "这里应该是叶结点，你的树在这里还有分支。"
            if right.is_leaf
            else "这里应该继续划分，你的树在这里却是叶结点。"
        )
    actual, expected = getattr(actual_node, name), getattr(right, name)
    if name == "children":
        return (
            f"你的分支是 {_format_decoded(list(actual.keys()), 8)[:200]}，应为 {_format_decoded(list(expected), 8)}。"
        )
    return f"它的 {name} 是 {_format_decoded(actual, 8)[:200]}，应为 {_format_decoded(expected, 8)}。"


def format_value(json_value: JsonValue, digits: int) -> str:
    try:
        text = _format_decoded(decode(json_value), digits)
    except Exception:
        text = "（一个无法显示的值）"
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "……"


def _format_decoded(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return repr(round(value, digits) + 0.0)
    if isinstance(value, pd.Series):
        return _format_decoded(value.tolist() if isinstance(value.index, pd.RangeIndex) else value.to_dict(), digits)
    if isinstance(value, pd.DataFrame):
        return "表格，各列为" + "".join(f"\n    {name}: {_format_decoded(value[name], digits)}" for name in value)
    if isinstance(value, list):
        return f"[{', '.join(_format_decoded(item, digits) for item in value)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_format_decoded(item, digits)}" for key, item in value.items()) + "}"
    return value.name if isinstance(value, Function) else repr(value)
