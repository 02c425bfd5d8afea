"""Turns an exercise into data: inputs, every right result, and what each known mistake does."""

import contextlib
import functools
import hashlib
import inspect
import json
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import combinations, islice
from random import Random
from typing import Any

from helpers.compiler.criteria import build_criterion_records, list_case_criteria
from helpers.compiler.disguise import iterate_disguises, list_disguisable_cases
from helpers.compiler.learners import create_learner_case, generalise_outcome
from helpers.compiler.memoization import ResultCache
from helpers.compiler.registry import ExerciseRegistry
from helpers.compiler.sources import (
    build_namespace,
    collect_dependencies,
    compile_source,
    list_read_parameters,
    render_combination,
    render_source,
)
from helpers.compiler.ties import enumerate_outcomes
from helpers.errors import ExerciseError
from helpers.exercise import GENERATED_TITLE, Example, Exercise, LearnerExercise, Mistake
from melon.checking.calling import MAX_RECURSION_DEPTH, Namespace
from melon.checking.compare import has_tag, is_correct, is_tree
from melon.checking.matching import is_distinctive
from melon.checking.rules import RULES
from melon.checking.serialization import JsonValue, decode, encode
from melon.checking.spec import HIDDEN, RECURSION, SPARE, Case, ErrorKind, MistakeRecord, Outcome, Severity, Spec
from melon.checking.timeout import iterate_with_timeout

PRACTICE_CASES = 2
SPARE_CASES = 4
MAX_DRAWS = 400
MAX_FORKS = 600
# Listing only some of a mistake's ties can lose a hint, but never a point.
MAX_MISTAKE_FORKS = 12
# Stack frames, of which pandas needs about 60. Mistakes that recurse without end are slow to compile.
MAX_MISTAKE_DEPTH = 120
MAX_CALL_SECONDS = 20
# On how many cases each pair of mistakes is run.
PUBLIC_PAIR_CASES = 4
HIDDEN_PAIR_CASES = 1
# Characters of JSON that the public results of one pair may add to checks.json.
MAX_PAIR_SIZE = 500
# How many sets of hidden cases are drawn in search of one that every stub fails at least twice.
MAX_HIDDEN_SETS = 4
MIN_STUB_FAILURES = 2
# How many further sets are searched for cases that expose the mistakes which the hidden cases miss.
MAX_EXTRA_SETS = 4


