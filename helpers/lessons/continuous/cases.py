import math
from random import Random
from typing import Any

import pandas as pd

import melon
from helpers.exercise import Example, Exercise, book, edge, generated
from helpers.lessons.continuous.answers import (
    best_split,
    best_threshold,
    build_mixed_tree,
    candidate_thresholds,
    equal_frequency_cuts,
    predict_mixed,
    sweep_threshold,
)
from helpers.samples import ATTRIBUTES, column, frame, random_column, random_labels, rows
from melon import Node

MEASUREMENTS = ["重量", "直径", "温差", "皮厚", "雨量", "日照"]
CLOSE = [0.500004, 0.500001, 0.500007, 0.500002]
# Classes alternate with the days, and the repeats break every tie, so each split peels off one day.
DEEP = [1, 2, 3, 3, 4, 5, 5, 6, 7, 7]


def random_levels(rng: Random, count: int, number: int) -> list[Any]:
    """Distinct values: by case number decimals, whole numbers around 0, closely spaced, or large and signed."""
    if number % 4 == 1:
        return rng.sample(range(-count, count + 3), count)
    steps = rng.sample(range(-99, 900), count)
    if number % 4 == 2:
        return [round(2 + step / 1e6, 6) for step in steps]
    return [step / 1000 if number % 4 == 0 else (step - 400) * 2.5 for step in steps]


def random_measurements(rng: Random, size: int, count: int, number: int) -> pd.Series:
    """`count` distinct values in random order, repeated as needed to make up `size`."""
    levels = random_levels(rng, count, number)
    values = levels + rng.choices(levels, k=size - count)
    return column(rng.sample(values, size))


def candidate_examples() -> list[Example]:
    X, y = melon.load("3.0")
    return [
        book("西瓜数据集 3.0 的密度", X["密度"]),
        book("纹理稍糊的 5 个瓜的含糖率", rows(X, y, X["纹理"] == "稍糊")[0]["含糖率"]),
        edge("有重复的取值", column([0.5, 0.2, 0.5, 0.9, 0.2])),
        edge("整数，有负数和 0", column([10, -3, 0, 2])),
        edge("取值挨得很近", column(CLOSE)),
        edge("只有一种取值", column([0.7, 0.7, 0.7])),
        edge("只有一个样本", column([0.7])),
    ]


def random_candidate_case(rng: Random, number: int) -> Example:
    count = rng.randint(3, 12)
    return generated(random_measurements(rng, count + rng.randint(0, 8), count, number))


def threshold_examples() -> list[Example]:
    X, y = melon.load("3.0")
    return [
        book("西瓜数据集 3.0 的密度", X["密度"], y),
        book("西瓜数据集 3.0 的含糖率", X["含糖率"], y),
        edge("取值相同的样本类别不同", column([2.0, 1.0, 2.0, 3.0, 1.0]), column("否否是是否")),
        edge("只有一种取值", column([0.7, 0.7, 0.7]), column("是否否")),
        edge("所有划分点的增益都是 0", column([1.0, 2.0, 1.0, 2.0]), column("是是否否")),
        edge("三个类别，最好的划分点是 0", column([3, -1, 1, -4, 6]), column("乙甲丙甲乙")),
        edge("三个类别，两侧都不纯", column([0.1, 0.1, 0.3, 0.3]), column("甲乙乙丙")),
        edge("取值挨得很近，最好的划分点在最后", column(CLOSE), column([0, 0, 1, 0])),
        edge("最好的划分点在最前", column([-0.2, -0.9, -0.4]), column("否是否")),
    ]


def random_threshold_case(rng: Random, number: int) -> Example:
    count = rng.randint(4, 7)
    size = count + rng.randint(1, 12)
    return generated(random_measurements(rng, size, count, number), random_labels(rng, size, number))


def random_sweep_case(rng: Random, number: int) -> Example:
    count = rng.randint(6, 25)
    size = count + rng.randint(1, 15)
    return generated(random_measurements(rng, size, count, number), random_labels(rng, size, number))


