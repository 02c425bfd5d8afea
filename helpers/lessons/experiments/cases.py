from random import Random

import pandas as pd

import melon
from helpers.exercise import Example, Exercise, Function, book, edge, generated
from helpers.lessons.experiments.answers import (
    confusion_matrix,
    cross_predict,
    friedman,
    leave_one_out,
    mcnemar,
    mean_ranks,
    stratified_folds,
)
from helpers.samples import CLASSES, column, frame, random_column, random_labels, random_table

WITNESS = Function("melon.given.experiments.witness")
PRUNING_WITNESS = Function("melon.given.experiments.pruning_witness")
# What the trees of figures 4.5 and 4.6 say of the validation rows of table 4.2.
UNPRUNED, PRE_PRUNED = "是否否是否否是", "是是是是否否是"


def guesses(rng: Random, y: pd.Series, classes: list, skill: float) -> pd.Series:
    return column(label if rng.random() < skill else rng.choice(classes) for label in y)


def confusion_examples() -> list[Example]:
    y = melon.holdout()[3]
    return [
        book("图 4.6 的树在表 4.2 的验证集上", y, column(PRE_PRUNED), ["是", "否"]),
        book("图 4.5 的树在表 4.2 的验证集上", y, column(UNPRUNED), ["是", "否"]),
        edge(
            "三个类别，classes 的顺序与出现的先后不同", column("甲甲乙丙丙丙"), column("甲乙乙甲丙丙"), list("丙甲乙")
        ),
        edge("有一类从未被预测到", column("是否否"), column("否否否"), ["是", "否"]),
        edge("有一类只出现在预测里，还有一类没有出现", column("甲甲甲"), column("甲乙甲"), list("甲乙丙")),
        edge("类别是整数，但不是它在 classes 里的位置", column([1, 1, 0, 1]), column([1, 0, 0, 1]), [1, 0]),
    ]


def random_confusion_case(rng: Random, number: int) -> Example:
    classes = CLASSES[number % len(CLASSES)]
    y = random_labels(rng, rng.randint(10, 30), number)
    return generated(y, guesses(rng, y, classes, 0.4), rng.sample(classes, len(classes)))


def melons(attribute: str, *ids: int) -> tuple[pd.DataFrame, pd.Series]:
    table = melon.table("3.0").loc[list(ids)].reset_index()
    return table[[attribute]], table["好瓜"]


def random_rows(rng: Random, size: int, number: int) -> tuple[pd.DataFrame, pd.Series]:
    """Labels are text, so that the witness's words fit into a copy of y as a real prediction would."""
    X = random_table(rng, size, 1 + number % 2)
    if number % 3:
        X["重量"] = [rng.randint(-20, 60) / 10 for _ in range(size)]
    return X, random_column(rng, size, [str(label) for label in CLASSES[number % len(CLASSES)]])


def leave_one_out_examples() -> list[Example]:
    return [
        book("表 4.1 的 1、2、9、10 号瓜", *melons("编号", 1, 2, 9, 10), WITNESS),
        book("表 4.3 的五个瓜的密度", *melons("密度", 9, 1, 10, 2, 3), WITNESS),
        edge("只有两个样本", frame(产地="AB"), column("是否"), WITNESS),
        edge("有两个完全相同的样本", frame(产地="ABA", 品种="CCC"), column("是否是"), WITNESS),
    ]


def random_leave_one_out_case(rng: Random, number: int) -> Example:
    return generated(*random_rows(rng, 20 if number == 5 else rng.randint(3, 6), number), WITNESS)


def fold_examples() -> list[Example]:
    y = melon.load("2.0")[1]
    return [
        book("西瓜数据集 2.0 分成 5 折", y, 5),
        book("西瓜数据集 2.0 分成 3 折", y, 3),
        edge("两类交错出现，先出现的是少数类", column("否是是否是"), 3),
        edge("三个类别，有一类比折数还少", column("乙甲丙甲乙甲甲"), 3),
        edge("类别用整数表示", column([2, 0, 2, 1, 0, 2]), 4),
        edge("折数等于样本数", column("是否是否"), 4),
        edge("只有一个类别", column("是是是是是"), 2),
    ]


def random_fold_case(rng: Random, number: int) -> Example:
    return generated(random_labels(rng, rng.randint(12, 40), number), (3, 4, 2, 5, 10, 7)[number % 6])


def cross_examples() -> list[Example]:
    everything = melons("编号", *range(1, 18))
    return [
        book("表 4.1 的五个瓜分成 3 折", *melons("编号", 1, 2, 9, 10, 11), [0, 1, 2, 0, 1], PRUNING_WITNESS),
        book("西瓜数据集 2.0 分成 5 折", *everything, stratified_folds(everything[1], 5), PRUNING_WITNESS),
        edge("各折大小不一，折号没有规律", *melons("密度", 9, 1, 10, 2, 3, 11), [2, 0, 3, 2, 1, 2], PRUNING_WITNESS),
        edge(
            "每折一个样本，其中两个完全相同",
            frame(产地="ABA", 品种="CCC"),
            column("是否是"),
            [1, 2, 0],
            PRUNING_WITNESS,
        ),
    ]


