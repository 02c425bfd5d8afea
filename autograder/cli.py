"""The `xigua` command. Each command imports what it needs, so that `--help` is instant."""

import io
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder import __version__
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.shell import quote_argument
from autograder.startup import configure_process
from autograder.terminal import (
    format_headline,
    handle_cli_errors,
    make_relative_path,
    print_grading_summary,
    show_progress,
)

if TYPE_CHECKING:
    from datetime import datetime

    from autograder.storage.course import Course

app = typer.Typer(
    help=_("Release and grade the decision-tree course."),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
AssignmentId = Annotated[str, typer.Argument(metavar="ID", help=_("An assignment, such as 03-tree."))]
Lessons = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help=_("Default: every lesson."))]
Sandbox = Annotated[bool, typer.Option(help=_("--no-sandbox lets student code read and change your files."))]


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"xigua {__version__}")
        raise typer.Exit


@app.callback()
def _prepare_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help=_("Show the version and exit."))
    ] = False,
) -> None:
    configure_process()
    # A Chinese file name must not crash a console that cannot show it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@app.command(help=_("Make a course directory for a term."))
def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR")],
    previous_directory: Annotated[
        Path | None,
        typer.Option("--from", metavar="OLD", help=_("Keep your edits and rules from an earlier term's directory.")),
    ] = None,
) -> None:
    from autograder.commands.init import init_course

    with handle_cli_errors():
        if previous_directory is None:
            course = init_course(directory)
        else:
            from autograder.commands.next_term import init_next_term

            course, messages = init_next_term(directory, previous_directory)
            print(*messages, sep="\n")
        lessons = course.list_lessons()
    message = _("{directory} is ready, with {count} lessons. It holds the answers, so keep it from students.")
    print(message.format(directory=directory, count=len(lessons)))
    message = _("Next: cd {directory}, then xigua serve (in a browser) or xigua release {name}")
    print(message.format(directory=quote_argument(directory), name=quote_argument(next(iter(lessons), "ID"))))


@app.command(help=_("Turn course/ and helpers/ into source/ and release/."))
def build(
    lessons: Lessons = None,
    force: Annotated[bool, typer.Option("--force", help=_("Overwrite a master that was edited manually."))] = False,
) -> None:
    from autograder.commands.build import build_lessons

    with handle_cli_errors():
        for lesson in build_lessons(_find_course(), lessons or [], force):
            print(_("Built {name}").format(name=lesson))


@app.command(help=_("Make the zip that students get."))
def release(
    name: AssignmentId,
    solutions: Annotated[bool, typer.Option("--solutions", help=_("The solutions, for after the deadline."))] = False,
) -> None:
    from autograder.commands.release import list_handout_contents, release_assignment, release_solutions

    with handle_cli_errors():
        path = (release_solutions if solutions else release_assignment)(_find_course(), name)
    if solutions:
        message = _("After the deadline, give students {path}, which holds:")
    else:
        message = _("Give students {path}, which holds:")
    print(message.format(path=make_relative_path(path)), *list_handout_contents(path), sep="\n  ")
    if not solutions:
        message = _("When their work is in: xigua grade {name} SUBMISSIONS.zip --roster ROSTER.xlsx")
        print(message.format(name=quote_argument(name)))


@app.command(help=_("Collect submissions, grade them, and write feedback and reports."))
def grade(
    name: AssignmentId,
    inbox: Annotated[
        Path | None, typer.Argument(help=_("A directory or zip of submissions. Default: submitted/."))
    ] = None,
    roster: Annotated[Path | None, typer.Option(help=_("The class list (.xlsx, .xls or CSV). Remembered."))] = None,
    received: Annotated[
        str | None,
        typer.Option(metavar="TIME", help=_("When this batch was submitted (ISO 8601), if the platform does not say.")),
    ] = None,
    sandbox: Sandbox = True,
) -> None:
    from autograder.commands.grade import grade_assignment

    with handle_cli_errors(), show_progress(_("Grading {name}").format(name=name)) as on_progress:
        course, received_time = _find_course(), _parse_received(received)
        summary = grade_assignment(course, name, inbox, roster, sandbox, on_progress, received_time)
    print_grading_summary(course, name, summary)


