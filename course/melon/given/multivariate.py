"""第 7 课直接提供的内容：三棵现成的树、一批模拟数据和一种最简单的斜划分。"""

import numpy as np
import pandas as pd

from melon.node import Node


def figure_4_10() -> Node:
    """图 4.10：西瓜数据集 3.0α 上的单变量决策树。每个结点只有一个系数，等于 1。"""
    lean = _create_split({"密度": 1.0}, 0.56, _create_leaf(1, 0), _create_leaf(0, 2))
    dense = _create_split({"含糖率": 1.0}, 0.2045, lean, _create_leaf(7, 0))
    sweet = _create_split({"密度": 1.0}, 0.3815, _create_leaf(0, 2), dense)
    return _create_split({"含糖率": 1.0}, 0.126, _create_leaf(0, 5), sweet)


def figure_4_13() -> Node:
    """图 4.13：西瓜数据集 3.0α 上的多变量决策树，系数取自书上。"""
    dense = _create_split({"密度": -0.365, "含糖率": 0.366}, -0.158, _create_leaf(0, 5), _create_leaf(8, 0))
    return _create_split({"密度": -0.8, "含糖率": -0.044}, -0.313, dense, _create_leaf(0, 4))


def slanted_melons(start: int = 1, stop: int = 151) -> tuple[pd.DataFrame, pd.Series]:
    """模拟数据：0.7×密度 + 含糖率 > 0.6 的是好瓜。取第 start 到 stop - 1 个，去掉紧贴边界的几个。"""
    # Multiples of these two irrational numbers cover a square evenly, with no random generator to depend on.
    numbers = np.arange(start, stop)
    density = (0.2 + 0.6 * (numbers * 0.7548776662 % 1)).round(3)
    sugar = (0.5 * (numbers * 0.5698402910 % 1)).round(3)
    margin = 0.7 * density + sugar - 0.6
    clear = abs(margin) > 0.01005
    X = pd.DataFrame({"密度": density[clear], "含糖率": sugar[clear]})
    return X, pd.Series(np.where(margin[clear] > 0, "是", "否"), dtype=object, name="好瓜")


def staircase_tree() -> Node:
    """按信息增益在 slanted_melons() 上生成的单变量决策树。"""
    densest = _create_split({"含糖率": 1.0}, 0.052, _create_leaf(0, 2), _create_leaf(4, 0))
    leanest = _create_split({"密度": 1.0}, 0.72, _create_leaf(0, 11), densest)
    dense = _create_split({"含糖率": 1.0}, 0.1565, leanest, _create_leaf(11, 0))
    lean = _create_split({"密度": 1.0}, 0.5555, _create_leaf(0, 47), dense)
    middling = _create_split({"含糖率": 1.0}, 0.326, _create_leaf(0, 3), _create_leaf(3, 0))
    less_sweet = _create_split({"密度": 1.0}, 0.3135, _create_leaf(0, 9), middling)
    light = _create_split({"含糖率": 1.0}, 0.429, less_sweet, _create_leaf(7, 0))
    sweet = _create_split({"密度": 1.0}, 0.3965, light, _create_leaf(49, 0))
    return _create_split({"含糖率": 1.0}, 0.2615, lean, sweet)


def midway_split(X: pd.DataFrame, y: pd.Series) -> tuple[dict[str, float], float]:
    """在好瓜的中心和坏瓜的中心之间画中垂线，返回 (coefficients, threshold)。两个中心重合时全是 0。"""
    points, is_good = X.to_numpy(dtype=float), np.asarray(y) == "是"
    if is_good.all() or not is_good.any():
        raise ValueError("midway_split 需要好瓜和坏瓜都有。样本全属于同一类时，不该再划分。")
    good, bad = points[is_good].mean(axis=0), points[~is_good].mean(axis=0)
    direction = (good - bad) / (np.linalg.norm(good - bad) or 1)
    return dict(zip(X.columns, direction.tolist(), strict=True)), float(direction @ (good + bad) / 2)


def _create_leaf(good: float, bad: float) -> Node:
    return Node("是" if good >= bad else "否", {"是": good, "否": bad})


def _create_split(coefficients: dict[str, float], threshold: float, low: Node, high: Node) -> Node:
    node = _create_leaf(low.weights["是"] + high.weights["是"], low.weights["否"] + high.weights["否"])
    node.coefficients, node.threshold, node.children = coefficients, threshold, {"<=": low, ">": high}
    return node
