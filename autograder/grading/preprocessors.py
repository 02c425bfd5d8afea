"""Puts our engine in place of nbgrader's kernel, for `nbgrader autograde` and Formgrader's Autograde button."""

import atexit
import contextlib
import functools
import itertools
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool

from autograder.notebooks.cells import HIDDEN_TESTS, CellRole, get_cell_role
from autograder.notebooks.submitted_notebook import read_submitted_notebook
from autograder.sandbox.host.pool import WorkerPool
from autograder.storage.assignment import load_assignment, load_setup_code
from autograder.storage.course import Course

_open_pools = contextlib.ExitStack()


class ConfinedExecute(NbGraderPreprocessor):
    sandbox = Bool(True, help="Whether to confine student code. False is `xigua grade --no-sandbox`.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        from autograder.authoring.sync import sync_assignment
        from autograder.grading.engine import Engine

        metadata = resources["nbgrader"]
        course = Course.find_root(Path.cwd())  # nbgrader's converters work in the course's root
        with course.acquire_lock():
            sync_assignment(course, metadata["assignment"])
            assignment = load_assignment(course, metadata["assignment"])
        engine = Engine(assignment, _get_pool(course.root, load_setup_code(course, assignment.name), self.sandbox))
        master = next(master for master in assignment.masters if master.name == metadata["notebook"])
        path = course.get_submitted_path(metadata["student"], assignment.name, master.name)
        notebook, result = engine.grade_notebook(
            master, read_submitted_notebook(path.read_bytes()), engine.get_execution_files(metadata["student"], {})
        )
        for warning in result.warnings:
            self.log.warning("%s needs review: %s", metadata["student"], warning)
        return nbformat.from_dict(notebook), resources


class Withhold(NbGraderPreprocessor):
    """Keeps the unrestored submission, and any script in it, out of autograded/ if grading then fails."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        return nbformat.v4.new_notebook(), resources


class ClearHiddenOutputs(NbGraderPreprocessor):
    """For `nbgrader generate_feedback`: from the first hidden test on, any output can show hidden inputs."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in itertools.dropwhile(lambda cell: not HIDDEN_TESTS.search(cell.source), nb.cells):
            # The outputs of a lesson's check and scoring cells are written by the trusted process.
            if cell.cell_type == "code" and get_cell_role(cell) not in (CellRole.CHECK, CellRole.SCORE):
                cell.outputs = []
        return nb, resources


@functools.lru_cache(maxsize=1)
def _get_pool(root: Path, setup: str | None, confined: bool) -> WorkerPool:
    """nbgrader makes new preprocessors for each notebook; the warm worker outlives them."""
    _open_pools.close()
    pool = _open_pools.enter_context(contextlib.closing(WorkerPool(root, confined)))
    pool.configure_session(setup)
    return pool


atexit.register(_open_pools.close)
