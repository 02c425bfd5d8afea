"""The picture of a tree that lessons draw."""

import importlib.util
from collections.abc import Sequence
from typing import Any

from melon.node import Node
from melon.rendering.picture import Picture
from melon.rendering.tree import render_tree_svg

MISSING_GRAPHVIZ = "\n（没有安装 pygraphviz，所以树显示成文字。这不影响做题和得分。）"


def draw_tree(tree: Node, path: Sequence[Any] | None = None, title: str = "") -> Picture:
    """画一棵树。path 是从根出发依次经过的分支，沿途的结点会被标出。"""
    note = "" if importlib.util.find_spec("pygraphviz") else MISSING_GRAPHVIZ
    return Picture(render_tree_svg(tree, path, title), repr(tree) + note)
