from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

import pandas as pd

import melon
from helpers.exercise import Example, Exercise, Function, book, edge, generated
from helpers.lessons.tree.answers import build_shallow_tree, build_tree, majority, predict, split_once, stop_case
from helpers.samples import ATTRIBUTES, CLASSES, column, frame, random_column, random_labels, rows
from melon import Node
from melon.given.tree import figure_4_4

GAIN = Function("best_attribute")
FIRST = Function("melon.given.tree.first_by_name")
LAST = Function("melon.given.tree.last_by_name")


def sample(**values: Any) -> pd.Series:
    return pd.Series(values, dtype=object)


def leaf(label: Any, count: int = 1) -> Node:
    return Node(label, {label: count})


def fork(attribute: str, children: dict[Any, Node]) -> Node:
    """An inner node whose weights and label follow from its children."""
    weights: Counter[Any] = Counter()
    for child in children.values():
        weights.update(child.weights)
    return Node(weights.most_common(1)[0][0], dict(weights), attribute, children=children)


def prediction_examples() -> list[Example]:
    X, _ = melon.load("2.0")

    def melon_number(number: int, **changes: str) -> pd.Series:
        return sample(**X.iloc[number - 1].to_dict() | changes)

    # At 品种 the label is not the root's, nor the first, last or heaviest child's, nor the commonest among them.
    mixed = {"A": Node("丙", {"丙": 5, "乙": 4}), "B": leaf("乙", 4), "C": leaf("丙", 2)}
    three = fork("产地", {"A": leaf("甲", 9), "B": fork("品种", mixed)})
    coded = fork("等级", {1: leaf(1, 5), 0: fork("批次", {2: leaf(1, 2), 0: leaf(0)})})
    deep = leaf("否")
    for name in reversed(ATTRIBUTES[:6]):
        deep = fork(name, {"A": leaf("是", 2), "B": deep})
    return [
        book("图 4.4 和 1 号瓜", figure_4_4(), melon_number(1)),
        book("图 4.4 和 7 号瓜", figure_4_4(), melon_number(7)),
        book("图 4.4 和 15 号瓜（要测试四次）", figure_4_4(), melon_number(15)),
        book("把 6 号瓜的色泽改成浅白（落到没有训练样本的叶结点）", figure_4_4(), melon_number(6, 色泽="浅白")),
        edge("整棵树只有一个叶结点", leaf("否", 3), sample(产地="A")),
        edge("根结点就没有对应的分支", three, sample(产地="Z", 品种="B")),
        edge("走到第二层才遇到没见过的取值", three, sample(品种="Z", 产地="B")),
        edge("没见过的取值在用不到的属性上", three, sample(形状="Z", 产地="B", 品种="C")),
        edge("取值和类别都是整数，其中有 0", coded, sample(等级=0, 批次=0)),
        edge("深度为 6 的树", deep, sample(**dict.fromkeys(ATTRIBUTES[:6], "B"))),
    ]


def random_prediction_case(rng: Random, number: int) -> Example | None:
    """Even cases end at a leaf, and odd ones at an inner node that has no branch for the row."""
    classes, names = CLASSES[number % len(CLASSES)], rng.sample(ATTRIBUTES, 6)
    values: Sequence[Any] = range(4) if number % 3 == 1 else "ABCD"
    row = {name: rng.choice(values) for name in names}

    def random_leaf() -> Node:
        weights = dict(zip(classes, rng.sample(range(1, 10), len(classes)), strict=True))
        return Node(max(weights, key=weights.__getitem__), dict(weights))

    def random_fork(name: str, given: dict[Any, Node]) -> Node:
        others = rng.sample([value for value in values if value != row[name]], rng.randint(2, 3) - len(given))
        branches = [*given.items(), *((value, random_leaf()) for value in others)]
        return fork(name, dict(rng.sample(branches, len(branches))))

    last, *above = rng.sample(names, rng.randint(2, 5))
    tree = end = random_fork(last, {}) if number % 2 else random_leaf()
    for name in above:
        tree = random_fork(name, {row[name]: tree})
    tied = list(end.weights.values()).count(end.weights[end.label]) > 1
    return None if tied or end.label == tree.label else generated(tree, sample(**row))


def majority_examples() -> list[Example]:
    X, y = melon.load("2.0")
    return [
        book("西瓜数据集 2.0（8 个好瓜，9 个坏瓜）", y),
        book("纹理清晰的 9 个瓜（7 好 2 坏）", column(y[X["纹理"] == "清晰"])),
        edge("两类一样多", column("是否否是")),
        edge("只有一个样本", column("否")),
        edge("三个类别，最多的一类也不过半", column("甲乙丙乙乙甲丙")),
        edge("类别用整数表示", column([7, 5, 2, 5, 5, 5, 2])),
        edge("最多的类别是 0", column([1, 0, 0])),
    ]


