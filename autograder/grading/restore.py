"""Rebuilds a submission on the master, so that edits to the notebook can neither lose nor gain points."""

import ast
import keyword
import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from autograder.notebooks.cells import (
    HIDDEN_TESTS,
    OTHER_TEXT_STUBS,
    STUDY_AID_ROLES,
    CellRole,
    RawCell,
    find_defined_names,
    get_cell_role,
    get_nbgrader_metadata,
)
from autograder.notebooks.master import ItemKind, Master
from autograder.notebooks.sanitize import sanitize_attachments, sanitize_markdown
from autograder.notebooks.submitted_notebook import Cell, SubmittedNotebook

FENCE = re.compile(r"^```\w*\s*$", re.MULTILINE)
# Enough Chinese characters or consecutive words for a sentence.
PROSE = re.compile(r"(?:[一-鿿][^一-鿿\n]{0,12}){6}|(?:\b[A-Za-z']{1,20}[,.]? ){4}[A-Za-z]")
IDENTITY = re.compile(r"学号 *=.*\n姓名 *=.*")


@dataclass
class RestoredNotebook:
    cells: list[RawCell] = field(default_factory=list)
    # What the student wrote for each solution cell, and where in `cells` that is.
    answers: dict[str, str] = field(default_factory=dict)
    cell_indexes: dict[str, int] = field(default_factory=dict)
    # The indexes in `cells` of those that the student wrote or edited.
    student_cell_indexes: set[int] = field(default_factory=set)
    # The number of different definitions of each exercise's function, where there are several.
    version_counts: dict[str, int] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def restore_notebook(master: Master, submitted_notebook: SubmittedNotebook) -> RestoredNotebook:
    return _NotebookRestorer(master, submitted_notebook).restored


