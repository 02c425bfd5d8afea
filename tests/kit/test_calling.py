"""Calling a function on a case: its arguments, its dependencies and its timeout."""

import threading
import time
from unittest.mock import Mock

import pandas as pd
import pytest

from melon.checking import timeout
from melon.checking.forbidden_calls import find_forbidden_dependency
from melon.checking.serialization import decode, encode
from melon.checking.timeout import iterate_with_timeout


def test_calls_run_where_no_thread_can_start(monkeypatch):
    """As in Pyodide."""
    monkeypatch.setattr(timeout, "_watchdog", timeout._Watchdog())
    monkeypatch.setattr(threading.Thread, "start", Mock(side_effect=RuntimeError("can't start new thread")))
    assert list(iterate_with_timeout(iter([1, 2]), 10)) == [1, 2]


def test_a_timeout_outlasts_a_nested_one_and_does_not_cover_the_time_between_steps():
    def call_nested_then_loop():
        yield "first"
        list(iterate_with_timeout(iter([1]), 60))
        for _ in range(3000):
            time.sleep(0.01)
        yield "second"

    steps = iterate_with_timeout(call_nested_then_loop(), 0.3)
    assert next(steps) == "first"
    time.sleep(0.6)
    with pytest.raises(KeyboardInterrupt):
        next(steps)


@pytest.mark.parametrize("labels", [["色泽", "根蒂"], [5, 3], ["色泽", 3], [0.5, 1.5]])
def test_decoded_labels_have_the_dtype_that_pandas_infers(labels):
    frame = pd.DataFrame([[1.0, 2.0], [3.0, 4.0]], index=labels, columns=labels)
    pd.testing.assert_frame_equal(decode(encode(frame)), frame)
    pd.testing.assert_series_equal(decode(encode(frame.iloc[0])), frame.iloc[0])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return [helper(v) for v in x]", "build_tree"),
        ("return x.helper, x.build_tree, x.sklearn", ""),
        ("import sklearn.tree", ""),
        ("from sklearn.tree import export_text; return export_text(x)", "sklearn"),
    ],
)
def test_only_a_global_name_or_a_used_import_is_a_forbidden_dependency(body, expected):
    exec(f"def helper(x): return build_tree(x)\ndef answer(x): {body}", namespace := {})
    assert find_forbidden_dependency(namespace["answer"], namespace, ["build_tree"]) == expected
