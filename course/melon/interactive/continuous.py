"""第 5 课可以操作的图。"""

from collections.abc import Callable, Sequence
from itertools import count

import pandas as pd

from melon.interactive.chart import Chart, Scale, fit_scale
from melon.interactive.player import Frame, build_player
from melon.interactive.results import compute_number, compute_numbers, interactive_figure
from melon.interactive.shapes import (
    BACKGROUND,
    MELON_RADIUS,
    Point,
    format_counts,
    format_number,
    render_circle,
    render_group,
    render_legend,
    render_line,
    render_melon,
    render_rect,
    render_text,
)
from melon.rendering.picture import BLUE, GREY, RED, SKY, Picture, class_colors

LEFT, RIGHT = 50, 750
BAND_TOP, NUMBER_LINE_Y, CHART_BOTTOM = 50, 146, 318


@interactive_figure
def explore_threshold(
    X: pd.DataFrame,
    y: pd.Series,
    candidate_thresholds: Callable[[pd.Series], Sequence[float]],
    entropy: Callable[[pd.Series], float],
    info_gain: Callable[[pd.Series, pd.Series], float],
) -> Picture:
    """在数轴上拖动划分点，看两侧的信息熵和信息增益怎样变。X 的每一列都是连续属性。"""
    X, y = X.reset_index(drop=True), y.reset_index(drop=True)
    frames = {}
    gains_by_state: dict[tuple[int, int], float] = {}
    for option_index, (name, x) in enumerate(X.items()):
        thresholds = sorted(set(compute_numbers(candidate_thresholds, x)))
        gains = [compute_number(info_gain, x <= threshold, y) for threshold in thresholds]
        chart = Chart(fit_scale([*x, *thresholds], LEFT, RIGHT, 0.04), fit_scale([0, 0.4, *gains], CHART_BOTTOM, 200))
        background = [*chart.render_axes(str(name), "信息增益"), *render_legend(RIGHT, 351, class_colors(y))]
        for threshold, gain in zip(thresholds, gains, strict=True):
            # The gain is constant between two neighbouring values, so the curve is a step function.
            low, high = max(x[x <= threshold], default=threshold), min(x[x > threshold], default=threshold)
            step_left, step_top = chart.get_point(low, gain)
            background += [
                render_rect(step_left, step_top, chart.x(high) - step_left, chart.y(0) - step_top, BLUE, 0.15),
                render_line([(step_left, step_top), chart.get_point(high, gain)], BLUE, 2),
                render_circle(*chart.get_point(threshold, gain), 3, BLUE),
            ]
        foreground = [*_render_samples(x, y, chart.x), render_rect(0, 0, 780, 335, BACKGROUND, 0, data_drag="")]
        steps = []
        for threshold, gain in zip(thresholds, gains, strict=True):
            sides = [y[mask].reset_index(drop=True) for mask in (x <= threshold, x > threshold)]
            summaries = [f"{format_counts(s)}，信息熵 {format_number(compute_number(entropy, s))}" for s in sides]
            shapes = [
                *background,
                *_render_threshold(chart.x(threshold), f"{threshold:.6g}", summaries),
                chart.render_marker(threshold, gain, format_number(gain), "gain"),
                *foreground,
            ]
            remark = "，没有比它更大的了" if gain > max(gains) - 1e-6 else ""
            caption = (
                f"{name} ≤ {threshold:.6g}：左侧 {len(sides[0])} 个瓜，右侧 {len(sides[1])} 个，"
                f"信息增益是 {format_number(gain)}{remark}。"
            )
            steps.append(Frame(shapes, caption, f"{threshold:.6g}", chart.x(threshold)))
        frames[str(name)] = steps
        gains_by_state |= {(option_index, step_index): gain for step_index, gain in enumerate(gains)}
    return build_player(
        "划分点该放在哪里",
        "左右拖动红线，也可以按 ← → 和 ↑ ↓",
        frames,
        366,
        option_label="属性",
        slider_label="划分点",
        initial_state=(0, len(next(iter(frames.values()))) // 2),
        static_state=max(gains_by_state, key=gains_by_state.__getitem__),
    )


def _render_samples(x: pd.Series, y: pd.Series, scale: Scale) -> list[str]:
    """Samples that would overlap are stacked, each with a stem down to its value."""
    colors, diameter = class_colors(y), 2 * MELON_RADIUS + 1
    positions: dict[int, Point] = {}
    for row, value in x.sort_values().items():
        occupied_ys = {other_y for other_x, other_y in positions.values() if scale(value) - other_x < diameter}
        positions[row] = scale(value), next(y for y in count(NUMBER_LINE_Y - 19, -diameter) if y not in occupied_ys)
    return [
        render_line([(LEFT, NUMBER_LINE_Y), (RIGHT, NUMBER_LINE_Y)]),
        *(render_line([position, (position[0], NUMBER_LINE_Y)]) for position in positions.values()),
        *(render_melon(*positions[row], colors[y[row]], row + 1, key=f"melon-{row + 1}") for row in x.index),
    ]


def _render_threshold(x: float, label: str, summaries: Sequence[str]) -> list[str]:
    band_height = NUMBER_LINE_Y - BAND_TOP
    handle = [
        render_line([(0, BAND_TOP), (0, CHART_BOTTOM)], RED, 2),
        render_rect(-42, BAND_TOP - 20, 84, 22, RED, rx=11),
        render_text(0, BAND_TOP - 9, f"‹ {label} ›", bold=True, fill="white"),
    ]
    return [
        render_rect(LEFT, BAND_TOP, x - LEFT, band_height, SKY, 0.2, key="left-band"),
        render_rect(x, BAND_TOP, RIGHT - x, band_height, GREY, 0.13, key="right-band"),
        render_text(LEFT, 14, f"左侧：{summaries[0]}", anchor="start", key="left-summary"),
        render_text(RIGHT, 14, f"右侧：{summaries[1]}", anchor="end", key="right-summary"),
        render_group(x, 0, *handle, key="threshold"),
    ]
