"""`xigua grade`, from the inbox to the reports. Start here to follow a submission through the code."""

import contextlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.sandbox.host.pool import WorkerPool
from autograder.storage.course import Course, Report
from autograder.storage.report_stamp import compute_input_digest, save_report_stamp

if TYPE_CHECKING:  # they import pandas, which would delay the worker's start
    from autograder.storage.results import Status
    from autograder.storage.score_history import Change


@dataclass
class GradingSummary:
    statuses: "Counter[Status]"
    # Submissions that were new or changed, and so were executed.
    graded_count: int
    unidentified_count: int
    needs_manual_grade_count: int
    # The scores that differ from an earlier run.
    changes: "list[Change]"
    messages: list[str]

    @property
    def changed_student_count(self) -> int:
        return len({change.student_id for change in self.changes})


def grade_assignment(
    course: Course,
    name: str,
    inbox: Path | None = None,
    roster_path: Path | None = None,
    confined: bool = True,
    on_progress: Callable[[int, int], None] = lambda completed, total: None,
    received: datetime | None = None,
) -> GradingSummary:
    """`received` is when the new files were submitted, for those whose platform does not say."""
    with course.acquire_lock(), contextlib.ExitStack() as cleanup:
        pool = cleanup.enter_context(contextlib.closing(WorkerPool(course.root, confined)))
        if inbox:  # without one, there is usually no code to run
            # The worker imports its libraries on another core while this process imports nbgrader, which takes seconds.
            pool.start_workers()

        from autograder.authoring.sync import sync_assignment
        from autograder.collection.collect import collect_submissions
        from autograder.collection.inbox import open_inbox
        from autograder.collection.roster_file import import_roster
        from autograder.collection.submission import PROVISIONAL_ID_PREFIX
        from autograder.grading.batch import BatchGrader
        from autograder.grading.engine import Engine
        from autograder.reporting.graded_class import GradedClass, Snapshot, load_snapshot, save_snapshot
        from autograder.reporting.late_policy import verify_students
        from autograder.reporting.reports import publish_grades, write_csv_report, write_pages
        from autograder.storage.assignment import load_assignment, load_setup_code
        from autograder.storage.formgrader_import import FormgraderImporter
        from autograder.storage.gradebook_file import open_gradebook, watch_gradebook
        from autograder.storage.journal import Journal
        from autograder.storage.term import load_term_rules

        course.validate_assignment(name)
        adjustments = [
            adjustment for adjustment in load_term_rules(course).adjustments if adjustment.assignment == name
        ]
        if inbox and roster_path:
            with open_inbox(inbox):  # raises for a bad inbox before the roster is merged
                pass
        roster_import = import_roster(course, roster_path)
        sync_assignment(course, name)
        pool.configure_session(load_setup_code(course, name))
        assignment = load_assignment(course, name)
        collection = collect_submissions(assignment, inbox, roster_import.roster, received)
        # After collection, as an adjustment may be for a student who is in the inbox but not on the roster.
        term_messages = verify_students(course, adjustments)
        # Without its build hash the previous snapshot cannot be exported, but marking can go on.
        previous = load_snapshot(course, name)
        save_snapshot(course, name, Snapshot(previous.submissions if previous else {}))
        with open_gradebook(course) as gradebook, watch_gradebook(course) as has_changed:
            (importer := FormgraderImporter(Journal(course, name), gradebook.db)).import_changes()
            grader = BatchGrader(Engine(assignment, pool), collection.submissions, importer, has_changed)
            graded_count = grader.grade_all(on_progress)
        # The teacher may have marked answers and edited the rules meanwhile.
        input_digest = compute_input_digest(course, name)
        published = publish_grades(GradedClass(assignment, collection.submissions, [], load_term_rules(course)))
        file_rows = [("hand_in", "student_id", "outcome"), *sorted(collection.files)]
        messages = published.messages + write_csv_report(assignment, Report.FILES, file_rows)
        messages += write_pages(assignment, summaries := published.summaries)
        save_snapshot(course, name, Snapshot(collection.submissions, course.get_build_hash_path(name).read_text()))
        save_report_stamp(course, name, input_digest)
        course.get_pending_decisions_path(name).unlink(missing_ok=True)
    return GradingSummary(
        statuses=Counter(summary.status for summary in summaries),
        graded_count=graded_count,
        unidentified_count=sum(s.has_score and s.student_id.startswith(PROVISIONAL_ID_PREFIX) for s in summaries),
        needs_manual_grade_count=sum(summary.needs_manual_grade for summary in summaries),
        changes=published.changes,
        messages=roster_import.messages + term_messages + messages,
    )
