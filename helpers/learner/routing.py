"""Sends rows down a tree. Growth, pruning and prediction all branch here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from helpers.learner.table import UNSEEN, Schema
from melon import Node


def compute_branch_codes(x: np.ndarray, threshold: float | None) -> np.ndarray:
    """The position of each value's branch; NaN for a gap."""
    return x if threshold is None else np.where(np.isnan(x), np.nan, x > threshold)


def distribute_rows(
    codes: np.ndarray, weights: np.ndarray, sizes: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """§4.4.2: each branch of positive size, a mask of the rows that enter it, and their weights there."""
    gaps, shares = np.isnan(codes), sizes / sizes.sum()
    for branch in np.flatnonzero(sizes):
        kept = gaps | (codes == branch)
        yield int(branch), kept, weights[kept] * np.where(gaps[kept], shares[branch], 1.0)


@dataclass(frozen=True)
class Visit:
    """The rows that reach a node, and how much of each does."""

    node: Node
    rows: np.ndarray
    weights: np.ndarray


class Router:
    """Routes the rows of one encoded table."""

    def __init__(self, schema: Schema, values: np.ndarray):
        self.classes = schema.classes
        self.columns = dict(zip(schema.attributes, values, strict=True))
        self.row_count = values.shape[1]

    def visit_root(self, tree: Node) -> Visit:
        return Visit(tree, np.arange(self.row_count), np.ones(self.row_count))

    def route_rows(self, visit: Visit) -> tuple[Visit, list[Visit]]:
        """The rows that end at this node, and the visits to its children.

        A row ends at an inner node when its value is unseen or its branch had no training rows.
        """
        node = visit.node
        if node.is_leaf:
            return visit, []
        children = list(node.children.values())
        sizes = np.array([sum(child.weights.values()) for child in children])
        codes = compute_branch_codes(self.columns[node.attribute].take(visit.rows), node.threshold)
        ended = codes == UNSEEN
        if not sizes.all():
            ended |= np.isin(codes, np.flatnonzero(sizes == 0))
        child_visits = distribute_rows(codes, visit.weights, sizes)
        return Visit(node, visit.rows[ended], visit.weights[ended]), [
            Visit(children[branch], visit.rows[kept], weights) for branch, kept, weights in child_visits if len(weights)
        ]

    def compute_votes(self, visit: Visit) -> np.ndarray:
        """What the rows' class probabilities receive if they end at this node."""
        weights = np.array([visit.node.weights.get(label, 0.0) for label in self.classes])
        return visit.weights[:, None] * (weights / weights.sum())

    def compute_probabilities(self, tree: Node) -> np.ndarray:
        result = np.zeros((self.row_count, len(self.classes)))
        pending = [self.visit_root(tree)]
        while pending:
            ended, child_visits = self.route_rows(pending.pop())
            if len(ended.rows):
                result[ended.rows] += self.compute_votes(ended)
            pending += child_visits
        return result
