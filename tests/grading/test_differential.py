"""An exercise whose check passes in a real kernel passes its public cases in grading, or is flagged for review.

XIGUA_NOTEBOOKS sets the number of generated notebooks. Each runs in its own ipykernel, forked from a warm process.
"""

import copy
import os
import re
import shutil
from random import Random

import pytest
from jupyter_client import run_kernel

from autograder.notebooks.submitted_notebook import PASSED_CHECK, read_submitted_notebook
from autograder.simulation import add_cell
from helpers.compiler.registry import STYLES
from support import LESSON, POINTS, encode_content, find_cell, write_file

pytestmark = pytest.mark.usefixtures("forked_kernels")
NOTEBOOK_COUNT = int(os.environ.get("XIGUA_NOTEBOOKS", "8"))
OWN_MODULE = "import math\nLIMIT = 3\n\ndef identity(value):\n    return value\n"
# (a statement that runs before the function, a line that the function then depends on, a statement that breaks it)
DEPENDENCIES = [
    ("BASE = 2", "assert BASE == 2", "BASE = 10"),
    ("options = {'on': True}", "assert options['on']", "options.clear()"),
    ("def helper(): return 1", "assert helper() == 1", "def helper(): return 2"),
    ("from math import sqrt", "sqrt(4)", "sqrt = None"),
    ("import itertools as it", "it.count()", "del it"),
    ("from mytools import identity", "identity(1)", "identity = 0"),
    ("import mytools", "assert mytools.LIMIT == 3", "mytools.LIMIT = 4"),
    ("from __future__ import annotations", "def inner(a: NeverImported): pass", "pass"),
    ("ROWS = len(X)", "assert ROWS == 17", "X = X.head(3); ROWS = 3"),
    ("class Config: size = 1", "assert Config.size == 1", "Config.size = 2"),
    ("try:\n    from no_such_package import bar\nexcept ImportError:\n    bar = list", "bar([])", "bar = 1"),
    ("import asyncio\nSTEP = await asyncio.sleep(0, 5)", "assert STEP == 5", "STEP = 6"),
    ("%time TIMED = 1", "assert TIMED == 1", "%xdel TIMED"),
    ("%%writefile written.py\nVALUE = 7", "import written", "pass"),
    ("calls = []", "calls.append(1)", "calls = ()"),
    ("import math", "math.log2(2)", "math.log2 = math.log"),
    ("SAFE = 1", "assert SAFE == 1", "1 / 0\nSAFE = 2"),
    ("pass", "len(X_clear)", "del X_clear"),
    ("pass", "assert isinstance(学号, str)", "学号 = 1"),
]
STRAY_CELLS = [
    "from numpy import *",
    "from math import *",
    "sum = 0",
    "max = min",
    "entropy = entropy(y)",
    "del pd",
    "x = (",
    "1 / 0",
    "np.seterr(all='raise')",
    "np.seterr(all='ignore')",
    "y = None",
    "print(info_gain(X['纹理'], y))",
    "for name in ['entropy', 'class_shares']:\n    check(name)",
    "check(best_attribute)",
    "import os; os.chdir('..')",
    "%reset -f",
    "%%time\nlen = 3",
    "    indented = 1",
    "def entropy(y):\n    return 0",
    "Counter = dict",
]


