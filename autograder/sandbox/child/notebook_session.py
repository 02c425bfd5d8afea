"""Runs an ordinary nbgrader notebook cell by cell, as a kernel would."""

import ast
import builtins
import contextlib
import io
import os
import signal
import sys
from collections.abc import Callable, Collection
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np
from IPython.core.displaypub import CapturingDisplayPublisher

from autograder import limits
from autograder.sandbox.child.cell_compiler import CellCompiler
from autograder.sandbox.child.imports import install_import_hook
from autograder.sandbox.child.operand_guard import GUARD_NAME, OperandGuard, create_guard
from autograder.sandbox.child.session import Session
from autograder.sandbox.child.stubs import do_nothing, install_shell_stubs
from melon.checking.calling import BoundedOutputBuffer

TEST_FILENAME = "<test>"


class OutputRouter(io.TextIOBase):
    """Keeps all output, and a separate copy of the parts for which `is_teacher_output` holds."""

    encoding = "utf-8"

    def __init__(self, is_teacher_output: Callable[[FrameType], bool]) -> None:
        self.all_output = BoundedOutputBuffer(limits.OUTPUT_CHARACTERS)
        self.teacher_output = BoundedOutputBuffer(limits.OUTPUT_CHARACTERS)
        self.is_teacher_output = is_teacher_output

    def write(self, text: str) -> int:
        if self.is_teacher_output(sys._getframe(1)):
            self.teacher_output.write(text)
        return self.all_output.write(text)

    def pop_text(self) -> tuple[str, str]:
        texts = self.all_output.text, self.teacher_output.text
        self.all_output.text = self.teacher_output.text = ""
        return texts


class NotebookSession(Session):
    def __init__(self, keep_figures: bool = True, blocked_packages: Collection[str] = ()) -> None:
        super().__init__()
        os.environ["NBGRADER_EXECUTION"] = "autograde"
        if keep_figures:
            self.shell.enable_matplotlib("inline")
        # Results and errors go into the reply instead of being printed.
        shell: Any = self.shell
        shell.display_pub = CapturingDisplayPublisher()
        shell.showtraceback = shell.showsyntaxerror = shell.showindentationerror = do_nothing
        shell.displayhook.write_output_prompt = shell.displayhook.write_format_data = do_nothing
        install_shell_stubs(shell, self.monitor)
        install_import_hook(self.namespace, blocked_packages, self.monitor)
        self._test_compiler, self._builtins = CellCompiler(), self.namespace["__builtins__"]
        # One pair for all cells, as a logging handler keeps the stream that it first saw.
        self._stdout, self._stderr = OutputRouter(self._is_teacher_output), OutputRouter(self._is_teacher_output)
        self._student_filenames: set[str] = set()
        self._is_testing = False
        # The builtins, and the functions and modules that the teacher's cells bound.
        self._teacher_bindings = dict(self._builtins)

    def run(
        self,
        source: str,
        seconds: float,
        is_test: bool = False,
        is_student_code: bool = False,
        student_files: Collection[str] = (),
    ) -> None:
        shell: Any = self.shell
        suspicions: set[str] = set()
        previous_namespace, self._is_testing = dict(self.namespace), is_test
        self._student_filenames.update(map(os.path.abspath, student_files))
        # Like stock nbgrader, interrupt a slow cell and keep what it defined. The watchdog comes later.
        _interrupt_after(seconds)
        with contextlib.redirect_stdout(self._stdout), contextlib.redirect_stderr(self._stderr):
            result, error = self._run_test(source, suspicions) if is_test else self._run_cell(source, is_student_code)
        _interrupt_after(0)
        if not is_student_code:
            self._teacher_bindings.update(
                (name, value)
                for name, value in self.namespace.items()
                if previous_namespace.get(name) is not value and isinstance(value, (FunctionType, ModuleType))
            )
        displayed, shell.display_pub.outputs = shell.display_pub.outputs, []
        (stdout, teacher_stdout), (stderr, teacher_stderr) = self._stdout.pop_text(), self._stderr.pop_text()
        described_error = [] if error is None else [type(error).__name__, _describe_error(error)]
        self.send(
            stdout=stdout,
            stderr=stderr,
            teacher_stdout=teacher_stdout,
            teacher_stderr=teacher_stderr,
            images=[item["data"]["image/png"] for item in displayed if "image/png" in item["data"]][:4],
            result=result and result[: limits.OUTPUT_CHARACTERS],
            error=described_error or None,
            environment=self.monitor.pop_cause(*described_error),
            suspicions=sorted(suspicions),
        )

    def _run_cell(self, source: str, is_student_code: bool) -> tuple[str | None, BaseException | None]:
        shell: Any = self.shell
        previous_filenames = set(shell.compile._filename_map)
        execution = shell.run_cell(source, store_history=True)
        if is_student_code:
            self._student_filenames |= shell.compile._filename_map.keys() - previous_filenames
        error = execution.error_before_exec or execution.error_in_exec
        if execution.result is None:
            return None, error
        return shell.display_formatter.format(execution.result, include=["text/plain"])[0].get("text/plain", ""), error

    def _run_test(self, source: str, suspicions: set[str]) -> tuple[str | None, BaseException | None]:
        """Bypasses the shell's transformers, events, exception handlers and formatters."""
        sys.settrace(None)  # a trace function can jump over an assert
        self.namespace[GUARD_NAME] = create_guard(lambda: suspicions.add("=="))
        try:
            module = self._test_compiler.parse_cell(source, TEST_FILENAME)
            used_names = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
            suspicions.update(filter(self._is_replaced_by_student, used_names))
            value = None
            for statement in OperandGuard().visit(module).body:
                node = statement.value if isinstance(statement, ast.Expr) else statement
                value = self._test_compiler.execute_node(node, TEST_FILENAME, self.namespace)
            if value is None or source.rstrip().endswith(";"):
                return None, None
            return repr(value.item() if isinstance(value, np.generic) else value), None
        except BaseException as error:
            return None, error
        finally:
            self._is_testing = False
            _flush_figures()

    def _is_replaced_by_student(self, name: str) -> bool:
        if name not in self._teacher_bindings:
            return False
        value = self.namespace.get(name, self._builtins.get(name, getattr(builtins, name, None)))
        return (
            value is not self._teacher_bindings[name]
            and isinstance(value, FunctionType)
            and value.__code__.co_filename in self._student_filenames
        )

    def _is_teacher_output(self, frame: FrameType | None) -> bool:
        """Whether a test is writing, as opposed to student code that it called, a warning or a library's log."""
        is_logging = False
        while self._is_testing and frame:
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if frame.f_code.co_filename in self._student_filenames or package in ("warnings", "_py_warnings"):
                return False
            if is_logging and package not in ("logging", "__main__"):
                return False
            is_logging, frame = package == "logging", frame.f_back
        return self._is_testing


def _describe_error(error: BaseException) -> str:
    with contextlib.suppress(Exception):
        return str(error)[:300]
    return ""


def _flush_figures() -> None:
    if inline_backend := sys.modules.get("matplotlib_inline.backend_inline"):
        with contextlib.suppress(Exception, KeyboardInterrupt):
            inline_backend.flush_figures()


def _interrupt_after(seconds: float) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_PROF, seconds)
