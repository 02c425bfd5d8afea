"""Series and groupby. The learner grows on three quarters of the rows, and post-prunes on the rest."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.lessons.continuous.styles.with_pandas import sweep_threshold
from helpers.lessons.entropy.styles.with_pandas import info_gain
from melon import Node


def split_gain(x: Any, y: Any) -> Any:
    table = pd.DataFrame({"x": x, "y": y}).dropna().reset_index(drop=True)
    if table["x"].nunique() <= 1:
        return 0, None
    if pd.api.types.is_float_dtype(x):
        gain, threshold = sweep_threshold(table["x"], table["y"])
        return gain * x.count() / x.size, threshold
    return info_gain(table["x"], table["y"]) * x.count() / x.size, None


def assign_branches(x: Any, threshold: Any) -> Any:
    keys = x.dropna() if threshold is None else x.dropna().le(threshold).map({True: "<=", False: ">"})
    return keys.reindex(x.index, fill_value=keys.mode().iloc[-1])


def predict_table(tree: Any, X: Any) -> Any:
    result = pd.Series([tree.label] * len(X), dtype=object)
    if tree.is_leaf or X.empty:
        return result
    X = X.reset_index(drop=True)
    keys = X[tree.attribute].dropna()
    if tree.threshold is not None:
        keys = keys.gt(tree.threshold).map({False: "<=", True: ">"})
    sizes = pd.Series({key: sum(child.weights.values()) for key, child in tree.children.items()})
    for key, part in X.groupby(keys.astype(object).reindex(X.index, fill_value=sizes.idxmax())):
        if key in tree.children:
            result.loc[part.index] = predict_table(tree.children[key], part).to_numpy()
    return result


def _grow_and_prune(X: Any, y: Any, is_held: Any, depth: int) -> Any:
    counts = y[~is_held].value_counts()
    leaf = Node(counts.idxmax(), counts.to_dict())
    if depth < 1 or counts.size == 1:
        return leaf
    splits = {name: split_gain(x, y[~is_held]) for name, x in X[~is_held].items()}
    name = pd.Series({name: gain for name, (gain, _) in splits.items()}).idxmax()
    if splits[name][0] <= 0:
        return leaf
    node = Node(leaf.label, leaf.weights, name, splits[name][1])
    for key, part in X.groupby(assign_branches(X[name], node.threshold)):
        if not is_held[part.index].all():
            node.children[key] = _grow_and_prune(part, y[part.index], is_held[part.index], depth - 1)
    labels = y[is_held].to_numpy()
    return leaf if (labels == leaf.label).sum() > (labels == list(predict_table(node, X[is_held]))).sum() else node


def fit_tree(X: Any, y: Any, max_depth: Any) -> Any:
    return _grow_and_prune(X, y, y.groupby(y).cumcount() % 4 == 3, max_depth)


def score_depths(X: Any, y: Any, depths: Any, k: Any, learn: Any) -> Any:
    X, y = X.reset_index(drop=True), y.reset_index(drop=True)
    scores = {}
    for depth in depths:
        parts = [
            pd.Series(learn(X.drop(part.index), y.drop(part.index), part, depth), index=part.index)
            for _, part in X.groupby(np.arange(len(X)) % k)
        ]
        scores[depth] = pd.concat(parts).sort_index().eq(y).mean()
    return scores
