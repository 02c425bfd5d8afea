"""Lesson 08's reference solutions against SciPy and scikit-learn, and its records against a fresh run."""

from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

import melon
from helpers.experiments import runs
from helpers.experiments.datasets import DATA_SETS, SEGMENTS
from helpers.learner import DecisionTree
from helpers.lessons.experiments import answers, cases
from helpers.samples import random_labels
from melon.given import experiments as given

seeded = pytest.mark.parametrize("seed", range(6))
RECORDS = given.comparison()
CONTROL_RECORDS = given.comparison(control=True)
BASELINE = "信息增益·不剪枝"


def generate_regression_data(seed):
    """Every training row moves a least-squares fit, so equal predictions mean equal training sets."""
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(13, 2))), pd.Series(rng.normal(size=13))


def predict_least_squares(X_train, y_train, X_test):
    return list(LinearRegression().fit(X_train, y_train).predict(X_test))


@seeded
def test_confusion_matrix_agrees_with_scikit_learn(seed):
    y, predicted, classes = cases.random_confusion_case(Random(seed), seed).args
    expected = metrics.confusion_matrix(list(y), list(predicted), labels=classes)
    assert answers.confusion_matrix(y, predicted, classes) == expected.tolist()


def test_leave_one_out_agrees_with_scikit_learn():
    X, y = generate_regression_data(0)
    expected = cross_val_predict(LinearRegression(), X, y, cv=LeaveOneOut())
    assert answers.leave_one_out(X, y, predict_least_squares) == pytest.approx(expected)


@seeded
@pytest.mark.filterwarnings("ignore:The least populated class")
def test_each_fold_has_the_class_counts_of_scikit_learns(seed):
    y, k = random_labels(Random(seed), 41, seed), 2 + seed
    folds = np.array(answers.stratified_folds(y, k))
    expected = [Counter(y[test]) for _, test in StratifiedKFold(k).split(y, list(y))]
    assert [Counter(y[folds == fold]) for fold in range(k)] == expected


def test_cross_predict_agrees_with_scikit_learn():
    X, y = generate_regression_data(1)
    folds = np.array([2, 0, 3, 1, 1, 0, 2, 3, 3, 0, 1, 2, 2])

    def learn_on_both(X_train, y_train, X_val, y_val, X_test):
        return predict_least_squares(pd.concat([X_train, X_val]), pd.concat([y_train, y_val]), X_test)

    def learn_on_validation(X_train, y_train, X_val, y_val, X_test):
        return predict_least_squares(X_val, y_val, X_test)

    plain = cross_val_predict(LinearRegression(), X, y, cv=PredefinedSplit(folds))
    assert answers.cross_predict(X, y, list(folds), learn_on_both) == pytest.approx(plain)
    turns = [(np.flatnonzero(folds == val), np.flatnonzero(folds == test)) for test, val in enumerate([1, 2, 3, 0])]
    by_next_fold = cross_val_predict(LinearRegression(), X, y, cv=turns)
    assert answers.cross_predict(X, y, list(folds), learn_on_validation) == pytest.approx(by_next_fold)


@pytest.mark.parametrize(("only_a", "only_b"), [(12, 3), (0, 2), (1, 0), (4, 4), (20, 45)])
def test_mcnemar_is_scipys_chi_square_with_half_a_count_moved(only_a, only_b):
    a = pd.Series([0] * only_a + [1] * only_b + [0, 1, 1])
    b = pd.Series([2] * only_a + [0] * only_b + [0, 1, 2])
    expected = stats.chisquare([max(only_a, only_b) - 0.5, min(only_a, only_b) + 0.5]).statistic
    assert answers.mcnemar(a * 0, a, b) == pytest.approx(expected)


@seeded
def test_ranks_and_friedman_agree_with_scipy(seed):
    N, k = 5 + seed, 3 + seed
    scores = pd.DataFrame(np.random.default_rng(seed).integers(5, size=(N, k)))
    ranks = stats.rankdata(-scores, axis=1)
    assert list(answers.mean_ranks(scores).values()) == pytest.approx(ranks.mean(axis=0))
    chi2, _ = answers.friedman(list(ranks.mean(axis=0)), N)
    # SciPy corrects for ties, and the book does not.
    correction = np.mean([stats.tiecorrect(row) for row in ranks])
    assert chi2 / correction == pytest.approx(stats.friedmanchisquare(*ranks.T).statistic)


@seeded
def test_tau_f_is_the_two_way_analysis_of_variance_of_untied_ranks(seed):
    N, k = 5 + seed, 3 + seed
    ranks = stats.rankdata(np.random.default_rng(seed).random((N, k)), axis=1)
    # The same sums of squares as one-way F, but (N-1)(k-1) residual degrees of freedom in place of (N-1)k.
    expected = stats.f_oneway(*ranks.T).statistic * (k - 1) / k
    assert answers.friedman(list(ranks.mean(axis=0)), N)[1] == pytest.approx(expected)


