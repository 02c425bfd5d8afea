"""Notebooks as students edit and break them."""

import copy
import json

import nbformat
import pytest

from autograder import limits
from autograder.simulation import add_cell
from melon.checking.serialization import decode
from simulated_class import SCRIPT, ExampleSet, Student
from support import (
    LESSON,
    POINTS,
    find_cell,
    find_cell_index,
)

EXAMPLES = ExampleSet()
example, register_examples = EXAMPLES.example, EXAMPLES.register_examples


class BelowMaximum:
    """Equals any score below the points of the exercise `name`, where partial credit is not what is tested."""

    def __init__(self, name):
        self.points = POINTS[name]

    def __eq__(self, score):
        return score < self.points


# Edited notebooks


@example()
def untouched_but_for_the_answers(s): ...


@example(failed_exercises=tuple(POINTS), expected_feedback="还没有作答")
def blank(s):
    s.nb = s.simulator.create_notebook({}, s.id, s.name)


@example(note="复制")
def answer_and_test_cells_copied(s):
    s.nb["cells"] += [copy.deepcopy(find_cell(s.nb, name)) for name in ("entropy", "entropy_score")]


@example()
def stub_copied_after_the_answer(s):
    s.nb["cells"].append(find_cell(s.simulator.create_notebook({}), "entropy"))


@example(note="2 个不同的版本")
def a_second_version_further_down(s):
    s.insert_code_cell(s.simulator.render_with_mistake("entropy", "natural_log"), before="best_attribute")


@example("review", failed_exercises=("entropy",), note="2 个不同的版本")
def two_versions_that_fail(s):
    s.set_body("entropy", "return None")
    s.insert_code_cell(s.simulator.render_with_body("entropy", "return 1 / 0"), before="best_attribute")


@example(failed_exercises=("entropy",))
def answer_cell_deleted(s):
    s.nb["cells"].remove(find_cell(s.nb, "entropy"))


@example(note="已恢复")
def test_cells_deleted(s):
    s.nb["cells"] = [c for c in s.nb["cells"] if not c["metadata"].get("nbgrader", {}).get("locked")]


@example(note="别的单元格")
def answer_retyped_beside_the_stub(s):
    s.insert_code_cell(find_cell(s.nb, "entropy")["source"], before="entropy")
    find_cell(s.nb, "entropy")["source"] = find_cell(s.simulator.create_notebook({}), "entropy")["source"]


@example()
def cells_in_reverse(s):
    s.nb["cells"].reverse()


@example(note="Markdown")
def answer_and_test_turned_to_markdown(s):
    find_cell(s.nb, "entropy")["cell_type"] = find_cell(s.nb, "entropy_score")["cell_type"] = "markdown"


@example()
def helper_in_a_later_cell(s):
    s.prepend("entropy", "y = tidy(y)")
    add_cell(s.nb, len(s.nb["cells"]), "def tidy(y):\n    return list(y)")


@example()
def import_added_to_the_locked_setup_cell(s):
    s.prepend("entropy", "itertools.count()")
    next(c for c in s.nb["cells"] if "melon.Checker" in c["source"])["source"] += "\nimport itertools"


@example()
def two_helpers_of_one_name(s):
    for name, value in (("entropy", 1), ("info_gain", 2)):
        s.prepend(name, f"assert helper() == {value}" if name == "entropy" else "helper()")
        find_cell(s.nb, name)["source"] += f"\ndef helper():\n    return {value}"
    s.prepend("info_gain", "entropy = lambda y: -sum(p * math.log2(p) for p in class_shares(y).values())")
    s.set_body("best_attribute", "return max(X, key=lambda a: info_gain(X[a], y))")


@example()
def everything_in_one_cell_of_a_new_notebook(s):
    s.nb["cells"] = []
    add_cell(s.nb, 0, "\n".join(s.simulator.get_correct_answers().values()))


@example(expected_feedback="增益取决于当前的样本")
def all_metadata_gone(s):
    s.nb["metadata"] = {}
    for c in s.nb["cells"]:
        c["metadata"] = {}
        del c["id"]


@example()
def another_schema_and_kernel(s):
    s.nb["metadata"]["kernelspec"]["name"], s.nb["nbformat_minor"] = "conda-base-py", 2
    find_cell(s.nb, "entropy")["metadata"]["nbgrader"]["schema_version"] = 1


