from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.multivariate.answers import (
    linear_score,
    logistic_gradient,
    logistic_split,
    newton_step,
    oblique_predict,
    oblique_tree,
)


@mistake(linear_score, MAJOR)
def paired_by_position() -> Edit:
    """系数和属性值像是按位置配对的。§4.5 的 w_i 是属性 a_i 的系数，要按属性名对上。"""
    return "return sum(weight * value for weight, value in zip(coefficients.values(), row))"


@mistake(linear_score, MODERATE)
def every_attribute_looked_up() -> Edit:
    """像是给 row 的每个属性都去找系数了。§4.5 的线性组合可以只用一部分属性，没有系数的不参加。"""
    return "return sum(coefficients[name] * value for name, value in row.items())"


@mistake(linear_score, MINOR)
def unused_text_multiplied() -> Edit:
    """像是把没有系数的属性也拿来乘了，而它可能是文字。§4.5 的线性组合里，只有带系数的属性参加。"""
    return "return sum(float(coefficients.get(name, 0)) * value for name, value in row.items())"


@mistake(linear_score, MODERATE)
def first_term_only() -> Edit:
    """像是只算了第一项。§4.5 的线性组合要把各项加起来：return 是不是写在循环里面了？"""
    return {"coefficients.items()": "list(coefficients.items())[:1]"}


@mistake(linear_score, MODERATE)
def last_term_only() -> Edit:
    """像是只留下了最后一项。§4.5 的线性组合要把各项加起来：循环里是在累加，还是在覆盖？"""
    return {"coefficients.items()": "list(coefficients.items())[-1:]"}


@mistake(linear_score, TRIVIAL)
def weights_left_out() -> Edit:
    """像是把属性值直接加了起来。图 4.13 里，每个属性前面还乘着系数。"""
    return {"weight * ": ""}


@mistake(linear_score, MAJOR)
def weights_added_to_values() -> Edit:
    """系数和属性值像是加了起来。线性组合里它们是相乘的。"""
    return {"weight * ": "weight + "}


@mistake(linear_score, MODERATE)
def terms_averaged() -> Edit:
    """结果像是又除以了项数。线性得分是求和，不是求平均。"""
    return {"row[name] for": "row[name] / len(coefficients) for"}


@mistake(linear_score, MODERATE)
def terms_not_summed() -> Edit:
    """返回的是各项的乘积，还没有加起来。"""
    return {"sum(": "list("}


@mistake(linear_score, MODERATE)
def sum_starts_at_one() -> Edit:
    """结果总是大了 1。求和的初值应该是 0。"""
    return {"return sum": "return 1 + sum"}


@mistake(linear_score, MODERATE)
def absolute_score() -> Edit:
    """结果像是取了绝对值。线性得分可以是负数。"""
    return {"sum(": "abs(sum(", "items())": "items()))"}


@mistake(linear_score, MODERATE)
def missing_coefficient_is_one() -> Edit:
    """没有系数的属性像是也加了进来。它们不参加计算。"""
    return "return sum(coefficients.get(name, 1) * value for name, value in row.items())"


@mistake(oblique_predict, MINOR, family="equal_goes_high")
def equal_goes_high() -> Edit:
    """得分恰好等于划分点时，你走了 > 分支。图 4.13 的结点问的是“小于或等于吗”。"""
    return {"score <= node": "score < node"}


@mistake(oblique_predict, MODERATE)
def branches_swapped() -> Edit:
    """两个分支像是走反了。图 4.13 里，得分不超过划分点的样本走 "<=" 分支。"""
    return {"score <= node": "score > node"}


@mistake(oblique_predict, MODERATE)
def compared_with_zero() -> Edit:
    """得分像是在和 0 比较。图 4.13 的每个结点有自己的划分点，存在 threshold 里。"""
    return {"node.threshold": "0"}


@mistake(oblique_predict, MAJOR)
def one_level_only() -> Edit:
    """像是只往下走了一层。图 4.13 的子结点可能还是内部结点，要一直走到叶结点。"""
    return {"while": "if"}


@mistake(oblique_predict, MODERATE)
def root_coefficients_reused() -> Edit:
    """像是一直用着根结点的得分。图 4.13 的每个结点有自己的系数，每到一个结点都要重算。"""
    return {"node.coefficients": "tree.coefficients"}


