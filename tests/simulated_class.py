"""Grades many examples in one run: each example is one simulated student of a class."""

from dataclasses import dataclass, field

from autograder.commands.grade import grade_assignment
from autograder.io.text import encode_csv
from autograder.simulation import add_cell
from support import (
    LESSON,
    MAX_AUTO_SCORE,
    POINTS,
    copy_course,
    create_zip,
    find_cell,
    find_cell_index,
    read_feedback,
    read_grades,
    write_file,
)

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(1)>"


@dataclass
class Expected:
    status: str = "graded"
    failed_exercises: tuple = ()
    note: str = ""
    expected_feedback: str = ""
    # Rows under a provisional id that should name this student as a candidate.
    unidentified: int = 0
    scores: dict = field(default_factory=dict)


class Student:
    written = "增益取决于当前的样本。"

    def __init__(self, course, simulator, number):
        self.course, self.simulator = course, simulator
        self.id, self.name = (
            f"00{27000 + number}",
            "模拟" + "".join("〇一二三四五六七八九"[int(d)] for d in f"{number:03}"),
        )
        self.nb = self.notebook()

    def notebook(self, signed=True, **answers):
        signature = (self.id, self.name) if signed else ("", "")
        return self.simulator.create_notebook(
            self.simulator.get_correct_answers() | answers, *signature, written=self.written
        )

    def create_wrong_notebook(self, signed=True):
        return self.notebook(signed, best_attribute=self.simulator.render_with_body("best_attribute", "return 0"))

    def set_body(self, name, body):
        find_cell(self.nb, name)["source"] = self.simulator.render_with_body(name, body)

    def insert_code_cell(self, source, before="info_gain"):
        add_cell(self.nb, find_cell_index(self.nb, before), source)

    def prepend(self, name, lines):
        find_cell(self.nb, name)["source"] = find_cell(self.nb, name)["source"].replace(
            '"""\n', f'"""\n    {lines}\n', 1
        )


class ExampleSet(dict):
    """Name -> (function, Expected). The function edits the student's notebook, or returns the files to submit."""

    def example(self, status="graded", **expected):
        def register(function):
            self[function.__name__] = (function, Expected(status, **expected))

        return register

    def register_examples(self, prefix, action, rows, status="graded", **expected):
        text_field = "note" if status == "unreadable" else "expected_feedback"
        for name, (argument, *text) in rows.items():
            row_expected = Expected(status, **expected | ({text_field: text[0]} if text else {}))
            self[f"{prefix}_{name}"] = (lambda s, argument=argument: action(s, argument), row_expected)

    def grade_class(self, released, simulator, directory):
        course = copy_course(released, directory / "course")
        students, files = {}, {}
        for number, (name, (create_files, _)) in enumerate(self.items(), 1):
            s = students[name] = Student(course, simulator, number)
            files |= create_files(s) or {f"{s.id}.ipynb": s.nb}
        listed = [(s.id, s.name) for name, s in students.items() if name != "not_on_the_roster"]
        roster = write_file(
            course.root.parent / "名单.csv", encode_csv([("学号", "姓名"), *listed, ("0027900", "模拟旁人")])
        )
        inbox = write_file(course.root.parent / "作业.zip", original := create_zip(files))
        grade_assignment(course, LESSON, inbox, roster)
        assert inbox.read_bytes() == original
        return course, students, files

    def verify_example(self, graded, name):
        course, students, _ = graded
        expected, student_id, rows = self[name][1], students[name].id, read_grades(course)
        row = rows[student_id]
        assert row["status"] == expected.status, row
        assert expected.note in row["notes"]
        unidentified = [r for r in rows.values() if r["student_id"].startswith("unclear-") and student_id in r["notes"]]
        if expected.unidentified:
            assert [(r["status"], float(r["auto_score"])) for r in unidentified] == [("review", MAX_AUTO_SCORE)]
        if expected.status in ("unreadable", "missing"):
            assert row["auto_score"] == row["total"] == row["entropy"] == ""
            return
        assert {key: float(row[key]) for key in POINTS} == POINTS | dict.fromkeys(
            expected.failed_exercises, 0
        ) | expected.scores, row
        assert expected.expected_feedback in read_feedback(course, student_id)
