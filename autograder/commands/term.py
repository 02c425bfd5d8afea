"""Edits the term's rules. Each edit is validated first, and keeps whatever else the teacher wrote in the file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import tomlkit

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.digest import compute_digest
from autograder.io.spreadsheets import normalize_text
from autograder.reporting.late_policy import load_cached_roster, verify_students
from autograder.storage.adjustments import Adjustment, AdjustmentSheet, parse_adjustment
from autograder.storage.course import Course
from autograder.storage.term import list_assignment_names, parse_term, read_term_text


@dataclass
class AdjustmentRow:
    row_number: int
    # As typed, by heading.
    cells: dict[str, str]
    student_name: str = ""
    adjustment: Adjustment | None = None
    error_message: str = ""


def get_file_digest(path: Path) -> str:
    return compute_digest(path.read_bytes() if path.exists() else b"")


def update_rules(course: Course, changes: Mapping[str, Mapping[str, datetime | float | None]]) -> None:
    """`changes` is assignment -> key of term.toml -> value. None deletes the key."""
    parse_term(course, text := read_term_text(course))
    document = tomlkit.parse(text)
    for name, values in changes.items():
        for key, value in values.items():
            if value is None:
                document.get("assignments", {}).get(name, {}).pop(key, None)
                continue
            if "assignments" not in document:
                document["assignments"] = tomlkit.table(is_super_table=True)
            if name not in document["assignments"]:
                document["assignments"][name] = {}
            document["assignments"][name][key] = value
    save_term_text(course, tomlkit.dumps(document))


def save_term_text(course: Course, text: str) -> None:
    parse_term(course, text)
    write_atomically(course.term_path, text)


def list_adjustment_rows(course: Course) -> list[AdjustmentRow]:
    """Includes the invalid rows, each with its error, so that they can be deleted."""
    rows = [AdjustmentRow(number, cells) for number, cells in AdjustmentSheet(course).get_records().items()]
    if not rows:
        return rows
    names, roster = list_assignment_names(course), load_cached_roster(course)
    for row in rows:
        try:
            row.adjustment = parse_adjustment(row.cells, names)
            if student := roster.find_by_id(row.adjustment.student_id):
                row.student_name = student.name
            else:
                row.error_message = "".join(verify_students(course, [row.adjustment]))
        except XiguaError as error:
            row.error_message = str(error)
    return rows


def add_adjustment(course: Course, cells: dict[str, str]) -> None:
    """`cells` is a row of adjustments.csv, except that `student_id` may be a name that is unique on the roster."""
    roster, typed_id = load_cached_roster(course), normalize_text(cells["student_id"])
    students = [student] if (student := roster.find_by_id(typed_id)) else roster.find_by_name(typed_id)
    if len(students) > 1:
        message = _("Several students are named {name}. Enter one of their ids: {ids}.")
        raise XiguaError(message.format(name=typed_id, ids=", ".join(student.id for student in students)))
    cells = cells | {"student_id": students[0].id if students else typed_id}
    adjustment = parse_adjustment(cells, list_assignment_names(course))
    verify_students(course, [adjustment])
    if not adjustment.due and not adjustment.points:
        raise XiguaError(_("neither due (an extension) nor points is given."))
    sheet = AdjustmentSheet(course)
    sheet.append_adjustment(replace(adjustment, reason=" ".join(adjustment.reason.split())))
    sheet.save()


def delete_adjustment(course: Course, row_number: int) -> None:
    sheet = AdjustmentSheet(course)
    sheet.delete_row(row_number)
    sheet.save()
