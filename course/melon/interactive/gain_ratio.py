"""第 2 课可以操作的图。"""

from collections.abc import Callable, Iterator
from random import Random

import pandas as pd

from melon.interactive.chart import Chart, Scale, fit_scale
from melon.interactive.player import Frame, build_player
from melon.interactive.results import compute_number, interactive_figure
from melon.interactive.shapes import (
    FOREGROUND,
    format_number,
    render_legend,
    render_line,
    render_rect,
    render_text,
)
from melon.interactive.subsets import layout_subsets, render_samples
from melon.rendering.picture import GREY, Picture, class_colors

Score = Callable[[pd.Series, pd.Series], float]
# Each shuffle costs 51 calls of the student's functions: over half a second with pandas.
SHUFFLE_SEEDS = {"第 1 次": 1, "第 2 次": 2}
# 1 where a larger score is better, and -1 where a smaller one is.
DIRECTIONS = {"信息增益": 1, "增益率": 1, "基尼指数": -1}


@interactive_figure
def explore_criteria(x: pd.Series, y: pd.Series, info_gain: Score, gain_ratio: Score, gini_index: Score) -> Picture:
    """让一个随机属性的取值越来越多，看它在三种准则下能不能胜过真正的属性 x。"""
    x, y = x.reset_index(drop=True), y.reset_index(drop=True)
    criteria = dict(zip(DIRECTIONS, (info_gain, gain_ratio, gini_index), strict=True))
    baselines = {name: compute_number(score, x, y) for name, score in criteria.items()}
    columns = {option: list(_generate_random_columns(len(y), seed)) for option, seed in SHUFFLE_SEEDS.items()}
    scores = {
        name: {
            option: [compute_number(score, column.sort_index(), y) for column in columns[option]] for option in columns
        }
        for name, score in criteria.items()
    }
    charts, background = {}, render_legend(764, 16, class_colors(y))
    for index, name in enumerate(criteria):
        all_scores = [0, baselines[name], *(value for values in scores[name].values() for value in values)]
        chart = charts[name] = Chart(
            Scale(1, len(y), 44 + 258 * index, 238 + 258 * index), fit_scale(all_scores, 282, 142)
        )
        title = f"{name}（越{'大' if DIRECTIONS[name] > 0 else '小'}越好）"
        baseline_y = chart.y(baselines[name])
        background += [
            *chart.render_axes("取值个数", "", {n: str(n) for n in range(1, len(y) + 1, 4)}),
            render_text(chart.x.start - 24, 104, title, anchor="start", bold=True),
            render_line([(chart.x.start, baseline_y), (chart.x.end, baseline_y)], FOREGROUND, dashed=True),
        ]

    def build_frame(option: str, step: int) -> Frame:
        shapes = [*background, *_render_partition(columns[option][step], y)]
        winning_criteria = []
        for name, chart in charts.items():
            values, baseline = scores[name][option], baselines[name]
            if DIRECTIONS[name] * (values[step] - baseline) > 1e-6:
                winning_criteria.append(name)
            # The label goes where the curve does not: it starts on the worse side, and ends near or past the line.
            label_y = chart.y(baseline) - 10 * DIRECTIONS[name]
            marker_shift = -18 * DIRECTIONS[name] if 2 < step < len(y) - 2 else 0
            shapes += [
                *chart.render_curve(enumerate(values, 1)),
                render_text(chart.x.start, label_y, f"{x.name} {format_number(baseline)}", 12, "start", halo=True),
                chart.render_marker(step + 1, values[step], format_number(values[step]), name, marker_shift),
            ]
        verdict = (
            f"按{'、'.join(winning_criteria)}，它胜过了{x.name}"
            if winning_criteria
            else f"三种准则下，它都没有胜过{x.name}"
        )
        remark = "，和“编号”一样" if step + 1 == len(y) else ""
        return Frame(shapes, f"随机属性有 {step + 1} 个取值{remark}：{verdict}。", f"{step + 1} 个")

    return build_player(
        "一个与好坏无关的属性，取值越来越多",
        "拖动滑块，也可以按 ← → 和 ↑ ↓",
        {option: [build_frame(option, step) for step in range(len(y))] for option in columns},
        328,
        option_label="随机分组",
        slider_label="取值",
        initial_state=(0, 1),
        static_state=(0, len(y) * 2 // 3),
    )


def _generate_random_columns(size: int, seed: int) -> Iterator[pd.Series]:
    """Columns with 1 to `size` values, in shuffled row order. Each halves the largest subset of the one before."""
    subsets = [Random(seed).sample(range(size), size)]
    for _ in range(size):
        yield pd.Series({row: value for value, rows in enumerate(subsets) for row in rows})
        index, rows = max(enumerate(subsets), key=lambda item: len(item[1]))
        subsets[index : index + 1] = rows[: len(rows) // 2], rows[len(rows) // 2 :]


def _render_partition(column: pd.Series, y: pd.Series) -> list[str]:
    subsets = layout_subsets(column.sort_index(), y, 20, 740, 28, sort=True)
    colors = class_colors(y)
    pure_count, shapes = 0, []
    for subset in subsets:
        is_pure = subset.labels.nunique() == 1
        pure_count += is_pure
        color = colors[subset.labels.iloc[0]] if is_pure else GREY
        outline = {"stroke": color if is_pure else None, "rx": 10}
        shapes.append(render_rect(subset.left - 3, 38, subset.width + 6, 36, color, 0.18, **outline))
    summary = render_text(20, 16, f"{len(subsets)} 个子集，其中 {pure_count} 个是纯的", anchor="start")
    return [summary, *shapes, *render_samples(subsets, y, 56)]
