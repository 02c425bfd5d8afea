"""Reading rosters and the other sheets that teachers edit."""

import pytest

from autograder.collection.roster import Student
from autograder.collection.roster_reader import read_roster_sheet
from autograder.errors import XiguaError
from sheet_files import create_xls, create_xlsx
from support import write_file

CLEAN = "学号,姓名\n02027001,模拟甲\n2027002,模拟乙\n"
ROWS = [["2027 春 机器学习 名单"], [], ["序号", "姓名", "学号"], [1, "模拟甲", "02027001"], [], [2, "模拟乙", 2027002]]
WITH_HIDDEN_SHEET = {"名单": ROWS, "去年": [["学号", "姓名"], [2026001, "模拟丙"]]}
HTML = """<html><head><meta charset="gb2312"><style>td {color: red}</style></head><body>
<table><tr><td colspan=3>名单<tr><th>学院<th>学号<th>姓名</table>
<table><tr><td rowspan="2">计算机</td><td>&nbsp;02027001</td><td><b>模拟</b>甲</td></tr>
<tr><td>2027002<td>模拟乙</table>"""
XML = """<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="名单"><Table>
<Row ss:Index="2"><Cell ss:MergeAcross="1"/><Cell><Data>学号</Data></Cell><Cell><Data>姓名</Data></Cell></Row>
<Row><Cell ss:Index="3"><Data>02027001</Data></Cell><Cell><Data>模拟甲</Data></Cell></Row>
<Row><Cell/><Cell/><Cell><Data>2027002</Data></Cell><Cell><Data>模拟乙</Data></Cell></Row>
</Table></Worksheet></Workbook>"""
ROSTERS = {
    "utf8": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "gbk": CLEAN.replace("\n", "\r\n").encode("gbk"),
    "utf16_tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf16_without_bom": CLEAN.encode("utf-16-le"),
    "stray_nul": CLEAN.replace("拟甲", "拟\0甲"),
    "semicolons": CLEAN.replace(",", ";"),
    "english": CLEAN.replace("学号,姓名", "Student ID,Name"),
    "bilingual": CLEAN.replace("学号,姓名", "学号 Student ID,姓名/Name"),
    "title_blanks_and_total": "名单,\n\n" + CLEAN.replace("\n2", "\n,\n2") + "合计,2\n",
    "account_above_header": "账号:,t001\n" + CLEAN + "打印时间：2027-03-01,教师签名\n",
    "count_in_id_column": "序号,学号,姓名\n1,02027001,模拟甲\n2,2027002,模拟乙\n合计,2,\n",
    "typed_loosely": "学 号,姓名（中文）\n'02027001 ,模　拟　甲\n２０２７００２.0,模拟乙\n",
    "enrollment_marks": "学号,姓名\n02027001*,模拟甲\n2027002,模拟乙（重修）\n",
    "side_by_side": "序号,姓名,学号,,序号,姓名,学号\n1,模拟甲,02027001,,2,模拟乙,2027002\n",
    "side_by_side_id_first": "学号,姓名,学号,姓名\n02027001,模拟甲,2027002,模拟乙\n",
    "ids_repeated_at_the_edge": "学号,姓名,学号\n02027001,模拟甲,02027001\n2027002,模拟乙,2027002\n",
    "second_block_in_another_order": "学号,姓名\n02027001,模拟甲\n\n姓名,学生学号\n模拟乙,2027002\n",
    "xlsx": create_xlsx(ROWS),
    "zeros_by_format": create_xlsx([["学号", "姓名"], [2027001, "模拟甲"], [2027002, "模拟乙"]], A2="00000000"),
    "xls": create_xls(ROWS),
    "xlsx_hidden_sheet": create_xlsx(WITH_HIDDEN_SHEET, hidden=["去年"]),
    "xls_hidden_sheet": create_xls(WITH_HIDDEN_SHEET, hidden=["去年"]),
    "html": HTML.encode("gbk"),
    "xml": XML,
}
MERGED_CLASS_ROWS = [["班级", "学号", "姓名"], ["一班", 1001, "甲"], ["", 1002, "乙"], ["二班", 1003, "丙"]]
ROSTERS_WITH_CLASSES = {
    "administrative_class_first": "教学班,学号,姓名,行政班\nA,1001,甲,一班\nA,1002,乙,一班\nA,1003,丙,二班\n",
    "section": "Student,SIS User ID,Section\n甲,1001,一班\n乙,1002,一班\n丙,1003,二班\n",
    "titles": "班级：一班\n学号,姓名\n1001,甲\n1002,乙\n\n班级：,二班\n学号,姓名\n1003,丙\n",
    "merged_xlsx": create_xlsx(MERGED_CLASS_ROWS, merged=["A2:A3"]),
    "merged_xls": create_xls(MERGED_CLASS_ROWS, merged=["A2:A3"]),
    "sheet_names": create_xlsx(
        {"一班": [["学号", "姓名"], [1001, "甲"], [1002, "乙"]], "二班": [["学号", "姓名"], [1003, "丙"]]}
    ),
    "xuexitong": create_xlsx(
        {
            "进度": [["任务点"], ["学生姓名", "学号/工号"], ["甲", "1001"], ["乙", "1002"], ["丙", "1003"]],
            "作业统计": [
                ["作业统计"],
                ["课程：机器学习 班级：默认班级"],
                ["学生姓名", "学号/工号", "院系", "班级", "作业1"],
                [None, None, None, None, "成绩"],
                *(
                    [name, i, "计算机", c]
                    for name, i, c in [("甲", 1001, "一班"), ("乙", 1002, "一班"), ("丙", 1003, "二班")]
                ),
            ],
        }
    ),
}


