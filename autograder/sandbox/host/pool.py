"""Starts the warm worker and gets children from it. Without fork, each child is a new interpreter."""

import collections
import contextlib
import importlib.util
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import psutil

import helpers
from autograder import limits
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.file_names import exceeds_path_limit, is_valid_on_windows
from autograder.sandbox.host.connection import ChildTerminatedError, Connection
from autograder.sandbox.host.self_test import find_sandbox_violation
from autograder.sandbox.host.support import check_sandbox_support, format_refusal
from autograder.sandbox.host.wakeup import WakeupPipe

# The teacher's other variables may hold tokens. The last two lines are what Python and its libraries need on Windows.
INHERITED_VARIABLE = re.compile(
    r"HOME|PATH|PYTHON.*|LD_LIBRARY_PATH|OPENBLAS_.*|XDG_CACHE_HOME|MPLCONFIGDIR"
    r"|USERPROFILE|USERNAME|HOMEDRIVE|HOMEPATH|APPDATA|LOCALAPPDATA|PROGRAMDATA|TEMP|TMP"
    r"|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|PROCESSOR_.*|NUMBER_OF_PROCESSORS"
)
FIXED_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
# Windows has no fork, and macOS's system libraries are not safe to use after one.
CAN_FORK = sys.platform == "linux"
# Without fork, this many interpreters import their libraries ahead of need. Each takes about 150 MB.
SPARE_PROCESS_COUNT = min(os.cpu_count() or 1, 4)


