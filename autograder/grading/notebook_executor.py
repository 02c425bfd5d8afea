"""Runs an ordinary nbgrader notebook in a child, and gives each cell the outputs a kernel would."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder import limits
from autograder.notebooks.cells import RawCell, get_nbgrader_metadata
from autograder.notebooks.sanitize import is_base64
from autograder.sandbox.host.connection import ChildTerminatedError, Connection
from autograder.sandbox.host.pool import WorkerPool
from autograder.sandbox.protocol import EnvironmentCause, parse_environment_cause

MAX_RESTARTS = 5
GRACE_SECONDS = 2


@dataclass
class CellRun:
    """A code cell to run, and what running it showed besides its outputs."""

    cell: RawCell
    is_student_code: bool
    was_run: bool = False
    # What a test printed itself, without the output of the student code that it called.
    message: str = ""
    environment_cause: EnvironmentCause = EnvironmentCause.NONE
    # "==" for an object that equals everything, or a name whose meaning the student's code replaced.
    suspicions: list[str] = field(default_factory=list)

    @property
    def is_test(self) -> bool:
        metadata = get_nbgrader_metadata(self.cell)
        return bool(metadata.get("grade")) and not metadata.get("solution")

    def to_record(self) -> list[Any]:
        return [self.cell["outputs"], self.was_run, self.message, self.environment_cause, self.suspicions]

    def load_record(self, record: list[Any]) -> None:
        self.cell["outputs"], self.was_run, self.message, cause, self.suspicions = record
        self.environment_cause = EnvironmentCause(cause)


def run_cells(
    pool: WorkerPool, runs: list[CellRun], files: Mapping[str, Path], student_files: Collection[str], seconds: float
) -> None:
    """Fills in `runs`. A cell that kills its child fails, and the rest run again without it."""
    fatal_indexes: set[int] = set()
    remaining_seconds = limits.NOTEBOOK_SECONDS
    for run in runs:
        run.cell["outputs"] = [make_error_output("NotRun", "")]
    while len(fatal_indexes) <= MAX_RESTARTS:
        with pool.start_child(files) as child:
            for run_index, run in enumerate(runs):
                if (timeout := min(seconds, remaining_seconds - child.used_seconds)) <= 0:
                    return
                if run_index not in fatal_indexes and not _run_cell(child, run, student_files, timeout):
                    fatal_indexes.add(run_index)
                    break
            else:
                return
            remaining_seconds -= child.used_seconds


def make_error_output(name: str, message: str) -> dict[str, Any]:
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [f"{name}: {message}"]}


def make_stream_output(name: str, text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": text[: limits.OUTPUT_CHARACTERS]}


def make_result_output(text: str) -> dict[str, Any]:
    data = {"text/plain": text[: limits.OUTPUT_CHARACTERS] or " "}
    return {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}


def _run_cell(child: Connection, run: CellRun, student_files: Collection[str], seconds: float) -> bool:
    """Returns whether `child` survived."""
    run.was_run = True
    try:
        child.set_cpu_timeout(seconds + GRACE_SECONDS)
        child.send(
            do="run",
            source=run.cell["source"],
            seconds=seconds,
            is_test=run.is_test,
            is_student_code=run.is_student_code,
            student_files=list(student_files),
        )
        _parse_reply(child.receive(), run)
    except ChildTerminatedError as error:
        run.cell["outputs"] = [make_error_output("CellTimeoutError" if error.timed_out else "DeadKernelError", "")]
        run.environment_cause = EnvironmentCause.DENIED if error.exceeded_resources else EnvironmentCause.NONE
        return False
    return True


def _parse_reply(reply: dict[str, Any], run: CellRun) -> None:
    """Only text and PNG are let through: Formgrader would run an HTML or JavaScript output."""
    match reply:
        case {
            "stdout": str(stdout),
            "stderr": str(stderr),
            "teacher_stdout": str(teacher_stdout),
            "teacher_stderr": str(teacher_stderr),
            "images": list(images),
            "result": None | str() as result,
            "suspicions": list(suspicions),
        }:
            run.environment_cause = parse_environment_cause(reply)
            run.suspicions = [str(name)[:60] for name in suspicions[:10]]
            run.message = (teacher_stdout + teacher_stderr)[: limits.OUTPUT_CHARACTERS].strip()
            # nbgrader gives 0 for any stderr. Only a test that writes there itself means that.
            if run.is_test:
                stdout, stderr = stdout + ("" if stderr == teacher_stderr else stderr), teacher_stderr
            outputs = [make_stream_output(*stream) for stream in (("stdout", stdout), ("stderr", stderr)) if stream[1]]
            for image in filter(is_base64, images):
                outputs.append({"output_type": "display_data", "data": {"image/png": image}, "metadata": {}})
            match reply.get("error"):
                case [str(name), str(message)]:
                    outputs.append(make_error_output(name[:60], message[:300]))
                case _ if result is not None:
                    outputs.append(make_result_output(result))
            run.cell["outputs"] = outputs
        case _:
            raise ChildTerminatedError(timed_out=False)
