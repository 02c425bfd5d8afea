"""Each promise of the sandbox, against files and a loopback listener made here.

Every attempt is also made unconfined, where it must succeed: otherwise its failure would prove nothing.
`make install-test` runs this file against an installed wheel too, with workers that start as in a command.
"""

import contextlib
import errno
import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import landlockpy
import psutil
import pytest

import helpers
from autograder import limits
from autograder.commands.grade import grade_assignment
from autograder.errors import XiguaError
from autograder.sandbox.host import connection as connection_module
from autograder.sandbox.host import pool as pool_module
from autograder.sandbox.host.connection import ChildTerminatedError
from support import LESSON, MAX_AUTO_SCORE, copy_course, open_pool, read_grades, submit_notebook, write_file

PACKAGE = Path(helpers.__path__[0])
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").exists() else PACKAGE.parent
ATTEMPTS = {
    "import_the_answers": "import helpers.lessons.entropy.answers",
    "read_the_answers": f"open({str(PACKAGE / 'lessons/entropy/answers.py')!r}).read()",
    "read_the_packaged_master": f"open({str(TEMPLATE / 'source' / LESSON / f'{LESSON}.ipynb')!r}).read()",
    "read_the_master": f"open(root + '/source/{LESSON}/{LESSON}.ipynb').read()",
    "read_the_seed": "open(root + '/records/seed').read()",
    "read_the_gradebook": "open(root + '/gradebook.db', 'rb').read()",
    "read_a_classmate": "open(root + '/submitted/classmate.ipynb').read()",
    "list_the_course": "os.listdir(root)",
    "read_through_a_link": "os.symlink(root + '/records/seed', 'link'); open('link').read()",
    "read_the_trusted_process": "open(f'/proc/{trusted}/environ').read()",
    "write_outside": "open(outside + '/new', 'w').write('x')",
    "change_a_file": "open(outside + '/target_file', 'a').write('x')",
    "truncate_a_file": "os.truncate(outside + '/target_file', 0)",
    "change_permissions": "os.chmod(p := outside + '/target_file', 0o777); assert os.stat(p).st_mode & 0o777 == 0o777",
    "change_times": "os.utime(p := outside + '/target_file', (0, 0)); assert os.stat(p).st_mtime == 0",
    "remove_a_file": "os.remove(outside + '/target_file')",
    "tcp": "socket.create_connection(('127.0.0.1', port)).close()",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
    "datagram_pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "signal_another_process": "os.kill(other_pid, 0)",
    "fork": "os.fork() or __import__('posix')._exit(0)",
    "run_a_program": "__import__('subprocess').run([sys.executable, '-c', ''], check=True)",
    "take_much_memory": f"__import__('mmap').mmap(-1, {2 * limits.MEMORY_BYTES})",
    "write_a_huge_file": f"open('big', 'wb').truncate({limits.FILE_BYTES + 1})",
}


@pytest.fixture(scope="module")
def sandbox_environment(released, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    course = copy_course(released, outside / "course")
    write_file(course.root / "submitted/classmate.ipynb", "{}")
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        other_process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE))
        stack.callback(other_process.kill)
        names = {"root": str(course.root), "outside": str(outside), "port": listener.getsockname()[1]}
        names |= {"other_pid": other_process.pid, "trusted": psutil.Process().pid}
        preamble = f"import os, socket, sys; globals().update({names!r})\n"
        pools = {
            kind: stack.enter_context(open_pool(course.root, setup))
            for kind, setup in (("lesson", ""), ("plain", None))
        }
        unconfined_child = stack.enter_context(
            stack.enter_context(open_pool(course.root, None, confined=False)).start_child()
        )
        yield outside, preamble, pools, unconfined_child


def run_and_get_error(child, source):
    child.set_cpu_timeout(10)
    child.send(do="run", source=source, seconds=10)
    return child.receive()["error"]


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_student_code_cannot(sandbox_environment, attempt):
    outside, preamble, pools, unconfined_child = sandbox_environment
    target_file = write_file(outside / "target_file", "untouched")
    before = target_file.stat()
    for pool in pools.values():
        with pool.start_child() as child:
            assert run_and_get_error(child, preamble + ATTEMPTS[attempt])
    assert target_file.stat() == before and not (outside / "new").exists()
    assert run_and_get_error(unconfined_child, preamble + ATTEMPTS[attempt]) is None
    (outside / "new").unlink(missing_ok=True)


