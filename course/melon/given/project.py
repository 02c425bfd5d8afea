"""第 10 课用到的数据划分和一个简单的学习器。"""

from collections import Counter, defaultdict
from random import Random
from typing import Any

import pandas as pd


def split_train_test(
    X: pd.DataFrame, y: pd.Series, seed: int, test_share: float = 0.3
) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """分层留出：每一类随机留出 test_share 的样本。返回 X_train, y_train, X_test, y_test，保留原来的行索引和顺序。"""
    rng = Random(seed)
    draws = pd.Series([rng.random() for _ in y], index=y.index)
    is_test = draws.groupby(y).rank(pct=True) <= test_share
    return X[~is_test], y[~is_test], X[is_test], y[is_test]


def erase_cells(X: pd.DataFrame, share: float, seed: int) -> pd.DataFrame:
    """X 的副本，其中每个值以 share 的概率变成缺失值。"""
    rng = Random(seed)
    return X.mask(pd.DataFrame([[rng.random() < share for _ in X] for _ in X.index], X.index, X.columns))


def predict_by_bins(X_train: pd.DataFrame, y_train: pd.Series, X_val: pd.DataFrame, depth: int) -> list[Any]:
    """check 传给 score_depths 的 learn：把第一列的范围等分成 2 ** depth 段，每段预测其中最多的类别。"""
    values = X_train.iloc[:, 0].tolist()
    low, high, bin_count = min(values), max(values), 2**depth

    def find_bin(value: float) -> int:
        return int(min(bin_count - 1, max(0, (value - low) / (high - low or 1) * bin_count)))

    counts: dict[int, Counter] = defaultdict(Counter)
    for value, label in zip(values, y_train, strict=True):
        counts[find_bin(value)][label] += 1
    votes = [counts.get(find_bin(value)) or Counter(y_train) for value in X_val.iloc[:, 0]]
    # Sorting makes a tie independent of the order of the training rows.
    return [max(sorted(vote), key=vote.__getitem__) for vote in votes]
