"""第 8 课直接提供的内容：两个用来检查数据划分的测试用学习器，以及完整决策树的实验记录。"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

RECORDS = Path(__file__).with_suffix(".json")


def witness(X_train: pd.DataFrame, y_train: pd.Series, X_test: pd.DataFrame) -> list[str]:
    """测试用学习器：对每个测试样本，不预测类别，而是返回一个字符串，列出该样本和训练集中的样本、标记。"""
    description = _describe_samples(X_train, y_train, "train")
    return [f"测试 {name} ← 训练 {description}" for name in _format_rows(X_test, "X_test")]


def pruning_witness(
    X_train: pd.DataFrame, y_train: pd.Series, X_val: pd.DataFrame, y_val: pd.Series, X_test: pd.DataFrame
) -> list[str]:
    """和 witness 一样，另外还列出验证集中的样本。"""
    description = _describe_samples(X_val, y_val, "val")
    return [f"{prediction}；验证 {description}" for prediction in witness(X_train, y_train, X_test)]


@dataclass(frozen=True)
class Experiment:
    """一个数据集上的交叉验证记录。

    y          真实标记
    folds      每个样本的折号
    predicted  每列一个算法：各样本在它那一折当测试集时得到的预测
    leaves     {算法: 各轮的树平均有几个叶结点}，不含 scikit-learn
    about      数据集的规模和来源
    """

    y: pd.Series
    folds: list[int]
    predicted: pd.DataFrame
    leaves: dict[str, float]
    about: dict[str, Any]


def comparison(*, control: bool = False) -> dict[str, Experiment]:
    """{数据集: 各种划分准则、剪枝方式和 scikit-learn 在它上面的记录}。

    剪枝的树用三折训练、一折剪枝。不剪枝的树和 scikit-learn 默认用四折训练；
    control=True 时，它们也只用同样的三折，作为剪枝的对照组。
    """
    return {name: _parse_experiment(record, control) for name, record in _load_records()["comparison"].items()}


def tuning() -> pd.DataFrame:
    """数码管数据集上的调参记录，每行一种设置。“预测”一列是交叉验证的全部预测，“训练精度”和“叶结点数”是各轮的平均。"""
    records = _load_records()
    tuned = records["comparison"][records["tuning"]["data"]]
    return pd.DataFrame([run | {"预测": _decode_labels(tuned, run["预测"])} for run in records["tuning"]["runs"]])


def melons_left_out() -> pd.DataFrame:
    """西瓜数据集 2.0 上的留一法：每个瓜在其余 16 个瓜生成的信息增益树中的决策路径，以及所到叶结点中的训练样本。"""
    return pd.DataFrame(_load_records()["melons"], dtype=object).set_index("编号")


def _load_records() -> dict[str, Any]:
    return dict(json.loads(RECORDS.read_text(encoding="utf-8")))


def _parse_experiment(record: dict[str, Any], control: bool) -> Experiment:
    predicted, leaves = (record[key] | (record["control"][key] if control else {}) for key in ("predicted", "leaves"))
    return Experiment(
        _decode_labels(record, record["y"]),
        [int(fold) for fold in record["folds"]],
        pd.DataFrame({method: _decode_labels(record, digits) for method, digits in predicted.items()}),
        leaves,
        record["about"],
    )


def _decode_labels(record: dict[str, Any], digits: str) -> pd.Series:
    """A digit for each row: the position of its class."""
    return pd.Series([record["classes"][int(digit)] for digit in digits], dtype=object)


def _format_rows(X: pd.DataFrame, parameter: str) -> list[str]:
    if not isinstance(X, pd.DataFrame):
        raise TypeError(f"learn 的 {parameter} 应该是 DataFrame（即使只有一行），收到的却是 {type(X).__name__}。")
    # 3 and 3.0 read alike, as taking a row out of a table may turn one into the other.
    return ["/".join(value if isinstance(value, str) else f"{value:g}" for value in row) for row in X.to_numpy()]


def _describe_samples(X: pd.DataFrame, y: pd.Series, role: str) -> str:
    """The same whatever the order of the rows and whatever their index."""
    names = _format_rows(X, f"X_{role}")
    if not isinstance(y, pd.Series):
        raise TypeError(f"learn 的 y_{role} 应该是 Series，收到的却是 {type(y).__name__}。")
    if len(names) != len(y):
        raise ValueError(f"X_{role} 有 {len(names)} 行，y_{role} 却有 {len(y)} 个标记。它们要取相同的行。")
    rows = [f"{name}:{label}" for name, label in zip(names, y, strict=True)]
    return " ".join(sorted(rows, key=lambda row: (len(row), row))) or "（空）"
