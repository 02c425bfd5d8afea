"""Finds what was typed in Formgrader since the last command, and appends it to the journal."""

import contextlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nbgrader.api import Assignment, BaseCell, Comment, Grade, Notebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import select

from autograder.io.digest import compute_digest
from autograder.notebooks.answer_digests import compute_answer_digests
from autograder.notebooks.cells import read_notebook
from autograder.storage.course import Course
from autograder.storage.gradebook_file import (
    ASSIGNMENT_KEY,
    SyncState,
    is_gradebook_usable,
    load_sync_states,
    open_gradebook,
    save_sync_states,
)
from autograder.storage.journal import DueDateEntry, Entry, ExtensionEntry, GradeEntry, Journal
from autograder.storage.manual_grades import CellKey

SOURCE = "formgrader"


@dataclass
class GradedAnswers:
    """What Formgrader shows of one notebook."""

    attempt_id: str = ""
    answer_digests: dict[str, str] = field(default_factory=dict)


@dataclass
class FormgraderChanges:
    entries: list[Entry] = field(default_factory=list)
    sync_states: dict[str, SyncState] = field(default_factory=dict)


def format_cell_key(key: CellKey) -> str:
    return "/".join(key)


def select_cell_rows(session: Any, assignment: str, model: Any, *columns: Any, where: Any = ()) -> Any:
    """Rows of (student id, notebook, cell name, *columns) from the Grade or Comment table."""
    query = select(SubmittedAssignment.student_id, Notebook.name, BaseCell.name, *columns).select_from(model)
    query = query.join(model.cell).join(model.notebook).join(SubmittedNotebook.assignment)
    query = query.join(SubmittedNotebook.notebook).join(SubmittedAssignment.assignment)
    return session.execute(query.where(Assignment.name == assignment, *where))


def load_max_points(session: Any, assignment: str) -> dict[CellKey, float]:
    notebooks = session.query(Notebook).join(Notebook.assignment).filter(Assignment.name == assignment)
    return {(n.name, cell.name): cell.max_score for n in notebooks for cell in (*n.grade_cells, *n.task_cells)}


def read_graded_answers(course: Course, assignment: str, student_id: str, notebook: str) -> GradedAnswers:
    answers = GradedAnswers()
    with contextlib.suppress(OSError, ValueError, KeyError):  # then the grade counts as given for an unknown answer
        content = read_notebook(course.get_autograded_path(student_id, assignment, notebook))
        answers.answer_digests = compute_answer_digests(content["cells"])
        # `nbgrader autograde` does not record the attempt, and grades the file in submitted/.
        answers.attempt_id = content["metadata"].get("xigua_attempt") or compute_digest(
            course.get_submitted_path(student_id, assignment, notebook).read_bytes()
        )
    return answers


