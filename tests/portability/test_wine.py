"""The student kit and the teacher's commands on Windows Python under Wine, in code page 936 (`make wine-test`)."""

import contextlib
import io
import os
import re
import shutil
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest

from autograder.authoring.build import build_lesson
from autograder.commands.export import export_grades
from autograder.commands.grade import grade_assignment
from autograder.commands.init import init_course
from autograder.commands.release import release_assignment
from autograder.io.text import encode_csv
from autograder.notebooks.cells import CellRole, get_cell_role
from autograder.simulation import Simulator, add_cell
from autograder.storage.course import Course, Report
from support import LESSON, ROOT, create_zip, find_cell_index, read_csv, read_feedback, read_grades, write_file
from web_app import RunningApp
from wine_environment import WineEnvironment

pytestmark = pytest.mark.wine
GRADED_LESSON = "03-tree"
SEED = "wine"
CLASS_SIZE = 8
# Has an endless loop. Wine misreports CPU time, so this student may also get `review`; the scores must still be equal.
LOOPING_STUDENT = "02027001"
ASSERT_STUDENT_SYSTEM = """
import ctypes, importlib.util, locale
assert (ctypes.windll.kernel32.GetACP(), locale.getpreferredencoding()) == (936, "cp936")
assert "我的 作业" in melon.__file__ and not importlib.util.find_spec("helpers")
"""


@pytest.fixture(scope="module")
def wine():
    environment = WineEnvironment(Path(os.environ["XIGUA_WINE_DIRECTORY"]).resolve())
    try:
        environment.prepare()
        yield environment
    finally:
        environment.stop_processes()


@pytest.fixture(scope="module")
def desktop(wine):
    """A Chinese directory on drive C:."""
    with tempfile.TemporaryDirectory(prefix="桌面 [1班] ", dir=wine.drive_c) as directory:
        yield Path(directory)


@pytest.fixture(scope="module")
def linux_course(tmp_path_factory):
    course = init_course(tmp_path_factory.mktemp("linux") / "course")
    course.seed_path.write_text(SEED)
    return course


@pytest.fixture(scope="module")
def class_files(linux_course, desktop):
    """The platform's zip and a GBK roster, already graded on Linux."""
    release_assignment(linux_course, GRADED_LESSON)
    students = list(Simulator(linux_course, GRADED_LESSON).simulate_class(CLASS_SIZE, infinite_loop_count=1))
    files = {f"{student_id}-{name}/{GRADED_LESSON}.ipynb": notebook for student_id, name, notebook in students}
    # Files that a Mac or Linux student can have, and Windows cannot create.
    student_id, name, notebook = students[-1]
    companion_names = ["aux.txt", "what?.txt", "trailing./a.txt", "/".join(["d" * 70] * 4) + "/a.txt"]
    add_cell(notebook, 0, f"file_names = {companion_names}")
    files |= {f"{student_id}-{name}/{companion_name}": "data" for companion_name in companion_names}
    roster_rows = [("学号", "姓名"), *(student[:2] for student in students), ("02027999", "模拟未交")]
    roster = write_file(desktop / "名单.csv", encode_csv(roster_rows).decode("utf-8-sig").encode("gbk"))
    inbox = write_file(desktop / "作业.zip", create_zip(files))
    grade_assignment(linux_course, GRADED_LESSON, inbox, roster)
    return inbox, roster


@pytest.fixture(scope="module")
def windows_course(wine, desktop):
    assert "已" in wine.run(wine.xigua, "init", "课程 2027", cwd=desktop)
    (course := Course(desktop / "课程 2027")).seed_path.write_text(SEED)
    wine.run(wine.xigua, "release", GRADED_LESSON, cwd=course.root)
    return course


@pytest.fixture(scope="module")
def graded_course(wine, windows_course, class_files):
    arguments = ["grade", GRADED_LESSON, r"..\作业.zip", "--roster", r"..\名单.csv", "--no-sandbox"]
    wine.run(wine.xigua, *arguments, cwd=windows_course.root)
    return windows_course


def read_zip(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).replace(b"\r\n", b"\n") for name in archive.namelist()}


def read_workbook(content):
    """Of LOOPING_STUDENT's rows, only the numbers."""
    return [
        [value for value in row if row[0] != LOOPING_STUDENT or isinstance(value, int | float)]
        for sheet in openpyxl.load_workbook(io.BytesIO(content))
        for row in sheet.values
    ]


def list_outputs(cells):
    """Asserts that none is an error or a warning."""
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"] == []
    return outputs


def copy_release(course, lesson, desktop):
    build_lesson(course, lesson)
    return shutil.copytree(course.get_release_directory(lesson), desktop / "我的 作业" / lesson, dirs_exist_ok=True)


