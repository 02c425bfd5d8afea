"""Rejects a drawn task on which a right design could miss the accuracy bar, or a single split could clear it.

The trees here share no code with the reference solution or `helpers.learner`, which can therefore test the screening.
"""

from collections import Counter
from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd

from helpers.lessons.project.tasks import Task

MIN_ACCURACY = 0.8
MIN_SCREENING_ACCURACY = 0.9
# A split that corrects fewer training rows may correct no validation row, and pre-pruning then stops there.
# Gain ratio prefers such a split when it isolates an outlier.
MIN_CORRECTED_ROWS = 6

# Class counts with the axes (candidate split, branch, class) -> one score for each candidate.
SplitScorer = Callable[[np.ndarray], np.ndarray]


def is_fair_task(task: Task) -> bool:
    """Whether 12 trees all reach MIN_SCREENING_ACCURACY: 3 criteria, on all training rows and without each third."""
    if task.max_depth > 1 and _measure_best_discrete_stump(task) >= MIN_ACCURACY:
        return False
    size = len(task.y)
    table = pd.concat([task.X, task.X_test], ignore_index=True)
    columns = [_impute_column(table[name], size) for name in table]
    labels = pd.factorize(pd.concat([task.y, task.y_test]))[0]
    rows = np.arange(len(labels))
    training, test = rows[:size], rows[size:]
    subsets = [training[training % 3 != third] for third in range(3)]
    return all(
        _count_correct(columns, labels, subset, test, task.max_depth, scorer) >= MIN_SCREENING_ACCURACY * len(test)
        for subset, scorer in product([*subsets, training], (_score_gain_ratio, _score_gini, _score_gain))
    )


def _measure_best_discrete_stump(task: Task) -> float:
    """An upper bound. A split at a threshold names only two of the three classes."""
    correct_counts = [
        sum(max(Counter(part).values()) for _, part in task.y_test.groupby(x)) + x.isna().sum()
        for _, x in task.X_test.items()
        if x.dtype.kind != "f"
    ]
    return float(max(correct_counts) / len(task.y_test))


def _impute_column(x: pd.Series, training_size: int) -> np.ndarray:
    """Floats for a continuous column, and integer codes for a discrete one."""
    if x.dtype.kind == "f":
        return np.asarray(x.fillna(x[:training_size].median()))
    return np.asarray(pd.factorize(x.fillna(x[:training_size].mode()[0]))[0])


def _count_correct(
    columns: list[np.ndarray], labels: np.ndarray, rows: np.ndarray, test: np.ndarray, depth: int, scorer: SplitScorer
) -> int:
    """Grows a pre-pruned tree on `rows`, and counts the `test` rows that it classifies correctly."""
    best_score, branches, split_correct_count = 0.0, None, 0
    if depth and len(set(labels[rows])) > 1:
        one_hot = np.eye(labels.max() + 1)[labels[rows]]
        for x in columns:
            values = np.unique(x[rows])
            if len(values) < 2:
                continue
            if x.dtype.kind == "f":
                candidates = (x > (values[:-1, None] + values[1:, None]) / 2).astype(int)
            else:
                candidates = x[None]
            counts = np.stack([(candidates[:, rows] == key) @ one_hot for key in range(candidates.max() + 1)], axis=1)
            scores = scorer(counts).round(9)  # the last digits differ between machines
            if scores.max() > best_score:
                best_score, branches = scores.max(), candidates[scores.argmax()]
                split_correct_count = counts[scores.argmax()].max(axis=1).sum()
    if branches is None or split_correct_count - np.bincount(labels[rows]).max() < MIN_CORRECTED_ROWS:
        return int((labels[test] == np.bincount(labels[rows]).argmax()).sum())
    return sum(
        _count_correct(columns, labels, rows[branches[rows] == key], test[branches[test] == key], depth - 1, scorer)
        for key in np.unique(branches[rows])
    )


def _compute_shares(counts: np.ndarray) -> np.ndarray:
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1))


def _compute_entropy(counts: np.ndarray) -> np.ndarray:
    shares = _compute_shares(counts)
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1))


def _compute_decrease(counts: np.ndarray, impurity: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    return np.asarray(impurity(counts.sum(axis=1)) - (_compute_shares(counts.sum(axis=2)) * impurity(counts)).sum(1))


def _score_gain(counts: np.ndarray) -> np.ndarray:
    return _compute_decrease(counts, _compute_entropy)


def _score_gain_ratio(counts: np.ndarray) -> np.ndarray:
    return np.asarray(_score_gain(counts) / _compute_entropy(counts.sum(axis=2)))


def _score_gini(counts: np.ndarray) -> np.ndarray:
    return _compute_decrease(counts, lambda part: 1 - (_compute_shares(part) ** 2).sum(axis=-1))
