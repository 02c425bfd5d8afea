"""Lays out samples in one row, grouped by an attribute's value."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from melon.interactive.shapes import MELON_RADIUS, render_melon
from melon.rendering.picture import class_colors


@dataclass(frozen=True)
class Subset:
    value: Any
    # Indexed by the row's position in the whole table.
    labels: pd.Series
    left: float
    width: float

    @property
    def center(self) -> float:
        return self.left + self.width / 2


def layout_subsets(
    x: pd.Series, y: pd.Series, left: float, width: float, sample_width: float, sort: bool = False
) -> list[Subset]:
    """Each subset's width is proportional to its size, and the row is centred in `width`."""
    groups = list(y.reset_index(drop=True).groupby(x.to_numpy(), sort=sort, dropna=False))
    sample_width = min(sample_width, width / len(y))
    free_width = width - sample_width * len(y)
    gap = min(sample_width, free_width / max(1, len(groups) - 1))
    left += (free_width - gap * (len(groups) - 1)) / 2
    subsets = []
    for value, labels in groups:
        subsets.append(Subset(value, labels, left, sample_width * len(labels)))
        left += subsets[-1].width + gap
    return subsets


def render_samples(subsets: list[Subset], y: pd.Series, center_y: float) -> list[str]:
    """In the table's order, which is the same in every frame. Within a subset, each class stays together."""
    colors = class_colors(y)
    shapes = {}
    for subset in subsets:
        sample_width = subset.width / len(subset.labels)
        scale = min(1, sample_width / (2 * MELON_RADIUS))
        rows = sorted(subset.labels.items(), key=lambda row: list(colors).index(row[1]))
        for position, (row, label) in enumerate(rows):
            x = subset.left + (position + 0.5) * sample_width
            shapes[row] = render_melon(x, center_y, colors[label], row + 1, key=f"melon-{row + 1}", scale=scale)
    return [shapes[row] for row in sorted(shapes)]
