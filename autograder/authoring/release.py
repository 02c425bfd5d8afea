"""Has nbgrader make release/ from source/, and keeps the gradebook's cells in sync."""

import logging
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from nbgrader.api import Comment, Grade, MissingEntry
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearMarkScheme, NbGraderPreprocessor, SaveCells

from autograder.authoring.kit import copy_kit
from autograder.authoring.leaks import find_leaking_files
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.storage.course import Course
from autograder.storage.gradebook_file import create_gradebook

MARK_SCHEME = re.compile(r"BEGIN MARK SCHEME[\s\S]*?END MARK SCHEME")


def generate_release(course: Course, name: str, register: bool = False) -> list[Path]:
    """Returns the files that were left out because they hold solutions."""
    source = course.get_source_directory(name)
    if course.get_checks_path(name).exists():
        copy_kit(source)
    if register:
        create_gradebook(course)
    log, error_capture = logging.Logger("nbgrader", logging.ERROR), _ErrorCapture()
    log.addHandler(error_capture)
    directory = CourseDirectory(config=course.config, assignment_id=name)
    converter = _GenerateAssignment(
        coursedir=directory, config=course.config, force=True, no_database=not register, log=log
    )
    steps = list(converter.preprocessors)
    index = steps.index(SaveCells)
    steps[index : index + 1] = [_ClearAttachments, *([_SyncCells, _SaveMaster] if register else [])]
    converter.preprocessors = steps
    try:
        converter.start()
    except NbGraderException as error:
        raise XiguaError(
            _("nbgrader could not release {name}: {error}").format(name=name, error=error_capture.first_error or error)
        ) from error
    release_directory = course.get_release_directory(name)
    leaks = find_leaking_files(source, release_directory)
    for path in leaks:  # nbgrader's exchange ships whatever is in release/
        (release_directory / path).unlink()
    return leaks


class _GenerateAssignment(GenerateAssignment):
    def init_notebooks(self) -> None:
        """nbgrader passes the course's path to `glob` unescaped, so it finds nothing under `[1班]`."""
        directory = self._format_source(self.coursedir.assignment_id, self.coursedir.student_id)
        names = sorted(path.name for path in Path(directory).glob("[!.]*.ipynb"))
        if not names:
            raise NbGraderException(f"{directory} holds no notebook")
        self.notebooks: list[str] = []
        # nbgrader matches these against a pattern with "./" in it, which `Path` would remove.
        self.assignments = {directory: [f"{directory}{os.sep}{name}" for name in names]}


class _ErrorCapture(logging.Handler):
    """nbgrader logs a traceback and raises something vague; the traceback's last line is the reason."""

    first_error = ""

    def emit(self, record: logging.LogRecord) -> None:
        if not self.first_error and "Traceback" in (message := record.getMessage()):
            self.first_error = message.strip().splitlines()[-1].rpartition("Error: ")[2]


class _ClearAttachments(NbGraderPreprocessor):
    """nbgrader removes a written solution's text, but not the pictures that were pasted into it."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if "attachments" in cell:
            public_text = MARK_SCHEME.sub("", cell.source)
            is_used = {name: name in public_text or quote(name) in public_text for name in cell.attachments}
            cell.attachments = {name: bundle for name, bundle in cell.attachments.items() if is_used[name]}
        return cell, resources


class _SaveMaster(NbGraderPreprocessor):
    """At this step the answers are out and the hidden tests still in, which is what submissions are restored onto."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        metadata = resources["nbgrader"]
        master = ClearMarkScheme(parent=self).preprocess(nbformat.from_dict(nb), resources)[0]
        path = Course(Path.cwd()).get_masters_directory(metadata["assignment"]) / f"{metadata['notebook']}.ipynb"
        write_atomically(path, nbformat.writes(master))
        return nb, resources


class _SyncCells(SaveCells):
    """nbgrader refuses to add or remove a cell once work is in. We allow it, unless manual grades would be lost."""

    def _create_notebook(self, nb: Any) -> None:
        gradebook, names = self.gradebook, (self.notebook_id, self.assignment_id)
        try:
            notebook = gradebook.find_notebook(*names)
        except MissingEntry:
            notebook = None
        for kind in ("grade", "solution", "task", "source") if notebook and notebook.submissions else ():
            expected = getattr(self, f"new_{kind}_cells")
            existing = {cell.name: cell for cell in getattr(notebook, f"{kind}_cells")}
            for name in existing.keys() - expected.keys():
                self._remove_cell(existing[name])
            for name in expected.keys() - existing.keys():
                getattr(gradebook, f"add_{kind}_cell")(name, *names, **expected[name])
        gradebook.db.commit()
        super()._create_notebook(nb)

    def _remove_cell(self, cell: Any) -> None:
        rows = [row for table in (Grade, Comment) for row in self.gradebook.db.query(table).filter_by(cell_id=cell.id)]
        manual_fields = ("manual_score", "extra_credit", "manual_comment")
        if any(getattr(row, name, None) not in (None, "") for row in rows for name in manual_fields):
            raise XiguaError(
                _(
                    "{name} has manual grades or comments. Restore the cell, with points=0 if it should not count."
                ).format(name=cell.name)
            )
        for row in (*rows, cell):
            self.gradebook.db.delete(row)
