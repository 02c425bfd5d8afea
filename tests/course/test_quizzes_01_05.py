"""Recomputes the quiz answers and the quoted results of lessons 01 to 05 with the reference solutions."""

from collections import Counter
from copy import deepcopy
from statistics import fmean

import pandas as pd
import pytest

import melon
from autograder.authoring.lesson import read_lesson
from autograder.storage.course import Course
from helpers.lessons.continuous import answers as continuous
from helpers.lessons.entropy import answers as entropy
from helpers.lessons.gain_ratio import answers as gain_ratio
from helpers.lessons.pruning import answers as pruning
from helpers.lessons.tree import answers as tree
from melon import Node
from melon.given.continuous import melon_field, to_bins
from melon.given.pruning import choices_of, figure_4_5, gini_trees, pick
from melon.given.tree import figure_4_4
from support import ROOT

X, y = melon.load("2.0")
DOMAINS = melon.domains_of(X)
X_TRAIN, Y_TRAIN, X_VAL, Y_VAL = melon.holdout()


def create_series(values):
    return pd.Series(list(values))


def create_table(**columns):
    return pd.DataFrame({name: list(values) for name, values in columns.items()})


def select_samples(sample_ids, columns=X.columns):
    indexes = [sample_id - 1 for sample_id in sample_ids]
    return X.loc[indexes, columns], y[indexes]


def list_leaves(root):
    return [node for _, node in root.walk() if node.is_leaf]


def compute_entropy_answers():
    shares = entropy.class_shares(y[X["脐部"] == "凹陷"])
    table = create_table(甲="ABAB", 乙="AABB", 丙="AAAB")
    return {
        "hollow_shares": [shares["是"], shares["否"]],
        "curly_entropy": entropy.entropy(y[X["根蒂"] == "蜷缩"]),
        "color_gain": entropy.info_gain(X["色泽"], y),
        "largest_gain": entropy.best_attribute(table, create_series("是是否否")),
    }


def compute_gain_ratio_answers():
    return {
        "surface_intrinsic_value": gain_ratio.intrinsic_value(X["触感"]),
        "color_gain_ratio": gain_ratio.gain_ratio(X["色泽"], y),
        "c45_choice": choose_c45_attribute({"甲": 0.6, "乙": 0.5, "丙": 0.1}, {"甲": 3, "乙": 2, "丙": 0.25}),
        "dark_gini": gain_ratio.gini(y[X["色泽"] == "乌黑"]),
        "color_gini_index": gain_ratio.gini_index(X["色泽"], y),
        "smallest_gini_index": gain_ratio.gini_attribute(
            create_table(甲="AAAB", 乙="ABAB", 丙="ABCB"), create_series("是是否否")
        ),
    }


