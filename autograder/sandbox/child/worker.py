"""The warm worker: loads the libraries once, then forks a child for each request.

It never sees a submission, so no child inherits anything of another student's. Without a control
socket it is itself the one, unconfined child, which needs no fork.
"""

import ctypes
import faulthandler
import gc
import json
import os
import signal
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from os import _exit
from pathlib import Path
from time import sleep
from typing import Any

import psutil

from autograder.sandbox.child.lesson_session import LessonSession
from autograder.sandbox.child.notebook_session import NotebookSession
from autograder.sandbox.child.session import Session

PR_SET_PDEATHSIG = 1
# Long, so that the watchdog still sees a sleeping child use no CPU time.
HOST_POLL_SECONDS = 3


def main() -> None:
    requests, replies = os.dup(0), os.dup(1)
    settings = _read_message(requests)
    null_device = os.open(os.devnull, os.O_RDWR)
    os.dup2(null_device, 0)
    os.dup2(null_device, 1)
    session = NotebookSession() if settings["setup"] is None else LessonSession(settings["setup"])
    if "control" not in settings:
        job = _read_message(requests)  # blocks until a submission needs this process
        threading.Thread(target=_exit_with_host, args=[psutil.Process(job["host_pid"])], daemon=True).start()
        os.write(replies, b"{}\n")
        serve_requests(session, Path(job["temp_directory"]), requests, replies)
    os.close(requests)
    os.close(replies)
    fork_on_request(session, settings)


def _read_message(descriptor: int) -> Any:
    """Unbuffered, so that later messages stay in the pipe."""
    with open(descriptor, "rb", buffering=0, closefd=False) as pipe:
        if not (line := pipe.readline()):  # the trusted process has exited
            _exit(0)
    return json.loads(line)


def _exit_with_host(host: psutil.Process) -> None:
    """Nothing else would end an infinite loop once the trusted process has been killed."""
    while host.is_running():
        sleep(HOST_POLL_SECONDS)
    _exit(1)


def _detach_child(temp_directory: Path) -> None:
    """An unconfined child leads its own process group, and can wait for the processes that it starts."""
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)


def fork_on_request(session: Session, settings: dict[str, Any]) -> None:
    session.warm_up()
    enter_child: Callable[[Path], None] = _detach_child
    if settings["confined"]:
        from autograder.sandbox.child.confinement import Confinement

        enter_child = Confinement(Path(settings["temp_directory"]), [Path(path) for path in settings["secrets"]]).enter
    prctl = ctypes.CDLL(None).prctl
    control = socket.socket(fileno=settings["control"])
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.freeze()  # or each child's first collection would copy the worker's whole heap
    while True:
        directory, pipes, _, _ = socket.recv_fds(control, 4096, 3)
        if not directory:  # the trusted process has gone
            _exit(0)
        if (child := os.fork()) == 0:
            try:
                control.close()
                prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # no watchdog is left once the worker has exited
                temp_directory = Path(os.fsdecode(directory))
                enter_child(temp_directory)
                os.write(pipes[1], b"{}\n")
                serve_requests(session, temp_directory, *pipes)
            except BaseException:
                traceback.print_exc()
            finally:
                _exit(1)
        control.send(str(child).encode())
        for pipe in pipes:
            os.close(pipe)


def serve_requests(
    session: Session, temp_directory: Path, requests: int, replies: int, wakeup: int | None = None
) -> None:
    os.dup2(1, 2)
    os.chdir(temp_directory)
    # As in a kernel, the working directory comes after the standard library and before installed packages.
    package_indexes = (
        index for index, path in enumerate(sys.path) if path.endswith(("site-packages", "dist-packages"))
    )
    sys.path.insert(next(package_indexes, 0), str(temp_directory))
    tempfile.tempdir = None
    os.environ.update(HOME=str(temp_directory), TMPDIR=str(temp_directory))
    # A stack on the reply pipe tells where a child was when it crashed or ran out of time, even inside C.
    faulthandler.enable(replies, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, replies, all_threads=False)
    session.serve_requests(os.fdopen(requests, "rb"), os.fdopen(replies, "wb"), wakeup)
    _exit(0)
