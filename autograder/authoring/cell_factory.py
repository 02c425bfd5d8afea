"""Creates the cells of a master notebook, with their Jupyter, nbgrader and xigua metadata."""

import re
from typing import Any

from nbformat import NotebookNode, from_dict, v4

from autograder.notebooks.cells import CellRole

# Lessons have one sentence to a line, and Markdown would show each break as a space.
SENTENCE_BREAK = re.compile(r"(?<=[。？！；：，])\n(?=[^\s\-*>|#$\d]|\$[^$]|\d+[^\d.])")
LOCKED: dict[str, Any] = {"deletable": False, "editable": False}


def create_prose_cell(source: str, role: CellRole = CellRole.NONE, **options: Any) -> NotebookNode:
    metadata = LOCKED | ({"xigua": {"role": role.value, **options}} if role else {})
    return v4.new_markdown_cell(SENTENCE_BREAK.sub("", source), metadata=from_dict(metadata))


def create_code_cell(source: str, role: CellRole, editable: bool = False, **options: Any) -> NotebookNode:
    """Protected in Jupyter but unknown to nbgrader, which forbids adding its cells once work is in."""
    metadata = ({"deletable": False} if editable else LOCKED) | {"xigua": {"role": role.value, **options}}
    return v4.new_code_cell(source, metadata=from_dict(metadata))


def create_graded_cell(
    source: str, role: CellRole, grade_id: str, points: float | None = None, **options: Any
) -> NotebookNode:
    is_solution = role in (CellRole.ANSWER, CellRole.QUESTION)
    nbgrader_metadata = {
        "grade": points is not None,
        "grade_id": grade_id,
        "locked": not is_solution,
        "schema_version": 3,
        "solution": is_solution,
        "task": False,
    } | ({} if points is None else {"points": points})
    create_cell = v4.new_markdown_cell if role is CellRole.QUESTION else v4.new_code_cell
    metadata = {"xigua": {"role": role.value, **options}, "nbgrader": nbgrader_metadata}
    return create_cell(source, metadata=from_dict(metadata))
