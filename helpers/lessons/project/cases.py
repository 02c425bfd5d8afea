import functools
import math
from collections import Counter
from random import Random
from typing import Any

import pandas as pd

import melon
from helpers.exercise import Example, Exercise, Function, LearnerExercise, book, edge, generated
from helpers.lessons.project import tasks
from helpers.lessons.project.answers import assign_branches, fit_tree, predict_table, score_depths, split_gain
from helpers.lessons.project.screening import MIN_ACCURACY, is_fair_task
from helpers.samples import ATTRIBUTES, CLASSES, column, frame, random_column, random_labels
from melon import Node

NAN = math.nan
BIN_LEARNER = Function("melon.given.project.predict_by_bins")
# Title -> (kind of task, seed). A test requires each of these tasks to pass the screening.
PUBLIC_TASKS = {
    "企鹅的种类": (tasks.draw_species_task, 0),
    "类别只取决于离散属性": (tasks.draw_discrete_task, 3),
    "类别是同一个连续属性的三个区间": (tasks.draw_interval_task, 1),
    "每一列都有缺失值，完整的样本很少": (tasks.draw_incomplete_task, 0),
    "只许划分一次，训练标记里有噪声": (tasks.draw_shallow_task, 1),
}


def set_index(table: Any, index: list[int]) -> Any:
    return table.set_axis(index)


def draw_column(rng: Random, size: int, is_continuous: bool, missing_count: int) -> pd.Series:
    values: list[Any] = (
        [round(rng.uniform(-5, 20), 1) for _ in range(size)] if is_continuous else list(random_column(rng, size, "ABC"))
    )
    for index in rng.sample(range(size), missing_count):
        values[index] = NAN
    return column(values)


def list_gain_examples() -> list[Example]:
    (X, y), (incomplete, _) = melon.load("3.0"), melon.load("2.0a")
    index = [7, 2, 9, 4, 12, 5]
    return [
        book("表 4.3 的密度", X["密度"], y),
        book("表 4.3 的纹理", X["纹理"], y),
        book("表 4.4 的色泽", incomplete["色泽"], y),
        edge("连续属性有缺失值", column([38.0, NAN, 40.0, 46.0, 50.0]), column("甲乙甲乙乙")),
        edge("连续属性缺失了一半", column([NAN, 3.5, NAN, 1.5, 9.0, NAN, 6.0, NAN]), column("甲乙甲甲丙丙乙甲")),
        edge("缺失值写作 None", column(["A", None, "B", "A", None, "B", "B"]), column("是否否是是否是")),
        edge("连续属性全部缺失", column([NAN] * 3), column("甲乙甲")),
        edge("离散属性全部缺失", column([None] * 3), column("甲乙甲")),
        edge("已知的取值都相同", column([2.5, NAN, 2.5, 2.5]), column("甲乙乙甲")),
        edge(
            "行索引不连续",
            set_index(column([4.0, 1.0, NAN, 8.0, 2.0, 6.0]), index),
            set_index(column([1, 0, 0, 1, 0, 1]), index),
        ),
    ]


def generate_gain_case(rng: Random, number: int) -> Example | None:
    size = rng.randint(10, 18)
    x = draw_column(rng, size, number % 2 == 0, rng.randint(2, 4) if number % 3 < 2 else 0)
    y = random_labels(rng, size, number)
    return generated(x, y) if split_gain(x, y)[0] > 0.05 else None


