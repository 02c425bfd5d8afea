"""After each kind of edit, only the affected code runs again, and the results equal those of a first run."""

import shutil
import zipfile
from collections import Counter

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from autograder.commands.grade import grade_assignment
from autograder.grading import lesson_executor
from autograder.grading.engine import Engine
from autograder.io.file_version import get_file_version
from autograder.sandbox.host.pool import WorkerPool
from autograder.simulation import add_cell
from autograder.storage.course import Course, Report
from autograder.storage.result_store import ResultStore
from support import (
    LESSON,
    POINTS,
    copy_course,
    find_cell,
    find_cell_index,
    read_feedback,
    read_grades,
    replace_in_file,
    set_manual_grade,
    submit_notebook,
    write_file,
)

# Adds a case of 41 rows to `entropy`.
CUSTOM_EXERCISES = """
from dataclasses import replace
from helpers.compiler.registry import get_built_in_exercises
from helpers.exercise import edge
from helpers.samples import column

old = get_built_in_exercises("01-entropy")["entropy"]
EXERCISES = [replace(old, examples=lambda: [*old.examples(), edge("41 个样本", column("是" * 40 + "否"))])]
"""
ENTROPY = "-sum(n / len(y) * math.log2(n / len(y)) for n in y.value_counts())"
STUDENT_IDS = ("right", "mistaken", "blank", "fails-new-case", "stateful", "own-module", "resubmitted")


@pytest.fixture(scope="module")
def graded(released, simulator, tmp_path_factory):
    course = copy_course(released, tmp_path_factory.mktemp("graded") / "course")
    correct = simulator.get_correct_answers()

    def replace_entropy(body, **others):
        return correct | {"entropy": simulator.render_with_body("entropy", body)} | others

    answers = {
        "right": correct,
        "mistaken": replace_entropy(f"return {ENTROPY.replace('log2', 'log')}"),
        "blank": {},
        "fails-new-case": replace_entropy(f"return 0 if len(y) == 41 and y.iloc[:40].eq('是').all() else {ENTROPY}"),
        "stateful": replace_entropy(f"seen.append(len(y))\nreturn {ENTROPY}"),
        "own-module": replace_entropy(f"import factor\nreturn factor.VALUE * {ENTROPY}"),
        "resubmitted": correct,
    }
    for student_id in STUDENT_IDS:
        notebook = simulator.create_notebook(answers[student_id], written=f"回答 {student_id}")
        add_cell(notebook, find_cell_index(notebook, "class_shares"), "seen = []")
        submit_notebook(course, student_id, notebook)
    write_file(course.get_submitted_path("own-module", LESSON, LESSON).with_name("factor.py"), "VALUE = 1")
    grade_assignment(course, LESSON)
    submit_notebook(course, "resubmitted", simulator.create_notebook({"entropy": correct["entropy"]}))
    grade_assignment(course, LESSON)
    assert read_grades(course)["stateful"]["auto_score"] == read_grades(course)["fails-new-case"]["auto_score"] == "90"
    return course


@pytest.fixture
def course(graded, tmp_path):
    return copy_course(graded, tmp_path / "course")


def load_outputs(course):
    """Everything that grading decides or shows, by student."""
    store, rows = ResultStore(course, LESSON), read_grades(course)
    return {key: (rows[key], store.load_result(key), read_feedback(course, key)) for key in STUDENT_IDS}


def regrade_and_compare(course, monkeypatch):
    """Returns the number of children that ran, and how often each exercise was judged."""
    children, judged = [], Counter()
    start_child, judge_checkpoints = WorkerPool.start_child, lesson_executor._ExerciseGrader._judge_checkpoints
    with monkeypatch.context() as patch:
        patch.setattr(WorkerPool, "start_child", lambda *args: children.append(1) or start_child(*args))
        patch.setattr(
            lesson_executor._ExerciseGrader,
            "_judge_checkpoints",
            lambda self, runners: judged.update([self._spec.name]) or judge_checkpoints(self, runners),
        )
        grade_assignment(Course(course.root), LESSON)
    incremental = load_outputs(course)
    for directory in (course.get_results_directory(LESSON), course.root / "feedback", course.root / "autograded"):
        shutil.rmtree(directory)
    grade_assignment(Course(course.root), LESSON)
    assert incremental == load_outputs(course)
    return len(children), judged


def test_points_prose_due_date_and_manual_grades_run_no_student_code(course, monkeypatch):
    lesson = course.get_lesson_path(LESSON)
    replace_in_file(lesson, 'exercise="entropy" points=25', 'exercise="entropy" points=15')
    replace_in_file(lesson, "\n## 小结", "\n补充一句话。\n\n## 小结")
    write_file(course.term_path, f'[assignments."{LESSON}"]\ndue = 2027-03-01T00:00:00\n')
    set_manual_grade(course, "right", "why_recompute", 8)
    assert regrade_and_compare(course, monkeypatch) == (0, {})
    rows = read_grades(course)
    assert (rows["right"]["entropy"], rows["right"]["total"]) == ("15", "88")
    assert 0 < float(rows["mistaken"]["entropy"]) < 15
    assert "它的自动评分是 80" in rows["resubmitted"]["notes"]


