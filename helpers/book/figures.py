"""The trees of 图4.4 to 图4.10, and how to grow each.

An outline is a class for a leaf, (attribute, {value: outline}) for a discrete split,
and (attribute, threshold, outline for <=, outline for >) for a continuous one.
"""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import melon
from helpers.learner import DecisionTree
from melon import Node

Outline = Any


def build_outline(node: Node) -> Outline:
    if node.is_leaf:
        return node.label
    below = {branch: build_outline(child) for branch, child in node.children.items()}
    if node.threshold is None:
        return node.attribute, below
    return node.attribute, round(node.threshold, 9), below["<="], below[">"]


def load_book_holdout() -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """表4.2 with 脐部 in front: it ties with 色泽 at the root, and the book takes 脐部."""
    X, y, X_val, y_val = melon.holdout()
    return X[["脐部", *X.columns.drop("脐部")]], y, X_val, y_val


@dataclass(frozen=True)
class Figure:
    data: str  # a version of the watermelon table, or "holdout"
    tree: Outline
    pruning: str | None = None

    def fit_model(self) -> DecisionTree:
        model = DecisionTree("gain", self.pruning)
        if self.data != "holdout":
            return model.fit(*melon.load(self.data))
        X, y, X_val, y_val = load_book_holdout()
        return model.fit(X, y, validation=(X_val, y_val))


def _split_by_colour(dark: Outline) -> Outline:
    """Every figure that tests 色泽 under 根蒂 = 稍蜷 differs only in the 乌黑 branch."""
    return "色泽", {"青绿": "是", "乌黑": dark, "浅白": "是"}


_CLEAR = "根蒂", {"蜷缩": "是", "稍蜷": _split_by_colour(("触感", {"硬滑": "是", "软粘": "否"})), "硬挺": "否"}
_SLIGHTLY_BLURRY = "触感", {"硬滑": "否", "软粘": "是"}

FIGURES = {
    "4.4": Figure("2.0", ("纹理", {"清晰": _CLEAR, "稍糊": _SLIGHTLY_BLURRY, "模糊": "否"})),
    "4.5": Figure("holdout", ("脐部", {
        "凹陷": ("色泽", {"青绿": "是", "乌黑": "是", "浅白": "否"}),
        "稍凹": ("根蒂", {
            "蜷缩": "否",
            "稍蜷": _split_by_colour(("纹理", {"清晰": "否", "稍糊": "是", "模糊": "是"})),
            "硬挺": "是",
        }),
        "平坦": "否",
    })),
    "4.6": Figure("holdout", ("脐部", {"凹陷": "是", "稍凹": "是", "平坦": "否"}), pruning="pre"),
    "4.7": Figure("holdout", ("脐部", {
        "凹陷": "是",
        "稍凹": ("根蒂", {"蜷缩": "否", "稍蜷": _split_by_colour("是"), "硬挺": "是"}),
        "平坦": "否",
    }), pruning="post"),
    "4.8": Figure("3.0", ("纹理", {"清晰": ("密度", 0.3815, "否", "是"), "稍糊": _SLIGHTLY_BLURRY, "模糊": "否"})),
    "4.9": Figure("2.0a", ("纹理", {
        "清晰": _CLEAR,
        "稍糊": ("敲声", {"浊响": ("脐部", {"凹陷": "否", "稍凹": "是", "平坦": "是"}), "沉闷": "否", "清脆": "否"}),
        "模糊": ("色泽", {"青绿": "否", "乌黑": "是", "浅白": "否"}),
    })),
    "4.10": Figure("3.0a", (
        "含糖率", 0.126, "否", ("密度", 0.3815, "否", ("含糖率", 0.2045, ("密度", 0.56, "是", "否"), "是"))
    )),
}  # fmt: skip
