"""The result of collection: one submission for each student, and the outcome of each file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from melon.checking.records import Record

# Starts the provisional id of a submission whose owner is not known.
PROVISIONAL_ID_PREFIX = "unclear-"


@dataclass(frozen=True)
class Candidate:
    """One gradable attempt at one notebook."""

    # As in files.csv and identities.csv.
    label: str
    # The stored original, whose stem is its digest.
    path: Path
    # The student's own files beside the notebook, such as .py modules: relative name -> stored original.
    companion_files: dict[str, Path] = field(default_factory=dict)


@dataclass(frozen=True)
class AttemptSummary(Record):
    """One file of a submission, as the teacher sees it when deciding which attempt counts."""

    STORED_KEYS: ClassVar = {
        "label": "label",
        "file": "file_name",
        "notebook": "notebook",
        "modified": "modified",
        "chosen": "is_chosen",
        "problem": "error_message",
    }

    label: str
    # Relative to attempts/ID/. Empty if the content is not stored.
    file_name: str
    # Empty unless the file is a gradable notebook.
    notebook: str
    modified: str
    is_chosen: bool
    error_message: str


@dataclass
class Submission(Record):
    STORED_KEYS: ClassVar = {
        "student_id": "student_id",
        "name": "name",
        "class": "class_name",
        "notes": "notes",
        "doubts": "warnings",
        "problem": "error_message",
        "submitted_at": "submitted_at",
        "platform_late": "platform_late",
        "choice_confirmed": "is_choice_confirmed",
        "candidate_ids": "candidate_ids",
        "attempts": "attempts",
    }

    student_id: str
    name: str = ""
    class_name: str = ""
    # By notebook: the attempt that counts, and the other attempts whose answers differ from it.
    chosen: dict[str, Candidate] = field(default_factory=dict)
    alternatives: dict[str, list[Candidate]] = field(default_factory=dict)
    # Documents and pictures that may hold a written answer: label -> stored original.
    documents: dict[str, Path] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Why nothing could be graded, although a file was submitted.
    error_message: str = ""
    # ISO 8601, or "" if unknown. Without a UTC offset it is the platform's local time.
    submitted_at: str = ""
    platform_late: bool = False
    # The teacher selected `chosen` in identities.csv, and no distinct attempt has arrived since.
    is_choice_confirmed: bool = False
    # For a provisional id: the students on the roster who may be the author.
    candidate_ids: list[str] = field(default_factory=list)
    # Oldest first.
    attempts: list[AttemptSummary] = field(default_factory=list)

    def to_record(self) -> dict[str, Any]:
        return super().to_record() | {"attempts": [attempt.to_record() for attempt in self.attempts]}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Submission":
        attempts = [AttemptSummary.from_record(attempt) for attempt in record.get("attempts", [])]
        return super().from_record({**record, "attempts": attempts})


@dataclass
class Collection:
    submissions: dict[str, Submission]
    # (file, student, outcome)
    files: list[tuple[str, str, str]]
