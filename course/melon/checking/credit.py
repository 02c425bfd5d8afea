"""The share of the points that a wrong answer earns: by criteria or by known mistakes, whichever is higher."""

import json
import math
import statistics
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from melon.checking.compare import is_correct, is_number, matches
from melon.checking.error_hints import describe_type
from melon.checking.matching import Explanation, Trial, is_distinctive
from melon.checking.serialization import JsonValue
from melon.checking.similarity import measure_similarities, pair_numbers, project_value
from melon.checking.spec import HIDDEN, Case, CriterionRecord, Outcome, Severity, Spec

MAX_WRONG_SHARE = 0.9
# The most that an answer earns without evidence from hidden cases that it computes something.
MAX_UNPROVEN_SHARE = Severity.TRIVIAL.value
MAX_RULE_VIOLATION_SHARE = 0.3
FORM_CRITERION = "返回形式正确、随输入变化的结果"
# A criterion that fails somewhere earns at most this part of its weight.
PARTIAL_FACTOR = 0.55
# Each unmet criterion costs at least this factor, down to MIN_CRITERIA_CAP.
UNMET_FACTOR = 0.78
MIN_CRITERIA_CAP = 0.55
# The part of its cost that a mistake has in each later function of the lesson.
REPEAT_FACTOR = 0.4
MIN_CORRELATION = 0.75
CORRELATED_SIMILARITY = 0.5
MIN_HIDDEN_LIFT = 0.15


@dataclass
class CriterionResult:
    name: str
    # Both are shares of the exercise's points.
    weight: float
    earned: float
    is_met: bool


def normalise_weights(weights: Mapping[str, float]) -> dict[str, float]:
    """Each criterion's share of the points, after the criterion that every exercise has."""
    shares = {name: (1 - MAX_UNPROVEN_SHARE) * weight / sum(weights.values()) for name, weight in weights.items()}
    return {FORM_CRITERION: MAX_UNPROVEN_SHARE} | shares


def get_criterion_weights(criteria: list[CriterionRecord]) -> dict[str, float]:
    return normalise_weights({criterion["name"]: criterion["weight"] for criterion in criteria})


def sum_criteria(results: list[CriterionResult]) -> float:
    cap = max(MIN_CRITERIA_CAP, UNMET_FACTOR ** sum(not result.is_met for result in results))
    return min(cap, sum(result.earned for result in results))


