"""`xigua demo`: the whole loop on a simulated class."""

import json
import shutil
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from pathlib import Path

from autograder.commands.grade import GradingSummary, grade_assignment
from autograder.commands.init import init_course
from autograder.commands.release import release_assignment
from autograder.commands.term import update_rules
from autograder.io.atomic import write_atomically
from autograder.io.text import encode_csv
from autograder.io.times import make_deadline
from autograder.sandbox.host.support import check_sandbox_support
from autograder.simulation import WRITTEN_ANSWER, Simulator
from autograder.storage.course import Course, Report, Step

CLASS_SIZE = 30
CLASS_NAMES = ("计科 1 班", "计科 2 班", "智能 1 班")
# The students, by number, who do something other than submit one notebook on time.
UNSIGNED, RESUBMITTED, LATE, TRUNCATED, ABSENT = range(CLASS_SIZE - 3, CLASS_SIZE + 2)


def run_demo(directory: Path, lessons: list[str]) -> Iterator[tuple[str, GradingSummary]]:
    if Course(directory).demo_marker_path.exists():
        shutil.rmtree(directory)
    course = init_course(directory)
    course.private_directory.mkdir(exist_ok=True)
    course.demo_marker_path.touch()
    lessons = lessons or course.list_lessons()
    for index, lesson in enumerate(lessons):
        release_assignment(course, lesson)
        due = make_deadline(date.today() - timedelta(weeks=len(lessons) - index))
        update_rules(course, {lesson: {"due": due, "late_penalty_per_day": 0.1}})
        inbox, roster = _simulate_submissions(course, lesson, due)
        # Only our own code runs here, so it is safe where nothing can be confined.
        yield lesson, grade_assignment(course, lesson, inbox, roster, confined=not check_sandbox_support())


def _simulate_submissions(course: Course, lesson: str, due: datetime) -> tuple[Path, Path]:
    """Returns the platform's zip and the roster."""
    simulator, roster_rows = Simulator(course, lesson), [("学号", "姓名", "班级")]
    roster, inbox = course.root / "名单.csv", course.root / f"{lesson}-作业.zip"
    with zipfile.ZipFile(inbox, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (student_id, name, notebook) in enumerate(
            simulator.simulate_class(ABSENT, infinite_loop_count=1), 1
        ):
            roster_rows.append((student_id, name, CLASS_NAMES[(number - 1) * len(CLASS_NAMES) // ABSENT]))
            text, path = json.dumps(notebook, ensure_ascii=False), f"{student_id}-{name}/{lesson}.ipynb"
            if number == UNSIGNED:
                archive.writestr("决策树作业.ipynb", text.replace(student_id, "").replace(name, ""))
            elif number == RESUBMITTED:
                answers = simulator.get_correct_answers()
                earlier = simulator.create_notebook(answers, student_id, name, WRITTEN_ANSWER.format(number))
                archive.writestr(zipfile.ZipInfo(path, (due - timedelta(days=1)).timetuple()[:6]), json.dumps(earlier))
                del answers[simulator.scored[-1]]
                later = simulator.create_notebook(answers, student_id, name)
                archive.writestr(path.replace(".ipynb", "(1).ipynb"), json.dumps(later))
            elif number == LATE:
                write_atomically(submitted_path := course.get_submitted_path(student_id, lesson, lesson), text)
                write_atomically(submitted_path.with_name("timestamp.txt"), (due + timedelta(hours=9)).isoformat())
            elif number != ABSENT:
                archive.writestr(path, text[:999] if number == TRUNCATED else text)
    roster.write_bytes(encode_csv(roster_rows))
    return inbox, roster


def find_sample_pages(directory: Path, lesson: str) -> tuple[Path, Path]:
    """The feedback page with the most diagnoses, and the class report."""
    course = Course(directory.resolve())
    pages = [course.get_feedback_path(s, lesson, lesson) for s in course.list_student_ids(Step.FEEDBACK, lesson)]
    feedback_path = max(pages, key=lambda page: page.read_bytes().count("没有通过".encode()))
    return feedback_path, course.get_report_path(lesson, Report.CLASS_REPORT)
