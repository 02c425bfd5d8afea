"""Lesson 01's reference solutions against the book's printed values, SciPy and scikit-learn."""

import math
from random import Random

import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

import melon
from helpers.lessons.entropy.answers import best_attribute, class_shares, entropy, info_gain
from helpers.samples import column, random_labels, random_table

X, y = melon.load("2.0")
CLEAR = X["纹理"] == "清晰"


def approximate_book_value(value):
    """The book rounds its intermediate results, so its last digit can be off by one."""
    return pytest.approx(value, abs=0.001)


def test_entropy_of_the_whole_table():
    assert class_shares(y) == pytest.approx({"是": 8 / 17, "否": 9 / 17})
    assert entropy(y) == approximate_book_value(0.998)


@pytest.mark.parametrize(("colour", "value"), [("青绿", 1.000), ("乌黑", 0.918), ("浅白", 0.722)])
def test_entropy_of_each_colour(colour, value):
    assert entropy(y[X["色泽"] == colour]) == approximate_book_value(value)


def test_gains_at_the_root():
    book = {"色泽": 0.109, "根蒂": 0.143, "敲声": 0.141, "纹理": 0.381, "脐部": 0.289, "触感": 0.006}
    assert {name: info_gain(X[name], y) for name in X} == approximate_book_value(book)
    assert best_attribute(X, y) == "纹理"


def test_gains_below_clear_texture():
    book = {"色泽": 0.043, "根蒂": 0.458, "敲声": 0.331, "脐部": 0.458, "触感": 0.458}
    assert {name: info_gain(X[CLEAR][name], y[CLEAR]) for name in book} == approximate_book_value(book)
    assert best_attribute(X[CLEAR], y[CLEAR]) in {"根蒂", "脐部", "触感"}


def test_no_samples():
    assert class_shares(column([])) == {}
    assert entropy(column([])) == 0


@pytest.mark.parametrize("seed", range(18))
def test_agrees_with_scipy_and_scikit_learn(seed):
    rng = Random(seed)
    size = rng.randint(1, 60)
    table, labels = random_table(rng, size, 4, most_values=7), random_labels(rng, size, seed)
    gains = {name: mutual_info_score(table[name], labels) / math.log(2) for name in table}
    assert class_shares(labels) == pytest.approx(labels.value_counts(normalize=True).to_dict())
    assert entropy(labels) == pytest.approx(stats.entropy(labels.value_counts(), base=2))
    assert {name: info_gain(table[name], labels) for name in table} == pytest.approx(gains)
    assert gains[best_attribute(table, labels)] == pytest.approx(max(gains.values()))
