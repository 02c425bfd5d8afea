from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.project.answers import assign_branches, fit_tree, predict_table, score_depths, split_gain

LARGEST_BRANCH = "majority(branches[known])"
HEAVIEST_CHILD = "max(node.children, key=lambda key: sum(node.children[key].weights.values()))"
CREATE_NODE = "    node = Node(label"
TRAINING_ROWS = "X[~held], y[~held]"


@mistake(split_gain, MODERATE)
def rho_left_out() -> Edit:
    """增益没有乘 ρ。按式 (4.12)，已知样本上的增益还要乘以取值已知的样本所占的比例。"""
    return {"known.mean() * gain": "gain"}


@mistake(split_gain, MODERATE)
def rho_only_for_discrete() -> Edit:
    """连续属性的增益没有乘 ρ。式 (4.12) 对两种属性都适用。"""
    return {"known.mean() * gain": "(known.mean() if threshold is None else 1) * gain"}


@mistake(split_gain, MODERATE)
def rho_only_for_continuous() -> Edit:
    """离散属性的增益没有乘 ρ。info_gain 只见到了已知的样本，ρ 要另外乘上。"""
    return {"known.mean() * gain": "(1 if threshold is None else known.mean()) * gain"}


@mistake(split_gain, MODERATE)
def rho_is_missing_share() -> Edit:
    """乘的像是缺失的比例。ρ 是取值已知的样本所占的比例，没有缺失时是 1。"""
    return {"known.mean()": "(1 - known.mean())"}


@mistake(split_gain, MODERATE)
def rho_is_count() -> Edit:
    """乘的像是已知样本的个数。ρ 是比例，还要除以样本总数。"""
    return {"known.mean()": "known.sum()"}


@mistake(split_gain, MAJOR)
def continuous_treated_as_discrete() -> Edit:
    """连续属性被当成了离散属性，每个数值各成一个分支。浮点数的列要找划分点。"""
    return {'x.dtype.kind == "f"': "False"}


@mistake(split_gain, MODERATE)
def missing_treated_as_value() -> Edit:
    """离散属性的缺失值被当成了一种取值。这道题要先把缺失的样本去掉，再算增益。"""
    return {"info_gain(values, labels), None": 'info_gain(x.fillna("?"), y) / known.mean(), None'}


@mistake(split_gain, MODERATE)
def labels_not_filtered() -> Edit:
    """x 去掉了缺失的行，y 却没有，两者错位了。x 和 y 要用同一个条件筛选。"""
    return {"y[known]": "pd.Series(list(y)[: known.sum()], index=x.index[known])"}


@mistake(split_gain, MINOR)
def discrete_threshold_is_zero() -> Edit:
    """离散属性的划分点返回了 0。0 是合法的划分点，“没有划分点”要用 None 表示。"""
    return {"labels), None": "labels), 0"}


@mistake(assign_branches, MODERATE)
def missing_goes_right() -> Edit:
    """连续属性缺失的样本总是进了 ">"。NaN 和任何数比较都得到 False，所以缺失值要单独处理。"""
    return {LARGEST_BRANCH: f'{LARGEST_BRANCH} if threshold is None else ">"'}


@mistake(assign_branches, MINOR)
def missing_counted_in_vote() -> Edit:
    """找最大的分支时，缺失的样本被算进了 ">"。只数取值已知的样本。"""
    return {"branches[known]": "branches.dropna()"}


@mistake(assign_branches, MAJOR)
def missing_left_unassigned() -> Edit:
    """缺失的样本在结果里仍然是缺失值。每个样本都要有一个分支。"""
    return {f", {LARGEST_BRANCH}": ""}


@mistake(assign_branches, MAJOR)
def missing_rows_dropped() -> Edit:
    """缺失的样本从结果里消失了。结果要和 x 一样长。"""
    return {f"branches.where(known, {LARGEST_BRANCH})": "branches[known]"}


@mistake(assign_branches, MINOR, family="equal_goes_right")
def equal_assigned_right() -> Edit:
    """恰好等于划分点的样本进了 ">"。它属于 "<="。"""
    return {"x <= threshold": "x < threshold"}


