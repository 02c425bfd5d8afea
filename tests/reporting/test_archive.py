import shutil
import zipfile
from urllib.parse import unquote

import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook

from autograder.commands.archive import archive_term
from autograder.commands.grade import grade_assignment
from autograder.errors import XiguaError
from autograder.notebooks.master import Master
from autograder.reporting.added_content import AddedCell, extract_added_cells
from autograder.reporting.grade_summary import SummaryBuilder
from autograder.reporting.graded_class import load_snapshot, save_snapshot
from support import (
    LESSON,
    copy_course,
    encode_content,
    load_term_grades,
    read_grades,
    set_manual_grade,
    submit_notebook,
    write_file,
)

REPORT_NAME = "计科2班/001-模拟甲-实验报告.html"


@pytest.fixture(scope="module")
def pages(marked_course):
    archive_term(marked_course)
    with zipfile.ZipFile(marked_course.archive_path) as archive:
        for name in archive.namelist():
            assert archive.read(name) == (marked_course.archive_directory / name).read_bytes()
        return {name: BeautifulSoup(archive.read(name), "html.parser") for name in archive.namelist()}


def read_rows(table):
    return [[cell.text for cell in row(["th", "td"])] for row in table("tr")]


def test_the_index_links_a_report_for_each_student_and_an_analysis_for_each_class(pages):
    assert {unquote(link["href"]) for link in pages["目录.html"]("a")} == set(pages) - {"目录.html"}
    assert len(pages) == 8 + 3 + 1 and {REPORT_NAME, "计科10班/计科10班-成绩分析.html"} < set(pages)
    assert not any(page("script") for page in pages.values())


def test_a_report_holds_the_answers_added_cells_pictures_scores_and_comments(pages):
    page = pages[REPORT_NAME]
    texts = ["def entropy", "我的体会", "我的实验", "熵是 0.998", "def info_gain", "见图", "很好"]
    assert [page.text.count(text) for text in texts] == [1] * len(texts)
    assert sorted(texts, key=page.text.index) == texts
    assert [image["src"].partition(";")[0][11:] for image in page("img")] == ["png", "svg+xml", "png"]
    assert "100 / 100" in page.text and "瓜摊上" not in page.text
    assert "扣 20 分" in pages["计科2班/002-模拟乙-实验报告.html"].text
    assert "未交" in pages["计科10班/008-模拟辛-实验报告.html"].text
    assert not any("保密" in page.text or "硬滑 6 好" in page.text for page in pages.values())


def test_the_analysis_counts_missing_work_as_zero_for_the_term_and_leaves_out_pending_work(marked_course, pages):
    totals = {row["student_id"]: row["total"] for row in load_term_grades(marked_course, [])[LESSON]}
    page = pages["计科10班/计科10班-成绩分析.html"]
    summaries = [dict(zip(*read_rows(table), strict=True)) for table in page("table") if table.th.text == "统计人数"]
    for summary, scores in zip(summaries, ([totals["005"], 90, 0], [totals["005"], 90]), strict=True):
        expected = [len(scores), np.mean(scores), np.std(scores)]
        assert [float(summary[key]) for key in ("统计人数", "平均分", "标准差")] == pytest.approx(expected, abs=0.006)
    assert [summary["及格率"] for summary in summaries] == ["66.7%", "100%"]
    assert "有 1 人的作业待批改" in page.text
    assert ["想一想", "10", "2", "2.5", "25%", "0", "—"] in read_rows(page("table")[-2])
    assert read_rows(page("table")[-1])[2] == ["006", "模拟己", "待批改", "待定"]


def test_archiving_again_removes_stale_reports_and_keeps_the_teachers_files(marked_course, pages, tmp_path):
    course = copy_course(marked_course, tmp_path / "course")
    own_path = write_file(course.archive_directory / "计科2班/说明.html", "老师写的")
    edited_path = write_file(course.archive_directory / "全部学生-成绩分析.html", "老师改的")
    snapshot = load_snapshot(course, LESSON)
    snapshot.submissions["001"].class_name, snapshot.submissions["001"].name = "../a:b", "<script>x</script>"
    snapshot.submissions["002"].class_name = "../A:B"
    save_snapshot(course, LESSON, snapshot)
    archive_term(course)
    assert not (course.archive_directory / REPORT_NAME).exists() and own_path.exists()
    assert edited_path.with_stem("全部学生-成绩分析-backup-1").read_text() == "老师改的"
    (moved_path,) = course.archive_directory.glob("*/001-*")
    assert moved_path.parent.name == "___a_b-2" and "<script" not in moved_path.read_text()
    assert len(list(course.archive_directory.rglob("*backup*"))) == 1

    previous = course.archive_path.read_bytes()
    shutil.rmtree(course.get_attempts_directory(LESSON))
    with pytest.raises(XiguaError, match="is missing"):
        archive_term(course)
    assert course.archive_path.read_bytes() == previous


def test_the_term_score_weights_several_assignments(marked_course, tmp_path):
    course = copy_course(marked_course, tmp_path / "course")
    grading = {"grade_id": "test", "grade": True, "solution": False, "locked": True, "points": 5, "schema_version": 3}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = new_notebook(cells=[new_code_cell("assert True", metadata={"nbgrader": grading})], metadata=kernel)
    write_file(course.get_source_directory("homework") / "homework.ipynb", notebook)
    submit_notebook(course, "002", notebook, "homework")
    write_file(course.term_path, course.term_path.read_text() + "[assignments.homework]\nweight = 3\n")
    grade_assignment(course, "homework")
    archive_term(course)
    analysis, report = (
        BeautifulSoup((course.archive_directory / "计科2班" / name).read_text(), "html.parser")
        for name in ("计科2班-成绩分析.html", "002-模拟乙-实验报告.html")
    )
    expected = [["001", "模拟甲", "100", "未交", "25"], ["002", "模拟乙", "80", "5", "95"]]
    assert read_rows(analysis("table")[-1])[1:3] == expected
    assert [row[-1] for row in read_rows(report("table")[1])[1:]] == ["80", "5", "95"]
    assert len(report.select(".page")) == 2


def test_archiving_builds_each_summary_once_and_reports_changed_scores(marked_course, tmp_path, monkeypatch):
    course, built_ids, build_summary = copy_course(marked_course, tmp_path / "course"), [], SummaryBuilder.build_summary
    archive_term(course)
    set_manual_grade(course, "001", "why_recompute", 1)
    monkeypatch.setattr(
        SummaryBuilder, "build_summary", lambda *args: built_ids.append(args[1].student_id) or build_summary(*args)
    )
    assert archive_term(course) == [f"The scores of 1 student(s) changed: see reports/{LESSON}/changes.csv"]
    assert built_ids == list(read_grades(course))


def test_a_course_without_grades_is_refused(course):
    with pytest.raises(XiguaError, match="Nothing has been graded"):
        archive_term(course)


def test_malformed_outputs_are_ignored():
    outputs = [1, {"data": 2}, {"data": {"image/png": '"><script>', "image/svg+xml": 3}}, {"text": ["ok"]}]
    cells = [None, {"cell_type": "code", "source": "f()", "outputs": outputs}, {"outputs": "x"}]
    added = extract_added_cells(Master("nb", {"cells": []}), encode_content({"cells": cells}), {})
    assert added == {None: [AddedCell(code="f()", output_text="ok")]}
