"""The current grades of assignments that have been graded. No student code runs here."""

from collections.abc import Mapping
from typing import Any

from autograder.authoring.sync import compute_build_hash, sync_assignment
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.shell import quote_argument
from autograder.reporting.grade_table import build_grade_table
from autograder.reporting.graded_class import GradedClass, Snapshot, create_not_graded_error, load_snapshot
from autograder.reporting.reports import PublishedGrades, publish_grades, write_pages
from autograder.storage.assignment import load_assignment
from autograder.storage.course import Course, Report
from autograder.storage.formgrader_import import read_pending_entries
from autograder.storage.journal import Journal
from autograder.storage.term import load_term_rules


def list_graded_assignments(course: Course) -> list[str]:
    """Includes those whose derived data is gone, so that they are reported as stale rather than left out."""
    paths = (course.get_snapshot_path, course.get_score_history_path)
    return [name for name in course.list_assignments() if any(get_path(name).exists() for get_path in paths)]


def load_graded_classes(course: Course, names: list[str]) -> dict[str, GradedClass]:
    """Those of `names`, or of every graded assignment. The caller holds the lock."""
    if not (names := names or list_graded_assignments(course)):
        raise XiguaError(_("Nothing has been graded yet. Run `xigua grade` first."))
    return {name: load_graded_class(course, name) for name in names}


def build_grade_rows(graded_class: GradedClass) -> list[dict[str, Any]]:
    header, *rows = build_grade_table(graded_class.assignment, graded_class.summaries)
    return [dict(zip(header, row, strict=True)) for row in rows]


def load_graded_class(course: Course, name: str) -> GradedClass:
    """With Formgrader's latest grades. Nothing is written."""
    snapshot, journal = _load_current_snapshot(course, name), Journal(course, name)
    with journal.acquire_lock():
        entries = [*journal.read_entries(), *read_pending_entries(journal)]
    return GradedClass(load_assignment(course, name), snapshot.submissions, entries, load_term_rules(course))


def refresh_reports(course: Course, name: str) -> PublishedGrades:
    """Applies manual grades and term rules that changed since the last run."""
    with course.acquire_lock():
        snapshot, term = _load_current_snapshot(course, name), load_term_rules(course)
        sync_assignment(course, name)  # recreates a gradebook that was deleted
        assignment = load_assignment(course, name)
        published = publish_grades(GradedClass(assignment, snapshot.submissions, [], term))
        published.messages += write_pages(assignment, published.summaries)
    return published


def record_exported_grades(course: Course, graded_classes: Mapping[str, GradedClass]) -> list[str]:
    """Scores that leave xigua count as reported, so they are journaled and their changes listed. Returns messages.

    The caller has held the lock since it loaded `graded_classes`.
    """
    messages = []
    for name, graded_class in graded_classes.items():
        sync_assignment(course, name)  # recreates a gradebook that was deleted
        published = publish_grades(graded_class)
        messages += published.messages
        if count := len({change.student_id for change in published.changes}):
            path = course.get_report_path(name, Report.CHANGES).relative_to(course.root)
            messages.append(_("The scores of {count} student(s) changed: see {path}").format(count=count, path=path))
    return messages


def _load_current_snapshot(course: Course, name: str) -> Snapshot:
    course.validate_assignment(name)
    snapshot, hash_path = load_snapshot(course, name), course.get_build_hash_path(name)
    if snapshot is None and not course.get_score_history_path(name).exists():
        raise create_not_graded_error(name)
    is_built = hash_path.exists() and hash_path.read_text() == compute_build_hash(course, name)
    if snapshot is None or not is_built or snapshot.build_hash != hash_path.read_text():
        message = _("{name} or xigua has changed, or grading was interrupted. Run `xigua grade {name}` first.")
        raise XiguaError(message.format(name=quote_argument(name)))
    return snapshot
