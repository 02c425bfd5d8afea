from helpers.exercise import Criterion, declare_criteria
from helpers.lessons.entropy.answers import best_attribute, class_shares, entropy, info_gain

declare_criteria(
    class_shares,
    Criterion("列出每个类别", 1, "size"),
    Criterion("各类的比例", 4),
    Criterion("没有样本", 1, when=lambda y: y.empty, hint="y 为空时，结果不对。这时应返回空字典。"),
)
declare_criteria(
    entropy,
    Criterion("两个类别的信息熵", 4),
    Criterion(
        "类别多于两个", 2, when=lambda y: y.nunique() > 2, hint="类别多于两个时，结果不对。每一个类别都要算进去。"
    ),
    Criterion("全是同一类", 1, when=lambda y: y.nunique() == 1, hint="样本全是同一类时，结果不对。这时信息熵是 0。"),
    Criterion("没有样本", 1, when=lambda y: y.empty, hint="y 为空时，结果不对。题目约定这时信息熵是 0。"),
)
declare_criteria(
    info_gain,
    Criterion("式 (4.2) 的值", 4),
    Criterion(
        "类别多于两个", 2, when=lambda x, y: y.nunique() > 2, hint="类别多于两个时，结果不对。每一个类别都要算进去。"
    ),
    Criterion(
        "取值是整数",
        1,
        when=lambda x, y: x.dtype != object,
        hint="属性的取值是整数时，结果不对。每个不同的值对应一个子集。",
    ),
)
declare_criteria(
    best_attribute,
    Criterion("选出增益最大的列", 4),
    Criterion(
        "增益都是 0 时也要选",
        1,
        when="best_gain_starts_at_zero",
        hint="所有增益都是 0 时，结果不对。这时也要返回其中一列：“目前最大值”的初值该取多少？",
    ),
)
