"""Keeps nbgrader's submitted/ in sync: reads what others put there, and writes the chosen notebooks."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from autograder import limits
from autograder.collection.inbox import InputFile, open_inbox
from autograder.collection.recorder import AttemptRecorder
from autograder.io.atomic import write_atomically
from autograder.io.digest import compute_digest
from autograder.io.text import decode_text
from autograder.storage.assignment import Assignment
from autograder.storage.attempts import NOTEBOOK_SUFFIX, Attempt, AttemptStore, StagedCopy
from autograder.storage.course import Step

TIMESTAMP_FILE = "timestamp.txt"
EXCHANGE_FILES = (TIMESTAMP_FILE, "submission_secret.txt")


def scan_submitted(assignment: Assignment, recorder: AttemptRecorder) -> set[StagedCopy]:
    """Records what nbgrader's exchange or the teacher put in submitted/. Returns our own copies that are there."""
    store, staged = recorder.store, set[StagedCopy]()

    def iterate_external_files(student_id: str, directory: Path) -> Iterator[InputFile]:
        with open_inbox(directory) as input_files:
            for input_file in input_files:
                name = input_file.path.removesuffix(NOTEBOOK_SUFFIX)
                if (copy := (student_id, name, compute_digest(input_file.data or b""))) in store.staged_copies:
                    staged.add(copy)
                elif input_file.path not in EXCHANGE_FILES:
                    input_file.path = _format_course_path(assignment, directory / input_file.path)
                    yield input_file

    present: set[Attempt] = set()
    copies_by_student = defaultdict(list)
    for copy in store.staged_copies:
        copies_by_student[copy[0]].append(copy)
    for student_id in assignment.course.list_student_ids(Step.SUBMITTED, assignment.name):
        directory = assignment.course.get_student_directory(Step.SUBMITTED, student_id, assignment.name)
        if copies := _find_sole_copies(directory, copies_by_student[student_id]):
            staged.update(copies)
            continue
        for attempt in recorder.record_files(iterate_external_files(student_id, directory), student_id):
            attempt.timestamp = attempt.timestamp or read_timestamp(assignment, student_id)
            present.add(attempt)
    attempts_by_path = defaultdict(list)
    for attempt in store.attempts:
        if attempt.directory:
            attempts_by_path[attempt.path].append(attempt)
    for path, attempts in attempts_by_path.items():
        # A file that was overwritten remains an attempt; one that was deleted does not.
        exists = not present.isdisjoint(attempts) or (assignment.course.root / path).exists()
        last_batch = max(attempt.batch for attempt in attempts)
        for attempt in attempts:
            attempt.is_withdrawn = attempt not in present and (attempt.is_withdrawn or not exists)
            if attempt in present and attempt.batch < last_batch:  # someone has put an earlier file back
                attempt.batch = store.next_batch
    return staged


def _find_sole_copies(directory: Path, copies: list[StagedCopy]) -> list[StagedCopy]:
    """`copies` if `directory` holds them unchanged and nothing else, which is the usual case. Otherwise none."""
    digests = {notebook + NOTEBOOK_SUFFIX: digest for _student_id, notebook, digest in copies}
    with os.scandir(directory) as entries:
        files = {entry.name: entry.is_file(follow_symlinks=False) and entry.stat().st_size for entry in entries}
    if files.keys() != digests.keys() or len(files) != len(copies):
        return []
    for name, size in files.items():
        if not 0 < size <= limits.NOTEBOOK_BYTES or compute_digest((directory / name).read_bytes()) != digests[name]:
            return []
    return copies


def read_timestamp(assignment: Assignment, student_id: str) -> str:
    """timestamp.txt as ISO 8601, or "". nbgrader writes `DATE TIME ZONE`, and takes a time without a zone for UTC."""
    path = assignment.course.get_student_directory(Step.SUBMITTED, student_id, assignment.name) / TIMESTAMP_FILE
    if not path.is_file():
        return ""
    from nbgrader.utils import parse_utc

    text = decode_text(path.read_bytes()).strip()
    with contextlib.suppress(ValueError):
        parsed = datetime.fromisoformat(text)
        return parsed.replace(tzinfo=parsed.tzinfo or UTC).isoformat()
    with contextlib.suppress(ValueError, OverflowError):
        return str(parse_utc(text).replace(tzinfo=UTC).isoformat())
    return ""


def stage_submissions(
    assignment: Assignment, store: AttemptStore, chosen: dict[tuple[str, str], Attempt], staged: set[StagedCopy]
) -> None:
    def get_staged_path(student_id: str, notebook: str) -> Path:
        return assignment.course.get_submitted_path(student_id, assignment.name, notebook)

    def read_as_utf8(attempt: Attempt) -> bytes:
        return decode_text(store.get_path(attempt.file_name).read_bytes()).encode()

    expected = {}
    for (student_id, notebook), attempt in chosen.items():
        if (student_id, notebook, attempt.digest) in staged:  # as most are UTF-8 already
            expected[student_id, notebook, attempt.digest] = attempt
        elif not _is_in_place(assignment, attempt, get_staged_path(student_id, notebook)):
            expected[student_id, notebook, compute_digest(read_as_utf8(attempt))] = attempt
    # The ledger goes first: after a crash, a copy that it did not list would pass for a new submission.
    store.staged_copies = staged | expected.keys()
    store.save()
    for copy in expected.keys() - staged:
        write_atomically(get_staged_path(*copy[:2]), read_as_utf8(expected[copy]))
    stale_copies = staged - expected.keys()
    external = {
        attempt.path: attempt
        for attempt in sorted(store.attempts, key=lambda attempt: attempt.batch)
        if attempt.directory and attempt.file_name and not attempt.is_withdrawn
    }
    for student_id, notebook in {copy[:2] for copy in stale_copies} - chosen.keys():
        path = get_staged_path(student_id, notebook)
        if overwritten := external.get(_format_course_path(assignment, path)):
            write_atomically(path, store.get_path(overwritten.file_name).read_bytes())
            continue
        path.unlink()
        with contextlib.suppress(OSError):  # the directories are not empty
            path.parent.rmdir()
            path.parent.parent.rmdir()
    if stale_copies:
        store.staged_copies = set(expected)
        store.save()


def _is_in_place(assignment: Assignment, attempt: Attempt, path: Path) -> bool:
    is_same_path = bool(attempt.directory) and attempt.path == _format_course_path(assignment, path)
    return is_same_path and path.is_file() and compute_digest(path.read_bytes()) == attempt.digest


def _format_course_path(assignment: Assignment, path: Path) -> str:
    return Path(os.path.relpath(path, assignment.course.root)).as_posix()
