"""The course reproduces what chapter 4 prints."""

import sys
from pathlib import Path

import pytest

import melon
from helpers.book.__main__ import main
from helpers.book.figures import FIGURES, build_outline, load_book_holdout
from helpers.book.page import replace_table
from helpers.book.values import list_printed_values
from helpers.learner import DecisionTree

PAGE = Path(__file__).parents[2] / "docs" / "book-values.md"
VALUES = list_printed_values()

# The book prints none of these. They were computed apart from this code, with ties going to the earliest column.
MISSED_WHEN_LEFT_OUT = {
    ("2.0", "gain"): [6, 7, 8, 9, 10, 15],
    ("2.0", "gain_ratio"): [6, 7, 10, 13, 15],
    ("2.0", "c45"): [6, 7, 10, 13, 15],
    ("2.0", "gini"): [6, 7, 8, 9, 10, 13, 15],
    ("3.0", "gain"): [6, 7, 9, 13, 14, 15],
    ("3.0", "gain_ratio"): [7, 13, 14, 15, 16],
    ("3.0", "c45"): [7, 13, 14, 15, 16],
    ("3.0", "gini"): [6, 7, 9, 13, 14, 15],
    ("3.0a", "gain"): [1, 7, 14, 15],
    ("3.0a", "gain_ratio"): [1, 7, 14, 15],
    ("3.0a", "c45"): [1, 7, 14, 15],
    ("3.0a", "gini"): [7, 14, 15],
}


def test_every_printed_value_is_listed_once():
    assert len(VALUES) == len({(value.section, value.name) for value in VALUES}) == 87
    assert sum(not value.in_public_copy for value in VALUES) == 9


@pytest.mark.parametrize("value", VALUES, ids=lambda value: f"{value.section} {value.name}")
def test_model_answers_give_the_printed_value(value):
    assert value.ours == pytest.approx(float(value.book), abs=0.001)


@pytest.mark.parametrize("number", ["4.4", "4.5", "4.6", "4.7", "4.8", "4.9", "4.10"])
def test_learner_grows_the_figure(number):
    assert build_outline(FIGURES[number].fit_model().tree) == FIGURES[number].tree


@pytest.mark.parametrize(
    ("number", "right"), [("4.5", [4, 11, 12]), ("4.6", [4, 5, 8, 11, 12]), ("4.7", [4, 5, 8, 11, 12])]
)
def test_figure_gets_the_same_validation_melons_right(number, right):
    melons = melon.table("2.0").loc[[4, 5, 8, 9, 11, 12, 13]]
    assert melons.index[FIGURES[number].fit_model().predict(melons) == melons["好瓜"]].tolist() == right


@pytest.mark.parametrize(
    ("holdout", "root", "right"), [(load_book_holdout, "脐部", [3, 5, 5]), (melon.holdout, "色泽", [2, 4, 4])]
)
def test_the_tie_at_the_root_decides_the_accuracies(holdout, root, right):
    X, y, X_val, y_val = holdout()
    models = [DecisionTree(pruning=pruning).fit(X, y, validation=(X_val, y_val)) for pruning in (None, "pre", "post")]
    assert [model.tree.attribute for model in models] == [root] * 3
    assert [(model.predict(X_val) == y_val).sum() for model in models] == right


@pytest.mark.parametrize(("version", "criterion"), MISSED_WHEN_LEFT_OUT)
def test_leave_one_out(version, criterion):
    assert list_leave_one_out_errors(*melon.load(version), criterion) == MISSED_WHEN_LEFT_OUT[version, criterion]


def list_leave_one_out_errors(X, y, criterion):
    return [i + 1 for i in X.index if DecisionTree(criterion).fit(X.drop(i), y.drop(i)).predict(X)[i] != y[i]]


def test_the_page_is_current():
    page = PAGE.read_text(encoding="utf-8")
    assert page == replace_table(page), "Run: python -m helpers.book docs/book-values.md"


def test_the_command_mends_a_page_that_drifted(tmp_path, monkeypatch):
    current, copy = PAGE.read_text(encoding="utf-8"), tmp_path / "page.md"
    assert "| 4.08746 | last" in current
    copy.write_text(current.replace("| 4.08746 | last", "| 4.08800 | last"), encoding="utf-8")
    monkeypatch.setattr(sys, "argv", ["book", str(copy)])
    main()
    assert copy.read_text(encoding="utf-8") == current


def test_the_command_leaves_a_page_without_markers_alone(tmp_path, monkeypatch, capsys):
    other = tmp_path / "other.md"
    other.write_text("Notes\n")
    monkeypatch.setattr(sys, "argv", ["book", str(other)])
    with pytest.raises(SystemExit):
        main()
    assert "needs the lines" in capsys.readouterr().err
    assert other.read_text() == "Notes\n"
