"""The reference solutions of lesson 05 against §4.4.1, 图4.8, 图4.10, scikit-learn and NumPy."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import melon
from helpers.lessons.continuous.answers import (
    best_split,
    best_threshold,
    build_mixed_tree,
    candidate_thresholds,
    equal_frequency_cuts,
    predict_mixed,
    sweep_threshold,
)
from melon.given.continuous import melon_field, to_bins

PRINTED_CANDIDATES = {
    "密度": [0.244, 0.294, 0.351, 0.381, 0.420, 0.459, 0.518, 0.574,
           0.600, 0.621, 0.636, 0.648, 0.661, 0.681, 0.708, 0.746],
    "含糖率": [0.049, 0.074, 0.095, 0.101, 0.126, 0.155, 0.179, 0.204,
            0.213, 0.226, 0.250, 0.265, 0.292, 0.344, 0.373, 0.418],
}  # fmt: skip
SEARCHES = [best_threshold, sweep_threshold]


def describe_tree(node):
    if node.is_leaf:
        return node.label
    test = node.attribute if node.threshold is None else (node.attribute, round(node.threshold, 9))
    return {test: {branch: describe_tree(child) for branch, child in node.children.items()}}


def predict_rows(tree, X):
    return [predict_mixed(tree, row) for _, row in X.astype(object).iterrows()]


def generate_data(seed, size, width):
    """Whole numbers with repeats, which scikit-learn's float32 holds exactly, and three classes."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(-8, 9, (size, width)).astype(float), columns=list("abc"[:width]))
    return X, pd.Series(np.digitize(X.sum(axis=1) + rng.normal(0, 4, size), [-3, 3]))


def fit_stump(X, y):
    """The gain and the threshold of scikit-learn's best split."""
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=1, random_state=0).fit(X, y).tree_
    return tree.impurity[0] - np.average(tree.impurity[1:], weights=tree.n_node_samples[1:]), tree.threshold[0]


@pytest.mark.parametrize("name", PRINTED_CANDIDATES)
def test_candidates_are_the_printed_ones(name):
    X, _ = melon.load("3.0")
    assert candidate_thresholds(X[name]) == pytest.approx(PRINTED_CANDIDATES[name], abs=0.001)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(("name", "printed"), [("密度", (0.262, 0.381)), ("含糖率", (0.349, 0.126))])
def test_gains_and_thresholds_are_the_printed_ones(search, name, printed):
    X, y = melon.load("3.0")
    assert search(X[name], y) == pytest.approx(printed, abs=0.001)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_constant_column_has_no_threshold(search):
    assert search(pd.Series([0.5, 0.5]), pd.Series(["是", "否"])) == (0, None)


def test_figure_4_8():
    X, y = melon.load("3.0")
    tree = build_mixed_tree(X, y, melon.domains_of(X))
    assert describe_tree(tree) == {
        "纹理": {
            "清晰": {("密度", 0.3815): {"<=": "否", ">": "是"}},
            "稍糊": {"触感": {"硬滑": "否", "软粘": "是"}},
            "模糊": "否",
        }
    }
    assert predict_rows(tree, X) == list(y)


def test_figure_4_10():
    X, y = melon.load("3.0a")
    tree = build_mixed_tree(X, y, {})
    fourth = {("密度", 0.56): {"<=": "是", ">": "否"}}
    third = {("含糖率", 0.2045): {"<=": fourth, ">": "是"}}
    second = {("密度", 0.3815): {"<=": "否", ">": third}}
    assert describe_tree(tree) == {("含糖率", 0.126): {"<=": "否", ">": second}}
    assert predict_rows(tree, X) == list(y)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("seed", range(10))
def test_searches_agree_with_scikit_learn(search, seed):
    X, y = generate_data(seed, 60, 1)
    assert search(X["a"], y) == pytest.approx(fit_stump(X, y))


@pytest.mark.parametrize("seed", range(3))
def test_every_split_gains_as_much_as_scikit_learns(seed):
    """Small nodes tie, so the two trees may differ while each split is as good."""
    X, y = generate_data(seed, 30, 3)

    def visit(node, X, y):
        assert node.weights == y.value_counts().to_dict()
        if node.is_leaf:
            assert y.nunique() == 1 or len(X.drop_duplicates()) == 1
            return
        left = X[node.attribute] <= node.threshold
        assert fit_stump(left.to_frame(), y)[0] == pytest.approx(fit_stump(X, y)[0])
        visit(node.children["<="], X[left], y[left])
        visit(node.children[">"], X[~left], y[~left])

    visit(build_mixed_tree(X, y, {}), X, y)


def test_predictions_agree_with_scikit_learn_even_at_the_thresholds():
    X, y = generate_data(0, 60, 1)
    grid = pd.DataFrame({"a": np.arange(-9, 9.5, 0.5)})
    shares = DecisionTreeClassifier(criterion="entropy").fit(X, y).predict_proba(grid)
    ours = predict_rows(build_mixed_tree(X, y, {}), grid)
    assert shares[np.arange(len(grid)), ours] == pytest.approx(shares.max(axis=1))


def test_domains_alone_say_which_columns_are_discrete():
    X, y = pd.DataFrame({"a": [1, 1, 2, 3]}), pd.Series([0, 0, 1, 1])
    assert best_split(X, y, {}) == ("a", 1.5)
    assert best_split(X, y, {"a": [1, 2, 3]}) == ("a", None)


@pytest.mark.parametrize("k", [1, 2, 4, 8, 64])
def test_cuts_lie_just_above_numpys_quantiles(k):
    x = generate_data(k, 37, 1)[0]["a"]
    quantiles = np.unique(np.quantile(x, np.arange(1, k) / k, method="inverted_cdf"))
    assert equal_frequency_cuts(x, k) == [(q + x[x > q].min()) / 2 for q in quantiles if q < x.max()]


def test_binning_once_is_worse_on_the_lessons_field():
    (X, y), (X_new, y_new) = melon_field(100, seed=1), melon_field(1000, seed=2)

    def measure_binned_accuracy(k):
        cuts = {name: equal_frequency_cuts(X[name], k) for name in X}
        tree = build_mixed_tree(to_bins(X, cuts), y, {name: list(range(k)) for name in X})
        return (y_new == predict_rows(tree, to_bins(X_new, cuts))).mean()

    coarse, *middling, fine = map(measure_binned_accuracy, (2, 4, 10, 20))
    assert max(coarse, fine) < 0.8 < min(middling)
    assert max(middling) < (y_new == predict_rows(build_mixed_tree(X, y, {}), X_new)).mean()