def list_branch_examples() -> list[Example]:
    return [
        book("表 4.3 的密度", melon.load("3.0")[0]["密度"], 0.3815),
        book("表 4.4 的纹理", melon.load("2.0a")[0]["纹理"], None),
        edge("离散属性，没有缺失值", column("ABACB"), None),
        edge("左边的样本多", column([38.0, NAN, 40.0, 41.0, 50.0]), 43.0),
        edge("右边的样本多", column([38.0, NAN, 44.0, 46.0, 50.0]), 43.0),
        edge("缺失的比任何一个分支都多", column([NAN, NAN, 1.0, 2.0, NAN, 9.0]), 5.5),
        edge("缺失值写作 None", column(["B", None, "A", "A", "C"]), None),
        edge("恰好等于划分点", column([1.0, 2.0, 3.0, 4.0]), 2.0),
        edge("划分点是 0", column([-1.5, 1.5, 2.5]), 0.0),
        edge("行索引不连续", set_index(column([4.0, 1.0, NAN, 8.0]), [7, 2, 9, 4]), 2.5),
    ]


def generate_branch_case(rng: Random, number: int) -> Example:
    size, is_continuous = rng.randint(8, 14), number % 3 != 1
    x = draw_column(rng, size, is_continuous, rng.randint(1, 3) if number % 4 != 3 else 0)
    if number % 2:
        x = set_index(x, rng.sample(range(40), size))
    return generated(x, rng.choice(sorted(x.dropna())[1:-2]) if is_continuous else None)


def create_leaf(**weights: float) -> Node:
    return Node(Counter(weights).most_common(1)[0][0], weights)


def create_inner_node(attribute: str, threshold: float | None, children: dict[Any, Node]) -> Node:
    weights: Counter[Any] = Counter()
    for child in children.values():
        weights.update(child.weights)
    return Node(weights.most_common(1)[0][0], dict(weights), attribute, threshold, children)


def list_prediction_examples() -> list[Example]:
    islands = create_inner_node(
        "岛屿",
        None,
        {"德里姆": create_leaf(帽带=6), "比斯科": create_leaf(巴布亚=30, 帽带=1), "托格森": Node("巴布亚")},
    )
    bills = create_inner_node(
        "喙长", 43.0, {"<=": create_leaf(阿德利=25, 帽带=3), ">": create_leaf(帽带=20, 阿德利=2, 巴布亚=1)}
    )
    tree = create_inner_node("鳍肢长", 206.0, {"<=": bills, ">": islands})
    lopsided = create_inner_node("鳍肢长", 206.0, {"<=": create_leaf(阿德利=50), ">": islands})
    # The heavier child has neither the largest class nor the label of its parent.
    spread = create_inner_node("温度", 0.0, {"<=": create_leaf(甲=5), ">": create_leaf(乙=3.5, 丙=3)})
    densities = create_inner_node("密度", 0.3815, {"<=": create_leaf(否=4), ">": create_leaf(是=8, 否=5)})
    return [
        book("表 4.3，按密度划分一次", densities, melon.load("3.0")[0][["纹理", "密度"]]),
        edge("没有缺失值", tree, frame(鳍肢长=[190.0, 195.0, 220.0], 喙长=[39.0, 49.0, 47.0], 岛屿=["比斯科"] * 3)),
        edge("恰好等于划分点", tree, frame(鳍肢长=[206.0, 200.0], 喙长=[49.0, 43.0], 岛屿=["比斯科"] * 2)),
        edge("连续属性缺失", tree, frame(鳍肢长=[NAN, NAN, 190.0], 喙长=[49.0, NAN, NAN], 岛屿=["比斯科"] * 3)),
        edge("离散属性缺失", tree, frame(鳍肢长=[220.0, 215.0], 喙长=[49.0, 45.0], 岛屿=[None, "德里姆"])),
        edge("没见过的取值", tree, frame(鳍肢长=[220.0, 190.0], 喙长=[49.0, 39.0], 岛屿=["昂韦尔"] * 2)),
        edge("没见过的取值出现在较轻的分支", lopsided, frame(鳍肢长=[220.0, 190.0], 岛屿=["昂韦尔"] * 2)),
        edge("划分点是 0", spread, frame(温度=[2.0, -1.0])),
        edge("较重的分支里类别较分散", spread, frame(温度=[NAN, -3.0])),
        edge("行索引不连续", bills, set_index(frame(喙长=[49.0, 39.0, 41.0]), [8, 3, 5])),
        edge("整棵树只有一个叶结点", create_leaf(甲=2, 乙=1), frame(温度=[NAN, 1.0])),
    ]


