"""Grades a class: only what changed, on every core, committing each student as a whole."""

import contextlib
import gc
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from autograder.collection.submission import Candidate, Submission
from autograder.errors import XiguaError
from autograder.grading.engine import Engine, encode_notebook
from autograder.grading.execution_cache import ExecutionCache, compute_key
from autograder.io.atomic import write_atomically
from autograder.io.digest import compute_digest
from autograder.notebooks.answer_digests import compute_answer_digests
from autograder.notebooks.master import Master
from autograder.notebooks.submitted_notebook import parse_submitted_notebook, read_submitted_notebook
from autograder.storage.course import Step
from autograder.storage.formgrader_import import FormgraderImporter
from autograder.storage.journal import compute_attempt_id
from autograder.storage.result_store import ResultStore
from autograder.storage.results import NotebookResult, Result

# nbgrader's exchange needs these beside the feedback to return it.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
OUTPUT_STEPS = (Step.AUTOGRADED, Step.FEEDBACK)


@dataclass
class GradedSubmission:
    submission: Submission
    result: Result
    notebooks: dict[str, bytes]
    cache: ExecutionCache


def get_core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class BatchGrader:
    def __init__(
        self,
        engine: Engine,
        submissions: dict[str, Submission],
        importer: FormgraderImporter,
        has_gradebook_changed: Callable[[], bool],
    ) -> None:
        """`has_gradebook_changed` tells whether there may be grades that `importer` has not yet imported."""
        self._engine, self._submissions = engine, submissions
        self._importer, self._has_gradebook_changed = importer, has_gradebook_changed
        self._course, self._name = engine.assignment.course, engine.assignment.name
        self._results = ResultStore(self._course, self._name)

    def grade_all(self, on_progress: Callable[[int, int], None]) -> int:
        """Returns the number of submissions that were new or changed."""
        pending = [s for s in self._submissions.values() if s.chosen and not self._is_current(s)]
        # Threads only wait for children, and must not each wait 5 ms for the interpreter's lock.
        sys.setswitchinterval(0.0005)
        gc.freeze()  # collections would walk all of nbgrader and pandas again and again
        with ThreadPoolExecutor(get_core_count()) as threads:
            futures = _map_bounded(threads, self._grade_submission, pending, 2 * get_core_count() + 2)
            for completed_count, (submission, future) in enumerate(futures, 1):
                error = future.exception()
                if error is None or isinstance(error, (XiguaError, OSError)):
                    self._commit_submission(future.result())
                else:
                    submission.chosen, submission.error_message = {}, f"评分程序在这份提交上出错：{error!r:.200}"
                on_progress(completed_count, len(pending))
        for student_id in {
            *self._results.list_student_ids(),
            *self._course.list_student_ids(Step.AUTOGRADED, self._name),
        }:
            if student_id not in self._submissions or not self._submissions[student_id].chosen:
                self._delete_outputs(student_id)
        return len(pending)

    def _compute_attempt_key(self, student_id: str, candidate: Candidate) -> str:
        files = self._engine.get_execution_files(student_id, candidate.companion_files)
        return compute_key(self._engine.cache_key, candidate.path.name, self._engine.compute_environment_key(files))

    def _compute_cache_key(self, submission: Submission) -> str:
        attempts = [
            (notebook, candidate.label, self._compute_attempt_key(submission.student_id, candidate))
            for notebook, chosen in sorted(submission.chosen.items())
            for candidate in (chosen, *submission.alternatives.get(notebook, ()))
        ]
        exchange_files = [path.read_bytes() for path in self._list_exchange_files(submission.student_id)]
        return compute_key(attempts, exchange_files, list(submission.documents))

    def _list_exchange_files(self, student_id: str) -> list[Path]:
        directory = self._course.get_student_directory(Step.SUBMITTED, student_id, self._name)
        return [path for name in EXCHANGE_FILES if (path := directory / name).exists()]

    def _is_current(self, submission: Submission) -> bool:
        key, digests = self._results.load_digests(student_id := submission.student_id)
        if key != self._compute_cache_key(submission):
            return False
        try:
            paths = [self._course.get_autograded_path(student_id, self._name, notebook) for notebook in digests]
            return [compute_digest(path.read_bytes()) for path in paths] == list(digests.values())
        except FileNotFoundError:
            return False

    def _grade_submission(self, submission: Submission) -> GradedSubmission:
        cache = ExecutionCache(self._results.load_executions(submission.student_id))
        graded = GradedSubmission(submission, Result(self._compute_cache_key(submission), {}), {}, cache)
        graded.result.documents = {label: path.name for label, path in submission.documents.items()}
        for master in self._engine.assignment.masters:
            candidate = submission.chosen.get(master.name)
            notebook, result = self._grade_attempt(graded, master, candidate)
            result.attempt_digest = candidate.path.stem if candidate else ""
            graded.result.attempt_ids[master.name] = compute_attempt_id(candidate.label) if candidate else ""
            metadata = notebook["metadata"] | {"xigua_attempt": graded.result.attempt_ids[master.name]}
            graded.notebooks[master.name] = encode_notebook(notebook | {"metadata": metadata})
            result.digest = compute_digest(graded.notebooks[master.name])
            graded.result.notebooks[master.name] = result
            graded.result.answer_digests[master.name] = compute_answer_digests(notebook["cells"])
            self._compare_alternatives(graded, master)
        return graded

    def _grade_attempt(
        self, graded: GradedSubmission, master: Master, candidate: Candidate | None
    ) -> tuple[dict[str, Any], NotebookResult]:
        submitted = (
            read_submitted_notebook(candidate.path.read_bytes())
            if candidate
            else parse_submitted_notebook({"cells": []})
        )
        files = self._engine.get_execution_files(
            graded.submission.student_id, candidate.companion_files if candidate else {}
        )
        notebook, result = self._engine.grade_notebook(master, submitted, files, graded.cache)
        if candidate is None:
            result.scores, result.repairs = dict.fromkeys(result.scores, 0.0), []
        return notebook, result

    def _compare_alternatives(self, graded: GradedSubmission, master: Master) -> None:
        chosen_scores = _sum_scores(master, graded.result.notebooks[master.name])
        for candidate in graded.submission.alternatives.get(master.name, []):
            scores = _sum_scores(master, self._grade_attempt(graded, master, candidate)[1])
            if any(score > chosen_score for score, chosen_score in zip(scores, chosen_scores, strict=True)):
                graded.result.better_attempts[candidate.label] = scores[0]

    def _commit_submission(self, graded: GradedSubmission) -> None:
        """The result first. If the notebooks do not follow, their digests differ and the next run grades again."""
        student_id = graded.submission.student_id
        self._import_pending_grades(student_id)
        if graded.cache.current != graded.cache.previous:
            self._results.save_executions(student_id, graded.cache.current)
        self._results.save_result(student_id, graded.result)
        for path in self._list_exchange_files(student_id):
            for step in OUTPUT_STEPS:
                directory = self._course.get_student_directory(step, student_id, self._name)
                write_atomically(directory / path.name, path.read_bytes())
        for name, content in graded.notebooks.items():
            write_atomically(self._course.get_autograded_path(student_id, self._name, name), content)

    def _import_pending_grades(self, student_id: str) -> None:
        """A grade typed in Formgrader during this run belongs to the notebook that is about to be replaced."""
        directory = self._course.get_student_directory(Step.AUTOGRADED, student_id, self._name)
        if directory.exists() and self._has_gradebook_changed():
            self._importer.import_changes(student_id)

    def _delete_outputs(self, student_id: str) -> None:
        self._import_pending_grades(student_id)
        for step in OUTPUT_STEPS:
            directory = self._course.get_student_directory(step, student_id, self._name)
            shutil.rmtree(directory, ignore_errors=True)
            with contextlib.suppress(OSError):  # other assignments are in it
                directory.parent.rmdir()
        self._results.delete_result(student_id)


def _sum_scores(master: Master, result: NotebookResult) -> list[float]:
    """The automatic score, and the highest total that manual grading could make of it."""
    scores = {item: result.scores.get(item.grade_id) for item in master.items if item.grade_id}
    auto_score = round(sum(filter(None, scores.values())), 4)
    return [auto_score, auto_score + sum(item.points for item, score in scores.items() if score is None)]


def _map_bounded(
    threads: ThreadPoolExecutor,
    function: Callable[[Submission], GradedSubmission],
    submissions: list[Submission],
    max_pending: int,
) -> Iterator[tuple[Submission, Future[GradedSubmission]]]:
    """Yields futures as they complete. At most `max_pending` exist at once, which bounds memory."""
    waiting, running = iter(submissions), dict[Future[GradedSubmission], Submission]()
    while True:
        running.update({threads.submit(function, item): item for item in islice(waiting, max_pending - len(running))})
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future
