"""Mutates every reference solution with mutmut and counts the mutants that the cases catch.

    python benchmarks/mutation.py [LESSON ...]

A mutant that passes the cases then faces 150 fresh ones. If it fails any, it changes behaviour and
the cases missed it. If not, it is listed as alike, for a person to read.
"""

import contextlib
import difflib
import resource
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path

from mutmut.mutation.file_mutation import create_mutations, deep_replace

from autograder.storage.cases import load_public_spec
from autograder.storage.course import Course
from helpers.compiler.compiler import ExerciseCompiler
from helpers.compiler.registry import ExerciseRegistry, get_built_in_exercises
from helpers.compiler.sources import build_namespace, collect_dependencies, render_source
from melon.checking.calling import Namespace, call
from melon.checking.grading import is_correct
from melon.checking.spec import Case, Spec

ROOT = Path(__file__).parents[1]
FRESH_CASES = 150


def generate_mutants(source: str) -> Iterator[str]:
    module, mutations, *_ = create_mutations("answer.py", source)
    for mutation in mutations:
        yield deep_replace(module, mutation.original_node, mutation.mutated_node).code


def passes_cases(namespace: Namespace, spec: Spec, cases: list[Case]) -> bool:
    for case in cases:
        signal.setitimer(signal.ITIMER_PROF, 2)
        outcome = call(namespace, spec, case.args)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if not is_correct(spec, case, outcome):
            return False
    return True


def classify_mutants(reference: str) -> Iterator[str]:
    exercise, spec = ExerciseRegistry().get_exercise(reference), load_public_spec(Course(ROOT), reference)
    cases = [*spec.cases, *islice(ExerciseCompiler(exercise).generate_cases(spec, "mutation"), exercise.hidden)]
    passed = {arg["function"] for case in cases for arg in case.args if isinstance(arg, dict) and "function" in arg}
    needed = [ExerciseRegistry().get_solution(name) for name in sorted(passed) if not name.startswith("melon.")]
    namespace = build_namespace(collect_dependencies(*needed, exercise.answer))
    source, fresh = render_source(exercise.answer), []
    for mutant in generate_mutants(source):
        with contextlib.redirect_stderr(None):
            try:
                exec(mutant, namespace)
            except Exception:
                yield "caught"
                continue
        if not passes_cases(namespace, spec, cases):
            yield "caught"
            continue
        draws = chain.from_iterable(ExerciseCompiler(exercise).generate_cases(spec, f"fresh-{n}") for n in count())
        fresh = fresh or list(islice(draws, FRESH_CASES))
        outcome = "alike" if passes_cases(namespace, spec, fresh) else "missed"
        lines = difflib.ndiff(source.splitlines(), mutant.splitlines())
        print(f"{outcome}: {reference}", *(line for line in lines if line[0] in "+-"), sep="\n  ")
        yield outcome


def main() -> None:
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    tally: Counter[str] = Counter()
    for lesson in sys.argv[1:] or Course(ROOT).list_lessons():
        for name in get_built_in_exercises(lesson):
            tally.update(classify_mutants(f"{lesson}/{name}"))
    rate = tally["caught"] / (tally["caught"] + tally["missed"])
    print(f"{dict(tally)}: {rate:.1%} of the mutants that change behaviour are caught")


if __name__ == "__main__":
    main()
