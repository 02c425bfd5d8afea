"""A master notebook as the grader sees it: stubs in place of solutions, with the hidden tests."""

import functools
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from autograder.notebooks.cells import CellRole, RawCell, get_cell_role, get_exercise_references, get_nbgrader_metadata


class ItemKind(StrEnum):
    EXERCISE = auto()
    # An exercise of an earlier lesson, which has no points here.
    CARRIED = auto()
    TEST = auto()
    MANUAL = auto()
    # A solution cell that test cells grade.
    ANSWER = auto()


@dataclass(frozen=True)
class Item:
    """A cell that is graded or commented on, with its own column or section in the reports."""

    notebook: str
    name: str
    kind: ItemKind
    grade_id: str
    points: float
    cell_index: int
    written: bool

    @property
    def automatic(self) -> bool:
        return self.kind in (ItemKind.EXERCISE, ItemKind.TEST)


@dataclass
class Master:
    name: str
    notebook: dict[str, Any]

    @property
    def cells(self) -> list[RawCell]:
        cells: list[RawCell] = self.notebook["cells"]
        return cells

    @functools.cached_property
    def exercises(self) -> dict[str, str]:
        return get_exercise_references(self.cells)

    @functools.cached_property
    def items(self) -> list[Item]:
        points = {
            entry["grade_id"]: entry.get("points", 0) for entry in map(get_nbgrader_metadata, self.cells) if entry
        }
        items = []
        for cell_index, cell in enumerate(self.cells):
            metadata, role = get_nbgrader_metadata(cell), get_cell_role(cell)
            name = grade_id = metadata.get("grade_id", "")
            written = cell["cell_type"] != "code"
            if role is CellRole.ANSWER:
                is_scored = f"{name}_score" in points
                kind, grade_id = (ItemKind.EXERCISE, f"{name}_score") if is_scored else (ItemKind.CARRIED, "")
            elif role in (CellRole.CHECK, CellRole.SCORE):
                continue
            elif metadata.get("task") or (metadata.get("grade") and (metadata.get("solution") or written)):
                kind = ItemKind.MANUAL
            elif metadata.get("grade"):
                kind = ItemKind.TEST
            elif metadata.get("solution"):
                kind, grade_id = ItemKind.ANSWER, ""
            else:
                continue
            items.append(Item(self.name, name, kind, grade_id, float(points.get(grade_id, 0)), cell_index, written))
        return items
