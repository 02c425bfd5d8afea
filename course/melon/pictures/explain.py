"""第 9 课的图。"""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from melon.pictures.canvas import draw_bars, picture
from melon.rendering.picture import BLUE, GREEN, GREY, ORANGE


def print_rules(rules: Iterable[Any]) -> None:
    """把规则写成“如果……那么……”，一条一行。"""
    for conditions, label in rules:
        tests = [f"{name} {'≤' if sign == '<=' else sign} {value}" for name, sign, value in conditions]
        print(f"如果 {' 且 '.join(tests)}，那么 {label}" if tests else f"总是 {label}")


@picture
def importance_bars(importance: Mapping[str, float], names: Iterable[str]) -> Figure:
    """names 中每个属性一根横条，从大到小排；importance 里没有的属性算 0。"""
    scores = pd.Series({name: float(importance.get(name, 0)) for name in names})
    scores = scores.sort_values(ascending=False, kind="stable")
    figure = Figure(figsize=(6.6, 0.9 + 0.36 * len(scores)))
    axes = figure.subplots()
    draw_bars(axes, scores.index, scores, BLUE)
    axes.set(xlabel="属性重要性（比特）", title=f"合计 {scores.sum():.3f} 比特")
    return figure


@picture
def contribution_plot(values: Mapping[str, float], row: pd.Series, base: float, title: str = "") -> Figure:
    """瀑布图：从属性全部缺失时的概率 base 出发，每个属性使概率升高（绿）或降低（橙）一段。"""
    # Rounding keeps floating-point error from deciding the order, or from showing as -0.000.
    shares = {name: round(float(values.get(name, 0)), 9) + 0.0 for name in row.index}
    # Contributions of the opposite sign to the sum come first, so that the running total does not overshoot it.
    names = sorted(shares, key=lambda name: (shares[name] * sum(shares.values()) >= 0, -abs(shares[name])))
    levels = list(accumulate((shares[name] for name in names), initial=float(base)))
    figure = Figure(figsize=(6.6, 1.0 + 0.36 * len(levels)))
    axes = figure.subplots()
    for index, name in enumerate(names, 1):
        start, end = levels[index - 1], levels[index]
        axes.barh(index, end - start, left=start, height=0.6, color=GREEN if end > start else ORANGE)
        text = f"{shares[name]:+.3f}" if shares[name] else "0"
        axes.annotate(text, (max(start, end), index), xytext=(5, 0), textcoords="offset points", va="center")
    for index, level in enumerate(levels):
        axes.plot([level, level], [index, index + 1], color=GREY, linewidth=0.8, zorder=0)
    for index, level in ((0, levels[0]), (len(levels), levels[-1])):
        axes.plot(level, index, "o", color=BLUE)
        text = f"{round(level, 3) + 0.0:.3f}"
        axes.annotate(text, (level, index), xytext=(8, 0), textcoords="offset points", va="center", color=BLUE)
    conditions = [f"{name} = {'？' if pd.isna(row[name]) else row[name]}" for name in names]
    axes.set_yticks(range(len(levels) + 1), ["属性全部缺失", *conditions, "最终的预测"])
    axes.set(xlabel="概率", title=title, ylim=(len(levels) + 0.6, -0.6), xticks=[0, 0.25, 0.5, 0.75, 1])
    axes.set_xlim(min(0, *levels) - 0.05, max(1, *levels) + 0.14)
    return figure
