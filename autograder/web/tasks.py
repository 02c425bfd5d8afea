"""The commands that run as jobs. Each imports what it needs, as it starts in a new process."""

from datetime import datetime
from pathlib import Path

from autograder.storage.course import Course
from autograder.web.jobs import JobResult, ProgressCallback


def run_release(course: Course, name: str, on_progress: ProgressCallback) -> JobResult:
    from autograder.commands.release import list_release_notices, release_assignment

    handout_path = release_assignment(course, name)
    return JobResult(list_release_notices(course, name), output_path=handout_path)


def run_release_solutions(course: Course, name: str, on_progress: ProgressCallback) -> JobResult:
    from autograder.commands.release import release_solutions

    return JobResult(output_path=release_solutions(course, name))


def run_grade(
    course: Course,
    name: str,
    inbox: Path | None,
    roster_path: Path | None,
    received: datetime | None,
    confined: bool,
    on_progress: ProgressCallback,
) -> JobResult:
    from autograder.commands.grade import grade_assignment

    summary = grade_assignment(course, name, inbox, roster_path, confined, on_progress, received)
    return JobResult([f"新评了 {summary.graded_count} 份提交。", *summary.messages], summary.changes)


def run_update(course: Course, name: str, confined: bool, on_progress: ProgressCallback) -> JobResult:
    from autograder.commands.update import update_assignment

    changes, messages = update_assignment(course, name, confined, on_progress)
    return JobResult(messages, changes)


def run_archive(course: Course, on_progress: ProgressCallback) -> JobResult:
    from autograder.commands.archive import archive_term

    return JobResult(archive_term(course), output_path=course.archive_path)
