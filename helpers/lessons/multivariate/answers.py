"""§4.5: trees whose nodes test a linear combination of attributes, fitted by logistic regression."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from melon import Node


def linear_score(coefficients: dict, row: pd.Series) -> float:
    """样本 row 的线性得分 Σ w_i a_i。coefficients 是字典 {属性名: 系数}。"""
    return sum(weight * row[name] for name, weight in coefficients.items())


def oblique_predict(tree: Node, row: pd.Series) -> Any:
    """多变量决策树对一个样本的预测类别。得分恰好等于 threshold 时走 "<=" 分支。"""
    node: Any = tree
    while not node.is_leaf:
        score = linear_score(node.coefficients, row)
        node = node.children["<=" if score <= node.threshold else ">"]
    return node.label


def logistic_gradient(A: Any, t: Any, beta: Any, ridge: float) -> np.ndarray:
    """式 (3.30) 加上正则项：损失在 beta 处的梯度。A、t、beta 可能是列表，也可能是数组。"""
    A, t, beta = np.asarray(A), np.asarray(t), np.asarray(beta)
    p = 1 / (1 + np.exp(-A @ beta))
    return A.T @ (p - t) + ridge * beta


def newton_step(A: Any, t: Any, beta: Any, ridge: float) -> np.ndarray:
    """式 (3.29)：从 beta 出发做一步牛顿法迭代，返回新的 beta。"""
    A, beta = np.asarray(A), np.asarray(beta)
    p = 1 / (1 + np.exp(-A @ beta))
    hessian = (A.T * p * (1 - p)) @ A + ridge * np.eye(len(beta))
    return beta - np.linalg.solve(hessian, logistic_gradient(A, t, beta, ridge))


def logistic_split(X: pd.DataFrame, y: pd.Series, ridge: float = 0.0001) -> tuple[dict, float]:
    """以“是”为正类做对率回归（从全 0 出发，20 步牛顿法），返回 (coefficients, threshold)。"""
    A = np.column_stack([X, np.ones(len(X))])
    t = np.where(y == "是", 1, 0)
    beta = np.zeros(A.shape[1])
    for _ in range(20):
        beta = newton_step(A, t, beta, ridge)
    *w, b = beta.tolist()
    return dict(zip(X.columns, w, strict=True)), -b


def oblique_tree(X: pd.DataFrame, y: pd.Series, split: Callable, max_depth: int) -> Node:
    """生成一棵至多划分 max_depth 层的多变量决策树。split(X, y) 给出 (coefficients, threshold)。"""
    counts = Counter(y)
    node = Node(label=counts.most_common(1)[0][0], weights=dict(counts))
    if len(counts) == 1 or max_depth == 0:
        return node
    coefficients, threshold = split(X, y)
    low = np.array([linear_score(coefficients, row) <= threshold for _, row in X.iterrows()])
    if low.all() or not low.any():
        return node
    node.coefficients, node.threshold = coefficients, threshold
    for branch, rows in (("<=", low), (">", ~low)):
        node.children[branch] = oblique_tree(X[rows], y[rows], split, max_depth - 1)
    return node
