"""`xigua export` on given grades: the term's workbook, and filling a teacher's sheet."""

import io

import openpyxl
import pytest

from autograder.commands import export
from autograder.commands.export import export_grades
from autograder.errors import XiguaError
from autograder.reporting.export_errors import (
    CellConflict,
    CellConflictError,
    ColumnChoiceError,
    OutputExistsError,
    SheetChoiceError,
)
from autograder.reporting.term_score import compute_term_scores
from autograder.storage.course import Course
from sheet_files import create_xls, create_xlsx, read_xlsx
from support import write_file


def create_row(student_id, total, status="graded", max_total=100.0, **values):
    row = {"student_id": student_id, "name": "", "class": "", "status": status, "auto_score": total, "auto_max": 90.0}
    return row | {"total": total, "max_total": max_total, "comments": ""} | values


@pytest.fixture
def grades(monkeypatch):
    grades = {
        "01": [
            create_row("02027001", 87.5, name="=1+1", comments="理由充分。", **{"class": "一班"}),
            create_row("2027002", None, "missing"),
            create_row("2027003", 0.0, "review"),
        ],
        "02": [create_row("2027001", 25.0, max_total=50.0), create_row("2027003", None, max_total=50.0)],
    }
    monkeypatch.setattr(export, "load_graded_classes", lambda course, names: {n: grades[n] for n in names or grades})
    monkeypatch.setattr(export, "build_grade_rows", lambda rows: rows)
    # These rows come from no gradebook. test_export_course.py covers the recording.
    monkeypatch.setattr(export, "record_exported_grades", lambda course, names: [])
    return grades


@pytest.fixture
def course(tmp_path, grades):
    return Course(tmp_path)


@pytest.fixture
def fill(course):
    """Returns the copy's content and the messages."""

    def fill_column(content, column, name="01", **options):
        is_xlsx = isinstance(content, bytes) and content.startswith(b"PK")
        path = write_file(course.root / ("mine.xlsx" if is_xlsx else "mine.csv"), content)
        original = path.read_bytes()
        summary = export_grades(course, [name], path, column, **options)
        assert path.read_bytes() == original
        return summary.output_path.read_bytes(), "\n".join(summary.messages)

    return fill_column


# The term's workbook


def test_the_overview_has_one_row_for_each_student_with_class_weights_and_term_score(course):
    content = export_grades(course, [], weights={"02": 3}).output_path.read_bytes()
    assert read_xlsx(content)["总表"] == [
        ("学号", "姓名", "班级", "01\n（满分 100，权重 1）", "02\n（满分 50，权重 3）", "总评\n（百分制）"),
        ("02027001", "=1+1", "一班", 87.5, 25, 59.38),
        ("2027002", None, None, "未交", "未交", 0),
        ("2027003", None, None, 0, "待批改", "待定"),
    ]
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    assert workbook["总表"]["B2"].data_type == workbook["01 明细"]["B2"].data_type == "s"
    assert [cell.coordinate for row in workbook["总表"] for cell in row if cell.fill.fill_type] == ["D4", "F4"]


def test_an_assignment_sheet_is_in_chinese_and_has_the_comments(course):
    header, *rows = read_xlsx(export_grades(course, []).output_path.read_bytes())["01 明细"]
    assert header == ("学号", "姓名", "班级", "状态", "自动评分", "自动评分满分", "总分", "满分", "评语")
    assert [row[3] for row in rows] == ["已评分", "未交", "待核对"] and rows[0][-1] == "理由充分。"


@pytest.mark.parametrize(
    ("second_row", "weights", "auto_only", "expected"),
    [
        (create_row("1", 10.0, max_total=20.0), {}, False, 65),
        (create_row("1", None, "missing"), {}, False, 40),
        (create_row("1", None, "unreadable"), {}, False, None),
        (create_row("1", None), {}, False, None),
        (create_row("1", None), {"b": 0}, False, 80),
        (create_row("1", 0.0, max_total=0.0), {}, False, 80),
        (create_row("1", 10.0), {"a": 0, "b": 0}, False, None),
        (create_row("1", None, auto_score=45.0), {}, True, 75),
    ],
)
def test_the_term_score_is_the_weighted_mean_of_the_shares(second_row, weights, auto_only, expected):
    classmate_row = second_row | {"student_id": "2", "status": "graded"}
    grades = {"a": [create_row("1", 80.0, auto_score=90.0)], "b": [second_row, classmate_row]}
    assert compute_term_scores(grades, weights, auto_only).students[0].term_score == expected