@pytest.fixture
def read_roster(tmp_path):
    return lambda content: read_roster_sheet(write_file(tmp_path / "roster", content))


@pytest.mark.parametrize("kind", ROSTERS)
def test_a_roster_reads_the_same_however_it_was_saved(kind, read_roster):
    sheet = read_roster(ROSTERS[kind])
    assert (sheet.students, sheet.messages) == ([Student("02027001", "模拟甲"), Student("2027002", "模拟乙")], [])


@pytest.mark.parametrize("kind", ROSTERS_WITH_CLASSES)
def test_the_class_is_read_wherever_the_roster_states_it(kind, read_roster):
    sheet = read_roster(ROSTERS_WITH_CLASSES[kind])
    assert [(s.id, s.class_name) for s in sheet.students] == [("1001", "一班"), ("1002", "一班"), ("1003", "二班")]
    assert sheet.messages == []


@pytest.mark.parametrize("kind", ["csv", "html"])
def test_both_blocks_of_a_roster_are_read(kind, read_roster):
    rows = [["学号", "姓名"] * 2, ["1001", "甲", "1003", "丙"], ["1002", "乙", "1004", "丁"]]
    html = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    students = read_roster(html if kind == "html" else "\n".join(map(",".join, rows))).students
    assert [s.id + s.name for s in students] == ["1001甲", "1002乙", "1003丙", "1004丁"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Müller", "Björn"]),
        ("cp1252", ["José García", "Zoë O’Neil"]),
        ("big5", ["陳大文", "林志明"]),
        ("big5", ["張偉", "許功蓋"]),
        ("gbk", ["郑伟", "谢强", "叶平"]),
        ("gbk", ["王喆", "李玥", "陈堃"]),
        ("gbk", ["陳大文", "林志明"]),
        ("utf-8", ["José", "Émile"]),
        ("utf-8", ["Иван", "Ольга"]),
    ],
)
def test_names_are_decoded_without_help_from_the_header(encoding, names, read_roster):
    text = "student_id,name\n" + "".join(f"{1001 + index},{name}\n" for index, name in enumerate(names))
    assert [student.name for student in read_roster(text.encode(encoding)).students] == names


def test_skipped_and_doubtful_rows_are_reported(read_roster):
    sheet = read_roster(
        "学号,姓名,角色,备注\n1001,甲\n,乙\n待定,丙\n1004,\nt1005,戊,助教\n1006,己,学生,已退课\n1007,??\n"
    )
    assert [s.id + s.name for s in sheet.students] == ["1001甲", "1004", "1006己", "1007"]
    expected = ["乙, who has no student id", "丙: '待定'", "1004, who has no name", "助教", "已退课", "wrong encoding"]
    for row_number, (message, text) in enumerate(zip(sheet.messages, expected, strict=True), 3):
        assert f"row {row_number}:" in message and text in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("姓名\n模拟甲\n", "no column of student ids"),
        ("学号,姓名\n2.027E+11,模拟甲\n", "row 2: Excel has rounded"),
        (CLEAN + "2027001,模拟丙\n", "both 模拟甲 and 模拟丙"),
        ("学号,姓名\n../2027001,模拟甲\n", "not a usable student id"),
        (create_xlsx(ROWS)[:200], "cannot be read"),
        ("学号\n" + "1\n" * 50_001, "too many"),
        ("student_id,name\n1001,やまだ\n".encode("shift_jis"), "encoding"),
        ('学号,姓名\n1001,"甲\n1002,乙\n', "line 3"),
    ],
    ids=range(8),
)
def test_a_bad_roster_gets_its_cause(content, cause, read_roster):
    with pytest.raises(XiguaError, match=cause):
        read_roster(content)
