from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.missing.answers import (
    branch_weights,
    build_weighted_tree,
    class_weights,
    gain_with_missing,
    predict_proba,
    weighted_entropy,
)

# Without its column, a wrongly chosen attribute cannot be chosen for ever.
COLUMN_DROPPED = {"(X[rows], ": "(X[rows].drop(columns=node.attribute), "}
VOTE = "Counter(weights).most_common(1)[0][0]"
NEW_WEIGHTS = "branch_weights(X[node.attribute], w, value)"
KNOWN_BRANCH = "        if sizes.get(value, 0) > 0:\n"


@mistake(class_weights, TRIVIAL)
def rows_counted() -> Edit:
    """得到的是每一类的样本个数。式 (4.10) 的分子加的是权重 w_x，不是 1。"""
    return {"+ weight": "+ 1"}


@mistake(class_weights, MODERATE)
def last_weight_kept() -> Edit:
    """每一类像是只留下了最后一个样本的权重。式 (4.10) 的分子要把同一类的权重全加起来。"""
    return {"totals.get(label, 0) + weight": "weight"}


@mistake(class_weights, MODERATE)
def shares_for_totals() -> Edit:
    """返回的像是比例。这道题只要式 (4.10) 的分子，先不除以总权重。"""
    return {"+ weight": "+ weight / (sum(w) or 1)"}


@mistake(class_weights, MODERATE)
def first_weight_kept() -> Edit:
    """每一类像是只留下了第一个样本的权重。后面同类样本的权重要加上去。"""
    return {"totals.get(label, 0) + weight": "totals.get(label, weight)"}


@mistake(class_weights, MODERATE)
def first_weight_dropped() -> Edit:
    """每一类的第一个样本没有算进去。第一次遇到一个类别时，记下的应当是它的权重，不是 0。"""
    return {"totals.get(label, 0) + weight": "totals[label] + weight if label in totals else 0"}


@mistake(class_weights, MODERATE)
def first_weight_is_one() -> Edit:
    """每一类的第一个样本被当成了权重 1。第一次遇到一个类别时，记下的应当是它的权重。"""
    return {"totals.get(label, 0) + weight": "totals[label] + weight if label in totals else 1"}


@mistake(class_weights, MODERATE)
def later_weights_are_one() -> Edit:
    """每一类除了第一个样本，别的都按 1 加了。每个样本加的都是它自己的权重。"""
    return {"totals.get(label, 0) + weight": "totals[label] + 1 if label in totals else weight"}


@mistake(class_weights, MODERATE)
def weights_averaged() -> Edit:
    """得到的是每一类的平均权重。式 (4.10) 的分子是权重之和。"""
    return {"+ weight": "+ weight / list(y).count(label)"}


@mistake(class_weights, MAJOR)
def weight_names_fixed() -> Edit:
    """像是只统计了“是”和“否”。有哪些类别要从 y 里看。"""
    return {"return totals": "return {label: totals.get(label, 0) for label in '是否'}"}


@mistake(class_weights, MODERATE)
def weights_truncated() -> Edit:
    """权重的小数部分被截掉了。权重可以是小数。"""
    return {"+ weight": "+ int(weight)"}


@mistake(class_weights, MODERATE)
def total_not_reset() -> Edit:
    """后面的类别里还累加着前面类别的权重。每换一类，总和要从 0 重新算起。"""
    return {"return totals": "return dict(zip(totals, np.cumsum(list(totals.values()))))"}


@mistake(weighted_entropy, TRIVIAL)
def weights_ignored() -> Edit:
    """结果和不带权重的信息熵一样。式 (4.10) 里各类的比例要按权重算，不是按个数算。"""
    return {"class_weights(y, w)": "class_weights(y, w * 0 + 1)"}


@mistake(weighted_entropy, MODERATE)
def divided_by_row_count() -> Edit:
    """各类的权重像是除以了样本个数。式 (4.10) 的分母是总权重，这样各类的比例加起来才是 1。"""
    return {"sum(totals)": "len(y)"}


@mistake(weighted_entropy, MAJOR)
def totals_not_divided() -> Edit:
    """像是直接对各类的权重取了对数。先按式 (4.10) 把它们变成比例。"""
    return {" / sum(totals)": ""}


