"""The weighted training rows at one node."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Sample:
    """The book's D. Continuous attributes are sorted once, at the root, and subsets inherit the order."""

    rows: np.ndarray  # positions in the training table
    labels: np.ndarray
    weights: np.ndarray
    order: np.ndarray  # for each continuous attribute, positions in `rows` by rising value, gaps last

    @classmethod
    def from_table(cls, continuous: np.ndarray, labels: np.ndarray) -> Sample:
        return cls(np.arange(len(labels)), labels, np.ones(len(labels)), np.argsort(continuous, axis=1))

    def with_weights(self, weights: np.ndarray) -> Sample:
        """The same rows with new weights, less those whose weight is 0."""
        kept = weights > 0
        renumbered = np.cumsum(kept) - 1
        order = renumbered.take(self.order.compress(kept.take(self.order).ravel()))
        return Sample(self.rows[kept], self.labels[kept], weights[kept], order.reshape(-1, kept.sum()))
