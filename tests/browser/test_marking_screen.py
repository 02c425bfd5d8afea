"""The marking screen in Chromium: in the app, and in a TA's packet."""

import pytest
from playwright.sync_api import expect

from autograder.commands.grade import grade_assignment
from autograder.commands.mark import import_packets, split_packets
from browser_page import save_screenshot
from support import LESSON, copy_course, create_zip, find_cell, load_term_grades, write_file
from web_app import start_app

pytestmark = pytest.mark.browser
SCRIPT = "<script>window.ran=1</script></script><img src=x onerror='window.ran=1'>[链接](javascript:window.ran=1)"
COPIED = "信息增益 $\\mathrm{Gain}(D, a)$ 既取决于属性，也取决于当前结点上的样本集合，所以每个结点都要重算"
PICTURE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
WRITTEN = {
    "001": COPIED + "。",
    "002": COPIED + "！",
    "003": "算式见图。\n\n![](attachment:a.png)\n\n$$\\begin{aligned} g &= 1 - 0.994 \\\\ &= 0.006 \\end{aligned}$$",
    "004": f"因为样本变了。{SCRIPT}",
    "005": "不知道。",
}


@pytest.fixture(scope="module")
def graded_course(released, simulator, tmp_path_factory):
    course, files = copy_course(released, tmp_path_factory.mktemp("screen") / "course"), {}
    for student_id, written in WRITTEN.items():
        answers = simulator.get_correct_answers()
        if student_id in ("004", "005"):
            answers["entropy"] = simulator.render_with_body("entropy", f"# {SCRIPT}{student_id}\nreturn len(y) * 0.37")
        notebook = files[f"{student_id}.ipynb"] = simulator.create_notebook(
            answers, student_id, f"模拟{student_id}", written
        )
        if "attachment" in written:
            find_cell(notebook, "why_recompute")["attachments"] = {"a.png": {"image/png": PICTURE}}
    grade_assignment(course, LESSON, write_file(course.root.parent / "1.zip", create_zip(files)))
    return course


@pytest.fixture
def course(graded_course, tmp_path):
    return copy_course(graded_course, tmp_path / "course")


def read_column(course, column="why_recompute"):
    return [row[column] for row in load_term_grades(course, [])[LESSON]]


def press_keys(page, position, *keys):
    """Waits for the answer at `position`, counted from 1."""
    expect(page.locator("#position")).to_contain_text(f"第 {position} /")
    for key in keys:
        page.keyboard.press(key)


def check_screen(page, name):
    assert page.evaluate("window.ran") is None
    save_screenshot(page, f"mark-{name}")


def test_a_teacher_marks_by_keyboard_and_a_killed_server_loses_nothing(course, page):
    with start_app(course) as app:
        page.goto(app.url)
        page.goto(f"{app.origin}/xigua/mark/{LESSON}")
        press_keys(page, 1, "2", "3", "c")
        page.keyboard.insert_text("没有给出具体的数。")
        expect(page.locator("#variants > div")).to_have_count(1)
        check_screen(page, "group")
        assert "模拟" not in page.inner_text("body")
        press_keys(page, 1, "Escape", "Shift+Enter")
        press_keys(page, 3, "1", "Alt+1")
        assert page.locator("#answer img").count() == page.locator("#answer mtable").count() == 1
        page.get_by_label("显示姓名").check()
        expect(page.locator("#author")).to_have_text("003 模拟003")
        check_screen(page, "picture")
        press_keys(page, 3, "Enter")
        press_keys(page, 4, "a", "Enter")
        press_keys(page, 5, "z")
        press_keys(page, 4, "s", "1", "2", "Enter")
        expect(page.locator("#notice")).to_contain_text("0 到 10")
        check_screen(page, "invalid")
        press_keys(page, 4, "2", ".", "5", "Enter")
        press_keys(page, 5)
        expect(page.locator("#save-state")).to_have_text("已保存")

        app.process.kill()
        press_keys(page, 5, "3", "Enter")
        expect(page.locator("#save-state")).to_contain_text("还没保存")
        assert read_column(course) == [6, 6, 4, 2.5, None]
    with start_app(course, port=app.origin.rpartition(":")[2]) as app:
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(app.url)
        page.goto(f"{app.origin}/xigua/mark/{LESSON}")
        expect(page.locator("#progress-text")).to_have_text("已批 5 / 5")
        page.get_by_role("button", name="修改").click()
        page.get_by_label("分值").nth(2).fill("1")
        check_screen(page, "rubric")
        page.locator("#save-rubric").click()
        expect(page.locator("#rubric-dialog")).to_be_hidden()

        page.get_by_label("题目").select_option(f"{LESSON}/entropy_score")
        expect(page.locator("#group-title")).to_contain_text("表现都一样")
        press_keys(page, 1, "s", "5")
        check_screen(page, "code")
        press_keys(page, 1, "Shift+Enter")
        expect(page.locator("#progress-text")).to_have_text("已批 2 / 2")
        expect(page.locator("#save-state")).to_have_text("已保存")
    assert read_column(course) == [5, 5, 4, 2.5, 1]
    assert read_column(course, "entropy")[3:] == [5, 5]
    assert read_column(course, "comments")[:3] == ["why_recompute：没有给出具体的数。"] * 3


def test_a_packet_works_offline_and_survives_a_closed_tab(course, page, tmp_path):
    (packet_path,) = split_packets(course, LESSON, 1)
    context = page.context.browser.new_context(offline=True)
    (first_tab := context.new_page()).goto(packet_path.as_uri())
    press_keys(first_tab, 1, "a", "Shift+Enter")
    press_keys(first_tab, 3, "1", "Enter")
    press_keys(first_tab, 4)
    first_tab.close()

    (second_tab := context.new_page()).goto(packet_path.as_uri())
    press_keys(second_tab, 4, "2", "Enter")
    press_keys(second_tab, 5, "Enter")
    expect(second_tab.locator("#notice")).to_contain_text("全部批完了")
    check_screen(second_tab, "packet")
    with second_tab.expect_download() as download:
        second_tab.get_by_role("button", name="导出结果").click()
    import_packets(course, LESSON, [download.value.path()])
    assert read_column(course) == [10, 10, 4, 4, 0]
