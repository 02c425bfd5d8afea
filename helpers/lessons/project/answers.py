"""The project: one learner for discrete, continuous and missing values, tuned by cross-validation."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers.lessons.continuous.answers import sweep_threshold
from helpers.lessons.entropy.answers import info_gain
from helpers.lessons.tree.answers import majority
from melon import Node


def split_gain(x: pd.Series, y: pd.Series) -> tuple[float, float | None]:
    """(ρ × 已知样本上的信息增益, 划分点)。离散属性的划分点是 None；已知取值不足两种时是 (0, None)。"""
    known = x.notna()
    values, labels = x[known], y[known]
    if values.nunique() < 2:
        return 0.0, None
    if x.dtype.kind == "f":
        gain, threshold = sweep_threshold(values, labels)
    else:
        gain, threshold = info_gain(values, labels), None
    return known.mean() * gain, threshold


def assign_branches(x: pd.Series, threshold: float | None) -> pd.Series:
    """每个样本进入的分支，行索引与 x 相同。取值缺失的样本进入已知样本最多的分支。"""
    branches = x
    if threshold is not None:
        branches = pd.Series(np.where(x <= threshold, "<=", ">"), index=x.index)
    known = x.notna()
    return branches.where(known, majority(branches[known]))


def predict_table(tree: Node, X: pd.DataFrame) -> list:
    """X 中每一行的预测类别。取值缺失时走 weights 之和最大的分支；没有对应的分支时，用当前结点的 label。"""
    predictions = []
    for row in X.to_dict("records"):
        node = tree
        while not node.is_leaf:
            branch = row[node.attribute]
            if pd.isna(branch):
                branch = max(node.children, key=lambda key: sum(node.children[key].weights.values()))
            elif node.threshold is not None:
                branch = "<=" if branch <= node.threshold else ">"
            if branch not in node.children:
                break
            node = node.children[branch]
        predictions.append(node.label)
    return predictions


def fit_tree(X: pd.DataFrame, y: pd.Series, max_depth: int) -> Node:
    """从含有离散值、连续值和缺失值的表中学得一棵树，从根到叶最多划分 max_depth 次。"""
    node = Node(label=majority(y), weights=dict(Counter(y)))
    if max_depth == 0 or y.nunique() == 1:
        return node
    splits = {name: split_gain(X[name], y) for name in X.columns}
    best = max(splits, key=lambda name: splits[name][0])
    if splits[best][0] < 1e-9:
        return node
    node.attribute, node.threshold = best, splits[best][1]
    branches = assign_branches(X[best], node.threshold)
    for branch in branches.unique():
        rows = branches == branch
        node.children[branch] = fit_tree(X[rows], y[rows], max_depth - 1)
    return node


def score_depths(X: pd.DataFrame, y: pd.Series, depths: list[int], k: int, learn: Callable) -> dict[int, float]:
    """{深度: k 折交叉验证的精度}。第 i 行属于第 i % k 折；learn(X_train, y_train, X_val, depth) 返回预测的列表。"""
    folds = np.arange(len(y)) % k
    scores = {}
    for depth in depths:
        correct = 0
        for fold in range(k):
            held = folds == fold
            predictions = learn(X[~held], y[~held], X[held], depth)
            correct += sum(guess == label for guess, label in zip(predictions, y[held], strict=True))
        scores[depth] = correct / len(y)
    return scores
