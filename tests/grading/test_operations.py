"""Grading again and again: after a crash, a resubmission, a changed test, or manual grades."""

import errno
import os
import random
import shutil
import subprocess
import time
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from autograder.commands.grade import grade_assignment
from autograder.errors import XiguaError
from support import (
    BIN,
    LESSON,
    MAX_AUTO_SCORE,
    copy_course,
    create_zip,
    load_term_grades,
    open_gradebook,
    read_csv,
    read_feedback,
    read_grades,
    run_program,
    set_manual_grade,
    submit_notebook,
    write_file,
)

KILLS = int(os.environ.get("XIGUA_KILLS", "3"))


def test_a_rerun_does_only_what_changed_and_keeps_manual_grades(course, simulator, tmp_path):
    def create_inbox(day, answers, written):
        files = {"a.ipynb": (simulator.create_notebook(answers, "001", "甲", written), day)}
        files["b.ipynb"] = simulator.create_notebook(simulator.get_correct_answers(), "002", "乙", "回答")
        return write_file(tmp_path / f"{day}.zip", create_zip(files))

    unfinished = {"entropy": simulator.get_correct_answers()["entropy"]}
    assert grade_assignment(course, LESSON, create_inbox(1, unfinished, "第一版")).graded_count == 2
    assert (read_grades(course)["001"]["auto_score"], read_grades(course)["001"]["total"]) == ("25", "")

    set_manual_grade(course, "001", "why_recompute", 7, "说得对 $a<b$")
    assert grade_assignment(course, LESSON).graded_count == 0
    assert (read_grades(course)["001"]["status"], read_grades(course)["001"]["total"]) == ("graded", "32")
    assert "说得对" in read_feedback(course, "001")
    with zipfile.ZipFile(course.get_reports_directory(LESSON) / "feedback.zip") as returned:
        assert returned.namelist() == [f"001-甲-{LESSON}.html", f"002-乙-{LESSON}.html"]
        assert "说得对" in returned.read(returned.namelist()[0]).decode()

    assert (
        grade_assignment(course, LESSON, create_inbox(2, simulator.get_correct_answers(), "第一版")).graded_count == 1
    )
    assert (read_grades(course)["001"]["status"], read_grades(course)["001"]["total"]) == ("graded", "97")

    grade_assignment(course, LESSON, create_inbox(3, simulator.get_correct_answers(), "第二版"))
    grade_assignment(course, LESSON, tmp_path / "1.zip")  # an old download brings back nothing
    assert (read_grades(course)["001"]["status"], read_grades(course)["001"]["total"]) == ("review", "97")
    assert len(list(course.root.glob(f"attempts/{LESSON}/*.ipynb"))) == 4

    set_manual_grade(course, "001", "why_recompute", 9)
    assert [(row["status"], row["total"]) for row in load_term_grades(course, [])[LESSON]] == [
        ("graded", 99),
        ("graded", None),
    ]


def test_no_score_survives_its_submission(course, simulator):
    for student_id in "123":
        submit_notebook(course, student_id, simulator.create_notebook(simulator.get_correct_answers(), written="回答"))
    grade_assignment(course, LESSON)
    set_manual_grade(course, "3", "why_recompute", 5)
    submit_notebook(course, "1", b"{")
    for student_id in "23":
        shutil.rmtree(course.root / "submitted" / student_id)
    grade_assignment(course, LESSON)
    # All three submitted the same bytes, but the manual grade is not student 1's.
    assert {k: (r["status"], r["auto_score"], r["total"]) for k, r in read_grades(course).items()} == {
        "1": ("review", "90", ""),
        "3": ("missing", "", ""),
    }
    assert [path.parts[-3] for path in course.root.glob("feedback/*/*/*")] == ["1"]
    with open_gradebook(course) as book:
        assert [submission.student_id for submission in book.assignment_submissions(LESSON)] == ["1"]

    submit_notebook(course, "3", simulator.create_notebook(simulator.get_correct_answers(), written="回答"))
    grade_assignment(course, LESSON)
    assert (read_grades(course)["3"]["status"], read_grades(course)["3"]["total"]) == ("graded", "95")


def test_the_teacher_overrides_an_identity_once(course, simulator, tmp_path):
    roster = write_file(tmp_path / "名单.csv", "学号,姓名\n001,同名\n002,同名\n")
    inbox = write_file(
        tmp_path / "in" / "同名_5551_90001_a.ipynb",
        simulator.create_notebook(simulator.get_correct_answers(), written="回答"),
    ).parent
    assert grade_assignment(course, LESSON, inbox, roster).unidentified_count == 1
    (provisional,) = read_grades(course).keys() - {"001", "002"}
    set_manual_grade(course, provisional, "why_recompute", 8)
    (unresolved,) = read_csv(course.root / "identities.csv")
    # As Excel would save it: in GBK, with the leading zeros gone.
    write_file(
        course.root / "identities.csv", f"hand_in,student_id,why\r\n{unresolved['hand_in']},2,同名\r\n".encode("gbk")
    )
    grade_assignment(course, LESSON)
    assert {k: (r["status"], r["total"]) for k, r in read_grades(course).items()} == {
        "001": ("missing", ""),
        "002": ("graded", "98"),
    }

    write_file(
        inbox / "同名_5551_90002_b.ipynb",
        simulator.create_notebook({"entropy": simulator.get_correct_answers()["entropy"]}, written="回答"),
    )
    grade_assignment(course, LESSON, inbox)
    assert read_grades(course)["002"]["total"] == "33"
    assert [path.name for path in course.root.glob("submitted/*")] == ["002"]


