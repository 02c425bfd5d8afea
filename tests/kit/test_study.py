"""Quizzes, and finding a student's earlier code, without a kernel."""

import os
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from autograder.io.percentages import round_percentages
from autograder.simulation import add_cell
from melon.study import carry
from melon.study.extraction import extract_function
from melon.study.outline import Outline
from melon.study.quiz import BLANK, check_quiz
from melon.study.saved_notebooks import read_saved_notebook
from melon.study.summary import format_summary
from support import find_cell, find_cell_index, write_file

OUTLINE = Outline(carried_references={"entropy": "01-entropy/entropy"}, carried_stubs={"entropy": "stub"})


def answer_quiz(expected, response, namespace=None):
    quiz = {"answer": expected, "tolerance": 0.002, "solution": "详细过程"}
    return check_quiz(quiz, f"# 说明？\n答案 = {response}", namespace or {"np": np, "pd": pd})


@pytest.mark.parametrize(
    ("expected", "responses"),
    [
        (0.667, ["4/6", "0.667", "０．６６７", "4÷6", "66.7%", "np.float32(2 / 3)", "'0.667'", "0。667", "0.667。"]),
        (0.667, ["\n0.667", "0.667  # 约等于", "0.665", "np.array([4 / 6])", "0\n答案 = 4/6", "4/6 = 0.667", "≈0.667"]),
        (0.918, ["-(4/6*log2(4/6) + 2/6*log2(2/6))", "−（4/6×log2(4/6)＋2/6×log2(2/6)）"]),
        (0.444, ["1 - (4/6)^2 - (2/6)²", "1 - (4/6)**2 - (2/6)**2"]),
        (3, ["3", "3.0", "np.int64(3)", "7 % 4", "3个"]),
        ("纹理", ["纹理", '"纹理"', "“纹理”", " 纹理。", "['纹理']"]),
        ("A", ["a", "Ａ"]),
        ("e", ["e"]),
        ([0.5, 2], ["0.5, 2", "（1/2，2）", "[0.5, 2]", "0.5 2", "1 / 2、2", "pd.Series([0.5, 2])"]),
        (["纹理", 0.381], ["纹理，0.381", "('纹理', 0.381)", "纹理 0.381"]),
        (["纹理", "根蒂"], ["纹理、根蒂", "纹理 → 根蒂"]),
    ],
)
def test_a_quiz_accepts_what_students_type(expected, responses):
    assert [text for text in responses if answer_quiz(expected, text) != "**✓ 答对了。**\n\n详细过程"] == []


@pytest.mark.parametrize(
    ("expected", "response", "message"),
    [
        (0.667, "0.5", "0.5 还不对"),
        (0.667, "0.67", "很接近"),
        (0.667, "0.664", "很接近"),
        (0.667, "1/0", "没能把答案算成数"),
        (0.667, "不会", "没能把答案算成数"),
        (0.667, "float('nan')", "还不对"),
        (0.667, "10**400", "还不对"),
        (0.667, "0.667, 0.5", "要填 1 个值"),
        ("好瓜", "不是好瓜", "还不对"),
        ([1, 2], "2, 1", "第 1、2 个值"),
        ([1, 2], "1", "要填 2 个值"),
    ],
)
def test_a_wrong_answer_is_explained_without_the_solution(expected, response, message):
    reply = answer_quiz(expected, response)
    assert message in reply and "详细过程" not in reply


def test_a_quiz_can_be_blank_or_reveal_its_solution_and_binds_no_name():
    assert {answer_quiz(1, text) for text in ("", "...", '""')} == {BLANK}
    assert {answer_quiz([1, "是"], text) for text in ("?", "？", '"?"')} == {"**答案：1, 是**\n\n详细过程"}
    namespace = {"y": 1}
    assert "答对了" in answer_quiz(4, "0\ny = 2\n答案 = y * 2", namespace) and namespace == {"y": 1}


def test_rounded_percentages_keep_their_sum():
    assert round_percentages([0.25, 0.125, 0.5, 0.125]) == ["25", "12.5", "50", "12.5"]
    assert round_percentages([1 / 3] * 3) == ["34", "33", "33"]


