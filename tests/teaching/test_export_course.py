"""`xigua export` on a graded course."""

import pytest

from autograder.commands.export import export_grades
from autograder.commands.grade import grade_assignment
from autograder.errors import XiguaError
from sheet_files import create_xlsx, read_xlsx, simulate_excel_save
from support import LESSON, copy_course, read_csv, run_program, set_manual_grade, write_file

STUDENT_ID, COMMENT = "00270001", "理由充分，例子可以更具体。"


@pytest.fixture(scope="module")
def graded_course(released, simulator, tmp_path_factory):
    directory = tmp_path_factory.mktemp("export")
    course = copy_course(released, directory / "course")
    notebook = simulator.create_notebook(simulator.get_correct_answers(), STUDENT_ID, "模拟甲", written="取决于样本。")
    roster = write_file(directory / "名单.csv", f"学号,姓名,班级\n{STUDENT_ID},模拟甲,一班\n00270002,模拟乙,二班\n")
    grade_assignment(course, LESSON, write_file(directory / "作业.ipynb", notebook), roster)
    set_manual_grade(course, STUDENT_ID, "why_recompute", 7, COMMENT)
    return course


@pytest.fixture
def course(graded_course, tmp_path):
    return copy_course(graded_course, tmp_path / "course")


def read_files(course):
    paths = (path for path in course.root.rglob("*") if path.is_file() and not path.name.endswith("lock"))
    return {path: path.read_bytes() for path in paths}


def test_formgraders_marks_and_comments_are_exported(course):
    header, row, _ = read_xlsx(export_grades(course, []).output_path.read_bytes())[f"{LESSON} 明细"]
    values = dict(zip(header, row, strict=True))
    assert values["总分"] == 97 and COMMENT in values["评语"]


def test_an_exported_grade_is_journaled_and_its_next_change_is_listed(course):
    export_grades(course, [])
    (course.root / "gradebook.db").unlink()
    assert read_xlsx(export_grades(course, []).output_path.read_bytes())["总表"][1][3] == 97
    set_manual_grade(course, STUDENT_ID, "why_recompute", 9)
    assert any("changes.csv" in message for message in export_grades(course, []).messages)
    rows = read_csv(course.get_reports_directory(LESSON) / "changes.csv")
    assert [(row["item"], row["old"], row["new"]) for row in rows] == [
        ("why_recompute", "7", "9"),
        ("total", "97", "99"),
    ]


def test_the_weights_come_from_term_toml(course):
    write_file(course.term_path, f'[assignments."{LESSON}"]\nweight = 2.5\n')
    assert "权重 2.5" in read_xlsx(export_grades(course, []).output_path.read_bytes())["总表"][0][3]


def test_a_student_stays_one_row_after_excel_saves_roster_csv(course):
    course.roster_path.write_bytes(course.roster_path.read_bytes() + ",模拟丙\r\n".encode())
    simulate_excel_save(course.roster_path)
    assert grade_assignment(course, LESSON).messages == ["roster.csv, row 4: skipped 模拟丙, who has no student id."]
    assert read_xlsx(export_grades(course, []).output_path.read_bytes())["总表"][1:] == [
        (STUDENT_ID, "模拟甲", "一班", 97, 97),
        ("00270002", "模拟乙", "二班", "未交", 0),
    ]


@pytest.mark.parametrize("cause", ["other value", "not an unedited export", "has changed"])
def test_a_refused_export_changes_nothing(cause, course):
    sheet_path = write_file(course.root / "成绩.xlsx", create_xlsx([["学号", LESSON], [270001, 60]]))
    output_path = write_file(course.root / "期中.xlsx", b"mine") if "export" in cause else None
    if cause == "has changed":
        lesson_path = course.get_lesson_path(LESSON)
        lesson_path.write_bytes(lesson_path.read_bytes() + "\n补充说明。\n".encode())
    files = read_files(course)
    with pytest.raises(XiguaError, match=cause):
        export_grades(course, [LESSON], sheet_path, output_path=output_path)
    assert read_files(course) == files


def test_the_command_fills_the_chosen_sheet_and_names_the_column(course):
    rows = [("学号", "作业1"), (270001, 60)]
    write_file(course.root / "成绩.xlsx", create_xlsx({"机器学习": rows, "数据库": rows}))
    options = ["--into", "成绩.xlsx", "--column", "作业1", "--sheet", "机器学习", "--overwrite"]
    assert "column 机器学习!B, '作业1'" in run_program(course.root, "xigua", "export", *options).stdout
    filled = read_xlsx((course.get_reports_directory() / "成绩-filled.xlsx").read_bytes())
    assert filled == {"机器学习": [rows[0], (270001, 97)], "数据库": rows}