@mistake(assign_branches, MODERATE)
def sides_swapped() -> Edit:
    """两个分支弄反了。不大于划分点的样本进 "<="。"""
    return {'"<=", ">"': '">", "<="'}


@mistake(assign_branches, MINOR, family="zero_threshold")
def zero_threshold_ignored() -> Edit:
    """划分点是 0 时，属性被当成了离散的。0 在 if 里算假，判断有没有划分点要和 None 比。"""
    return {"threshold is not None": "threshold"}


@mistake(assign_branches, MINOR)
def index_lost() -> Edit:
    """结果没有沿用 x 的行索引。递归时要用它筛选样本，索引不同就对不齐。"""
    return {"[known]))": "[known])).reset_index(drop=True)"}


@mistake(predict_table, MODERATE)
def missing_stops_at_node() -> Edit:
    """遇到缺失值就停在了当前结点。这道题要走进训练样本最多的分支，后面的属性可能还是已知的。"""
    return {f"branch = {HEAVIEST_CHILD}": "break"}


@mistake(predict_table, MAJOR)
def missing_not_checked() -> Edit:
    """像是没有检查缺失值：连续属性缺失时总走 ">"，离散属性缺失时就停下。先用 pd.isna 判断，再和划分点比较。"""
    return {"pd.isna(branch)": "False"}


@mistake(predict_table, MODERATE)
def missing_takes_first_branch() -> Edit:
    """缺失时总是走第一个分支。要比较各个子结点的 weights 之和。"""
    return {HEAVIEST_CHILD: "next(iter(node.children))"}


@mistake(predict_table, MODERATE)
def missing_takes_lightest_branch() -> Edit:
    """缺失时走了最轻的分支。要走 weights 之和最大的那个。"""
    return {"branch = max(": "branch = min("}


@mistake(predict_table, MINOR)
def largest_class_compared() -> Edit:
    """比较分支时只看了其中最多的那一类。分支的大小是 weights 里各类的总和。"""
    return {"sum(node.children[key].weights.values())": "max(node.children[key].weights.values(), default=0)"}


@mistake(predict_table, MINOR, family="equal_goes_right")
def equal_predicted_right() -> Edit:
    """恰好等于划分点时走了 ">"。这时应走 "<="。"""
    return {"branch <= node.threshold": "branch < node.threshold"}


@mistake(predict_table, MINOR, family="zero_threshold")
def zero_threshold_not_compared() -> Edit:
    """划分点是 0 的结点被当成了离散属性的结点。判断 threshold 有没有值，要和 None 比。"""
    return {"node.threshold is not None": "node.threshold"}


@mistake(predict_table, MINOR)
def unseen_value_crashes() -> Edit:
    """遇到训练时没见过的取值就出错了。没有对应的分支时，用当前结点的 label。"""
    return {"            if branch not in node.children:\n                break\n": ""}


@mistake(predict_table, MINOR)
def unseen_value_uses_root() -> Edit:
    """没有对应的分支时，用了根结点的 label。要用已经走到的那个结点的。"""
    return {"                break": "                node = tree\n                break"}


@mistake(predict_table, MAJOR)
def only_root_tested() -> Edit:
    """每个样本只往下走了一层。要一直走到叶结点，或者没有分支可走为止。"""
    return {"while not node.is_leaf": "while node is tree and not node.is_leaf"}


@mistake(predict_table, TRIVIAL, named=False)
def root_label_returned() -> Edit:
    return "return [tree.label] * len(X)"


@mistake(fit_tree, MODERATE)
def max_depth_ignored() -> Edit:
    """树的深度没有受 max_depth 限制。每往下递归一层，剩余的深度要减 1，减到 0 就停。"""
    return {"max_depth - 1": "max_depth"}


@mistake(fit_tree, MINOR)
def one_level_too_deep() -> Edit:
    """树比 max_depth 多了一层。max_depth 是 0 时，一次也不划分。"""
    return {"max_depth == 0": "max_depth < 0"}


@mistake(fit_tree, MINOR)
def one_level_too_shallow() -> Edit:
    """树像是少了一层。max_depth 是 1 时，根结点还可以划分一次。"""
    return {"max_depth == 0": "max_depth <= 1"}


