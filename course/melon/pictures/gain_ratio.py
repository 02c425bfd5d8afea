"""第 2 课的图。"""

from collections.abc import Callable, Collection, Mapping
from random import Random
from statistics import fmean

import pandas as pd
from matplotlib.figure import Figure

from melon.pictures.canvas import picture
from melon.rendering.picture import BLUE, GREY, RED

Score = Callable[[pd.Series, pd.Series], float]
Impurity = Callable[[pd.Series], float]


@picture
def luck_curve(score: Score, y: pd.Series, label: str = "信息增益", repeats: int = 80) -> Figure:
    """把样本随机分成大小相近的 V 个子集，重复 repeats 次，画出平均得分随 V 的变化。"""
    rng, size = Random(0), len(y)
    counts = range(1, size + 1)

    def score_random_partition(count: int) -> float:
        return score(pd.Series(rng.sample([row % count for row in range(size)], size), index=y.index), y)

    means = [fmean(score_random_partition(count) for _ in range(repeats)) for count in counts]
    figure = Figure()
    axes = figure.subplots()
    axes.plot(counts, means, "o-", color=BLUE)
    axes.plot(size, means[-1], "o", color=RED, markersize=10)
    axes.annotate(f"编号：{means[-1]:.3f}", (size, means[-1]), xytext=(-12, 4), textcoords="offset points", ha="right")
    axes.set(xlabel="随机划分出的子集个数", ylabel=f"平均{label}", xticks=counts)
    axes.margins(y=0.1)
    return figure


@picture
def two_rounds(gains: Mapping[str, float], ratios: Mapping[str, float], chosen: str) -> Figure:
    """C4.5 的两轮比较：左边是信息增益和它的平均值，右边是增益率。被选中的属性用蓝色标出。"""
    average = fmean(gains.values())
    figure = Figure(figsize=(7.4, 1.2 + 0.36 * len(gains)))
    left, right = figure.subplots(1, 2, sharey=True)
    colors = [BLUE if name == chosen else GREY for name in gains]
    for axes, scores, title in ((left, gains, "第一轮：信息增益"), (right, ratios, "第二轮：增益率")):
        bars = axes.barh(list(gains), [scores[name] for name in gains], color=colors)
        axes.bar_label(bars, fmt="%.3f", padding=4, bbox={"facecolor": "white", "edgecolor": "none", "pad": 1})
        for bar, gain in zip(bars, gains.values(), strict=True):
            bar.set_alpha(0.3 if gain < average - 1e-9 else 1)
        axes.margins(x=0.2)
        axes.set(title=title)
    left.axvline(average, color=RED, linestyle="--", zorder=1.5)
    left.set(xlabel=f"虚线是平均值 {average:.3f}")
    right.set(xlabel="浅色的已在第一轮被淘汰")
    left.invert_yaxis()
    return figure


@picture
def impurity_curves(entropy: Impurity, gini: Impurity, size: int = 40) -> Figure:
    """好瓜的比例从 0 变到 1 时的信息熵和基尼值。"""
    baskets = [pd.Series(["是"] * n + ["否"] * (size - n), dtype=object) for n in range(size + 1)]
    shares = [n / size for n in range(size + 1)]
    entropies = [entropy(basket) for basket in baskets]
    figure = Figure()
    axes = figure.subplots()
    axes.plot(shares, entropies, color=BLUE, label="信息熵")
    axes.plot(shares, [value / 2 for value in entropies], "--", color=BLUE, label="信息熵的一半")
    axes.plot(shares, [gini(basket) for basket in baskets], color=RED, linewidth=2.2, label="基尼值")
    axes.set(xlabel="好瓜的比例")
    figure.legend(loc="outside right center")
    return figure


@picture
def side_by_side(X: pd.DataFrame, y: pd.Series, criteria: Mapping[str, Score], lowest: Collection[str] = ()) -> Figure:
    """每个准则一栏，最好的属性（可以并列）用蓝色标出。lowest 里的准则越小越好，其余的越大越好。"""
    figure = Figure(figsize=(2.7 * len(criteria), 1.2 + 0.36 * X.shape[1]))
    panels = figure.subplots(1, len(criteria), sharey=True, squeeze=False)[0]
    for axes, (title, score) in zip(panels, criteria.items(), strict=True):
        scores = [float(score(X[name], y)) for name in X]
        best = min(scores) if title in lowest else max(scores)
        colors = [BLUE if abs(value - best) < 1e-6 else GREY for value in scores]
        bars = axes.barh(list(X), scores, color=colors)
        texts = axes.bar_label(bars, [f"{abs(value):.3f}" for value in scores], padding=4)
        for text, color in zip(texts, colors, strict=True):
            if color == BLUE:  # a winning score of 0 has no bar to colour
                text.set(color=BLUE, fontweight="bold")
        axes.margins(x=0.3)
        axes.set(title=title, xlabel="越小越好" if title in lowest else "越大越好", xticks=[])
    panels[0].invert_yaxis()
    return figure