class NotebookEditor:
    def __init__(self, simulator, seed):
        self.simulator, self.random = simulator, Random(seed)
        answers = simulator.get_correct_answers(self.random.choice([*STYLES, "model"]))
        self.notebook = simulator.create_notebook(answers, "1", "模拟", "回答")
        self.cells, self.answers = self.notebook["cells"], [find_cell(self.notebook, name) for name in POINTS]
        edits = [getattr(self, name) for name in sorted(dir(self)) if name.startswith("edit_")]
        for edit in self.random.choices([*edits, self.edit_add_dependency], k=self.random.randint(2, 7)):
            edit()

    def choose_code_cell(self):
        return self.random.choice([cell for cell in self.cells if cell["cell_type"] == "code"])

    def insert_code(self, source, start=0, stop=None):
        index = self.random.randint(start, len(self.cells) if stop is None else stop)
        following = [cell for cell in self.cells[index : index + 1] if cell["cell_type"] == "code"]
        if following and self.random.random() < 0.4 and not source.startswith(("%%", " ")):
            following[0]["source"] = f"{source}\n{following[0]['source']}"
        else:
            add_cell(self.notebook, index, source)

    def edit_add_dependency(self):
        definition, usage, breakage = self.random.choice(DEPENDENCIES)
        answer = self.random.choice(self.answers)
        answer["source"] = re.sub(r"(?m)^def .*:\n", lambda header: f"{header[0]}    {usage}\n", answer["source"])
        index = self.cells.index(answer) if answer in self.cells else 0
        self.insert_code(breakage, start=self.random.choice([0, index, min(index + 2, len(self.cells))]))
        self.insert_code(definition, stop=index)

    def edit_add_stray_cell(self):
        self.insert_code(self.random.choice(STRAY_CELLS))

    def edit_add_final_checks(self):
        for name in POINTS:
            add_cell(self.notebook, len(self.cells), f"check({name!r})")

    def edit_add_other_version(self):
        name = self.random.choice(list(POINTS))
        wrong = self.simulator.render_with_body(name, "return None")
        self.insert_code(self.random.choice([wrong, self.simulator.get_correct_answers()[name]]) + f"\ncheck({name!r})")

    def edit_move_cell(self):
        self.cells.remove(cell := self.choose_code_cell())
        self.cells.insert(self.random.randint(0, len(self.cells)), cell)

    def edit_copy_cell(self):
        self.cells.insert(self.random.randint(0, len(self.cells)), copy.deepcopy(self.choose_code_cell()))

    def edit_delete_cell(self):
        self.cells.remove(self.choose_code_cell())

    def edit_merge_cells(self):
        if (first := self.choose_code_cell()) is not (second := self.choose_code_cell()):
            first["source"] += "\n" + second["source"]
            self.cells.remove(second)

    def edit_strip_metadata(self):
        self.choose_code_cell().update(metadata={}, id="")


def find_passing_checks(notebook, directory):
    """Run All, continued after errors, so that every check that could pass does."""
    printed = []
    with run_kernel(cwd=directory, extra_arguments=["--HistoryManager.enabled=False"], startup_timeout=120) as client:
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                client.execute_interactive(
                    cell["source"],
                    allow_stdin=False,
                    stop_on_error=False,
                    timeout=120,
                    output_hook=lambda message: printed.append(message["content"].get("text", "")),
                )
    return set(PASSED_CHECK.findall("".join(printed)))


@pytest.fixture
def student_directory(released, tmp_path):
    directory = shutil.copytree(released.get_release_directory(LESSON), tmp_path / LESSON)
    return write_file(directory / "mytools.py", OWN_MODULE).parent


def test_the_kernel_reports_passing_and_failing_checks(simulator, student_directory):
    answers = simulator.get_correct_answers()
    del answers["best_attribute"]
    notebook = simulator.create_notebook(answers)
    add_cell(notebook, 0, "import mytools")
    find_cell(notebook, "entropy")["source"] = "mytools.LIMIT\n" + answers["entropy"]
    assert find_passing_checks(notebook, student_directory) == set(answers)


@pytest.mark.parametrize("seed", range(NOTEBOOK_COUNT))
def test_differential_grading_passes_what_the_kernel_passes(
    engine, simulator, student_directory, seed, record_property
):
    notebook = NotebookEditor(simulator, seed).notebook
    passing_names = find_passing_checks(notebook, student_directory)
    # The notebook has no saved outputs, which would themselves cause a review.
    _, result = engine.grade_notebook(
        engine.assignment.masters[0],
        read_submitted_notebook(encode_content(notebook)),
        {"mytools.py": student_directory / "mytools.py"},
    )
    record_property("passing_check_count", len(passing_names))
    # Stricter than required: nothing generated here depends on the environment, so a review is no excuse.
    assert [name for name in passing_names if not result.verdicts[name].public_passed] == []
