"""The file names and paths that Windows rejects or treats specially."""

import re
import sys

# Without the LongPathsEnabled policy, which is off by default: MAX_PATH less an 8.3 name, the limit for a directory.
MAX_PATH_LENGTH = 247
INVALID_CHARACTERS = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
# These name a device in every directory, with any suffix.
DEVICE_NAME = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]) *(\..*)?", re.IGNORECASE)


def is_valid_on_windows(name: str) -> bool:
    """`name` is one path component. Windows strips a trailing dot or space, which can make two names collide."""
    return not (INVALID_CHARACTERS.search(name) or DEVICE_NAME.fullmatch(name) or name.endswith((".", " ")))


def exceeds_path_limit(path: object) -> bool:
    return sys.platform == "win32" and len(str(path)) > MAX_PATH_LENGTH
