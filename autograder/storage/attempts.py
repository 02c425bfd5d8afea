"""attempts/ID/: every file ever submitted, byte for byte, and a ledger of where each came from."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from autograder.errors import InputErrorKind, XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.digest import compute_digest
from autograder.storage.course import Course
from melon.checking.records import Record

FORMAT = 2
NOTEBOOK_SUFFIX = ".ipynb"
# (student id, notebook, digest)
StagedCopy = tuple[str, str, str]


@dataclass(frozen=True, slots=True)
class Origin(Record):
    """What a learning platform wrote into a file's name."""

    STORED_KEYS: ClassVar = {
        "platform": "platform",
        "account": "account",
        "path": "path",
        "order": "order",
        "time": "submitted_at",
        "late": "is_late",
        "ambiguous": "is_ambiguous",
    }

    platform: str = ""
    # The user's label in identities.csv.
    account: str = ""
    # The file's path without the platform's own numbers, which are not student ids.
    path: str = ""
    # Sorts one user's uploads.
    order: str = ""
    submitted_at: str = ""
    is_late: bool = False
    # The name has a platform's form but the rest of the archive does not, so its numbers may be either's.
    is_ambiguous: bool = False


@dataclass(eq=False, slots=True)
class Attempt(Record):
    """One submitted file. It is gradable if `notebook` is set."""

    STORED_KEYS: ClassVar = {
        "path": "path",
        "modified": "modified",
        "digest": "digest",
        "batch": "batch",
        "folder": "directory",
        "notebook": "notebook",
        "problem": "error_message",
        "error_kind": "error_kind",
        "stated_id": "declared_id",
        "stated_name": "declared_name",
        "work": "answer_digest",
        "fragment": "is_fragment",
        "file": "file_name",
        "origin": "origin",
        "companions": "companions",
        "omitted": "omitted_companions",
        "revision": "revision",
        "seen_in": "repeat_batches",
        "timestamp": "timestamp",
        "received": "received_at",
        "withdrawn": "is_withdrawn",
        "format": "first_format",
    }

    path: str
    modified: str
    # Of the content, or of `path` if the content was not read.
    digest: str
    # Which run of `xigua grade` first saw it.
    batch: int
    # The student in whose directory under submitted/ it was found, if it did not come from an inbox.
    directory: str = ""
    notebook: str = ""
    error_message: str = ""
    error_kind: InputErrorKind = InputErrorKind.NONE
    # The 学号 and 姓名 in the notebook.
    declared_id: str = ""
    declared_name: str = ""
    # Empty for a blank copy.
    answer_digest: str = ""
    # A scratch notebook, which has only some of the functions and none of the released cells.
    is_fragment: bool = False
    # Relative to attempts/ID/. Empty if the content is not stored.
    file_name: str = ""
    origin: Origin = Origin()
    # The student's own files: path relative to the notebook -> stored file name.
    companions: dict[str, str] = field(default_factory=dict)
    # Files that the notebook refers to, but that exceed the limits.
    omitted_companions: list[str] = field(default_factory=list)
    # Counts the attempts that share `path` and `digest`, and differ in `companions`.
    revision: int = 1
    # The later batches that contained this notebook again.
    repeat_batches: list[int] = field(default_factory=list)
    # ISO 8601, from nbgrader's timestamp.txt and from `xigua grade --received`.
    timestamp: str = ""
    received_at: str = ""
    # Someone else deleted it from submitted/.
    is_withdrawn: bool = False
    # The format of the ledger that first recorded it.
    first_format: int = FORMAT

    @property
    def label(self) -> str:
        """How the teacher refers to it in identities.csv."""
        return format_label(self.path, self.digest, self.revision)

    @property
    def submitted_at(self) -> str:
        return self.origin.submitted_at or self.timestamp or self.received_at

    def to_record(self) -> dict[str, Any]:
        return Record.to_record(self) | {"origin": self.origin.to_record()}


def format_label(path: str, digest: str, revision: int = 1) -> str:
    return f"{path} [{digest[:6]}{f'-{revision}' if revision > 1 else ''}]"


def compute_path_digest(path: str) -> str:
    return compute_digest(path.encode("utf-8", "replace"))


class AttemptStore:
    def __init__(self, course: Course, assignment: str) -> None:
        self._directory = course.get_attempts_directory(assignment)
        self._ledger_path = self._directory / "ledger.json"
        ledger: Any = {"format": FORMAT, "attempts": [], "placed": []}
        if self._ledger_path.exists():
            ledger = json.loads(self._ledger_path.read_bytes())
        if ledger["format"] > FORMAT:
            raise XiguaError(
                _("{path} was written by a newer xigua. Upgrade to read it.").format(path=self._ledger_path)
            )
        self.loaded_format: int = ledger["format"]
        load_attempt = _load_format_1_attempt if self.loaded_format == 1 else _load_attempt
        self.attempts: list[Attempt] = []
        self._index: dict[tuple[str, str], list[Attempt]] = defaultdict(list)
        for record in ledger["attempts"]:
            self.add_attempt(load_attempt(record))
        # The copies that we wrote to submitted/. All other files there are external.
        self.staged_copies: set[StagedCopy] = {tuple(copy) for copy in ledger["placed"]}
        # Files that are never attempts, such as the handout's: path -> outcome in files.csv.
        self.ignored_files: dict[str, str] = ledger.get("ignored", {})
        # The label of each attempt that the teacher chose, in order -> the labels of the student's files at that
        # time, or None until the next collection.
        self.choices: dict[str, list[str] | None] = ledger.get("choices", {})
        self.next_batch = max((attempt.batch for attempt in self.attempts), default=0) + 1

    def get_path(self, file_name: str) -> Path:
        return self._directory / file_name

    def find_revisions(self, path: str, digest: str) -> list[Attempt]:
        return self._index.get((path, digest), [])

    def store_content(self, file_name: str, data: bytes) -> None:
        if not (path := self.get_path(file_name)).exists():
            write_atomically(path, data)

    def add_attempt(self, attempt: Attempt) -> None:
        self.attempts.append(attempt)
        self._index[attempt.path, attempt.digest].append(attempt)

    def save(self) -> None:
        """One atomic replacement, which also completes a migration."""
        ledger = {
            "format": FORMAT,
            "attempts": [attempt.to_record() for attempt in self.attempts],
            "placed": sorted(self.staged_copies),
            "ignored": self.ignored_files,
            "choices": self.choices,
        }
        write_atomically(self._ledger_path, json.dumps(ledger, ensure_ascii=False))


def _load_attempt(record: Mapping[str, Any]) -> Attempt:
    converted = {"error_kind": InputErrorKind(record["error_kind"]), "origin": Origin.from_record(record["origin"])}
    return Attempt.from_record({**record, **converted})


def _load_format_1_attempt(record: Mapping[str, Any]) -> Attempt:
    """collection/migration.py derives the fields that depend on the file's name or content."""
    # The first ledgers have no "error_kind", and record corruption only in the message.
    kind = InputErrorKind.UNSUPPORTED if record["problem"] else InputErrorKind.NONE
    if "damaged" in record["problem"]:
        kind = InputErrorKind.CORRUPT
    is_stored = record["digest"] != compute_path_digest(record["path"])
    file_name = record["digest"] + NOTEBOOK_SUFFIX if is_stored else ""
    return _load_attempt({"error_kind": kind, **record, "origin": {}, "file": file_name, "format": 1})
