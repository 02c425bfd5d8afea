"""§4.4.2 against the book's values, scikit-learn, SciPy and brute force."""

import math
from itertools import product
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

import melon
from helpers.compiler.compiler import ExerciseCompiler
from helpers.lessons.missing import cases
from helpers.lessons.missing.answers import (
    branch_weights,
    build_weighted_tree,
    class_weights,
    gain_with_missing,
    predict_proba,
    weighted_entropy,
)
from helpers.samples import column, random_labels
from melon.checking.serialization import decode
from melon.checking.spec import Spec
from melon.given.missing import compare_remedies, figure_4_9, harvest

X, Y = melon.load("2.0a")
W = cases.ones(17)
DOMAINS = melon.domains_of(melon.load("2.0")[0])
FIGURE_4_9 = {
    "纹理": {
        "清晰": {
            "根蒂": {
                "蜷缩": "是",
                "稍蜷": {"色泽": {"青绿": "是", "乌黑": {"触感": {"硬滑": "是", "软粘": "否"}}, "浅白": "是"}},
                "硬挺": "否",
            }
        },
        "稍糊": {"敲声": {"浊响": {"脐部": {"凹陷": "否", "稍凹": "是", "平坦": "是"}}, "沉闷": "否", "清脆": "否"}},
        "模糊": {"色泽": {"青绿": "否", "乌黑": "是", "浅白": "否"}},
    }
}


def describe_tree(node):
    return (
        node.label
        if node.is_leaf
        else {node.attribute: {v: describe_tree(child) for v, child in node.children.items()}}
    )


def generate_training_sets(count):
    rng = Random(6)
    drawn = (cases.random_tree_case(rng, number) for number in range(count))
    found = [example.args for example in drawn if example]
    assert len(found) >= 5
    return found


@pytest.mark.parametrize(
    ("name", "printed"),
    {"色泽": 0.252, "根蒂": 0.171, "敲声": 0.145, "纹理": 0.424, "脐部": 0.289, "触感": 0.006}.items(),
)
def test_gains_of_table_4_4(name, printed):
    assert gain_with_missing(X[name], Y, W) == pytest.approx(printed, abs=0.001)


def test_steps_of_the_worked_example():
    x, known = X["色泽"], X["色泽"].notna()
    assert weighted_entropy(Y[known], W[known]) == pytest.approx(0.985, abs=0.001)
    piles = [weighted_entropy(Y[x == value], W[x == value]) for value in ("青绿", "乌黑", "浅白")]
    assert piles == pytest.approx([1, 0.918, 0], abs=0.001)
    on_known = gain_with_missing(x[known], Y[known], W[known])
    assert on_known == pytest.approx(0.306, abs=0.001)
    assert gain_with_missing(x, Y, W) / on_known == pytest.approx(14 / 17)


@pytest.mark.parametrize(("value", "share"), {"清晰": 7 / 15, "稍糊": 5 / 15, "模糊": 3 / 15}.items())
def test_melons_8_and_10_are_shared_out(value, share):
    expected = [share if number in (8, 10) else float(v == value) for number, v in enumerate(X["纹理"], 1)]
    assert list(branch_weights(X["纹理"], W, value)) == pytest.approx(expected)


def test_figure_4_9_is_one_of_three_right_trees():
    exercise = next(exercise for exercise in cases.EXERCISES if exercise.answer is build_weighted_tree)
    spec = Spec(name=exercise.name, parameters=["X", "y", "w", "domains"])
    right = ExerciseCompiler(exercise).solve_example(spec, cases.tree_examples()[0], max_forks=20).expected_values
    trees = {decode(tree).children["模糊"].attribute: tree for tree in right}
    assert len(right) == 3
    assert set(trees) == {"色泽", "根蒂", "脐部"}
    assert describe_tree(decode(trees["色泽"])) == FIGURE_4_9
    for (path, ours), (kit_path, kits) in zip(decode(trees["色泽"]).walk(), figure_4_9().walk(), strict=True):
        assert (path, ours.label, ours.attribute) == (kit_path, kits.label, kits.attribute)
        assert ours.weights == pytest.approx(kits.weights)


