"""Reduces what a test printed to the teacher's own words, once the process has seen a hidden test.

A test that prints the student's result would otherwise show any hidden input that the student's code returns.
"""

import ast
import contextlib
import re
from collections.abc import Iterable

OUTPUT_FUNCTIONS = ("print", "write")
PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[\d.]*[sdfr]|\n")
# A sentence may be printed through a variable. Any shorter string may be a hidden input.
SENTENCE = re.compile(r"[一-鿿]{4}|\w \w+ \w")
# Enough for "1 of 2" or "0.5".
SMALL_NUMBER = re.compile(r"\d{1,2}(\.\d)?")
MAX_NUMBERS = 4
ELLIPSIS = "…"


def redact_message(message: str, teacher_sources: Iterable[str]) -> str:
    phrases = sorted(_collect_phrases(teacher_sources), key=len, reverse=True)
    parts = re.split(f"({'|'.join([*map(re.escape, phrases), chr(10)])})", message)
    number_count = 0
    for index in range(0, len(parts), 2):  # the odd parts are the phrases
        if value := parts[index].strip():
            is_number = bool(SMALL_NUMBER.fullmatch(value))
            number_count += is_number
            if not is_number or number_count > MAX_NUMBERS:
                parts[index] = parts[index].replace(value, ELLIPSIS)
    return "".join(parts)


def _collect_phrases(sources: Iterable[str]) -> set[str]:
    literals: list[str] = []
    for source in sources:
        with contextlib.suppress(SyntaxError, ValueError):
            for node in ast.walk(ast.parse(re.sub(r"(?m)^[%!].*", "", source))):
                match node:
                    case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in OUTPUT_FUNCTIONS:
                        literals += [literal for argument in node.args for literal in _list_literals(argument)]
                    case ast.Assign(value=value) | ast.AugAssign(value=value):
                        literals += filter(SENTENCE.search, _list_literals(value))
    return {phrase.strip() for literal in literals for phrase in PLACEHOLDER.split(literal)} - {""}


def _list_literals(node: ast.expr) -> list[str]:
    """The strings that are part of the text that `node` builds, as opposed to the arguments of calls in it."""
    match node:
        case ast.Constant(value=str(text)):
            return [text]
        case ast.JoinedStr(values=parts):
            return [literal for part in parts for literal in _list_literals(part)]
        case ast.BinOp(left=first, right=second) | ast.IfExp(body=first, orelse=second):
            return _list_literals(first) + _list_literals(second)
        case ast.Call(func=ast.Attribute(value=template, attr="format")):
            return _list_literals(template)
    return []
