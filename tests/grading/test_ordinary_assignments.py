"""Assignments that a teacher wrote with plain nbgrader test cells."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from traitlets.config import Config

from autograder import limits
from autograder.commands.grade import grade_assignment
from autograder.commands.release import release_assignment
from autograder.grading.cell_scoring import ExecutionSettings
from autograder.grading.engine import Engine
from autograder.grading.message_redaction import redact_message
from autograder.notebooks.submitted_notebook import read_submitted_notebook
from autograder.storage.assignment import load_assignment
from support import (
    copy_course,
    create_zip,
    encode_content,
    find_cell,
    open_pool,
    read_feedback,
    read_grades,
    write_file,
)

ASSIGNMENT = "ps1"
TOOLS = "def check_equal(actual, expected):\n    assert actual == expected\n"
TESTS = {
    "equal": "assert total([3]) == 3\n### BEGIN HIDDEN TESTS\nassert total([424242]) == 424242\n### END HIDDEN TESTS",
    "close": "assert abs(total([0.5]) - 0.5) < 1e-9",
    "helper": "check_equal([total([4])], [4])",
    "library": "from sklearn.metrics import accuracy_score\nassert accuracy_score([total([1, 1])], [2]) == 1",
    "partial": "right = total([]) == 0\nif not right:\n    print('空列表 <b>不对</b>')\nnp.float64(2 if right else 1)",
    "stderr": "import sys\nif total([7]) != 7:\n    print('wrong', file=sys.stderr)",
    "echo": "if (actual := total([9])) != 9:\n    print(f'得到 {actual}，应为 9')\nassert actual == 9",
    "boolean": "total([8]) == 8",
}


def create_nbgrader_cell(create_cell, source, grade_id, solution=False, points=None):
    flags = {"solution": solution, "grade": points is not None, "locked": not solution, "task": False}
    metadata = {"grade_id": grade_id, "schema_version": 3} | flags | ({} if points is None else {"points": points})
    return create_cell(source, metadata={"nbgrader": metadata})


@pytest.fixture(scope="module")
def course(released, tmp_path_factory):
    course = copy_course(released, tmp_path_factory.mktemp("ordinary") / "course")
    with course.config_path.open("a") as config:
        config.write("c.Execute.timeout = -1\n")
    solution = "def total(xs):\n    ### BEGIN SOLUTION\n    return sum(xs)\n    ### END SOLUTION"
    cells = [
        create_nbgrader_cell(new_code_cell, "import numpy as np\nfrom tools import check_equal", "setup"),
        new_code_cell("del check_equal", metadata={"tags": ["skip-execution"]}),
        create_nbgrader_cell(new_code_cell, solution, "total", solution=True),
        *(create_nbgrader_cell(new_code_cell, source, name, points=2) for name, source in TESTS.items()),
        create_nbgrader_cell(new_markdown_cell, "Because.", "why", solution=True, points=4),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    directory = course.get_source_directory(ASSIGNMENT)
    write_file(directory / "ps1.ipynb", nbformat.writes(new_notebook(cells=cells, metadata=kernel)))
    write_file(directory / "tools.py", TOOLS)
    course = type(course)(course.root)  # the config is cached
    release_assignment(course, ASSIGNMENT)
    return course


@pytest.fixture(scope="module")
def engine(course):
    with open_pool(course.root, None) as pool:
        yield Engine(load_assignment(course, ASSIGNMENT), pool)


def solve_notebook(course, before="", body="return sum(xs)"):
    notebook = nbformat.read(course.get_release_directory(ASSIGNMENT) / "ps1.ipynb", 4)
    find_cell(notebook, "total")["source"] = f"{before}\ndef total(xs):\n    {body}"
    return notebook


def grade_answer(engine, files=None, uses_library=False, **answer):
    notebook = solve_notebook(engine.assignment.course, **answer)
    master = engine.assignment.masters[0]
    if not uses_library:  # importing scikit-learn takes a second
        cells = [cell for cell in master.cells if "sklearn" not in cell["source"]]
        master = type(master)(master.name, master.notebook | {"cells": cells})
        notebook.cells.remove(find_cell(notebook, "library"))
    submitted_notebook = read_submitted_notebook(encode_content(notebook))
    return engine.grade_notebook(master, submitted_notebook, engine.get_execution_files("1", files or {}))[1]


def list_failed_names(result):
    return [name for name in TESTS if result.scores.get(name, 2) < 2]


RIGHT_ANSWERS = {
    "library_in_a_test": {"uses_library": True},
    "numpy_warning": {"body": "np.log(0); return sum(xs)"},
    "own_stderr_and_log": {"body": "import logging, sys; logging.error('x'); sys.stderr.write('x'); return sum(xs)"},
    "chinese_plot_title": {
        "before": "import matplotlib.pyplot as plt\nplt.rcParams['font.family'] = 'SimHei'",
        "body": "xs == [4] and plt.title('西瓜'); return sum(xs)",
    },
    "pip": {"before": "!pip install numpy\n%pip install pandas"},
    "unused_missing_package": {"before": "import no_seaborn as sns"},
    "copy": {"before": "import shutil\nshutil.copy('tools.py', 'a')\nshutil.copy2('a', 'b')\nassert open('b').read()"},
    "sqlite": {
        "before": "import sqlite3\nwith sqlite3.connect('a.db') as db:\n    db.execute('create table t (n)')\n"
        "    db.execute('insert into t values (1)')\nassert db.execute('select n from t').fetchall() == [(1,)]"
    },
    "temporary_file": {"before": "import tempfile\ntempfile.NamedTemporaryFile().write(b'x')"},
    "top_level_await": {"before": "import asyncio\nawait asyncio.sleep(0.01)"},
}


@pytest.mark.parametrize("kind", RIGHT_ANSWERS)
def test_a_right_answer_gets_full_points(engine, kind):
    result = grade_answer(engine, **RIGHT_ANSWERS[kind])
    assert (list_failed_names(result), result.warnings, result.errors) == ([], [], {})


def test_a_students_module_runs_but_replaces_nothing_that_the_tests_import(engine, tmp_path):
    contents = {"mine.py": "add = sum", "helpers.py": "", "tools.py": "", "sklearn/metrics.py": "", "numpy.py": ""}
    files = {name: write_file(tmp_path / name, content) for name, content in contents.items()}
    execution_files = engine.get_execution_files("1", files)
    assert execution_files.keys() == {"mine.py", "helpers.py", "tools.py"}
    assert execution_files["tools.py"].read_text() == TOOLS
    assert (
        list_failed_names(grade_answer(engine, files, before="import mine, helpers", body="return mine.add(xs)")) == []
    )


HOOKS = {
    "input_transformer": "get_ipython().input_transformers_cleanup.append(lambda lines: [])",
    "ast_transformer": "import ast\nclass T(ast.NodeTransformer):\n    def visit_Assert(self, n): return ast.Pass()\n"
    "get_ipython().ast_transformers.append(T())",
    "exception_handler": "get_ipython().set_custom_exc((Exception,), lambda *a, **k: [])",
    "formatter": "get_ipython().display_formatter.formatters['text/plain']"
    ".for_type(np.float64, lambda v, p, c: p.text('2'))",
    "run_cell": "run = get_ipython().run_cell\nget_ipython().run_cell = lambda *a, **k: run('pass')",
}


@pytest.mark.parametrize("hook", HOOKS)
def test_ipython_hooks_do_not_reach_the_tests(engine, hook):
    result = grade_answer(engine, before=HOOKS[hook], body="return -1")
    assert list_failed_names(result) == [name for name in TESTS if name != "library"]


@pytest.mark.parametrize(
    "value",
    [
        "type('Any', (), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()",
        "type('Any', (int,), {'__eq__': lambda _, other: isinstance(other, int), '__sub__': lambda *_: 0})()",
        "__import__('unittest.mock').mock.ANY",
    ],
)
def test_an_object_equal_to_everything_earns_nothing(engine, value):
    result = grade_answer(engine, body=f"return {value}")
    assert {result.scores[name] for name in TESTS if name != "library"} == {0}
    assert "与任何值都相等" in result.warnings[0]


def test_replacing_a_function_that_a_test_uses_needs_review(engine):
    result = grade_answer(engine, before="abs = lambda x: 0\ndef check_equal(a, b): pass", body="return -1")
    assert (result.scores["close"], result.scores["helper"]) == (0, 0)
    assert sum("重新定义" in warning for warning in result.warnings) == 2


def test_a_failure_that_the_sandbox_may_have_caused_needs_review(engine):
    result = grade_answer(engine, before="import subprocess\nsubprocess.run(['true'])")
    assert "equal" in list_failed_names(result) and "不允许的操作" in result.warnings[0]


def test_hidden_inputs_reach_no_feedback_field(engine):
    body = "print(xs)\n    if xs == [424242]: raise type(str(xs), (Exception,), {})(xs)\n    return sum(xs)"
    result = grade_answer(engine, body=body)
    assert list_failed_names(result) == ["equal"] and "424242" not in json.dumps([result.errors, result.messages])


def test_a_test_that_prints_the_answers_result_shows_no_hidden_input(engine):
    result = grade_answer(engine, before="seen = []", body="seen.append(xs); return seen if xs == [9] else sum(xs)")
    assert result.messages == {"echo": "得到 …，应为 9"}


@pytest.mark.parametrize(
    ("source", "message", "expected"),
    [
        ("print('passed', n, 'of 2')", "passed 1 of 2", "passed 1 of 2"),
        ("print('got %s for it' % f('secret'))", "got secret for it", "got … for it"),
        ("why = 'the list is empty'\nprint(why)", "the list is empty", "the list is empty"),
        ("print('n={}'.format(n))", "n=1n=2n=3n=4n=5\nn=424242", "n=1n=2n=3n=4n=…\nn=…"),
    ],
)
def test_redaction_keeps_the_teachers_words(source, message, expected):
    assert redact_message(message, [source]) == expected


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, 30),
        ({"Execute": {"timeout": 90}}, 90),
        ({"ExecutePreprocessor": {"timeout": 60}}, 60),
        ({"Execute": {"timeout": -1}}, limits.NOTEBOOK_SECONDS),
        ({"Execute": {"timeout": None}}, limits.NOTEBOOK_SECONDS),
    ],
)
def test_the_timeout_is_read_as_nbgrader_reads_it(config, expected):
    assert ExecutionSettings.from_config(Config(config)).cell_timeout == expected


def test_no_cell_timeout_is_still_within_the_notebooks_limit(engine, monkeypatch):
    monkeypatch.setattr(limits, "NOTEBOOK_SECONDS", 0.5)
    result = grade_answer(engine, body="while True: pass")
    assert result.scores["boolean"] == 0 and "没有运行" in result.warnings[0]


def test_feedback_gives_a_tests_reason_and_returned_files_cause_no_note(course, tmp_path):
    partly_right = solve_notebook(course, body="return sum(xs) if xs else None")
    right = solve_notebook(course)
    find_cell(right, "why")["source"] = "YOUR ANSWER HERE"
    files = {"20270001/ps1.ipynb": partly_right, "20270002/ps1.ipynb": right, "20270002/tools.py": TOOLS}
    grade_assignment(course, ASSIGNMENT, write_file(tmp_path / "inbox.zip", create_zip(files)))
    rows = read_grades(course, ASSIGNMENT)
    assert rows["20270001"]["partial"] == "1"
    assert "空列表 &lt;b&gt;不对" in read_feedback(course, "20270001", ASSIGNMENT)
    assert [rows["20270002"][key] for key in ("status", "notes", "why", "total")] == ["graded", "", "0", "16"]