def random_majority_case(rng: Random, number: int) -> Example:
    return generated(random_labels(rng, rng.randint(5, 30), number))


def no_columns(size: int) -> pd.DataFrame:
    return pd.DataFrame(index=range(size))


def stop_examples() -> list[Example]:
    X, y = melon.load("2.0")
    pair = pd.Series(X.index.isin([5, 14]))
    return [
        book("西瓜数据集 2.0", X, y),
        book("纹理模糊的 3 个瓜", *rows(X.drop(columns="纹理"), y, X["纹理"] == "模糊")),
        book("6 号瓜和 15 号瓜（只有色泽不同）", *rows(X, y, pair)),
        book("6 号瓜和 15 号瓜，不看色泽", *rows(X.drop(columns="色泽"), y, pair)),
        edge("属性用完了，类别还不一样", no_columns(3), column("是否否")),
        edge("属性用完了，类别也一样了", no_columns(2), column("否否")),
        edge("只有一个样本", frame(产地="A", 品种="B"), column("是")),
        edge("各行完全相同，三个类别", frame(产地="AAA", 等级=[2, 2, 2]), column("甲乙丙")),
        edge("只剩一列，取值全都相同", frame(产地="AAA"), column("是否是")),
        edge("只剩一列，还分得开", frame(产地="AAB"), column("是否否")),
        edge("只有最后一列的中间一行不同", frame(产地="AAA", 品种="ABA"), column([0, 1, 0])),
        edge("异或：每个属性的增益都是 0", frame(产地="AABB", 品种="ABAB"), column("是否否是")),
        edge("每个属性都有两个取值", frame(产地="AAB", 品种="ABB"), column("是否否")),
        edge("类别是整数，全都是 0", frame(产地="AB"), column([0, 0])),
    ]


