from random import Random

import melon
from helpers.exercise import Example, Exercise, book, edge, generated
from helpers.lessons.entropy.answers import best_attribute, class_shares, entropy, info_gain
from helpers.samples import column, frame, random_column, random_labels, random_table, rows


def label_examples() -> list[Example]:
    X, y = melon.load("2.0")
    return [
        book("西瓜数据集 2.0（8 个好瓜，9 个坏瓜）", y),
        book("色泽乌黑的 6 个瓜（4 好 2 坏）", rows(X, y, X["色泽"] == "乌黑")[1]),
        book("色泽浅白的 5 个瓜（1 好 4 坏）", rows(X, y, X["色泽"] == "浅白")[1]),
        edge("全是同一类", column("否否否")),
        edge("三个类别", column("甲乙甲丙")),
        edge("四个类别，有多有少", column("乙甲丙丙甲丙丁")),
        edge("类别用整数表示", column([2, 0, 2, 2, 0])),
        edge("一个样本也没有", column([])),
    ]


def random_label_case(rng: Random, number: int) -> Example:
    return generated(random_labels(rng, rng.randint(7, 40), number))


def gain_examples() -> list[Example]:
    X, y = melon.load("2.0")
    clear_X, clear_y = rows(X, y, X["纹理"] == "清晰")
    return [
        book("西瓜数据集 2.0 的色泽", X["色泽"], y),
        book("西瓜数据集 2.0 的纹理", X["纹理"], y),
        book("纹理清晰的 9 个瓜的根蒂", clear_X["根蒂"], clear_y),
        edge("属性只有一个取值", column("AAAA"), column("是否否否")),
        edge("每个样本的取值都不同", column([1, 2, 3, 4, 5]), column("是否是否否")),
        edge("三个类别，分支有大有小", column("ABAAAB"), column("甲丙乙甲甲丙")),
    ]


def random_gain_case(rng: Random, number: int) -> Example:
    size = rng.randint(9, 30)
    values = range(rng.randint(2, 5)) if number % 3 == 2 else "ABCDE"[: rng.randint(2, 5)]
    return generated(random_column(rng, size, values), random_labels(rng, size, number))


def choice_examples() -> list[Example]:
    X, y = melon.load("2.0")
    return [
        book("西瓜数据集 2.0", X, y),
        book(
            "纹理清晰的 9 个瓜（三个属性并列）",
            *rows(X[["色泽", "根蒂", "脐部", "触感"]], y, X["纹理"] == "清晰"),
        ),
        edge("最好的属性在第一列", frame(产地="AABB", 品种="AAAB"), column("是是否否")),
        edge("最好的属性在最后一列", frame(产地="ABAB", 品种="AAAB", 形状="AABB"), column("是是否否")),
        edge("增益忽高忽低", frame(产地="AABB", 品种="ABAB", 形状="AAAB", 大小="ABBA"), column("是是否否")),
        edge("所有属性的增益都是 0", frame(产地="AABB", 品种="ABAB"), column("是否否是")),
        edge("只有一个属性", frame(产地="AAB"), column("是否否")),
        edge("取值用整数表示", frame(产地="AAABBB", 等级=[1, 2, 3, 1, 2, 3]), column("是否是是否否")),
    ]


def random_choice_case(rng: Random, number: int) -> Example:
    size = rng.randint(12, 24)
    return generated(random_table(rng, size, rng.randint(3, 4)), random_labels(rng, size, number))


EXERCISES = [
    Exercise(class_shares, label_examples, random_label_case),
    Exercise(entropy, label_examples, random_label_case),
    Exercise(info_gain, gain_examples, random_gain_case),
    Exercise(best_attribute, choice_examples, random_choice_case, hidden=5),
]
