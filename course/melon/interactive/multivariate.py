"""第 7 课可以操作的图。"""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from melon.interactive.chart import Chart, Scale, fit_scale
from melon.interactive.player import Frame, build_player
from melon.interactive.results import FigureError, compute_numbers, interactive_figure
from melon.interactive.shapes import (
    FOREGROUND,
    format_number,
    render_circle,
    render_element,
    render_legend,
    render_line,
    render_melon,
    render_rect,
    render_text,
)
from melon.rendering.picture import BLUE, GREEN, ORANGE, PINK, RED, Picture, class_colors

# Takes A, t, beta and ridge.
VectorFunction = Callable[[list[list[float]], list[int], list[float], float], Sequence[float]]
NEWTON, DESCENT = "牛顿法", "梯度下降"
SHOWN_ITERATIONS = {NEWTON: range(7), DESCENT: (*range(7), 10, 15, 20, 30, 50, 100, 200, 500)}
CURVE_COLORS = {NEWTON: BLUE, DESCENT: PINK}
CONTOUR_PROBABILITIES = (0.5, 0.6, 0.7, 0.8, 0.9)
# In pixels: farther than any corner of the plot.
MAX_OFFSET = 400


@interactive_figure
def explore_descent(
    X: pd.DataFrame,
    y: pd.Series,
    logistic_gradient: VectorFunction,
    newton_step: VectorFunction,
    ridge: float = 0.0001,
    learning_rate: float = 0.3,
) -> Picture:
    """从 β = 0 出发，一步一步看牛顿法和梯度下降怎样移动分类边界。X 有两列；learning_rate 是梯度下降的步长。"""
    if X.shape[1] != 2:
        raise FigureError(f"X 有 {X.shape[1]} 列，平面上只能画两个属性。")
    design = np.column_stack([X.to_numpy(dtype=float), np.ones(len(X))])
    targets = (y == "是").to_numpy(dtype=int)

    def evaluate_at(function: VectorFunction, beta: np.ndarray) -> np.ndarray:
        return np.array(compute_numbers(function, design.tolist(), targets.tolist(), beta.tolist(), ridge, length=3))

    def compute_loss(beta: np.ndarray) -> float:
        z = design @ beta
        return float(np.sum(np.logaddexp(0, z) - targets * z) + ridge / 2 * beta @ beta)

    betas = {NEWTON: [np.zeros(3)], DESCENT: [np.zeros(3)]}
    for _ in range(SHOWN_ITERATIONS[NEWTON][-1]):
        betas[NEWTON].append(evaluate_at(newton_step, betas[NEWTON][-1]))
    for _ in range(SHOWN_ITERATIONS[DESCENT][-1]):
        betas[DESCENT].append(betas[DESCENT][-1] - learning_rate * evaluate_at(logistic_gradient, betas[DESCENT][-1]))
    losses = {method: {i: compute_loss(betas[method][i]) for i in SHOWN_ITERATIONS[method]} for method in betas}

    plane = Chart(fit_scale(design[:, 0], 46, 396, 0.09), fit_scale(design[:, 1], 316, 36, 0.09))
    loss_chart = Chart(
        Scale(0, math.log1p(SHOWN_ITERATIONS[DESCENT][-1]), 480, 756),
        fit_scale((loss for curve in losses.values() for loss in curve.values()), 316, 36, 0.1),
    )
    colors = class_colors(y)
    background = [
        *plane.render_axes(str(X.columns[0]), str(X.columns[1])),
        *render_legend(396, 16, colors),
        render_circle(204, 16, 7, "none", stroke=RED, stroke_width=2),
        render_text(216, 16, "分错", 12, "start"),
        *_render_loss_curves(loss_chart, losses),
    ]
    positions = [plane.get_point(*point) for point in design[:, :2]]
    melons = [
        render_melon(*positions[row], colors[label], row + 1, key=f"melon-{row + 1}", scale=0.9)
        for row, label in enumerate(y)
    ]

    def build_frame(method: str, iteration: int) -> Frame:
        beta, loss = betas[method][iteration], losses[method][iteration]
        wrong_rows = np.flatnonzero(((design @ beta > 0) != targets) & beta.any())
        shapes = [
            _render_probabilities(plane, beta),
            *background,
            *melons,
            *(render_circle(*positions[row], 14.5, "none", stroke=RED, stroke_width=2) for row in wrong_rows),
            loss_chart.render_marker(math.log1p(iteration), loss, format_number(loss), "loss"),
        ]
        outcome = f"分错 {len(wrong_rows)} 个瓜" if beta.any() else "每个瓜是好瓜的概率都是 0.5，还没有边界"
        beta_text = ", ".join(map(format_number, beta))
        caption = f"{method}第 {iteration} 步：β = ({beta_text})，损失 {format_number(loss)}，{outcome}。"
        return Frame(shapes, caption, f"第 {iteration} 步")

    return build_player(
        "对率回归怎样找到这条线",
        "点 → 走一步，也可以按方向键；底色越深，模型越有把握",
        {method: [build_frame(method, iteration) for iteration in SHOWN_ITERATIONS[method]] for method in betas},
        362,
        option_label="方法",
        slider_label="迭代",
        static_state=(0, -1),
    )


def _render_loss_curves(chart: Chart, losses: dict[str, dict[int, float]]) -> list[str]:
    ticks = {math.log1p(iteration): str(iteration) for iteration in (0, 1, 2, 5, 10, 20, 50, 100, 200, 500)}
    shapes = chart.render_axes("步数（对数刻度）", "损失", ticks)
    for index, (method, curve) in enumerate(losses.items()):
        shapes += chart.render_curve(((math.log1p(i), loss) for i, loss in curve.items()), CURVE_COLORS[method])
        shapes.append(render_line([(580 + 90 * index, 16), (600 + 90 * index, 16)], CURVE_COLORS[method], 3))
        shapes.append(render_text(605 + 90 * index, 16, method, 12, "start"))
    return shapes


def _render_probabilities(plane: Chart, beta: np.ndarray) -> str:
    """Translucent half-planes, in coordinates rotated so that z grows along the x axis. The nested <svg> clips them."""
    x, y = plane.x, plane.y
    width, height = x.end - x.start, y.start - y.end
    slope_x, slope_y = beta[0] * (x.high - x.low) / width, -beta[1] * (y.high - y.low) / height
    center_z = beta @ [(x.low + x.high) / 2, (y.low + y.high) / 2, 1]

    def get_offset(z: float) -> float:
        return float(np.clip((z - center_z) / (math.hypot(slope_x, slope_y) or 1e-12), -MAX_OFFSET, MAX_OFFSET))

    shapes = [
        render_rect(
            get_offset(sign * math.log(p / (1 - p))), -MAX_OFFSET, sign * 2 * MAX_OFFSET, 2 * MAX_OFFSET, color, 0.08
        )
        for sign, color in ((1, GREEN), (-1, ORANGE))
        for p in CONTOUR_PROBABILITIES
    ]
    shapes.append(render_rect(get_offset(0) - 1, -MAX_OFFSET, 2, 2 * MAX_OFFSET, FOREGROUND))
    transform = f"translate({width / 2} {height / 2}) rotate({math.degrees(math.atan2(slope_y, slope_x)):.2f})"
    field = render_element("g", *shapes, transform=transform, opacity=int(beta.any()))
    return render_element("svg", field, x=x.start, y=y.end, width=width, height=height, key="boundary")