def random_cross_case(rng: Random, number: int) -> Example:
    k = (3, 4, 5, 3, 10, 6)[number % 6]
    folds = [*range(k), *rng.choices(range(k), k=rng.randint(1, 4))]
    rng.shuffle(folds)
    return generated(*random_rows(rng, len(folds), number), folds, PRUNING_WITNESS)


def mcnemar_examples() -> list[Example]:
    y = melon.holdout()[3]
    return [
        book("图 4.5 对图 4.6，在表 4.2 的验证集上", y, column(UNPRUNED), column(PRE_PRUNED)),
        book("图 4.6 对图 4.5，在表 4.2 的验证集上", y, column(PRE_PRUNED), column(UNPRUNED)),
        edge(
            "各有对方没答对的样本", column("是是是是否否否否"), column("是是是是否是否是"), column("否否否否是否否是")
        ),
        edge("两组预测完全相同", column("是是否"), column("是否否"), column("是否否")),
        edge("只有 a 对的和只有 b 对的一样多", column("是是否否"), column("是否否是"), column("否是是否")),
        edge("只有一个样本一对一错", column([0, 1, 1]), column([0, 1, 0]), column([0, 1, 1])),
        edge("三个类别，两边可以错得不一样", column("甲甲乙丙丙"), column("甲甲乙甲乙"), column("乙丙丙乙甲")),
    ]


def random_mcnemar_case(rng: Random, number: int) -> Example | None:
    classes = CLASSES[number % len(CLASSES)]
    y = random_labels(rng, rng.randint(20, 45), number)
    a, b = (guesses(rng, y, classes, rng.uniform(0, 0.9)) for _ in "ab")
    # A band for each case number, so that no constant is right twice.
    return generated(y, a, b) if 0.05 < mcnemar(y, a, b) - number < 0.95 else None


def rank_examples() -> list[Example]:
    named = frame(甲=[0.7, 0.9], 乙=[0.8, 0.6], 丙=[0.9, 0.7]).set_axis(["鸢尾花", "葡萄酒"])
    return [
        book(
            "名次与表 2.5 相同的一组精度",
            frame(A=[0.9, 0.8, 0.7, 0.95], B=[0.8, 0.6, 0.6, 0.9], C=[0.7, 0.6, 0.5, 0.85]),
        ),
        edge("只有一个数据集，没有并列", frame(甲=[0.8], 乙=[0.7], 丙=[0.9])),
        edge("三个算法并列第一", frame(甲=[0.9], 乙=[0.5], 丙=[0.9], 丁=[0.9])),
        edge("两次略高，一次低很多", frame(甲=[0.81, 0.71, 0.0], 乙=[0.8, 0.7, 1.0])),
        edge("得分很接近，但不相等", frame(甲=[0.9512, 0.5], 乙=[0.9514, 0.6])),
        edge("行索引是数据集的名字", named),
    ]


def random_scores(rng: Random, N: int, k: int) -> pd.DataFrame:
    names = rng.sample(["ID3", "C4.5", "CART", "树桩", "近邻", "森林", "瞎猜"], k)
    return frame(**{name: [rng.randint(12, 20) / 20 for _ in range(N)] for name in names})


def random_rank_case(rng: Random, number: int) -> Example:
    return generated(random_scores(rng, rng.randint(2, 7), 2 + (number + 1) % 6))


def friedman_examples() -> list[Example]:
    return [
        book("表 2.5：3 个算法，4 个数据集", [1.0, 2.125, 2.875], 4),
        edge("平均序值都一样", [2.0, 2.0, 2.0], 6),
        edge("只有两个算法", [1.75, 1.25], 8),
        edge("算法比数据集多", [3.5, 1.5, 4.5, 1.5, 4.0], 2),
    ]


def random_friedman_case(rng: Random, number: int) -> Example | None:
    N, k = rng.randint(3, 10), 2 + (number + 1) % 6
    ranks = list(mean_ranks(random_scores(rng, N, k)).values())
    if sorted(ranks) == list(range(1, k + 1)):  # equation (2.35) would divide by zero
        return None
    chi2, F = friedman(ranks, N)
    # A student may round the first statistic to three places before computing the second.
    steady = abs((N - 1) * round(chi2, 3) / (N * (k - 1) - round(chi2, 3)) - F) < 0.001
    return generated(ranks, N) if chi2 > 0.5 and steady else None


EXERCISES = [
    Exercise(confusion_matrix, confusion_examples, random_confusion_case),
    Exercise(leave_one_out, leave_one_out_examples, random_leave_one_out_case),
    Exercise(stratified_folds, fold_examples, random_fold_case),
    Exercise(cross_predict, cross_examples, random_cross_case),
    Exercise(mcnemar, mcnemar_examples, random_mcnemar_case),
    Exercise(mean_ranks, rank_examples, random_rank_case),
    Exercise(friedman, friedman_examples, random_friedman_case),
]
