"""The vocabulary in which an exercise is written."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from melon.checking.serialization import Function
from melon.checking.spec import Severity
from melon.node import Node

__all__ = [
    "MAJOR",
    "MINOR",
    "MODERATE",
    "TREE_CRITERIA",
    "TRIVIAL",
    "Criterion",
    "Edit",
    "Example",
    "Exercise",
    "Function",
    "LearnerExercise",
    "book",
    "declare_criteria",
    "edge",
    "generated",
    "mistake",
]

MINOR, MODERATE, MAJOR, TRIVIAL = Severity.MINOR, Severity.MODERATE, Severity.MAJOR, Severity.TRIVIAL
GENERATED_TITLE = "随机生成的数据"
# The part of a hint that holds only if the mistake is the answer's only one.
SOLE_MISTAKE_CLAIM = re.compile("〔(.*?)〕")

# How a mistake differs from the reference solution: {old text: new text}, or a whole new body.
Edit = dict[str, str] | str
Answer = Callable[..., Any]


@dataclass(frozen=True)
class Example:
    group: str
    title: str
    args: tuple[Any, ...]


def book(title: str, *args: Any) -> Example:
    """A public case on the book's data."""
    return Example("book", title, args)


def edge(title: str, *args: Any) -> Example:
    """A public case with a property that the book's data lacks."""
    return Example("edge", title, args)


def generated(*args: Any) -> Example:
    """A random case."""
    return Example("generated", GENERATED_TITLE, args)


@dataclass(frozen=True)
class Mistake:
    name: str
    hint: str
    edit: Edit
    severity: Severity | None = None
    family: str = ""
    partial_hint: str = ""


@dataclass(frozen=True)
class Criterion:
    """An observable part of an exercise's contract."""

    name: str
    weight: float = 1
    # The projection of the result that is compared: see `melon.checking.similarity`.
    part: str = ""
    # Selects the cases of one rule: a predicate on the arguments, or the name of a mistake that fails exactly them.
    when: Callable[..., object] | str | None = None
    # Shown when the cases that `when` selects fail and the others pass.
    hint: str = ""


TREE_CRITERIA = (
    Criterion("各结点的划分", 3, "splits"),
    Criterion("该停的地方停下", 2, "stopping"),
    Criterion("各结点的类别", 1, "labels"),
    Criterion("各结点的 weights", 1, "weights"),
)
# Covers the cases written with `edge`.
EDGE_CRITERION = Criterion("特殊情形", 1, when="")
DEFAULT_CRITERIA = (Criterion("一般数据上的结果", 3), EDGE_CRITERION)
_MISTAKES: dict[Answer, dict[str, Mistake]] = defaultdict(dict)
_CRITERIA: dict[Answer, tuple[Criterion, ...]] = {}


def mistake(
    answer: Answer, severity: Severity | None = None, *, named: bool = True, family: str = ""
) -> Callable[[Callable[[], Edit]], Callable[[], Edit]]:
    """Declares a mistake in `answer`: the function returns the edit, and its docstring is the hint.

    Without a `severity`, it is MINOR if it fails at most a quarter of the public cases, and otherwise MODERATE.
    `named=False` is for one that must lose points but behaves too much like others to be named.
    """
    if isinstance(severity, bool):  # `named` given by position
        named, severity = severity, None

    def register(variation: Callable[[], Edit]) -> Callable[[], Edit]:
        name, text = variation.__name__, (inspect.getdoc(variation) or "").replace("\n", "") if named else ""
        hint, partial_hint = SOLE_MISTAKE_CLAIM.sub(r"\1", text), SOLE_MISTAKE_CLAIM.sub("", text)
        _MISTAKES[answer][name] = Mistake(
            name, hint, variation(), severity, family or name, "" if partial_hint == hint else partial_hint
        )
        return variation

    return register


def declare_criteria(answer: Answer, *criteria: Criterion) -> None:
    _CRITERIA[answer] = criteria


@dataclass(frozen=True)
class Exercise:
    answer: Answer
    examples: Callable[[], Sequence[Example]]
    # Draws the case with the given number (0, 1, ...), or None to ask for another draw.
    generate: Callable[[Random, int], Example | None]
    hidden: int = 6
    # A generated case with more right answers than this is drawn again.
    max_right: int = 1
    # Functions whose ties are not listed, because comparing trees already accepts any tied label.
    settled: tuple[str, ...] = ()
    tolerance: float | tuple[float, ...] = 0.002
    unordered: bool = False
    may_alter: tuple[str, ...] = ()
    # Earlier functions that the answer must not call.
    without: tuple[str, ...] = ()
    # Keys of `melon.checking.rules.RULES`.
    rules: tuple[str, ...] = ()
    # Parameters that the reference solution reads but a right answer can do without.
    optional: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.answer.__name__

    @property
    def is_built_in(self) -> bool:
        return self.answer.__module__.startswith("helpers.lessons.")

    @property
    def called_answers(self) -> tuple[Answer, ...]:
        """The reference solutions that the runner itself calls for each case."""
        return (self.answer,)

    @property
    def mistakes(self) -> list[Mistake]:
        return list(_MISTAKES[self.answer].values())

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        returns_tree = inspect.signature(self.answer).return_annotation in (Node, "Node")
        return _CRITERIA.get(self.answer) or (TREE_CRITERIA if returns_tree else DEFAULT_CRITERIA)


@dataclass(frozen=True, kw_only=True)
class LearnerExercise(Exercise):
    """`answer(X, y, ...)` returns a tree, which is judged by the accuracy of `predictor(tree, X_test)`.

    An example's arguments are those of `answer`, then `X_test` and `y_test`. Student code never receives `y_test`.
    If `answer` has a parameter `max_depth`, a deeper tree fails. Criteria use part "0" for accuracy and "1" for depth.
    """

    # The reference solution of an earlier exercise in the lesson.
    predictor: Answer
    min_accuracy: float

    @property
    def called_answers(self) -> tuple[Answer, ...]:
        return (self.predictor, self.answer)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return _CRITERIA.get(self.answer) or DEFAULT_CRITERIA