class WorkerPool:
    """Call `configure_session` before asking for a child."""

    def __init__(self, course_root: Path, confined: bool = True) -> None:
        if confined and (reason := check_sandbox_support()):
            raise XiguaError(format_refusal(reason, course_root))
        self._temp_root = Path(tempfile.mkdtemp(prefix="xigua-")).resolve()
        self._course_root, self._confined = course_root, confined
        self._setup: str | None = None
        self._lock, self._start_lock = threading.Lock(), threading.Lock()
        self._needs_self_test = confined
        self._spare_processes: collections.deque[subprocess.Popen[bytes]] = collections.deque()
        self._is_started = False

    def start_workers(self) -> None:
        """Optional, before `configure_session`. Otherwise they start when the first child is needed."""
        if CAN_FORK:
            self._control, worker_socket = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with worker_socket:
                self._worker_descriptor = worker_socket.fileno()
                self._worker = self._start_process(pass_fds=[self._worker_descriptor])
        else:
            self._spare_processes.extend(self._start_process() for _index in range(SPARE_PROCESS_COUNT))
        self._is_started = True

    def configure_session(self, setup: str | None) -> None:
        """`setup` is a lesson's setup code, or None for an ordinary nbgrader assignment."""
        self._setup = setup
        if self._is_started:
            self._send_settings()

    def _send_settings(self) -> None:
        setup = self._setup
        if CAN_FORK:
            libraries = map(importlib.util.find_spec, ("scipy", "sklearn") if setup is not None else ())
            secrets = [str(self._course_root), *helpers.__path__]
            secrets += [str(Path(spec.origin).parent) for spec in libraries if spec and spec.origin]
            settings = {"temp_directory": str(self._temp_root), "secrets": secrets, "control": self._worker_descriptor}
            _send_message(self._worker, settings | {"setup": setup, "confined": self._confined})
        for process in self._spare_processes:
            _send_message(process, {"setup": setup})

    def close(self) -> None:
        has_worker = CAN_FORK and self._is_started
        for process in [self._worker] if has_worker else self._spare_processes:
            process.kill()
            process.communicate()
        if has_worker:
            self._control.close()
        _remove_directory(self._temp_root)

    @contextlib.contextmanager
    def start_child(self, files: Mapping[str, Path] | None = None) -> Iterator[Connection]:
        """A fresh child in a new temporary directory that holds copies of `files`."""
        with self._start_lock:
            if not self._is_started:
                self.start_workers()
                self._send_settings()
            if self._needs_self_test:
                with self._start_child({}) as child:
                    if reason := find_sandbox_violation(child, self._course_root, self._temp_root):
                        raise XiguaError(format_refusal(reason, self._course_root))
                self._needs_self_test = False
        with self._start_child(files or {}) as child:
            yield child

    @contextlib.contextmanager
    def _start_child(self, files: Mapping[str, Path]) -> Iterator[Connection]:
        with contextlib.ExitStack() as cleanup:
            temp_directory = Path(tempfile.mkdtemp(dir=self._temp_root))
            cleanup.callback(_remove_directory, temp_directory)
            _copy_files(files, temp_directory)
            try:
                child = self._fork_child(temp_directory) if CAN_FORK else self._spawn_child(temp_directory, cleanup)
                cleanup.callback(child.close)
                child.set_cpu_timeout(limits.WALL_SECONDS)
                child.receive()
            except (ChildTerminatedError, ConnectionError, ValueError, psutil.Error) as error:
                message = _("The process that runs student code did not start; its error is above.")
                raise XiguaError(message) from error
            yield child

    def _fork_child(self, temp_directory: Path) -> Connection:
        (child_read, host_write), (host_read, child_write) = os.pipe(), os.pipe()
        wakeup_read, wakeup_write = os.pipe()
        child_descriptors = [child_read, child_write, wakeup_write]
        try:
            with self._lock:
                socket.send_fds(self._control, [os.fsencode(temp_directory)], child_descriptors)
                pid = int(self._control.recv(32))
        finally:
            for descriptor in child_descriptors:
                os.close(descriptor)
        requests, replies = os.fdopen(host_write, "wb"), os.fdopen(host_read, "rb")
        return Connection(pid, requests, replies, self._confined, WakeupPipe(wakeup_read, host_read))

    def _spawn_child(self, temp_directory: Path, cleanup: contextlib.ExitStack) -> Connection:
        """Takes the oldest spare interpreter, and starts its replacement."""
        with self._lock:
            self._spare_processes.append(replacement := self._start_process())
            _send_message(replacement, {"setup": self._setup})
            process = self._spare_processes.popleft()
        cleanup.callback(process.wait)
        _send_message(process, {"temp_directory": str(temp_directory), "host_pid": os.getpid()})
        assert process.stdin and process.stdout
        return Connection(process.pid, process.stdin, process.stdout, confined=False)

    def _start_process(self, **options: Any) -> "subprocess.Popen[bytes]":
        if not CAN_FORK:  # a process group of its own, which the terminal's Ctrl+C does not reach
            options |= {"start_new_session": True, "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "autograder.sandbox.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._temp_root,
            env=build_worker_environment() | {"IPYTHONDIR": str(self._temp_root)},
            **options,
        )


def build_worker_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if INHERITED_VARIABLE.fullmatch(name)} | FIXED_VARIABLES


def _send_message(process: "subprocess.Popen[bytes]", message: dict[str, Any]) -> None:
    assert process.stdin
    with contextlib.suppress(OSError):  # `process` has exited, which `_start_child` reports
        process.stdin.write(json.dumps(message).encode() + b"\n")
        process.stdin.flush()


def _copy_files(files: Mapping[str, Path], directory: Path) -> None:
    """Students choose the names. Where a file and a directory have the same name, the later entry is kept."""
    for name, path in reversed(list(files.items())):
        if sys.platform == "win32" and not _is_creatable_on_windows(directory, name):
            continue
        if (target := Path(os.path.normpath(directory / name))).is_relative_to(directory):
            with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)


def _is_creatable_on_windows(directory: Path, name: str) -> bool:
    """Windows raises PermissionError, not IsADirectoryError, for a file that has a directory's name."""
    path = directory / name
    return all(map(is_valid_on_windows, name.split("/"))) and not exceeds_path_limit(path) and not path.is_dir()


def _remove_directory(directory: Path) -> None:
    with contextlib.suppress(RecursionError):  # very deeply nested directories
        shutil.rmtree(directory, ignore_errors=True)