class _NotebookRestorer:
    def __init__(self, master: Master, submitted_notebook: SubmittedNotebook) -> None:
        self.master, self.restored = master, RestoredNotebook()
        self.slots = {i: cell for i, cell in enumerate(master.cells) if get_nbgrader_metadata(cell).get("solution")}
        # The student's own cells, each with the master cell that it is (if any) and the one it follows.
        self.student_cells: list[Cell] = []
        self.master_index: dict[Cell, int] = {}
        self.preceding_index: dict[Cell, int] = {}
        self._match_cells(self._join_split_cells(submitted_notebook.cells))
        self.chosen: dict[int, Cell] = {}
        for cell_index, slot in self.slots.items():
            if slot["cell_type"] == "code" and (cell := self._find_code_answer(cell_index, slot)):
                self.chosen[cell_index] = cell
        for cell_index, slot in self.slots.items():
            if slot["cell_type"] != "code" and (cell := self._find_written_answer(cell_index, slot)):
                self.chosen[cell_index] = cell
        self._assemble_cells()

    def _join_split_cells(self, cells: list[Cell]) -> list[Cell]:
        joined: list[Cell] = []
        for cell in cells:
            if joined and _is_continuation(joined[-1], cell):
                source = f"{joined[-1].source.rstrip()}\n{cell.source}"
                joined[-1] = replace(joined[-1], source=source, is_unedited=False)
                self._record_repair(f"{joined[-1].grade_id or '代码'}：被拆开的单元格已重新接上")
            else:
                joined.append(cell)
        return joined

    def _match_cells(self, cells: list[Cell]) -> None:
        by_id, by_grade_id, by_text = {}, {}, defaultdict(list)
        for cell_index, master_cell in enumerate(self.master.cells):
            by_id[master_cell.get("id")] = by_grade_id[get_nbgrader_metadata(master_cell).get("grade_id")] = cell_index
            for text in {
                _normalize_source(master_cell["source"]),
                _normalize_source(HIDDEN_TESTS.sub("", master_cell["source"])),
            }:
                by_text[text].append(cell_index)
        last, seen = -1, set()
        for cell in cells:
            master_index = by_grade_id.get(cell.grade_id, by_id.get(cell.id))
            identical_indexes = by_text.get(_normalize_source(cell.source), []) if cell.source.strip() else []
            if master_index is None and identical_indexes:
                master_index = next(
                    (cell_index for cell_index in identical_indexes if cell_index > last), identical_indexes[0]
                )
            if master_index is not None:
                last = master_index
                if master_index in seen and (metadata := get_nbgrader_metadata(self.master.cells[master_index])):
                    self._record_repair(f"{metadata['grade_id']}：单元格被复制过")
                seen.add(master_index)
            # A locked cell that the master lacks is from an earlier release.
            if (
                identical_indexes
                or cell.is_unedited
                or cell.source.strip() in ("", *OTHER_TEXT_STUBS)
                or (cell.locked and master_index is None and not self._defines_answer(cell))
                or (self._is_study_aid(master_index) and not self._defines_answer(cell))
            ):
                continue
            self.student_cells.append(cell)
            self.preceding_index[cell] = last
            if master_index is not None:
                self.master_index[cell] = master_index
        tests = {i for i, cell in enumerate(self.master.cells) if get_nbgrader_metadata(cell).get("grade")} - set(
            self.slots
        )
        # A later release may carry over one more function, whose check an earlier notebook never had.
        carried_checks = {item.cell_index + 1 for item in self.master.items if item.kind is ItemKind.CARRIED}
        if tests - seen - carried_checks or tests & set(self.master_index.values()):
            self._record_repair("缺少或被改动的测试单元格已恢复")

    def _is_study_aid(self, master_index: int | None) -> bool:
        return master_index is not None and get_cell_role(self.master.cells[master_index]) in STUDY_AID_ROLES

    def _defines_answer(self, cell: Cell) -> bool:
        return cell.kind == "code" and not find_defined_names(cell.source).isdisjoint(self.master.exercises)

    def _find_code_answer(self, cell_index: int, slot: RawCell) -> Cell | None:
        name = get_nbgrader_metadata(slot)["grade_id"]
        in_place = [cell for cell in self.student_cells if self.master_index.get(cell) == cell_index]
        if name in self.master.exercises:
            defining = [cell for cell in self.student_cells if name in find_defined_names(cell.source)]
            if defining != in_place or len(defining) > 1:  # parsing is slow, and seldom needed
                defining = [cell for cell in defining if _normalize_definition(cell, name)]
            # Code in a Markdown cell counts only when that cell is the answer cell, or nothing else does.
            candidates = [cell for cell in defining if cell.kind == "code" or cell in in_place] or defining
            versions = {_normalize_definition(cell, name) for cell in candidates} if len(candidates) > 1 else set()
        else:
            expected = find_defined_names(slot["source"])
            candidates = in_place or [
                cell for cell in self._list_unassigned("code") if expected & find_defined_names(cell.source)
            ]
            if not candidates and (candidates := self._list_adjacent(cell_index, "code")[:1]):
                self.restored.warnings.append(f"{name}：没有找到答题单元格，取了同一位置的单元格")
            versions = {_normalize_source(cell.source) for cell in candidates}
        if not candidates:
            return in_place[-1] if in_place else None
        cell = ([cell for cell in candidates if cell in in_place] or candidates)[-1]
        if len(versions) > 1 and name in self.master.exercises:
            self.restored.version_counts[name] = len(versions)
        elif len(versions) > 1:
            self.restored.warnings.append(f"{name}：有 {len(versions)} 个不同的版本，评的是最后一个")
        if cell.kind != "code":
            self._record_repair(f"{name}：答案写在了 Markdown 单元格里")
        elif cell not in in_place:
            self._record_repair(f"{name}：答案写在了别的单元格里")
        return cell

    def _find_written_answer(self, cell_index: int, slot: RawCell) -> Cell | None:
        name = get_nbgrader_metadata(slot)["grade_id"]
        parts = [cell for cell in self.student_cells if self.master_index.get(cell) == cell_index]
        if adjacent := self._list_adjacent(cell_index, "markdown"):
            self._record_repair(f"{name}：新单元格里的文字已并入回答")
        parts += adjacent
        if not parts:
            # A blank answer scores 0 unseen, so anything that might be the answer is shown to the teacher.
            edited = [
                cell for cell in self._list_unassigned("markdown") if self.master_index.get(cell) not in self.slots
            ]
            elsewhere = [
                cell
                for cell in edited
                if not any(self._is_adjacent(cell, slot) for slot in self._list_written_indexes())
            ]
            if parts := self._list_prose_in_code(cell_index) + elsewhere:
                self.restored.warnings.append(f"{name}：答题单元格是空的，取了别的单元格里的文字")
        for cell in adjacent:
            self.master_index[cell] = cell_index
        if not parts:
            return None
        attachments = {key: value for cell in parts for key, value in cell.attachments.items()}
        return Cell("markdown", "\n\n".join(dict.fromkeys(cell.source for cell in parts)), attachments=attachments)

    def _list_prose_in_code(self, cell_index: int) -> list[Cell]:
        """Code cells that may hold the written answer at `cell_index`, as code blocks so that `#` stays text."""
        released_lines = {line.strip() for cell in self.master.cells for line in cell["source"].split("\n")}
        blocks = []
        for cell in self.student_cells:
            if cell.kind != "code" or IDENTITY.fullmatch(cell.source.strip()):
                continue
            lines = cell.source.split("\n")
            if cell in self.chosen.values():  # only the comments after the code
                lines = list(takewhile(lambda line: line[:1] in ("#", ""), reversed(lines)))[::-1]
            lines = [line for line in lines if line.strip() not in released_lines and line.strip()]
            if (lines and self._is_adjacent(cell, cell_index)) or any(map(_is_prose, lines)):
                blocks.append(Cell("markdown", textwrap.indent("\n".join(lines), "    ")))
        return blocks

    def _list_written_indexes(self) -> list[int]:
        return [cell_index for cell_index, slot in self.slots.items() if slot["cell_type"] != "code"]

    def _list_unassigned(self, kind: str) -> list[Cell]:
        return [cell for cell in self.student_cells if cell.kind == kind and cell not in self.chosen.values()]

    def _is_adjacent(self, cell: Cell, cell_index: int) -> bool:
        has_points_line = cell_index > 0 and get_cell_role(self.master.cells[cell_index - 1]) is CellRole.POINTS
        first_index = cell_index - (2 if has_points_line else 1)
        return cell not in self.master_index and first_index <= self.preceding_index[cell] <= cell_index

    def _list_adjacent(self, cell_index: int, kind: str) -> list[Cell]:
        return [cell for cell in self._list_unassigned(kind) if self._is_adjacent(cell, cell_index)]

    def _assemble_cells(self) -> None:
        added, edited, written = defaultdict(list), {}, self._list_written_indexes()
        for cell in self._list_unassigned("code") + self._list_unassigned("markdown"):
            master_index = self.master_index.get(cell)
            if (
                master_index is not None
                and _is_editable(self.master.cells[master_index])
                and master_index not in edited
            ):
                edited[master_index] = cell
            elif (
                master_index not in written
                and (self.master.exercises or master_index is None)
                and not IDENTITY.fullmatch(cell.source.strip())
            ):
                # In a lesson even a locked cell's edits are kept, for the import or helper they may hold.
                added[self.preceding_index[cell]].append(cell)
        cells = self.restored.cells
        for cell_index, original in [(-1, None), *enumerate(self.master.cells)]:
            if original is not None:
                student_cell = self._fill_slot(cell_index) if cell_index in self.slots else edited.get(cell_index)
                if student_cell:
                    self.restored.student_cell_indexes.add(len(cells))
                cells.append(original | (_get_content(student_cell, original["cell_type"]) if student_cell else {}))
            for cell in added[cell_index]:
                self.restored.student_cell_indexes.add(len(cells))
                cells.append(self._create_added_cell(cell, f"added-{len(cells)}"))

    def _fill_slot(self, cell_index: int) -> Cell | None:
        name, cell = get_nbgrader_metadata(self.slots[cell_index])["grade_id"], self.chosen.get(cell_index)
        self.restored.answers[name] = cell.source if cell else ""
        self.restored.cell_indexes[name] = len(self.restored.cells)
        # One cell may hold several answers; it goes in once, at the first.
        first = min(other for other in self.chosen if self.chosen[other] is cell) if cell else cell_index
        if first == cell_index:
            return cell
        self.restored.cell_indexes[name] = self.restored.cell_indexes[
            get_nbgrader_metadata(self.slots[first])["grade_id"]
        ]
        return Cell("code", f"# {name} 写在前面的单元格里")

    def _create_added_cell(self, cell: Cell, cell_id: str) -> RawCell:
        new: RawCell = {"cell_type": cell.kind, "metadata": {}} | _get_content(cell, cell.kind)
        if self.master.notebook["nbformat_minor"] >= 5:
            new["id"] = cell_id
        return new | ({"outputs": [], "execution_count": None} if cell.kind == "code" else {})

    def _record_repair(self, note: str) -> None:
        if note not in self.restored.repairs:
            self.restored.repairs.append(note)


