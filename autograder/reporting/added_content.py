"""What a submitted notebook holds besides its answers: the student's own cells, and the saved pictures."""

import base64
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from autograder.io.markdown import MAX_IMAGE_CHARACTERS, get_image_uri
from autograder.io.text import decode_text
from autograder.notebooks.cells import HIDDEN_TESTS, STUDY_AID_ROLES, CellRole, get_cell_role, get_nbgrader_metadata
from autograder.notebooks.master import Item, Master
from autograder.notebooks.submitted_notebook import parse_submitted_notebook

MAX_OUTPUT_TEXT = 2_000


@dataclass
class AddedCell:
    prose: str = ""
    attachments: dict[str, Any] = field(default_factory=dict)
    code: str = ""
    output_text: str = ""
    # Data URIs. As an image, an SVG runs no script.
    pictures: list[str] = field(default_factory=list)


def extract_added_cells(master: Master, data: bytes, answers: dict[str, str]) -> dict[Item | None, list[AddedCell]]:
    """By the item that each follows; None is the start of the notebook. `data` is an attempt that was graded."""
    notebook = json.loads(decode_text(data), strict=False)
    cells = parse_submitted_notebook(notebook).cells
    raw_cells = notebook["cells"] if isinstance(notebook.get("cells"), list) else [{}] * len(cells)  # nbformat 3
    by_id = {cell.get("id"): index for index, cell in enumerate(master.cells)}
    by_grade_id = {get_nbgrader_metadata(cell).get("grade_id"): index for index, cell in enumerate(master.cells)}
    by_text = {_normalize(HIDDEN_TESTS.sub("", cell["source"])): index for index, cell in enumerate(master.cells)}
    added: dict[Item | None, list[AddedCell]] = defaultdict(list)
    item, picture_characters = None, 0
    for cell, raw_cell in zip(cells, raw_cells, strict=True):
        text = _normalize(cell.source)
        index = by_grade_id.get(cell.grade_id, by_id.get(cell.id, by_text.get(text) if text else None))
        if index is not None:
            item = next((other for other in reversed(master.items) if other.cell_index <= index), None)
        role = CellRole.NONE if index is None else get_cell_role(master.cells[index])
        if role in (CellRole.CHECK, CellRole.SCORE, CellRole.IDENTITY, *STUDY_AID_ROLES):
            continue
        outputs = _list_outputs(raw_cell)
        content = AddedCell(pictures=list(filter(None, map(_get_picture, outputs))))
        picture_characters += sum(map(len, content.pictures))
        # A locked cell that differs from the master is from an earlier release.
        is_own = text and text not in by_text and not cell.locked and not cell.grade_id
        if is_own and not any(f"\n\n{cell.source}\n\n" in f"\n\n{answer}\n\n" for answer in answers.values()):
            if cell.kind == "code":
                content.code, content.output_text = cell.source, _get_output_text(outputs)
            else:
                content.prose, content.attachments = cell.source, cell.attachments
        if content.pictures and picture_characters > MAX_IMAGE_CHARACTERS:
            content.pictures, content.output_text = [], "（图片太多或太大，这里的没有收入，见原始提交）"
        if content != AddedCell():
            added[item].append(content)
    return added


def _normalize(source: str) -> str:
    return "".join(source.split())


def _list_outputs(raw_cell: Any) -> list[dict[str, Any]]:
    """The MIME bundle of each saved output. A stream is text/plain."""
    outputs = raw_cell.get("outputs") if isinstance(raw_cell, dict) else None
    return [
        output["data"] if isinstance(output.get("data"), dict) else {"text/plain": output.get("text")}
        for output in (outputs if isinstance(outputs, list) else [])
        if isinstance(output, dict)
    ]


def _get_picture(bundle: dict[str, Any]) -> str:
    # Outputs hold SVG as text, and the other types as base64.
    svg = base64.b64encode(_join_lines(bundle.get("image/svg+xml")).encode("utf-8", "replace")).decode()
    return get_image_uri(bundle | {"image/svg+xml": svg})


def _get_output_text(outputs: list[dict[str, Any]]) -> str:
    text = "\n".join(_join_lines(bundle.get("text/plain")).rstrip() for bundle in outputs if not _get_picture(bundle))
    text = re.sub(r"\x1b\[[\d;]*m", "", text).strip("\n")
    return text if len(text) <= MAX_OUTPUT_TEXT else text[:MAX_OUTPUT_TEXT] + "\n……"


def _join_lines(value: Any) -> str:
    return "".join(map(str, value)) if isinstance(value, list) else value if isinstance(value, str) else ""
