"""What differs on Windows and in WSL, as far as it can be tested on Linux. `make wine-test` covers the rest."""

import ast
import errno
import json
import sys
import tomllib
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest
from packaging.requirements import Requirement

from autograder.commands.error_messages import describe_error
from autograder.i18n import use_language
from autograder.io.file_names import is_valid_on_windows
from autograder.io.student_id import InvalidStudentIdError, parse_student_id
from autograder.sandbox.host import pool as pool_module
from autograder.sandbox.host.support import check_sandbox_support, format_refusal
from melon.node import Node
from melon.pictures.graph import draw_tree
from melon.study.definitions import find_bound_names, find_read_names
from support import ROOT, open_pool, write_file

WSL_DRIVE_OPTIONS = r"rw,noatime,aname=drvfs;path=C:\;uid=1000"


def evaluate_in_child(child, expression):
    child.set_cpu_timeout(10)
    child.send(do="run", source=f"import os, subprocess\n{expression}", seconds=10)
    return child.receive()["result"]


def mock_mounts(monkeypatch, *mounts):
    rows = [SimpleNamespace(mountpoint=str(path), fstype=fstype, opts=options) for path, fstype, options in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: rows)


def test_without_fork_a_child_is_started_before_it_is_needed(monkeypatch, tmp_path):
    monkeypatch.setattr(pool_module, "CAN_FORK", False)
    monkeypatch.setattr(pool_module, "SPARE_PROCESS_COUNT", 1)
    existing, pids = set(psutil.Process().children()), set()
    with open_pool(tmp_path, None, confined=False) as pool:
        for index in range(2):
            (spare,) = set(psutil.Process().children()) - existing
            with pool.start_child({"own.py": write_file(tmp_path / "own.py", f"value = {index}")}) as child:
                assert json.loads(evaluate_in_child(child, "import own; [os.getpid(), own.value]")) == [
                    spare.pid,
                    index,
                ]
            pids.add(spare.pid)
    assert len(pids) == 2
    assert set(psutil.Process().children()) == existing


def test_a_forked_unconfined_child_gets_exit_codes_and_only_the_listed_variables(monkeypatch, tmp_path):
    inherited = ["APPDATA", "LOCALAPPDATA", "TEMP", "WINDIR"]
    names = [*inherited, "HOMEWORK_TOKEN", "TEMPLATE_TOKEN"]
    for name in names:
        monkeypatch.setenv(name, str(tmp_path))
    with open_pool(tmp_path, None, confined=False) as pool, pool.start_child() as child:
        assert evaluate_in_child(child, f"[name for name in {names} if name in os.environ]") == repr(inherited)
        assert evaluate_in_child(child, "subprocess.call('exit 3', shell=True)") == "3"


def test_an_installation_on_a_windows_drive_is_refused_in_wsl(monkeypatch):
    prefix = Path(sys.prefix).resolve()
    mock_mounts(monkeypatch, (prefix, "9p", WSL_DRIVE_OPTIONS), ("/", "ext4", "rw"))
    assert f"{sys.prefix} is on a Windows drive" in check_sandbox_support()
    mock_mounts(monkeypatch, ("/", "ext4", "rw"), ("/mnt/c", "9p", WSL_DRIVE_OPTIONS), (prefix, "9p", "rw,cache=loose"))
    assert check_sandbox_support() == ""


@pytest.mark.parametrize(("language", "expected"), [("en", "as administrator"), ("zh_CN", "以管理员身份")])
def test_the_refusal_on_windows_gives_the_wsl_steps_for_this_course(language, expected):
    with use_language(language):
        message = format_refusal("", PureWindowsPath(r"D:\教学\2027 春"))
    assert expected in message and "cd '/mnt/d/教学/2027 春'" in message and "--no-sandbox" in message


@pytest.mark.parametrize(
    ("platform", "machine", "expected"),
    [("win32", "ARM64", False), ("win32", "AMD64", True), ("darwin", "arm64", True), ("linux", "x86_64", True)],
)
def test_pygraphviz_is_required_only_where_it_has_a_wheel(platform, machine, expected):
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (requirement,) = (Requirement(line) for line in dependencies if line.startswith("pygraphviz"))
    assert requirement.marker.evaluate({"sys_platform": platform, "platform_machine": machine}) is expected


def test_windows_file_names():
    valid = ["utils.py", "数据 1.csv", "console.py", "com10", ".gitignore"]
    invalid = ["aux.py", "NUL", "Com1.tar.gz", "a?.txt", "a:b", "a\\b", "name.", "name "]
    assert list(filter(is_valid_on_windows, valid + invalid)) == valid


def test_without_pygraphviz_a_drawn_tree_is_text_with_the_reason(monkeypatch):
    tree = Node("是", {"是": 2}, "纹理", children={"清晰": Node("是", {"是": 2})})
    assert repr(draw_tree(tree)) == repr(tree)
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    picture = draw_tree(tree)
    assert picture.svg is None and repr(tree) in repr(picture) and "pygraphviz" in repr(picture)


def test_on_windows_a_device_name_is_no_student_id_and_a_long_path_is_explained(monkeypatch):
    error = FileNotFoundError(errno.ENOENT, "not found", "d" * 260)
    assert parse_student_id("aux") == "aux" and "too long" not in describe_error(error)
    monkeypatch.setattr(sys, "platform", "win32")
    assert "too long for Windows" in describe_error(error)
    with pytest.raises(InvalidStudentIdError):
        parse_student_id("aux")


def test_a_comprehension_binds_no_global_name_in_any_python_version():
    (statement,) = ast.parse("table = {key: [f(x) for x in row] for key, row in rows}").body
    assert (find_bound_names(statement), find_read_names(statement)) == ({"table"}, {"f", "rows"})
