"""The class report, and its version without names for a lecture. Both work offline and without a script."""

import functools
import os
from collections import Counter
from dataclasses import dataclass
from urllib.parse import quote

from autograder.io.atomic import write_atomically
from autograder.io.digest import compute_digest, has_trailer
from autograder.io.markup import TEMPLATES, compute_templates_digest
from autograder.notebooks.master import Item, ItemKind
from autograder.reporting.grade_summary import GradeSummary
from autograder.reporting.report_data import ItemFailures, ReportData
from autograder.reporting.score_statistics import (
    ItemStatistics,
    ScoreStatistics,
    compute_item_statistics,
    compute_score_statistics,
    group_by_class,
)
from autograder.reporting.sections import build_section, get_assignment_title
from autograder.storage.assignment import Assignment
from autograder.storage.course import Report
from autograder.storage.results import STATUS_LABELS, Status


@dataclass
class ClassView:
    """The statistics of one class, or of all students."""

    name: str
    summaries: list[GradeSummary]
    statuses: Counter[Status]
    statistics: ScoreStatistics | None
    items: list[tuple[Item, ItemStatistics | None, ItemFailures]]


def write_class_report(assignment: Assignment, summaries: list[GradeSummary], data: ReportData) -> None:
    course = assignment.course
    report_path, lecture_path = (
        course.get_report_path(assignment.name, r) for r in (Report.CLASS_REPORT, Report.LECTURE)
    )
    # Both pages end with a digest of all that they show, so unchanged pages are not made again.
    build_hash = course.get_build_hash_path(assignment.name).read_text()
    page_inputs = [build_hash, compute_templates_digest(), summaries, data.result_digests]
    content_hash = f"<!-- {compute_digest(repr(page_inputs).encode())} -->"
    if has_trailer(report_path, content_hash) and has_trailer(lecture_path, content_hash):
        return
    # Totals of some students cannot be ranked against automatic scores of the others.
    is_complete = not any(summary.needs_manual_grade for summary in summaries)
    max_score = sum(item.points for item in assignment.items if is_complete or item.automatic)
    items = [item for item in assignment.items if item.kind is not ItemKind.CARRIED]

    def get_score(summary: GradeSummary) -> float:
        return (summary.total if is_complete else summary.auto_score) or 0.0

    def build_view(name: str, members: list[GradeSummary]) -> ClassView:
        scored = [summary for summary in members if summary.has_score]
        return ClassView(
            name,
            members,
            Counter(summary.status for summary in members),
            compute_score_statistics(list(map(get_score, scored)), max_score),
            [(item, compute_item_statistics(scored, item), data.group_failures(item, scored)) for item in items],
        )

    ranked = sorted(summaries, key=lambda summary: (summary.has_score, get_score(summary), summary.student_id))
    classes = group_by_class(ranked, lambda summary: summary.class_name)
    views = [build_view("全部", ranked), *(build_view(*entry) for entry in classes.items() if len(classes) > 1)]
    context = {
        "assignment": assignment,
        "views": views,
        "view_indexes": {s.student_id: index for index, view in enumerate(views) for s in view.summaries},
        "sections": {item: build_section(master, item) for master in assignment.masters for item in master.items},
        "is_complete": is_complete,
        "max_score": max_score,
        "status_names": STATUS_LABELS,
    }
    title, report_directory = get_assignment_title(assignment), str(report_path.parent)

    @functools.cache
    def get_feedback_url(student_id: str, notebook: str) -> str:
        path = assignment.course.get_feedback_path(student_id, assignment.name, notebook)
        return quote(os.path.relpath(path, report_directory).replace(os.sep, "/"))

    report = TEMPLATES.get_template("class_report.html").render(
        context,
        title=f"{title} · 班级报告",
        lecture_url=Report.LECTURE,
        groups=data.find_similar_groups(),
        get_feedback_url=get_feedback_url,
    )
    write_atomically(report_path, report + content_hash)
    lecture = TEMPLATES.get_template("class_overview.html").render(context, title=f"{title} · 作业讲评")
    write_atomically(lecture_path, lecture + content_hash)
