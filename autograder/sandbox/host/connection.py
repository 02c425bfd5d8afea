"""The trusted side of the protocol with one child, and the watchdog that enforces its limits."""

import contextlib
import json
import os
import pickle
import re
import signal
import sys
import threading
import time
from typing import IO, Any

import psutil

from autograder import limits
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.sandbox.host.wakeup import WakeupPipe

# On Windows each poll reads the whole process table.
POLL_SECONDS = 0.25 if sys.platform == "win32" else 0.05
# An exiting process can refuse a measurement, so one failure is not yet a broken watchdog.
MAX_FAILED_POLLS = 5
# Elsewhere psutil reports a sleeping process as running.
STATUS_SHOWS_SLEEP = sys.platform == "linux"
# There, a child counts as asleep once its CPU time has not advanced for this many polls.
MAX_STALLED_POLLS = round(0.5 / POLL_SECONDS)
FRAME = re.compile(rb'File "<cell (\d+)>", line (\d+)')


class ChildTerminatedError(Exception):
    """The child timed out, crashed or sent an invalid message. `source_location` is (cell index, line), if known."""

    def __init__(
        self, timed_out: bool, source_location: tuple[int, int] | None = None, exceeded_resources: bool = False
    ) -> None:
        self.timed_out, self.source_location, self.exceeded_resources = timed_out, source_location, exceeded_resources


