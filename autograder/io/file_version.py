"""Detects that a file changed without reading it."""

from pathlib import Path


def get_file_version(path: Path) -> tuple[int, ...]:
    """A cache key that changes when `path` is written or replaced. Empty if `path` does not exist."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino
