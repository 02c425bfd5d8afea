"""Pruning against 图4.5 to 图4.7, and against brute force."""

import itertools
from collections import Counter
from copy import deepcopy
from random import Random

import pytest
from sklearn.metrics import accuracy_score

import melon
from helpers.compiler.compiler import ExerciseCompiler
from helpers.lessons.entropy.answers import info_gain
from helpers.lessons.gain_ratio.answers import gini_attribute, gini_index
from helpers.lessons.pruning import cases
from helpers.lessons.pruning.answers import accuracy, post_prune, pre_prune, try_split
from helpers.lessons.tree.answers import build_tree, predict
from melon import Node
from melon.checking.serialization import decode
from melon.checking.spec import Spec
from melon.given.pruning import book_choice, choices_of, figure_4_5, gini_trees, most_values

X, y, X_val, y_val = melon.holdout()
DOMAINS = melon.domains_of(melon.load("2.0")[0])

DARK = ("纹理", {"清晰": "否", "稍糊": "是", "模糊": "是"})


def describe_slightly_hollow_branch(dark):
    return "根蒂", {"蜷缩": "否", "稍蜷": ("色泽", {"青绿": "是", "乌黑": dark, "浅白": "是"}), "硬挺": "是"}


HOLLOW = ("色泽", {"青绿": "是", "乌黑": "是", "浅白": "否"})
FIGURE_4_5 = ("脐部", {"凹陷": HOLLOW, "稍凹": describe_slightly_hollow_branch(DARK), "平坦": "否"})
FIGURE_4_6 = ("脐部", {"凹陷": "是", "稍凹": "是", "平坦": "否"})
FIGURE_4_7 = ("脐部", {"凹陷": "是", "稍凹": describe_slightly_hollow_branch("是"), "平坦": "否"})


def describe_tree(tree):
    return tree.label if tree.is_leaf else (tree.attribute, {v: describe_tree(c) for v, c in tree.children.items()})


def find_split_paths(tree):
    return frozenset(path for path, node in tree.walk() if not node.is_leaf)


def count_correct(tree, X=X_val, y=y_val):
    return round(accuracy(tree, X, y) * len(y))


def choose_navel_first(X, y):
    """Information gain, with ties going to 脐部 and then to the earliest column."""
    return max(sorted(X, key=lambda name: name != "脐部"), key=lambda name: round(info_gain(X[name], y), 9))


def test_figure_4_5():
    tree = build_tree(X, y, DOMAINS, choose_navel_first)
    assert describe_tree(tree) == FIGURE_4_5
    assert tree == figure_4_5() == build_tree(X, y, DOMAINS, book_choice)
    assert (count_correct(tree, X, y), count_correct(tree)) == (10, 3)


@pytest.mark.parametrize("choose", [choose_navel_first, book_choice])
def test_figure_4_6(choose):
    tree = pre_prune(X, y, DOMAINS, choose, X_val, y_val)
    assert (describe_tree(tree), count_correct(tree)) == (FIGURE_4_6, 5)


def test_figure_4_7():
    tree = post_prune(figure_4_5(), X_val, y_val)
    assert (describe_tree(tree), count_correct(tree)) == (FIGURE_4_7, 5)


def test_the_printed_accuracies_step_by_step():
    def compute_accuracies(*leaves):
        return pytest.approx([accuracy(figure_4_5(each), X_val, y_val) for each in leaves], abs=0.001)

    assert try_split(X, y, DOMAINS, "脐部", X_val, y_val) == pytest.approx((0.429, 0.714), abs=0.001)
    assert compute_accuracies([1], [2, 3], [3], [2, 5]) == [0.429, 0.714, 0.571, 0.714]
    assert compute_accuracies([], [6], [5], [6, 2], [2, 3], [1]) == [0.429, 0.571, 0.571, 0.714, 0.714, 0.429]


def test_pre_pruning_never_asks_about_the_nodes_that_it_does_not_grow():
    asked = []
    pre_prune(X, y, DOMAINS, lambda X, y: asked.append(len(y)) or book_choice(X, y), X_val, y_val)
    assert asked == [10, 4, 4]


def list_tied_trees(X, y, cost):
    label = "是" if 2 * sum(y == "是") >= len(y) else "否"
    if y.nunique() == 1:
        return [Node(label, dict(Counter(y)))]
    costs = {name: round(cost(X[name], y), 9) for name in X}
    trees = []
    for name in (name for name in X if costs[name] == min(costs.values())):
        masks = [X[name] == value for value in DOMAINS[name]]
        below = [list_tied_trees(X[m].drop(columns=name), y[m], cost) if m.any() else [Node(label)] for m in masks]
        for children in itertools.product(*below):
            trees.append(Node(label, dict(Counter(y)), name, children=dict(zip(DOMAINS[name], children, strict=True))))
    return trees


