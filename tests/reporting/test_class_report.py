from urllib.parse import unquote

import numpy as np
import pytest
from bs4 import BeautifulSoup

from autograder.notebooks.master import Item, ItemKind
from autograder.reporting.grade_summary import GradeSummary
from autograder.reporting.score_statistics import compute_item_statistics, compute_score_statistics
from autograder.storage.course import Report
from autograder.storage.results import Status
from support import LESSON, read_csv, read_grades


@pytest.fixture(scope="module")
def report(marked_course):
    return BeautifulSoup(marked_course.get_report_path(LESSON, Report.CLASS_REPORT).read_text(), "html.parser")


def list_ids(element):
    return [link.text.split()[0] for link in element("a")]


def test_every_student_is_listed_weakest_first(marked_course, report):
    grades = read_grades(marked_course)
    listed = [row.td.text.split()[0] for row in report.select("#students tr.filtered")]
    assert listed[:2] == ["008", "004"] and sorted(listed) == sorted(grades)
    scores = [float(grades[student_id]["auto_score"]) for student_id in listed[1:]]
    assert scores == sorted(scores)


def test_every_link_is_relative_and_lands_on_its_exercise(marked_course, report):
    urls = {link["href"] for link in report("a") if not link["href"].startswith("#")}
    assert len(urls) == 7 * 6 + 1
    for url in urls:
        path, _, anchor = url.partition("#")
        assert not path.startswith("/")
        page = (marked_course.get_reports_directory(LESSON) / unquote(path)).read_text()
        assert not anchor or f'id="{anchor}"' in page


def test_failures_are_listed_by_exercise_and_cause(report):
    failures = {
        (details.find_previous("h3").text.split()[-1], details.summary.text): list_ids(details)
        for details in report.select(".view-0 td details")
    }
    assert [ids for (name, hint), ids in failures.items() if name == "entropy" and "自然对数" in hint] == [["005"]]
    assert sorted(failures["best_attribute", "做错了，原因不明"]) == ["003", "006"]
    assert failures["class_shares", "空白"] == failures["info_gain", "空白"] == ["004"]
    assert failures["想一想", "空白"] == ["004", "007"]
    assert len(failures) == 7


def test_diagnoses_csv_lists_the_named_mistakes(marked_course):
    rows = read_csv(marked_course.get_reports_directory(LESSON) / "diagnoses.csv")
    assert list(rows[0]) == ["student_id", "exercise", "kind", "name", "message"]
    assert ["005", "entropy", "mistake", "natural_log"] in [list(row.values())[:4] for row in rows]


def test_each_class_has_its_own_statistics(marked_course, report):
    assert [label.text for label in report("label")] == ["全部", "计科2班", "计科10班"]
    grades = read_grades(marked_course)
    scores = [float(grades[student_id]["auto_score"]) for student_id in ("005", "006", "007")]
    figures = [figure.text for figure in report.select(".view-2 .figures b")]
    assert figures[:2] == ["3 / 4", f"{round(np.mean(scores), 1):g} / 90"]
    assert figures[3] == f"{round(np.std(scores), 1):g}"
    assert set(list_ids(report.select_one(".view-1"))) == {"003", "004"}


def test_similar_written_answers_are_a_group_and_short_formulas_are_not(report):
    assert [list_ids(group.p) for group in report.select("#similar details")] == [["002", "005"]]


def test_the_lecture_page_identifies_nobody(marked_course):
    page = marked_course.get_report_path(LESSON, Report.LECTURE).read_text()
    assert "自然对数" in page and "计科10班" in page
    assert "模拟" not in page and "href" not in page and "005" not in BeautifulSoup(page, "html.parser").text


def test_bands_include_their_lower_bound():
    statistics = compute_score_statistics([0.7 * 3, 1.8, 1.799, 2.7, 3.3, 0], 3)
    assert [count for _, _, count in statistics.bands] == [2, 0, 1, 1, 2]
    assert statistics.pass_rate == pytest.approx(4 / 6)
    assert compute_score_statistics([], 3) is compute_score_statistics([0], 0) is None


def test_discrimination_compares_the_extreme_groups_whatever_the_order_of_ties():
    first, second = (Item("nb", name, ItemKind.TEST, name, 10, 0, False) for name in "ab")
    rows = [(0, 0), (0, 0), (10, 0), (0, 10), *[(10, 5)] * 3, *[(10, 10)] * 3]
    summaries = [GradeSummary("", "", Status.GRADED, [], scores={first: a, second: b}) for a, b in rows]
    for ordered in (summaries, summaries[::-1]):
        statistics = compute_item_statistics(ordered, first)
        assert (statistics.mean, statistics.full_count) == (7, 7)
        assert statistics.discrimination == pytest.approx((10 - 5 / 3) / 10)
