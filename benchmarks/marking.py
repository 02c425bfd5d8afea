"""Marks one written question for a simulated class, in the app and in Formgrader, and prints a Markdown table.

    python benchmarks/marking.py [--students N]

Both are driven in Chromium as fast as they allow, so the times hold no reading or thinking.
"""

import argparse
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from autograder.commands.grade import grade_assignment
from autograder.commands.init import init_course
from autograder.commands.release import release_assignment
from autograder.simulation import Simulator
from autograder.storage.course import Course
from support import LESSON, copy_course, load_term_grades, open_gradebook
from web_app import start_app, start_jupyterlab

QUESTION = "why_recompute"
VIEWPORT = {"width": 1366, "height": 768}
SENTENCES = [
    "触感在全部 {} 个瓜上几乎没有增益，两堆里好瓜和坏瓜都接近各半。",
    "纹理清晰的瓜里，硬滑的 {} 个全是好瓜。",
    "增益 $\\mathrm{{Gain}}(D, a)$ 取决于当前的样本集，这里算得 0.{}。",
    "如果照根结点的名次，它会排在第 {} 位，所以每个结点都要重算。",
]
# Resolves with the milliseconds from the next Enter until the frame after the screen has changed.
OBSERVE_ADVANCE = """() => { window.advance = new Promise(resolve => addEventListener("keydown", event => {
    if (event.key === "Enter") new MutationObserver(() => requestAnimationFrame(() =>
        resolve(performance.now() - event.timeStamp))).observe(document.querySelector("#position"), {childList: true});
}, {capture: true, once: true})) }"""
COUNT_SCROLLING = """() => [document.documentElement, ...document.querySelectorAll("#reading, #criteria")]
    .filter(element => element.scrollHeight > element.clientHeight).length"""


def create_graded_course(directory: Path, student_count: int) -> Course:
    """No two written answers are alike, so that each is marked alone."""
    course, rng = init_course(directory / "course"), random.Random(0)
    release_assignment(course, LESSON)
    simulator = Simulator(course, LESSON)
    with zipfile.ZipFile(inbox := directory / "class.zip", "w") as archive:
        for number in range(1, student_count + 1):
            written = "".join(sentence.format(rng.randrange(1000)) for sentence in rng.sample(SENTENCES, 4))
            notebook = simulator.create_notebook(
                simulator.get_correct_answers(), f"2027{number:04}", f"模拟{number}", written
            )
            archive.writestr(f"2027{number:04}.ipynb", json.dumps(notebook))
    grade_assignment(course, LESSON, inbox)
    return course


def mark_in_app(page: Page, course: Course, student_count: int) -> list[str]:
    latencies, scrolling_count = [], 0
    with start_app(course) as app:
        page.goto(app.url)
        started = time.perf_counter()
        page.goto(f"{app.origin}/xigua/mark/{LESSON}")
        page.wait_for_selector("#answer p")
        for _ in range(student_count):
            scrolling_count += page.evaluate(COUNT_SCROLLING) > 0
            page.keyboard.type("123")
            page.evaluate(OBSERVE_ADVANCE)
            page.keyboard.press("Enter")
            latencies.append(page.evaluate("window.advance"))
        page.wait_for_selector("#save-state:text-is('已保存')", timeout=300_000)
        seconds = time.perf_counter() - started
    return format_row("xigua", seconds / student_count, "4", f"{scrolling_count} answers", latencies)


def mark_in_formgrader(page: Page, course: Course, student_count: int) -> list[str]:
    latencies, screens = [], []
    with open_gradebook(course) as gradebook:
        first_id = min(submission.id for submission in gradebook.notebook_submissions(LESSON, LESSON))
    with start_jupyterlab(course.root, course.root.parent / "home") as url:
        page.goto(f"{url}/formgrader/manage_assignments?token=test")
        started = time.perf_counter()
        page.goto(f"{url}/formgrader/submissions/{first_id}/")
        field = page.locator(f"input#{QUESTION}[placeholder], input#{QUESTION}.needs_manual_grade")
        for number in range(1, student_count + 1):
            screens.append(field.bounding_box()["y"] / VIEWPORT["height"])
            with page.expect_response(lambda response: response.request.method == "PUT"):
                field.fill("10")
                page.keyboard.press("Tab")
            if number < student_count:
                advance_started = time.perf_counter()
                with page.expect_navigation():
                    page.locator("li.next a").click()
                field.wait_for()
                latencies.append(1000 * (time.perf_counter() - advance_started))
        seconds = time.perf_counter() - started
    scrolling = f"{statistics.median(screens):.0f} screens each"
    return format_row("Formgrader", seconds / student_count, "3, and 2 clicks", scrolling, latencies)


def format_row(name: str, seconds: float, keystrokes: str, scrolling: str, latencies: list[float]) -> list[str]:
    return [
        name,
        f"{1000 * seconds:.0f} ms",
        keystrokes,
        scrolling,
        f"{statistics.median(latencies):.0f} ms",
        f"{max(latencies):.0f} ms",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    student_count = parser.parse_args().students
    print("| | Time per answer | Keystrokes | Scrolling | Next answer, median | Slowest |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        graded_course = create_graded_course(Path(directory), student_count)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for mark_class in (mark_in_app, mark_in_formgrader):
            course, page = (
                copy_course(graded_course, Path(directory, mark_class.__name__)),
                browser.new_page(viewport=VIEWPORT),
            )
            if mark_class is mark_in_formgrader:  # it asks a CDN for MathJax
                page.route(
                    lambda url: url.startswith("http") and "//127.0.0.1:" not in url, lambda route: route.abort()
                )
            row = mark_class(page, course, student_count)
            scores = [grades[QUESTION] for grades in load_term_grades(course, [])[LESSON]]
            assert scores == [10] * student_count, scores
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
