from random import Random

import pandas as pd

import melon
from helpers.exercise import Example, Exercise, book, edge, generated
from helpers.lessons.entropy.answers import info_gain
from helpers.lessons.gain_ratio.answers import (
    c45_attribute,
    gain_ratio,
    gini,
    gini_attribute,
    gini_index,
    intrinsic_value,
)
from helpers.samples import ATTRIBUTES, column, frame, random_column, random_labels, random_table, rows

# Rounding to three places moves a number by up to ROUNDING, and a gain is rounded three times.
ROUNDING = 0.0005
GAIN_ERROR = 3 * ROUNDING


def ratio_error(ratio: float, iv: float) -> float:
    """How far off a gain ratio can be when every function rounds. A small IV magnifies the error."""
    return (GAIN_ERROR + ROUNDING * ratio) / iv + ROUNDING


def random_attribute(rng: Random, size: int, number: int, fewest: int = 2) -> pd.Series:
    count = rng.randint(fewest, 6)
    return random_column(rng, size, range(-1, count - 1) if number % 3 == 2 else "ABCDEF"[:count])


def value_examples() -> list[Example]:
    X, _ = melon.load("2.0")
    return [
        book("西瓜数据集 2.0 的触感", X["触感"]),
        book("西瓜数据集 2.0 的色泽", X["色泽"]),
        book("西瓜数据集 2.0 的编号", column(range(1, 18))),
        edge("属性只有一个取值", column("AAAA")),
        edge("三个分支一样大", column("ABCABC")),
        edge("取值用整数表示", column([2, 0, 2, 2, 0])),
    ]


def random_value_case(rng: Random, number: int) -> Example:
    return generated(random_attribute(rng, rng.randint(9, 40), number))


def split_examples() -> list[Example]:
    X, y = melon.load("2.0")
    clear_X, clear_y = rows(X, y, X["纹理"] == "清晰")
    return [
        book("西瓜数据集 2.0 的色泽", X["色泽"], y),
        book("西瓜数据集 2.0 的纹理", X["纹理"], y),
        book("西瓜数据集 2.0 的编号", column(range(1, 18)), y),
        book("纹理清晰的 9 个瓜的根蒂", clear_X["根蒂"], clear_y),
        edge("属性只有一个取值", column("AAAA"), column("是否否否")),
        edge("两个分支一样大", column("AABB"), column("是否否否")),
        edge("全是同一类", column("AAB"), column("是是是")),
        edge("三个类别，分支有大有小", column("ABAAAB"), column("甲丙乙甲甲丙")),
    ]


def random_ratio_case(rng: Random, number: int) -> Example | None:
    size = rng.randint(9, 20)
    x, y = random_attribute(rng, size, number, fewest=3), random_labels(rng, size, number)
    ratio = gain_ratio(x, y)
    return generated(x, y) if ratio > 0.05 and ratio_error(ratio, intrinsic_value(x)) < 0.002 else None


def c45_examples() -> list[Example]:
    X, y = melon.load("2.0")
    sticker = column(["有"] * 2 + ["无"] * 15)
    return [
        book("西瓜数据集 2.0", X, y),
        book("纹理清晰的 9 个瓜", *rows(X.drop(columns="纹理"), y, X["纹理"] == "清晰")),
        edge("增益率最高的属性，增益低于平均值", X[["触感", "脐部", "纹理"]].assign(贴纸=sticker), y),
        edge(
            "增益最高的属性，增益率不是最高",
            frame(等级=[1, 2, 3, 4, 5, 6], 品种="ABCABC", 产地="AAAABB"),
            column("是是是否否否"),
        ),
        edge(
            "只有一个属性过了平均线，它在第一列",
            frame(产地="ABCD", 品种="AAAB", 形状="AAAA"),
            column("是是否否"),
        ),
        edge(
            "两个属性入围，后一个好得多",
            frame(产地="ABCDCDEF", 品种="AAAABBBB", 形状="ABABABAB", 大小="AABBAABB"),
            column("是是是是否否否否"),
        ),
        edge("增益全都相等，固有值不同", frame(产地="ABCD", 品种="AABB", 形状="AABC"), column("是是否否")),
        edge(
            "增益全都相等，平均值却可能因浮点误差略大一点",
            frame(产地="ABCDE", 品种="ABBBB", 形状="ABBCC"),
            column("是否否否否"),
        ),
        edge("所有属性的增益都是 0", frame(产地="AABB", 品种="ABAB"), column("是否否是")),
        edge("只有一个属性", frame(产地="AAB"), column("是否否")),
    ]


