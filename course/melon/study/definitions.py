"""The global names that Python source binds and reads."""

import ast
import copy
import symtable
from collections.abc import Iterator


def find_bound_names(statement: ast.stmt) -> set[str]:
    tables = list(_iterate_tables(statement))
    names = {symbol.get_name() for symbol in tables[0].get_symbols() if symbol.is_assigned() or symbol.is_imported()}
    nested_symbols = (symbol for table in tables[1:] for symbol in table.get_symbols())
    return names | {s.get_name() for s in nested_symbols if s.is_declared_global() and s.is_assigned()}


def find_read_names(statement: ast.stmt) -> set[str]:
    """Includes the names that a function's body reads when it is called."""
    module, *nested = _iterate_tables(statement)
    names = {symbol.get_name() for symbol in module.get_symbols() if symbol.is_referenced()}
    return names | {
        s.get_name() for table in nested for s in table.get_symbols() if s.is_global() and s.is_referenced()
    }


def render_import(statement: ast.Import | ast.ImportFrom, name: str) -> str:
    """The part of `statement` that binds `name`."""
    aliases = [alias for alias in statement.names if (alias.asname or alias.name.partition(".")[0]) == name]
    if isinstance(statement, ast.Import):
        return ast.unparse(ast.Import(aliases))
    return ast.unparse(ast.ImportFrom(statement.module, aliases, statement.level))


class _ComprehensionRewriter(ast.NodeTransformer):
    """From Python 3.12, symtable merges a comprehension into the enclosing scope, but not a generator expression."""

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node, ast.DictComp):
            return ast.GeneratorExp(ast.Tuple([node.key, node.value], ast.Load()), node.generators)
        return ast.GeneratorExp(node.elt, node.generators) if isinstance(node, (ast.ListComp, ast.SetComp)) else node


def _iterate_tables(statement: ast.stmt) -> Iterator[symtable.SymbolTable]:
    source = ast.unparse(_ComprehensionRewriter().visit(copy.deepcopy(statement)))
    pending = [symtable.symtable(source, "<cell>", "exec")]
    while pending:
        yield (table := pending.pop())
        pending += table.get_children()
