"""Looks up exercises: the built-in ones in helpers/lessons/, and those that a teacher added."""

import functools
import importlib
import importlib.util
import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping

import helpers.lessons
from helpers.exercise import Answer, Exercise

# Correct answers written independently of the reference solutions, for simulated students and for tests.
STYLES = ("with_lists", "with_numpy", "with_pandas")


class ExerciseRegistry:
    def __init__(self, custom_loaders: Mapping[str, Callable[[], Iterable[Exercise]]] | None = None) -> None:
        """`custom_loaders` maps a lesson to the function that returns the teacher's exercises for it."""
        self._custom_loaders = {lesson: functools.cache(load) for lesson, load in (custom_loaders or {}).items()}

    def get_exercise(self, reference: str) -> Exercise:
        """`reference` is "LESSON/FUNCTION". A teacher's exercise replaces the built-in one of the same name."""
        lesson, _, name = reference.partition("/")
        exercises = get_built_in_exercises(lesson) | self._get_custom_exercises(lesson)
        if name not in exercises:
            raise LookupError(
                f'{lesson} has no exercise {name}. Define it in exercises/{lesson}.py, or write "LESSON/{name}".'
            )
        return exercises[name]

    def get_solution(self, name: str) -> Answer:
        """The reference solution of the exercise called `name` in any lesson, the teacher's first."""
        for lesson in self._custom_loaders:
            if exercise := self._get_custom_exercises(lesson).get(name):
                return exercise.answer
        for module in pkgutil.iter_modules(helpers.lessons.__path__, "helpers.lessons."):
            if exercise := _import_exercises(module.name).get(name):
                return exercise.answer
        raise LookupError(f"Function({name!r}) names no exercise.")

    def _get_custom_exercises(self, lesson: str) -> dict[str, Exercise]:
        return {exercise.name: exercise for exercise in self._custom_loaders.get(lesson, tuple)()}


def get_built_in_exercises(lesson: str) -> dict[str, Exercise]:
    """Empty for a lesson without a number, so that a teacher's my-entropy is not taken for 01-entropy."""
    package = _get_lesson_package(lesson)
    is_built_in = re.fullmatch(r"\d+-[a-z].*", lesson) and importlib.util.find_spec(package)
    return _import_exercises(package) if is_built_in else {}


def get_styled_solution(reference: str, style: str) -> Answer:
    lesson, _, name = reference.partition("/")
    answer: Answer = getattr(importlib.import_module(f"{_get_lesson_package(lesson)}.styles.{style}"), name)
    return answer


def _get_lesson_package(lesson: str) -> str:
    """02-gain-ratio is helpers.lessons.gain_ratio."""
    return "helpers.lessons." + lesson.partition("-")[2].replace("-", "_").replace(".", "_")


@functools.cache
def _import_exercises(package: str) -> dict[str, Exercise]:
    importlib.import_module(f"{package}.mistakes")
    importlib.import_module(f"{package}.criteria")
    return {exercise.name: exercise for exercise in importlib.import_module(f"{package}.cases").EXERCISES}
