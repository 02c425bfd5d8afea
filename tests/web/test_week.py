"""The app's HTTP interface on one simulated class. Each test has its own students, so their order is free."""

import http.client
import io
import zipfile
from urllib.parse import urljoin

import openpyxl
import pytest
from bs4 import BeautifulSoup

from autograder import limits
from autograder.io.text import encode_csv
from autograder.storage.course import Report
from simulated_class import SCRIPT, Student
from support import (
    LESSON,
    MAX_AUTO_SCORE,
    copy_course,
    create_zip,
    find_cell,
    read_grades,
    set_manual_grade,
    write_file,
)
from web_app import start_app

URL = f"/xigua/assignments/{LESSON}"
REPORT_URL = f"/xigua/files/reports/{LESSON}/report.html"
ROLES = ("plain", "unsigned", "regressed", "accepted", "ignored", "script", "marked", "adjusted")
MISSING_COUNT = 50


@pytest.fixture(scope="module")
def students(released, simulator):
    return {role: Student(released, simulator, number) for number, role in enumerate(ROLES, 1)}


@pytest.fixture(scope="module")
def app(released, students, tmp_path_factory):
    script, unsigned = students["script"], students["unsigned"]
    script.name = SCRIPT
    script.nb = script.notebook()
    find_cell(script.nb, "entropy")["source"] += f"\n# </pre>{SCRIPT}"
    files = {f"{s.id}.ipynb": s.nb for s in students.values() if s is not unsigned}
    files |= {f"{students[r].id}(1).ipynb": (students[r].create_wrong_notebook(), 2) for r in ("regressed", "accepted")}
    files |= {"作业.ipynb": unsigned.notebook(signed=False), f"{script.id}/<img src=x onerror=alert(1)>.html": SCRIPT}
    roster = [("学号", "姓名", "班级"), *((s.id, s.name, SCRIPT if s is script else "1班") for s in students.values())]
    roster += [(f"00280{number:02}", f"模拟未交{number}", "2班") for number in range(MISSING_COUNT)]
    with start_app(copy_course(released, tmp_path_factory.mktemp("week") / "课程 [1班]")) as app:
        inbox = app.upload_file("inbox", "作业.zip", create_zip(files))
        roster_id = app.upload_file("sheet", "名单.csv", encode_csv(roster))
        assert app.post_form(f"{URL}/jobs/grade", inbox=inbox, roster=roster_id, received="2027-03-16T08:00") == {}
        app.busy_responses = app.post_form(f"{URL}/jobs/release"), app.get_page(URL)
        app.wait_for_job()
        app.first_page = app.get_page(URL)
        yield app


def get_form_fields(page, action, label=""):
    """The hidden fields of the first form for `action` on a file whose label contains `label`."""
    for form in page.select(f"form:has([name=action][value={action}])"):
        fields = {field["name"]: field["value"] for field in form.select("input[type=hidden]")}
        if label in fields.get("label", ""):
            return fields
    raise LookupError(action)


def update_reports(app):
    assert "data-automatic" in app.client.get(REPORT_URL).text
    app.run_job(f"{URL}/jobs/update")
    return read_grades(app.course)


def read_course_files(course):
    paths = (path for path in course.root.rglob("*") if path.is_file() and course.private_directory not in path.parents)
    return {path: path.read_bytes() for path in paths}


def test_one_job_runs_at_a_time_and_its_page_shows_progress(app):
    refusal, page = app.busy_responses
    assert "正在评分" in refusal["error"]
    assert page.select_one("[data-job] progress")
    assert "评分完成" in app.first_page.text
    assert "3 份提交需要您确认" in app.first_page.text


def test_the_table_filters_and_paginates(app, students):
    def list_ids(query):
        return [link.text for link in app.get_page(f"{URL}?{query}").select("#students td a")]

    assert len(list_ids("")) == 50
    assert set(list_ids("") + list_ids("page=2")) >= {student.id for student in students.values()}
    assert list_ids("page=999") == list_ids("page=2") != list_ids("page=x")
    assert list_ids("class=2班") == [f"00280{number:02}" for number in range(MISSING_COUNT)]
    assert list_ids(f"search={students['plain'].name}") == [students["plain"].id]
    assert list_ids("class=2班&show=review") == []


