"""Fills the carried-over cells from the student's earlier notebooks.

A kernel can rewrite only the cell that is running, through the `set_next_input` payload. So the call finds the code,
and each carried-over cell replaces itself when it is next run, provided that it is still as released.
"""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import Any

from melon.study.extraction import extract_function
from melon.study.outline import Outline
from melon.study.saved_notebooks import SavedNotebook, iterate_notebooks, list_search_roots, read_saved_notebook

PASSED = "✓ {name}：通过"
STUDENT_ID = re.compile(r"""^学号 *= *["']?([^"'\s]+)""", re.MULTILINE)
NOT_FOUND = (
    "没有找到写好的 {names}。可以把那个笔记本的路径填进上面的引号里再运行"
    "（Windows 上：按住 Shift 右键单击文件 → 复制文件地址），也可以直接在下面的单元格里粘贴或现写。"
)
# A released cell without its whitespace -> (function name, code). It outlives a rerun of the setup cell.
_pending_cells: dict[str, tuple[str, str]] = {}


def load_earlier_code(shell: Any, lesson: str, outline: Outline, function_names: Collection[str], path: str) -> str:
    """Returns the message for the student. `function_names` have cells of their own in this notebook."""
    _pending_cells.clear()
    if not _has_interactive_front_end(shell):
        return "只有在 Jupyter 里打开笔记本时，才能自动填入以前写的函数。"
    if path := path.strip(" \"'“”\u202a"):  # Windows copies a path with quotes, or with a direction mark
        given_path = Path(path).expanduser()
        notebooks = list(filter(None, [read_saved_notebook(given_path)])) or list(iterate_notebooks([given_path]))
        if not notebooks:
            return f"{path} 不是能读取的笔记本，也不是放着笔记本的文件夹。请检查路径。"
    else:
        student_id = str(shell.user_ns.get("学号", ""))
        notebooks = [n for n in iterate_notebooks(list_search_roots()) if _is_own_notebook(n, student_id)]
    lines, missing_names = [], []
    for name, reference in outline.carried_references.items():
        candidates = [notebook for notebook in notebooks if path or _holds_exercise(notebook, reference)]
        for notebook in sorted(candidates, key=lambda n: _rank_notebook(n, lesson, name), reverse=True):
            if code := extract_function(notebook, name, {*function_names, *outline.given_names}):
                _pending_cells["".join(outline.carried_stubs[name].split())] = (name, code)
                lines.append(f"找到了 {name}：{notebook.path}")
                break
        else:
            missing_names.append(name)
    if lines:
        lines.append("接着往下运行：还没动过的单元格会自动填入这些代码，你改过的保持不变。")
        shell.events.register("post_run_cell", _fill_cell)
    return "\n".join(lines + ([NOT_FOUND.format(names="、".join(missing_names))] if missing_names else []))


def _has_interactive_front_end(shell: Any) -> bool:
    """nbgrader and nbconvert ignore the payload, so they would run code that is not in the notebook."""
    return hasattr(shell, "get_parent") and bool(shell.get_parent().get("content", {}).get("allow_stdin"))


def _is_own_notebook(notebook: SavedNotebook, student_id: str) -> bool:
    """False for a teacher's master, which has the scoring calls, and for a classmate's notebook."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.is_code)
    saved_id = match[1] if (match := STUDENT_ID.search(code)) else ""
    ids = {unicodedata.normalize("NFKC", value).strip().lstrip("0").upper() for value in (student_id, saved_id)}
    return "score(globals()" not in code and len(ids - {""}) <= 1


def _holds_exercise(notebook: SavedNotebook, reference: str) -> bool:
    """Another lesson may use the same function name. Some editors drop the metadata, but not the check."""
    if references := {cell.reference for cell in notebook.cells} - {""}:
        return reference in references
    return any(f'check("{reference.rpartition("/")[2]}")' in cell.source for cell in notebook.cells)


def _rank_notebook(notebook: SavedNotebook, lesson: str, name: str) -> tuple[bool, bool, float]:
    has_passed = any(PASSED.format(name=name) in cell.printed for cell in notebook.cells)
    return notebook.lesson != lesson, has_passed, notebook.modified_time


def _fill_cell(result: Any) -> None:
    from IPython import get_ipython

    if not result or not (pending := _pending_cells.pop("".join(result.info.raw_cell.split()), None)):
        return
    (name, code), shell = pending, get_ipython()
    shell.set_next_input(code, replace=True)
    try:
        exec(compile(code, shell.compile.cache(code), "exec"), shell.user_ns)
    except Exception as error:
        print(f"已填入你以前写的 {name}，但运行时出错了：{error!r}")
    else:
        print(f"已填入你以前写的 {name}，记得保存。")
