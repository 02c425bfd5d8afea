"""Tells whether an assignment's reports show the current manual grades and term rules."""

from pathlib import Path

from autograder.io.atomic import write_atomically
from autograder.io.digest import compute_digest
from autograder.storage.course import Course, Report


def compute_input_digest(course: Course, name: str) -> str:
    return _digest_files(course.get_journal_path(name), course.term_path, course.adjustments_path)


def save_report_stamp(course: Course, name: str, input_digest: str) -> None:
    """Compute `input_digest` before the reports read their inputs, so that a concurrent edit leaves them stale."""
    write_atomically(course.get_report_stamp_path(name), input_digest + _compute_output_digest(course, name))


def is_stamp_current(course: Course, name: str) -> bool:
    path = course.get_report_stamp_path(name)
    return path.exists() and path.read_text() == compute_input_digest(course, name) + _compute_output_digest(
        course, name
    )


def _compute_output_digest(course: Course, name: str) -> str:
    return _digest_files(*(course.get_report_path(name, report) for report in (Report.GRADES, Report.CLASS_REPORT)))


def _digest_files(*paths: Path) -> str:
    return compute_digest(
        "".join(compute_digest(path.read_bytes() if path.exists() else b"") for path in paths).encode()
    )
