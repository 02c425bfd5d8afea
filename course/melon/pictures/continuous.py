"""第 5 课的图。"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from melon.given.continuous import to_bins
from melon.node import Node
from melon.pictures.canvas import CLASS_MARKERS, picture
from melon.rendering.picture import BLUE, GREY, RED, class_colors

Predict = Callable[[Node, pd.Series], Any]
Cuts = Mapping[str, Iterable[float]]


@picture
def gain_curves(X: pd.DataFrame, y: pd.Series, candidates: Callable, info_gain: Callable, best: Callable) -> Figure:
    """X 的每一列一幅：各候选划分点的增益，best 选中的那个点，以及排在数轴上的样本。"""
    figure = Figure(figsize=(4.2 * X.shape[1], 3.4))
    for axes, name in zip(figure.subplots(1, X.shape[1], sharey=True, squeeze=False)[0], X, strict=True):
        x = X[name]
        thresholds = list(candidates(x))
        axes.plot(thresholds, [info_gain((x > t).astype(int), y) for t in thresholds], "o-", color=BLUE, markersize=4)
        gain, threshold = best(x, y)
        axes.vlines(threshold, -0.08, gain, color=RED, linestyle=":")
        axes.plot(threshold, gain, "o", color=RED, markersize=9)
        note = f"t = {threshold:.4g}，增益 {gain:.3f}"
        axes.annotate(note, (threshold, gain), xytext=(0, 9), textcoords="offset points", ha="center")
        _draw_samples(axes, x, pd.Series(-0.04 - 0.025 * y.factorize()[0], x.index), y)
        axes.margins(y=0.12)
        axes.set(xlabel=f"{name}的划分点 t")
    ticks = [tick for tick in figure.axes[0].get_yticks() if 0 <= tick <= figure.axes[0].get_ylim()[1]]
    figure.axes[0].set(ylabel="信息增益", yticks=ticks)
    _add_legend(figure)
    return figure


@picture
def regions(tree: Node, predict: Predict, X: pd.DataFrame, y: pd.Series) -> Figure:
    """两个连续属性张成的平面：底色是 predict 的预测，黑线是分类边界。"""
    figure = Figure(figsize=(5.6, 4.2))
    _draw_regions(
        figure.subplots(), lambda rows: _predict_rows(tree, predict, rows), _collect_thresholds(tree, X), X, y
    )
    _add_legend(figure)
    return figure


@picture
def binned_against_thresholds(
    binned: Node, cuts: Cuts, tree: Node, predict: Predict, X: pd.DataFrame, y: pd.Series
) -> Figure:
    """左：先按 cuts 分箱，再生成的树 binned。右：在每个结点上找划分点的树 tree。"""
    figure = Figure(figsize=(8.6, 3.9))
    left, right = figure.subplots(1, 2, sharey=True)
    _draw_regions(left, lambda rows: _predict_rows(binned, predict, to_bins(rows, cuts)), cuts, X, y)
    _draw_regions(right, lambda rows: _predict_rows(tree, predict, rows), _collect_thresholds(tree, X), X, y)
    for name, draw in zip(X, (left.axvline, left.axhline), strict=True):
        for cut in cuts[name]:
            draw(cut, color=GREY, linestyle="--", linewidth=0.8)
    left.set(title="事先分箱（虚线是切点）")
    right.set(title="每个结点找划分点", ylabel="")
    _add_legend(figure)
    return figure


@picture
def race(seconds: Mapping[str, Mapping[int, float]]) -> Figure:
    """每种做法一条线：样本数与用时，两个轴都是对数刻度。"""
    figure = Figure()
    axes = figure.subplots()
    for (name, times), color in zip(seconds.items(), (RED, BLUE), strict=True):
        axes.loglog(list(times), [1000 * time for time in times.values()], "o-", color=color, label=name)
    sizes = sorted({size for times in seconds.values() for size in times})
    axes.set_xticks(sizes, map(str, sizes))
    axes.yaxis.set_major_formatter("{x:g}")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_locator(NullLocator())
    axes.grid(axis="y", alpha=0.3)
    axes.set(xlabel="样本数", ylabel="用时（毫秒）")
    axes.legend()
    return figure


def _collect_thresholds(tree: Node, X: pd.DataFrame) -> Cuts:
    nodes = [node for _, node in tree.walk()]
    return {name: [n.threshold for n in nodes if n.attribute == name and n.threshold is not None] for name in X}


def _predict_rows(tree: Node, predict: Predict, rows: pd.DataFrame) -> list[Any]:
    return [predict(tree, row) for _, row in rows.astype(object).iterrows()]


def _draw_regions(axes: Axes, classify: Callable, cuts: Cuts, X: pd.DataFrame, y: pd.Series) -> None:
    """The cuts make a grid, and the prediction cannot change inside a cell: only its centre is classified."""
    x_name, y_name = X.columns
    margin = (X.max() - X.min()) * 0.08
    xs, ys = (np.unique([X[a].min() - margin[a], *cuts[a], X[a].max() + margin[a]]) for a in X)
    centres = np.meshgrid(xs[:-1] + np.diff(xs) / 2, ys[:-1] + np.diff(ys) / 2)
    labels = classify(pd.DataFrame({x_name: centres[0].ravel(), y_name: centres[1].ravel()}))
    grid = np.array(labels, dtype=object).reshape(centres[0].shape)
    colors = class_colors(y)
    axes.pcolormesh(xs, ys, np.array([[to_rgba(colors.get(label, GREY), 0.16) for label in row] for row in grid]))
    for i, j in np.argwhere(grid[:, 1:] != grid[:, :-1]):
        axes.plot([xs[j + 1]] * 2, ys[i : i + 2], color="black")
    for i, j in np.argwhere(grid[1:] != grid[:-1]):
        axes.plot(xs[j : j + 2], [ys[i + 1]] * 2, color="black")
    _draw_samples(axes, X[x_name], X[y_name], y)
    axes.set(xlabel=x_name, ylabel=y_name, xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]))


def _draw_samples(axes: Axes, xs: pd.Series, ys: pd.Series, y: pd.Series) -> None:
    for (label, color), marker in zip(class_colors(y).items(), CLASS_MARKERS, strict=False):
        mask = y == label
        style: Any = {"color": color, "marker": marker, "edgecolors": "white", "linewidths": 0.5}
        axes.scatter(xs[mask], ys[mask], s=48, zorder=3, label=f"{y.name}：{label}", **style)


def _add_legend(figure: Figure) -> None:
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
