"""A student and a teacher in real Chromium, against a real JupyterLab on the loopback interface."""

import itertools
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from autograder.commands.grade import grade_assignment
from autograder.commands.release import release_assignment
from autograder.notebooks.cells import read_notebook
from autograder.simulation import Simulator, add_cell
from autograder.storage.course import Step
from browser_page import save_screenshot
from support import (
    COMPOSED_LESSON,
    LESSON,
    find_cell,
    open_gradebook,
    read_feedback,
    read_grades,
    replace_in_file,
    run_program,
    submit_notebook,
    write_composed_lesson,
    write_file,
)
from web_app import load_notebook_page, start_jupyterlab

pytestmark = pytest.mark.browser
SCRIPT = "<script>window.ran=1</script><img src=x onerror='window.ran=1'><svg onload='window.ran=1'>"


def open_notebook(page, url, path):
    load_notebook_page(page, url, path)
    page.wait_for_selector("mjx-container", state="attached")


def test_a_student_fills_in_an_answer_and_runs_its_check(course, page, tmp_path):
    with zipfile.ZipFile(course.root / "handouts" / f"{LESSON}.zip") as handout:
        handout.extractall(tmp_path / "student")

    runs = itertools.count(1)

    def run_cell(containing, typing=None):
        editor = page.locator(".jp-CodeCell .cm-content", has_text=containing).first
        editor.locator("xpath=ancestor::div[contains(@class, 'jp-InputArea ')]").locator(".jp-InputPrompt").click()
        if typing:
            editor.click()
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(typing)
        page.get_by_role("button", name="Run this cell and advance").click()
        expect(page.locator(".jp-InputPrompt", has_text=f"[{next(runs)}]")).to_be_attached()

    with start_jupyterlab(tmp_path / "student" / LESSON, tmp_path / "home") as url:
        open_notebook(page, url, f"{LESSON}.ipynb")
        run_cell("melon.Checker")
        answer = "def entropy(y):\n    p = y.value_counts(normalize=True)\n    return -(p * np.{}(p)).sum()"
        for logarithm, expected_text in (("log", "很可能用了自然对数"), ("log2", "✓ entropy")):
            run_cell("def entropy", answer.format(logarithm))
            run_cell('check("entropy")')
            output = page.locator(".jp-OutputArea-output", has_text=expected_text)
            expect(output).to_be_attached()
            assert "Traceback" not in output.inner_text()
            output.evaluate("element => element.scrollIntoView({block: 'center'})")
            save_screenshot(page, f"check-{logarithm}")


def test_run_all_fills_carried_cells_and_reaches_the_summary(course, simulator, page, tmp_path):
    home = tmp_path / "home"
    lesson_path = write_composed_lesson(course)
    replace_in_file(lesson_path, "provided=", "carry=")
    with zipfile.ZipFile(release_assignment(course, COMPOSED_LESSON)) as handout:
        handout.extractall(home / "作业" / COMPOSED_LESSON)
    entropy = "def entropy(y):\n    return sum(term(n / len(y)) for n in Counter(y).values())"
    earlier = simulator.create_notebook(simulator.get_correct_answers() | {"entropy": entropy})
    add_cell(earlier, 4, "from math import log2\ndef term(p):\n    return -p * log2(p)")
    write_file(home / "作业" / LESSON / LESSON / "007_张三.ipynb", earlier)
    own_code = "def info_gain(x, y)：\n    return 我自己写的"
    notebook = Simulator(course, COMPOSED_LESSON).create_notebook(
        {"info_gain": own_code, "intrinsic_value": "def intrinsic_value(x):\n    return entropy(x)\n1 / 0"}, "007"
    )
    path = write_file(home / "作业" / COMPOSED_LESSON / COMPOSED_LESSON / f"{COMPOSED_LESSON}.ipynb", notebook)

    def find_output(text):
        return page.locator(".jp-OutputArea-output", has_text=text)

    def save_notebook():
        with page.expect_response(lambda response: response.request.method == "PUT" and "/contents/" in response.url):
            page.keyboard.press("Control+s")

    page.set_viewport_size({"width": 1200, "height": 3200})
    with start_jupyterlab(path.parent, home) as url:
        open_notebook(page, url, path.name)
        first_hint, second_hint = (page.locator("details > p", has_text=text) for text in ("分子和分母", "固有值为 0"))
        expect(first_hint).to_be_hidden()
        page.locator("summary", has_text="提示 1/2").click()
        expect(first_hint).to_be_visible()
        expect(second_hint).to_be_hidden()
        page.locator("summary", has_text="提示 2/2").click()
        expect(second_hint).to_be_visible()
        page.locator("summary", has_text="选读").click()
        expect(page.locator("details mjx-container")).to_be_visible()

        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        summary = find_output("编程题：2 道里通过了 1 道")
        for text in ("✓ entropy", "✗ info_gain", "○ gain_ratio", "第 1 题　还是空的", "学号：007", "姓名：○"):
            expect(summary).to_contain_text(text)
        for text in ("把答案写在等号后面", "要用到 gain_ratio，它还没有写好", "要用到 ratios"):
            expect(find_output(text)).to_be_visible()

        page.locator(".cm-line", has_text="答案 =").click()
        page.keyboard.insert_text("３／２")
        page.keyboard.press("Control+Enter")
        expect(find_output("答对了").locator("mjx-container")).to_be_visible()
        save_screenshot(page, "run-all")

        # As the placeholder instructs.
        page.locator(".jp-RenderedMarkdown p", has_text="单击这一行，按 Enter 键").click()
        page.keyboard.press("Enter")
        expect(page.locator(".jp-MarkdownCell.jp-mod-active .cm-content")).to_be_focused()
        page.keyboard.press("Control+a")
        page.keyboard.type("add my answer")
        page.keyboard.press("Shift+Enter")
        save_notebook()
        page.keyboard.press("Control+Enter")
        expect(summary).to_contain_text("第 1 题　已作答")

    saved = read_notebook(path)
    assert find_cell(saved, "bias")["source"] == "add my answer" and find_cell(saved, "info_gain")["source"] == own_code
    assert find_cell(saved, "entropy")["source"].endswith(f"return -p * log2(p)\n\n\n{entropy}")
    submit_notebook(course, "007", saved, COMPOSED_LESSON)
    grade_assignment(course, COMPOSED_LESSON)
    row = read_grades(course, COMPOSED_LESSON)["007"]
    assert (row["auto_score"], row["notes"]) == ("30", "")


