"""Lesson 07's reference solutions and ready-made trees against the book, SciPy and scikit-learn."""

from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestCentroid
from sklearn.tree import DecisionTreeClassifier

import melon
from helpers.lessons.multivariate.answers import (
    linear_score,
    logistic_gradient,
    logistic_split,
    newton_step,
    oblique_predict,
    oblique_tree,
)
from helpers.lessons.multivariate.cases import MARGIN, fits, random_melons, random_step_case, settles_early
from melon.given.multivariate import figure_4_10, figure_4_13, midway_split, slanted_melons, staircase_tree

X, y = melon.load("3.0a")
SLANTED = slanted_melons()


def predict_rows(tree, table):
    return [oblique_predict(tree, row) for _, row in table.iterrows()]


def count_splits(tree):
    return sum(not node.is_leaf for _, node in tree.walk())


def iterate_node_rows(node, table, labels):
    yield node, table, labels
    if not node.is_leaf:
        low = table[list(node.coefficients)] @ pd.Series(node.coefficients) <= node.threshold
        yield from iterate_node_rows(node.children["<="], table[low], labels[low])
        yield from iterate_node_rows(node.children[">"], table[~low], labels[~low])


def fit_scikit_learn_line(table, labels, ridge):
    """A column of ones in place of the intercept, which scikit-learn would not penalise."""
    model = LogisticRegression(C=1 / ridge, fit_intercept=False, solver="newton-cg", tol=1e-10, max_iter=500)
    *w, b = model.fit(table.assign(one=1.0), labels == "是").coef_[0]
    return pytest.approx([*w, -b], abs=1e-4)


@pytest.mark.parametrize("figure", [figure_4_10, figure_4_13])
def test_the_books_trees_classify_all_17_melons(figure):
    assert predict_rows(figure(), X) == list(y)


@pytest.mark.parametrize(("make", "data"), [(figure_4_10, (X, y)), (figure_4_13, (X, y)), (staircase_tree, SLANTED)])
def test_ready_made_trees_hold_the_counts_of_their_data(make, data):
    for node, _, labels in iterate_node_rows(make(), *data):
        assert {label: count for label, count in node.weights.items() if count} == labels.value_counts().to_dict()
        assert node.label in set(labels.mode())
        assert node.is_leaf == (labels.nunique() == 1)


@pytest.mark.parametrize(("make", "data"), [(figure_4_10, (X, y)), (staircase_tree, SLANTED)])
def test_axis_parallel_trees_cut_at_a_midpoint_of_highest_gain(make, data):
    for node, table, labels in iterate_node_rows(make(), *data):
        if not node.is_leaf:
            best = DecisionTreeClassifier(criterion="entropy", max_depth=1, random_state=0).fit(table, labels).tree_
            sides = [list(child.weights.values()) for child in node.children.values()]
            remaining = np.average(stats.entropy(sides, base=2, axis=1), weights=np.sum(sides, axis=1))
            assert remaining == pytest.approx(np.average(best.impurity[1:], weights=best.n_node_samples[1:]))
            (name,) = node.coefficients
            assert np.isclose(np.convolve(np.unique(table[name]), [0.5, 0.5], "valid"), node.threshold).any()


@pytest.mark.parametrize("number", range(6))
def test_gradient_and_newton_step_agree_with_numerical_derivatives(number):
    A, t, beta, ridge = map(np.array, random_step_case(Random(number), number).args)

    def compute_loss(beta):
        return np.logaddexp(0, A @ beta).sum() - t @ A @ beta + ridge / 2 * beta @ beta

    gradient = approx_fprime(beta, compute_loss)
    hessian = approx_fprime(beta, lambda beta: logistic_gradient(A, t, beta, ridge))
    assert logistic_gradient(A, t, beta, ridge) == pytest.approx(gradient, abs=1e-5)
    assert newton_step(A, t, beta, ridge) == pytest.approx(beta - np.linalg.solve(hessian, gradient), abs=1e-4)


@pytest.mark.parametrize("ridge", [0.0001, 0.01, 1.0])
@pytest.mark.parametrize("width", [1, 2, 4])
def test_split_agrees_with_scikit_learn(width, ridge):
    table, labels = random_melons(Random(width), 20, width)
    coefficients, threshold = logistic_split(table, labels, ridge)
    assert [*coefficients.values(), threshold] == fit_scikit_learn_line(table, labels, ridge)


def test_the_tree_on_the_books_melons_has_scikit_learns_line_at_every_node():
    tree = oblique_tree(X, y, logistic_split, 5)
    assert (count_splits(tree), predict_rows(tree, X)) == (7, list(y))
    for node, table, labels in iterate_node_rows(tree, X, y):
        if not node.is_leaf:
            assert [*node.coefficients.values(), node.threshold] == fit_scikit_learn_line(table, labels, 0.0001)


def test_the_book_case_is_on_no_knife_edge():
    for table, labels, heights in fits(X, y, logistic_split, 5):
        assert settles_early(table, labels, 0.0001)
        assert abs(heights).min() > MARGIN / 2


def test_one_cut_separates_table_4_3_after_one_hot_encoding():
    wide = pd.get_dummies(melon.load("3.0")[0], dtype=float)
    tree = oblique_tree(wide, y, logistic_split, 5)
    assert (count_splits(tree), predict_rows(tree, wide)) == (1, list(y))
    assert [*tree.coefficients.values(), tree.threshold] == fit_scikit_learn_line(wide, y, 0.0001)


def test_one_slanted_cut_beats_the_staircase_on_new_melons():
    tree, (table, labels) = oblique_tree(*SLANTED, logistic_split, 5), slanted_melons(151, 651)
    assert count_splits(tree) == 1
    assert (labels != predict_rows(tree, table)).sum() < (labels != predict_rows(staircase_tree(), table)).sum()


def test_midway_split_is_the_nearest_centroid_rule():
    coefficients, threshold = midway_split(X, y)
    sides = ["是" if linear_score(coefficients, row) > threshold else "否" for _, row in X.iterrows()]
    assert sides == list(NearestCentroid().fit(X, y).predict(X))


def test_midway_split_refuses_a_single_class():
    with pytest.raises(ValueError, match="同一类"):
        midway_split(X[y == "是"], y[y == "是"])
