"""Files and archives as students save, name and upload them."""

import json
import zipfile

import pytest

from autograder.simulation import Simulator
from simulated_class import ExampleSet
from support import (
    LESSON,
    GbkName,
    create_zip,
    encode_content,
    find_cell,
    read_csv,
    read_grades,
)

EXAMPLES = ExampleSet()
example, register_examples = EXAMPLES.example, EXAMPLES.register_examples

# Saved differently, and archives


def serialize_notebook(notebook):
    return json.dumps(notebook, ensure_ascii=False, indent=1)


def add_large_output(s):
    find_cell(s.nb, "entropy")["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "x" * 30_000_000}]
    return s.nb


def zip_whole_handout(s):
    with zipfile.ZipFile(s.course.root / "handouts" / f"{LESSON}.zip") as handout:
        return create_zip(
            {name: handout.read(name) for name in handout.namelist()} | {f"{LESSON}/{LESSON}.ipynb": s.nb}
        )


register_examples(
    "saved",
    lambda s, files: files(s),
    {
        "bom": (lambda s: {f"{s.id}.ipynb": serialize_notebook(s.nb).encode("utf-8-sig")},),
        "gbk": (lambda s: {f"{s.id}.ipynb": serialize_notebook(s.nb).encode("gb18030")}, "增益取决于"),
        "crlf": (
            lambda s: {
                f"{s.id}.ipynb": serialize_notebook(s.nb).replace("\n", "\r\n").replace("\\n    ", "\\r\\n    ")
            },
        ),
        "huge_outputs": (lambda s: {f"{s.id}.ipynb": add_large_output(s)},),
        "numbered_copy": (lambda s: {f"{LESSON} (1).ipynb": s.nb},),
        "as_txt": (lambda s: {f"{s.id}.ipynb.txt": s.nb},),
        "beside_a_blank_copy": (
            lambda s: {f"{s.id}/a.ipynb": s.nb, f"{s.id}/{LESSON}.ipynb": (s.simulator.create_notebook({}), 9)},
        ),
        "beside_a_pdf": (lambda s: {f"{s.id}/a.ipynb": s.nb, f"{s.id}/a.pdf": (b"%PDF-1.7", 9)},),
        "whole_handout": (lambda s: {f"{s.id}.zip": zip_whole_handout(s)},),
        "nested_zips": (lambda s: {f"{s.id}.zip": create_zip({"a.zip": create_zip({"a.ipynb": s.notebook(False)})})},),
        "gbk_names": (lambda s: {"gbk.zip": create_zip({f"{s.name}/作业.ipynb": s.notebook(False)}, GbkName)},),
        "with_system_files": (
            lambda s: {
                f"{s.id}/a.ipynb": s.nb,
                f"__MACOSX/{s.id}/._a.ipynb": b"\0\5",
                f"{s.id}/.ipynb_checkpoints/a-checkpoint.ipynb": (s.create_wrong_notebook(), 9),
            },
        ),
        "brackets": (lambda s: {f"[1班]{s.name}/a.ipynb": s.notebook(False)},),
        "escaping_name": (lambda s: {f"../../{s.id}.ipynb": s.nb},),
        "two_attempts": (lambda s: {f"{s.id}/b.ipynb": (s.create_wrong_notebook(), 1), f"{s.id}/a.ipynb": (s.nb, 2)},),
        "id_in_file_name": (lambda s: {f"作业1_{s.id}.ipynb": s.notebook(False)},),
        "id_in_folder_name": (lambda s: {f"{s.id}/{LESSON}.ipynb": s.notebook(False)},),
        "id_without_zeros": (lambda s: {f"{int(s.id)}.ipynb": s.notebook(False)},),
        "canvas": (lambda s: {f"moni_LATE_27001_880011_{LESSON}.ipynb": s.nb},),
        "moodle": (lambda s: {f"{s.name}_27002_assignsubmission_file_/{LESSON}.ipynb": s.notebook(False)},),
        "moodle_flat": (lambda s: {f"{s.name}_27003_assignsubmission_file_{LESSON}.ipynb": s.notebook(False)},),
        "blackboard": (
            lambda s: {
                f"作业1_{s.id}_尝试_2027-03-01-10-00-00_z.ipynb": s.create_wrong_notebook(False),
                f"作业1_{s.id}_尝试_2027-03-02-10-00-00_a.ipynb": s.notebook(False),
                f"作业1_{s.id}_尝试_2027-03-02-10-00-00.txt": "Name",
            },
        ),
        "chaoxing": (lambda s: {f"{s.id}-{s.name}.zip": create_zip({"作业.ipynb": s.notebook(False)}, GbkName)},),
    },
)


def nest_archives(depth, files):
    return nest_archives(depth - 1, {"a.zip": create_zip(files)}) if depth else files


register_examples(
    "unreadable",
    lambda s, file: {f"{s.id}{file[0]}": file[1](s)},
    {
        "empty": ((".ipynb", lambda s: b""), "文件是空的"),
        "cut_off": ((".ipynb", lambda s: encode_content(s.nb)[:3000]), "不完整"),
        "html": ((".html", lambda s: "<!doctype html>"), "导出"),
        "pdf_renamed": ((".ipynb", lambda s: b"%PDF-1.7"), "导出"),
        "another_lesson": (
            (
                ".ipynb",
                lambda s: (other := Simulator(s.course, "02-gain-ratio")).create_notebook(other.get_correct_answers()),
            ),
            "这是 02-gain-ratio",
        ),
        "unrelated": (
            (".ipynb", lambda s: {"cells": [{"cell_type": "code", "source": "import numpy as np"}]}),
            "不是本课程",
        ),
        "rar": ((".rar", lambda s: b"Rar!\x1a\x07"), "只能打开 zip"),
        "damaged_zip": ((".zip", lambda s: create_zip({"a.ipynb": s.nb})[:500]), "损坏"),
        "zip_without_notebook": ((".zip", lambda s: create_zip({"a.txt": "hello"})), "请学生交 .ipynb"),
        "nested_too_deep": ((".zip", lambda s: create_zip(nest_archives(5, {"a.ipynb": s.nb}))), "嵌套"),
        "too_many_entries": ((".zip", lambda s: create_zip({str(n): "" for n in range(20_001)})), "20,000 个文件"),
        "too_big": ((".ipynb", lambda s: b" " * (100 * 2**20 + 1)), "超过 100 MB"),
        "too_many_cells": ((".ipynb", lambda s: {"cells": [{}] * 2001}), "2,000 个"),
        "json_nested_without_end": ((".ipynb", lambda s: '{"cells":' + "[" * 100_000), "已损坏"),
    },
    "unreadable",
)


# Identity


@example("missing")
def nothing_submitted(s):
    return {"notes.txt": "not a submission"}


@example("review", note="分不清哪一份")
def two_attempts_at_the_same_moment(s):
    return {f"{s.id}/a.ipynb": s.create_wrong_notebook(), f"{s.id}/a (1).ipynb": s.nb}


@example()
def a_newer_scratch_notebook(s):
    scratch = {"cells": [{"cell_type": "code", "source": "def entropy(y): return 0"}]}
    return {f"{s.id}/a.ipynb": s.nb, f"{s.id}/Untitled.ipynb": (scratch, 9)}


@example("review", note="最终版.rar")
def a_newer_rar(s):
    return {f"{s.id}/a.ipynb": s.nb, f"{s.id}/最终版.rar": (b"Rar!\x1a\x07", 9)}


@example("missing", unidentified=1)
def one_of_two_students_with_one_name(s):
    s.name = "模拟同名"
    return {"模拟同名.ipynb": s.notebook(False)}


@example("review", unidentified=1)
def the_namesake_who_gave_an_id(s):
    s.name = "模拟同名"
    return {"模拟同名 (1).ipynb": s.notebook()}


@example("missing", unidentified=1)
def file_name_and_notebook_disagree(s):
    s.nb["cells"][1]["source"] = '学号 = "0027900"'
    return {f"{s.id}.ipynb": s.nb}


@example("review", note="不同的人都写了学号")
def someone_else_claims_the_id(s):
    return {
        "x.ipynb": s.nb,
        "y.ipynb": (s.simulator.create_notebook({"entropy": "def entropy(y): return 1"}, s.id, "路人"), 9),
    }


@example("review", note="不在名单上")
def not_on_the_roster(s): ...


@example()
def name_like_a_formula(s):
    s.name = '=1+1,"<b>'
    s.nb = s.notebook()


@pytest.fixture(scope="module")
def graded(released, simulator, tmp_path_factory):
    return EXAMPLES.grade_class(released, simulator, tmp_path_factory.mktemp("class"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(graded, name):
    EXAMPLES.verify_example(graded, name)


def test_every_file_is_accounted_for(graded):
    course, _, files = graded
    listed = [row["hand_in"] for row in read_csv(course.get_reports_directory(LESSON) / "files.csv")]
    assert not [name for name in files if not any(entry.startswith(name) for entry in listed)]


def test_a_name_stays_text(graded):
    course, students, _ = graded
    assert read_grades(course)[students["name_like_a_formula"].id]["name"] == "'=1+1,\"<b>"
