"""Recomputes the labs' quiz answers with the reference solutions."""

import pandas as pd
import pytest

import melon
from autograder.authoring.lesson import read_lesson
from autograder.storage.course import Course
from helpers.lessons.continuous.answers import candidate_thresholds
from helpers.lessons.entropy.answers import entropy, info_gain
from helpers.lessons.gain_ratio.answers import gain_ratio
from helpers.lessons.missing.answers import branch_weights, gain_with_missing
from helpers.lessons.pruning.answers import accuracy
from helpers.lessons.tree.answers import predict, split_once, stop_case
from melon import Node
from melon.given.pruning import figure_4_5, pick
from support import ROOT

X, y = melon.load("2.0")


def compute_two_hour_answers():
    groups = [(["青绿", "乌黑"], "是否"), (["青绿", "青绿"], "是是"), (["青绿", "青绿"], "是否")]
    stump = split_once(X.loc[[5, 7, 14]], y[[5, 7, 14]], melon.domains_of(X), "色泽")
    return {
        "clear_entropy": entropy(y[X["纹理"] == "清晰"]),
        "umbilicus_gain": info_gain(X["脐部"], y),
        "stop_cases": [
            stop_case(pd.DataFrame({"色泽": colors, "触感": "软粘"}), pd.Series(list(labels)))
            for colors, labels in groups
        ],
        "empty_branch_label": stump.children["浅白"].label,
    }


def compute_four_hour_answers():
    subtree, validation = figure_4_5().children["凹陷"], pick(*melon.holdout()[2:], "脐部", "凹陷")
    return {
        "blurry_entropy": entropy(y[X["纹理"] == "稍糊"]),
        "root_gain": info_gain(X["根蒂"], y),
        "id_gain_ratio": gain_ratio(pd.Series(range(17)), y),
        "midpoints": candidate_thresholds(pd.Series([0.5, 0.2, 0.9, 0.5])),
        "fractional_weight": branch_weights(melon.load("2.0a")[0]["纹理"], pd.Series(1.0, y.index), "清晰")[7],
        "gain_with_gap": gain_with_missing(
            pd.Series(["硬滑", "软粘", None]), pd.Series(list("是否是")), pd.Series([1, 1, 0.5])
        ),
        "predict_melon_5": predict(figure_4_5(), X.loc[4]),
        "prune_node_2": [accuracy(subtree, *validation), accuracy(Node(subtree.label), *validation)],
    }


@pytest.mark.parametrize(
    ("lesson", "compute_answers"), [("lab-2h", compute_two_hour_answers), ("lab-4h", compute_four_hour_answers)]
)
def test_each_quiz_answer_equals_the_computed_value(lesson, compute_answers):
    cells = read_lesson(Course(ROOT), lesson).cells
    stated = {cell.metadata.quiz: cell.metadata.answer for cell in cells if "quiz" in cell.metadata}
    assert stated == {name: pytest.approx(value, abs=0.0005) for name, value in compute_answers().items()}
