from helpers.exercise import TREE_CRITERIA, Criterion, declare_criteria
from helpers.lessons.missing.answers import (
    branch_weights,
    build_weighted_tree,
    class_weights,
    gain_with_missing,
    predict_proba,
    weighted_entropy,
)

declare_criteria(
    class_weights,
    Criterion("列出每个类别", 1, "size"),
    Criterion("各类的权重之和", 4),
    Criterion("没有样本", 1, when=lambda y, w: y.empty, hint="没有样本时，结果不对。这时应返回空字典。"),
)
declare_criteria(
    weighted_entropy,
    Criterion("按权重算的信息熵", 4),
    Criterion(
        "权重为 0 的类别",
        1,
        when=lambda y, w: w.sum() > 0 and w.groupby(y).sum().min() == 0,
        hint="有一类的权重是 0 时，结果不对。这一项算作 0。",
    ),
    Criterion(
        "总权重为 0", 1, when=lambda y, w: w.sum() == 0, hint="没有样本或总权重是 0 时，结果不对。题目约定这时返回 0。"
    ),
)
declare_criteria(
    gain_with_missing,
    Criterion("有缺失值时的式 (4.12)", 4),
    Criterion("没有缺失值时的增益", 1, when=lambda x, y, w: x.notna().all(), hint=""),
    Criterion(
        "全部缺失", 1, when=lambda x, y, w: x.isna().all(), hint="属性全部缺失时，结果不对。题目约定这时返回 0。"
    ),
)
declare_criteria(
    branch_weights,
    Criterion("和 w 一样长", 1, "size"),
    Criterion("每个样本的新权重", 4),
    Criterion(
        "没有已知样本取这个值",
        1,
        when=lambda x, w, value: value not in set(x),
        hint="没有已知样本取 value 时，结果不对。这时比例是 0，结果全是 0。",
    ),
)
declare_criteria(
    build_weighted_tree,
    *TREE_CRITERIA,
    Criterion(
        "空分支",
        1,
        when="no_leaf_for_empty_branch",
        hint="有的分支没有训练样本时，结果不对。这样的分支是一个叶结点，沿用父结点的类别。",
    ),
)
declare_criteria(
    predict_proba,
    Criterion("取值已知时的概率", 2),
    Criterion(
        "缺失时按比例走进各分支",
        3,
        when="branches_summed",
        hint="途中遇到缺失值时，结果不对。这时要走进每个有样本的分支，按权重的比例把结果加起来。",
    ),
    Criterion(
        "没见过的取值",
        1,
        when="unseen_value_crashes",
        hint="取值没有对应的分支时，结果不对。这时停在当前结点，用它各类的比例。",
    ),
    Criterion(
        "通向空叶结点的取值",
        1,
        when="empty_leaf_entered",
        hint="取值通向空叶结点时，结果不对。这时停在它的父结点，用父结点各类的比例。",
    ),
)