@contextlib.contextmanager
def start_app(wine, course, *options):
    with wine.start_process(wine.xigua, "serve", "--no-browser", "--port=0", *options, cwd=course.root) as process:
        try:
            url = next(line.decode("gbk").strip() for line in process.stdout if b"token=" in line)
            yield RunningApp(course, process, url)
        finally:
            wine.stop_processes()


def test_the_system_is_chinese_windows_with_no_locale_variables(wine):
    script = (
        "import ctypes, os, sys; kernel = ctypes.windll.kernel32\n"
        "print(sys.platform, kernel.GetACP(), hex(kernel.GetUserDefaultUILanguage()), sys.flags.utf8_mode)\n"
        "print(os.environ.keys() & {'LANGUAGE', 'LC_ALL', 'LC_MESSAGES', 'LANG'})\n"
        "with open('text', 'w') as file: file.write('西瓜')"
    )
    assert wine.run(wine.teacher_python, "-c", script) == "win32 936 0x804 0\nset()\n"
    assert (wine.drive_c / "text").read_bytes() == "西瓜".encode("gbk")


@pytest.mark.parametrize("lesson", Course(ROOT).list_lessons())
def test_a_solved_lesson_runs_in_a_kernel(wine, linux_course, desktop, lesson):
    directory = copy_release(linux_course, lesson, desktop)
    simulator = Simulator(linux_course, lesson)
    notebook, name = simulator.create_notebook(simulator.get_correct_answers()), simulator.scored[0]
    quiz_cells = [cell for cell in notebook["cells"] if cell["source"].startswith("%%quiz")]
    for cell in quiz_cells:
        cell["source"] = cell["source"].partition("\n")[0] + "\n答案 = ？"
    for source in (ASSERT_STUDENT_SYSTEM, f"{simulator.render_with_body(name, 'return None')}\ncheck({name!r})"):
        add_cell(notebook, len(notebook["cells"]), source)
    write_file(directory / f"{lesson}.ipynb", notebook)
    *cells, wrong_cell = wine.execute_notebook(notebook, directory).cells
    outputs = list_outputs(cells)
    text = "".join(output.get("text", "") for output in outputs)
    assert text.count("✓") >= len(simulator.exercises) and "✗" not in text
    assert f"✗ {name}" in str(wrong_cell.outputs)
    assert sum("**答案：" in output.get("data", {}).get("text/markdown", "") for output in outputs) == len(quiz_cells)
    assert any("<svg" in str(output.get("data")) for output in outputs)


def test_code_is_carried_over_from_a_notebook_in_a_neighbouring_directory(wine, linux_course, desktop):
    earlier_simulator, lesson = Simulator(linux_course, LESSON), "02-gain-ratio"
    solved_notebook = earlier_simulator.create_notebook(earlier_simulator.get_correct_answers())
    write_file(copy_release(linux_course, LESSON, desktop) / f"{LESSON}.ipynb", solved_notebook)
    directory, simulator = copy_release(linux_course, lesson, desktop), Simulator(linux_course, lesson)
    notebook, carried_names = simulator.create_notebook({}), simulator.exercises.keys() - set(simulator.scored)
    del notebook["cells"][max(find_cell_index(notebook, f"{name}_check") for name in carried_names) + 1 :]
    outputs = list_outputs(wine.execute_notebook(notebook, directory).cells)
    text = "".join(output.get("text", "") for output in outputs)
    assert [name for name in carried_names if f"✓ {name}：通过" not in text] == [], text
    assert rf"我的 作业\{LESSON}\{LESSON}.ipynb" in text


def run_failing_script(wine, course, desktop, *sources):
    """Runs the lesson's setup code and then `sources` as a student's script, and returns its output."""
    cells = Simulator(course, LESSON).create_notebook({})["cells"]
    setup = [cell["source"] for cell in cells if get_cell_role(cell) is CellRole.SETUP]
    path = write_file(copy_release(course, LESSON, desktop) / "脚本.py", "\n".join([*setup, *sources]))
    return wine.run(wine.student_python, path.name, cwd=path.parent, expected_code=1)


def test_check_prints_to_a_gbk_stream(wine, linux_course, desktop):
    """GBK has no ✓ or ✗. An editor that runs a script reads its output through such a stream."""
    simulator = Simulator(linux_course, LESSON)
    answers = simulator.get_correct_answers()["class_shares"], simulator.render_with_body("entropy", "return 0.5")
    output = run_failing_script(wine, linux_course, desktop, *answers, "check('class_shares'); check('entropy')")
    assert "class_shares：通过" in output and "CheckFailed" in output and "UnicodeEncodeError" not in output


def test_check_interrupts_an_infinite_loop(wine, linux_course, desktop):
    answer = Simulator(linux_course, LESSON).render_with_body("entropy", "while True: pass")
    assert "死循环" in run_failing_script(wine, linux_course, desktop, answer, "check('entropy')")