@mistake(weighted_entropy, MAJOR)
def each_row_a_class() -> Edit:
    """像是每个样本各算了一项。式 (4.10) 先把同一类的权重加在一起，每一类只有一项。"""
    return {"class_weights(y, w).values()": "list(w)"}


@mistake(weighted_entropy, MODERATE)
def natural_log() -> Edit:
    """很可能用了自然对数。带上权重以后，对数的底仍然和式 (4.1) 一样。"""
    return {"log2": "log"}


@mistake(weighted_entropy, MODERATE)
def minus_left_off() -> Edit:
    """〔大小对了，〕符号反了。看看式 (4.1) 的求和号前面有什么。"""
    return {"-sum": "sum"}


@mistake(weighted_entropy, MINOR)
def log_of_zero_weight() -> Edit:
    """某一类的权重是 0 时出了错，像是对 0 取了对数。和式 (4.1) 一样，这一项算作 0。"""
    return {"if total > 0": "if sum(totals) > 0"}


@mistake(weighted_entropy, MINOR)
def zero_total_divides_by_zero() -> Edit:
    """总权重是 0 时除以了 0。这时式 (4.10) 没有意义，约定信息熵是 0。"""
    return {" if total > 0": "", "for p in shares)": "for p in shares if p > 0)"}


@mistake(weighted_entropy, MODERATE)
def counts_over_total_weight() -> Edit:
    """比例的分子像是样本个数，分母却是总权重。式 (4.10) 的分子也是权重之和。"""
    return {
        "total / sum(totals) for total in totals": "count / sum(totals) for count, total in"
        " zip(Counter(y).values(), totals)"
    }


@mistake(weighted_entropy, MODERATE)
def last_term_only() -> Edit:
    """像是只留下了一个类别的那一项。信息熵要求和：循环里是在累加，还是在覆盖？"""
    return {"in shares)": "in shares[-1:])"}


@mistake(weighted_entropy, MODERATE)
def first_term_only() -> Edit:
    """像是只算了第一个类别。信息熵要对所有类别求和：return 是不是写在循环里面了？"""
    return {"in shares)": "in shares[:1])"}


@mistake(weighted_entropy, MAJOR)
def logs_not_weighted() -> Edit:
    """像是把各个对数直接加了起来。式 (4.1) 的每一项里，比例出现了两次。"""
    return {"p * math": "math"}


@mistake(weighted_entropy, MODERATE)
def logs_weighted_by_totals() -> Edit:
    """对数前面乘的像是这一类的权重之和。式 (4.1) 里两处都是比例。"""
    return {"p * math": "p * sum(totals) * math"}


@mistake(weighted_entropy, MINOR)
def zero_weight_gives_nan() -> Edit:
    """某一类的权重是 0 时得到了 NaN，像是算了 0 × log 0。这一项约定为 0，要跳过它。"""
    return {"if total > 0": "if sum(totals) > 0", "math.log2": "np.log2"}


@mistake(weighted_entropy, MINOR)
def zero_weight_unguarded() -> Edit:
    """权重为 0 时出了错。总权重是 0 要返回 0；某一类的权重是 0，那一项要跳过。"""
    return {" if total > 0": ""}


@mistake(weighted_entropy, MODERATE)
def zero_class_ends_the_sum() -> Edit:
    """只要有一类的权重是 0，结果就成了 0。这一项算作 0，别的类别还要照常算。"""
    return {"if total > 0": "if all(totals)"}


@mistake(gain_with_missing, MAJOR)
def gap_is_a_value() -> Edit:
    """“缺失”像是被当成了一种取值，单独成了一个子集。式 (4.12) 只在取值已知的样本上划分。"""
    return {"np.array(x, dtype=object)": "np.array(['?' if pd.isna(v) else v for v in x], dtype=object)"}


@mistake(gain_with_missing, MODERATE, family="none_not_missing")
def none_is_a_value() -> Edit:
    """〔缺失值写作 NaN 时都对，但〕缺失值写作 None 时不对。式 (4.9) 的 D̃ 要把这两种都排除。"""
    return {"np.array(x, dtype=object)": "np.array(['?' if v is None else v for v in x], dtype=object)"}


