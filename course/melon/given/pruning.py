"""第 4 课提供的代码：在表 4.2 的训练集上生成的树，和不用计算的划分准则。"""

from collections import Counter
from collections.abc import Callable, Iterable

import pandas as pd

from melon.given.nodes import create_node
from melon.node import Node

# 图 4.5 中每个带编号的结点，以及从根走到它所经过的分支。
NUMBERED = {1: (), 2: ("凹陷",), 3: ("稍凹",), 4: ("平坦",), 5: ("稍凹", "稍蜷"), 6: ("稍凹", "稍蜷", "乌黑")}


def gini_trees() -> list[Node]:
    """用基尼指数能生成的全部 21 棵未剪枝的树：属性并列时每种选法各一棵，类别并列时取“是”。

    前 3 棵的根是色泽，其余的根是脐部。每次调用都得到新的一份。
    """

    def good(count: int) -> Node:
        return create_node("是", count, 0)

    def bad(count: int) -> Node:
        return create_node("否", 0, count)

    empty = good(0)
    melons_7_15 = create_node("是", 1, 1, "纹理", 清晰=bad(1), 稍糊=good(1), 模糊=empty)
    melons_6_15 = create_node("是", 1, 1, "色泽", 青绿=good(1), 乌黑=bad(1), 浅白=empty)
    melons_6_7_15 = [
        create_node("是", 2, 1, "色泽", 青绿=good(1), 乌黑=melons_7_15, 浅白=empty),
        create_node("是", 2, 1, "纹理", 清晰=melons_6_15, 稍糊=good(1), 模糊=empty),
    ]
    green = create_node("是", 2, 2, "敲声", 浊响=good(2), 沉闷=bad(1), 清脆=bad(1))
    dark = [
        create_node("是", 3, 1, "根蒂", 蜷缩=good(2), 稍蜷=melons_7_15, 硬挺=empty),
        create_node("是", 3, 1, "脐部", 凹陷=good(2), 稍凹=melons_7_15, 平坦=empty),
        create_node("是", 3, 1, "触感", 硬滑=good(2), 软粘=melons_7_15),
    ]
    hollow = [
        create_node("是", 3, 1, "色泽", 青绿=good(1), 乌黑=good(2), 浅白=bad(1)),
        create_node("是", 3, 1, "根蒂", 蜷缩=good(3), 稍蜷=bad(1), 硬挺=empty),
        create_node("是", 3, 1, "纹理", 清晰=good(3), 稍糊=bad(1), 模糊=empty),
    ]
    slightly_hollow = [
        *(create_node("是", 2, 2, "根蒂", 蜷缩=bad(1), 稍蜷=rest, 硬挺=empty) for rest in melons_6_7_15),
        *(create_node("是", 2, 2, "敲声", 浊响=rest, 沉闷=bad(1), 清脆=empty) for rest in melons_6_7_15),
        *(create_node("是", 2, 2, "触感", 硬滑=bad(1), 软粘=rest) for rest in melons_6_7_15),
    ]
    return [
        *(create_node("是", 5, 5, "色泽", 青绿=green, 乌黑=below, 浅白=bad(2)) for below in dark),
        *(create_node("是", 5, 5, "脐部", 凹陷=a, 稍凹=b, 平坦=bad(2)) for a in hollow for b in slightly_hollow),
    ]


def figure_4_5(leaves: Iterable[int] = ()) -> Node:
    """图 4.5 的一个新副本。leaves 里的编号对应的结点会被换成叶结点。"""
    tree = gini_trees()[3]
    nodes = dict(tree.walk())
    for number in leaves:
        node = nodes[NUMBERED[number]]
        node.attribute, node.children = None, {}
    return tree


def choices_of(tree: Node) -> Callable[[pd.DataFrame, pd.Series], str]:
    """一个与 tree 的选择相同的划分准则。它凭各类的样本数认出结点，只适用于 gini_trees() 里的树；认不出就选第一列。"""
    record = [(Counter(node.weights), node.attribute) for _, node in tree.walk() if not node.is_leaf]

    def recorded_choice(X: pd.DataFrame, y: pd.Series) -> str:
        counts = Counter(y)
        return next((name for weights, name in record if weights == counts and name in X), X.columns[0])

    return recorded_choice


_BOOK_CHOICES = choices_of(figure_4_5())


def book_choice(X: pd.DataFrame, y: pd.Series) -> str:
    """书上在图 4.5 的每个结点选了哪个属性，它就选哪个。只适用于表 4.2 的训练集。"""
    return _BOOK_CHOICES(X, y)


def most_values(X: pd.DataFrame, y: pd.Series) -> str:
    """一个测试用的划分准则：选 X 中不同取值最多的列；并列时，选列名排序最靠前的。"""
    return max(sorted(X.columns), key=lambda name: len(set(X[name])))


def pick(X: pd.DataFrame, y: pd.Series, attribute: str, value: object) -> tuple[pd.DataFrame, pd.Series]:
    """attribute 取值为 value 的那些样本，行号重新从 0 数起。"""
    keep = X[attribute] == value
    return X[keep].reset_index(drop=True), y[keep].reset_index(drop=True)
