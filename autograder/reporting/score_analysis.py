"""One class's printable 成绩分析: the term score, and then each assignment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.io.markup import TEMPLATES
from autograder.reporting.grade_summary import GradeSummary
from autograder.reporting.score_statistics import (
    ItemStatistics,
    ScoreStatistics,
    compute_item_statistics,
    compute_score_statistics,
)
from autograder.reporting.sections import Section, build_section, get_assignment_title
from autograder.reporting.term_score import StudentScores, TermScores
from autograder.storage.assignment import Assignment
from autograder.storage.results import Status


@dataclass(frozen=True)
class StudentRecord:
    scores: StudentScores
    # By assignment.
    summaries: Mapping[str, GradeSummary]


@dataclass
class AssignmentAnalysis:
    assignment: Assignment
    title: str
    max_score: float
    # Of the term score.
    share: float
    statuses: Counter[Status]
    pending_count: int
    statistics: ScoreStatistics | None
    items: list[tuple[Section, ItemStatistics | None]]


def render_score_analysis(
    class_name: str, students: Sequence[StudentRecord], assignments: Sequence[Assignment], term: TermScores
) -> str:
    term_scores = [score for student in students if (score := student.scores.term_score) is not None]
    return TEMPLATES.get_template("score_analysis.html").render(
        title=f"{class_name} 成绩分析",
        class_name=class_name,
        students=[student.scores for student in students],
        statistics=compute_score_statistics(term_scores, 100),
        analyses=[_analyze_assignment(assignment, students, term) for assignment in assignments],
    )


def _analyze_assignment(
    assignment: Assignment, students: Sequence[StudentRecord], term: TermScores
) -> AssignmentAnalysis:
    weight, total_weight = term.assignments[assignment.name], sum(other.weight for other in term.assignments.values())
    results = [student.scores.assignments[assignment.name] for student in students]
    summaries = [summary for student in students if (summary := student.summaries.get(assignment.name))]
    items = [
        (build_section(master, item), compute_item_statistics(summaries, item))
        for master in assignment.masters
        for item in master.items
        if item.points
    ]
    return AssignmentAnalysis(
        assignment,
        get_assignment_title(assignment),
        weight.max_score,
        weight.weight / total_weight if total_weight else 0.0,
        Counter(result.status for result in results),
        sum(summary.needs_manual_grade for summary in summaries),
        compute_score_statistics([result.score for result in results if result.score is not None], weight.max_score),
        items,
    )