@mistake(gain_with_missing, MODERATE, family="nan_not_missing")
def nan_is_a_value() -> Edit:
    """〔缺失值写作 None 时都对，但〕缺失值写作 NaN 时不对。式 (4.9) 的 D̃ 也要排除 NaN，而它用 == 是认不出来的。"""
    return {"np.array(x, dtype=object)": "np.array(['?' if v != v else v for v in x], dtype=object)"}


@mistake(gain_with_missing, MINOR, family="zero_is_missing")
def zero_is_a_gap() -> Edit:
    """取值 0 像是被当成了缺失。式 (4.9) 的 D̃ 只排除 None 和 NaN。"""
    return {"pd.notna(values)": "pd.notna(values) & (values != 0)"}


@mistake(gain_with_missing, MAJOR)
def gaps_left_in_the_totals() -> Edit:
    """缺失的样本没有进入任何子集，却像是仍算在划分前的信息熵和总权重里。式 (4.12) 要先取出 D̃，最后再乘 ρ。"""
    return {"/ known_weight": "/ weights.sum()", "rho * ": "", "labels[known], weights[known]": "labels, weights"}


@mistake(gain_with_missing, MODERATE)
def rho_left_out() -> Edit:
    """算出的是已知样本上的增益 Gain(D̃, a)。式 (4.12) 还要乘上已知样本所占的比例。"""
    return {"rho * ": ""}


@mistake(gain_with_missing, MODERATE, family="counts_rows")
def rho_counts_rows() -> Edit:
    """ρ 像是按样本个数算的。式 (4.9) 的分子和分母都是权重之和。"""
    return {"known_weight / weights.sum()": "known.mean()"}


@mistake(gain_with_missing, MODERATE)
def rho_is_missing_share() -> Edit:
    """乘上的像是缺失样本的比例。式 (4.9) 的 ρ 是取值已知的样本所占的比例。"""
    return {"rho * ": "(1 - rho) * "}


@mistake(gain_with_missing, MODERATE)
def rho_on_first_term_only() -> Edit:
    """ρ 像是只乘在了划分前的信息熵上。看看式 (4.12) 的括号括到哪里。"""
    return {"rho * (": "(rho * "}


@mistake(gain_with_missing, MODERATE)
def parent_entropy_of_all_rows() -> Edit:
    """划分前的信息熵像是用全部样本算的。式 (4.12) 里是 Ent(D̃)，只用取值已知的样本。"""
    return {"labels[known], weights[known]": "labels, weights"}


@mistake(gain_with_missing, MODERATE, family="share_of_all_rows")
def branch_share_of_all_rows() -> Edit:
    """各分支的比例像是除以了全部样本的权重。式 (4.11) 的分母只含取值已知的样本。"""
    return {"/ known_weight": "/ weights.sum()"}


@mistake(gain_with_missing, MODERATE, family="counts_rows")
def branch_share_counts_rows() -> Edit:
    """各分支的比例像是按样本个数算的。式 (4.11) 的分子和分母都是权重之和。"""
    return {"weights[rows].sum() / known_weight": "rows.sum() / known.sum()"}


@mistake(gain_with_missing, MAJOR)
def every_weight_taken_as_one() -> Edit:
    """结果和所有权重都是 1 时一样，w 像是没有用上。式 (4.9) 到 (4.11) 都按权重算。"""
    return {"np.array(w)": "np.ones(len(w))"}


@mistake(gain_with_missing, MINOR)
def all_missing_divides_by_zero() -> Edit:
    """属性全部缺失时除以了 0。这时式 (4.9) 的 ρ 是 0，增益就是 0。"""
    return {"return 0.0": "return 0.0 / float(known_weight)"}


@mistake(gain_with_missing, MODERATE)
def rho_on_second_term_only() -> Edit:
    """ρ 像是只乘在了划分后的信息熵上。式 (4.12) 里它乘的是整个差。"""
    return {"rho * (": "(", "- remainder": "- rho * remainder"}


