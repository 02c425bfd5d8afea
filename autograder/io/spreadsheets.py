"""Reads a teacher's spreadsheet, however it was saved, as tables of text."""

import csv
import functools
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from pathlib import Path

from autograder import limits
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.sheet_encoding import detect_sheet_encoding
from autograder.io.sheet_formats import CellRange, Rows, Sheet, is_workbook, read_workbook

# Best first: Canvas has both "SIS User ID", which is the 学号, and "ID", which is its own.
ID_HEADERS = (
    "学号", "学生学号", "学号工号", "工号学号", "学工号", "学籍号", "学号帐号", "学号账号", "學號",
    "sisuserid", "sis用户id", "studentid", "studentnumber", "studentno", "学生编号", "学员号", "idnumber",
    "id号", "sisloginid", "username", "用户名", "账号", "id",
)  # fmt: skip
NAME_HEADERS = (
    "姓名", "学生姓名", "學生姓名", "学员姓名", "真实姓名", "中文姓名", "全名", "name", "studentname", "fullname",
    "student", "学生", "名字",
)  # fmt: skip
# The administrative class first: one 教学班 usually holds several.
CLASS_HEADERS = (
    "class", "行政班", "行政班级", "行政班名称", "自然班", "班级", "班级名称", "所在班级", "所属班级", "专业班级",
    "班級", "班号", "班别", "教学班", "教学班级", "教学班名称", "classname", "section", "sections",
)  # fmt: skip
HEADER_SEARCH_ROWS = 30
DELIMITERS = ",;\t|，"


@dataclass
class Table:
    """A header and the rows below it. Indexes are those of the sheet, and `rows` is the whole sheet."""

    sheet: str
    rows: Rows
    header: int
    id_column: int
    body: range
    columns: range
    merged_ranges: list[CellRange] = field(default_factory=list)
    # Column index -> row index -> range. The blocks of one sheet share it.
    merged_range_cache: dict[int, dict[int, CellRange]] = field(default_factory=dict)

    def find_column(self, *headers: str) -> int | None:
        index = find_column(self.rows[self.header][self.columns.start : self.columns.stop], headers)
        return None if index is None else self.columns[index]

    def find_merged_range(self, row: int, column: int) -> CellRange | None:
        if column not in self.merged_range_cache:
            self.merged_range_cache[column] = {
                index: (rows, columns)
                for rows, columns in self.merged_ranges
                if column in columns
                for index in range(rows.start, min(rows.stop, len(self.rows)))
            }
        return self.merged_range_cache[column].get(row)

    def get_merged_text(self, row: int, column: int) -> str:
        """The text that a cell displays: that of the first cell of its merged range, if it has none itself."""
        if not self.rows[row][column] and (merged := self.find_merged_range(row, column)):
            return self.rows[merged[0].start][merged[1].start]
        return self.rows[row][column]


@dataclass
class Dialect:
    encoding: str
    delimiter: str
    newline: str


def normalize_text(text: str) -> str:
    """Half-width, without invisible characters or the marks that keep Excel from seeing a number."""
    if not (text := unicodedata.normalize("NFKC", text)).isprintable():
        text = "".join(char for char in text if char.isprintable() or char.isspace())
    text = " ".join(text.split())
    return re.sub(r"""^'(.+)$|^=?"([^"]*)"$""", r"\1\2", text) if text.startswith(("'", "=", '"')) else text


def normalize_student_id(student_id: str) -> str:
    """Spreadsheets drop leading zeros and add `.0`, so ids are compared without either."""
    text = remove_number_format(normalize_text(student_id).casefold())
    return text.lstrip("0") or text


def remove_number_format(text: str) -> str:
    """An integer without thousands separators and zero decimals. Other text is unchanged."""
    if text.isdigit():
        return text
    match = re.fullmatch(r"(\d{1,3}(?:[, ]\d{3})+|\d{1,3}(?:\.\d{3}){2,}|\d+)(?:[.,]0+)?", text)
    return re.sub(r"\D", "", match[1]) if match else text


def find_column(row: Sequence[str], headers: Sequence[str]) -> int | None:
    """The column of the first of `headers` that `row` has. A heading may give it in two languages."""
    keys = [_normalize_heading(cell) for cell in row]
    for index, key in enumerate(keys):
        if not key.isascii():
            chinese, english = re.sub("[a-z]", "", key), re.sub("[^a-z]", "", key)
            keys[index] = chinese if chinese in headers and english in headers else key
    return next((keys.index(header) for header in headers if header in keys), None)


def read_tables(path: Path) -> list[Table]:
    """One table for every sheet that has a column of student ids."""
    tables = [table for sheet in _load_sheets(path) if (table := _find_table(sheet))]
    if not tables:
        raise XiguaError(
            _("{name} has no column of student ids. Head one 学号 or student_id, in the first {count} rows.").format(
                name=path.name, count=HEADER_SEARCH_ROWS
            )
        )
    return tables


