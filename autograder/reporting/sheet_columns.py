"""Finds the column that a heading names in a teacher's sheet, whose header may have several rows."""

import re
from dataclasses import dataclass

from openpyxl.utils import get_column_letter

from autograder.io.spreadsheets import CLASS_HEADERS, NAME_HEADERS, Table, normalize_text

MAX_SUBHEADER_ROWS = 2
# What Canvas, Moodle and Blackboard add to an assignment's name. They apply to normalized text.
PLATFORM_HEADINGS = (r"(.+)\(\d+\)", r"(?:assignment|作业):(.+)\((?:real|实得分|分数)\)", r"(.+?)(?:\[[^\]]*\])?\|\d+")


@dataclass(frozen=True)
class Column:
    index: int
    # The text of each header row, from the top.
    parts: tuple[str, ...]

    @property
    def heading(self) -> str:
        return "/".join(self.parts)

    @property
    def letter(self) -> str:
        return str(get_column_letter(self.index + 1))

    @property
    def qualified_heading(self) -> str:
        """Tells apart the columns that have one heading."""
        return f"{self.heading}@{self.letter}"


def list_columns(table: Table) -> list[Column]:
    """The headed columns that may hold scores."""
    name_column = table.find_column(*NAME_HEADERS)
    key_columns = [table.id_column] if name_column is None else [table.id_column, name_column]
    header_rows = [table.header]
    for row in table.body[:MAX_SUBHEADER_ROWS]:
        if any(table.rows[row][column].strip() for column in key_columns):
            break
        header_rows.append(row)
    # A group heading above the header, unlike a title, starts to the right of the ids and names.
    if table.header and not any(table.rows[table.header - 1][table.columns.start : max(key_columns) + 1]):
        header_rows.insert(0, table.header - 1)
    excluded = {*key_columns, table.find_column(*CLASS_HEADERS)}
    columns: list[Column] = []
    previous = [""] * len(header_rows)
    for index in table.columns:
        texts = [normalize_text(table.get_merged_text(row, index)) for row in header_rows]
        # A number below the header is a maximum score.
        texts = ["" if r > table.header and _is_number(t) else t for r, t in zip(header_rows, texts, strict=True)]
        # Unless it is merged, as it never is in CSV, a group heading stands over its first column only.
        if len(texts) > 1 and not texts[0] and any(texts[1:]) and any(previous[1:]):
            texts[0] = previous[0]
        is_continuation = texts == previous and not any(table.rows[row][index] for row in header_rows)
        if any(texts) and not is_continuation and index not in excluded:
            columns.append(Column(index, tuple(dict.fromkeys(filter(None, texts)))))
        previous = texts
    return columns


def find_exact_columns(columns: list[Column], heading: str) -> list[Column]:
    """The columns headed `heading`, apart from case, width, spaces and a platform's own additions."""
    key = _normalize_heading(heading)
    return (
        [c for c in columns if key in map(_normalize_heading, (c.heading, c.qualified_heading))]
        or [c for c in columns if key in map(_normalize_heading, c.parts)]
        or [c for c in columns if key in _list_assignment_names(c)]
    )


def find_similar_columns(columns: list[Column], heading: str) -> list[Column]:
    """The columns whose heading contains `heading`. 作业10 does not contain 作业1."""
    words = r"[\W_]*".join(re.findall(r"[^\W_]+", _normalize_heading(heading))) or re.escape(heading)
    pattern = re.compile(rf"(?<!\d(?=\d)){words}(?!(?<=\d)\d)")
    return [column for column in columns if pattern.search(_normalize_heading(column.heading))]


def list_selectors(candidates: list[Column], columns: list[Column]) -> list[str]:
    """For each candidate, the value of --column that selects it alone among `columns`."""
    return [c.heading if find_exact_columns(columns, c.heading) == [c] else c.qualified_heading for c in candidates]


def _list_assignment_names(column: Column) -> list[str]:
    texts = map(_normalize_heading, column.parts)
    return [match[1] for text in texts for pattern in PLATFORM_HEADINGS if (match := re.fullmatch(pattern, text))]


def _normalize_heading(text: str) -> str:
    """A space between digits stays, so that "作业1 2" is not 作业12."""
    return re.sub(r"(?<!\d) | (?!\d)", "", normalize_text(text).casefold())


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[\d.,]+%?", text))
