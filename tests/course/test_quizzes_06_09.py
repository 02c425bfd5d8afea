"""Recomputes the quiz answers of lessons 06 to 09 from the book's data and the reference solutions."""

import ast
import functools
import inspect
import math
import re

import jupytext
import pandas as pd
import pytest

import melon
from helpers.compiler.registry import get_built_in_exercises
from helpers.lessons.experiments import answers as experiments
from helpers.lessons.explain import answers as explain
from helpers.lessons.missing import answers as missing
from helpers.lessons.multivariate import answers as multivariate
from melon import Node
from melon.given.explain import choose_as_in_book
from melon.given.missing import figure_4_9
from melon.given.multivariate import figure_4_13, midway_split
from melon.given.tree import figure_4_4
from support import ROOT


@functools.cache
def read_cells(lesson):
    return jupytext.read(ROOT / "course" / f"{lesson}.md").cells


def create_labels(characters):
    return pd.Series(list(characters), dtype=object)


def select_values(mapping, *keys):
    return [mapping[key] for key in keys]


def compute_missing_answers():
    X, y = melon.load("2.0a")
    w = pd.Series(1.0, index=y.index)
    tree = missing.build_weighted_tree(X, y, w, melon.domains_of(melon.load("2.0")[0]))
    totals = missing.class_weights(create_labels("否是否否"), pd.Series([0.1, 2, 0.25, 0.1]))
    textures = pd.Series(["清晰", "模糊", math.nan, "清晰"], dtype=object)
    row = pd.Series({"色泽": "乌黑", "根蒂": "稍蜷", "敲声": "沉闷", "纹理": None, "脐部": "稍凹", "触感": "硬滑"})
    return {
        "class_totals": select_values(totals, "是", "否"),
        "three_melon_entropy": missing.weighted_entropy(create_labels("是否否"), pd.Series([1, 0.5, 0.5])),
        "color_gain": [X["色泽"].notna().mean(), missing.gain_with_missing(X["色泽"], y, w)],
        "clear_branch_weights": list(missing.branch_weights(textures, pd.Series([1, 2, 0.4, 0.5]), "清晰")),
        "clear_node_weights": select_values(tree.children["清晰"].weights, "是", "否"),
        "good_probability": missing.predict_proba(figure_4_9(), row)["是"],
    }


def compute_multivariate_answers():
    X, root = melon.table("3.0a"), figure_4_13()
    scores = [multivariate.linear_score(node.coefficients, X.loc[7]) for node in (root, root.children["<="])]
    arguments = ([[0, 1], [2, 1]], [0, 1], [0, 0], 1)
    with pytest.MonkeyPatch.context() as patch:
        # The question gives the final beta instead of data.
        patch.setattr(multivariate, "newton_step", lambda *_: pd.Series([2, 5, -3]))
        coefficients, threshold = multivariate.logistic_split(*melon.load("3.0a"))
    tree = multivariate.oblique_tree(pd.DataFrame({"a": [0.0, 2, 2, 4]}), create_labels("否否是是"), midway_split, 1)
    low_child = tree.children["<="]
    return {
        "root_score": multivariate.linear_score(root.coefficients, X.loc[1]),
        "oblique_path": [*scores, multivariate.oblique_predict(root, X.loc[7])],
        "first_gradient": list(multivariate.logistic_gradient(*arguments)),
        "first_newton_step": list(multivariate.newton_step(*arguments)),
        "split_from_beta": [*select_values(coefficients, "密度", "含糖率"), threshold],
        "depth_one_tree": [sum(low_child.weights.values()), low_child.label, len(list(tree.walk()))],
    }


