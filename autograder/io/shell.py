"""Names and paths in the commands that we suggest to the user."""

import re
import shlex
import sys


def quote_argument(value: object) -> str:
    """`shlex.quote` alone would also quote every Chinese name, and cmd knows only double quotes."""
    text, is_windows = str(value), sys.platform == "win32"
    if re.fullmatch(r"[\w./:\\-]+" if is_windows else r"[\w./:-]+", text):
        return text
    return f'"{text}"' if is_windows else shlex.quote(text)
