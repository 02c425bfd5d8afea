"""Substitutes a reference solution for a student's incorrect function, so that a mistake is charged once."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

FORWARDER_FILENAME = "<forwarder>"


@functools.cache
def adapt_reference_solution(answer: Callable[..., Any]) -> Callable[..., Any]:
    """`answer`, made to take the lists and arrays that a student's own version may have taken."""
    signature = inspect.signature(answer)

    def adapter(*args: Any, **kwargs: Any) -> Any:
        arguments = signature.bind(*args, **kwargs).arguments
        for name, value in arguments.items():
            wants_series = signature.parameters[name].annotation is pd.Series
            if wants_series and isinstance(value, (list, tuple, np.ndarray, dict)):
                arguments[name] = pd.Series(value)
        # Columns are meant row by row, even when a list meets a Series that kept its old index.
        tables = {k: v for k, v in arguments.items() if isinstance(v, (pd.Series, pd.DataFrame)) and k != "row"}
        if len({tuple(table.index) for table in tables.values()}) > 1:
            arguments.update({name: table.reset_index(drop=True) for name, table in tables.items()})
        return answer(**arguments)

    return adapter


def define_forwarder(namespace: dict[str, Any], name: str, resolver_name: str) -> None:
    """Defines `name` to call whatever `namespace[resolver_name](name)` returns at the time of the call.

    It is compiled from source because its code object must have no closure to replace another function's.
    """
    exec(_compile_forwarder(name, resolver_name), namespace)


@functools.cache
def _compile_forwarder(name: str, resolver_name: str) -> CodeType:
    source = f"def {name}(*args, **kwargs): return {resolver_name}({name!r})(*args, **kwargs)"
    return compile(source, FORWARDER_FILENAME, "exec")


@contextlib.contextmanager
def patch_functions(namespace: dict[str, Any], substitutes: Mapping[str, Callable[..., Any]]) -> Iterator[set[str]]:
    """Replaces functions in `namespace` temporarily, and yields the names of the `substitutes` that get called."""
    called_names: set[str] = set()

    def get_substitute(name: str) -> Callable[..., Any]:
        called_names.add(name)
        return substitutes[name]

    with contextlib.ExitStack() as undo:
        for name in substitutes:
            namespace["__get_substitute__"] = get_substitute
            original = namespace.get(name)
            undo.callback(namespace.__setitem__, name, original)
            define_forwarder(namespace, name, "__get_substitute__")
            # Default arguments and tables of criteria hold the function itself, not its name.
            is_student_code = isinstance(original, FunctionType) and original.__globals__ is namespace
            if is_student_code and original and original.__name__ == name and not original.__closure__:
                undo.callback(setattr, original, "__code__", original.__code__)
                original.__code__ = namespace[name].__code__
        yield called_names
