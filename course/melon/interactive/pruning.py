"""第 4 课可以操作的图。"""

from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import pandas as pd

from melon.data import TRAINING_IDS, holdout, table
from melon.given.pruning import NUMBERED
from melon.interactive.chart import fit_scale
from melon.interactive.player import Frame, build_player
from melon.interactive.results import FigureError, call_on_copies, compute_number, interactive_figure
from melon.interactive.shapes import (
    FOREGROUND,
    render_legend,
    render_line,
    render_melon,
    render_rect,
    render_text,
)
from melon.interactive.tree_layout import NodePath, TreeLayout, find_deepest_paths, get_label_color, is_within
from melon.node import Node
from melon.rendering.picture import BLUE, GREY, RED, Picture, class_colors

# There is a frame for every subset of the inner nodes.
MAX_INNER_COUNT = 7
NODE_NUMBERS = {path: chr(ord("①") + number - 1) for number, path in NUMBERED.items()}
SAMPLE_ROW_HEIGHT = 40


@dataclass(frozen=True)
class Evaluation:
    accuracies: dict[str, float]
    # For each validation sample.
    is_correct: list[bool]


@interactive_figure
def explore_pruning(
    tree: Node,
    predict: Callable[[Node, pd.Series], Any],
    accuracy: Callable[[Node, pd.DataFrame, pd.Series], float],
) -> Picture:
    """逐个结点剪枝，看表 4.2 的验证集精度怎样变。tree 是在表 4.2 的训练集上长出的树，它不会被改动。"""
    X_train, y_train, X_val, y_val = holdout()
    layout = TreeLayout(tree, X_val, 590, 24, 72)
    inner_paths = [path for path, node in layout.nodes.items() if not node.is_leaf]
    if len(inner_paths) > MAX_INNER_COUNT:
        raise FigureError(f"这棵树有 {len(inner_paths)} 个内部结点，最多只能有 {MAX_INNER_COUNT} 个。")
    sample_ids = [number for number in table().index if number not in TRAINING_IDS]
    rows, colors = layout.partition_rows(X_val), class_colors(y_val)

    def evaluate_tree(pruned_paths: Collection[NodePath]) -> Evaluation:
        pruned_tree = deepcopy(tree)
        for path, node in list(pruned_tree.walk()):
            if path in pruned_paths:
                node.attribute, node.children = None, {}
        accuracies = {
            "验证集精度": compute_number(accuracy, pruned_tree, X_val, y_val),
            "训练集精度": compute_number(accuracy, pruned_tree, X_train, y_train),
        }
        predictions = (call_on_copies(predict, pruned_tree, row) for _, row in X_val.iterrows())
        return Evaluation(accuracies, [str(p) == label for p, label in zip(predictions, y_val, strict=True)])

    # Bit i of a frame's index says whether inner_paths[i] is pruned. A node keeps its bit while an ancestor hides it.
    evaluations: dict[tuple[NodePath, ...], Evaluation] = {}
    frames, height = [], 330.0
    for state in range(2 ** len(inner_paths)):
        selected_paths = [path for bit, path in enumerate(inner_paths) if state >> bit & 1]
        visible_paths = [p for p in layout.nodes if not any(p != s and is_within(p, s) for s in selected_paths)]
        pruned_paths = tuple(path for path in selected_paths if path in visible_paths)
        if pruned_paths not in evaluations:
            evaluations[pruned_paths] = evaluate_tree(pruned_paths)
        evaluation = evaluations[pruned_paths]
        links = {path: f"0,{state ^ 1 << bit}" for bit, path in enumerate(inner_paths)}
        melons = {}
        for path, node_rows in find_deepest_paths(rows, visible_paths).items():
            positions = layout.get_sample_positions(path, len(node_rows), SAMPLE_ROW_HEIGHT)
            for row, (x, y) in zip(node_rows, positions, strict=True):
                symbol, color = ("✓", FOREGROUND) if evaluation.is_correct[row] else ("✗", RED)
                mark = render_text(0, 21, symbol, 15, bold=True, fill=color)
                number = sample_ids[row]
                melons[row] = render_melon(x, y, colors[y_val[row]], number, mark, key=f"melon-{number}")
                height = max(height, y + 40)
        shapes = [
            *_render_tree(layout, visible_paths, pruned_paths, links, colors),
            *(melons[row] for row in sorted(melons)),
            *_render_accuracies(evaluation, evaluations[()], layout.width + 16),
            *render_legend(layout.width + 132, 250, colors),
            render_text(layout.width + 16, 276, f"图中是 {len(y_val)} 个验证瓜", 12, "start", muted=True),
            render_text(layout.width + 16, 296, "✓ 判对　✗ 判错", 12, "start", muted=True),
        ]
        frames.append(Frame(shapes, _describe_state(layout, pruned_paths, evaluation, evaluations[()])))
    hint = "点蓝框的结点剪枝，再点一次恢复；也可以用方向键和回车"
    return build_player("逐个结点剪枝", hint, {"": frames}, height, layout.width + 190)


