"""Pairs up the nodes of two trees, and lists every field in which each pair differs."""

from dataclasses import dataclass
from typing import Any

from melon.checking.compare import (
    THRESHOLD_TOLERANCE,
    WEIGHT_TOLERANCE,
    are_values_equal,
    as_dict,
    get_tied_labels,
    is_tree,
)
from melon.checking.serialization import JsonValue

SPLIT_FIELDS = {"attribute", "threshold", "coefficients"}


@dataclass
class NodePair:
    # The fields of each node. If the student's value is not a node, `actual` is {"value": it}.
    actual: dict[str, JsonValue]
    expected: dict[str, JsonValue]
    parent: "NodePair | None"
    # The labels that the expected node may have.
    labels: list[Any]
    differing_fields: set[str]


def get_children(node: dict[str, JsonValue]) -> dict[Any, JsonValue]:
    return as_dict(node.get("children")) or {}


def get_weights(node: dict[str, JsonValue]) -> dict[Any, JsonValue]:
    return {label: weight for label, weight in (as_dict(node.get("weights")) or {}).items() if weight}


def list_nodes(tree: JsonValue) -> list[dict[str, JsonValue]]:
    nodes = [tree["node"]] if is_tree(tree) else []
    for node in nodes:
        nodes.extend(child["node"] for child in get_children(node).values() if is_tree(child))
    return nodes


def align_trees(actual: JsonValue, expected: JsonValue, tolerance: float) -> list[NodePair]:
    """Descends through shared branches, unless the nodes split on different attributes or thresholds."""
    pairs: list[NodePair] = []
    queue: list[tuple[JsonValue, JsonValue, NodePair | None]] = [(actual, expected, None)]
    for actual, expected, parent in queue:
        if not is_tree(expected):  # a mistake's tree may hold anything
            pairs.append(NodePair({"value": actual}, {}, parent, [], set() if actual == expected else {"type"}))
            continue
        expected = expected["node"]
        labels = get_tied_labels(expected, parent.labels if parent else [])
        if not is_tree(actual):
            pairs.append(NodePair({"value": actual}, expected, parent, labels, {"type"}))
            continue
        actual = actual["node"]
        pair = NodePair(actual, expected, parent, labels, _list_differing_fields(actual, expected, labels, tolerance))
        pairs.append(pair)
        if all(actual[name] is None or is_rounded(pair, name) for name in pair.differing_fields & SPLIT_FIELDS):
            children = get_children(actual)
            queue += [(children[key], child, pair) for key, child in get_children(expected).items() if key in children]
    return pairs


def align_with_nearest(
    actual: JsonValue, expected_trees: list[JsonValue], tolerance: float
) -> tuple[Any, list[NodePair]]:
    def count_agreements(candidate: tuple[JsonValue, list[NodePair]]) -> int:
        return sum(2 - len(pair.differing_fields) - 2 * ("leaf" in pair.differing_fields) for pair in candidate[1])

    return max(((tree, align_trees(actual, tree, tolerance)) for tree in expected_trees), key=count_agreements)


def is_rounded(pair: NodePair, name: str) -> bool:
    expected = pair.expected[name]
    return isinstance(expected, float) and any(pair.actual[name] == round(expected, digits) for digits in (2, 3, 4))


def _list_differing_fields(actual: JsonValue, expected: JsonValue, labels: list[Any], tolerance: float) -> set[str]:
    branches, expected_branches = get_children(actual), get_children(expected)
    agreements = {
        "weights": are_values_equal(actual["weights"], expected["weights"], WEIGHT_TOLERANCE),
        "label": actual["label"] in labels,
        "leaf": bool(branches) == bool(expected_branches),
    }
    if branches and expected_branches:
        is_oblique = expected["coefficients"] is not None
        threshold_tolerance = tolerance if is_oblique else THRESHOLD_TOLERANCE
        agreements |= {
            "attribute": is_oblique or actual["attribute"] == expected["attribute"],
            "coefficients": are_values_equal(actual["coefficients"], expected["coefficients"], tolerance),
            "threshold": are_values_equal(actual["threshold"], expected["threshold"], threshold_tolerance),
        }
        if not agreements["attribute"] and actual["attribute"] is not None:
            agreements["threshold"] = True  # another attribute has other thresholds and branches
        else:
            agreements["children"] = set(branches) == set(expected_branches)
    return {name for name, agrees in agreements.items() if not agrees}
