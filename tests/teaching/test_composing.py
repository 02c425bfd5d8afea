"""A teacher's assignment made of other lessons' exercises, starting from the example in the docs."""

import json
import shlex
import zipfile

import pytest

from autograder.authoring.build import build_lesson
from autograder.authoring.syllabus import write_syllabus
from autograder.commands.grade import grade_assignment
from autograder.commands.release import release_assignment, release_solutions
from autograder.errors import XiguaError
from autograder.grading.program_runner import ProgramRunner
from autograder.io.markup import render_markdown
from autograder.notebooks.cells import CellRole, get_cell_role, read_notebook
from autograder.reporting.added_content import extract_added_cells
from autograder.simulation import Simulator
from autograder.storage.assignment import load_assignment
from support import (
    COMPOSED_LESSON,
    encode_content,
    grade_with_stock_nbgrader,
    read_auto_scores,
    read_feedback,
    read_grades,
    replace_in_file,
    run_program,
    submit_notebook,
    write_composed_lesson,
    write_file,
)

PROVIDED_FENCE = '```python provided="01-entropy/info_gain"\n```\n'
CARRY_FENCE = '```python carry="01-entropy/entropy"\n```\n'


def find_role_cell(notebook, role):
    return next(cell for cell in notebook["cells"] if get_cell_role(cell) is role)


def read_released_notebook(course):
    return read_notebook(course.get_release_directory(COMPOSED_LESSON) / f"{COMPOSED_LESSON}.ipynb")


def test_it_is_released_graded_and_solved_and_stock_nbgrader_agrees(course, tmp_path, capsys):
    write_composed_lesson(course)
    release_assignment(course, COMPOSED_LESSON)
    assert "reference solution of info_gain, which is scored in 01-entropy" in capsys.readouterr().err
    simulator = Simulator(course, COMPOSED_LESSON)
    assert simulator.scored == ["intrinsic_value", "gain_ratio"] and len(list(simulator.simulate_class(20))) == 20
    answers = simulator.get_correct_answers()
    with zipfile.ZipFile(release_solutions(course, COMPOSED_LESSON)) as archive:
        solved = json.loads(archive.read(f"{COMPOSED_LESSON}-solutions/{COMPOSED_LESSON}.ipynb"))
    assert "".join(find_role_cell(solved, CellRole.QUIZ)["source"]).endswith("答案 = 1.5")
    notebooks = {
        "solved": solved,
        "blank": simulator.create_notebook({}),
        # The provided info_gain calls the carried entropy, which is left unwritten.
        "no_carry": simulator.create_notebook({name: answers[name] for name in simulator.scored}),
        "wrong": simulator.create_notebook(
            answers | {"intrinsic_value": simulator.render_with_body("intrinsic_value", "return None")}
        ),
    }
    for student_id, notebook in notebooks.items():
        submit_notebook(course, student_id, notebook, COMPOSED_LESSON)
    stock_scores = grade_with_stock_nbgrader(course, COMPOSED_LESSON, tmp_path / "stock")
    grade_assignment(course, COMPOSED_LESSON)
    actual = {key: row["auto_score"] for key, row in read_grades(course, COMPOSED_LESSON).items()}
    assert actual == {"solved": "80", "blank": "0", "no_carry": "80", "wrong": "50"}
    assert read_auto_scores(course, COMPOSED_LESSON) == stock_scores
    assert "本题 20 分" not in read_feedback(course, "blank", COMPOSED_LESSON)


def test_a_substituted_solution_can_call_a_provided_function_even_if_the_student_broke_it(course):
    path = write_composed_lesson(course)
    replace_in_file(path, PROVIDED_FENCE, '```python exercise="01-entropy/info_gain" points=10\n```\n')
    replace_in_file(path, CARRY_FENCE, CARRY_FENCE.replace("carry", "provided"))
    release_assignment(course, COMPOSED_LESSON)
    simulator = Simulator(course, COMPOSED_LESSON)
    answers = {name: simulator.get_correct_answers()[name] for name in ("intrinsic_value", "gain_ratio")}
    for student_id, source in (("intact", None), ("deleted", ""), ("edited", "def entropy(y):\n    return 1")):
        notebook = simulator.create_notebook(answers)
        if source is not None:
            find_role_cell(notebook, CellRole.PROVIDED)["source"] = source
        submit_notebook(course, student_id, notebook, COMPOSED_LESSON)
    grade_assignment(course, COMPOSED_LESSON)
    assert [row["auto_score"] for row in read_grades(course, COMPOSED_LESSON).values()] == ["80"] * 3


