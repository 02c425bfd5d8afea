"""Lesson 02's reference solutions against the book's printed values, SciPy and scikit-learn."""

import math
from random import Random

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

import melon
from helpers.lessons.entropy.answers import best_attribute, info_gain
from helpers.lessons.gain_ratio.answers import (
    c45_attribute,
    gain_ratio,
    gini,
    gini_attribute,
    gini_index,
    intrinsic_value,
)
from helpers.samples import column, frame, random_column, random_labels, random_table

X, y = melon.load("2.0")
WIDER = X.assign(编号=range(1, 18), 贴纸=["有"] * 2 + ["无"] * 15)


def test_values_printed_in_the_book():
    book = {"触感": 0.874, "色泽": 1.580, "编号": 4.088}
    assert {name: intrinsic_value(WIDER[name]) for name in book} == pytest.approx(book, abs=0.001)
    assert info_gain(WIDER["编号"], y) == pytest.approx(0.998, abs=0.001)


def test_the_criteria_agree_on_the_books_table():
    assert c45_attribute(X, y) == gini_attribute(X, y) == "纹理"


def test_only_the_two_rounds_resist_both_the_id_and_the_sticker():
    assert best_attribute(WIDER, y) == gini_attribute(WIDER, y) == "编号"
    assert max(WIDER, key=lambda name: gain_ratio(WIDER[name], y)) == "贴纸"
    assert c45_attribute(WIDER, y) == "纹理"


def test_a_better_ratio_loses_when_its_gain_is_below_average():
    assert gain_ratio(X["敲声"], y) > gain_ratio(X["根蒂"], y)
    assert c45_attribute(X[["敲声", "根蒂"]], y) == "根蒂"


def test_a_constant_attribute_has_ratio_zero():
    assert gain_ratio(column("AAA"), column("是否否")) == 0


def test_equal_gains_all_reach_the_second_round():
    assert c45_attribute(frame(a="ABCDE", b="ABBBB", c="ABBCC"), column("是否否否否")) == "b"


@pytest.mark.parametrize("seed", range(18))
def test_ratio_agrees_with_scipy_and_scikit_learn(seed):
    rng = Random(seed)
    table, labels = random_table(rng, 40, 5, most_values=7), random_labels(rng, 40, seed)
    gains = np.array([mutual_info_score(table[name], labels) / math.log(2) for name in table])
    ivs = np.array([stats.entropy(table[name].value_counts(), base=2) for name in table])
    assert [intrinsic_value(table[name]) for name in table] == pytest.approx(ivs)
    assert [gain_ratio(table[name], labels) for name in table] == pytest.approx(gains / ivs)
    assert c45_attribute(table, labels) == table.columns[np.argmax((gains > gains.mean()) * gains / ivs)]


@pytest.mark.parametrize("seed", range(18))
def test_gini_agrees_with_a_scikit_learn_stump_on_binary_attributes(seed):
    rng = Random(seed)
    table, labels = frame(**{name: random_column(rng, 40, [0, 1]) for name in "abcd"}), random_labels(rng, 40, seed)
    stump = DecisionTreeClassifier(max_depth=1, random_state=0).fit(table, labels).tree_
    remaining = np.average(stump.impurity[1:], weights=stump.n_node_samples[1:])
    assert gini(labels) == pytest.approx(stump.impurity[0])
    assert gini_index(table[gini_attribute(table, labels)], labels) == pytest.approx(remaining)


@pytest.mark.parametrize("name", WIDER)
def test_gini_index_is_the_chance_that_a_melon_of_the_same_branch_differs(name):
    x = WIDER[name]
    differs = [(y[x == value] != label).mean() for value, label in zip(x, y, strict=True)]
    assert gini_index(x, y) == pytest.approx(np.mean(differs))
