"""Each student's weighted score for the term, out of 100."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autograder.collection.submission import PROVISIONAL_ID_PREFIX
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.spreadsheets import normalize_student_id
from autograder.storage.results import Status

# One student's grades for one assignment, by the headings of grades.csv, and `max_total`.
Row = dict[str, Any]
# Assignment -> rows.
TermGrades = Mapping[str, list[Row]]


@dataclass(frozen=True)
class AssignmentWeight:
    max_score: float
    weight: float


@dataclass(frozen=True)
class AssignmentScore:
    status: Status
    # None without a readable submission, or until it is fully graded.
    score: float | None


@dataclass(frozen=True)
class StudentScores:
    student_id: str
    name: str
    class_name: str
    assignments: dict[str, AssignmentScore]
    # None while a weighted assignment is pending or unreadable, and for a submission whose owner is unknown.
    term_score: float | None


@dataclass(frozen=True)
class TermScores:
    assignments: dict[str, AssignmentWeight]
    students: list[StudentScores]
    is_auto_only: bool


def get_score_key(auto_only: bool) -> str:
    return "auto_score" if auto_only else "total"


def compute_term_scores(grades: TermGrades, weights: Mapping[str, float], auto_only: bool = False) -> TermScores:
    """An assignment that is not in `weights` has weight 1."""
    score_key, max_key = get_score_key(auto_only), "auto_max" if auto_only else "max_total"
    assignments = {}
    for name, rows in grades.items():
        if not 0 <= (weight := weights.get(name, 1.0)) < math.inf:
            raise XiguaError(
                _("The weight of {name} must be 0 or more, but is {weight}.").format(name=name, weight=weight)
            )
        max_score = rows[0][max_key] if rows else 0.0
        # Grading an assignment that was never set, with only a roster, must not give everyone a zero for it.
        is_used = max_score > 0 and any(row["status"] != Status.MISSING for row in rows)
        assignments[name] = AssignmentWeight(max_score, weight if is_used else 0.0)
    students = []
    for rows_by_name in index_students(grades).values():
        scores = {name: AssignmentScore(Status.MISSING, None) for name in grades}
        scores |= {name: AssignmentScore(row["status"], row[score_key]) for name, row in rows_by_name.items()}
        # The longest spelling has the leading zeros.
        student_id = max((row["student_id"] for row in rows_by_name.values()), key=len)
        name, class_name = (
            next(filter(None, (row.get(key) for row in reversed(rows_by_name.values()))), "")
            for key in ("name", "class")
        )
        term_score = None if student_id.startswith(PROVISIONAL_ID_PREFIX) else _compute_mean(scores, assignments)
        students.append(StudentScores(student_id, name, class_name, scores, term_score))
    return TermScores(assignments, sorted(students, key=lambda student: student.student_id), auto_only)


def index_students(grades: TermGrades) -> dict[str, dict[str, Row]]:
    """Normalized id -> assignment -> row.

    Spellings of an id that each have a submission to one assignment stay apart, under their exact ids,
    because merging them would drop a score.
    """
    groups: dict[str, list[tuple[str, Row]]] = defaultdict(list)
    for name, rows in grades.items():
        for row in rows:
            groups[normalize_student_id(row["student_id"])].append((name, row))
    students: dict[str, dict[str, Row]] = defaultdict(dict)
    for key, group in groups.items():
        submitted_names = [name for name, row in group if row["status"] != Status.MISSING]
        is_ambiguous = len(set(submitted_names)) < len(submitted_names)
        for name, row in group:
            rows_by_name = students[row["student_id"] if is_ambiguous else key]
            if name not in rows_by_name or row["status"] != Status.MISSING:
                rows_by_name[name] = row
    return dict(students)


def _compute_mean(scores: dict[str, AssignmentScore], assignments: dict[str, AssignmentWeight]) -> float | None:
    counted = [(scores[name], assignment) for name, assignment in assignments.items() if assignment.weight]
    if not counted or any(result.score is None and result.status != Status.MISSING for result, _weight in counted):
        return None
    weighted_sum = sum((result.score or 0.0) / item.max_score * item.weight for result, item in counted)
    return round(100 * weighted_sum / sum(item.weight for _result, item in counted), 2)
