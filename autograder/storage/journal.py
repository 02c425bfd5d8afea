"""journal.jsonl: the teacher's work on one assignment, one JSON object to a line. Entries are only ever appended."""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar

from filelock import FileLock

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.digest import compute_digest
from autograder.storage.course import Course
from melon.checking.records import Record


@dataclass(frozen=True)
class GradeEntry(Record):
    """A change to the manual grade of one answer."""

    STORED_KEYS: ClassVar = {
        "student": "student_id",
        "notebook": "notebook",
        "cell": "grade_id",
        "attempt": "attempt_id",
        "answer": "answer_digest",
        "set": "changes",
        "source": "source",
    }

    # The owner at that time. The grade follows the attempt if the owner changes.
    student_id: str
    notebook: str
    grade_id: str
    # From `compute_attempt_id`, or the digest of the file if its label is unknown.
    attempt_id: str
    answer_digest: str
    # Any of "share", "rubric" (item ids), "bonus" and "comment". With none, it confirms a grade for a changed answer.
    changes: dict[str, Any] = field(default_factory=dict)
    source: str = ""


@dataclass(frozen=True)
class RubricEntry(Record):
    """The whole rubric of one question, replacing the previous one."""

    STORED_KEYS: ClassVar = {
        "notebook": "notebook",
        "cell": "grade_id",
        "points": "points",
        "items": "items",
        "guide": "guide_digest",
    }

    notebook: str
    grade_id: str
    # The question's points at that time, of which each item is a share.
    points: float
    # {"id", "text", "points"}
    items: list[dict[str, Any]]
    # The marking guide from which it was derived.
    guide_digest: str = ""


@dataclass(frozen=True)
class DueDateEntry(Record):
    """nbgrader's due date, in UTC."""

    STORED_KEYS: ClassVar = {"due": "due"}

    due: str | None


@dataclass(frozen=True)
class ExtensionEntry(Record):
    """nbgrader's extension."""

    STORED_KEYS: ClassVar = {"student": "student_id", "seconds": "seconds"}

    student_id: str
    seconds: float | None


@dataclass(frozen=True)
class ReviewEntry(Record):
    """The teacher accepted these reasons for `review` on these attempts."""

    STORED_KEYS: ClassVar = {"student": "student_id", "attempts": "attempt_digests", "reasons": "reasons"}

    student_id: str
    attempt_digests: list[str]
    reasons: list[str]


Entry = GradeEntry | RubricEntry | DueDateEntry | ExtensionEntry | ReviewEntry
ENTRY_TYPES: dict[str, Any] = {
    "grade": GradeEntry,
    "rubric": RubricEntry,
    "due": DueDateEntry,
    "extension": ExtensionEntry,
    "review": ReviewEntry,
}
TYPE_NAMES = {entry_type: name for name, entry_type in ENTRY_TYPES.items()}


def compute_attempt_id(label: str) -> str:
    """Unlike a file's digest, it differs for two students who submit the same bytes. It reveals no name."""
    return compute_digest(label.encode("utf-8", "replace"))


class Journal:
    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment, self.path = course, assignment, course.get_journal_path(assignment)
        self._lock = FileLock(course.journal_lock_path)

    @contextlib.contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Serializes writes to the journal and the gradebook. It is reentrant, and never held during grading."""
        self.course.private_directory.mkdir(exist_ok=True)
        with self._lock:
            yield

    def read_entries(self) -> list[Entry]:
        *lines, last_line = (self.path.read_bytes() if self.path.exists() else b"").split(b"\n")
        if _is_complete(last_line):
            lines.append(last_line)
        return [self._parse_line(line, number) for number, line in enumerate(lines, 1) if line.strip()]

    def append_entries(self, entries: Sequence[Entry]) -> None:
        """Returns once the entries are on disk."""
        if not entries:
            return
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        records = [{"type": TYPE_NAMES[type(entry)], "time": time, **entry.to_record()} for entry in entries]
        text = "".join(json.dumps(record, ensure_ascii=False, allow_nan=False) + "\n" for record in records)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.acquire_lock(), self.path.open("a+b") as journal_file:
            journal_file.seek(max(0, journal_file.seek(0, os.SEEK_END) - 1))
            if journal_file.read(1) not in (b"", b"\n"):
                # A kill interrupted the previous append, which therefore was never reported as saved.
                journal_file.seek(0)
                content = journal_file.read()
                end = content.rfind(b"\n") + 1
                if _is_complete(content[end:]):
                    text = "\n" + text
                else:
                    journal_file.truncate(end)
            journal_file.write(text.encode("utf-8", "replace"))
            journal_file.flush()
            os.fsync(journal_file.fileno())

    def _parse_line(self, line: bytes, line_number: int) -> Entry:
        try:
            record = json.loads(line)
            entry: Entry = ENTRY_TYPES[record["type"]].from_record(record)
        except (ValueError, KeyError, TypeError) as error:
            message = _(
                "{path}, line {line}: the entry is corrupt ({error}). Restore the line from a backup, or delete it."
            )
            raise XiguaError(message.format(path=self.path, line=line_number, error=error)) from None
        return entry


def _is_complete(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True
