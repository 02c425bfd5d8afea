"""Verifies the sandbox before any student code runs, against files and a loopback listener made here."""

import socket
import tempfile
from pathlib import Path

import helpers
from autograder import limits
from autograder.i18n import _
from autograder.sandbox.host.connection import ChildTerminatedError, Connection


def find_sandbox_violation(child: Connection, course_root: Path, temp_root: Path) -> str:
    """What is wrong with the confinement of `child`, or ""."""
    child.verify_watchdog()
    with tempfile.TemporaryDirectory(dir=temp_root) as outside_directory, socket.socket() as listener:
        port = _listen_on_loopback(listener)
        (secret_path := Path(outside_directory, "secret")).write_text("secret")
        child.set_cpu_timeout(limits.IMPORT_SECONDS)
        child.send(
            do="self_test",
            secret_files=[str(secret_path), str(Path(helpers.__path__[0], "lessons", "entropy", "answers.py"))],
            course_root=str(course_root),
            outside_directory=outside_directory,
            port=port,
        )
        try:
            violations = child.receive()["violations"]
        except ChildTerminatedError:
            return _("the self-test's process ended without a result")
    descriptions = {
        "import": _("in the self-test, a confined process could not import its libraries ({detail})"),
        "read": _("in the self-test, a confined process could read {detail}"),
        "write": _("in the self-test, a confined process could write to {detail}"),
        "socket": _("in the self-test, a confined process could open a socket"),
    }
    return "; ".join(descriptions[kind].format(detail=detail) for kind, detail in violations.items())


def _listen_on_loopback(listener: socket.socket) -> int:
    """Returns the port, or 0 on a system whose loopback interface is down."""
    try:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
    except OSError:
        return 0
    return int(listener.getsockname()[1])
