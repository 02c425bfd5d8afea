"""identities.csv: the teacher's decisions on whose a file is, and on which attempt counts."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.collection.roster import Roster
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.spreadsheets import find_column, normalize_text, read_sheets
from autograder.io.student_id import InvalidStudentIdError, parse_student_id
from autograder.io.text import encode_csv
from autograder.storage.course import Course

IGNORE = "ignore"
COLUMNS = ("hand_in", "student_id", "why", "chosen", "assignment")
COLUMN_ALIASES = (("handin",), ("studentid", "学号"), ("why", "outcome"), ("chosen",), ("assignment",))
YES = {"yes", "y", "true", "1", "x", "是", "√", "✓"}
NO = {"", "no", "n", "false", "0", "否"}
LABEL = re.compile(r".+ ?\[[0-9a-f]{6}(-\d+)?\]|(canvas|moodle|blackboard) user .+")
# Excel drops leading zeros, and saves a number of 12 digits or more as 2.02701E+11.
ALTERED_BY_EXCEL = re.compile(r"0\d+|\d{12,}")


@dataclass(eq=False)
class Decision:
    label: str
    # Student ids, or IGNORE, as typed.
    owners: str = ""
    reason: str = ""
    chosen: str = ""
    # Empty applies to every assignment.
    assignment: str = ""
    # The teacher's own columns.
    extra_cells: list[str] = field(default_factory=list)
    row_number: int = 0

    @property
    def is_chosen(self) -> bool:
        return self.chosen.casefold() in YES


class DecisionSheet:
    """identities.csv as it applies to one assignment."""

    def __init__(self, course: Course, assignment: str, roster: Roster) -> None:
        self._path, self._assignment, self._roster = course.identities_path, assignment, roster
        self._rows: list[Decision] = []
        self._index: dict[str, list[Decision]] = defaultdict(list)
        self._extra_headers: list[str] = []
        self._is_modified = False
        if self._path.exists():
            self._load_rows()

    def validate(self) -> None:
        for row in self._rows:
            try:
                self.parse_owners(row.owners)
            except InvalidStudentIdError as error:
                message = _(
                    "identities.csv, row {row}: {error}. In student_id, type the student's id followed by the name "
                    "(which Excel leaves alone), or ignore."
                )
                raise XiguaError(message.format(row=row.row_number, error=error)) from None
            if not row.label.strip() and (row.owners or row.is_chosen):
                message = _("identities.csv, row {row}: hand_in is empty. Copy it from files.csv, or delete the row.")
                raise XiguaError(message.format(row=row.row_number))
            if row.chosen.casefold() not in YES | NO:
                message = _("identities.csv, row {row}: chosen is {value!r}. Type yes, or leave it empty.")
                raise XiguaError(message.format(row=row.row_number, value=row.chosen))

    def parse_owners(self, text: str) -> list[str]:
        """[IGNORE], or the ids in `text`. A name may follow an id, or replace it if it is unique on the roster."""
        if text.casefold() in (IGNORE, "忽略"):
            return [IGNORE]
        student_ids = []
        for item in filter(None, map(str.strip, re.split(r"[、;]|(?<=\d{4}),|(?<=\d{4}) (?=\d{4})", text))):
            named = [student.id for student in self._roster.find_by_name(item)]
            if len(named) == 1 and not self._roster.find_by_id(item):
                student_ids += named
                continue
            match = re.fullmatch(r"([!-~]*\d[!-~]*?)(?: -?|-?(?![!-~]))([^\W\d].*)", item)
            student_ids.append(student_id := parse_student_id(match[1] if match else item))
            student, named_students = (
                self._roster.find_by_id(student_id),
                self._roster.find_by_name(match[2] if match else ""),
            )
            if named_students and student not in named_students:
                raise InvalidStudentIdError(_("the id and name in {text!r} differ on the roster").format(text=item))
        return list(dict.fromkeys(student_ids))

    def bind_labels(self, labels: Iterable[str]) -> list[str]:
        """Repairs labels that a save in a legacy encoding filled with `?`. Returns the labels that match no file."""
        known: dict[str, dict[str, str]] = defaultdict(dict)
        for label in labels:
            known[label[-8:]][_get_key(label)] = label
        unmatched = []
        for key, rows in list(self._index.items()):
            if key in (similar := known.get(key[-8:], {})):
                continue
            matches = [label for other, label in similar.items() if "?" in key and _is_lossy_copy(key, other)]
            for row in rows:
                if len(matches) == 1:
                    row.label, self._is_modified = matches[0], True
                    self._index[_get_key(row.label)].append(row)
                elif (row.owners or row.is_chosen) and (row.assignment or matches or not LABEL.fullmatch(key)):
                    unmatched.append(row.label)
        return unmatched

    def find_owners(self, labels: Iterable[str]) -> list[str]:
        """The decision on the first of `labels` that has one. Of several rows, the last counts."""
        rows = (row for label in labels if label and self._index for row in reversed(self._find_rows(label)))
        return self.parse_owners(next((row.owners for row in rows if row.owners), ""))

    def has_row(self, label: str) -> bool:
        return bool(self._find_rows(label))

    def is_chosen(self, label: str) -> bool:
        return any(row.is_chosen for row in self._find_rows(label))

    def add_question(self, label: str, reason: str, is_account: bool = False) -> None:
        if not self.has_row(label):
            assignment, extra_cells = "" if is_account else self._assignment, [""] * len(self._extra_headers)
            self._add_row(Decision(label, reason=reason, assignment=assignment, extra_cells=extra_cells))
            self._is_modified = True

    def set_owners(self, label: str, owners: list[str]) -> None:
        self.add_question(label, "")
        for row in self._find_rows(label):
            row.owners, self._is_modified = "、".join(owners), True

    def set_chosen(self, label: str, is_chosen: bool, reason: str = "") -> None:
        self.add_question(label, "")
        for row in self._find_rows(label):
            row.chosen, row.reason, self._is_modified = "yes" if is_chosen else "", reason or row.reason, True

    def save(self) -> None:
        if self._is_modified:
            rows = [
                [row.label, _protect_id(row.owners), row.reason, row.chosen, row.assignment, *row.extra_cells]
                for row in self._rows
            ]
            write_atomically(self._path, encode_csv([[*COLUMNS, *self._extra_headers], *rows]))

    def _find_rows(self, label: str) -> list[Decision]:
        return self._index.get(_get_key(label), []) if self._index else []

    def _add_row(self, row: Decision) -> None:
        self._rows.append(row)
        # Excel turns an assignment named 01 into 1.
        if row.label and row.assignment.casefold().lstrip("0") in ("", self._assignment.casefold().lstrip("0")):
            self._index[_get_key(row.label)].append(row)

    def _load_rows(self) -> None:
        sheets = read_sheets(self._path).values()
        rows = next((rows for rows in sheets if any(cell.strip() for row in rows for cell in row)), [])
        if not rows:
            return
        header_index = next((i for i, row in enumerate(rows) if find_column(row, COLUMN_ALIASES[0]) is not None), 0)
        header = rows[header_index] + [""] * (max(map(len, rows)) - len(rows[header_index]))
        columns = [find_column(header, aliases) for aliases in COLUMN_ALIASES]
        for name, column in zip(COLUMNS[:2], columns, strict=False):
            if column is None:
                raise XiguaError(_("identities.csv has lost its {column} column.").format(column=name))
        body = [row + [""] * (len(header) - len(row)) for row in rows[header_index + 1 :]]
        extra_columns = [i for i in range(len(header)) if i not in columns and any(row[i] for row in [header, *body])]
        self._extra_headers = [header[column] for column in extra_columns]
        for row_number, row in enumerate(body, header_index + 2):
            label, owners, reason, chosen, assignment = ("" if column is None else row[column] for column in columns)
            if any(cell.strip() for cell in row) and find_column([label], COLUMN_ALIASES[0]) is None:
                label = re.sub(r"^'(?=\s*[=+@-])", "", label)
                owners_text, chosen, assignment = map(normalize_text, (owners, chosen, assignment))
                # Typed in a text editor, and the next save in Excel would round it.
                self._is_modified |= bool(re.fullmatch(r"\d{12,}", owners))
                extra_cells = [row[column] for column in extra_columns]
                self._add_row(Decision(label, owners_text, reason, chosen, assignment, extra_cells, row_number))


def _get_key(label: str) -> str:
    return normalize_text(label).casefold()


def _is_lossy_copy(key: str, original: str) -> bool:
    # A character outside the BMP becomes two question marks.
    expanded = re.sub("[\U00010000-\U0010ffff]", "??", original)
    return any(
        len(key) == len(text) and all(a == b or (a == "?" and not b.isascii()) for a, b in zip(key, text, strict=True))
        for text in (original, expanded)
    )


def _protect_id(text: str) -> str:
    """With an apostrophe, which a spreadsheet keeps when it reads one from a CSV file, the id stays text."""
    return f"'{text}" if ALTERED_BY_EXCEL.fullmatch(text) else text
