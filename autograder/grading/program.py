"""The code that Restart and Run All executes in a student's lesson notebook, in the student's order."""

import ast
import functools
import re
from dataclasses import dataclass

from autograder.notebooks.cells import STUDY_AID_ROLES, CellRole, get_cell_role
from autograder.notebooks.master import Master
from autograder.notebooks.submitted_notebook import Cell, SubmittedNotebook
from melon.study.quiz import normalize_body

IDENTITY = re.compile(r'学号 *= *"[^"\\\n]*"\n姓名 *= *"[^"\\\n]*"')


@dataclass
class Program:
    cells: list[str]
    # The same, with each unedited demonstration reduced to its imports and functions.
    fast_cells: list[str]
    # The restored answers in the master's order, which run after the notebook.
    answers: list[str]


def build_program(master: Master, submitted_notebook: SubmittedNotebook, answers: list[str]) -> Program:
    roles = {cell["source"].strip(): get_cell_role(cell) for cell in master.cells if cell["cell_type"] == "code"}
    # They run again with the answers, in case the student's editor let them be changed.
    provided = [source for source, role in roles.items() if role is CellRole.PROVIDED]
    program, is_at_start = Program([], [], [*provided, *answers]), True
    for cell in submitted_notebook.cells:
        code = _get_code(cell)
        if cell.kind != "code" or not (source := code.strip()):
            continue
        role = roles.get(source)
        # The worker has already run the setup cell.
        if role in (CellRole.SCORE, *STUDY_AID_ROLES) or (role is CellRole.SETUP and is_at_start):
            continue
        is_at_start = is_at_start and bool(IDENTITY.fullmatch(source))
        program.cells.append(code)
        program.fast_cells.append(_extract_definitions(source) if role is CellRole.DEMONSTRATION else code)
    return program


def _get_code(cell: Cell) -> str:
    """A quiz cell binds no name, so only one that may call `check` can affect a score."""
    return cell.quiz_source if "check" in normalize_body(cell.quiz_source) else cell.source


@functools.cache
def _extract_definitions(demonstration: str) -> str:
    try:
        statements = ast.parse(demonstration).body
    except SyntaxError:  # it has a magic
        return demonstration
    definitions = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    return "\n".join(ast.unparse(statement) for statement in statements if isinstance(statement, definitions))
