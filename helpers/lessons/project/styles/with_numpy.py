"""Arrays and masks. The learner splits by gain ratio, and divides incomplete rows by fractional weights."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.lessons.continuous.styles.with_numpy import sweep_threshold
from helpers.lessons.entropy.styles.with_numpy import info_gain
from melon import Node


def split_gain(x: Any, y: Any) -> Any:
    positions = np.flatnonzero(pd.notna(x.to_numpy()))
    values, labels = pd.Series(x.to_numpy()[positions]), pd.Series(y.to_numpy()[positions])
    if np.unique(values).size < 2:
        return np.float64(0), None
    gain, threshold = sweep_threshold(values, labels) if x.dtype == float else (info_gain(values, labels), None)
    return np.float64(gain) * positions.size / x.size, threshold


def assign_branches(x: Any, threshold: Any) -> Any:
    missing = pd.isna(x.to_numpy())
    keys = np.array(x if threshold is None else np.where(x.to_numpy() > threshold, ">", "<="), dtype=object)
    names, counts = np.unique(keys[~missing], return_counts=True)
    keys[missing] = names[counts.argmax()]
    return pd.Series(keys, x.index)


def predict_table(tree: Any, X: Any) -> Any:
    result = np.empty(len(X), dtype=object)
    stack = [(tree, np.ones(len(X), dtype=bool))]
    while stack:
        node, reached = stack.pop()
        result[reached] = node.label
        sizes = [sum(child.weights.values()) for child in node.children.values()]
        for position, (key, child) in enumerate(node.children.items()):
            values = X[node.attribute].to_numpy()
            if node.threshold is None:
                selected = values == key
            else:
                selected = values <= node.threshold if key == "<=" else values > node.threshold
            stack.append((child, reached & (selected | (pd.isna(values) & (position == np.argmax(sizes))))))
    return result


def _compute_bits(totals: Any) -> Any:
    """Total weight times entropy, along the last axis."""
    shares = totals / np.maximum(totals.sum(axis=-1, keepdims=True), 1e-12)
    return -(totals * np.log2(np.maximum(shares, 1e-12))).sum(axis=-1)


def _find_weighted_split(x: Any, class_weights: Any) -> Any:
    """(gain ratio, threshold, {branch: mask of the known rows}). The threshold is chosen by gain."""
    known = pd.notna(x)
    values = np.unique(x[known & class_weights.any(axis=1)])
    if values.size < 2:
        return 0, None, {}
    if x.dtype == float:
        keys, thresholds = ["<=", ">"], (values[1:] + values[:-1]) / 2
        masks = np.stack([x <= thresholds[:, None], x > thresholds[:, None]], axis=1)
    else:
        keys, thresholds, masks = list(values), [None], (x == values[:, None])[None]
    totals = masks @ class_weights
    gains = (_compute_bits(totals.sum(axis=1)) - _compute_bits(totals).sum(axis=1)) / class_weights.sum()
    best = gains.argmax()
    intrinsic_value = _compute_bits(totals[best].sum(axis=1)) / totals[best].sum()
    return gains[best] / intrinsic_value, thresholds[best], dict(zip(keys, masks[best], strict=True))


def _grow_by_gain_ratio(columns: Any, classes: Any, class_weights: Any, depth: int) -> Any:
    totals, row_weights = class_weights.sum(axis=0), class_weights.sum(axis=1)
    node = Node(classes[totals.argmax()], dict(zip(classes, totals, strict=True)))
    if depth == 0 or totals.sum() - totals.max() < 1:
        return node
    splits = {name: _find_weighted_split(x, class_weights) for name, x in columns.items()}
    name = max(splits, key=lambda name: splits[name][0])
    node.attribute, (_, node.threshold, masks) = name, splits[name]
    missing = pd.isna(columns[name])
    for key, mask in masks.items():
        factors = mask + missing * row_weights[mask].sum() / row_weights[~missing].sum()
        node.children[key] = _grow_by_gain_ratio(columns, classes, class_weights * factors[:, None], depth - 1)
    return node


def fit_tree(X: Any, y: Any, max_depth: Any) -> Any:
    classes, codes = np.unique(y.to_numpy(), return_inverse=True)
    columns = {name: X[name].to_numpy() for name in X}
    return _grow_by_gain_ratio(columns, classes, np.eye(classes.size)[codes], max_depth)


def score_depths(X: Any, y: Any, depths: Any, k: Any, learn: Any) -> Any:
    guesses, positions = np.empty((len(depths), len(y)), dtype=object), np.arange(len(y))
    for row, fold in np.ndindex(len(depths), k):
        training = np.delete(positions, positions[fold::k])
        guesses[row, fold::k] = learn(X.take(training), y.take(training), X.iloc[fold::k], depths[row])
    return dict(zip(depths, (guesses == y.to_numpy()).mean(axis=1), strict=True))
