"""Detects violations of the rules on how an answer works. They count operations, so machine load has no effect."""

import contextlib
import functools
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

# Rule -> the slip that reports its violation.
RULES = {"single_pass": "rescans_rows", "no_recursion": "grows_recursively"}
PROBE_ROW_COUNT = 32
# Doubling the rows doubles a sweep's operations, plus about 200 for sorting and branching.
# Recounting even one side at each cut adds PROBE_ROW_COUNT ** 2 = 1024 more.
MAX_EXCESS_OPERATIONS = 800


class _OperationLimitExceeded(BaseException):
    """Not an `Exception`, so that the student's `except Exception` does not swallow it."""


def watch_recursion(function: Callable[..., Any], namespace: dict[str, Any], violations: list[str]) -> Any:
    """Wraps an argument such as `choose`. A recursive helper that never calls it, such as a node count, is allowed."""

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        frame: FrameType | None = sys._getframe(1)
        stack = []
        while frame:
            if frame.f_globals is namespace and frame.f_code.co_name.isidentifier():
                stack.append(id(frame.f_code))
            frame = frame.f_back
        if len(set(stack)) < len(stack):
            violations.append(RULES["no_recursion"])
        return function(*args, **kwargs)

    return wrapper


def find_rescan(function: Callable[..., Any], namespace: dict[str, Any]) -> list[str]:
    """Reports a `function(x, y)` whose operation count grows with the square of the row count."""
    try:
        with contextlib.suppress(Exception):  # the cases report crashes
            baseline = _count_operations(function, namespace, PROBE_ROW_COUNT, [sys.maxsize] * 3)
            limits = [2 * count + MAX_EXCESS_OPERATIONS for count in baseline]
            _count_operations(function, namespace, 2 * PROBE_ROW_COUNT, limits)
    except _OperationLimitExceeded:
        return [RULES["single_pass"]]
    except (KeyboardInterrupt, SystemExit):
        pass
    return []


def _count_operations(
    function: Callable[..., Any], namespace: dict[str, Any], row_count: int, limits: list[int]
) -> list[int]:
    """Lines of student code executed, label comparisons, and elements of newly bound label or mask arrays."""
    counts = [0, 0, 0]
    arrays: dict[int, Any] = {}  # holds each array, so that its id is not reused

    class Label(str):
        def __eq__(self, other: object) -> bool:
            counts[1] += 1
            return str.__eq__(self, other)

        def __hash__(self) -> int:
            counts[1] += 1
            return str.__hash__(self)

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_globals is not namespace:
            return None
        counts[0] += 1
        for value in frame.f_locals.values():
            if isinstance(value, (np.ndarray, pd.Series)) and id(value) not in arrays:
                arrays[id(value)] = value
                counts[2] += 0 if value.dtype.kind == "f" else value.size
        if any(map(int.__gt__, counts, limits)):
            raise _OperationLimitExceeded
        return trace

    ranks = [index * 13 % row_count for index in range(row_count)]
    x = pd.Series([rank / 8 for rank in ranks])
    y = pd.Series([Label("是否否是"[rank % 4]) for rank in ranks], dtype=object)
    previous_trace = sys.gettrace()
    sys.settrace(trace)
    try:
        function(x, y)
    finally:
        sys.settrace(previous_trace)
    return counts
