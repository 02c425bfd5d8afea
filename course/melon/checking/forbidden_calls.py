"""Finds out whether a function passes its job to a library, or to a function it has to do without."""

import dis
import functools
import inspect
from collections.abc import Callable, Collection, Iterator
from itertools import chain
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

LIBRARIES = ("scipy", "sklearn")


def find_forbidden_dependency(function: Any, namespace: dict[str, Any], without: Collection[str]) -> str:
    """The library or forbidden name that `function` reaches through the student's own code, or ""."""
    # Disassembly is slow, so it only confirms what a search over all the names in the code has found.
    is_suspect = _search_dependencies(function, namespace, without, _scan_names)
    return is_suspect and _search_dependencies(function, namespace, without, _scan_bytecode)


def _search_dependencies(
    function: Any, namespace: dict[str, Any], without: Collection[str], scan: Callable[[CodeType], tuple[set[str], str]]
) -> str:
    pending, seen = [function], set()
    while pending:
        item = pending.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if library := _get_library(item):
            return library
        if isinstance(item, functools.partial):
            pending += [item.func, *item.args]
        if isinstance(item, functools._lru_cache_wrapper):
            pending.append(inspect.unwrap(item))
        if not isinstance(item, FunctionType) or item.__globals__ is not namespace:
            continue
        names, library = scan(item.__code__)
        if library:
            return library
        for name in sorted(names):
            if name in without:
                return name
            pending.append(namespace.get(name))
        pending += item.__defaults__ or ()
    return ""


def _get_library(item: Any) -> str:
    if isinstance(item, np.ufunc):  # scipy.special's functions name no module
        return "" if hasattr(np, item.__name__) or "vectorized" in item.__name__ else "scipy"
    module_name = item.__name__ if isinstance(item, ModuleType) else getattr(item, "__module__", None)
    root = module_name.partition(".")[0] if isinstance(module_name, str) else ""
    return root if root in LIBRARIES else ""


def _scan_names(code: CodeType) -> tuple[set[str], str]:
    """A superset of the result of `_scan_bytecode`: it includes attribute names and unused imports."""
    names = {name for nested in iterate_code_objects(code) for name in nested.co_names}
    return names, next((name for name in names if name.partition(".")[0] in LIBRARIES), "")


@functools.lru_cache(maxsize=256)
def _scan_bytecode(code: CodeType) -> tuple[set[str], str]:
    """The global names that `code` reads, and a library that it both imports and uses."""
    global_names: set[str] = set()
    local_names: set[str] = set()
    imported = {}
    importing = ""
    for step in chain.from_iterable(map(dis.get_instructions, iterate_code_objects(code))):
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if step.opname == "IMPORT_NAME":
            importing = step.argval.partition(".")[0]
        elif step.opname.startswith("STORE_") and importing in LIBRARIES:
            imported[names[0]] = importing
        elif step.opname not in ("IMPORT_FROM", "SWAP", "POP_TOP", "ROT_TWO"):
            importing = ""
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            global_names.update(names)
        elif "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
            local_names.update(names[1:] if step.opname.startswith("STORE_") else names)
    return global_names, next((library for name, library in imported.items() if name in local_names), "")


def iterate_code_objects(code: Any) -> Iterator[CodeType]:
    """`code` and the code nested in it. Empty if `code` is not a code object."""
    if isinstance(code, CodeType):
        yield code
        for constant in code.co_consts:
            yield from iterate_code_objects(constant)
