"""Linear scales and axes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from melon.interactive.shapes import (
    BACKGROUND,
    Point,
    render_circle,
    render_group,
    render_line,
    render_rect,
    render_text,
)
from melon.rendering.picture import BLUE, RED, width_in_ems


@dataclass(frozen=True)
class Scale:
    """Maps the values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low or 1) * (self.end - self.start)

    def list_ticks(self, max_count: int = 5) -> dict[float, str]:
        """Multiples of a round step, with their labels."""
        span = self.high - self.low or 1
        magnitude = 10.0 ** int(f"{span / max_count:e}".partition("e")[2])
        step = next(factor * magnitude for factor in (1, 2, 5, 10, 20) if span / (factor * magnitude) < max_count)
        values = (index * step for index in range(int(self.low / step) - 1, int(self.high / step) + 2))
        return {value: f"{value:g}" for value in values if self.low - 1e-9 <= value <= self.high + 1e-9}


def fit_scale(values: Iterable[float], start: float, end: float, padding: float = 0) -> Scale:
    """`padding` is a share of the range of `values`, added at both ends."""
    values = list(values)
    margin = padding * (max(values) - min(values))
    return Scale(min(values) - margin, max(values) + margin, start, end)


@dataclass(frozen=True)
class Chart:
    x: Scale
    y: Scale

    def get_point(self, x: float, y: float) -> Point:
        return self.x(x), self.y(y)

    def render_axes(self, x_title: str, y_title: str, x_ticks: Mapping[float, str] | None = None) -> list[str]:
        left, right, bottom = self.x.start, self.x.end, self.y.start
        shapes = [
            render_line([(left, bottom), (right, bottom)]),
            render_text((left + right) / 2, bottom + 33, x_title, 12, muted=True),
            render_text(left - 24, self.y.end - 20, y_title, 13, "start", bold=True),
        ]
        for value, label in self.y.list_ticks(6).items():
            shapes.append(render_line([(left, self.y(value)), (right, self.y(value))], opacity=0.2))
            shapes.append(render_text(left - 8, self.y(value), label, 11, "end", muted=True))
        for value, label in (x_ticks or self.x.list_ticks(8)).items():
            shapes.append(render_line([(self.x(value), bottom), (self.x(value), bottom + 4)]))
            shapes.append(render_text(self.x(value), bottom + 14, label, 11, muted=True))
        return shapes

    def render_curve(self, values: Iterable[Point], color: str = BLUE) -> list[str]:
        points = [self.get_point(*value) for value in values]
        return [render_line(points, color, 2), *(render_circle(*point, 2.6, color) for point in points)]

    def render_marker(self, x: float, y: float, label: str, key: str, label_x: float = 0) -> str:
        """The current point of a curve. `label_x` shifts the label off a steep curve."""
        width = 13 * width_in_ems(label) + 4
        text = render_rect(-width / 2, -27, width, 15, BACKGROUND, 0.9, rx=4) + render_text(0, -19, label, bold=True)
        return render_group(*self.get_point(x, y), render_circle(0, 0, 6, RED), render_group(label_x, 0, text), key=key)
