"""The requests that a child serves for a lesson."""

import functools
from typing import Any

import melon
from autograder.sandbox.child.lesson_loader import LessonLoader
from autograder.sandbox.child.notebook_session import NotebookSession
from autograder.sandbox.child.reference_calls import execute_reference_call, request_reference_call
from autograder.sandbox.child.stubs import install_lesson_stubs
from autograder.sandbox.child.warm_up import warm_up_lesson
from autograder.sandbox.protocol import FINAL, RECOVERED
from melon.checking.calling import call_all
from melon.checking.forbidden_calls import LIBRARIES
from melon.checking.serialization import JsonValue, decode
from melon.checking.spec import Outcome, Spec


class LessonSession(NotebookSession):
    def __init__(self, setup: str) -> None:
        super().__init__(keep_figures=False, blocked_packages=LIBRARIES)
        install_lesson_stubs(self.shell)
        vars(melon)["Checker"] = lambda *_, **__: self._pause_at_check
        self._is_loading = False
        exec(setup, self.namespace)

    def warm_up(self) -> None:
        warm_up_lesson()
        self.monitor.pop_cause("Error")  # compiles its patterns
        self.shell.transform_cell("%time pass")

    def load(self, cells: list[str], answer_count: int, skipped_statements: list[list[int]], **options: bool) -> None:
        """Runs the notebook, pausing at each checkpoint. The last `answer_count` cells are the restored answers."""
        self._loader = LessonLoader(self, {(cell, statement) for cell, statement in skipped_statements}, **options)
        indexed_cells, notebook_length = list(enumerate(cells)), len(cells) - answer_count
        self._is_loading = True
        for cell_index, source in indexed_cells[:notebook_length]:
            self._loader.run_cell(cell_index, source)
        self._pause(FINAL)
        self._is_loading = False
        self._loader.recover_answers(dict(indexed_cells[notebook_length:]))
        self.send(checkpoint=RECOVERED)

    def _pause_at_check(self, name: Any = None, *_: Any, **__: Any) -> None:
        """The student's `check`."""
        if self._is_loading:
            self._pause(str(getattr(name, "__name__", name))[:200])

    def _pause(self, checkpoint: str) -> None:
        self._is_loading = False  # a function under test may itself call `check`
        self.send(checkpoint=checkpoint)
        self.serve_until_resumed()
        self._is_loading = True

    def call(self, spec: dict[str, Any], inputs: list[list[JsonValue]], substitutes: list[str]) -> None:
        proxies = {name: functools.partial(request_reference_call, self, name) for name in substitutes}
        failure = self._loader.get_definition_error(spec["name"])
        for outcome in [failure] * len(inputs) if failure else call_all(self.namespace, Spec(**spec), inputs, proxies):
            cause = self.monitor.pop_cause(outcome.error, outcome.message)
            if cause or outcome != Outcome(outcome.value):
                self.send(outcome=vars(outcome), environment=cause)
            else:
                self.send(value=outcome.value)

    def inspect(self, name: str, arguments: JsonValue) -> None:
        """Reports the dependencies of the function `name`, and of the student's functions among `arguments`."""
        names = [name]
        decode(arguments, names.append)
        self.send(**self._loader.inspect_functions([name for name in names if "." not in name]))

    def load_references(self, sources: list[str]) -> None:
        """Sent only to a child that runs no student code."""
        for source in sources:
            exec(source, self.namespace)
        self.send(loaded=True)

    def call_reference(self, name: str, arguments: str) -> None:
        self.send(result=execute_reference_call(self.namespace, name, arguments))