def split_table(table: Table) -> list[Table]:
    """The blocks of a sheet that repeats its header, further down or side by side."""
    id_key = _normalize_heading(table.rows[table.header][table.id_column])
    headers = [table.header] + [
        index
        for index in table.body
        if (column := find_column(row := table.rows[index], ID_HEADERS)) is not None
        and (_normalize_heading(row[column]) == id_key or find_column(row, NAME_HEADERS) is not None)
    ]
    return [
        block
        for header, end in pairwise([*headers, table.body.stop])
        for block in _split_columns(replace(table, header=header, body=range(header + 1, end)))
    ]


def read_sheets(path: Path) -> dict[str, Rows]:
    return {sheet.name: sheet.rows for sheet in _load_sheets(path)}


def read_csv(data: bytes) -> tuple[Rows, Dialect]:
    """Raises ValueError for an unknown encoding or unbalanced quotes."""
    text = data.decode(encoding := detect_sheet_encoding(data)).lstrip("\ufeff").rstrip("\x1a\0")

    def parse_rows(delimiter: str, count: int, strict: bool = False) -> Rows:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
        try:
            return list(islice(reader, count))
        except csv.Error as error:
            raise ValueError(_("line {line}: {error}").format(line=reader.line_num, error=error)) from error

    def rank_delimiter(delimiter: str) -> tuple[int, int]:
        table = _find_table(Sheet("", rows := parse_rows(delimiter, HEADER_SEARCH_ROWS)))
        return len(rows[table.header]) if table else 0, sum(len(row) > 1 for row in rows) if not table else 0

    delimiter = max(DELIMITERS, key=rank_delimiter)
    dialect = Dialect(encoding, delimiter, "\r\n" if "\r\n" in text else "\n")
    return parse_rows(delimiter, limits.SHEET_ROWS + 1, strict=True), dialect


def _load_sheets(path: Path) -> list[Sheet]:
    if not path.is_file():
        raise XiguaError(_("There is no file {path}.").format(path=path))
    if path.stat().st_size > limits.SHEET_BYTES:
        raise XiguaError(
            _("{name} is over {size} MB, too large for a class list.").format(
                name=path.name, size=limits.SHEET_BYTES // limits.MB
            )
        )
    data = path.read_bytes()
    try:
        sheets = read_workbook(data) if is_workbook(data) else [Sheet("", read_csv(data)[0])]
    except Exception as error:  # each library has its own
        raise XiguaError(
            _("{name} cannot be read ({error}). Save it as .xlsx or CSV UTF-8, without a password.").format(
                name=path.name, error=error
            )
        ) from error
    if any(len(sheet.rows) > limits.SHEET_ROWS and any(map(any, sheet.rows[-100:])) for sheet in sheets):
        raise XiguaError(
            _("{name} has over {count:,} rows, too many for a class list.").format(
                name=path.name, count=limits.SHEET_ROWS
            )
        )
    return sheets


@functools.lru_cache(maxsize=4096)
def _normalize_heading(text: str) -> str:
    return re.sub(r"\([^()]*\)|[\W_]", "", normalize_text(text).casefold())


def _find_table(sheet: Sheet) -> Table | None:
    id_columns = {
        index: column
        for index, row in enumerate(sheet.rows[:HEADER_SEARCH_ROWS])
        if (column := find_column(row, ID_HEADERS)) is not None
    }
    if not id_columns:
        return None
    # A line above the header may give the teacher's own 账号.
    header = min(id_columns, key=lambda index: find_column(sheet.rows[index], NAME_HEADERS) is None)
    width = max(map(len, sheet.rows))
    rows = [row + [""] * (width - len(row)) for row in sheet.rows]
    body = range(header + 1, len(rows))
    return Table(sheet.name, rows, header, id_columns[header], body, range(width), sheet.merged_ranges)


def _split_columns(table: Table) -> list[Table]:
    keys = [_normalize_heading(cell).rstrip("0123456789") for cell in table.rows[table.header]]
    first = table.find_column(*ID_HEADERS) or 0
    id_columns, starts = [first], [0]
    for column in range(first + 1, len(keys)):
        # A wide sheet may repeat the same ids at its right edge.
        if keys[column] == keys[first] and any(table.rows[i][column] != table.rows[i][first] for i in table.body):
            # The block starts with the headings that also precede the first id column, such as 序号.
            offset = 0
            while offset < min(first, column - id_columns[-1] - 1) and keys[column - offset - 1] in keys[:first]:
                offset += 1
            id_columns.append(column)
            starts.append(column - offset)
    bounds = pairwise([*starts, len(keys)])
    return [replace(table, id_column=i, columns=range(*pair)) for i, pair in zip(id_columns, bounds, strict=True)]
