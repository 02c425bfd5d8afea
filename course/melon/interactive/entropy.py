"""第 1 课可以操作的图。"""

from collections.abc import Callable

import pandas as pd

from melon.interactive.chart import Chart, Scale, fit_scale
from melon.interactive.player import Frame, build_player
from melon.interactive.results import compute_number, interactive_figure
from melon.interactive.shapes import (
    BACKGROUND,
    FOREGROUND,
    format_counts,
    format_number,
    render_element,
    render_legend,
    render_line,
    render_melon,
    render_rect,
    render_text,
)
from melon.interactive.subsets import Subset, layout_subsets, render_samples
from melon.rendering.picture import BLUE, GREEN, GREY, ORANGE, Picture, class_colors

Impurity = Callable[[pd.Series], float]
Score = Callable[[pd.Series, pd.Series], float]
BASKET_SIZE = 17


@interactive_figure
def explore_entropy(entropy: Impurity) -> Picture:
    """改变一筐瓜里好瓜的个数，看信息熵怎样变。"""
    baskets = [pd.Series(["是"] * n + ["否"] * (BASKET_SIZE - n), dtype=object) for n in range(BASKET_SIZE + 1)]
    values = [compute_number(entropy, basket) for basket in baskets]
    chart = Chart(Scale(0, BASKET_SIZE, 370, 750), fit_scale([0, 1, *values], 220, 46))
    background = [
        *chart.render_axes("好瓜的个数", "信息熵（比特）", {n: str(n) for n in range(BASKET_SIZE + 1)}),
        *chart.render_curve(enumerate(values)),
    ]
    drag_area = render_rect(350, 20, 420, 225, BACKGROUND, 0, data_drag="")
    frames = []
    for good_count, (basket, value) in enumerate(zip(baskets, values, strict=True)):
        caption = f"{format_counts(basket)}，信息熵是 {format_number(value)}。"
        if good_count in (0, BASKET_SIZE):
            caption += "整筐是同一类，不用猜。"
        else:
            change = values[good_count + 1] - value
            effect = (
                f"会{'增加' if change > 0 else '减少'} {format_number(abs(change))}" if round(change, 3) else "不变"
            )
            caption += f"再把一个坏瓜换成好瓜，它{effect}。"
        marker = chart.render_marker(good_count, value, format_number(value), "entropy")
        shapes = [*background, *_render_basket(good_count), marker, drag_area]
        frames.append(Frame(shapes, caption, f"{good_count} 个", chart.x(good_count)))
    return build_player(
        "一筐瓜的信息熵",
        "拖动滑块或红点，也可以按 ← →",
        {"": frames},
        268,
        slider_label="好瓜",
        initial_state=(0, 3),
        static_state=(0, 8),
    )


def _render_basket(good_count: int) -> list[str]:
    left, width = 20, 280
    shapes = [render_rect(left, 26, width, 156, GREY, 0.12, rx=14)]
    slots = [(row, column + row % 2 / 2) for row in range(3) for column in range(6 - row % 2)]
    for index, (row, column) in enumerate(sorted(slots, key=lambda slot: slot[1])):
        color = GREEN if index < good_count else ORANGE
        shapes.append(render_melon(left + 32 + 43 * column, 60 + 44 * row, color, key=f"melon-{index}", scale=1.55))
    good_width = width * good_count / BASKET_SIZE
    return [
        *shapes,
        render_rect(left, 200, good_width, 14, GREEN, key="good-share"),
        render_rect(left + good_width, 200, width - good_width, 14, ORANGE, key="bad-share"),
        render_text(left, 232, f"好瓜 {good_count}/{BASKET_SIZE}", anchor="start"),
        render_text(left + width, 232, f"坏瓜 {BASKET_SIZE - good_count}/{BASKET_SIZE}", anchor="end"),
    ]


