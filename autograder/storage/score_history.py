"""scores.json: every score as last reported, and every change to one since it was first reported."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar

from autograder.io.atomic import write_atomically
from autograder.storage.course import Course
from melon.checking.records import Record

TOTAL = "total"


class Cause(StrEnum):
    UPGRADE = "升级 xigua 后重新评分"
    POINTS = "分值改了"
    ATTEMPT = "换了一份提交"
    MANUAL = "老师批改"
    REGRADE = "评分用例或评分程序改了"
    RULES = "迟交扣分或加减分改了"
    REMOVED = "这份提交不再计分"
    ITEM_REMOVED = "题目删掉了"
    ITEMS = "各题得分变了"


@dataclass(frozen=True, slots=True)
class ScoreState:
    """A score, and the inputs whose change would explain a different one."""

    score: float | None
    label: str
    points: float
    attempt_digest: str = ""
    # The manual grade, or for a total the penalty and adjustments.
    teacher_input: str = ""
    is_migrated: bool = False

    def to_row(self) -> list[Any]:
        return [self.score, self.label, self.points, self.attempt_digest, self.teacher_input, self.is_migrated]


@dataclass(frozen=True)
class Change(Record):
    STORED_KEYS: ClassVar = {
        "student_id": "student_id",
        "item": "item",
        "old": "old",
        "new": "new",
        "cause": "cause",
        "time": "time",
    }

    student_id: str
    item: str
    old: float | None
    new: float | None
    cause: str
    time: str


# student id -> "NOTEBOOK/GRADE_ID" or TOTAL -> state
Scores = Mapping[str, Mapping[str, ScoreState]]


class ScoreHistory:
    def __init__(self, course: Course, assignment: str) -> None:
        self.path = course.get_score_history_path(assignment)
        self._stored = json.loads(self.path.read_bytes()) if self.path.exists() else {"scores": {}, "changes": []}

    def list_changes(self) -> list[Change]:
        return [Change.from_record(record) for record in self._stored["changes"]]

    def record_scores(self, scores: Scores) -> list[Change]:
        """Returns the new changes. One write holds both them and `scores`, so a kill can drop neither."""
        time, changes, new_scores = datetime.now().isoformat(" ", "seconds"), [], {}
        for student_id in sorted({*scores, *self._stored["scores"]}):
            previous = {key: ScoreState(*row) for key, row in self._stored["scores"].get(student_id, {}).items()}
            current = scores.get(student_id, {})
            changes += [Change(student_id, *change, time) for change in _compare_scores(previous, current)]
            # A score that was never reported cannot move, but one that was withdrawn moves when it returns.
            withdrawn = {key: ScoreState(None, state.label, state.points) for key, state in previous.items()}
            states = withdrawn | {key: s for key, s in current.items() if s.score is not None or key in previous}
            if states:
                new_scores[student_id] = {key: state.to_row() for key, state in states.items()}
        if new_scores != self._stored["scores"] or not self.path.exists():
            all_changes = self._stored["changes"] + [change.to_record() for change in changes]
            self._stored = {"scores": new_scores, "changes": all_changes}
            write_atomically(self.path, json.dumps(self._stored, ensure_ascii=False))
        return changes


def _compare_scores(
    previous: Mapping[str, ScoreState], current: Mapping[str, ScoreState]
) -> Iterator[tuple[str, float | None, float | None, str]]:
    for key, old in sorted(previous.items(), key=lambda pair: pair[0] == TOTAL):
        if (new := current.get(key)) is None:
            if old.score is not None:
                yield old.label, old.score, None, Cause.ITEM_REMOVED if current else Cause.REMOVED
        elif new.score != old.score:
            yield new.label, old.score, new.score, "；".join(_list_causes(key, old, new))


def _list_causes(key: str, old: ScoreState, new: ScoreState) -> list[Cause]:
    has_new_input = not old.is_migrated and old.teacher_input != new.teacher_input
    conditions = {
        Cause.POINTS: old.points != new.points,
        Cause.ATTEMPT: old.attempt_digest != new.attempt_digest,
        Cause.RULES if key == TOTAL else Cause.MANUAL: has_new_input,
    }
    default = Cause.UPGRADE if old.is_migrated else Cause.ITEMS if key == TOTAL else Cause.REGRADE
    return [cause for cause, applies in conditions.items() if applies] or [default]
