"""Reads the visible sheets of a workbook as text: .xlsx, .xls, and the HTML and XML that registries name .xls."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from autograder import limits
from autograder.i18n import _
from autograder.io.sheet_encoding import detect_sheet_encoding

Rows = list[list[str]]
# (row indexes, column indexes)
CellRange = tuple[range, range]
XLSX_SIGNATURE, XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
XML_NAMESPACE = "{urn:schemas-microsoft-com:office:spreadsheet}"
MAX_COMPRESSION_RATIO = 10


@dataclass
class Sheet:
    name: str
    rows: Rows = field(default_factory=list)
    merged_ranges: list[CellRange] = field(default_factory=list)

    def set_text(self, row: int, column: int, text: str) -> None:
        if row <= limits.SHEET_ROWS and column < limits.SHEET_COLUMNS:
            self.rows += [[] for _index in range(len(self.rows), row + 1)]
            self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
            self.rows[row][column] = text


def is_workbook(data: bytes) -> bool:
    """False for CSV."""
    start = data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    is_markup = re.match(rb"<(\?xml|!|html|head|meta|style|body|table|div|form|workbook)", start, re.IGNORECASE)
    return data.startswith((XLSX_SIGNATURE, XLS_SIGNATURE)) or bool(is_markup)


def read_workbook(data: bytes) -> list[Sheet]:
    with warnings.catch_warnings(action="ignore"):  # about styles, which we do not need
        if data.startswith(XLSX_SIGNATURE):
            return list(_iterate_xlsx_sheets(data))
    if data.startswith(XLS_SIGNATURE):
        return list(_iterate_xls_sheets(data))
    text = data.decode(detect_sheet_encoding(data)).strip()
    if re.search(r"<(\w+:)?Workbook\b", text[:4096]):
        return list(_iterate_xml_sheets(text))
    parser = _HtmlTableParser()
    parser.feed(text)
    parser.close()
    return [parser.sheet]


def _iterate_xlsx_sheets(data: bytes) -> Iterator[Sheet]:
    """calamine also parses .xlsx, but omits the number formats that hold an id's leading zeros."""
    import openpyxl
    from openpyxl.utils import range_boundaries

    max_size = MAX_COMPRESSION_RATIO * limits.SHEET_BYTES
    if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > max_size:
        raise ValueError(_("it is over {size} MB when unpacked").format(size=max_size // limits.MB))
    for worksheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if worksheet.sheet_state == "visible":
            worksheet.reset_dimensions()  # some exporters state them wrongly
            cells = (((cell.value, cell.number_format) for cell in row) for row in worksheet.iter_rows())
            sheet = Sheet(worksheet.title, _format_rows(cells))
            with worksheet._get_source() as source:  # read-only mode has no merged_cells
                references = re.findall(rb"""[<:]mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""", source.read())
            for left, top, right, bottom in (range_boundaries(reference.decode()) for reference in references):
                sheet.merged_ranges.append((range(top - 1, bottom), range(left - 1, right)))
            yield sheet


def _iterate_xls_sheets(data: bytes) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for metadata in workbook.sheets_metadata:
        if metadata.visible == SheetVisibleEnum.Visible:
            worksheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=True)
            cells = (((value, "") for value in row) for row in worksheet.to_python(skip_empty_area=False))
            merged_ranges = [
                (range(top, bottom + 1), range(left, right + 1))
                for (top, left), (bottom, right) in worksheet.merged_cell_ranges or []
            ]
            yield Sheet(metadata.name, _format_rows(cells), merged_ranges)


def _iterate_xml_sheets(text: str) -> Iterator[Sheet]:
    """Excel 2003 XML, in which an element's optional Index is its position, counted from 1."""

    def get_integer(element: ElementTree.Element, attribute: str, default: int) -> int:
        return int(element.get(XML_NAMESPACE + attribute, default))

    for worksheet in ElementTree.fromstring(text).iterfind("{*}Worksheet"):
        if "Hidden" in worksheet.findtext("{*}WorksheetOptions/{*}Visible", ""):
            continue
        sheet, row = Sheet(worksheet.get(XML_NAMESPACE + "Name", "")), -1
        for row_element in worksheet.iterfind("{*}Table/{*}Row"):
            row, next_column = get_integer(row_element, "Index", row + 2) - 1, 0
            for cell in row_element.iterfind("{*}Cell"):
                column = get_integer(cell, "Index", next_column + 1) - 1
                next_column = column + 1 + get_integer(cell, "MergeAcross", 0)
                rows, columns = range(row, row + 1 + get_integer(cell, "MergeDown", 0)), range(column, next_column)
                sheet.set_text(row, column, "".join(t for data in cell.iterfind("{*}Data") for t in data.itertext()))
                if len(rows) * len(columns) > 1:
                    sheet.merged_ranges.append((rows, columns))
        yield sheet


class _HtmlTableParser(HTMLParser):
    """Joins a page's tables into one sheet, as a header may be a table of its own. End tags are optional."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet = Sheet("")
        self._row, self._next_column = -1, 0
        self._open_cell: tuple[int, int] | None = None
        self._text = ""
        # Column index -> the first row that no rowspan covers.
        self._free_rows: dict[int, int] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self._row, self._next_column, self._open_cell = self._row + 1, 0, None
        elif tag in ("td", "th") and self._row >= 0 and self._next_column < limits.SHEET_COLUMNS:
            spans = {name: max(1, int(value)) for name, value in attrs if value and value.isdecimal()}
            column = self._next_column
            while self._free_rows.get(column, 0) > self._row:
                column += 1
            self._next_column = min(column + spans.get("colspan", 1), limits.SHEET_COLUMNS)
            rows, columns = range(self._row, self._row + spans.get("rowspan", 1)), range(column, self._next_column)
            self._free_rows |= dict.fromkeys(columns, rows.stop)
            self._open_cell, self._text = (self._row, column), ""
            if len(rows) * len(columns) > 1:
                self.sheet.merged_ranges.append((rows, columns))
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._open_cell = None

    def handle_data(self, data: str) -> None:
        if self._open_cell and self.cdata_elem is None:  # not within <script> or <style>
            self._text += data
            self.sheet.set_text(*self._open_cell, self._text)


def _format_rows(rows: Iterable[Iterable[tuple[Any, str | None]]]) -> Rows:
    return [
        [_format_cell_value(*cell) for cell in islice(row, limits.SHEET_COLUMNS)]
        for row in islice(rows, limits.SHEET_ROWS + 1)
    ]


def _format_cell_value(value: Any, number_format: str | None) -> str:
    if isinstance(value, (int, float)) and float(value).is_integer():
        if value >= 1e15:  # Excel keeps 15 digits, so the rest are already lost
            return f"{value:E}"
        return str(int(value)).zfill(len(number_format) if number_format and set(number_format) == {"0"} else 0)
    return "" if value is None else str(value)