def test_a_function_is_extracted_with_its_helpers_constants_and_imports(simulator, tmp_path):
    entropy = "def entropy(y, base=BASE):\n    # 我的注释\n    return sum(term(p, base) for p in class_shares(y))"
    shares = "def class_shares(y):\n    return [n / len(y) for n in Counter(y).values()]"
    notebook = simulator.create_notebook({"entropy": f"{entropy}\nprint(entropy(y))", "class_shares": shares})
    add_cell(notebook, 3, "%matplotlib inline\nfrom math import log, sin\nBASE = 2; UNUSED = 3\nterm = None")
    add_cell(notebook, 4, "term = lambda p, base: -p * log(p, base) * np.sign(p)")
    add_cell(notebook, len(notebook["cells"]), "entropy = entropy(y)")
    add_cell(notebook, len(notebook["cells"]), "def broken(：")
    saved = read_saved_notebook(write_file(tmp_path / "a.ipynb", notebook))
    code = extract_function(saved, "entropy", {"np", "entropy"})
    assert code.endswith(entropy) and not any(word in code for word in ("UNUSED", "sin", "numpy", "print"))
    exec(code, namespace := {"np": np})
    assert namespace["entropy"]("aabb") == 1
    assert "def class_shares" not in extract_function(saved, "entropy", {"class_shares"})
    assert extract_function(saved, "info_gain", set()) == ""


@pytest.fixture
def load_code(tmp_path, monkeypatch):
    """Calls the kit from a lesson that Windows unpacked, and returns the message."""
    (directory := tmp_path / "Downloads/第2周/02-gain-ratio/02-gain-ratio").mkdir(parents=True)
    monkeypatch.chdir(directory)
    monkeypatch.setenv("HOME", str(tmp_path))

    def load(path="", allow_stdin=True):
        shell = SimpleNamespace(
            user_ns={"学号": "007"},
            get_parent=lambda: {"content": {"allow_stdin": allow_stdin}},
            events=SimpleNamespace(register=lambda *_: None),
        )
        return carry.load_earlier_code(shell, "02-gain-ratio", OUTLINE, ["entropy"], path)

    return load


@pytest.mark.parametrize(
    "relative_path",
    [
        "Downloads/第2周/02-gain-ratio/01-entropy/01-entropy.ipynb",
        "Downloads/第2周/01-entropy (1)/01-entropy/007_张三.ipynb",
        "Downloads/第1周/01-entropy/01-entropy/01-entropy.ipynb",
        "OneDrive/桌面/机器学习/作业.ipynb",
    ],
)
def test_the_earlier_notebook_is_found(simulator, load_code, tmp_path, relative_path):
    path = write_file(tmp_path / relative_path, simulator.create_notebook(simulator.get_correct_answers(), "007"))
    write_file(path.with_name("blank.ipynb"), simulator.create_notebook({}))
    write_file(path.with_name("corrupt.ipynb"), "{")
    assert f"找到了 entropy：{path}" in load_code()
    assert "找到了" not in load_code(allow_stdin=False)


def test_only_the_students_own_work_is_found_unless_a_path_is_given(released, simulator, load_code, tmp_path):
    answers, directory = simulator.get_correct_answers(), tmp_path / "Downloads"
    path = write_file(directory / "同学.ipynb", simulator.create_notebook(answers, "008"))
    write_file(directory / "01-entropy-solutions/01-entropy.ipynb", simulator.create_notebook(answers))
    write_file(directory / "master.ipynb", released.get_lesson_notebook_path("01-entropy").read_bytes())
    assert "没有找到写好的 entropy" in load_code()
    assert "找到了 entropy" in load_code(f'"{path}"') and "找到了 entropy" in load_code(str(directory))
    assert "请检查路径" in load_code(str(directory / "missing.ipynb"))


def test_a_version_that_passed_wins_over_a_newer_one(simulator, load_code, tmp_path):
    notebook = simulator.create_notebook(simulator.get_correct_answers())
    write_file(tmp_path / "Downloads/new.ipynb", notebook)
    os.utime(write_file(tmp_path / "Downloads/old.ipynb", notebook), (1, 1))
    assert "new.ipynb" in load_code()
    find_cell(notebook, "entropy_check")["outputs"] = [{"text": ["✓ entropy：通过了"]}]
    os.utime(write_file(tmp_path / "Downloads/old.ipynb", notebook), (1, 1))
    assert "old.ipynb" in load_code()


def test_the_summary_reads_written_answers_from_the_saved_file(simulator, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = simulator.create_notebook({})
    outline = Outline(questions=["why_recompute"], placeholder=find_cell(notebook, "why_recompute")["source"])
    assert "没有找到保存的笔记本" in format_summary("01-entropy", outline, {}, {})
    write_file(tmp_path / "007.ipynb", notebook)
    assert "还是空的" in format_summary("01-entropy", outline, {}, {"__session__": "renamed.ipynb"})
    add_cell(notebook, find_cell_index(notebook, "why_recompute") + 1, "写在旁边的回答", "markdown")
    write_file(tmp_path / "007.ipynb", notebook)
    assert "已作答" in format_summary("01-entropy", outline, {}, {})
