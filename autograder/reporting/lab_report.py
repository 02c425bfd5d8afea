"""One student's printable 实验报告, with a part for each assignment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.markup import TEMPLATES
from autograder.notebooks.master import Item
from autograder.reporting.added_content import AddedCell, extract_added_cells
from autograder.reporting.attachments import load_answer_attachments
from autograder.reporting.grade_notes import GradeNotes, build_grade_notes
from autograder.reporting.grade_summary import GradeSummary
from autograder.reporting.graded_class import GradedClass
from autograder.reporting.sections import Section, build_section, get_assignment_title, get_title
from autograder.reporting.term_score import StudentScores
from autograder.storage.assignment import Assignment


@dataclass
class NotebookPart:
    title: str
    sections: list[Section]
    answers: dict[str, str]
    attachments: dict[Item, dict[str, Any]]
    added_cells: dict[Item | None, list[AddedCell]]


@dataclass
class AssignmentPart:
    assignment: Assignment
    title: str
    # None if the student was not in the class at that time.
    summary: GradeSummary | None
    notes: GradeNotes | None = None
    notebooks: list[NotebookPart] = field(default_factory=list)


class LabReportRenderer:
    def __init__(self, graded_classes: Mapping[str, GradedClass]) -> None:
        self._graded_classes = graded_classes
        self._sections = {
            (name, master.name): [build_section(master, item) for item in master.items]
            for name, graded_class in graded_classes.items()
            for master in graded_class.assignment.masters
        }

    def render_report(self, student: StudentScores, summaries: Mapping[str, GradeSummary]) -> str:
        """`summaries` is by assignment."""
        parts = [self._build_part(graded, summaries.get(name)) for name, graded in self._graded_classes.items()]
        title = f"{student.student_id} {student.name} 实验报告"
        return TEMPLATES.get_template("lab_report.html").render(title=title, student=student, parts=parts)

    def _build_part(self, graded_class: GradedClass, summary: GradeSummary | None) -> AssignmentPart:
        assignment = graded_class.assignment
        part = AssignmentPart(assignment, get_assignment_title(assignment), summary)
        if summary is None:
            return part
        part.notes, student_id = build_grade_notes(summary, graded_class.records), summary.student_id
        if not summary.has_score or not (result := graded_class.results.load_result(student_id)):
            return part
        file_names = {
            Path(a.file_name).stem: a.file_name for a in graded_class.submissions[student_id].attempts if a.notebook
        }
        for master in assignment.masters:
            answers, digest = result.notebooks[master.name].answers, result.notebooks[master.name].attempt_digest
            added_cells = {}
            if digest:
                path = assignment.course.get_attempts_directory(assignment.name) / file_names[digest]
                if not path.exists():
                    message = _("{path}, the submission of {student_id}, is missing. Restore it from a backup.")
                    raise XiguaError(message.format(path=path, student_id=student_id))
                added_cells = extract_added_cells(master, path.read_bytes(), answers)
            attachments = {
                item: load_answer_attachments(assignment, student_id, item, answers.get(item.name, ""))
                for item in master.items
            }
            sections = self._sections[assignment.name, master.name]
            part.notebooks.append(NotebookPart(get_title(master), sections, answers, attachments, added_cells))
        return part
