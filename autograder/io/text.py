"""Users' bytes as text, and users' text as spreadsheet cells."""

import csv
import io
from collections.abc import Iterable
from typing import Any


def decode_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from bs4.dammit import UnicodeDammit  # imported late, as most files are UTF-8

        return UnicodeDammit(data, user_encodings=["gb18030"]).unicode_markup or ""


def encode_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    """CSV that Chinese Excel opens rightly, in which no text turns into a formula."""
    return format_csv(map(escape_csv_formula, row) for row in rows).encode("utf-8-sig", "replace")


def format_csv(rows: Iterable[Iterable[Any]], delimiter: str = ",", newline: str = "\r\n") -> str:
    """Writes cells verbatim, for a file that a teacher wrote."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return out.getvalue()


def format_number(number: float) -> str:
    """With the 15 significant digits that a spreadsheet keeps, so 0.1 + 0.2 is 0.3 and 90.0 is 90."""
    return f"{number:.15g}"


def escape_csv_formula(cell: Any) -> Any:
    if isinstance(cell, float):
        return format_number(cell)
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
