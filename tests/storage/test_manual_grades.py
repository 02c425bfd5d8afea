"""The teacher's work survives whatever happens to the points, the identities and the gradebook."""

import shutil
from datetime import datetime

import pytest

from autograder.commands.grade import grade_assignment
from autograder.commands.grades import refresh_reports
from autograder.errors import XiguaError
from autograder.storage.course import Report
from autograder.storage.journal import Journal
from support import (
    LESSON,
    copy_course,
    create_zip,
    load_term_grades,
    open_gradebook,
    read_csv,
    read_feedback,
    read_grades,
    replace_in_file,
    run_program,
    set_manual_grade,
    write_file,
)

QUESTION = "why_recompute"


@pytest.fixture(scope="module")
def marked_course(released, simulator, tmp_path_factory):
    """001 has 9 of 10 and a comment, typed in Formgrader and not yet imported. 002 is not marked."""
    course = copy_course(released, tmp_path_factory.mktemp("marked") / "course")
    answers = simulator.get_correct_answers()
    files = {
        f"{id_}.ipynb": simulator.create_notebook(answers, id_, f"模拟{id_}", f"回答 {id_}") for id_ in ("001", "002")
    }
    grade_assignment(course, LESSON, write_file(course.root.parent / "1.zip", create_zip(files)))
    set_manual_grade(course, "001", QUESTION, 9, "写得好")
    return course


@pytest.fixture
def course(marked_course, tmp_path):
    return copy_course(marked_course, tmp_path / "course")


def set_points(course, old, new):
    replace_in_file(course.get_lesson_path(LESSON), f'{QUESTION}" points={old}', f'{QUESTION}" points={new}')


def read_changes(course):
    rows = read_csv(course.get_report_path(LESSON, Report.CHANGES))
    return [(row["student_id"], row["item"], row["old"], row["new"]) for row in rows]


def read_formgrader_total(course, student_id):
    with open_gradebook(course) as gradebook:
        return gradebook.find_submission(LESSON, student_id).score


def test_a_manual_grade_is_a_share_of_the_points(course):
    assert grade_assignment(course, LESSON).changed_student_count == 0
    set_points(course, 10, 5)
    output = run_program(course.root, "xigua", "grade", LESSON).stdout
    row = read_grades(course)["001"]
    assert (row["status"], row[QUESTION], row["total"], row["notes"]) == ("graded", "4.5", "94.5", "")
    assert read_changes(course) == [("001", QUESTION, "9", "4.5"), ("001", "total", "99", "94.5")]
    assert "changes.csv" in output and "分值" in course.get_report_path(LESSON, Report.CHANGES).read_text()
    assert read_formgrader_total(course, "001") == 94.5


def test_zero_points_give_everyone_a_total_and_keep_the_share(course):
    set_points(course, 10, 0)
    grade_assignment(course, LESSON)
    assert [(row["total"], row["max_total"]) for row in read_grades(course).values()] == [("90", "90")] * 2
    set_points(course, 0, 20)
    grade_assignment(course, LESSON)
    assert [row["total"] for row in read_grades(course).values()] == ["108", ""]


def test_a_grade_follows_its_answer_to_a_student_with_an_earlier_attempt(course, simulator, tmp_path):
    unsigned = simulator.create_notebook(simulator.get_correct_answers(), written="后来的回答")
    grade_assignment(course, LESSON, write_file(tmp_path / "2.zip", create_zip({"a/作业.ipynb": (unsigned, 5)})))
    (provisional_id,) = read_grades(course).keys() - {"001", "002"}
    set_manual_grade(course, provisional_id, QUESTION, 6, "补交的")
    (unresolved,) = read_csv(course.identities_path)
    write_file(course.identities_path, f"hand_in,student_id,why\n{unresolved['hand_in']},001,\n")
    grade_assignment(course, LESSON)
    rows = read_grades(course)
    assert list(rows) == ["001", "002"]
    assert (rows["001"]["status"], rows["001"]["total"], rows["001"]["comments"]) == (
        "graded",
        "96",
        f"{QUESTION}：补交的",
    )


