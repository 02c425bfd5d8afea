"""Each student's status, scores and notes, computed once for every page and sheet."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.collection.submission import Submission
from autograder.notebooks.master import Item
from autograder.reporting.late_policy import Lateness, LatePolicy
from autograder.storage.assignment import Assignment
from autograder.storage.manual_grades import CellKey, ManualGrade, ManualRecords
from autograder.storage.results import Result, Status
from autograder.storage.term import Adjustment, TermRules

NO_GRADE = ManualGrade()


@dataclass(slots=True)
class GradeSummary:
    student_id: str
    name: str
    status: Status
    notes: list[str]
    class_name: str = ""
    # The notes that make the status `review`.
    review_reasons: list[str] = field(default_factory=list)
    # A manual grade overrides the automatic score. None is not graded yet.
    scores: dict[Item, float | None] = field(default_factory=dict)
    auto_scores: dict[CellKey, float | None] = field(default_factory=dict)
    manual_grades: dict[CellKey, ManualGrade] = field(default_factory=dict)
    # By notebook.
    attempt_digests: dict[str, str] = field(default_factory=dict)
    lateness: Lateness = field(default_factory=Lateness)
    adjustments: list[Adjustment] = field(default_factory=list)

    @property
    def has_score(self) -> bool:
        return self.status in (Status.GRADED, Status.REVIEW)

    @property
    def auto_score(self) -> float | None:
        scores = (score or 0.0 for item, score in self.scores.items() if item.automatic)
        return round(sum(scores, 0.0), 4) if self.has_score else None

    @property
    def needs_manual_grade(self) -> bool:
        return None in self.scores.values()

    @property
    def penalty(self) -> float:
        return round(sum(self.lateness.penalties.values(), 0.0), 4)

    @property
    def adjustment(self) -> float:
        return round(sum((adjustment.points for adjustment in self.adjustments), 0.0), 4)

    @property
    def total(self) -> float | None:
        """None until every answer is graded, so that "not graded" never counts as 0."""
        if self.needs_manual_grade or not (self.has_score or self.adjustment > 0):
            return None
        return round(max(0.0, sum(score or 0.0 for score in self.scores.values()) - self.penalty + self.adjustment), 4)

    def get_grade(self, item: Item) -> ManualGrade:
        return self.manual_grades.get((item.notebook, item.grade_id), NO_GRADE)

    def get_comment(self, item: Item) -> str:
        """nbgrader keeps an exercise's comment on its answer cell, and its score on another."""
        return self.manual_grades.get((item.notebook, item.name), NO_GRADE).comment


class SummaryBuilder:
    def __init__(self, assignment: Assignment, records: ManualRecords, term: TermRules) -> None:
        self._assignment, self._records, self._policy = assignment, records, LatePolicy(assignment, term, records)
        self._items = {(item.notebook, item.grade_id): item for item in assignment.items if item.grade_id}

    def build_summary(self, submission: Submission, result: Result | None) -> GradeSummary:
        student_id = submission.student_id
        summary = GradeSummary(student_id, submission.name, Status.GRADED, [], submission.class_name)
        summary.adjustments = list(self._policy.get_adjustments(student_id))
        if result is None:
            summary.status = Status.UNREADABLE if submission.error_message else Status.MISSING
            summary.notes = [*filter(None, [submission.error_message]), *submission.warnings]
            if self._records.get_grades(student_id, {}):
                summary.notes.append("批改过的那份提交不再计分；批改记录还在，那份提交回来时会恢复")
            return summary
        summary.manual_grades = self._records.get_grades(student_id, result.answer_digests)
        summary.attempt_digests = {name: found.attempt_digest for name, found in result.notebooks.items()}
        reasons, notes = list(submission.warnings), list(submission.notes)
        for name, notebook_result in result.notebooks.items():
            reasons += notebook_result.warnings
            notes += notebook_result.repairs
            summary.auto_scores.update({(name, grade_id): score for grade_id, score in notebook_result.scores.items()})
        if not submission.is_choice_confirmed:
            reasons += [
                f"另一份提交 {label} 可能得分更高（它的自动评分是 {score:g}）"
                for label, score in result.better_attempts.items()
            ]
        self._add_item_scores(summary, result, reasons, notes)
        self._add_other_grades(summary, result, reasons)
        self._add_lateness(summary, submission, reasons, notes)
        accepted = self._records.get_accepted_reasons(student_id, result.attempt_digests)
        summary.review_reasons = [reason for reason in dict.fromkeys(reasons) if reason not in accepted]
        summary.status = Status.REVIEW if summary.review_reasons else Status.GRADED
        summary.notes = list(dict.fromkeys([*summary.review_reasons, *reasons, *notes]))
        return summary

    def _add_item_scores(self, summary: GradeSummary, result: Result, reasons: list[str], notes: list[str]) -> None:
        for key, item in self._items.items():
            grade, is_blank = summary.get_grade(item), not result.notebooks[item.notebook].answers.get(item.name)
            if not item.points:
                summary.auto_scores[key] = 0.0
            elif not item.automatic and is_blank and result.documents:
                summary.auto_scores[key] = None
                if grade.share is None:
                    reasons.append(f"{item.name}：笔记本里没有作答，答案可能在 {'、'.join(result.documents)} 里")
            base = summary.auto_scores.get(key) if grade.share is None else grade.get_points(item.points)
            summary.scores[item] = None if base is None else round(base + (grade.bonus or 0), 4)
            if grade.is_stale:
                reasons.append(f"{item.name}：批改之后答案变了，分数暂时沿用，请重新批改或确认")
            elif item.automatic and grade.share is not None:
                notes.append(f"{item.name}：老师改了分")

    def _add_other_grades(self, summary: GradeSummary, result: Result, reasons: list[str]) -> None:
        """Formgrader also takes extra credit on a check cell, and the journal outlives a deleted question."""
        for key, grade in summary.manual_grades.items():
            if key[1] not in result.answer_digests.get(key[0], {}):
                reasons.append(f"{key[1]}：批改过这道题，但作业里已经没有它了")
            elif key not in self._items and grade.bonus:
                reason = f"{key[1].removesuffix('_check')} 的额外加分"
                summary.adjustments.append(
                    Adjustment(summary.student_id, self._assignment.name, None, grade.bonus, reason)
                )

    def _add_lateness(
        self, summary: GradeSummary, submission: Submission, reasons: list[str], notes: list[str]
    ) -> None:
        scores = dict.fromkeys(summary.attempt_digests, 0.0)
        for item, score in summary.scores.items():
            scores[item.notebook] += score or 0
        submitted_at = datetime.fromisoformat(submission.submitted_at).astimezone() if submission.submitted_at else None
        summary.lateness = self._policy.compute_lateness(summary.student_id, submitted_at, scores)
        if summary.lateness.days:
            notes.append(f"迟交 {summary.lateness.days} 天")
        elif submission.platform_late and not submitted_at and self._policy.rules.late_penalty_per_day:
            reasons.append(
                "平台标记为迟交，但没有提交时间，还没有扣分；请填上提交时间（--received）再评一次，或者直接加减分"
            )
