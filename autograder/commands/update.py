"""Brings an assignment's reports up to date at the least cost."""

from collections.abc import Callable

from autograder.commands.grade import grade_assignment
from autograder.storage.course import Course
from autograder.storage.report_stamp import compute_input_digest, save_report_stamp
from autograder.storage.score_history import Change


def update_assignment(
    course: Course, name: str, confined: bool, on_progress: Callable[[int, int], None]
) -> tuple[list[Change], list[str]]:
    """Grades again only if a decision awaits it. Returns the changed scores and the messages for the teacher."""
    if course.get_pending_decisions_path(name).exists():
        summary = grade_assignment(course, name, confined=confined, on_progress=on_progress)
        return summary.changes, summary.messages

    from autograder.commands.grades import refresh_reports
    from autograder.storage.formgrader_import import import_formgrader_changes
    from autograder.storage.journal import Journal

    import_formgrader_changes(Journal(course, name))
    input_digest = compute_input_digest(course, name)
    published = refresh_reports(course, name)
    save_report_stamp(course, name, input_digest)
    return published.changes, published.messages