def compute_experiments_answers():
    def predict_majority(X_train, y_train, X_test):
        return [y_train.mode()[0]]

    def report_training_rows(X_train, y_train, X_val, y_val, X_test):
        return [list(X_train.index)] * len(X_test)

    matrix = experiments.confusion_matrix(create_labels("是是否否否"), create_labels("是否否否否"), ["是", "否"])
    X, y, folds = pd.DataFrame({"a": range(7)}), create_labels("是" * 7), [1, 0, 2, 2, 0, 1, 3]
    # The predictions of A and B for 100 samples of class 0.
    pairs = pd.DataFrame([(0, 0)] * 70 + [(0, 1)] * 12 + [(1, 0)] * 3 + [(1, 1)] * 9 + [(1, 2)] * 6)
    accuracies = pd.DataFrame([[0.9, 0.8, 0.7], [0.8, 0.6, 0.6]])
    return {
        "confusion_counts": [*matrix[0], *matrix[1]],
        "majority_leave_one_out": experiments.leave_one_out(X.head(4), create_labels("是是否否"), predict_majority),
        "fold_numbers": experiments.stratified_folds(create_labels("否是是否是"), 3),
        "training_rows": experiments.cross_predict(X, y, folds, report_training_rows)[folds.index(3)],
        "mcnemar_statistic": experiments.mcnemar(pd.Series([0] * 100), pairs[0], pairs[1]),
        "three_mean_ranks": list(experiments.mean_ranks(accuracies).values()),
        "friedman_statistics": list(experiments.friedman([1, 2.125, 2.875], 4)),
    }


def compute_explain_answers():
    X, y = melon.load("2.0")
    tree = figure_4_4()
    rules = explain.tree_rules(tree)
    variety_node = Node(
        "是", {"是": 2, "否": 2}, "品种", children={"A": Node("是", {"是": 2}), "B": Node("否", {"否": 2})}
    )
    origin_node = Node("否", {"是": 2, "否": 8}, "产地", children={"A": variety_node, "B": Node("否", {"否": 6})})
    shapley_values = explain.shapley_values(origin_node, pd.Series({"产地": "A", "品种": "A"}), "是")
    root_data = explain.tree_to_dict(tree)
    empty_leaf_data = explain.tree_to_dict(tree.children["清晰"].children["稍蜷"].children["浅白"])
    weights = [{"class": 1, "weight": 2.5}, {"class": 0, "weight": 4}]
    nodes = [node for _, node in explain.grow_with_queue(X, y, melon.domains_of(X), choose_as_in_book, None, 6).walk()]
    return {
        "rule_counts": [len(rules), max(len(conditions) for conditions, _ in rules)],
        "melon_6_path": explain.decision_path(tree, melon.table("2.0").loc[6]),
        "touch_importance": explain.attribute_importance(tree)["触感"],
        "two_shapley_values": select_values(shapley_values, "产地", "品种"),
        "dictionary_sizes": [len(root_data["weights"]), len(root_data["children"]), len(empty_leaf_data)],
        "restored_weight": explain.tree_from_dict(empty_leaf_data | {"weights": weights}).weights[0],
        "six_node_tree": [sum(node.is_leaf for node in nodes), *{node.attribute for node in nodes} - {None, "纹理"}],
    }


ANSWER_FUNCTIONS = {
    "06-missing": compute_missing_answers,
    "07-multivariate": compute_multivariate_answers,
    "08-experiments": compute_experiments_answers,
    "09-explain": compute_explain_answers,
}
each_lesson = pytest.mark.parametrize("lesson", ANSWER_FUNCTIONS)


@each_lesson
def test_each_quiz_answer_equals_the_computed_value_to_three_decimals(lesson):
    actual = {cell.metadata.quiz: cell.metadata.answer for cell in read_cells(lesson) if "quiz" in cell.metadata}
    assert actual == {name: pytest.approx(value, abs=0.0005) for name, value in ANSWER_FUNCTIONS[lesson]().items()}


@each_lesson
def test_each_manual_calculation_is_followed_by_a_quiz(lesson):
    cells = read_cells(lesson)
    question_indices = [index for index, cell in enumerate(cells) if "**手算一下。**" in cell.source]
    assert question_indices == [index - 1 for index, cell in enumerate(cells) if "quiz" in cell.metadata]


def is_recursive(function):
    nodes = ast.walk(ast.parse(inspect.getsource(function)))
    return any(isinstance(node, ast.Name) and node.id == function.__name__ for node in nodes)


@pytest.mark.parametrize("lesson", ["06-missing", "07-multivariate", "09-explain"])
def test_each_recursive_exercise_has_two_or_three_hints(lesson):
    hint_counts = {
        cell.metadata.hints: len(re.findall(r"^\d\. ", cell.source, re.MULTILINE))
        for cell in read_cells(lesson)
        if "hints" in cell.metadata
    }
    exercises = get_built_in_exercises(lesson)
    recursive_names = {name for name, exercise in exercises.items() if is_recursive(exercise.answer)}
    assert recursive_names and recursive_names <= hint_counts.keys()
    assert set(hint_counts.values()) <= {2, 3}
