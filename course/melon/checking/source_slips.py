"""Finds slips in the syntax tree of a function that has already failed."""

import ast
import dis
import inspect
import linecache
from collections.abc import Iterator
from types import FunctionType
from typing import Any

import pandas as pd

from melon.checking.spec import Spec

PURE_METHODS = ("drop", "dropna", "sort_values", "reset_index", "drop_duplicates", "fillna", "unique", "union")
IN_PLACE_METHODS = ("sort", "append", "reverse", "extend", "remove")
PANDAS_METHODS = ("nunique", "any", "all", "isna", "notna", "isnull", "notnull")
NAN_EXPRESSIONS = ("np.nan", "math.nan", "float('nan')", "np.NaN", "numpy.nan")
# Parameters that are a column in every lesson.
COLUMN_PARAMETERS = ("x", "y", "w")


def find_source_slips(namespace: dict[str, Any], spec: Spec) -> list[str]:
    function = namespace[spec.name]
    if not isinstance(function, FunctionType) or function.__code__.co_name != spec.name:
        return []
    slips = list(_find_unused_data(function, namespace, spec))
    if definition := _parse_definition(function):
        for node in ast.walk(definition):
            slips += _find_expression_slips(node, definition)
            if isinstance(node, ast.For):
                slips += _find_loop_slips(node, definition)
    return list(dict.fromkeys(slips))


def _parse_definition(function: FunctionType) -> ast.FunctionDef | None:
    code = function.__code__
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    try:
        definition = ast.parse("".join(inspect.getblock(lines))).body[0]
    except Exception:  # no source, or IPython syntax in it
        return None
    return definition if isinstance(definition, ast.FunctionDef) and definition.name == code.co_name else None


def _find_unused_data(function: FunctionType, namespace: dict[str, Any], spec: Spec) -> Iterator[str]:
    code = function.__code__
    local_names, global_names = set(code.co_cellvars), set()
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:
            local_names.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
        elif step.opname == "LOAD_GLOBAL":
            global_names.add(step.argval)
    for name in sorted(global_names & {"X", "y", "X_val", "y_val"}):
        if isinstance(namespace.get(name), (pd.Series, pd.DataFrame)):
            yield f"global_data:{name}"
    unused = [
        own_name
        for own_name, name in zip(code.co_varnames[: code.co_argcount], spec.parameters, strict=False)
        if name in spec.required_parameters and own_name not in local_names
    ]
    yield from (f"unused_parameter:{name}" for name in unused[:1])


def _find_expression_slips(node: ast.AST, definition: ast.FunctionDef) -> Iterator[str]:
    match node:
        case ast.BinOp(op=ast.BitXor(), right=ast.Constant(value=2) | ast.BinOp(left=ast.Constant(value=2))):
            yield "xor_for_power"
        case ast.BinOp(op=ast.Mult(), left=ast.List(elts=[ast.BinOp(op=ast.Mult(), left=ast.List())])):
            yield "shared_rows"
        case ast.Call(func=ast.Name(id="len"), args=[argument]) if _is_mask(_resolve_name(argument, definition)):
            yield "mask_length"
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=name), keywords=keywords)) if name in PURE_METHODS:
            if all(keyword.arg != "inplace" for keyword in keywords):
                yield f"result_discarded:{name}"
        case ast.Expr(value=ast.Call(func=ast.Name(id="sorted"))):
            yield "result_discarded:sorted"
        case (
            ast.Assign(value=ast.Call(func=ast.Attribute(attr=name, value=owner)))
            | ast.Return(value=ast.Call(func=ast.Attribute(attr=name, value=owner)))
        ) if name in IN_PLACE_METHODS and ast.unparse(owner) not in ("np", "numpy"):
            yield f"none_assigned:{name}"
        case ast.Compare(left=left, ops=[operator], comparators=[right]):
            yield from _find_comparison_slips(left, operator, right, definition)
        case ast.If(test=test) | ast.IfExp(test=test):
            tested = test.operand if isinstance(test, ast.UnaryOp) else test
            if isinstance(tested, ast.Attribute) and tested.attr == "threshold":
                yield "threshold_truthiness"
            elif isinstance(tested, ast.Attribute) and tested.attr in PANDAS_METHODS:
                yield f"method_not_called:{tested.attr}"
        case ast.FunctionDef(args=ast.arguments(args=parameters, defaults=defaults)):
            for parameter, default in zip(parameters[::-1], defaults[::-1], strict=False):
                is_filled = any(f"{parameter.arg}{use}" in ast.unparse(node) for use in (".append(", ".extend("))
                if node is definition and isinstance(default, ast.List) and is_filled:
                    if f"{parameter.arg}.pop(" not in ast.unparse(node):
                        yield f"mutable_default:{parameter.arg}"
                    break


