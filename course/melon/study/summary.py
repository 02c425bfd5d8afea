"""The closing summary: which functions pass, and what is still blank."""

import time
from collections.abc import Iterator, Mapping
from enum import Enum
from itertools import takewhile
from typing import Any

from melon.study.outline import Outline
from melon.study.saved_notebooks import SavedCell, SavedNotebook, find_current_notebook

IDENTITY_FIELDS = ("学号", "姓名")


class Status(Enum):
    PASSED = "✓ {name}　通过"
    FAILED = "✗ {name}　没有通过"
    UNWRITTEN = "○ {name}　还没有写"


def format_summary(lesson: str, outline: Outline, statuses: Mapping[str, Status], namespace: dict[str, Any]) -> str:
    scored_names = [name for name in statuses if name not in outline.carried_references]
    passed_count = sum(statuses[name] is Status.PASSED for name in scored_names)
    lines = [f"编程题：{len(scored_names)} 道里通过了 {passed_count} 道（只用了公开数据）"] if scored_names else []
    lines += ["  " + statuses[name].value.format(name=name) for name in scored_names]
    if outline.carried_references:
        lines.append("以前写过的函数（不计分）：")
        lines += ["  " + statuses[name].value.format(name=name) for name in outline.carried_references]
    if outline.questions:
        lines += _format_questions(outline, find_current_notebook(lesson, namespace))
    if outline.has_identity:
        values = {field: str(namespace.get(field) or "").strip() for field in IDENTITY_FIELDS}
        lines += [f"{field}：{value or '○ 还没有填，或者填了还没有运行那一格'}" for field, value in values.items()]
    return "\n".join(lines)


def _format_questions(outline: Outline, notebook: SavedNotebook | None) -> Iterator[str]:
    if notebook is None:
        yield "简答题：没有找到保存的笔记本，请自己检查是否都写了。"
        return
    saved_time = time.strftime("%m-%d %H:%M", time.localtime(notebook.modified_time))
    yield f"简答题（读的是 {saved_time} 保存的 {notebook.path.name}；刚写的请先按 Ctrl+S，再运行这一格）："
    for number, name in enumerate(outline.questions, 1):
        is_answered = any(
            "".join(cell.source.replace(outline.placeholder, "").split()) for cell in _list_answer_cells(notebook, name)
        )
        yield f"  ✓ 第 {number} 题　已作答" if is_answered else f"  ○ 第 {number} 题　还是空的"


def _list_answer_cells(notebook: SavedNotebook, name: str) -> Iterator[SavedCell]:
    """The question's cell, and the Markdown cells added beside it, which grading also reads."""
    for index, cell in enumerate(notebook.cells):
        if cell.grade_id == name:
            yield cell
            for neighbours in (notebook.cells[index + 1 :], notebook.cells[:index][::-1]):
                yield from (c for c in takewhile(lambda c: not c.is_released, neighbours) if not c.is_code)
