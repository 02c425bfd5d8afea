"""Every lesson, the whole way: built, released, solved in a real kernel, graded, and free of leaks."""

import ast
import functools
import html
import json
import os
import re
import sys
import zipfile
from decimal import Decimal
from itertools import pairwise

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring.build import write_master
from autograder.authoring.lesson import build_master_notebook, read_lesson
from autograder.authoring.syllabus import write_syllabus
from autograder.commands.grade import grade_assignment
from autograder.commands.init import init_course
from autograder.commands.release import release_assignment
from autograder.notebooks.cells import CellRole, get_cell_role, get_exercise_references
from autograder.simulation import Simulator
from autograder.storage.assignment import load_assignment
from autograder.storage.cases import create_compiler, load_full_spec, load_public_spec
from autograder.storage.course import Course
from helpers.compiler.registry import STYLES, get_built_in_exercises
from helpers.compiler.sources import split_solution
from melon.checking.explain import format_value
from melon.checking.grading import grade_exercise
from melon.checking.spec import Outcome, Severity
from melon.study.quiz import BLANK, check_quiz, format_answer
from support import ROOT, read_feedback, read_grades, run_without_warnings, submit_notebook

LESSONS = Course(ROOT).list_lessons()
each_lesson = pytest.mark.parametrize(
    "lesson", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in LESSONS], scope="module"
)


@pytest.fixture(scope="module")
def course(tmp_path_factory, share_cases, lesson):
    """The lesson, released with its own exercises compiled from nothing."""
    course = share_cases(init_course(tmp_path_factory.mktemp("lessons") / "course"))
    course.get_checks_path(lesson).unlink()
    write_master(course, lesson)
    release_assignment(course, lesson)
    return course


@pytest.fixture(scope="module")
def simulator(course, lesson):
    return Simulator(course, lesson)


@pytest.fixture(scope="module")
def graded(course, simulator, lesson):
    for style in ("model", *STYLES):
        submit_notebook(course, style, simulator.create_notebook(simulator.get_correct_answers(style)), lesson)
    submit_notebook(course, "blank", simulator.create_notebook({}), lesson)
    mistaken = {
        name: simulator.render_with_mistake(name, simulator.exercises[name].mistakes[0].name)
        for name in simulator.scored
    }
    submit_notebook(course, "mistaken", simulator.create_notebook(simulator.get_correct_answers() | mistaken), lesson)
    submit_notebook(
        course,
        "no_carry",
        simulator.create_notebook({name: simulator.get_correct_answers()[name] for name in simulator.scored}),
        lesson,
    )
    nothing = "return None"
    submit_notebook(
        course,
        "none",
        simulator.create_notebook({name: simulator.render_with_body(name, nothing) for name in simulator.scored}),
        lesson,
    )
    grade_assignment(course, lesson)
    return read_grades(course, lesson)


@each_lesson
def test_source_and_release_have_not_drifted(course, lesson):
    for step in ("source", "release"):
        for name in (f"{lesson}.ipynb", f"{lesson}.checks.json"):
            built, committed = (root / step / lesson / name for root in (course.root, ROOT))
            assert built.read_bytes() == committed.read_bytes(), (
                f"Run `xigua build --force`: {step}/{lesson}/{name} is stale"
            )
    assert sum(item.points for item in load_assignment(course, lesson).items) == 100


@each_lesson
def test_right_answers_earn_everything_and_blank_ones_nothing(graded):
    for student_id in ("model", *STYLES, "no_carry"):
        assert (graded[student_id]["status"], graded[student_id]["auto_score"]) == (
            "graded",
            graded[student_id]["auto_max"],
        ), graded[student_id]
    assert (graded["blank"]["auto_score"], graded["blank"]["total"]) == ("0", "0")


@each_lesson
def test_a_mistake_in_every_answer_is_named_in_every_answer(course, simulator, graded, lesson):
    page = html.unescape(read_feedback(course, "mistaken", lesson))
    assert [name for name in simulator.scored if simulator.exercises[name].mistakes[0].hint not in page] == []


def load_full_specs(course, lesson):
    return [load_full_spec(course, f"{lesson}/{name}") for name in get_built_in_exercises(lesson)]


@functools.cache
def load_seeded_specs(course, lesson):
    """Under the course's own seed, and as many more as make XIGUA_SEEDS."""
    return load_full_specs(course, lesson) + [
        create_compiler(course, reference).compile_full_spec(load_public_spec(course, reference), f"seed-{number}")
        for reference in (f"{lesson}/{name}" for name in get_built_in_exercises(lesson))
        for number in range(1, int(os.environ.get("XIGUA_SEEDS", "1")))
    ]


def grade_outcomes(spec, get_outcome):
    """Grades a simulated function without running one. `get_outcome` takes a case."""
    cases = {id(case.args): case for case in spec.cases}
    return grade_exercise(spec, lambda _, inputs, __: [get_outcome(cases[id(args)]) for args in inputs])