def test_table_2_5():
    ranks = answers.mean_ranks(*cases.rank_examples()[0].args)
    assert ranks == {"A": 1, "B": 2.125, "C": 2.875}
    assert answers.friedman(list(ranks.values()), 4)[1] == pytest.approx(24.429, abs=0.001)


@pytest.mark.parametrize(("pruning", "expected"), [(None, cases.UNPRUNED), ("pre", cases.PRE_PRUNED)])
def test_the_quoted_predictions_are_those_of_figures_4_5_and_4_6(pruning, expected):
    X, y, X_val, y_val = melon.holdout()
    order = ["脐部", *X.columns.drop("脐部")]
    model = DecisionTree(pruning=pruning).fit(X[order], y, validation=(X_val[order], y_val))
    assert "".join(model.predict(X_val[order])) == expected


@pytest.mark.parametrize("name", DATA_SETS)
def test_records_hold_each_data_sets_labels_and_folds(name):
    y, record = DATA_SETS[name].load()[1], RECORDS[name]
    assert list(record.y) == list(y)
    assert record.folds == answers.stratified_folds(y, runs.FOLDS)
    assert list(record.predicted) == [*runs.METHODS, "scikit-learn"]
    assert record.predicted.notna().all(axis=None)


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("鸢尾花", "基尼指数·不剪枝"),
        ("葡萄酒", "增益率·后剪枝"),
        ("手写数字", "增益率·预剪枝"),
        ("企鹅", "信息增益·后剪枝"),
        ("井字棋", "基尼指数·预剪枝"),
        ("天平", "增益率·预剪枝"),
        ("波形", "信息增益·预剪枝"),
    ],
)
def test_a_sample_of_the_records_equals_a_fresh_run(name, method):
    fresh = runs.predict_out_of_fold(*DATA_SETS[name].load(), **runs.METHODS[method])
    assert list(RECORDS[name].predicted[method]) == fresh


@pytest.mark.parametrize("title", runs.GRIDS)
def test_a_sample_of_the_tuning_equals_a_fresh_run(title):
    option, values = runs.GRIDS[title]
    stored = given.tuning().set_index(["参数", "取值"]).loc[title, values[0]]
    fresh = runs.measure_method(*DATA_SETS[runs.TUNED_ON].load(), **{option: values[0]})
    assert ("".join(stored["预测"]), stored["训练精度"], stored["叶结点数"]) == (
        fresh["预测"],
        fresh["训练精度"],
        fresh["叶结点数"],
    )


def test_the_melons_left_out_equal_a_fresh_run():
    stored = given.melons_left_out()
    assert stored.reset_index().to_dict("records") == runs.leave_each_melon_out()
    assert list(stored.index[stored["好瓜"] != stored["预测"]]) == [6, 7, 8, 9, 10, 15]


@pytest.mark.parametrize(
    ("name", "counts"), [("井字棋", {"positive": 626, "negative": 332}), ("天平", {"L": 288, "B": 49, "R": 288})]
)
def test_enumerated_data_sets_have_the_published_class_counts(name, counts):
    X, y = DATA_SETS[name].load()
    assert Counter(y) == counts
    assert not X.duplicated().any()


def test_the_led_display_has_the_published_bayes_rate():
    digits = np.array([[segment in lit for segment in "abcdefg"] for lit in SEGMENTS])
    patterns = np.array(list(np.ndindex((2,) * 7)))
    wrong = (patterns[:, None] != digits).sum(axis=2).min(axis=1)
    assert (0.1**wrong * 0.9 ** (7 - wrong)).sum() / 10 == pytest.approx(0.74, abs=0.001)


@pytest.mark.parametrize("control", [False, True])
@pytest.mark.parametrize("pruning", runs.PRUNINGS.values())
def test_the_control_trains_on_the_same_rows_as_a_pruned_tree(pruning, control):
    X, y = melon.load("2.0")
    folds, actual = answers.stratified_folds(y, runs.FOLDS), []

    def record_training_folds(model, X_train, y_train):
        assert sum(model.tree.weights.values()) == len(X_train)
        actual.append(Counter(folds[index] for index in X_train.index))

    runs.predict_out_of_fold(X, y, record_training_folds, control=control, pruning=pruning)
    held_out = [{fold, (fold + 1) % runs.FOLDS} if control or pruning else {fold} for fold in range(runs.FOLDS)]
    assert actual == [Counter(fold for fold in folds if fold not in excluded) for excluded in held_out]