@mistake(oblique_predict, MINOR)
def children_taken_by_position() -> Edit:
    """像是把 children 里的第一个当成了 "<=" 分支。图 4.13 的两个分支要按键来取，顺序没有保证。"""
    return {
        'node.children["<=" if score <= node.threshold else ">"]': "[*node.children.values()][score > node.threshold]"
    }


@mistake(oblique_predict, MINOR)
def lone_leaf_breaks() -> Edit:
    """整棵树只有一个叶结点时出错了。叶结点没有图 4.13 那样的系数，很可能是还没判断是不是叶结点就算了得分。"""
    return {"not node.is_leaf": "node is tree or not node.is_leaf"}


@mistake(oblique_predict, MINOR)
def leaf_returned_for_label() -> Edit:
    """〔图 4.13 里该到的叶结点找对了，但〕返回的是结点本身。这道题要的是它的类别。"""
    return {"return node.label": "return node"}


@mistake(oblique_predict, TRIVIAL, named=False)
def oblique_root_label() -> Edit:
    return "return tree.label"


@mistake(oblique_predict, MODERATE)
def root_threshold_reused() -> Edit:
    """每一层像是都在和根结点的划分点比较。每个结点有自己的 threshold。"""
    return {"node.threshold": "tree.threshold"}


@mistake(oblique_predict, MODERATE)
def recursive_result_dropped() -> Edit:
    """只要往下走过一层，结果就成了 None。递归调用得到的类别，返回给上一层了吗？"""
    return {"return node.label": "return node.label if node is tree else None"}


@mistake(oblique_predict, MODERATE)
def threshold_added_to_score() -> Edit:
    """像是把 threshold 加到得分上再和 0 比较。应当直接拿得分和 threshold 比。"""
    return {"<= node.threshold": "<= -node.threshold"}


@mistake(oblique_predict, MODERATE)
def score_accumulates() -> Edit:
    """得分像是一层层累加了下去。每到一个结点，都要从 0 重新算。"""
    return {"    while": "    score = 0\n    while", "score = linear": "score += linear"}


@mistake(logistic_gradient, MODERATE)
def ridge_left_out() -> Edit:
    """〔式 (3.30) 的部分是对的，但〕像是漏了正则项 λβ。"""
    return {" + ridge * beta": ""}


@mistake(logistic_gradient, MINOR)
def ridge_doubled() -> Edit:
    """加在式 (3.30) 后面的正则项像是大了一倍。损失里写的是 λ/2，求导以后 2 就约掉了。"""
    return {"ridge * beta": "2 * ridge * beta"}


@mistake(logistic_gradient, MODERATE)
def ridge_once_per_sample() -> Edit:
    """正则项像是每个样本都加了一次。λβ 在式 (3.30) 的求和号外面。"""
    return {"ridge * beta": "len(t) * ridge * beta"}


@mistake(logistic_gradient, MINOR)
def intercept_spared() -> Edit:
    """〔只有最后一个分量不对，〕像是没给 b 加正则项。本课约定：加在式 (3.30) 后面的 λβ 包括 b。"""
    return {"ridge * beta": "ridge * np.append(beta[:-1], 0)"}


@mistake(logistic_gradient, MODERATE)
def residual_reversed() -> Edit:
    """p 和 t 像是减反了。书上的式 (3.30) 写的是 t − p，但求和号前面还有一个负号。"""
    return {"p - t": "t - p"}


@mistake(logistic_gradient, MODERATE)
def sigmoid_reversed() -> Edit:
    """算出的 p 像是坏瓜的概率。看看式 (3.18) 的指数上是不是有一个负号。"""
    return {"-A": "A"}


@mistake(logistic_gradient, MODERATE)
def gradient_averaged() -> Edit:
    """像是除以了样本数。式 (3.30) 是求和，不是求平均。"""
    return {"(p - t)": "(p - t) / len(t)"}


@mistake(logistic_gradient, MAJOR)
def sigmoid_left_out() -> Edit:
    """像是直接拿 z 当了概率。式 (3.30) 里的 p 要先经过对率函数。"""
    return {"1 / (1 + np.exp(-A @ beta))": "A @ beta"}


@mistake(logistic_gradient, MODERATE)
def ridge_subtracted() -> Edit:
    """正则项像是被减去了。梯度里它是加上的 λβ。"""
    return {"+ ridge": "- ridge"}


@mistake(logistic_gradient, MODERATE)
def ridge_without_beta() -> Edit:
    """正则项像是只加了 λ。它是 λβ，每个分量乘上自己的 β。"""
    return {"ridge * beta": "ridge"}


