"""Explains to a student how the teacher and the term's rules changed their score."""

from dataclasses import dataclass
from datetime import datetime

from autograder.io.markup import format_score
from autograder.notebooks.master import Item
from autograder.reporting.grade_summary import GradeSummary
from autograder.storage.manual_grades import ManualRecords


@dataclass
class GradeNotes:
    # The due date, lateness and adjustments.
    term: list[str]
    items: dict[Item, list[str]]


def build_grade_notes(summary: GradeSummary, records: ManualRecords) -> GradeNotes:
    items = {item: _describe_item(summary, item, records) for item in summary.scores}
    return GradeNotes([*_describe_lateness(summary, records), *_describe_adjustments(summary)], items)


def _describe_lateness(summary: GradeSummary, records: ManualRecords) -> list[str]:
    lateness, lines = summary.lateness, []
    if lateness.due:
        is_extended = records.extensions.get(summary.student_id) or any(a.due for a in summary.adjustments)
        submitted = f"，提交时间 {_format_time(lateness.submitted_at)}" if lateness.submitted_at else ""
        lines.append(f"截止时间 {_format_time(lateness.due)}{'（已延期）' if is_extended else ''}{submitted}。")
    if lateness.days:
        cost = f"扣 {format_score(summary.penalty)} 分" if summary.penalty else "没有扣分"
        pending = "；其余的题批改后会重新计算" if summary.penalty and summary.needs_manual_grade else ""
        lines.append(f"迟交 {lateness.days} 天（不足一天按一天计），{cost}{pending}。")
    return lines


def _describe_adjustments(summary: GradeSummary) -> list[str]:
    lines = []
    for adjustment in summary.adjustments:
        changes = [f"延期到 {_format_time(adjustment.due)}"] if adjustment.due else []
        changes += [_format_change(adjustment.points)] if adjustment.points else []
        if changes:
            lines.append("，".join(changes) + (f"：{adjustment.reason}" if adjustment.reason else "。"))
    return lines


def _describe_item(summary: GradeSummary, item: Item, records: ManualRecords) -> list[str]:
    key, grade, lines = (item.notebook, item.grade_id), summary.get_grade(item), []
    auto_score, points = summary.auto_scores.get(key), grade.get_points(item.points)
    if item.automatic and points is not None and points != (auto_score or 0):
        lines.append(f"老师把自动评分的 {format_score(auto_score or 0)} 分改成了 {format_score(points)} 分。")
    if grade.rubric is not None and (rubric := records.rubrics.get(key)) and rubric.points:
        # The items' texts are the marking guide, which students must not see.
        scale = item.points / rubric.points
        parts = [
            f"要点 {number} {_format_rubric_item(entry['points'] * scale, entry['id'] in grade.rubric)}"
            for number, entry in enumerate(rubric.items, 1)
            if entry["points"] > 0 or (entry["points"] and entry["id"] in grade.rubric)
        ]
        lines += ["，".join(parts) + "。"] if parts else []
    if grade.bonus:
        lines.append(f"老师另外{_format_change(grade.bonus)}。")
    if grade.is_stale:
        lines.append("这是老师对你上一次提交的批改，可能还会调整。")
    return lines


def _format_rubric_item(points: float, is_selected: bool) -> str:
    return (
        _format_change(points) if points < 0 else f"得 {format_score(points * is_selected)}/{format_score(points)} 分"
    )


def _format_change(points: float) -> str:
    return f"{'加' if points > 0 else '扣'} {format_score(abs(points))} 分"


def _format_time(time: datetime) -> str:
    """Seconds are shown, as they can decide lateness."""
    return time.astimezone().strftime("%Y-%m-%d %H:%M:%S")
