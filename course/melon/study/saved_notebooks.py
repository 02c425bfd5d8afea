"""Finds and reads the notebooks that a student has saved."""

import contextlib
import json
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Windows unpacks 02-gain-ratio.zip into 02-gain-ratio/02-gain-ratio, often inside a directory for the week.
ANCESTOR_COUNT = 3
MAX_DEPTH = 4
MAX_DIRECTORIES = 2_000
MAX_NOTEBOOKS = 300
HOME_DIRECTORIES = ("Desktop", "Downloads", "Documents", "桌面", "下载", "文档", "OneDrive/Desktop", "OneDrive/桌面")
SKIPPED_DIRECTORY = re.compile(
    r"[.$].*|melon|__pycache__|node_modules|site-packages|venv|(ana|mini)conda\d?|AppData|Library|Windows|Program.*"
    r"|Users|.*-solutions(\W.*)?",
    re.IGNORECASE,
)


@dataclass
class SavedCell:
    is_code: bool
    source: str
    printed: str
    grade_id: str
    # The "LESSON/FUNCTION" that it holds, if it is an answer or a provided function.
    reference: str
    is_released: bool


@dataclass
class SavedNotebook:
    path: Path
    modified_time: float
    lesson: str
    cells: list[SavedCell]


def read_saved_notebook(path: Path) -> SavedNotebook | None:
    """None if `path` is not a readable notebook."""
    try:
        notebook = json.loads(path.read_bytes())
        lesson = notebook.get("metadata", {}).get("xigua", {}).get("lesson", "")
        return SavedNotebook(path, path.stat().st_mtime, lesson, [_parse_cell(cell) for cell in notebook["cells"]])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def find_current_notebook(lesson: str, namespace: dict[str, Any]) -> SavedNotebook | None:
    """The file that the front end names. After a rename, or with no front end, the newest one of `lesson`."""
    for name in filter(None, (namespace.get("__vsc_ipynb_file__"), namespace.get("__session__"))):
        if notebook := read_saved_notebook(Path(name)):
            return notebook
    notebooks = filter(None, map(read_saved_notebook, Path.cwd().glob("*.ipynb")))
    return max((n for n in notebooks if n.lesson == lesson), key=lambda n: n.modified_time, default=None)


def list_search_roots() -> list[Path]:
    """Nearest first. The search never goes above the home directory, where other users' files are."""
    home, roots = Path.home(), [Path.cwd()]
    while len(roots) <= ANCESTOR_COUNT and roots[-1] not in (home, roots[-1].parent):
        roots.append(roots[-1].parent)
    return [*roots, *(home / name for name in HOME_DIRECTORIES)]


def iterate_notebooks(roots: Iterable[Path]) -> Iterator[SavedNotebook]:
    """Breadth first from each root, within limits that keep a large disk from stalling the notebook."""
    visited: set[Path] = set()
    for root in roots:
        pending, paths = deque([(root, 0)]), []
        for _ in range(MAX_DIRECTORIES):
            if not pending:
                break
            directory, depth = pending.popleft()
            with contextlib.suppress(OSError), os.scandir(directory) as entries:
                for entry in entries:
                    if entry.name.lower().endswith(".ipynb"):
                        paths.append(Path(entry))
                    elif depth < MAX_DEPTH and entry.is_dir() and not SKIPPED_DIRECTORY.fullmatch(entry.name):
                        pending.append((Path(entry), depth + 1))
        new_paths = [path for path in paths if path not in visited][:MAX_NOTEBOOKS]
        visited.update(new_paths)
        yield from filter(None, map(read_saved_notebook, new_paths))


def _parse_cell(cell: dict[str, Any]) -> SavedCell:
    metadata = cell.get("metadata", {})
    return SavedCell(
        is_code=cell["cell_type"] == "code",
        source=re.sub(r"\r\n?", "\n", "".join(cell["source"])),
        printed="".join("".join(output.get("text", "")) for output in cell.get("outputs", [])),
        grade_id=metadata.get("nbgrader", {}).get("grade_id", ""),
        reference=metadata.get("xigua", {}).get("exercise", ""),
        is_released="xigua" in metadata or metadata.get("editable") is False,
    )
