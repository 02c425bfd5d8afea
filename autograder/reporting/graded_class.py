"""A graded class: the last run's submissions and results, under the journal and the term's rules as they are now."""

import functools
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

from autograder.collection.submission import PROVISIONAL_ID_PREFIX, Submission
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.shell import quote_argument
from autograder.reporting.grade_summary import GradeSummary, SummaryBuilder
from autograder.storage.assignment import Assignment
from autograder.storage.course import Course
from autograder.storage.gradebook import GradebookRecord
from autograder.storage.journal import Entry, compute_attempt_id
from autograder.storage.manual_grades import ManualRecords
from autograder.storage.result_store import ResultStore
from autograder.storage.term import TermRules


@dataclass
class Snapshot:
    """The submissions of the last grading run that reached its reports."""

    submissions: dict[str, Submission]
    # Empty from the start of a run until its end.
    build_hash: str = ""


def create_not_graded_error(assignment: str) -> XiguaError:
    message = _("{name} has not been graded. Run `xigua grade {name}` first.")
    return XiguaError(message.format(name=quote_argument(assignment)))


def load_snapshot(course: Course, assignment: str) -> Snapshot | None:
    if not (path := course.get_snapshot_path(assignment)).exists():
        return None
    record = json.loads(path.read_bytes() or "{}")
    submissions = map(Submission.from_record, record.get("students", []))
    return Snapshot({submission.student_id: submission for submission in submissions}, record.get("state", ""))


def save_snapshot(course: Course, assignment: str, snapshot: Snapshot) -> None:
    students = [submission.to_record() for submission in snapshot.submissions.values()]
    write_atomically(
        course.get_snapshot_path(assignment), json.dumps({"state": snapshot.build_hash, "students": students})
    )


class GradedClass:
    def __init__(
        self, assignment: Assignment, submissions: dict[str, Submission], entries: Iterable[Entry], term: TermRules
    ) -> None:
        self.assignment, self.results = assignment, ResultStore(assignment.course, assignment.name)
        self._collected_submissions, self._entries, self._term = submissions, list(entries), term
        self.attempt_owners: dict[str, set[str]] = defaultdict(set)
        for submission in submissions.values():
            for attempt in filter(lambda attempt: attempt.notebook, submission.attempts):
                for attempt_id in (compute_attempt_id(attempt.label), Path(attempt.file_name).stem):
                    self.attempt_owners[attempt_id].add(submission.student_id)
        self.records = ManualRecords(self._entries, self.attempt_owners)
        graded_ids = (key for key in self.records.list_graded_students() if not key.startswith(PROVISIONAL_ID_PREFIX))
        self.submissions = {student_id: Submission(student_id) for student_id in graded_ids} | submissions
        self.builder = SummaryBuilder(assignment, self.records, term)

    @functools.cached_property
    def summaries(self) -> list[GradeSummary]:
        """Loads one result at a time, so that memory does not grow with their size."""
        return [
            self.builder.build_summary(submission, self.results.load_result(student_id))
            for student_id, submission in sorted(self.submissions.items())
        ]

    def with_entries(self, entries: list[Entry]) -> "GradedClass":
        """This object, with the summaries that it has built, unless the journal's `entries` differ from its own."""
        if entries == self._entries:
            return self
        return GradedClass(self.assignment, self._collected_submissions, entries, self._term)

    def make_gradebook_record(self, summary: GradeSummary) -> GradebookRecord:
        submitted_at = summary.lateness.submitted_at
        return GradebookRecord(
            summary.student_id,
            summary.name,
            submitted_at and submitted_at.astimezone(UTC).replace(tzinfo=None),
            self.records.extensions.get(summary.student_id),
            summary.auto_scores,
            summary.manual_grades,
            summary.lateness.penalties,
        )
