"""What a process does before it runs a command."""

import atexit
import functools
import gc
import importlib
import importlib.util
import sys
from types import ModuleType
from typing import Any

# Allocations between collections. With the default of 700, collections take a quarter of the import time.
GC_THRESHOLD = 50_000


def configure_process() -> None:
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)  # the collections at exit would traverse every imported module
    skip_unused_imports()


def skip_unused_imports() -> None:
    # jsonschema spends seconds importing the validators of optional formats, which no notebook has.
    for name in ("rfc3987_syntax", "isoduration", "webcolors"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    # It imports nbgrader's four server extensions, and with them Jupyter Server, nbconvert and SQLAlchemy.
    _defer_package_initializer("nbgrader")
    # `nbgrader.utils` imports these for `nbgrader zip_collect`.
    _defer_functions("setuptools.archive_util", "unpack_archive", "unpack_tarfile", "unpack_zipfile")


def _defer_package_initializer(name: str) -> None:
    """Submodules can then be imported alone. `__init__.py` runs when one of its own attributes is first read."""
    if name in sys.modules or not (spec := importlib.util.find_spec(name)) or not (loader := spec.loader):
        return
    package = sys.modules[name] = importlib.util.module_from_spec(spec)

    def load_attribute(attribute: str) -> Any:
        if importlib.util.find_spec(f"{name}.{attribute}"):  # `from . import utils` then imports the submodule
            raise AttributeError(attribute)
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = load_attribute


def _defer_functions(name: str, *function_names: str) -> None:
    """Registers a placeholder for the module `name`, which is imported when one of `function_names` is called."""
    placeholder = ModuleType(name)

    def call_function(function_name: str, *args: Any, **options: Any) -> Any:
        if sys.modules.get(name) is placeholder:
            del sys.modules[name]
        return getattr(importlib.import_module(name), function_name)(*args, **options)

    vars(placeholder).update({item: functools.partial(call_function, item) for item in function_names})
    sys.modules.setdefault(name, placeholder)
