"""Lesson 03's reference solutions against 图4.4, scikit-learn, and a definition that needs no tree."""

from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

import melon
from helpers.compiler.compiler import MAX_FORKS, ExerciseCompiler
from helpers.lessons.entropy.answers import best_attribute, info_gain
from helpers.lessons.tree.answers import build_shallow_tree, build_tree, majority, predict, split_once, stop_case
from helpers.lessons.tree.cases import EXERCISES
from helpers.samples import column, frame, random_labels, random_table
from melon.checking.serialization import decode
from melon.checking.spec import Spec
from melon.given.tree import figure_4_4, first_by_name, last_by_name
from melon.pictures.tree import split_trace

X, y = melon.load("2.0")
DOMAINS = melon.domains_of(X)


def choose_leftmost_best(X, y):
    return max(X.columns, key=lambda name: round(info_gain(X[name], y), 9))


def count_correct(tree, X, y, depth=None):
    if depth is None:
        return sum(predict(tree, row) == label for (_, row), label in zip(X.iterrows(), y, strict=True))
    ends = [node for path, node in tree.walk() if len(path) == depth or (node.is_leaf and len(path) < depth)]
    return sum(node.weights.get(node.label, 0) for node in ends)


def generate_data(seed):
    rng = Random(seed)
    return random_table(rng, 25, 3, most_values=3), random_labels(rng, 25, seed)


def test_leftmost_of_tied_attributes_gives_figure_4_4():
    assert build_tree(X, y, DOMAINS, choose_leftmost_best) == figure_4_4()


def test_ten_trees_are_right_and_the_lessons_counts_hold_for_each():
    exercise = next(exercise for exercise in EXERCISES if exercise.answer is build_tree)
    case = ExerciseCompiler(exercise).solve_example(
        Spec("build_tree", ["X", "y", "domains", "choose"]), exercise.examples()[0], MAX_FORKS
    )
    trees = [decode(tree) for tree in case.expected_values]
    assert len(trees) == 10
    assert figure_4_4() in trees
    for tree in trees:
        assert count_correct(tree, X, y) == 17
        assert [count_correct(tree, X, y, depth) for depth in range(5)] == [9, 14, 16, 16, 17]


def test_an_unseen_value_gets_the_label_of_the_node_that_asks_for_it():
    sixth = X.iloc[5].to_dict()
    assert predict(figure_4_4(), pd.Series(sixth | {"色泽": "紫色"})) == "是"
    assert predict(figure_4_4(), pd.Series(sixth | {"纹理": "条纹"})) == "否"


def test_the_stops_in_the_order_of_figure_4_2():
    assert stop_case(frame(a="AA"), column("是是")) == 1
    assert stop_case(frame(a="AA", b="BB"), column("是否")) == 2
    assert stop_case(pd.DataFrame(index=range(2)), column("是否")) == 2
    assert stop_case(frame(a="AABB", b="ABAB"), column("是否否是")) == 0


@pytest.mark.parametrize("choose", [best_attribute, first_by_name, last_by_name])
@pytest.mark.parametrize("seed", range(4))
def test_any_criterion_errs_only_on_conflicting_rows(seed, choose):
    X, y = generate_data(seed)
    best_possible = sum(max(Counter(part).values()) for _, part in y.groupby([X[name] for name in X]))
    assert count_correct(build_tree(X, y, melon.domains_of(X), choose), X, y) == best_possible


@pytest.mark.parametrize("seed", range(6))
def test_every_node_follows_from_the_rows_that_reach_it(seed):
    X, y = generate_data(seed)
    domains = {name: list("DCBA") for name in X}
    nodes = dict(build_tree(X, y, domains, best_attribute).walk())
    for path, node in nodes.items():
        asked = [nodes[path[:depth]].attribute for depth in range(len(path))]
        here = (X[asked] == list(path)).all(axis=1)
        assert node.weights == Counter(y[here])
        assert node.label in (set(y[here].mode()) or {nodes[path[:-1]].label})
        assert node.is_leaf == (y[here].nunique() <= 1 or len(X[here].drop_duplicates()) == 1)
        if not node.is_leaf:
            gains = {name: mutual_info_score(X[name][here], y[here].astype(str)) for name in X if name not in asked}
            assert gains[node.attribute] == pytest.approx(max(gains.values()))
            assert list(node.children) == domains[node.attribute]


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_shallow_trees_on_two_valued_attributes_predict_as_scikit_learn_does(depth):
    rng = np.random.default_rng(depth)
    X = pd.DataFrame(rng.integers(2, size=(300, 5)), columns=list("abcde"))
    y = pd.Series((X.to_numpy() @ [3.0, 2.1, 1.3, 0.8, 0.3] + rng.normal(size=300) > 3.7).astype(int))
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0).fit(X, y)
    ours = build_shallow_tree(X, y, melon.domains_of(X), best_attribute, depth)
    assert [predict(ours, row) for _, row in X.iterrows()] == theirs.predict(X).tolist()


def test_depth_limits_run_from_a_leaf_through_a_stump_to_the_whole_tree():
    leaf, stump, whole = (build_shallow_tree(X, y, DOMAINS, choose_leftmost_best, depth) for depth in (0, 1, 4))
    assert leaf == melon.Node(majority(y), {"是": 8, "否": 9})
    assert stump == split_once(X, y, DOMAINS, "纹理")
    assert whole == figure_4_4()


def test_the_trace_shows_the_gains_that_the_lesson_quotes():
    backwards = {name: values[::-1] for name, values in DOMAINS.items()}
    svg = split_trace(build_tree(X, y, backwards, choose_leftmost_best), X, y, info_gain).svg
    assert "2. 清晰（" in svg
    assert "5. 稍糊（" in svg
    assert [svg.count(f">{gain}<") for gain in ("0.381", "0.458", "0.252", "1.000", "0.722")] == [1, 3, 2, 1, 1]
