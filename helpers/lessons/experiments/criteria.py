from helpers.exercise import Criterion, declare_criteria
from helpers.lessons.experiments.answers import (
    confusion_matrix,
    cross_predict,
    friedman,
    leave_one_out,
    mcnemar,
    mean_ranks,
    stratified_folds,
)

declare_criteria(
    confusion_matrix,
    Criterion("每个类别一行", 1, "size"),
    Criterion("每一格的样本数", 4),
    Criterion(
        "没有出现的类别",
        1,
        when="absent_classes_dropped",
        hint="有的类别没有出现时，结果不对。它也要占一行一列，格子里填 0。",
    ),
)
declare_criteria(
    leave_one_out,
    Criterion("每个样本一个预测", 1, "size"),
    Criterion("每一轮的训练集和测试样本", 4),
    Criterion(
        "完全相同的样本", 1, when="twins_left_out_too", hint="有完全相同的样本时，结果不对。每一轮只按位置留出一个。"
    ),
)
declare_criteria(
    stratified_folds,
    Criterion("每个样本一个折号", 1, "size"),
    Criterion("按类别排列并轮流分配", 4),
    Criterion("按首次出现的先后排列", 2, when="classes_dealt_in_sorted_order", hint=""),
)
declare_criteria(
    cross_predict, Criterion("每个样本一个预测", 1, "size"), Criterion("每一轮的三份样本，以及预测的顺序", 4)
)
declare_criteria(
    mcnemar,
    Criterion("式 (2.33) 的值", 4),
    Criterion(
        "类别多于两个",
        2,
        when=lambda y, a, b: len({*y, *a, *b}) > 2,
        hint="类别多于两个时，结果不对。两个预测可以不同而又都错，这样的样本不算。",
    ),
    Criterion(
        "没有一对一错的样本",
        1,
        when="no_disagreement_divides_by_zero",
        hint="没有一对一错的样本时，结果不对。本题约定这时返回 0。",
    ),
)
declare_criteria(
    mean_ranks,
    Criterion("列出每个算法", 1, "size"),
    Criterion("先求序值再求平均", 3),
    Criterion(
        "并列的平分名次",
        2,
        when="ties_take_best_place",
        hint="得分有并列时，结果不对。并列的算法要平分它们所占的名次。",
    ),
)
declare_criteria(friedman, Criterion("式 (2.34) 的值", 3, "0"), Criterion("式 (2.35) 的值", 2, "1"))
