"""Runs the cells of a lesson statement by statement, announcing each so that the host can time it."""

import ast
import builtins
import re
import time
from collections.abc import Collection
from types import FunctionType, ModuleType
from typing import Any

from autograder import limits
from autograder.sandbox.child.cell_compiler import CellCompiler
from autograder.sandbox.child.dependencies import ALL_NAMES, find_bound_names, find_dependencies
from autograder.sandbox.child.session import Session
from autograder.sandbox.protocol import EnvironmentCause
from melon.checking.calling import build_error_outcome
from melon.checking.forbidden_calls import LIBRARIES
from melon.checking.spec import Outcome

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
FUNCTION_HEADER = re.compile(r"^def\s+(\w+)", re.MULTILINE)
# (cell index, statement index). Statement -1 is the parsing of the cell.
StatementIndex = tuple[int, int]


class LessonLoader:
    def __init__(
        self, session: Session, skipped_statements: Collection[StatementIndex], faithful: bool, definitions_only: bool
    ) -> None:
        """`skipped_statements` ended an earlier child. If `faithful`, an error ends its cell, as in a kernel."""
        self._namespace, self._send, self._monitor = session.namespace, session.send, session.monitor
        self._skipped_statements, self._faithful = skipped_statements, faithful
        self._definitions_only = definitions_only
        self._compiler = CellCompiler()
        self._setup_namespace = dict(self._namespace)
        # Function name -> its error, and the older value that the failed definition left in place.
        self._definition_errors: dict[str, tuple[Outcome, Any]] = {}
        self._definitions: list[tuple[StatementIndex, ast.stmt]] = []
        self._deferred_statements: list[tuple[StatementIndex, ast.stmt]] = []
        # Names that may have another value in the student's kernel.
        self._unreliable_names: set[str] = set()
        self._environment_cause = EnvironmentCause.NONE
        # Lessons themselves demonstrate the blocked libraries, so that is a cause only through an unreliable name.
        self._has_used_blocked_library = False

    def run_cell(self, cell_index: int, source: str) -> None:
        statements = self._parse_statements(cell_index, source)
        for statement_index, statement in enumerate(statements):
            index = (cell_index, statement_index)
            if self._should_skip(index, statement):
                self._unreliable_names |= find_bound_names([statement])
                self._environment_cause = EnvironmentCause.TIMEOUT if self._faithful else self._environment_cause
                continue
            if self._unreliable_names and any(
                isinstance(node, ast.Name) and node.id in self._unreliable_names for node in ast.walk(statement)
            ):
                self._unreliable_names |= find_bound_names([statement])
            if _is_definition(statement):
                self._definitions.append((index, statement))
            failure = self._run_statement(index, statement)
            cause = self._record_environment_cause(failure, getattr(statement, "module", None) or "")
            if cause and not failure:
                self._unreliable_names |= find_bound_names([statement])
            if failure:
                self._unreliable_names |= find_bound_names(statements[statement_index:])
                if failure.error == "NameError":
                    self._deferred_statements.append((index, statement))
                # On the student's computer, this statement may succeed.
                if self._faithful and not cause:
                    return

    def recover_answers(self, answer_cells: dict[int, str]) -> None:
        """Runs the answers again, and undoes such accidents as `entropy = entropy(y)`, `sum = 0` and `del np`."""
        self._restore_shadowed_names()
        for cell_index, source in answer_cells.items():
            self.run_cell(cell_index, source)
        for index, statement in [*self._definitions, *self._deferred_statements, *self._definitions]:
            self._run_statement(index, statement)
        self._restore_shadowed_names()

    def get_definition_error(self, name: str) -> Outcome | None:
        error, older_value = self._definition_errors.get(name, (None, None))
        return error if self._namespace.get(name) is older_value else None

    def inspect_functions(self, names: list[str]) -> dict[str, Any]:
        """`is_isolated` means that no skipped or failed statement can have affected the functions in `names`."""
        error = self.get_definition_error(names[0])
        if error and error.error == "SyntaxError":
            return {"is_isolated": True, "digest": error.code, "environment": EnvironmentCause.NONE}
        found = find_dependencies(names, self._namespace)
        is_affected = bool(self._unreliable_names & {*found.global_names, ALL_NAMES})
        cause = EnvironmentCause.PACKAGE if is_affected and self._has_used_blocked_library else self._environment_cause
        return {"is_isolated": not (found.has_state or is_affected), "digest": found.digest, "environment": cause}

    def _should_skip(self, index: StatementIndex, statement: ast.stmt) -> bool:
        is_over_budget = not self._faithful and time.process_time() > limits.ALL_STATEMENTS_SECONDS
        return index in self._skipped_statements or (
            (self._definitions_only or is_over_budget) and not (_is_definition(statement) or _is_constant(statement))
        )

    def _parse_statements(self, cell_index: int, source: str) -> list[ast.stmt]:
        if (cell_index, -1) in self._skipped_statements:
            self._unreliable_names.add(ALL_NAMES)
            return []
        if not source:
            return []
        self._send(at=(cell_index, -1), importing=False)
        try:
            return self._compiler.parse_cell(source, f"<cell {cell_index}>").body
        except Exception as error:
            failure = build_error_outcome(error, self._namespace)
            self._record_environment_cause(failure)
            for name in FUNCTION_HEADER.findall(source):
                self._definition_errors[name] = (failure, self._namespace.get(name))
            return []

    def _run_statement(self, index: StatementIndex, statement: ast.stmt) -> Outcome | None:
        if index in self._skipped_statements:
            return None
        self._send(at=index, importing=isinstance(statement, (ast.Import, ast.ImportFrom)))
        try:
            self._compiler.execute_node(statement, f"<cell {index[0]}>", self._namespace)
        except BaseException as error:
            failure = build_error_outcome(error, self._namespace)
            if isinstance(statement, ast.FunctionDef) and not callable(self._namespace.get(statement.name)):
                self._definition_errors[statement.name] = (failure, self._namespace.get(statement.name))
            return failure
        return None

    def _record_environment_cause(self, failure: Outcome | None, imported_module: str = "") -> EnvironmentCause:
        cause = self._monitor.pop_cause(failure.error, failure.message) if failure else self._monitor.pop_cause()
        if cause and any(name in (failure.message if failure else imported_module) for name in LIBRARIES):
            self._has_used_blocked_library = True
        elif cause:
            self._environment_cause = cause
        return cause

    def _restore_shadowed_names(self) -> None:
        for name, value in self._setup_namespace.items():
            if _is_code(value) and not _is_code(self._namespace.get(name)):
                self._namespace[name] = value
        for name in (self._namespace.keys() & vars(builtins).keys()) - self._setup_namespace.keys():
            if not isinstance(value := self._namespace[name], FunctionType) or value.__globals__ is not self._namespace:
                del self._namespace[name]


def _is_definition(statement: ast.stmt) -> bool:
    return isinstance(statement, DEFINITIONS) or (
        isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda)
    )


def _is_constant(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and not any(isinstance(node, ast.Call) for node in ast.walk(statement))


def _is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)
