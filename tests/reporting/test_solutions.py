import json
import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from autograder.commands.release import release_solutions
from autograder.notebooks.cells import read_notebook
from autograder.storage.cases import load_full_spec
from support import LESSON, POINTS, find_cell, run_without_warnings, write_file


def read_zip(path):
    with zipfile.ZipFile(path) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def test_a_lessons_solutions_run_and_differ_from_the_handout_only_in_the_answers(course, tmp_path):
    path = release_solutions(course, LESSON)
    assert path == course.root / "handouts" / f"{LESSON}-solutions.zip"
    solved, handout = read_zip(path), read_zip(course.get_handout_path(LESSON))
    assert [name for name in solved if solved[name] != handout[name]] == [f"{LESSON}.ipynb"]
    text = "\n".join(content.decode() for content in solved.values())
    guide = find_cell(read_notebook(course.get_lesson_notebook_path(LESSON)), "why_recompute")["source"]
    hidden_cases = [case for case in load_full_spec(course, f"{LESSON}/info_gain").cases if case.group == "generated"]
    largest_case = max((json.dumps(case.args, ensure_ascii=False) for case in hidden_cases), key=len)
    for secret in (*guide.splitlines(), "HIDDEN TESTS", "helpers.kernel", largest_case):
        assert "".join(secret.split()) not in "".join(text.split())

    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path)
    directory = tmp_path / f"{LESSON}-solutions"
    nbformat.validate(notebook := nbformat.read(directory / f"{LESSON}.ipynb", 4))
    printed = "".join(output.get("text", "") for output in run_without_warnings(notebook, directory))
    assert all(f"✓ {name}" in printed for name in POINTS)


def create_cell(factory, source, grade_id, solution=False, points=None, task=False, **fields):
    metadata = {"grade_id": grade_id, "solution": solution, "grade": points is not None and not task, "task": task}
    metadata |= {"locked": not solution, "schema_version": 3} | ({} if points is None else {"points": points})
    return factory(source, metadata={"nbgrader": metadata}, **fields)


def test_an_ordinary_assignment_keeps_model_answers_and_loses_tests_and_guides(course):
    hidden_tests = "\n### BEGIN HIDDEN TESTS\nassert total([1]) != 'SECRET'\n### END HIDDEN TESTS"
    mark_scheme = "\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="
    guide = "为什么？（4 分）\n### BEGIN SOLUTION\n- 4 分：SECRET ![](attachment:a.png)\n### END SOLUTION"
    output = new_output("stream", text="SECRET")
    cells = [
        create_cell(
            new_code_cell,
            "def total(xs):\n    ### BEGIN SOLUTION\n    return sum(xs)\n    ### END SOLUTION",
            "total",
            True,
        ),
        create_cell(new_code_cell, "assert total([]) == 0" + hidden_tests, "test", points=1, outputs=[output]),
        create_cell(new_code_cell, "answer = 42" + hidden_tests, "both", True, 1),
        create_cell(new_markdown_cell, "因为有 3 分支。", "model", True, 2),
        create_cell(new_markdown_cell, guide, "guide", True, 4, attachments={"a.png": {"image/png": "SECRET=="}}),
        create_cell(new_markdown_cell, "画一棵树。" + mark_scheme, "task", points=2, task=True),
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    write_file(course.get_source_directory("homework") / "a.ipynb", new_notebook(cells=cells, metadata=metadata))
    write_file(course.get_source_directory("homework") / "data/n.csv", "n\n1\n")
    files = read_zip(release_solutions(course, "homework"))
    assert set(files) == {"a.ipynb", "data/n.csv"} and b"SECRET" not in files["a.ipynb"]
    assert [cell.source for cell in nbformat.reads(files["a.ipynb"].decode(), 4).cells] == [
        "def total(xs):\n    return sum(xs)",
        "assert total([]) == 0",
        "answer = 42",
        "因为有 3 分支。",
        "为什么？（4 分）\n（这道题不附参考答案，请看你的批改反馈。）",
        "画一棵树。",
    ]
    assert "sum(xs)" not in (course.get_release_directory("homework") / "a.ipynb").read_text()
