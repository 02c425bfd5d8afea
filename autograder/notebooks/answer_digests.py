"""Identifies the answer that each gradable cell of an autograded notebook refers to."""

import json
from collections.abc import Sequence

from autograder.io.digest import compute_digest
from autograder.notebooks.cells import CellRole, RawCell, find_defined_names, get_cell_role, get_nbgrader_metadata


def compute_answer_digests(cells: Sequence[RawCell]) -> dict[str, str]:
    """grade_id -> a digest that changes with the student's answer, but not with the teacher's prose or points."""
    cells_by_id = {metadata["grade_id"]: cell for cell in cells if (metadata := get_nbgrader_metadata(cell))}
    solutions = {name: cell for name, cell in cells_by_id.items() if get_nbgrader_metadata(cell).get("solution")}
    digests = {name: _hash_answer(cell) for name, cell in solutions.items()}
    code_digests = [digests[name] for name, cell in sorted(solutions.items()) if cell["cell_type"] == "code"]
    all_code_digest = compute_digest("".join(code_digests).encode())
    for name, cell in solutions.items():
        if get_cell_role(cell) is CellRole.ANSWER and name not in find_defined_names(cell["source"]):
            digests[name] = all_code_digest  # the function shares a cell with another answer
    for name, cell in cells_by_id.items():
        is_exercise_cell = get_cell_role(cell) in (CellRole.CHECK, CellRole.SCORE)
        digests.setdefault(name, digests[name.rpartition("_")[0]] if is_exercise_cell else all_code_digest)
    return digests


def _hash_answer(cell: RawCell) -> str:
    source = cell["source"].rstrip() if cell["cell_type"] == "code" else "".join(cell["source"].split())
    return compute_digest(json.dumps([source, cell.get("attachments") or {}], sort_keys=True).encode())
