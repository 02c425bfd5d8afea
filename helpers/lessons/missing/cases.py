import math
from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Any

import pandas as pd

import melon
from helpers.exercise import Example, Exercise, book, edge, generated
from helpers.lessons.missing.answers import (
    branch_weights,
    build_weighted_tree,
    class_weights,
    gain_with_missing,
    predict_proba,
    weighted_entropy,
)
from helpers.samples import ATTRIBUTES, CLASSES, column, frame, random_column, random_labels, rows
from melon import Node
from melon.given.missing import figure_4_9

GAPS: dict[Any, Any] = {"_": math.nan, "~": None}
# Rounding each entropy and the gain to three places can move two gains this far towards each other.
CLOSE_GAINS = 0.004


def gappy(values: str) -> pd.Series:
    """One character a value, with _ for NaN and ~ for None."""
    return pd.Series([GAPS.get(value, value) for value in values], dtype=object)


def ones(size: int) -> pd.Series:
    return column([1.0] * size)


def random_weights(rng: Random, size: int) -> pd.Series:
    return column([round(rng.uniform(0.1, 2.5), 2) for _ in range(size)])


def with_gaps(rng: Random, x: pd.Series, count: int) -> pd.Series:
    """Text gets both kinds of gap. Integer codes become floats with NaN, as they do in a CSV file."""
    values = x.tolist()
    for place in rng.sample(range(len(x)), count):
        values[place] = rng.choice([None, math.nan]) if x.dtype == object else math.nan
    return pd.Series(values, dtype=object if x.dtype == object else float)


def clear_branch() -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """表4.4 under 纹理=清晰: seven whole melons, and 7/15 of melons 8 and 10."""
    X, y = melon.load("2.0a")
    X, y = rows(X, y, (X["纹理"] == "清晰") | X["纹理"].isna())
    return X.drop(columns="纹理"), y, column([7 / 15 if gap else 1.0 for gap in X["纹理"].isna()])


def label_examples() -> list[Example]:
    X, y = melon.load("2.0a")
    return [
        book("色泽已知的 14 个瓜，权重都是 1", rows(X, y, X["色泽"].notna())[1], ones(14)),
        book("纹理清晰的分支，8 号和 10 号瓜的权重是 7/15", *clear_branch()[1:]),
        edge("一个样本权重大，三个权重小", column("否是否否"), column([0.1, 2.0, 0.25, 0.1])),
        edge("三个类别，用整数表示", column([2, 0, 1, 2]), column([0.5, 1.5, 0.25, 0.75])),
        edge("全是同一类", column("否否"), column([0.2, 0.3])),
        edge("有一类的权重是 0", column("甲乙丙"), column([0.5, 0.0, 0.25])),
        edge("总权重是 0", column("是否"), column([0.0, 0.0])),
        edge("一个样本也没有", column([]), pd.Series([], dtype=float)),
    ]


def random_label_case(rng: Random, number: int) -> Example:
    size = rng.randint(6, 20)
    w = random_weights(rng, size)
    w[rng.sample(range(size), number % 3)] = 0.0
    return generated(random_labels(rng, size, number), w)


def gain_examples() -> list[Example]:
    X, y = melon.load("2.0a")
    clear_X, clear_y, clear_w = clear_branch()
    return [
        book("西瓜数据集 2.0α 的色泽", X["色泽"], y, ones(17)),
        book("西瓜数据集 2.0α 的纹理", X["纹理"], y, ones(17)),
        book("纹理清晰的分支里的脐部，有两个瓜的权重是 7/15", clear_X["脐部"], clear_y, clear_w),
        edge("没有缺失值，权重不相等", gappy("AABB"), column("是否否否"), column([2.0, 0.5, 0.25, 1.0])),
        edge("缺失值写作 None", gappy("AA~BB~"), column("是否是否否否"), ones(6)),
        edge(
            "None 和 NaN 都有，缺失样本的权重很大",
            gappy("A_BB~A"),
            column("甲乙乙丙甲甲"),
            column([0.5, 3, 1, 0.5, 2, 0.25]),
        ),
        edge("取值用整数表示，0 不是缺失", column([0, 1, math.nan, 0, 1]), column("是否是是是"), ones(5)),
        edge("已知的取值只有一种", gappy("AA_"), column("是否否"), ones(3)),
        edge("已知样本的权重很小", gappy("AB_"), column("是否否"), column([0.2, 0.1, 0.1])),
        edge("已知的样本被完全分开，但权重只占四分之一", gappy("AB_"), column("是否否"), column([0.5, 0.5, 3])),
        edge("这个属性全部缺失", gappy("___"), column("是否否"), ones(3)),
    ]


