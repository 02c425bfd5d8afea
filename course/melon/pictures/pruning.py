"""第 4 课的图。"""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy

from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from melon.given.pruning import NUMBERED
from melon.node import Node
from melon.pictures.canvas import picture
from melon.pictures.graph import draw_tree
from melon.rendering.picture import BLUE, GREY, RED, SKY, Picture


def numbered_tree(tree: Node, title: str = "") -> Picture:
    """画图 4.5 或它剪枝后的树，给内部结点标上书里的编号。"""
    shown = deepcopy(tree)
    marks = {path: "①②③④⑤⑥"[number - 1] for number, path in NUMBERED.items()}
    for path, node in shown.walk():
        if path in marks and not node.is_leaf:
            node.attribute = f"{marks[path]} {node.attribute}"
    return draw_tree(shown, title=title)


@picture
def accuracy_steps(steps: Mapping[str, float], title: str = "") -> Figure:
    """每次尝试一根横条。第一根是起点；超过此前最高精度的尝试被采纳。"""
    scores = [float(score) for score in steps.values()]
    colors = [SKY] + [BLUE if score > max(scores[:i]) + 1e-6 else GREY for i, score in enumerate(scores) if i]
    figure = Figure(figsize=(6.6, 1.3 + 0.36 * len(scores)))
    axes = figure.subplots()
    bars = axes.barh(list(steps), scores, color=colors)
    axes.bar_label(bars, [f"{score:.1%}" for score in scores], padding=4)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(0, 1), xlabel="整棵树的验证集精度", title=title)
    meanings = {SKY: "起点", BLUE: "提高了，采纳", GREY: "没提高，撤回"}
    figure.legend([Patch(color=color) for color in meanings], meanings.values(), loc="outside lower center", ncols=3)
    return figure


@picture
def accuracy_dots(scores: Mapping[str, Sequence[float]], roots: Sequence[str], size: int = 7) -> Figure:
    """每种做法一栏，每棵树一个点，颜色表示根结点的属性。size 是验证集的样本数。"""
    colors = dict(zip(dict.fromkeys(roots), (RED, BLUE), strict=False))
    figure = Figure(figsize=(2.7 * len(scores), 3.2))
    panels = figure.subplots(1, len(scores), sharey=True, squeeze=False)[0]
    for axes, (name, values) in zip(panels, scores.items(), strict=True):
        dot_counts: Counter[int] = Counter()
        for value, root in zip(values, roots, strict=True):
            correct_count = round(float(value) * size)
            dot_counts[correct_count] += 1
            axes.plot(correct_count, dot_counts[correct_count], "o", color=colors[root], markersize=9)
        axes.set(title=name, xlim=(-0.6, size + 0.6), xticks=range(size + 1), yticks=[])
        axes.set_xlabel(f"{size} 个验证样本中判对的个数")
        axes.spines["left"].set_visible(False)
    keys = [panels[0].scatter([], [], s=70, color=color) for color in colors.values()]
    figure.legend(keys, [f"根结点是{root}" for root in colors], loc="outside lower center", ncols=2)
    return figure
