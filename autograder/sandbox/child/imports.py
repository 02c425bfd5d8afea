"""Makes the import of an unavailable package harmless until the package is used."""

import ast
import builtins
import linecache
import os
import sys
from collections.abc import Collection
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from autograder.sandbox.child.environment import EnvironmentMonitor
from autograder.sandbox.protocol import EnvironmentCause


class UnavailableModule:
    """Stands for a package and everything in it. Calling it raises the error that the import did not."""

    __all__ = ()

    def __init__(self, package: str, monitor: EnvironmentMonitor) -> None:
        self.__module__, self.__monitor = package, monitor

    def __getattr__(self, name: str) -> "UnavailableModule":
        if name.startswith("__"):
            raise AttributeError(name)
        self.__monitor.record_cause(EnvironmentCause.PACKAGE)
        return self

    def __call__(self, *_: Any, **__: Any) -> None:
        self.__monitor.record_cause(EnvironmentCause.PACKAGE)
        raise ModuleNotFoundError(f"评分环境里没有 {self.__module__}")


def install_import_hook(namespace: dict[str, Any], blocked: Collection[str], monitor: EnvironmentMonitor) -> None:
    """Applies to `namespace` and to modules in the working directory. Libraries import as usual."""
    original_import = builtins.__import__

    def import_module(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        package = name.partition(".")[0]
        try:
            return original_import(name, globals, locals, fromlist, level)
        except ModuleNotFoundError as error:
            if level or (error.name or "").partition(".")[0] != package:
                raise
            if package not in blocked and (package in sys.modules or _is_inside_try(sys._getframe(1))):
                raise
        if fromlist and "*" in fromlist:
            monitor.record_cause(EnvironmentCause.PACKAGE)
        return UnavailableModule(package, monitor)

    class StudentModuleLoader(SourceFileLoader):
        def exec_module(self, module: ModuleType) -> None:
            vars(module)["__builtins__"] = namespace["__builtins__"]
            super().exec_module(module)

    def create_finder(directory: str) -> FileFinder:
        if not is_in_working_directory(directory):
            raise ImportError(directory)
        return FileFinder(directory, (StudentModuleLoader, [".py"]))

    sys.modules.update(dict.fromkeys(blocked))  # type: ignore[arg-type]
    sys.path_hooks.insert(0, create_finder)
    namespace["__builtins__"] = vars(builtins) | {"__import__": import_module}


def is_in_working_directory(path: str | None) -> bool:
    """That is the child's TMPDIR, which `os.chdir` does not change."""
    directory = os.environ.get("TMPDIR")
    return bool(path and directory and Path(path).absolute().is_relative_to(directory))


def _is_inside_try(frame: FrameType) -> bool:
    """Code that handles the ImportError has a fallback of its own."""
    try:
        module = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except SyntaxError:
        return False
    bodies = (node.body for node in ast.walk(module) if isinstance(node, ast.Try))
    return any(body[0].lineno <= frame.f_lineno <= (body[-1].end_lineno or 0) for body in bodies)
