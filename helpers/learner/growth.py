"""图4.2, with a stack in place of recursion so that depth has no limit."""

from collections.abc import Callable

import numpy as np

from helpers.learner.criteria import Split, find_first_best
from helpers.learner.routing import compute_branch_codes
from helpers.learner.sample import Sample
from helpers.learner.search import Search
from helpers.learner.table import Schema
from helpers.lessons.missing.answers import branch_weights, class_weights
from melon import Node


def create_leaf(sample: Sample, classes: list) -> Node:
    totals = class_weights(sample.labels.tolist(), sample.weights.tolist())
    weights = {classes[code]: totals[code] for code in sorted(totals)}
    shares = np.array(list(weights.values())) / sample.weights.sum()
    return Node(label=list(weights)[find_first_best(shares)], weights=weights)


def grow_tree(
    root: Node, sample: Sample, schema: Schema, search: Search, max_depth: int | None, keep: Callable[[Node], bool]
) -> None:
    """Grows the leaf `root` depth first. `keep` sees each new split, and may have it undone."""
    pending = [(root, sample, 0, len(schema.attributes))]
    while pending:
        node, sample, depth, remaining = pending.pop()
        if len(node.weights) == 1 or depth == max_depth or (split := search.find_best_split(sample, remaining)) is None:
            continue
        below = _split_node(node, sample, split, schema, search.values[split.column])
        if keep(node):
            if split.threshold is None:
                remaining -= 1
            pending += [(child, part, depth + 1, remaining) for child, part in reversed(below)]
        else:
            prune_node(node)


def prune_node(node: Node) -> None:
    node.attribute, node.threshold, node.children = None, None, {}


def _split_node(node: Node, sample: Sample, split: Split, schema: Schema, x: np.ndarray) -> list[tuple[Node, Sample]]:
    """Gives the node a leaf for every branch, and returns those that have rows."""
    node.attribute, node.threshold = schema.attributes[split.column], split.threshold
    branches = schema.domains.get(node.attribute, ["<=", ">"])
    node.children = {branch: Node(label=node.label) for branch in branches}
    codes = compute_branch_codes(x.take(sample.rows), split.threshold)
    below = []
    for position in np.flatnonzero(split.sizes).tolist():
        part = sample.with_weights(branch_weights(codes, sample.weights, position))
        node.children[branches[position]] = child = create_leaf(part, schema.classes)
        below.append((child, part))
    return below
