"""Records every score that differs from an earlier run, and lists them in changes.csv."""

from collections.abc import Iterable
from typing import Any

from autograder.reporting.grade_summary import GradeSummary
from autograder.storage.assignment import Assignment
from autograder.storage.formgrader_import import format_cell_key
from autograder.storage.score_history import TOTAL, Change, ScoreHistory, ScoreState


def record_changes(assignment: Assignment, summaries: Iterable[GradeSummary]) -> tuple[list[Change], list[list[Any]]]:
    """Returns this run's changes, and the rows of changes.csv, which hold those of all runs."""
    history = ScoreHistory(assignment.course, assignment.name)
    changes = history.record_scores({summary.student_id: _get_states(assignment, summary) for summary in summaries})
    rows = [list(change.to_record().values()) for change in history.list_changes()]
    return changes, [list(Change.STORED_KEYS), *rows]


def _get_states(assignment: Assignment, summary: GradeSummary) -> dict[str, ScoreState]:
    states = {}
    for item, score in summary.scores.items():
        grade = summary.get_grade(item)
        manual_input = "" if grade.share is None and not grade.bonus else f"{grade.share} {grade.bonus}"
        state = ScoreState(
            score, assignment.get_label(item), item.points, summary.attempt_digests[item.notebook], manual_input
        )
        states[format_cell_key((item.notebook, item.grade_id))] = state
    if states or summary.total is not None:
        points, attempts = sum(item.points for item in summary.scores), "".join(summary.attempt_digests.values())
        states[TOTAL] = ScoreState(summary.total, TOTAL, points, attempts, f"{summary.penalty} {summary.adjustment}")
    return states
