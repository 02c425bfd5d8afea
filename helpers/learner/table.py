"""Checks a user's table and turns it into arrays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

# The code of a value or class that training never met. A gap is NaN.
UNSEEN = -1

# Kinds of column, as pandas.api.types.infer_dtype names them.
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
UNSUPPORTED = {"datetime64", "datetime", "date", "time", "timedelta64", "timedelta", "period", "complex"}


@dataclass(frozen=True)
class Schema:
    """What training saw. An attribute that is not in `domains` is continuous."""

    attributes: list[Any]
    domains: dict[Any, list[Any]]
    classes: list[Any]

    @classmethod
    def from_table(cls, X: pd.DataFrame, y: Any, domains: Mapping[Any, Iterable[Any]]) -> Schema:
        classes = _validate_labels(X, y).unique().tolist()
        if unknown_columns := [name for name in domains if name not in X.columns]:
            raise ValueError(f"domains names columns that X does not have: {unknown_columns}.")
        found = {
            name: _validate_domain(X[name], domains[name]) if name in domains else _infer_domain(X[name]) for name in X
        }
        return cls(list(X.columns), {name: domain for name, domain in found.items() if domain is not None}, classes)

    def encode(self, X: pd.DataFrame) -> np.ndarray:
        """One row of floats per attribute. A discrete value becomes its position in the domain."""
        _check_frame(X)
        if absent := [name for name in self.attributes if name not in X.columns]:
            raise ValueError(f"X lacks columns that the tree was trained on: {absent}.")
        return np.array(
            [
                _encode_categories(X[name], self.domains[name]) if name in self.domains else _encode_numbers(X[name])
                for name in self.attributes
            ]
        )

    def encode_labelled(self, X: pd.DataFrame, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """The encoded attributes, and each label's position in `classes`."""
        labels = _encode_categories(_validate_labels(X, y), self.classes).astype(np.intp)
        return self.encode(X), labels


def _check_frame(X: pd.DataFrame) -> None:
    if not isinstance(X, pd.DataFrame):
        raise TypeError(f"X must be a pandas DataFrame, not {type(X).__name__}.")
    if X.columns.has_duplicates:
        raise ValueError(f"X repeats column names: {X.columns[X.columns.duplicated()].unique().tolist()}.")


def _validate_labels(X: pd.DataFrame, y: Any) -> pd.Series:
    _check_frame(X)
    if X.empty:
        raise ValueError(f"X is empty: it has {len(X)} rows and {X.shape[1]} columns.")
    if np.ndim(y) != 1:
        raise ValueError("y must be one column of labels, such as a Series or a list.")
    labels = pd.Series(y)
    if len(labels) != len(X):
        raise ValueError(f"X has {len(X)} rows but y has {len(labels)} labels.")
    if missing_count := labels.isna().sum():
        raise ValueError(f"y has no label in {missing_count} of its {len(labels)} rows. Drop those rows first.")
    return labels


def _infer_domain(x: pd.Series) -> list[Any] | None:
    """The values of a discrete column, or None for a continuous one."""
    if isinstance(x.dtype, pd.CategoricalDtype):
        return list(x.cat.categories.tolist())
    kind = pd.api.types.infer_dtype(x.dropna())
    if kind in UNSUPPORTED:
        raise TypeError(f"Column {x.name!r} holds {kind} values. Convert it to numbers or text, or list it in domains.")
    return None if kind in NUMBERS else _factorize(x)[1]


def _validate_domain(x: pd.Series, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"domains[{x.name!r}] must be a list of values, not {values!r}.")
    domain = _factorize(pd.Series(list(values), dtype=object, name=x.name))[1]
    if outside := x[_encode_categories(x, domain) == UNSEEN].unique().tolist():
        raise ValueError(f"Column {x.name!r} has values that domains does not list: {outside[:5]}.")
    return domain


def _factorize(x: pd.Series) -> tuple[np.ndarray, list[Any]]:
    try:
        codes, values = pd.factorize(x)
    except TypeError as error:
        raise TypeError(f"Column {x.name!r} holds values that cannot name a branch ({error}).") from None
    return codes, values.tolist()


def _encode_categories(x: pd.Series, domain: list[Any]) -> np.ndarray:
    positions = {value: position for position, value in enumerate(domain)}
    codes, values = _factorize(x)
    # pandas codes a gap as -1, which picks the NaN at the end.
    return np.array([*(positions.get(value, UNSEEN) for value in values), np.nan])[codes]


def _encode_numbers(x: pd.Series) -> np.ndarray:
    known = x.notna().to_numpy()
    present = x[known].astype(object) if isinstance(x.dtype, pd.CategoricalDtype) else x[known]
    if known.any() and (kind := pd.api.types.infer_dtype(present)) not in NUMBERS:
        raise TypeError(f"Column {x.name!r} was continuous in training but now holds {kind} values.")
    numbers = np.full(len(x), np.nan)
    numbers[known] = present.to_numpy(dtype=float)
    if np.isinf(numbers).any():
        raise ValueError(f"Column {x.name!r} holds an infinite value. Replace it with a number or a gap.")
    return numbers