def test_an_assignment_that_nobody_submitted_is_not_in_the_term_score():
    term = compute_term_scores({"a": [create_row("1", 80.0)], "lab-2h": [create_row("1", None, "missing")]}, {})
    assert (term.students[0].term_score, term.assignments["lab-2h"].weight) == (80, 0)


def test_two_spellings_of_an_id_are_one_student_unless_both_submitted():
    rows = [create_row("001", 80.0), create_row("1", None, "missing"), create_row("02", 70.0), create_row("2", 60.0)]
    students = compute_term_scores({"a": [*rows, create_row("unclear-a", 50.0, "review")]}, {}).students
    assert {s.student_id: s.term_score for s in students} == {"001": 80, "02": 70, "2": 60, "unclear-a": None}


# The output file


def test_an_output_named_csv_is_csv(course):
    export_grades(course, ["01"], output_path=(path := course.root / "marks.csv"))
    assert path.read_text("utf-8-sig").splitlines()[1] == "02027001,'=1+1,一班,87.5,87.5"


@pytest.mark.parametrize(("name", "into"), [("marks.xls", None), ("marks", None), ("marks.xlsx", "mine.csv")])
def test_an_output_suffix_that_misnames_the_content_is_refused(name, into, course):
    sheet_path = into and write_file(course.root / into, "学号\n2027001\n")
    with pytest.raises(XiguaError, match="--output must name"):
        export_grades(course, ["01"], sheet_path, output_path=course.root / name)


def test_the_teachers_own_workbook_is_replaced_only_on_request_and_then_kept(course):
    path = write_file(course.root / "成绩.xlsx", content := create_xlsx([["学号", "期中"]]))
    with pytest.raises(OutputExistsError, match="--overwrite"):
        export_grades(course, [], output_path=path)
    assert path.read_bytes() == content
    export_grades(course, [], output_path=path, overwrite=True)
    assert export_grades(course, ["01"], output_path=path).messages == []
    assert [backup.read_bytes() for backup in course.root.glob("*backup*")] == [content]
    with pytest.raises(XiguaError, match="must differ"):
        export_grades(course, ["01"], path, output_path=path, overwrite=True)


def test_an_edited_default_output_is_kept_in_a_backup(course):
    path = write_file(export_grades(course, []).output_path, content := create_xlsx([["edited"]]))
    assert "marks-backup-1.xlsx" in export_grades(course, []).messages[0]
    assert path.with_stem("marks-backup-1").read_bytes() == content and "总表" in read_xlsx(path.read_bytes())


# --into


@pytest.mark.parametrize(
    ("template", "old", "new", "heading", "encoding"),
    [
        (
            "Student,ID,SIS User ID,01 (77)\r\n    Points Possible,,,100\r\n"
            '"Jia, Moni",2027003,02027001,{}\r\nYi,6,2027002,EX\r\n',
            *("", "87.5", None, "utf-8-sig"),
        ),
        ("名;姓;学号;作业: 第一次 (实得分)\n甲;模拟;2027001;{}\n乙;模拟;2027002;-\n", "-", "87.5", "第一次", "gb18030"),
        ("Username\tHW1 [Total Pts: 100 Score] |123\n2027001\t{}\n", "", "87.5", "hw1", "utf-16"),
        ("学号;期中;作业1\n2027001;7,5;{}\n", "87,50", "87,5", "作业1", "utf-8"),
        ("学号,作业1 提交时间,作业１,作业10\n2027001,3-1,{},5\n", "", "87.5", "作业1", "utf-8"),
        ("学号,作业1,,作业2,\n,时间,成绩,时间,成绩\n2027001,3-1,{},3-8,\n", "", "87.5", "作业1/成绩", "utf-8"),
        ("学号,作业,作业\n2027001,,{}\n", "", "87.5", "作业@C", "utf-8"),
        ("学号,作业1,学号,作业1\n2027002,,2027001,{}\n", "", "87.5", "作业1", "utf-8"),
        ("学号,作业1,作业2\n2027002,,\n学号,作业2,作业1\n2027001,,{}\n", "", "87.5", "作业1", "utf-8"),
    ],
    ids=["canvas", "moodle", "blackboard", "comma", "exact", "two_rows", "letter", "side_by_side", "stacked"],
)
def test_one_column_of_a_csv_is_filled_and_the_rest_stays(template, old, new, heading, encoding, fill):
    assert fill(template.format(old).encode(encoding), heading)[0] == template.format(new).encode(encoding)


