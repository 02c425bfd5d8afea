"""Writing that a crash or a full disk cannot leave half done."""

import contextlib
import secrets
import sys
import time
from collections.abc import Iterator
from pathlib import Path

# Windows cannot replace a file that is open, as it briefly is in the web app, an antivirus or a sync client.
RETRY_DELAYS_SECONDS = (0.01, 0.05, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


@contextlib.contextmanager
def open_atomic_path(path: Path) -> Iterator[Path]:
    """A temporary path that replaces `path` when the block ends without an exception."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        yield temporary_path
        _replace_file(temporary_path, path)
    except BaseException:
        temporary_path.unlink(missing_ok=True)
        raise


def _replace_file(source: Path, target: Path) -> None:
    for delay in RETRY_DELAYS_SECONDS:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay)
    source.replace(target)


def write_atomically(path: Path, content: str | bytes) -> None:
    with open_atomic_path(path) as temporary_path:
        temporary_path.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
