"""`xigua export`: the gradebook's current scores, manual grades included, as a workbook or in a teacher's sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.collection.submission import PROVISIONAL_ID_PREFIX
from autograder.commands.grades import build_grade_rows, load_graded_classes, record_exported_grades
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.digest import compute_digest
from autograder.io.output_files import OutputLog, create_backup
from autograder.io.shell import quote_argument
from autograder.reporting.export_errors import OutputExistsError
from autograder.reporting.lms_export import FillOptions, fill_sheet
from autograder.reporting.term_score import compute_term_scores, get_score_key
from autograder.reporting.workbook import render_overview_csv, render_workbook
from autograder.storage.course import Course
from autograder.storage.term import load_term_rules

# The tags in the output log. That of a filled copy ends with the digest of the teacher's sheet.
TERM_TAG, FILLED_TAG_PREFIX = "term", "filled:"


@dataclass
class ExportSummary:
    output_path: Path
    messages: list[str]
    # Totals that were left out because a manual grade is missing.
    pending_count: int


def export_grades(
    course: Course,
    names: list[str],
    sheet_path: Path | None = None,
    column: str | None = None,
    output_path: Path | None = None,
    auto_only: bool = False,
    *,
    sheets: Sequence[str] = (),
    add_column: bool = False,
    overwrite: bool = False,
    weights: Mapping[str, float] | None = None,
) -> ExportSummary:
    """Writes nothing if it raises. The errors of `reporting.export_errors` carry what the teacher can choose."""
    if sheet_path is None and (column or sheets or add_column):
        raise XiguaError(_("--column, --sheet and --add-column need --into, which names your sheet."))
    path = output_path or course.get_export_path(sheet_path)
    _validate_output_path(path, sheet_path)
    with course.acquire_lock():  # two exports into one sheet must not lose each other's column
        graded_classes, score_key = load_graded_classes(course, names), get_score_key(auto_only)
        grades = {name: build_grade_rows(graded_class) for name, graded_class in graded_classes.items()}
        if sheet_path and len(grades) > 1:
            raise XiguaError(
                _("--into takes one assignment, as in: xigua export {name} --into {path}").format(
                    name=quote_argument(next(iter(grades))), path=quote_argument(sheet_path)
                )
            )
        log = OutputLog(course.output_log_path)
        previous = path.read_bytes() if path.exists() else None
        previous_tags = set() if previous is None else log.find_tags(previous)
        is_ours = any(tag.startswith(FILLED_TAG_PREFIX if sheet_path else TERM_TAG) for tag in previous_tags)
        if output_path and previous is not None and not (is_ours or overwrite):
            message = _("{path} exists and is not an unedited export. Choose another --output, or add --overwrite.")
            raise OutputExistsError(message.format(path=path), path)
        if sheet_path:
            ((name, rows),) = grades.items()
            tag = FILLED_TAG_PREFIX + compute_digest(sheet_path.read_bytes())
            options = FillOptions((column or "").strip() or name, sheets, add_column, overwrite)
            filled = fill_sheet(rows, score_key, sheet_path, options, previous if tag in previous_tags else None)
            content, messages = filled.content, filled.messages
            if tag in previous_tags:
                messages.append(_("The copy keeps what earlier exports filled in. Delete it to start again."))
        else:
            if weights is None:
                weights = {name: rules.weight for name, rules in load_term_rules(course).assignments.items()}
            scores, tag, messages = compute_term_scores(grades, weights, auto_only), TERM_TAG, []
            content = render_overview_csv(scores) if path.suffix.lower() == ".csv" else render_workbook(grades, scores)
        if previous not in (None, content) and tag not in previous_tags:
            message = _("The earlier {name} was edited or came from other input, so it is kept as {backup}.")
            messages.append(message.format(name=path.name, backup=create_backup(path).name))
        log.write_file(path, content, tag)
        messages += record_exported_grades(course, graded_classes)
    all_rows = [row for rows in grades.values() for row in rows]
    if count := sum(row["student_id"].startswith(PROVISIONAL_ID_PREFIX) for row in all_rows):
        message = _("{count} submission(s) count for no student until you enter their owners in identities.csv.")
        messages.append(message.format(count=count))
    pending_count = sum(row[score_key] is None and row["auto_score"] is not None for row in all_rows)
    return ExportSummary(path, messages, pending_count)


def _validate_output_path(path: Path, sheet_path: Path | None) -> None:
    if sheet_path and not sheet_path.is_file():
        raise XiguaError(_("There is no file {path}.").format(path=sheet_path))
    if sheet_path and path.exists() and path.samefile(sheet_path):
        raise XiguaError(_("--output must differ from --into, but both are {path}.").format(path=path))
    suffixes = [sheet_path.suffix.lower()] if sheet_path else [".xlsx", ".csv"]
    if path.is_dir() or path.suffix.lower() not in suffixes:
        raise XiguaError(
            _("--output must name a {suffixes} file, but is {path}.").format(suffixes=" / ".join(suffixes), path=path)
        )