@each_lesson
def test_hidden_cases_exercise_every_mistake_and_criterion(course, graded, lesson):
    for spec in load_seeded_specs(course, lesson):
        hidden = [case for case in spec.cases if case.group == "generated"]
        covered = {name for case in hidden for name in (*case.mistake_outcomes, *case.criteria)}
        # There is only one empty input, so it cannot be hidden.
        nonempty = [
            case for case in spec.cases if not any(isinstance(a, dict) and a.get("series") == [] for a in case.args)
        ]
        expected = {name for case in nonempty for name in (*case.mistake_outcomes, *case.criteria)}
        assert expected <= covered, spec.name


@each_lesson
def test_constants_and_looking_up_public_answers_earn_at_most_a_quarter(course, graded, lesson):
    for spec in load_seeded_specs(course, lesson):
        public = [case for case in spec.cases if case.group in ("book", "edge")]
        guesses = {json.dumps(case.expected_values[0]): Outcome(case.expected_values[0]) for case in public}
        for guess in [*guesses.values(), Outcome(error="KeyError")]:

            def look_up(case, guess=guess):
                return guess if case.group == "generated" else Outcome(case.expected_values[0])

            assert grade_outcomes(spec, look_up).share <= 0.25, (spec.name, guess)
        for constant in (guess, Outcome(public[0].expected_values[0])):
            assert grade_outcomes(spec, lambda case, constant=constant: constant).share <= 0.25, (spec.name, constant)


@each_lesson
def test_a_stub_earns_at_most_a_quarter_and_a_minor_mistake_most_of_the_points(course, graded, lesson):
    for spec in load_seeded_specs(course, lesson):
        for name, record in spec.mistakes.items():

            def replay(case, name=name):
                known = case.mistake_outcomes.get(name, [{"value": case.expected_values[0]}])[0]
                return Outcome(known.get("value"), known.get("error", ""), altered=known.get("altered", []))

            if record["credit"] == Severity.TRIVIAL:
                assert grade_outcomes(spec, replay).share <= 0.25, (spec.name, name)
            elif record["credit"] == Severity.MINOR:
                assert 0.5 < grade_outcomes(spec, replay).share <= 0.9, (spec.name, name)


@each_lesson
@pytest.mark.usefixtures("forked_kernels")
def test_the_solved_student_zip_runs_cleanly_without_this_project(course, simulator, lesson, tmp_path):
    with zipfile.ZipFile(course.root / "handouts" / f"{lesson}.zip") as handout:
        handout.extractall(directory := tmp_path / "我的 作业")
    notebook = nbformat.from_dict(simulator.create_notebook(simulator.get_correct_answers()))
    forget = "import sys; sys.modules.update(helpers=None, autograder=None, nbgrader=None)"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(forget))
    notebook.cells.append(nbformat.v4.new_code_cell("assert '我的 作业' in melon.__file__"))
    outputs = run_without_warnings(notebook, directory / lesson)
    assert sum("✓" in output.get("text", "") for output in outputs) >= len(simulator.exercises)
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) >= 3


@each_lesson
@pytest.mark.usefixtures("forked_kernels")
def test_the_master_earns_full_points_in_a_real_kernel(course, lesson):
    master = nbformat.read(course.get_source_directory(lesson) / f"{lesson}.ipynb", 4)
    run_without_warnings(master, course.get_source_directory(lesson))
    scoring = [cell for cell in master.cells if get_cell_role(cell) is CellRole.SCORE]
    # nbgrader also gives full points to a cell with no output, so read the number itself.
    earned = [float(cell.outputs[-1].data["text/plain"]) for cell in scoring]
    assert earned and earned == [cell.metadata.nbgrader.points for cell in scoring]


def remove_whitespace(text):
    return re.sub(r"\s", "", text)


def get_distinctive_fragments(answer):
    """The body as a whole, and each pair of its lines that is long enough to be no coincidence."""
    lines = [
        remove_whitespace(line) for line in split_solution(answer)[1].splitlines() if not line.strip().startswith("#")
    ]
    return {
        "".join(lines),
        *(a + b for a, b in pairwise(lines) if len(a) > 15 < len(b) and len(a + b) > 70),
    }


