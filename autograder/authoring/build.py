"""Writes source/ and has nbgrader make release/ from it."""

import contextlib
import copy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.authoring.lesson import CHECKER_CALL, build_master_notebook, compute_content_digest, select_cells
from autograder.authoring.name_check import validate_names
from autograder.authoring.outline import build_outline
from autograder.authoring.release import generate_release
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.shell import quote_argument
from autograder.notebooks.cells import CellRole
from autograder.storage.cases import has_public_specs, load_public_spec, load_registry, save_public_specs
from autograder.storage.course import Course
from helpers.errors import ExerciseError
from melon.checking.calling import call_all
from melon.checking.grading import grade_exercise
from melon.checking.spec import Spec

EXECUTED_ROLES = (CellRole.SETUP, CellRole.PROVIDED, CellRole.ANSWER)


def build_lesson(course: Course, lesson: str, force: bool = False) -> None:
    write_master(course, lesson, force)
    generate_release(course, lesson)


def refresh_master(course: Course, lesson: str) -> None:
    """Like `write_master`, but a master that was edited manually is kept for as long as its lesson is unchanged."""
    path = course.get_lesson_notebook_path(lesson)
    if path.exists() and _differs_from_build(stored_master := _read_master(path)):
        with _prefix_errors(lesson):
            master = build_master_notebook(course, lesson)
            if is_lesson_unchanged(course, master, stored_master):
                specs = _load_specs(course, master, CellRole.ANSWER)
                save_public_specs(course, lesson, specs, build_outline(course, master))
                return
    write_master(course, lesson)


def is_lesson_unchanged(course: Course, master: NotebookNode, stored_master: NotebookNode) -> bool:
    """Whether `stored_master` was built from the same lesson as `master`. An upgrade may reword a built-in solution."""
    stored_sources = {cell.get("id"): cell.source for cell in stored_master.cells}
    registry, as_stored = load_registry(course), copy.deepcopy(master)
    for cell in select_cells(as_stored.cells, CellRole.ANSWER):
        if registry.get_exercise(cell.metadata.xigua.exercise).is_built_in:
            cell.source = stored_sources.get(cell.id, cell.source)
    return stored_master.metadata.get("xigua", {}).get("built") in map(compute_content_digest, (master, as_stored))


def write_master(course: Course, lesson: str, force: bool = False) -> None:
    course.validate_lesson_name(lesson)
    if lesson not in course.list_lessons():
        raise XiguaError(
            _("There is no course/{lesson}.md. Lessons: {names}.").format(
                lesson=lesson, names=", ".join(course.list_lessons())
            )
        )
    path = course.get_lesson_notebook_path(lesson)
    if path.exists() and not force and is_manually_edited(path):
        raise XiguaError(
            _(
                "source/{lesson}/{lesson}.ipynb was edited manually. Move the change into course/{lesson}.md, "
                "then run `xigua build {argument} --force`, which overwrites the notebook."
            ).format(lesson=lesson, argument=quote_argument(lesson))
        )
    with _prefix_errors(lesson):
        master = build_master_notebook(course, lesson)
        specs = _load_specs(course, master, CellRole.ANSWER)
        validate_names(master, {spec.name: spec for spec in specs})
        if force or not _is_validated(course, lesson, master, specs):
            _validate_solutions(master, specs, _load_specs(course, master, CellRole.PROVIDED))
    save_public_specs(course, lesson, specs, build_outline(course, master))
    write_atomically(path, nbformat.writes(master) + "\n")


@contextlib.contextmanager
def _prefix_errors(lesson: str) -> Iterator[None]:
    try:
        yield
    except (XiguaError, ExerciseError, LookupError) as error:
        raise XiguaError(f"course/{lesson}.md: {error}") from error


def _load_specs(course: Course, master: NotebookNode, role: CellRole) -> list[Spec]:
    return [load_public_spec(course, cell.metadata.xigua.exercise) for cell in select_cells(master.cells, role)]


def _read_master(path: Path) -> NotebookNode:
    return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)


def is_manually_edited(path: Path) -> bool:
    return _differs_from_build(_read_master(path))


def _differs_from_build(master: NotebookNode) -> bool:
    return bool(master.metadata.get("xigua", {}).get("built") != compute_content_digest(master))


def _is_validated(course: Course, lesson: str, master: NotebookNode, specs: list[Spec]) -> bool:
    """Whether the previous build had the same code and cases. Running them takes most of a rebuild."""
    path = course.get_lesson_notebook_path(lesson)
    if not path.exists() or not has_public_specs(course, lesson, specs):
        return False
    stored_code, code = (
        [(cell.metadata.xigua, cell.source) for cell in select_cells(notebook.cells, *EXECUTED_ROLES)]
        for notebook in (_read_master(path), master)
    )
    return stored_code == code


def _validate_solutions(master: NotebookNode, specs: list[Spec], provided_specs: list[Spec]) -> None:
    """Each reference solution must pass with only the names that a student has at that point."""
    by_name = {spec.name: spec for spec in specs}
    # The grader runs these two kinds of cell before any answer.
    preloaded: dict[str, Any] = {}
    for cell in select_cells(master.cells, CellRole.SETUP, CellRole.PROVIDED) if provided_specs else ():
        _execute_cell(cell, preloaded)
    namespace: dict[str, Any] = {}
    for cell in select_cells(master.cells, *EXECUTED_ROLES):
        _execute_cell(cell, namespace)
        if spec := by_name.get(cell.metadata.get("nbgrader", {}).get("grade_id")):
            _validate_function(spec, namespace)
    for spec in provided_specs:
        _validate_function(spec, namespace)


def _execute_cell(cell: NotebookNode, namespace: dict[str, Any]) -> None:
    try:
        exec(CHECKER_CALL.sub("None", cell.source), namespace)
    except Exception as error:
        raise XiguaError(f"{error!r} in\n{cell.source}") from error


def _validate_function(spec: Spec, namespace: dict[str, Any]) -> None:
    if diagnosis := grade_exercise(spec, lambda spec, inputs, _names: call_all(namespace, spec, inputs)).diagnosis:
        raise XiguaError(
            _("{name} fails in this notebook: {finding}").format(name=spec.name, finding=diagnosis.finding)
        )