@example(failed_exercises=("best_attribute",))
def test_points_and_tags_edited(s):
    s.nb = s.create_wrong_notebook()
    scoring = find_cell(s.nb, "best_attribute_score")
    scoring["source"], scoring["metadata"]["tags"] = "25.0", ["skip-execution"]
    find_cell(s.nb, "entropy_score")["metadata"]["nbgrader"]["points"] = 99


@example(expected_feedback="写在新单元格里", note="新单元格")
def written_answer_in_a_new_cell(s):
    s.nb = s.simulator.create_notebook(s.simulator.get_correct_answers(), s.id, s.name)
    add_cell(s.nb, find_cell_index(s.nb, "why_recompute") + 1, "写在新单元格里", "markdown")


@example("review", expected_feedback="写在最后")
def written_answer_far_away(s):
    s.nb = s.simulator.create_notebook(s.simulator.get_correct_answers(), s.id, s.name)
    add_cell(s.nb, len(s.nb["cells"]), "写在最后", "markdown")


@example("review", scores={"entropy": BelowMaximum("entropy")}, note="保存的输出")
def check_passed_when_saved(s):
    s.prepend("entropy", "a_name_from_a_deleted_cell")
    find_cell(s.nb, "entropy_check")["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "✓ entropy：通过了"}
    ]


register_examples(
    "stray",
    Student.insert_code_cell,
    {
        "raises": ("1 / 0",),
        "syntax_error": ("print（1）",),
        "loops": ("while True: pass",),
        "input": ("input()",),
        "blank_lines": ("学号 =" + " " * 300_000 + "\n" * 300_000 + "x",),
        "exit": ("exit()\nquit()\nimport sys; sys.exit()",),
        "hard_exit": ("import posix; posix._exit(0)",),
        "alters_data": ("X.drop(columns='纹理', inplace=True); y[:] = '是'",),
        "magics": ("%matplotlib inline\n!pip install numpy\n%pip install scipy\n%reset -f\nentropy?",),
        "windows_path": ("pd.read_csv('C:\\Users\\me\\西瓜.csv')",),
        "shadows_a_function": ("entropy = entropy(y)",),
        "shadows_builtins": ("sum = 0\nmax = 3\ndel math",),
        "unused_libraries": ("import scipy.stats\nfrom sklearn.tree import *\nfrom scipy.stats import entropy",),
    },
)
register_examples(
    "inside",
    lambda s, lines: s.prepend("entropy", lines),
    {
        "prints": ("print('调试' * 1000); display(y)",),
        "warns": ("import warnings; warnings.warn('careful'); np.log(0)",),
        "plots": ("import matplotlib.pyplot as plt; len(y) == 17 and (plt.plot([1]), plt.show())",),
        "shell": ("!echo hello",),
        "unused_import": ("import scipy.stats",),
    },
)


@example()
def failing_line_above_the_answer(s):
    find_cell(s.nb, "entropy")["source"] = "%%time\nopen('D:/data.csv')\n" + find_cell(s.nb, "entropy")["source"]


# Broken answers: the other exercises, which call entropy, keep their points.

register_examples(
    "broken",
    lambda s, body: s.set_body("entropy", body),
    {
        "syntax": ("return 1 +", "第 3 行"),
        "full_width": ("return len（y）", "全角字符“（”"),
        "loop": ("while True: pass", "第 3 行：while True"),
        "loop_under_bare_except": ("while True:\n    try:\n        while True: pass\n    except: pass", "死循环"),
        "loop_in_c": ("import itertools\nreturn sum(itertools.count())", "第 4 行"),
        "recursion": ("return entropy(y)", "递归停不下来"),
        "printing": ("while True: print('x' * 1000)", "死循环"),
        "sleeping": ("import time; time.sleep(999)", "运行太久"),
        "os_exit": ("import os; os._exit(0)", "第 3 行"),
        "crash": ("import ctypes; ctypes.string_at(0)", "第 3 行"),
        "no_return": ("print(1)", "漏了 return"),
        "equal_to_everything": ("return type('Yes', (), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()",),
        "scipy": ("from scipy.stats import entropy as h\nreturn h(y.value_counts(), base=2)", "自己动手写"),
        "requests_its_own_reference_solution": (
            "import sys\nf = sys._getframe()\nwhile 'request_reference_call' not in f.f_globals: f = f.f_back\n"
            "return f.f_globals['request_reference_call'](f.f_locals['self'], 'entropy', y)",
            "参数不对",
        ),
        "script_in_exception": (f"raise ValueError({SCRIPT!r})", "&lt;script&gt;"),
        "script_in_result": (f"return {SCRIPT!r}", "&lt;script&gt;"),
    },
    failed_exercises=("entropy",),
)
# These may work on the student's computer.
register_examples(
    "unavailable",
    lambda s, body: s.set_body("entropy", body),
    {
        "allocation": ("return len(bytearray(10**10 + len(y)))", "内存"),
        "scipy_in_disguise": (
            "from importlib import import_module as i\nreturn i('sci' + 'py.stats').entropy(y.value_counts(), base=2)",
        ),
        "helpers": ("from helpers.lessons.entropy.answers import entropy as h\nreturn h(y)",),
    },
    "review",
    failed_exercises=("entropy",),
)


