"""Loops over lists. The learner imputes once, and splits by the Gini index."""

from collections import Counter
from typing import Any

import pandas as pd

from helpers.lessons.continuous.styles.with_lists import sweep_threshold
from helpers.lessons.entropy.styles.with_lists import info_gain
from melon import Node


def split_gain(x: Any, y: Any) -> Any:
    pairs = [(value, label) for value, label in zip(x, y, strict=True) if not pd.isna(value)]
    if len({value for value, _ in pairs}) <= 1:
        return [0, None]
    values, labels = (pd.Series(items) for items in zip(*pairs, strict=True))
    rho = len(pairs) / len(x)
    if isinstance(pairs[0][0], str):
        return [rho * info_gain(values, labels), None]
    gain, threshold = sweep_threshold(values, labels)
    return [rho * gain, threshold]


def assign_branches(x: Any, threshold: Any) -> Any:
    keys: list[Any] = []
    for value in x:
        if pd.isna(value):
            keys.append(None)
        elif threshold is None:
            keys.append(value)
        else:
            keys.append(">" if value > threshold else "<=")
    largest = Counter(key for key in keys if key is not None).most_common()[0][0]
    return pd.Series([largest if key is None else key for key in keys], index=x.index)


def _predict_row(node: Any, row: Any) -> Any:
    if not node.children:
        return node.label
    value = row[node.attribute]
    if pd.isna(value):
        return _predict_row(sorted(node.children.values(), key=lambda child: sum(child.weights.values()))[-1], row)
    if node.threshold is not None:
        value = ">" if value > node.threshold else "<="
    return _predict_row(node.children[value], row) if value in node.children else node.label


def predict_table(tree: Any, X: Any) -> Any:
    return [_predict_row(tree, X.iloc[position]) for position in range(len(X))]


def _group_rows(rows: Any, name: Any, threshold: Any) -> Any:
    groups: dict[Any, list[Any]] = {}
    for row, label in rows:
        key = row[name] if threshold is None else "<=" if row[name] <= threshold else ">"
        groups.setdefault(key, []).append((row, label))
    return groups


def _grow_by_gini(rows: Any, depth: int) -> Any:
    counts = Counter(label for _, label in rows)
    node = Node(counts.most_common(1)[0][0], dict(counts))
    if depth <= 0 or len(counts) == 1:
        return node
    best_impurity, best_groups = float("inf"), {}
    for name in rows[0][0]:
        values = sorted({row[name] for row, _ in rows})
        # The threshold is a training value, as in C4.5, and not a midpoint.
        for threshold in [None] if isinstance(values[0], str) else values[:-1]:
            groups, impurity = _group_rows(rows, name, threshold), 0.0
            for group in groups.values():
                impurity += len(group) - sum(n * n for n in Counter(k for _, k in group).values()) / len(group)
            if len(groups) > 1 and impurity <= best_impurity:
                best_impurity, best_groups, node.attribute, node.threshold = impurity, groups, name, threshold
    node.children = {key: _grow_by_gini(group, depth - 1) for key, group in best_groups.items()}
    return node


def fit_tree(X: Any, y: Any, max_depth: Any) -> Any:
    rows = X.to_dict("records")
    for name in X.columns:
        known = [row[name] for row in rows if not pd.isna(row[name])]
        filler = Counter(known).most_common(1)[0][0] if isinstance(known[0], str) else sum(known) / len(known)
        for row in rows:
            if pd.isna(row[name]):
                row[name] = filler
    return _grow_by_gini(list(zip(rows, y, strict=True)), max_depth)


def score_depths(X: Any, y: Any, depths: Any, k: Any, learn: Any) -> Any:
    hits = dict.fromkeys(depths, 0)
    for fold in range(k):
        validation = list(range(fold, len(y), k))
        training = [position for position in range(len(y)) if position not in validation]
        for depth in depths:
            guesses = learn(X.iloc[training], y.iloc[training], X.iloc[validation], depth)
            for position, guess in zip(validation, guesses, strict=True):
                hits[depth] += guess == y.iloc[position]
    return {depth: count / len(y) for depth, count in hits.items()}
