"""Expands a lesson's Markdown into an nbgrader master notebook."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import jupytext
import yaml
from nbformat import NotebookNode, v4

from autograder.authoring import graded_cells, study_aids
from autograder.authoring.cell_factory import create_code_cell, create_prose_cell
from autograder.authoring.name_check import list_bound_names
from autograder.authoring.provided import create_provided_cell
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.notebooks.cells import CellRole, find_defined_names, get_cell_role
from autograder.storage.cases import load_registry
from autograder.storage.course import Course

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
IDENTITY = '学号 = ""\n姓名 = ""'
CHECKER_CALL = re.compile(r"melon\.Checker\((?:\"[^\"\n]*\"|'[^'\n]*')?\)")
CONTINUE_ON_ERROR_TAG = "raises-exception"
FUNCTION_KEYS = ("exercise", "carry", "provided")
# The build adds these by itself, and earlier releases did not.
GENERATED_ROLES = (CellRole.POINTS, CellRole.CARRY_CALL, CellRole.SUMMARY)


def read_lesson(course: Course, lesson: str) -> NotebookNode:
    text = course.get_lesson_path(lesson).read_text(encoding="utf-8-sig")
    document = jupytext.reads(text, "md")
    if document.cells and document.cells[0].cell_type == "raw":  # the front matter
        document.metadata.update(yaml.safe_load(document.cells.pop(0).source.strip("-\n")))
    return document


def get_reference(lesson: str, options: NotebookNode) -> str:
    """The "LESSON/FUNCTION" of an `exercise`, `carry` or `provided` fence; "" for any other cell."""
    reference = next((str(options[key]) for key in FUNCTION_KEYS if key in options), "")
    return reference if "/" in reference or not reference else f"{lesson}/{reference}"


def build_master_notebook(course: Course, lesson: str) -> NotebookNode:
    document = read_lesson(course, lesson)
    cells = _LessonExpander(course, lesson, document).expand_cells()
    _validate_cell_names(cells)
    seen: Counter[str] = Counter()
    for cell in cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id", cell.source)
        seen[name] += 1
        cell.id = _hash_json([lesson, name, seen[name]])
    metadata = {"lesson": lesson, "packages": document.metadata.get("xigua", {}).get("packages", [])}
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "xigua": metadata})
    notebook.metadata.xigua.built = compute_content_digest(notebook)
    return notebook


def compute_content_digest(notebook: NotebookNode) -> str:
    """Covers what a teacher might edit manually, but not what merely running the notebook changes."""
    return _hash_json(
        [
            [cell.cell_type, cell.source, float(cell.metadata.get("nbgrader", {}).get("points", 0))]
            for cell in notebook.cells
            # A master that was edited under an earlier release must still match its unchanged lesson.
            if cell.source.strip()
            and graded_cells.CRITERIA_TAG not in cell.metadata.get("tags", [])
            and get_cell_role(cell) not in GENERATED_ROLES
        ]
    )


class _LessonExpander:
    def __init__(self, course: Course, lesson: str, document: NotebookNode) -> None:
        self._lesson, self._sources, self._registry = lesson, document.cells, load_registry(course)
        self._cells: list[NotebookNode] = []

    def expand_cells(self) -> list[NotebookNode]:
        for source in self._sources:
            self._cells.extend(list(self._expand_cell(source)))
        if any("melon.Checker(" in cell.source for cell in select_cells(self._cells, CellRole.SETUP)):
            self._cells.append(create_code_cell(study_aids.SUMMARY, CellRole.SUMMARY))
        for cell in self._cells:
            # Nothing below can work if the setup cell fails, so only there does Run All stop.
            if cell.cell_type == "code" and get_cell_role(cell) is not CellRole.SETUP:
                cell.metadata.tags = [CONTINUE_ON_ERROR_TAG]
        return self._cells

    def _expand_cell(self, cell: NotebookNode) -> Iterator[NotebookNode]:
        options = cell.metadata
        if reference := get_reference(self._lesson, options):
            yield from self._expand_function(cell, reference)
        elif "question" in options:
            yield from graded_cells.create_question_cells(cell)
        elif "quiz" in options:
            yield study_aids.create_quiz_cell(cell)
        elif "hints" in options:
            yield study_aids.create_hints_cell(cell)
        elif "optional" in options:
            yield study_aids.create_optional_cell(cell)
        elif "identity" in options:
            yield create_code_cell(IDENTITY, CellRole.IDENTITY, editable=True)
        elif "setup" in options:
            # A copied or renamed lesson still has its old name here.
            call = f"melon.Checker({json.dumps(self._lesson, ensure_ascii=False)})"
            yield create_code_cell(CHECKER_CALL.sub(lambda _match: call, cell.source), CellRole.SETUP)
        elif cell.cell_type == "code":
            yield create_code_cell(cell.source, CellRole.DEMONSTRATION)
        elif cell.source.strip():
            yield create_prose_cell(cell.source)

    def _expand_function(self, cell: NotebookNode, reference: str) -> Iterator[NotebookNode]:
        exercise = self._registry.get_exercise(reference)
        if "provided" in cell.metadata:
            yield create_provided_cell(exercise.answer, reference, cell.source, self._list_defined_names())
        elif "carry" in cell.metadata:
            if not select_cells(self._cells, CellRole.CARRY_CALL):
                yield create_code_cell(study_aids.CARRY_CALL, CellRole.CARRY_CALL, editable=True)
            yield from graded_cells.create_answer_cells(exercise, reference)
        else:
            yield graded_cells.create_criteria_cell(exercise, with_policy=not select_cells(self._cells, CellRole.SCORE))
            yield from graded_cells.create_answer_cells(exercise, reference)
            yield graded_cells.create_scoring_cell(self._lesson, exercise.name, cell.metadata)

    def _list_defined_names(self) -> set[str]:
        """Includes the functions of later fences, so that no provided cell gives away an exercise."""
        references = (get_reference(self._lesson, source.metadata) for source in self._sources)
        earlier_cells = select_cells(self._cells, CellRole.SETUP, CellRole.PROVIDED)
        return {r.rpartition("/")[2] for r in references} | list_bound_names(cell.source for cell in earlier_cells)


def select_cells(cells: list[NotebookNode], *roles: CellRole) -> list[NotebookNode]:
    return [cell for cell in cells if get_cell_role(cell) in roles]


def _validate_cell_names(cells: list[NotebookNode]) -> None:
    grade_ids = [cell.metadata.nbgrader.grade_id for cell in cells if "nbgrader" in cell.metadata]
    provided = [name for cell in select_cells(cells, CellRole.PROVIDED) for name in _list_top_level_functions(cell)]
    quizzes = [cell.metadata.xigua.name for cell in select_cells(cells, CellRole.QUIZ)]
    for names in ([*grade_ids, *provided], quizzes):
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise XiguaError(_("{name} occurs more than once.").format(name=repeated[0]))
    for cell in select_cells(cells, CellRole.HINTS):
        if (name := str(cell.metadata.xigua.name).rpartition("/")[2]) not in grade_ids:
            raise XiguaError(_("There are hints for {name}, but no such exercise.").format(name=name))


def _list_top_level_functions(cell: NotebookNode) -> list[str]:
    return sorted(find_defined_names(cell.source) & list_bound_names([cell.source]))


def _hash_json(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