def test_a_teacher_autogrades_and_grades_in_formgrader_and_no_script_runs(course, simulator, page, tmp_path):
    answers = simulator.get_correct_answers() | {
        "class_shares": simulator.render_with_body("class_shares", f"raise ValueError({SCRIPT!r})")
    }
    notebook = simulator.create_notebook(answers, written=f"要重算 $a<b$。\n\n{SCRIPT}")
    find_cell(notebook, "entropy")["outputs"] = [
        {"output_type": "display_data", "data": {"text/html": SCRIPT}, "metadata": {}}
    ]
    add_cell(notebook, 3, SCRIPT, "markdown")
    add_cell(notebook, 3, f"# {SCRIPT}")
    write_file(course.get_student_directory(Step.SUBMITTED, "0027001", LESSON) / f"{LESSON}.ipynb", notebook)

    with start_jupyterlab(course.root, tmp_path / "home") as url:
        page.goto(f"{url}/lab?token=test")
        page.wait_for_selector("#jp-MainMenu >> text=Nbgrader")
        page.goto(f"{url}/formgrader/manage_submissions/{LESSON}")
        page.locator("td.autograde a").click()
        expect(page.locator("#success-modal")).to_be_visible()
        with open_gradebook(course) as book:
            submitted = book.find_submission_notebook(LESSON, LESSON, "0027001")
            address = f"{url}/formgrader/submissions/{submitted.id}/"
            assert submitted.score == 80

        page.goto(address)
        expect(page.locator("input#entropy_score")).to_have_attribute("placeholder", "25")
        for field, text in (("input#why_recompute", "7"), ("#why_recompute-comment", "再举一个例子")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.keyboard.press("Tab")
        save_screenshot(page, "formgrader")
        assert "window.ran" in page.inner_text("body") and page.evaluate("window.ran") is None

        run_program(
            course.root,
            "xigua",
            "grade",
            LESSON,
            "--roster",
            write_file(tmp_path / "名单.csv", f"学号,姓名\n0027001,{SCRIPT}\n2,{SCRIPT}\n"),
        )
        for listing in ("manage_students", f"gradebook/{LESSON}/{LESSON}", f"manage_submissions/{LESSON}"):
            page.goto(f"{url}/formgrader/{listing}")
            expect(page.locator("#main-table tr").first).to_contain_text(
                "window.ran" if "gradebook" not in listing else "87"
            )
            assert page.evaluate("window.ran") is None

    assert (read_grades(course)["0027001"]["status"], read_grades(course)["0027001"]["total"]) == ("graded", "87")
    assert "再举一个例子" in read_feedback(course, "0027001")
    for path in (
        course.root / f"feedback/0027001/{LESSON}/{LESSON}.html",
        course.get_reports_directory(LESSON) / "report.html",
    ):
        page.goto(path.as_uri())
        assert "window.ran" in page.inner_text("body") and page.evaluate("window.ran") is None
    run_program(course.root, "xigua", "export")
    assert openpyxl.load_workbook(course.root / "reports/marks.xlsx")["总表"]["D2"].value == 87
