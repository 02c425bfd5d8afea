"""How long the app's pages take to load in Chromium.

A small simulated class is graded, and its stored results are replicated to each class size.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from autograder.commands.grade import grade_assignment
from autograder.commands.init import init_course
from autograder.commands.release import release_assignment
from autograder.commands.term import update_rules
from autograder.commands.update import update_assignment
from autograder.io.atomic import write_atomically
from autograder.io.text import encode_csv
from autograder.reporting.graded_class import Snapshot, load_snapshot, save_snapshot
from autograder.simulation import Simulator
from autograder.storage.assignment import load_assignment
from autograder.storage.course import Course
from autograder.storage.journal import GradeEntry, Journal
from autograder.storage.result_store import ResultStore

LESSON = "03-tree"
GRADED_COUNT = 20
CLASS_SIZE = 40
REPEAT_COUNT = 3


def grade_sample(directory: Path) -> Course:
    course = init_course(directory)
    release_assignment(course, LESSON)
    for student_id, _name, notebook in Simulator(course, LESSON).simulate_class(GRADED_COUNT):
        write_atomically(course.get_submitted_path(student_id, LESSON, LESSON), json.dumps(notebook))
    grade_assignment(course, LESSON)
    return course


def replicate_class(course: Course, size: int) -> list[GradeEntry]:
    """Every written answer is marked. Returns the marks."""
    snapshot, store = load_snapshot(course, LESSON), ResultStore(course, LESSON)
    written_items = [item for item in load_assignment(course, LESSON).items if item.grade_id and not item.automatic]
    submissions, entries = {}, []
    for number, original in zip(range(size), cycle(snapshot.submissions.values()), strict=False):
        student_id, result = f"3{number:06}", store.load_result(original.student_id)
        submissions[student_id] = replace(
            original, student_id=student_id, name=f"模拟学生{number}", class_name=f"{number // CLASS_SIZE + 1} 班"
        )
        store.save_result(student_id, result)
        for item in written_items:
            digests = result.attempt_ids[LESSON], result.answer_digests[LESSON][item.grade_id]
            entries.append(GradeEntry(student_id, LESSON, item.grade_id, *digests, {"share": 0.5, "comment": "再想想"}))
    rows = [(s.student_id, s.name, s.class_name) for s in submissions.values()]
    course.roster_path.write_bytes(encode_csv([("学号", "姓名", "班级"), *rows]))
    adjustments = [(student_id, LESSON, 1, "课堂表现") for student_id in list(submissions)[::CLASS_SIZE]]
    course.adjustments_path.write_bytes(encode_csv([("student_id", "assignment", "points", "reason"), *adjustments]))
    for student_id in submissions:
        course.get_submitted_path(student_id, LESSON, LESSON).parent.mkdir(parents=True)
    save_snapshot(course, LESSON, Snapshot(submissions, snapshot.build_hash))
    Journal(course, LESSON).append_entries(entries)
    update_assignment(course, LESSON, True, lambda completed, total: None)
    return entries


@contextlib.contextmanager
def start_server(course: Course) -> Iterator[tuple[str, psutil.Process]]:
    command = [Path(sys.executable).with_name("xigua"), "serve", "--no-browser", "--port=0"]
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.strip() for line in process.stdout if "token=" in line), psutil.Process(process.pid)
        finally:
            process.terminate()


def get_cpu_seconds(groups: list[list[psutil.Process]]) -> np.ndarray:
    """One total for each group, with the children that have exited."""
    return np.array([sum(sum(p.cpu_times()[:4]) for p in group if p.is_running()) for group in groups])


def measure_pages(course: Course, size: int, page: Page) -> dict[str, tuple[float, ...]]:
    """Page -> the median seconds until it has loaded, and the server's and Chromium's CPU until it is current."""
    entries, assignment_path = replicate_class(course, size), f"/xigua/assignments/{LESSON}"
    with start_server(course) as (url, server):

        def list_processes() -> list[list[psutil.Process]]:
            return [[server], [child for child in psutil.Process().children(True) if "chrom" in child.name()]]

        def measure(path: str, prepare: Callable[[], None] = lambda: None, count: int = REPEAT_COUNT) -> tuple:
            samples = []
            for _ in range(count):
                prepare()
                page.goto("about:blank")
                start_cpu, start = get_cpu_seconds(list_processes()), time.perf_counter()
                response = page.goto(url.replace("/xigua", path))
                if "/mark/" in path:
                    page.wait_for_selector("#answer p")
                load_seconds = time.perf_counter() - start
                page.locator("[data-loading]").wait_for(state="detached")
                samples.append((load_seconds, *(get_cpu_seconds(list_processes()) - start_cpu)))
                assert response.ok and not page.locator("[data-automatic], [role=alert]:visible").count(), path
            return tuple(map(statistics.median, zip(*samples, strict=True)))

        weights = cycle([2, 3])
        return {
            "overview, first after the start": measure("/xigua", count=1),
            "overview": measure("/xigua"),
            "assignment": measure(assignment_path),
            "student": measure(f"{assignment_path}/students/3000001"),
            "class report": measure(f"/xigua/files/reports/{LESSON}/report.html"),
            "feedback": measure(f"/xigua/files/feedback/3000001/{LESSON}/{LESSON}.html"),
            "marking, first after the assignment page": measure(f"/xigua/mark/{LESSON}", count=1),
            "marking": measure(f"/xigua/mark/{LESSON}"),
            "term rules": measure("/xigua/term"),
            "export": measure("/xigua/export"),
            "assignment, after a mark": measure(
                assignment_path, lambda: Journal(course, LESSON).append_entries(entries[:1])
            ),
            "assignment, after a rule changed": measure(
                assignment_path, lambda: update_rules(course, {LESSON: {"weight": next(weights)}})
            ),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[200, 2000])
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory() as directory:
        sample = grade_sample(Path(directory, "sample"))
        courses = [Course(shutil.copytree(sample.root, Path(directory, str(size)))) for size in sizes]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
            columns = [measure_pages(*pair, browser.new_page()) for pair in zip(courses, sizes, strict=True)]
    print("| Seconds: loaded / server CPU / Chromium CPU |", " | ".join(f"{size:,} students" for size in sizes), "|")
    print("|---" * (len(sizes) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join("{:.2f} / {:.2f} / {:.2f}".format(*column[name]) for column in columns), "|")


if __name__ == "__main__":
    main()
