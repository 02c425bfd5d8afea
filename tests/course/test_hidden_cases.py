"""A course's seed keeps giving the same hidden cases, whichever process compiles them."""

import json
import shutil
import time

import pytest

from autograder.authoring.precompile import precompile_cases
from autograder.commands.release import release_assignment
from autograder.io.digest import compute_digest
from autograder.storage.cases import create_compiler, load_public_spec
from autograder.storage.course import Course
from helpers.compiler.compiler import ExerciseCompiler
from helpers.errors import ExerciseError
from support import LESSON, ROOT, write_file

# Of the hidden and spare inputs for the seed "abc", as the compiler of format 2 drew them.
INPUT_DIGESTS = {
    "01-entropy/entropy": "c8cbc8e13c5950915221",
    "03-tree/stop_case": "ab9ce89621deafbd96f8",
    "04-pruning/accuracy": "a948e8fd67b6114fc5b7",
}
FAULTY_EXERCISES = f"""
from dataclasses import replace
from helpers.compiler.registry import get_built_in_exercises

old = get_built_in_exercises("{LESSON}")["best_attribute"]
EXERCISES = [replace(old, generate=lambda rng, number: old.generate(rng, number) if number < 3 else None)]
"""


def compile_hidden_cases(reference):
    public = load_public_spec(Course(ROOT), reference)
    return create_compiler(Course(ROOT), reference).compile_full_spec(public, "abc").cases[len(public.cases) :]


def read_compiled_cases(course):
    return {path.name: path.read_bytes() for path in course.cases_directory.glob("*.json")}


@pytest.mark.parametrize("reference", INPUT_DIGESTS)
def test_a_seed_keeps_its_hidden_inputs(reference):
    inputs = [case.args for case in compile_hidden_cases(reference)]
    assert compute_digest(json.dumps(inputs).encode()) == INPUT_DIGESTS[reference]


def test_no_case_is_drawn_for_a_mistake_that_only_empty_input_exposes(monkeypatch):
    seeds, generate_cases = [], ExerciseCompiler.generate_cases
    monkeypatch.setattr(
        ExerciseCompiler, "generate_cases", lambda *args: seeds.append(args[2]) or generate_cases(*args)
    )
    compile_hidden_cases("01-entropy/entropy")
    assert seeds == ["abc"]


def test_the_helper_process_compiles_the_same_cases(course):
    expected = read_compiled_cases(course)
    shutil.rmtree(course.cases_directory)
    with precompile_cases(course, LESSON):
        deadline = time.monotonic() + 300
        while read_compiled_cases(course).keys() != expected.keys() and time.monotonic() < deadline:
            time.sleep(0.1)
    assert read_compiled_cases(course) == expected


def test_an_exercise_that_fails_in_the_helper_process_stops_the_release(course):
    shutil.rmtree(course.cases_directory)
    write_file(course.exercises_directory / f"{LESSON}.py", FAULTY_EXERCISES)
    with pytest.raises(ExerciseError, match="best_attribute: no usable case"):
        release_assignment(course, LESSON)
