"""第 6 课的图。"""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator, PercentFormatter

from melon.pictures.canvas import finish_dot_plot, picture
from melon.rendering.picture import BLUE, GREY, PINK, RED, class_colors


@picture
def discount_bars(on_known: Mapping[str, float], discounted: Mapping[str, float]) -> Figure:
    """每个属性两根横条：只看已知样本时的增益，和乘上 ρ 以后的增益。"""
    figure = Figure(figsize=(6.6, 1.1 + 0.5 * len(on_known)))
    axes = figure.subplots()
    for shift, gains, color, label in (
        (-0.2, on_known, GREY, "只用取值已知的样本"),
        (0.2, discounted, BLUE, "乘上 ρ 以后"),
    ):
        positions = [index + shift for index in range(len(on_known))]
        bars = axes.barh(positions, [float(gains[name]) for name in on_known], 0.38, color=color, label=label)
        axes.bar_label(bars, fmt="%.3f", padding=4, fontsize=9)
    axes.set_yticks(range(len(on_known)), list(on_known))
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.set(xlabel="信息增益")
    figure.legend(loc="outside lower center", ncols=2, columnspacing=4)
    return figure


@picture
def sliced_melons(branches: Mapping[str, Iterable[float]], y: pd.Series) -> Figure:
    """一行是一个分支，一列是一个瓜，圆点的面积是这个瓜在这个分支里的权重。"""
    colors = class_colors(y)
    figure = Figure(figsize=(7.6, 1.2 + 0.62 * len(branches)))
    axes = figure.subplots()
    for row, given in enumerate(branches.values()):
        weights = [float(weight) for weight in given]
        for number, (label, weight) in enumerate(zip(y, weights, strict=True), 1):
            axes.scatter(number, row, s=300 * weight, c=colors[label], linewidths=0)
            if 0 < weight < 1:
                axes.text(number, row + 0.36, f"{weight:.3f}", ha="center", va="center", fontsize=9)
        axes.text(len(y) + 0.9, row, f"共 {sum(weights):.3f}", va="center")
    axes.set(xlabel="编号", xticks=range(1, len(y) + 1), xlim=(0.3, len(y) + 3), ylim=(len(branches) - 0.4, -0.5))
    axes.set_yticks(range(len(branches)), list(branches))
    finish_dot_plot(figure, y.name, colors)
    return figure


@picture
def chance_bars(chances: Mapping[str, Any]) -> Figure:
    """每种情形一根横条，按各类的概率分段。"""
    classes = dict.fromkeys(label for chance in chances.values() for label in dict(chance))
    figure = Figure(figsize=(6.6, 1.1 + 0.42 * len(chances)))
    axes = figure.subplots()
    left = [0.0] * len(chances)
    for label, color in class_colors(classes).items():
        widths = [float(chance.get(label, 0)) for chance in chances.values()]
        bars = axes.barh(list(chances), widths, left=left, color=color + "99")
        axes.bar_label(bars, [f"{label} {p:.3f}" if p > 0.14 else "" for p in widths], label_type="center")
        left = [start + width for start, width in zip(left, widths, strict=True)]
    axes.invert_yaxis()
    axes.set(xlabel="概率", xlim=(0, 1))
    return figure


@picture
def remedy_curves(accuracies: pd.DataFrame) -> Figure:
    """每种方法一条曲线：缺失率增大时，精度怎样变化。"""
    figure = Figure()
    axes = figure.subplots()
    for name, color, line in zip(accuracies, (RED, PINK, BLUE), ("s:", "^--", "o-"), strict=False):
        axes.plot(accuracies.index, accuracies[name], line, color=color, label=name)
    axes.set(xlabel="训练集的缺失率", ylabel="精度", xticks=accuracies.index)
    axes.yaxis.set_major_locator(MultipleLocator(0.05))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="lower left")
    return figure
