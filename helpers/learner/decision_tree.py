"""The learner as its users see it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd

from helpers.learner.criteria import CRITERIA, find_first_best
from helpers.learner.growth import create_leaf, grow_tree
from helpers.learner.pruning import PrePruning, post_prune
from helpers.learner.routing import Router
from helpers.learner.sample import Sample
from helpers.learner.search import Search
from helpers.learner.table import UNSEEN, Schema
from melon import Node

PRUNINGS = (None, "pre", "post")


@dataclass(eq=False)
class DecisionTree:
    """A classification tree for discrete and continuous attributes, with or without gaps.

    criterion  "gain", "gain_ratio", "c45" (gain ratio among gains that reach the average) or "gini"
    pruning    None, "pre" or "post"; both kinds need validation rows
    max_depth  the most splits on any path
    min_leaf   the least weight in any branch that has rows
    min_gain   the least fall in impurity for which a node is split
    """

    criterion: str = "gain"
    pruning: str | None = None
    max_depth: int | None = None
    min_leaf: float = 0
    min_gain: float = 0

    def __post_init__(self) -> None:
        self._check_options()
        self._fitted: tuple[Schema, Node] | None = None

    def fit(
        self,
        X: pd.DataFrame,
        y: Any,
        domains: Mapping[Any, Iterable[Any]] | None = None,
        validation: tuple[pd.DataFrame, Any] | None = None,
    ) -> Self:
        """Learns from X and y, paired by position. Numeric columns are continuous unless `domains` lists them."""
        self._check_options()
        if not isinstance(domains, Mapping | None):
            raise TypeError("domains must map column names to lists of values.")
        schema = Schema.from_table(X, y, domains or {})
        values, labels = schema.encode_labelled(X, y)
        held_out = self._encode_validation(schema, validation) if self.pruning else None
        search = Search(schema, values, CRITERIA[self.criterion], self.min_leaf, self.min_gain)
        sample = Sample.from_table(values[search.continuous], labels)
        tree = create_leaf(sample, schema.classes)
        keep = PrePruning(tree, *held_out).keep if held_out and self.pruning == "pre" else lambda node: True
        grow_tree(tree, sample, schema, search, self.max_depth, keep)
        if held_out and self.pruning == "post":
            post_prune(tree, *held_out)
        self._fitted = schema, tree
        return self

    @property
    def tree(self) -> Node:
        return self._get_fitted_model()[1]

    def predict_proba(self, X: pd.DataFrame) -> pd.DataFrame:
        """Class probabilities, with X's index and a column per class in the order that training met them."""
        schema, tree = self._get_fitted_model()
        probabilities = Router(schema, schema.encode(X)).compute_probabilities(tree)
        return pd.DataFrame(probabilities, index=X.index, columns=pd.Index(schema.classes, tupleize_cols=False))

    def predict(self, X: pd.DataFrame) -> pd.Series:
        """The likeliest class of each row, with X's index."""
        probabilities = self.predict_proba(X)
        return pd.Series(probabilities.columns.take(find_first_best(probabilities.to_numpy())), index=X.index)

    def _get_fitted_model(self) -> tuple[Schema, Node]:
        if self._fitted is None:
            raise ValueError("This DecisionTree is not trained yet. Call fit(X, y) first.")
        return self._fitted

    def _check_options(self) -> None:
        for name, choices in (("criterion", tuple(CRITERIA)), ("pruning", PRUNINGS)):
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"Unknown {name} {value!r}. Choose from {', '.join(map(repr, choices))}.")
        if self.max_depth is not None and not (isinstance(self.max_depth, Integral) and self.max_depth >= 0):
            raise ValueError(f"max_depth must be None or an integer from 0 up, not {self.max_depth!r}.")
        for name in ("min_leaf", "min_gain"):
            if not (isinstance(value := getattr(self, name), Real) and 0 <= float(value) < np.inf):
                raise ValueError(f"{name} must be a finite number from 0 up, not {value!r}.")

    def _encode_validation(self, schema: Schema, validation: Any) -> tuple[Router, np.ndarray]:
        if not isinstance(validation, tuple | list) or len(validation) != 2:
            raise ValueError(f"pruning={self.pruning!r} needs validation rows: fit(X, y, validation=(X_val, y_val)).")
        try:
            values, labels = schema.encode_labelled(*validation)
        except (TypeError, ValueError) as error:
            raise type(error)(f"In the validation rows: {error}") from None
        if (labels == UNSEEN).all():
            raise ValueError(f"In the validation rows: no label is one of the training classes {schema.classes[:5]}.")
        return Router(schema, values), labels
