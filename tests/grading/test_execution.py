"""Code that works in the student's kernel keeps its points, and hidden inputs reach no page."""

import copy
import json

import pytest

from autograder import limits
from autograder.authoring.sync import sync_assignment
from autograder.grading.engine import Engine
from autograder.grading.program_runner import ProgramRunner
from autograder.notebooks.submitted_notebook import read_submitted_notebook
from autograder.simulation import add_cell
from autograder.storage.assignment import load_assignment
from simulated_class import Student
from support import LESSON, POINTS, encode_content, find_cell, find_cell_index, write_file

BURN = """import time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass"""


@pytest.fixture
def student(released, simulator):
    return Student(released, simulator, 1)


@pytest.fixture
def faithful_runs(monkeypatch):
    """Gets an entry for each child that the faithful runner starts."""
    started, start_child = [], ProgramRunner._start_child
    monkeypatch.setattr(
        ProgramRunner, "_start_child", lambda runner: started.extend([1] * runner.faithful) or start_child(runner)
    )
    return started


def grade_notebook(engine, notebook, files=None):
    submitted_notebook = read_submitted_notebook(encode_content(notebook))
    execution_files = engine.get_execution_files("1", files or {})
    return engine.grade_notebook(engine.assignment.masters[0], submitted_notebook, execution_files)[1]


def list_failed_names(result):
    return [name for name, points in POINTS.items() if result.scores[f"{name}_score"] < points]


def edit_notebook(student, before="", inside="", after="", name="entropy"):
    if inside:
        student.prepend(name, inside)
    if before:
        student.insert_code_cell(before, before=name)
    if after:
        add_cell(student.nb, len(student.nb["cells"]), after)


WORKING_EDITS = {
    "star_import_at_the_end": {"after": "from numpy import *"},
    "constant_changed_at_the_end": {"before": "BASE = 2", "inside": "assert BASE == 2", "after": "BASE = 10"},
    "container_changed_at_the_end": {"before": "c = [2]", "inside": "assert c == [2]", "after": "c.clear()"},
    "library_patched_at_the_end": {"after": "math.log2 = np.log2 = None"},
    "postponed_annotations": {"before": "from __future__ import annotations", "inside": "def f(a: Missing): pass"},
    "missing_package_beside_another": {
        "before": "import no_seaborn as sns, collections",
        "inside": "collections.deque",
    },
    "missing_package_inside": {"inside": "from no_tqdm import tqdm"},
    "missing_package_with_a_fallback": {
        "before": "try:\n    from no_tqdm import tqdm\nexcept ImportError:\n    tqdm = list",
        "inside": "tqdm(y)",
    },
    "demonstration_variable": {"inside": "print(len(X_clear))"},
    "demonstration_variable_in_a_constant": {"inside": "assert N == 9", "after": "N = len(X_clear)"},
    "slow_constant": {"before": f"{BURN}\nBASE = 0\nBASE = burn(2) or 2", "inside": "assert BASE == 2"},
    "slow_call": {"before": f"{BURN}\ndelays = [2.1]", "inside": "delays and burn(delays.pop())"},
    "top_level_await": {"before": "import asyncio\nN = await asyncio.sleep(0, 2)", "inside": "assert N == 2"},
    "error_ends_its_cell": {"before": "N = 2\n1 / 0\nN = 3", "inside": "assert N == 2"},
}


@pytest.mark.parametrize("edit", WORKING_EDITS)
def test_working_code_gets_full_points(engine, student, edit):
    edit_notebook(student, **WORKING_EDITS[edit])
    result = grade_notebook(engine, student.nb)
    assert (list_failed_names(result), result.warnings) == ([], [])


@pytest.mark.parametrize(
    "body",
    [
        '答案 = 0.9\ncheck("entropy")',
        "答案 = 0.9\ncheck(entropy)  # 自测",
        'check ("entropy")\n答案 = 3 个',
        '答案 = 0.9; check(name="entropy")',
        'for name in ["entropy"]:\n    check(name)\n答案 = 纹理',
        "答案 = 0.9\nｃｈｅｃｋ（“entropy”）",
        '答案 = 0.9\nBASE = 3\ncheck(\n    "entropy"\n)',
    ],
)
def test_a_check_in_a_quiz_cell_is_a_checkpoint(engine, student, body):
    edit_notebook(student, before="BASE = 2", inside="assert BASE == 2", after="BASE = 10")
    find_cell(student.nb, "entropy_check").update(source=f"%%quiz curly_entropy\n{body}", metadata={})
    result = grade_notebook(engine, student.nb)
    assert (list_failed_names(result), result.warnings) == ([], [])


def test_an_import_in_the_identity_cell_counts(engine, student):
    next(cell for cell in student.nb["cells"] if "学号 =" in cell["source"])["source"] += "\nfrom math import log2"
    student.prepend("entropy", "log2(2)")
    assert list_failed_names(grade_notebook(engine, student.nb)) == []


