"""Replaces interactive features, such as `!pip` and `plt.show()`, with no-ops."""

import os
import re
import sys
import warnings
from typing import Any

import matplotlib.pyplot as plt
from IPython.utils.text import SList

from autograder.sandbox.child.environment import EnvironmentMonitor
from autograder.sandbox.protocol import EnvironmentCause
from melon.study.quiz import MAGIC_NAME, Quiz, check_quiz

# Shell commands that later code cannot depend on, given that a missing package is detected when it is used.
HARMLESS_COMMAND = re.compile(r"[^>;&|]*\b(pip3?|conda|mamba)\b[^>;&|]*|\s*(ls|dir|pwd|echo|cat|head)\b[^>;&|]*")


def do_nothing(*_: Any, **__: Any) -> None: ...


def install_shell_stubs(shell: Any, monitor: EnvironmentMonitor) -> None:
    def skip_command(command: str) -> None:
        if not HARMLESS_COMMAND.fullmatch(command):
            monitor.record_cause(EnvironmentCause.DENIED)

    def skip_captured_command(*_: Any, **__: Any) -> SList:
        monitor.record_cause(EnvironmentCause.DENIED)
        return SList()

    vars(shell).update(system=skip_command, getoutput=skip_captured_command)
    shell.magics_manager.magics["line"].update(dict.fromkeys(["pip", "conda", "mamba"], do_nothing))


def install_lesson_stubs(shell: Any) -> None:
    def run_quiz(_line: str, cell_body: str) -> None:
        """Only for the checks that `cell_body` calls, so the expected answer is arbitrary."""
        check_quiz(Quiz(answer=0, tolerance=0, solution=""), cell_body, shell.user_ns)

    warnings.simplefilter("ignore")
    vars(plt).update(show=lambda *_, **__: plt.close("all"), pause=do_nothing)
    vars(shell).update(enable_matplotlib=do_nothing)
    shell.magics_manager.magics["line"].update(dict.fromkeys(["matplotlib", "reset", "timeit"], do_nothing))
    shell.magics_manager.magics["cell"].update({"timeit": do_nothing, MAGIC_NAME: run_quiz})
    shell.user_ns["__builtins__"]["display"] = do_nothing
    vars(os)["_exit"] = sys.exit  # so that feedback can give the line