@mistake(fit_tree, MAJOR)
def incomplete_rows_dropped() -> Edit:
    """像是丢掉了所有带缺失值的样本。完整的样本可能很少，还可能全是同一类；请填补缺失值，或者把这些样本分进分支。"""
    return {CREATE_NODE: f"    X, y = X.dropna(), y[X.notna().all(axis=1)]\n{CREATE_NODE}"}


@mistake(fit_tree, MODERATE)
def discrete_columns_ignored() -> Edit:
    """像是只用了连续属性。类别也可能取决于离散属性，两种属性要放在一起比较。"""
    return {"in X.columns}": 'in X.columns if X[name].dtype.kind == "f"}'}


@mistake(fit_tree, MAJOR)
def continuous_columns_ignored() -> Edit:
    """像是只用了离散属性。浮点数的列也要参加比较，选中后按划分点分成两支。"""
    return {"in X.columns}": 'in X.columns if X[name].dtype.kind != "f"}'}


@mistake(fit_tree, MODERATE)
def continuous_column_used_once() -> Edit:
    """连续属性像是用过一次就被删掉了。它在下面的结点里还可以换一个划分点再用。"""
    return {"fit_tree(X[rows], ": "fit_tree(X[rows].drop(columns=best), "}


@mistake(fit_tree, MAJOR)
def threshold_not_stored() -> Edit:
    """划分点像是没有记在 node.threshold 里。预测时找不到对应的分支，就停在了这个结点。"""
    return {
        "node.attribute, node.threshold = best, splits[best][1]": "node.attribute = best",
        "X[best], node.threshold": "X[best], splits[best][1]",
    }


@mistake(fit_tree, TRIVIAL)
def single_split() -> Edit:
    """树像是只划分了一次。一次划分分不开三个类别，每个分支还要继续递归。"""
    return {"max_depth - 1": "0"}


@mistake(fit_tree, TRIVIAL, named=False)
def majority_class_returned() -> Edit:
    return "return Node(label=majority(y), weights=dict(Counter(y)))"


@mistake(score_depths, MAJOR)
def validation_rows_trained_on() -> Edit:
    """用来验证的那一折也参加了训练，精度因此偏高。训练集只能是其余各折。"""
    return {TRAINING_ROWS: "X, y"}


@mistake(score_depths, MODERATE)
def trained_on_one_fold() -> Edit:
    """训练集和验证集像是弄反了。每一轮用 k - 1 折训练，用剩下的一折验证。"""
    return {"folds == fold": "folds != fold", "correct / len(y)": "correct / len(y) / (k - 1)"}


@mistake(score_depths, MINOR)
def fold_accuracies_averaged() -> Edit:
    """算的是各折精度的平均值。各折不一样大时，它不等于题目要的“判对的总数除以样本总数”。"""
    return {"strict=True))": "strict=True)) / held.sum()", "correct / len(y)": "correct / k"}


@mistake(score_depths, MODERATE)
def contiguous_folds() -> Edit:
    """像是把相邻的行分成了一折。题目规定轮流分：第 i 行属于第 i % k 折。"""
    return {"np.arange(len(y)) % k": "np.sort(np.arange(len(y)) % k)"}


@mistake(score_depths, MINOR)
def folds_from_index() -> Edit:
    """折号是按行索引算的。筛选过的表行索引不连续，要按行的位置算。"""
    return {"np.arange(len(y))": "np.array(y.index)"}


@mistake(score_depths, MODERATE)
def count_not_reset() -> Edit:
    """后面的深度里还累加着前面的结果。每换一个深度，判对的个数要从 0 数起。"""
    return {"correct = 0": "correct = correct if scores else 0"}


@mistake(score_depths, MODERATE)
def last_fold_only() -> Edit:
    """像是只留下了最后一折的精度。每一折判对的个数都要加起来。"""
    return {"correct += ": "correct = ", "correct / len(y)": "correct / held.sum()"}


@mistake(score_depths, MODERATE)
def count_returned() -> Edit:
    """返回的是判对的个数。精度还要除以样本总数。"""
    return {"correct / len(y)": "correct"}


@mistake(score_depths, MODERATE)
def error_rate_returned() -> Edit:
    """返回的是错误率。题目要的是精度，即判对的比例。"""
    return {"guess == label": "guess != label"}
