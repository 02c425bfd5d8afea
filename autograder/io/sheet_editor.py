"""Changes single cells of a teacher's .xlsx or CSV file in memory, and leaves the others as they are."""

import io
import re
import warnings
import zipfile
from typing import Any, Protocol

import openpyxl

from autograder.io.sheet_formats import XLSX_SIGNATURE
from autograder.io.spreadsheets import read_csv
from autograder.io.text import escape_csv_formula, format_csv, format_number

# (row index, column index) -> the value, or the formula, of each cell that is not empty.
Cells = dict[tuple[int, int], Any]


class SheetEditor(Protocol):
    # Whether the file has charts or shapes, which `serialize` may not reproduce.
    has_drawings: bool

    def read_cells(self, sheet: str) -> Cells: ...
    def set_value(self, sheet: str, row: int, column: int, value: Any) -> None: ...
    def set_heading(self, sheet: str, row: int, column: int, heading: str) -> None: ...
    def serialize(self) -> bytes: ...


def open_editor(data: bytes) -> SheetEditor:
    return _XlsxEditor(data) if data.startswith(XLSX_SIGNATURE) else _CsvEditor(data)


class _XlsxEditor:
    def __init__(self, data: bytes) -> None:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
        self.has_drawings = any(name.startswith("xl/drawings/drawing") for name in names)
        with warnings.catch_warnings(action="ignore"):
            self._workbook = openpyxl.load_workbook(
                io.BytesIO(data), rich_text=True, keep_vba="xl/vbaProject.bin" in names
            )

    def read_cells(self, sheet: str) -> Cells:
        # iter_rows would create every cell up to the last formatted one.
        cells = self._workbook[sheet]._cells.items()
        return {(row - 1, column - 1): cell.value for (row, column), cell in cells if cell.value not in (None, "")}

    def set_value(self, sheet: str, row: int, column: int, value: Any) -> None:
        self._workbook[sheet].cell(row + 1, column + 1).value = value

    def set_heading(self, sheet: str, row: int, column: int, heading: str) -> None:
        self._workbook[sheet].cell(row + 1, column + 1, heading).data_type = "s"

    def serialize(self) -> bytes:
        self._workbook.save(out := io.BytesIO())
        return out.getvalue()


class _CsvEditor:
    has_drawings = False

    def __init__(self, data: bytes) -> None:
        self._rows, self._dialect = read_csv(data)
        self._is_ascii = data.isascii() and self._dialect.encoding == "utf-8"
        self._has_decimal_comma = any(re.fullmatch(r"\d+,\d\d?", cell) for row in self._rows for cell in row)

    def read_cells(self, sheet: str) -> Cells:
        return {
            (row, column): text for row, cells in enumerate(self._rows) for column, text in enumerate(cells) if text
        }

    def set_value(self, sheet: str, row: int, column: int, value: Any) -> None:
        if isinstance(value, int | float):
            value = format_number(value).replace(".", "," if self._has_decimal_comma else ".")
        self._rows[row] += [""] * (column + 1 - len(self._rows[row]))
        self._rows[row][column] = value or ""

    def set_heading(self, sheet: str, row: int, column: int, heading: str) -> None:
        for cells in filter(None, self._rows[row:]):
            cells += [""] * (column + 1 - len(cells))
        self._rows[row][column] = escape_csv_formula(heading)

    def serialize(self) -> bytes:
        text = format_csv(self._rows, self._dialect.delimiter, self._dialect.newline)
        try:
            return text.encode("ascii" if self._is_ascii else self._dialect.encoding)
        except UnicodeEncodeError:  # a new heading; Excel needs the byte order mark to read it
            return text.encode("utf-8-sig")
