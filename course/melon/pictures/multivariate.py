"""第 7 课的图。"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from melon.node import Node
from melon.pictures.canvas import CLASS_MARKERS, picture
from melon.pictures.graph import draw_tree
from melon.rendering.picture import GREY, RED, Picture, class_colors


def draw_oblique(tree: Node, title: str = "") -> Picture:
    """画一棵多变量决策树。coefficients 和 weights 是 Series 也可以。"""
    return draw_tree(_convert_to_dicts(tree), title=title)


@picture
def score_line(scores: Sequence[float], y: pd.Series, threshold: float) -> Figure:
    """把每个样本按得分排到数轴上，每个类别一行，虚线是划分点。"""
    colors = class_colors(y)
    figure = Figure(figsize=(6.6, 2.0))
    axes = figure.subplots()
    for row, (label, color) in enumerate(colors.items()):
        class_scores = np.asarray(scores, dtype=float)[np.asarray(y) == label]
        axes.scatter(
            class_scores,
            [row] * len(class_scores),
            s=80,
            c=color,
            marker=CLASS_MARKERS[row % len(CLASS_MARKERS)],
            edgecolors="white",
        )
    axes.axvline(threshold, color=RED, linestyle="--")
    axes.set(xlabel=f"线性得分（虚线是划分点 {threshold:g}）", ylim=(len(colors) - 0.4, -0.6))
    axes.set_yticks(range(len(colors)), [f"{y.name}：{label}" for label in colors])
    return figure


@picture
def boundaries(
    predict: Callable[[Node, pd.Series], Any], trees: Mapping[str, Node], X: pd.DataFrame, y: pd.Series
) -> Figure:
    """X 只有两列时，画出每棵树的分类边界。各区域的颜色和分对的样本数都来自 predict。"""
    colors = class_colors(y)
    points = X.to_numpy(dtype=float)
    padding = 0.08 * np.ptp(points, axis=0)
    (left, bottom), (right, top) = points.min(axis=0) - padding, points.max(axis=0) + padding
    frame = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    figure = Figure(figsize=(0.5 + 3.9 * len(trees), 3.9))
    panels = figure.subplots(1, len(trees), sharey=True, squeeze=False)[0]
    for axes, (title, tree) in zip(panels, trees.items(), strict=True):
        for region in _split_polygon(tree, frame, list(X)):
            label = predict(tree, pd.Series(region.mean(axis=0), index=X.columns))
            axes.fill(*region.T, facecolor=colors.get(label, GREY) + "30", edgecolor="#4B5563", linewidth=0.8)
        keys = [
            axes.scatter(*points[np.asarray(y) == label].T, s=45 if len(y) < 50 else 18, c=color, marker=marker)
            for (label, color), marker in zip(colors.items(), CLASS_MARKERS, strict=False)
        ]
        correct = sum(predict(tree, row) == label for (_, row), label in zip(X.iterrows(), y, strict=True))
        cuts = sum(not node.is_leaf for _, node in tree.walk())
        axes.set(title=f"{title}\n划分 {cuts} 次，分对 {correct}/{len(y)}", xlabel=X.columns[0])
        axes.set(xlim=(left, right), ylim=(bottom, top))
    panels[0].set(ylabel=X.columns[1])
    figure.legend(keys, [f"{y.name}：{label}" for label in colors], loc="outside lower center", ncols=len(colors))
    return figure


def _split_polygon(node: Any, polygon: np.ndarray, names: list[str]) -> Iterator[np.ndarray]:
    """The convex regions into which the lines of a tree cut a polygon."""
    if len(polygon) < 3:
        return
    if node.is_leaf:
        yield polygon
        return
    heights = polygon @ [node.coefficients.get(name, 0) for name in names] - node.threshold
    yield from _split_polygon(node.children["<="], _clip_polygon(polygon, heights), names)
    yield from _split_polygon(node.children[">"], _clip_polygon(polygon, -heights), names)


def _clip_polygon(polygon: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """The part of a convex polygon where a linear function, given at the corners, is at most 0."""
    corners = []
    for start in range(len(polygon)):
        end = (start + 1) % len(polygon)
        if heights[start] <= 0:
            corners.append(polygon[start])
        if heights[start] * heights[end] < 0:
            fraction = heights[start] / (heights[start] - heights[end])
            corners.append(polygon[start] + fraction * (polygon[end] - polygon[start]))
    return np.array(corners)


def _convert_to_dicts(node: Node) -> Node:
    return replace(
        node,
        weights=dict(node.weights),
        coefficients=None if node.coefficients is None else dict(node.coefficients),
        children={branch: _convert_to_dicts(child) for branch, child in node.children.items()},
    )