def _format_name(layout: TreeLayout, path: NodePath) -> str:
    return f"{NODE_NUMBERS.get(path, '')} {layout.nodes[path].attribute}".strip()


def _describe_state(
    layout: TreeLayout, pruned_paths: Collection[NodePath], evaluation: Evaluation, unpruned: Evaluation
) -> str:
    correct_count = sum(evaluation.is_correct)
    result = f"{len(evaluation.is_correct)} 个验证瓜判对 {correct_count} 个"
    if not pruned_paths:
        return f"未剪枝：{result}。把哪个结点换成叶结点，能多判对几个？"
    change = correct_count - sum(unpruned.is_correct)
    comparison = f"比未剪枝{'多' if change > 0 else '少'} {abs(change)} 个" if change else "和未剪枝一样多"
    return f"剪掉 {'、'.join(_format_name(layout, path) for path in pruned_paths)}：{result}，{comparison}。"


def _render_tree(
    layout: TreeLayout,
    visible_paths: Collection[NodePath],
    pruned_paths: Collection[NodePath],
    links: dict[NodePath, str],
    colors: dict[Any, str],
) -> list[str]:
    edges, nodes = [], []
    for index, (path, node) in enumerate(layout.nodes.items()):
        opacity = 1 if path in visible_paths else 0.12
        if path:
            edges.append(layout.render_edge(path, key=f"edge-{index}", opacity=opacity))
        attributes: dict[str, Any] = {"key": f"node-{index}", "opacity": opacity}
        if node.is_leaf:
            nodes.append(layout.render_decided_node(path, colors, **attributes))
            continue
        name, is_pruned = _format_name(layout, path), path in pruned_paths
        if path in visible_paths:
            attributes |= {"data_goto": links[path], "tabindex": 0, "stroke": BLUE, "stroke_width": 2}
            attributes |= {"role": "button", "aria_label": f"剪掉 {name}", "aria_pressed": str(is_pruned).lower()}
        text = f"{NODE_NUMBERS.get(path, '')} {node.label}".strip() if is_pruned else f"{name} = ?"
        color = get_label_color(node, colors) if is_pruned else GREY
        nodes.append(layout.render_node(path, text, color, rounded=is_pruned, **attributes))
    return edges + nodes


def _render_accuracies(evaluation: Evaluation, unpruned: Evaluation, left: float) -> list[str]:
    shapes = []
    for top, color, (name, value) in zip((20, 130), (BLUE, GREY), evaluation.accuracies.items(), strict=True):
        baseline = unpruned.accuracies[name]
        scale = fit_scale([0, 1, value, baseline], left, left + 160)
        shapes += [
            render_text(left, top, name, anchor="start", bold=True),
            render_text(left, top + 28, f"{value:.1%}", 24, "start", bold=True, key=name),
            render_rect(left, top + 50, 160, 14, GREY, 0.18),
            render_rect(scale(0), top + 50, scale(value) - scale(0), 14, color, key=f"{name}-bar"),
            render_line([(scale(baseline), top + 46), (scale(baseline), top + 69)], FOREGROUND, 1.5),
            render_text(min(scale(baseline), left + 124), top + 80, f"未剪枝 {baseline:.1%}", 11, muted=True),
        ]
    return shapes
