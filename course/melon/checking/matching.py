"""Finds up to three known mistakes that together account for an answer's outcomes.

Each mistake's outcomes are stored alone, and for some cases in pairs. A set of mistakes predicts a case from the
members that change it. Where several do and no pair is stored, the case neither supports nor refutes the set.
"""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations
from typing import Any

from melon.checking.compare import as_dict, as_list, is_number, is_tree, matches
from melon.checking.generic_mistakes import (
    ARGUMENT_ALTERED,
    VALUE_MISTAKES,
    Finding,
    NodeMistake,
    find_node_mistakes,
    list_unexplained_fields,
)
from melon.checking.serialization import JsonValue
from melon.checking.similarity import get_tolerance
from melon.checking.spec import Case, Outcome, Severity, Spec
from melon.checking.tree_alignment import align_trees, align_with_nearest

MAX_MISTAKES = 3
MAX_CANDIDATES = 14
Trial = tuple[Case, Outcome]
# (the student's value, a stored value) -> whether they agree
Comparator = Callable[[JsonValue, JsonValue], bool]


@dataclass
class Explanation:
    findings: list[Finding] = field(default_factory=list)
    # Whether the findings leave no failure unaccounted for.
    is_complete: bool = False
    # Indexes of the trials whose outcome the findings predict exactly.
    predicted: set[int] = field(default_factory=set)
    # The share that the answer keeps, where several sets fit equally and so not all members are named.
    unnamed_credit: float = 1.0


def explain_trials(spec: Spec, trials: list[Trial]) -> Explanation:
    plain = _Evidence(spec, trials, lambda actual, stored: matches(spec, actual, stored))
    if exact := plain.find_complete(max_size=1, with_criteria=False):
        return exact
    if plain.is_unnamed_stub():
        return Explanation()
    if any(outcome.altered for _, outcome in trials):
        explanation = explain_trials(spec, [(case, replace(outcome, altered=[])) for case, outcome in trials])
        explanation.findings = [ARGUMENT_ALTERED, *explanation.findings][:MAX_MISTAKES]
        return explanation
    layers = [([], plain), *_iterate_generic_layers(spec, trials)]
    for with_criteria in (False, True):
        for size in range(1, MAX_MISTAKES + 1):
            for generic, evidence in layers:
                remaining = size - len(generic)
                if remaining >= 0 and (found := evidence.find_complete(remaining, with_criteria, bool(generic))):
                    found.findings += generic
                    return found
    generic, evidence = max(layers, key=lambda layer: (layer[1].is_proven, len(layer[1].correct)))
    partial = evidence.find_partial()
    partial.findings = [*generic, *partial.findings][:MAX_MISTAKES]
    return partial


def is_distinctive(value: JsonValue) -> bool:
    """Whether `value` is unlikely to be produced by chance or by an unrelated fault."""
    if is_number(value):
        return math.isfinite(value) and abs(value * 4 - round(value * 4)) > 0.02
    if is_tree(value):
        return bool(as_dict(value["node"]["children"]))
    items = as_list(value)
    if items is None:
        items = list((as_dict(value) or {}).values())
    return (len(items) > 2 and any(item != items[0] for item in items)) or any(map(is_distinctive, items))