@pytest.mark.parametrize(
    "quiz_source",
    [
        "%%quiz three_parts\nimport absent\nwhile True: pass\n答案 = 我觉得这道题应该是一点五",
        "# 我觉得这道题应该是一点五\n1.5",
    ],
)
def test_study_aids_are_no_part_of_the_submitted_work(course, monkeypatch, quiz_source):
    write_composed_lesson(course)
    release_assignment(course, COMPOSED_LESSON)
    simulator = Simulator(course, COMPOSED_LESSON)
    wrong = simulator.render_with_body("gain_ratio", "return None")
    notebook = simulator.create_notebook(simulator.get_correct_answers() | {"gain_ratio": wrong})
    find_role_cell(notebook, CellRole.QUIZ)["source"] = quiz_source
    find_role_cell(notebook, CellRole.CARRY_CALL)["source"] = r'check.load_earlier_code(r"D:\我的机器学习课程作业")'
    submit_notebook(course, "1", notebook, COMPOSED_LESSON)
    started_modes, start_child = set(), ProgramRunner._start_child
    monkeypatch.setattr(
        ProgramRunner, "_start_child", lambda self: started_modes.add(self.faithful) or start_child(self)
    )
    grade_assignment(course, COMPOSED_LESSON)
    row = read_grades(course, COMPOSED_LESSON)["1"]
    assert (row["status"], row["total"], row["notes"], started_modes) == ("graded", "30", "", {False})
    assert not extract_added_cells(load_assignment(course, COMPOSED_LESSON).masters[0], encode_content(notebook), {})


def test_a_provided_solution_brings_what_it_needs_but_no_exercise(course):
    path = write_composed_lesson(course)
    build_lesson(course, COMPOSED_LESSON)
    assert "def entropy" not in find_role_cell(read_released_notebook(course), CellRole.PROVIDED)["source"]
    replace_in_file(path, CARRY_FENCE, "")
    replace_in_file(path, "import math\n", "")
    build_lesson(course, COMPOSED_LESSON)
    source = find_role_cell(read_released_notebook(course), CellRole.PROVIDED)["source"]
    assert "import math" in source and "def entropy" in source


def test_provided_code_replaces_the_solution_and_a_leak_is_still_refused(course, capsys):
    code = "def info_gain(x, y):\n    return entropy(x) + entropy(y) - entropy(pd.Series(list(zip(x, y))))\n"
    replace_in_file(write_composed_lesson(course), PROVIDED_FENCE, PROVIDED_FENCE.replace("\n```", f"\n{code}```"))
    release_assignment(course, COMPOSED_LESSON)
    assert capsys.readouterr().err == ""
    assert find_role_cell(read_released_notebook(course), CellRole.PROVIDED)["source"].endswith(code.strip())
    master_path = course.get_lesson_notebook_path(COMPOSED_LESSON)
    write_file(master_path.with_name("copy.txt"), master_path.read_bytes())
    with pytest.raises(XiguaError, match=r"copy\.txt"):
        release_assignment(course, COMPOSED_LESSON)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (PROVIDED_FENCE, "", "info_gain is not defined"),
        (
            '```python exercise="02-gain-ratio/gain_ratio" points=50',
            "```python\n# gain_ratio",
            "gain_ratio, but no such",
        ),
        ("{name: gain_ratio(", "{name: gini_index(", "gini_index is not defined"),
        (CARRY_FENCE, f"```python\nentropy(y)\n```\n\n{CARRY_FENCE}", "entropy is used before"),
        (CARRY_FENCE, f"```python\ndef f():\n    return gini(y)\nf()\n```\n\n{CARRY_FENCE}", "gini is not defined"),
        *(
            (CARRY_FENCE, f"```python\n{code}\n```\n\n{CARRY_FENCE}", "gini is not defined")
            for code in (
                "%time gini(y)",
                "%time --no-raise-error gini(y)",
                "%prun -r -s cumulative gini(y)",
                "%%prun -T out.txt\ngini(y)",
                "for _ in y:\n\t%time gini(y)",
                "t = %timeit -o -n 3 gini(y)",
                "%%time\nvalue = 1\ngini(value)",
                "%%capture --no-stderr output\ngini(y)",
            )
        ),
        (PROVIDED_FENCE, PROVIDED_FENCE + PROVIDED_FENCE.replace("provided", "carry"), "info_gain occurs more"),
        (PROVIDED_FENCE, PROVIDED_FENCE.replace("\n```", "\nx = 1\n```"), "info_gain does not define it"),
        (PROVIDED_FENCE, PROVIDED_FENCE.replace("\n```", "\ndef info_gain(x, y): return 1\n```"), "fails in this"),
        (" answer=1.5", "", "quiz three_parts needs"),
        ("1. 分子", "分子", "must be a numbered list"),
    ],
)
def test_a_faulty_lesson_is_refused_by_name(course, old, new, message):
    replace_in_file(write_composed_lesson(course), old, new)
    with pytest.raises(XiguaError, match=f"course/{COMPOSED_LESSON}.md: .*{message}"):
        release_assignment(course, COMPOSED_LESSON)
    assert not course.get_release_directory(COMPOSED_LESSON).exists()


