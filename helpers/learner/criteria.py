"""§4.2 on arrays: impurities, and the rules that pick one split out of several."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from helpers.lessons.missing.answers import weighted_entropy

# Numbers this close are equal, so that the order of a summation never decides anything.
TIE_TOLERANCE = 1e-9
TINY = np.finfo(float).tiny

# From weights with the classes along axis 0, to impurity times total weight. Branches then simply add up.
Impurity = Callable[[np.ndarray], np.ndarray]


def find_first_best(scores: np.ndarray) -> np.ndarray:
    """Along the last axis, the earliest position that ties with the largest score."""
    return np.argmax(scores >= scores.max(axis=-1, keepdims=True) - TIE_TOLERANCE, axis=-1)


def compute_total_entropy(weights: np.ndarray) -> np.ndarray:
    """式 (4.1), times the total weight."""
    return _compute_x_log_x(weights.sum(axis=0)) - _compute_x_log_x(weights).sum(axis=0)


def compute_total_gini(weights: np.ndarray) -> np.ndarray:
    """式 (4.5), times the total weight."""
    total = weights.sum(axis=0)
    return total - np.square(weights).sum(axis=0) / np.maximum(total, TINY)


def _compute_x_log_x(x: np.ndarray) -> np.ndarray:
    return x * np.log2(np.maximum(x, TINY))


@dataclass(frozen=True)
class Split:
    """The best that one attribute offers at a node."""

    column: int
    gain: float  # ρ times the fall in impurity: 式 (4.12)
    sizes: np.ndarray  # for each branch, the weight of the rows whose value is known
    threshold: float | None = None

    @property
    def ratio(self) -> float:
        """式 (4.3). IV is the entropy of the branches."""
        sizes = self.sizes[self.sizes > 0].tolist()
        intrinsic_value = weighted_entropy(range(len(sizes)), sizes)
        return self.gain / intrinsic_value if intrinsic_value > 0 else 0.0


def choose_by_gain(splits: list[Split], remaining: int) -> Split:
    return splits[find_first_best(np.array([split.gain for split in splits]))]


def choose_by_ratio(splits: list[Split], remaining: int) -> Split:
    return splits[find_first_best(np.array([split.ratio for split in splits]))]


def choose_by_ratio_above_average(splits: list[Split], remaining: int) -> Split:
    """C4.5. The average is over all `remaining` attributes: one that offers no split gains 0."""
    average = sum(split.gain for split in splits) / remaining
    return choose_by_ratio([split for split in splits if split.gain >= average - TIE_TOLERANCE], remaining)


@dataclass(frozen=True)
class Criterion:
    impurity: Impurity
    choose: Callable[[list[Split], int], Split]


CRITERIA = {
    "gain": Criterion(compute_total_entropy, choose_by_gain),
    "gain_ratio": Criterion(compute_total_entropy, choose_by_ratio),
    "c45": Criterion(compute_total_entropy, choose_by_ratio_above_average),
    "gini": Criterion(compute_total_gini, choose_by_gain),
}
