"""A course's exercises and their compiled cases, cached on disk because compiling runs every known mistake."""

import contextlib
import functools
import hashlib
import json
import runpy
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from autograder.io.atomic import write_atomically
from autograder.notebooks.cells import get_exercise_references, read_notebook
from autograder.startup import skip_unused_imports
from autograder.storage.course import Course
from autograder.storage.seed import load_or_create_seed
from helpers.compiler.compiler import ExerciseCompiler, compute_fingerprint
from helpers.compiler.registry import ExerciseRegistry
from helpers.exercise import Answer, Exercise
from melon.checking.spec import FORMAT, Spec
from melon.study.outline import Outline


def load_registry(course: Course) -> ExerciseRegistry:
    paths = course.list_exercise_files()
    return ExerciseRegistry({path.stem: functools.partial(_run_exercise_file, path) for path in paths})


def save_public_specs(course: Course, lesson: str, specs: list[Spec], outline: Outline) -> None:
    """One case to a line, so that a change reads well in a diff."""
    checks = {"format": FORMAT, "outline": vars(outline), "exercises": [spec.to_record() for spec in specs]}
    text = json.dumps(checks, ensure_ascii=False, separators=(",", ":"))
    text = text.replace(',{"title"', ',\n{"title"').replace(',{"name"', ',\n{"name"')
    write_atomically(course.get_checks_path(lesson), text + "\n")


def has_public_specs(course: Course, lesson: str, specs: list[Spec]) -> bool:
    path = course.get_checks_path(lesson)
    stored = _parse_checks(path.read_bytes())["exercises"] if path.exists() else []
    return [record["fingerprint"] for record in stored] == [spec.fingerprint for spec in specs]


def load_public_spec(course: Course, reference: str) -> Spec:
    return _CachedExercise(course, reference).load_public_spec()


def load_full_spec(course: Course, reference: str) -> Spec:
    return Spec.from_record(json.loads(_CachedExercise(course, reference).compile_full_spec().read_bytes()))


def compile_full_specs(course: Course, references: Iterable[str]) -> None:
    """Shares the work with any other process that is compiling the same exercises."""
    locked = []
    for exercise in (_CachedExercise(course, reference) for reference in references):
        try:
            exercise.compile_full_spec(blocking=False)
        except Timeout:
            locked.append(exercise)
    for exercise in locked:
        exercise.compile_full_spec()


class _CachedExercise:
    def __init__(self, course: Course, reference: str) -> None:
        self._course, self._lesson = course, reference.partition("/")[0]
        self._compiler = create_compiler(course, reference)
        self._name, self._fingerprint = self._compiler.exercise.name, compute_fingerprint(self._compiler.exercise)

    def load_public_spec(self) -> Spec:
        with contextlib.suppress(FileNotFoundError):
            checks = _parse_checks(self._course.get_checks_path(self._lesson).read_bytes())
            for record in checks["exercises"]:
                if (checks["format"], record["name"], record["fingerprint"]) == (FORMAT, self._name, self._fingerprint):
                    return Spec.from_record(record)
        return self._compiler.compile_public_spec()

    def compile_full_spec(self, blocking: bool = True) -> Path:
        """Returns the cache file. Unless `blocking`, raises `Timeout` if another process is writing it."""
        seed = load_or_create_seed(self._course)
        key = hashlib.sha256(f"{FORMAT}/{self._fingerprint}/{seed}".encode()).hexdigest()[:16]
        path = self._course.cases_directory / f"{self._name}-{key}.json"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")).acquire(blocking=blocking):
                if not path.exists():
                    spec = self._compiler.compile_full_spec(self.load_public_spec(), seed)
                    write_atomically(path, json.dumps(spec.to_record(), ensure_ascii=False))
        return path


@functools.lru_cache(maxsize=2)
def _parse_checks(content: bytes) -> Any:
    """A lesson's file is read once for each of its exercises, and may have a megabyte."""
    return json.loads(content)


def create_compiler(course: Course, reference: str) -> ExerciseCompiler:
    registry = load_registry(course)
    return ExerciseCompiler(registry.get_exercise(reference), registry)


@functools.cache
def load_kernel_exercises(lesson: str) -> dict[str, tuple[Spec, Answer]]:
    """The entry point of `helpers.kernel`: each spec and reference solution, for the course around the kernel."""
    skip_unused_imports()
    course = Course.find_root(Path.cwd())
    registry = load_registry(course)
    references = get_exercise_references(read_notebook(course.get_lesson_notebook_path(lesson))["cells"])
    return {
        name: (load_full_spec(course, reference), registry.get_exercise(reference).answer)
        for name, reference in references.items()
    }


def _run_exercise_file(path: Path) -> list[Exercise]:
    return list(runpy.run_path(str(path), run_name="exercises")["EXERCISES"])
