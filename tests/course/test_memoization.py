"""Memoising the functions that an exercise calls changes nothing that is compiled."""

import math

import pandas as pd
import pytest

from helpers.compiler import ties
from helpers.compiler.compiler import ExerciseCompiler
from helpers.compiler.memoization import memoise_function
from helpers.compiler.registry import ExerciseRegistry


@pytest.mark.parametrize("reference", ["01-entropy/best_attribute", "03-tree/build_shallow_tree"])
def test_the_compiled_cases_are_the_same_without_it(reference, monkeypatch):
    exercise = ExerciseRegistry().get_exercise(reference)
    memoised = ExerciseCompiler(exercise).compile_public_spec()
    monkeypatch.setattr(ties, "memoise_function", lambda function, *_: function)
    assert repr(ExerciseCompiler(exercise).compile_public_spec()) == repr(memoised)


def test_only_equal_arguments_share_a_result():
    calls = []
    function = memoise_function(lambda value: calls.append(value) or len(calls), {}, lambda: 0)
    x = pd.Series([1, math.nan], dtype=object)
    distinct = [x, x.set_axis([1, 0]), x.astype(float), x.replace({1: True}), x.to_frame(), x.to_frame("a")]
    assert [function(value) for value in distinct] == [function(value.copy()) for value in distinct] == [*range(1, 7)]
