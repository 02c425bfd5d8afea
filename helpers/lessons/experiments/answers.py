from collections import Counter
from collections.abc import Callable

import pandas as pd


def confusion_matrix(y: pd.Series, predicted: pd.Series, classes: list) -> list[list[int]]:
    """混淆矩阵：第 i 行第 j 列是真实类别为 classes[i]、被预测为 classes[j] 的样本数。"""
    pairs = Counter(zip(y, predicted, strict=True))
    return [[pairs[truth, guess] for guess in classes] for truth in classes]


def leave_one_out(X: pd.DataFrame, y: pd.Series, learn: Callable) -> list:
    """留一法对每个样本的预测，按样本原来的顺序。learn(X_train, y_train, X_test) 返回预测的列表。"""
    predicted = []
    for i in range(len(y)):
        others = [j for j in range(len(y)) if j != i]
        predicted.append(learn(X.iloc[others], y.iloc[others], X.iloc[[i]])[0])
    return predicted


def stratified_folds(y: pd.Series, k: int) -> list[int]:
    """每个样本的折号（0 到 k-1）：按类别首次出现的先后排列样本，再轮流分配给各折。"""
    queue = [i for group in y.unique() for i, label in enumerate(y) if label == group]
    fold_of = {i: place % k for place, i in enumerate(queue)}
    return [fold_of[i] for i in range(len(y))]


def cross_predict(X: pd.DataFrame, y: pd.Series, folds: list[int], learn: Callable) -> list:
    """每个样本在它那一折当测试集时得到的预测，按样本原来的顺序。

    learn(X_train, y_train, X_val, y_val, X_test) 返回预测的列表；验证集是测试折的下一折。
    """
    k = max(folds) + 1
    predicted: dict = {}
    for turn in range(k):
        test = [i for i, fold in enumerate(folds) if fold == turn]
        val = [i for i, fold in enumerate(folds) if fold == (turn + 1) % k]
        train = [i for i, fold in enumerate(folds) if fold not in (turn, (turn + 1) % k)]
        guesses = learn(X.iloc[train], y.iloc[train], X.iloc[val], y.iloc[val], X.iloc[test])
        predicted.update(zip(test, guesses, strict=True))
    return [predicted[i] for i in range(len(y))]


def mcnemar(y: pd.Series, a: pd.Series, b: pd.Series) -> float:
    """式 (2.33)：比较两组预测 a 和 b 的 McNemar 统计量。没有“一对一错”的样本时是 0。"""
    only_a = ((a == y) & (b != y)).sum()
    only_b = ((a != y) & (b == y)).sum()
    if only_a + only_b == 0:
        return 0.0
    return (abs(only_a - only_b) - 1) ** 2 / (only_a + only_b)


def mean_ranks(scores: pd.DataFrame) -> dict[str, float]:
    """{算法: 平均序值}。scores 每行是一个数据集，每列是一个算法；得分最高的序值为 1，并列的平分。"""
    totals = dict.fromkeys(scores.columns, 0.0)
    for row in scores.to_dict("records"):
        for name, score in row.items():
            better = sum(other > score for other in row.values())
            tied = sum(other == score for other in row.values())
            totals[name] += better + (tied + 1) / 2
    return {name: total / len(scores) for name, total in totals.items()}


def friedman(ranks: list[float], N: int) -> tuple[float, float]:
    """式 (2.34) 和 (2.35)：由各算法在 N 个数据集上的平均序值，算出 (τ_χ², τ_F)。"""
    k = len(ranks)
    chi2 = 12 * N / (k * (k + 1)) * (sum(r**2 for r in ranks) - k * (k + 1) ** 2 / 4)
    return chi2, (N - 1) * chi2 / (N * (k - 1) - chi2)
