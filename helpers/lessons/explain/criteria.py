from helpers.exercise import TREE_CRITERIA, Criterion, declare_criteria
from helpers.lessons.explain.answers import (
    attribute_importance,
    decision_path,
    grow_with_queue,
    shapley_values,
    tree_from_dict,
    tree_rules,
    tree_to_dict,
)

declare_criteria(
    tree_rules,
    Criterion("每个叶结点一条规则", 1, "size"),
    Criterion("离散属性的条件", 3),
    Criterion(
        "连续属性的条件",
        2,
        when="threshold_split_read_as_discrete",
        hint="树里有连续属性时，结果不对。它的条件是 (属性, 分支的键, 划分点)。",
    ),
    Criterion(
        "只有一个叶结点的树",
        1,
        when=lambda tree: tree.is_leaf,
        hint="整棵树只有一个叶结点时，结果不对。要先判断是不是叶结点。",
    ),
)
declare_criteria(
    decision_path,
    Criterion("走过的分支", 4),
    Criterion(
        "缺失时停下",
        1,
        when="missing_number_compared",
        hint="连续属性缺失时，结果不对。None 和 NaN 都是缺失，路径到此为止。",
    ),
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
    attribute_importance,
    Criterion("列出用到的属性", 1, "size"),
    Criterion("按样本占比加权的增益", 4),
    Criterion(
        "用了不止一次的属性",
        2,
        when="later_use_overwrites",
        hint="一个属性用了不止一次时，结果不对。每个用到它的结点都要加进去。",
    ),
    Criterion(
        "没有样本的子结点",
        1,
        when=lambda tree: any(not node.weights for _, node in tree.walk()),
        hint="有的子结点没有样本时，结果不对。它的那一项算作 0。",
    ),
    Criterion(
        "只有一个叶结点的树",
        1,
        when=lambda tree: tree.is_leaf,
        hint="整棵树只有一个叶结点时，结果不对。要先判断是不是叶结点。",
    ),
)
declare_criteria(
    shapley_values,
    Criterion("列出每个属性", 1, "size"),
    Criterion("各属性的 Shapley 值", 4),
    Criterion(
        "概率里没有 label 这一类",
        1,
        when="absent_class_crashes",
        hint="predict_proba 的结果里没有 label 这一类时，结果不对。这时概率是 0。",
    ),
)
declare_criteria(
    tree_to_dict,
    Criterion("五个键齐全", 1, "size"),
    Criterion("各个值和子树的格式", 4),
    Criterion(
        "只有一个叶结点的树",
        1,
        when=lambda tree: tree.is_leaf,
        hint="整棵树只有一个叶结点时，结果不对。要先判断是不是叶结点。",
    ),
)
declare_criteria(
    tree_from_dict,
    Criterion("划分属性和划分点", 2, "splits"),
    Criterion("分支齐全", 2, "branches"),
    Criterion("各结点的类别", 1, "labels"),
    Criterion("各结点的 weights", 2, "weights"),
)
declare_criteria(
    grow_with_queue,
    *TREE_CRITERIA,
    Criterion(
        "结点数的上限",
        2,
        when="node_limit_ignored",
        hint="max_nodes 起作用时，结果不对。对照题目的第 3、4 步，看看名额是怎么数的。",
    ),
)
