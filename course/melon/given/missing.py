"""第 6 课用到的现成的树和模拟实验。"""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from random import Random
from statistics import fmean
from typing import Any

import pandas as pd

from melon.given.nodes import create_node
from melon.node import Node

SIMULATED_DOMAINS = {
    "色泽": ["青绿", "乌黑", "浅白"],
    "根蒂": ["蜷缩", "稍蜷", "硬挺"],
    "纹理": ["清晰", "稍糊", "模糊"],
    "触感": ["硬滑", "软粘"],
}
TEST_KIND_COUNT = 18


def figure_4_9() -> Node:
    """图 4.9 的树，每个结点都带着各类的权重。"""
    a, b, c = 7 / 15, 5 / 15, 3 / 15
    dark = create_node("否", a, 1, "触感", 硬滑=create_node("是", a, 0), 软粘=create_node("否", 0, 1))
    curled = create_node("是", 1 + a, 1, "色泽", 青绿=create_node("是", 1, 0), 乌黑=dark, 浅白=Node("是"))
    clear = create_node(
        "是", 6 + a, 1 + a, "根蒂", 蜷缩=create_node("是", 5, 0), 稍蜷=curled, 硬挺=create_node("否", 0, a)
    )
    muffled = create_node(
        "是", 1 + b, 1, "脐部", 凹陷=create_node("否", 0, 1), 稍凹=create_node("是", 1 + b, 0), 平坦=Node("是")
    )
    hazy = create_node(
        "否", 1 + b, 4 + b, "敲声", 浊响=muffled, 沉闷=create_node("否", 0, 3), 清脆=create_node("否", 0, b)
    )
    blurry = create_node(
        "否", c, 3 + c, "色泽", 青绿=create_node("否", 0, c), 乌黑=create_node("是", c, 0), 浅白=create_node("否", 0, 3)
    )
    return create_node("否", 8, 9, "纹理", 清晰=clear, 稍糊=hazy, 模糊=blurry)


def all_kinds() -> tuple[pd.DataFrame, pd.Series]:
    """模拟数据的全部 54 种属性取值组合。根蒂蜷缩、纹理清晰、触感硬滑，至少满足两条的是好瓜；色泽与好坏无关。"""
    X = pd.DataFrame(list(product(*SIMULATED_DOMAINS.values())), columns=list(SIMULATED_DOMAINS), dtype=object)
    merits = (X["根蒂"] == "蜷缩").astype(int) + (X["纹理"] == "清晰") + (X["触感"] == "硬滑")
    return X, pd.Series(["是" if count >= 2 else "否" for count in merits], dtype=object)


def split_kinds(seed: int) -> tuple[list[int], list[int]]:
    """把 all_kinds() 的行号随机分成互不相交的两组：36 种用于训练，18 种用于测试。"""
    rng = Random(f"kinds-{seed}")
    # Only Random.random is guaranteed to be reproducible across Python versions.
    indices = sorted(range(len(all_kinds()[0])), key=lambda _: rng.random())
    return indices[TEST_KIND_COUNT:], indices[:TEST_KIND_COUNT]


def harvest(size: int, gap_rate: float, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """从 split_kinds(seed) 用于训练的那一组中有放回地抽取 size 个瓜，每个属性值以 gap_rate 的概率缺失。"""
    rng = Random(seed)
    X, y = all_kinds()
    picked = rng.choices(split_kinds(seed)[0], k=size)
    erased = pd.DataFrame([[rng.random() < gap_rate for _ in X] for _ in picked], columns=X.columns)
    return X.iloc[picked].reset_index(drop=True).mask(erased), y.iloc[picked].reset_index(drop=True)


def compare_remedies(
    remedies: Mapping[str, Callable[[pd.DataFrame], pd.DataFrame]],
    build: Callable[..., Node],
    proba: Callable[[Node, pd.Series], Any],
    gap_rates: Sequence[float] = (0, 0.25, 0.5),
    size: int = 50,
    repeats: int = 10,
) -> pd.DataFrame:
    """每种方法先处理有缺失值的训练集，再生成树，在未参与训练的 18 种瓜上测精度。每行一个缺失率，每列一种方法。"""
    kinds, truth = all_kinds()
    rows = [row for _, row in kinds.iterrows()]

    def score(X: pd.DataFrame, y: pd.Series, test_indices: list[int]) -> float:
        if X.empty:  # nothing left to learn from: a coin toss
            return 0.5
        X, y = X.reset_index(drop=True), y[X.index].reset_index(drop=True)
        tree = build(X, y, pd.Series(1.0, index=y.index), SIMULATED_DOMAINS)
        # The margin keeps rounding noise from deciding an even chance.
        return fmean((proba(tree, rows[i]).get("是", 0) > 0.501) == (truth[i] == "是") for i in test_indices)

    table = {}
    for rate in gap_rates:
        samples = [(*harvest(size, rate, seed), split_kinds(seed)[1]) for seed in range(repeats)]
        table[rate] = {
            name: fmean(score(remedy(X.copy()), y, test_indices) for X, y, test_indices in samples)
            for name, remedy in remedies.items()
        }
    return pd.DataFrame(table).T
