"""Times shell commands, and prints Markdown tables."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def get_busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def time_commands(directory: Path, *commands: str) -> Cost:
    """Runs shell commands side by side."""
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    wall, cpu, memory = time.perf_counter(), get_busy_seconds(), 0
    with tempfile.TemporaryFile() as log:
        options = {"shell": True, "cwd": directory, "env": environment, "stdout": subprocess.DEVNULL, "stderr": log}
        for process in [subprocess.Popen(command, **options) for command in commands]:
            while process.poll() is None:
                with contextlib.suppress(psutil.Error):
                    shell = psutil.Process(process.pid)
                    memory = max(memory, *(p.memory_info().rss for p in (shell, *shell.children()[:1])))
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.5)
            if process.returncode:
                log.seek(0)
                raise SystemExit(f"{log.read().decode(errors='replace')[-4000:]}\n{process.args} failed in {directory}")
    return Cost(time.perf_counter() - wall, get_busy_seconds() - cpu, memory / 2**20)


def time_call(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
