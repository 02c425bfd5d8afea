"""The hidden call in a scoring cell, for when stock nbgrader runs the notebook in a real kernel."""

from collections.abc import Iterable, Sequence
from importlib.metadata import entry_points

from helpers.exercise import Answer
from melon.checking.calling import Namespace, call_all
from melon.checking.grading import Verdict, grade_exercises
from melon.checking.serialization import JsonValue
from melon.checking.spec import Outcome, Spec
from melon.checking.substitution import adapt_reference_solution

_verdicts: dict[str, Verdict] = {}


def score(namespace: Namespace, lesson: str, name: str, points: float) -> float:
    # Masters import this module, but only `autograder` reads a course directory, so it registers the loader.
    load_exercises = entry_points(group="xigua")["load_exercises"].load()
    exercises: dict[str, tuple[Spec, Answer]] = load_exercises(lesson)

    def call_function(spec: Spec, inputs: list[list[JsonValue]], failed_names: Sequence[str]) -> Iterable[Outcome]:
        substitutes = {failed: adapt_reference_solution(exercises[failed][1]) for failed in failed_names}
        return call_all(namespace, spec, inputs, substitutes)

    # Carried-over functions have no scoring cell, so they are graded here too.
    _verdicts.pop(name, None)
    for verdict in grade_exercises((spec for spec, _ in exercises.values()), call_function, _verdicts):
        _verdicts[verdict.name] = verdict
        if verdict.name == name:
            break
    return _verdicts[name].score(points)