def test_decisions_are_applied_together_and_can_be_withdrawn(app, students):
    unsigned, regressed, ignored = (students[role] for role in ("unsigned", "regressed", "ignored"))
    (provisional_id,) = [key for key in read_grades(app.course) if key.startswith("unclear-")]
    fields = get_form_fields(app.get_page(url := f"{URL}/students/{provisional_id}"), "assign")
    assert "0099999" in app.post_form(url, **fields, owner="0099999")["error"]
    assert "url" in app.post_form(url, **fields, owner=unsigned.name)

    page = app.get_page(url := f"{URL}/students/{regressed.id}")
    assert [cell.text.count("return 0") for cell in page.select(".different td")] == [0, 1]
    assert f"自动评分 {MAX_AUTO_SCORE}" in page.select_one(".attempts td").text
    assert "url" in app.post_form(url, **get_form_fields(page, "choose", f"{regressed.id}.ipynb"))
    fields = get_form_fields(app.get_page(url := f"{URL}/students/{ignored.id}"), "ignore")
    assert "url" in app.post_form(url, **fields)
    assert "还没有生效" in app.post_form("/xigua/export")["error"]
    assert app.get_page(URL).select_one("form[data-automatic]")

    grades = update_reports(app)
    assert provisional_id not in grades
    assert [(grades[s.id]["status"], grades[s.id]["auto_score"]) for s in (unsigned, regressed, ignored)] == [
        ("graded", str(MAX_AUTO_SCORE)),
        ("graded", str(MAX_AUTO_SCORE)),
        ("missing", ""),
    ]
    assert "分数和上次不同" in app.get_page(URL).text

    assert fields["label"] in [button["value"] for button in app.get_page(f"{URL}/decisions").select("button")]
    assert app.post_form(f"{URL}/decisions", label=fields["label"]) == {}
    assert update_reports(app)[ignored.id]["status"] == "graded"


def test_accepting_the_reasons_keeps_the_score(app, students):
    student_id = students["accepted"].id
    before = read_grades(app.course)[student_id]
    fields = get_form_fields(app.get_page(url := f"{URL}/students/{student_id}"), "accept")
    assert "error" in app.post_form(url, **fields | {"review_digest": "of another attempt"})
    assert "url" in app.post_form(url, **fields)
    assert app.get_page(url).select_one("h1 .badge").text == "已评分"
    after = update_reports(app)[student_id]
    assert (before["status"], after["status"], after["auto_score"]) == ("review", "graded", before["auto_score"])


def test_a_grade_from_formgrader_makes_the_reports_stale(app, students):
    student_id = students["marked"].id
    set_manual_grade(app.course, student_id, "entropy_score", 20)
    assert f"自动评分 {MAX_AUTO_SCORE - 5}" in app.get_page(f"{URL}/students/{student_id}").select("h2")[0].text
    assert update_reports(app)[student_id]["entropy"] == "20"
    grades_path = app.course.get_report_path(LESSON, Report.GRADES)
    assert app.client.get(REPORT_URL.replace("report.html", "grades.csv")).content == grades_path.read_bytes()


