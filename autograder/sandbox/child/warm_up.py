"""Runs typical code once in the worker, so that no child pays for lazy imports, caches and bytecode specialisation."""

import importlib
import linecache
import pkgutil
from typing import Any

import melon
from autograder.sandbox.child.cell_compiler import CellCompiler
from autograder.sandbox.child.dependencies import find_dependencies
from melon.checking.calling import call_all
from melon.checking.serialization import encode
from melon.checking.spec import Spec

# Python 3.11 specialises a function's bytecode after 8 calls.
REPETITION_COUNT = 10
FILENAME = "<warm-up>"
# Every child can read this, so it must solve no exercise.
SOURCE = """
import numpy as np, pandas as pd, melon

def use_pandas(X, y):
    x, numbers = X[X.columns[0]], X.iloc[:, -1]
    for _, part in y.groupby(x):
        part.value_counts(normalize=True).sort_values().round(3).to_dict()
    mask = (x == x.iloc[0]) & x.notna() & (numbers <= numbers.median())
    X[mask].drop(columns=x.name).nunique().max(), X.loc[~mask, x.name].unique(), y[mask].mode()[0]
    totals = numbers.groupby(y).sum()
    (np.log(totals) * totals / 2).sum(), totals.idxmax(), totals[totals > 0].items(), np.unique(y)
    pd.crosstab(x, y), pd.concat([y, y]), next(X.iterrows()), X.drop_duplicates(), numbers.cumsum().dropna()
    return melon.Node(y.iloc[0], totals.to_dict(), children={0: melon.Node(totals)})

def raise_error(X, y):
    return X[len(y)]
"""


def warm_up_lesson() -> None:
    for module in pkgutil.walk_packages(melon.__path__, "melon."):
        importlib.import_module(module.name)
    compiler, namespace = CellCompiler(), dict[str, Any]()
    for statement in compiler.parse_cell(SOURCE, FILENAME).body:
        compiler.execute_node(statement, FILENAME, namespace)
    inputs = [encode(melon.load("3.0"))] * REPETITION_COUNT
    for name in ("use_pandas", "raise_error"):
        list(call_all(namespace, Spec(name, ["X", "y"], inspect_source=True), inputs))
        find_dependencies([name], namespace)
    del linecache.cache[FILENAME]