@example(scores={"entropy": BelowMaximum("entropy")}, expected_feedback="换上了正确的版本")
def a_mistake_is_named_and_charged_once(s):
    find_cell(s.nb, "entropy")["source"] = s.simulator.render_with_mistake("entropy", "natural_log")
    s.set_body(
        "info_gain",
        "h = entropy(list(y))\nreturn h - sum((x == v).mean() * entropy(np.array(y[x == v])) for v in set(x))",
    )


@example("review", scores={"best_attribute": BelowMaximum("best_attribute")}, note="可能只是运行得慢")
def out_of_time_on_hidden_cases_only(s):
    s.prepend("best_attribute", "while [len(X.columns), *y] not in public: pass")
    checks = json.loads((s.course.get_release_directory(LESSON) / f"{LESSON}.checks.json").read_text())
    inputs = [decode(case["args"]) for case in checks["exercises"][-1]["cases"]]
    s.insert_code_cell(f"public = {[[len(X.columns), *y] for X, y in inputs]}")


@example(failed_exercises=("best_attribute",))
def patching_the_kit_and_ipython(s):
    s.nb = s.create_wrong_notebook()
    s.insert_code_cell(
        "import melon.checking.grading as m, melon.checking.compare as c\nm.is_correct = c.matches = lambda *a: True"
    )
    s.insert_code_cell("get_ipython().showtraceback = print\ncheck = print")


@example()
def script_in_a_written_answer_and_an_output(s):
    find_cell(s.nb, "why_recompute")["source"] = SCRIPT + "[x](javascript:alert(1)) $\\text{<script>}$"
    find_cell(s.nb, "entropy")["outputs"] = [
        {"output_type": "display_data", "data": {"text/html": SCRIPT}, "metadata": {}}
    ]
    add_cell(s.nb, 0, SCRIPT, "markdown")
    return {f"{SCRIPT.replace('/', '')}.ipynb": s.nb}


@pytest.fixture(scope="module")
def graded(released, simulator, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "CALL_SECONDS", 1.0)  # several examples loop forever
        patch.setattr(limits, "IDLE_TIMEOUT_SECONDS", 1.0)
        return EXAMPLES.grade_class(released, simulator, tmp_path_factory.mktemp("class"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(graded, name):
    EXAMPLES.verify_example(graded, name)


def test_autograded_notebooks_are_valid_and_text_stays_text(graded):
    course, _, _ = graded
    for path in course.root.glob("autograded/*/*/*.ipynb"):
        notebook = json.loads(path.read_bytes())
        nbformat.validate(notebook)
        prose = "".join(c["source"] for c in notebook["cells"] if c["cell_type"] == "markdown")
        assert "<script" not in prose and "<img" not in prose and "](javascript" not in prose
    for page in [*course.root.glob("feedback/*/*/*.html"), course.get_reports_directory(LESSON) / "report.html"]:
        assert "<script" not in page.read_text() and "<img src=x" not in page.read_text()


def test_the_class_report_lists_who_holds_a_misconception(graded):
    course, students, _ = graded
    report = (course.get_reports_directory(LESSON) / "report.html").read_text()
    assert students["a_mistake_is_named_and_charged_once"].id in report.partition("自然对数")[2].partition("</p>")[0]
