"""第 6 课可以操作的图。"""

import math
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from melon.interactive.player import Frame, build_player
from melon.interactive.results import compute_numbers, interactive_figure
from melon.interactive.shapes import (
    WIDTH,
    format_number,
    render_group,
    render_legend,
    render_melon,
    render_rect,
    render_text,
)
from melon.interactive.tree_layout import NodePath, TreeLayout
from melon.node import Node
from melon.rendering.picture import BLUE, GREY, RED, Picture, class_colors

BranchWeights = Callable[[pd.Series, pd.Series, Any], Iterable[float]]
# One sample's weight in each node that it reaches.
Weights = dict[NodePath, float]


@interactive_figure
def explore_weights(tree: Node, X: pd.DataFrame, y: pd.Series, branch_weights: BranchWeights) -> Picture:
    """跟着一个训练样本逐层往下走，看它的权重怎样分到各个分支。"""
    X, y = X.reset_index(drop=True), y.reset_index(drop=True)
    layout = TreeLayout(tree, X, WIDTH, 76, 72)
    node_weights = _propagate_weights(layout, X, branch_weights)
    colors, height = class_colors(y), 76 + 72 * layout.depth + 76
    background = [
        *(layout.render_edge(path) for path in layout.nodes if path),
        *(layout.render_decided_node(path, colors) for path in layout.nodes),
        *render_legend(layout.width - 12, height - 38, colors),
        render_text(layout.width - 12, height - 16, "瓜的面积和线的粗细表示权重", 12, "end", muted=True),
    ]
    frames, piece_counts = {}, []
    for row, sample in X.iterrows():
        weights = {path: float(column[row]) for path, column in node_weights.items() if row in column.index}
        end_paths = [path for path in weights if not any(other[:-1] == path for other in weights if other)]
        piece_counts.append(len(end_paths))
        steps = []
        for depth in range(max(map(len, end_paths)) + 1):
            shapes = [
                *background,
                *_render_sample(layout, sample, _list_tested_attributes(layout, weights, depth)),
                *(layout.render_edge(p, BLUE, 1 + 5 * min(w, 1)) for p, w in weights.items() if 0 < len(p) <= depth),
                *_render_pieces(layout, weights, [path[:depth] for path in end_paths], colors[y[row]], row + 1),
            ]
            caption = f"{row + 1} 号瓜{_describe_step(layout, sample, weights, end_paths, depth)}"
            steps.append(Frame(shapes, caption, f"第 {depth} 层" if depth else "根结点"))
        frames[str(row + 1)] = steps
    initial_row = piece_counts.index(max(piece_counts))
    return build_player(
        "跟着一个瓜往下走",
        "选一个瓜，再点 →；也可以按 ← → 和 ↑ ↓",
        frames,
        height,
        layout.width,
        option_label="编号",
        slider_label="深度",
        initial_state=(initial_row, 0),
        static_state=(initial_row, -1),
    )


def _propagate_weights(layout: TreeLayout, X: pd.DataFrame, branch_weights: BranchWeights) -> dict[NodePath, pd.Series]:
    """The positive weights in each node, indexed by row."""
    node_weights: dict[NodePath, pd.Series] = {(): pd.Series(1.0, index=X.index)}
    for path in list(layout.nodes)[1:]:
        weights = node_weights[path[:-1]]
        x = X.loc[weights.index, layout.nodes[path[:-1]].attribute]
        values = [0.0] * len(x)
        if x.notna().any():
            arguments = x.reset_index(drop=True), weights.reset_index(drop=True), path[-1]
            values = compute_numbers(branch_weights, *arguments, length=len(x))
        node_weights[path] = pd.Series(values, index=x.index, dtype=float).loc[lambda column: column > 0]
    return node_weights


def _list_tested_attributes(layout: TreeLayout, weights: Weights, depth: int) -> list[Any]:
    """The attributes that the step down to `depth` tests."""
    nodes = (layout.nodes[path] for path in weights if len(path) == depth - 1)
    return list(dict.fromkeys(node.attribute for node in nodes if not node.is_leaf))


def _describe_step(
    layout: TreeLayout, sample: pd.Series, weights: Weights, end_paths: list[NodePath], depth: int
) -> str:
    if depth == 0:
        missing_names = "、".join(map(str, sample.index[sample.isna()]))
        return f"{f'缺少{missing_names}' if missing_names else '没有缺失值'}，在根结点的权重是 1。"
    attributes = _list_tested_attributes(layout, weights, depth)
    tests = "，".join(f"{name}{'缺失' if pd.isna(sample[name]) else f'是{sample[name]}'}" for name in attributes)
    pieces = [weights[path] for path in dict.fromkeys(path[:depth] for path in end_paths)]
    total = format_number(sum(pieces))
    terms = f"{' + '.join(map(format_number, pieces))} = {total}" if len(pieces) > 1 else total
    action = "按比例进入各个分支" if sample[attributes].isna().any() else "进入对应的分支"
    if all(len(path) <= depth and layout.nodes[path].is_leaf for path in end_paths):
        action = f"最终落在 {len(end_paths)} 个叶结点里"
    return f"的{tests}，{action}，总权重是 {terms}。"


def _render_sample(layout: TreeLayout, sample: pd.Series, tested_attributes: list[Any]) -> list[str]:
    cell_width = layout.width / len(sample)
    shapes = []
    for index, (name, value) in enumerate(sample.items()):
        is_missing, is_tested = pd.isna(value), name in tested_attributes
        outline = {"stroke": BLUE if is_tested else None, "stroke_width": 2, "rx": 5}
        shapes += [
            render_rect(index * cell_width + 4, 8, cell_width - 8, 30, RED if is_missing else GREY, 0.15, **outline),
            render_text((index + 0.5) * cell_width, 23, f"{name}：{'缺失' if is_missing else value}", bold=is_missing),
        ]
    return shapes


def _render_pieces(layout: TreeLayout, weights: Weights, paths: list[NodePath], color: str, number: int) -> list[str]:
    """One piece for each destination. Pieces coincide until their paths diverge, so the melon is seen to divide."""
    shapes = []
    for index, path in enumerate(paths):
        x, y = layout.positions[path]
        scale = 1.55 * math.sqrt(min(weights[path], 2))
        melon = render_melon(0, 0, color, number, scale=scale)
        label = render_text(0, 11 * scale + 10, format_number(weights[path]), 12, bold=True, halo=True)
        # The edges to an inner node's children are below it.
        offset_x, offset_y = (0, 17 + 11 * scale) if layout.nodes[path].is_leaf else (58, -11 * scale + 2)
        shapes.append(render_group(x + offset_x, y + offset_y, melon, label, key=f"piece-{number}-{index}"))
    return shapes
