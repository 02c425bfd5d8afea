"""Reference solutions as source text: to put in notebooks, to vary into mistakes, and to run apart."""

import ast
import functools
import inspect
import textwrap
import warnings
from collections.abc import Collection
from types import CodeType, FunctionType
from typing import Any

from helpers.exercise import Answer, Edit


@functools.cache
def split_solution(answer: Answer) -> tuple[str, str]:
    """The signature with its docstring, which students get, and the body, which they write."""
    source = inspect.getsource(answer)
    definition = ast.parse(source).body[0]
    if not isinstance(definition, ast.FunctionDef) or not ast.get_docstring(definition):
        raise ValueError(f"The reference solution {answer.__name__} needs a docstring.")
    lines = source.splitlines(keepends=True)
    end = definition.body[0].end_lineno
    return "".join(lines[:end]), "".join(lines[end:]).lstrip("\n")


def render_source(answer: Answer, edit: Edit | None = None) -> str:
    head, body = split_solution(answer)
    if isinstance(edit, str):
        return head + textwrap.indent(textwrap.dedent(edit).strip("\n"), "    ") + "\n"
    for old, new in (edit or {}).items():
        if body.count(old) != 1:
            raise ValueError(f"{old!r} occurs {body.count(old)} times in {answer.__name__}, not once.")
        body = body.replace(old, new)
    return head + body


def list_read_parameters(answer: Answer) -> list[str]:
    names = {node.id for node in ast.walk(ast.parse(render_source(answer))) if isinstance(node, ast.Name)}
    return [name for name in inspect.signature(answer).parameters if name in names]


def render_combination(answer: Answer, edits: Collection[Edit]) -> str | None:
    """The source with all `edits`, or None if they change the same characters or give invalid code."""
    head, body = split_solution(answer)
    spans = []
    for edit in edits:
        if isinstance(edit, str):
            return None
        for old, new in edit.items():
            if body.count(old) != 1:
                return None
            # The text that `old` and `new` share is only an anchor, which another edit may change.
            prefix = _count_common_prefix(old, new)
            suffix = _count_common_prefix(old[prefix:][::-1], new[prefix:][::-1])
            start = body.index(old)
            spans.append((start + prefix, start + len(old) - suffix, new[prefix : len(new) - suffix]))
    limit = len(body)
    for start, end, text in sorted(spans, reverse=True):
        if end > limit:
            return None
        body, limit = body[:start] + text + body[end:], start
    try:
        compile_source(head + body)
    except SyntaxError:
        return None
    return head + body


def _count_common_prefix(first: str, second: str) -> int:
    mismatches = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(mismatches, min(len(first), len(second)))


@functools.lru_cache(maxsize=1024)
def compile_source(source: str) -> CodeType:
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        return compile(source, "<string>", "exec")


@functools.cache
def _find_callees(answer: Answer) -> list[Answer]:
    names = {node.id for node in ast.walk(ast.parse(inspect.getsource(answer))) if isinstance(node, ast.Name)}
    found = (answer.__globals__.get(name) for name in sorted(names))
    functions = [item for item in found if isinstance(item, FunctionType)]
    return [f for f in functions if f.__module__ == answer.__module__ or f.__module__.startswith("helpers.")]


def collect_dependencies(*answers: Answer) -> list[Answer]:
    """The answers and every reference solution that they call, callees first."""
    ordered: list[Answer] = []

    def visit(answer: Answer, callers: tuple[Answer, ...]) -> None:
        if answer not in ordered and answer not in callers:
            for callee in _find_callees(answer):
                visit(callee, (*callers, answer))
            ordered.append(answer)

    for answer in answers:
        visit(answer, ())
    return ordered


def build_namespace(answers: list[Answer]) -> dict[str, Any]:
    """Private copies of the answers in one namespace, as they would be in a notebook."""
    namespace: dict[str, Any] = {}
    for answer in answers:
        namespace.update(answer.__globals__)
    for answer in answers:
        exec(compile_source(render_source(answer)), namespace)
    return namespace


def render_cell(answer: Answer, in_lesson: Collection[str]) -> str:
    """An answer in another style as a student's cell, with the helpers that have no cell of their own."""
    needed = [used for used in collect_dependencies(answer) if used is answer or used.__name__ not in in_lesson]
    return "\n\n".join(map(inspect.getsource, needed))
