"""Reuses what running a student's code found, under keys that hold no points and no prose."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.grading.lesson_executor import ExerciseResult, grade_lesson, is_stateless
from autograder.grading.program import Program
from autograder.grading.reference_client import ReferenceSolutions
from autograder.io.digest import compute_digest
from autograder.sandbox.host.pool import WorkerPool
from melon.checking.grading import Verdict
from melon.checking.spec import Spec


def compute_key(*inputs: object) -> str:
    return compute_digest(repr(inputs).encode("utf-8", "replace"))


@dataclass
class ExecutionCache:
    """One student's JSON records. Only `current` is saved, so an entry that a run does not use is dropped."""

    previous: Mapping[str, Any] = field(default_factory=dict)
    current: dict[str, Any] = field(default_factory=dict)

    def get_record(self, key: str) -> Any:
        return self.current.get(key) or self.previous.get(key)

    def get_or_compute(self, key: str, compute: Callable[[], Any]) -> Any:
        self.current[key] = self.get_record(key) or compute()
        return self.current[key]


class CachingLessonGrader:
    """Judges only the exercises whose inputs differ from the cached run of the same program."""

    def __init__(self, pool: WorkerPool, specs: list[Spec], solutions: ReferenceSolutions) -> None:
        self._pool, self._specs, self._solutions = pool, specs, solutions
        # A fingerprint covers the whole file that defines the exercise, with the cases of the others.
        self._spec_keys = {spec.name: compute_key(replace(spec, fingerprint="")) for spec in specs}
        self._lesson_key = compute_key(self._spec_keys, solutions.sources)

    def grade_program(
        self, program: Program, files: Mapping[str, Path], environment_key: str, cache: ExecutionCache
    ) -> list[ExerciseResult]:
        """`environment_key` covers the content of `files`, the setup code, the grader and the installed packages."""
        record = cache.get_record(key := compute_key(environment_key, program)) or {"lesson": "", "exercises": {}}
        cached = {name: ExerciseResult.from_record(result) for name, result in record["exercises"].items()}
        if record["lesson"] == self._lesson_key:
            cache.current[key] = record
            return list(cached.values())
        results = self._grade_changed_exercises(program, files, cached) or grade_lesson(
            self._pool, program, files, self._specs, self._solutions
        )
        verdicts = [result.verdict for result in results]
        records = {
            self._compute_exercise_key(spec, verdicts[:index]): results[index].to_record()
            for index, spec in enumerate(self._specs)
        }
        cache.current[key] = {"lesson": self._lesson_key, "exercises": records}
        return results

    def _grade_changed_exercises(
        self, program: Program, files: Mapping[str, Path], cached: dict[str, ExerciseResult]
    ) -> list[ExerciseResult] | None:
        """None if judging one exercise of `program` can affect another, so that all must be judged in one run."""
        if not cached or not all(result.is_independent for result in cached.values()):
            return None
        if not is_stateless(self._pool, program, files, self._specs, self._solutions):
            return None

        def find_cached(spec: Spec, earlier_verdicts: list[Verdict]) -> ExerciseResult | None:
            return cached.get(self._compute_exercise_key(spec, earlier_verdicts))

        results = grade_lesson(self._pool, program, files, self._specs, self._solutions, find_cached)
        return results if all(result.is_independent for result in results) else None

    def _compute_exercise_key(self, spec: Spec, earlier_verdicts: list[Verdict]) -> str:
        """An earlier function that failed is substituted, and its mistakes are not charged in full again."""
        failures = [(verdict.name, verdict.families) for verdict in earlier_verdicts if not verdict.passed]
        return compute_key(self._spec_keys[spec.name], failures, failures and self._solutions.sources)
