"""nbgrader's settings for directories, and what a release ships."""

import html

import nbformat
import pytest

from autograder.commands.grade import grade_assignment
from autograder.commands.release import list_handout_contents, release_assignment
from autograder.errors import XiguaError
from autograder.storage.course import Course
from support import LESSON, MAX_AUTO_SCORE, copy_course, create_zip, find_cell, read_grades, write_file


def test_renamed_directories_a_global_config_and_brackets_in_the_path(released, simulator, tmp_path, monkeypatch):
    root = copy_course(released, tmp_path / "机器学习[1班]").root
    write_file(tmp_path / "global/nbgrader_config.py", 'c.CourseDirectory.feedback_directory = "反馈"')
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path / "global"))
    with (root / "nbgrader_config.py").open("a") as config:
        config.write('c.CourseDirectory.submitted_directory = "收到"\n')
    contents = list_handout_contents(release_assignment(course := Course(root), LESSON))
    assert {f"{LESSON}.ipynb", "melon/", "requirements.txt"} <= set(contents)
    write_file(root / "收到/1" / LESSON / f"{LESSON}.ipynb", simulator.create_notebook(simulator.get_correct_answers()))
    grade_assignment(course, LESSON)
    assert float(read_grades(course)["1"]["auto_score"]) == MAX_AUTO_SCORE
    assert (root / "反馈/1" / LESSON / f"{LESSON}.html").exists() and not (root / "submitted").exists()


def test_an_export_of_the_master_is_never_shipped(course):
    solution = "def total(xs):\n    return sum(x for x in xs if x < 1000)"
    metadata = {"grade_id": "total", "solution": True, "grade": False, "locked": False, "schema_version": 3}
    cell = nbformat.v4.new_code_cell(solution, metadata={"nbgrader": metadata | {"task": False}})
    master = nbformat.writes(
        nbformat.v4.new_notebook(
            cells=[cell], metadata={"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        )
    )
    leaks = {
        "ps1.html": "".join(f"<span>{html.escape(word)}</span>&nbsp;" for word in solution.split()),
        "ps1.pdf": b"%PDF-1.7",
        "notes.py": "### BEGIN SOLUTION\nx = 1",
        "old/copy.ipynb.txt": master,
        "backup.zip": create_zip({"ps1.ipynb": master}),
    }
    source = course.get_source_directory("ps1")
    for name, content in (leaks | {"ps1.ipynb": master, "tools.py": "def load(): return [1, 2]"}).items():
        write_file(source / name, content)
    with pytest.raises(XiguaError, match="solutions") as failure:
        release_assignment(course, "ps1")
    assert all(
        name in str(failure.value) and not (course.get_release_directory("ps1") / name).exists() for name in leaks
    )
    assert not course.get_handout_path("ps1").exists()
    for name in leaks:
        (source / name).unlink()
    assert list_handout_contents(release_assignment(course, "ps1")) == ["ps1.ipynb", "tools.py"]


def test_a_picture_in_a_written_solution_is_not_released(course):
    path = course.get_lesson_notebook_path(LESSON)
    master = nbformat.read(path, 4)
    for cell, data in ((master.cells[0], "UFVCTElD"), (find_cell(master, "why_recompute"), "U0VDUkVU")):
        cell.source = cell.source.replace("\n", "\n![](attachment:image.png)\n", 1)
        cell.attachments = {"image.png": {"image/png": data}}
    nbformat.write(master, path)
    release_assignment(course, LESSON)
    released_text = (course.get_release_directory(LESSON) / path.name).read_text()
    assert "UFVCTElD" in released_text and "U0VDUkVU" not in released_text
