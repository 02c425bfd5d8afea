"""What every picture shares: one palette, and SVG whose text the browser sets in its own fonts."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

# Okabe and Ito's colour-blind-safe palette.
GREEN, ORANGE, BLUE, PINK, SKY, RED, YELLOW = PALETTE = (
    "#009E73", "#E69F00", "#0072B2", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442",
)  # fmt: skip
GREY = "#8A8F98"
FONTS = "'Microsoft YaHei', 'PingFang SC', 'Noto Sans CJK SC', sans-serif"


@dataclass(frozen=True, repr=False)
class Picture:
    """一幅图。把它放在单元格的最后一行就会显示。"""

    svg: str | None
    text: str = "<图>"

    def _repr_svg_(self) -> str | None:
        return self.svg

    def __repr__(self) -> str:
        return self.text


def class_colors(labels: Iterable[Any]) -> dict[Any, str]:
    """A colour for each class; good melons are always green and bad ones orange."""
    present = set(labels) - {None}
    for pair in (("是", "否"), ("yes", "no")):
        if present <= set(pair):
            return dict(zip(pair, PALETTE, strict=False))
    return {label: PALETTE[i % len(PALETTE)] for i, label in enumerate(sorted(present, key=str))}


def width_in_ems(text: str) -> float:
    """An upper estimate that needs no font, as the machine may have none for Chinese."""
    return sum(1.0 if unicodedata.east_asian_width(char) in "WFA" else 0.6 for char in text)


def escape_text(text: object) -> str:
    """For SVG content or an attribute. XML has no escape for most control characters, so they become spaces."""
    return escape("".join(char if char.isprintable() else " " for char in str(text)))
