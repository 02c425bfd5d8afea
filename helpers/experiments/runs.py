"""Cross-validates with the lesson's own reference solutions, and lays the results out for the kit."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

import pandas as pd
import sklearn
from sklearn.tree import DecisionTreeClassifier

import melon
from helpers.experiments.datasets import DATA_SETS
from helpers.learner import DecisionTree
from helpers.lessons.experiments.answers import cross_predict, stratified_folds

FOLDS = 5
CRITERIA = {"信息增益": "gain", "增益率": "c45", "基尼指数": "gini"}
PRUNINGS = {"不剪枝": None, "预剪枝": "pre", "后剪枝": "post"}
METHODS: dict[str, dict[str, Any]] = {
    f"{rule}·{cut}": {"criterion": criterion, "pruning": pruning}
    for rule, criterion in CRITERIA.items()
    for cut, pruning in PRUNINGS.items()
}
UNPRUNED_METHODS = {method: options for method, options in METHODS.items() if options["pruning"] is None}
# The set on which overfitting is plainest.
TUNED_ON = "数码管"
GRIDS: dict[str, tuple[str, list[float]]] = {
    "最大深度": ("max_depth", [1, 2, 3, 4, 5, 6, 8, 12]),
    "叶结点最少样本数": ("min_leaf", [200, 100, 50, 20, 10, 5, 2, 1]),
    "最小增益": ("min_gain", [0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0]),
}


def predict_out_of_fold(
    X: pd.DataFrame, y: pd.Series, watch: Callable[..., None] | None = None, *, control: bool = False, **options: Any
) -> list:
    """A pruned tree grows on three folds and is pruned on a fourth; an unpruned one grows on all four.

    With `control`, an unpruned tree grows on the same three folds, so pruning is the only difference.
    """

    def learn(X_train: Any, y_train: Any, X_val: Any, y_val: Any, X_test: Any) -> list:
        model = DecisionTree(**options)
        if model.pruning:
            model.fit(X_train, y_train, validation=(X_val, y_val))
        else:
            if not control:
                X_train, y_train = pd.concat([X_train, X_val]), pd.concat([y_train, y_val])
            model.fit(X_train, y_train)
        if watch:
            watch(model, X_train, y_train)
        return list(model.predict(X_test))

    return cross_predict(X, y, stratified_folds(y, FOLDS), learn)


def predict_with_scikit_learn(X: pd.DataFrame, y: pd.Series, *, control: bool = False) -> list:
    """Default settings, with discrete attributes one-hot encoded. `control` is as in `predict_out_of_fold`."""

    def learn(X_train: Any, y_train: Any, X_val: Any, y_val: Any, X_test: Any) -> list:
        if not control:
            X_train, y_train = pd.concat([X_train, X_val]), pd.concat([y_train, y_val])
        return list(DecisionTreeClassifier(random_state=0).fit(X_train, y_train).predict(X_test))

    return cross_predict(pd.get_dummies(X, dtype=float), y, stratified_folds(y, FOLDS), learn)


def run_methods(X: pd.DataFrame, y: pd.Series, *, control: bool) -> dict[str, Any]:
    """Each method's predictions and mean leaf count. `control` does not affect pruned trees, so it omits them."""
    predicted, leaves = {}, {}
    for method, options in (UNPRUNED_METHODS if control else METHODS).items():
        run = measure_method(X, y, control=control, **options)
        predicted[method], leaves[method] = run["预测"], run["叶结点数"]
    predicted["scikit-learn"] = _encode_labels(y, predict_with_scikit_learn(X, y, control=control))
    return {"predicted": predicted, "leaves": leaves}


def compare_methods(name: str) -> dict[str, Any]:
    data = DATA_SETS[name]
    X, y = data.load()
    continuous = X.select_dtypes("number").shape[1]
    kinds = {"离散": X.shape[1] - continuous, "连续": continuous}
    attributes = [f"{count} {kind}" for kind, count in kinds.items() if count] + ["有缺失"] * int(
        X.isna().to_numpy().any()
    )
    return {
        "about": {
            "原名": data.title,
            "样本": len(y),
            "类别": y.nunique(),
            "属性": "，".join(attributes),
            "作者": data.credit,
        },
        "classes": sorted(set(y)),
        "y": _encode_labels(y, list(y)),
        "folds": "".join(map(str, stratified_folds(y, FOLDS))),
        **run_methods(X, y, control=False),
        "control": run_methods(X, y, control=True),
    }


def measure_method(X: pd.DataFrame, y: pd.Series, **options: Any) -> dict[str, Any]:
    """The out-of-fold predictions, with the trees' mean size and mean accuracy on the rows they grew on."""
    accuracies, sizes = [], []

    def watch(model: DecisionTree, X_train: pd.DataFrame, y_train: pd.Series) -> None:
        accuracies.append((model.predict(X_train) == y_train).mean())
        sizes.append(sum(node.is_leaf for _, node in model.tree.walk()))

    predicted = _encode_labels(y, predict_out_of_fold(X, y, watch, **options))
    return {"训练精度": round(fmean(accuracies), 4), "叶结点数": round(fmean(sizes), 1), "预测": predicted}


def tune_limits() -> list[dict[str, Any]]:
    """One limit at a time, from tight to loose, on the unpruned information-gain tree."""
    X, y = DATA_SETS[TUNED_ON].load()
    runs = []
    for title, (option, values) in GRIDS.items():
        for value in values:
            limit: dict[str, Any] = {option: value}
            runs.append({"参数": title, "取值": value} | measure_method(X, y, **limit))
    return runs


def leave_each_melon_out() -> list[dict[str, Any]]:
    """For each melon of table 4.1, its way through the tree of the other 16, and whose leaf it ends in."""
    table = melon.table("2.0")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    records = []
    for number in table.index:
        others = X.drop(index=number)
        model = DecisionTree().fit(others, y.drop(number), melon.domains_of(X))
        node, steps = model.tree, []
        while not node.is_leaf:
            value = X.loc[number, node.attribute]
            steps.append(f"{node.attribute}={value}")
            node, others = node.children[value], others[others[node.attribute] == value]
        records.append(
            {
                "编号": number,
                "好瓜": y[number],
                "预测": model.predict(X.loc[[number]]).iloc[0],
                "决策路径": " → ".join(steps),
                "叶结点中的训练样本": "、".join(map(str, others.index)) or "（空）",
            }
        )
    return records


def build_records() -> dict[str, Any]:
    return {
        "made_by": f"python -m helpers.experiments, with scikit-learn {sklearn.__version__}",
        "comparison": {name: compare_methods(name) for name in DATA_SETS},
        "tuning": {"data": TUNED_ON, "runs": tune_limits()},
        "melons": leave_each_melon_out(),
    }


def _encode_labels(y: pd.Series, labels: list) -> str:
    """A digit for each label: its position among y's sorted classes, of which there may be ten."""
    digit_of = dict(zip(sorted(set(y)), "0123456789", strict=False))
    return "".join(digit_of[label] for label in labels)
