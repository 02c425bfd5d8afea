"""Settles a `review`: whose a file is, which attempt counts, or that the reasons are acceptable."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from autograder.collection.decisions import IGNORE, DecisionSheet
from autograder.collection.review import record_decision
from autograder.collection.roster_file import load_roster
from autograder.collection.submission import PROVISIONAL_ID_PREFIX, AttemptSummary, Submission
from autograder.commands.grades import load_graded_class
from autograder.errors import XiguaError
from autograder.grading.restore import restore_notebook
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.digest import compute_digest
from autograder.io.student_id import InvalidStudentIdError
from autograder.notebooks.submitted_notebook import InvalidNotebookError, read_submitted_notebook
from autograder.reporting.graded_class import GradedClass
from autograder.storage.assignment import load_assignment
from autograder.storage.attempts import AttemptStore
from autograder.storage.course import Course
from autograder.storage.journal import Journal, ReviewEntry


@dataclass
class AttemptView:
    attempt: AttemptSummary
    # By the name of the answer cell. Empty unless the file is a notebook.
    answers: dict[str, str]
    # Known for the chosen attempt and for each that may score above it.
    auto_score: float | None


@dataclass
class RecordedDecision:
    label: str
    # Student ids, or [IGNORE].
    owners: list[str]
    is_chosen: bool


def get_submission(graded_class: GradedClass, student_id: str) -> Submission:
    if student_id not in graded_class.submissions:
        message = _("{name} has no student {student_id}.")
        raise XiguaError(message.format(name=graded_class.assignment.name, student_id=student_id))
    return graded_class.submissions[student_id]


def get_attempt_path(course: Course, name: str, attempt: AttemptSummary) -> Path:
    return course.get_attempts_directory(name) / attempt.file_name


def list_attempts(graded_class: GradedClass, student_id: str) -> list[AttemptView]:
    """Oldest first. No student code runs."""
    assignment, result = graded_class.assignment, graded_class.results.load_result(student_id)
    masters, views = {master.name: master for master in assignment.masters}, []
    for attempt in get_submission(graded_class, student_id).attempts:
        views.append(view := AttemptView(attempt, {}, result.better_attempts.get(attempt.label) if result else None))
        if result and attempt.is_chosen and attempt.notebook in result.notebooks:
            view.auto_score = sum(filter(None, result.notebooks[attempt.notebook].scores.values()))
        if attempt.notebook in masters:
            with contextlib.suppress(InvalidNotebookError):
                content = get_attempt_path(assignment.course, assignment.name, attempt).read_bytes()
                view.answers = restore_notebook(masters[attempt.notebook], read_submitted_notebook(content)).answers
    return views


def compute_review_digest(attempt_digests: dict[str, str], reasons: list[str]) -> str:
    return compute_digest(repr([attempt_digests, reasons]).encode())


def accept_reasons(course: Course, name: str, student_id: str, review_digest: str) -> None:
    """`review_digest` identifies what the teacher saw, so that a later attempt or reason is never accepted unseen."""
    graded_class = load_graded_class(course, name)
    submission, result = get_submission(graded_class, student_id), graded_class.results.load_result(student_id)
    if result is None or student_id.startswith(PROVISIONAL_ID_PREFIX):
        raise XiguaError(_("{student_id} has no score or no owner to confirm.").format(student_id=student_id))
    summary = graded_class.builder.build_summary(submission, result)
    if compute_review_digest(summary.attempt_digests, summary.review_reasons) != review_digest:
        raise XiguaError(_("This submission has changed since the page was opened. Reload it and look again."))
    Journal(course, name).append_entries([ReviewEntry(student_id, result.attempt_digests, summary.review_reasons)])


def decide_attempts(
    course: Course,
    name: str,
    student_id: str,
    labels: list[str],
    owners: str | None = None,
    is_chosen: bool | None = None,
) -> None:
    """Records a decision on files that are now under `student_id`. The next grading run applies it.

    `owners` is as in identities.csv, and "" withdraws a decision.
    """
    with course.acquire_lock():
        roster, assignment = load_roster(course), load_assignment(course, name)
        try:
            owner_ids = DecisionSheet(course, name, roster).parse_owners((owners or "").strip())
        except InvalidStudentIdError as error:
            if namesakes := roster.find_by_name(owners or ""):
                message = _("Several students are named {name}. Enter one of their ids: {ids}.")
                raise XiguaError(message.format(name=owners, ids=", ".join(s.id for s in namesakes))) from None
            raise XiguaError(f"{error}.") from None
        # An id that the file itself gives may be right although the roster lacks it.
        for owner_id in set(owner_ids) - {IGNORE, student_id}:
            if len(roster) and not roster.find_by_id(owner_id):
                message = _("{student_id} is not on the roster. Check the id, or upload a roster that has it.")
                raise XiguaError(message.format(student_id=owner_id))
        for label in labels:
            record_decision(assignment, roster, label, owners, is_chosen)
        pending_ids = sorted({student_id, *list_pending_students(course, name)})
        write_atomically(course.get_pending_decisions_path(name), "\n".join(pending_ids))


def list_pending_students(course: Course, name: str) -> list[str]:
    """The students with a decision that awaits a grading run. A withdrawn decision is listed as ""."""
    path = course.get_pending_decisions_path(name)
    return path.read_text(encoding="utf-8").split("\n") if path.exists() else []


def list_decisions(course: Course, name: str) -> list[RecordedDecision]:
    if not course.identities_path.exists():
        return []
    sheet, attempts = DecisionSheet(course, name, load_roster(course)), AttemptStore(course, name).attempts
    sheet.validate()
    decisions = (
        RecordedDecision(a.label, sheet.find_owners([a.label, a.origin.account]), sheet.is_chosen(a.label))
        for a in attempts
    )
    return [decision for decision in decisions if decision.owners or decision.is_chosen]
