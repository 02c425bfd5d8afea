"""The kit's `Caller` for one checkpoint. It returns text only from a process that has seen no hidden case."""

import builtins
from collections.abc import Sequence
from itertools import groupby

from autograder import limits
from autograder.grading.program_runner import Arguments, CallResult, Checkpoint, ProgramRunner
from autograder.sandbox.protocol import EnvironmentCause
from melon.checking.grading import is_correct
from melon.checking.spec import HIDDEN, PUBLIC, RECURSION, Case, ErrorKind, Outcome, Spec

BUILTIN_ERRORS = frozenset(
    name for name, value in vars(builtins).items() if isinstance(value, type) and issubclass(value, BaseException)
)
ALLOWED_ERRORS = frozenset({"", *BUILTIN_ERRORS, *ErrorKind})


class CheckpointCaller:
    def __init__(self, runner: ProgramRunner, checkpoint: Checkpoint) -> None:
        self.runner, self.checkpoint = runner, checkpoint
        # Substituted names -> the scored cases that were run with them.
        self._trials: dict[tuple[str, ...], list[tuple[Case, CallResult]]] = {}

    def __call__(self, spec: Spec, inputs: list[Arguments], substitutes: Sequence[str]) -> list[Outcome]:
        cases = [_find_case(spec, args) for args in inputs]
        # A correct function needs one process, which has usually seen the hidden cases of earlier exercises.
        clean = self.runner.faithful or all(case.group != HIDDEN for case in cases)
        trials: list[tuple[Case, CallResult]] = []
        for is_hidden, group in groupby(cases, lambda case: case.group == HIDDEN):
            batch = list(group)
            results = self._call_batch(spec, batch, substitutes, is_hidden, clean and not is_hidden)
            trials += zip(batch, results, strict=False)
            if results[-1].outcome.error in (ErrorKind.TIMEOUT, ErrorKind.CRASHED):
                break
        scored_trials = [trial for trial in trials if trial[0].group in (*PUBLIC, HIDDEN)]
        self._trials.setdefault(tuple(substitutes), []).extend(scored_trials)
        return [result.outcome for _, result in trials]

    def list_failures(self, spec: Spec) -> dict[tuple[str, ...], list[tuple[Case, CallResult]]]:
        return {
            substitutes: [(case, result) for case, result in trials if not is_correct(spec, case, result.outcome)]
            for substitutes, trials in self._trials.items()
        }

    def reproduces_failure(self, spec: Spec, case: Case, outcome: Outcome, substitutes: Sequence[str]) -> bool:
        """Whether `case` has the same `outcome` at this checkpoint."""
        is_hidden = case.group == HIDDEN
        (result,), _ = self._call_cases(spec, [case], substitutes, [self._get_timeout(spec)], is_hidden, not is_hidden)
        actual, expected = (_redact_outcome(spec, case, item, ()) for item in (result.outcome, outcome))
        return repr(actual) == repr(expected)  # as text, NaN equals NaN

    def _call_batch(
        self, spec: Spec, cases: list[Case], substitutes: Sequence[str], is_hidden: bool, clean: bool
    ) -> list[CallResult]:
        timeouts = [self._get_timeout(spec)] * len(cases)
        results, is_tainted = self._call_cases(spec, cases, substitutes, timeouts, is_hidden, clean)
        if not is_tainted:
            return results
        trials = list(zip(cases, results, strict=False))
        redacted = [r._replace(outcome=_redact_outcome(spec, case, r.outcome, substitutes)) for case, r in trials]
        if is_hidden or (redacted == results and all(is_correct(spec, case, r.outcome) for case, r in trials)):
            return redacted
        if _is_timeout(results[-1]):  # it is repeated only to locate the line
            timeouts[len(results) - 1] = limits.REPEATED_CALL_SECONDS
        return self._call_cases(spec, cases, substitutes, timeouts, is_hidden=False, clean=True)[0]

    def _call_cases(
        self,
        spec: Spec,
        cases: list[Case],
        substitutes: Sequence[str],
        timeouts: list[float],
        is_hidden: bool,
        clean: bool,
    ) -> tuple[list[CallResult], bool]:
        inputs = [case.args for case in cases]
        results, is_tainted = self.runner.call_function(
            self.checkpoint, spec, inputs, substitutes, timeouts, clean=clean, hidden=is_hidden
        )
        if _is_timeout(results[-1]):
            self.runner.context.timed_out_names.add(spec.name)
        return results, is_tainted

    def _get_timeout(self, spec: Spec) -> float:
        has_timed_out = spec.name in self.runner.context.timed_out_names
        return limits.REPEATED_CALL_SECONDS if has_timed_out else limits.CALL_SECONDS


def _is_timeout(result: CallResult) -> bool:
    was_called = result.environment_cause is not EnvironmentCause.TIMEOUT
    return was_called and result.outcome.error == ErrorKind.TIMEOUT and result.outcome.message != RECURSION


def _find_case(spec: Spec, args: Arguments) -> Case:
    """An input that is no case of `spec` counts as hidden."""
    for case in spec.cases:
        if case.args is args:
            return case
    return next((case for case in spec.cases if case.args == args), Case("", HIDDEN, args, []))


def _redact_outcome(spec: Spec, case: Case, outcome: Outcome, substitutes: Sequence[str]) -> Outcome:
    """Keeps the value, which is only compared, and otherwise only names that the student cannot choose."""
    is_known_error = outcome.error in ALLOWED_ERRORS or any(
        known.get("error") == outcome.error for outcomes in case.mistake_outcomes.values() for known in outcomes
    )
    return Outcome(
        value=outcome.value,
        error=outcome.error if is_known_error else "Exception",
        message=RECURSION if outcome.message == RECURSION else "",
        altered=[name for name in spec.parameters if name in outcome.altered],
        substituted_functions=[name for name in substitutes if name in outcome.substituted_functions],
    )
