"""第 8 课的图。"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from melon.pictures.canvas import finish_dot_plot, picture
from melon.rendering.picture import BLUE, GREY, ORANGE, RED, class_colors


@picture
def confusion_grids(matrices: Mapping[str, Any], classes: Sequence[Any]) -> Figure:
    """并排画出几个混淆矩阵，matrices 形如 {标题: 矩阵}。"""
    max_count = max(np.asarray(matrix, dtype=float).max(initial=1) for matrix in matrices.values())
    figure = Figure(figsize=(3.3 * len(matrices), 2.7))
    for axes, (title, matrix) in zip(
        figure.subplots(1, len(matrices), squeeze=False)[0], matrices.items(), strict=True
    ):
        counts = np.asarray(matrix, dtype=float)
        _draw_grid(axes, counts / max_count, [[f"{n:g}" for n in row] for row in counts], classes, classes)
        axes.set(title=f"{title}：答对 {counts.trace():g}/{counts.sum():g}", xlabel="预测")
        axes.set_ylabel("真实", rotation=0, ha="right", va="center")
    return figure


@picture
def fold_rows(y: pd.Series, splits: Mapping[str, Iterable[int]]) -> Figure:
    """每种分法一幅图，每折一行；一个圆点是一个样本，上面写着它的编号。"""
    colors = class_colors(y)
    figure = Figure(figsize=(3.4 * len(splits), 2.9))
    for axes, (title, numbers) in zip(figure.subplots(1, len(splits), squeeze=False)[0], splits.items(), strict=True):
        folds = [int(fold) for fold in numbers]
        for i, (fold, label) in enumerate(zip(folds, y, strict=True)):
            column = folds[:i].count(fold)
            axes.scatter(column, fold, s=380, c=colors[label])
            axes.text(column, fold, str(i + 1), ha="center", va="center_baseline")
        axes.set(title=title, xlim=(-0.6, max(map(folds.count, folds))), ylim=(max(folds) + 0.6, -0.6), xticks=[])
        axes.set_yticks(sorted(set(folds)), [f"第 {fold} 折" for fold in sorted(set(folds))])
    finish_dot_plot(figure, y.name, colors)
    return figure


@picture
def score_grid(scores: pd.DataFrame) -> Figure:
    """每行一个数据集，每列一个算法。比同一行的最高精度低得越多，颜色越浅，低 10 个百分点以上是白色。"""
    figure = Figure(figsize=(8, 1 + 0.36 * len(scores)))
    axes = figure.subplots()
    values = scores.to_numpy(dtype=float)
    shades = np.clip(1 - (values.max(axis=1, keepdims=True) - values) / 0.1, 0, 1)
    names = [name.replace("·", "\n").replace("-", "-\n") for name in scores.columns]
    _draw_grid(axes, shades, [[f"{100 * value:.1f}" for value in row] for row in values], list(scores.index), names)
    axes.tick_params(axis="x", labelsize=10)
    axes.set_title("交叉验证的精度（%）：颜色越深，越接近这一行的最高值")
    return figure


@picture
def critical_difference(*panels: tuple[Any, float]) -> Figure:
    """图 2.8 那样的图，每个参数是 (平均序值, CD)。横线长度是 CD，两条横线不重叠就是有显著差别。"""
    rows = max(len(dict(ranks)) for ranks, _ in panels)
    figure = Figure(figsize=(7.4, 1.3 + 0.32 * rows))
    for axes, (given, cd) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        ranks = dict(sorted(dict(given).items(), key=lambda item: item[1]))
        best = min(ranks.values())
        for row, rank in enumerate(ranks.values()):
            axes.errorbar(rank, row, xerr=cd / 2, fmt="o", capsize=3, color=ORANGE if rank - best > cd else BLUE)
        axes.axvline(best + cd / 2, color=GREY, linestyle="--", linewidth=1)
        axes.set_yticks(range(len(ranks)), [f"{name}  {rank:.2f}" for name, rank in ranks.items()])
        axes.set(title=f"CD = {cd:.2f}", xlabel="平均序值（越小越好）", ylim=(len(ranks) - 0.5, -0.5))
    return figure


@picture
def tuning_curves(runs: pd.DataFrame) -> Figure:
    """每个参数一幅图，从左到右限制越来越宽松。runs 要有“参数”“取值”“训练精度”“测试精度”四列。"""
    figure = Figure(figsize=(8, 3.3))
    groups = runs.groupby("参数", sort=False)
    for axes, (name, part) in zip(figure.subplots(1, len(groups), sharey=True, squeeze=False)[0], groups, strict=True):
        test_accuracies = part["测试精度"].to_numpy()
        lines = axes.plot(part["训练精度"].to_numpy(), "s--", color=GREY) + axes.plot(test_accuracies, "o-", color=BLUE)
        peak = (test_accuracies.argmax(), test_accuracies.max())
        axes.plot(*peak, "o", color=RED, markersize=9)
        axes.annotate(f"{test_accuracies.max():.3f}", peak, xytext=(0, -20), textcoords="offset points", ha="center")
        axes.set_xticks(range(len(part)), [f"{value:g}" for value in part["取值"]], fontsize=9, rotation=45)
        axes.set(xlabel=name, ylim=(0, 1.05))
    figure.legend(lines, ["训练集上的精度", "交叉验证的精度"], loc="outside upper center", ncols=2)
    return figure


def _draw_grid(
    axes: Axes, shades: np.ndarray, texts: list[list[str]], rows: Sequence[Any], columns: Sequence[Any]
) -> None:
    # The darkest blues are left unused, so that black text reads on every cell.
    axes.pcolormesh(shades, cmap="Blues", vmin=0, vmax=1.8, edgecolors="white", linewidth=1.5)
    for i, j in np.ndindex(shades.shape):
        axes.text(j + 0.5, i + 0.5, texts[i][j], ha="center", va="center")
    axes.set_xticks(np.arange(len(columns)) + 0.5, [str(name) for name in columns])
    axes.set_yticks(np.arange(len(rows)) + 0.5, [str(name) for name in rows])
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
