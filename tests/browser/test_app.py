"""A teacher's week in Chromium, with no terminal after `xigua serve`."""

import io
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from autograder.io.text import encode_csv
from browser_page import save_screenshot
from simulated_class import Student
from support import LESSON, MAX_AUTO_SCORE, GbkName, create_zip, encode_content, find_cell, write_file
from web_app import start_app

pytestmark = pytest.mark.browser
SCRIPT = "<script>window.ran=1</script><img src=x onerror='window.ran=1'>"
ROLES = ("plain", "nested", "unsigned", "namesake", "regressed", "script", "truncated", "absent")


class Teacher:
    """One method for each step of the week. Each starts from any page of the app."""

    def __init__(self, page, app, directory):
        self.page, self.app, self.directory = page, app, directory
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(app.url)

    def check_screen(self, name):
        assert not self.errors and self.page.evaluate("window.ran") is None
        save_screenshot(self.page, f"app-{name}", full_page=True)

    def click_button(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def click_link(self, name):
        self.page.get_by_role("link", name=name).first.click()

    def download_file(self, link_name):
        with self.page.expect_download() as download:
            self.click_link(link_name)
        return download.value.path().read_bytes()

    def choose_file(self, label, name, content):
        self.page.get_by_label(label).set_input_files(write_file(self.directory / name, content))

    def open_assignment(self):
        self.page.get_by_role("navigation").get_by_role("link", name="作业").click()
        self.check_screen("overview")
        self.click_link("第 1 课")

    def set_rules(self, due, penalty_percent):
        self.click_link("学期规则")
        self.page.get_by_label(f"{LESSON} 截止时间").fill(due)
        self.page.get_by_label(f"{LESSON} 迟交扣分").fill(penalty_percent)
        self.click_button("保存规则")
        expect(self.page.get_by_text("规则已保存")).to_be_visible()

    def adjust_points(self, student, points, reason):
        self.click_link("学期规则")
        self.page.get_by_label("学号或姓名").fill(student.id)
        self.page.locator("select[name=assignment]").select_option(LESSON)
        self.page.get_by_label("加减分").fill(points)
        self.page.get_by_label("原因").fill(reason)
        self.click_button("添加")
        expect(self.page.get_by_role("cell", name=reason)).to_be_visible()
        self.check_screen("term")

    def release_assignment(self):
        self.open_assignment()
        self.click_button("生成作业包")
        handout = self.download_file("下载作业包")
        self.check_screen("released")
        return zipfile.ZipFile(io.BytesIO(handout)).namelist()

    def grade_submissions(self, inbox, roster):
        self.open_assignment()
        self.choose_file("平台下载的作业", "学习通 作业.zip", inbox)
        self.choose_file("名单", "名单.csv", roster)
        self.click_button("开始评分")
        expect(self.page.get_by_role("heading", name="正在评分")).to_be_visible()
        self.check_screen("progress")
        self.page.reload()
        expect(self.page.get_by_text("评分完成")).to_be_visible()
        self.check_screen("graded")

    def settle_reviews(self, students):
        self.open_assignment()
        self.click_link("逐份核对")
        expect(self.page.get_by_role("heading", name=students["regressed"].id)).to_be_visible()
        self.check_screen("attempts")
        self.click_button("按这一份计分")
        expect(self.page.get_by_role("heading", name="这是谁的作业")).to_be_visible()
        self.check_screen("identity")
        self.page.locator(f"button[value='{students['unsigned'].id}']").click()
        expect(self.page.get_by_role("heading", name=students["truncated"].id)).to_be_visible()
        self.check_screen("unreadable")
        self.click_link("先跳过这一份")
        expect(self.page.get_by_text("更新成绩完成")).to_be_visible()
        self.check_screen("settled")
        self.click_link("已作的决定")
        expect(self.page.get_by_role("button", name="撤销")).to_have_count(2)
        self.check_screen("decisions")

    def mark_answers(self, keys, page=None):
        """Presses `keys` for the answer on screen."""
        page = page or self.page
        expect(page.locator("#state")).to_have_text("未批改")
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#save-state")).to_contain_text("已")

    def share_marking(self):
        """Marks one answer, and two TAs mark the other four."""
        self.open_assignment()
        self.click_link("按题批改")
        self.mark_answers(["1", "2", "Enter"])
        self.click_link("分给助教")
        self.click_button("生成批改包")
        for part in (1, 2):
            packet_path = write_file(self.directory / f"part-{part}.html", self.download_file(f"下载第 {part} 份"))
            (ta_page := self.page.context.browser.new_page(offline=True)).goto(packet_path.as_uri())
            for _ in range(2):
                self.mark_answers(["1", "2", "Enter"], ta_page)
            with ta_page.expect_download() as download:
                ta_page.get_by_role("button", name="导出结果").click()
            self.choose_file("助教发回的文件", download.value.suggested_filename, download.value.path().read_bytes())
            self.click_button("导入")
            expect(self.page.get_by_text("导入了 2 份批改结果")).to_be_visible()
        self.check_screen("packets")

    def read_feedback(self, student):
        """Through the class report."""
        self.open_assignment()
        self.click_link(student.id)
        self.check_screen("student")
        self.page.go_back()
        self.click_link("班级报告")
        self.page.locator(f"a[href*='feedback/{student.id}']:visible").first.click()
        self.check_screen("feedback")
        text = self.page.locator("main").text_content()
        self.page.goto(f"{self.app.origin}/xigua")
        return text

    def fill_sheet(self, students, auto_only):
        """Returns student id -> the value in the downloaded copy."""
        workbook = openpyxl.Workbook()
        for row in [("学号", "姓名", "作业1", "作业2"), *((s.id, s.name) for s in students.values())]:
            workbook.active.append(row)
        workbook.active["C2"] = 1
        workbook.save(content := io.BytesIO())
        self.click_link("导出成绩")
        self.choose_file("成绩表", "平台成绩.xlsx", content.getvalue())
        self.page.get_by_label("只填自动评分").set_checked(auto_only)
        self.click_button("下一步")
        self.page.get_by_label("作业1").check()
        self.check_screen("columns")
        self.click_button("填写")
        expect(self.page.get_by_text("1 格已经填了别的值")).to_be_visible()
        self.check_screen("conflicts")
        self.click_button("在副本里覆盖")
        sheet = openpyxl.load_workbook(io.BytesIO(self.download_file("下载 平台成绩"))).active
        self.check_screen("filled")
        return {row[0]: row[2] for row in sheet.iter_rows(min_row=2, values_only=True)}


def create_messy_zip(students):
    plain, nested, unsigned, namesake, regressed, script, truncated, _absent = students.values()
    namesake.name = unsigned.name
    for number, student in enumerate(students.values()):
        student.written = f"我算出的增益是 0.{number}。"
        student.nb = student.notebook()
    find_cell(script.nb, "entropy")["source"] += f"\n# {SCRIPT}"
    files = {
        f"{plain.id}-{plain.name}/{LESSON}.ipynb": plain.nb,
        f"{nested.id}-{nested.name}.zip": create_zip({"作业/最终版.ipynb": nested.nb}, GbkName),
        f"{unsigned.name}.ipynb": unsigned.notebook(signed=False),
        f"{regressed.id}.ipynb": regressed.nb,
        f"{regressed.id}(1).ipynb": (regressed.create_wrong_notebook(), 2),
        f"{script.id}<img src=x onerror='window.ran=1'>.ipynb": script.nb,
        f"{truncated.id}.ipynb": encode_content(truncated.nb)[:999],
        "__MACOSX/._作业.ipynb": "\0",
    }
    return create_zip(files, GbkName)


def test_a_teacher_takes_a_messy_zip_to_a_filled_sheet(course, simulator, page, tmp_path):
    students = {role: Student(course, simulator, number) for number, role in enumerate(ROLES, 1)}
    inbox = create_messy_zip(students)
    rows = [(s.id, s.name, f"计科 {1 + index % 2} 班") for index, s in enumerate(students.values())]
    course.get_handout_path(LESSON).unlink()
    with start_app(course) as app:
        teacher = Teacher(page, app, tmp_path)
        teacher.set_rules("2027-03-15T23:59", "10")
        assert f"{LESSON}/{LESSON}.ipynb" in teacher.release_assignment()
        teacher.grade_submissions(inbox, encode_csv([("学号", "姓名", "班级"), *rows]))
        teacher.settle_reviews(students)
        teacher.share_marking()
        teacher.adjust_points(students["script"], "-5", "格式不符")
        feedback = teacher.read_feedback(students["script"])
        scores = teacher.fill_sheet(students, auto_only=False)
    assert "格式不符" in feedback and SCRIPT in feedback
    unscored_roles = ("namesake", "truncated", "absent")
    expected = {s.id: None if role in unscored_roles else MAX_AUTO_SCORE + 8 for role, s in students.items()}
    assert scores == expected | {students["script"].id: MAX_AUTO_SCORE + 8 - 5}
