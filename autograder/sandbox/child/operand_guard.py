"""Detects student code that would make a test cell pass whatever the answer."""

import ast
import contextlib
from collections.abc import Callable
from itertools import islice
from types import FunctionType
from typing import Any

GUARD_NAME = "__xigua_guard__"
# No legitimate value equals both members of a pair.
DISTINCT_PAIRS = ((object(), object()), (918273, -546372), (0.918273, -5.46372), ("甲?", "乙!"), ([918273], [0, 5, 4]))
# Their `==` is elementwise or symbolic, and costly.
ARRAY_PACKAGES = ("pandas", "scipy", "sympy", "torch")
MAX_ITEMS = 20
MAX_DEPTH = 3


class OperandGuard(ast.NodeTransformer):
    """Passes the operands of comparisons and arithmetic, and the arguments of calls, through `GUARD_NAME`."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        node.left, node.comparators = _wrap_operand(node.left), list(map(_wrap_operand, node.comparators))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        node.left, node.right = _wrap_operand(node.left), _wrap_operand(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.args = list(map(_wrap_operand, node.args))
        return node


def create_guard(on_detection: Callable[[], None]) -> Callable[[Any], Any]:
    def guard(value: Any) -> Any:
        if _equals_everything(value, MAX_DEPTH):
            on_detection()
        return value

    return guard


def _wrap_operand(node: ast.expr) -> ast.expr:
    is_wildcard = any(
        getattr(child, "id", getattr(child, "attr", "")) == "ANY" for child in ast.walk(node)
    )  # the test's own use of unittest.mock.ANY
    if is_wildcard or isinstance(node, (ast.Constant, ast.Starred)):
        return node
    return ast.fix_missing_locations(ast.copy_location(ast.Call(ast.Name(GUARD_NAME, ast.Load()), [node], []), node))


def _equals_everything(value: Any, depth: int) -> bool:
    equality = type(value).__eq__
    if isinstance(equality, FunctionType):
        if str(equality.__module__).partition(".")[0] in ARRAY_PACKAGES:
            return False
        for first, second in DISTINCT_PAIRS:
            with contextlib.suppress(Exception):
                if value == first and value == second:
                    return True
    elif depth and type(value) in (list, tuple, set, dict):
        items = value.values() if isinstance(value, dict) else value
        return any(_equals_everything(item, depth - 1) for item in islice(items, MAX_ITEMS))
    return False
