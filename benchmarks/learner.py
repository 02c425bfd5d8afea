"""Times the full learner beside scikit-learn: python benchmarks/learner.py

Times are process CPU time, the least of several alternating runs. Exits with 1 when a target is missed.
"""

import argparse
import functools
import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from helpers.learner import DecisionTree

ROWS, ATTRIBUTES, MISSING, DEPTH = 10_000, 10, 0.2, 8
MAX_AGAINST_SKLEARN, MAX_FOR_TEN_TIMES_THE_ROWS = 5, 15
SKLEARN_NAMES = {"gain": "entropy", "gini": "gini"}


def generate_table(rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Two classes either side of a noisy slanted boundary, so that trees fill their depth."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, ATTRIBUTES))
    y = values @ np.linspace(1, 0.1, ATTRIBUTES) + rng.normal(size=rows) > 0
    values[rng.random(values.shape) < MISSING] = np.nan
    return pd.DataFrame(values).add_prefix("x"), pd.Series(y.astype(int))


def measure_min_seconds(calls: list[Callable[[], object]], repeats: int) -> list[float]:
    def measure_seconds(call: Callable[[], object]) -> float:
        start = time.process_time()
        call()
        return time.process_time() - start

    return list(np.min([[measure_seconds(call) for call in calls] for _ in range(repeats)], axis=0))


def measure_row(criterion: str, rows: int, repeats: int) -> tuple[float, float]:
    """Prints a line of the table, and returns our training time and scikit-learn's."""
    (X, y), (X_new, y_new) = generate_table(rows, seed=0), generate_table(rows, seed=1)
    models = (
        DecisionTree(criterion, max_depth=DEPTH),
        DecisionTreeClassifier(criterion=SKLEARN_NAMES[criterion], max_depth=DEPTH, random_state=0),
    )
    fit = measure_min_seconds([functools.partial(model.fit, X, y) for model in models], repeats)
    predict = measure_min_seconds([functools.partial(model.predict, X_new) for model in models], repeats)
    accuracy = [np.mean(model.predict(X_new) == y_new) for model in models]
    times = "".join(f"{f'{1000 * ours:.1f} / {1000 * theirs:.1f}':>20}" for ours, theirs in (fit, predict))
    print(f"{criterion:<10}{rows:>8,}{times}{accuracy[0]:>10.3f} / {accuracy[1]:.3f}")
    return fit[0], fit[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = max(1, parser.parse_args().repeats)
    print(
        f"{ATTRIBUTES} continuous attributes, {MISSING:.0%} missing, depth {DEPTH}. Each pair is ours / scikit-learn."
    )
    print(f"{'criterion':<10}{'rows':>8}{'fit, ms':>20}{'predict, ms':>20}{'new-row accuracy':>18}")
    ratios = []
    for criterion in SKLEARN_NAMES:
        ours, theirs = measure_row(criterion, ROWS, repeats)
        larger, _ = measure_row(criterion, 10 * ROWS, repeats)
        ratios.append((f"{criterion}: training against scikit-learn", ours / theirs, MAX_AGAINST_SKLEARN))
        ratios.append((f"{criterion}: ten times the rows", larger / ours, MAX_FOR_TEN_TIMES_THE_ROWS))
    for title, ratio, limit in ratios:
        print(f"{title}: {ratio:.1f}x (at most {limit}x) {'met' if ratio <= limit else 'MISSED'}")
    return int(any(ratio > limit for _, ratio, limit in ratios))


if __name__ == "__main__":
    sys.exit(main())
