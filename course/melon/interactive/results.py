"""Validates what a student's function returns, so that a wrong answer gives a message and not a traceback."""

import contextlib
import functools
import io
import reprlib
import warnings
from collections.abc import Callable
from copy import deepcopy
from typing import Any, ParamSpec

import numpy as np

from melon.rendering.picture import Picture

P = ParamSpec("P")
# Larger values overflow when they are squared or scaled.
MAX_MAGNITUDE = 1e100


class FigureError(Exception):
    """The figure cannot be drawn from these values. The message is shown to the student."""


def interactive_figure(build: Callable[P, Picture]) -> Callable[P, Picture]:
    """A figure calls the student's functions hundreds of times, so their prints and warnings are discarded."""

    @functools.wraps(build)
    def build_or_explain(*args: P.args, **kwargs: P.kwargs) -> Picture:
        try:
            with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return build(*args, **kwargs)
        except FigureError as error:
            return Picture(None, f"画不出这幅图：{error}")

    return build_or_explain


def call_on_copies(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*deepcopy(arguments))


def compute_number(function: Callable[..., Any], *arguments: Any) -> float:
    return _compute_array(function, arguments, "一个有限的数", lambda array: array.size == 1).item()


def compute_numbers(function: Callable[..., Any], *arguments: Any, length: int | None = None) -> list[float]:
    """Without `length`, any non-empty sequence is valid."""
    expected = f" {length} 个有限的数" if length else "一列有限的数"
    array = _compute_array(function, arguments, expected, lambda a: a.ndim > 0 and a.size == (length or a.size or 1))
    return array.ravel().tolist()


def _compute_array(
    function: Callable[..., Any], arguments: tuple[Any, ...], expected: str, has_valid_shape: Callable[[Any], bool]
) -> np.ndarray:
    result = call_on_copies(function, *arguments)
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        array = np.asarray(result, dtype=float)
        if has_valid_shape(array) and (abs(array) < MAX_MAGNITUDE).all():
            return array
    name = getattr(function, "__name__", "函数")
    raise FigureError(f"{name} 返回了 {reprlib.repr(result)}，这里需要{expected}。请先让它通过 check，再运行这一格。")