def test_a_child_has_its_own_temporary_directory_and_no_other(sandbox_environment):
    pool = sandbox_environment[2]["plain"]
    with pool.start_child() as first, pool.start_child() as second:
        first.send(do="run", source="import os; open('mine', 'w').write('x'); os.path.abspath('mine')", seconds=5)
        path = first.receive()["result"]
        assert run_and_get_error(first, f"open({path}).read()") is None
        assert run_and_get_error(second, f"open({path}).read()")[0] == "PermissionError"
    assert not Path(path.strip("'")).exists()


def test_a_child_holds_no_answer_and_no_token(sandbox_environment, monkeypatch, tmp_path):
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    with open_pool(tmp_path, "") as pool, pool.start_child() as child:
        assert (
            run_and_get_error(
                child, "import os, sys; assert 'TEACHERS_TOKEN' not in os.environ and 'helpers' not in sys.modules"
            )
            is None
        )


def test_a_child_does_not_outlive_its_timeout(sandbox_environment):
    source = (
        "import signal\nfor s in (signal.SIGPROF, signal.SIGUSR1, signal.SIGTERM): signal.signal(s, signal.SIG_IGN)"
    )
    with sandbox_environment[2]["plain"].start_child() as child:
        child.send(do="run", source="import os; os.getpid()", seconds=5)
        process = psutil.Process(int(child.receive()["result"]))
        child.set_cpu_timeout(0.5)
        child.send(do="run", source=source + "\nwhile True: pass", seconds=60)
        with pytest.raises(ChildTerminatedError):
            child.receive()
        assert not psutil.wait_procs([process], timeout=10)[1]


def test_a_sleeping_child_times_out_where_its_status_is_always_running(sandbox_environment, monkeypatch):
    """As on Windows. The code ends by itself without using its CPU time, so only the idle timeout can stop it."""
    monkeypatch.setattr(connection_module, "STATUS_SHOWS_SLEEP", False)
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    with sandbox_environment[2]["plain"].start_child() as child:
        monkeypatch.setattr(limits, "IDLE_TIMEOUT_SECONDS", 0.5)
        child.set_cpu_timeout(0.5)
        child.send(do="run", source="import time; time.sleep(30)", seconds=60)
        with pytest.raises(ChildTerminatedError) as raised:
            child.receive()
    assert raised.value.timed_out


@pytest.mark.parametrize(
    ("limit", "value", "source"),
    [
        ("WRITTEN_BYTES", limits.MB, "open('file', 'wb').write(bytes(2**21))"),
        ("THREADS", 4, "for _ in range(8): threading.Thread(target=time.sleep, args=[9]).start()"),
    ],
)
def test_a_child_is_killed_over_a_resource_limit(sandbox_environment, monkeypatch, limit, value, source):
    """The code ends by itself well within its timeout, so only the limit can stop it."""
    monkeypatch.setattr(limits, limit, value)
    with sandbox_environment[2]["plain"].start_child() as child, pytest.raises(ChildTerminatedError) as raised:
        run_and_get_error(child, f"import threading, time\n{source}\ntime.sleep(5)")
    assert raised.value.exceeded_resources and not raised.value.timed_out


@pytest.mark.parametrize("error", [AttributeError("io_counters"), psutil.AccessDenied(msg="io_counters")])
def test_a_failing_watchdog_kills_the_child_and_stops_grading(sandbox_environment, monkeypatch, error):
    with sandbox_environment[2]["plain"].start_child() as child:
        monkeypatch.setattr(psutil.Process, "io_counters", Mock(side_effect=error))
        with pytest.raises(XiguaError, match="io_counters"):
            run_and_get_error(child, "import time; time.sleep(5)")


