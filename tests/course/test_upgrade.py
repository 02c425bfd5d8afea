"""A format-1 course directory gets current cases without losing the teacher's edits."""

import json
import zipfile

import nbformat

from autograder.authoring.build import refresh_master
from autograder.storage.course import Course
from melon.checking.spec import FORMAT
from support import LESSON, ROOT


def test_a_manually_edited_master_is_kept_and_its_checks_are_recompiled(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/stored/format-1.zip") as archive:
        archive.extractall(tmp_path)
    course = Course(tmp_path)
    master = nbformat.read(path := course.get_lesson_notebook_path(LESSON), 4)
    master.cells[0].source += "\n\n老师补充的一句话。"
    nbformat.write(master, path)
    refresh_master(course, LESSON)
    assert "老师补充的一句话。" in nbformat.read(path, 4).cells[0].source
    assert json.loads(course.get_checks_path(LESSON).read_bytes())["format"] == FORMAT