def _is_continuation(first: Cell, second: Cell) -> bool:
    """Whether `second` is the rest of `first`. Jupyter gives both halves of a split cell the same metadata."""
    if first.kind != "code" or second.kind != "code" or not first.source.strip() or not second.source.strip():
        return False
    is_indented = second.source.lstrip("\n")[0] in " \t"
    if first.grade_id and first.grade_id == second.grade_id and not first.is_unedited and not second.is_unedited:
        first_lines = [_normalize_source(cell.source).partition("\n")[0] for cell in (first, second)]
        names = find_defined_names(first.source), find_defined_names(second.source)
        return is_indented or (first_lines[0] != first_lines[1] and names[0].isdisjoint(names[1]))
    return (
        is_indented
        and not (_is_valid_code(first.source) and _is_valid_code(textwrap.dedent(second.source)))
        and _is_valid_code(f"{first.source}\n{second.source}")
    )


def _is_valid_code(source: str) -> bool:
    """Unlike parsing alone, this rejects a `return` outside a function."""
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    outside_functions = (s for s in statements if not isinstance(s, (ast.FunctionDef, ast.ClassDef)))
    return not any(isinstance(node, ast.Return) for statement in outside_functions for node in ast.walk(statement))


def _is_prose(line: str) -> bool:
    """A sentence in a comment, in a string or bare, as opposed to code such as `for x in y if x`."""
    match = PROSE.search(line[:500])
    if not match or not match[0].isascii():
        return bool(match)
    return "#" in line or '"' in line or sum(map(keyword.iskeyword, line.split())) * 3 < len(line.split())


