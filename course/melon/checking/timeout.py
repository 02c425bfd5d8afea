"""Interrupts a call that takes too long, on every platform."""

import _thread
import contextlib
import threading
import time
from collections.abc import Iterator
from typing import TypeVar

Step = TypeVar("Step")
POLL_SECONDS = 0.1


class _Watchdog(threading.Thread):
    """One thread serves every call, as a timer for each would add a thread start to calls of a millisecond."""

    def __init__(self) -> None:
        super().__init__(name="melon-watchdog", daemon=True)
        self.deadlines: dict[object, float] = {}
        self.has_work = threading.Event()

    def run(self) -> None:
        while self.has_work.wait():
            self.has_work.clear()
            time.sleep(POLL_SECONDS)
            for key, deadline in self.deadlines.copy().items():
                if time.monotonic() < deadline:
                    self.has_work.set()
                elif self.deadlines.pop(key, None):
                    _thread.interrupt_main()


_watchdog = _Watchdog()


def _get_watchdog() -> _Watchdog:
    global _watchdog
    if not _watchdog.is_alive():  # at first use, and after a fork
        _watchdog = _Watchdog()
        with contextlib.suppress(RuntimeError):
            _watchdog.start()
    return _watchdog


def iterate_with_timeout(calls: Iterator[Step], seconds: float) -> Iterator[Step]:
    """Interrupts the main thread when one step of `calls` takes more than `seconds`.

    Where no thread can start, as in Pyodide, there is no timeout.
    """
    watchdog, key = _get_watchdog(), object()
    while True:
        try:
            watchdog.deadlines[key] = time.monotonic() + seconds
            watchdog.has_work.set()
            step = next(calls, None)
        finally:
            watchdog.deadlines.pop(key, None)
        if step is None:
            return
        yield step