def random_c45_case(rng: Random, number: int) -> Example | None:
    """Even numbers: the best ratio is below the average gain. Odd numbers: the best gain does not win."""
    size = rng.randint(14, 20)
    y = random_labels(rng, size, number)
    rarest = y.value_counts().index[-1]
    marked = y.index[y == rarest][: rng.randint(1, 2)]
    columns = [
        column("B" if row in marked else "A" for row in range(size)),
        random_column(rng, size, "AB"),
        random_column(rng, size, range(rng.randint(5, 9))),
        # Follows the label on some rows, so that it has a fair gain with few values.
        column("ABCD"[list(y.unique()).index(label)] if rng.random() < 0.4 else rng.choice("AB") for label in y),
    ]
    rng.shuffle(columns)
    # Each case number has its own names, so that no fixed name is often right.
    X = frame(**{f"{name}{number + 1}": x for name, x in zip(rng.sample(ATTRIBUTES, 4), columns, strict=True)})
    gains, ivs = {a: info_gain(X[a], y) for a in X}, {a: intrinsic_value(X[a]) for a in X}
    average = sum(gains.values()) / len(gains)
    if min(ivs.values()) == 0 or any(abs(gain - average) < 3 * GAIN_ERROR for gain in gains.values()):
        return None
    ratios = {a: gains[a] / ivs[a] for a in X}
    winner, *others = sorted((a for a in X if gains[a] > average), key=lambda a: -ratios[a])
    lowest = ratios[winner] - ratio_error(ratios[winner], ivs[winner])
    if any(ratios[a] + ratio_error(ratios[a], ivs[a]) >= lowest for a in others):
        return None
    rival = gains if number % 2 else ratios
    return generated(X, y) if max(rival.values()) > rival[winner] + 0.01 else None


def gini_examples() -> list[Example]:
    X, y = melon.load("2.0")
    return [
        book("西瓜数据集 2.0（8 个好瓜，9 个坏瓜）", y),
        book("色泽乌黑的 6 个瓜（4 好 2 坏）", rows(X, y, X["色泽"] == "乌黑")[1]),
        book("色泽浅白的 5 个瓜（1 好 4 坏）", rows(X, y, X["色泽"] == "浅白")[1]),
        edge("全是同一类", column("否否否")),
        edge("三个类别", column("甲乙甲丙")),
        edge("类别用整数表示", column([2, 0, 2, 2, 0])),
    ]


def random_gini_case(rng: Random, number: int) -> Example:
    return generated(random_labels(rng, rng.randint(7, 40), number))


def random_index_case(rng: Random, number: int) -> Example:
    size = rng.randint(9, 30)
    return generated(random_attribute(rng, size, number), random_labels(rng, size, number))


def gini_choice_examples() -> list[Example]:
    X, y = melon.load("2.0")
    return [
        book("西瓜数据集 2.0", X, y),
        book("表 4.2 的训练集（两个属性并列）", *melon.holdout()[:2]),
        edge("最好的属性在第一列", frame(产地="AABB", 品种="AAAB"), column("是是否否")),
        edge("最好的属性在最后一列", frame(产地="ABAB", 品种="AAAB", 形状="AABB"), column("是是否否")),
        edge("基尼指数和信息增益的选择不同", frame(产地="AAABAAAB", 品种="AABBBBAB"), column("是是是否否否否否")),
        edge("哪个属性都不能让样本变纯", frame(产地="AABB", 品种="ABAB"), column("是否否是")),
        edge("三个类别，基尼指数都不小于 0.5", frame(产地="AAABBB", 等级=[1, 1, 1, 1, 2, 2]), column("甲乙丙甲乙丙")),
        edge("只有一个属性", frame(产地="AAB"), column("是否否")),
    ]


def random_gini_choice_case(rng: Random, number: int) -> Example:
    size = rng.randint(12, 24)
    X = random_table(rng, size, rng.randint(3, 4)).add_suffix(str(number + 1))
    return generated(X, random_labels(rng, size, number))


EXERCISES = [
    Exercise(intrinsic_value, value_examples, random_value_case),
    Exercise(gain_ratio, split_examples, random_ratio_case),
    Exercise(c45_attribute, c45_examples, random_c45_case, hidden=4),
    Exercise(gini, gini_examples, random_gini_case),
    Exercise(gini_index, split_examples, random_index_case),
    Exercise(gini_attribute, gini_choice_examples, random_gini_choice_case, hidden=5),
]
