"""The child's side of the sandbox's self-test."""

import contextlib
import importlib
import socket
import sys
from pathlib import Path

# Small modules of the standard library, NumPy, pandas and the kit.
REQUIRED_MODULES = ("colorsys", "numpy.version", "pandas.api.indexers", "melon.node")


def run_self_test(secret_files: list[str], course_root: str, outside_directory: str, port: int) -> dict[str, str]:
    """Kind of violation -> detail. Empty if the confinement works."""
    violations = {}
    try:
        for name in REQUIRED_MODULES:
            sys.modules.pop(name, None)  # so that its file is read again
            importlib.import_module(name)
    except (ImportError, OSError) as error:
        violations["import"] = str(error)
    for path in secret_files:
        with contextlib.suppress(OSError):
            Path(path).read_bytes()
            violations["read"] = path
    with contextlib.suppress(OSError):
        for course_path in Path(course_root).iterdir():
            with contextlib.suppress(OSError):
                course_path.read_bytes()
                violations["read"] = str(course_path)
    with contextlib.suppress(OSError):
        Path(outside_directory, "written").write_text("")
        violations["write"] = outside_directory
    with contextlib.suppress(OSError), socket.socket() as client:
        violations["socket"] = ""
        if port:
            client.connect(("127.0.0.1", port))
    return violations
