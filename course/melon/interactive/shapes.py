"""SVG markup for the figures. A shape with a `key` is one element in every frame, so the player animates it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from melon.node import Node
from melon.rendering.picture import GREY, ORANGE, escape_text, width_in_ems

WIDTH = 780
# player.css replaces both colours with the JupyterLab theme's.
FOREGROUND, BACKGROUND = "currentColor", "#FFF"
MELON_RADIUS = 11
CLASS_NAMES = {"是": "好", "否": "坏"}

Point = tuple[float, float]


def render_element(tag: str, *children: str, key: object = None, **attributes: Any) -> str:
    """`children` are markup. `_` in an attribute's name becomes `-`, and a value of None omits the attribute."""
    rendered_attributes = "".join(
        f' {name.replace("_", "-")}="{escape_text(f"{round(value, 2):g}" if isinstance(value, float) else value)}"'
        for name, value in {"data_key": key, **attributes}.items()
        if value is not None
    )
    return f"<{tag}{rendered_attributes}>{''.join(children)}</{tag}>"


def render_group(x: float, y: float, *children: str, scale: float = 1, **attributes: Any) -> str:
    return render_element("g", *children, transform=f"translate({x:.1f} {y:.1f}) scale({scale:.3g})", **attributes)


def render_text(
    x: float,
    y: float,
    text: object,
    size: float = 13,
    anchor: str = "middle",
    bold: bool = False,
    muted: bool = False,
    halo: bool = False,
    **attributes: Any,
) -> str:
    """`y` is the vertical centre. `halo` keeps the text legible on top of a line."""
    style = {"font_size": size, "text_anchor": anchor, "font_weight": "bold" if bold else None}
    style |= {"fill_opacity": 0.7} if muted else {}
    style |= (
        {"stroke": BACKGROUND, "stroke_width": 4, "stroke_linejoin": "round", "paint_order": "stroke"} if halo else {}
    )
    return render_element("text", escape_text(text), x=x, y=y + 0.36 * size, **style | attributes)


def render_rect(
    x: float, y: float, width: float, height: float, fill: str, opacity: float = 1, **attributes: Any
) -> str:
    """A negative `width` or `height` extends the rectangle to the left or upward."""
    box = {"x": min(x, x + width), "y": min(y, y + height), "width": abs(width), "height": abs(height)}
    return render_element("rect", **box, fill=fill, fill_opacity=opacity, **attributes)


def render_line(
    points: Iterable[Point], color: str = GREY, width: float = 1, dashed: bool = False, **attributes: Any
) -> str:
    coordinates = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    stroke = {"stroke": color, "stroke_width": width, "stroke_dasharray": "5 4" if dashed else None}
    return render_element("polyline", points=coordinates, fill="none", **stroke, **attributes)


def render_circle(x: float, y: float, radius: float, fill: str, **attributes: Any) -> str:
    return render_element("circle", cx=x, cy=y, r=radius, fill=fill, **attributes)


def render_melon(x: float, y: float, color: str, text: object = "", *extras: str, **attributes: Any) -> str:
    """Bad melons are square, so that the class does not depend on colour alone. `extras` move with the melon."""
    is_square = color == ORANGE
    radius = MELON_RADIUS - is_square
    body = render_rect(
        -radius, -radius, 2 * radius, 2 * radius, color, rx=4 if is_square else radius, stroke=BACKGROUND
    )
    number = render_text(0, 0, text, 11.5, bold=True, fill="#222" if is_square else "white")
    return render_group(x, y, body, number, *extras, **attributes)


def render_legend(right: float, y: float, colors: dict[Any, str]) -> list[str]:
    shapes = []
    for label, color in reversed(colors.items()):
        name = f"{CLASS_NAMES[label]}瓜" if label in CLASS_NAMES else str(label)
        right -= 12 * width_in_ems(name)
        shapes += [render_melon(right - 11, y, color, scale=0.6), render_text(right, y, name, 12, "start")]
        right -= 32
    return shapes


def format_counts(labels: Iterable[Any]) -> str:
    counts = Counter(labels)
    if counts.keys() <= CLASS_NAMES.keys():
        return " ".join(f"{counts[label]} {name}" for label, name in CLASS_NAMES.items())
    return Node(None, dict(counts)).counts()


def format_number(value: float) -> str:
    """Three decimals, never "-0.000", and short for a wrong answer's huge value."""
    return f"{round(value, 3) + 0.0:.3f}" if abs(value) < 1e4 else f"{value:.2g}"
