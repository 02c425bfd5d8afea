"""What an exercise asks for, and what a call did, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, ClassVar, TypedDict

from melon.checking.records import Record
from melon.checking.serialization import JsonValue

FORMAT = 2
PUBLIC = ("book", "edge")
HIDDEN = "generated"
# Never scored, so one can be shown when only hidden cases fail.
SPARE = "spare"
# The message of a TIMEOUT outcome that exceeded the recursion limit rather than the time limit.
RECURSION = "recursion"


class ErrorKind(str, Enum):
    """Errors that the grader reports itself. Any other `Outcome.error` is the name of an exception class."""

    TIMEOUT = "Endless"
    UNDEFINED = "Undefined"
    FORBIDDEN_DEPENDENCY = "Borrowed"
    VALUE_TOO_LARGE = "TooBig"
    CRASHED = "Crashed"

    __str__ = str.__str__  # as StrEnum does, which Python 3.10 lacks


class Severity(float, Enum):
    """The share of an exercise's points that an answer keeps when this is its only mistake."""

    MINOR = 0.8
    MODERATE = 0.65
    MAJOR = 0.45
    # Behaves like an answer that computes nothing. Criteria are measured above such answers.
    TRIVIAL = 0.25


class MistakeRecord(TypedDict):
    credit: float
    # Mistakes of one family are charged in full once in a lesson.
    family: str
    # The hint without its claims that the rest is right. Empty if it makes none.
    partial_hint: str


class CriterionRecord(TypedDict):
    name: str
    weight: float
    # The projection of the result that is compared: see `melon.checking.similarity`.
    part: str
    # Whether it is measured only on the cases that list it in `Case.criteria`.
    conditional: bool
    # Shown when only its cases fail.
    hint: str


@dataclass
class Outcome:
    value: JsonValue = None
    error: str = ""
    message: str = ""
    line: int = 0
    code: str = ""
    function: str = ""
    altered: list[str] = field(default_factory=list)
    printed: str = ""
    substituted_functions: list[str] = field(default_factory=list)
    # Keys of `melon.checking.slips.SLIPS`, some followed by ":" and an identifier.
    slips: list[str] = field(default_factory=list)
    # The first FutureWarning of the call. Only the student's `check` reads it.
    deprecation: str = ""


@dataclass
class Case(Record):
    STORED_KEYS: ClassVar = {
        "title": "title",
        "group": "group",
        "args": "args",
        "right": "expected_values",
        "wrong": "mistake_outcomes",
        "pairs": "pair_outcomes",
        "criteria": "criteria",
        "derived": "is_derived",
    }

    title: str
    group: str
    args: list[JsonValue]
    expected_values: list[JsonValue]
    # What each known mistake does here. A mistake that is absent gets this case right.
    mistake_outcomes: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    # What two mistakes do together, under "I+J": their indexes in `Spec.mistakes`. An absent pair was not run.
    pair_outcomes: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    # Names of the conditional criteria that this case exercises.
    criteria: list[str] = field(default_factory=list)
    # A hidden case made from a public one. Its result may equal the public one, and so be guessable.
    is_derived: bool = False


@dataclass
class Spec(Record):
    STORED_KEYS: ClassVar = {
        "name": "name",
        "parameters": "parameters",
        "tolerance": "tolerance",
        "unordered": "unordered",
        "may_alter": "may_alter",
        "without": "without",
        "rules": "rules",
        "required": "required_parameters",
        "criteria": "criteria",
        "mistakes": "mistakes",
        "hints": "hints",
        "cases": "cases",
        "fingerprint": "fingerprint",
        "predictor": "predictor",
    }

    name: str
    parameters: list[str]
    # One number, or one for each place of a returned pair.
    tolerance: float | list[float] = 0.002
    unordered: bool = False
    may_alter: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
    hints: dict[str, str] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)
    fingerprint: str = ""
    # Keys of `melon.checking.rules.RULES`.
    rules: list[str] = field(default_factory=list)
    # Parameters that no right answer can ignore.
    required_parameters: list[str] = field(default_factory=list)
    criteria: list[CriterionRecord] = field(default_factory=list)
    mistakes: dict[str, MistakeRecord] = field(default_factory=dict)
    # For a learner, the function that applies its model to the last argument: see `melon.checking.accuracy`.
    predictor: str = ""
    # Asks `call_all` to inspect the function's source too. Set only after a failure.
    inspect_source: bool = False

    def get_contract(self) -> dict[str, Any]:
        """The JSON keyword arguments of a `Spec` that holds only what `call_all` needs."""
        return vars(replace(self, cases=[], hints={}, criteria=[], mistakes={}))

    def to_record(self) -> dict[str, Any]:
        record = super().to_record() | {"cases": [case.to_record() for case in self.cases]}
        return {key: value for key, value in record.items() if key != "predictor" or value}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Spec":
        return super().from_record({**record, "cases": [Case.from_record(case) for case in record["cases"]]})
