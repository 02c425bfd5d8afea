"""Prints the book's values beside ours, or rewrites that table in a page."""

import argparse
from pathlib import Path

from helpers.book.page import format_table, replace_table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m helpers.book", description=__doc__)
    parser.add_argument("page", nargs="?", type=Path, help="the page to update, such as docs/book-values.md")
    page = parser.parse_args().page
    if page is None:
        print(format_table(), end="")
        return
    try:
        page.write_text(replace_table(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
