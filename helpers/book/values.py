"""The 87 numbers that the chapter prints, each beside what the lessons' reference solutions compute."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import pandas as pd

import melon
from helpers.book.figures import load_book_holdout
from helpers.lessons.continuous.answers import best_threshold, build_mixed_tree, candidate_thresholds
from helpers.lessons.entropy.answers import entropy, info_gain
from helpers.lessons.gain_ratio.answers import intrinsic_value
from helpers.lessons.missing.answers import branch_weights, class_weights, gain_with_missing, weighted_entropy
from helpers.lessons.pruning.answers import accuracy, post_prune, pre_prune
from helpers.lessons.tree.answers import build_tree, majority, split_once
from melon import Node


@dataclass(frozen=True)
class Value:
    section: str
    equation: str  # empty for an accuracy, which the chapter gives no equation
    name: str
    printed: str  # such as "0.998", "7/15" or "42.9%"
    ours: float
    in_public_copy: bool = True

    @property
    def book(self) -> Fraction:
        return Fraction(self.printed.removesuffix("%")) / (100 if self.printed.endswith("%") else 1)


def list_printed_values() -> list[Value]:
    return [
        *_iterate_gain_values(),
        *_iterate_gain_ratio_values(),
        *_iterate_pre_pruning_values(),
        *_iterate_post_pruning_values(),
        *_iterate_continuous_values(),
        *_iterate_missing_values(),
        *_iterate_boundary_values(),
    ]


def _iterate_gain_values() -> Iterator[Value]:
    X, y = melon.load("2.0")
    yield Value("4.2.1", "4.1", "Ent(D)", "0.998", entropy(y))
    for colour, printed in _iterate_pairs("青绿 1.000  乌黑 0.918  浅白 0.722"):
        yield Value("4.2.1", "4.1", f"Ent(色泽={colour})", printed, entropy(y[X["色泽"] == colour]))
    for name, printed in _iterate_pairs("色泽 0.109  根蒂 0.143  敲声 0.141  纹理 0.381  脐部 0.289  触感 0.006"):
        yield Value("4.2.1", "4.2", f"Gain(D, {name})", printed, info_gain(X[name], y))
    clear = X["纹理"] == "清晰"
    for name, printed in _iterate_pairs("色泽 0.043  根蒂 0.458  敲声 0.331  脐部 0.458  触感 0.458"):
        yield Value("4.2.1", "4.2", f"Gain(纹理=清晰, {name})", printed, info_gain(X[name][clear], y[clear]))


def _iterate_gain_ratio_values() -> Iterator[Value]:
    melons = melon.table("2.0").reset_index()
    gain = info_gain(melons["编号"], melons["好瓜"])
    yield Value("4.2.2", "4.2", "Gain(D, 编号)", "0.998", gain, in_public_copy=False)
    for name, printed in _iterate_pairs("触感 0.874  色泽 1.580  编号 4.088"):
        yield Value("4.2.2", "4.4", f"IV({name})", printed, intrinsic_value(melons[name]))


def _iterate_pre_pruning_values() -> Iterator[Value]:
    X, y, X_val, y_val = load_book_holdout()
    domains = melon.domains_of(X)

    def split_further(navel: str) -> Node:
        tree, rows = split_once(X, y, domains, "脐部"), X["脐部"] == navel
        tree.children[navel] = split_once(X[rows], y[rows], domains, _choose_earliest_best(X[rows], y[rows]))
        return tree

    for name, printed, tree in (
        ("① as a leaf", "42.9%", Node(majority(y))),
        ("① split on 脐部", "71.4%", split_once(X, y, domains, _choose_earliest_best(X, y))),
        ("② split on 色泽", "57.1%", split_further("凹陷")),
        ("③ split on 根蒂", "71.4%", split_further("稍凹")),
        ("图4.6", "71.4%", pre_prune(X, y, domains, _choose_earliest_best, X_val, y_val)),
    ):
        yield Value("4.3.1", "", f"Accuracy, {name}", printed, accuracy(tree, X_val, y_val))


def _iterate_post_pruning_values() -> Iterator[Value]:
    X, y, X_val, y_val = load_book_holdout()
    tree = build_tree(X, y, melon.domains_of(X), _choose_earliest_best)
    nodes = dict(tree.walk())
    best = accuracy(tree, X_val, y_val)
    yield Value("4.3.2", "", "Accuracy, 图4.5", "42.9%", best)
    for number, path, printed in (  # in the book's order, which is not that of a recursion
        ("⑥", ("稍凹", "稍蜷", "乌黑"), "57.1%"),
        ("⑤", ("稍凹", "稍蜷"), "57.1%"),
        ("②", ("凹陷",), "71.4%"),
        ("③", ("稍凹",), "71.4%"),
        ("①", (), "42.9%"),
    ):
        children, nodes[path].children = nodes[path].children, {}
        as_leaf = accuracy(tree, X_val, y_val)
        yield Value("4.3.2", "", f"Accuracy, {number} as a leaf", printed, as_leaf)
        if as_leaf > best:
            best = as_leaf
        else:
            nodes[path].children = children
    pruned = post_prune(build_tree(X, y, melon.domains_of(X), _choose_earliest_best), X_val, y_val)
    yield Value("4.3.2", "", "Accuracy, 图4.7", "71.4%", accuracy(pruned, X_val, y_val))


def _iterate_continuous_values() -> Iterator[Value]:
    X, y = melon.load("3.0")
    candidates = {
        "密度": "0.244 0.294 0.351 0.381 0.420 0.459 0.518 0.574 0.600 0.621 0.636 0.648 0.661 0.681 0.708 0.746",
        "含糖率": "0.049 0.074 0.095 0.101 0.126 0.155 0.179 0.204 0.213 0.226 0.250 0.265 0.292 0.344 0.373 0.418",
    }
    for name, printed_gain, printed_threshold in (("密度", "0.262", "0.381"), ("含糖率", "0.349", "0.126")):
        pairs = zip(candidates[name].split(), candidate_thresholds(X[name]), strict=True)
        for number, (printed, ours) in enumerate(pairs, 1):
            yield Value("4.4.1", "4.7", f"Candidate {number} of {name}", printed, ours)
        gain, threshold = best_threshold(X[name], y)
        assert threshold is not None
        yield Value("4.4.1", "4.8", f"Gain(D, {name})", printed_gain, gain)
        yield Value("4.4.1", "4.8", f"Best threshold of {name}", printed_threshold, threshold)
    yield from _iterate_thresholds("4.4.1", "图4.8", "3.0", "密度 0.381")


def _iterate_missing_values() -> Iterator[Value]:
    X, y = melon.load("2.0a")
    w = pd.Series(1.0, index=y.index)
    known = X["色泽"].notna()
    yield Value("4.4.2", "4.9", "ρ of 色泽", "14/17", class_weights(known, w)[True] / w.sum())
    yield Value("4.4.2", "4.1, 4.10", "Ent(色泽 known)", "0.985", weighted_entropy(y[known], w[known]))
    for colour, printed in _iterate_pairs("青绿 1.000  乌黑 0.918  浅白 0.000"):
        rows = X["色泽"] == colour
        ours = weighted_entropy(y[rows], w[rows])
        yield Value("4.4.2", "4.1, 4.10", f"Ent(色泽={colour})", printed, ours, in_public_copy=False)
    ours = gain_with_missing(X["色泽"][known], y[known], w[known])
    yield Value("4.4.2", "4.12", "Gain(色泽 known, 色泽)", "0.306", ours)
    for name, printed in _iterate_pairs("色泽 0.252  根蒂 0.171  敲声 0.145  纹理 0.424  脐部 0.289  触感 0.006"):
        ours = gain_with_missing(X[name], y, w)
        yield Value("4.4.2", "4.12", f"Gain(D, {name})", printed, ours, in_public_copy=name == "色泽")
    for texture, printed in _iterate_pairs("清晰 7/15  稍糊 5/15  模糊 3/15"):
        (ours,) = set(branch_weights(X["纹理"], w, texture)[[8 - 1, 10 - 1]])
        yield Value("4.4.2", "4.11", f"Weight of melons 8 and 10 in 纹理={texture}", printed, ours)


def _iterate_boundary_values() -> Iterator[Value]:
    return _iterate_thresholds("4.5", "图4.10", "3.0a", "含糖率 0.126  密度 0.381  含糖率 0.205  密度 0.560")


def _iterate_thresholds(section: str, figure: str, version: str, printed_tests: str) -> Iterator[Value]:
    """The thresholds in a figure, from the root down."""
    X, y = melon.load(version)
    tree = build_mixed_tree(X, y, melon.domains_of(X))
    found = [(len(path), node.threshold) for path, node in tree.walk() if node.threshold is not None]
    for (name, printed), (depth, ours) in zip(_iterate_pairs(printed_tests), found, strict=True):
        yield Value(section, "4.7", f"{figure}, {name} at depth {depth}", printed, ours)


def _choose_earliest_best(X: pd.DataFrame, y: pd.Series) -> str:
    """Information gain, rounded so that the order of a summation cannot break a tie."""
    return max(X.columns, key=lambda name: round(info_gain(X[name], y), 9))


def _iterate_pairs(text: str) -> Iterator[tuple[str, str]]:
    words = text.split()
    return zip(words[::2], words[1::2], strict=True)