def test_an_edit_to_the_code_of_a_built_lesson_is_validated(course):
    path = write_composed_lesson(course)
    build_lesson(course, COMPOSED_LESSON)
    replace_in_file(path, PROVIDED_FENCE, PROVIDED_FENCE.replace("\n```", "\ndef info_gain(x, y): return 1\n```"))
    with pytest.raises(XiguaError, match="fails in this"):
        build_lesson(course, COMPOSED_LESSON)


def test_names_that_a_magic_binds_are_defined(course):
    fences = "".join(f"```python\n{code}\n```\n\n" for code in ("%%time\na = 1", "%%capture b\nc = a", "b, c"))
    replace_in_file(write_composed_lesson(course), CARRY_FENCE, fences + CARRY_FENCE)
    build_lesson(course, COMPOSED_LESSON)
    assert "b, c" in [cell["source"] for cell in read_released_notebook(course)["cells"]]


@pytest.mark.parametrize("name", ["my-entropy", "Tom's 作业(上) v1.2"])
def test_any_file_name_works(course, name):
    write_composed_lesson(course, name)
    write_file(course.get_lesson_path("notes"), "# 备课笔记")
    release_assignment(course, name)
    simulator = Simulator(course, name)
    submit_notebook(course, "1", simulator.create_notebook(simulator.get_correct_answers()), name)
    grade_assignment(course, name)
    assert read_grades(course, name)["1"]["auto_score"] == "80" and "notes" not in course.list_lessons()


def test_a_suggested_command_can_be_pasted_into_a_shell(course):
    write_composed_lesson(course, name := "Tom's 作业 1")
    suggestion = run_program(course.root, "xigua", "release", name).stdout.rpartition(": ")[2]
    assert shlex.split(suggestion)[:3] == ["xigua", "grade", name]
    refusal = run_program(course.root, "xigua", "mark", name, "--split=1", check=False).stderr
    assert shlex.split(refusal.split("`")[1]) == ["xigua", "grade", name]


def test_a_name_is_not_mistaken_for_a_built_in_lesson_or_an_output(course):
    replace_in_file(write_composed_lesson(course, "my-entropy"), 'carry="01-entropy/', 'points=1 exercise="')
    with pytest.raises(XiguaError, match="my-entropy has no exercise entropy"):
        build_lesson(course, "my-entropy")
    for name in ("a+b", "作业[1班]"):
        write_composed_lesson(course, name)
        with pytest.raises(XiguaError, match="nbgrader does not allow"):
            release_assignment(course, name)
    for name in ("syllabus", "archive", "01-entropy-solutions"):
        write_composed_lesson(course, name)
        with pytest.raises(XiguaError, match=f"uses the name {name}"):
            release_assignment(course, name)
    with pytest.raises(XiguaError, match="uses the name syllabus"):
        write_syllabus(course)


def test_optional_reading_stays_folded_with_its_formulas_on_a_page(course):
    write_composed_lesson(course)
    build_lesson(course, COMPOSED_LESSON)
    page = render_markdown(find_role_cell(read_released_notebook(course), CellRole.OPTIONAL)["source"])
    assert page.index("<details>") < page.index("<math") < page.index("</details>") and "$" not in page
