"""What must hold for every exercise. XIGUA_SEEDS sets how many course seeds the right answers face."""

import functools
import os
import random
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from autograder.authoring.lesson import read_lesson
from autograder.storage.cases import load_public_spec
from autograder.storage.course import Course
from helpers.compiler.compiler import ExerciseCompiler
from helpers.compiler.disguise import iterate_disguises, list_disguisable_cases
from helpers.compiler.registry import STYLES, ExerciseRegistry, get_styled_solution
from helpers.compiler.sources import render_cell, render_source
from helpers.exercise import DEFAULT_CRITERIA
from melon.checking.calling import call_all
from melon.checking.grading import grade_exercise, is_correct

ROOT = Path(__file__).parents[2]
CELLS = {lesson: read_lesson(Course(ROOT), lesson).cells for lesson in Course(ROOT).list_lessons()}
EXERCISES = [
    f"{lesson}/{cell.metadata.exercise}"
    for lesson, cells in CELLS.items()
    for cell in cells
    if "exercise" in cell.metadata and "/" not in cell.metadata.exercise  # the labs reuse these
]
SEEDS = [f"seed-{number}" for number in range(int(os.environ.get("XIGUA_SEEDS", "1")))]

pytestmark = pytest.mark.parametrize("reference", EXERCISES)
load_cached_public_spec = functools.cache(lambda reference: load_public_spec(Course(ROOT), reference))


@functools.cache
def load_spec_with_hidden_cases(reference, seed):
    exercise, spec = ExerciseRegistry().get_exercise(reference), load_cached_public_spec(reference)
    hidden = islice(ExerciseCompiler(exercise).generate_cases(spec, seed), exercise.hidden)
    # The public cases are the same for every seed.
    return replace(spec, cases=[*(spec.cases if seed == SEEDS[0] else []), *hidden])


@functools.cache
def load_spec_with_every_disguise(reference):
    """Every case that some seed could derive from a public one, shown as public so that a failure is explained."""
    compiler, spec = ExerciseCompiler(ExerciseRegistry().get_exercise(reference)), load_cached_public_spec(reference)
    cases = [
        replace(case, group="edge", title=source.title)
        for source in list_disguisable_cases(spec)
        for args in iterate_disguises(source.args, random.Random(0))
        if args != source.args and (case := compiler.solve_disguise(spec, args))
    ]
    return replace(spec, cases=[spec.cases[0], *cases])


def build_namespace_up_to(reference, source):
    """The names a student has on reaching the exercise, with `source(reference)` in each answer cell."""
    lesson = reference.partition("/")[0]
    namespace = {}
    for cell in CELLS[lesson]:
        if "setup" in cell.metadata:
            exec(cell.source.replace("melon.Checker(", "("), namespace)
        elif current := cell.metadata.get("carry") or (
            "exercise" in cell.metadata and f"{lesson}/{cell.metadata.exercise}"
        ):
            exec(source(current), namespace)
            if current == reference:
                return namespace
    raise LookupError(reference)


def render_reference(reference):
    return render_source(ExerciseRegistry().get_exercise(reference).answer)


def grade_in_namespace(spec, namespace):
    random.seed(0)
    np.random.seed(0)
    return grade_exercise(spec, lambda spec, inputs, _: call_all(namespace, spec, inputs))


@pytest.mark.parametrize("style", STYLES)
def test_right_answers_in_other_styles_earn_full_points(reference, style):
    options = [cell.metadata for cell in CELLS[reference.partition("/")[0]]]
    in_lesson = {(metadata.get("carry") or metadata.get("exercise", "")).rpartition("/")[2] for metadata in options}

    def source(current):
        return render_cell(get_styled_solution(current, style), in_lesson)

    namespace = build_namespace_up_to(reference, source)
    for seed in SEEDS:
        verdict = grade_in_namespace(load_spec_with_hidden_cases(reference, seed), namespace)
        assert verdict.passed, (seed, verdict.diagnosis)
    if len(SEEDS) > 1:
        verdict = grade_in_namespace(load_spec_with_every_disguise(reference), namespace)
        assert verdict.passed, verdict.diagnosis


def test_every_mistake_fails_a_public_case_however_it_breaks_ties(reference):
    exercise, spec = ExerciseRegistry().get_exercise(reference), load_cached_public_spec(reference)
    compiler = ExerciseCompiler(exercise)

    def always_fails(mistake, case):
        if mistake.hint and mistake.name not in case.mistake_outcomes:
            return False
        return not any(is_correct(spec, case, o) for o in compiler.run_mistake(spec, case, mistake))

    assert exercise.mistakes
    missed = [m.name for m in exercise.mistakes if not any(always_fails(m, case) for case in spec.cases)]
    assert not missed


def test_named_mistakes_are_told_apart_and_get_their_own_hint(reference):
    exercise, spec = ExerciseRegistry().get_exercise(reference), load_cached_public_spec(reference)
    namespace = build_namespace_up_to(reference, render_reference)
    named, expected = {}, {mistake.name: [mistake.name] if mistake.hint else [] for mistake in exercise.mistakes}
    for mistake in exercise.mistakes:
        exec(render_source(exercise.answer, mistake.edit), namespace)
        named[mistake.name] = [name for name in grade_in_namespace(spec, namespace).mistakes if name in spec.hints]
    assert named == expected
    assert len(set(spec.hints.values())) == len(spec.hints)


def test_no_named_mistake_is_just_a_crash(reference):
    spec = load_cached_public_spec(reference)
    for name in spec.hints:
        assert not all("error" in case.mistake_outcomes.get(name, [{}])[0] for case in spec.cases), name


def test_an_exercise_has_two_to_six_criteria_of_its_own(reference):
    assert ExerciseRegistry().get_exercise(reference).criteria is not DEFAULT_CRITERIA
    assert 2 <= len(load_cached_public_spec(reference).criteria) <= 6
