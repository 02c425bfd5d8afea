import pandas as pd

from helpers.exercise import Criterion, declare_criteria
from helpers.lessons.project.answers import assign_branches, fit_tree, predict_table, score_depths, split_gain

declare_criteria(
    split_gain,
    Criterion("信息增益", 3, "0"),
    Criterion("划分点", 2, "1"),
    Criterion(
        "有缺失值",
        2,
        when=lambda x, y: x.isna().any() and x.nunique() > 1,
        hint="有缺失值时，结果不对。只在取值已知的样本上算增益，再乘 ρ。",
    ),
    Criterion(
        "已知取值不足两种",
        1,
        when=lambda x, y: x.nunique() < 2,
        hint="已知的取值不足两种时，结果不对。题目约定这时返回 (0, None)。",
    ),
)
declare_criteria(
    assign_branches,
    Criterion("取值已知的样本", 3),
    Criterion(
        "取值缺失的样本",
        3,
        when=lambda x, threshold: x.isna().any(),
        hint="有缺失值时，结果不对。缺失的样本进入已知样本最多的那个分支。",
    ),
    Criterion(
        "保留行索引",
        1,
        when=lambda x, threshold: not isinstance(x.index, pd.RangeIndex),
        hint="行索引不是 0、1、2……时，结果不对。返回的 Series 要沿用 x 的行索引。",
    ),
)
declare_criteria(
    predict_table,
    Criterion("每行一个预测", 1, "size"),
    Criterion("取值已知时的预测", 3),
    Criterion(
        "缺失时走样本最多的分支",
        3,
        when=lambda tree, X: X.isna().any(axis=None),
        hint="有缺失值时，结果不对。这时走 weights 之和最大的子结点，再继续往下。",
    ),
    Criterion(
        "没见过的取值",
        1,
        when="unseen_value_crashes",
        hint="取值没有对应的分支时，结果不对。这时停在当前结点，用它的 label。",
    ),
)
declare_criteria(
    fit_tree,
    Criterion("没有缺失值时精度达标", 3, "0", when=lambda X, *_: X.notna().all(axis=None)),
    Criterion(
        "有缺失值时精度达标",
        3,
        "0",
        when=lambda X, *_: X.isna().any(axis=None),
        hint="训练集有缺失值时，没有通过。选属性和分样本这两步，都处理缺失值了吗？",
    ),
    Criterion(
        "类别取决于离散属性时精度达标",
        1,
        "0",
        when="discrete_columns_ignored",
        hint="类别取决于离散属性时，没有通过。离散属性也要参加选择，每个取值一个分支，threshold 是 None。",
    ),
    Criterion("深度不超过 max_depth", 1, "1"),
)
declare_criteria(
    score_depths,
    Criterion("每个深度一个结果", 1, "size"),
    Criterion("交叉验证的精度", 4),
    Criterion(
        "各折不一样大",
        1,
        when=lambda X, y, depths, k, learn: len(y) % k,
        hint="样本数不是 k 的倍数时，结果不对。精度是各折判对的总数除以样本总数。",
    ),
    Criterion(
        "行索引不连续",
        1,
        when=lambda X, y, *_: not isinstance(y.index, pd.RangeIndex),
        hint="行索引不是 0、1、2……时，结果不对。分折看的是行的位置，不是行索引。",
    ),
)