@mistake(gain_with_missing, MODERATE)
def rho_upside_down() -> Edit:
    """ρ 的分子和分母像是放反了。式 (4.9) 是已知样本的权重除以总权重。"""
    return {"rho * ": "1 / rho * "}


@mistake(gain_with_missing, MODERATE)
def rho_over_row_count() -> Edit:
    """ρ 的分母像是样本个数。式 (4.9) 的分母是总权重。"""
    return {"known_weight / weights.sum()": "known_weight / len(weights)"}


@mistake(gain_with_missing, MODERATE)
def branch_entropies_unweighted() -> Edit:
    """信息熵像是按样本个数算的。式 (4.12) 里的每个 Ent 都要带权重。"""
    return {
        "labels[rows], weights[rows]": "labels[rows], weights[rows] ** 0",
        "labels[known], weights[known]": "labels[known], weights[known] ** 0",
    }


@mistake(gain_with_missing, MAJOR)
def branches_summed_without_shares() -> Edit:
    """各分支的信息熵像是直接加了起来。式 (4.12) 里，每个分支还要乘上式 (4.11) 的比例。"""
    return {"share * ": ""}


@mistake(gain_with_missing, MODERATE, family="last_term_only")
def last_branch_only() -> Edit:
    """像是只减去了最后一个分支的那一项。式 (4.12) 要求和：循环里是在累加，还是在覆盖？"""
    return {"remainder +=": "remainder ="}


@mistake(gain_with_missing, MODERATE)
def gain_sign_reversed() -> Edit:
    """符号反了。式 (4.12) 是划分之前减去划分之后。"""
    return {"return rho": "return -rho"}


@mistake(gain_with_missing, MINOR)
def all_missing_gives_nan() -> Edit:
    """属性全部缺失时得到了 NaN。题目约定这时返回 0。"""
    return {"return 0.0": "return math.nan"}


@mistake(branch_weights, MAJOR)
def missing_rows_dropped() -> Edit:
    """取值缺失的样本得到的权重是 0，等于被丢掉了。按 §4.4.2，它要带着一部分权重进入每个分支。"""
    return {"missing, share,": "missing, 0,"}


@mistake(branch_weights, MAJOR)
def missing_rows_at_full_weight() -> Edit:
    """取值缺失的样本带着全部权重进了这个分支，几个分支加起来就多了。它的权重要按式 (4.11) 的比例分。"""
    return {"missing, share,": "missing, 1,"}


@mistake(branch_weights, MODERATE)
def share_of_all_rows() -> Edit:
    """分支的比例像是除以了全部样本的权重，比如 7/17。式 (4.11) 的分母只含取值已知的样本。"""
    return {"weights[~missing]": "weights"}


@mistake(branch_weights, MODERATE, family="counts_rows")
def share_counts_rows() -> Edit:
    """分支的比例像是按样本个数算的。式 (4.11) 的分子和分母都是权重之和。"""
    return {"weights[here].sum() / weights[~missing].sum()": "here.sum() / (~missing).sum()"}


@mistake(branch_weights, MODERATE)
def weight_set_to_share() -> Edit:
    """缺失样本的新权重像是直接取了式 (4.11) 的比例。它原来的权重不一定是 1，分的是它现有的那一份。"""
    return {"w * np.where(missing, share, here)": "np.where(missing, share, w * here)"}


@mistake(branch_weights, MODERATE)
def known_rows_reset_to_one() -> Edit:
    """取值已知的样本，权重像是被改成了 1。按 §4.4.2，它们进入自己的分支时权重不变。"""
    return {"w * np.where(missing, share, here)": "np.where(missing, share * w, 1.0 * here)"}


@mistake(branch_weights, MODERATE)
def other_branches_kept() -> Edit:
    """取其他值的样本还留着原来的权重。按 §4.4.2，它们不进这个分支，权重应该是 0。"""
    return {"share, here)": "share, 1)"}


@mistake(branch_weights, MODERATE)
def zeros_left_out() -> Edit:
    """〔权重都按式 (4.11) 算对了，但〕不进这个分支的样本被删掉了。结果要和 w 一样长，在它们的位置上写 0。"""
    return {"w * np.where(missing, share, here)": "(w * np.where(missing, share, here))[here | missing]"}