@mistake(logistic_gradient, MINOR)
def ridge_halved() -> Edit:
    """正则项像是小了一半。损失里写的是 λ/2，求导以后是 λβ。"""
    return {"ridge * beta": "ridge / 2 * beta"}


@mistake(logistic_gradient, MODERATE)
def ridge_on_squares() -> Edit:
    """正则项像是用了 β 的平方。那是损失里的写法，求导以后是 λβ。"""
    return {"ridge * beta": "ridge * beta**2"}


@mistake(logistic_gradient, MODERATE, family="last_term_only")
def last_sample_only() -> Edit:
    """像是只留下了最后一个样本的那一项。式 (3.30) 要求和：循环里是在累加，还是在覆盖？"""
    return {"A.T @ (p - t)": "A[-1] * (p - t)[-1]"}


@mistake(logistic_gradient, MODERATE, family="first_term_only")
def first_sample_only() -> Edit:
    """像是只算了第一个样本。式 (3.30) 要求和：return 是不是写在循环里面了？"""
    return {"A.T @ (p - t)": "A[0] * (p - t)[0]"}


@mistake(logistic_gradient, MODERATE)
def sigmoid_brackets_left_off() -> Edit:
    """对率函数的分母像是少了括号，算成了 1 加上指数。"""
    return {"1 / (1 + np.exp(-A @ beta))": "1 + np.exp(-A @ beta)"}


@mistake(logistic_gradient, MAJOR)
def probabilities_rounded_to_classes() -> Edit:
    """p 像是被变成了 0 或 1。式 (3.30) 用的是概率本身。"""
    return {"(p - t)": "(max([p > 0.5, p >= 0.5], key=lambda variant: 0) - t)"}


@mistake(logistic_gradient, MAJOR)
def samples_not_multiplied() -> Edit:
    """像是把 p − t 直接加了起来。式 (3.30) 的每一项还乘着样本自己。"""
    return {"A.T @ (p - t)": "(p - t).sum()"}


@mistake(logistic_gradient, MODERATE, family="gradient_averaged")
def whole_gradient_averaged() -> Edit:
    """整个梯度像是除以了样本数。式 (3.30) 是求和，不是求平均。"""
    return {"A.T @ (p - t) + ridge * beta": "(A.T @ (p - t) + ridge * beta) / len(t)"}


@mistake(newton_step, MODERATE)
def step_added() -> Edit:
    """方向反了，这样走损失会变大。式 (3.29) 是从 β 里减去这一步。"""
    return {"beta - np": "beta + np"}


@mistake(newton_step, MODERATE)
def step_returned() -> Edit:
    """返回的像是这一步要减去的量。式 (3.29) 要的是走完这一步之后的 β。"""
    return {"beta - np": "np"}


@mistake(newton_step, MODERATE, family="ridge_left_out")
def hessian_without_ridge() -> Edit:
    """H 里像是只有式 (3.31)，漏了 λI。少了它，H 还可能不可逆。"""
    return {" + ridge * np.eye(len(beta))": ""}


@mistake(newton_step, MODERATE)
def ridge_added_everywhere() -> Edit:
    """λ 像是加到了式 (3.31) 的每个元素上。λI 只加在对角线上。"""
    return {" * np.eye(len(beta))": ""}


@mistake(newton_step, MODERATE)
def curvature_is_p() -> Edit:
    """H 里每个样本的权重像是只有 p。式 (3.31) 里还有一个因子。"""
    return {" * (1 - p)": ""}


@mistake(newton_step, MAJOR)
def curvature_left_out() -> Edit:
    """H 里像是没有给样本加权。式 (3.31) 的每一项都乘着 p(1 − p)。"""
    return {" * p * (1 - p)": ""}


@mistake(newton_step, MODERATE)
def inner_product_for_outer() -> Edit:
    """式 (3.31) 中样本乘它的转置应该得到矩阵，这里像是得到了一个数。一维数组转置后还是它自己，相乘就成了内积。"""
    return {"(A.T * p * (1 - p)) @ A": "((A * A).sum(axis=1) * p * (1 - p)).sum()"}


@mistake(newton_step, MODERATE)
def inverse_multiplied_elementwise() -> Edit:
    """返回的是矩阵，而不是向量。式 (3.29) 是逆矩阵与梯度做矩阵乘法；NumPy 的星号是逐个元素相乘。"""
    return {"np.linalg.solve(hessian, ": "np.linalg.inv(hessian) * ("}


