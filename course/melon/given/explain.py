"""第 9 课：书上两棵有连续属性的树，以及三个不用计算信息熵的简化准则。"""

import pandas as pd

from melon.given.nodes import create_node
from melon.node import Node


def figure_4_8() -> Node:
    """图 4.8：西瓜数据集 3.0 上的树，离散属性和连续属性都有。"""
    clear = create_node("是", 7, 2, "密度", 0.3815, **{"<=": create_node("否", 0, 2), ">": create_node("是", 7, 0)})
    blurry = create_node("否", 1, 4, "触感", 硬滑=create_node("否", 0, 4), 软粘=create_node("是", 1, 0))
    return create_node("否", 8, 9, "纹理", 清晰=clear, 稍糊=blurry, 模糊=create_node("否", 0, 3))


def figure_4_10() -> Node:
    """图 4.10：西瓜数据集 3.0α 上的树，两个连续属性各用了两次。"""
    bland = create_node("否", 1, 2, "密度", 0.56, **{"<=": create_node("是", 1, 0), ">": create_node("否", 0, 2)})
    dense = create_node("是", 8, 2, "含糖率", 0.2045, **{"<=": bland, ">": create_node("是", 7, 0)})
    sweet = create_node("是", 8, 4, "密度", 0.3815, **{"<=": create_node("否", 0, 2), ">": dense})
    return create_node("否", 8, 9, "含糖率", 0.126, **{"<=": create_node("否", 0, 5), ">": sweet})


def choose_as_in_book(X: pd.DataFrame, y: pd.Series) -> str:
    """沿用图 4.4 的选择：那五个内部结点的样本数各不相同，按样本数查表就行。查不到时选列名排序最靠前的属性。"""
    name = {17: "纹理", 9: "根蒂", 5: "触感", 3: "色泽", 2: "触感"}.get(len(y), "")
    return name if name in X.columns else choose_by_name(X, y)


def choose_by_name(X: pd.DataFrame, y: pd.Series) -> str:
    """选列名排序最靠前的属性：A 先于 B，B 先于 C。"""
    return min(X.columns)


def choose_by_counting(X: pd.DataFrame, y: pd.Series) -> str:
    """把列名排序，选下标为 (样本数 + 类别数) mod 列数 的那一列。"""
    return sorted(X.columns)[(len(X) + len(set(y))) % len(X.columns)]