def choose_c45_attribute(gains, intrinsic_values):
    """The quiz states the scores of each attribute instead of its samples."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gain_ratio, "info_gain", lambda column, _: gains[column.name])
        patch.setattr(gain_ratio, "intrinsic_value", lambda column: intrinsic_values[column.name])
        return gain_ratio.c45_attribute(pd.DataFrame(columns=list(gains)), create_series([]))


def compute_tree_answers():
    rows = create_table(纹理=["稍糊", "清晰", "稍糊"], 根蒂=["蜷缩", "扭曲", "蜷缩"], 触感=["软粘", "软粘", "粗糙"])
    stop_inputs = [([6, 15], X.columns), ([6, 15], ["根蒂", "触感"]), ([1, 2], ["根蒂", "触感"])]
    stump = tree.split_once(*select_samples([1, 2, 15]), DOMAINS, "根蒂")
    small_tree = tree.build_tree(
        *select_samples([6, 8, 15]), DOMAINS, lambda table, _: "色泽" if "色泽" in table else "触感"
    )
    # build_tree is called once for each node that has samples.
    call_count = sum(bool(node.weights) for _, node in small_tree.walk())
    shallow_tree = tree.build_shallow_tree(X, y, DOMAINS, choices_of(figure_4_4()), max_depth=2)
    return {
        "three_predictions": [tree.predict(figure_4_4(), row) for _, row in rows.iterrows()],
        "majority_of_seven": tree.majority(create_series("甲丙乙乙甲乙丙")),
        "three_stop_cases": [tree.stop_case(*select_samples(*arguments)) for arguments in stop_inputs],
        "stump_labels": [stump.children[value].label for value in ("蜷缩", "稍蜷", "硬挺")],
        "calls_and_leaves": [call_count, len(list_leaves(small_tree))],
        "leaves_at_depth_two": len(list_leaves(shallow_tree)),
    }


def compute_pruning_answers():
    hollow_training, hollow_validation = pick(X_TRAIN, Y_TRAIN, "脐部", "凹陷"), pick(X_VAL, Y_VAL, "脐部", "凹陷")
    variant = figure_4_5()
    variant.children["凹陷"] = tree.split_once(*hollow_training, DOMAINS, "根蒂")
    pre_pruned = pruning.pre_prune(X_TRAIN, Y_TRAIN, DOMAINS, choices_of(variant), X_VAL, Y_VAL)

    node_5 = figure_4_5().children["稍凹"].children["稍蜷"]
    validation_5 = pick(*pick(X_VAL, Y_VAL, "脐部", "稍凹"), "根蒂", "稍蜷")
    node_6, validation_6 = node_5.children["乌黑"], pick(*validation_5, "色泽", "乌黑")
    node_5.children["乌黑"] = pruning.post_prune(deepcopy(node_6), *validation_6)
    return {
        "light_accuracy": pruning.accuracy(figure_4_5(), *pick(X_VAL, Y_VAL, "色泽", "浅白")),
        "before_and_after": list(pruning.try_split(*hollow_training, DOMAINS, "色泽", *hollow_validation)),
        "pre_pruned_size": [len(list_leaves(pre_pruned)), pruning.accuracy(pre_pruned, X_VAL, Y_VAL) * len(Y_VAL)],
        "bottom_up_accuracies": [
            pruning.accuracy(node_6, *validation_6),
            pruning.accuracy(Node("是"), *validation_6),
            pruning.accuracy(node_5, *validation_5),
        ],
    }


def compute_continuous_answers():
    mixed_labels = create_series("否是是否否")
    weight_tree = continuous.build_mixed_tree(create_table(重量=[1, 3, 7, 9]), create_series("是是否是"), {})
    density_node = Node("是", attribute="密度", threshold=0.3815, children={"<=": Node("否"), ">": Node("是")})
    sugar_node = Node("否", attribute="含糖率", threshold=0.126, children={"<=": Node("否"), ">": density_node})
    rows = create_table(密度=[0.5, 0.5, 0.36], 含糖率=[0.126, 0.3, 0.3])
    sweep_values, sweep_labels = create_series([1, 2, 2, 4, 6]), create_series("否否是是是")
    is_left = sweep_values <= continuous.candidate_thresholds(sweep_values)[1]
    left_counts = Counter(sweep_labels[is_left])
    return {
        "weight_candidates": continuous.candidate_thresholds(create_series([3, 1, 7, 3, 4])),
        "weight_threshold": list(continuous.best_threshold(create_series([1, 3, 4, 8]), create_series("否是否否"))),
        "mixed_gains": [
            entropy.info_gain(create_series([1, 2, 2, 3, 3]), mixed_labels),
            continuous.best_threshold(create_series([30, 35, 35, 30, 40]), mixed_labels)[0],
        ],
        "tree_thresholds": [node.threshold for _, node in weight_tree.walk() if not node.is_leaf],
        "threshold_predictions": [continuous.predict_mixed(sugar_node, row) for _, row in rows.iterrows()],
        "second_sweep_step": [left_counts["是"], left_counts["否"], entropy.info_gain(is_left, sweep_labels)],
        "four_bins": continuous.equal_frequency_cuts(create_series([1, 2, 3, 3, 3, 4, 6, 9]), 4),
    }


ANSWER_FUNCTIONS = {
    "01-entropy": compute_entropy_answers,
    "02-gain-ratio": compute_gain_ratio_answers,
    "03-tree": compute_tree_answers,
    "04-pruning": compute_pruning_answers,
    "05-continuous": compute_continuous_answers,
}


@pytest.mark.parametrize("lesson", ANSWER_FUNCTIONS)
def test_each_quiz_answer_equals_the_computed_value_to_three_decimals(lesson):
    cells = read_lesson(Course(ROOT), lesson).cells
    stated = {cell.metadata.quiz: cell.metadata.answer for cell in cells if "quiz" in cell.metadata}
    assert stated == {name: pytest.approx(value, abs=0.0005) for name, value in ANSWER_FUNCTIONS[lesson]().items()}
    assert sum(cell.source.count("**手算一下。**") for cell in cells) == len(stated)


def pre_prune_gini_trees():
    return [pruning.pre_prune(X_TRAIN, Y_TRAIN, DOMAINS, choices_of(root), X_VAL, Y_VAL) for root in gini_trees()]


def post_prune_gini_trees():
    return [pruning.post_prune(root, X_VAL, Y_VAL) for root in gini_trees()]


@pytest.mark.parametrize("tie_label", ["是", "否"])
def test_pre_and_post_pruning_have_equal_accuracy_on_each_gini_tree(monkeypatch, tie_label):
    for module in (tree, pruning):
        monkeypatch.setattr(
            module, "majority", lambda labels: max(labels, key=lambda k: (sum(labels == k), k == tie_label))
        )
    pre_pruned_accuracies, post_pruned_accuracies = (
        [pruning.accuracy(root, X_VAL, Y_VAL) for root in roots]
        for roots in (pre_prune_gini_trees(), post_prune_gini_trees())
    )
    assert pre_pruned_accuracies == post_pruned_accuracies
    assert (len(post_pruned_accuracies), post_pruned_accuracies.count(1)) == (21, 4)


def test_lesson_04_states_the_mean_leaf_counts():
    pre_pruned_mean, post_pruned_mean = (
        fmean(len(list_leaves(root)) for root in roots) for roots in (pre_prune_gini_trees(), post_prune_gini_trees())
    )
    expected = f"平均有 {post_pruned_mean:.1f} 个叶结点，预剪枝只有 {pre_pruned_mean:.1f} 个"
    assert expected in Course(ROOT).get_lesson_path("04-pruning").read_text(encoding="utf-8")


def test_most_leaves_of_the_tree_with_20_bins_are_empty():
    table, labels = melon_field(100, seed=1)
    cuts = {name: continuous.equal_frequency_cuts(table[name], 20) for name in table}
    root = continuous.build_mixed_tree(to_bins(table, cuts), labels, {name: list(range(20)) for name in table})
    leaves = list_leaves(root)
    assert (len(leaves), sum(not leaf.weights for leaf in leaves)) == (210, 154)
    assert {sum(child.weights.values()) for child in root.children.values()} == {5}
