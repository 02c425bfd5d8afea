"""Replaces the files that we generate without losing what a teacher typed into them."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.digest import compute_digest
from autograder.io.spreadsheets import normalize_student_id, read_csv
from autograder.io.text import encode_csv


@dataclass(frozen=True)
class OutputLog:
    """An append-only list of the digests of everything that we wrote, each with a tag that says what it was.

    A digest is appended before its file is replaced, so after a kill both versions are recognized.
    Without the log no file is recognized, which costs a backup and never a value.
    """

    path: Path

    def find_tags(self, content: bytes) -> set[str]:
        """Empty unless we wrote exactly `content`."""
        lines = self.path.read_text("utf-8", "replace").splitlines() if self.path.exists() else []
        prefix = f"{compute_digest(content)} "
        return {line.removeprefix(prefix) for line in lines if line.startswith(prefix)}

    def write_file(self, path: Path, content: bytes, tag: str) -> None:
        if tag not in self.find_tags(content):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="utf-8") as log_file:
                # The newline comes first, to end a line that a full disk truncated.
                log_file.write(f"\n{compute_digest(content)} {tag}")
        write_atomically(path, content)


def create_backup(path: Path) -> Path:
    """Copies `path` to the first free NAME-backup-N beside it, unless one of those already has its content."""
    content = path.read_bytes()
    paths = (path.with_stem(f"{path.stem}-backup-{number}") for number in itertools.count(1))
    backup_path = next(other for other in paths if not other.exists() or other.read_bytes() == content)
    write_atomically(backup_path, content)
    return backup_path


def write_report_csv(log_path: Path, path: Path, rows: Iterable[Iterable[Any]]) -> list[str]:
    """Writes `rows` to `path`. If that would erase a value that is not ours, keeps a backup and returns a message."""
    log, content, messages = OutputLog(log_path), encode_csv(rows), []
    if path.exists() and not log.find_tags(previous := path.read_bytes()) and _has_other_values(previous, content):
        messages.append(
            _(
                "{path} was edited, or written by an earlier version, and is kept as {backup}. xigua does not read "
                "this file: enter marks and comments in Formgrader or `xigua serve`."
            ).format(path=path, backup=create_backup(path).name)
        )
    log.write_file(path, content, path.name)
    return messages


def _has_other_values(previous: bytes, current: bytes) -> bool:
    """False for a file that was only sorted or saved again, or that an earlier version wrote with the same values."""
    try:
        return not _collect_cells(previous) <= _collect_cells(current)
    except ValueError:
        return True


def _collect_cells(content: bytes) -> set[tuple[str, ...]]:
    """(the row's first value, heading, value) of each non-empty cell."""
    rows = read_csv(content)[0]
    return {
        (normalize_student_id(row[0]), heading, normalize_student_id(value))
        for row in rows
        for heading, value in itertools.zip_longest(rows[0], row, fillvalue="")
        if value.strip()
    }
