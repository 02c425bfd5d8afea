from helpers.exercise import TREE_CRITERIA, Criterion, declare_criteria
from helpers.lessons.pruning.answers import accuracy, post_prune, pre_prune, try_split

declare_criteria(
    accuracy,
    Criterion("判对的比例", 4),
    Criterion(
        "行号不从 0 开始",
        1,
        when=lambda tree, X, y: len(y) and y.index[0] != 0,
        hint="行号不从 0 开始时，结果不对。筛选出的子集保留着原来的行号，行号和位置不能混用。",
    ),
    Criterion("没有样本", 1, when=lambda tree, X, y: y.empty, hint="没有样本时，结果不对。本课约定这时精度是 0。"),
)
declare_criteria(
    try_split,
    Criterion("划分前的精度", 2, "0"),
    Criterion("划分后的精度", 3, "1"),
    Criterion(
        "没有训练样本的分支",
        1,
        when="trial_crashes_on_empty_branch",
        hint="有的分支没有训练样本时，结果不对。这样的分支沿用父结点的类别。",
    ),
    Criterion(
        "没有验证样本",
        1,
        when=lambda *args: args[-1].empty,
        hint="没有验证样本时，结果不对。本课约定这时两个精度都是 0。",
    ),
)
declare_criteria(
    pre_prune,
    *TREE_CRITERIA,
    Criterion(
        "空分支",
        1,
        when="empty_branch_left_out",
        hint="有的分支没有训练样本时，结果不对。这样的分支是一个叶结点，沿用父结点的类别。",
    ),
)
declare_criteria(
    post_prune,
    Criterion("该留的子树留下", 3, "splits"),
    Criterion("该剪的子树剪掉", 3, "stopping"),
    Criterion("各结点的类别", 1, "labels"),
    Criterion("各结点的 weights", 1, "weights"),
    Criterion(
        "没有验证样本的结点",
        1,
        when="cut_crashes_without_validation_rows",
        hint="有的结点分不到验证样本时，结果不对。这时算持平，剪不剪都可以。",
    ),
)
