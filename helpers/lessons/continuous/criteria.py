from helpers.exercise import TREE_CRITERIA, Criterion, declare_criteria
from helpers.lessons.continuous.answers import (
    best_split,
    best_threshold,
    build_mixed_tree,
    candidate_thresholds,
    equal_frequency_cuts,
    predict_mixed,
    sweep_threshold,
)

declare_criteria(
    candidate_thresholds,
    Criterion("候选点的个数", 1, "size"),
    Criterion("排序后取相邻的中点", 3),
    Criterion("重复的取值", 2, when=lambda x: x.nunique() < len(x), hint=""),
    Criterion(
        "只有一种取值", 1, when=lambda x: x.nunique() == 1, hint="x 只有一种取值时，结果不对。这时应返回空列表。"
    ),
)
declare_criteria(
    best_threshold,
    Criterion("最大的增益", 3, "0"),
    Criterion("取得它的划分点", 3, "1"),
    Criterion(
        "只有一种取值的属性",
        1,
        when=lambda x, y: x.nunique() == 1,
        hint="x 只有一种取值时，结果不对。这时没有候选点，题目约定返回 (0, None)。",
    ),
    Criterion(
        "增益都是 0 时也要选",
        1,
        when="search_starts_at_zero",
        hint="所有增益都是 0 时，结果不对。只要有候选点，就要选出一个。",
    ),
)
declare_criteria(
    best_split,
    Criterion("选出的属性", 3, "0"),
    Criterion("它的划分点", 2, "1"),
    Criterion(
        "只有一种取值的属性不参选",
        1,
        when=lambda X, y, domains: X.nunique().min() == 1,
        hint="有的列只有一种取值、增益又都是 0 时，结果不对。这样的列不参选，别的列里总要选出一个。",
    ),
)
declare_criteria(
    build_mixed_tree,
    *TREE_CRITERIA,
    Criterion(
        "空分支",
        1,
        when="no_leaf_for_an_empty_branch",
        hint="有的分支没有训练样本时，结果不对。这样的分支是一个叶结点，沿用父结点的类别。",
    ),
)
declare_criteria(
    predict_mixed,
    Criterion("沿分支走到叶结点", 4),
    Criterion("恰好等于划分点", 1, when="equal_goes_right", hint="取值恰好等于划分点时，结果不对。这时应该走“<=”。"),
    Criterion(
        "没有对应分支的取值",
        2,
        when="unseen_value_crashes",
        hint="取值没有对应的分支时，结果不对。题目规定这时就停在当前结点。",
    ),
    Criterion(
        "只有一个叶结点的树",
        1,
        when=lambda tree, row: tree.is_leaf,
        hint="整棵树只有一个叶结点时，结果不对。要先判断是不是叶结点。",
    ),
)
declare_criteria(
    sweep_threshold,
    Criterion("最大的增益", 3, "0"),
    Criterion("取得它的划分点", 3, "1"),
    Criterion(
        "只有一种取值的属性",
        1,
        when=lambda x, y: x.nunique() == 1,
        hint="x 只有一种取值时，结果不对。这时没有候选点，题目约定返回 (0, None)。",
    ),
    Criterion(
        "增益都是 0 时也要选",
        1,
        when="sweep_starts_at_zero",
        hint="所有增益都是 0 时，结果不对。只要有候选点，就要选出一个。",
    ),
)
declare_criteria(
    equal_frequency_cuts,
    Criterion("每个 j 的切点", 4),
    Criterion(
        "重合的切点只留一个",
        1,
        when="repeated_cuts_kept",
        hint="几个 j 挑中同一个候选点时，结果不对。这个切点只保留一个。",
    ),
    Criterion(
        "跳过没有候选点的 j",
        1,
        when="missing_cut_crashes",
        hint="某个 j 没有候选点能达标时，结果不对。这样的 j 要跳过。",
    ),
)
