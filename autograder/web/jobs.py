"""Runs one command at a time in a child process, as commands change the working directory and other global state."""

import contextlib
import contextvars
import multiprocessing
import shutil
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from autograder.commands.error_messages import describe_error
from autograder.errors import XiguaError
from autograder.i18n import use_language
from autograder.startup import configure_process
from autograder.storage.score_history import Change

ProgressCallback = Callable[[int, int], None]
CRASH_MESSAGE = "程序意外中止了，已保存的数据不受影响。可以再试一次；详情在运行 xigua serve 的终端里。"


@dataclass
class JobResult:
    messages: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    output_path: Path | None = None
    error_message: str = ""


@dataclass
class Job:
    # A verb phrase, such as 评分.
    title: str
    # Empty if it concerns the whole term.
    assignment: str
    completed_count: int = 0
    total_count: int = 0
    result: JobResult | None = None

    @property
    def is_running(self) -> bool:
        return self.result is None

    @property
    def has_failed(self) -> bool:
        return bool(self.result and self.result.error_message)


class JobRunner:
    def __init__(self, on_success: Callable[[str], object]) -> None:
        """`on_success` gets the job's assignment, in a thread, before the job counts as ended."""
        self._on_success = on_success
        # The running job, or else the last one.
        self.job: Job | None = None

    def require_idle(self) -> None:
        if self.job and self.job.is_running:
            raise XiguaError(f"{self.job.assignment} 正在{self.job.title}，请等它结束再试。".strip())

    def start_job(self, job: Job, task: Callable[[ProgressCallback], JobResult], uploads: list[Path]) -> None:
        """`task` must be picklable. The directories of `uploads` are deleted when it ends."""
        self.require_idle()
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=_run_task, args=(task, sender), daemon=True)
        with sender:
            process.start()
        self.job = job
        arguments = (self._watch_job, job, process, receiver, uploads)
        threading.Thread(target=contextvars.copy_context().run, args=arguments, daemon=True).start()

    def _watch_job(self, job: Job, process: Any, receiver: Connection, uploads: list[Path]) -> None:
        with receiver:
            try:
                while not isinstance(result := receiver.recv(), JobResult):
                    job.completed_count, job.total_count = result
            except (EOFError, OSError):
                result = JobResult(error_message=CRASH_MESSAGE)
        for path in uploads:
            shutil.rmtree(path.parent, ignore_errors=True)
        result.error_message = hide_upload_directories(result.error_message, uploads)
        try:
            if not result.error_message:
                self._on_success(job.assignment)
        finally:
            job.result = result
        process.join()


def hide_upload_directories(message: str, uploads: list[Path]) -> str:
    """The teacher knows an uploaded file by its name alone."""
    for path in uploads:
        message = message.replace(str(path), path.name)
    return message


def _run_task(task: Callable[[ProgressCallback], JobResult], sender: Any) -> None:
    def send(message: object) -> None:
        with contextlib.suppress(BrokenPipeError):  # the job finishes even if the server has been killed
            sender.send(message)

    configure_process()
    with use_language("zh_CN"):
        try:
            result = task(lambda completed, total: send((completed, total)))
        except KeyboardInterrupt:  # Ctrl+C stops the server too
            return
        except Exception as error:
            if (message := describe_error(error)) is None:
                traceback.print_exc()
            result = JobResult(error_message=message or CRASH_MESSAGE)
    send(result)
