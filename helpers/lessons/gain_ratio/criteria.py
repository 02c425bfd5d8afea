from helpers.exercise import Criterion, declare_criteria
from helpers.lessons.gain_ratio.answers import (
    c45_attribute,
    gain_ratio,
    gini,
    gini_attribute,
    gini_index,
    intrinsic_value,
)

declare_criteria(
    intrinsic_value,
    Criterion("式 (4.4) 的值", 4),
    Criterion(
        "只有一种取值",
        1,
        when=lambda x: x.nunique() == 1,
        hint="属性只有一种取值时，结果不对。这时式 (4.4) 只有一项，等于 0。",
    ),
)
declare_criteria(
    gain_ratio,
    Criterion("式 (4.3) 的值", 4),
    Criterion(
        "固有值为 0", 1, when=lambda x, y: x.nunique() == 1, hint="固有值为 0 时，结果不对。题目约定这时增益率是 0。"
    ),
)
declare_criteria(
    c45_attribute,
    Criterion("在入围的属性中比增益率", 3),
    Criterion("先按平均增益初选", 2, when="filter_left_out", hint=""),
    Criterion(
        "增益全都相等",
        1,
        when="equal_gains_leave_nobody",
        hint="各列的增益全都相等（或全是 0）时，结果不对。这时全部入围，而且总要返回一列。",
    ),
)
declare_criteria(
    gini,
    Criterion("两个类别的基尼值", 4),
    Criterion(
        "类别多于两个", 2, when=lambda y: y.nunique() > 2, hint="类别多于两个时，结果不对。每一个类别都要算进去。"
    ),
    Criterion("全是同一类", 1, when=lambda y: y.nunique() == 1, hint="样本全是同一类时，结果不对。这时基尼值是 0。"),
)
declare_criteria(
    gini_index,
    Criterion("式 (4.6) 的值", 4),
    Criterion(
        "类别多于两个", 2, when=lambda x, y: y.nunique() > 2, hint="类别多于两个时，结果不对。每一个类别都要算进去。"
    ),
)
declare_criteria(
    gini_attribute,
    Criterion("选出基尼指数最小的列", 4),
    Criterion(
        "哪一列都不能变纯时也要选",
        1,
        when="only_improvements_chosen",
        hint="哪个属性都不能让样本变纯时，结果不对。这时也要返回其中一列。",
    ),
)
