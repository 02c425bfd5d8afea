"""Reads the students in a class list, as registries and platforms export it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.collection.roster import Student, normalize_name
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.spreadsheets import (
    CLASS_HEADERS,
    NAME_HEADERS,
    Table,
    normalize_student_id,
    normalize_text,
    read_tables,
    split_table,
)
from autograder.io.student_id import ROUNDED_ID, InvalidStudentIdError, parse_student_id

ID_BACKUP_HEADER = "idbackup"
# Totals, signatures and the like, which are not students.
FOOTER = re.compile(
    r"合计|总计|小计|共计?\s*\d|总?人数|平均|(任课)?教师|签[名字]|打印|制表|日期|(行政|教学)?班级?:|备?注:|说明|第\s*\d+\s*页"
    r"|(grand )?total\b|points possible",
    re.IGNORECASE,
)
CLASS_LABEL = re.compile(r"(?:行政班级?|班级(?:名称)?|教学班(?:名称)?)\s*:\s*([^\s:]+)(?!\S)")
# What registries append to the id or name of a student who repeats or audits the course.
ENROLLMENT_MARK = re.compile(r"^[*#△▲]+\s*|\s*(?:[*#△▲]+|[(\[](?:重修|补修|免修|免听|辅修|旁听)[)\]])$")
STAFF_ROLES = ("教师", "老师", "助教", "teacher", "ta", "instructor")
INACTIVE_STATUS = re.compile("退课|退选|休学|退学")
# (id, name, id_backup) -> id. Undoes what a spreadsheet did to an id, before it is validated.
IdRestorer = Callable[[str, str, str], str]


@dataclass
class RosterEntry:
    student: Student
    table: Table
    row: int


@dataclass
class RosterSheet:
    path: Path
    tables: list[Table]
    # By normalized id. A student who is listed twice has the first row.
    entries: dict[str, RosterEntry] = field(default_factory=dict)
    # The rows that were skipped or are doubtful.
    messages: list[str] = field(default_factory=list)

    @property
    def students(self) -> list[Student]:
        return [entry.student for entry in self.entries.values()]

    def format_message(self, table: Table, row: int, problem: str) -> str:
        source = f"{self.path.name} [{table.sheet}]" if table.sheet else self.path.name
        return _("{source}, row {row}: {problem}.").format(source=source, row=row + 1, problem=problem)


def read_roster_sheet(path: Path, restore_id: IdRestorer = lambda student_id, name, backup: student_id) -> RosterSheet:
    sheet = RosterSheet(path, [block for table in read_tables(path) for block in split_table(table)])
    for table in sheet.tables:
        reader = _TableReader(sheet, table, restore_id)
        for row in table.body:
            if student := reader.read_student(row):
                _add_entry(sheet, RosterEntry(student, table, row))
    return sheet


def find_field_columns(table: Table) -> dict[str, list[int]]:
    """The columns of each field of `Student`. A name may have two."""
    family, given = table.find_column("姓", "姓氏", "lastname", "surname"), table.find_column("名", "名字", "firstname")
    full_name = table.find_column(*NAME_HEADERS[:-1]) if family is not None else table.find_column(*NAME_HEADERS)
    is_canvas_export = table.find_column("sisuserid", "sis用户id") is not None
    columns: dict[str, list[int | None]] = {
        "id": [table.id_column],
        "name": [full_name] if full_name is not None else [family, given],
        "canvas_id": [table.find_column("id" if is_canvas_export else "canvasid")],
        "class_name": [table.find_column(*CLASS_HEADERS)],
    }
    return {key: [column for column in found if column is not None] for key, found in columns.items()}


def _add_entry(sheet: RosterSheet, entry: RosterEntry) -> None:
    student = entry.student
    first = sheet.entries.setdefault(normalize_student_id(student.id), entry)
    if student.name and first.student.name and normalize_name(first.student.name) != normalize_name(student.name):
        problem = _("{student_id} is both {first} and {second}").format(
            student_id=student.id, first=first.student.name, second=student.name
        )
        raise XiguaError(sheet.format_message(entry.table, entry.row, problem))
    first.student = replace(student, **{key: value for key, value in vars(first.student).items() if value})


class _TableReader:
    def __init__(self, sheet: RosterSheet, table: Table, restore_id: IdRestorer) -> None:
        self._sheet, self._table, self._restore_id = sheet, table, restore_id
        self._columns = find_field_columns(table)
        self._backup_column = table.find_column(ID_BACKUP_HEADER)
        self._role_column = table.find_column("角色", "身份", "role")
        self._status_column = table.find_column("学籍状态", "选课状态", "状态", "备注")
        self._default_class = "" if self._columns["class_name"] else self._find_title_class()

    def read_student(self, row: int) -> Student | None:
        id_text = ENROLLMENT_MARK.sub("", self._get_text(row, self._table.id_column))
        name = " ".join(self._get_text(row, column) for column in self._columns["name"]).strip()
        # Chinese names are padded with spaces to line up.
        name = ENROLLMENT_MARK.sub("", re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", name))
        if not (id_text or name) or self._is_footer(row, id_text, name):
            return None
        if not id_text:
            self._report(row, _("skipped {name}, who has no student id").format(name=name))
            return None
        if (role := self._get_text(row, self._role_column)).casefold() in STAFF_ROLES:
            self._report(row, _("skipped {name}, whose role is {role}").format(name=name or id_text, role=role))
            return None
        student_id = self._parse_id(row, id_text, name)
        if not student_id:
            return None
        if re.search(r"\?\?|\ufffd", name):
            self._report(row, _("ignored the name {name!r}, which was saved in the wrong encoding").format(name=name))
            name = ""
        elif self._columns["name"] and not name:
            self._report(row, _("enrolled {student_id}, who has no name").format(student_id=student_id))
        if INACTIVE_STATUS.search(status := self._get_text(row, self._status_column)):
            self._report(row, _("enrolled {name}, who is marked {status}").format(name=name or id_text, status=status))
        canvas_id = "".join(self._get_text(row, column) for column in self._columns["canvas_id"])
        class_name = "".join(self._table.get_merged_text(row, column) for column in self._columns["class_name"])
        return Student(student_id, name, canvas_id, normalize_text(class_name) or self._default_class)

    def _parse_id(self, row: int, id_text: str, name: str) -> str:
        """Empty for a row that is skipped. Raises XiguaError for a student whose id is damaged."""
        try:
            student_id = parse_student_id(self._restore_id(id_text, name, self._get_text(row, self._backup_column)))
        except InvalidStudentIdError as error:
            message = self._sheet.format_message(self._table, row, str(error))
            if ROUNDED_ID.fullmatch(id_text):
                hint = _("Give --roster a list with that column formatted as text, or type the full id after a #.")
                raise XiguaError(f"{message} {hint}") from None
            if name and id_text.isascii() and re.search(r"\d{4}", id_text):
                raise XiguaError(message) from None
            self._report(row, _("skipped {text}: {error}").format(text=name or id_text, error=error))
            return ""
        if self._columns["name"] and not name and not re.search(r"\d", student_id):
            self._report(row, _("skipped {text}, which has no name and no digit").format(text=student_id))
            return ""
        return student_id

    def _is_footer(self, row: int, id_text: str, name: str) -> bool:
        if name and re.fullmatch(r"[A-Za-z]*\d{4,}\w*", id_text, re.ASCII):
            return False
        cells = [id_text, name] if name else [self._get_text(row, c) for c in range(self._table.id_column + 1)]
        return any(map(FOOTER.match, cells))

    def _find_title_class(self) -> str:
        """From a line such as "班级：计科2701" above the header, or from a sheet named after its class."""
        table = self._table
        for row in reversed(range(max(0, table.header - 5), table.header)):
            text = " ".join(self._get_text(row, column) for column in table.columns)
            if match := CLASS_LABEL.search(text):
                return match[1]
        return table.sheet if table.sheet.endswith("班") else ""

    def _get_text(self, row: int, column: int | None) -> str:
        return "" if column is None else normalize_text(self._table.rows[row][column])

    def _report(self, row: int, problem: str) -> None:
        self._sheet.messages.append(self._sheet.format_message(self._table, row, problem))