def compute_fingerprint(exercise: Exercise) -> str:
    """Changes whenever the compiled exercise may."""
    parts = [
        [render_source(answer) for answer in collect_dependencies(*exercise.called_answers)],
        "".join(inspect.findsource(exercise.generate)[0]),
        _encode_examples(exercise.examples),
        [vars(mistake) for mistake in exercise.mistakes],
        [value for option in fields(exercise) if not callable(value := getattr(exercise, option.name))],
        [
            [c.name, c.weight, c.part, c.hint, "".join(inspect.findsource(c.when)[0]) if callable(c.when) else c.when]
            for c in exercise.criteria
        ],
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


@functools.lru_cache(maxsize=128)
def _encode_examples(list_examples: Callable[[], Sequence[Example]]) -> list[JsonValue]:
    """Some examples are trees, which are slow to grow."""
    return [encode(example.args) for example in list_examples()]


@dataclass(frozen=True)
class ExerciseCompiler:
    exercise: Exercise
    # Resolves the arguments that are functions.
    registry: ExerciseRegistry = field(default_factory=ExerciseRegistry)
    # By the name of a function that the exercise calls.
    _result_caches: dict[str, ResultCache] = field(default_factory=dict, init=False, repr=False, compare=False)

    def compile_public_spec(self) -> Spec:
        """What ships with the notebook. It is the same in every course directory."""
        spec = Spec(
            name=self.exercise.name,
            parameters=list(inspect.signature(self.exercise.answer).parameters),
            tolerance=list(self.exercise.tolerance)
            if isinstance(self.exercise.tolerance, tuple)
            else self.exercise.tolerance,
            unordered=self.exercise.unordered,
            may_alter=list(self.exercise.may_alter),
            without=list(self.exercise.without),
            hints={mistake.name: mistake.hint for mistake in self.exercise.mistakes if mistake.hint},
            fingerprint=compute_fingerprint(self.exercise),
            rules=list(self.exercise.rules),
            required_parameters=[
                name for name in list_read_parameters(self.exercise.answer) if name not in self.exercise.optional
            ],
        )
        if isinstance(self.exercise, LearnerExercise):
            spec.predictor, spec.parameters = self.exercise.predictor.__name__, [*spec.parameters, "X_test"]
        if unknown := set(spec.rules) - set(RULES):
            raise ExerciseError(f"{spec.name}: unknown rules {sorted(unknown)}. The rules are {', '.join(RULES)}.")
        for example in sorted(self.exercise.examples(), key=lambda example: example.group != "book"):
            case = self.solve_example(spec, example, MAX_FORKS)
            if case is None:
                raise ExerciseError(f"{self.exercise.name}: “{example.title}” has too many ties to list.")
            spec.cases.append(case)
        if {case.group for case in spec.cases} != {"book", "edge"}:
            raise ExerciseError(f"{self.exercise.name} needs at least one book case and one edge case.")
        practice = islice(self.generate_cases(spec, "public"), PRACTICE_CASES)
        spec.cases += [replace(case, group="edge") for case in practice]
        self._annotate_cases(spec, spec.cases)
        spec.mistakes = {
            mistake.name: _build_mistake_record(spec, mistake) for mistake in self._list_compiled_mistakes()
        }
        spec.criteria = build_criterion_records(self.exercise, spec)
        self._add_pair_outcomes(spec, spec.cases[::-1], PUBLIC_PAIR_CASES, MAX_PAIR_SIZE)
        return spec

    def compile_full_spec(self, public: Spec, seed: str) -> Spec:
        """The public cases, then the hidden and spare ones that the course directory's seed gives."""
        for attempt in range(MAX_HIDDEN_SETS):
            drawn = self.generate_cases(public, f"{seed}/{attempt}" if attempt else seed)
            hidden = list(islice(drawn, self.exercise.hidden))
            if self._rejects_stubs(public, hidden):
                break
        self._annotate_cases(public, hidden)
        self._add_pair_outcomes(public, sorted(hidden, key=lambda case: len(json.dumps(case.args))), HIDDEN_PAIR_CASES)
        spares = [replace(case, group=SPARE) for case in islice(drawn, SPARE_CASES)]
        derived = self.derive_missing_cases(public, hidden, seed)
        return replace(public, cases=[*public.cases, *derived, *hidden, *spares])

    def _rejects_stubs(self, spec: Spec, cases: list[Case]) -> bool:
        """A stub that passes the drawn cases by luck would leave a nearly right answer without evidence of its work."""
        for mistake in self._list_compiled_mistakes():
            if spec.mistakes[mistake.name]["credit"] <= Severity.TRIVIAL:
                failed = (case for case in cases if self._find_failing_outcomes(spec, case, mistake))
                if len(list(islice(failed, MIN_STUB_FAILURES))) < min(MIN_STUB_FAILURES, len(cases)):
                    return False
        return True

    def derive_missing_cases(self, spec: Spec, hidden: list[Case], seed: str) -> list[Case]:
        """Disguised edge cases for the mistakes and criteria that no case of `hidden` exercises.

        Only a built-in exercise is known to accept renamed values and repeated rows.
        """
        if not self.exercise.is_built_in:
            return []

        def list_covered(case: Case) -> set[str]:
            # A mistake that often raises also needs a case where it returns, as evidence for its credit.
            returning = [name for name in spec.mistakes if "error" not in case.mistake_outcomes.get(name, [{}])[0]]
            evidence = [f"{name} returns" for name in returning if is_distinctive(case.expected_values[0])]
            return {*case.mistake_outcomes, *case.criteria, *evidence}

        rng, derived = Random(f"{seed}/{spec.name}/derived"), []
        covered: set[str] = set().union(*map(list_covered, hidden))
        seen = {json.dumps(case.args) for case in [*spec.cases, *hidden]}
        sources = list_disguisable_cases(spec)
        while sources:
            source = max(sources, key=lambda case: len(list_covered(case) - covered))
            sources.remove(source)
            for args in iterate_disguises(source.args, rng) if list_covered(source) - covered else ():
                if json.dumps(args) in seen or not (case := self.solve_disguise(spec, args)):
                    continue
                self._annotate_cases(spec, [case])
                if list_covered(case) - covered:
                    covered |= list_covered(case)
                    derived.append(replace(case, is_derived=True))
                    break
        # Some public cases cannot be disguised. Further random cases then replace them, but none is an empty input.
        drawable = [case for case in spec.cases if not all(has_tag(a, "series") and not a["series"] for a in case.args)]
        missing = {name for case in drawable for name in case.mistake_outcomes} - covered
        mistakes = [mistake for mistake in self._list_compiled_mistakes() if mistake.name in missing]
        draws = (
            case for number in range(MAX_EXTRA_SETS) for case in self.generate_cases(spec, f"{seed}/extra-{number}")
        )
        while mistakes and (case := next(draws, None)):
            if any(self._find_failing_outcomes(spec, case, mistake) for mistake in mistakes):
                self._annotate_cases(spec, [case])
                mistakes = [mistake for mistake in mistakes if mistake.name not in case.mistake_outcomes]
                derived.append(case)
        return derived

    def solve_disguise(self, spec: Spec, args: list[JsonValue]) -> Case | None:
        try:
            return self.solve_example(spec, Example(HIDDEN, GENERATED_TITLE, tuple(decode(args))), MAX_FORKS)
        except ExerciseError:  # `args` are outside the exercise's contract
            return None

    def generate_cases(self, spec: Spec, seed: str) -> Iterator[Case]:
        rng = Random(f"{seed}/{self.exercise.name}")
        seen = {json.dumps(case.args) for case in spec.cases}
        for case_index in range(self.exercise.hidden + SPARE_CASES):
            for _ in range(MAX_DRAWS):
                example = self.exercise.generate(rng, case_index)
                case = example and self.solve_example(spec, example, self.exercise.max_right)
                if case and json.dumps(case.args) not in seen:
                    seen.add(json.dumps(case.args))
                    yield case
                    break
            else:
                raise ExerciseError(f"{self.exercise.name}: no usable case in {MAX_DRAWS} draws.")

    def solve_example(self, spec: Spec, example: Example, max_forks: int) -> Case | None:
        """The case with every right result, or None if it forks too often."""
        if isinstance(self.exercise, LearnerExercise):
            return self._solve_learner_example(spec, create_learner_case(self.exercise, example))
        case = Case(example.title, example.group, encode(example.args), [])
        outcomes = self._run_case(
            f"The reference solution {self.exercise.name}", self.build_case_namespace(case), spec, case
        )
        for explored, (outcome, unexplored) in enumerate(outcomes, 1):
            if outcome.error or outcome.altered:
                raise ExerciseError(
                    f"The reference solution {self.exercise.name} fails on “{example.title}”: {outcome}"
                )
            if explored + unexplored > max_forks:
                return None
            if (value := _round_floats(outcome.value)) not in case.expected_values:
                case.expected_values.append(value)
        return case

    def _solve_learner_example(self, spec: Spec, case: Case) -> Case | None:
        """None for a generated case on which the reference solution misses the accuracy bar."""
        description = f"The reference solution {spec.name}"
        outcome, _ = next(self._run_case(description, self.build_case_namespace(case), spec, case))
        if is_correct(spec, case, outcome):
            return case
        if outcome.error or case.group != HIDDEN:
            raise ExerciseError(f"{description} fails or misses min_accuracy on “{case.title}”: {outcome}")
        return None

    def run_mistake(self, spec: Spec, case: Case, mistake: Mistake) -> list[Outcome]:
        return self._run_variant(spec, case, mistake.name, render_source(self.exercise.answer, mistake.edit))

    def _find_failing_outcomes(self, spec: Spec, case: Case, mistake: Mistake) -> list[Outcome]:
        """All outcomes of `mistake` on `case` if any is wrong, and otherwise none."""
        outcomes = self.run_mistake(spec, case, mistake)
        return [] if all(is_correct(spec, case, outcome) for outcome in outcomes) else outcomes

    def _run_variant(self, spec: Spec, case: Case, name: str, source: str) -> list[Outcome]:
        namespace = self.build_case_namespace(case)
        exec(compile_source(source), namespace)
        outcomes = self._run_case(
            f"The mistake {name} in {self.exercise.name}", namespace, spec, case, MAX_MISTAKE_DEPTH
        )
        if spec.predictor:  # its ties are not followed
            return [generalise_outcome(case, next(outcomes)[0])]
        return [outcome for outcome, _ in islice(outcomes, MAX_MISTAKE_FORKS)]

    def _run_case(
        self, description: str, namespace: Namespace, spec: Spec, case: Case, max_depth: int = MAX_RECURSION_DEPTH
    ) -> Iterator[tuple[Outcome, int]]:
        """An interrupted call comes back as an outcome, which must not be stored as what the code does."""
        started, outcomes = (
            time.monotonic(),
            enumerate_outcomes(namespace, spec, case.args, self.exercise.settled, self._result_caches, max_depth),
        )
        for outcome, unexplored in iterate_with_timeout(outcomes, MAX_CALL_SECONDS):
            if outcome.error == ErrorKind.TIMEOUT and outcome.message != RECURSION:
                if time.monotonic() - started < MAX_CALL_SECONDS:
                    raise KeyboardInterrupt
                raise ExerciseError(f"{description} does not end within {MAX_CALL_SECONDS} s on “{case.title}”.")
            yield outcome, unexplored

    def _list_compiled_mistakes(self) -> list[Mistake]:
        return [mistake for mistake in self.exercise.mistakes if mistake.hint or mistake.severity is Severity.TRIVIAL]

    def _annotate_cases(self, spec: Spec, cases: list[Case]) -> None:
        for case in cases:
            for mistake in self._list_compiled_mistakes():
                if outcomes := self._find_failing_outcomes(spec, case, mistake):
                    case.mistake_outcomes[mistake.name] = _describe_behaviours(outcomes)
            case.criteria = list_case_criteria(self.exercise, case)

    def _add_pair_outcomes(self, spec: Spec, cases: list[Case], case_count: int, max_size: float = math.inf) -> None:
        """Runs each pair of mistakes on the first `case_count` cases where both return a wrong value.

        Trees are left out: they are slow to grow and large to store, and their fields are matched separately.
        """
        if spec.predictor or is_tree(cases[0].expected_values[0]):
            return
        edits = {mistake.name: mistake.edit for mistake in self.exercise.mistakes}
        names = [(i, name) for i, name in enumerate(spec.mistakes) if spec.mistakes[name]["credit"] > Severity.TRIVIAL]
        for (i, first), (j, second) in combinations(names, 2):
            shared, total_size = [], 0
            for case in cases:
                if all("value" in case.mistake_outcomes.get(name, [{}])[0] for name in (first, second)):
                    size = len(json.dumps(case.expected_values[0], ensure_ascii=False))
                    if total_size + size <= max_size:
                        shared.append(case)
                        total_size += size
            if not shared or not (source := render_combination(self.exercise.answer, [edits[first], edits[second]])):
                continue
            with contextlib.suppress(ExerciseError):  # the two edits together do not end
                for case in shared[:case_count]:
                    outcomes = self._run_variant(spec, case, f"{first}+{second}", source)
                    if not outcomes[0].error:  # merged text that fails says nothing about real code
                        case.pair_outcomes[f"{i}+{j}"] = _describe_behaviours(outcomes)

    def build_case_namespace(self, case: Case) -> Namespace:
        names = [arg["function"] for arg in case.args if isinstance(arg, dict) and "function" in arg]
        passed = [self.registry.get_solution(name) for name in names if not name.startswith("melon.")]
        answers = collect_dependencies(*passed, *self.exercise.called_answers)
        for answer in answers if self.exercise.is_built_in else ():  # a teacher's function may have side effects
            if self.exercise.answer not in collect_dependencies(answer):
                self._result_caches.setdefault(answer.__name__, {})
        return build_namespace(answers)


def _build_mistake_record(spec: Spec, mistake: Mistake) -> MistakeRecord:
    failure_count = sum(mistake.name in case.mistake_outcomes for case in spec.cases)
    default = Severity.MINOR if 4 * failure_count <= len(spec.cases) else Severity.MODERATE
    return {
        "credit": (mistake.severity or default).value,
        "family": mistake.family,
        "partial_hint": mistake.partial_hint,
    }


def _describe_behaviours(outcomes: list[Outcome]) -> list[dict[str, Any]]:
    return list({json.dumps(behaviour): behaviour for behaviour in map(_describe_behaviour, outcomes)}.values())


def _describe_behaviour(outcome: Outcome) -> dict[str, Any]:
    if outcome.error:
        return {"error": outcome.error}
    return {"value": _round_floats(outcome.value)} | ({"altered": outcome.altered} if outcome.altered else {})


def _round_floats(json_value: JsonValue) -> JsonValue:
    """Drops the last digits, which differ between machines, so that a build is byte-stable."""
    return json.loads(json.dumps(json_value), parse_float=lambda text: round(float(text), 10) + 0.0)
