"""Takes a function out of a saved notebook, with the helpers, constants and imports that it needs."""

import ast
import builtins
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from melon.study.definitions import find_bound_names, find_read_names, render_import
from melon.study.saved_notebooks import SavedCell, SavedNotebook

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign, *IMPORTS)
MAGIC_LINE = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)


@dataclass(eq=False)
class Definition:
    statement: ast.stmt
    source: str
    bound_names: set[str]
    grade_id: str

    @property
    def is_function(self) -> bool:
        value = getattr(self.statement, "value", None)
        return isinstance(self.statement, ast.FunctionDef) or isinstance(value, ast.Lambda)


def extract_function(notebook: SavedNotebook, name: str, reserved_names: Collection[str]) -> str:
    """The source of one cell, or "" if `name` is not written. It binds none of the other `reserved_names`."""
    definitions = [definition for cell in notebook.cells if cell.is_code for definition in _parse_definitions(cell)]
    target = _select_definition(definitions, name)
    if not target or not target.is_function:
        return ""
    imports: list[str] = []
    ordered: list[Definition] = []
    visited = {name, *reserved_names}

    def visit(definition: Definition) -> None:
        for used_name in sorted(find_read_names(definition.statement)):
            if used_name in visited:
                continue
            visited.add(used_name)
            if not (helper := _select_definition(definitions, used_name)):
                if not hasattr(builtins, used_name):
                    imports.extend(other.source for other in definitions if other.source.endswith("import *"))
            elif isinstance(helper.statement, IMPORTS):
                imports.append(render_import(helper.statement, used_name))
            elif helper.bound_names.isdisjoint(reserved_names):
                visited.update(helper.bound_names)
                visit(helper)
        ordered.append(definition)

    visit(target)
    return "\n\n\n".join(filter(None, ["\n".join(dict.fromkeys(imports)), *(item.source for item in ordered)]))


def _select_definition(definitions: list[Definition], name: str) -> Definition | None:
    """The one in the answer cell, else the last. A function wins over an accident such as `gini = gini(y)`."""
    candidates = [definition for definition in definitions if name in definition.bound_names]
    return max(reversed(candidates), key=lambda item: (item.is_function, item.grade_id == name), default=None)


def _parse_definitions(cell: SavedCell) -> Iterator[Definition]:
    for source in (cell.source, MAGIC_LINE.sub(r"\1pass", cell.source)):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                statements = [node for node in ast.parse(source).body if isinstance(node, DEFINITIONS)]
                bound_names = [find_bound_names(statement) for statement in statements]
        except (SyntaxError, ValueError):
            continue
        for statement, names in zip(statements, bound_names, strict=True):
            if not _is_stub(statement):
                names = {statement.name} if isinstance(statement, ast.FunctionDef) else names
                yield Definition(statement, _get_source(source, statement), names, cell.grade_id)
        return


def _get_source(cell_source: str, statement: ast.stmt) -> str:
    if not isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return ast.get_source_segment(cell_source, statement) or ""
    first_line = min([statement.lineno, *(decorator.lineno for decorator in statement.decorator_list)])
    return "\n".join(cell_source.split("\n")[first_line - 1 : statement.end_lineno])


def _is_stub(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.FunctionDef):
        return False
    body = statement.body[1:] if ast.get_docstring(statement) else statement.body
    return all(isinstance(node, (ast.Raise, ast.Pass)) for node in body)