@pytest.mark.parametrize("cost", [gini_index, lambda x, y: -info_gain(x, y)], ids=["gini", "gain"])
def test_the_kit_holds_every_tree_that_ties_allow(cost):
    assert gini_trees() == list_tied_trees(X, y, cost)


def test_what_the_root_tie_changes():
    def count_correct_by_pruning(tree):
        grown = pre_prune(X, y, DOMAINS, choices_of(tree), X_val, y_val)
        return count_correct(tree), count_correct(grown), count_correct(post_prune(tree, X_val, y_val))

    assert build_tree(X, y, DOMAINS, gini_attribute) == gini_trees()[0]
    scores = [count_correct_by_pruning(tree) for tree in gini_trees()]
    assert (scores[0], scores[3]) == ((2, 4, 4), (3, 5, 5))
    assert Counter(s[1] for s in scores) == Counter(s[2] for s in scores) == {4: 3, 5: 4, 6: 10, 7: 4}


def test_recorded_choices_tell_the_nodes_of_a_tree_apart():
    for tree in gini_trees():
        weights = [frozenset(node.weights.items()) for _, node in tree.walk() if not node.is_leaf]
        assert len(set(weights)) == len(weights)


def test_no_class_tie_can_change_a_decision_of_figure_4_6():
    trials = cases.EXERCISES[1]
    spec = Spec("try_split", [])
    root, hollow, slight = (
        ExerciseCompiler(trials).solve_example(spec, example, 100).expected_values for example in trials.examples()[:3]
    )
    assert min(after for _, after in root) > max(before for before, _ in root)
    for results in (hollow, slight):
        assert max(after for _, after in results) <= min(before for before, _ in results)


def test_no_class_tie_can_change_how_the_book_cases_are_post_pruned():
    def verify_subtree(node, X, y):
        """Checks that the verdict is the same for every tied label, and returns the hits after it."""
        top = max(node.weights.values(), default=0)
        as_leaf = {sum(y == k) for k, w in node.weights.items() if w == top} or {sum(y == node.label)}
        if node.is_leaf:
            assert node.weights or y.empty
            return as_leaf
        below = [
            verify_subtree(c, X[X[node.attribute] == v], y[X[node.attribute] == v]) for v, c in node.children.items()
        ]
        totals = {sum(each) for each in itertools.product(*below)}
        outcomes = {(a > b) - (a < b) for a in as_leaf for b in totals}
        assert outcomes <= {0, -1} or outcomes == {1}
        return {max(a, b) for a in as_leaf for b in totals}

    assert verify_subtree(figure_4_5(), X_val, y_val) == {5}


def generate_arguments(generate, count):
    rng = Random(4)
    examples = (generate(rng, number % 9) for number in itertools.count())
    return [example.args for example in itertools.islice(filter(None, examples), count)]


def test_accuracy_agrees_with_scikit_learn():
    for tree, X, y in generate_arguments(cases.random_accuracy_case, 12):
        guesses = [predict(tree, row) for row in X.to_dict("records")]
        assert accuracy(tree, X, y) == pytest.approx(accuracy_score(y.tolist(), guesses))


def test_pre_pruning_agrees_with_scoring_the_whole_tree_at_each_step():
    for X, y, domains, _, X_val, y_val in generate_arguments(cases.random_pre_case, 8):
        full = build_tree(X, y, domains, most_values)
        nodes = [node for _, node in full.walk()]
        hidden = [(node, node.children) for node in nodes]
        for node in nodes:
            node.children = {}
        for node, children in hidden:
            before, node.children = count_correct(full, X_val, y_val), children
            if count_correct(full, X_val, y_val) <= before:
                node.children = {}
        assert describe_tree(pre_prune(X, y, domains, most_values, X_val, y_val)) == describe_tree(full)


def iterate_prunings(tree):
    yield Node(tree.label, tree.weights)
    if not tree.is_leaf:
        for children in itertools.product(*map(iterate_prunings, tree.children.values())):
            yield Node(tree.label, tree.weights, tree.attribute, None, dict(zip(tree.children, children, strict=True)))


def test_the_accepted_post_pruned_trees_are_exactly_the_most_accurate_prunings():
    exercise = cases.EXERCISES[3]
    spec = Spec("post_prune", ["tree", "X_val", "y_val"], may_alter=["tree"])
    examples = [
        *exercise.examples(),
        *(cases.generated(*args) for args in generate_arguments(cases.random_post_case, 6)),
    ]
    for example in examples:
        tree, X, y = example.args
        scores = {find_split_paths(pruned): count_correct(pruned, X, y) for pruned in iterate_prunings(deepcopy(tree))}
        best = {shape for shape, score in scores.items() if score == max(scores.values())}
        assert {
            find_split_paths(decode(right))
            for right in ExerciseCompiler(exercise).solve_example(spec, example, 600).expected_values
        } == best