def test_without_a_roster_two_names_on_one_id_are_not_taken_for_two_attempts(course, simulator, tmp_path):
    files = {
        "2027001-模拟甲.ipynb": simulator.create_notebook(simulator.get_correct_answers()),
        "2027001-模拟乙.ipynb": (simulator.create_notebook({}, written="答"), 2),
    }
    files |= {"2027002-模拟丙.ipynb": simulator.create_notebook(simulator.get_correct_answers())}
    assert grade_assignment(course, LESSON, write_file(tmp_path / "in.zip", create_zip(files))).unidentified_count == 2
    assert "2027001" not in read_grades(course) and read_grades(course)["2027002"]["name"] == "模拟丙"


def test_due_dates_extensions_and_late_penalties(course, simulator):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    path = submit_notebook(course, "late", simulator.create_notebook(simulator.get_correct_answers()))
    write_file(path.with_name("timestamp.txt"), "2027-03-02 00:00:00 UTC")
    with open_gradebook(course) as book:
        book.update_or_create_assignment(LESSON, duedate=datetime(2027, 3, 1))
    grade_assignment(course, LESSON)
    assert (read_grades(course)["late"]["late_penalty"], read_grades(course)["late"]["total"]) == ("90", "0")
    with open_gradebook(course) as book:
        book.update_or_create_submission(LESSON, "late", extension=timedelta(days=2))
    grade_assignment(course, LESSON)
    assert read_grades(course)["late"]["total"] == "90"
    assert "迟交" not in read_feedback(course, "late")


def test_a_full_disk_loses_nothing(course, simulator, monkeypatch):
    submit_notebook(course, "1", simulator.create_notebook({}))
    grade_assignment(course, LESSON)
    submit_notebook(course, "1", simulator.create_notebook(simulator.get_correct_answers()))
    write_bytes = Path.write_bytes

    def raise_disk_full(path, data):
        if "autograded" in path.parts:
            write_bytes(path, data[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", raise_disk_full)
        grade_assignment(course, LESSON)
    with pytest.raises(XiguaError, match="interrupted"):
        load_term_grades(course, [])
    assert grade_assignment(course, LESSON).graded_count == 1
    assert float(read_grades(course)["1"]["auto_score"]) == MAX_AUTO_SCORE


@pytest.fixture(scope="module")
def resubmitted(released, simulator, tmp_path_factory):
    """A graded and partly manually graded class, a zip of resubmissions, and the rows of a clean run."""
    directory = tmp_path_factory.mktemp("resubmitted")
    course = copy_course(released, directory / "course")
    for day in (1, 2):
        write_file(
            directory / f"{day}.zip",
            create_zip({f"{student_id}.ipynb": (nb, day) for student_id, _, nb in simulator.simulate_class(12, day)}),
        )
    grade_assignment(course, LESSON, directory / "1.zip")
    for student_id in list(read_grades(course))[:6]:
        set_manual_grade(course, student_id, "why_recompute", 6, "评语")
    clean, started = copy_course(course, directory / "clean"), time.monotonic()
    grade_assignment(clean, LESSON, directory / "2.zip")
    assert [row["why_recompute"] for row in read_grades(clean).values()][:6] == ["6"] * 6
    return course, directory / "2.zip", read_grades(clean), time.monotonic() - started


def kill_grading(course, inbox, delay):
    attempt_count = len(list(course.root.glob("attempts/*/*")))
    with subprocess.Popen(
        [BIN / "xigua", "grade", LESSON, inbox], cwd=course.root, env=os.environ | {"TMPDIR": str(course.root.parent)}
    ) as process:
        while (
            process.poll() is None and len(list(course.root.glob("attempts/*/*"))) == attempt_count
        ):  # still starting up
            time.sleep(0.005)
        time.sleep(delay)
        process.kill()


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_run_killed_at_a_random_moment(resubmitted, tmp_path, seed):
    before, inbox, expected, seconds = resubmitted
    delay = random.Random(seed).random() * seconds / 2
    for attempt in range(8):
        course = copy_course(before, tmp_path / f"course-{attempt}")
        kill_grading(course, inbox, delay / 2**attempt)
        if read_grades(course) != expected:
            break
    else:
        pytest.fail("every run ended before it could be killed")
    grade_assignment(course, LESSON, inbox)
    assert read_grades(course) == expected
    assert all("评语" in read_feedback(course, student_id) for student_id in list(expected)[:6])


def test_two_runs_at_once(resubmitted, tmp_path):
    before, inbox, expected, _ = resubmitted
    course = copy_course(before, tmp_path / "course")
    with subprocess.Popen([BIN / "xigua", "grade", LESSON, inbox], cwd=course.root) as other:
        run_program(course.root, "xigua", "grade", LESSON, inbox)
    assert other.returncode == 0 and read_grades(course) == expected
