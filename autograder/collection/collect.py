"""Finds each student's notebook among all that was ever submitted."""

import contextlib
from collections import Counter
from datetime import datetime
from pathlib import Path

from autograder.collection.decisions import DecisionSheet
from autograder.collection.inbox import open_inbox
from autograder.collection.migration import find_format_1_labels, migrate_attempts
from autograder.collection.ownership import OwnerResolver
from autograder.collection.recorder import AttemptRecorder
from autograder.collection.roster import Roster
from autograder.collection.selection import AttemptSelector
from autograder.collection.staging import read_timestamp, scan_submitted, stage_submissions
from autograder.collection.submission import PROVISIONAL_ID_PREFIX, Collection, Submission
from autograder.errors import InputErrorKind, XiguaError
from autograder.i18n import _
from autograder.storage.assignment import Assignment
from autograder.storage.attempts import Attempt, AttemptStore
from autograder.storage.course import Step


def collect_submissions(
    assignment: Assignment, inbox: Path | None, roster: Roster, received: datetime | None = None
) -> Collection:
    """`received` is when the new files were submitted, for those whose platform does not say."""
    course = assignment.course
    sheet, store = DecisionSheet(course, assignment.name, roster), AttemptStore(course, assignment.name)
    sheet.validate()
    recorder = AttemptRecorder(assignment, store)
    migrate_attempts(recorder, assignment.name)
    if inbox and inbox.resolve() == course.get_step_directory(Step.SUBMITTED).resolve():
        inbox = None
    if inbox and course.root.resolve().is_relative_to(inbox.resolve()):
        message = _("{inbox} contains the course directory itself. Put the submissions in a directory of their own.")
        raise XiguaError(message.format(inbox=inbox))
    with contextlib.ExitStack() as cleanup:
        input_files = cleanup.enter_context(open_inbox(inbox)) if inbox else iter(())
        # Nothing has been written before this line.
        staged_copies = scan_submitted(assignment, recorder)
        recorder.record_files(input_files)
    recorder.finish_batch(received)

    collection, chosen = _build_collection(assignment, roster, store, sheet)
    store.choices = {label: reviewed for label, reviewed in store.choices.items() if sheet.is_chosen(label)}
    # First, so that a crash cannot leave an expired choice in identities.csv that the ledger has forgotten.
    sheet.save()
    stage_submissions(assignment, store, chosen, staged_copies)
    return collection


def _build_collection(
    assignment: Assignment, roster: Roster, store: AttemptStore, sheet: DecisionSheet
) -> tuple[Collection, dict[tuple[str, str], Attempt]]:
    """Also returns the chosen attempt for each (student id, notebook)."""
    submissions = {student.id: Submission(student.id, student.name, student.class_name) for student in roster}
    files = [(path, "", outcome) for path, outcome in store.ignored_files.items()]
    unmatched_labels = sheet.bind_labels(attempt.label for attempt in store.attempts)
    files += [(label, "", "identities.csv 里有这一行，但没有对应的文件") for label in unmatched_labels]
    ignored = _find_misdirected_files(store.attempts)
    ignored |= {attempt: "已从 submitted/ 删除，不再计分" for attempt in store.attempts if attempt.is_withdrawn}
    attempts = [attempt for attempt in store.attempts if attempt not in ignored]
    resolver = OwnerResolver(attempts, roster, sheet, find_format_1_labels(store))
    files += [(attempt.label, "", outcome) for attempt, outcome in (ignored | resolver.ignored).items()]
    chosen = {}
    for student_id, student_files in resolver.group_by_student().items():
        submission = submissions.setdefault(student_id, Submission(student_id))
        identities = {attempt: resolver.identities[attempt] for attempt in student_files}
        selector = AttemptSelector(submission, identities, store, sheet)
        selector.fill_submission([master.name for master in assignment.masters])
        if student_id.startswith(PROVISIONAL_ID_PREFIX):
            submission.candidate_ids = sorted({s.id for identity in identities.values() for s in identity.candidates})
        # A teacher may add a timestamp.txt beside a notebook that came from an inbox.
        if selector.chosen and not any(file.directory or file.origin.submitted_at for file in student_files):
            submission.submitted_at = read_timestamp(assignment, student_id) or submission.submitted_at
        chosen.update({(student_id, notebook): attempt for notebook, attempt in selector.chosen.items()})
        files += [(attempt.label, student_id, selector.get_outcome(attempt)) for attempt in student_files]
    for student_id, warnings in resolver.warnings.items():
        submissions[student_id].warnings += dict.fromkeys(warnings)
    return Collection(submissions, list(dict.fromkeys(files))), chosen


def _find_misdirected_files(attempts: list[Attempt]) -> dict[Attempt, str]:
    """When the teacher graded another assignment's download by mistake, its files stop counting after the right one."""
    inbox_files = [attempt for attempt in attempts if not attempt.directory]
    right_counts = Counter(attempt.batch for attempt in attempts if attempt.notebook)
    wrong_counts = Counter(file.batch for file in inbox_files if file.error_kind is InputErrorKind.OTHER_ASSIGNMENT)
    batches = {batch for batch, count in wrong_counts.items() if count > max(1, right_counts[batch])}
    if right_counts.keys() <= batches:
        return {}
    outcome = "忽略：这一批文件是另一次作业的"
    return {file: outcome for file in inbox_files if file.batch in batches and not file.notebook}
