from bs4 import BeautifulSoup

from autograder.commands.grades import refresh_reports
from autograder.storage.journal import Journal, RubricEntry
from support import LESSON, copy_course, read_feedback, replace_in_file


def test_pictures_formulas_and_links_render(marked_course):
    page = BeautifulSoup(read_feedback(marked_course, "001"), "html.parser")
    assert [image["src"][:22] for image in page("img")] == ["data:image/png;base64,"]
    assert len(page("mtr")) == 2 and page.select_one('.note a[href="https://example.org/gain"]')
    assert not page("script") and "迟交" not in page.text and "截止时间 2027-03-0" in page.text


def test_lateness_extensions_and_adjustments_are_explained(marked_course):
    assert "迟交 2 天（不足一天按一天计），扣 20 分。" in read_feedback(marked_course, "002")
    page = read_feedback(marked_course, "003")
    assert "截止时间 2027-03-05 12:00:00（已延期）" in page and "迟交" not in page
    assert "延期到 2027-03-05 12:00:00：病假" in page and "加 3 分：课堂展示" in page


def test_the_teachers_changes_are_stated_without_the_marking_guide(marked_course):
    page = read_feedback(marked_course, "003")
    assert "老师把自动评分的 0 分改成了 10 分。老师另外加 2 分。" in page
    assert "要点 1 得 4/4 分，要点 2 得 0/4 分，要点 3 得 2/2 分。" in page and "保密" not in page
    assert "老师把" not in read_feedback(marked_course, "001")


def test_a_page_is_rewritten_when_its_notes_change_and_its_score_does_not(marked_course, tmp_path):
    course = copy_course(marked_course, tmp_path / "course")
    refresh_reports(course, LESSON)
    items = [{"id": str(index), "text": "", "points": points} for index, points in enumerate([3, 4, 3])]
    Journal(course, LESSON).append_entries([RubricEntry(LESSON, "why_recompute", 10, items)])
    refresh_reports(course, LESSON)
    assert "要点 1 得 3/3 分" in read_feedback(course, "003")
    replace_in_file(course.term_path, "2027-03-02", "2027-04-15")
    refresh_reports(course, LESSON)
    assert "截止时间 2027-04-1" in read_feedback(course, "001")
