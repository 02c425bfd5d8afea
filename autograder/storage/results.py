"""What grading one student's submission found."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar

from melon.checking.grading import Verdict
from melon.checking.records import Record


class Status(StrEnum):
    """The `status` column of grades.csv."""

    GRADED = "graded"
    # Has a score, which a person should verify.
    REVIEW = "review"
    UNREADABLE = "unreadable"
    MISSING = "missing"


STATUS_LABELS = {
    Status.GRADED: "已评分",
    Status.REVIEW: "待核对",
    Status.UNREADABLE: "无法读取",
    Status.MISSING: "未交",
}


@dataclass
class NotebookResult(Record):
    STORED_KEYS: ClassVar = {
        "answers": "answers",
        "verdicts": "verdicts",
        "scores": "scores",
        "errors": "errors",
        "messages": "messages",
        "repairs": "repairs",
        "doubts": "warnings",
        "digest": "digest",
        "original": "attempt_digest",
    }

    answers: dict[str, str] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    # By grade_id. None needs a manual grade.
    scores: dict[str, float | None] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    # What each test cell printed itself, by grade_id.
    messages: dict[str, str] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Of the autograded notebook, to tell whether the file is still the one that goes with these scores.
    digest: str = ""
    # Identifies the submission when it turns out to be another student's.
    attempt_digest: str = ""

    def to_record(self) -> dict[str, Any]:
        return super().to_record() | {"verdicts": {name: v.to_record() for name, v in self.verdicts.items()}}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "NotebookResult":
        verdicts = {name: Verdict.from_record(verdict) for name, verdict in record["verdicts"].items()}
        return super().from_record({**record, "verdicts": verdicts})


@dataclass
class Result(Record):
    STORED_KEYS: ClassVar = {
        "key": "key",
        "notebooks": "notebooks",
        "attempt_ids": "attempt_ids",
        "answer_digests": "answer_digests",
        "better_attempts": "better_attempts",
        "documents": "documents",
    }

    key: str
    notebooks: dict[str, NotebookResult]
    # By notebook, as in the journal
    attempt_ids: dict[str, str] = field(default_factory=dict)
    # notebook -> grade_id -> the digest to which a manual grade is tied
    answer_digests: dict[str, dict[str, str]] = field(default_factory=dict)
    # Label -> automatic score, of the attempts that score or could score above the chosen one
    better_attempts: dict[str, float] = field(default_factory=dict)
    # Label -> file name in attempts/ID/, of the documents that may hold a written answer
    documents: dict[str, str] = field(default_factory=dict)

    @property
    def attempt_digests(self) -> list[str]:
        return [result.attempt_digest for result in self.notebooks.values()]

    def to_json(self) -> str:
        notebooks = {name: result.to_record() for name, result in self.notebooks.items()}
        return json.dumps(self.to_record() | {"notebooks": notebooks})

    @classmethod
    def from_json(cls, text: str | bytes) -> "Result":
        record = json.loads(text)
        notebooks = {name: NotebookResult.from_record(result) for name, result in record["notebooks"].items()}
        return cls.from_record(record | {"notebooks": notebooks})
