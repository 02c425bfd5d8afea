"""What the lessons' matplotlib pictures share: the style, the conversion to a Picture, and common chart parts."""

import contextlib
import functools
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ParamSpec
from unittest.mock import patch

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from melon.rendering.picture import FONTS, PALETTE, Picture

P = ParamSpec("P")
ONE_EM_WIDE = "@"
CLASS_MARKERS = "oXs^"

STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "melon",
    "font.family": "DejaVu Sans",
    "font.size": 10.5,
    "text.parse_math": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11.5,
    "legend.frameon": False,
    "figure.figsize": (6.6, 3.4),
    "figure.constrained_layout.use": True,
}


def picture(draw: Callable[P, Figure]) -> Callable[P, Picture]:
    @functools.wraps(draw)
    def render(*args: P.args, **kwargs: P.kwargs) -> Picture:
        svg = io.StringIO()
        with matplotlib.rc_context(STYLE), _measure_chinese_at_full_width():
            figure = draw(*args, **kwargs)
            figure.savefig(svg, format="svg", bbox_inches="tight", pad_inches=0.25, metadata={"Date": None})
        return Picture(svg.getvalue().replace("'DejaVu Sans'", FONTS))

    return render


def draw_bars(axes: Axes, names: Iterable[str], values: Iterable[float], color: str | list[str]) -> None:
    """Horizontal bars from top to bottom, each labelled with its value."""
    axes.bar_label(axes.barh(list(names), list(values), color=color), fmt="%.3f", padding=4)
    axes.invert_yaxis()
    axes.margins(x=0.12)


def finish_dot_plot(figure: Figure, target: Any, colors: dict[Any, str]) -> None:
    """For pictures with one dot for each sample: no frames, and a key to the classes."""
    for axes in figure.axes:
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
    keys = [figure.axes[-1].scatter([], [], s=90, c=color) for color in colors.values()]
    figure.legend(keys, [f"{target}：{label}" for label in colors], loc="outside lower center", ncols=3)


@contextlib.contextmanager
def _measure_chinese_at_full_width() -> Iterator[None]:
    """matplotlib only measures the text, in a font with no Chinese; the browser draws it, and has the glyphs."""
    measure = RendererSVG.get_text_width_height_descent

    def measure_full_width(renderer: RendererSVG, text: str, *args: Any, **kwargs: Any) -> Any:
        return measure(renderer, re.sub("[\u2460-\u24ff\u2e80-\uffef]", ONE_EM_WIDE, text), *args, **kwargs)

    with patch.object(RendererSVG, "get_text_width_height_descent", measure_full_width), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r"Glyph \d+ .* missing from")
        yield