def test_the_handout_equals_linuxs(windows_course, linux_course, class_files):
    actual, expected = (
        read_zip(c.get_handout_path(GRADED_LESSON).read_bytes()) for c in (windows_course, linux_course)
    )
    assert actual.keys() == expected.keys()
    assert [name for name in actual if actual[name] != expected[name]] == []


def test_grade_refuses_in_chinese_with_the_wsl_steps(wine, windows_course):
    output = wine.run(wine.xigua, "grade", GRADED_LESSON, cwd=windows_course.root, expected_code=1)
    assert "以管理员身份" in output and re.search(r"6\. cd '/mnt/c/桌面 .*/课程 2027'", output)


def test_scores_and_diagnoses_equal_linuxs(graded_course, linux_course):
    grades = read_grades(graded_course, GRADED_LESSON)
    expected_grades = read_grades(linux_course, GRADED_LESSON)
    expected_grades[LOOPING_STUDENT] |= {key: grades[LOOPING_STUDENT][key] for key in ("status", "notes")}
    assert grades == expected_grades
    assert len({row["auto_score"] for row in grades.values()}) > 3
    actual, expected = (
        read_csv(c.get_report_path(GRADED_LESSON, Report.DIAGNOSES)) for c in (graded_course, linux_course)
    )
    assert [list(row.values())[:4] for row in actual] == [list(row.values())[:4] for row in expected]
    assert "模拟学生02" in read_feedback(graded_course, "02027002", GRADED_LESSON)


def test_the_export_equals_linuxs(wine, graded_course, linux_course):
    wine.run(wine.xigua, "export", "--auto-only", cwd=graded_course.root)
    expected_path = export_grades(linux_course, [], None, None, None, True).output_path
    assert read_workbook(graded_course.get_export_path().read_bytes()) == read_workbook(expected_path.read_bytes())


def test_packets_the_archive_and_the_next_term_are_written(wine, graded_course, desktop):
    for arguments in (["mark", GRADED_LESSON, "--split", "2"], ["archive"], ["init", r"..\下学期", "--from", "."]):
        wine.run(wine.xigua, *arguments, cwd=graded_course.root)
    assert len(graded_course.list_packet_paths(GRADED_LESSON)) == 2
    assert sum("模拟学生" in name for name in read_zip(graded_course.archive_path.read_bytes())) == CLASS_SIZE
    assert Course(desktop / "下学期").list_lessons() == graded_course.list_lessons()


def test_a_file_that_is_open_is_replaced_once_closed_or_else_named(wine, desktop):
    script = """
import threading
from pathlib import Path
from autograder.commands.error_messages import describe_error
from autograder.io.atomic import write_atomically
write_atomically(path := Path("成绩.csv"), "old")
threading.Timer(0.2, path.open().close).start()
write_atomically(path, "new")
with path.open():
    try:
        write_atomically(path, "newer")
    except OSError as error:
        print(describe_error(error))
"""
    output = wine.run(wine.teacher_python, "-c", script, cwd=desktop)
    assert "成绩.csv" in output and "Excel" in output
    assert (desktop / "成绩.csv").read_text() == "new" and not list(desktop.glob(".*.tmp"))


def test_the_app_explains_wsl_before_any_upload(wine, windows_course):
    with start_app(wine, windows_course) as app:
        assert "wsl --install" in app.get_page(f"/xigua/assignments/{GRADED_LESSON}").text


def test_the_app_grades_an_upload_and_serves_its_pages(wine, graded_course, linux_course):
    url = f"/xigua/assignments/{GRADED_LESSON}"
    simulator = Simulator(linux_course, GRADED_LESSON)
    notebook = simulator.create_notebook(simulator.get_correct_answers(), "02027999", "模拟未交", "补交的回答")
    course = Course(shutil.copytree(graded_course.root, graded_course.root.with_name("课程 副本")))
    with start_app(wine, course, "--no-sandbox") as app:
        app.run_job(
            f"{url}/jobs/grade", inbox=app.upload_file("inbox", "aux.zip", create_zip({"补交.ipynb": notebook}))
        )
        assert "评分完成" in app.get_page(url).text
        assert "模拟未交" in app.get_page(f"{url}/students/02027999").text
        for path in (
            "/xigua",
            "/xigua/term",
            "/xigua/export",
            f"/xigua/mark/{GRADED_LESSON}",
            f"/xigua/files/reports/{GRADED_LESSON}/report.html",
            f"/xigua/files/feedback/02027999/{GRADED_LESSON}/{GRADED_LESSON}.html",
        ):
            assert "先更新报告" not in app.get_page(path).text
    row = read_grades(course, GRADED_LESSON)["02027999"]
    assert (row["status"], row["auto_score"]) == ("graded", row["auto_max"])
