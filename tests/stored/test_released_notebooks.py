"""A notebook that an earlier version released keeps its full marks, in its own course directory and in a new one.

lessons.tar.xz holds the nine lessons as commits d391e79 (format 1) and 36a4de8 (format 2) built them, without the
kit and the compiled cases. Never rewrite it.
"""

import tarfile
from pathlib import Path

import nbformat
import pytest

from autograder.authoring.build import is_lesson_unchanged
from autograder.authoring.lesson import build_master_notebook
from autograder.commands.grade import grade_assignment
from autograder.commands.init import init_course
from autograder.notebooks.cells import CellRole, get_cell_role, read_notebook
from autograder.storage.course import Course
from support import ROOT, find_cell, read_grades, replace_in_file, submit_notebook, write_file

FORMATS = ("format-1", "format-2")
LESSONS = [lesson for lesson in Course(ROOT).list_lessons() if lesson.startswith("0")]
pytestmark = pytest.mark.parametrize("lesson", [pytest.param(n, marks=pytest.mark.xdist_group(n)) for n in LESSONS])


@pytest.fixture
def old_courses(tmp_path):
    with tarfile.open(Path(__file__).with_name("lessons.tar.xz")) as archive:
        archive.extractall(tmp_path)
    return [Course(tmp_path / name) for name in FORMATS]


def solve_released_notebook(course, lesson):
    """With the solutions of its own time, and the written answers left blank."""
    master = read_notebook(course.get_lesson_notebook_path(lesson))
    notebook = read_notebook(course.get_release_directory(lesson) / f"{lesson}.ipynb")
    for cell in notebook["cells"]:
        if get_cell_role(cell) is CellRole.ANSWER:
            lines = find_cell(master, cell["metadata"]["nbgrader"]["grade_id"])["source"].split("\n")
            cell["source"] = "\n".join(line for line in lines if "SOLUTION" not in line)
        elif get_cell_role(cell) is CellRole.QUESTION:
            del cell["metadata"]["nbgrader"]["checksum"]  # so that only its text shows that it is blank
    return notebook


def test_an_unchanged_lesson_still_matches_its_master(old_courses, lesson):
    for course in old_courses:
        stored_master = nbformat.read(course.get_lesson_notebook_path(lesson), 4)
        stored_master.cells[0].source += "老师补充的一句话。"
        assert is_lesson_unchanged(course, build_master_notebook(course, lesson), stored_master)
        replace_in_file(course.get_lesson_path(lesson), "points=", "points=1")
        assert not is_lesson_unchanged(course, build_master_notebook(course, lesson), stored_master)


def test_a_released_notebook_gets_full_marks_and_no_note(old_courses, share_cases, lesson, tmp_path):
    notebooks = {str(number): solve_released_notebook(course, lesson) for number, course in enumerate(old_courses, 1)}
    points = sum(c["metadata"]["nbgrader"]["points"] for c in notebooks["1"]["cells"] if get_cell_role(c) == "score")
    new_course = init_course(tmp_path / "new")
    for course, student_ids in ((new_course, "12"), (old_courses[0], "1"), (old_courses[1], "2")):
        share_cases(course)  # compiling the cases is most of the time
        for name in LESSONS:
            write_file(course.get_checks_path(name), Course(ROOT).get_checks_path(name).read_bytes())
        for student_id in student_ids:
            submit_notebook(course, student_id, notebooks[student_id], lesson)
        grade_assignment(course, lesson)
        actual = {key: (row["status"], row["total"], row["notes"]) for key, row in read_grades(course, lesson).items()}
        assert actual == dict.fromkeys(student_ids, ("graded", f"{points:g}", "")), course.root.name