def test_rules_from_the_forms_reach_the_grades_and_the_feedback(app, students):
    adjusted, plain = students["adjusted"], students["plain"]
    fields = get_form_fields(app.get_page("/xigua/term"), "rules")
    fields |= {f"due:{LESSON}": "2027-03-15T23:59", f"late_penalty_per_day:{LESSON}": "10"}
    assert "0 到 100" in app.post_form("/xigua/term", **fields | {f"late_penalty_per_day:{LESSON}": "110"})["error"]
    assert "url" in app.post_form("/xigua/term", **fields)
    assert "改过了" in app.post_form("/xigua/term", **fields)["error"]  # as from a second tab
    fields = get_form_fields(app.get_page("/xigua/term"), "add")
    fields |= {"student_id": adjusted.name, "assignment": LESSON, "due": "2027-03-17T12:00", "points": "-2"}
    assert "url" in app.post_form("/xigua/term", **fields, reason=f"病假，{SCRIPT}")

    grades = update_reports(app)
    assert [(grades[s.id]["late_penalty"], grades[s.id]["adjustment"]) for s in (plain, adjusted)] == [
        ("9", ""),
        ("", "-2"),
    ]
    feedback = app.get_page(f"/xigua/files/feedback/{adjusted.id}/{LESSON}/{LESSON}.html")
    assert f"病假，{SCRIPT}" in feedback.text
    page = app.get_page("/xigua/term")
    assert f"病假，{SCRIPT}" in page.text

    row_number = page.select_one("button[name=row]")["value"]
    assert "url" in app.post_form("/xigua/term", **get_form_fields(page, "delete"), row=row_number)
    assert update_reports(app)[adjusted.id]["late_penalty"] == "9"


def test_a_mistake_in_term_toml_is_named_and_can_be_corrected_in_the_app(app):
    original = app.course.term_path.read_text()
    write_file(app.course.term_path, broken := original + '[assignments."02-gain-ratio"]\nwieght = 2\n')
    before = read_course_files(app.course)
    app.run_job(f"{URL}/jobs/grade")
    for path in ("/xigua", URL, "/xigua/term"):
        assert "wieght" in app.get_page(path).select_one("[role=alert]").text
    fields = get_form_fields(app.get_page("/xigua/term"), "text")
    assert "wieght" in app.post_form("/xigua/term", **fields, text=broken)["error"]
    assert read_course_files(app.course) == before
    assert "url" in app.post_form("/xigua/term", **fields, text=original)
    assert not app.get_page("/xigua").select("[role=alert]")


@pytest.mark.parametrize("bad_name", ["作业.zip", "名单.xlsx"])
def test_a_bad_upload_is_named_and_changes_nothing(app, students, bad_name):
    inbox = create_zip({"0029999.ipynb": students["plain"].create_wrong_notebook(signed=False)})
    contents = {"作业.zip": inbox, "名单.xlsx": encode_csv([("学号", "姓名"), ("0029999", "模拟新生")])}
    contents[bad_name] = inbox[:200]
    before, uploads = read_course_files(app.course), set(app.course.uploads_directory.iterdir())
    app.run_job(
        f"{URL}/jobs/grade",
        inbox=app.upload_file("inbox", "作业.zip", contents["作业.zip"]),
        roster=app.upload_file("sheet", "名单.xlsx", contents["名单.xlsx"]),
    )
    message = app.get_page(URL).select_one("[role=alert]").text
    assert bad_name in message and ".xigua" not in message
    assert read_course_files(app.course) == before
    assert set(app.course.uploads_directory.iterdir()) == uploads


@pytest.mark.parametrize(
    ("kind", "size", "expected"),
    [("inbox", limits.UPLOAD_BYTES + 1, "4096 MB"), ("sheet", limits.SHEET_BYTES + 1, "20 MB"), ("inbox", 0, "空文件")],
)
def test_an_upload_of_a_wrong_size_is_refused_before_it_is_sent(app, kind, size, expected):
    connection = http.client.HTTPConnection(app.origin.removeprefix("http://"))
    headers = {"Content-Length": str(size), "Authorization": "token " + app.url.partition("token=")[2]}
    connection.request("PUT", f"/xigua/uploads/{kind}?name=a.zip", headers=headers)
    response = connection.getresponse()
    assert response.status == 400
    assert expected.encode("unicode_escape") in response.read()


@pytest.mark.parametrize("name", ["../../roster.csv", "C:\\作业\\a.zip", "..", "长" * 300 + ".zip"])
def test_an_upload_stays_in_its_directory_whatever_its_name(app, name):
    (path,) = (app.course.uploads_directory / app.upload_file("inbox", name, b"content")).iterdir()
    assert path.read_bytes() == b"content"


def test_a_form_refers_to_nothing_but_an_upload(app):
    assert "重新选择" in app.post_form(f"{URL}/jobs/grade", inbox="../../records")["error"]


