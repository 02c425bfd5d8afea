"""Builds the nodes of the book's trees, whose classes are 是 and 否."""

from copy import deepcopy

from melon.node import Node


def create_node(
    label: str,
    good: float,
    bad: float,
    attribute: str | None = None,
    threshold: float | None = None,
    /,
    **children: Node,
) -> Node:
    """`good` and `bad` are the class weights. `children` are copied, so that trees can share a subtree."""
    weights = {name: weight for name, weight in (("是", good), ("否", bad)) if weight}
    return Node(label, dict(weights), attribute, threshold, deepcopy(children))