def _iterate_generic_layers(spec: Spec, trials: list[Trial]) -> Iterator[tuple[list[Finding], "_Evidence"]]:
    """Generic mistakes that the values show, each with the evidence that remains once it is allowed for."""
    valued = [(case, outcome) for case, outcome in trials if not outcome.error]
    if is_tree(trials[0][0].expected_values[0]):
        tolerance = get_tolerance(spec)
        pairs = [
            pair
            for case, outcome in valued
            for pair in align_with_nearest(outcome.value, case.expected_values, tolerance)[1]
        ]
        if found := find_node_mistakes(pairs)[:MAX_MISTAKES]:
            evidence = _Evidence(spec, trials, _create_tree_comparator(found, tolerance))
            evidence.is_proven = True
            yield [mistake.finding for mistake in found], evidence
        return
    for mistake in VALUE_MISTAKES:

        def compare(actual: JsonValue, stored: JsonValue, transform: Any = mistake.transform) -> bool:
            try:
                transformed = transform(stored)
            except (TypeError, OverflowError):
                return matches(spec, actual, stored)
            return matches(spec, actual, transformed)

        # It must account for several different values that nothing stored accounts for.
        witnesses = set()
        for case, outcome in valued:
            known = (k["value"] for outcomes in case.mistake_outcomes.values() for k in outcomes if "value" in k)
            if not any(matches(spec, outcome.value, value) for value in case.expected_values) and any(
                compare(outcome.value, value) and not matches(spec, outcome.value, value)
                for value in (*case.expected_values, *known)
            ):
                witnesses.add(json.dumps(outcome.value))
        if len(witnesses) >= max(3, len(valued) // 4):
            yield [mistake.finding], _Evidence(spec, trials, compare)


def _create_tree_comparator(mistakes: list[NodeMistake], tolerance: float) -> Comparator:
    def compare(actual: JsonValue, stored: JsonValue) -> bool:
        return not any(list_unexplained_fields(pair, mistakes) for pair in align_trees(actual, stored, tolerance))

    return compare


class _Evidence:
    """For each mistake, the trials that it changes and those of them where the answer behaves like it."""

    def __init__(self, spec: Spec, trials: list[Trial], compare: Comparator) -> None:
        self._spec, self._trials, self._compare = spec, trials, compare
        # Whether the generic mistakes that `compare` allows for hold whatever else is wrong.
        self.is_proven = False
        # A generic mistake may be on only some paths, and a value that is right as it stands needs no other cause.
        right_values = {
            index
            for index, (case, outcome) in enumerate(trials)
            if not outcome.error
            and any(compare(outcome.value, v) or matches(spec, outcome.value, v) for v in case.expected_values)
        }
        self.correct = {index for index in right_values if not trials[index][1].altered}
        self._distinctive = {i for i, (_, outcome) in enumerate(trials) if is_distinctive(outcome.value)}
        values = {json.dumps(outcome.value) for _, outcome in trials if not outcome.error}
        # Many combinations of mistakes give the same few values.
        self._is_nearly_constant = len(values) <= 3 and len({json.dumps(c.expected_values) for c, _ in trials}) > 4
        self._changed: dict[str, set[int]] = {name: set() for name in spec.mistakes}
        self._matched: dict[str, set[int]] = {name: set() for name in spec.mistakes}
        self._pairs: dict[tuple[str, ...], dict[int, bool]] = {}
        self._alternative_counts: Counter[str] = Counter()
        names = list(spec.mistakes)
        for index, (case, outcome) in enumerate(trials):
            for name, known in case.mistake_outcomes.items():
                self._changed[name].add(index)
                self._alternative_counts[name] += len(known) - 1
                if self._behaves_like(outcome, known):
                    self._matched[name].add(index)
            for key, known in case.pair_outcomes.items():
                pair = tuple(sorted(names[int(position)] for position in key.split("+")))
                self._pairs.setdefault(pair, {})[index] = self._behaves_like(outcome, known)
        # A conditional criterion stands for any mistake in its rule: it matches every failure of its cases.
        self._criteria = {c["name"]: c for c in spec.criteria if c["conditional"] and c["hint"]}
        for name in self._criteria:
            self._changed[name] = {index for index, (case, _) in enumerate(trials) if name in case.criteria}
            self._matched[name] = self._changed[name] - self.correct

    def find_complete(self, max_size: int, with_criteria: bool, is_combined: bool = False) -> Explanation | None:
        candidates = self._list_candidates(with_criteria)
        for size in range(min(max_size, 1 if self._is_nearly_constant else MAX_MISTAKES) + 1):
            fits = {
                names: predicted
                for names in combinations(candidates, size)
                if (predicted := self._predict(names)) is not None
            }
            if fits:
                # A mistake with fewer alternative outcomes is the more specific explanation.
                ranks = {names: (len(fits[names]), -sum(self._alternative_counts[n] for n in names)) for names in fits}
                tied = [names for names in fits if ranks[names] == max(ranks.values())]
                shared = [name for name in tied[0] if all(name in names for names in tied)]
                shared.sort(key=lambda name: -len(self._changed[name]))
                unnamed = min(math.prod(self._get_credit(n) for n in names if n not in shared) for names in tied)
                findings = [self._create_finding(name, is_combined or size > 1) for name in shared]
                return Explanation(findings, True, fits[tied[0]], unnamed)
        return None

    def is_unnamed_stub(self) -> bool:
        stubs = [name for name in self._spec.mistakes if name not in self._spec.hints]
        return any(self._predict((name,)) is not None for name in stubs)

    def find_partial(self) -> Explanation:
        """The mistakes that stand on their own evidence, although something else is wrong too."""
        found: list[str] = []
        signatures = [_get_failure_signature(outcome) for _, outcome in self._trials]
        for name in self._list_candidates(with_criteria=False):
            matched, changed = self._matched[name] - self.correct, self._changed[name]
            if self._get_credit(name) <= Severity.TRIVIAL:
                continue
            rivals = [other for other in self._spec.hints if other != name and matched <= self._matched[other]]
            if any(self._matched[other] > self._matched[name] or self._changed[other] <= changed for other in rivals):
                continue
            witnesses = matched.difference(*(self._matched[other] for other in found))
            # A crash, None or NaN counts if it occurs on exactly the cases where the mistake causes it.
            kinds = {signatures[index] for index in matched}
            is_confined = (
                matched == changed
                and "" not in kinds
                and sum(signature in kinds for signature in signatures) == len(matched) <= len(signatures) // 2
            )
            if witnesses and (is_confined or self._has_value_evidence(name, witnesses, signatures)):
                found.append(name)
        predicted = self.correct.union(*(self._matched[name] for name in found))
        return Explanation([self._create_finding(name, True) for name in found], False, predicted)

    def _has_value_evidence(self, name: str, witnesses: set[int], signatures: list[str]) -> bool:
        """A different value on an ordinary case suggests a similar mistake, rather than this one and another."""
        wrong_values = {i for i, signature in enumerate(signatures) if not signature and i not in self.correct}
        contradictions = (self._changed[name] - self._matched[name]) & wrong_values
        if any(not self._trials[i][0].criteria for i in contradictions) or 3 * len(contradictions) > len(witnesses):
            return False
        strong = {json.dumps(self._trials[i][1].value) for i in witnesses if self._is_strong(i)}
        # Classes, column names and small trees often coincide, unless the answer is right on most other cases.
        is_isolated = self._matched[name] == self._changed[name] and len(wrong_values - self._changed[name]) <= 1
        return len(strong) >= 2 or (is_isolated and len(witnesses & wrong_values) >= 2)

    def _is_confirmed(self, pair: tuple[str, ...]) -> bool:
        results = self._pairs.get(pair, {})
        alone = self._matched[pair[0]] | self._matched[pair[1]]
        return all(results.values()) and sum(self._is_strong(index) and index not in alone for index in results) >= 2

    def _is_strong(self, index: int) -> bool:
        return index in self._distinctive and not is_tree(self._trials[index][1].value)

    def _are_exclusive(self, first: str, second: str) -> bool:
        """Whether two mistakes are alternatives, so that an answer resembling each in turn has neither."""
        if first in self._criteria or second in self._criteria:
            return False
        if min(self._get_credit(first), self._get_credit(second)) <= Severity.TRIVIAL:
            return True
        joint = self._pairs.get((min(first, second), max(first, second)), {})
        shared = {
            index
            for index in self._changed[first] & self._changed[second]
            if not joint.get(index) and not _get_failure_signature(self._trials[index][1])
        }
        only_first, only_second = (
            shared & self._matched[a] - self._matched[b] for a, b in permutations((first, second))
        )
        return bool(only_first and only_second)

    def _behaves_like(self, outcome: Outcome, known_outcomes: list[dict[str, Any]]) -> bool:
        return any(
            outcome.error == known.get("error", "")
            and outcome.altered == known.get("altered", [])
            and (outcome.error or self._compare(outcome.value, known.get("value")))
            for known in known_outcomes
        )

    def _list_candidates(self, with_criteria: bool) -> list[str]:
        """The mistakes that some failure suggests, with the best supported first."""
        support = Counter({name: len(self._matched[name] - self.correct) for name in self._spec.hints})
        for pair, results in self._pairs.items():
            support.update(dict.fromkeys(pair, 2 * sum(results.values()) if all(results.values()) else 0))
        # An answer that is right where a mistake is wrong does not have it, unless another mistake cancels it.
        names = [
            name
            for name, count in support.most_common()
            if count and 4 * len(self._changed[name] & self.correct - self._matched[name]) <= len(self._changed[name])
        ]
        criteria = [name for name in self._criteria if 0 < 3 * len(self._changed[name]) <= 4 * len(self._matched[name])]
        return names[:MAX_CANDIDATES] + (criteria if with_criteria else [])

    def _predict(self, names: tuple[str, ...]) -> set[int] | None:
        """The trials that `names` predict exactly, or None if a trial refutes them or a member lacks evidence."""
        if any(self._are_exclusive(*pair) for pair in combinations(names, 2)):
            return None
        predicted: set[int] = set()
        witnesses: dict[str, set[int]] = {name: set() for name in names}
        undecided: Counter[str] = Counter()
        # Once a pair is confirmed, one member may change a case that it leaves unchanged alone.
        confirmed = {name for pair in combinations(sorted(names), 2) if self._is_confirmed(pair) for name in pair}
        for index in range(len(self._trials)):
            active = [name for name in names if index in self._changed[name] and name not in self._criteria]
            matching = [name for name in active if index in self._matched[name]]
            joint = self._pairs.get(tuple(sorted(active)), {}).get(index)
            if joint is False:
                matching = []
            if matching or joint or (not active and index in self.correct):
                predicted.add(index)
                if index not in self.correct and len(matching) <= 1:
                    for name in matching or active:
                        witnesses[name].add(index)
            elif len(active) > 1 and joint is None:
                undecided.update(active)
            elif rules := [name for name in names if name in self._criteria and index in self._matched[name]]:
                if len(rules) == 1:
                    witnesses[rules[0]].add(index)
            elif joint is None and confirmed.intersection(active) and not self._trials[index][1].error:
                undecided.update(active)
            else:
                return None
        for name, indexes in witnesses.items():
            if not indexes:
                return None
            if name in self._criteria:
                # The criterion must be what distinguishes the failures from several other cases.
                if len(predicted - self._changed[name]) < 3 or 2 * len(indexes) < len(self._changed[name]):
                    return None
            elif undecided[name] > self._weigh_witnesses(indexes, names):
                return None
        return predicted

    def _weigh_witnesses(self, indexes: set[int], names: tuple[str, ...]) -> float:
        """How many undecided trials the witnesses outweigh. One that another mistake would also give counts little."""
        total = 0.0
        for index in indexes:
            is_unique = not any(index in self._matched[other] for other in self._spec.hints if other not in names)
            total += (8 if self._is_strong(index) else 2 if index in self._distinctive else 1) if is_unique else 0.5
        return total

    def _get_credit(self, name: str) -> float:
        if name in self._criteria:
            is_rare = 4 * len(self._changed[name]) <= len(self._trials)
            return (Severity.MINOR if is_rare else Severity.MODERATE).value
        return self._spec.mistakes[name]["credit"]

    def _create_finding(self, name: str, is_combined: bool) -> Finding:
        if name in self._criteria:
            return Finding(name, self._criteria[name]["hint"], self._get_credit(name), names_cause=False)
        record = self._spec.mistakes[name]
        hint = (is_combined and record["partial_hint"]) or self._spec.hints[name]
        return Finding(name, hint, record["credit"], record["family"])


def _get_failure_signature(outcome: Outcome) -> str:
    """The kind of an outcome that is no computed value, or ""."""
    text = json.dumps(outcome.value)
    return outcome.error or ",".join(outcome.altered) or next((k for k in ("null", "NaN") if text == k), "")
