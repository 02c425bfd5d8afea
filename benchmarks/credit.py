"""Grades labelled wrong answers, and compares each share with the labelled fair share.

    python benchmarks/credit.py ANSWERS.toml [--quiet]

Each `[[answer]]` has `lesson`, `function`, `source` and `fair_share`, and optionally `label` and `mistakes`
(a list of descriptions). It runs in a forked process, with the lesson's earlier functions correct.
"""

import argparse
import linecache
import multiprocessing
import resource
import signal
import statistics
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from autograder import limits
from autograder.authoring.lesson import read_lesson
from autograder.io.atomic import write_atomically
from autograder.storage.cases import load_full_spec
from autograder.storage.course import Course
from helpers.compiler.registry import ExerciseRegistry
from helpers.compiler.sources import render_source
from melon.checking.calling import Namespace, build_error_outcome, call_all
from melon.checking.grading import Verdict, grade_exercise
from melon.checking.serialization import JsonValue
from melon.checking.spec import Outcome, Spec

ROOT = Path(__file__).parents[1]
# For an answer that catches the interrupt, or waits instead of computing.
ANSWER_TIMEOUT_SECONDS = 120


def open_scratch_course() -> Course:
    """A course directory that keeps compiled hidden cases between runs."""
    course = Course(Path(tempfile.gettempdir()) / "xigua-credit-benchmark")
    write_atomically(course.config_path, Course(ROOT).config_path.read_bytes())
    write_atomically(course.seed_path, "credit-benchmark")
    for lesson in Course(ROOT).list_lessons():
        write_atomically(course.get_checks_path(lesson), Course(ROOT).get_checks_path(lesson).read_bytes())
    return course


def build_namespace(lesson: str, function: str) -> Namespace:
    namespace: Namespace = {}
    for cell in read_lesson(Course(ROOT), lesson).cells:
        if "setup" in cell.metadata:
            exec(cell.source.replace("melon.Checker(", "("), namespace)
        elif cell.metadata.get("exercise") == function:
            return namespace
        elif "carry" in cell.metadata or "exercise" in cell.metadata:
            reference = cell.metadata.get("carry") or f"{lesson}/{cell.metadata.exercise}"
            exec(render_source(ExerciseRegistry().get_exercise(reference).answer), namespace)
    raise LookupError(f"{lesson} has no exercise {function}.")


def grade_source(spec: Spec, namespace: Namespace, source: str, sender: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    linecache.cache["<answer>"] = (len(source), None, source.splitlines(keepends=True), "<answer>")
    load_failure = None
    try:
        exec(compile(source, "<answer>", "exec"), namespace)
    except Exception as error:
        load_failure = build_error_outcome(error, namespace)

    def call_with_timeout(spec: Spec, inputs: list[list[JsonValue]], _: Sequence[str]) -> Iterator[Outcome]:
        signal.setitimer(signal.ITIMER_PROF, limits.CALL_SECONDS)
        for outcome in [load_failure] * len(inputs) if load_failure else call_all(namespace, spec, inputs):
            signal.setitimer(signal.ITIMER_PROF, limits.CALL_SECONDS)
            yield outcome
        signal.setitimer(signal.ITIMER_PROF, 0)

    sender.send(grade_exercise(spec, call_with_timeout))


def grade_answer(course: Course, answer: dict[str, Any]) -> Verdict:
    spec = load_full_spec(course, f"{answer['lesson']}/{answer['function']}")
    receiver, sender = multiprocessing.Pipe(duplex=False)
    arguments = (spec, build_namespace(answer["lesson"], answer["function"]), answer["source"], sender)
    process = multiprocessing.get_context("fork").Process(target=grade_source, args=arguments)
    process.start()
    sender.close()
    try:
        if receiver.poll(ANSWER_TIMEOUT_SECONDS):
            return receiver.recv()
    except EOFError:
        print("The answer's process exited without a verdict.")
    finally:
        process.kill()
        process.join()
    return Verdict(spec.name, 0.0, public_passed=False, timed_out=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--quiet", action="store_true", help="print the names of mistakes without their hints")
    options = parser.parse_args()
    answers, course = tomllib.loads(options.path.read_text(encoding="utf-8"))["answer"], open_scratch_course()
    verdicts = []
    for number, answer in enumerate(answers, 1):
        verdicts.append(verdict := grade_answer(course, answer))
        print(
            f"{number} {answer['function']} {answer.get('label', '')}:",
            f"share {verdict.share:.2f}, fair {answer['fair_share']:.2f}, named {verdict.mistakes}",
            flush=True,
        )
        if not options.quiet:
            diagnosis = verdict.diagnosis
            lines = [f"labelled: {mistake}" for mistake in answer.get("mistakes", [])]
            lines += [f"named: {hint}" for hint in diagnosis.hints] if diagnosis else []
            lines += [f"advice: {diagnosis.hint}"] if diagnosis and diagnosis.hint and not diagnosis.hints else []
            print("".join(f"    {line}\n" for line in lines), end="")
    errors = [verdict.share - answer["fair_share"] for verdict, answer in zip(verdicts, answers, strict=True)]
    mean_error, bias = statistics.fmean(map(abs, errors)), statistics.fmean(errors)
    print(f"{len(answers)} answers: mean error {mean_error:.3f}, bias {bias:+.3f}")
    print(f"under 15%: {statistics.fmean(verdict.share < 0.15 for verdict in verdicts):.0%}")
    print(f"with a named mistake: {statistics.fmean(bool(verdict.mistakes) for verdict in verdicts):.0%}")
    print(f"full marks: {sum(verdict.passed for verdict in verdicts)}")


if __name__ == "__main__":
    main()