def random_attribute(rng: Random, size: int, number: int) -> pd.Series:
    values = range(rng.randint(2, 4)) if number % 3 == 2 else "ABCD"[: rng.randint(2, 4)]
    return with_gaps(rng, random_column(rng, size, values), rng.randint(2, size // 2))


def random_gain_case(rng: Random, number: int) -> Example | None:
    size = rng.randint(9, 20)
    args = random_attribute(rng, size, number), random_labels(rng, size, number), random_weights(rng, size)
    # Small gains crowd together, and would hide a wrong factor.
    return generated(*args) if gain_with_missing(*args) > 0.08 else None


def branch_examples() -> list[Example]:
    X, _ = melon.load("2.0a")
    return [
        *(book(f"西瓜数据集 2.0α，纹理 = {value}", X["纹理"], ones(17), value) for value in ("清晰", "稍糊", "模糊")),
        edge("权重不相等，缺失的样本已经被分过一次", gappy("AB_A"), column([1, 2, 0.4, 0.5]), "A"),
        edge("缺失值写作 None", gappy("~ABB"), ones(4), "B"),
        edge("没有缺失值", gappy("ABA"), column([0.5, 1, 2]), "A"),
        edge("没有已知样本取这个值", gappy("A_B"), ones(3), "C"),
        edge("取值用整数表示，0 不是缺失", column([0, 1, math.nan, 0]), ones(4), 0),
    ]


def random_branch_case(rng: Random, number: int) -> Example | None:
    size = rng.randint(7, 14)
    x = random_attribute(rng, size, number)
    if x.nunique() < 2:
        return None
    value = rng.choice(x.dropna().tolist())
    return generated(x, random_weights(rng, size), value if isinstance(value, str) else int(value))


def tree_edge(title: str, y: str, w: Iterable[float] | None = None, values: str = "AB", **columns: str) -> Example:
    X = frame(**{name: gappy(text) for name, text in columns.items()})
    weights = ones(len(y)) if w is None else column(map(float, w))
    return edge(title, X, column(y), weights, {name: list(values) for name in columns})


def tree_examples() -> list[Example]:
    X, y = melon.load("2.0a")
    domains = melon.domains_of(melon.load("2.0")[0])
    chain = {name: "A" * place + "B" + "A" * (6 - place) for place, name in enumerate(ATTRIBUTES[:6])}
    return [
        book("西瓜数据集 2.0α（图 4.9）", X, y, ones(17), domains),
        book("图 4.9 中纹理清晰的分支，有两个瓜的权重是 7/15", *clear_branch(), domains),
        tree_edge("全是同一类", "是是是", 产地="AB_"),
        tree_edge("没有属性可分，一个样本的权重大于其余三个之和", "否否是否", [0.2, 0.2, 1, 0.2], 产地="AAAA"),
        tree_edge("没有属性可分，两类的权重很接近", "否是是是", [0.38, 0.14, 0.14, 0.14], 产地="AAAA"),
        tree_edge("已知的取值都相同，其余缺失", "是否是", 产地="A_A", 品种="~BB"),
        tree_edge("一个样本缺了两个值", "甲乙丙丙丙甲", 产地="AABBB~", 品种="ABAAB_"),
        tree_edge("空分支排在最前面", "是否否否", values="CAB", 产地="ABB_"),
        tree_edge("权重决定了选哪个属性", "是是是否否否", [0.1, 0.1, 2, 0.1, 0.1, 2], 产地="AABBBB", 品种="BAAABB"),
        tree_edge("增益都是 0，第一列已知的取值只有一种", "是否否是", 形状="AAA_", 产地="AABB", 品种="ABAB"),
        tree_edge("增益都是 0，最后一列全部缺失", "是否否是", 产地="AABB", 品种="ABAB", 形状="____"),
        tree_edge("六层深的树", "否否否否否否是", [32, 16, 8, 4, 2, 1, 40], "AB", **chain),
    ]


def has_close_call(X: pd.DataFrame, y: pd.Series, w: pd.Series) -> bool:
    """Whether, in any right tree, some attribute loses narrowly without tying."""
    gains = {name: gain_with_missing(X[name], y, w) for name in X if X[name].nunique() > 1}
    if y.nunique() == 1 or not gains:
        return False
    behind = {name: max(gains.values()) - gain for name, gain in gains.items()}
    if any(1e-9 < lag < CLOSE_GAINS for lag in behind.values()):
        return True
    best = [name for name, lag in behind.items() if lag <= 1e-9]
    branches = (branch_weights(X[name], w, value) for name in best for value in X[name].dropna().unique())
    return any(has_close_call(X[part > 0], y[part > 0], part[part > 0]) for part in branches)


def random_tree_case(rng: Random, number: int) -> Example | None:
    size = rng.randint(9, 13)
    domains: dict[str, list[Any]] = {}
    columns = {}
    for place, name in enumerate(rng.sample(ATTRIBUTES, 3)):
        values: list[Any] = [0, 1, 2] if place == 0 and number % 3 == 2 else list("ABC"[: rng.randint(2, 3)])
        columns[name] = with_gaps(rng, random_column(rng, size, values), rng.randint(1, 3))
        domains[name] = rng.sample(values, len(values))
    X, y, w = pd.DataFrame(columns), random_labels(rng, size, number), random_weights(rng, size)
    if y.nunique() == 1 or X.isna().sum(axis=1).max() < 2 or has_close_call(X, y, w):
        return None
    return generated(X, y, w, domains)


def row_of(**values: Any) -> pd.Series:
    return pd.Series(values, dtype=object)


def leaf(weights: dict[Any, float]) -> Node:
    return Node(Counter(weights).most_common(1)[0][0], weights)


def fork(attribute: str, children: dict[Any, Node | None]) -> Node:
    """A node that weighs as much as its children together. None stands for an empty leaf."""
    weights: dict[Any, float] = {}
    for child in filter(None, children.values()):
        for label, weight in child.weights.items():
            weights[label] = round(weights.get(label, 0) + weight, 2)
    label = leaf(weights).label
    return Node(label, weights, attribute, children={value: child or Node(label) for value, child in children.items()})


def proba_examples() -> list[Example]:
    X, _ = melon.load("2.0a")
    seen = {"色泽": "乌黑", "根蒂": "稍蜷", "敲声": "沉闷", "纹理": "清晰", "脐部": "稍凹", "触感": "硬滑"}
    stump = fork("产地", {"A": leaf({"是": 7, "否": 1}), "B": leaf({"否": 1}), "C": leaf({"否": 0.5})})
    nested = fork(
        "产地",
        {
            "A": fork("品种", {"A": leaf({"甲": 1}), "B": leaf({"乙": 4, "丙": 1}), "C": None}),
            "B": fork("形状", {"A": leaf({"丙": 0.5}), "B": leaf({"甲": 1.5})}),
            "C": None,
        },
    )
    coded = fork("等级", {0: leaf({1: 3, 0: 1}), 1: leaf({0: 2})})
    return [
        book("图 4.9，没有缺失值的 4 号瓜", figure_4_9(), row_of(**X.iloc[3])),
        book("图 4.9，缺了纹理的瓜", figure_4_9(), row_of(**seen | {"纹理": math.nan})),
        book("图 4.9，缺了纹理和色泽的瓜", figure_4_9(), row_of(**seen | {"纹理": math.nan, "色泽": math.nan})),
        edge("整棵树只有一个叶结点", leaf({"是": 1.5, "否": 0.5}), row_of(产地=math.nan)),
        edge("叶结点里不止一类", stump, row_of(产地="A")),
        edge("一个分支的权重大于其余两个之和", stump, row_of(产地=math.nan)),
        edge("缺失值写作 None", nested, row_of(产地=None, 品种="A", 形状="B")),
        edge("接连两个属性缺失，途中有空叶结点", nested, row_of(产地=math.nan, 品种=math.nan, 形状="A")),
        edge("已知的取值通向空叶结点", nested, row_of(产地="A", 品种="C", 形状="A")),
        edge("根结点没见过这个取值", nested, row_of(产地="Z", 品种="A", 形状="A")),
        edge("第二层没见过这个取值", nested, row_of(产地="B", 品种="A", 形状="Z")),
        edge("取值和类别用整数表示，0 不是缺失", coded, row_of(等级=0)),
    ]


def random_node(rng: Random, domains: dict[str, list[Any]], classes: list[Any], depth: int) -> Node:
    if depth == 3 or rng.random() < 0.2 * depth:
        return leaf({label: round(rng.uniform(0.1, 4), 2) for label in rng.sample(classes, rng.randint(1, 2))})
    name = rng.choice(list(domains))
    rest = {other: values for other, values in domains.items() if other != name}
    empty = rng.choice(domains[name]) if len(domains[name]) > 2 and rng.random() < 0.5 else None
    return fork(name, {v: None if v == empty else random_node(rng, rest, classes, depth + 1) for v in domains[name]})


def random_proba_case(rng: Random, number: int) -> Example | None:
    values: list[Any] = [0, 1, 2] if number % 4 == 3 else list("ABC")
    domains = {name: values[: rng.randint(2, 3)] for name in rng.sample(ATTRIBUTES, 4)}
    tree = random_node(rng, domains, CLASSES[number % len(CLASSES)], 0)
    row = {name: rng.choice(domain) for name, domain in domains.items()}
    other, last = rng.sample([name for name in domains if name != tree.attribute], 2)
    row[tree.attribute if number % 3 else last] = rng.choice([None, math.nan])
    row[other] = rng.choice([None, math.nan]) if number % 2 else rng.choice([row[other], 9 if 0 in values else "Z"])
    # A certain verdict would be the same in many cases.
    return generated(tree, row_of(**row)) if len(predict_proba(tree, row_of(**row))) > 1 else None


EXERCISES = [
    Exercise(class_weights, label_examples, random_label_case),
    Exercise(weighted_entropy, label_examples, random_label_case),
    Exercise(gain_with_missing, gain_examples, random_gain_case),
    Exercise(branch_weights, branch_examples, random_branch_case),
    Exercise(build_weighted_tree, tree_examples, random_tree_case, hidden=5, max_right=4),
    Exercise(predict_proba, proba_examples, random_proba_case, hidden=8),
]
