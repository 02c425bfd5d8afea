"""A term of random events, checked against a model. XIGUA_HISTORIES sets the number of terms."""

import os
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from autograder.commands.grade import grade_assignment
from autograder.commands.grades import refresh_reports
from autograder.io.text import encode_csv
from autograder.storage.course import Report
from support import (
    LESSON,
    POINTS,
    copy_course,
    create_zip,
    open_gradebook,
    read_csv,
    read_grades,
    replace_in_file,
    run_until_killed,
    write_file,
)

QUESTION = "why_recompute"
STUDENTS = {"2027001": "模拟甲", "2027002": "模拟乙"}
student_ids = st.sampled_from(list(STUDENTS))
# The durable write before which the run is killed; 0 is none.
kill_points = st.one_of(st.just(0), st.integers(1, 24))


class CourseHistory(RuleBasedStateMachine):
    def __init__(self, released, simulator, directory):
        super().__init__()
        self.directory, self.simulator = Path(tempfile.mkdtemp(dir=directory)), simulator
        self.course = copy_course(released, self.directory / "course")
        write_file(self.course.roster_path, encode_csv([("学号", "姓名"), *STUDENTS.items()]))
        self.points = POINTS | {QUESTION: 10}
        self.inboxes, self.scores, self.change_count = [], {}, 0
        # The written answer, which is unique to an upload -> (share, bonus)
        self.manual_grades = {}

    @initialize()
    def start_term(self):
        self.upload("2027001", is_signed=True, is_complete=True, kill_point=0)
        self.type_grade(0, 0.9, 0, 0)
        self.upload("2027002", is_signed=False, is_complete=True, kill_point=0)

    @rule(student_id=student_ids, is_signed=st.booleans(), is_complete=st.booleans(), kill_point=kill_points)
    def upload(self, student_id, is_signed, is_complete, kill_point):
        answers, number = self.simulator.get_correct_answers(), len(self.inboxes) + 1
        signature = (student_id, STUDENTS[student_id]) if is_signed else ("", "")
        answers = answers if is_complete else {"entropy": answers["entropy"]}
        notebook = self.simulator.create_notebook(answers, *signature, f"第{number}版回答")
        files = {f"{'u' * number}/作业.ipynb": (notebook, min(number, 28))}
        self.inboxes.append(write_file(self.directory / f"{'u' * number}.zip", create_zip(files)))
        self.grade(self.inboxes[-1], kill_point)

    @rule(index=st.integers(0, 99), kill_point=kill_points)
    def upload_again(self, index, kill_point):
        before = self.scores
        self.grade(self.inboxes[index % len(self.inboxes)], kill_point)
        assert self.scores == before

    @precondition(lambda self: any(key.startswith("unclear-") for key, _ in self.scores))
    @rule(student_id=student_ids, kill_point=kill_points)
    def decide_identity(self, student_id, kill_point):
        rows = read_csv(self.course.identities_path)
        next(row for row in rows if not row["student_id"])["student_id"] = student_id
        write_file(self.course.identities_path, encode_csv([list(rows[0]), *(row.values() for row in rows)]))
        self.grade(None, kill_point)

    @rule(
        index=st.integers(0, 99),
        share=st.sampled_from([0, 0.3, 0.9, 1]),
        bonus=st.sampled_from([0, 0, 2]),
        kill_point=kill_points,
    )
    def type_grade(self, index, share, bonus, kill_point):
        if not self.points[QUESTION]:
            return
        graded_ids = [key for key, row in read_grades(self.course).items() if row["auto_score"]]
        student_id = graded_ids[index % len(graded_ids)]
        with open_gradebook(self.course) as gradebook:
            grade = gradebook.find_grade(QUESTION, LESSON, LESSON, student_id)
            grade.manual_score, grade.extra_credit = share * self.points[QUESTION], bonus or None
            grade.needs_manual_grade = False
            gradebook.db.commit()
        self.manual_grades[self.read_written_answer(student_id)] = (share, bonus)
        if kill_point:
            run_until_killed(lambda: refresh_reports(self.course, LESSON), kill_point % 6 + 1, self.directory)
        refresh_reports(self.course, LESSON)
        self.verify_scores()

    @rule(name=st.sampled_from([QUESTION, "entropy"]), points=st.sampled_from([0, 5, 20]), kill_point=kill_points)
    def change_points(self, name, points, kill_point):
        replace_in_file(
            self.course.get_lesson_path(LESSON), f'"{name}" points={self.points[name]}', f'"{name}" points={points}'
        )
        self.points[name] = points
        self.grade(None, kill_point)

    @rule(kill_point=kill_points)
    def delete_gradebook(self, kill_point):
        before = self.scores
        (self.course.root / "gradebook.db").unlink()
        self.grade(None, kill_point)
        assert self.scores == before

    def grade(self, inbox, kill_point):
        if kill_point:
            run_until_killed(lambda: grade_assignment(self.course, LESSON, inbox), kill_point, self.directory)
        grade_assignment(self.course, LESSON, inbox)
        self.verify_scores()

    def read_written_answer(self, student_id):
        notebook = self.course.get_autograded_path(student_id, LESSON, LESSON).read_text()
        return notebook.partition("版回答")[0].rpartition("第")[2]

    def verify_scores(self):
        rows = {key: row for key, row in read_grades(self.course).items() if row["auto_score"]}
        scores = {(key, item): row[item] for key, row in rows.items() for item in (*self.points, "total") if row[item]}
        max_bonus = max((bonus for _, bonus in self.manual_grades.values()), default=0)
        for student_id, row in rows.items():
            assert all(float(row[name]) <= self.points[name] for name in POINTS)
            assert float(row["total"] or 0) <= sum(self.points.values()) + max_bonus
            if (answer := self.read_written_answer(student_id)) in self.manual_grades:
                share, bonus = self.manual_grades[answer]
                assert float(row[QUESTION]) == round(share * self.points[QUESTION] + bonus, 4)
            elif row[QUESTION] and self.points[QUESTION]:
                assert row["status"] == "review"  # the grade is for an earlier answer
        all_changes = read_csv(self.course.get_report_path(LESSON, Report.CHANGES))
        listed = {(row["student_id"], row["item"]): row["new"] for row in all_changes[self.change_count :]}
        for key, old in self.scores.items():
            assert listed.get(key, old) == scores.get(key, "")
        self.scores, self.change_count = scores, len(all_changes)


def test_no_grade_is_lost_and_no_score_moves_unlisted(released, simulator, tmp_path):
    options = settings(
        max_examples=int(os.environ.get("XIGUA_HISTORIES", "2")),
        stateful_step_count=10,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: CourseHistory(released, simulator, tmp_path), settings=options)
