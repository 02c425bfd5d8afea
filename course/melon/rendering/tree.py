"""Renders a tree as SVG. Graphviz lays out empty boxes and we add the text, so no font has to be installed."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from melon.rendering.picture import FONTS, GREY, RED, class_colors, escape_text, width_in_ems

MAX_NODES = 200
MAX_LABEL = 80
POINTS_PER_INCH = 72


class TreeNode(Protocol):
    """The part of `melon.Node` that rendering reads. `Node` imports this module, and not the reverse."""

    label: Any
    weights: dict[Any, float]
    threshold: float | None

    @property
    def is_leaf(self) -> bool: ...
    def walk(self) -> Iterator[tuple[tuple[Any, ...], "TreeNode"]]: ...
    def tested(self) -> str: ...
    def condition(self, branch: Any) -> str: ...
    def counts(self) -> str: ...


def render_tree_svg(tree: TreeNode, path: Sequence[Any] | None = None, title: str = "") -> str | None:
    """None, so that Jupyter shows the text form, without Graphviz or for a tree too big to read."""
    try:
        import pygraphviz
    except ImportError:
        return None
    nodes = dict(tree.walk())
    if len(nodes) > MAX_NODES:
        return None
    names = {node_path: f"n{index}" for index, node_path in enumerate(nodes)}
    colors = class_colors(label for node in nodes.values() for label in (node.label, *node.weights))
    graph = pygraphviz.AGraph(directed=True, ordering="out", nodesep=0.18, ranksep=0.22, pad=0.15, size="8.5,99")
    graph.node_attr.update(label="", shape="box", fixedsize="true", height=0.5)
    if title:
        graph.add_node("title", style="invis", width=_estimate_width(title, 13) / POINTS_PER_INCH, height=0.1)
        graph.add_edge("title", "n0", style="invis", minlen=1)
    for node_path, node in nodes.items():
        on_path = path is not None and tuple(path[: len(node_path)]) == node_path
        pen = {"color": RED, "penwidth": 1.8} if on_path else {"color": "#6B7280"}
        graph.add_node(
            names[node_path],
            width=(max(_estimate_width(_format_heading(node), 12), _estimate_width(node.counts(), 9), 24) + 14)
            / POINTS_PER_INCH,
            style="rounded,filled" if node.is_leaf else "filled",
            fillcolor=colors.get(node.label, GREY) + "55" if node.is_leaf else "#F3F4F6",
            **pen | ({"penwidth": 3.5} if on_path and len(path or ()) == len(node_path) else {}),
        )
        if node_path:
            spacer = _make_spacer(_format_branch(nodes[node_path[:-1]], node_path[-1]), 10)
            graph.add_edge(names[node_path[:-1]], names[node_path], label=spacer, arrowsize=0.6, **pen)
    graph.layout("dot")

    texts = [_render_text(graph.get_node("title").attr["pos"], title, 13)] if title else []
    for node_path, node in nodes.items():
        centre = graph.get_node(names[node_path]).attr["pos"]
        texts += [
            _render_text(centre, _format_heading(node), 12, rise=6.5),
            _render_text(centre, node.counts(), 9, rise=-8.5),
        ]
        if node_path:
            label_position = graph.get_edge(names[node_path[:-1]], names[node_path]).attr["lp"]
            texts.append(_render_text(label_position, _format_branch(nodes[node_path[:-1]], node_path[-1]), 10))
    svg = graph.draw(format="svg").decode("utf-8")
    shapes, _, end = svg[svg.index("<svg") :].rpartition("</g>")
    return f'{shapes}<g font-family="{FONTS}" text-anchor="middle">{"".join(texts)}</g></g>{end}'


def _format_heading(node: TreeNode) -> str:
    if node.is_leaf:
        return str(node.label)
    return f"{node.tested()} = ?" if node.threshold is None else f"{node.condition('<=')} ?"


def _format_branch(parent: TreeNode, branch: Any) -> str:
    return "≤" if parent.threshold is not None and branch == "<=" else str(branch)


def _estimate_width(text: str, size: int) -> float:
    return width_in_ems(text[:MAX_LABEL]) * size


def _make_spacer(text: str, size: int) -> str:
    cell = f'<TD WIDTH="{_estimate_width(text, size) + 6:.0f}" HEIGHT="14"></TD>'
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>{cell}</TR></TABLE>>'


def _render_text(position: str, text: str, size: int, rise: float = 0) -> str:
    x, y = map(float, position.split(","))
    escaped_text = escape_text(text[:MAX_LABEL])
    return f'<text x="{x:.1f}" y="{size * 0.36 - y - rise:.1f}" font-size="{size}">{escaped_text}</text>'
