"""Memoises the reference solutions that an exercise calls, as its mistakes repeat most of those calls."""

import functools
from collections.abc import Callable, Hashable
from typing import Any

import pandas as pd

from helpers.exercise import Answer

SCALARS = (str, int, float)
ResultCache = dict[Hashable, Any]


def memoise_function(function: Answer, cache: ResultCache, count_ties: Callable[[], int]) -> Answer:
    """Caches only immutable results, and only of calls in which no tie was broken."""

    @functools.wraps(function)
    def call_cached(*args: Any, **kwargs: Any) -> Any:
        argument_keys = [_compute_key(argument) for argument in args]
        if kwargs or None in argument_keys:
            return function(*args, **kwargs)
        if (key := tuple(argument_keys)) in cache:
            return cache[key]
        tie_count = count_ties()
        result = function(*args)
        if tie_count == count_ties() and _is_immutable(result):
            cache[key] = result
        return result

    return call_cached


def _compute_key(value: Any) -> Hashable | None:
    """As text, NaN equals NaN, and 1 differs from True. None for a type whose text may not determine its value."""
    if isinstance(value, pd.Series):
        return value.dtype, repr([value.name, value.index.tolist(), value.tolist()])
    if isinstance(value, pd.DataFrame):
        cells = value.to_numpy(object).tolist()
        return *value.dtypes.tolist(), repr([value.columns.tolist(), value.index.tolist(), cells])
    is_domains = type(value) is dict and all(type(item) is list for item in value.values())
    return repr(value) if is_domains or isinstance(value, SCALARS) else None


def _is_immutable(value: Any) -> bool:
    if type(value) is tuple:
        return all(item is None or isinstance(item, SCALARS) for item in value)
    return isinstance(value, SCALARS)