def draw_tree(rng: Random, names: list[str], classes: list[Any], depth: int) -> Node:
    """The first of `names` is discrete, and the others are continuous."""
    if depth == 3 or rng.random() < 0.15 * depth:
        weights: dict[Any, float] = {label: rng.randint(1, 30) for label in rng.sample(classes, 2)}
        return Node(Counter(weights).most_common(1)[0][0], weights)
    name = rng.choice(names)
    keys, threshold = (list("ABC"), None) if name == names[0] else (["<=", ">"], float(rng.randint(0, 12)))
    return create_inner_node(name, threshold, {key: draw_tree(rng, names, classes, depth + 1) for key in keys})


def generate_prediction_case(rng: Random, number: int) -> Example | None:
    names, size = rng.sample(ATTRIBUTES, 3), rng.randint(8, 12)
    X = frame(**{name: draw_column(rng, size, name != names[0], 3 if number % 3 < 2 else 0) for name in names})
    if number % 2:
        X.loc[rng.randrange(size), names[0]] = "Z"
    tree = draw_tree(rng, names, CLASSES[number % len(CLASSES)], 0)
    return generated(tree, X) if len(set(predict_table(tree, X))) > 1 else None


@functools.cache
def list_fit_examples() -> list[Example]:
    return [
        (book if draw is tasks.draw_species_task else edge)(title, *draw(Random(seed)))
        for title, (draw, seed) in PUBLIC_TASKS.items()
    ]


def generate_fit_case(rng: Random, number: int) -> Example | None:
    task = tasks.disguise_task(tasks.TASK_KINDS[number % len(tasks.TASK_KINDS)](rng), rng)
    return generated(*task) if is_fair_task(task) else None


def list_validation_examples() -> list[Example]:
    X, y = melon.load("3.0a")
    lengths, labels = frame(长度=[1.0, 2.0, 8.0, 3.0, 9.0, 7.0, 4.5, 6.0]), column("甲甲乙甲乙乙乙甲")
    index = [12, 4, 7, 2, 9, 3, 5, 14]
    return [
        book("表 4.5，3 折", X, y, [0, 1, 2], 3, BIN_LEARNER),
        edge("各折一样大", lengths, labels, [1, 2], 2, BIN_LEARNER),
        edge("各折不一样大", lengths, labels, [1, 3], 3, BIN_LEARNER),
        edge("只有一个候选深度", lengths, labels, [2], 4, BIN_LEARNER),
        edge("行索引不连续", set_index(lengths, index), set_index(labels, index), [0, 1], 2, BIN_LEARNER),
    ]


def generate_validation_case(rng: Random, number: int) -> Example:
    size, classes = rng.choice([13, 17, 18, 19]), CLASSES[number % len(CLASSES)]
    X = frame(**{rng.choice(ATTRIBUTES): draw_column(rng, size, True, 0)})
    y = column(rng.choice(classes) if rng.random() < 0.3 else classes[value > 7] for value in X.iloc[:, 0].tolist())
    if number % 3 == 2:
        index = rng.sample(range(40), size)
        X, y = set_index(X, index), set_index(y, index)
    return generated(X, y, sorted(rng.sample(range(4), 2)), rng.randint(2, 3), BIN_LEARNER)


EXERCISES = [
    Exercise(split_gain, list_gain_examples, generate_gain_case, tolerance=(0.002, 1e-7)),
    Exercise(assign_branches, list_branch_examples, generate_branch_case),
    Exercise(predict_table, list_prediction_examples, generate_prediction_case),
    LearnerExercise(fit_tree, list_fit_examples, generate_fit_case, predictor=predict_table, min_accuracy=MIN_ACCURACY),
    Exercise(score_depths, list_validation_examples, generate_validation_case),
]
