"""Recognises failures that the grader's environment may have caused."""

import re
from typing import Any

import pandas as pd

from autograder.sandbox.protocol import EnvironmentCause

# Accepted by pandas 2 or NumPy 1, which the handout allows, and since removed.
REMOVED_ATTRIBUTES = "applymap|bool|first|last|swapaxes|ravel|view|_append|_data|grouper|dtypes|format|ptp|itemset"
REMOVED_KEYWORDS = (
    "method|downcast|axis|limit|fill_method|convert_dtype|fastpath|delim_whitespace|interpolation|newshape"
)
# (pattern on "Error: message", cause); the first match wins.
PATTERNS = [
    (r"(ModuleNotFound|Import)Error", EnvironmentCause.PACKAGE),
    (r"FileNotFoundError", EnvironmentCause.FILE),
    (r"(Permission|OS|URL|Connection)Error|gaierror|RuntimeError: can't start new thread", EnvironmentCause.DENIED),
    (r"_?(Array)?MemoryError", EnvironmentCause.MEMORY),
    (r"EOFError|StdinNotImplementedError", EnvironmentCause.INPUT),
    (r"AttributeError: (module '|`np\.)", EnvironmentCause.VERSION),
    (
        rf"AttributeError: '(\w*(DataFrame|Series|Index)\w*|numpy\.ndarray)' .* '({REMOVED_ATTRIBUTES})'",
        EnvironmentCause.VERSION,
    ),
    (rf"TypeError: .*unexpected keyword argument '({REMOVED_KEYWORDS})'", EnvironmentCause.VERSION),
    (r"TypeError: (Invalid value .* for dtype|only 0-dimensional arrays)", EnvironmentCause.VERSION),
    (r"ValueError: .*(read-only|include_groups)", EnvironmentCause.VERSION),
    # Python 3.12 allows any expression in an f-string.
    (r"SyntaxError: f-string", EnvironmentCause.VERSION),
]


class EnvironmentMonitor:
    def __init__(self) -> None:
        self._observed = EnvironmentCause.NONE
        if int(pd.__version__.partition(".")[0]) >= 3:
            self._observe_pandas_2_idioms()

    def record_cause(self, cause: EnvironmentCause) -> None:
        self._observed = cause

    def pop_cause(self, error: str = "", message: str = "") -> EnvironmentCause:
        """The cause that `error` suggests, or else the one recorded since the last call."""
        observed, self._observed = self._observed, EnvironmentCause.NONE
        matching = (cause for pattern, cause in PATTERNS if re.match(pattern, f"{error}: {message}"))
        return next(matching, observed) if error else observed

    def _observe_pandas_2_idioms(self) -> None:
        """In pandas 3 these two raise an ordinary KeyError, or silently do nothing."""
        get_item = pd.Series.__getitem__

        def get_item_observed(series: pd.Series, key: Any) -> Any:
            try:
                return get_item(series, key)
            except KeyError:
                is_position = pd.api.types.is_integer(key) and -len(series) <= key < len(series)
                if is_position and series.index.inferred_type in ("string", "boolean"):
                    self.record_cause(EnvironmentCause.VERSION)
                raise

        # A warning is instantiated even when a filter ignores it.
        def observe_chained_assignment(*_: Any) -> None:
            self.record_cause(EnvironmentCause.VERSION)

        pd.Series.__getitem__ = get_item_observed
        pd.errors.ChainedAssignmentError.__init__ = observe_chained_assignment