@app.command(help=_("Share the marking among TAs, who need only a browser."))
def mark(
    name: AssignmentId,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help=_("The files to import."))] = None,
    split: Annotated[int | None, typer.Option(metavar="N", help=_("Write N offline marking packets."))] = None,
    is_import: Annotated[bool, typer.Option("--import", help=_("Merge the marks that TAs saved in FILE..."))] = False,
) -> None:
    from autograder.commands.mark import import_packets, split_packets

    with handle_cli_errors():
        if split is not None and not is_import and not files:
            paths = map(make_relative_path, split_packets(_find_course(), name, split))
            print(_("Give each TA one of these files, to open in a browser:"), *paths, sep="\n  ")
            print(_("When their marks are back: xigua mark {name} --import FILE...").format(name=quote_argument(name)))
        elif split is None and is_import and files:
            print(*import_packets(_find_course(), name, files), sep="\n")
        else:
            raise XiguaError(_("Give either --split N or --import FILE... To mark answers yourself, run xigua serve."))


@app.command(help=_("Write the term's grades as one workbook, or into a copy of your own sheet."))
def export(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help=_("Default: all that are graded."))
    ] = None,
    into: Annotated[
        Path | None, typer.Option(help=_("Your own sheet (.xlsx or CSV); a copy gets one ID's grades."))
    ] = None,
    column: Annotated[str | None, typer.Option(help=_("The heading to fill in your sheet. Default: the ID."))] = None,
    sheet: Annotated[list[str] | None, typer.Option(help=_("A sheet of your workbook to fill. Repeatable."))] = None,
    add_column: Annotated[
        bool, typer.Option("--add-column", help=_("Add the column despite similar headings."))
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help=_("Replace other values in the column, or your own --output file."))
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help=_(".xlsx or .csv. Default: in reports/."))
    ] = None,
    auto_only: Annotated[
        bool, typer.Option("--auto-only", help=_("The automatic score instead of the total."))
    ] = False,
) -> None:
    from autograder.commands.export import export_grades

    with handle_cli_errors():
        summary = export_grades(
            _find_course(),
            names or [],
            into,
            column,
            output,
            auto_only,
            sheets=sheet or (),
            add_column=add_column,
            overwrite=overwrite,
        )
    print(*summary.messages, _("Wrote {path}").format(path=make_relative_path(summary.output_path)), sep="\n")
    if summary.pending_count:
        message = _("{count} total(s) need manual grades. --auto-only exports the automatic score.")
        print(message.format(count=summary.pending_count))


@app.command(help=_("Write the term's records: a lab report for each student, and an analysis of each class's grades."))
def archive() -> None:
    from autograder.commands.archive import archive_term

    with handle_cli_errors():
        messages = archive_term(course := _find_course())
    print(*messages, _("Wrote {path}").format(path=make_relative_path(course.archive_path)), sep="\n")


@app.command(help=_("Open the teacher's web app: release, grade, mark and export in a browser."))
def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help=_("Default: 8765, or the next free one."))] = None,
    browser: Annotated[bool, typer.Option(help=_("--no-browser only prints the address."))] = True,
    sandbox: Sandbox = True,
) -> None:
    from autograder.web.server import run_server

    message = _("Open this address in a browser. Keep this window open; Ctrl+C stops the app.")
    with handle_cli_errors():
        run_server(_find_course(), port, browser, sandbox, lambda url: print(message, url, sep="\n  ", flush=True))


@app.command(help=_("Release and grade the lessons for a simulated class."))
def demo(
    lessons: Lessons = None,
    directory: Annotated[Path, typer.Option("--folder", help=_("Where to put the demonstration course."))] = Path(
        "xigua-demo"
    ),
) -> None:
    from autograder.commands.demo import find_sample_pages, run_demo

    graded_lessons = []
    with handle_cli_errors():
        for lesson, summary in run_demo(directory, lessons or []):
            print(format_headline(lesson, summary), flush=True)
            graded_lessons.append(lesson)
    feedback_path, report_path = find_sample_pages(directory, graded_lessons[0])
    print()
    print(_("Open a student's feedback: {url}").format(url=feedback_path.as_uri()))
    print(_("Open the class report:     {url}").format(url=report_path.as_uri()))
    # By its full path, as `make demo` does not activate the environment.
    program = Path(sysconfig.get_path("scripts"), "xigua")
    command = f"cd {quote_argument(directory)} && {quote_argument(program)} serve"
    if sys.platform == "win32":  # no Makefile there, and the separators of cmd and PowerShell differ
        command = f'\n  cd "{directory}"\n  xigua serve --no-sandbox'
    print(_("Open the app on this simulated class: {command}").format(command=command))


def _parse_received(text: str | None) -> "datetime | None":
    if text is None:
        return None
    from autograder.io.times import parse_time

    try:
        return parse_time(text)
    except XiguaError as error:
        raise XiguaError(f"--received: {error}") from None


def _find_course() -> "Course":
    from autograder.storage.course import Course

    return Course.find_root(Path.cwd())
