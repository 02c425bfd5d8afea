"""Making submissions and reading results, for the tests."""

import contextlib
import csv
import io
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import traceback
import zipfile
from pathlib import Path

from nbclient import NotebookClient
from sqlalchemy.orm import Session

from autograder.commands.grades import build_grade_rows, load_graded_classes
from autograder.notebooks.cells import get_nbgrader_metadata
from autograder.sandbox.host.pool import WorkerPool
from autograder.storage.course import Course, Step

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
STUBS = {"PYTHONPATH": str(ROOT / "tests/stubs")}
LESSON = "01-entropy"
COMPOSED_LESSON = "第一次 作业"
BARE_CONFIG = 'c.CourseDirectory.course_id = "xigua"\n'
POINTS = {"class_shares": 10, "entropy": 25, "info_gain": 30, "best_attribute": 25}
MAX_AUTO_SCORE = sum(POINTS.values())


def copy_course(course, directory):
    shutil.copytree(course.root, directory)
    return Course(directory)


def extract_stored_course(format_name, directory):
    with zipfile.ZipFile(ROOT / "tests" / "stored" / f"{format_name}.zip") as archive:
        archive.extractall(directory)
    return Course(directory)


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


@contextlib.contextmanager
def open_pool(course_root, setup, confined=True):
    with contextlib.closing(WorkerPool(course_root, confined)) as pool:
        pool.start_workers()
        pool.configure_session(setup)
        yield pool


def encode_content(content):
    if isinstance(content, dict):
        content = json.dumps(content, ensure_ascii=False, indent=1)
    return content.encode() if isinstance(content, str) else content


class GbkName(zipfile.ZipInfo):
    """As Chinese Windows writes names."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("gbk"), self.flag_bits


def create_zip(files, entry=zipfile.ZipInfo):
    """`files` maps a name to its content, or to (content, day of the month)."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            content, day = content if isinstance(content, tuple) else (content, 1)
            archive.writestr(entry(name, (2027, 3, day, 12, 0, 0)), encode_content(content), zipfile.ZIP_DEFLATED, 1)
    return out.getvalue()


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_content(content))
    return path


def submit_notebook(course, student, notebook, lesson=LESSON):
    return write_file(course.get_student_directory(Step.SUBMITTED, student, lesson) / f"{lesson}.ipynb", notebook)


def write_composed_lesson(course, name=COMPOSED_LESSON):
    """The example in docs/writing-an-exercise.md."""
    page = (ROOT / "docs/writing-an-exercise.md").read_text(encoding="utf-8")
    return write_file(course.get_lesson_path(name), page.split("`````")[1].removeprefix("markdown\n"))


def read_csv(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def read_grades(course, lesson=LESSON):
    return {row["student_id"]: row for row in read_csv(course.get_reports_directory(lesson) / "grades.csv")}


def load_term_grades(course, names):
    """The rows of grades.csv for `names`, or for every graded assignment. Nothing is written."""
    with course.acquire_lock():
        return {name: build_grade_rows(graded) for name, graded in load_graded_classes(course, names).items()}


def read_feedback(course, student, lesson=LESSON):
    return (course.get_student_directory(Step.FEEDBACK, student, lesson) / f"{lesson}.html").read_text(encoding="utf-8")


def find_cell(notebook, grade_id):
    return next(cell for cell in notebook["cells"] if get_nbgrader_metadata(cell).get("grade_id") == grade_id)


def find_cell_index(notebook, grade_id):
    return notebook["cells"].index(find_cell(notebook, grade_id))


def open_gradebook(course):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course.root / 'gradebook.db'}", "xigua")


def read_auto_scores(course, lesson):
    with open_gradebook(course) as book:
        return {
            (submission.student_id, notebook.name, grade.name): grade.auto_score
            for submission in book.assignment_submissions(lesson)
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def grade_with_stock_nbgrader(course, lesson, directory):
    stock = copy_course(course, directory)
    write_file(stock.root / "nbgrader_config.py", BARE_CONFIG)
    run_program(stock.root, "nbgrader", "autograde", lesson)
    return read_auto_scores(stock, lesson)


def set_manual_grade(course, student, grade_id, score, comment=None, lesson=LESSON):
    """What Formgrader does when the teacher types a grade."""
    with open_gradebook(course) as book:
        grade = book.find_grade(grade_id, lesson, lesson, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            book.find_comment(grade_id, lesson, lesson, student).manual_comment = comment
        book.db.commit()


def run_until_killed(function, write_count, temp_directory):
    """Calls `function` in a fork that exits without cleanup before its `write_count`th durable write.

    Returns whether it was killed.
    """
    if (pid := os.fork()) == 0:
        counter, tempfile.tempdir = itertools.count(1), str(temp_directory)

        def wrap(original):
            return lambda *args: os._exit(9) if next(counter) == write_count else original(*args)

        Path.replace, os.fsync, Session.commit = wrap(Path.replace), wrap(os.fsync), wrap(Session.commit)
        try:
            function()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert exit_code in (0, 9)
    return exit_code == 9


def replace_in_file(path, old, new):
    assert old in path.read_text()
    write_file(path, path.read_text().replace(old, new))


def run_program(directory, program, *arguments, check=True):
    command, environment = [BIN / program, *map(str, arguments)], os.environ | (STUBS if program == "nbgrader" else {})
    done = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def run_without_warnings(notebook, directory):
    """The notebook's outputs from a real kernel, none of them a warning or an error."""
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": directory}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.evalue for output in outputs if output.output_type == "error"] == []
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    return outputs