@mistake(newton_step, MAJOR)
def hessian_not_inverted() -> Edit:
    """像是直接拿 H 乘了梯度。式 (3.29) 里乘的是 H 的逆。"""
    return {"np.linalg.solve": "np.dot"}


@mistake(newton_step, MODERATE)
def hessian_inverted_elementwise() -> Edit:
    """像是把 H 的每个元素各自取了倒数。式 (3.29) 里是逆矩阵，两者不是一回事。"""
    return {"np.linalg.solve(hessian": "np.dot(1 / hessian"}


@mistake(newton_step, MAJOR)
def gradient_descent_step() -> Edit:
    """走的像是梯度下降的一步。式 (3.29) 要用 H 的逆去乘梯度。"""
    return {"np.linalg.solve(hessian, ": "max([1, 0.1, 0.01, ridge], key=lambda variant: 0) * ("}


@mistake(newton_step, MODERATE, family="ridge_once_per_sample")
def hessian_ridge_per_sample() -> Edit:
    """λI 像是每个样本都加了一次。它在式 (3.31) 的求和号外面。"""
    return {"ridge * np.eye": "len(A) * ridge * np.eye"}


@mistake(newton_step, MODERATE, family="ridge_subtracted")
def hessian_ridge_subtracted() -> Edit:
    """λI 像是被减去了。它要加在式 (3.31) 上。"""
    return {"+ ridge": "- ridge"}


@mistake(newton_step, MODERATE)
def hessian_identity_unscaled() -> Edit:
    """H 上加的像是单位矩阵本身。它前面还要乘 λ。"""
    return {"ridge * np.eye": "np.eye"}


@mistake(newton_step, MODERATE, family="last_term_only")
def hessian_last_sample_only() -> Edit:
    """H 里像是只留下了最后一个样本的那一项。式 (3.31) 要求和：循环里是在累加，还是在覆盖？"""
    return {"(A.T * p * (1 - p)) @ A": "np.outer(A[-1], A[-1]) * (p * (1 - p))[-1]"}


@mistake(newton_step, MODERATE)
def elementwise_square_for_outer() -> Edit:
    """样本乘它的转置，像是写成了逐项相乘，得到的是向量。式 (3.31) 的每一项是一个矩阵，也就是外积。"""
    return {"(A.T * p * (1 - p)) @ A": "(p * (1 - p)) @ (A * A)"}


@mistake(newton_step, MODERATE, family="ridge_left_out")
def gradient_without_ridge() -> Edit:
    """梯度里像是漏了 λβ。算梯度时也要用传进来的 ridge。"""
    return {"beta, ridge))": "beta, 0))"}


@mistake(newton_step, MAJOR)
def hessian_diagonal_only() -> Edit:
    """像是只用了 H 的对角线。式 (3.29) 要的是整个矩阵的逆。"""
    return {"solve(hessian,": "solve(np.diag(np.diag(hessian)),"}


@mistake(newton_step, MODERATE, family="gradient_averaged")
def hessian_averaged() -> Edit:
    """式 (3.31) 像是除以了样本数。它是求和，不是求平均。"""
    return {"@ A +": "@ A / len(A) +"}


@mistake(newton_step, MODERATE)
def curvature_brackets_left_off() -> Edit:
    """p(1 − p) 像是少了括号，或者写成了别的式子。再对照一下式 (3.31)。"""
    return {"p * (1 - p)": "max([p * 1 - p, p * p, p * (1 + p)], key=lambda variant: 0)"}


@mistake(logistic_split, MINOR)
def intercept_as_threshold() -> Edit:
    """〔系数对了，〕划分点的符号反了。把式 (3.18) 里的 b 移到不等号右边，它会变成什么？"""
    return {", -b": ", b"}


@mistake(logistic_split, MODERATE)
def threshold_is_a_probability() -> Edit:
    """〔系数对了，但〕划分点总是 0.5。0.5 是概率的分界；图 4.13 那样的结点比较的是线性得分。"""
    return {", -b": ", 0.5"}


@mistake(logistic_split, MODERATE)
def bad_melons_positive() -> Edit:
    """所有的数都差一个符号，像是把“否”当成了正类。式 (3.27) 里，标记为 1 的应该是好瓜。"""
    return {'y == "是"': 'y != "是"'}


@mistake(logistic_split, MODERATE)
def first_label_positive() -> Edit:
    """像是把最先出现的类别当成了正类。不管谁排在前面，式 (3.27) 里标记为 1 的都是“是”。"""
    return {'y == "是"': "y == y.iloc[0]"}


