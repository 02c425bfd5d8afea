"""Marking by question: the screen's API and the packets, without a browser."""

import json
import re

import pytest

from autograder.commands.grade import grade_assignment
from autograder.commands.mark import import_packets, split_packets
from autograder.errors import XiguaError
from autograder.marking.api import handle_request
from autograder.marking.session import MarkingSession
from autograder.storage.journal import Journal
from support import (
    LESSON,
    copy_course,
    create_zip,
    load_term_grades,
    open_gradebook,
    read_feedback,
    replace_in_file,
    set_manual_grade,
    write_file,
)

QUESTION = "why_recompute"
KEY = f"{LESSON}/{QUESTION}"
COPIED = "信息增益既取决于属性，也取决于当前结点上的样本集合，所以在每个结点上都要重新计算，不能沿用根结点的名次。"
WRITTEN = {
    "001": COPIED,
    "002": COPIED + "！",
    "003": "因为样本变了。<script>alert(1)</script>",
    "004": "不知道",
    "005": "",
}
NO_MARK = {"rubric": None, "share": None, "comment": ""}


@pytest.fixture(scope="module")
def graded_course(released, simulator, tmp_path_factory):
    course, files = copy_course(released, tmp_path_factory.mktemp("marking") / "course"), {}
    for student_id, written in WRITTEN.items():
        answers = simulator.get_correct_answers()
        if student_id in ("003", "004"):  # two texts with one behaviour, which is no known mistake
            answers["entropy"] = simulator.render_with_body(
                "entropy", f"n{student_id} = len(y)\nreturn n{student_id} * 0.37"
            )
        files[f"{student_id}.ipynb"] = simulator.create_notebook(answers, student_id, f"模拟{student_id}", written)
    grade_assignment(course, LESSON, write_file(course.root.parent / "1.zip", create_zip(files)))
    return course


@pytest.fixture
def course(graded_course, tmp_path):
    return copy_course(graded_course, tmp_path / "course")


class Tab:
    """One open marking screen."""

    def __init__(self, course, key=KEY):
        self.session, self.key = MarkingSession(course, LESSON), key
        self.questions = self.request(action="listQuestions")
        self.question = self.request(action="loadQuestion")
        self.answers = {answer["id"]: answer for answer in self.question["answers"]}

    def request(self, **request):
        return json.loads(json.dumps(handle_request(self.session, request | {"question": self.key})))

    def save(self, student_id, items=None, **fields):
        answer = self.answers[student_id]
        rubric = None if items is None else [self.question["rubric"][index]["id"] for index in items]
        row = answer | {"previous": answer["mark"], "mark": NO_MARK | {"rubric": rubric} | fields}
        (reply,) = self.request(action="saveMarks", marks=[row])
        answer["mark"] = reply["mark"]
        return reply["status"]


def read_scores(course, item=QUESTION):
    return {row["student_id"]: row[item] for row in load_term_grades(course, [])[LESSON]}


def resubmit(course, simulator, student_id):
    notebook = simulator.create_notebook(simulator.get_correct_answers(), student_id, f"模拟{student_id}", "新的回答")
    grade_assignment(
        course, LESSON, write_file(course.root.parent / "2.zip", create_zip({f"{student_id}.ipynb": (notebook, 9)}))
    )


def test_similar_answers_come_together_and_blank_ones_are_not_offered(course):
    tab = Tab(course)
    assert [(answer["id"], answer["group"]) for answer in tab.answers.values()] == [
        ("001", 0),
        ("002", 0),
        ("003", 1),
        ("004", 2),
    ]
    assert [item["points"] for item in tab.question["rubric"]] == [4, 4, 2]
    assert "<script" not in tab.request(action="loadAnswers", answers=[tab.answers["003"]])[0]["html"]


def test_the_app_and_formgrader_have_the_same_grades(course):
    tab = Tab(course)
    assert tab.save("001", [0, 2], comment="缺第二点") == "saved"
    with open_gradebook(course) as gradebook:
        assert gradebook.find_grade(QUESTION, LESSON, LESSON, "001").score == 6
        assert gradebook.find_comment(QUESTION, LESSON, LESSON, "001").comment == "缺第二点"
    set_manual_grade(course, "002", QUESTION, 7)
    assert Tab(course).answers["002"]["mark"]["share"] == 0.7
    assert tab.save("002", [0]) == "conflict"
    assert read_scores(course) == {"001": 6, "002": 7, "003": None, "004": None, "005": 0}


def test_a_second_tab_replaces_no_grade_unseen_and_a_repeated_save_is_harmless(course):
    first, second = Tab(course), Tab(course)
    assert (first.save("001", [0]), second.save("001", [2]), second.save("002", [2])) == ("saved", "conflict", "saved")
    assert read_scores(course)["001"] == 4
    first.answers["001"]["mark"] = NO_MARK  # the reply was lost, so the request is sent again
    assert (first.save("001", [0]), second.save("001", [2])) == ("saved", "saved")
    assert first.save("002", [2]) == "saved" and first.save("002") == "saved"
    assert list(read_scores(course).values())[:2] == [2, None]


def test_changing_an_item_updates_everyone_in_the_app_or_in_the_guide(course):
    tab = Tab(course)
    tab.save("001", [0, 2]), tab.save("002", [0]), tab.save("003", share=0.5)
    rubric = tab.question["rubric"]
    edited = [rubric[0] | {"points": 5}, *rubric[1:], {"id": "added-1", "text": "写得啰嗦", "points": -1}]
    tab.question["rubric"] = tab.request(action="saveRubric", rubric=edited, previous=rubric)
    tab.save("004", [1, 3])
    assert list(read_scores(course).values()) == [7, 5, 5, 3, 0]
    with pytest.raises(XiguaError, match="changed elsewhere"):
        tab.request(action="saveRubric", rubric=rubric, previous=rubric)

    replace_in_file(course.get_lesson_path(LESSON), "- 4 分：数对。", "- 1 分：有标题。\n- 3 分：数对。")
    replace_in_file(course.get_lesson_path(LESSON), f'{QUESTION}" points=10', f'{QUESTION}" points=20')
    grade_assignment(course, LESSON)
    assert list(read_scores(course).values()) == [10, 6, 10, 6, 0]