@pytest.mark.parametrize(
    ("name", "method"), [("鸢尾花", "信息增益·不剪枝"), ("葡萄酒", "增益率·不剪枝"), ("井字棋", "基尼指数·不剪枝")]
)
def test_a_sample_of_the_control_records_equals_a_fresh_run(name, method):
    expected = runs.predict_out_of_fold(*DATA_SETS[name].load(), control=True, **runs.METHODS[method])
    assert list(CONTROL_RECORDS[name].predicted[method]) == expected != list(RECORDS[name].predicted[method])


def test_the_scikit_learn_control_trains_on_three_folds():
    X, y = DATA_SETS["天平"].load()
    folds = np.array(RECORDS["天平"].folds)
    splits = [(np.flatnonzero((folds - fold) % 5 > 1), np.flatnonzero(folds == fold)) for fold in range(5)]
    expected = cross_val_predict(DecisionTreeClassifier(random_state=0), X, y, cv=splits)
    assert runs.predict_with_scikit_learn(X, y, control=True) == list(expected)


def test_the_control_replaces_only_the_unpruned_records():
    def get_changed_methods(name):
        return set(RECORDS[name].predicted.compare(CONTROL_RECORDS[name].predicted).columns.get_level_values(0))

    assert set().union(*map(get_changed_methods, RECORDS)) == {*runs.UNPRUNED_METHODS, "scikit-learn"}
    assert given.RECORDS.stat().st_size < 150_000


def count_correct(records):
    """One row for each data set, and one column for each method."""
    return pd.DataFrame({name: record.predicted.eq(record.y, axis=0).sum() for name, record in records.items()}).T


def merge_counts(counts, names):
    return pd.DataFrame({name: counts.filter(like=name).sum(axis=1) for name in names})


def compute_tau_f_and_rank_range(counts):
    ranks = list(answers.mean_ranks(counts).values())
    return answers.friedman(ranks, len(counts))[1], max(ranks) - min(ranks)


def test_the_lesson_reports_the_effect_of_the_control():
    counts, four_fold_counts = count_correct(CONTROL_RECORDS), count_correct(RECORDS)
    assert (counts["信息增益·后剪枝"] < four_fold_counts[BASELINE]).sum() == 6
    assert list(counts.index[counts["信息增益·后剪枝"] < counts[BASELINE]]) == ["乳腺癌", "波形"]
    assert (counts["信息增益·预剪枝"] < counts[BASELINE]).sum() == 7


def test_the_lesson_reports_the_friedman_statistics():
    counts = count_correct(CONTROL_RECORDS)
    for table, expected in [
        (counts, (2.08, 3.83)),
        (merge_counts(counts, runs.CRITERIA), (1.43, 0.78)),
        (merge_counts(counts, runs.PRUNINGS), (2.58, 0.94)),
        (merge_counts(count_correct(RECORDS), runs.PRUNINGS), (6.40, 1.33)),
    ]:
        assert compute_tau_f_and_rank_range(table) == pytest.approx(expected, abs=0.005)
    expected_ranks = {"不剪枝": 1.83, "预剪枝": 2.56, "后剪枝": 1.61}
    assert answers.mean_ranks(merge_counts(counts, runs.PRUNINGS)) == pytest.approx(expected_ranks, abs=0.005)


@pytest.mark.parametrize(
    ("method", "expected_better", "expected_worse"),
    [
        ("基尼指数·不剪枝", [], ["井字棋"]),
        ("信息增益·预剪枝", ["数码管"], ["乳腺癌", "手写数字", "企鹅", "井字棋", "天平", "波形"]),
        ("信息增益·后剪枝", ["数码管"], []),
    ],
)
def test_the_lesson_reports_the_significant_mcnemar_tests(method, expected_better, expected_worse):
    counts = count_correct(CONTROL_RECORDS)
    differences = {
        name: counts.loc[name, method] - counts.loc[name, BASELINE]
        for name, record in CONTROL_RECORDS.items()
        if answers.mcnemar(record.y, record.predicted[BASELINE], record.predicted[method]) > 3.841
    }
    assert [name for name, difference in differences.items() if difference > 0] == expected_better
    assert [name for name, difference in differences.items() if difference < 0] == expected_worse


def test_one_hot_encoding_explains_the_lead_of_scikit_learn_on_tic_tac_toe():
    X, y = DATA_SETS["井字棋"].load()
    predicted = runs.predict_out_of_fold(pd.get_dummies(X, dtype=float), y, control=True, criterion="gini")
    accuracies = count_correct(CONTROL_RECORDS).loc["井字棋"] / len(y)
    assert (y == predicted).mean() == pytest.approx(accuracies["scikit-learn"], abs=0.02)
    assert accuracies["scikit-learn"] - accuracies["基尼指数·不剪枝"] > 0.1