@mistake(logistic_split, MAJOR)
def one_step_only() -> Edit:
    """式 (3.29) 像是只生效了一次。每一步都是从上一步的结果出发的吗？return 在循环外面吗？"""
    return {"range(20)": "range(1)"}


@mistake(logistic_split, TRIVIAL)
def step_discarded() -> Edit:
    """结果全是 0，β 像是一直没动。式 (3.29) 算出的新 β 存下来了吗？"""
    return {"beta = newton_step": "newton_step"}


@mistake(logistic_split, MINOR)
def ridge_fixed() -> Edit:
    """λ 像是总取 0.0001。式 (3.29) 的每一步都要用传进来的 ridge。"""
    return {"beta, ridge)": "beta, 0.0001)"}


@mistake(logistic_split, MAJOR)
def no_intercept() -> Edit:
    """划分点总是 0，这条线只能过原点。式 (3.27) 的每个样本末尾要补一个 1，才学得到 b。"""
    return {"np.ones": "np.zeros"}


@mistake(logistic_split, MODERATE)
def intercept_first() -> Edit:
    """〔数都对，但〕位置错开了一格，像是把 1 补在了最前面，又从最后取 b。式 (3.27) 的 β 里，b 和那一列 1 要对应。"""
    return {"[X, np.ones(len(X))]": "[np.ones(len(X)), X]"}


@mistake(logistic_split, MINOR)
def coefficients_without_names() -> Edit:
    """〔数都对，但〕系数没有带上属性名。图 4.13 那样的结点需要 {属性名: 系数} 的字典。"""
    return {"dict(zip(X.columns, w, strict=True))": "w"}


@mistake(logistic_split, MINOR)
def ones_added_to_the_callers_table() -> Edit:
    """传进来的 X 被改动了，很可能是式 (3.27) 需要的那一列 1 直接加在了上面。调用方还要用原来的 X。"""
    return {
        "np.column_stack([X, np.ones(len(X))])": "X.assign(one=1).to_numpy()",
        "    return dict(zip(X.columns": "    X['one'] = 1\n    return dict(zip(X.columns[:-1]",
    }


@mistake(logistic_split, MODERATE)
def too_few_steps() -> Edit:
    """牛顿法像是只迭代了几步，还没有收敛。题目规定迭代 20 步。"""
    return {"range(20)": "range(max([2, 3, 5], key=lambda variant: 0))"}


@mistake(logistic_split, MODERATE)
def labels_plus_minus_one() -> Edit:
    """“否”像是记成了 −1。式 (3.27) 的标记是 1 和 0。"""
    return {", 1, 0)": ", 1, -1)"}


@mistake(logistic_split, MODERATE)
def columns_standardised() -> Edit:
    """属性像是先做了标准化。题目规定用原始的取值。"""
    return {"[X, np": "[(X - X.mean()) / X.std(ddof=max([0, 1], key=lambda variant: 0)), np"}


@mistake(logistic_split, MODERATE)
def coefficients_negated() -> Edit:
    """系数的符号反了。移到不等号右边、需要变号的只有 b。"""
    return {"X.columns, w,": "X.columns, [-v for v in w],"}


@mistake(logistic_split, MODERATE)
def threshold_is_zero() -> Edit:
    """划分点总是 0。学到的 b 要移到不等号右边，成为划分点。"""
    return {", -b": ", 0"}


@mistake(oblique_tree, MINOR, family="equal_goes_high")
def equal_rows_go_high() -> Edit:
    """得分恰好等于划分点的样本进了 > 分支。图 4.13 的结点问的是“小于或等于吗”。"""
    return {"<= threshold": "< threshold"}


@mistake(oblique_tree, MODERATE, family="branches_swapped")
def children_swapped() -> Edit:
    """两个分支里的样本像是放反了。图 4.13 里，得分不超过划分点的样本属于 "<=" 分支。"""
    return {'(("<=", low), (">", ~low))': '(("<=", ~low), (">", low))'}


@mistake(oblique_tree, MAJOR)
def depth_ignored() -> Edit:
    """树比 max_depth 允许的深，像是完全没有看它。除了图 4.2 的停止条件，这道题还限制层数。"""
    return {" or max_depth == 0": ""}


@mistake(oblique_tree, MODERATE)
def depth_not_reduced() -> Edit:
    """max_depth 是 0 时停下了，其余时候却限制不住。照图 4.2 递归时，剩下的层数变少了吗？"""
    return {"max_depth - 1": "max_depth"}


