"""adjustments.csv: extensions and adjusted points. Editing it keeps the teacher's other rows and columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.output_files import create_backup
from autograder.io.sheet_formats import is_workbook
from autograder.io.spreadsheets import HEADER_SEARCH_ROWS, find_column, normalize_text, read_sheets
from autograder.io.student_id import InvalidStudentIdError, parse_student_id
from autograder.io.text import escape_csv_formula, format_csv
from autograder.io.times import parse_deadline
from autograder.storage.course import Course

COLUMN_ALIASES = {
    "student_id": ("studentid", "学号"),
    "assignment": ("assignment", "作业"),
    "due": ("due", "延期至", "截止时间"),
    "points": ("points", "加减分"),
    "reason": ("reason", "原因", "理由"),
}
# At most two digits after a comma, since 1,000 may be a thousand.
POINTS = re.compile(r"([+-]?) ?(\d{1,4}(?:\.\d+|,\d\d?)?|\.\d+) ?分?")
# Excel would round it when it saves the file, unless an apostrophe makes it text.
LONG_NUMBER = re.compile(r"\d{12,}")
FORMULA_ESCAPE = re.compile(r"^'(?=\s*[=+@-])")


@dataclass(frozen=True)
class Adjustment:
    student_id: str
    assignment: str
    due: datetime | None = None
    points: float = 0.0
    reason: str = ""


class AdjustmentSheet:
    def __init__(self, course: Course) -> None:
        self._path = course.adjustments_path
        sheets = read_sheets(self._path).values() if self._path.exists() else []
        self._rows = next((rows for rows in sheets if any(map(_has_text, rows))), [[*COLUMN_ALIASES]])
        width = max(map(len, self._rows))
        self._rows = [row + [""] * (width - len(row)) for row in self._rows]
        headers = [_find_columns(row) for row in self._rows[:HEADER_SEARCH_ROWS]]
        self._columns = max(headers, key=len)
        self._header_index = headers.index(self._columns)
        for name in ("student_id", "assignment"):
            if name not in self._columns:
                message = _("adjustments.csv has no column headed {name}. The headings are: {names}.")
                raise XiguaError(message.format(name=name, names=", ".join(COLUMN_ALIASES)))

    def get_records(self) -> dict[int, dict[str, str]]:
        """Row number, as a spreadsheet shows it -> heading -> text."""
        return {
            number: {name: row[self._columns[name]].strip() if name in self._columns else "" for name in COLUMN_ALIASES}
            for number, row in enumerate(self._rows[self._header_index + 1 :], self._header_index + 2)
            if _has_text([row[column] for column in self._columns.values()]) and _find_columns(row) != self._columns
        }

    def parse_adjustments(self, assignments: Collection[str]) -> list[Adjustment]:
        adjustments = []
        for number, record in self.get_records().items():
            try:
                adjustments.append(parse_adjustment(record, assignments))
            except XiguaError as error:
                raise XiguaError(_("adjustments.csv, row {row}: {error}").format(row=number, error=error)) from None
        return adjustments

    def append_adjustment(self, adjustment: Adjustment) -> None:
        for name in [name for name in COLUMN_ALIASES if name not in self._columns]:
            self._columns[name] = len(self._rows[0])
            for index, row in enumerate(self._rows):
                row.append(name if index == self._header_index else "")
        values = {
            "student_id": ("'" if LONG_NUMBER.fullmatch(adjustment.student_id) else "") + adjustment.student_id,
            "assignment": adjustment.assignment,
            "due": f"{adjustment.due.astimezone():%Y-%m-%d %H:%M:%S}" if adjustment.due else "",
            "points": adjustment.points or "",
            "reason": adjustment.reason,
        }
        self._rows.append(row := [""] * len(self._rows[0]))
        for name, value in values.items():
            row[self._columns[name]] = escape_csv_formula(value)

    def delete_row(self, row_number: int) -> None:
        if row_number not in self.get_records():
            raise XiguaError(_("adjustments.csv has no adjustment in row {row}.").format(row=row_number))
        del self._rows[row_number - 1]

    def save(self) -> None:
        if self._path.exists() and is_workbook(self._path.read_bytes()):  # its other sheets do not fit in a CSV file
            create_backup(self._path)
        write_atomically(self._path, format_csv(self._rows).encode("utf-8-sig", "replace"))


def parse_adjustment(record: dict[str, str], assignments: Collection[str]) -> Adjustment:
    try:
        student_id = parse_student_id(record["student_id"])
    except InvalidStudentIdError as error:
        raise XiguaError(f"{error}.") from None
    typed_name, due, points = (normalize_text(record[name]) for name in ("assignment", "due", "points"))
    # Excel turns an assignment named 01 into 1.
    matches = [name for name in assignments if name.casefold().lstrip("0") == typed_name.casefold().lstrip("0")]
    if typed_name not in assignments and (len(matches) != 1 or not typed_name):
        message = _("there is no assignment {name!r}. There are: {names}.")
        raise XiguaError(message.format(name=typed_name, names=", ".join(sorted(assignments))))
    if not due and not points:
        raise XiguaError(_("neither due (an extension) nor points is given."))
    return Adjustment(
        student_id,
        typed_name if typed_name in assignments else matches[0],
        parse_deadline(due) if due else None,
        _parse_points(points) if points else 0.0,
        FORMULA_ESCAPE.sub("", record["reason"].strip()),
    )


def _parse_points(text: str) -> float:
    if not (match := POINTS.fullmatch(re.sub("^[−–]", "-", text))):
        raise XiguaError(_("points is {text!r}, but must be a number such as 5 or -2.5.").format(text=text))
    return float(match[1] + match[2].replace(",", "."))


def _find_columns(row: list[str]) -> dict[str, int]:
    columns = {name: find_column(row, aliases) for name, aliases in COLUMN_ALIASES.items()}
    return {name: column for name, column in columns.items() if column is not None}


def _has_text(row: list[str]) -> bool:
    return any(cell.strip() for cell in row)
