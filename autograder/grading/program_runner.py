"""Runs a student's program in children that pause at checkpoints, where the student's functions can be called."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from autograder import limits
from autograder.grading.outcome_parser import parse_outcome
from autograder.grading.program import Program
from autograder.grading.reference_client import ReferenceSolutionClient
from autograder.sandbox.host.connection import ChildTerminatedError, Connection
from autograder.sandbox.host.pool import WorkerPool
from autograder.sandbox.protocol import FINAL, NO_RESULT, RECOVERED, EnvironmentCause, parse_environment_cause
from melon.checking.serialization import JsonValue
from melon.checking.spec import PUBLIC, ErrorKind, Outcome, Spec

# After this many top-level statements have timed out, only definitions are run.
MAX_STATEMENT_TIMEOUTS = 4
MAX_RESTARTS = 12
MAX_CHECKPOINTS = 500
MAX_CHILDREN = 4
Arguments = list[JsonValue]


class Checkpoint(NamedTuple):
    """A call `check(name)` and its index among such calls; or FINAL; or RECOVERED."""

    name: str
    occurrence: int = 0


class Inspection(NamedTuple):
    # Whether no skipped or failed statement can have affected the function.
    is_isolated: bool = False
    digest: str = ""
    # Of the top-level statements so far.
    environment_cause: EnvironmentCause = EnvironmentCause.TIMEOUT


class CallResult(NamedTuple):
    outcome: Outcome
    environment_cause: EnvironmentCause = EnvironmentCause.NONE


@dataclass
class ExecutionContext:
    """What the runners of one notebook share."""

    pool: WorkerPool
    files: Mapping[str, Path]
    specs: list[Spec]
    reference_client: ReferenceSolutionClient
    # The exercises that have had a call exceed `limits.CALL_SECONDS`.
    timed_out_names: set[str] = field(default_factory=set)
    connections: list[Connection] = field(default_factory=list)

    @property
    def used_seconds(self) -> float:
        return sum(connection.used_seconds for connection in self.connections)

    @property
    def is_over_budget(self) -> bool:
        return self.used_seconds > limits.NOTEBOOK_SECONDS


@dataclass(eq=False)
class Child:
    connection: Connection
    cleanup: contextlib.ExitStack
    # The names of the checkpoints that it has reached. It is paused at the last.
    checkpoints: list[str] = field(default_factory=list)
    statement_index: tuple[int, int] = (-1, -1)
    has_seen_hidden_case: bool = False
    was_called_at_checkpoint: bool = False

    def is_at(self, checkpoint: Checkpoint) -> bool:
        count = self.checkpoints.count(checkpoint.name)
        return self.checkpoints[-1:] == [checkpoint.name] and count == checkpoint.occurrence + 1

    def has_passed(self, checkpoint: Checkpoint) -> bool:
        return self.checkpoints.count(checkpoint.name) > checkpoint.occurrence and not self.is_at(checkpoint)


class ProgramRunner:
    """The fast runner skips demonstrations and slow statements. The faithful one does what a kernel does."""

    def __init__(self, context: ExecutionContext, program: Program, faithful: bool) -> None:
        self.context, self.faithful = context, faithful
        self._cells = [*(program.cells if faithful else program.fast_cells), *program.answers]
        self._answer_count = len(program.answers)
        self._children: list[Child] = []
        self._skipped_statements: list[tuple[int, int]] = []
        self._skipped_checks: set[str] = set()
        # Known once a child has reached the end of the notebook.
        self._all_checks: list[str] | None = None

    def close(self) -> None:
        while self._children:
            self._close_child(self._children[0])

    def iterate_checkpoints(self, name: str) -> Iterator[Checkpoint]:
        """Each check of the exercise `name`, then FINAL and RECOVERED."""
        for occurrence in range(MAX_CHECKPOINTS):
            checkpoint = Checkpoint(name, occurrence)
            if self._all_checks is None:
                # The child that has seen hidden cases stays at the first check, ready for the next exercise.
                self._get_child(checkpoint, clean=self.faithful or occurrence > 0)
            if self._is_exhausted() or (self._all_checks is not None and self._all_checks.count(name) <= occurrence):
                break
            yield checkpoint
        yield from (Checkpoint(FINAL), Checkpoint(RECOVERED))

    def call_function(
        self,
        checkpoint: Checkpoint,
        spec: Spec,
        inputs: list[Arguments],
        substitutes: Sequence[str],
        timeouts: list[float],
        *,
        clean: bool = False,
        hidden: bool = False,
    ) -> tuple[list[CallResult], bool]:
        """The results up to the first timeout or crash, and whether their process had seen a hidden case.

        `clean` requires a process that has not. `hidden` says that `inputs` are hidden cases.
        """
        if not (child := self._get_child(checkpoint, clean)):
            return [CallResult(Outcome(error=ErrorKind.TIMEOUT), EnvironmentCause.TIMEOUT)], False
        child.has_seen_hidden_case |= hidden
        return list(self._call_in_child(child, spec, inputs, substitutes, timeouts)), child.has_seen_hidden_case

    def inspect_function(self, checkpoint: Checkpoint, name: str, public_inputs: list[Arguments]) -> Inspection:
        if not (child := self._get_child(checkpoint, clean=True)):
            return Inspection()
        arguments = [value for args in public_inputs for value in args if isinstance(value, dict)]
        try:
            child.connection.set_cpu_timeout(limits.STATEMENT_SECONDS)
            child.connection.send(do="inspect", name=name, arguments=[v for v in arguments if "function" in v])
            match child.connection.receive():
                case {"is_isolated": bool(is_isolated), "digest": str(digest)} as reply:
                    return Inspection(is_isolated, digest, parse_environment_cause(reply))
        except ChildTerminatedError:
            pass
        self._close_child(child)
        return Inspection()

    def _call_in_child(
        self, child: Child, spec: Spec, inputs: list[Arguments], substitutes: Sequence[str], timeouts: list[float]
    ) -> Iterator[CallResult]:
        connection, reference_client = child.connection, self.context.reference_client
        connection.delegate, child.was_called_at_checkpoint = reference_client.child, True
        connection.set_cpu_timeout(timeouts[0])
        connection.send(do="call", spec=spec.get_contract(), inputs=inputs, substitutes=list(substitutes))
        try:
            for timeout in timeouts:
                if self.context.is_over_budget:
                    raise ChildTerminatedError(timed_out=True)
                connection.set_cpu_timeout(timeout)
                while "reference_call" in (reply := connection.receive()):
                    name, arguments = reply["reference_call"], reply.get("arguments")
                    is_allowed = name in substitutes and isinstance(arguments, str)
                    result = (
                        reference_client.forward_call(connection, name, str(arguments)) if is_allowed else NO_RESULT
                    )
                    connection.send(result=result)
                yield CallResult(outcome := parse_outcome(reply), parse_environment_cause(reply))
                if outcome.error == ErrorKind.TIMEOUT:
                    return
        except ChildTerminatedError as error:
            self._close_child(child)
            outcome = Outcome(error=ErrorKind.TIMEOUT if error.timed_out else ErrorKind.CRASHED)
            with contextlib.suppress(TypeError, IndexError):
                cell, line = error.source_location  # type: ignore[misc]
                outcome.code, outcome.line = self._cells[cell].split("\n")[line - 1].strip()[:200], line
            yield CallResult(outcome, EnvironmentCause.DENIED if error.exceeded_resources else EnvironmentCause.NONE)

    def _is_exhausted(self) -> bool:
        return len(self._skipped_statements) >= MAX_RESTARTS or self.context.is_over_budget

    def _get_child(self, checkpoint: Checkpoint, clean: bool) -> Child | None:
        """A child paused at `checkpoint`; None if the program does not reach it."""
        is_check = checkpoint.name not in (FINAL, RECOVERED)
        while not self._is_exhausted():
            usable = [
                child
                for child in self._children
                if not child.has_passed(checkpoint)
                and not (clean and child.has_seen_hidden_case)
                and not (is_check and FINAL in child.checkpoints)
            ]
            # The nearest; and a clean child stays clean while another can serve.
            child = max(usable, key=lambda c: (len(c.checkpoints), c.has_seen_hidden_case), default=None)
            child = child or self._start_child()
            try:
                while not child.is_at(checkpoint):
                    if is_check and FINAL in child.checkpoints:
                        return None
                    if not self._advance_child(child):
                        break
                else:
                    return child
            except ChildTerminatedError:
                self._close_child(child)
                self._skipped_statements.append(child.statement_index)
        return None

    def _start_child(self) -> Child:
        if len(self._children) == MAX_CHILDREN:
            self._close_child(self._children[0])
        cleanup = contextlib.ExitStack()
        child = Child(cleanup.enter_context(self.context.pool.start_child(self.context.files)), cleanup)
        self._children.append(child)
        self.context.connections.append(child.connection)
        return child

    def _close_child(self, child: Child) -> None:
        if child in self._children:
            self._children.remove(child)
            child.cleanup.close()

    def _advance_child(self, child: Child) -> bool:
        """Runs `child` to its next checkpoint. Returns False if it ended in a repeated check."""
        if child.checkpoints and not self._repeat_check(child):
            return False
        # Once something has timed out, the student's kernel would not have finished either.
        has_full_timeout = self.faithful and not self._skipped_statements and not self.context.timed_out_names
        timeout = limits.FAITHFUL_STATEMENT_SECONDS if has_full_timeout else limits.STATEMENT_SECONDS
        connection = child.connection
        connection.set_cpu_timeout(timeout)
        connection.send(**{"do": "resume"} if child.checkpoints else self._build_load_request())
        # A statement is announced at most five times, so more announcements than this are forged.
        for _ in range(5 * sum(map(len, self._cells)) + len(self._cells) + 1):
            match connection.receive():
                case {"at": [int(cell_index), int(statement_index)], "importing": importing}:
                    child.statement_index = (cell_index, statement_index)
                    connection.set_cpu_timeout(max(timeout, limits.IMPORT_SECONDS if importing else 0))
                case {"checkpoint": str(name)} if len(child.checkpoints) < MAX_CHECKPOINTS:
                    child.checkpoints.append(name)
                    child.was_called_at_checkpoint = False
                    if name == FINAL:
                        self._all_checks = list(child.checkpoints)
                    return True
                case _:
                    break
            if self.context.is_over_budget:
                break
        raise ChildTerminatedError(timed_out=True)

    def _repeat_check(self, child: Child) -> bool:
        """Makes the calls that the student's `check` made, for their side effects. Returns whether `child` lives."""
        spec = next((spec for spec in self.context.specs if spec.name == child.checkpoints[-1]), None)
        if not self.faithful or child.was_called_at_checkpoint or not spec:
            return True
        if spec.name not in self._skipped_checks | self.context.timed_out_names:
            inputs = [case.args for case in spec.cases if case.group in PUBLIC]
            list(self._call_in_child(child, spec, inputs, (), [limits.REPEATED_CALL_SECONDS] * len(inputs)))
            if child not in self._children:
                self._skipped_checks.add(spec.name)
        return child in self._children

    def _build_load_request(self) -> dict[str, Any]:
        # An answer runs twice, and a statement of it that timed out is skipped both times.
        sources = dict(enumerate(self._cells))
        skipped_statements = [
            (cell_index, statement_index)
            for skipped_cell_index, statement_index in self._skipped_statements
            for cell_index, source in sources.items()
            if source == sources.get(skipped_cell_index)
        ]
        return {
            "do": "load",
            "cells": self._cells,
            "answer_count": self._answer_count,
            "skipped_statements": skipped_statements,
            "faithful": self.faithful,
            "definitions_only": len(self._skipped_statements) >= MAX_STATEMENT_TIMEOUTS,
        }
