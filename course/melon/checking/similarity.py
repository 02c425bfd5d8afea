"""Measures from 0 to 1 how far one projection of a result agrees with the expected one.

A `part` is "" (the whole result), an index ("0", "1"), a dictionary's or list's "size", or one of `TREE_PARTS`.
"""

import math
from collections.abc import Callable, Collection, Iterator
from statistics import fmean

from melon.checking.compare import are_values_equal, as_dict, as_list, is_number, is_tree, matches_any
from melon.checking.serialization import JsonValue
from melon.checking.spec import Spec
from melon.checking.tree_alignment import SPLIT_FIELDS, align_with_nearest, get_children, get_weights, list_nodes

# Part -> (which expected nodes it covers, the fields that must agree there).
TREE_PARTS: dict[str, tuple[Callable[[JsonValue], object], set[str]]] = {
    "splits": (get_children, {"leaf", *SPLIT_FIELDS}),
    "stopping": (lambda node: get_weights(node) and not get_children(node), {"leaf"}),
    "branches": (get_children, {"leaf", "children"}),
    "labels": (lambda node: True, {"label"}),
    "weights": (lambda node: True, {"weights"}),
}


def get_tolerance(spec: Spec, index: int | None = None) -> float:
    if not isinstance(spec.tolerance, list):
        return spec.tolerance
    return min(spec.tolerance) if index is None else spec.tolerance[index]


def measure_similarities(
    spec: Spec, parts: Collection[str], actual: JsonValue, expected_values: list[JsonValue]
) -> dict[str, float]:
    """The similarity of each of `parts`. Trees are aligned once for all of them."""
    if matches_any(spec, actual, expected_values):
        return dict.fromkeys(parts, 1.0)
    if not is_tree(expected_values[0]):
        return {part: max(_measure_part(spec, part, actual, value) for value in expected_values) for part in parts}
    nearest, pairs = align_with_nearest(actual, expected_values, get_tolerance(spec))
    expected_nodes, scores = list_nodes(nearest), {}
    for part, (is_covered, fields) in TREE_PARTS.items():
        agreeing = [p for p in pairs if p.differing_fields.isdisjoint(("type", *fields)) and is_covered(p.expected)]
        node_count = sum(bool(is_covered(node)) for node in expected_nodes)
        scores[part] = len(agreeing) / node_count if node_count else float(is_tree(actual))
    return {part: scores[part] if part in scores else fmean(scores.values()) for part in parts}


def project_value(part: str, value: JsonValue) -> JsonValue:
    items = as_list(value)
    return (items[int(part)] if items and int(part) < len(items) else {"other": ""}) if part.isdigit() else value


def pair_numbers(actual: JsonValue, expected: JsonValue) -> Iterator[tuple[float, float]]:
    """The finite numbers at corresponding positions of two values."""
    if is_number(actual) and is_number(expected):
        if abs(actual) < 1e100 and math.isfinite(expected):
            yield actual, expected
    else:
        for pair in _pair_items(actual, expected) or []:
            yield from pair_numbers(*pair)


def _measure_part(spec: Spec, part: str, actual: JsonValue, expected: JsonValue) -> float:
    if part == "size":
        actual_dict, expected_dict = as_dict(actual), as_dict(expected)
        if expected_dict is not None and as_list(expected) is None:
            return float(actual_dict is not None and {k for k in expected_dict if expected_dict[k]} <= set(actual_dict))
        items = as_list(actual)
        return float(items is not None and len(items) == len(as_list(expected) or []))
    tolerance = get_tolerance(spec, int(part) if part.isdigit() else None)
    actual, expected = project_value(part, actual), project_value(part, expected)
    items, expected_items = as_list(actual), as_list(expected)
    is_set_like = spec.unordered or (items and expected_items and len(items) != len(expected_items))
    if is_set_like and items and expected_items and not part:
        found = sum(any(are_values_equal(item, other, tolerance) for item in items) for other in expected_items)
        return max(found / (max(len(items), len(expected_items)) + 0.5), _measure_items(actual, expected, tolerance))
    return _measure_items(actual, expected, tolerance)


def _measure_items(actual: JsonValue, expected: JsonValue, tolerance: float) -> float:
    if are_values_equal(actual, expected, tolerance):
        return 1.0
    pairs = _pair_items(actual, expected)
    return fmean(_measure_items(*pair, tolerance) for pair in pairs) if pairs else 0.0


def _pair_items(actual: JsonValue, expected: JsonValue) -> list[tuple[JsonValue, JsonValue]] | None:
    absent = {"other": ""}
    if (expected_items := as_list(expected)) is not None:
        if (items := as_list(actual)) is None:
            return None
        size = max(len(items), len(expected_items))
        return list(zip((items + [absent] * size)[:size], (expected_items + [None] * size)[:size], strict=True))
    actual_dict, expected_dict = as_dict(actual), as_dict(expected)
    if actual_dict is None or expected_dict is None:
        return None
    return [(actual_dict.get(key, absent), expected_dict.get(key)) for key in {**expected_dict, **actual_dict}]
