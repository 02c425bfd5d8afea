"""第 1 课的图。"""

from collections.abc import Callable, Mapping

import pandas as pd
from matplotlib.figure import Figure

from melon.pictures.canvas import draw_bars, finish_dot_plot, picture
from melon.rendering.picture import BLUE, GREY, RED, class_colors


@picture
def entropy_curve(entropy: Callable[[pd.Series], float], size: int = 17, mark: int = 8) -> Figure:
    """size 个瓜中，好瓜从 0 个变到 size 个时的信息熵。"""
    values = [entropy(pd.Series(["是"] * n + ["否"] * (size - n), dtype=object)) for n in range(size + 1)]
    figure = Figure()
    axes = figure.subplots()
    axes.plot(values, "o-", color=BLUE)
    axes.plot(mark, values[mark], "o", color=RED, markersize=10)
    axes.annotate(
        f"{mark} 个好瓜：{values[mark]:.3f}",
        (mark, values[mark]),
        xytext=(0, -40),
        textcoords="offset points",
        ha="center",
    )
    axes.set(xlabel=f"{size} 个瓜中好瓜的个数", ylabel="信息熵（比特）", xticks=range(size + 1))
    return figure


@picture
def piles(X: pd.DataFrame, y: pd.Series, entropy: Callable[[pd.Series], float]) -> Figure:
    """按 X 的每一列划分：一个圆点是一个瓜，每个子集右边是它的信息熵。"""
    colors = class_colors(y)
    max_subset_size = max(X[name].value_counts().max() for name in X)
    figure = Figure(figsize=(3.7 * X.shape[1], 2.4))
    for axes, name in zip(figure.subplots(1, X.shape[1], squeeze=False)[0], X, strict=True):
        parts = {value: part.reset_index(drop=True) for value, part in y.groupby(X[name], sort=False)}
        for row, part in enumerate(parts.values()):
            dots = [colors[label] for label in sorted(part, key=list(colors).index)]
            axes.scatter(range(len(part)), [row] * len(part), s=130, c=dots)
            axes.text(len(part), row, f"{abs(entropy(part)):.3f}", va="center")
        axes.set(title=f"按{name}划分", xlim=(-0.8, max_subset_size * 1.25), ylim=(len(parts) - 0.5, -0.5), xticks=[])
        axes.set_yticks(range(len(parts)), list(parts))
    finish_dot_plot(figure, y.name, colors)
    return figure


@picture
def score_bars(scores: Mapping[str, float], label: str = "信息增益", title: str = "") -> Figure:
    """每个属性一根横条，得分最高的（可以并列）用蓝色标出。"""
    best = max(scores.values())
    figure = Figure(figsize=(6.6, 0.9 + 0.36 * len(scores)))
    axes = figure.subplots()
    colors = [BLUE if best - score < 1e-9 else GREY for score in scores.values()]
    draw_bars(axes, scores, scores.values(), colors)
    axes.set(xlabel=label, title=title)
    return figure
