from helpers.exercise import TREE_CRITERIA, Criterion, declare_criteria
from helpers.lessons.tree.answers import build_shallow_tree, build_tree, majority, predict, split_once, stop_case

declare_criteria(
    predict,
    Criterion("沿分支走到叶结点", 4),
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
    majority,
    Criterion("返回最多的类别", 4),
    Criterion(
        "最多的一类不过半",
        2,
        when="absolute_majority_required",
        hint="没有哪一类过半时，结果不对。多数类只要不比别的类少。",
    ),
)
declare_criteria(
    stop_case,
    Criterion("同属一类时返回 1", 2, when=lambda X, y: y.nunique() == 1, hint=""),
    Criterion(
        "属性用完时返回 2",
        1,
        when=lambda X, y: y.nunique() > 1 and X.columns.empty,
        hint="X 一列也没有时，结果不对。类别不一样的话，这时应返回 2。",
    ),
    Criterion(
        "各行相同时返回 2",
        2,
        when=lambda X, y: y.nunique() > 1 and set(X.nunique()) == {1},
        hint="各行的取值完全相同、类别却不同时，结果不对。这时应返回 2。",
    ),
    Criterion("还能划分时返回 0", 2),
)
declare_criteria(
    split_once,
    Criterion("记下划分属性", 1, "splits"),
    Criterion("分支齐全", 2, "branches"),
    Criterion("各结点的类别", 2, "labels"),
    Criterion("各结点的 weights", 2, "weights"),
    Criterion(
        "空分支",
        1,
        when="branches_from_the_data",
        hint="有的分支没有训练样本时，结果不对。这样的分支是一个叶结点，沿用父结点的类别。",
    ),
)
declare_criteria(
    build_tree,
    *TREE_CRITERIA,
    Criterion(
        "空分支",
        1,
        when="no_empty_branches",
        hint="有的分支没有训练样本时，结果不对。这样的分支是一个叶结点，沿用父结点的类别。",
    ),
)
declare_criteria(
    build_shallow_tree,
    *TREE_CRITERIA,
    Criterion(
        "max_depth 是 0",
        1,
        when=lambda X, y, domains, choose, max_depth: max_depth == 0,
        hint="max_depth 是 0 时，结果不对。这时根结点就是叶结点。",
    ),
)