@mistake(branch_weights, MODERATE, family="none_not_missing")
def none_not_shared_out() -> Edit:
    """〔缺失值写作 NaN 时都对，但〕缺失值写作 None 时不对。两种都算缺失，都要按式 (4.11) 分权重。"""
    return {"pd.isna(values)": "values != values"}


@mistake(branch_weights, MODERATE, family="nan_not_missing")
def nan_not_shared_out() -> Edit:
    """〔缺失值写作 None 时都对，但〕缺失值写作 NaN 时不对。NaN 用 == 是认不出来的，但它也要按式 (4.11) 分权重。"""
    return {"pd.isna(values)": "np.array([v is None for v in values])"}


@mistake(branch_weights, MINOR)
def weights_altered() -> Edit:
    """新权重像是直接写进了传进来的 w。式 (4.11) 对每个分支都要用原来的权重，下一个分支就算不对了。"""
    return {"return w * np.where(missing, share, here)": "w[:] = w * np.where(missing, share, here)\n    return w"}


@mistake(branch_weights, MODERATE)
def known_rows_scaled_too() -> Edit:
    """取值已知的样本也乘上了分支的比例。它们整个进入自己的分支，权重不变。"""
    return {"share, here)": "share, here * share)"}


@mistake(branch_weights, MAJOR)
def share_is_one_over_values() -> Edit:
    """缺失样本的权重像是平均分给了各个取值。式 (4.11) 要按已知样本的权重来分。"""
    return {"share, here)": "1 / x.nunique(), here)"}


@mistake(branch_weights, MODERATE, family="counts_rows")
def share_of_row_count() -> Edit:
    """分支的比例像是这个取值的个数除以全部样本的个数。式 (4.11) 按权重算，而且分母只含取值已知的样本。"""
    return {"weights[here].sum() / weights[~missing].sum()": "here.mean()"}


@mistake(branch_weights, MODERATE)
def share_not_divided() -> Edit:
    """缺失的样本像是乘了分支的总权重。式 (4.11) 是比例，还要除以已知样本的总权重。"""
    return {" / weights[~missing].sum()": ""}


@mistake(branch_weights, MODERATE)
def share_of_missing_weight() -> Edit:
    """分支的比例像是除以了缺失样本的权重。式 (4.11) 的分母是取值已知的样本。"""
    return {"weights[~missing].sum()": "(weights[missing].sum() or 1)"}


@mistake(branch_weights, MINOR, family="zero_is_missing")
def zero_value_is_a_gap() -> Edit:
    """取值 0 像是被当成了缺失。只有 None 和 NaN 才是缺失。"""
    return {
        "pd.isna(values)": "pd.isna(values) | (values == 0)",
        "values == value,": "(values == value) & (values != 0),",
    }


@mistake(build_weighted_tree, MAJOR)
def missing_rows_reach_no_child() -> Edit:
    """划分属性缺失的样本像是没有进任何子结点。图 4.9 里，8 号和 10 号瓜各有一部分进了纹理的每个分支。"""
    return {"new_w > 0": "X[node.attribute] == value"}


@mistake(build_weighted_tree, MODERATE)
def old_weights_passed_down() -> Edit:
    """缺失的样本像是带着原来的权重进了每个子结点。递归时要传按式 (4.11) 调整过的新权重。"""
    return {"new_w[rows]": "w[rows]"}


@mistake(build_weighted_tree, MODERATE)
def weights_restart_at_each_node() -> Edit:
    """每次划分时，权重像是又从 1 算起了。§4.4.2 的新权重是在样本现有权重的基础上调整的。"""
    return {NEW_WEIGHTS: "branch_weights(X[node.attribute], w * 0 + 1, value)"}


@mistake(build_weighted_tree)
def gaps_read_from_the_next_column() -> Edit:
    """被分到各个分支的，像是旁边一列有缺失的样本。§4.4.2 看的是划分属性本身缺不缺：删掉一列后，列的位置变了吗？"""
    return COLUMN_DROPPED | {
        NEW_WEIGHTS: "w * (X[node.attribute] == value)\n"
        "        beside = X.iloc[:, (X.columns.get_loc(node.attribute) + 1) % X.shape[1]]\n"
        "        new_w = new_w.mask(beside.isna(), w * new_w.sum() / w[X[node.attribute].notna()].sum())"
    }


