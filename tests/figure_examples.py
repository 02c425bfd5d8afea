"""Each interactive figure as a lesson calls it, for the tests and benchmarks/figures.py."""

import importlib

import melon
from melon.given.missing import figure_4_9
from melon.given.pruning import figure_4_5
from melon.interactive.continuous import explore_threshold
from melon.interactive.entropy import explore_entropy, explore_gain
from melon.interactive.gain_ratio import explore_criteria
from melon.interactive.missing import explore_weights
from melon.interactive.multivariate import explore_descent
from melon.interactive.pruning import explore_pruning
from melon.interactive.tree import explore_recursion

LESSONS = ("entropy", "gain_ratio", "tree", "pruning", "continuous", "missing", "multivariate")
STYLES = ("answers", "styles.with_lists", "styles.with_numpy", "styles.with_pandas")
X, y = melon.load("2.0")

# Each takes the student's functions by name.
EXAMPLES = {
    "entropy": lambda f: explore_entropy(f["entropy"]),
    "gain": lambda f: explore_gain(X, y, f["entropy"], f["info_gain"]),
    "criteria": lambda f: explore_criteria(X["纹理"], y, f["info_gain"], f["gain_ratio"], f["gini_index"]),
    "recursion": lambda f: explore_recursion(
        f["build_tree"](X, y, melon.domains_of(X), f["best_attribute"]), X, y, f["stop_case"]
    ),
    "pruning": lambda f: explore_pruning(figure_4_5(), f["predict"], f["accuracy"]),
    "threshold": lambda f: explore_threshold(
        *melon.load("3.0a"), f["candidate_thresholds"], f["entropy"], f["info_gain"]
    ),
    "weights": lambda f: explore_weights(figure_4_9(), *melon.load("2.0a"), f["branch_weights"]),
    "descent": lambda f: explore_descent(*melon.load("3.0a"), f["logistic_gradient"], f["newton_step"]),
}


def load_functions(style="answers"):
    modules = (importlib.import_module(f"helpers.lessons.{lesson}.{style}") for lesson in LESSONS)
    return {name: value for module in modules for name, value in vars(module).items()}


def build_example(name, style="answers", **replacements):
    return EXAMPLES[name](load_functions(style) | replacements)
