"""Spreadsheet files for the tests."""

import csv
import io
import re

import openpyxl
import xlwt


def serialize_workbook(workbook):
    workbook.save(out := io.BytesIO())
    return out.getvalue()


def create_xlsx(sheets, merged=(), hidden=(), **formats):
    """`sheets` is the rows of one sheet, or maps names to rows. `merged` and `formats` apply to the first."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in (sheets if isinstance(sheets, dict) else {"成绩": sheets}).items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cell_range in merged:
        workbook.worksheets[0].merge_cells(cell_range)
    for coordinate, number_format in formats.items():
        workbook.worksheets[0][coordinate].number_format = number_format
    return serialize_workbook(workbook)


def create_xls(sheets, merged=(), hidden=()):
    workbook = xlwt.Workbook()
    for name, rows in (sheets if isinstance(sheets, dict) else {"名单": sheets}).items():
        sheet = workbook.add_sheet(name, cell_overwrite_ok=True)
        sheet.visibility = int(name in hidden)
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                sheet.write(i, j, value)
    for left, top, right, bottom in map(openpyxl.utils.range_boundaries, merged):
        workbook.get_sheet(0).merge(top - 1, bottom - 1, left - 1, right - 1)
    return serialize_workbook(workbook)


def read_xlsx(content):
    """Sheet name -> rows."""
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))}


def simulate_excel_save(path):
    """Chinese Excel writes GBK, drops leading zeros, and rounds a number of 12 digits or more to 6."""

    def convert_cell(text):
        if not re.fullmatch(r"\d+", text):
            return text
        return f"{int(text):.5E}" if int(text) >= 10**11 else str(int(text))

    rows = [list(map(convert_cell, row)) for row in csv.reader(path.read_text("utf-8-sig").splitlines())]
    csv.writer(out := io.StringIO()).writerows(rows)
    path.write_bytes(out.getvalue().encode("gbk"))
