"""第 10 课的图。"""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from melon.pictures.canvas import draw_bars, picture
from melon.rendering.picture import BLUE, GREY, ORANGE, RED, class_colors

MARKERS = "os^"


@picture
def penguin_scatter(X: pd.DataFrame, y: pd.Series, predicted: Sequence[Any] | None = None) -> Figure:
    """每只企鹅的鳍肢长和喙长，颜色表示真实的种类。给出 predicted 时，圈出判错的企鹅并标上行索引。"""
    figure = Figure(figsize=(6.8, 4.2))
    axes = figure.subplots()
    for (label, color), marker in zip(class_colors(y).items(), MARKERS, strict=False):
        axes.scatter(X["鳍肢长"][y == label], X["喙长"][y == label], s=22, c=color, marker=marker, label=label)
    if predicted is not None:
        errors = X[y != list(predicted)].dropna(subset=["鳍肢长", "喙长"])
        axes.scatter(errors["鳍肢长"], errors["喙长"], s=150, facecolors="none", edgecolors=RED, label="判错")
        # Horizontal neighbours get their labels on opposite sides.
        for (index, row), offset in zip(errors.sort_values("鳍肢长").iterrows(), cycle([(6, 7), (6, -15)])):
            axes.annotate(str(index), (row["鳍肢长"], row["喙长"]), xytext=offset, textcoords="offset points", c=RED)
    axes.set(xlabel="鳍肢长（毫米）", ylabel="喙长（毫米）")
    figure.legend(loc="outside lower center", ncols=4)
    return figure


@picture
def gain_bars(splits: Mapping[str, Sequence[Any]]) -> Figure:
    """splits 是 {属性: (增益, 划分点)}。"""
    figure = Figure(figsize=(6.6, 2.8))
    axes = figure.subplots()
    names = [name if threshold is None else f"{name} ≤ {threshold:g}" for name, (_, threshold) in splits.items()]
    gains = [float(gain) for gain, _ in splits.values()]
    draw_bars(axes, names, gains, [BLUE if gain == max(gains) else GREY for gain in gains])
    axes.set(xlabel="ρ × 信息增益", xlim=(0, 1.15 * max(0.1, *gains)))
    return figure


@picture
def validation_curves(curves: Mapping[str, Mapping[int, float]]) -> Figure:
    """curves 是 {曲线名: {深度: 精度}}。"""
    figure = Figure()
    axes = figure.subplots()
    for (name, scores), style in zip(curves.items(), ("o--", "s-", "^:"), strict=False):
        depths, accuracies = zip(*sorted(scores.items()), strict=True)
        axes.plot(depths, accuracies, style, label=name)
        axes.set(xticks=depths)
    axes.set(xlabel="max_depth", ylabel="精度")
    axes.legend(loc="lower right")
    return figure


@picture
def accuracy_dots(results: pd.DataFrame) -> Figure:
    """results 的列是学习器、缺失比例和精度。每个点是一次划分，横线和数字是平均值。"""
    figure = Figure(figsize=(6.8, 3.8))
    axes = figure.subplots()
    shares = sorted(set(results["缺失比例"]))
    for (name, rows), color, offset in zip(
        results.groupby("学习器", sort=False), (BLUE, ORANGE), (-0.2, 0.2), strict=False
    ):
        for position, share in enumerate(shares):
            scores, centre = rows["精度"][rows["缺失比例"] == share], position + offset
            spread = np.linspace(-0.1, 0.1, len(scores))
            axes.scatter(centre + spread, scores, s=18, c=color, alpha=0.7, label=None if position else name)
            axes.hlines(scores.mean(), centre - 0.14, centre + 0.14, color=color)
            axes.text(centre, 1.02, f"{scores.mean():.1%}", ha="center", c=color, transform=axes.get_xaxis_transform())
    axes.set_xticks(range(len(shares)), [f"再擦除 {share:.0%} 的值" if share else "原始数据" for share in shares])
    axes.set(ylabel="测试精度")
    figure.legend(loc="outside lower center", ncols=2)
    return figure
