"""The cell that gives students a function in place of its exercise."""

import ast
import inspect
from collections.abc import Collection, Iterator

from nbformat import NotebookNode

from autograder.authoring.cell_factory import create_code_cell
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.notebooks.cells import CellRole, find_defined_names
from helpers.compiler.sources import collect_dependencies
from helpers.exercise import Answer
from melon.study.definitions import find_bound_names, find_read_names, render_import

HEADING = "# 这一格已经写好，运行即可，不计分。\n"


def create_provided_cell(answer: Answer, reference: str, code: str, defined_names: Collection[str]) -> NotebookNode:
    """`code` is the fence's own, if it has any. `defined_names` are those that other cells define."""
    if code.strip() and answer.__name__ not in find_defined_names(code):
        raise XiguaError(_("The code provided for {name} does not define it.").format(name=answer.__name__))
    functions = [] if code.strip() else _list_needed_functions(answer, defined_names)
    globals_ = dict.fromkeys(line for function in functions for line in _render_globals(function, defined_names))
    parts = ["\n".join(globals_), *(inspect.getsource(function).rstrip() for function in functions), code]
    source = HEADING + "\n\n\n".join(filter(str.strip, parts))
    solutions = [function.__name__ for function in functions]
    return create_code_cell(source, CellRole.PROVIDED, exercise=reference, solutions=solutions)


def _list_needed_functions(answer: Answer, defined_names: Collection[str]) -> list[Answer]:
    """`answer` and its callees, callees first, without those that only a function in `defined_names` calls."""
    functions, needed_names = [], {answer.__name__}
    for function in reversed(collect_dependencies(answer)):
        if function is answer or (function.__name__ in needed_names and function.__name__ not in defined_names):
            functions.append(function)
            needed_names |= _find_function_globals(function)
    return functions[::-1]


def _find_function_globals(function: Answer) -> set[str]:
    return find_read_names(ast.parse(inspect.getsource(function)).body[0])


def _render_globals(function: Answer, defined_names: Collection[str]) -> Iterator[str]:
    """The imports and constants of its module that `function` reads and the notebook lacks."""
    names = _find_function_globals(function) - set(defined_names)
    for statement in ast.parse("".join(inspect.findsource(function)[0])).body:
        if isinstance(statement, (ast.Assign, ast.AnnAssign)) and find_bound_names(statement) & names:
            yield ast.unparse(statement)
        elif isinstance(statement, (ast.Import, ast.ImportFrom)):
            is_student_module = getattr(statement, "module", "").partition(".")[0] != "helpers"
            for name in sorted(find_bound_names(statement) & names) if is_student_module else ():
                yield render_import(statement, name)
