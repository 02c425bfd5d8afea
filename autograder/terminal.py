"""What the `xigua` command prints around a command: progress, the grading summary and errors."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.i18n import _
from autograder.io.shell import quote_argument

if TYPE_CHECKING:
    from autograder.commands.grade import GradingSummary
    from autograder.storage.course import Course


def print_grading_summary(course: "Course", name: str, summary: "GradingSummary") -> None:
    from autograder.storage.course import Report
    from autograder.storage.results import Status

    def get_path(report: Report) -> Path:
        return make_relative_path(course.get_report_path(name, report))

    lines = list(summary.messages)
    if count := summary.changed_student_count:
        message = _("The scores of {count} student(s) changed: see {path}")
        lines.insert(0, message.format(count=count, path=get_path(Report.CHANGES)))
    lines += [
        _("Class report  {path}").format(path=get_path(Report.CLASS_REPORT)),
        _("Grades        {path}").format(path=get_path(Report.GRADES)),
        _("To return     {path}").format(path=get_path(Report.FEEDBACK_ZIP)),
    ]
    print(format_headline(name, summary), *lines, sep="\n  ")
    steps = [
        (
            not summary.statuses.keys() - {Status.MISSING},
            _("No submission was found. Name the directory or zip: xigua grade {name} SUBMISSIONS.zip"),
        ),
        (
            summary.unidentified_count,
            _("Enter the owner of {count} submission(s) in identities.csv, then run `xigua grade {name}` again."),
        ),
        (
            summary.statuses[Status.REVIEW] + summary.statuses[Status.UNREADABLE],
            _("See why {count} submission(s) need attention, at the top of the class report or in `xigua serve`."),
        ),
        (
            summary.needs_manual_grade_count,
            _("Mark {count} student(s)' written answers in `xigua serve`, or in Formgrader (`jupyter lab`)."),
        ),
        (1, _("`xigua export` writes the grades for Excel or your platform.")),
    ]
    print(
        _("Next:"), *(step.format(count=count, name=quote_argument(name)) for count, step in steps if count), sep="\n  "
    )


def format_headline(name: str, summary: "GradingSummary") -> str:
    from autograder.storage.results import Status

    message = _(
        "{name}: {graded} graded, {review} review, {unreadable} unreadable, {missing} missing ({count} new or changed)"
    )
    counts = {status.value: summary.statuses[status] for status in Status}
    return message.format(name=name, count=summary.graded_count, **counts)


@contextlib.contextmanager
def show_progress(description: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, columns = Console(stderr=True), (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(description, total=None)
        yield lambda completed, total: progress.update(task, completed=completed, total=total)


def make_relative_path(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


@contextlib.contextmanager
def handle_cli_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        from autograder.commands.error_messages import describe_error

        if (message := describe_error(error)) is None:
            raise
        raise SystemExit(f"xigua: {message}") from None
