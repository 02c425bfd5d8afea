"""Packs precomputed frames into one cell output: a static image, and a script that replaces it with the player."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from melon.interactive.shapes import (
    BACKGROUND,
    FOREGROUND,
    WIDTH,
    render_element,
    render_group,
    render_rect,
    render_text,
)
from melon.rendering.picture import FONTS, Picture, escape_text, width_in_ems

# The index of an option, and of a step among that option's frames.
State = tuple[int, int]


@dataclass(frozen=True)
class Frame:
    shapes: Sequence[str]
    caption: str
    slider_text: str = ""
    # Dragging over a shape with `data-drag` selects the frame with the nearest `drag_x`.
    drag_x: float | None = None


@dataclass(frozen=True, repr=False)
class InteractivePicture(Picture):
    """一幅可以操作的图。把它放在单元格的最后一行就会显示。"""

    html: str = ""

    def _repr_html_(self) -> str:
        return self.html


def build_player(
    title: str,
    hint: str,
    frames: Mapping[str, Sequence[Frame]],
    height: float,
    width: float = WIDTH,
    option_label: str = "",
    slider_label: str = "",
    initial_state: State = (0, 0),
    static_state: State | None = None,
) -> InteractivePicture:
    """`frames` has the steps of each option. Without its label, a control is omitted.

    Clicking a shape with `data-goto="OPTION,STEP"` selects that state.
    """
    shape_indexes: dict[str, int] = {}
    options = [
        {
            "name": name,
            "frames": [
                {
                    "shapes": [shape_indexes.setdefault(shape, len(shape_indexes)) for shape in frame.shapes],
                    "caption": frame.caption,
                    "sliderText": frame.slider_text,
                    "dragX": frame.drag_x,
                }
                for frame in steps
            ],
        }
        for name, steps in frames.items()
    ]
    data = {
        "title": title,
        "hint": hint,
        "width": width,
        "height": height,
        "optionLabel": option_label,
        "sliderLabel": slider_label,
        "initialState": initial_state,
        "options": options,
        "shapes": list(shape_indexes),
        "css": _read_asset("player.css").replace("FONTS", FONTS),
    }
    # Students submit their outputs. Compression makes them ten times smaller, and base64 cannot end the script.
    payload = base64.b64encode(zlib.compress(json.dumps(data, ensure_ascii=False).encode(errors="replace"))).decode()
    option_index, step_index = static_state or initial_state
    static_frame = list(frames.values())[option_index][step_index]
    svg = _render_static_svg(title, static_frame, width, height)
    description = f"{title}：{static_frame.caption}"
    # In an untrusted notebook, JupyterLab removes scripts and inline SVG, but keeps an image with a data URI.
    html = (
        f'<div><img src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"'
        f' alt="{escape_text(description)}" style="max-width:100%">'
        "<p>这是静态图。在 JupyterLab 里重新运行这一格，就可以动手操作。</p></div>"
        f'<script>{{\n{_read_asset("player.js")}startPlayer(document.currentScript, "{payload}");\n}}</script>'
    )
    return InteractivePicture(svg, f"<{description}>", html)


def _render_static_svg(title: str, frame: Frame, width: float, height: float) -> str:
    total_height = height + 68
    caption_size = min(14, (width - 24) / width_in_ems(frame.caption))
    return render_element(
        "svg",
        render_rect(0, 0, width, total_height, BACKGROUND),
        render_text(12, 18, title, 15, "start", bold=True),
        render_group(0, 34, *frame.shapes),
        render_text(12, total_height - 18, frame.caption, caption_size, "start"),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:g} {total_height:g}",
        width=WIDTH,
        height=total_height * WIDTH / width,
        font_family=FONTS,
        color="#222",
        fill=FOREGROUND,
    )


def _read_asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