class Connection:
    def __init__(
        self, pid: int, requests: IO[bytes], replies: IO[bytes], confined: bool = True, wakeup: WakeupPipe | None = None
    ) -> None:
        """A child that is not `confined` can start processes, and must lead its own process group."""
        self._process, self._confined = psutil.Process(pid), confined
        # CPU time and time asleep, as of the last poll.
        self.used_seconds = 0.0
        self._watchdog_error: Exception | None = None
        self._requests, self._replies = requests, replies
        self._wakeup, self._has_new_request = wakeup, False
        # A child that works on this one's behalf, on this one's time.
        self.delegate: Connection | None = None
        self._step, self._cpu_timeout, self._waiting = 0, 0.0, False
        self._timed_out, self._exceeded_resources, self._startup_cpu_seconds = False, False, 0.0
        self._closed = threading.Event()
        threading.Thread(target=self._run_watchdog, daemon=True).start()

    def set_cpu_timeout(self, seconds: float) -> None:
        """Starts a new step, which may take this much CPU time."""
        self._step, self._cpu_timeout = self._step + 1, seconds

    def exclude_startup_cpu(self) -> None:
        """What this child has used so far is charged to no student whose delegate it becomes."""
        self._startup_cpu_seconds += self._get_cpu_seconds()

    def send(self, **message: Any) -> None:
        """A `message` with the key "do" is a request. Any other answers the child's own request."""
        self._waiting, self._has_new_request = True, "do" in message
        with contextlib.suppress(OSError):  # the next `receive` finds out why
            if self._wakeup and self._has_new_request:
                self._wakeup.clear()
            self._requests.write(pickle.dumps(message))
            self._requests.flush()

    def receive(self) -> dict[str, Any]:
        self._waiting = True
        if self._wakeup and self._has_new_request:
            self._has_new_request = False
            self._wakeup.wait(POLL_SECONDS)
        line = self._replies.readline(limits.REPLY_BYTES)
        try:
            message = json.loads(line.decode())
        except (ValueError, RecursionError):
            message = None
        if isinstance(message, dict):
            self._waiting = False
            return message
        # Not a reply, so perhaps a stack. The child is dying, or else the watchdog ends it.
        frame = FRAME.search(line + self._replies.read(limits.REPLY_BYTES))
        self.close()
        if self._watchdog_error:
            raise _create_watchdog_error(self._watchdog_error)
        source_location = (int(frame[1][:9]), int(frame[2][:9])) if frame else None
        raise ChildTerminatedError(self._timed_out, source_location, self._exceeded_resources)

    def verify_watchdog(self) -> None:
        """Raises XiguaError unless every measurement that the limits need works on this system."""
        try:
            self._get_cpu_seconds(), self._process.status(), self._exceeds_resource_limits()
        except Exception as error:
            raise _create_watchdog_error(error) from error

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        self._kill()
        if self._wakeup:
            self._wakeup.close()
        for pipe in (self._requests, self._replies):
            with contextlib.suppress(OSError):
                pipe.close()

    def _list_processes(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.NoSuchProcess):
            return [self._process, *([] if self._confined else self._process.children(recursive=True))]
        return []

    def _kill(self) -> None:
        processes = [self._process]
        with contextlib.suppress(psutil.Error):
            processes = self._list_processes()
        if not self._confined and sys.platform != "win32":
            with contextlib.suppress(OSError):  # the group also holds descendants whose parent has exited
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.kill()

    def _get_cpu_seconds(self) -> float:
        seconds = -self._startup_cpu_seconds
        for process in self._list_processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:2])
        return seconds + (self.delegate._get_cpu_seconds() if self.delegate else 0)

    def _run_watchdog(self) -> None:
        """However this ends, the child does not go on without limits."""
        try:
            self._poll_until_violation()
        except psutil.NoSuchProcess:
            pass
        except Exception as error:
            self._watchdog_error = error
        finally:
            if not self._closed.is_set():
                self._kill()

    def _poll_until_violation(self) -> None:
        step, step_cpu_seconds, started, idle_seconds = -1, 0.0, 0.0, 0.0
        total_idle_seconds, failed_poll_count = 0.0, 0
        previous_cpu_seconds, stalled_poll_count = 0.0, 0
        while not self._closed.wait(POLL_SECONDS):
            try:
                cpu_seconds, status = self._get_cpu_seconds(), self._process.status()
                delegate_seconds = self.delegate._get_cpu_seconds() if self.delegate else 0
                if status == psutil.STATUS_ZOMBIE:
                    return
                if self._exceeds_resource_limits():
                    self._exceeded_resources = True
                    return
            except psutil.AccessDenied:
                if (failed_poll_count := failed_poll_count + 1) == MAX_FAILED_POLLS:
                    raise
                continue
            failed_poll_count = 0
            if step != self._step:
                step, step_cpu_seconds, started, idle_seconds = self._step, cpu_seconds, time.monotonic(), 0.0
            stalled_poll_count = stalled_poll_count + 1 if self._waiting and cpu_seconds == previous_cpu_seconds else 0
            previous_cpu_seconds = cpu_seconds
            is_asleep = (
                status == psutil.STATUS_SLEEPING if STATUS_SHOWS_SLEEP else stalled_poll_count > MAX_STALLED_POLLS
            )
            if self._waiting and is_asleep:
                idle_seconds, total_idle_seconds = idle_seconds + POLL_SECONDS, total_idle_seconds + POLL_SECONDS
            self.used_seconds = cpu_seconds - delegate_seconds + total_idle_seconds
            self._timed_out = (
                cpu_seconds - step_cpu_seconds > self._cpu_timeout
                or idle_seconds > max(limits.IDLE_TIMEOUT_SECONDS, self._cpu_timeout)
                or (self._waiting and time.monotonic() - started > limits.WALL_SECONDS + self._cpu_timeout)
            ) and step == self._step
            if self._timed_out:
                if sys.platform != "win32":
                    self._process.send_signal(signal.SIGUSR1)
                    self._await_stack()
                return

    def _await_stack(self) -> None:
        """The child prints its stack as soon as it next runs, which on a busy machine is not at once."""
        before = self._get_cpu_seconds()
        for _attempt in range(20):
            time.sleep(POLL_SECONDS / 2)
            if self._get_cpu_seconds() - before > 0.015:
                return

    def _exceeds_resource_limits(self) -> bool:
        written = self._process.io_counters().write_chars if self._confined else 0
        return bool(written > limits.WRITTEN_BYTES or self._process.num_threads() > limits.THREADS)


def _create_watchdog_error(error: Exception) -> XiguaError:
    message = _("Grading stopped, because the limits on student code cannot be enforced here: {reason}")
    return XiguaError(message.format(reason=repr(error)))
