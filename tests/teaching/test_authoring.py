"""The recipes in docs/writing-an-exercise.md, run as they are written there."""

import re

import nbformat
import pytest

from autograder.authoring.build import build_lesson
from autograder.commands.grade import grade_assignment
from autograder.commands.init import init_course
from autograder.commands.release import release_assignment
from autograder.errors import XiguaError
from autograder.notebooks.cells import read_notebook
from autograder.simulation import add_cell
from support import (
    LESSON,
    ROOT,
    find_cell,
    read_feedback,
    read_grades,
    replace_in_file,
    set_manual_grade,
    submit_notebook,
    write_file,
)

PAGE = (ROOT / "docs/writing-an-exercise.md").read_text()


def add_documented_exercise(course):
    code, lesson = course.root / "exercises" / f"{LESSON}.py", course.root / "course" / f"{LESSON}.md"
    write_file(code, re.search(r"```python\n(# exercises/.*?)```", PAGE, re.DOTALL)[1])
    replace_in_file(lesson, "## 想一想", re.search(r"\n````markdown\n(.*?)````", PAGE, re.DOTALL)[1] + "\n## 想一想")
    return code, lesson


def test_points_prose_and_exercises_can_change_after_grading(course, simulator):
    notebook = simulator.create_notebook(simulator.get_correct_answers(), written="回答")
    add_cell(notebook, 5, "def error_rate(y):\n    return max(Counter(y).values()) / len(y)")
    submit_notebook(course, "1", notebook)
    grade_assignment(course, LESSON)
    set_manual_grade(course, "1", "why_recompute", 8)

    _, lesson = add_documented_exercise(course)
    replace_in_file(lesson, 'exercise="entropy" points=25', 'exercise="entropy" points=15')
    replace_in_file(lesson, "触感在全部 17 个瓜上", "请看：触感在全部 17 个瓜上")
    grade_assignment(course, LESSON)
    row = read_grades(course)["1"]
    assert (row["status"], row["entropy"], row["error_rate"], row["total"]) == ("graded", "15", "6.5", "94.5")
    assert "猜对的比例" in read_feedback(course, "1")

    replace_in_file(lesson, 'question="why_recompute"', 'question="renamed"')
    with pytest.raises(XiguaError, match="why_recompute has manual grades"):
        grade_assignment(course, LESSON)


def test_a_mistake_that_never_ends_stops_the_build_by_name(course, monkeypatch):
    monkeypatch.setattr("helpers.compiler.compiler.MAX_CALL_SECONDS", 2)
    replace_in_file(add_documented_exercise(course)[0], '{"1 - ": ""}', '"while True: pass"')
    with pytest.raises(XiguaError, match="accuracy_returned in error_rate does not end"):
        build_lesson(course, LESSON)


def test_ctrl_c_stops_a_build_instead_of_becoming_a_result(course):
    replace_in_file(add_documented_exercise(course)[0], '{"1 - ": ""}', '"raise KeyboardInterrupt"')
    with pytest.raises(KeyboardInterrupt):
        build_lesson(course, LESSON)


def test_a_master_edited_manually_is_used_and_never_silently_overwritten(course):
    path = course.get_source_directory(LESSON) / f"{LESSON}.ipynb"
    master = nbformat.read(path, 4)
    find_cell(master, "why_recompute").metadata.nbgrader.points = 20
    nbformat.write(master, path)
    release_assignment(course, LESSON)
    assert (
        find_cell(read_notebook(course.get_release_directory(LESSON) / path.name), "why_recompute")["metadata"][
            "nbgrader"
        ]["points"]
        == 20
    )
    with pytest.raises(XiguaError, match="edited manually"):
        build_lesson(course, LESSON)
    build_lesson(course, LESSON, force=True)
    assert path.read_bytes() == (ROOT / "source" / LESSON / path.name).read_bytes()


def test_an_answer_that_needs_a_name_students_lack_is_refused(course):
    replace_in_file(course.root / "course" / f"{LESSON}.md", "import math\n", "")
    with pytest.raises(XiguaError, match=r"(?s)math is not defined.*def entropy"):
        build_lesson(course, LESSON)


def test_init_overwrites_nothing_and_each_directory_has_its_own_seed(course, tmp_path):
    with pytest.raises(XiguaError, match="not empty"):
        init_course(course.root)
    assert init_course(tmp_path / "other").seed_path.read_text() != course.seed_path.read_text()