@mistake(oblique_tree, MODERATE)
def one_level_too_many() -> Edit:
    """像是多划分了一层。max_depth 数的是划分的层数：图 4.13 是 2 层，0 层就是一个叶结点。"""
    return {"max_depth == 0": "max_depth < 0"}


@mistake(oblique_tree, MODERATE)
def one_level_too_few() -> Edit:
    """像是少划分了一层。max_depth 数的是划分的层数，叶结点不算：图 4.13 是 2 层。"""
    return {"max_depth == 0": "max_depth <= 1"}


@mistake(oblique_tree, MAJOR)
def stops_after_one_cut() -> Edit:
    """像是划分一次就停止了。图 4.13 里，两边还要递归，用过的属性也照样可以再用。"""
    return {"max_depth - 1": "0"}


@mistake(oblique_tree, MINOR)
def pure_nodes_split() -> Edit:
    """样本全属于同一类时，像是仍然调用了 split。图 4.2 的第一个停止条件在这里同样适用。"""
    return {"len(counts) == 1 or ": ""}


@mistake(oblique_tree, MODERATE)
def empty_side_not_checked() -> Edit:
    """一条线把所有样本分到同一侧时出错了，很可能是拿空的那一侧去递归了。这里和图 4.2 不同：当前结点应该成为叶结点。"""
    return {"low.all() or not low.any()": "False"}


@mistake(oblique_tree, MINOR)
def empty_side_gets_a_leaf() -> Edit:
    """一条线把所有样本分到同一侧时，你仍然划分了。这里和图 4.2 不同：不给空分支建叶结点，当前结点自己成为叶结点。"""
    return {
        "low.all() or not low.any()": "False",
        "max_depth - 1)": "max_depth - 1) if rows.any() else Node(node.label)",
    }


@mistake(oblique_tree, MINOR)
def only_all_low_checked() -> Edit:
    """像是只检查了“全在 <= 一侧”。图 4.13 那样的一条线，也可能把所有样本都分到 > 一侧。"""
    return {" or not low.any()": ""}


@mistake(oblique_tree, MINOR)
def only_all_high_checked() -> Edit:
    """像是只检查了“全在 > 一侧”。图 4.13 那样的一条线，也可能把所有样本都分到 <= 一侧。"""
    return {"low.all() or ": ""}


@mistake(oblique_tree, MODERATE)
def split_ignored() -> Edit:
    """像是总在调用 logistic_split。图 4.2 里选划分的那一步，要交给传进来的 split。"""
    return {"= split(X, y)": "= logistic_split(X, y)"}


@mistake(oblique_tree, MODERATE)
def split_not_passed_down() -> Edit:
    """根结点用了传进来的 split，下面却像是换成了 logistic_split。照图 4.2 递归时，要把 split 继续传下去。"""
    return {"y[rows], split": "y[rows], logistic_split"}


@mistake(oblique_tree, MINOR, family="weights_not_set")
def weights_left_empty() -> Edit:
    """结点的 weights 是空的。照图 4.2 生成每个结点时，都要记下各类别的样本数。"""
    return {", weights=dict(counts)": ""}


@mistake(oblique_tree, MODERATE, family="label_not_majority")
def first_label_for_majority() -> Edit:
    """结点的 label 像是取了第一个样本的类别。图 4.2 要的是样本最多的类别。"""
    return {"counts.most_common(1)[0][0]": "y.iloc[0]"}


@mistake(oblique_tree, MODERATE, family="one_branch_only")
def returned_inside_branch_loop() -> Edit:
    """内部结点只有一个分支。图 4.13 的每个内部结点都有两个：return 是不是写在循环里面了？"""
    return {"max_depth - 1)\n    return": "max_depth - 1)\n        return"}


@mistake(oblique_tree, TRIVIAL, named=False)
def oblique_never_splits() -> Edit:
    return {"max_depth == 0": "True"}


@mistake(oblique_tree, MODERATE, family="compared_with_zero")
def rows_compared_with_zero() -> Edit:
    """分样本时，得分像是在和 0 比较。要比的是 split 给出的 threshold。"""
    return {"<= threshold": "<= 0"}


@mistake(oblique_tree, MODERATE)
def depth_used_up_by_first_side() -> Edit:
    """> 一侧比允许的浅，像是每递归一次就把深度减了一次。两个分支在同一层。"""
    return {"max_depth == 0": "max_depth <= 0", "max_depth - 1)": "max_depth := max_depth - 1)"}
