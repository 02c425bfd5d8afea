"""Finds what a student's function depends on, to tell whether skipped code could have changed its results."""

import ast
import builtins
import dis
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.sandbox.child.imports import UnavailableModule, is_in_working_directory
from melon.checking.forbidden_calls import iterate_code_objects

# Builtins through which code can read state that it does not name.
REFLECTIVE_BUILTINS = {"globals", "vars", "eval", "exec", "open", "get_ipython", "__import__"}
SCALARS = (type(None), bool, int, float, str)
# In place of the names that `from module import *` binds.
ALL_NAMES = "*"


@dataclass
class Dependencies:
    global_names: set[str] = field(default_factory=set)
    # Whether the functions use anything but their arguments, libraries and each other.
    has_state: bool = False
    # Of their code and scalar constants.
    digest: str = ""


def find_dependencies(names: Iterable[str], namespace: dict[str, Any]) -> Dependencies:
    found, digest = Dependencies(), hashlib.sha256()

    def visit_name(name: str) -> None:
        if name not in found.global_names:
            found.global_names.add(name)
            if name in namespace:
                visit_value(namespace[name])
            elif name in REFLECTIVE_BUILTINS or not hasattr(builtins, name):
                found.has_state = True

    def visit_value(value: Any) -> None:
        if not isinstance(value, FunctionType) or value.__globals__ is not namespace:
            found.has_state |= not _is_library_object(value)
            digest.update(repr(value if type(value) in SCALARS else type(value)).encode("utf-8", "replace"))
            return
        found.has_state |= bool(value.__closure__ or vars(value))
        for default in (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()):
            if type(default) in SCALARS:
                digest.update(ascii(default).encode())
            else:
                visit_value(default)
        for code in iterate_code_objects(value.__code__):
            constants = [constant for constant in code.co_consts if not isinstance(constant, CodeType)]
            digest.update(code.co_code + ascii([code.co_names, constants]).encode())
            for instruction in dis.get_instructions(code):
                found.has_state |= instruction.opname == "STORE_GLOBAL"
                if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    visit_name(instruction.argval)

    try:
        for name in names:
            visit_name(name)
    except Exception:  # an object of the student's may raise when inspected
        found.has_state = True
    found.digest = digest.hexdigest()
    return found


def find_bound_names(statements: Iterable[ast.stmt]) -> set[str]:
    """The global names that `statements` bind or delete, or whose attributes they set."""
    names: set[str] = set()
    pending: list[ast.AST] = list(statements)
    while pending:
        match node := pending.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.add(node.name)
                continue
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                names.add(name)
            case ast.Attribute(value=ast.Name(id=name), ctx=ast.Store()):
                names.add(name)
        pending += ast.iter_child_nodes(node)
    return names


def _is_library_object(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return not is_in_working_directory(getattr(value, "__file__", None))
    if isinstance(value, FunctionType):
        return value.__module__ != "__main__" and not is_in_working_directory(value.__code__.co_filename)
    if isinstance(value, BuiltinFunctionType):
        return isinstance(value.__self__, ModuleType)
    if isinstance(value, type):
        return value.__module__ != "__main__"
    return isinstance(value, (np.ufunc, type(np.sum), UnavailableModule))
