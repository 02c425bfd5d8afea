"""term.toml, adjustments.csv and lateness."""

import os
import time
from datetime import datetime

import pytest

from autograder.commands.term import add_adjustment, delete_adjustment, list_adjustment_rows, update_rules
from autograder.errors import XiguaError
from autograder.io.text import encode_csv
from autograder.io.times import parse_deadline
from autograder.storage.adjustments import Adjustment
from autograder.storage.term import EXAMPLE_TERM, AssignmentRules, load_term_rules
from simulated_class import Student
from support import (
    LESSON,
    copy_course,
    create_zip,
    load_term_grades,
    read_grades,
    run_program,
    submit_notebook,
    write_file,
)

HEADER = "student_id,assignment,due,points,reason\r\n"
TERM = f'[assignments."{LESSON}"]\ndue = 2027-03-15T23:59:00\nlate_penalty_per_day = 0.1\n'
# timestamp.txt, which is in UTC unless it says otherwise -> the days begun since 23:59 in Beijing
TIMESTAMPS = {
    "2027-03-15 15:59:00.000000 UTC": 0,
    "2027-03-15 15:59:01": 1,
    "2027-03-16T23:59:00+08:00": 1,
    "2027-03-16T10:59:01-05:00": 2,
    "2027-04-15 00:00:00 UTC": 31,
}


@pytest.fixture(scope="module", autouse=True)
def use_beijing_time():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CST-8")
        time.tzset()
        yield
    time.tzset()


def parse_local(text):
    return datetime.fromisoformat(f"{text}+08:00")


@pytest.mark.parametrize(
    "text",
    [
        *("2027-03-15", "2027/3/15", "2027.3.15", "2027年3月15日", "20270315", "3/15/2027", "15/03/2027", "46461"),
        *("2027/3/15 23:59", "2027-03-15T23:59:59", "3/15/2027 11:59 PM", "2027/3/15 下午 11:59", "46461.99999"),
        *("２０２７／３／１５　２３：５９", "2027年3月15日 23时59分", "2027-03-15T15:59:59Z", "2027-03-15 10:59-05:00"),
    ],
)
def test_every_spelling_of_a_deadline(text):
    assert parse_deadline(text) == parse_local("2027-03-15T23:59:59")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("2027-03-15 24:00", "2027-03-16T00:00:00"), ("2027/3/15 12:05 AM", "2027-03-15T00:05:59")],
)
def test_midnight(text, expected):
    assert parse_deadline(text) == parse_local(expected)


@pytest.mark.parametrize("text", ["3/4/2027", "3月15日", "27/3/15", "2027-02-30", "2027-03-15 25:00", "下周一", "3"])
def test_an_ambiguous_or_impossible_deadline_is_named(text):
    with pytest.raises(XiguaError, match=text):
        parse_deadline(text)


@pytest.mark.parametrize(
    "content",
    [
        f"{HEADER}27001,{LESSON},2027/3/18 23:59,-2.5,病假，已补交\r\n,,,,\r\n".encode("gbk"),
        "调整\n\n原因;学号;作业;加减分;延期至;经办\n".encode()
        + f"病假，已补交;27001.0; {LESSON.upper()};−2,5;18.03.2027;王\n".encode(),
        f"Student ID\tAssignment\tDue\tPoints\tReason\n'27001\t{LESSON}\t46464\t-2.5分\t病假，已补交".encode("utf-16"),
    ],
)
def test_adjustments_as_spreadsheets_save_them(course, content):
    write_file(course.adjustments_path, content)
    expected = Adjustment("27001", LESSON, parse_local("2027-03-18T23:59:59"), -2.5, "病假，已补交")
    assert load_term_rules(course).adjustments == [expected]


def test_each_mistake_in_adjustments_names_its_row_and_cause(course):
    rows = {
        f"2.02701E+11,{LESSON},,5,": "rounded",
        f",{LESSON},,5,": "student id",
        "27001,01-entropi,,5,": "01-entropi",
        "27001,,,5,": "no assignment",
        f"27001,{LESSON},3/4/2027,,": "day/month",
        f"27001,{LESSON},,10%,": "10%",
        f"27001,{LESSON},,nan,": "nan",
        f"27001,{LESSON},,,病假": "neither",
    }
    for row, cause in rows.items():
        write_file(course.adjustments_path, f"{HEADER}27002,{LESSON},,1,\r\n{row}")
        with pytest.raises(XiguaError, match=f"row 3: .*{cause}"):
            load_term_rules(course)
        assert cause in list_adjustment_rows(course)[1].error_message


def test_editing_adjustments_keeps_other_columns_and_long_ids(course):
    write_file(course.roster_path, encode_csv([("学号", "姓名"), ("202700000001", "模拟甲"), ("27002", "模拟乙")]))
    write_file(course.adjustments_path, f"经办,学号,作业,加减分\r\n王,27002,{LESSON},1\r\n李,27002,{LESSON},2\r\n")
    cells = {"student_id": "模拟甲", "assignment": LESSON, "due": "", "points": "-3", "reason": "=抄袭"}
    with pytest.raises(XiguaError, match="27003 is not on the roster"):
        add_adjustment(course, cells | {"student_id": "27003"})
    add_adjustment(course, cells)
    delete_adjustment(course, 2)
    assert course.adjustments_path.read_text("utf-8-sig").splitlines() == [
        "经办,学号,作业,加减分,due,reason",
        f"李,27002,{LESSON},2,,",
        f",'202700000001,{LESSON},-3,,'=抄袭",
    ]
    assert load_term_rules(course).adjustments[1] == Adjustment("202700000001", LESSON, None, -3, "=抄袭")


