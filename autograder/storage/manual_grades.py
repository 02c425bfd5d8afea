"""Replays the journal into the manual grades that apply now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from autograder.storage.journal import DueDateEntry, Entry, ExtensionEntry, GradeEntry, ReviewEntry, RubricEntry

# (notebook, grade_id)
CellKey = tuple[str, str]


@dataclass(frozen=True, slots=True)
class ManualGrade:
    # Of the cell's points, whatever they are now. None leaves the automatic score.
    share: float | None = None
    # The ids of the selected rubric items, if the share comes from the rubric.
    rubric: tuple[str, ...] | None = None
    # Extra credit, in points.
    bonus: float | None = None
    comment: str = ""
    # It was given for another answer than the current one.
    is_stale: bool = False
    # Of the last entry that changed it.
    source: str = ""

    @property
    def is_empty(self) -> bool:
        return self.share is None and self.rubric is None and not self.bonus and not self.comment

    def get_points(self, max_points: float) -> float | None:
        return None if self.share is None else round(self.share * max_points, 4)


@dataclass(slots=True)
class _CellHistory:
    by_answer: dict[str, ManualGrade] = field(default_factory=dict)
    latest: ManualGrade = field(default_factory=ManualGrade)

    def get_grade(self, answer_digest: str) -> ManualGrade:
        return self.by_answer.get(answer_digest) or replace(self.latest, is_stale=not self.latest.is_empty)


class ManualRecords:
    def __init__(self, entries: Iterable[Entry], attempt_owners: Mapping[str, Collection[str]]) -> None:
        """`attempt_owners` maps an attempt's id to its authors."""
        self.rubrics: dict[CellKey, RubricEntry] = {}
        self.due: datetime | None = None
        self.extensions: dict[str, timedelta | None] = {}
        self._attempt_owners = attempt_owners
        self._reviews: dict[str, list[ReviewEntry]] = defaultdict(list)
        self._histories: dict[str, dict[CellKey, _CellHistory]] = defaultdict(lambda: defaultdict(_CellHistory))
        for entry in entries:
            self.apply_entry(entry)

    def apply_entry(self, entry: Entry) -> None:
        match entry:
            case GradeEntry():
                self._apply_grade(entry)
            case RubricEntry():
                self.rubrics[entry.notebook, entry.grade_id] = entry
            case DueDateEntry():
                self.due = datetime.fromisoformat(entry.due) if entry.due else None
            case ExtensionEntry():
                self.extensions[entry.student_id] = timedelta(seconds=entry.seconds) if entry.seconds else None
            case ReviewEntry():
                self._reviews[entry.student_id].append(entry)

    def list_graded_students(self) -> list[str]:
        return [student_id for student_id in self._histories if self.get_grades(student_id, {})]

    def list_cell_owners(self, key: CellKey) -> set[str]:
        """The students with any entry for the cell, even one that was cleared since."""
        return {student_id for student_id, histories in self._histories.items() if key in histories}

    def get_grades(
        self, student_id: str, answer_digests: Mapping[str, Mapping[str, str]]
    ) -> dict[CellKey, ManualGrade]:
        """`answer_digests` is notebook -> grade_id -> the digest of the current answer."""
        grades = {}
        for key, history in self._histories.get(student_id, {}).items():
            grade = history.get_grade(answer_digests.get(key[0], {}).get(key[1], "missing"))
            if grade.rubric is not None and key in self.rubrics:
                grade = replace(grade, share=compute_rubric_share(self.rubrics[key], grade.rubric))
            if not grade.is_empty:
                grades[key] = grade
        return grades

    def get_accepted_reasons(self, student_id: str, attempt_digests: list[str]) -> set[str]:
        entries = (entry for entry in self._reviews.get(student_id, ()) if entry.attempt_digests == attempt_digests)
        return {reason for entry in entries for reason in entry.reasons}

    def _apply_grade(self, entry: GradeEntry) -> None:
        owners = self._attempt_owners.get(entry.attempt_id, ())
        if not owners or entry.student_id in owners:
            owners = [entry.student_id]
        for student_id in owners:
            history = self._histories[student_id][entry.notebook, entry.grade_id]
            # Each of several authors keeps a grade that they already have.
            if len(owners) > 1 and entry.answer_digest in history.by_answer:
                continue
            history.latest = _merge_changes(history.get_grade(entry.answer_digest), entry)
            history.by_answer[entry.answer_digest] = history.latest


def compute_rubric_share(rubric: RubricEntry, selected_ids: Collection[str]) -> float:
    points = sum(item["points"] for item in rubric.items if item["id"] in selected_ids)
    return min(1.0, max(0.0, points / rubric.points)) if rubric.points else 0.0


def _merge_changes(grade: ManualGrade, entry: GradeEntry) -> ManualGrade:
    changes = entry.changes
    sets_score = "share" in changes or "rubric" in changes
    if sets_score:
        rubric = changes.get("rubric")
        grade = replace(grade, share=changes.get("share"), rubric=None if rubric is None else tuple(rubric))
    # A new comment alone does not confirm a score that was given for an earlier answer.
    has_score = grade.share is not None or grade.rubric is not None
    return replace(
        grade,
        bonus=changes.get("bonus", grade.bonus),
        comment=changes.get("comment", grade.comment),
        source=entry.source,
        is_stale=grade.is_stale and has_score and bool(changes) and not sets_score,
    )
