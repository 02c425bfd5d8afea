"""Finds names that a notebook uses before any cell defines them, without running it."""

import ast
import builtins
import re
from collections.abc import Iterable, Mapping

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.notebooks.cells import CellRole, get_cell_role
from melon.checking.spec import Spec
from melon.study.definitions import find_bound_names, find_read_names

KERNEL_NAMES = {*vars(builtins), "display", "get_ipython", "In", "Out", "_"}
# A magic that runs ordinary code, with its options. IPython would turn that code into a string.
WRAPPER_MAGIC = re.compile(
    r"(^[ \t]*|= *)%%?(?:time|timeit|prun)\b(?: +(?:-[nrp] +\d+|-[vlsTD] +\S+|-\S+))* *", re.MULTILINE
)
CAPTURE_MAGIC = re.compile(r"\A\s*%%capture\b(?: +--[\w-]+)* *(\w*)")


def parse_statements(source: str) -> list[ast.stmt]:
    """A magic that wraps code becomes that code, and any other a call, as in a kernel."""
    unwrapped = CAPTURE_MAGIC.sub(lambda match: f"{match[1] or '_'} = None", WRAPPER_MAGIC.sub(r"\1", source))
    try:
        return ast.parse(TransformerManager().transform_cell(unwrapped)).body
    except SyntaxError as error:
        raise XiguaError(f"{error!r} in\n{source}") from error


def list_bound_names(sources: Iterable[str]) -> set[str]:
    return {name for source in sources for node in parse_statements(source) for name in find_bound_names(node)}


def validate_names(master: NotebookNode, specs: Mapping[str, Spec]) -> None:
    cells = [cell for cell in master.cells if cell.cell_type == "code" and get_cell_role(cell) is not CellRole.SCORE]
    # Each name bound so far -> the names that calling it reads.
    scope: dict[str, set[str]] = {name: set() for name in KERNEL_NAMES}
    for cell in cells:
        for statement in parse_statements(cell.source):
            if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
                imported: dict[str, object] = {}
                exec(ast.unparse(statement), imported)
                scope |= {name: set() for name in imported}
            read_names, bound_names = find_read_names(statement), find_bound_names(statement)
            is_deferred = isinstance(statement, (ast.FunctionDef, ast.ClassDef))
            # A loop or another compound statement may read what it binds.
            used_names = set() if is_deferred else read_names - (bound_names if hasattr(statement, "body") else set())
            if isinstance(statement, ast.FunctionDef) and get_cell_role(cell) is CellRole.ANSWER:
                used_names = {statement.name, *_list_function_arguments(specs[statement.name])}
                scope[statement.name] = read_names
            if name := _find_undefined_name(used_names - _find_local_names(statement), scope):
                if name in list_bound_names(other.source for other in cells):
                    message = _("{name} is used before the cell that defines it. Move that cell above:\n{code}")
                else:
                    message = _("{name} is not defined. Add its exercise, provide it or import it, or remove:\n{code}")
                raise XiguaError(message.format(name=name, code=ast.unparse(statement).partition("\n")[0]))
            scope |= {name: read_names if is_deferred else set() for name in bound_names}


def _find_local_names(statement: ast.stmt) -> set[str]:
    """The targets of comprehensions and of `:=`, which an expression binds before it reads them."""
    targets = (node.target for node in ast.walk(statement) if isinstance(node, (ast.comprehension, ast.NamedExpr)))
    names = {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
    return names & find_bound_names(statement)


def _list_function_arguments(spec: Spec) -> set[str]:
    """The notebook's functions that the cases pass to the answer."""
    arguments = (argument for case in spec.cases for argument in case.args if isinstance(argument, dict))
    return {name for argument in arguments if (name := argument.get("function")) and "." not in name}


def _find_undefined_name(names: set[str], scope: Mapping[str, set[str]]) -> str | None:
    pending, visited = sorted(names), set(names)
    for name in pending:
        if name not in scope:
            return name
        pending += sorted(scope[name] - visited)
        visited |= scope[name]
    return None