@interactive_figure
def explore_gain(X: pd.DataFrame, y: pd.Series, entropy: Impurity, info_gain: Score) -> Picture:
    """选一个属性，看瓜怎样分堆，信息熵又下降了多少。"""
    X, y = X.reset_index(drop=True), y.reset_index(drop=True)
    gains = {str(name): compute_number(info_gain, X[name], y) for name in X}
    columns = {"不划分": pd.Series("全部的瓜", index=y.index), **{str(name): X[name] for name in X}}
    partitions = {name: layout_subsets(x, y, 16, 520, 27) for name, x in columns.items()}
    entropies = {
        name: [compute_number(entropy, subset.labels.reset_index(drop=True)) for subset in subsets]
        for name, subsets in partitions.items()
    }
    total_entropy = entropies["不划分"][0]
    scale = fit_scale([0, 1, *(value for values in entropies.values() for value in values)], 262, 132)
    background = [
        render_line([(16, scale(0)), (536, scale(0))]),
        render_text(16, 308, "柱宽是样本数，灰柱的高是信息熵，蓝色是划分后下降的部分。", 12, "start", muted=True),
        *render_legend(764, 308, class_colors(y)),
    ]
    reference_line = [
        render_line([(16, scale(total_entropy)), (536, scale(total_entropy))], FOREGROUND, dashed=True),
        render_text(536, scale(total_entropy) - 12, f"划分前 {format_number(total_entropy)}", 12, "end", halo=True),
    ]
    frames = {}
    for name, subsets in partitions.items():
        shapes = [*background, *_render_ranking(gains, name)]
        for index, (subset, value) in enumerate(zip(subsets, entropies[name], strict=True)):
            shapes += _render_subset(subset, index, value, total_entropy, scale, len(y))
        caption = f"还没有划分：{format_counts(y)}，信息熵是 {format_number(total_entropy)}。选一个属性试试。"
        if name in gains:
            entropy_list = "、".join(map(format_number, entropies[name]))
            caption = f"按{name}分成 {len(subsets)} 个子集，信息熵依次是 {entropy_list}；"
            caption += f"信息增益是 {format_number(gains[name])}。"
        frames[name] = [Frame([*shapes, *reference_line, *render_samples(subsets, y, 72)], caption)]
    return build_player(
        "按一个属性划分",
        "点一个属性，也可以按 ← →",
        frames,
        326,
        option_label="属性",
        static_state=(1 + list(gains.values()).index(max(gains.values())), 0),
    )


def _render_subset(
    subset: Subset, index: int, value: float, total_entropy: float, scale: Scale, sample_count: int
) -> list[str]:
    left, width, center = subset.left, subset.width, subset.center
    decrease_height = min(0, scale(total_entropy) - scale(value))
    shapes = [
        render_rect(left - 2, 54, width + 4, 36, GREY, 0.15, rx=10, key=f"subset-{index}"),
        render_rect(left, scale(0), width, scale(value) - scale(0), GREY, 0.45, key=f"entropy-{index}"),
        render_rect(left, scale(value), width, decrease_height, BLUE, 0.55, key=f"decrease-{index}"),
        render_text(center, 20, subset.value, 14, bold=True),
    ]
    if len(subset.labels) > 1:  # a single sample's column is too narrow for these labels
        shapes += [
            render_text(center, 40, format_counts(subset.labels), 12, muted=True),
            render_text(center, scale(0) - 13, format_number(value), bold=True),
            render_text(center, 278, f"权重 {len(subset.labels)}/{sample_count}", 12, muted=True),
        ]
    return shapes


def _render_ranking(gains: dict[str, float], selected_name: str) -> list[str]:
    scale = fit_scale([0, *gains.values()], 622, 722)
    row_height = min(38, 240 / len(gains))
    shapes = [render_text(580, 20, "信息增益", 14, "start", bold=True)]
    for rank, name in enumerate(sorted(gains, key=gains.__getitem__, reverse=True)):
        center_y, is_selected = 58 + rank * row_height, name == selected_name
        bar_width = scale(gains[name]) - scale(0)
        row = [
            render_rect(576, center_y - row_height / 2, 196, row_height, BACKGROUND, 0),
            render_text(580, center_y, name, anchor="start", bold=is_selected),
            render_rect(
                scale(0), center_y - 9, bar_width, 18, BLUE if is_selected else GREY, 1 if is_selected else 0.45
            ),
            render_text(scale(max(0, gains[name])) + 6, center_y, format_number(gains[name]), 13, "start", is_selected),
        ]
        shapes.append(render_element("g", *row, key=f"rank-{rank}", data_goto=f"{1 + list(gains).index(name)},0"))
    return shapes