def _is_editable(cell: RawCell) -> bool:
    metadata = get_nbgrader_metadata(cell)
    is_managed = metadata.get("solution") or metadata.get("grade") or metadata.get("locked") or metadata.get("task")
    return (
        not is_managed
        and cell["metadata"].get("editable") is not False
        and get_cell_role(cell) in (CellRole.NONE, CellRole.IDENTITY)
    )


def _get_content(cell: Cell, kind: str) -> dict[str, Any]:
    if kind == "code":
        return {"source": _get_code(cell)}
    pictures = sanitize_attachments(cell.attachments) if kind == "markdown" else {}
    return {"source": sanitize_markdown(cell.source)} | ({"attachments": pictures} if pictures else {})


def _get_code(cell: Cell) -> str:
    return cell.source if cell.kind == "code" else FENCE.sub("", cell.source)


def _normalize_definition(cell: Cell, name: str) -> str:
    """The cell's version of the function, in a form to compare; "" if it has none, or only the stub."""
    try:
        found = [n for n in ast.parse(_get_code(cell)).body if isinstance(n, ast.FunctionDef) and n.name == name]
        if not found:
            return (
                _normalize_source(cell.source) if re.search(rf"^(def\s+)?{name}\b", cell.source, re.MULTILINE) else ""
            )
        body = found[-1].body[1:] if ast.get_docstring(found[-1]) else found[-1].body
        return "" if len(body) == 1 and isinstance(body[0], ast.Raise) else "".join(map(ast.dump, body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _normalize_source(cell.source)


def _normalize_source(source: str) -> str:
    return "\n".join(line.rstrip() for line in source.splitlines() if line.strip())