def random_stop_case(rng: Random, number: int) -> Example | None:
    """The result is number % 3. Rows are all alike, or alike but for one cell."""
    size, result = rng.randint(3, 9), number % 3
    y = random_labels(rng, size, number // 3 + number)
    width = 0 if number == 5 else rng.randint(1, 4)
    cells = {name: [rng.choice("ABC")] * size for name in rng.sample(ATTRIBUTES, width)}
    if result == 0 or number == 1:
        rng.choice(list(cells.values()))[rng.randrange(size)] = "D"
    if result == 1:
        y = column(y.tolist()[:1] * size)
    elif y.nunique() == 1:
        return None
    return generated(frame(**cells) if cells else no_columns(size), y)


def table(labels: str | Sequence[Any], **columns: Any) -> tuple[pd.DataFrame, pd.Series, dict[str, list[Any]]]:
    """X, y and domains. A column is its values, or a pair of its values and its domain."""
    X = frame(**{name: given[0] if isinstance(given, tuple) else given for name, given in columns.items()})
    wider = {name: list(given[1]) for name, given in columns.items() if isinstance(given, tuple)}
    return X, column(labels), melon.domains_of(X) | wider


def random_data(rng: Random, number: int, size: int, width: int) -> tuple[pd.DataFrame, pd.Series, dict]:
    """Columns and domains in any order; domains may be wider than the data, and are integers in every third case."""
    values: Sequence[Any] = range(4) if number % 3 == 1 else "ABCD"
    names = rng.sample([f"a{i + 1}" for i in range(width)], width)
    domains = {name: rng.sample(values, rng.randint(2, 3)) for name in sorted(names)}
    X = frame(**{name: random_column(rng, size, rng.sample(domains[name], 2) + domains[name][:1]) for name in names})
    return X, random_labels(rng, size, number), domains


def split_examples() -> list[Example]:
    X, y = melon.load("2.0")
    domains = melon.domains_of(X)
    three = (X["纹理"] == "清晰") & (X["根蒂"] == "稍蜷")
    return [
        book("西瓜数据集 2.0，按纹理划分", X, y, domains, "纹理"),
        book("6、8、15 号瓜，按色泽划分（没有浅白的）", *rows(X, y, three), domains, "色泽"),
        edge("空分支排在最前面", *table("是否否", 产地=("BCC", "ABC")), "产地"),
        edge("三个类别，两个空分支", *table("甲丙乙乙丙乙", 产地="AAABBB", 品种=("AACCAC", "ABCD")), "品种"),
        edge("取值和类别都是整数", *table([1, 0, 0, 0], 等级=([0, 2, 2, 2], [0, 1, 2])), "等级"),
        edge("一个分支里两类一样多", *table("是否否", 产地="AAB"), "产地"),
        edge("样本已经是同一类，也照样划分", *table("是是", 产地="AB"), "产地"),
    ]


def random_split_case(rng: Random, number: int) -> Example:
    X, y, domains = random_data(rng, number, rng.randint(8, 16), 3)
    attribute = rng.choice(list(domains))
    if number % 2:
        unused = 9 if number % 3 == 1 else "E"
        domains[attribute].insert(rng.randrange(len(domains[attribute])), unused)
    return generated(X, y, domains, attribute)


def small_tables() -> dict[str, tuple[Any, ...]]:
    """Arguments for build_tree, by what is special about them."""
    return {
        "样本全是同一类，树只有一个叶结点": (*table("否否", a1="AB"), FIRST),
        "各行完全相同，类别却不同": (*table("是否否", a1=("AAA", "AB"), a2="BBB"), FIRST),
        "属性用完了，叶结点还不纯": (*table("甲丙乙乙甲甲", a1="ABBBAA"), FIRST),
        "异或：每个属性的增益都是 0": (*table("是否否是", a1="AABB", a2="ABAB"), FIRST),
        "空分支排在最前面，父结点和根的多数类不同": (
            *table([0, 0, 0, 0, 1, 1], a1=[0, 0, 0, 1, 1, 1], a2=([1, 1, 1, 1, 2, 2], [0, 1, 2])),
            FIRST,
        ),
        "三个属性要依次用上": (*table("是是是否", a1="ABBB", a2="AABB", a3="AAAB"), FIRST),
        "choose 选的不是增益最大的属性": (*table("是否是是", a3="AAAB", a1="ABAA", a2="AAAA"), LAST),
    }


def tree_examples() -> list[Example]:
    X, y = melon.load("2.0")
    alike = {f"a{i:02}": ("AA", "AB") for i in range(2, 12)}
    return [
        book("西瓜数据集 2.0，用信息增益（10 棵树都算对）", X, y, melon.domains_of(X), GAIN),
        *(edge(title, *args) for title, args in small_tables().items()),
        edge("要划分 11 次才能分开的两个样本", *table("是否", a01="AB", **alike), LAST),
    ]


def random_tree_case(rng: Random, number: int) -> Example | None:
    X, y, domains = random_data(rng, number, rng.randint(8, 14), 3 + number // 4 % 2)
    if y.nunique() == 1 or X.nunique().min() == 1:
        return None
    # Every other case has two rows that no attribute separates.
    if number % 2 and y.groupby([X[name] for name in X]).nunique().max() == 1:
        return None
    return generated(X, y, domains, (FIRST, LAST, GAIN)[(number + number // 3) % 3])


def shallow_examples() -> list[Example]:
    X, y = melon.load("2.0")
    domains, small = melon.domains_of(X), small_tables()
    return [
        book("西瓜数据集 2.0，最多划分 1 次", X, y, domains, GAIN, 1),
        book("西瓜数据集 2.0，最多划分 2 次", X, y, domains, GAIN, 2),
        edge("max_depth 是 0", *table("是否否", a1="ABB"), FIRST, 0),
        edge("还没到 max_depth，样本已经是同一类", *small["样本全是同一类，树只有一个叶结点"], 3),
        edge("还没到 max_depth，样本已经分不开了", *small["各行完全相同，类别却不同"], 5),
        edge("最深的一层有空分支", *small["空分支排在最前面，父结点和根的多数类不同"], 2),
        edge("两个分支都要长到第 2 层", *small["异或：每个属性的增益都是 0"], 2),
        edge("本来要划分 3 次，只许 2 次", *small["choose 选的不是增益最大的属性"], 2),
    ]


def random_shallow_case(rng: Random, number: int) -> Example | None:
    """The limit always cuts something off: two rows of different classes part only below it."""
    depth = (2, 1, 3)[number % 3]
    X, y, domains = random_data(rng, number, rng.randint(8, 14), depth + 1)
    asked = sorted(X, reverse=bool(number % 2))[:depth]
    piles = (part for _, part in X.groupby(asked))
    if not any(y[part.index].nunique() > 1 and len(part.drop_duplicates()) > 1 for part in piles):
        return None
    return generated(X, y, domains, LAST if number % 2 else FIRST, depth)


EXERCISES = [
    Exercise(predict, prediction_examples, random_prediction_case),
    Exercise(majority, majority_examples, random_majority_case),
    Exercise(stop_case, stop_examples, random_stop_case, hidden=9),
    Exercise(split_once, split_examples, random_split_case, settled=("majority",)),
    Exercise(build_tree, tree_examples, random_tree_case, max_right=2, settled=("majority",)),
    Exercise(build_shallow_tree, shallow_examples, random_shallow_case, settled=("majority",)),
]
