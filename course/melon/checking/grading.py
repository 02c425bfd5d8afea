"""The one runner: cases and a way to call the function go in, a verdict comes out."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from melon.checking.compare import is_correct
from melon.checking.credit import (
    MAX_RULE_VIOLATION_SHARE,
    MAX_UNPROVEN_SHARE,
    MAX_WRONG_SHARE,
    CreditAssessor,
    get_criterion_weights,
    sum_criteria,
)
from melon.checking.explain import INPUT_INDEPENDENT_ERRORS, Diagnosis, build_diagnosis
from melon.checking.generic_mistakes import Finding
from melon.checking.matching import MAX_MISTAKES, Explanation, Trial, explain_trials
from melon.checking.records import Record
from melon.checking.rules import RULES
from melon.checking.serialization import JsonValue
from melon.checking.slips import SILENT_SLIPS, find_result_slips, get_slip_hint
from melon.checking.spec import HIDDEN, PUBLIC, RECURSION, SPARE, Case, ErrorKind, Outcome, Severity, Spec

__all__ = ["Caller", "Verdict", "grade_exercise", "grade_exercises", "grade_with_substitution", "is_correct"]

# (exercise, inputs, names of the functions to substitute) -> outcomes
Caller = Callable[[Spec, list[list[JsonValue]], Sequence[str]], Iterable[Outcome]]
# A call that does not end stops the run. The remaining cases are tried again at most this often.
MAX_RECURSION_RESTARTS = 4
MAX_TIMEOUT_RESTARTS = 1


@dataclass
class Verdict(Record):
    STORED_KEYS: ClassVar = {
        "name": "name",
        "share": "share",
        "public_passed": "public_passed",
        "criteria": "criteria",
        "mistakes": "mistakes",
        "families": "families",
        "repeated": "repeated_mistakes",
        "diagnosis": "diagnosis",
        "stood_in": "substituted_functions",
        "endless": "timed_out",
        "behaviour": "behaviour_digest",
        "deprecation": "deprecation",
    }

    name: str
    share: float
    public_passed: bool
    # [name, share of the points, whether it is met] for each criterion.
    criteria: list[list[Any]] = field(default_factory=list)
    # Names of the mistakes found, in the order of `Diagnosis.hints`.
    mistakes: list[str] = field(default_factory=list)
    # Of the known mistakes among them: see `MistakeRecord.family`.
    families: list[str] = field(default_factory=list)
    # Those of `mistakes` that an earlier function was charged for in full.
    repeated_mistakes: list[str] = field(default_factory=list)
    diagnosis: Diagnosis | None = None
    substituted_functions: list[str] = field(default_factory=list)
    timed_out: bool = False
    # Equal for wrong answers with the same outcomes on all scored cases. Empty if the answer passed.
    behaviour_digest: str = ""
    deprecation: str = ""

    @property
    def passed(self) -> bool:
        return self.share == 1

    def score(self, points: float) -> float:
        """A builtin float within the maximum, as nbgrader reads anything else as full points or an error."""
        return min(float(points), round(self.share * points, 4))

    def to_record(self) -> dict[str, Any]:
        return super().to_record() | {"diagnosis": self.diagnosis and self.diagnosis.to_record()}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Verdict":
        record = {**record, "diagnosis": record["diagnosis"] and Diagnosis.from_record(record["diagnosis"])}
        return super().from_record(record)


def grade_exercises(
    specs: Iterable[Spec], caller: Caller, cached_verdicts: Mapping[str, Verdict] | None = None
) -> Iterator[Verdict]:
    """One verdict for each of `specs`, in notebook order. An exercise in `cached_verdicts` is not run again."""
    verdicts: list[Verdict] = []
    for spec in specs:
        verdicts.append((cached_verdicts or {}).get(spec.name) or grade_with_substitution(spec, caller, verdicts))
        yield verdicts[-1]


def grade_with_substitution(spec: Spec, caller: Caller, earlier: Iterable[Verdict]) -> Verdict:
    """Grades an exercise without charging again for earlier functions, whose scores are already fixed."""
    failed = [verdict for verdict in earlier if not verdict.passed]
    failed_names = [verdict.name for verdict in failed if verdict.name not in spec.without]
    charged_families = {family for verdict in failed for family in verdict.families}
    verdict = grade_exercise(spec, caller, failed_names, charged_families)
    if verdict.substituted_functions and not verdict.passed and not verdict.timed_out:
        # The student's functions may agree with each other on a convention of their own.
        unsubstituted = grade_exercise(spec, caller, (), charged_families)
        if unsubstituted.passed or (unsubstituted.share > verdict.share and not verdict.families):
            return unsubstituted
    return verdict


def grade_exercise(
    spec: Spec, caller: Caller, substitutes: Sequence[str] = (), charged_families: Collection[str] = ()
) -> Verdict:
    def run(cases: list[Case], spec: Spec = spec) -> list[Trial]:
        outcomes = list(caller(spec, [case.args for case in cases], substitutes)) if cases else []
        return list(zip(cases, outcomes, strict=False))

    cases = [case for case in spec.cases if case.group != SPARE]
    trials = _run_with_restarts(spec, cases, run)
    failures = [trial for trial in trials if not is_correct(spec, *trial)]
    public_failures = [trial for trial in failures if trial[0].group in PUBLIC]
    slips = list(dict.fromkeys(slip for case, outcome in trials if case.group in PUBLIC for slip in outcome.slips))
    violations = [slip for slip in slips if slip in RULES.values()]
    called_names = {name for _, outcome in trials for name in substitutes if name in outcome.substituted_functions}
    verdict = Verdict(
        spec.name,
        share=1.0,
        public_passed=not public_failures and not violations,
        criteria=[[name, weight, True] for name, weight in get_criterion_weights(spec.criteria).items()],
        substituted_functions=[name for name in substitutes if name in called_names],
        timed_out=any(outcome.error == ErrorKind.TIMEOUT for _, outcome in trials),
        deprecation=next((o.deprecation for case, o in trials if o.deprecation and case.group in PUBLIC), ""),
    )
    if not failures and not violations:
        return verdict

    verdict.behaviour_digest = _compute_behaviour_digest(trials, violations)
    # Cases that were never reached count as failed.
    outcomes = {id(case): outcome for case, outcome in trials}
    scored = [(case, outcomes.get(id(case)) or Outcome(error=ErrorKind.CRASHED)) for case in cases]
    explanation = Explanation()
    if failures and failures[0][1].error not in INPUT_INDEPENDENT_ERRORS:
        explanation = explain_trials(spec, trials)
        positions = {id(case): index for index, case in enumerate(cases)}
        explanation.predicted = {positions[id(trials[index][0])] for index in explanation.predicted}
        if ended := [case for case, o in trials if case.group in PUBLIC and o.error not in tuple(ErrorKind)]:
            smallest = min(ended, key=lambda case: len(json.dumps(case.args)))
            for _, outcome in run([smallest], replace(spec, inspect_source=True)):
                slips = list(dict.fromkeys([*slips, *outcome.slips]))
    ignores_input = any(slip.startswith("unused_parameter") for slip in slips)
    result_slips = find_result_slips([trial for trial in trials if trial[0].group in PUBLIC])
    if ignores_input and (
        "constant_result" in result_slips or any(f.credit <= Severity.TRIVIAL for f in explanation.findings)
    ):
        explanation = Explanation()  # a stub, which only resembles the mistake
    if failures:
        assessor = CreditAssessor(spec, scored, ignores_input)
        results = assessor.assess_criteria()
        verdict.criteria = [[result.name, result.weight, result.is_met] for result in results]
        shares = [sum_criteria(results), assessor.assess_mistakes(explanation, charged_families)]
        if slips and not ignores_input:
            shares.append(MAX_UNPROVEN_SHARE)
        verdict.share = min(MAX_WRONG_SHARE, round(max(shares), 2))
    if violations:
        verdict.share = round(verdict.share * MAX_RULE_VIOLATION_SHARE, 2)

    findings = _merge_findings(explanation, slips + result_slips, violations)
    verdict.mistakes = [finding.name for finding in findings]
    verdict.families = [finding.family or finding.name for finding in explanation.findings]
    verdict.repeated_mistakes = [f.name for f in explanation.findings if (f.family or f.name) in charged_families]
    if failures and not public_failures and not verdict.timed_out:
        spares = run([case for case in spec.cases if case.group == SPARE])
        public_failures = [trial for trial in spares if not is_correct(spec, *trial)]
    verdict.diagnosis = build_diagnosis(spec, failures, public_failures, findings)
    return verdict


def _run_with_restarts(spec: Spec, cases: list[Case], run: Callable[[list[Case]], list[Trial]]) -> list[Trial]:
    """An answer that fails to end on one kind of input is still run on the other kinds."""
    trials = run(cases)
    pending = cases[len(trials) :]
    for restart_count in range(MAX_RECURSION_RESTARTS):
        case, outcome = trials[-1]
        if not pending or outcome.error != ErrorKind.TIMEOUT:
            break
        if outcome.message != RECURSION:
            is_worthwhile = pending[-1].group == HIDDEN != case.group and any(is_correct(spec, *t) for t in trials)
            if restart_count >= MAX_TIMEOUT_RESTARTS or not is_worthwhile:
                break
            # Other cases of the same rule would only use up the time limit again.
            similar = [other for other in pending if set(other.criteria) & set(case.criteria)]
            trials += [(other, Outcome(error=ErrorKind.TIMEOUT)) for other in similar]
            pending = [other for other in pending if not set(other.criteria) & set(case.criteria)]
        elif restart_count:  # the public cases have shown the fault twice, and each such call is slow
            pending = [other for other in pending if other.group == HIDDEN]
        resumed = run(pending)
        trials, pending = trials + resumed, pending[len(resumed) :]
    if pending and is_correct(spec, *trials[-1]):  # the caller stopped without reporting why
        trials.append((pending[0], Outcome(error=ErrorKind.CRASHED)))
    return trials


def _merge_findings(explanation: Explanation, slips: list[str], violations: list[str]) -> list[Finding]:
    """Most slips are named only where known mistakes leave something unexplained, as they would repeat them."""

    def convert(slip: str) -> Finding:
        return Finding(slip.partition(":")[0], get_slip_hint(slip), Severity.MODERATE.value)

    is_explained = explanation.is_complete and explanation.findings and all(f.names_cause for f in explanation.findings)
    extra = [s for s in slips if s not in violations and (not is_explained or s.partition(":")[0] in SILENT_SLIPS)]
    findings = [*map(convert, violations), *explanation.findings, *map(convert, extra)]
    return list({finding.name: finding for finding in findings}.values())[:MAX_MISTAKES]


def _compute_behaviour_digest(trials: list[Trial], violations: list[str]) -> str:
    def normalise(value: JsonValue) -> JsonValue:
        """Removes what `matches` ignores: numeric types, last digits, key order and Series metadata."""
        if isinstance(value, (int, float)):
            return round(value, 6) + 0.0
        if isinstance(value, list):
            return [normalise(item) for item in value]
        if not isinstance(value, dict):
            return value
        if isinstance(value.get("dict"), list):
            return {"dict": sorted(normalise(value["dict"]), key=json.dumps)}
        if "series" in value and value.get("index") is None:
            return normalise(value["series"])
        return {key: normalise(item) for key, item in value.items()}

    behaviour = [[outcome.error, outcome.altered, normalise(outcome.value)] for _, outcome in trials]
    return hashlib.sha256(json.dumps([behaviour, violations]).encode()).hexdigest()[:16]
