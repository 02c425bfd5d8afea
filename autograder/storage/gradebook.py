"""Writes the scores and the journal's manual grades into nbgrader's gradebook, for Formgrader."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from nbgrader.api import Comment, Grade, Student, SubmittedAssignment, SubmittedNotebook, new_uuid
from sqlalchemy import bindparam, delete, insert, select, text, update

from autograder.storage.formgrader_import import FormgraderImporter, format_cell_key, make_student_state
from autograder.storage.gradebook_file import ASSIGNMENT_KEY, load_sync_states, open_gradebook, save_sync_states
from autograder.storage.journal import Journal
from autograder.storage.manual_grades import CellKey, ManualGrade

NO_GRADE = ManualGrade()


@dataclass
class GradebookRecord:
    student_id: str
    name: str
    # Naive, in UTC, as nbgrader has it.
    timestamp: datetime | None
    extension: timedelta | None
    auto_scores: Mapping[CellKey, float | None]
    manual_grades: Mapping[CellKey, ManualGrade]
    # By notebook.
    penalties: Mapping[str, float]


@contextlib.contextmanager
def edit_gradebook(journal: Journal, student_id: str | None = None) -> Iterator["GradebookWriter"]:
    """Imports Formgrader's changes and yields a writer, in one transaction, so nothing typed meanwhile is replaced."""
    with journal.acquire_lock(), open_gradebook(journal.course) as gradebook:
        if gradebook.engine.name == "sqlite":
            gradebook.db.execute(text("BEGIN IMMEDIATE"))
        FormgraderImporter(journal, gradebook.db).import_changes(student_id, commit=False)
        yield GradebookWriter(gradebook, journal.assignment)
        gradebook.db.commit()


