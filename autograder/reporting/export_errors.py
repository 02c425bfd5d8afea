"""The refusals of `xigua export` that the teacher resolves by choosing. Each carries the choices as data."""

from dataclasses import dataclass
from pathlib import Path

from autograder.errors import XiguaError


@dataclass(frozen=True)
class CellConflict:
    # Empty for a CSV file.
    sheet: str
    # Such as D7.
    reference: str
    student_id: str
    old_value: str
    new_value: float


class ColumnChoiceError(XiguaError):
    """Retry with one of `candidates` as `column`, or with `add_column`."""

    def __init__(self, message: str, candidates: list[str]) -> None:
        super().__init__(message)
        self.candidates = candidates


class SheetChoiceError(XiguaError):
    """Retry with some of `candidates` as `sheets`."""

    def __init__(self, message: str, candidates: list[str]) -> None:
        super().__init__(message)
        self.candidates = candidates


class CellConflictError(XiguaError):
    """Retry with `overwrite`, or with another column."""

    def __init__(self, message: str, conflicts: list[CellConflict]) -> None:
        super().__init__(message)
        self.conflicts = conflicts


class OutputExistsError(XiguaError):
    """Retry with `overwrite`, or with another output path."""

    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path
