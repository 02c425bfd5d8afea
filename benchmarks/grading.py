"""Times xigua beside stock nbgrader and beside the students' own code, and prints Markdown tables.

    python benchmarks/grading.py [--sample N] [--only lessons|scale|small] [--full-scale] [LESSON ...]

Run it on an otherwise idle Linux machine: CPU time is read for the whole machine, since the
sandbox's children are nobody's to wait for. The last table sets what was measured against the targets.
"""

import argparse
import contextlib
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
import zipfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from timing import print_header, print_row, time_call, time_commands

from autograder.grading.batch import get_core_count
from autograder.io.atomic import write_atomically
from autograder.io.text import encode_csv
from autograder.marking.packets import FORMAT as PACKET_FORMAT
from autograder.marking.session import MarkingSession
from autograder.notebooks.cells import CellRole, get_cell_role
from autograder.simulation import WRITTEN_ANSWER, Notebook, Simulator
from autograder.storage.assignment import load_assignment, load_setup_code
from autograder.storage.cases import load_full_spec
from autograder.storage.course import Course, Step
from autograder.storage.result_store import ResultStore
from helpers.compiler.registry import STYLES
from melon.checking.accuracy import call_learner
from melon.checking.calling import find_function
from melon.checking.serialization import decode
from melon.checking.spec import SPARE

CLASS, BIG_CLASS = 200, 2000
FIRST = "01-entropy"
# Work -> target
TARGETS = {
    (SPEED := "200 students, every assignment"): "at least 30x stock, and 15x stock on all cores",
    (OWN_CPU := "Our own CPU per submission, feedback included"): "at most 60 ms",
    (EDIT := "A change of points, prose, due date or manual grade"): "no student code runs again; 3 s for 200 students",
    (CASES := "A change to one exercise's cases"): "only that exercise and its dependants are judged again",
    (RERUN := "Rerun of 2,000 students, unchanged or with one late submission"): "at most 2 s more than start-up",
    (RELEASE := "First `release` of a lesson"): "4 s",
    (LOOP := "An endless loop in every answer"): "at most 15 s of CPU per exercise, retry included",
}
MORE_CASES = f"""
from dataclasses import replace
from helpers.compiler.registry import get_built_in_exercises

EXERCISES = [replace(get_built_in_exercises("{FIRST}")["info_gain"], hidden=8)]
"""
Student = tuple[str, str, Notebook]


def copy_course(course: Course, name: str) -> Course:
    shutil.rmtree(target := course.root.with_name(name), ignore_errors=True)
    return Course(shutil.copytree(course.root, target))


