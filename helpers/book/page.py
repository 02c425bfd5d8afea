"""The table in docs/book-values.md."""

from fractions import Fraction

from helpers.book.values import Value, list_printed_values

START, END = "<!-- table: python -m helpers.book -->\n", "<!-- end of table -->\n"


def format_table() -> str:
    lines = ["| Section | Equation | Quantity | Book | Ours | Note |", "|---|---|---|--:|--:|---|"]
    for value in list_printed_values():
        ours = f"{value.ours:z.2%}" if value.printed.endswith("%") else f"{value.ours:z.5f}"
        equation = f"({value.equation})" if value.equation else ""
        lines.append(
            f"| §{value.section} | {equation} | {value.name} | {value.printed} | {ours} | {_format_note(value)} |"
        )
    return "\n".join(lines) + "\n"


def replace_table(page: str) -> str:
    before, _, rest = page.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise ValueError(f"The page needs the lines {START.strip()} and {END.strip()}, in that order.")
    return before + START + "\n" + format_table() + "\n" + END + after


def _format_note(value: Value) -> str:
    excess, half = value.book - Fraction(f"{value.ours:.9f}"), Fraction(1, 2000)
    notes = {
        "half rounded down": excess == -half,
        "half rounded up": excess == half,
        "last digit differs": abs(excess) > half,
        "no public copy": not value.in_public_copy,
    }
    return ", ".join(note for note, applies in notes.items() if applies)