def _find_comparison_slips(
    left: ast.expr, operator: ast.cmpop, right: ast.expr, definition: ast.FunctionDef
) -> Iterator[str]:
    if isinstance(left, ast.Attribute) and left.attr in PANDAS_METHODS:
        yield f"method_not_called:{left.attr}"
    if not isinstance(operator, (ast.Eq, ast.NotEq)):
        return
    if ast.unparse(right) in NAN_EXPRESSIONS:
        yield "compared_with_nan"
    elif ast.unparse(right) == "None" and _is_column(left, definition):
        yield "column_compared_with_none"
    elif isinstance(left, ast.Name) and _is_list(_resolve_name(left, definition)):
        loops = (node for node in ast.walk(definition) if isinstance(node, (ast.For, ast.comprehension)))
        if _is_list(right) or ast.unparse(right) in {"value", *(ast.unparse(loop.target) for loop in loops)}:
            yield f"list_compared:{left.id}"


def _find_loop_slips(loop: ast.For, definition: ast.FunctionDef) -> Iterator[str]:
    inside = [node for statement in loop.body for node in ast.walk(statement)]
    if _always_returns(loop.body) and not any(isinstance(node, ast.Continue) for node in inside):
        yield "loop_runs_once"
    stored, loaded = _list_names(loop.body, ast.Store), _list_names(loop.body, ast.Load)
    initialised = {
        node.targets[0].id: node.value
        for node in definition.body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name) and node.lineno < loop.lineno
    }
    constants = {name for name, value in initialised.items() if _is_number(value)}
    read_later = _list_names([node for node in definition.body if node.lineno > loop.lineno], ast.Load)
    loop_names = set(_list_names([loop.target], ast.Store))
    for statement in loop.body:
        match statement:
            case ast.If(
                test=ast.Compare(ops=[ast.Gt() | ast.GtE() | ast.Lt() | ast.LtE()], comparators=[ast.Name(id=name)])
            ) if name in constants and name not in stored and name.lower().startswith(("best", "max_", "min_", "top")):
                yield f"best_not_updated:{name}"
            case ast.Assign(targets=[ast.Name(id=name)]) if name in constants and name in read_later:
                if name not in loaded and stored.count(name) == 1 and ast.unparse(initialised[name]) in ("0", "0.0"):
                    yield f"accumulator_overwritten:{name}"
    for node in inside:
        match node:
            case ast.Assign(targets=[target], value=ast.Subscript() | ast.Call() as value):
                reused = set(_list_names([target], ast.Store)) & set(_list_names([value], ast.Load))
                is_filter = ast.unparse(value).startswith("pick(") or (
                    isinstance(value, ast.Subscript) and _is_mask(_resolve_name(value.slice, definition))
                )
                if is_filter and loop_names & set(loaded):
                    parameters = {parameter.arg for parameter in definition.args.args}
                    yield from (f"filtered_in_loop:{name}" for name in sorted(reused & parameters)[:1])


def _always_returns(statements: list[ast.stmt]) -> bool:
    last = statements[-1] if statements else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    return isinstance(last, ast.Return)


def _list_names(nodes: list[Any], context: type) -> list[str]:
    names = (name for node in nodes for name in ast.walk(node) if isinstance(name, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, context)]


def _resolve_name(node: ast.expr, definition: ast.FunctionDef) -> ast.expr:
    """The expression assigned to the variable `node`, if it is assigned exactly once; otherwise `node`."""
    if isinstance(node, ast.Name) and _list_names([definition], ast.Store).count(node.id) == 1:
        for statement in ast.walk(definition):
            if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == node.id:
                return statement.value
    return node


def _is_mask(node: ast.expr) -> bool:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return node.func.attr in ("isna", "notna", "isnull", "notnull")
    return isinstance(node, ast.Compare)


def _is_column(node: ast.expr, definition: ast.FunctionDef) -> bool:
    name = ast.unparse(node)
    is_parameter = any(parameter.arg == name for parameter in definition.args.args)
    return is_parameter and name in COLUMN_PARAMETERS and name not in _list_names([definition], ast.Store)


def _is_list(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) == "list" or ast.unparse(node).endswith(".tolist()")
    return isinstance(node, ast.ListComp)


def _is_number(node: ast.expr) -> bool:
    text = ast.unparse(node).lstrip("-")
    return text.replace(".", "", 1).isdigit() or text.endswith((".inf", "inf')"))