def random_mixed_table(
    rng: Random, size: int, continuous: int, discrete: int, number: int
) -> tuple[pd.DataFrame, pd.Series, dict[str, list[Any]]]:
    """Columns in random order. Measurements have few distinct values, which keeps a naive search cheap."""
    columns = {
        name: random_measurements(rng, size, rng.randint(3, 5), number + place)
        for place, name in enumerate(rng.sample(MEASUREMENTS, continuous))
    }
    domains: dict[str, list[Any]] = {}
    for name in rng.sample(ATTRIBUTES, discrete):
        values: list[Any] = [1, 2, 3, 4] if number % 3 == 1 else list("ABCD")
        domains[name] = rng.sample(values, rng.randint(3, 4))
        columns[name] = random_column(rng, size, rng.sample(domains[name], 3))
    X = frame(**{name: columns[name] for name in rng.sample(list(columns), len(columns))})
    return X, random_labels(rng, size, number), domains


def split_examples() -> list[Example]:
    X, y = melon.load("3.0")
    few = X[["根蒂", "纹理", "密度", "含糖率"]]
    domains = melon.domains_of(few)
    two = {"产地": ["A", "B"]}
    return [
        book("西瓜数据集 3.0 的根蒂、纹理、密度和含糖率", few, y, domains),
        book("纹理清晰的 9 个瓜", *rows(few, y, X["纹理"] == "清晰"), domains),
        edge(
            "连续属性在最前面，而且最好",
            frame(重量=[4.5, 2.5, 6.5, 2.5], 直径=[0.2, 0.2, 0.3, 0.2], 产地="AAAB"),
            column("是否是否"),
            two,
        ),
        edge(
            "离散属性用整数编码",
            frame(重量=[2.5, 2.5, 2.5, 4.5], 品种=[1, 2, 3, 1]),
            column("是否是是"),
            {"品种": [1, 2, 3]},
        ),
        edge("连续属性的取值是整数", frame(产地="ABAB", 天数=[30, 41, 45, 30]), column("否是是否"), two),
        edge(
            "增益都是 0，头尾两列只有一种取值",
            frame(重量=[2.5] * 4, 直径=[0.2, 0.4, 0.2, 0.4], 产地="AAAA"),
            column("是是否否"),
            two,
        ),
        edge(
            "增益都是 0，第一列是只有一种取值的离散属性",
            frame(产地="AAAA", 直径=[0.2, 0.4, 0.2, 0.4]),
            column("是是否否"),
            two,
        ),
        edge(
            "增益都是 0，最后一列是只有一种取值的连续属性",
            frame(产地="ABAB", 重量=[2.5] * 4),
            column("是是否否"),
            two,
        ),
        edge(
            "连续属性领先过，最后是离散属性胜出",
            frame(重量=[2.5, 2.5, 4.5, 2.5], 产地="AABB"),
            column("是是否否"),
            two,
        ),
        edge("只有一个连续属性，最好的划分点是 0", frame(温差=[1.5, -1.5, 4.0]), column("是否是"), {}),
    ]


def random_split_case(rng: Random, number: int) -> Example | None:
    X, y, domains = random_mixed_table(rng, rng.randint(9, 16), 2, 1, number)
    # Discrete and continuous winners take turns.
    if y.nunique() == 1 or (best_split(X, y, domains)[0] in domains) != (number % 3 == 1):
        return None
    return generated(X, y, domains)