@mistake(build_weighted_tree, MODERATE)
def node_weights_count_rows() -> Edit:
    """结点的 weights 里像是样本个数。按式 (4.10)，这里要记各类的权重之和。"""
    return {"weights=weights": "weights=Counter(y)"}


@mistake(build_weighted_tree, MAJOR)
def everything_counts_rows() -> Edit:
    """结点的 weights 和 label 像是都按样本个数算的。图 4.9 里有的样本权重只有 7/15，要按权重算。"""
    return {"class_weights(y, w)": "Counter(y)"}


@mistake(build_weighted_tree, MODERATE)
def vote_counts_rows() -> Edit:
    """结点的 label 像是样本个数最多的类别。按式 (4.10)，要比的是各类的权重之和：样本多的类别，权重之和未必大。"""
    return {VOTE: "max(weights, key=list(y).count)"}


@mistake(build_weighted_tree, MINOR)
def vote_on_rounded_weights() -> Edit:
    """两类的权重很接近时，label 选错了，像是先舍入再比较的。请直接比较式 (4.10) 里各类的权重之和。"""
    return {VOTE: "Counter(class_weights(y, w.round(1))).most_common(1)[0][0]"}


@mistake(build_weighted_tree, MODERATE)
def choice_ignores_weights() -> Edit:
    """选划分属性时，像是把权重都当成了 1。式 (4.12) 要用样本在当前结点的权重。"""
    return {"X[name], y, w)": "X[name], y, w * 0 + 1)"}


@mistake(build_weighted_tree, MINOR)
def gap_separates_rows() -> Edit:
    """已知的取值都相同时还在划分，“缺失”像是被数成了一种取值。图 4.2 的第二个停止条件只看已知的取值。"""
    return COLUMN_DROPPED | {"X[name].nunique()": "X[name].fillna('?').nunique()"}


@mistake(build_weighted_tree, MINOR)
def useless_attribute_competes() -> Edit:
    """增益都是 0 时，选中了一个分不开样本的属性。只有已知取值至少有两种的属性，才参加式 (4.12) 的比较。"""
    return COLUMN_DROPPED | {
        "max(candidates, key=lambda name: gain_with_missing(X[name], y, w))": (
            "max(candidates, key=lambda name: gain_with_missing(X[name], y, w))\n"
            "    if gain_with_missing(X[node.attribute], y, w) < 1e-9:\n"
            "        node.attribute = X.columns[0]"
        )
    }


@mistake(build_weighted_tree, MINOR)
def stops_at_zero_gain() -> Edit:
    """最大的增益是 0 时就停下了。图 4.2 没有这个停止条件：再往下分一层，也许就分开了。"""
    return {"X[name].nunique() > 1": "gain_with_missing(X[name], y, w) > 1e-9"}


@mistake(build_weighted_tree, MINOR, family="empty_branches_missing")
def no_leaf_for_empty_branch() -> Edit:
    """没有样本的分支不见了。图 4.9 里“色泽 = 浅白”就有这样一个叶结点：domains 里的每个取值都要有分支。"""
    return {"node.children[value] = Node(label=node.label)": "pass"}


@mistake(build_weighted_tree)
def returns_after_empty_branch() -> Edit:
    """遇到空分支以后，后面的分支都没有生成。图 4.2 里那个 return 只是结束这一个分支。"""
    return {"Node(label=node.label)": "Node(label=node.label)\n            return node"}


@mistake(build_weighted_tree, MINOR, family="empty_leaf_weights")
def empty_leaf_given_weights() -> Edit:
    """空叶结点像是把父结点的 weights 也抄了过来。图 4.2 只让它沿用父结点的类别；它没有样本，weights 是空的。"""
    return {"Node(label=node.label)": "Node(label=node.label, weights=weights)"}


@mistake(build_weighted_tree, TRIVIAL, named=False)
def weighted_never_splits() -> Edit:
    return {"not candidates": "True"}