def write_submissions(course: Course, lesson: str, students: Iterable[Student]) -> str:
    """Writes the class's zip and roster, with one upload in fifty cut off, and returns the command to grade it."""
    roster = [("学号", "姓名")]
    with zipfile.ZipFile(course.root / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (student, name, notebook) in enumerate(students, 1):
            text = json.dumps(notebook, ensure_ascii=False, indent=1)
            archive.writestr(f"{student}-{name}/{lesson}.ipynb", text if number % 50 else text[:999])
            roster.append((student, name))
    (course.root / "class.csv").write_bytes(encode_csv(roster))
    return f"xigua grade {lesson} class.zip --roster class.csv"


def time_stock_nbgrader(course: Course, lesson: str, sample: list[Student], processes: int, start_up: float) -> float:
    """For a whole class: nbgrader's `start_up` once, plus the sample's time scaled up."""
    commands = []
    for share in range(processes):
        stock = copy_course(course, f"stock-{share}")
        (stock.root / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "xigua"')
        for student, _, notebook in sample[share::processes]:
            (directory := stock.get_student_directory(Step.SUBMITTED, student, lesson)).mkdir(parents=True)
            (directory / f"{lesson}.ipynb").write_text(json.dumps(notebook))
        commands.append(f"cd {stock.root} && nbgrader autograde {lesson} && nbgrader generate_feedback {lesson}")
    return start_up + (time_commands(course.root, *commands).wall - start_up) * CLASS / len(sample)


def time_student_code(course: Course, lesson: str, share: int) -> float:
    """CPU time of the code of one core's `share` of the class on the same cases, in this warm process."""
    references = load_assignment(course, lesson).masters[0].exercises.values()
    specs, total = [load_full_spec(course, reference) for reference in references], 0.0
    with contextlib.chdir(course.get_release_directory(lesson)):
        exec(load_setup_code(course, lesson), given := {})
    students = enumerate(Simulator(course, lesson).simulate_class(CLASS, seed=CLASS), 1)
    for number, (_, _, notebook) in islice(students, share, None, get_core_count()):
        if number % 50 == 0:
            continue
        namespace = dict(given)
        answers = [cell["source"] for cell in notebook["cells"] if get_cell_role(cell) is CellRole.ANSWER]
        total += measure_cpu([partial(exec, source, namespace) for source in answers])
        for spec in specs:
            with contextlib.suppress(NameError, KeyError):  # the cell that defines it is broken
                inputs = [decode(c.args, partial(find_function, namespace)) for c in spec.cases if c.group != SPARE]
                if spec.predictor:
                    total += measure_cpu([partial(call_learner, namespace, spec, args) for args in inputs])
                else:
                    total += measure_cpu([partial(namespace[spec.name], *args) for args in inputs])
    return total


def measure_cpu(steps: list[partial]) -> float:
    started = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for step in steps:
            try:
                step()
            except RecursionError:  # grading stops there too
                break
            except Exception:
                continue
    return time.process_time() - started


def print_lessons_table(course: Course, lessons: list[str], sample: int) -> dict[str, str]:
    """Like the other tables, returns the measurements for `TARGETS`."""
    print_header("Lesson", "xigua", "Stock", "Stock, all cores", "Floor", "Own CPU per submission")
    core_count, ratios, own_times, release_times = get_core_count(), [], {}, {}
    stock_start_ups = {n: 2 * time_commands(course.root, *["nbgrader --version"] * n).wall for n in (1, core_count)}
    for lesson in lessons:
        shutil.rmtree(course.cases_directory, ignore_errors=True)  # it has the exercises of earlier lessons
        release_times[lesson] = time_commands(course.root, f"xigua release {lesson}").wall
        start_up = time_commands(copy_course(course, "empty").root, f"xigua grade {lesson}")
        students = list(Simulator(course, lesson).simulate_class(CLASS, seed=CLASS))
        graded = copy_course(course, "ours")
        cost = time_commands(graded.root, write_submissions(graded, lesson, students))
        stock = [
            time_stock_nbgrader(course, lesson, students[: max(n, sample)], n, stock_start_ups[n]) if sample else 0
            for n in (1, core_count)
        ]
        with ProcessPoolExecutor(core_count) as processes:
            floor = sum(processes.map(partial(time_student_code, course, lesson), range(core_count)))
        own_times[lesson] = 1000 * (cost.cpu - start_up.cpu - floor) / CLASS
        ratios.append([seconds / cost.wall for seconds in stock])
        cells = (f"{seconds:.0f} s ({ratio:.0f}x)" for seconds, ratio in zip(stock, ratios[-1], strict=True))
        print_row(lesson, f"{cost.wall:.1f} s", *cells, f"{floor / core_count:.1f} s", f"{own_times[lesson]:.0f} ms")
    serial, parallel = (
        format_range(dict(zip(lessons, column, strict=True)), "{:.0f}x") for column in zip(*ratios, strict=True)
    )
    return {
        SPEED: f"{serial}; on all cores {parallel}",
        OWN_CPU: format_range(own_times, "{:.0f} ms"),
        RELEASE: format_range(release_times, "{:.1f} s"),
    }


def format_range(values: dict[str, float], template: str) -> str:
    extremes = dict.fromkeys([min(values, key=values.get), max(values, key=values.get)])
    return " to ".join(f"{template.format(values[lesson])} ({lesson})" for lesson in extremes)


def replicate_students(course: Course, size: int) -> Iterable[Student]:
    """The code of `CLASS` simulated students, repeated. Ids are in file names only, so repeats have equal programs."""
    notebooks = [notebook for _, _, notebook in Simulator(course, FIRST).simulate_class(CLASS, seed=CLASS)]
    for number, notebook in zip(range(1, size + 1), cycle(notebooks), strict=False):
        cells = []
        for cell in notebook["cells"]:
            if get_cell_role(cell) is CellRole.QUESTION and cell["source"].startswith("模拟学生"):
                cells.append(cell | {"source": WRITTEN_ANSWER.format(number)})
            elif get_cell_role(cell) is not CellRole.IDENTITY:
                cells.append(cell)
        yield get_student_id(number), f"模拟学生{number:04}", notebook | {"cells": cells}


def get_student_id(number: int) -> str:
    return f"0{2027000 + number}"


def copy_verdicts(source: Course, target: Course, size: int) -> None:
    """Fills the execution cache of `target`, so that grading it does everything but run the students' code."""
    source_store, target_store = ResultStore(source, FIRST), ResultStore(target, FIRST)
    for index in range(size):
        if records := source_store.load_executions(get_student_id(index % CLASS + 1)):
            target_store.save_executions(get_student_id(index + 1), records)


def write_packet_result(course: Course, share: float, max_count: int | None = None) -> str:
    """A TA's marks for the written answers. Returns the command to import them."""
    with (session := MarkingSession(course, FIRST)).lock_and_refresh():
        rows = [
            {"question": key, "id": student_id, "attempt": answer.attempt_id, "digest": answer.answer_digest}
            | {"mark": {"rubric": None, "share": share, "comment": "再想想"}, "revision": time.time_ns()}
            for key, item in session.items.items()
            for student_id in session.results
            if not item.automatic and (answer := session.get_answer_id(item, student_id))
        ]
    result = {"format": PACKET_FORMAT, "assignment": FIRST, "packet": "benchmark", "marks": rows[:max_count]}
    write_atomically(course.root / "marks.json", json.dumps(result))
    return f"xigua mark {FIRST} --import marks.json"


def time_class_commands(course: Course, grade_command: str, size: int) -> dict[str, float]:
    """Wall seconds of the commands that follow the first `grade_command`, in the order of a term."""
    simulator = Simulator(course, FIRST)
    late_notebook = simulator.create_notebook(simulator.get_correct_answers(), get_student_id(50))
    write_atomically(course.root / "late.ipynb", json.dumps(late_notebook))
    commands = {
        "`grade` again with the same zip and roster": grade_command,
        "`grade` again, nothing changed": f"xigua grade {FIRST}",
        "`grade` one late submission": f"xigua grade {FIRST} late.ipynb",
        "`mark --split 4`": f"xigua mark {FIRST} --split 4",
        "`mark --import`, every answer": write_packet_result(course, 0.5),
        "`export`": "xigua export",
        "`archive`": "xigua archive",
        "`release --solutions`": f"xigua release {FIRST} --solutions",
        "`init --from`": f"xigua init ../next-{size} --from .",
    }
    return {name: time_commands(course.root, command).wall for name, command in commands.items()}


def time_edits(course: Course) -> dict[str, tuple[float, int]]:
    """Edit -> the seconds of the next `grade`, and the number of students for whom it stored a new execution."""
    lesson_path, store = course.get_lesson_path(FIRST), ResultStore(course, FIRST)

    def edit_lesson(pattern: str, replacement: str) -> None:
        text, count = re.subn(pattern, replacement, lesson_path.read_text("utf-8"), count=1)
        assert count, f"{lesson_path} has no {pattern}"
        write_atomically(lesson_path, text)

    def load_executions() -> list[dict]:
        return [store.load_executions(student_id) for student_id in sorted(store.list_student_ids())]

    edits: dict[str, Callable[[], object]] = {
        "points": partial(edit_lesson, r"points=(\d+)", r"points=\1.5"),
        "prose": partial(edit_lesson, r"\Z", "\n补充一句说明。\n"),
        "due date": partial(write_atomically, course.term_path, f'[assignments."{FIRST}"]\ndue = 2027-03-01T23:59:00'),
        "manual grade": lambda: time_commands(course.root, write_packet_result(course, 0.75, max_count=1)),
        "cases of `info_gain`": partial(write_atomically, course.exercises_directory / f"{FIRST}.py", MORE_CASES),
    }
    time_commands(course.root, f"xigua grade {FIRST}")  # applies the imported marks
    results = {}
    for name, edit in edits.items():
        previous = load_executions()
        edit()
        seconds = time_commands(course.root, f"xigua grade {FIRST}").wall
        results[name] = seconds, sum(old != new for old, new in zip(previous, load_executions(), strict=True))
    return results


def print_scale_table(course: Course, is_full: bool) -> dict[str, str]:
    time_commands(course.root, f"xigua release {FIRST}")
    empty = copy_course(course, "empty")
    start_up = min(time_commands(empty.root, f"xigua grade {FIRST}").wall for _ in range(2))
    courses = {size: copy_course(course, f"class-{size}") for size in (CLASS, BIG_CLASS)}
    first_costs, columns = [], []
    for size, sized in courses.items():
        students = Simulator(course, FIRST).simulate_class(size, CLASS) if is_full else replicate_students(course, size)
        command = write_submissions(sized, FIRST, students)
        if size > CLASS and not is_full:
            copy_verdicts(courses[CLASS], sized, size)
        first_costs.append(time_commands(sized.root, command))
        columns.append(time_class_commands(sized, command, size))
    print_header(FIRST, f"{CLASS} students", f"{BIG_CLASS:,} students")
    small, big = (f"{cost.wall:.1f} s" for cost in first_costs)
    print_row("`grade`", small, big if is_full else f"{big}, with cached verdicts")
    print_row("`grade`, peak memory", *(f"{cost.megabytes:.0f} MB" for cost in first_costs))
    for name in columns[0]:
        print_row(name, *(f"{column[name]:.1f} s" for column in columns))

    edits = time_edits(courses[CLASS])
    print_header(f"`grade` of {CLASS} students after a change of", "Time", "Students whose code ran")
    for name, (seconds, count) in edits.items():
        print_row(name, f"{seconds:.1f} s", count)
    cases_seconds, _count = edits.pop("cases of `info_gain`")
    reruns = [f"{seconds - start_up:.1f} s" for seconds in list(columns[-1].values())[:3]]
    return {
        EDIT: ", ".join(f"{name} {seconds:.1f} s" for name, (seconds, _count) in edits.items())
        + f"; code ran for {sum(count for _seconds, count in edits.values())} students",
        CASES: f"{cases_seconds:.1f} s, against {small} for the first `grade`",
        RERUN: "same zip {}, unchanged {}, one late {}".format(*reruns) + f" more than {start_up:.1f} s",
    }


def print_small_table(course: Course, lessons: list[str]) -> dict[str, str]:
    print_header("Work", "Time")
    time_commands(course.root, f"xigua release {FIRST}")
    start_up = time_commands((looping := copy_course(course, "looping")).root, f"xigua grade {FIRST}")
    print_row("`grade` with no submission (start-up)", f"{start_up.wall:.1f} s")
    simulator = Simulator(course, FIRST)
    loops = {name: simulator.render_with_body(name, "while True: pass") for name in simulator.scored}
    (looping.root / "loops.ipynb").write_text(json.dumps(simulator.create_notebook(loops, "1")))
    cpu = time_commands(looping.root, f"xigua grade {FIRST} loops.ipynb").cpu - start_up.cpu
    print_row("An endless loop in every answer, CPU per exercise", f"{cpu / len(loops):.1f} s")
    print_row("`xigua --help`", f"{min(time_commands(course.root, 'xigua --help').wall for _ in range(3)):.2f} s")
    code = "import numpy, pandas, time; t = time.perf_counter(); import melon; print(time.perf_counter() - t)"
    print_row(
        "`import melon` beyond its libraries", f"{float(subprocess.check_output([sys.executable, '-c', code])):.2f} s"
    )
    print_row("`init`", f"{time_commands(course.root.parent, 'xigua init another').wall:.1f} s")
    another = course.root.with_name("another")
    print_row("`release 03-tree`, first time", f"{time_commands(another, 'xigua release 03-tree').wall:.1f} s")
    print_row("`grade 03-tree` after it, no submission", f"{time_commands(another, 'xigua grade 03-tree').wall:.1f} s")
    print_row("`build`, all lessons", f"{time_commands(another, 'xigua build').wall:.1f} s")
    checks = time_checks(course, lessons)
    for kind in ("formula", "tree"):
        if times := [(time, name) for (name, is_tree), time in checks.items() if is_tree == (kind == "tree")]:
            slowest, name = max(times)
            print_row(f"Slowest `check` of a {kind} (`{name}`)", f"{slowest:.2f} s")
    return {LOOP: f"{cpu / len(loops):.1f} s"}


def time_checks(course: Course, lessons: list[str]) -> dict[tuple[str, bool], float]:
    results: dict[tuple[str, bool], float] = {}
    for lesson in lessons:
        simulator = Simulator(course, lesson)
        for style in ("model", *STYLES):
            with contextlib.chdir(course.get_release_directory(lesson)), contextlib.redirect_stdout(io.StringIO()):
                exec(
                    "\n".join([load_setup_code(course, lesson), *simulator.get_correct_answers(style).values()]),
                    namespace := {},
                )
                for name, exercise in simulator.exercises.items():
                    key = (name, "Node" in str(exercise.answer.__annotations__))
                    results[key] = max(results.get(key, 0), time_call(partial(exec, f"check({name!r})", namespace)))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("--sample", type=int, default=6, help="students on whom stock nbgrader is timed")
    parser.add_argument("--only", choices=["lessons", "scale", "small"])
    parser.add_argument(
        "--full-scale", action="store_true", help=f"run {BIG_CLASS:,} different notebooks, not {CLASS} repeated"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        time_commands(Path(directory), "xigua init course")
        course = Course(Path(directory, "course").resolve())
        lessons = options.lessons or course.list_lessons()
        tables = {
            "lessons": partial(print_lessons_table, course, lessons, options.sample),
            "scale": partial(print_scale_table, course, options.full_scale),
            "small": partial(print_small_table, course, lessons),
        }
        measured = {}
        for name in [options.only] if options.only else tables:
            measured |= tables[name]()
    print_header("Work, two cores", "Target", "Measured")
    for work in filter(measured.__contains__, TARGETS):
        print_row(work, TARGETS[work], measured[work])


if __name__ == "__main__":
    main()
