"""Grades a lesson: the student's functions run in children, and every verdict is reached here.

An exercise is judged at each of its checks, at the end of the notebook, and after its answers have been run
again, until it passes. The best result counts. docs/execution.md explains the order.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder import limits
from autograder.grading.checkpoint_caller import CheckpointCaller
from autograder.grading.program import Program
from autograder.grading.program_runner import CallResult, Checkpoint, ExecutionContext, Inspection, ProgramRunner
from autograder.grading.reference_client import ReferenceSolutionClient, ReferenceSolutions
from autograder.grading.review_reasons import describe_environment_causes
from autograder.sandbox.host.pool import WorkerPool
from autograder.sandbox.protocol import RECOVERED, EnvironmentCause
from melon.checking.grading import Verdict, grade_with_substitution
from melon.checking.spec import PUBLIC, Case, ErrorKind, Spec

UNANSWERED_ERRORS = ("NotImplementedError", ErrorKind.UNDEFINED)


@dataclass
class ExerciseResult:
    verdict: Verdict
    warnings: list[str]
    # False if it needed the faithful runner, which also calls the other exercises, or more than its share of
    # `limits.NOTEBOOK_SECONDS`. Then no exercise of the notebook can be judged again without the others.
    is_independent: bool

    def to_record(self) -> list[Any]:
        return [self.verdict.to_record(), self.warnings, self.is_independent]

    @classmethod
    def from_record(cls, record: list[Any]) -> "ExerciseResult":
        return cls(Verdict.from_record(record[0]), *record[1:])


# (exercise, the verdicts before it) -> its result from an earlier run
CacheLookup = Callable[[Spec, list[Verdict]], ExerciseResult | None]


@dataclass
class FailedAttempt:
    """An exercise's failure at one checkpoint."""

    verdict: Verdict
    digest: str
    # By the names that were substituted.
    failures: dict[tuple[str, ...], list[tuple[Case, CallResult]]]

    @property
    def is_answered(self) -> bool:
        results = (result for failures in self.failures.values() for _, result in failures)
        return any(result.outcome.error not in UNANSWERED_ERRORS for result in results)

    def list_public_results(self) -> list[bool]:
        """For each set of substitutes, whether every public case was correct."""
        return [all(case.group not in PUBLIC for case, _ in failures) for failures in self.failures.values()]


def grade_lesson(
    pool: WorkerPool,
    program: Program,
    files: Mapping[str, Path],
    specs: list[Spec],
    solutions: ReferenceSolutions,
    find_cached: CacheLookup = lambda spec, earlier_verdicts: None,
) -> list[ExerciseResult]:
    with _open_runners(pool, program, files, specs, solutions) as runners:
        results = _grade_remaining(runners, [], find_cached, may_defer=True)
        return _grade_remaining(runners, results, find_cached, may_defer=False)


def _grade_remaining(
    runners: list[ProgramRunner], known_results: list[ExerciseResult], find_cached: CacheLookup, may_defer: bool
) -> list[ExerciseResult]:
    """Extends `known_results`. Without `may_defer`, to all exercises.

    A child cannot return to an earlier checkpoint, so taking each failure to the end of the notebook costs a child.
    With `may_defer`, failures are assumed to stand, and then go to their later checkpoints together. The results
    end at the first exercise for which the assumption was wrong, as later verdicts depend on it.
    """
    results = list(known_results)
    deferred: dict[int, _ExerciseGrader] = {}
    for spec in runners[0].context.specs[len(results) :]:
        earlier_verdicts = [result.verdict for result in results]
        if not (result := find_cached(spec, earlier_verdicts)):
            grader = _ExerciseGrader(spec, earlier_verdicts, runners)
            while grader.judge_next_checkpoint():
                if may_defer and grader.is_deferrable:
                    deferred[len(results)] = grader
                    break
            result = grader.build_result()
        results.append(result)
    pending = list(deferred.values())
    while pending:
        pending = [grader for grader in pending if grader.judge_next_checkpoint()]
    for index, grader in deferred.items():
        assumed, results[index] = results[index].verdict, grader.build_result()
        if results[index].verdict.passed or results[index].verdict.families != assumed.families:
            return results[: index + 1]
    return results


def is_stateless(
    pool: WorkerPool, program: Program, files: Mapping[str, Path], specs: list[Spec], solutions: ReferenceSolutions
) -> bool:
    """Whether each function is isolated at its first checkpoint, so that calling it cannot affect another."""
    with _open_runners(pool, program, files, specs, solutions) as (runner, _):
        return all(
            _inspect_exercise(runner, next(runner.iterate_checkpoints(spec.name)), spec).is_isolated for spec in specs
        )


@contextlib.contextmanager
def _open_runners(
    pool: WorkerPool, program: Program, files: Mapping[str, Path], specs: list[Spec], solutions: ReferenceSolutions
) -> Iterator[list[ProgramRunner]]:
    """The fast runner and the faithful one. Neither starts a child before its first call."""
    with contextlib.ExitStack() as cleanup:
        context = ExecutionContext(pool, files, specs, ReferenceSolutionClient(solutions, pool, cleanup))
        yield [
            cleanup.enter_context(contextlib.closing(ProgramRunner(context, program, faithful)))
            for faithful in (False, True)
        ]


def _inspect_exercise(runner: ProgramRunner, checkpoint: Checkpoint, spec: Spec) -> Inspection:
    return runner.inspect_function(checkpoint, spec.name, [case.args for case in spec.cases if case.group in PUBLIC])


