"""roster.csv keeps what a teacher typed, and survives being saved by Excel."""

import pytest

from autograder.collection.roster import Student
from autograder.collection.roster_file import import_roster, load_roster
from autograder.errors import XiguaError
from autograder.storage.course import Course
from sheet_files import simulate_excel_save
from support import read_csv, submit_notebook, write_file

ROSTER = "学号,姓名,班级\n00270001,甲,一班\n202701000002,乙,二班\n202701000003,乙,二班\n"
STUDENTS = [
    Student("00270001", "甲", class_name="一班"),
    Student("202701000002", "乙", class_name="二班"),
    Student("202701000003", "乙", class_name="二班"),
]


@pytest.fixture
def course(tmp_path):
    write_file(tmp_path / "nbgrader_config.py", "")
    return Course(tmp_path)


def import_text(course, text):
    return import_roster(course, write_file(course.root / "名单.csv", text))


def test_ids_survive_excel_saving_roster_csv(course):
    assert list(import_text(course, ROSTER).roster) == STUDENTS
    simulate_excel_save(course.roster_path)
    assert b"\n270001," in course.roster_path.read_bytes() and b"\n2.02701E+11," in course.roster_path.read_bytes()
    assert list(load_roster(course)) == STUDENTS
    assert import_text(course, ROSTER).messages == []
    assert [row["student_id"] for row in read_csv(course.roster_path)] == [student.id for student in STUDENTS]


def test_an_id_that_the_teacher_corrected_is_not_restored(course):
    import_text(course, ROSTER)
    course.roster_path.write_bytes(course.roster_path.read_bytes().replace(b"\n00270001", b"\n00270009"))
    assert next(iter(load_roster(course))).id == "00270009"


def test_a_format_1_roster_csv_gets_its_zeros_from_the_submitted_directories(course):
    write_file(course.get_source_directory("01-entropy") / "01-entropy.ipynb", "{}")
    submit_notebook(course, "00270001", "{}")
    write_file(course.roster_path, "student_id,name,canvas_id\n270001,甲,\n")
    assert list(load_roster(course)) == [Student("00270001", "甲")]


def test_rounded_ids_without_a_backup_are_refused_until_the_roster_is_given_again(course):
    write_file(course.roster_path, "student_id,name,canvas_id\n270001,甲,\n2.02701E+11,丙,\n")
    with pytest.raises(XiguaError, match=r"row 3: Excel has rounded.*--roster"):
        load_roster(course)
    import_text(course, "学号,姓名\n00270001,甲\n202701000004,丙\n")
    assert [student.id for student in load_roster(course)] == ["00270001", "202701000004"]


def test_an_import_keeps_the_columns_rows_and_values_that_the_teacher_added(course):
    write_file(course.roster_path, "电话,姓名,学号\n+86 1,甲改,00270001,=1+1\n-2,旁听生,\n,丁,1004\n".encode("gbk"))
    result = import_text(course, "学号,姓名,班级\n00270001,甲,一班\n1005,=戊,二班\n")
    assert course.roster_path.read_text("utf-8-sig").splitlines() == [
        "电话,姓名,学号,,canvas_id,class,id_backup",
        "+86 1,甲改,00270001,=1+1,,一班,#00270001",
        "-2,旁听生,,,,,",
        ",丁,1004,,,,#1004",
        ",'=戊,1005,,,二班,#1005",
    ]
    assert list(result.roster) == list(load_roster(course))
    assert len(result.messages) == 2 and "旁听生" in result.messages[0] and "keeps 甲改" in result.messages[1]
    assert import_roster(course, None).messages == result.messages[:1]


def test_a_list_without_names_or_classes_erases_none(course):
    import_text(course, ROSTER)
    assert list(import_text(course, "学号\n270001\n").roster) == list(load_roster(course)) == STUDENTS


@pytest.mark.parametrize("text", ["学号,姓名\n1001,丙\n2.1E+11,丁\n", "学号,姓名\n", "姓名\n丙\n"])
def test_a_bad_roster_changes_nothing(text, course):
    import_text(course, ROSTER)
    content = course.roster_path.read_bytes()
    with pytest.raises(XiguaError):
        import_text(course, text)
    assert course.roster_path.read_bytes() == content


@pytest.mark.parametrize("text", ["", "student_id,name\n"])
def test_an_emptied_roster_csv_is_no_roster(text, course):
    write_file(course.roster_path, text)
    assert len(load_roster(course)) == 0
    import_text(course, ROSTER)
    assert list(load_roster(course)) == STUDENTS
