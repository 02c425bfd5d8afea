"""Finds the best split of a node's rows."""

from collections.abc import Iterator

import numpy as np

from helpers.learner.criteria import TIE_TOLERANCE, Criterion, Split, find_first_best
from helpers.learner.sample import Sample
from helpers.learner.table import Schema
from helpers.lessons.continuous.answers import candidate_thresholds

# Attributes are swept together in blocks of about this many numbers: few NumPy calls at a small node,
# and arrays that stay in the cache at a large one.
BLOCK = 2**15


class Search:
    """Offers only splits that separate the rows, so a discrete attribute is never used twice on a path."""

    def __init__(self, schema: Schema, values: np.ndarray, criterion: Criterion, min_leaf: float, min_gain: float):
        self.values = values
        self.criterion = criterion
        self.min_leaf = min_leaf
        self.min_gain = min_gain
        self.class_count = len(schema.classes)
        columns = list(enumerate(schema.attributes))
        self.domain_sizes = {column: len(schema.domains[name]) for column, name in columns if name in schema.domains}
        self.continuous = np.array([column for column, name in columns if name not in schema.domains], dtype=np.intp)

    def find_best_split(self, sample: Sample, remaining: int) -> Split | None:
        """`remaining` is the size of the book's A: the attributes not used up on the way here."""
        splits = [*self._search_discrete(sample), *self._search_continuous(sample)]
        allowed = sorted((s for s in splits if s.gain >= self.min_gain - TIE_TOLERANCE), key=lambda split: split.column)
        return self.criterion.choose(allowed, remaining) if allowed else None

    def _search_discrete(self, sample: Sample) -> Iterator[Split]:
        """式 (4.12) for each discrete attribute."""
        impurity, total = self.criterion.impurity, sample.weights.sum()
        for column, size in self.domain_sizes.items():
            x = self.values[column].take(sample.rows)
            known = ~np.isnan(x)
            cells = sample.labels[known] * size + x[known].astype(np.intp)
            counts = np.bincount(cells, sample.weights[known], self.class_count * size).reshape(self.class_count, size)
            sizes = counts.sum(axis=0)
            filled = sizes[sizes > 0]
            if len(filled) > 1 and self._meets_min_leaf(filled.min(), filled.sum() / total):
                yield Split(column, float(impurity(counts.sum(axis=1)) - impurity(counts).sum()) / total, sizes)

    def _search_continuous(self, sample: Sample) -> Iterator[Split]:
        present = np.flatnonzero(np.bincount(sample.labels))
        by_class = (sample.labels == present[:, None]) * sample.weights
        step = max(1, BLOCK // by_class.size)
        for start in range(0, len(self.continuous), step):
            block = slice(start, start + step)
            yield from self._sweep_thresholds(self.continuous[block], sample.rows, sample.order[block], by_class)

    def _sweep_thresholds(
        self, columns: np.ndarray, rows: np.ndarray, order: np.ndarray, by_class: np.ndarray
    ) -> Iterator[Split]:
        """式 (4.8) at every threshold at once. The axes are class, attribute and sorted row."""
        impurity, total = self.criterion.impurity, by_class.sum()
        x = self.values.take(rows.take(order) + columns[:, None] * self.values.shape[1])
        running = np.cumsum(by_class.take(order, axis=1) * ~np.isnan(x), axis=2)
        known, left = running[:, :, -1:], running[:, :, :-1]
        right = known - left
        allowed = x[:, :-1] < x[:, 1:]  # false between equal values, and beside a gap
        if self.min_leaf:
            allowed &= self._meets_min_leaf(np.minimum(left.sum(axis=0), right.sum(axis=0)), known.sum(axis=0) / total)
        gains = np.where(allowed, (impurity(known) - impurity(left) - impurity(right)) / total, -np.inf)
        for i, cut in enumerate(find_first_best(gains)):
            if allowed[i, cut]:
                sizes = np.array([left[:, i, cut].sum(), right[:, i, cut].sum()])
                yield Split(
                    int(columns[i]), float(gains[i, cut]), sizes, _compute_midpoint(*x[i, cut : cut + 2].tolist())
                )

    def _meets_min_leaf(self, size: np.ndarray, rho: np.ndarray) -> np.ndarray:
        """Whether a branch reaches min_leaf once it has its share of the rows with a gap."""
        return size >= (self.min_leaf - TIE_TOLERANCE) * rho


def _compute_midpoint(low: float, high: float) -> float:
    """式 (4.7). Where rounding or overflow leaves a midpoint that separates nothing, `low` stands in."""
    (middle,) = candidate_thresholds([low, high])
    return middle if low <= middle < high else low
