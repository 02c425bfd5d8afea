"""Publishes a graded class: the gradebook, the score history, reports/ID/ and feedback/."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from autograder.collection.submission import PROVISIONAL_ID_PREFIX
from autograder.io.output_files import write_report_csv
from autograder.reporting.changes import record_changes
from autograder.reporting.diagnoses import DIAGNOSIS_HEADINGS, list_diagnosis_rows
from autograder.reporting.feedback import FeedbackWriter
from autograder.reporting.grade_summary import GradeSummary
from autograder.reporting.grade_table import build_grade_table
from autograder.reporting.graded_class import GradedClass
from autograder.reporting.report_data import ReportData
from autograder.reporting.report_page import write_class_report
from autograder.storage.assignment import Assignment
from autograder.storage.course import Report
from autograder.storage.gradebook import edit_gradebook
from autograder.storage.journal import Journal
from autograder.storage.manual_grades import ManualRecords
from autograder.storage.result_store import ResultStore
from autograder.storage.score_history import Change


@dataclass
class PublishedGrades:
    summaries: list[GradeSummary]
    changes: list[Change]
    # For the teacher.
    messages: list[str]


def publish_grades(graded_class: GradedClass) -> PublishedGrades:
    """Updates the gradebook, changes.csv and then grades.csv, so that no score is reported before its change."""
    assignment = graded_class.assignment
    journal = Journal(assignment.course, assignment.name)
    with edit_gradebook(journal) as writer:
        graded_class = graded_class.with_entries(journal.read_entries())
        summaries = graded_class.summaries
        records = [graded_class.make_gradebook_record(summary) for summary in summaries if summary.has_score]
        writer.write_due_date(graded_class.records.due)
        writer.write_records(records)
        writer.delete_other_submissions({record.student_id for record in records}, PROVISIONAL_ID_PREFIX)
    changes, change_rows = record_changes(assignment, summaries)
    messages = write_csv_report(assignment, Report.CHANGES, change_rows)
    messages += write_csv_report(assignment, Report.GRADES, build_grade_table(assignment, summaries))
    return PublishedGrades(summaries, changes, messages)


def write_pages(assignment: Assignment, summaries: list[GradeSummary]) -> list[str]:
    """Writes everything that shows students' answers, and returns messages for the teacher."""
    records = ManualRecords(Journal(assignment.course, assignment.name).read_entries(), {})
    feedback, report_data = FeedbackWriter(assignment, records), ReportData(assignment)
    results = ResultStore(assignment.course, assignment.name)
    diagnosis_rows: list[tuple[str, ...]] = [DIAGNOSIS_HEADINGS]
    for summary in summaries:
        if summary.has_score and (result := results.load_result(summary.student_id)):
            feedback.write(summary, result)
            report_data.add_student(summary, result)
            diagnosis_rows += list_diagnosis_rows(summary.student_id, result)
    write_class_report(assignment, summaries, report_data)
    feedback.write_zip(summaries)
    return write_csv_report(assignment, Report.DIAGNOSES, diagnosis_rows)


def write_csv_report(assignment: Assignment, report: Report, rows: Iterable[Iterable[Any]]) -> list[str]:
    course = assignment.course
    return write_report_csv(course.output_log_path, course.get_report_path(assignment.name, report), rows)