@each_lesson
def test_nothing_students_get_holds_a_reference_solution_or_a_hidden_case(course, graded, lesson):
    with zipfile.ZipFile(course.root / "handouts" / f"{lesson}.zip") as handout:
        files = {name: handout.read(name) for name in handout.namelist()}
    files |= {
        str(path): path.read_bytes() for path in course.get_release_directory(lesson).rglob("*") if path.is_file()
    }
    texts = {name: data.decode(errors="ignore") for name, data in files.items()}
    for name in [name for name in texts if name.endswith(".ipynb")]:
        texts[name] = "\n".join("".join(cell["source"]) for cell in json.loads(texts[name])["cells"])
        assert "BEGIN" not in texts[name] and "helpers" not in texts[name]
    # These simulated students wrote none of the reference solutions themselves.
    for student_id in ("blank", "none"):
        texts[student_id] = html.unescape(re.sub(r"<[^>]*>", "", read_feedback(course, student_id, lesson)))
    everything = remove_whitespace("".join(texts.values()))

    answers = [exercise.answer for name in LESSONS for exercise in get_built_in_exercises(name).values()]
    master = nbformat.read(course.get_source_directory(lesson) / f"{lesson}.ipynb", 4)
    provided = {name for cell in master.cells for name in cell.metadata.get("xigua", {}).get("solutions", [])}
    assert provided.isdisjoint(get_exercise_references(master.cells))
    secrets = [answer for answer in answers if answer.__name__ not in provided]
    assert [part for answer in secrets for part in get_distinctive_fragments(answer) if part in everything] == []
    guides = [
        line for cell in master.cells if get_cell_role(cell) is CellRole.QUESTION for line in cell.source.splitlines()
    ]
    assert [line for line in guides if len(line) > 25 and remove_whitespace(line) in everything] == []

    everything += remove_whitespace(html.unescape(read_feedback(course, "mistaken", lesson)))
    for name in Simulator(course, lesson).scored:
        spec = load_full_spec(course, get_exercise_references(master.cells)[name])
        for case in spec.cases:
            as_shown = "".join(
                f"{parameter}={format_value(value, 10)}"
                for parameter, value in zip(spec.parameters, case.args, strict=False)
            )
            as_stored = remove_whitespace(json.dumps(case.args, ensure_ascii=False))
            assert (as_stored in everything) == (case.group in ("book", "edge"))
            assert case.group != "generated" or remove_whitespace(as_shown) not in everything


@each_lesson
def test_every_formula_in_feedback_renders(course, graded, lesson):
    prompts = re.findall(r'<div class="soft">(.*?)</section>', read_feedback(course, "blank", lesson), re.DOTALL)
    assert any("<math" in prompt for prompt in prompts)
    assert re.findall(r"\\[a-zA-Z]+|\$", "".join(prompts)) == []


@each_lesson
@pytest.mark.usefixtures("forked_kernels")
def test_an_unfinished_notebook_runs_to_its_summary_without_a_traceback(course, simulator, lesson):
    notebook = nbformat.from_dict(simulator.create_notebook({}))
    NotebookClient(
        notebook, timeout=300, resources={"metadata": {"path": course.get_release_directory(lesson)}}
    ).execute()
    errors = [output for cell in notebook.cells for output in cell.get("outputs", []) if "traceback" in output]
    assert errors and [error.evalue for error in errors if "Traceback" in "".join(error.traceback)] == []
    summary = notebook.cells[-1].outputs[0].text
    assert summary.count("还没有写") == len(simulator.exercises) and "还是空的" in summary and "✓" not in summary


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_hint_holds_a_line_of_a_reference_solution(lesson):
    hints = [cell.source for cell in read_lesson(Course(ROOT), lesson).cells if "hints" in cell.metadata]
    answers = [exercise.answer for name in LESSONS for exercise in get_built_in_exercises(name).values()]
    lines = {
        remove_whitespace(line.partition("#")[0]).removeprefix("return").rstrip(":")
        for answer in answers
        for line in split_solution(answer)[1].splitlines()
    }
    # A shorter line, such as `else` or `node`, is also an ordinary word.
    assert [line for line in lines if len(line) > 12 and line in remove_whitespace("".join(hints))] == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_criteria_sum_to_100_percent_and_quizzes_accept_their_own_answers(lesson):
    for cell in build_master_notebook(Course(ROOT), lesson).cells:
        if "criteria" in cell.metadata.get("tags", []):
            assert sum(map(Decimal, re.findall(r"（([\d.]+)%）", cell.source))) == 100, cell.source
        if quiz := cell.metadata.get("xigua", {}).get("quiz"):
            body = cell.source.partition("\n")[2]
            assert check_quiz(quiz, body, {}) == BLANK
            assert "答对了" in check_quiz(quiz, body + format_answer(quiz), {}), cell.source


def test_the_syllabus_has_not_drifted(tmp_path):
    write_syllabus(course := init_course(tmp_path / "course"))
    assert (course.root / "course/syllabus.md").read_text() == (ROOT / "course/syllabus.md").read_text()


def test_the_kit_imports_only_what_students_install():
    allowed = {*sys.stdlib_module_names, "melon", "numpy", "pandas", "matplotlib", "pygraphviz", "IPython"}
    for path in (ROOT / "course/melon").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(), feature_version=(3, 10))):
            names = (
                [node.module]
                if isinstance(node, ast.ImportFrom)
                else [a.name for a in node.names]
                if isinstance(node, ast.Import)
                else []
            )
            assert {name.partition(".")[0] for name in names} <= allowed, path