def test_the_example_term_is_valid_with_and_without_its_comment_signs(course):
    assert load_term_rules(course).assignments == {}
    example = EXAMPLE_TERM[EXAMPLE_TERM.index("# [") :].replace("03-tree", LESSON)
    write_file(course.term_path, "\n".join(line[2:] for line in example.splitlines()))
    assert load_term_rules(course).get_rules(LESSON) == AssignmentRules(parse_local("2027-03-15T23:59:59"), 0.1, 2)


@pytest.mark.parametrize(
    "text",
    [
        f'# 王老师\n[assignments."{LESSON}"]\nweight = 3  # 期中\nlate_penalty_per_day = 0.2\n',
        f'# 王老师\n[assignments]\n"{LESSON}" = {{ weight = 3, late_penalty_per_day = 0.2 }}  # 期中\n',
        f"\ufeff# 王老师\r\nassignments.{LESSON}.weight = 3  # 期中\r\n",
    ],
)
def test_editing_rules_keeps_comments(course, text):
    write_file(course.term_path, text)
    due = parse_local("2027-03-15T23:59:59")
    update_rules(
        course, {LESSON: {"weight": 2, "late_penalty_per_day": None, "due": due}, "02-gain-ratio": {"due": due}}
    )
    assert load_term_rules(course).assignments == {
        LESSON: AssignmentRules(due, None, 2),
        "02-gain-ratio": AssignmentRules(due),
    }
    saved = course.term_path.read_text()
    assert "# 王老师" in saved and "# 期中" in saved
    with pytest.raises(XiguaError, match="weight is -1"):
        update_rules(course, {LESSON: {"weight": -1}})
    assert course.term_path.read_text() == saved


@pytest.fixture(scope="module")
def graded(released, simulator, tmp_path_factory):
    """Blackboard's download arrives in April, so its files have late dates. A later batch has --received."""
    directory = tmp_path_factory.mktemp("lateness")
    course = copy_course(released, directory / "course")
    roles = [*TIMESTAMPS, "platform_on_time", "platform_late", "file_date", "received", "extended", "absent"]
    students = {role: Student(course, simulator, number) for number, role in enumerate(roles, 1)}
    write_file(course.roster_path, encode_csv([("学号", "姓名"), *((s.id, s.name) for s in students.values())]))
    write_file(course.term_path, TERM)
    rows = f"{int(students['extended'].id)},{LESSON},2027/3/17 12:00,,病假\r\n{students['absent'].id},{LESSON},,60,免修"
    write_file(course.adjustments_path, HEADER + rows)
    for text in TIMESTAMPS:
        write_file(submit_notebook(course, students[text].id, students[text].nb).with_name("timestamp.txt"), text)
    late_time = parse_local("2027-04-01T00:00:00").timestamp()
    os.utime(submit_notebook(course, students["file_date"].id, students["file_date"].nb), (late_time, late_time))
    times = {"platform_on_time": "2027-03-15-23-58-00", "platform_late": "2027-03-17-00-10-00"}
    files = {f"HW1_{students[r].id}_attempt_{t}_{LESSON}.ipynb": (students[r].nb, 30) for r, t in times.items()}
    run_program(course.root, "xigua", "grade", LESSON, write_file(directory / "first.zip", create_zip(files)))
    files |= {f"{students[role].id}.ipynb": students[role].nb for role in ("received", "extended")}
    inbox = write_file(directory / "second.zip", create_zip(files))
    run_program(course.root, "xigua", "grade", LESSON, inbox, "--received", "2027-03-18T09:00")
    return course, students


@pytest.mark.parametrize(
    ("role", "days"),
    [
        *TIMESTAMPS.items(),
        ("platform_on_time", 0),
        ("platform_late", 2),
        ("file_date", 0),
        ("received", 3),
        ("extended", 1),
    ],
)
def test_each_day_begun_costs_a_share_of_the_score(graded, role, days):
    course, students = graded
    row = read_grades(course)[students[role].id]
    assert (row["status"], row["auto_score"]) == ("graded", "90")
    assert float(row["late_penalty"] or 0) == min(90, 9 * days)
    assert (f"迟交 {days} 天" in row["notes"]) == bool(days)


def test_points_count_without_a_submission(graded):
    course, students = graded
    assert read_grades(course)[students["absent"].id]["total"] == "60"


def test_an_adjustment_for_an_unknown_student_stops_an_export(graded, tmp_path):
    course = copy_course(graded[0], tmp_path / "course")
    write_file(course.adjustments_path, f"{HEADER}99999,{LESSON},,5,")
    with pytest.raises(XiguaError, match="99999 is not on the roster"):
        load_term_grades(course, [])


def test_a_bad_received_time_is_named(course):
    process = run_program(course.root, "xigua", "grade", LESSON, "--received", "昨天", check=False)
    assert process.returncode == 1 and "--received: '昨天'" in process.stderr
