from collections import Counter
from random import Random
from typing import Any

import pandas as pd

import melon
from helpers.exercise import Example, Exercise, Function, book, edge, generated
from helpers.lessons.explain.answers import (
    attribute_importance,
    decision_path,
    grow_with_queue,
    shapley_values,
    tree_from_dict,
    tree_rules,
    tree_to_dict,
)
from helpers.samples import ATTRIBUTES, CLASSES, column, frame, random_labels, random_table
from melon import Node
from melon.given.explain import choose_by_counting, figure_4_8, figure_4_10
from melon.given.tree import figure_4_4

AS_IN_BOOK = Function("melon.given.explain.choose_as_in_book")
BY_NAME = Function("melon.given.explain.choose_by_name")
BY_COUNTING = Function("melon.given.explain.choose_by_counting")
NAN = float("nan")


def leaf(weights: dict[Any, float]) -> Node:
    return Node(max(weights, key=weights.__getitem__), weights)


def split(attribute: str, children: dict[Any, Node | None], threshold: float | None = None) -> Node:
    """A node that holds what its children hold. None stands for an empty branch."""
    weights: dict[Any, float] = {}
    for child in filter(None, children.values()):
        for label, weight in child.weights.items():
            weights[label] = weights.get(label, 0) + weight
    label = leaf(weights).label
    return Node(label, weights, attribute, threshold, {b: child or Node(label) for b, child in children.items()})


def sample(**values: Any) -> pd.Series:
    return pd.Series(values, dtype=object)


def book_melon(version: str, number: int, *names: str) -> pd.Series:
    row = melon.load(version)[0].iloc[number - 1].astype(object).rename(None)
    return row[list(names)] if names else row


def random_tree(rng: Random, number: int, depth: int, names: list[str], continuous: bool = True) -> Node:
    """One path has `depth` splits. Odd case numbers have fractional weights, and every third integer values."""
    classes = CLASSES[number % len(CLASSES)]
    values: list[Any] = [0, 1, 2] if number % 3 == 1 else ["A", "B", "C"]

    def grow(depth: int, free: list[str]) -> Node:
        if depth == 0:
            present = rng.sample(classes, rng.randint(1, min(3, len(classes))))
            return leaf({label: rng.randint(1, 48) / 16 if number % 2 else rng.randint(1, 9) for label in present})
        if continuous and rng.random() < 0.4:
            name, branches = rng.choice(["重量", "温度"]), ["<=", ">"]
            threshold = rng.choice([0.0, round(rng.uniform(-2, 2), 6), round(rng.uniform(-2, 2), 6)])
        else:
            name, branches, threshold = rng.choice(free), rng.sample(values, rng.randint(2, 3)), None
        rest = [other for other in free if other != name]
        children: list[Node | None] = [grow(depth - 1, rest), grow(rng.randrange(depth), rest)]
        if len(branches) == 3:
            children.append(rng.choice([None, grow(0, rest)]))
        rng.shuffle(children)
        return split(name, dict(zip(branches, children, strict=True)), threshold)

    return grow(depth, names)


def zero_threshold_tree() -> Node:
    return split("温度", {"<=": leaf({"否": 2}), ">": leaf({"是": 3, "否": 1})}, 0.0)


def integer_tree() -> Node:
    return split("等级", {2: leaf({1: 3}), 0: leaf({0: 2, 2: 1}), 1: leaf({2: 1})})


def tree_examples() -> list[Example]:
    return [
        book("图 4.8 的树（有连续属性）", figure_4_8()),
        book("图 4.4 的树（有一个空分支）", figure_4_4()),
        book("图 4.10 的树（属性重复使用）", figure_4_10()),
        edge("整棵树只有一个叶结点", leaf({"甲": 3, "乙": 1})),
        edge("划分点是 0", zero_threshold_tree()),
        edge("类别和取值都是整数", integer_tree()),
        edge("第一个分支是空的", split("产地", {"A": None, "B": leaf({"是": 1}), "C": leaf({"否": 2})})),
        edge(
            "权重是小数，划分点的位数很多",
            split("重量", {"<=": leaf({"是": 1.25, "否": 0.5}), ">": leaf({"否": 2.125})}, -1.234565),
        ),
    ]


def random_tree_case(rng: Random, number: int) -> Example:
    return generated(random_tree(rng, number, 2 + number % 3, rng.sample(ATTRIBUTES, 4)))


