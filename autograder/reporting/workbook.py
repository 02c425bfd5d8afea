"""The term's grades as one Excel workbook, or its first sheet as CSV."""

import io
import re
from collections.abc import Sequence
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from autograder.io.text import encode_csv, format_number
from autograder.reporting.term_score import StudentScores, TermGrades, TermScores
from autograder.storage.results import STATUS_LABELS, Status

# The text of a cell that has no score. Never 0.
NO_SCORE_LABELS = STATUS_LABELS | dict.fromkeys((Status.GRADED, Status.REVIEW), "待批改")
PENDING_TERM_SCORE_LABEL = "待定"
# The other headings of grades.csv are the names of exercises.
HEADINGS = {
    "student_id": "学号", "name": "姓名", "class": "班级", "status": "状态", "auto_score": "自动评分",
    "auto_max": "自动评分满分", "late_penalty": "迟交扣分", "adjustment": "加减分", "total": "总分",
    "max_total": "满分", "notes": "备注", "comments": "评语",
}  # fmt: skip
WIDE_HEADINGS = (HEADINGS["notes"], HEADINGS["comments"])
REVIEW_FILL = PatternFill("solid", start_color="FFF2CC")
# Of Excel's 31 characters, the rest are for the suffix and for the number that openpyxl adds to a duplicate.
MAX_SHEET_NAME_LENGTH = 26


def render_overview_csv(scores: TermScores) -> bytes:
    return encode_csv([_build_overview_header(scores), *map(_build_overview_row, scores.students)])


def render_workbook(grades: TermGrades, scores: TermScores) -> bytes:
    workbook = openpyxl.Workbook(write_only=True)
    overview = _create_sheet(workbook, "总表", _build_overview_header(scores), len(scores.students))
    for student in scores.students:
        cells = [_create_cell(overview, value) for value in _build_overview_row(student)]
        needs_review = [result.status == Status.REVIEW for result in student.assignments.values()]
        for cell, is_marked in zip(cells[-len(needs_review) - 1 :], [*needs_review, any(needs_review)], strict=True):
            if is_marked:
                cell.fill = REVIEW_FILL
        overview.append(cells)
    for name, rows in grades.items():
        title = re.sub(r"[\[\]:*?/\\']", "_", name)[:MAX_SHEET_NAME_LENGTH] + " 明细"
        keys = list(rows[0]) if rows else ["student_id", "name"]
        sheet = _create_sheet(workbook, title, [HEADINGS.get(key, key) for key in keys], len(rows))
        for row in rows:
            values = row | {"status": STATUS_LABELS[row["status"]]}
            sheet.append([_create_cell(sheet, values.get(key)) for key in keys])
    workbook.save(out := io.BytesIO())
    return out.getvalue()


def _build_overview_header(scores: TermScores) -> list[str]:
    headings = [
        f"{name}（满分 {format_number(item.max_score)}，权重 {format_number(item.weight)}）"
        for name, item in scores.assignments.items()
    ]
    term_heading = "总评（百分制，仅自动评分）" if scores.is_auto_only else "总评（百分制）"
    return ["学号", "姓名", "班级", *headings, term_heading]


def _build_overview_row(student: StudentScores) -> list[str | float]:
    scores = [NO_SCORE_LABELS[r.status] if r.score is None else r.score for r in student.assignments.values()]
    term_score = PENDING_TERM_SCORE_LABEL if student.term_score is None else student.term_score
    return [student.student_id, student.name, student.class_name, *scores, term_score]


def _create_sheet(workbook: Any, title: str, header: Sequence[str], row_count: int) -> Any:
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{row_count + 1}"
    cells = [_create_cell(sheet, text.replace("（", "\n（")) for text in header]
    for column_number, cell in enumerate(cells, 1):
        # A Chinese character is two units wide, as it is two bytes in GBK.
        text_width = max(len(line.encode("gbk", "replace")) for line in cell.value.split("\n"))
        width = 60 if cell.value in WIDE_HEADINGS else max(16, text_width + 4)
        sheet.column_dimensions[get_column_letter(column_number)].width = width
        cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="center")
    sheet.append(cells)
    return sheet


def _create_cell(sheet: Any, value: str | float | None) -> Any:
    if not isinstance(value, str):
        return WriteOnlyCell(sheet, value)
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
    cell.data_type, cell.number_format = "s", "@"  # keeps leading zeros, and =1+1 from being a formula
    return cell
