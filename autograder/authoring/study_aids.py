"""A lesson's ungraded cells: quizzes, hints, optional reading, and the kit's calls."""

import html
import math
import re
import textwrap
from typing import Any

from nbformat import NotebookNode

from autograder.authoring.cell_factory import create_code_cell, create_prose_cell
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.notebooks.cells import CellRole
from melon.study.quiz import ANSWER_PREFIX, MAGIC_NAME, Quiz

DEFAULT_TOLERANCE = 0.002
HINT_NUMBER = re.compile(r"^\d+\. +", re.MULTILINE)
QUIZ = "%%{magic} {name}\n# 在等号后面填{expected}，再运行这一格。不计分；填 ? 可以看解答。\n{prefix}"
CARRY_CALL = """# 运行这一格，再依次运行下面的单元格，你以前写的函数就会自动填进去。不会覆盖你已经写下的内容。
# 找不到的话，把以前那个笔记本的路径填在引号里。
check.load_earlier_code(r"")"""
SUMMARY = "# 交作业之前：先按 Ctrl+S 保存，再运行这一格，看看还缺什么。\ncheck.show_summary()"
# The blank lines end the HTML block, so that the body is parsed as Markdown.
DETAILS = '<details>\n<summary style="cursor:pointer"><b>{title}</b>（点击展开）</summary>\n\n{body}\n\n</details>'


def create_quiz_cell(region: NotebookNode) -> NotebookNode:
    name, answer = str(region.metadata.quiz), region.metadata.get("answer")
    tolerance = region.metadata.get("tolerance", DEFAULT_TOLERANCE)
    values = answer if isinstance(answer, list) else [answer]
    is_answer_valid = values and all(_is_number(value) or (isinstance(value, str) and value) for value in values)
    if not (re.fullmatch(r"[\w-]+", name) and is_answer_valid and _is_number(tolerance) and tolerance >= 0):
        message = _(
            "The quiz {name} needs a one-word name, an answer such as answer=0.5, "
            'answer="text" or answer=[1, 2], and a tolerance of at least 0.'
        )
        raise XiguaError(message.format(name=name))
    if len(values) > 1:
        expected = f" {len(values)} 个答案（按顺序，用逗号隔开）"
    else:
        expected = "答案" if isinstance(values[0], str) else "一个数或算式"
    source = QUIZ.format(magic=MAGIC_NAME, name=name, expected=expected, prefix=ANSWER_PREFIX)
    quiz = Quiz(answer=answer, tolerance=tolerance, solution=create_prose_cell(region.source).source)
    return create_code_cell(source, CellRole.QUIZ, editable=True, name=name, quiz=quiz)


def create_hints_cell(region: NotebookNode) -> NotebookNode:
    """Each hint is folded inside the one before. `<details>` needs no script, so an untrusted notebook shows it."""
    introduction, *items = HINT_NUMBER.split(region.source)
    if introduction.strip() or not items:
        raise XiguaError(_("The hints for {name} must be a numbered list.").format(name=region.metadata.hints))
    folded = ""
    for number, item in reversed(list(enumerate(items, 1))):
        first_line, _newline, rest = item.partition("\n")
        body = f"{first_line}\n{textwrap.dedent(rest)}".strip()
        folded = DETAILS.format(title=f"提示 {number}/{len(items)}", body=f"{body}\n\n{folded}".strip())
    return create_prose_cell(folded, CellRole.HINTS, name=region.metadata.hints)


def create_optional_cell(region: NotebookNode) -> NotebookNode:
    title = html.escape(str(region.metadata.optional), quote=False)
    return create_prose_cell(DETAILS.format(title=f"选读：{title}", body=region.source.strip()), CellRole.OPTIONAL)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)