def path_examples() -> list[Example]:
    two_levels = split(
        "产地", {"A": split("品种", {"甲": leaf({"是": 2}), "乙": leaf({"否": 1})}), "B": leaf({"否": 4})}
    )
    return [
        book("图 4.4 的树，15 号瓜", figure_4_4(), book_melon("2.0", 15)),
        book("图 4.4 的树，11 号瓜", figure_4_4(), book_melon("2.0", 11)),
        book("图 4.10 的树，7 号瓜", figure_4_10(), book_melon("3.0a", 7)),
        edge("整棵树只有一个叶结点", leaf({"是": 2}), sample(产地="A")),
        edge("取值正好等于划分点", figure_4_8(), sample(纹理="清晰", 触感="硬滑", 密度=0.3815)),
        edge("划分点是 0", zero_threshold_tree(), sample(温度=1.5)),
        edge("走到第二层，遇到没见过的取值", two_levels, sample(产地="A", 品种="丙")),
        edge("根结点的属性就缺失了", two_levels, sample(产地=None, 品种="甲")),
        edge("连续属性缺失，写作 NaN", figure_4_8(), sample(纹理="清晰", 触感="硬滑", 密度=NAN)),
        edge("连续属性缺失，写作 None", zero_threshold_tree(), sample(温度=None)),
        edge("取值是整数 0", integer_tree(), sample(等级=0)),
        edge("走进空分支", split("产地", {"A": None, "B": leaf({"是": 1}), "C": leaf({"否": 2})}), sample(产地="A")),
    ]


def random_path_case(rng: Random, number: int) -> Example | None:
    names = rng.sample(ATTRIBUTES, 4)
    tree = random_tree(rng, number, 4, names)
    nodes = [node for _, node in tree.walk()]
    row = {}
    for name in [*names, "重量", "温度"]:
        seen: list[Any] = []
        for node in (node for node in nodes if node.attribute == name):
            cut = node.threshold
            seen += node.children if cut is None else [cut, cut + 1e-4, cut - 0.5, cut + 0.5]
        unusable = [None, NAN, "Z"] if name in names else [None, NAN]
        row[name] = rng.choice(seen if seen and rng.random() < 0.8 else unusable)
    # Lengths go round, so that no one path answers many cases.
    return generated(tree, sample(**row)) if len(decision_path(tree, sample(**row))) == 1 + number % 4 else None


def importance_examples() -> list[Example]:
    halves = {"A": leaf({"是": 1, "否": 1}), "B": leaf({"是": 2, "否": 2})}
    return [
        book("图 4.4 的树（触感用了两次）", figure_4_4()),
        book("图 4.8 的树", figure_4_8()),
        book("图 4.10 的树", figure_4_10()),
        edge("整棵树只有一个叶结点", leaf({"甲": 3, "乙": 1})),
        edge("叶结点不纯", zero_threshold_tree()),
        edge("三个类别，用整数表示", integer_tree()),
        edge("划分毫无用处", split("产地", dict(halves))),
        edge("权重是小数", split("产地", {"A": leaf({"是": 1.5, "否": 0.25}), "B": leaf({"否": 0.5})})),
        edge("weights 里写着权重为 0 的类别", split("产地", {"A": leaf({"是": 2, "否": 0}), "B": leaf({"否": 1})})),
    ]


def shapley_examples() -> list[Example]:
    used = ("色泽", "根蒂", "纹理", "触感")
    both = split("产地", {"A": split("品种", {"A": leaf({"是": 2}), "B": leaf({"否": 2})}), "B": leaf({"否": 6})})
    three = split("产地", {"A": split("品种", {"A": leaf({"甲": 3}), "B": leaf({"乙": 1})}), "B": leaf({"丙": 4})})
    return [
        book("图 4.4 的树，15 号瓜的四个属性", figure_4_4(), book_melon("2.0", 15, *used), "是"),
        book("图 4.4 的树，11 号瓜的五个属性", figure_4_4(), book_melon("2.0", 11, *used, "脐部"), "是"),
        book("图 4.4 的树，7 号瓜的四个属性，解释“否”", figure_4_4(), book_melon("2.0", 7, *used), "否"),
        edge("题目里手算的例子", both, sample(产地="A", 品种="A"), "是"),
        edge("品种不在这个瓜的路径上", both, sample(产地="B", 品种="A"), "否"),
        edge("有一个属性本来就缺失", both, sample(产地=None, 品种="A"), "是"),
        edge("三个类别，要解释的类别不在叶结点里", three, sample(品种="A", 产地="A"), "乙"),
        edge("只有一个属性，类别和取值都是整数 0", integer_tree(), sample(等级=0), 0),
        edge("整棵树只有一个叶结点", leaf({"是": 3, "否": 1}), sample(产地="A", 品种="B"), "是"),
    ]


