"""Calls a student's function on cases, in the process where it lives."""

import contextlib
import functools
import importlib
import inspect
import io
import json
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from melon.checking.accuracy import call_learner
from melon.checking.forbidden_calls import find_forbidden_dependency, iterate_code_objects
from melon.checking.rules import find_rescan, watch_recursion
from melon.checking.serialization import JsonValue, ValueTooLargeError, decode, encode
from melon.checking.slips import find_error_slips
from melon.checking.source_slips import find_source_slips
from melon.checking.spec import RECURSION, ErrorKind, Outcome, Spec
from melon.checking.substitution import FORWARDER_FILENAME, patch_functions

Namespace = dict[str, Any]
# Far more than any tree here needs, yet endless recursion through pandas ends within a second.
MAX_RECURSION_DEPTH = 250
MAX_PRINTED = 600


class BoundedOutputBuffer(io.TextIOBase):
    """Keeps the start of what is printed and drops the rest."""

    def __init__(self, limit: int = MAX_PRINTED) -> None:
        self.text, self.limit = "", limit

    def write(self, text: str) -> int:
        if len(self.text) < self.limit:
            self.text += text[: self.limit - len(self.text)]
        return len(text)


def call_all(
    namespace: Namespace,
    spec: Spec,
    inputs: list[list[JsonValue]],
    substitutes: Mapping[str, Callable[..., Any]] | None = None,
) -> Iterator[Outcome]:
    """One outcome for each input, up to the first call that does not end."""
    with patch_functions(namespace, substitutes or {}) as used:
        precondition_failure = None
        if not callable(namespace.get(spec.name)):
            precondition_failure = Outcome(error=ErrorKind.UNDEFINED)
        elif name := find_forbidden_dependency(namespace[spec.name], namespace, spec.without):
            precondition_failure = Outcome(error=ErrorKind.FORBIDDEN_DEPENDENCY, message=name)
        for index, args in enumerate(inputs):
            outcome = precondition_failure or call(namespace, spec, args)
            if index == 0 and not precondition_failure:
                if spec.inspect_source:
                    outcome.slips += find_source_slips(namespace, spec)
                elif "single_pass" in spec.rules and not outcome.error:
                    with _silence_output(BoundedOutputBuffer()):
                        outcome.slips += find_rescan(namespace[spec.name], namespace)
            outcome.substituted_functions = sorted(used)
            yield outcome
            if outcome.error == ErrorKind.TIMEOUT:
                return


def call(
    namespace: Namespace, spec: Spec, encoded_args: list[JsonValue], max_depth: int = MAX_RECURSION_DEPTH
) -> Outcome:
    printed = BoundedOutputBuffer()
    limit = sys.getrecursionlimit()
    violations: list[str] = []
    try:
        args = decode(encoded_args, functools.partial(find_function, namespace))
        if "no_recursion" in spec.rules:
            args = [watch_recursion(arg, namespace, violations) if callable(arg) else arg for arg in args]
        with _silence_output(printed) as future_warnings:
            sys.setrecursionlimit(_get_stack_depth() + max_depth)
            try:
                value = call_learner(namespace, spec, args) if spec.predictor else namespace[spec.name](*args)
                outcome = Outcome(value=encode(value))
            finally:
                sys.setrecursionlimit(limit)
        outcome.deprecation = str(future_warnings[0].message)[:300] if future_warnings else ""
        outcome.altered = [
            name
            for name, before, after in zip(spec.parameters, encoded_args, args, strict=False)
            if name not in spec.may_alter and not callable(after) and _is_modified(before, after)
        ]
    except BaseException as error:  # exit() and the stop button are outcomes too
        outcome = build_error_outcome(error, namespace, spec.name)
    outcome.printed = printed.text
    outcome.slips += violations[:1]
    return outcome


@contextlib.contextmanager
def _silence_output(printed: Any) -> Iterator[list[warnings.WarningMessage]]:
    """Redirects output to `printed`, and yields the list that collects each distinct FutureWarning."""
    with (
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(printed),
        warnings.catch_warnings(record=True) as recorded,
    ):
        warnings.simplefilter("ignore")
        warnings.simplefilter("default", FutureWarning)
        yield recorded


def find_function(namespace: Namespace, name: str) -> Any:
    if name.startswith("melon."):
        module, _, function = name.rpartition(".")
        return getattr(importlib.import_module(module), function)
    if name not in namespace:
        raise NameError(f"name '{name}' is not defined")
    return namespace[name]


def build_error_outcome(error: BaseException, namespace: Namespace, name: str = "") -> Outcome:
    """The error, at its last line in the function `name`: a helper that raises was often called wrongly."""
    timed_out = isinstance(error, (RecursionError, KeyboardInterrupt))
    outcome = Outcome(error=ErrorKind.TIMEOUT if timed_out else type(error).__name__)
    if isinstance(error, ValueTooLargeError):
        outcome.error = ErrorKind.VALUE_TOO_LARGE
    if isinstance(error, SyntaxError):
        return Outcome(
            error="SyntaxError",
            message=error.msg,
            line=error.lineno or 0,
            code=(error.text or "").strip()[:200],
        )
    with contextlib.suppress(Exception):
        outcome.message = RECURSION if isinstance(error, RecursionError) else str(error)[:300]
    own_code = set(iterate_code_objects(getattr(namespace.get(name), "__code__", None)))
    function, helper_location, text = "", "", ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        code = frame.f_code
        if frame.f_globals is not namespace or code.co_filename == FORWARDER_FILENAME:
            continue
        if code.co_name.isidentifier():  # a comprehension is part of the function around it
            function = code.co_name
        text = linecache.getline(code.co_filename, line or 0).strip()[:200]
        if code in own_code or not outcome.line or not own_code:
            outcome.line, outcome.function, outcome.code, helper_location = line or 0, function, text, ""
        else:
            helper_location = f"\n错误是在它调用的 {function} 里抛出的（第 {line} 行：{text}）"
    outcome.code += helper_location
    outcome.slips = find_error_slips(error, outcome.message, text)
    return outcome


def _get_stack_depth() -> int:
    frame, depth = inspect.currentframe(), 0
    while frame:
        frame, depth = frame.f_back, depth + 1
    return depth


def _is_modified(before: JsonValue, after: Any) -> bool:
    try:
        now = encode(after)
        return bool(now != before) and json.dumps(now) != json.dumps(before)  # as text, NaN equals NaN
    except ValueTooLargeError:
        return True
