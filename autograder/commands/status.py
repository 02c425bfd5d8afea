"""Where each assignment stands. A status is computed again only after a file that it depends on has changed."""

import functools
import re
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.authoring.sync import compute_build_hash
from autograder.commands.grades import list_graded_assignments, load_graded_class
from autograder.commands.review import list_pending_students
from autograder.errors import XiguaError
from autograder.io.file_version import get_file_version
from autograder.reporting.grade_summary import GradeSummary
from autograder.reporting.graded_class import GradedClass
from autograder.storage.course import Course
from autograder.storage.formgrader_import import read_pending_entries
from autograder.storage.gradebook_file import get_sqlite_path
from autograder.storage.journal import Journal
from autograder.storage.report_stamp import is_stamp_current
from autograder.storage.results import Status


@dataclass
class ClassStatus:
    """An assignment that has been graded at least once."""

    graded_class: GradedClass | None = None
    # Why there is no `graded_class`.
    error_message: str = ""
    summaries: dict[str, GradeSummary] = field(default_factory=dict)

    @functools.cached_property
    def counts(self) -> Counter[Status]:
        return Counter(summary.status for summary in self.summaries.values())

    @functools.cached_property
    def unmarked_count(self) -> int:
        return sum(summary.needs_manual_grade for summary in self.summaries.values())

    @functools.cached_property
    def class_names(self) -> list[str]:
        return sorted({summary.class_name for summary in self.summaries.values()} - {""})


class StatusCache:
    """Safe to use from several threads."""

    def __init__(self, course: Course) -> None:
        self._course = course
        # Name -> (the versions of the grading run and of the teacher's edits, the status)
        self._entries: dict[str, tuple[tuple[object, object], ClassStatus]] = {}
        # Name -> the version of the gradebook in which Formgrader had changed nothing
        self._synced_versions: dict[str, object] = {}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def load_status(self, name: str) -> ClassStatus | None:
        """None if `name` has never been graded."""
        if name not in list_graded_assignments(self._course):
            return None
        with self._locks[name]:
            version = self._get_run_version(name), self._get_edit_version(name)
            if name not in self._entries or self._entries[name][0] != version:
                self._entries[name] = version, self._compute_status(name)
            return self._entries[name][1]

    def get_previous_status(self, name: str) -> ClassStatus | None:
        """The last status of the current grading run, which may lack recent marks and rules. It never blocks."""
        if name not in self._entries:
            return None
        (run_version, _edit_version), status = self._entries[name]
        return status if status.graded_class and run_version == self._get_run_version(name) else None

    def are_reports_current(self, name: str) -> bool:
        course, gradebook_path = self._course, get_sqlite_path(self._course)
        if list_pending_students(course, name) or not is_stamp_current(course, name):
            return False
        version = gradebook_path and get_file_version(gradebook_path)
        if not version or self._synced_versions.get(name) != version:
            if read_pending_entries(Journal(course, name)):
                return False
            self._synced_versions[name] = version
        return True

    def _get_run_version(self, name: str) -> object:
        paths = [self._course.get_snapshot_path(name), self._course.get_build_hash_path(name)]
        return [*map(get_file_version, paths), compute_build_hash(self._course, name)]

    def _get_edit_version(self, name: str) -> object:
        course, gradebook_path = self._course, get_sqlite_path(self._course)
        paths = [course.get_journal_path(name), course.term_path, course.adjustments_path, course.roster_path]
        # A database server has no modification time, so its version never equals an earlier one.
        return [*map(get_file_version, paths), get_file_version(gradebook_path) if gradebook_path else object()]

    def _compute_status(self, name: str) -> ClassStatus:
        try:
            graded_class = load_graded_class(self._course, name)
        except XiguaError as error:
            return ClassStatus(error_message=str(error))
        summaries = {summary.student_id: summary for summary in graded_class.summaries}
        return ClassStatus(graded_class, summaries=summaries)


def list_students_to_review(course: Course, name: str, status: ClassStatus) -> list[GradeSummary]:
    """Leaves out those whose decision only awaits a grading run."""
    pending_ids, statuses = set(list_pending_students(course, name)), (Status.REVIEW, Status.UNREADABLE)
    summaries = (s for s in status.summaries.values() if s.status in statuses and s.student_id not in pending_ids)
    return sorted(summaries, key=lambda summary: statuses.index(summary.status))


def get_title(course: Course, name: str) -> str:
    """A lesson's first heading; "" for another assignment."""
    path = course.get_lesson_path(name)
    match = re.search(r"^# (.+)", path.read_text("utf-8", "replace"), re.MULTILINE) if path.exists() else None
    return match[1] if match else ""
