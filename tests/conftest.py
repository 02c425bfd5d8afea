import contextlib
import functools
import gc
import os
import shutil
import signal
import subprocess
from types import SimpleNamespace

import pytest
from fork_server import ForkServer

from autograder.commands.init import init_course
from autograder.commands.release import release_assignment
from autograder.sandbox.host import pool
from autograder.simulation import Simulator
from autograder.startup import GC_THRESHOLD
from support import BIN, LESSON, copy_course, write_file

os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
os.environ["LANGUAGE"] = "en"  # tests match English messages
gc.set_threshold(GC_THRESHOLD)  # as in a command
# A shell starts background jobs with SIGINT ignored, which would disable the timeout of `check`.
signal.signal(signal.SIGINT, signal.default_int_handler)
KERNEL_MODULES = ("ipykernel.kernelapp", "ipykernel.debugger", "pandas", "matplotlib.figure")
KERNEL_ENVIRONMENT = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}


@pytest.fixture(scope="session")
def get_fork_server():
    """A function of (module names, variables) that starts a server at its first call with those arguments."""
    with contextlib.ExitStack() as cleanup:

        @functools.cache
        def get_fork_server(module_names, variables):
            return cleanup.enter_context(contextlib.closing(ForkServer(module_names, dict(variables))))

        yield get_fork_server


@pytest.fixture(scope="session", autouse=True)
def forked_workers(get_fork_server):
    def start_worker(command, **options):
        if not pool.CAN_FORK or "XIGUA_NO_FORK_SERVER" in os.environ:
            return subprocess.Popen(command, **options)
        server = get_fork_server(("autograder.sandbox.child.worker",), tuple(pool.build_worker_environment().items()))
        return server.start_process(command, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "subprocess", SimpleNamespace(Popen=start_worker, PIPE=subprocess.PIPE))
        yield


@pytest.fixture
def forked_kernels(get_fork_server, monkeypatch):
    """The server holds none of this project's modules, and has the backend that a kernel would choose."""
    variables = tuple(KERNEL_ENVIRONMENT.items())
    monkeypatch.setattr("jupyter_client.launcher.Popen", get_fork_server(KERNEL_MODULES, variables).start_process)


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A course directory with the first lesson released. Copy it before changing it."""
    course = init_course(tmp_path_factory.mktemp("released") / "course")
    course.seed_path.write_text("tests")
    for lesson in course.list_lessons()[2:]:  # so that copies are quick
        shutil.rmtree(course.get_source_directory(lesson))
        shutil.rmtree(course.get_release_directory(lesson))
        (course.root / "course" / f"{lesson}.md").unlink()
    release_assignment(course, LESSON)
    return course


@pytest.fixture(scope="session")
def share_cases(tmp_path_factory):
    """A function that gives a course a common seed and cache of hidden cases, which all workers share."""
    base_directory = tmp_path_factory.getbasetemp()
    directory = (base_directory.parent if "PYTEST_XDIST_WORKER" in os.environ else base_directory) / "cases"
    directory.mkdir(exist_ok=True)

    def share_cases(course):
        write_file(course.seed_path, "seed-0")
        course.cases_directory.parent.mkdir(parents=True, exist_ok=True)
        course.cases_directory.symlink_to(directory)
        return course

    return share_cases


@pytest.fixture
def course(released, tmp_path):
    return copy_course(released, tmp_path / "课程 2027")


@pytest.fixture(scope="session")
def simulator(released):
    return Simulator(released, LESSON)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keeps a file's tests on one worker, as they share graded classes."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    gc.freeze()  # or every full collection would traverse the imported modules
