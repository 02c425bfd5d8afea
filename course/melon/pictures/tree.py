"""第 3 课的图。"""

import math
from collections.abc import Callable, Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from melon.node import Node
from melon.pictures.canvas import draw_bars, picture
from melon.rendering.picture import BLUE, GREY, SKY

# A student's scores may be rounded, or differ in the last digits.
TIE_TOLERANCE = 0.002


@picture
def split_trace(tree: Node, X: pd.DataFrame, y: pd.Series, gain: Callable[[pd.Series, pd.Series], float]) -> Figure:
    """每个内部结点一幅小图：在落到这里的样本上，各个候选属性的信息增益。"""
    nodes = dict(tree.walk())

    def get_sort_key(path: tuple) -> list[int]:
        """The lesson refers to the panels by number, whatever order a student's branches are in."""
        return [list(X[nodes[path[:depth]].attribute]).index(value) for depth, value in enumerate(path)]

    inner_paths = sorted((path for path, node in nodes.items() if not node.is_leaf), key=get_sort_key)
    rows = max(1, math.ceil(len(inner_paths) / 2))
    figure = Figure(figsize=(8.2, 2.1 * rows + 0.4))
    for number, path in enumerate(inner_paths, 1):
        used_attributes = [nodes[path[:depth]].attribute for depth in range(len(path))]
        mask = (X[used_attributes] == list(path)).all(axis=1)
        part = X[mask].drop(columns=used_attributes).reset_index(drop=True)
        labels = y[mask].reset_index(drop=True)
        gains = {name: abs(float(gain(part[name], labels))) for name in part}
        chosen = nodes[path].attribute
        tied_names = [name for name in part if abs(gains[name] - gains[chosen]) <= TIE_TOLERANCE]
        colors = [BLUE if name == chosen else SKY if name in tied_names else GREY for name in part]
        axes = figure.add_subplot(rows, 2, number)
        draw_bars(axes, gains, gains.values(), colors)
        path_text = " → ".join(map(str, path)) or "根结点"
        axes.set_title(f"{number}. {path_text}（{nodes[path].counts()}）", loc="left", fontsize=10.5)
        axes.set(xlim=(0, 1.2 * max(1, *gains.values())), ylim=(X.shape[1] - 0.4, -0.6), xticks=[])
        axes.spines["bottom"].set_visible(False)
    keys = {"选中的属性": BLUE, "和它并列": SKY, "其余候选": GREY}
    figure.legend([Patch(color=color) for color in keys.values()], list(keys), loc="outside lower center", ncols=3)
    return figure


@picture
def depth_curves(correct: Mapping[str, Sequence[int]], total: int) -> Figure:
    """每种准则一条折线：max_depth 取 0、1、2……时，total 个训练样本中判对了几个。"""
    figure = Figure()
    axes = figure.subplots()
    axes.axhline(total, color=GREY, linestyle=":", linewidth=1)
    for (name, counts), style in zip(correct.items(), ("o-", "s--", "^:"), strict=False):
        axes.plot(counts, style, label=name)
    depths = range(max(map(len, correct.values())))
    lowest = min(min(counts) for counts in correct.values())
    axes.set(xlabel="max_depth", ylabel=f"{total} 个训练样本中判对的个数")
    axes.set(xticks=depths, yticks=range(lowest, total + 1))
    axes.legend(loc="lower right")
    return figure