class _ExerciseGrader:
    def __init__(self, spec: Spec, earlier_verdicts: list[Verdict], runners: list[ProgramRunner]) -> None:
        self._spec, self._earlier_verdicts, self._context = spec, earlier_verdicts, runners[0].context
        self._passing_verdict: Verdict | None = None
        self._attempts: list[FailedAttempt] = []
        self._causes: set[EnvironmentCause] = set()
        # Other exercises may run between its checkpoints, and their time is not counted.
        self._start_seconds, self._used_seconds = 0.0, 0.0
        self._has_run_faithfully = False
        # At first true only if an earlier result of this exercise timed out and was discarded.
        self._is_timeout_shortened = self._has_timed_out()
        self._steps = self._judge_checkpoints(runners)
        self.is_deferrable = False

    def judge_next_checkpoint(self) -> bool:
        """Returns False once the verdict is final."""
        self._start_seconds = self._context.used_seconds - self._used_seconds
        inspection = next(self._steps, None)
        self._used_seconds = self._context.used_seconds - self._start_seconds
        is_isolated = inspection is not None and inspection.is_isolated
        self.is_deferrable = is_isolated and not self._has_run_faithfully and not self._has_timed_out()
        return inspection is not None

    def build_result(self) -> ExerciseResult:
        """From the checkpoints judged so far."""
        verdict = self._passing_verdict or self._select_best_verdict()
        max_seconds = limits.NOTEBOOK_SECONDS / len(self._context.specs)
        is_independent = not self._has_run_faithfully and self._used_seconds < max_seconds
        return ExerciseResult(verdict, [] if verdict.passed else self._list_review_reasons(verdict), is_independent)

    def _judge_checkpoints(self, runners: list[ProgramRunner]) -> Iterator[Inspection]:
        """Yields after each checkpoint at which the exercise fails."""
        for runner in runners:
            self._has_run_faithfully |= runner.faithful
            inspections = []
            for checkpoint in runner.iterate_checkpoints(self._spec.name):
                if self._attempts and self._is_over_budget():
                    self._causes.add(EnvironmentCause.TIMEOUT)
                    return
                caller = CheckpointCaller(runner, checkpoint)
                inspection = self._inspect_function(caller) if self._attempts else None
                if not (inspection and self._repeats_failure(caller, inspection)):
                    verdict = grade_with_substitution(self._spec, caller, self._earlier_verdicts)
                    if verdict.passed:
                        self._passing_verdict = verdict
                        return
                    inspection = inspection or self._inspect_function(caller)
                    self._record_attempt(FailedAttempt(verdict, inspection.digest, caller.list_failures(self._spec)))
                if checkpoint.name != RECOVERED:
                    inspections.append(inspection)
                yield inspection
            if all(inspection.is_isolated for inspection in inspections):
                break  # the fast runner cannot have caused the failure
            if runner.faithful and not any(attempt.verdict.public_passed for attempt in self._attempts):
                causes = {item.environment_cause for item in inspections if not item.is_isolated}
                # A demonstration that calls a function with an infinite loop times out too.
                self._causes |= causes - ({EnvironmentCause.TIMEOUT} if self._has_timed_out() else set())

    def _list_review_reasons(self, verdict: Verdict) -> list[str]:
        name = self._spec.name
        if self._context.is_over_budget:
            self._causes.add(EnvironmentCause.TIMEOUT)
        reasons = describe_environment_causes(name, self._causes)
        if verdict.timed_out and verdict.public_passed:
            reasons.append(f"{name}：通过了公开数据，但在随机数据上超时，可能只是运行得慢")
        public_results = {result for attempt in self._attempts for result in attempt.list_public_results()}
        if not verdict.public_passed and public_results == {True, False}:
            reasons.append(f"{name}：自测能通过，但得分最高的那次评分没有通过公开数据")
        return reasons

    def _has_timed_out(self) -> bool:
        return self._spec.name in self._context.timed_out_names

    def _is_over_budget(self) -> bool:
        used_seconds = self._context.used_seconds - self._start_seconds
        return self._has_timed_out() and used_seconds > limits.TIMED_OUT_EXERCISE_SECONDS

    def _inspect_function(self, caller: CheckpointCaller) -> Inspection:
        return _inspect_exercise(caller.runner, caller.checkpoint, self._spec)

    def _repeats_failure(self, caller: CheckpointCaller, inspection: Inspection) -> bool:
        """Whether the same code fails in the same way as in an earlier attempt, judging by its first failing case."""
        for attempt in self._attempts:
            if attempt.digest == inspection.digest and (
                (attempt.verdict.timed_out and inspection.is_isolated and not attempt.verdict.substituted_functions)
                or all(
                    caller.reproduces_failure(self._spec, case, result.outcome, substitutes)
                    for substitutes, failures in attempt.failures.items()
                    for case, result in failures[:1]
                )
            ):
                return True
        return False

    def _record_attempt(self, attempt: FailedAttempt) -> None:
        self._causes.update(result.environment_cause for items in attempt.failures.values() for _, result in items)
        if attempt.verdict.timed_out and self._is_timeout_shortened:
            self._causes.add(EnvironmentCause.TIMEOUT)  # this version had only `limits.REPEATED_CALL_SECONDS`
        self._is_timeout_shortened |= attempt.verdict.timed_out
        self._attempts.append(attempt)

    def _select_best_verdict(self) -> Verdict:
        return max(self._attempts, key=lambda a: (a.verdict.share, a.verdict.public_passed, a.is_answered)).verdict