@mistake(build_weighted_tree, MAJOR)
def subtrees_not_grown() -> Edit:
    """最多只划分了一层。每个有样本的分支都要递归：递归的结果接回 children 了吗？"""
    return {"build_weighted_tree(X[rows],": "build_weighted_tree(X[rows].iloc[:, :0],"}


@mistake(build_weighted_tree, MODERATE)
def smallest_gain_chosen() -> Edit:
    """选的像是增益最小的属性。式 (4.12) 越大越好。"""
    return {"max(candidates": "min(candidates"}


@mistake(build_weighted_tree, MINOR)
def gap_counted_as_a_value() -> Edit:
    """“缺失”像是被数成了一种取值，已知的取值都相同的列也成了候选属性。unique 和 set 会把 NaN 算进去。"""
    return {"X[name].nunique() > 1": "len(X[name].unique()) > 1"}


@mistake(build_weighted_tree, MODERATE)
def recursion_into_empty_branch() -> Edit:
    """遇到没有样本的分支时出错了。这样的分支不递归，直接放一个空叶结点。"""
    return {"rows.any()": "True"}


@mistake(build_weighted_tree, MAJOR)
def columns_with_gaps_excluded() -> Edit:
    """有缺失值的列像是都没有成为候选属性。只要已知的取值至少有两种，就是候选属性。"""
    return {"X[name].nunique() > 1": "X[name].nunique() > 1 and X[name].notna().all()"}


@mistake(predict_proba, MODERATE)
def raw_leaf_weights_added() -> Edit:
    """像是把走到的各个叶结点的 weights 直接加了起来。每个分支该占多少，要在遇到缺失的那个结点按式 (4.11) 定。"""
    return """
        def reached(node):
            if node.is_leaf:
                return Counter(node.weights)
            if pd.isna(row[node.attribute]):
                return sum(map(reached, node.children.values()), Counter())
            child = node.children.get(row[node.attribute])
            return reached(child) if child and child.weights else Counter(node.weights)

        totals = reached(tree)
        return {label: weight / sum(totals.values()) for label, weight in totals.items()}
    """


@mistake(predict_proba, MODERATE)
def branches_vote_equally() -> Edit:
    """遇到缺失值时，各分支的比例像是都一样。按式 (4.11)，训练样本多的分支要占更大的比例。"""
    return {"size / sum(sizes.values())": "1 / sum(s > 0 for s in sizes.values())"}


@mistake(predict_proba, MODERATE)
def branches_summed() -> Edit:
    """遇到缺失值时，各分支的概率像是直接加了起来，总和超过了 1。每个分支要先乘上式 (4.11) 的比例。"""
    return {"share * p": "p"}


@mistake(predict_proba, MAJOR)
def heaviest_branch_only() -> Edit:
    """遇到缺失值时，像是只走了权重最大的那个分支。和 §4.4.2 训练时一样，每个分支都要走。"""
    return {"return mixed": "return predict_proba(tree.children[max(sizes, key=sizes.get)], row)"}


@mistake(predict_proba, MODERATE)
def later_branch_overwrites() -> Edit:
    """几个分支给出同一类的概率时，像是只留下了最后一个。按式 (4.11) 加权以后，它们要加在一起。"""
    return {"mixed.get(label, 0) + ": ""}


@mistake(predict_proba, MAJOR)
def stops_at_a_gap() -> Edit:
    """一遇到缺失值就停在了当前结点，下面已知的属性都没有用上。和 §4.4.2 训练时一样，要走进每个分支。"""
    return {"pd.isna(value)": "False"}


@mistake(predict_proba, MODERATE, family="none_not_missing")
def none_taken_as_unseen() -> Edit:
    """None 像是被当成了没见过的取值。它和 NaN 一样是缺失，要按式 (4.11) 的比例走进每个分支。"""
    return {"pd.isna(value)": "value != value"}


@mistake(predict_proba, MODERATE, family="nan_not_missing")
def nan_taken_as_unseen() -> Edit:
    """NaN 像是被当成了没见过的取值。它用 == 是认不出来的，但也是缺失，要按式 (4.11) 的比例走进每个分支。"""
    return {"pd.isna(value)": "value is None"}


