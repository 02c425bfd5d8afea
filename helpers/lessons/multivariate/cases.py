from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np
import pandas as pd

import melon
from helpers.exercise import Example, Exercise, Function, book, edge, generated
from helpers.lessons.multivariate.answers import (
    linear_score,
    logistic_gradient,
    logistic_split,
    newton_step,
    oblique_predict,
    oblique_tree,
)
from helpers.samples import column, frame
from melon import Node
from melon.given.multivariate import figure_4_10, figure_4_13, midway_split

MEASURES = ["重量", "直径", "甜度", "水分", "皮厚"]
GRADES: list[list[Any]] = [list("甲乙丙丁戊己庚辛"), list(range(8)), list("ABCDEFGH"), list("子丑寅卯辰巳午未")]
LOGISTIC, MIDWAY = Function("logistic_split"), Function("melon.given.multivariate.midway_split")
# No generated row comes this close to a line, so that rounding or another solver cannot move it across.
MARGIN = 0.02


def row_of(**values: Any) -> pd.Series:
    return pd.Series(values, dtype=object)


def book_melon(number: int) -> pd.Series:
    return melon.load("3.0a")[0].iloc[number - 1].astype(object).rename(None)


def cut(coefficients: dict[str, float], threshold: float, low: Node, high: Node, label: Any = "否") -> Node:
    return Node(label, threshold=threshold, coefficients=coefficients, children={"<=": low, ">": high})


def random_numbers(rng: Random, count: int, largest: float = 2) -> list[float]:
    return [round(rng.uniform(-largest, largest), 1) for _ in range(count)]


def random_coefficients(rng: Random, names: Sequence[str]) -> dict[str, float]:
    used = rng.sample(names, rng.randint(2, len(names)))
    return dict(zip(used, random_numbers(rng, len(used)), strict=True))


def random_row(rng: Random, names: Sequence[str]) -> pd.Series:
    return row_of(**dict(zip(names, random_numbers(rng, len(names)), strict=True)))


def score_examples() -> list[Example]:
    root = figure_4_13()
    return [
        book("图 4.13 的根结点，1 号瓜", root.coefficients, book_melon(1)),
        book("图 4.13 的第二个结点，7 号瓜", root.children["<="].coefficients, book_melon(7)),
        edge("系数的顺序和属性的顺序不同", {"直径": 2.0, "重量": -1.0}, row_of(重量=3.0, 直径=0.5)),
        edge("有的属性没有系数", {"直径": 2.0}, row_of(重量=3.0, 直径=0.5)),
        edge("用不到的属性是文字", {"重量": 0.5}, row_of(重量=3.0, 色泽="青绿")),
        edge("三个属性，有负数和 0", {"重量": 1.5, "直径": 4.0, "甜度": -2.0}, row_of(重量=-1.0, 直径=0.0, 甜度=2.0)),
    ]


def random_score_case(rng: Random, number: int) -> Example:
    names = rng.sample(MEASURES, 3 + number % 3)
    return generated(random_coefficients(rng, names), random_row(rng, names))


def prediction_examples() -> list[Example]:
    stump = cut({"重量": 1.0, "直径": 2.0}, 2.0, Node("甲"), Node("乙"), label="丙")
    turned = cut({"直径": -1.0}, 0.0, Node(0), Node(1), label=2)
    turned.children = dict(reversed(turned.children.items()))
    return [
        *(book(f"图 4.13，{number} 号瓜", figure_4_13(), book_melon(number)) for number in (1, 7, 14, 15)),
        *(book(f"图 4.10，{number} 号瓜", figure_4_10(), book_melon(number)) for number in (7, 13)),
        edge("得分恰好等于划分点", stump, row_of(重量=1.0, 直径=0.5)),
        edge("得分比划分点大一点", stump, row_of(重量=1.0, 直径=0.51)),
        edge("得分是正数，但小于划分点", stump, row_of(重量=0.5, 直径=0.25)),
        edge("划分点是 0，children 里 > 排在前面", turned, row_of(重量=1.0, 直径=2.0)),
        edge("整棵树只有一个叶结点", Node("是"), row_of(重量=1.0)),
    ]


def random_prediction_case(rng: Random, number: int) -> Example | None:
    names = rng.sample(MEASURES, 3)
    row, labels = random_row(rng, names), GRADES[number % len(GRADES)]
    leaves = iter(rng.sample(labels, len(labels)))

    def grow(depth: int) -> Node:
        if depth == 0:
            return Node(next(leaves))
        low, high = grow(depth - 1), grow(depth - 1)
        return cut(random_coefficients(rng, names), random_numbers(rng, 1)[0], low, high, low.label)

    tree = grow(3 - number % 2)
    nodes: list[Any] = [node for _, node in tree.walk() if not node.is_leaf]
    clear = all(abs(linear_score(node.coefficients, row) - node.threshold) > MARGIN for node in nodes)
    return generated(tree, row) if clear else None


def step_examples() -> list[Example]:
    X, y = melon.load("3.0a")
    A, t = X.assign(one=1.0).to_numpy().tolist(), [int(label == "是") for label in y]
    return [
        book("西瓜数据集 3.0α，beta 全是 0", A, t, [0.0, 0.0, 0.0], 0.0001),
        book("西瓜数据集 3.0α，beta 不是 0", A, t, [1.0, 5.0, -2.0], 0.01),
        edge("手算的例子", [[0.0, 1.0], [2.0, 1.0]], [0, 1], [0.0, 0.0], 1.0),
        edge("正则项很大，beta 不是 0", [[-1.0, 1.0], [0.5, 1.0], [2.0, 1.0]], [1, 0, 0], [0.5, -1.0], 3.0),
        edge("只有一个样本，比参数还少", [[2.0, -1.0, 1.0]], [1], [0.2, 0.4, -0.5], 0.5),
    ]


