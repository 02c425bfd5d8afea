"""roster.csv. Each imported roster is merged into it, so a roster has to be given only once."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from autograder.collection.roster import Roster, Student, normalize_name
from autograder.collection.roster_reader import ID_BACKUP_HEADER, RosterSheet, find_field_columns, read_roster_sheet
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.output_files import create_backup
from autograder.io.sheet_formats import is_workbook
from autograder.io.spreadsheets import Table, normalize_student_id, read_sheets
from autograder.io.student_id import ROUNDED_ID
from autograder.io.text import escape_csv_formula, format_csv
from autograder.storage.course import Course, Step

# Field of `Student` -> heading.
HEADINGS = {"id": "student_id", "name": "name", "canvas_id": "canvas_id", "class_name": "class"}
# Excel drops the leading zeros of an id in a CSV file and rounds one of 12 digits, but leaves "#00270001" as it is.
ID_BACKUP_HEADING, ID_BACKUP_PREFIX = "id_backup", "#"


@dataclass
class RosterImport:
    roster: Roster
    # For the teacher: the rows that were skipped or are doubtful.
    messages: list[str]


def load_roster(course: Course) -> Roster:
    return import_roster(course, None).roster


def import_roster(course: Course, source_path: Path | None) -> RosterImport:
    """Merges the students in `source_path`, if any, into roster.csv. After an error, roster.csv is unchanged."""
    path = course.roster_path
    if source_path is None or (source_path.exists() and path.exists() and source_path.samefile(path)):
        stored = _read_stored_roster(course, [])
        return RosterImport(Roster(stored.students), stored.messages)
    source = read_roster_sheet(source_path)
    if not source.entries:
        problem = _("{name} lists no student under its header.").format(name=source_path.name)
        raise XiguaError("\n".join([problem, *source.messages[:5]]))
    stored = _read_stored_roster(course, source.students)
    students = {key: entry.student for key, entry in stored.entries.items()}
    messages = [*source.messages, *stored.messages]
    for key, entry in source.entries.items():
        students[key], conflicts = _merge_student(students.get(key, entry.student), entry.student)
        messages += [source.format_message(entry.table, entry.row, conflict) for conflict in conflicts]
    if path.exists() and is_workbook(path.read_bytes()):  # its other sheets do not fit in a CSV file
        create_backup(path)
    write_atomically(path, _render_roster(stored, students))
    return RosterImport(Roster(students.values()), messages)


def _read_stored_roster(course: Course, imported: Sequence[Student]) -> RosterSheet:
    """Reads roster.csv, with the ids as they were before a spreadsheet saved it."""
    path = course.roster_path
    if not path.exists() or not any(
        cell.strip() for rows in read_sheets(path).values() for row in rows for cell in row
    ):
        return RosterSheet(path, [Table("", [[*HEADINGS.values()]], 0, 0, range(0), range(len(HEADINGS)))])
    imported_roster = Roster(imported)

    @functools.cache
    def load_submitted_roster() -> Roster:
        ids = {i for name in course.list_assignments() for i in course.list_student_ids(Step.SUBMITTED, name)}
        return Roster(Student(student_id, "") for student_id in sorted(ids, key=len))

    def restore_id(student_id: str, name: str, backup: str) -> str:
        if backup:
            candidates = [backup.removeprefix(ID_BACKUP_PREFIX)]
        elif ROUNDED_ID.fullmatch(student_id):
            candidates = [student.id for student in imported_roster.find_by_name(name)]
        else:
            # Grades are stored under the spelling of the directories.
            student = load_submitted_roster().find_by_id(student_id) or imported_roster.find_by_id(student_id)
            candidates = [student.id] if student else []
        matches = [candidate for candidate in candidates if _is_saved_form(student_id, candidate)]
        return matches[0] if len(matches) == 1 else student_id

    return read_roster_sheet(path, restore_id)


def _is_saved_form(text: str, student_id: str) -> bool:
    """Whether a spreadsheet could have turned `student_id` into `text`."""
    if not re.fullmatch("[0-9]+", student_id):
        return False
    if ROUNDED_ID.fullmatch(text):
        rounded = Decimal(text.replace(",", "."))
        return abs(rounded - int(student_id)) <= Decimal(f"0.5E{rounded.as_tuple().exponent}")
    digits = student_id.lstrip("0")
    # Digits after the 15th become zeros.
    return not text.startswith("0") and normalize_student_id(text) in (digits, digits[:15].ljust(len(digits), "0"))


def _merge_student(stored: Student, imported: Student) -> tuple[Student, list[str]]:
    """Fills the empty fields only, as the teacher may have corrected the others. Also returns the conflicts."""
    conflicts = [
        _("roster.csv keeps {old} for {student_id}; edit it there if {new} is right").format(
            old=old, student_id=stored.id, new=new
        )
        for key in ("name", "canvas_id", "class_name")
        if (old := getattr(stored, key))
        and (new := getattr(imported, key))
        and normalize_name(old) != normalize_name(new)
    ]
    return replace(imported, **{key: value for key, value in vars(stored).items() if value}), conflicts


def _render_roster(stored: RosterSheet, students: dict[str, Student]) -> bytes:
    """roster.csv with `students` filled in, and with every other row and column as the teacher left it."""
    last_table = stored.tables[-1]
    rows = last_table.rows
    for key, heading in {**HEADINGS, "id_backup": ID_BACKUP_HEADING}.items():
        if not _find_columns(last_table)[key]:
            for index, row in enumerate(rows):
                row.append(heading if index == last_table.header else "")
            last_table.columns = range(last_table.columns.start, len(rows[0]))
    columns_by_table = {id(table): _find_columns(table) for table in stored.tables}
    for student_key, student in students.items():
        if entry := stored.entries.get(student_key):
            table, row = entry.table, entry.table.rows[entry.row]
        else:
            table, row = last_table, [""] * len(rows[0])
            rows.append(row)
        values = vars(student) | {"id_backup": ID_BACKUP_PREFIX + student.id}
        for key, columns in columns_by_table[id(table)].items():
            if columns and values[key] and (key in ("id", "id_backup") or not entry or not vars(entry.student)[key]):
                row[columns[0]] = escape_csv_formula(values[key])
    return format_csv(rows).encode("utf-8-sig", "replace")


def _find_columns(table: Table) -> dict[str, list[int]]:
    backup_column = table.find_column(ID_BACKUP_HEADER)
    return find_field_columns(table) | {"id_backup": [] if backup_column is None else [backup_column]}
