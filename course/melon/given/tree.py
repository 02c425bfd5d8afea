"""第 3 课提供的代码：书上的一棵树，和两个不用计算的划分准则。"""

import pandas as pd

from melon.given.nodes import create_node
from melon.node import Node


def figure_4_4() -> Node:
    """图 4.4：用信息增益在西瓜数据集 2.0 上生成的决策树。"""
    dark = create_node("是", 1, 1, "触感", 硬滑=create_node("是", 1, 0), 软粘=create_node("否", 0, 1))
    slightly_curly = create_node(
        "是", 2, 1, "色泽", 青绿=create_node("是", 1, 0), 乌黑=dark, 浅白=create_node("是", 0, 0)
    )
    clear = create_node(
        "是", 7, 2, "根蒂", 蜷缩=create_node("是", 5, 0), 稍蜷=slightly_curly, 硬挺=create_node("否", 0, 1)
    )
    slightly_blurry = create_node("否", 1, 4, "触感", 硬滑=create_node("否", 0, 4), 软粘=create_node("是", 1, 0))
    return create_node("否", 8, 9, "纹理", 清晰=clear, 稍糊=slightly_blurry, 模糊=create_node("否", 0, 3))


# Going by name, not by position, leaves a student free to reorder the columns that remain.
def first_by_name(X: pd.DataFrame, y: pd.Series) -> str:
    """一个测试用的划分准则：不看数据，总选列名排在最前的那一列，如 a1、a2、a3 中的 a1。"""
    return str(min(X.columns))


def last_by_name(X: pd.DataFrame, y: pd.Series) -> str:
    """一个测试用的划分准则：不看数据，总选列名排在最后的那一列，如 a1、a2、a3 中的 a3。"""
    return str(max(X.columns))