def random_step_case(rng: Random, number: int) -> Example:
    size, width = rng.randint(5, 9), 1 + number % 3
    A = [[*random_numbers(rng, width), 1.0] for _ in range(size)]
    t = [rng.randint(0, 1) for _ in range(size)]
    return generated(A, t, random_numbers(rng, width + 1, largest=1), rng.choice([0.1, 0.5, 2.0]))


def random_melons(rng: Random, size: int, width: int) -> tuple[pd.DataFrame, pd.Series]:
    labels = ["是", "否", *rng.choices("是否", k=size - 2)]
    rng.shuffle(labels)
    return frame(**{name: random_numbers(rng, size) for name in rng.sample(MEASURES, width)}), column(labels)


def settles_early(X: pd.DataFrame, y: pd.Series, ridge: float) -> bool:
    """Newton's method is done by step 12 of 20, so any solver that converges gives the same line."""
    A, t = X.assign(one=1.0).to_numpy(), (y == "是").to_numpy(dtype=float)
    beta = np.zeros(A.shape[1])
    with np.errstate(over="ignore"):
        for _ in range(12):
            beta = newton_step(A, t, beta, ridge)
        return bool(np.allclose(newton_step(A, t, beta, ridge), beta, rtol=0, atol=1e-7))


def split_examples() -> list[Example]:
    X, y = melon.load("3.0a")
    return [
        book("西瓜数据集 3.0α，ridge 用默认值", X, y),
        book("西瓜数据集 3.0α，正则项大一些", X, y, 0.1),
        edge("只有一个属性，第一个瓜是坏瓜", frame(重量=[0.0, 1.0, 2.0, 4.0]), column("否是否是"), 0.01),
        edge("一条线就能完全分开", frame(重量=[-1.0, 0.0, 2.0], 直径=[1.0, 2.0, 0.5]), column("是否否"), 0.0001),
        edge("有一列是常数", frame(重量=[1.0, 2.0, 3.0, 5.0], 直径=[2.0] * 4), column("是是否是"), 0.01),
    ]


def random_split_case(rng: Random, number: int) -> Example | None:
    X, y = random_melons(rng, rng.randint(7, 14), 1 + number % 3)
    ridge = rng.choice([0.0001, 0.01, 1.0])
    return generated(X, y, ridge) if settles_early(X, y, ridge) else None


def tree_examples() -> list[Example]:
    X, y = melon.load("3.0a")
    alternating = frame(重量=[0.0, 1.0, 3.0, 9.0, 27.0, 81.0, 243.0]), column("是否是否是否是")
    return [
        book("西瓜数据集 3.0α，只划分一次", X, y, LOGISTIC, 1),
        book("西瓜数据集 3.0α，对率回归", X, y, LOGISTIC, 5),
        edge("全是同一类", frame(重量=[1.0, 2.0]), column("否否"), MIDWAY, 3),
        edge("max_depth 是 0", frame(重量=[1.0, 2.0, 4.0]), column("是否否"), MIDWAY, 0),
        edge("两个样本的得分恰好等于划分点", frame(重量=[0.0, 2.0, 2.0, 4.0]), column("否否是是"), MIDWAY, 1),
        edge(
            "所有样本都落在 <= 一侧",
            frame(重量=[0.0, 0.0, 1.0, 1.0], 直径=[0.0, 1.0] * 2),
            column("是否否是"),
            MIDWAY,
            3,
        ),
        edge("所有样本都落在 > 一侧", frame(重量=[1.0, 1.0, 1.0]), column("否是是"), LOGISTIC, 3),
        edge("好坏相间，要划分很多层", *alternating, MIDWAY, 8),
        edge("好坏相间，最多划分两层", *alternating, MIDWAY, 2),
    ]


def fits(X: pd.DataFrame, y: pd.Series, split: Any, depth: int) -> Iterator[tuple[pd.DataFrame, pd.Series, np.ndarray]]:
    """Every set of rows that growing a tree fits a line to, with each row's score less the threshold."""
    if depth and y.nunique() > 1:
        coefficients, threshold = split(X, y)
        heights = X.to_numpy() @ list(coefficients.values()) - threshold
        yield X, y, heights
        if heights.min() <= 0 < heights.max():
            for side in (heights <= 0, heights > 0):
                yield from fits(X[side], y[side], split, depth - 1)


def random_tree_case(rng: Random, number: int) -> Example | None:
    X, y = random_melons(rng, rng.randint(9, 13), 2 + number // 2 % 2)
    by_midway, depth = number % 2, rng.randint(2, 4)
    lines = list(fits(X, y, midway_split if by_midway else logistic_split, depth))
    if len(lines) < 2 or any(abs(heights).min() < MARGIN for _, _, heights in lines):
        return None
    if not by_midway and not all(settles_early(part, labels, 0.0001) for part, labels, _ in lines):
        return None
    return generated(X, y, MIDWAY if by_midway else LOGISTIC, depth)


EXERCISES = [
    Exercise(linear_score, score_examples, random_score_case),
    Exercise(oblique_predict, prediction_examples, random_prediction_case, hidden=8),
    Exercise(logistic_gradient, step_examples, random_step_case),
    Exercise(newton_step, step_examples, random_step_case),
    Exercise(logistic_split, split_examples, random_split_case),
    Exercise(oblique_tree, tree_examples, random_tree_case, hidden=4),
]
