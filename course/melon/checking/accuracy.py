"""Judges a learner by its accuracy on held-out rows, so that every right design passes.

A learner's outcome is [predictions, levels beyond `max_depth`], and the expected value is [accuracy bar, 0].
The bar holds the test labels. Like every expected value, a hidden one stays in the trusted process.
"""

import math
from typing import Any

import pandas as pd

from melon.checking.serialization import JsonValue, decode
from melon.checking.spec import Case, Spec
from melon.node import Node

PREVIEW_ROW_COUNT = 5
# Tells an off-by-one error from an ignored limit, whose exact excess depends on the design.
MAX_EXCESS_DEPTH = 2


def call_learner(namespace: dict[str, Any], spec: Spec, args: list[Any]) -> list[Any] | None:
    """Fits on `args[:-1]` and predicts the rows `args[-1]`. Returns None if fitting does."""
    tree = namespace[spec.name](*args[:-1])
    if tree is None:
        return None
    if not isinstance(tree, Node):
        raise TypeError(f"{spec.name} 应该返回一个 Node，你返回的是 {type(tree).__name__}。")
    if not callable(namespace.get(spec.predictor)):
        raise NameError(f"name '{spec.predictor}' is not defined")
    depth = max(len(path) for path, _ in tree.walk())
    max_depth = dict(zip(spec.parameters, args, strict=True)).get("max_depth", depth)
    return [namespace[spec.predictor](tree, args[-1]), min(MAX_EXCESS_DEPTH, max(0, depth - max_depth))]


def create_bar(labels: JsonValue, min_accuracy: float) -> JsonValue:
    """The expected value that matches any predictions which agree with `min_accuracy` of `labels`."""
    items = _list_labels(labels)
    return {"labels": items, "min_correct": math.ceil(round(min_accuracy * len(items), 6))}


def clears_bar(predictions: JsonValue, bar: JsonValue) -> bool:
    return bool(count_correct(predictions, bar) >= bar["min_correct"])


def count_correct(predictions: JsonValue, bar: JsonValue) -> int:
    """0 unless there is one prediction for each label."""
    items = _list_labels(predictions)
    if len(items) != len(bar["labels"]):
        return 0
    return sum(item == label for item, label in zip(items, bar["labels"], strict=True))


def describe_learner_failure(spec: Spec, case: Case, value: JsonValue) -> str:
    if not (isinstance(value, list) and len(value) == 2):
        return f"{spec.name} 应该返回一个 Node，也就是树的根结点。每一条分支都有 return 吗？"
    (predictions, excess_depth), bar = value, case.expected_values[0][0]
    lines = []
    if not clears_bar(predictions, bar):
        lines.append(
            f"用 {spec.predictor} 预测 {len(bar['labels'])} 个测试样本，"
            f"你的树判对了 {count_correct(predictions, bar)} 个，至少要判对 {bar['min_correct']} 个。"
        )
    if excess_depth:
        lines.append(f"你的树的深度超过了 max_depth，多出{'一层' if excess_depth == 1 else '两层或更多'}。")
    return "\n".join(lines)


def describe_learner_inputs(spec: Spec, case: Case) -> str:
    """The training table is too large to print, so this gives its shape and first rows."""
    X, y, *options, _ = decode(case.args)
    with pd.option_context("display.unicode.east_asian_width", True):
        preview = X.assign(**{spec.parameters[1]: y}).head(PREVIEW_ROW_COUNT).to_string()
    return "\n".join(
        [
            *(f"{name} = {value!r}" for name, value in zip(spec.parameters[2:], options, strict=False)),
            f"训练集有 {len(X)} 行，其中 {X.isna().any(axis=1).sum()} 行有缺失值。前几行是：",
            preview,
        ]
    )


def _list_labels(value: JsonValue) -> list[JsonValue]:
    items = value.get("series", value.get("labels")) if isinstance(value, dict) else value
    return items if isinstance(items, list) else []
