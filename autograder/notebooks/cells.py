"""Accessors for a notebook's cells in their JSON form."""

import functools
import json
import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any

DEFINITION = re.compile(r"^[ \t]*(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*lambda\b", re.MULTILINE)
HIDDEN_TESTS = re.compile(r"^.*BEGIN HIDDEN TESTS[\s\S]*?END HIDDEN TESTS.*\n?", re.MULTILINE)
# Placeholders that a notebook released under another config has: nbgrader's default, and our former one.
OTHER_TEXT_STUBS = ("YOUR ANSWER HERE", "（双击这里，写下你的回答）")
RawCell = dict[str, Any]


class CellRole(StrEnum):
    """The values are stored in cell metadata, as `xigua.role`."""

    NONE = ""
    ANSWER = "answer"
    CHECK = "check"
    SCORE = "score"
    QUESTION = "question"
    IDENTITY = "identity"
    SETUP = "setup"
    DEMONSTRATION = "demonstration"
    PROVIDED = "provided"
    QUIZ = "quiz"
    HINTS = "hints"
    OPTIONAL = "optional"
    # The line that gives a written question's points.
    POINTS = "points"
    CARRY_CALL = "carry_call"
    SUMMARY = "summary"


# Code cells that help the student and are no part of the submitted work.
STUDY_AID_ROLES = (CellRole.QUIZ, CellRole.CARRY_CALL, CellRole.SUMMARY)


@functools.lru_cache(maxsize=64)
def find_defined_names(source: str) -> frozenset[str]:
    """Uses a regular expression, so that a cell with a syntax error still counts."""
    return frozenset(function or variable for function, variable in DEFINITION.findall(source))


def get_cell_role(cell: RawCell) -> CellRole:
    return CellRole(cell["metadata"].get("xigua", {}).get("role", ""))


def get_nbgrader_metadata(cell: RawCell) -> dict[str, Any]:
    return dict(cell["metadata"].get("nbgrader", {}))


def get_exercise_references(cells: Iterable[RawCell]) -> dict[str, str]:
    """Function name -> "LESSON/FUNCTION", in notebook order."""
    answer_cells = (cell for cell in cells if get_cell_role(cell) is CellRole.ANSWER)
    return {get_nbgrader_metadata(cell)["grade_id"]: cell["metadata"]["xigua"]["exercise"] for cell in answer_cells}


def read_notebook(path: Path) -> dict[str, Any]:
    notebook: dict[str, Any] = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook
