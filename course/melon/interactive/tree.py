"""第 3 课可以操作的图。"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pandas as pd

from melon.interactive.player import Frame, build_player
from melon.interactive.results import compute_number, interactive_figure
from melon.interactive.shapes import (
    format_counts,
    render_group,
    render_legend,
    render_melon,
    render_rect,
    render_text,
)
from melon.interactive.tree_layout import NodePath, TreeLayout, find_deepest_paths, is_within
from melon.node import Node
from melon.rendering.picture import BLUE, GREY, RED, Picture, class_colors

STOP_CASES = {1: "样本全是同一类", 2: "没有属性能分开样本", 3: "分支没有样本"}
PANEL_WIDTH = 190


@dataclass(frozen=True)
class Step:
    caption: str
    # The nodes that are already a leaf or split.
    decided_paths: tuple[NodePath, ...]
    current_path: NodePath | None = None
    stop_case: float = 0


@interactive_figure
def explore_recursion(
    tree: Node, X: pd.DataFrame, y: pd.Series, stop_case: Callable[[pd.DataFrame, pd.Series], int]
) -> Picture:
    """按递归的顺序，一步一步重演 tree 在 X、y 上长出来的过程。"""
    layout = TreeLayout(tree, X, 580, 24, 76)
    rows = layout.partition_rows(X)
    steps = list(_generate_steps(layout, rows, X, y, stop_case))
    lowest_y = max(
        y for path in rows for _, y in [layout.positions[path], *layout.get_sample_positions(path, len(rows[path]))]
    )
    height = max(lowest_y + 22, 200 + 42 * (layout.depth + 1))
    panel_x = layout.width + 10
    frames = [
        Frame(
            [
                *_render_tree(layout, rows, y, step),
                *_render_call_stack(layout, rows, X.shape[1], step, panel_x),
                *_render_stop_cases(step, panel_x, height - 142),
                *render_legend(panel_x + 116, height - 20, class_colors(y)),
            ],
            step.caption,
            f"{index} / {len(steps) - 1}",
        )
        for index, step in enumerate(steps)
    ]
    deepest_index = max(range(len(steps)), key=lambda index: (len(steps[index].current_path or ()), index))
    return build_player(
        "递归地生成一棵树",
        "先猜下一步，再点 → 或按方向键",
        {"": frames},
        height,
        panel_x + PANEL_WIDTH,
        slider_label="步骤",
        static_state=(0, deepest_index),
    )


def _generate_steps(
    layout: TreeLayout, rows: dict[NodePath, list[int]], X: pd.DataFrame, y: pd.Series, stop_case: Callable[..., int]
) -> Iterator[Step]:
    decided_paths: list[NodePath] = []

    def visit_node(path: NodePath) -> Iterator[Step]:
        node, labels = layout.nodes[path], y.iloc[rows[path]].reset_index(drop=True)
        decided_paths.append(path)
        used_attributes = [layout.nodes[path[:depth]].attribute for depth in range(len(path))]
        subset = X.iloc[rows[path]].drop(columns=used_attributes).reset_index(drop=True)
        case = compute_number(stop_case, subset, labels) if rows[path] else 3
        caption = f"{_format_condition(layout, path)}：{_describe_decision(node, labels, case)}"
        yield Step(caption, tuple(decided_paths), path, case)
        for branch in node.children:
            yield from visit_node((*path, branch))
        if path and node.children:
            caption = f"{node.attribute}的 {len(node.children)} 个分支都建好了，这一层调用结束，把子树返回给上一层。"
            yield Step(caption, tuple(decided_paths), path)

    yield Step(f"开始：{len(y)} 个瓜（{format_counts(y)}）都在根结点，有 {X.shape[1]} 个属性可用。", ())
    yield from visit_node(())
    leaf_count = sum(node.is_leaf for node in layout.nodes.values())
    yield Step(f"最外层的调用返回，整棵树建好了：{leaf_count} 个叶结点，深度是 {layout.depth}。", tuple(decided_paths))


def _format_condition(layout: TreeLayout, path: NodePath) -> str:
    return layout.nodes[path[:-1]].condition(path[-1]) if path else "根结点"


def _describe_decision(node: Node, labels: pd.Series, case: float) -> str:
    if labels.empty:
        return (
            f"没有样本（情形 3），不用递归，直接放一个叶结点“{node.label}”。"
            if node.is_leaf
            else "没有样本，树却还在划分。"
        )
    result = f"{format_counts(labels)}，stop_case 返回 {case:g}"
    if node.is_leaf:
        return f"{result}，{'于是' if case else '树却'}停下，返回叶结点“{node.label}”。"
    return f"{result}，{'树却仍然' if case else '于是'}按{node.attribute}分成 {len(node.children)} 个分支。"


def _render_tree(layout: TreeLayout, rows: dict[NodePath, list[int]], y: pd.Series, step: Step) -> list[str]:
    colors, current_path = class_colors(y), step.current_path
    visible_paths = [path for path in layout.nodes if not path or path[:-1] in step.decided_paths]
    active_paths = [path for path in visible_paths[1:] if current_path and is_within(current_path, path)]
    shapes = [layout.render_edge(path) for path in visible_paths[1:] if path not in active_paths]
    shapes += [layout.render_edge(path, RED, 2.5) for path in active_paths]
    for path in visible_paths:
        if path in step.decided_paths:
            shapes.append(layout.render_decided_node(path, colors, highlighted=path == current_path))
        else:
            shapes.append(layout.render_node(path, "待定", stroke_dasharray="4 3", opacity=0.75))
    melons = {}
    for path, node_rows in find_deepest_paths(rows, visible_paths).items():
        opacity = 1 if is_within(path, current_path or ()) else 0.35
        for row, position in zip(node_rows, layout.get_sample_positions(path, len(node_rows)), strict=True):
            melons[row] = render_melon(*position, colors[y.iloc[row]], row + 1, key=f"melon-{row + 1}", opacity=opacity)
    return shapes + [melons[row] for row in sorted(melons)]


def _render_call_stack(
    layout: TreeLayout, rows: dict[NodePath, list[int]], attribute_count: int, step: Step, left: float
) -> list[str]:
    shapes = [render_text(left, 18, "调用栈（越往下越深）", anchor="start", bold=True)]
    if step.current_path is None:
        return [*shapes, render_text(left, 46, "空", anchor="start", muted=True)]
    # An empty branch gets its leaf from the parent's call.
    paths = [path for depth in range(len(step.current_path) + 1) if rows[path := step.current_path[:depth]]]
    for depth, path in enumerate(paths):
        is_top = path == paths[-1]
        arguments = f"{len(rows[path])} 个瓜，{attribute_count - depth} 个属性可用"
        box = render_rect(
            0, 0, 178 - 6 * depth, 38, RED if is_top else GREY, 0.13, rx=4, stroke=RED if is_top else None
        )
        heading = render_text(8, 11, _format_condition(layout, path), 12, "start", bold=True)
        detail = render_text(8, 27, arguments, 12, "start", muted=True)
        shapes.append(render_group(left + 6 * depth, 34 + 42 * depth, box, heading, detail, key=f"call-{depth}"))
    return shapes


def _render_stop_cases(step: Step, left: float, top: float) -> list[str]:
    shapes = [render_text(left, top, "停止的三种情形", anchor="start", bold=True)]
    for case, description in STOP_CASES.items():
        is_current, center_y = case == step.stop_case, top + 27 * case
        if is_current:
            shapes.append(render_rect(left, center_y - 12, 178, 24, BLUE, 0.2, rx=4, stroke=BLUE))
        shapes.append(
            render_text(left + 8, center_y, f"{case}　{description}", 12, "start", is_current, not is_current)
        )
    return shapes
