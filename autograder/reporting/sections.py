"""The titles and prompts that pages show for a master's items."""

import re
from dataclasses import dataclass
from typing import Any

from autograder.notebooks.cells import CellRole, get_cell_role
from autograder.notebooks.master import Item, ItemKind, Master
from autograder.storage.assignment import Assignment


@dataclass
class Section:
    item: Item
    title: str
    # The exercise's formula, or the written question.
    prompt: str
    # The pictures in `prompt`.
    attachments: dict[str, Any]


def get_title(master: Master) -> str:
    headings = (re.match(r"# (.+)", cell["source"]) for cell in master.cells if cell["cell_type"] == "markdown")
    return next((heading[1] for heading in headings if heading), master.name)


def get_assignment_title(assignment: Assignment) -> str:
    return get_title(assignment.masters[0]) if len(assignment.masters) == 1 else assignment.name


def build_section(master: Master, item: Item) -> Section:
    if item.kind not in (ItemKind.EXERCISE, ItemKind.MANUAL):
        return Section(item, "", "", {})
    start = max((other.cell_index + 1 for other in master.items if other.cell_index < item.cell_index), default=0)
    cells = [cell for cell in master.cells[start : item.cell_index] if cell["cell_type"] == "markdown"]
    # A page gives the points itself, and an exercise's formula is not in its hints or optional reading.
    omitted_roles = (CellRole.POINTS, CellRole.HINTS, *([CellRole.OPTIONAL] if item.automatic else []))
    cells = [cell for cell in cells if get_cell_role(cell) not in omitted_roles]
    *before, text = re.split(r"^#{1,3} (.+)$", "\n\n".join(cell["source"] for cell in cells), flags=re.MULTILINE)
    title = before[-1].replace("`", "") if before else ""
    if item.kind is ItemKind.MANUAL:
        attachments = {name: bundle for cell in cells for name, bundle in cell.get("attachments", {}).items()}
        return Section(item, title, text.strip(), attachments)
    formulas = re.findall(r"\$\$.+?\$\$", text, re.DOTALL)
    return Section(
        item, title, next((formula for formula in formulas if r"\tag" in formula), "".join(formulas[:1])), {}
    )
