"""Reads a student's notebook, trusting nothing about its format but that it has cells."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from autograder import limits
from autograder.errors import InputErrorKind
from autograder.io.text import decode_text
from melon.study.carry import PASSED
from melon.study.quiz import MAGIC_NAME

QUIZ_MAGIC = re.compile(rf"\s*%%{MAGIC_NAME}\b")
PASSED_CHECK = re.compile(PASSED.format(name=r"(\w+)"))


class InvalidNotebookError(Exception):
    """The message says what is wrong, and what to ask the student for."""

    def __init__(self, message: str, kind: InputErrorKind = InputErrorKind.UNSUPPORTED) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(eq=False)
class Cell:
    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    locked: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)
    # Whether it is as it was released, by nbgrader's checksum. The master may have changed since.
    is_unedited: bool = False
    # A quiz cell is no part of the submitted work, so its text is here and `source` is empty.
    quiz_source: str = ""


@dataclass
class SubmittedNotebook:
    cells: list[Cell]
    # The functions whose check passed, by the saved output.
    passed_checks: set[str]


def read_submitted_notebook(data: bytes) -> SubmittedNotebook:
    if not data.strip():
        raise InvalidNotebookError("文件是空的，请学生重新上交保存好的 .ipynb")
    try:
        notebook = json.loads(decode_text(data), strict=False)
    except (ValueError, RecursionError):
        raise InvalidNotebookError("文件不完整或已损坏，请学生保存后重新上传", InputErrorKind.CORRUPT) from None
    return parse_submitted_notebook(notebook)


def parse_submitted_notebook(notebook: Any) -> SubmittedNotebook:
    sheets = _coerce_list(_coerce_dict(notebook).get("worksheets"))  # nbformat 3
    cells = _coerce_dict(sheets[0] if sheets else notebook).get("cells")
    if not isinstance(cells, list):
        raise InvalidNotebookError("文件不是笔记本，请学生上交 .ipynb")
    if len(cells) > limits.NOTEBOOK_CELLS:
        raise InvalidNotebookError(f"笔记本的单元格超过了 {limits.NOTEBOOK_CELLS:,} 个，请学生删掉多余的再交")
    parsed = [_parse_cell(_coerce_dict(cell)) for cell in cells]
    if sum(len(cell.source) + len(cell.quiz_source) for cell in parsed) > limits.NOTEBOOK_TEXT:
        raise InvalidNotebookError(f"单元格的内容超过了 {limits.NOTEBOOK_TEXT:,} 个字符，请学生删掉粘贴的数据再交")
    printed = (
        _coerce_text(_coerce_dict(output).get("text"))
        for cell in cells
        for output in _coerce_list(_coerce_dict(cell).get("outputs"))
    )
    return SubmittedNotebook(parsed, {name for text in printed for name in PASSED_CHECK.findall(text[:10_000])})


def _parse_cell(cell: dict[str, Any]) -> Cell:
    metadata = _coerce_dict(cell.get("metadata"))
    source = re.sub(r"\r\n?", "\n", _coerce_text(cell.get("source", cell.get("input"))))
    source, quiz_source = ("", source) if QUIZ_MAGIC.match(source) else (source, "")
    return Cell(
        kind="code" if cell.get("cell_type") == "code" else "markdown",
        source=source,
        id=_coerce_text(cell.get("id")),
        grade_id=_coerce_text(_coerce_dict(metadata.get("nbgrader")).get("grade_id")),
        locked=metadata.get("editable") is False,
        attachments=_coerce_dict(cell.get("attachments")),
        is_unedited=_matches_checksum(source, cell.get("cell_type"), _coerce_dict(metadata.get("nbgrader"))),
        quiz_source=quiz_source,
    )


def _matches_checksum(source: str, cell_type: Any, metadata: dict[str, Any]) -> bool:
    if "checksum" not in metadata:
        return False
    from nbformat import NotebookNode  # imported late, as nbgrader takes a second
    from nbgrader.utils import compute_checksum

    cell = NotebookNode(source=source, cell_type=cell_type, metadata=NotebookNode(nbgrader=metadata))
    try:
        return bool(compute_checksum(cell) == metadata["checksum"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return False


def _coerce_text(value: Any) -> str:
    text = value if isinstance(value, str) else "".join(line for line in _coerce_list(value) if isinstance(line, str))
    return text.encode("utf-8", "replace").decode()  # JSON can hold half a surrogate pair


def _coerce_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _coerce_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