class CreditAssessor:
    def __init__(self, spec: Spec, trials: list[Trial], ignores_input: bool) -> None:
        """`trials` has every scored case. `ignores_input` says that a required parameter is never read."""
        self._spec, self._trials, self._ignores_input = spec, trials, ignores_input
        self._hidden = [i for i, (case, _) in enumerate(trials) if case.group == HIDDEN and not case.is_derived]
        self._public = [i for i, (case, _) in enumerate(trials) if case.group != HIDDEN]
        self._correct = {i for i, trial in enumerate(trials) if is_correct(spec, *trial)}
        self._outcomes, self._stubs = [outcome for _, outcome in trials], self._list_stubs()
        self._parts = {criterion["part"] for criterion in spec.criteria} | {""}
        # (trial index, id of a value in `_outcomes` or `_stubs`) -> its similarity by part
        self._similarities: dict[tuple[int, int], dict[str, float]] = {}

    def assess_criteria(self) -> list[CriterionResult]:
        weights = get_criterion_weights(self._spec.criteria)
        form, is_proven = self._measure_form(), self._has_hidden_evidence()
        results = [CriterionResult(FORM_CRITERION, MAX_UNPROVEN_SHARE, MAX_UNPROVEN_SHARE * form, form == 1)]
        for criterion in self._spec.criteria:
            name, part = criterion["name"], criterion["part"]
            indexes = self._select_cases(criterion)
            scores = self._measure(part, self._outcomes, indexes)
            is_met = min(scores) == 1 and (bool(part) or self._correct.issuperset(indexes))
            level = 1.0 if is_met else PARTIAL_FACTOR * self._measure_lift(part, indexes)
            results.append(CriterionResult(name, weights[name], weights[name] * level * is_proven, is_met))
        return results

    def assess_mistakes(self, explanation: Explanation, charged_families: Collection[str]) -> float:
        if not explanation.findings and not explanation.is_complete:
            return 0.0
        share = explanation.unnamed_credit * math.prod(
            1 - (1 - finding.credit) * REPEAT_FACTOR
            if (finding.family or finding.name) in charged_families and finding.credit > Severity.TRIVIAL
            else finding.credit
            for finding in explanation.findings
        )
        if not explanation.is_complete:
            share *= Severity.MODERATE.value
        # A catalogued mistake that predicts every outcome may share a stub's results on the hidden cases.
        is_exact = len(explanation.predicted) == len(self._trials) and all(f.family for f in explanation.findings)
        if self._is_computed(explanation.predicted, may_equal_stub=is_exact and not self._ignores_input):
            return share
        has_values = any(self._trials[i][1].value is not None for i in explanation.predicted)
        return min(share, MAX_UNPROVEN_SHARE) if has_values and not self._ignores_input else 0.0

    def _list_stubs(self) -> list[list[Outcome]]:
        """The outcomes of the trivial mistakes, and of the constant that is right on the most hidden cases."""
        cases = [case for case, _ in self._trials]
        names = [name for name, record in self._spec.mistakes.items() if record["credit"] <= Severity.TRIVIAL]
        constant = max(
            (cases[i].expected_values[0] for i in self._public),
            key=lambda value: sum(is_correct(self._spec, cases[i], Outcome(value)) for i in self._hidden),
        )
        return [[Outcome(constant)] * len(cases), *([_predict_outcome(case, name) for case in cases] for name in names)]

    def _select_cases(self, criterion: CriterionRecord) -> list[int]:
        indexes = [
            index
            for index, (case, _) in enumerate(self._trials)
            if (
                criterion["name"] in case.criteria
                if criterion["conditional"]
                else criterion["part"] or not case.criteria
            )
        ]
        return indexes or list(range(len(self._trials)))

    def _measure(self, part: str, outcomes: list[Outcome], indexes: list[int]) -> list[float]:
        return [0.0 if outcomes[i].error else self._measure_value(i, outcomes[i].value)[part] for i in indexes]

    def _measure_value(self, index: int, value: JsonValue) -> dict[str, float]:
        if (key := (index, id(value))) not in self._similarities:
            expected_values = self._trials[index][0].expected_values
            self._similarities[key] = measure_similarities(self._spec, self._parts, value, expected_values)
        return self._similarities[key]

    def _measure_lift(self, part: str, indexes: list[int]) -> float:
        """The mean similarity on a scale where the best stub has 0."""
        scores = self._measure(part, self._outcomes, indexes)
        if self._is_correlated(part):
            scores = [max(score, CORRELATED_SIMILARITY) for score in scores]
        baseline = max(statistics.fmean(self._measure(part, stub, indexes)) for stub in self._stubs)
        mean = statistics.fmean(scores)
        return 0.0 if baseline == 1 else max(0.0, (mean - baseline) / (1 - baseline))

    def _is_correlated(self, part: str) -> bool:
        """Whether wrong numbers rise and fall with the right ones, on the public and on the hidden cases."""
        correlations = []
        for indexes in (self._public, self._hidden):
            pairs = [
                pair
                for case, outcome in map(self._trials.__getitem__, indexes)
                if isinstance(expected := project_value(part, case.expected_values[0]), (float, list, dict))
                for pair in pair_numbers(project_value(part, outcome.value), expected)
            ]
            if len(pairs) < 4 or any(len(set(numbers)) < 3 for numbers in zip(*pairs, strict=True)):
                return False
            try:
                correlations.append(statistics.correlation(*zip(*pairs, strict=True)))
            except statistics.StatisticsError:  # the variance underflowed
                return False
        is_strong = min(correlations) >= MIN_CORRELATION or max(correlations) <= -MIN_CORRELATION
        return is_strong and not self._ignores_input

    def _measure_form(self) -> float:
        """1 if most results have the expected type and depend on the input, 0.5 for another type, otherwise 0."""
        valued = [i for i, (_, outcome) in enumerate(self._trials) if not outcome.error and outcome.value is not None]
        if len({json.dumps(self._trials[i][1].value) for i in valued}) < 2:
            return 0.0
        if self._ignores_input and not self._has_hidden_evidence():
            return 0.0
        if any(all(self._equals_stub(stub, i) for i in valued) for stub in self._stubs):
            return 0.0 if len(valued) == len(self._trials) else 0.5
        well_formed = [
            i
            for i in valued
            if describe_type(self._trials[i][1].value) in map(describe_type, self._trials[i][0].expected_values)
        ]
        return 1.0 if 2 * len(well_formed) >= len(valued) else 0.5

    def _equals_stub(self, stub: list[Outcome], index: int) -> bool:
        return not stub[index].error and matches(self._spec, self._trials[index][1].value, stub[index].value)

    def _is_computed(self, predicted: set[int], may_equal_stub: bool = False) -> bool:
        """Whether the `predicted` outcomes include hidden values that a look-up with a guess would not give."""
        indexes = [i for i in self._hidden if i in predicted and self._trials[i][1].value is not None]
        guesses = [value for i in self._public for value in self._trials[i][0].expected_values]
        for index in predicted.difference(self._public):
            value = self._trials[index][1].value
            is_guess = not may_equal_stub and any(self._equals_stub(stub, index) for stub in self._stubs)
            if is_distinctive(value) and not is_guess and not any(matches(self._spec, value, g) for g in guesses):
                return True
        # Results such as a class or a column name can be guessed, so nearly all outcomes must be predicted.
        if len({json.dumps(self._trials[i][1].value) for i in indexes}) < 2:
            return False
        hidden_rate = len(predicted.intersection(self._hidden)) / len(self._hidden)
        public_rate = len(predicted.intersection(self._public)) / len(self._public)
        valued = [i for i in predicted.difference(self._public) if self._trials[i][1].value is not None]
        beats_stubs = all(any(not self._equals_stub(stub, i) for i in valued) for stub in self._stubs)
        return beats_stubs and hidden_rate >= max(0.5, public_rate - 0.25)

    def _has_hidden_evidence(self) -> bool:
        if not self._hidden:
            return False
        if self._is_computed(self._correct):
            return True
        public_rate = len(self._correct.intersection(self._public)) / len(self._public)
        is_guessable = all(_is_choice(self._trials[i][0].expected_values[0]) for i in self._hidden)
        # A stub's numbers may correlate with the right ones.
        is_stub = any(all(self._equals_stub(stub, index) for index in self._hidden) for stub in self._stubs)
        if public_rate > 0.75 or is_guessable or is_stub:
            return False
        parts = {criterion["part"] for criterion in self._spec.criteria} - {"size"}
        return statistics.fmean(self._measure_lift(part, self._hidden) for part in parts or {""}) >= MIN_HIDDEN_LIFT


def _predict_outcome(case: Case, mistake: str) -> Outcome:
    known = case.mistake_outcomes.get(mistake, [{"value": case.expected_values[0]}])[0]
    return Outcome(known.get("value"), known.get("error", ""))


def _is_choice(value: JsonValue) -> bool:
    return isinstance(value, str) or (is_number(value) and not isinstance(value, float))