def test_a_new_case_rejudges_its_exercise_and_the_dependants(course, monkeypatch):
    write_file(course.root / "exercises" / f"{LESSON}.py", CUSTOM_EXERCISES)
    _child_count, judged = regrade_and_compare(course, monkeypatch)
    # All 8 attempts for `entropy`. Everything for "stateful"; and what follows `entropy` for "fails-new-case".
    assert judged == {"class_shares": 1, "entropy": 8, "info_gain": 2, "best_attribute": 2}
    rows = read_grades(course)
    assert float(rows["fails-new-case"]["entropy"]) < POINTS["entropy"] == float(rows["right"]["entropy"])


@pytest.mark.parametrize("edit", ["setup", "demonstration", "data file", "upgrade"])
def test_a_change_to_what_children_run_rejudges_everything(course, monkeypatch, edit):
    path = course.get_lesson_notebook_path(LESSON)
    master = nbformat.read(path, 4)
    if edit in ("setup", "demonstration"):
        cell = next(cell for cell in master.cells if cell.metadata.get("xigua", {}).get("role") == edit)
        cell.source += "\nadded_name = 1"
        nbformat.write(master, path)
    elif edit == "data file":
        write_file(course.get_release_directory(LESSON) / "data.csv", "1")
    else:
        monkeypatch.setattr(Engine, "_grader_key", "another version")
    assert regrade_and_compare(course, monkeypatch)[1] == dict.fromkeys(POINTS, 8)


def test_a_changed_companion_file_rejudges_only_its_student(course, monkeypatch):
    assert read_grades(course)["own-module"]["entropy"] == "25"
    write_file(course.get_submitted_path("own-module", LESSON, LESSON).with_name("factor.py"), "VALUE = 2")
    assert regrade_and_compare(course, monkeypatch)[1] == dict.fromkeys(POINTS, 1)
    assert read_grades(course)["own-module"]["entropy"] != "25"


def test_a_test_cell_runs_again_for_its_code_but_not_for_its_points(course, monkeypatch):
    path = course.get_lesson_notebook_path(LESSON)
    master = nbformat.read(path, 4)
    flags = {"grade": True, "solution": False, "locked": True, "task": False, "schema_version": 3}
    source = "assert entropy(pd.Series([0, 1])) == 1"
    master.cells.append(new_code_cell(source, metadata={"nbgrader": flags | {"grade_id": "extra", "points": 2}}))
    nbformat.write(master, path)
    grade_assignment(course, LESSON)

    find_cell(master, "extra").metadata.nbgrader.points = 3
    nbformat.write(master, path)
    assert regrade_and_compare(course, monkeypatch) == (0, {})
    assert [read_grades(course)[key]["extra"] for key in ("right", "mistaken")] == ["3", "0"]

    find_cell(master, "extra").source = source.replace("==", "!=")
    nbformat.write(master, path)
    assert regrade_and_compare(course, monkeypatch) == (8, {})
    assert [read_grades(course)[key]["extra"] for key in ("right", "mistaken")] == ["0", "3"]


def test_the_zip_and_the_class_report_follow_each_change_and_are_otherwise_kept(course, simulator):
    paths = [course.get_report_path(LESSON, report) for report in (Report.FEEDBACK_ZIP, Report.CLASS_REPORT)]

    def grade_and_count_rewritten():
        versions = list(map(get_file_version, paths))
        grade_assignment(course, LESSON)
        with zipfile.ZipFile(paths[0]) as archive:
            pages = sorted((name, archive.read(name).decode()) for name in archive.namelist())
        assert pages == sorted((f"{key}-{LESSON}.html", read_feedback(course, key)) for key in read_grades(course))
        return sum(get_file_version(path) != version for path, version in zip(paths, versions, strict=True))

    assert grade_and_count_rewritten() == 0
    submit_notebook(course, "late-student", simulator.create_notebook({}))
    assert grade_and_count_rewritten() == 2 and "late-student" in paths[1].read_text()
    set_manual_grade(course, "right", "why_recompute", 8)
    assert grade_and_count_rewritten() == 2
    set_manual_grade(course, "right", "why_recompute", None)
    assert grade_and_count_rewritten() == 2 and read_grades(course)["right"]["why_recompute"] == ""
    shutil.rmtree(course.root / "submitted" / "late-student")
    assert grade_and_count_rewritten() == 2 and "late-student" not in paths[1].read_text()
