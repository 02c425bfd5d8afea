"""Decides whether a result equals an expected one, however it is typed. Works on JSON values."""

import math
from dataclasses import dataclass
from typing import Any

from melon.checking.accuracy import clears_bar
from melon.checking.serialization import JsonValue
from melon.checking.spec import Case, Outcome, Spec

# A midpoint can be computed in several ways, but rounding it is a mistake.
THRESHOLD_TOLERANCE = 1e-7
WEIGHT_TOLERANCE = 0.002


@dataclass(frozen=True)
class Difference:
    """The first node at which two trees differ, and the field that differs."""

    path: tuple[Any, ...]
    field: str
    matched_node_count: int


def matches(spec: Spec, actual: JsonValue, expected: JsonValue) -> bool:
    if actual == expected:  # the usual case, and many times faster than walking a tree
        return True
    if not isinstance(expected, list):
        tolerance = min(spec.tolerance) if isinstance(spec.tolerance, list) else spec.tolerance
        return are_values_equal(actual, expected, tolerance)
    items = as_list(actual)
    if items is None or len(items) != len(expected):
        return False
    if isinstance(spec.tolerance, list):
        return len(items) == len(spec.tolerance) and all(map(are_values_equal, items, expected, spec.tolerance))
    if not spec.unordered:
        return are_values_equal(items, expected, spec.tolerance)
    unmatched = list(items)
    for expected_item in expected:
        index = next(
            (i for i, item in enumerate(unmatched) if are_values_equal(item, expected_item, spec.tolerance)), None
        )
        if index is None:
            return False
        del unmatched[index]
    return True


def are_values_equal(actual: JsonValue, expected: JsonValue, tolerance: float) -> bool:
    if actual == expected:
        return True
    if is_number(expected):
        if not is_number(actual):
            return False
        both_nan = math.isnan(actual) and math.isnan(expected)
        return both_nan or abs(actual - expected) <= tolerance
    if is_tree(expected):
        return find_tree_difference(actual, expected, tolerance) is None
    if has_tag(expected, "min_correct"):
        return clears_bar(actual, expected)
    if has_tag(expected, "dict") or (has_tag(expected, "series") and expected["index"] is not None):
        actual_dict, expected_dict = as_dict(actual), as_dict(expected)
        if actual_dict is None or expected_dict is None:
            return False
        # A class with no samples may be listed with 0 or left out.
        keys = {*actual_dict, *expected_dict}
        return all(are_values_equal(actual_dict.get(key, 0), expected_dict.get(key, 0), tolerance) for key in keys)
    if (expected_items := as_list(expected)) is not None:
        items = as_list(actual)
        if items is None or len(items) != len(expected_items):
            return False
        return all(are_values_equal(a, b, tolerance) for a, b in zip(items, expected_items, strict=True))
    return False


def find_tree_difference(actual: JsonValue, expected: JsonValue, tolerance: float) -> Difference | None:
    """Level by level, so that the difference reported is the one nearest the root."""
    queue: list[tuple[tuple[Any, ...], JsonValue, JsonValue, list[Any]]] = [((), actual, expected, [])]
    for matched_node_count, (path, actual, expected, inherited) in enumerate(queue):
        if not is_tree(expected):  # a mistake's tree may hold anything
            if actual != expected:
                return Difference(path, "type", matched_node_count)
            continue
        if not is_tree(actual):
            return Difference(path, "type", matched_node_count)
        actual, expected = actual["node"], expected["node"]
        labels = get_tied_labels(expected, inherited)
        if field := _find_differing_field(actual, expected, labels, tolerance):
            return Difference(path, field, matched_node_count)
        children = as_dict(actual["children"]) or {}
        for branch, child in (as_dict(expected["children"]) or {}).items():
            queue.append(((*path, branch), children[branch], child, labels))
    return None


def _find_differing_field(actual: JsonValue, expected: JsonValue, labels: list[Any], tolerance: float) -> str:
    branches, expected_branches = as_dict(actual["children"]) or {}, as_dict(expected["children"]) or {}
    if not are_values_equal(actual["weights"], expected["weights"], WEIGHT_TOLERANCE):
        return "weights"
    if bool(branches) != bool(expected_branches):
        return "leaf"
    if branches:
        if expected["coefficients"] is None and actual["attribute"] != expected["attribute"]:
            return "attribute"
        if not are_values_equal(actual["coefficients"], expected["coefficients"], tolerance):
            return "coefficients"
        allowed = THRESHOLD_TOLERANCE if expected["coefficients"] is None else tolerance
        if not are_values_equal(actual["threshold"], expected["threshold"], allowed):
            return "threshold"
        if set(branches) != set(expected_branches):
            return "children"
    return "" if actual["label"] in labels else "label"


def get_tied_labels(node: JsonValue, inherited: list[Any]) -> list[Any]:
    """Any of the heaviest classes may be a node's label; an empty leaf has its parent's choices."""
    weights = {k: w for k, w in (as_dict(node["weights"]) or {}).items() if is_number(w) and w > 0}
    tied = [k for k, w in weights.items() if w >= max(weights.values()) - WEIGHT_TOLERANCE] or inherited
    return tied if node["label"] in tied else [node["label"]]


def is_correct(spec: Spec, case: Case, outcome: Outcome) -> bool:
    if outcome.error or outcome.altered:
        return False
    return matches_any(spec, outcome.value, case.expected_values)


def matches_any(spec: Spec, actual: JsonValue, expected_values: list[JsonValue]) -> bool:
    return actual in expected_values or any(matches(spec, actual, expected) for expected in expected_values)


def is_number(json_value: JsonValue) -> bool:
    return isinstance(json_value, (int, float))


def is_tree(json_value: JsonValue) -> bool:
    return isinstance(json_value, dict) and "node" in json_value


def as_list(json_value: JsonValue) -> list[JsonValue] | None:
    if has_tag(json_value, "series"):
        return list(json_value["series"])
    if has_tag(json_value, "frame"):
        return [list(row) for row in zip(*(values for _, _, values in json_value["frame"]), strict=False)]
    return json_value if isinstance(json_value, list) else None


def as_dict(json_value: JsonValue) -> dict[Any, JsonValue] | None:
    if not isinstance(json_value, dict):
        return None
    if "series" in json_value:
        pairs = list(zip(json_value["index"] or range(len(json_value["series"])), json_value["series"], strict=False))
    elif "dict" in json_value:
        pairs = json_value["dict"]
    else:
        return None
    try:
        return dict(pairs)
    except TypeError:  # an unhashable key
        return {repr(key) if isinstance(key, (list, dict)) else key: value for key, value in pairs}


def has_tag(json_value: JsonValue, tag: str) -> bool:
    return isinstance(json_value, dict) and tag in json_value
