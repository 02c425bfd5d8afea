"""Lesson 09's reference solutions against the book's trees, scikit-learn and brute force."""

import json
import operator
from itertools import permutations
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.tree import DecisionTreeClassifier

import melon
from helpers.lessons.entropy.answers import best_attribute
from helpers.lessons.explain import cases
from helpers.lessons.explain.answers import (
    attribute_importance,
    decision_path,
    grow_with_queue,
    shapley_values,
    tree_from_dict,
    tree_rules,
    tree_to_dict,
)
from helpers.lessons.tree.answers import build_tree
from helpers.samples import ATTRIBUTES, random_labels, random_table
from melon import Node
from melon.given.explain import choose_as_in_book, choose_by_counting, figure_4_8, figure_4_10
from melon.given.tree import figure_4_4

SIGNS = {"=": operator.eq, "<=": operator.le, ">": operator.gt}
BOOK_TREES = [(figure_4_4, "2.0"), (figure_4_8, "3.0"), (figure_4_10, "3.0a")]


def fit_random_tree(seed):
    """A scikit-learn tree on weighted three-class data, the same tree as a Node, and the data."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(60, 4)), columns=list("abcd"))
    model = DecisionTreeClassifier(criterion="entropy", max_depth=4, random_state=0)
    inner = model.fit(X, rng.integers(3, size=60), sample_weight=rng.uniform(0.2, 2, 60)).tree_

    def convert(i):
        node = Node(inner.value[i, 0].argmax(), dict(enumerate(inner.value[i, 0] * inner.weighted_n_node_samples[i])))
        if inner.children_left[i] >= 0:
            node.attribute, node.threshold = X.columns[inner.feature[i]], inner.threshold[i]
            node.children = {"<=": convert(inner.children_left[i]), ">": convert(inner.children_right[i])}
        return node

    return model, convert(0), X


def generate_table(seed):
    rng = Random(seed)
    X = random_table(rng, 20, 4, most_values=3)
    return X, random_labels(rng, 20, seed), melon.domains_of(X)


@pytest.mark.parametrize(("figure", "version"), BOOK_TREES)
def test_ready_made_trees_hold_the_melons_that_reach_each_node(figure, version):
    tree, (X, y) = figure(), melon.load(version)
    paths = [tuple(decision_path(tree, row)) for _, row in X.iterrows()]
    for place, node in tree.walk():
        assert node.weights == y[[path[: len(place)] == place for path in paths]].value_counts().to_dict()


@pytest.mark.parametrize(("figure", "version"), BOOK_TREES[1:])
def test_ready_made_trees_are_what_the_continuous_lesson_grows(figure, version):
    from helpers.lessons.continuous.answers import build_mixed_tree

    X, y = melon.load(version)
    grown = dict(build_mixed_tree(X, y, melon.domains_of(X)).walk())
    assert set(grown) == {place for place, _ in figure().walk()}
    for place, node in figure().walk():
        assert (node.label, node.attribute) == (grown[place].label, grown[place].attribute)
        assert node.threshold == pytest.approx(grown[place].threshold)


@pytest.mark.parametrize(("figure", "version"), BOOK_TREES)
def test_exactly_one_rule_fires_for_each_melon_and_it_is_right(figure, version):
    rules, (X, y) = tree_rules(figure()), melon.load(version)
    for i, row in X.iterrows():
        assert [label for tests, label in rules if all(SIGNS[s](row[a], v) for a, s, v in tests)] == [y[i]]


@pytest.mark.parametrize("seed", range(3))
def test_rules_paths_and_importance_agree_with_scikit_learn(seed):
    model, tree, X = fit_random_tree(seed)
    importance, rules = attribute_importance(tree), tree_rules(tree)
    expected = model.tree_.compute_feature_importances(normalize=False)
    assert [importance.get(name, 0) for name in X] == pytest.approx(expected)
    # Both number their nodes root first, left before right.
    places = [place for place, _ in tree.walk()]
    for (_, row), leaf, label in zip(X.iterrows(), model.apply(X), model.predict(X), strict=True):
        assert tuple(decision_path(tree, row)) == places[leaf]
        assert [k for tests, k in rules if all(SIGNS[s](row[a], v) for a, s, v in tests)] == [label]


def test_importance_in_figure_4_4_shares_out_the_root_entropy():
    importance = attribute_importance(figure_4_4())
    assert sum(importance.values()) == pytest.approx(entropy([8, 9], base=2))
    assert (importance["纹理"], importance["触感"]) == pytest.approx((0.381, 0.330), abs=0.001)


def compute_probability(node, known, label):
    size = sum(node.weights.values())
    sizes = {branch: sum(child.weights.values()) for branch, child in node.children.items()}
    if sizes and node.attribute not in known:
        return sum(
            n / size * compute_probability(node.children[branch], known, label) for branch, n in sizes.items() if n
        )
    if sizes.get(known.get(node.attribute)):
        return compute_probability(node.children[known[node.attribute]], known, label)
    return node.weights.get(label, 0) / size


@pytest.mark.parametrize("number", range(6))
def test_shapley_values_are_the_mean_over_every_order(number):
    rng = Random(number)
    tree, row, label = next(filter(None, (cases.random_shapley_case(rng, number) for _ in range(400)))).args
    gains = {name: [] for name in row.index}
    for order in permutations(row.index):
        known = {}
        for name in order:
            before = compute_probability(tree, known, label)
            known |= {} if pd.isna(row[name]) else {name: row[name]}
            gains[name].append(compute_probability(tree, known, label) - before)
    assert shapley_values(tree, row, label) == pytest.approx({name: np.mean(g) for name, g in gains.items()})


def test_shapley_values_quoted_in_the_lesson():
    X, _ = melon.load("2.0")
    eleven, fifteen = (shapley_values(figure_4_4(), X.iloc[i], "是") for i in (10, 14))
    assert sum(eleven.values()) == pytest.approx(-8 / 17) == sum(fifteen.values())
    assert (eleven["根蒂"], eleven["脐部"], fifteen["脐部"]) == pytest.approx((-0.211, 0, 0), abs=0.0005)
    assert min(fifteen, key=fifteen.get) == "根蒂" and fifteen["纹理"] > 0


@pytest.mark.parametrize("number", range(6))
def test_a_tree_survives_json(number):
    tree = cases.random_tree(Random(number), number, 4, ATTRIBUTES)
    assert tree_from_dict(json.loads(json.dumps(tree_to_dict(tree)))) == tree


@pytest.mark.parametrize("choose", [best_attribute, choose_as_in_book])
def test_the_queue_grows_figure_4_4(choose):
    X, y = melon.load("2.0")
    assert grow_with_queue(X, y, melon.domains_of(X), choose, None, None) == figure_4_4()


@pytest.mark.parametrize("seed", range(4))
def test_bounded_growth_is_the_recursive_tree_admitted_level_by_level(seed):
    data = *generate_table(seed), choose_by_counting
    full = build_tree(*data)
    assert grow_with_queue(*data, None, None) == full
    for max_depth, max_nodes in [(0, None), (2, None), (None, 1), (None, 8), (3, 13)]:
        kept = {()}
        for place, node in sorted(full.walk(), key=lambda item: len(item[0])):
            if place in kept and len(place) != max_depth and len(kept) + len(node.children) <= (max_nodes or 999):
                kept |= {(*place, branch) for branch in node.children}
        grown = grow_with_queue(*data, max_depth, max_nodes)
        assert {p: n.weights for p, n in grown.walk()} == {p: n.weights for p, n in full.walk() if p in kept}