def test_a_column_is_added_if_none_fits(fill):
    content, messages = fill("学号,作业10\n2027002,1\n2027003,2\n2027009,3\n", "作业1")
    assert content.decode() == "学号,作业10,作业1\n2027002,1,\n2027003,2,0\n2027009,3,\n"
    assert messages.splitlines() == [
        "Filled 1 score(s) in the new column C, '作业1'. --column chooses another.",
        "Left as they were, having no score: 2027002",
        "Filled, but still to review: 2027003",
        "In the sheet, but unknown to this course: 2027009",
        "Graded, but not in the sheet: 02027001",
    ]


def test_one_column_of_a_workbook_is_filled_and_the_rest_stays(fill):
    rows = [["成绩"], ["学号/工号", "作业1", "合计"], [2027001, None, "=B3*2"], [2027002, 55, "=B4*2"]]
    content, messages = fill(create_xlsx(rows, B3="0.0"), "作业1")
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert list(sheet.values)[2:] == [(2027001, 87.5, "=B3*2"), (2027002, 55, "=B4*2")]
    assert sheet["B3"].number_format == "0.0" and "column 成绩!B, '作业1'" in messages


@pytest.mark.parametrize(
    ("headings", "candidates"),
    [
        ("作业1 提交时间,作业1成绩,作业10", ["作业1 提交时间", "作业1成绩"]),
        ("作业1 提交时间", None),
        ("作业1-2", None),
        ("作业1(10分)", None),
        ("作业1,作业1", ["作业1@B", "作业1@C"]),
        ("作业1 (11),作业1 (12)", None),
        ("作业1,\n,成绩,状态", ["作业1/成绩", "作业1/状态"]),
    ],
)
def test_a_column_is_never_guessed_and_each_candidate_can_be_chosen(headings, candidates, fill):
    sheet = f"学号,{headings}\n2027001,,,\n"
    with pytest.raises(ColumnChoiceError) as error:
        fill(sheet, "作业1")
    assert error.value.candidates == (candidates or headings.split(","))
    for index, candidate in enumerate(error.value.candidates, 1):
        assert repr(candidate) in str(error.value)
        assert fill(sheet, candidate)[0].decode().splitlines()[-1].split(",")[index] == "87.5"


def test_add_column_adds_it_despite_similar_headings(fill):
    assert fill("学号,作业1-2\n2027001,5\n", "作业1", add_column=True)[0].decode().endswith("作业1\n2027001,5,87.5\n")


@pytest.mark.parametrize("old", [60, "缺考", "=1+1", 0])
def test_another_value_is_replaced_only_on_request(old, fill, course):
    content = create_xlsx([["学号", "作业1"], [2027001, old], [2027003, 0]])
    with pytest.raises(CellConflictError, match=r"成绩!B2.*--overwrite") as error:
        fill(content, "作业1")
    assert error.value.conflicts == [CellConflict("成绩", "B2", "02027001", str(old), 87.5)]
    assert not course.get_reports_directory().exists()
    assert read_xlsx(fill(content, "作业1", overwrite=True)[0])["成绩"][1] == (2027001, 87.5)


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("other_row", [(2027001, 60), (2027003, 60), (2027001, None)])
def test_a_sheet_of_another_course_is_not_filled_unless_chosen(other_row, overwrite, fill):
    header = ("学号", "作业1")
    content = create_xlsx({"机器学习": [header, (2027001, None)], "数据库": [header, other_row]})
    with pytest.raises(SheetChoiceError, match="--sheet") as error:
        fill(content, "作业1", overwrite=overwrite)
    assert error.value.candidates == ["机器学习", "数据库"]
    filled = read_xlsx(fill(content, "作业1", sheets=["机器学习"], overwrite=overwrite)[0])
    assert filled == {"机器学习": [header, (2027001, 87.5)], "数据库": [header, other_row]}