class FormgraderImporter:
    def __init__(self, journal: Journal, session: Any) -> None:
        self._journal, self._session = journal, session
        self._course, self._assignment = journal.course, journal.assignment

    def import_changes(
        self,
        student_id: str | None = None,
        known_answers: Mapping[tuple[str, str], GradedAnswers] | None = None,
        commit: bool = True,
    ) -> None:
        """A kill between the two writes only makes the next command append the same entries again."""
        with self._journal.acquire_lock():
            changes = self.read_changes(student_id, known_answers)
            self._journal.append_entries(changes.entries)
            save_sync_states(self._session, self._assignment, changes.sync_states)
            if commit:
                self._session.commit()

    def read_changes(
        self, student_id: str | None = None, known_answers: Mapping[tuple[str, str], GradedAnswers] | None = None
    ) -> FormgraderChanges:
        """`known_answers` replaces what autograded/ says, by (student id, notebook)."""
        changes, answers = FormgraderChanges(), dict(known_answers or {})
        synced_states = load_sync_states(self._session, self._assignment, student_id)
        max_points: dict[CellKey, float] = {}
        for owner, (cells, extension) in self._load_current_values(student_id, synced_states).items():
            synced = synced_states.get(owner, {})
            if extension != synced.get("extension"):
                changes.entries.append(ExtensionEntry(owner, extension))
            synced_cells = synced.get("cells", {})
            new_cells = {}
            for key, values in cells.items():
                previous = synced_cells.get(format_cell_key(key), {})
                is_stale = previous.get("stale") and values.get("needs_manual_grade", True)
                current = {name: values[name] for name in ("score", "bonus", "comment") if name in values}
                if current := current | ({"stale": True} if is_stale else {}):
                    new_cells[format_cell_key(key)] = current
                if current == previous:
                    continue
                max_points = max_points or load_max_points(self._session, self._assignment)
                if (owner, key[0]) not in answers:
                    answers[owner, key[0]] = read_graded_answers(self._course, self._assignment, owner, key[0])
                shown = answers[owner, key[0]]
                digests = (shown.attempt_id, shown.answer_digests.get(key[1], ""))
                cell_changes = _diff_cell(previous, current, max_points.get(key, 0))
                changes.entries.append(GradeEntry(owner, *key, *digests, cell_changes, SOURCE))
            if (state := make_student_state(new_cells, extension)) != synced:
                changes.sync_states[owner] = state
        if student_id is None:
            self._read_due_date(synced_states.get(ASSIGNMENT_KEY, {}), changes)
        return changes

    def _load_current_values(
        self, student_id: str | None, synced_states: Mapping[str, SyncState]
    ) -> dict[str, tuple[dict[CellKey, Any], float | None]]:
        """Leaves out the cells that have no manual value now and had none in `synced_states`, as most rows do."""
        where = [] if student_id is None else [SubmittedAssignment.student_id == student_id]
        synced_keys = {key for state in synced_states.values() for key in state.get("cells", {})}
        was_synced = (Notebook.name + "/" + BaseCell.name).in_(synced_keys)
        has_grade = was_synced | Grade.manual_score.is_not(None) | Grade.extra_credit.is_not(None)
        has_comment = was_synced | Comment.manual_comment.is_not(None)
        cells: dict[str, dict[CellKey, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
        columns = (Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade)
        for owner, notebook, name, score, bonus, needs_manual_grade in select_cell_rows(
            self._session, self._assignment, Grade, *columns, where=[*where, has_grade]
        ):
            values = {"score": score, "bonus": bonus or None, "needs_manual_grade": needs_manual_grade}
            cells[owner][notebook, name] = {key: value for key, value in values.items() if value is not None}
        for owner, notebook, name, comment in select_cell_rows(
            self._session, self._assignment, Comment, Comment.manual_comment, where=[*where, has_comment]
        ):
            cells[owner][notebook, name].update({"comment": comment} if comment else {})
        query = select(SubmittedAssignment.student_id, SubmittedAssignment.extension).join(
            SubmittedAssignment.assignment
        )
        rows = self._session.execute(query.where(Assignment.name == self._assignment, *where))
        return {owner: (cells[owner], extension.total_seconds() if extension else None) for owner, extension in rows}

    def _read_due_date(self, synced: SyncState, changes: FormgraderChanges) -> None:
        row = self._session.execute(select(Assignment.duedate).filter_by(name=self._assignment)).first()
        if row and (due := row.duedate and row.duedate.isoformat()) != synced.get("due"):
            changes.entries.append(DueDateEntry(due))
            changes.sync_states[ASSIGNMENT_KEY] = synced | {"due": due}


def import_formgrader_changes(journal: Journal, student_id: str | None = None) -> None:
    if is_gradebook_usable(journal.course):
        with open_gradebook(journal.course) as gradebook:
            FormgraderImporter(journal, gradebook.db).import_changes(student_id)


def read_pending_entries(journal: Journal) -> list[Entry]:
    """What `import_formgrader_changes` would append. Nothing is written."""
    if not is_gradebook_usable(journal.course):
        return []
    with open_gradebook(journal.course) as gradebook:
        return FormgraderImporter(journal, gradebook.db).read_changes().entries


def make_student_state(cells: dict[str, Any], extension_seconds: float | None) -> SyncState:
    return {key: value for key, value in (("cells", cells), ("extension", extension_seconds)) if value}


def _diff_cell(previous: Mapping[str, Any], current: Mapping[str, Any], max_points: float) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if (score := current.get("score")) != previous.get("score"):
        # Formgrader limits a score to the cell's points, and has a separate field for extra credit.
        changes["share"] = None if score is None else min(1.0, max(0.0, score / max_points)) if max_points else 1.0
    if current.get("bonus") != previous.get("bonus"):
        changes["bonus"] = current.get("bonus")
    if current.get("comment") != previous.get("comment"):
        changes["comment"] = current.get("comment", "")
    return changes