def tree_examples() -> list[Example]:
    X, y = melon.load("3.0")
    few = X[["纹理", "触感", "密度"]]
    return [
        book("西瓜数据集 3.0 的纹理、触感和密度（图 4.8）", few, y, melon.domains_of(few)),
        book("西瓜数据集 3.0α（图 4.10）", *melon.load("3.0a"), {}),
        edge("同一个属性要用两次，一个划分点是 0", frame(温差=[-1, 1, 4, 4]), column("否是否否"), {}),
        edge("全是同一类", frame(重量=[2.5, 4.5]), column("是是"), {}),
        edge("属性全都相同，类别却不同", frame(重量=[2.5, 2.5, 2.5, 4.5]), column("否是是否"), {}),
        edge(
            "异或：第一次划分的增益是 0",
            frame(重量=[2.5, 2.5, 4.5, 4.5], 产地="ABAB"),
            column("是否否是"),
            {"产地": ["A", "B"]},
        ),
        edge(
            "连续划分之下有空分支，离散属性用整数编码",
            frame(重量=[2.5, 2.5, 2.5, 4.5, 4.5, 4.5, 4.5], 品种=[2, 2, 3, 2, 2, 3, 2]),
            column("甲甲乙丙丙丙丙"),
            {"品种": [1, 2, 3]},
        ),
        edge(
            "两个分支各有各的划分点",
            frame(产地="AAABBB", 重量=[1.0, 1.0, 4.0, 2.0, 7.0, 7.0]),
            column("甲甲乙丙甲甲"),
            {"产地": ["A", "B"]},
        ),
        edge("一棵六层深的树", frame(天数=DEEP), column(["是否"[day % 2] for day in DEEP]), {}),
    ]


def random_tree_case(rng: Random, number: int) -> Example | None:
    X, y, domains = random_mixed_table(rng, rng.randint(8, 11), 1 + number % 2, int(number % 4 != 3), number)
    return generated(X, y, domains) if y.value_counts().max() <= len(y) - 3 else None


def melon_row(**values: Any) -> pd.Series:
    return pd.Series(values, dtype=object)


def prediction_examples() -> list[Example]:
    X, y = melon.load("3.0")
    mixed = build_mixed_tree(X[["纹理", "触感", "密度"]], y, melon.domains_of(X))
    square = build_mixed_tree(X[["密度", "含糖率"]], y, {})
    light, heavy = Node("否", {"否": 2}), Node("是", {"是": 3})
    both: dict[str, float] = {"否": 2, "是": 3}
    at_zero = Node("是", both, "温差", 0.0, {">": heavy, "<=": light})
    by_weight = Node("是", both, "重量", 2.5, {"<=": light, ">": heavy})
    close = Node("是", both, "密度", 0.38155, {"<=": light, ">": heavy})
    coded = Node("是", both, "品种", None, {1: light, 2: heavy})
    origin = Node("丙", {"甲": 2, "乙": 2, "丙": 3}, "产地")
    origin.children = {"A": Node("甲", {"甲": 2, "丙": 1}), "B": Node("乙", {"乙": 2, "丙": 1})}
    origin.children["C"] = Node("丙", {"丙": 1})
    upper = Node("丁", {**origin.weights, "丁": 4}, "重量", 2.5, {"<=": origin, ">": Node("丁", {"丁": 4})})
    return [
        *(book(f"图 4.8 的树，{i + 1} 号瓜", mixed, X.iloc[i].astype(object)) for i in (0, 6, 14)),
        *(book(f"图 4.10 的树，{i + 1} 号瓜", square, X.iloc[i, -2:].astype(object)) for i in (6, 12)),
        edge("取值恰好等于划分点", by_weight, melon_row(重量=2.5)),
        edge("取值只比划分点大一点点", close, melon_row(密度=0.38156)),
        edge("划分点是 0，取值是整数", at_zero, melon_row(重量=2.5, 温差=-3)),
        edge("离散属性用整数编码", coded, melon_row(品种=1)),
        edge("离散取值没有对应的分支", upper, melon_row(产地="Z", 重量=1.5)),
        edge("整棵树只有一个叶结点", light, melon_row(重量=2.5)),
    ]


