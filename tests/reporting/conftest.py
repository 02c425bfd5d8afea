import base64
import io
from datetime import datetime

import pytest
from PIL import Image

from autograder.commands.grade import grade_assignment
from autograder.commands.grades import load_graded_class
from autograder.io.text import encode_csv
from autograder.reporting.graded_class import GradedClass
from autograder.reporting.reports import publish_grades, write_pages
from autograder.simulation import add_cell
from autograder.storage.journal import GradeEntry, Journal, RubricEntry
from autograder.storage.term import Adjustment, load_term_rules
from simulated_class import SCRIPT
from support import LESSON, copy_course, find_cell, find_cell_index, submit_notebook, write_file

QUESTION = "why_recompute"
COPIED_PROSE = (
    "信息增益既取决于属性，也取决于当前结点上的样本。"
    "触感在全部样本上几乎没有用，到了纹理清晰的子集上却并列第一，所以每个结点都要重新计算。"
)
PICTURED_ANSWER = r"""见图 ![image.png](attachment:image.png)<br>推导：
$$\begin{aligned}\mathrm{Gain}(D^1, a) &= 0.764 - \tfrac{3}{9} \times 0.918 \\ &= 0.458\end{aligned}$$
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40"><script>alert(1)</script><circle r="30"/></svg>'
ROSTER = [
    ("001", "模拟甲", "计科2班"),
    ("002", "模拟乙", "计科2班"),
    ("003", "模拟丙", "计科2班"),
    ("004", "模拟丁", "计科2班"),
    ("005", "模拟戊", "计科10班"),
    ("006", "模拟己", "计科10班"),
    ("007", "模拟庚", "计科10班"),
    ("008", "模拟辛", "计科10班"),
]


def encode_png(color):
    Image.new("RGB", (240, 80), color).save(buffer := io.BytesIO(), "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


def create_illustrated_notebook(simulator):
    notebook = simulator.create_notebook(simulator.get_correct_answers(), written=PICTURED_ANSWER + SCRIPT)
    find_cell(notebook, QUESTION)["attachments"] = {"image.png": {"image/png": encode_png("green")}}
    add_cell(notebook, index := find_cell_index(notebook, "entropy_score") + 1, "plot = '我的实验'")
    notebook["cells"][index]["outputs"] = [
        {"output_type": "display_data", "data": {"image/png": encode_png("orange") + "\n", "text/plain": "<Figure>"}},
        {"output_type": "display_data", "data": {"image/svg+xml": [SVG], "text/html": SCRIPT}},
        {"output_type": "stream", "name": "stdout", "text": ["熵是 0.998\n"]},
    ]
    add_cell(notebook, index, "**我的体会**：熵在各半时最大。", "markdown")
    return notebook


@pytest.fixture(scope="session")
def marked_course(released, simulator, tmp_path_factory):
    """001 has pictures, 002 is late, 003 was changed, 004 is blank, 005 mistaken, 006 pending, and 008 missing."""
    course = copy_course(released, tmp_path_factory.mktemp("marked") / "课程 #1")
    correct = simulator.get_correct_answers()
    crashing = correct | {
        "best_attribute": simulator.render_with_body("best_attribute", "raise LookupError(len(X), len(y))")
    }
    mistaken = correct | {"entropy": correct["entropy"].replace("log2", "log")}
    commented = {"class_shares": simulator.render_with_body("class_shares", "# 不会\nraise NotImplementedError()")}
    notebooks = {
        "001": create_illustrated_notebook(simulator),
        "002": simulator.create_notebook(correct, written=COPIED_PROSE),
        "003": simulator.create_notebook(crashing, written="要重算。"),
        "004": simulator.create_notebook(commented),
        "005": simulator.create_notebook(mistaken, written=COPIED_PROSE + "完"),
        "006": simulator.create_notebook(crashing, written="不知道。"),
        "007": simulator.create_notebook(correct),
    }
    for student_id, notebook in notebooks.items():
        path = submit_notebook(course, student_id, notebook)
        write_file(path.with_name("timestamp.txt"), f"2027-03-0{3 if student_id in ('002', '003') else 1} 12:00:00 UTC")
    rules = f'[assignments."{LESSON}"]\ndue = 2027-03-02T00:00:00Z\nlate_penalty_per_day = 0.1\n'
    write_file(course.term_path, rules)
    roster_path = write_file(course.root / "名单.csv", encode_csv([("学号", "姓名", "班级"), *ROSTER]))
    grade_assignment(course, LESSON, None, roster_path)

    graded_class = load_graded_class(course, LESSON)

    def create_entry(student_id, grade_id, **changes):
        result = graded_class.results.load_result(student_id)
        digests = result.attempt_digests[0], result.answer_digests[LESSON][grade_id]
        return GradeEntry(student_id, LESSON, grade_id, *digests, changes)

    items = [{"id": str(index), "text": "保密的评分标准", "points": points} for index, points in enumerate([4, 4, 2])]
    with (journal := Journal(course, LESSON)).acquire_lock():
        journal.append_entries(
            [
                RubricEntry(LESSON, QUESTION, 10, items),
                create_entry("001", QUESTION, share=1.0, comment="很好，另见 https://example.org/gain"),
                create_entry("002", QUESTION, share=1.0),
                create_entry("003", QUESTION, rubric=["0", "2"]),
                create_entry("003", "best_attribute_score", share=0.4, bonus=2),
                create_entry("005", QUESTION, share=0.5),
            ]
        )
    term = load_term_rules(course)
    term.adjustments = [
        Adjustment("003", LESSON, datetime(2027, 3, 5, 12).astimezone(), 0, "病假"),
        Adjustment("003", LESSON, None, 3, "课堂展示"),
    ]
    published = publish_grades(GradedClass(graded_class.assignment, graded_class.submissions, [], term))
    write_pages(graded_class.assignment, published.summaries)
    return course