def test_student_text_is_escaped_and_files_are_attachments(app, students):
    student_url = f"{URL}/students/{students['script'].id}"
    for path in (URL, student_url, f"{URL}?search={SCRIPT}", f'/xigua/term?student_id=">{SCRIPT}'):
        page = app.get_page(path)
        assert not page.select("img, script:not([nonce])"), path
    assert app.get_page(student_url).text.count(SCRIPT) >= 3  # the name, the class and the answer
    responses = [app.client.get(link["href"]) for link in app.get_page(student_url).find_all("a", string="下载原件")]
    assert SCRIPT.encode() in [response.content for response in responses]
    for response in responses:
        assert response.headers["Content-Type"] == "application/octet-stream"
        assert response.headers["Content-Disposition"].startswith("attachment")


def test_the_links_of_the_report_work_and_nothing_else_is_served(app, students):
    app.run_job(f"{URL}/jobs/update")
    links = {urljoin(REPORT_URL, link["href"]).partition("#")[0] for link in app.get_page(REPORT_URL).select("a[href]")}
    assert sum("/feedback/" in link for link in links) >= len(ROLES)
    for link in links:
        response = app.client.get(link)
        assert response.status_code == 200 and "data-automatic" not in response.text, link
        assert "script-src" not in response.headers["Content-Security-Policy"]
    feedback_zip = app.client.get(REPORT_URL.replace("report.html", "feedback.zip")).content
    assert any(students["plain"].id in name for name in zipfile.ZipFile(io.BytesIO(feedback_zip)).namelist())
    write_file(app.course.root / "course/notes.html", "答案")
    for path in (
        "records/seed",
        "course/notes.html",
        "reports/.digests",
        f"reports/{LESSON}/..%2F..%2Fcourse/notes.html",
    ):
        assert app.client.get(f"/xigua/files/{path}").status_code == 404, path
    assert app.client.get(f"{URL}/students/{students['plain'].id}/ledger.json").status_code == 404


def test_filling_a_sheet_asks_for_the_column_and_shows_conflicts(app, students):
    def post(**answers):
        html = app.post_form("/xigua/export/sheet", sheet=sheet, assignment=LESSON, auto_only="on", **answers)["html"]
        return BeautifulSoup(html, "html.parser")

    student_id = students["plain"].id
    content = encode_csv([("学号", "作业1", SCRIPT), (student_id, "55", "")])
    sheet = app.upload_file("sheet", "成绩.csv", content)
    assert [choice["value"] for choice in post().select("[name=column]")] == ["作业1", SCRIPT, ""]
    conflict = [cell.text.strip() for cell in post(column="作业1").select("td")]
    assert conflict == ["B2", student_id, "55", str(MAX_AUTO_SCORE)]
    link = post(column="作业1", overwrite="yes").a["href"]
    assert app.client.get(link).content == content.replace(b",55,", f",{MAX_AUTO_SCORE},".encode())


def test_the_workbook_and_the_zips_can_be_downloaded(app):
    link = BeautifulSoup(app.post_form("/xigua/export")["html"], "html.parser").a["href"]
    assert "总表" in openpyxl.load_workbook(io.BytesIO(app.client.get(link).content)).sheetnames
    for job_url, page_url in ((f"{URL}/jobs/solutions", URL), ("/xigua/export/archive", "/xigua/export")):
        app.run_job(job_url)
        link = app.get_page(page_url).select_one(".success a")["href"]
        assert zipfile.ZipFile(io.BytesIO(app.client.get(link).content)).namelist()


def test_a_job_finishes_although_the_server_is_killed(course, students):
    inbox = create_zip({f"{students['plain'].id}.ipynb": students["plain"].nb})
    with start_app(course) as app:
        assert app.post_form(f"{URL}/jobs/grade", inbox=app.upload_file("inbox", "作业.zip", inbox)) == {}
        app.process.kill()
        app.process.stdout.read()  # returns when the job, which has inherited the pipe, exits
    assert read_grades(course)[students["plain"].id]["auto_score"] == str(MAX_AUTO_SCORE)