def test_a_students_own_files_are_available_but_do_not_replace_the_kit(engine, student, tmp_path):
    contents = {
        "mytools.py": "import no_seaborn, scipy.stats\nfrom lib.base import BASE\ndef ent(y): return BASE",
        "lib/base.py": "BASE = int(open('base.txt').read())",
        "base.txt": "2",
        "melon/__init__.py": "raise SystemExit",
        "numpy.py": "raise SystemExit",
    }
    files = {name: write_file(tmp_path / name, content) for name, content in contents.items()}
    assert engine.get_execution_files("1", files).keys() == {"mytools.py", "lib/base.py", "base.txt"}
    edit_notebook(student, before="from mytools import ent", inside="assert ent(y) == 2")
    result = grade_notebook(engine, student.nb, files)
    assert (list_failed_names(result), result.warnings) == ([], [])


@pytest.mark.parametrize("keeps_metadata", [True, False])
def test_a_cell_split_inside_a_function_is_rejoined(engine, student, keeps_metadata):
    first = find_cell(student.nb, "entropy")
    second = copy.deepcopy(first) | {"id": "second"} | ({} if keeps_metadata else {"metadata": {}})
    first["source"], _, second["source"] = first["source"].rstrip().rpartition("\n")
    student.nb["cells"].insert(find_cell_index(student.nb, "entropy") + 1, second)
    result = grade_notebook(engine, student.nb)
    assert (list_failed_names(result), result.repairs) == ([], ["entropy：被拆开的单元格已重新接上"])


ENVIRONMENT_FAILURES = {
    "removed_function": ({"inside": "pd.value_counts(y)"}, "版本"),
    "removed_method": ({"inside": "pd.DataFrame([1]).applymap(str)"}, "版本"),
    "position_as_a_label": ({"inside": "pd.Series({'a': 1})[0]"}, "版本"),
    "chained_assignment": ({"inside": "d = pd.DataFrame({'a': [1]}); d['a'][0] = 2; assert d.a[0] == 2"}, "版本"),
    "missing_package": ({"before": "from no_tqdm import tqdm", "inside": "tqdm(y)"}, "没有的库"),
    "constant_from_a_blocked_library": (
        {"before": "import scipy\nN = scipy.special.comb(3, 2)", "inside": "N"},
        "没有的库",
    ),
    "missing_own_module": ({"before": "from mytools import *", "inside": "ent(y)"}, "没有一起上交"),
    "missing_file": ({"before": "N = open('n.txt').read()", "inside": "N"}, "文件没有一起上交"),
    "denied_process": ({"inside": "import os; os.fork()"}, "不允许的操作"),
    "input": ({"before": "N = input()", "inside": "N"}, "input()"),
}


@pytest.mark.parametrize("edit", ENVIRONMENT_FAILURES)
def test_a_failure_that_the_environment_may_have_caused_needs_review(engine, student, edit):
    changes, reason = ENVIRONMENT_FAILURES[edit]
    edit_notebook(student, **changes)
    result = grade_notebook(engine, student.nb)
    assert list_failed_names(result) == ["entropy"]
    assert [reason in warning for warning in result.warnings] == [True]


def test_an_unrelated_use_of_a_blocked_library_needs_no_review(engine, student):
    edit_notebook(student, before="from sklearn.tree import export_text\ntext = export_text(1)", inside="MISSPELLED")
    result = grade_notebook(engine, student.nb)
    assert (list_failed_names(result), result.warnings) == (["entropy"], [])


def test_a_statement_that_never_finishes_needs_review_if_a_failure_depends_on_it(engine, student, monkeypatch):
    monkeypatch.setattr(limits, "FAITHFUL_STATEMENT_SECONDS", 0.6)
    edit_notebook(student, before=f"{BURN}\nN = burn(999)", inside="N")
    assert ["超时" in warning for warning in grade_notebook(engine, student.nb).warnings] == [True]


@pytest.mark.parametrize("body", ["raise NotImplementedError()", "return math.pi", "return y[10**6]", "return 1 +"])
def test_a_plainly_wrong_function_needs_no_faithful_run_and_no_review(engine, student, faithful_runs, body):
    student.set_body("best_attribute", body)
    edit_notebook(student, before="pd.read_csv('C:/data.csv')\nprint(X_clear)")
    result = grade_notebook(engine, student.nb)
    assert (list_failed_names(result), result.warnings, faithful_runs) == (["best_attribute"], [], [])


def test_failing_exercises_share_one_clean_child(engine, student, monkeypatch):
    started, start_child = [], ProgramRunner._start_child
    monkeypatch.setattr(ProgramRunner, "_start_child", lambda runner: started.append(1) or start_child(runner))
    for name in POINTS:
        student.set_body(name, "return math.pi")
    assert (list_failed_names(grade_notebook(engine, student.nb)), len(started)) == (list(POINTS), 2)


