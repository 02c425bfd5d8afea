"""Fixed positions for a tree's nodes, which stay put while frames reveal or prune them."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from melon.interactive.results import FigureError
from melon.interactive.shapes import BACKGROUND, Point, render_group, render_line, render_rect, render_text
from melon.node import Node
from melon.rendering.picture import GREY, RED, width_in_ems

# The branches from the root to a node.
NodePath = tuple[Any, ...]
MAX_NODE_COUNT = 60
MIN_LEAF_WIDTH = 52
NODE_HEIGHT = 26
SAMPLE_SPACING = 23


class TreeLayout:
    """Each leaf has a column of its own, so the space below it is free for its samples."""

    def __init__(self, tree: Node, X: pd.DataFrame, min_width: float, top: float, level_height: float) -> None:
        self.nodes = _list_nodes(tree, X)
        leaves = [path for path, node in self.nodes.items() if node.is_leaf]
        self.width = max(min_width, MIN_LEAF_WIDTH * len(leaves))
        self.depth = max(map(len, leaves))
        leaf_width = self.width / len(leaves)
        self.positions: dict[NodePath, Point] = {}
        self._free_widths: dict[NodePath, float] = {}
        for path, node in reversed(self.nodes.items()):
            columns = [index for index, leaf in enumerate(leaves) if is_within(leaf, path)]
            left, right = leaf_width * columns[0], leaf_width * (columns[-1] + 1)
            child_xs = [self.positions[(*path, branch)][0] for branch in node.children] or [left, right]
            x = (child_xs[0] + child_xs[-1]) / 2
            self.positions[path] = x, top + level_height * len(path)
            self._free_widths[path] = 2 * min(x - left, right - x)

    def get_sample_positions(self, path: NodePath, count: int, row_height: float = SAMPLE_SPACING) -> list[Point]:
        """Centred rows below the node."""
        x, y = self.positions[path]
        column_count = max(1, int(self._free_widths[path] / SAMPLE_SPACING))
        positions = []
        for index in range(count):
            row, column = divmod(index, column_count)
            row_length = min(column_count, count - row * column_count)
            positions.append((x + (column - (row_length - 1) / 2) * SAMPLE_SPACING, y + 28 + row * row_height))
        return positions

    def render_edge(self, path: NodePath, color: str = GREY, width: float = 1.2, **attributes: Any) -> str:
        """From the parent to the node at `path`: across, then down through the branch's label."""
        (parent_x, parent_y), (x, y) = self.positions[path[:-1]], self.positions[path]
        turn_y = parent_y + NODE_HEIGHT / 2 + 10
        points = [(parent_x, parent_y + NODE_HEIGHT / 2), (parent_x, turn_y), (x, turn_y), (x, y - NODE_HEIGHT / 2)]
        label_y = (turn_y + y - NODE_HEIGHT / 2) / 2
        return render_group(
            0,
            0,
            render_line(points, color, width, stroke_linejoin="round"),
            render_rect(x - 8, label_y - 8, 16, 16, BACKGROUND),
            render_text(x, label_y, path[-1], 12),
            **attributes,
        )

    def render_node(
        self, path: NodePath, text: str, color: str = GREY, rounded: bool = False, **attributes: Any
    ) -> str:
        """`attributes` may have `stroke`, `stroke_width` and `stroke_dasharray` for the outline."""
        width = max(36, 13 * width_in_ems(text) + 14)
        outline: dict[str, Any] = {"stroke": color}
        outline |= {name: attributes.pop(name) for name in list(attributes) if name.startswith("stroke")}
        box = (-width / 2, -NODE_HEIGHT / 2, width, NODE_HEIGHT)
        shape = render_rect(*box, color, 0.3 if rounded else 0.13, rx=13 if rounded else 3, **outline)
        return render_group(*self.positions[path], shape, render_text(0, 0, text), **attributes)

    def render_decided_node(
        self, path: NodePath, colors: dict[Any, str], highlighted: bool = False, **attributes: Any
    ) -> str:
        """A leaf with its class, or an inner node with its attribute."""
        node = self.nodes[path]
        attributes |= {"stroke": RED, "stroke_width": 2.5} if highlighted else {}
        if node.is_leaf:
            return self.render_node(path, str(node.label), get_label_color(node, colors), rounded=True, **attributes)
        return self.render_node(path, f"{node.attribute} = ?", **attributes)

    def partition_rows(self, X: pd.DataFrame) -> dict[NodePath, list[int]]:
        """The positions in `X` of the rows that satisfy every condition on each node's path."""
        rows = {(): list(range(len(X)))}
        for path in list(self.nodes)[1:]:
            values = X[self.nodes[path[:-1]].attribute].tolist()
            rows[path] = [row for row in rows[path[:-1]] if values[row] == path[-1]]
        return rows


def is_within(path: NodePath, ancestor: NodePath) -> bool:
    return path[: len(ancestor)] == ancestor


def get_label_color(node: Node, colors: dict[Any, str]) -> str:
    """Compares strings, because a wrong answer's label may be unhashable."""
    return next((color for label, color in colors.items() if str(label) == str(node.label)), GREY)


def find_deepest_paths(rows: dict[NodePath, list[int]], paths: Sequence[NodePath]) -> dict[NodePath, list[int]]:
    """Assigns each row to the deepest of `paths` that has it. `paths` are in pre-order."""
    row_paths = {row: path for path in paths for row in rows[path]}
    return {path: [row for row in rows[path] if row_paths[row] == path] for path in paths}


def _list_nodes(tree: Node, X: pd.DataFrame) -> dict[NodePath, Node]:
    """In pre-order. Unlike `Node.walk`, it validates each node before descending."""
    nodes: dict[NodePath, Node] = {}
    stack: list[tuple[NodePath, Any]] = [((), tree)]
    while stack:
        path, node = stack.pop()
        location = f"分支“{' → '.join(map(str, path))}”" if path else "根结点"
        if not isinstance(node, Node) or not isinstance(node.children, dict):
            raise FigureError(f"{location}应当是一个 Node，它的 children 是字典。请先让建树的函数通过 check。")
        if node.children and (node.threshold is not None or str(node.attribute) not in map(str, X.columns)):
            raise FigureError(f"{location}的 attribute 是 {node.attribute!r}，它应当是 X 中一个离散属性的列名。")
        nodes[path] = node
        if len(nodes) > MAX_NODE_COUNT:
            raise FigureError(f"这棵树的结点超过了 {MAX_NODE_COUNT} 个，请换一棵小一些的。")
        stack += [((*path, branch), child) for branch, child in reversed(node.children.items())]
    return nodes