def test_the_sheets_of_different_classes_are_all_filled(fill):
    sheets = {"一班": [("学号", "作业1"), (2027001,)], "二班": [("学号", "作业1"), (2027003,)]}
    filled = read_xlsx(fill(create_xlsx(sheets | {"考勤": [("学号",), (2027001,)]}), "作业1")[0])
    assert [rows[1] for rows in filled.values()] == [(2027001, 87.5), (2027003, 0), (2027001,)]


@pytest.mark.parametrize(
    ("header", "merged", "row", "expected"),
    [
        ([["学号", "期中"]], [], [2027001, 5, "=B2*2"], (2027001, 5, "=B2*2", 87.5)),
        ([["学号", "期中"]], ["B1:C1"], [2027001], (2027001, None, None, 87.5)),
        ([["学号", "作业1"]], ["B1:C1"], [2027001], (2027001, 87.5, None)),
        ([["学号", "作业1"], []], ["A1:A2", "B1:B2"], [2027001], (2027001, 87.5)),
        ([["学号", "平时"], [None, "考勤", "作业1"]], ["A1:A2", "B1:C1"], [2027001, 5], (2027001, 5, 87.5)),
        ([[None, "作业1", "平时"], ["学号", None, "考勤"]], ["B1:B2"], [2027001, None, 5], (2027001, 87.5, 5)),
        ([["作业1"], ["序号", "学号"]], ["A1:B1"], [1, 2027001], (1, 2027001, 87.5)),
    ],
    ids=["unheaded_formula", "merged_last", "merged_across", "merged_down", "subheading", "above", "title"],
)
def test_formulas_are_left_alone_and_merged_headers_are_filled(header, merged, row, expected, fill):
    assert read_xlsx(fill(create_xlsx([*header, row], merged), "作业1")[0])["成绩"][-1] == expected


@pytest.mark.parametrize(
    ("content", "heading", "cause"),
    [
        (create_xlsx([["学号", "作业1"], [2027001], [2027003]], ["B2:B3"]), "作业1", "B2 is merged"),
        (create_xls([["学号"], [2027001]]), "作业1", "Save it as .xlsx"),
        ("学号,姓名\n2027001,甲\n", "姓名", "column of ids, names"),
        ("学号,ID\n1001,2027001\n", "作业1", "No student id"),
        ("学号\n2027001\n2.027E+11\n", "作业1", "row 3: Excel has rounded"),
        ("学号,姓名,学号,姓名\n2027001,甲,2027003,丙\n", "作业1", "side by side"),
    ],
    ids=range(6),
)
def test_a_sheet_that_cannot_be_filled_gets_its_cause(content, heading, cause, fill):
    with pytest.raises(XiguaError, match=cause):
        fill(content, heading)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_exports_into_one_sheet_accumulate_and_follow_the_grades(kind, fill, grades):
    sheet = "学号\n2027001\n" if kind == "csv" else create_xlsx([["学号"], [2027001]])

    def export_as_text(name):
        content = fill(sheet, f"作业{name}", name)[0]
        if kind == "csv":
            return content.decode().split()
        return [",".join(str(value or "") for value in row) for row in read_xlsx(content)["成绩"]]

    export_as_text("01")
    assert export_as_text("02") == ["学号,作业01,作业02", "2027001,87.5,25"]
    grades["01"][0]["total"] = 90.5
    assert export_as_text("01") == ["学号,作业01,作业02", "2027001,90.5,25"]
    grades["01"][0]["total"] = None
    assert export_as_text("01") == ["学号,作业01,作业02", "2027001,,25"]


def test_the_earlier_copy_is_kept_when_the_sheet_has_changed(fill, course):
    earlier = fill("学号\n2027001\n", "作业1")[0]
    content, messages = fill("学号,期中\n2027001,5\n", "作业2", "02")
    assert content.decode() == "学号,期中,作业2\n2027001,5,25\n" and "mine-filled-backup-1.csv" in messages
    assert (course.get_reports_directory() / "mine-filled-backup-1.csv").read_bytes() == earlier