class GradebookWriter:
    """Use it through `edit_gradebook`."""

    def __init__(self, gradebook: Any, assignment: str) -> None:
        self._session, self._assignment = gradebook.db, gradebook.find_assignment(assignment)
        self._name, notebooks = assignment, self._assignment.notebooks
        self._notebook_ids = {notebook.name: notebook.id for notebook in notebooks}
        self._grade_cells = {
            n.name: [(c.name, c.id, c.max_score) for c in (*n.grade_cells, *n.task_cells)] for n in notebooks
        }
        self._comment_cells = {n.name: [(c.name, c.id) for c in (*n.solution_cells, *n.task_cells)] for n in notebooks}

    def write_due_date(self, due: datetime | None) -> None:
        state = load_sync_states(self._session, self._name, ASSIGNMENT_KEY).get(ASSIGNMENT_KEY, {})
        if self._assignment.duedate != due:
            self._assignment.duedate = due
            save_sync_states(self._session, self._name, {ASSIGNMENT_KEY: state | {"due": due and due.isoformat()}})

    def write_records(self, records: Sequence[GradebookRecord]) -> None:
        student_id = records[0].student_id if len(records) == 1 else None
        submission_filter = [SubmittedAssignment.assignment_id == self._assignment.id]
        submission_filter += [] if student_id is None else [SubmittedAssignment.student_id == student_id]
        submission_ids = select(SubmittedAssignment.id).where(*submission_filter)
        notebook_ids = select(SubmittedNotebook.id).where(SubmittedNotebook.assignment_id.in_(submission_ids))
        submissions = _TableUpdate(
            self._session, SubmittedAssignment, ("assignment_id", "student_id"), *submission_filter
        )
        notebooks = _TableUpdate(
            self._session, SubmittedNotebook, ("assignment_id", "notebook_id"), SubmittedNotebook.id.in_(notebook_ids)
        )
        grades = _TableUpdate(self._session, Grade, ("notebook_id", "cell_id"), Grade.notebook_id.in_(notebook_ids))
        comments = _TableUpdate(
            self._session, Comment, ("notebook_id", "cell_id"), Comment.notebook_id.in_(notebook_ids)
        )
        synced_states, new_states = load_sync_states(self._session, self._name, student_id), {}
        self._write_students(records)
        for record in records:
            submission_id = submissions.set_row(
                (self._assignment.id, record.student_id), timestamp=record.timestamp, extension=record.extension
            )
            cells: dict[str, Any] = {}
            for notebook, notebook_id in self._notebook_ids.items():
                penalty = record.penalties.get(notebook) or None
                row_id = notebooks.set_row((submission_id, notebook_id), late_submission_penalty=penalty)
                cells |= self._set_cell_rows(record, notebook, row_id, grades, comments)
            state = make_student_state(cells, record.extension.total_seconds() if record.extension else None)
            if state != synced_states.get(record.student_id, {}):
                new_states[record.student_id] = state
        for table_update in (submissions, notebooks, grades, comments):
            table_update.flush()
        save_sync_states(self._session, self._name, new_states)

    def delete_other_submissions(self, student_ids: set[str], provisional_prefix: str) -> None:
        query = select(SubmittedAssignment.id, SubmittedAssignment.student_id).filter_by(
            assignment_id=self._assignment.id
        )
        for row_id, student_id in self._session.execute(query).all():
            if student_id not in student_ids:
                notebook_ids = select(SubmittedNotebook.id).filter_by(assignment_id=row_id)
                for model in (Grade, Comment):
                    self._session.execute(delete(model.__table__).where(model.notebook_id.in_(notebook_ids)))
                self._session.execute(delete(SubmittedNotebook.__table__).filter_by(assignment_id=row_id))
                self._session.execute(delete(SubmittedAssignment.__table__).filter_by(id=row_id))
                save_sync_states(self._session, self._name, {student_id: {}})
        is_unused = Student.id.startswith(provisional_prefix) & ~Student.submissions.any()
        self._session.execute(delete(Student).where(is_unused).execution_options(synchronize_session=False))

    def _set_cell_rows(
        self, record: GradebookRecord, notebook: str, row_id: str, grades: "_TableUpdate", comments: "_TableUpdate"
    ) -> dict[str, Any]:
        """Returns the sync state of the notebook's cells."""
        states: dict[str, dict[str, Any]] = {}
        for name, cell_id, max_points in self._grade_cells[notebook]:
            grade, auto_score = (
                record.manual_grades.get((notebook, name), NO_GRADE),
                record.auto_scores.get((notebook, name)),
            )
            score, bonus = grade.get_points(max_points), grade.bonus or None
            grades.set_row(
                (row_id, cell_id),
                auto_score=auto_score,
                manual_score=score,
                extra_credit=bonus,
                needs_manual_grade=grade.is_stale or (score is None and auto_score is None),
            )
            state = {"score": score, "bonus": bonus, "stale": grade.is_stale or None}
            states[name] = {key: value for key, value in state.items() if value is not None}
        for name, cell_id in self._comment_cells[notebook]:
            comment = record.manual_grades.get((notebook, name), NO_GRADE).comment
            comments.set_row((row_id, cell_id), manual_comment=comment or None)
            states.setdefault(name, {}).update({"comment": comment} if comment else {})
        return {format_cell_key((notebook, name)): state for name, state in states.items() if state}

    def _write_students(self, records: Sequence[GradebookRecord]) -> None:
        table = Student.__table__
        query = select(table).filter_by(id=records[0].student_id) if len(records) == 1 else select(table)
        existing, new_rows = {row.id: row for row in self._session.execute(query)}, []
        for record in records:
            # Formgrader writes names into its pages unescaped.
            name = record.name.translate(str.maketrans("<>\"'&", "＜＞＂＇＆")) or None
            if (row := existing.get(record.student_id)) is None:
                new_rows.append({"id": record.student_id, "last_name": name})
            elif name and not row.first_name and not row.last_name:
                self._session.execute(update(table).filter_by(id=record.student_id).values(last_name=name))
        if new_rows:
            self._session.execute(insert(table), new_rows)


class _TableUpdate:
    """Batches the inserts and updates of one table, and skips rows that are already right."""

    def __init__(self, session: Any, model: Any, key_columns: tuple[str, str], *where: Any) -> None:
        self._session, self._table, self._key_columns = session, model.__table__, key_columns
        rows = session.execute(select(self._table).where(*where)).mappings()
        self._existing = {(row[key_columns[0]], row[key_columns[1]]): row for row in rows}
        self._inserts: list[dict[str, Any]] = []
        self._updates: list[dict[str, Any]] = []

    def set_row(self, key: tuple[str, str], **values: Any) -> str:
        if (row := self._existing.get(key)) is None:
            self._inserts.append({"id": new_uuid(), **dict(zip(self._key_columns, key, strict=True)), **values})
            return str(self._inserts[-1]["id"])
        if any(row[column] != value for column, value in values.items()):
            self._updates.append({"row_id": row["id"], **values})
        return str(row["id"])

    def flush(self) -> None:
        if self._inserts:
            self._session.execute(insert(self._table), self._inserts)
        if self._updates:
            self._session.execute(update(self._table).where(self._table.c.id == bindparam("row_id")), self._updates)