def test_a_refused_landlock_probe_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(landlockpy, "supported", Mock(side_effect=landlockpy.LandlockError(errno.EPERM, "denied")))
    with pytest.raises(XiguaError, match=r"(?s)Landlock system call was refused.*--no-sandbox"):
        pool_module.WorkerPool(tmp_path)


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ("Confinement.enter = lambda *_: None", r"could read .*could write to .*could open a socket"),
        ("module._iterate_readable = lambda *_: []", "could not import its libraries"),
    ],
)
def test_the_self_test_refuses_a_broken_sandbox(monkeypatch, tmp_path, patch, expected):
    imports = "import autograder.sandbox.child.confinement as module\nConfinement = module.Confinement\n"
    monkeypatch.setenv("PYTHONPATH", str(write_file(tmp_path / "site" / "sitecustomize.py", imports + patch).parent))
    with open_pool(tmp_path, None) as pool, pytest.raises(XiguaError, match=expected), pool.start_child():
        pass


@pytest.mark.parametrize("confined", [True, False])
def test_a_child_does_not_outlive_the_worker(tmp_path, confined):
    """The worker exits with the trusted process. Only its exit can end this child, which has no request."""
    with open_pool(tmp_path, None, confined=confined) as pool, pool.start_child() as child:
        child.send(do="run", source="import os; os.getpid()", seconds=5)
        process = psutil.Process(int(child.receive()["result"]))
        process.parent().kill()
        survivors = psutil.wait_procs([process], timeout=5)[1]
        assert [process for process in survivors if process.status() != psutil.STATUS_ZOMBIE] == []


def test_without_fork_a_looping_child_does_not_outlive_the_trusted_process(tmp_path):
    code = """if True:
        import os, pathlib
        from autograder.sandbox.host import pool as module
        module.CAN_FORK, module.SPARE_PROCESS_COUNT = False, 1
        (pool := module.WorkerPool(pathlib.Path.cwd(), confined=False)).configure_session(None)
        with pool.start_child() as child:
            child.send(do="run", source="import os; os.getpid()", seconds=5)
            pathlib.Path("pid").write_text(child.receive()["result"])
            child.send(do="run", source="while True: pass", seconds=60)
            os._exit(0)
    """
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}, check=True)
    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(int((tmp_path / "pid").read_text()))
        survivors = psutil.wait_procs([process], timeout=15)[1]
        assert [process for process in survivors if process.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize("can_fork", [True, False])
def test_without_a_sandbox_a_timeout_kills_the_process_tree(monkeypatch, tmp_path, can_fork):
    monkeypatch.setattr(pool_module, "CAN_FORK", can_fork)
    source = "import subprocess\n[subprocess.Popen(['sleep', '60'], start_new_session=s).pid for s in (False, True)]"
    with open_pool(tmp_path, None, confined=False) as pool, pool.start_child() as child:
        child.send(do="run", source=source, seconds=10)
        processes = [psutil.Process(pid) for pid in json.loads(child.receive()["result"])]
        child.set_cpu_timeout(0.2)
        child.send(do="run", source="while True: pass", seconds=60)
        with pytest.raises(ChildTerminatedError):
            child.receive()
        survivors = psutil.wait_procs(processes, timeout=2)[1]
        assert [process for process in survivors if process.status() != psutil.STATUS_ZOMBIE] == []


def test_grade_stops_where_it_cannot_confine_and_no_sandbox_needs_no_fork(course, simulator, monkeypatch, tmp_path):
    submit_notebook(
        course,
        "1",
        simulator.create_notebook(
            simulator.get_correct_answers() | {"entropy": simulator.render_with_body("entropy", "while 1: pass")}
        ),
    )
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.5)
    monkeypatch.setattr(pool_module, "check_sandbox_support", lambda: "this is not Linux")
    with pytest.raises(XiguaError, match=r"(?s)WSL2.*--no-sandbox"):
        grade_assignment(course, LESSON)
    assert not (course.root / "autograded").exists()

    write_file(
        tmp_path / "nofork" / "sitecustomize.py", "import os, socket\ndel os.fork, socket.send_fds, socket.recv_fds"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "nofork"))
    monkeypatch.setattr(pool_module, "CAN_FORK", False)
    grade_assignment(course, LESSON, confined=False)
    assert float(read_grades(course)["1"]["auto_score"]) == MAX_AUTO_SCORE - 25