def random_shapley_case(rng: Random, number: int) -> Example | None:
    names = rng.sample(ATTRIBUTES, 3 + number % 2)
    tree = random_tree(rng, number, 3, names, continuous=False)
    row = {name: rng.choice([0, 1, 2] if number % 3 == 1 else ["A", "B", "C"]) for name in names}
    if number % 4 == 3:
        row[rng.choice(names)] = rng.choice([None, NAN])
    args = tree, sample(**row), rng.choice(list(tree.weights))
    return generated(*args) if sum(abs(value) > 0.02 for value in shapley_values(*args).values()) >= 3 else None


def as_import_case(example: Example) -> Example:
    return Example(example.group, example.title, (tree_to_dict(*example.args),))


def import_examples() -> list[Example]:
    return [as_import_case(example) for example in tree_examples()]


def random_import_case(rng: Random, number: int) -> Example:
    return as_import_case(random_tree_case(rng, number))


def growth_examples() -> list[Example]:
    def small(title: str, X: pd.DataFrame, y: Any, depth: int | None, nodes: int | None, **domains: Any) -> Example:
        domains = {name: list(domains.get(name, dict.fromkeys(X[name]))) for name in X}
        return edge(title, X, column(y), domains, BY_NAME, depth, nodes)

    X, y = melon.load("2.0")
    X = X[["色泽", "根蒂", "纹理", "触感"]]
    melons = X, y, melon.domains_of(X), AS_IN_BOOK
    xor = frame(A="甲甲乙乙", B="大小大小"), "是否否是"
    return [
        book("西瓜数据集 2.0 的四个属性，最多 10 个结点", *melons, None, 10),
        book("西瓜数据集 2.0 的四个属性，深度最多为 2", *melons, 2, None),
        book("西瓜数据集 2.0 的四个属性，不加限制", *melons, None, None),
        book("西瓜数据集 2.0 的四个属性，最多 6 个结点", *melons, None, 6),
        small("深度最多为 0", *xor, 0, None),
        small("最多 2 个结点，根结点就分不开", *xor, None, 2),
        small("两个限制都有，深度先到", *xor, 1, 7),
        small("两个限制都有，名额先用完；domains 里乙排在甲前面", *xor, 2, 5, A="乙甲"),
        small("空分支排在最前面，也占一个名额", *xor, None, 7, A="丙甲乙"),
        edge(
            "前一个结点放不下，后一个还放得下",
            frame(A="甲甲乙乙乙乙乙", B="大小大大小大大", C="红绿红绿红绿红"),
            column("是否是否否否是"),
            {"A": list("甲乙"), "B": list("大中小"), "C": list("红绿")},
            BY_COUNTING,
            None,
            5,
        ),
        small("属性完全相同，类别却不同", frame(A="甲甲甲乙", B="大大大小"), [1, 0, 0, 1], None, None),
        small("属性用完了，类别还没分开", frame(A="甲甲甲乙"), "是否否是", None, None),
        small(
            "空分支的父结点和根结点类别不同",
            frame(A="甲甲甲乙乙乙", B="大大小大大小"),
            "是是否否否否",
            None,
            None,
            B="大中小",
        ),
        small("被选中的属性在这里只有一个取值", frame(A="甲甲甲", B="大大小"), "是是否", None, None, A="甲乙"),
    ]


def random_growth_case(rng: Random, number: int) -> Example | None:
    size = rng.randint(12, 18)
    X, y = random_table(rng, size, 4, most_values=3), random_labels(rng, size, number)
    domains = {name: list(Counter(X[name])) + ["Z"] * (rng.random() < 0.3) for name in X}
    if number % 3 == 2:
        X = X.map(ord)
        domains = {name: [ord(value) for value in values] for name, values in domains.items()}
    for values in domains.values():
        rng.shuffle(values)
    max_depth, max_nodes = [(None, rng.randint(7, 14)), (2, None), (3, rng.randint(9, 16)), (2, 8)][number % 4]
    tree = grow_with_queue(X, y, domains, choose_by_counting, max_depth, max_nodes)
    if all(child.is_leaf for child in tree.children.values()):
        return None
    return generated(X, y, domains, BY_COUNTING, max_depth, max_nodes)


EXERCISES = [
    Exercise(tree_rules, tree_examples, random_tree_case, tolerance=1e-7, unordered=True),
    Exercise(decision_path, path_examples, random_path_case, hidden=12),
    Exercise(attribute_importance, importance_examples, random_tree_case),
    Exercise(shapley_values, shapley_examples, random_shapley_case, hidden=5),
    Exercise(tree_to_dict, tree_examples, random_tree_case, tolerance=1e-7),
    Exercise(tree_from_dict, import_examples, random_import_case),
    Exercise(
        grow_with_queue,
        growth_examples,
        random_growth_case,
        hidden=5,
        settled=("majority",),
        without=("build_tree",),
        rules=("no_recursion",),
    ),
]
