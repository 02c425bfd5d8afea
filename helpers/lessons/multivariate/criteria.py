from helpers.exercise import TREE_CRITERIA, Criterion, declare_criteria
from helpers.lessons.multivariate.answers import (
    linear_score,
    logistic_gradient,
    logistic_split,
    newton_step,
    oblique_predict,
    oblique_tree,
)

declare_criteria(
    linear_score,
    Criterion("系数乘属性值再求和", 4),
    Criterion(
        "没有系数的属性不参加",
        2,
        when=lambda coefficients, row: len(row) > len(coefficients),
        hint="row 里有的属性没有系数时，结果不对。这些属性不参加计算。",
    ),
)
declare_criteria(
    oblique_predict,
    Criterion("沿分支走到叶结点", 4),
    Criterion("恰好等于划分点", 1, when="equal_goes_high", hint="得分恰好等于划分点时，结果不对。这时应该走“<=”。"),
    Criterion(
        "只有一个叶结点的树",
        1,
        when=lambda tree, row: tree.is_leaf,
        hint="整棵树只有一个叶结点时，结果不对。要先判断是不是叶结点。",
    ),
)
declare_criteria(
    logistic_gradient,
    Criterion("和 beta 一样长", 1, "size"),
    Criterion("带正则项的梯度", 4),
    Criterion("beta 全是 0 时的梯度", 2, when=lambda A, t, beta, ridge: not any(beta), hint=""),
)
declare_criteria(
    newton_step,
    Criterion("和 beta 一样长", 1, "size"),
    Criterion("迭代一步之后的 beta", 4),
    Criterion("从全 0 出发的一步", 2, when=lambda A, t, beta, ridge: not any(beta), hint=""),
)
declare_criteria(logistic_split, Criterion("各属性的系数", 4, "0"), Criterion("划分点", 2, "1"))
declare_criteria(
    oblique_tree,
    *TREE_CRITERIA,
    Criterion(
        "有一侧是空的",
        1,
        when="empty_side_not_checked",
        hint="一条线把所有样本分到同一侧时，结果不对。这时当前结点就是叶结点。",
    ),
)