def test_a_mark_for_an_answer_that_a_regrade_replaced_is_kept_for_review(course, simulator):
    tab = Tab(course)
    resubmit(course, simulator, "001")
    assert tab.save("001", [0]) == "changed"
    (row, *_) = load_term_grades(course, [])[LESSON]
    assert (row["status"], row[QUESTION]) == ("review", 4)
    assert (tab := Tab(course)).answers["001"]["isStale"] and tab.save("001", [0]) == "saved"
    assert load_term_grades(course, [])[LESSON][0]["status"] == "graded"


def test_unexplained_code_is_grouped_by_behaviour(course):
    tab = Tab(course, f"{LESSON}/entropy_score")
    assert [question["key"] for question in tab.questions] == [KEY, tab.key]
    assert [(answer["id"], answer["group"]) for answer in tab.answers.values()] == [("003", 0), ("004", 0)]
    tab.save("003", share=0.4, comment="思路是对的")
    grade_assignment(course, LESSON)
    assert read_scores(course, "entropy")["003"] == 10 and "思路是对的" in read_feedback(course, "003")


@pytest.mark.parametrize(
    "fields", [{"share": 1.5}, {"share": float("nan")}, {"comment": "长" * 10_001}, {"comment": 1}]
)
def test_an_invalid_mark_is_refused(course, fields):
    with pytest.raises(XiguaError):
        Tab(course).save("001", **fields)
    assert Journal(course, LESSON).read_entries() == []


def read_packet(path):
    return json.loads(re.search(r'id="config">(.*?)</script>', path.read_text())[1])["packet"]


def write_result(path, packet, items, revision=1):
    marks = [
        answer
        | {
            "question": question["key"],
            "revision": revision,
            "mark": NO_MARK | {"rubric": [question["rubric"][i]["id"] for i in items]},
        }
        for question in packet["questions"]
        for answer in question["answers"]
    ]
    return write_file(path, {"format": 1, "assignment": LESSON, "packet": packet["id"], "marks": marks})


def test_packets_share_the_unmarked_answers_and_hold_no_name_or_code(course):
    Tab(course).save("004", [])
    paths = split_packets(course, LESSON, 2)
    assert [len(read_packet(path)["questions"][0]["answers"]) for path in paths] == [2, 1]
    text = json.dumps([read_packet(path) for path in paths], ensure_ascii=False)
    assert "数对" in text and not re.search(r'模拟|"00\d"|def |entropy\(|<script', text)


def test_importing_is_idempotent_and_reports_conflicts_and_changed_answers(course, simulator, tmp_path):
    (packet,) = map(read_packet, split_packets(course, LESSON, 1))
    first, second = write_result(tmp_path / "1.json", packet, [0]), write_result(tmp_path / "2.json", packet, [0, 2], 2)
    Tab(course).save("002", share=1)
    resubmit(course, simulator, "003")
    _, conflict, changed = import_packets(course, LESSON, [first])
    assert "002" in conflict and "Conflict" in conflict and "003" in changed and "changed" in changed
    assert list(read_scores(course).values()) == [4, 10, 4, 4, 0]
    assert load_term_grades(course, [])[LESSON][2]["status"] == "review"

    entries = Journal(course, LESSON).read_entries()
    import_packets(course, LESSON, [first, first])
    assert Journal(course, LESSON).read_entries() == entries
    Tab(course).save("004", share=0.1)
    import_packets(course, LESSON, [second, first])
    assert list(read_scores(course).values()) == [6, 10, 6, 1, 0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html>", "not the result"),
        ("[]", "not the result"),
        ({"format": 1, "assignment": "03-tree", "packet": "x"}, "belongs to 03-tree"),
    ],
)
def test_one_invalid_file_stops_the_whole_import(course, tmp_path, content, cause):
    valid = write_result(tmp_path / "1.json", read_packet(split_packets(course, LESSON, 1)[0]), [0])
    with pytest.raises(XiguaError, match=cause):
        import_packets(course, LESSON, [valid, write_file(tmp_path / "2.json", content)])
    assert read_scores(course)["001"] is None


def test_a_students_own_module_runs_and_a_separate_document_reaches_the_marker(course, simulator, tmp_path):
    answers = simulator.get_correct_answers()
    module = "import numpy as np\ndef ent(y):\n p = y.value_counts(normalize=True)\n return -(p * np.log2(p)).sum()"
    answers["entropy"] = "from mytools import ent\n" + simulator.render_with_body("entropy", "return ent(y)")
    files = {"a.ipynb": simulator.create_notebook(answers, "006", "模拟006"), "mytools.py": module, "简答题.docx": "PK"}
    grade_assignment(course, LESSON, write_file(tmp_path / "2.zip", create_zip({"作业.zip": create_zip(files)})))
    row = load_term_grades(course, [])[LESSON][-1]
    assert (row["student_id"], row["status"], row["auto_score"], row["total"]) == ("006", "review", 90, None)
    tab = Tab(course)
    (file_name,) = tab.answers["006"]["documents"].values()
    assert (course.get_attempts_directory(LESSON) / file_name).read_text() == "PK"
    tab.save("006", [0])
    row = load_term_grades(course, [])[LESSON][-1]
    assert (row["status"], row["total"]) == ("graded", 94)
