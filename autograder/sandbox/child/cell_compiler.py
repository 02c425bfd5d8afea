"""Compiles and executes a cell as IPython would, without the shell's hooks, which student code can set."""

import ast
import asyncio
import codeop
import inspect
import linecache
import re
from builtins import compile, eval  # bound now, as student code can replace the builtins
from types import CodeType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

# Cell magics that only wrap ordinary code.
WRAPPER = re.compile(r"\A(\s*)%%(time|capture|prun)\b.*")
FUTURE_FLAGS = sum({feature.compiler_flag for feature in codeop._features})  # type: ignore[attr-defined]


class CellCompiler:
    def __init__(self) -> None:
        self._transformer = TransformerManager()
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    def parse_cell(self, source: str, filename: str) -> ast.Module:
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        try:
            module = compile(source, filename, "exec", ast.PyCF_ONLY_AST)
        except SyntaxError:
            unwrapped = WRAPPER.sub(r"\1", source)
            # The transformer drops leading blank lines, which would change the line numbers.
            dropped = "\n" * unwrapped[: len(unwrapped) - len(unwrapped.lstrip())].count("\n")
            module = compile(dropped + self._transformer.transform_cell(unwrapped), filename, "exec", ast.PyCF_ONLY_AST)
        assert isinstance(module, ast.Module)
        return module

    def execute_node(self, node: ast.stmt | ast.expr, filename: str, namespace: dict[str, Any]) -> Any:
        """Returns the value of an expression. A `__future__` import applies to all later nodes."""
        code: CodeType = (
            compile(ast.Expression(node), filename, "eval", self._flags)
            if isinstance(node, ast.expr)
            else compile(ast.Module([node], []), filename, "exec", self._flags)
        )
        self._flags |= code.co_flags & FUTURE_FLAGS
        value = eval(code, namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            return _get_event_loop().run_until_complete(value)
        return value


def _get_event_loop() -> asyncio.AbstractEventLoop:
    """The loop that the shell uses, so that a task can outlive its cell."""
    from IPython.core.async_helpers import get_asyncio_loop

    loop: asyncio.AbstractEventLoop = get_asyncio_loop()
    return loop