@mistake(predict_proba, MINOR, family="zero_is_missing")
def zero_taken_as_gap() -> Edit:
    """取值 0 像是被当成了缺失。只有 None 和 NaN 才按式 (4.11) 分到各个分支。"""
    return {"pd.isna(value)": "pd.isna(value) or not value"}


@mistake(predict_proba, MINOR)
def unseen_taken_as_gap() -> Edit:
    """没见过的取值像是被当成了缺失。它不按式 (4.11) 往下分，而是停在当前结点，用这个结点各类的比例。"""
    return {"pd.isna(value)": "value not in sizes"}


@mistake(predict_proba, MINOR)
def unseen_value_crashes() -> Edit:
    """取值没有对应的分支时出了错。这时停在当前结点，按式 (4.10) 给出这个结点各类的比例。"""
    return {"sizes.get(value, 0)": "sizes[value]"}


@mistake(predict_proba, MINOR)
def empty_leaf_is_certain() -> Edit:
    """走到空叶结点时，像是把概率 1 全给了它的 label。那里没有样本，要用父结点按式 (4.10) 算出的比例。"""
    return {KNOWN_BRANCH: f"        if sizes.get(value) == 0:\n            return {{tree.label: 1.0}}\n{KNOWN_BRANCH}"}


@mistake(predict_proba, MINOR)
def empty_leaf_entered() -> Edit:
    """走进空叶结点以后，没有得到任何类别的概率。那里没有样本，算不了式 (4.10)，要停在它的父结点。"""
    return {"sizes.get(value, 0) > 0": "value in sizes"}


@mistake(predict_proba, MODERATE)
def label_is_certain() -> Edit:
    """停下来时，像是把概率 1 全给了结点的 label。结点里可能不止一类，要按式 (4.10) 给出各类的比例。"""
    return {"    total = sum": "    return {tree.label: 1.0}\n    total = sum"}


@mistake(predict_proba, MODERATE)
def leaf_weights_not_divided() -> Edit:
    """停下来时，返回的像是结点的 weights 本身。要按式 (4.10) 变成比例，加起来才是 1。"""
    return {"weight / total": "weight"}


@mistake(predict_proba, TRIVIAL, named=False)
def root_shares_for_every_row() -> Edit:
    return {"not tree.is_leaf": "False"}


@mistake(predict_proba, MINOR)
def empty_leaf_divides_by_zero() -> Edit:
    """走到空叶结点时除以了 0。它没有样本：取值已知时停在它的父结点，取值缺失时跳过它。"""
    return {
        "sizes.get(value, 0) > 0": "value in sizes",
        "    return {label: weight /": "    1 / total\n    return {label: weight /",
    }


@mistake(predict_proba, MODERATE)
def first_branch_only() -> Edit:
    """遇到缺失值时，像是只算了第一个分支。return 是不是写在循环里面了？"""
    return {"sizes.items():": "list(sizes.items())[:1]:"}


@mistake(predict_proba, MODERATE)
def branches_weighted_by_size() -> Edit:
    """各分支像是乘了自己的总权重，没有除以结点的总权重，概率之和不是 1。"""
    return {"size / sum(sizes.values())": "size"}


@mistake(predict_proba, MODERATE, family="branches_vote_equally")
def branches_averaged_with_empty_ones() -> Edit:
    """遇到缺失值时，像是对所有分支（连同空分支）取了简单平均。式 (4.11) 要按各分支的权重来分。"""
    return {"size / sum(sizes.values())": "1 / len(sizes)"}


@mistake(predict_proba, MINOR)
def unseen_value_gives_nothing() -> Edit:
    """取值没有对应的分支时，没有给出概率。这时停在当前结点，用它各类的比例。"""
    return {
        KNOWN_BRANCH: "        if value not in sizes:\n            return max([{{}}, None], key=lambda variant:"
        f" 0)\n{KNOWN_BRANCH}"
    }


@mistake(predict_proba, MINOR)
def unseen_value_is_certain() -> Edit:
    """取值没有对应的分支时，像是把概率 1 全给了结点的 label。这时要用这个结点各类的比例。"""
    return {KNOWN_BRANCH: f"        if value not in sizes:\n            return {{tree.label: 1.0}}\n{KNOWN_BRANCH}"}