@pytest.mark.parametrize("seed", range(12))
def test_whole_weights_act_as_repeated_rows(seed):
    rng = Random(seed)
    x, y = cases.random_attribute(rng, 20, seed), random_labels(rng, 20, seed)
    copies = column([rng.randint(1, 5) for _ in range(20)])
    many_x, many_y = x.repeat(copies).to_numpy(), y.repeat(copies).astype(str).to_numpy()
    known = pd.notna(many_x)
    bits = mutual_info_score(many_x[known].astype(str), many_y[known]) / math.log(2)
    w = copies / 7
    assert weighted_entropy(y, w) == pytest.approx(entropy(np.unique(many_y, return_counts=True)[1], base=2))
    assert gain_with_missing(x, y, w) == pytest.approx(known.mean() * bits)


def test_without_gaps_the_tree_predicts_as_scikit_learn_does():
    rng = np.random.default_rng(6)
    table = pd.DataFrame(rng.integers(2, size=(24, 4)), columns=list("abcd"))
    y, w = pd.Series(rng.integers(3, size=24)), pd.Series(rng.uniform(0.1, 2, 24))
    tree = build_weighted_tree(table, y, w, {name: [0, 1] for name in table})
    oracle = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(table, y, sample_weight=w)
    ours = [[predict_proba(tree, row).get(k, 0) for k in range(3)] for _, row in table.iterrows()]
    assert np.array(ours) == pytest.approx(oracle.predict_proba(table))
    assert tree.attribute == table.columns[oracle.tree_.feature[0]]


def test_no_weight_is_lost_and_a_blank_row_gets_the_class_shares():
    for table, y, w, domains in generate_training_sets(20):
        tree = build_weighted_tree(table, y, w, domains)
        totals = class_weights(y, w)
        for label, total in totals.items():
            assert sum(node.weights.get(label, 0) for _, node in tree.walk() if node.is_leaf) == pytest.approx(total)
        blank = cases.row_of(**dict.fromkeys(table))
        assert predict_proba(tree, blank) == pytest.approx({k: total / w.sum() for k, total in totals.items()})


def test_probabilities_equal_a_sum_over_leaves():
    tree = figure_4_9()
    nodes = dict(tree.walk())
    size = {path: sum(node.weights.values()) for path, node in nodes.items()}

    def compute_good_probability(row):
        total = 0
        for path in (path for path, node in nodes.items() if node.is_leaf):
            reach = 1
            for depth, branch in enumerate(path):
                value = row[nodes[path[:depth]].attribute]
                reach *= size[path[: depth + 1]] / size[path[:depth]] if value is None else value == branch
            source = path if size[path] else path[:-1]
            total += reach * nodes[source].weights.get("是", 0) / size[source]
        return total

    every_row = list(product(*([None, *values] for values in DOMAINS.values())))
    for values in Random(6).sample(every_row, 400):
        row = dict(zip(DOMAINS, values, strict=True))
        chances = predict_proba(tree, cases.row_of(**row))
        assert chances.get("是", 0) == pytest.approx(compute_good_probability(row))
        assert sum(chances.values()) == pytest.approx(1)


def test_an_unseen_value_stops_at_its_node():
    chances = predict_proba(figure_4_9(), cases.row_of(纹理="清晰", 根蒂="没见过"))
    assert chances == pytest.approx({"是": 97 / 119, "否": 22 / 119})


def test_the_simulated_field_shows_what_the_lesson_says():
    assert harvest(2000, 0.3, seed=0)[0].isna().to_numpy().mean() == pytest.approx(0.3, abs=0.02)
    remedies = {
        "drop": lambda table: table.dropna(),
        "fill": lambda table: table.fillna(table.mode().iloc[0]),
        "share": lambda table: table,
    }
    accuracy = compare_remedies(remedies, build_weighted_tree, predict_proba)
    assert accuracy.loc[0].nunique() == 1
    assert accuracy.loc[0.5].idxmin() == "drop"
    assert accuracy.loc[0.25, "share"] < accuracy.loc[0.25].max()


def test_the_simulation_never_tests_a_kind_that_it_trained_on():
    runs = []

    def record_training_rows(X, y, w, domains):
        runs.append((set(X.itertuples(index=False, name=None)), set()))

    def record_test_row(tree, row):
        runs[-1][1].add(tuple(row))
        return {}

    compare_remedies({"unchanged": lambda table: table}, record_training_rows, record_test_row, gap_rates=[0])
    assert [(len(test_rows), test_rows & training_rows) for training_rows, test_rows in runs] == [(18, set())] * 10
    assert len({frozenset(test_rows) for _, test_rows in runs}) == 10