def test_a_function_corrected_at_the_end_is_not_substituted_in_later_exercises(engine, student, simulator):
    student.set_body("entropy", "return math.pi")
    edit_notebook(student, after=simulator.get_correct_answers()["entropy"])
    verdicts = grade_notebook(engine, student.nb).verdicts
    assert verdicts["entropy"].passed and verdicts["info_gain"].passed
    assert verdicts["info_gain"].substituted_functions == []


def test_an_infinite_loop_gets_the_full_timeout_once(engine, student, monkeypatch):
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.7)
    timeouts, call_in_child = [], ProgramRunner._call_in_child

    def record_timeouts(runner, child, spec, *arguments):
        timeouts.extend(arguments[-1][:1] if spec.name == "entropy" else [])
        return call_in_child(runner, child, spec, *arguments)

    monkeypatch.setattr(ProgramRunner, "_call_in_child", record_timeouts)
    edit_notebook(student, before="FOREVER = True", inside="while FOREVER: pass")
    result = grade_notebook(engine, student.nb)
    assert (list_failed_names(result), result.warnings, timeouts.count(0.7)) == (["entropy"], [], 1)


def test_a_notebook_over_its_total_budget_needs_review(engine, student, monkeypatch):
    monkeypatch.setattr(limits, "NOTEBOOK_SECONDS", 0.5)
    edit_notebook(student, before=BURN, inside="burn(0.1)")
    result = grade_notebook(engine, student.nb)
    assert "entropy" in list_failed_names(result) and any("超时" in warning for warning in result.warnings)


LEAKS = {
    "value": "return text",
    "message": "raise ValueError(text)",
    "printed": "print(text); return 0",
    "class_name": "raise type(text, (Exception,), {})()",
    "code_line": "import linecache; linecache.getlines(best_attribute.__code__.co_filename)[:] = [text] * 99; 1 / 0",
}


@pytest.mark.parametrize("fails_public_cases", [True, False])
@pytest.mark.parametrize("leak", LEAKS)
def test_hidden_inputs_reach_no_output(engine, student, leak, fails_public_cases):
    """class_shares notes that it has seen a hidden case; best_attribute then tries to show that."""
    public_count = sum(case.group in ("book", "edge") for case in engine.specs["class_shares"].cases)
    student.insert_code_cell("seen = []", before="class_shares")
    student.prepend("class_shares", "seen.append(__import__('sys')._getframe(1).f_globals is not globals())")
    condition = "True" if fails_public_cases else f"sum(seen) > {public_count}"
    text = f"text = 'LEAK' + 'ED' if sum(seen) > {public_count} else 'clean'"
    student.prepend("best_attribute", f"{text}\n    if {condition}:\n        {LEAKS[leak]}")
    notebook, result = engine.grade_notebook(
        engine.assignment.masters[0], read_submitted_notebook(encode_content(student.nb)), {}
    )
    assert "LEAKED" not in json.dumps([notebook, result.to_record()])
    if fails_public_cases and leak != "printed":
        assert "clean" in result.verdicts["best_attribute"].diagnosis.finding


WRITTEN_ANSWERS = {
    "comments_at_the_end": "# 增益取决于当前结点的样本，所以要重算",
    "english_comment": "# Gain depends on the samples at the node.",
    "english_text": "Gain depends on the samples at the node.",
    "printed": "print('增益取决于当前结点的样本')",
}


@pytest.mark.parametrize("in_answer_cell", [False, True])
@pytest.mark.parametrize("kind", WRITTEN_ANSWERS)
def test_a_written_answer_in_a_code_cell_is_shown_to_the_marker(engine, simulator, kind, in_answer_cell):
    notebook, text = simulator.create_notebook(simulator.get_correct_answers()), WRITTEN_ANSWERS[kind]
    if in_answer_cell:
        find_cell(notebook, "best_attribute")["source"] += f"\n\n# {text}\n"
    else:
        add_cell(notebook, len(notebook["cells"]), text)
    result = grade_notebook(engine, notebook)
    assert text in result.answers["why_recompute"] and result.scores["why_recompute"] is None and result.warnings


def test_scratch_code_is_not_a_written_answer(engine, simulator):
    notebook = simulator.create_notebook(simulator.get_correct_answers())
    add_cell(notebook, len(notebook["cells"]), "# 试一下\nprint([a for a in X if a in X])")
    result = grade_notebook(engine, notebook)
    assert (result.scores["why_recompute"], result.warnings) == (0, [])


def test_a_teachers_change_of_points_or_prose_causes_no_note(course, simulator, engine):
    path = course.get_lesson_path(LESSON)
    text = path.read_text(encoding="utf-8").replace("points=10", "points=5").replace("西瓜", "大西瓜")
    path.write_text(text.replace("全部 17 个瓜", "所有的十七个瓜"), encoding="utf-8")
    sync_assignment(course, LESSON)
    changed_engine = Engine(load_assignment(course, LESSON), engine._pool)
    for written in ("回答", ""):
        result = grade_notebook(
            changed_engine, simulator.create_notebook(simulator.get_correct_answers(), written=written)
        )
        assert (result.repairs, result.warnings, result.scores["class_shares_score"]) == ([], [], 5)