DAMAGES = {
    "deleted": lambda path: path.unlink(),
    "garbage": lambda path: path.write_bytes(b"not a database" * 1000),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:40_000]),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_the_gradebook_is_rebuilt(course, damage):
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate=datetime(2027, 3, 1))
    refresh_reports(course, LESSON)
    expected = read_grades(course)
    DAMAGES[damage](course.root / "gradebook.db")
    assert load_term_grades(course, [])[LESSON][0]["total"] == 99
    assert grade_assignment(course, LESSON).graded_count == 0
    assert read_grades(course) == expected and "写得好" in read_feedback(course, "001")
    with open_gradebook(course) as gradebook:
        assert gradebook.find_comment(QUESTION, LESSON, LESSON, "001").manual_comment == "写得好"
        assert gradebook.find_submission(LESSON, "001").score == 99
        assert gradebook.find_assignment(LESSON).duedate == datetime(2027, 3, 1)


def test_a_gradebook_restored_from_a_backup_undoes_no_later_grade(course, tmp_path):
    refresh_reports(course, LESSON)
    shutil.copyfile(course.root / "gradebook.db", tmp_path / "backup.db")
    set_manual_grade(course, "001", QUESTION, 3)
    refresh_reports(course, LESSON)
    shutil.copyfile(tmp_path / "backup.db", course.root / "gradebook.db")
    refresh_reports(course, LESSON)
    assert read_grades(course)["001"]["total"] == "93" and read_formgrader_total(course, "001") == 93


def test_nothing_irreplaceable_is_hidden(course):
    seed = course.seed_path.read_text()
    for path in list(course.root.rglob(".*")):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    with pytest.raises(XiguaError, match="xigua grade"):
        load_term_grades(course, [])
    assert grade_assignment(course, LESSON).changed_student_count == 0
    assert course.seed_path.read_text() == seed and read_grades(course)["001"]["total"] == "99"


def test_extra_credit_on_a_check_cell_gives_one_total_everywhere(course):
    with open_gradebook(course) as gradebook:
        gradebook.find_grade("entropy_check", LESSON, LESSON, "001").extra_credit = 3
        gradebook.db.commit()
    assert load_term_grades(course, [])[LESSON][0]["total"] == read_formgrader_total(course, "001") == 102
    grade_assignment(course, LESSON)
    assert read_grades(course)["001"]["total"] == "102" and read_formgrader_total(course, "001") == 102


def test_a_grade_typed_during_a_run_is_tied_to_the_answer_that_was_shown(course, simulator, tmp_path):
    answers = simulator.get_correct_answers()
    files = {
        f"{id_}.ipynb": (simulator.create_notebook(answers, id_, f"模拟{id_}", "改过了"), 5) for id_ in ("001", "002")
    }
    typed = {}

    def type_grade(completed_count, _):
        if completed_count == 1:
            typed.update(
                {id_: "改过了" in course.get_autograded_path(id_, LESSON, LESSON).read_text() for id_ in ("001", "002")}
            )
            for student_id in typed:
                set_manual_grade(course, student_id, QUESTION, 4)

    grade_assignment(course, LESSON, write_file(tmp_path / "2.zip", create_zip(files)), on_progress=type_grade)
    assert sorted(typed.values()) == [False, True]
    expected = {student_id: ("graded" if saw_new else "review", "94") for student_id, saw_new in typed.items()}
    assert {key: (row["status"], row["total"]) for key, row in read_grades(course).items()} == expected


def test_a_lower_scoring_last_attempt_is_for_review(course, simulator, tmp_path):
    answers = simulator.get_correct_answers()
    files = {
        "001.ipynb": (simulator.create_notebook({"entropy": answers["entropy"]}, "001", "模拟001", "回答 001"), 5),
        "002.ipynb": (simulator.create_notebook(answers, "002", "模拟002"), 5),  # the written answer is gone
    }
    grade_assignment(course, LESSON, write_file(tmp_path / "2.zip", create_zip(files)))
    assert [(row["status"], "可能得分更高" in row["notes"]) for row in read_grades(course).values()] == [
        ("review", True)
    ] * 2
    assert ("001", "info_gain", "30", "0") in read_changes(course)


def test_an_interrupted_append_is_dropped_and_a_corrupt_line_is_named(course):
    refresh_reports(course, LESSON)
    journal = Journal(course, LESSON)
    content, entries = journal.path.read_bytes(), journal.read_entries()
    for tail in (content + content[:30], content.rstrip()):
        journal.path.write_bytes(tail)
        assert journal.read_entries() == entries
        journal.append_entries(entries)
        assert journal.read_entries() == entries * 2
    journal.path.write_bytes(content + b"{oops\n" + content)
    with pytest.raises(XiguaError, match="line 2"):
        grade_assignment(course, LESSON)
