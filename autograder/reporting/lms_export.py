"""Fills one column in a copy of the sheet that the teacher exported from their platform."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.sheet_editor import Cells, open_editor
from autograder.io.sheet_formats import XLSX_SIGNATURE, is_workbook
from autograder.io.spreadsheets import (
    CLASS_HEADERS,
    ID_HEADERS,
    NAME_HEADERS,
    Table,
    normalize_student_id,
    normalize_text,
    read_tables,
    split_table,
)
from autograder.io.student_id import ROUNDED_ID, STUDENT_ID
from autograder.io.text import format_number
from autograder.reporting.export_errors import CellConflict, CellConflictError, ColumnChoiceError, SheetChoiceError
from autograder.reporting.sheet_columns import (
    Column,
    find_exact_columns,
    find_similar_columns,
    list_columns,
    list_selectors,
)
from autograder.reporting.term_score import Row, index_students
from autograder.storage.results import Status

# What platforms put in a cell that has no score.
EMPTY_VALUES = ("", "-", "--", "—")
MAX_LISTED_ITEMS = 20
NO_COLUMN = Column(-1, ())


@dataclass(frozen=True)
class FillOptions:
    heading: str
    # Empty for every sheet that lists our students.
    sheets: Sequence[str] = ()
    # Adds `heading` although other headings contain it.
    add_column: bool = False
    # Replaces values that differ from the scores.
    overwrite: bool = False


@dataclass
class FilledSheet:
    content: bytes
    messages: list[str]


@dataclass
class _Target:
    table: Table
    # Row index -> the student's grades.
    students: dict[int, Row]
    unknown_ids: list[str]
    column: Column = NO_COLUMN
    is_new_column: bool = False


def fill_sheet(
    rows: list[Row], score_key: str, sheet_path: Path, options: FillOptions, earlier_copy: bytes | None = None
) -> FilledSheet:
    """Fills in `score_key` of each row. `earlier_copy` is a result for the same file, whose other columns are kept."""
    tables, data = read_tables(sheet_path), sheet_path.read_bytes()
    if is_workbook(data) and not data.startswith(XLSX_SIGNATURE):
        raise XiguaError(
            _("{name} is in the old .xls format, which cannot be written. Save it as .xlsx.").format(
                name=sheet_path.name
            )
        )
    tables = _select_sheets(sheet_path, tables, options.sheets)
    original_editor = open_editor(data)
    editor = open_editor(earlier_copy) if earlier_copy else original_editor
    original_cells = {table.sheet: original_editor.read_cells(table.sheet) for table in tables}
    cells = {table.sheet: editor.read_cells(table.sheet) for table in tables}
    students = index_students({"": rows})
    targets = [
        _match_students(sheet_path, block, {key: by_name[""] for key, by_name in students.items()})
        for table in tables
        for block in split_table(_add_earlier_headings(table, cells[table.sheet], original_cells[table.sheet]))
    ]
    if not any(target.students for target in targets):
        raise XiguaError(_("No student id in {name} is one that has been graded.").format(name=sheet_path.name))
    listed_targets = [target for target in targets if target.students]
    targets = _find_columns(sheet_path, listed_targets, options) or [
        _add_column(sheet_path, target, options.heading, cells[target.table.sheet]) for target in listed_targets
    ]
    conflicts = [c for t in targets for c in _find_conflicts(sheet_path, t, score_key, original_cells[t.table.sheet])]
    _validate_sheet_choice(sheet_path, targets, options, conflicts)
    if conflicts and not options.overwrite:
        raise CellConflictError(
            _(
                "{name} already has {count} other value(s) in that column: {cells}. "
                "Add --overwrite to replace them in the copy, or choose another --column."
            ).format(name=sheet_path.name, count=len(conflicts), cells=_format_list(map(_format_conflict, conflicts))),
            conflicts,
        )
    for target in targets:
        sheet, column = target.table.sheet, target.column.index
        if target.is_new_column:
            editor.set_heading(sheet, target.table.header, column, options.heading)
        for index, row in target.students.items():
            # A score that has been withdrawn since the earlier copy gives way to the teacher's own value.
            value = original_cells[sheet].get((index, column)) if row[score_key] is None else row[score_key]
            if value != cells[sheet].get((index, column)):
                editor.set_value(sheet, index, column, value)
    messages = _summarize_targets(rows, score_key, targets, listed_targets, conflicts)
    if original_editor.has_drawings:
        messages.append(_("The copy may lack charts and shapes of {name}.").format(name=sheet_path.name))
    return FilledSheet(editor.serialize(), messages)


def _select_sheets(sheet_path: Path, tables: list[Table], names: Sequence[str]) -> list[Table]:
    available = [table.sheet for table in tables if table.sheet]
    if unknown := [name for name in names if name not in available]:
        raise SheetChoiceError(
            _("{name} has no sheet {sheet!r} with student ids. It has: {sheets}.").format(
                name=sheet_path.name, sheet=unknown[0], sheets=_format_list(map(repr, available))
            ),
            available,
        )
    return [table for table in tables if not names or table.sheet in names]


def _add_earlier_headings(table: Table, cells: Cells, original_cells: Cells) -> Table:
    """The earlier copy is not read as a table, because its formulas have no computed values."""
    added = {key: value for key, value in cells.items() if key not in original_cells and isinstance(value, str)}
    width = max([table.columns.stop, *(column + 1 for _row, column in added)])
    rows = [row + [""] * (width - len(row)) for row in table.rows]
    for (row, column), text in added.items():
        rows[row][column] = text
    return replace(table, rows=rows, columns=range(width))


def _match_students(sheet_path: Path, table: Table, students: dict[str, Row]) -> _Target:
    # A bare "ID" next to a better column is the platform's own number.
    columns = [table.id_column, *(c for header in ID_HEADERS[:-1] if (c := table.find_column(header)) is not None)]
    targets = []
    for column in dict.fromkeys(columns):
        target = _Target(table, {}, [])
        for index in table.body:
            text = normalize_text(table.rows[index][column])
            if row := students.get(text) or students.get(normalize_student_id(text)):
                target.students[index] = row
            elif ROUNDED_ID.fullmatch(text) and column == table.id_column:
                raise XiguaError(
                    _("{name}, row {row}: Excel has rounded the id to {student_id}. Export it again.").format(
                        name=sheet_path.name, row=index + 1, student_id=text
                    )
                )
            elif STUDENT_ID.fullmatch(text):
                target.unknown_ids.append(text)
        targets.append(target)
    return max(targets, key=lambda target: len(target.students))


def _find_columns(sheet_path: Path, targets: list[_Target], options: FillOptions) -> list[_Target]:
    """The targets that have the column. Empty if it is to be added."""
    found, similar = [], []
    for target in targets:
        columns = list_columns(target.table)
        matches = find_exact_columns(columns, options.heading)
        if len(matches) > 1:
            candidates = list_selectors(matches, columns)
            raise ColumnChoiceError(
                _("{name} has several columns that fit: {columns}. Choose one with --column.").format(
                    name=sheet_path.name, columns=_format_list(map(repr, candidates))
                ),
                candidates,
            )
        found += [replace(target, column=column) for column in matches]
        similar += list_selectors(find_similar_columns(columns, options.heading), columns)
    if similar and not found and not options.add_column:
        candidates = list(dict.fromkeys(similar))
        raise ColumnChoiceError(
            _(
                "{name} has no column headed exactly {heading!r}. Choose one of {columns} with --column, "
                "or add it with --add-column."
            ).format(name=sheet_path.name, heading=options.heading, columns=_format_list(map(repr, candidates))),
            candidates,
        )
    return found


def _add_column(sheet_path: Path, target: _Target, heading: str, cells: Cells) -> _Target:
    """Chooses the first column after every value, formula and merged range of the table."""
    table = target.table
    key_columns = (table.id_column, table.find_column(*NAME_HEADERS), table.find_column(*CLASS_HEADERS))
    if find_exact_columns([Column(c, (table.rows[table.header][c],)) for c in key_columns if c is not None], heading):
        raise XiguaError(
            _("{heading} is the column of ids, names or classes. Choose another with --column.").format(heading=heading)
        )
    if len(table.columns) < len(table.rows[table.header]):
        raise XiguaError(
            _("{name} lists students in blocks side by side. Add a column headed {heading!r} to each block.").format(
                name=sheet_path.name, heading=heading
            )
        )
    index = max(
        [column + 1 for row, column in cells if row >= table.header]
        + [columns.stop for rows, columns in table.merged_ranges if rows.stop > table.header]
        + [column.index + 1 for column in list_columns(table)]
    )
    return replace(target, column=Column(index, (heading,)), is_new_column=True)


def _find_conflicts(sheet_path: Path, target: _Target, score_key: str, cells: Cells) -> list[CellConflict]:
    table, column, conflicts = target.table, target.column, []
    for index, row in target.students.items():
        if (score := row[score_key]) is None:
            continue
        reference = f"{column.letter}{index + 1}"
        if merged := table.find_merged_range(index, column.index):
            rows, columns = merged
            is_shared = any(table.rows[other][table.id_column] for other in rows[1:] if other in table.body)
            if is_shared or (index, column.index) != (rows.start, columns.start):
                raise XiguaError(
                    _(
                        "{name}: cell {cell} is merged with another, so it cannot hold its own score. Unmerge it."
                    ).format(name=sheet_path.name, cell=_format_reference(table.sheet, reference))
                )
        old_value = _format_value(cells.get((index, column.index), ""))
        if old_value not in EMPTY_VALUES and not _is_same_number(old_value, score):
            conflicts.append(CellConflict(table.sheet, reference, row["student_id"], old_value, score))
    return conflicts


def _validate_sheet_choice(
    sheet_path: Path, targets: list[_Target], options: FillOptions, conflicts: list[CellConflict]
) -> None:
    """Sheets for different classes are all filled. Any other sheet may belong to another course."""
    names = list(dict.fromkeys(target.table.sheet for target in targets))
    listings = {(target.table.sheet, row["student_id"]) for target in targets for row in target.students.values()}
    has_repeated_student = len(listings) > len({student_id for _sheet, student_id in listings})
    if len(names) > 1 and not options.sheets and (conflicts or has_repeated_student):
        raise SheetChoiceError(
            _("Several sheets of {name} could take {heading!r}: {sheets}. Choose each one with --sheet.").format(
                name=sheet_path.name, heading=options.heading, sheets=_format_list(map(repr, names))
            ),
            names,
        )


def _summarize_targets(
    rows: list[Row],
    score_key: str,
    targets: list[_Target],
    listed_targets: list[_Target],
    conflicts: list[CellConflict],
) -> list[str]:
    messages = []
    for target in targets:
        template = (
            _("Filled {count} score(s) in the new column {column}, {heading!r}. --column chooses another.")
            if target.is_new_column
            else _("Filled {count} score(s) in column {column}, {heading!r}.")
        )
        count = sum(row[score_key] is not None for row in target.students.values())
        column = _format_reference(target.table.sheet, target.column.letter)
        messages.append(template.format(count=count, column=column, heading=target.column.heading))
    filled = {row["student_id"] for target in targets for row in target.students.values()}
    listed = {row["student_id"] for target in listed_targets for row in target.students.values()}
    scored = {row["student_id"] for row in rows if row[score_key] is not None}
    to_review = {row["student_id"] for row in rows if row["status"] == Status.REVIEW}
    items_by_template = {
        _("Replaced: {items}"): list(map(_format_conflict, conflicts)),
        _("Left as they were, having no score: {items}"): sorted(filled - scored),
        _("Filled, but still to review: {items}"): sorted(filled & scored & to_review),
        _("In the sheet, but unknown to this course: {items}"): [i for t in targets for i in t.unknown_ids],
        _("Graded, but in a table without that column: {items}"): sorted(scored & (listed - filled)),
        _("Graded, but not in the sheet: {items}"): sorted(scored - listed),
    }
    return messages + [text.format(items=_format_list(items)) for text, items in items_by_template.items() if items]


def _format_value(value: Any) -> str:
    # An array formula is an object with the formula as its `text`.
    return format_number(value) if isinstance(value, float) else normalize_text(str(getattr(value, "text", value)))


def _is_same_number(text: str, number: float) -> bool:
    try:
        return math.isclose(float(text.replace(",", ".")), number)
    except ValueError:
        return False


def _format_reference(sheet: str, reference: str) -> str:
    return f"{sheet}!{reference}" if sheet else reference


def _format_conflict(conflict: CellConflict) -> str:
    reference = _format_reference(conflict.sheet, conflict.reference)
    return f"{reference} {conflict.old_value} → {format_number(conflict.new_value)}"


def _format_list(items: Iterable[str]) -> str:
    texts = list(items)
    shown = ", ".join(texts[:MAX_LISTED_ITEMS])
    hidden_count = len(texts) - MAX_LISTED_ITEMS
    return _("{items} and {count} more").format(items=shown, count=hidden_count) if hidden_count > 0 else shown
