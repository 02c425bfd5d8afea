"""The rows of grades.csv, which the exports also use."""

from collections.abc import Iterable
from typing import Any

from autograder.reporting.grade_summary import GradeSummary
from autograder.storage.assignment import Assignment


def build_grade_table(assignment: Assignment, summaries: Iterable[GradeSummary]) -> list[list[Any]]:
    """The header comes first."""
    all_items = assignment.items
    items = sorted((item for item in all_items if item.grade_id), key=lambda item: not item.automatic)
    auto_max, max_total = sum(item.points for item in items if item.automatic), sum(item.points for item in items)
    header = ["student_id", "name", "class", "status", "auto_score", "auto_max", *map(assignment.get_label, items)]
    rows: list[list[Any]] = [[*header, "late_penalty", "adjustment", "total", "max_total", "notes", "comments"]]
    for summary in summaries:
        comments = [
            f"{assignment.get_label(item)}：{text}" for item in all_items if (text := summary.get_comment(item))
        ]
        row: list[Any] = [
            summary.student_id,
            summary.name,
            summary.class_name,
            summary.status,
            summary.auto_score,
            auto_max,
        ]
        row += [summary.scores.get(item) for item in items]
        row += [summary.penalty or None, summary.adjustment or None, summary.total, max_total]
        rows.append([*row, "；".join(summary.notes), "\n".join(comments)])
    return rows