def random_prediction_case(rng: Random, number: int) -> Example:
    """A random row, and a tree grown along its path. Every node has a class of its own, so any wrong turn shows."""
    classes: list[Any] = [grade if number % 2 else f"{grade}级" for grade in rng.sample(range(100), 40)]
    levels = {name: sorted(random_levels(rng, 5, number + i)) for i, name in enumerate(rng.sample(MEASUREMENTS, 2))}
    codes: list[Any] = rng.sample([1, 2, 3] if number % 3 == 1 else "ABC", 3)
    discrete = rng.choice(ATTRIBUTES)
    values = {name: rng.choice(options[1:4]) for name, options in levels.items()} | {discrete: codes[0]}

    def grow(tests: list[str]) -> Node:
        label = classes.pop()
        node = Node(label, {label: rng.randint(1, 9)})
        if not tests:
            return node
        node.attribute = name = tests[0]
        if name == discrete:
            branches, taken = codes[1:] if number % 4 == 3 else codes, values[name]
        else:
            node.threshold = float(rng.choice([values[name], *levels[name]]))
            branches, taken = ["<=", ">"], "<=" if values[name] <= node.threshold else ">"
        for branch in rng.sample(branches, len(branches)):
            node.children[branch] = grow(tests[1:] if branch == taken else [])
        return node

    tests = rng.choices(list(levels), k=rng.randint(2, 6))
    tests.insert(rng.randint(1, len(tests)), discrete)
    return generated(grow(tests), melon_row(**{name: values[name] for name in rng.sample(list(values), 3)}))


def cut_examples() -> list[Example]:
    X, _ = melon.load("3.0")
    return [
        book("西瓜数据集 3.0 的密度，分 3 箱", X["密度"], 3),
        book("西瓜数据集 3.0 的含糖率，分 4 箱", X["含糖率"], 4),
        edge("正好能均分", column([8, -2, 1, 30, 0, 5]), 3),
        edge("重复的取值很多，两个切点重合", column([2.0, 1.0, 2.0, 2.0, 2.0, 2.0, 3.0, 5.0]), 4),
        edge("最大值重复很多次，后一个切点不存在", column([9.0, 1.0, 9.0, 2.0, 9.0, 9.0]), 3),
        edge("箱数比样本数还多", column([0.4, 0.1, 0.2]), 5),
        edge("取整会改变切点", column([7.0, 1.0, 4.0, 2.0, 9.0, 3.0, 12.0]), 3),
        edge("最后一个候选点也不达标，而且没有被前面选中", column([9.0, 1.0, 9.0, 2.0, 3.0, 9.0]), 3),
        edge("只分一箱", column([0.4, 0.1, 0.2]), 1),
        edge("只有一种取值", column([0.7, 0.7, 0.7]), 2),
    ]


def random_cut_case(rng: Random, number: int) -> Example | None:
    count, k = rng.randint(6, 14), rng.randint(2, 7)
    n = count + rng.randint(0, 12)
    # However a student works out j × n / k in floating point, it must not land just past a whole number.
    if any(len({math.ceil(size) for size in (j * n / k, j / k * n, n / k * j, 1 / k * j * n)}) > 1 for j in range(k)):
        return None
    x = random_measurements(rng, n, count, number)
    return generated(x, k) if equal_frequency_cuts(x, k) else None


EXERCISES = [
    Exercise(candidate_thresholds, candidate_examples, random_candidate_case, tolerance=1e-7),
    Exercise(best_threshold, threshold_examples, random_threshold_case, tolerance=(0.002, 1e-7)),
    Exercise(best_split, split_examples, random_split_case, hidden=5, tolerance=1e-7),
    Exercise(build_mixed_tree, tree_examples, random_tree_case, hidden=5, max_right=2, settled=("majority",)),
    Exercise(predict_mixed, prediction_examples, random_prediction_case, hidden=8),
    Exercise(
        sweep_threshold,
        threshold_examples,
        random_sweep_case,
        tolerance=(0.002, 1e-7),
        without=("best_threshold",),
        rules=("single_pass",),
    ),
    Exercise(equal_frequency_cuts, cut_examples, random_cut_case, tolerance=1e-7),
]
