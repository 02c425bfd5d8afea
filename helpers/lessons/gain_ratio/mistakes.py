from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.gain_ratio.answers import (
    c45_attribute,
    gain_ratio,
    gini,
    gini_attribute,
    gini_index,
    intrinsic_value,
)


@mistake(intrinsic_value, MODERATE)
def natural_log() -> Edit:
    """很可能用了自然对数。式 (4.4) 的对数以几为底？"""
    return {"entropy(x)": "entropy(x) * math.log(2)"}


@mistake(intrinsic_value, MODERATE)
def minus_left_off() -> Edit:
    """〔大小对了，〕符号反了。比例的对数不会是正数，看看式 (4.4) 的求和号前面有什么。"""
    return {"entropy(x)": "-entropy(x)"}


@mistake(intrinsic_value, TRIVIAL)
def values_counted() -> Edit:
    """返回的像是取值的个数 V。式 (4.4) 要用到每个分支所占的比例。"""
    return {"entropy(x)": "x.nunique()"}


@mistake(intrinsic_value, MAJOR)
def branches_taken_as_equal() -> Edit:
    """像是把每个分支的比例都当成了 1/V。式 (4.4) 里，分支有大有小，比例要按样本数算。"""
    return {"entropy(x)": "math.log2(x.nunique())"}


@mistake(intrinsic_value, MODERATE)
def zero_for_equal_branches() -> Edit:
    """各分支一样大时，你返回了 0。式 (4.4) 这时反而最大；只有一个分支时它才是 0。"""
    return {"entropy(x)": "entropy(x) if x.value_counts().nunique() > 1 else 0"}


@mistake(intrinsic_value, MAJOR)
def logs_not_weighted() -> Edit:
    """像是把各个对数直接加了起来。式 (4.4) 的每一项里，分支的比例出现了几次？"""
    return {"entropy(x)": "-sum(math.log2(p) for p in x.value_counts(normalize=True))"}


@mistake(intrinsic_value, MODERATE)
def summed_over_samples() -> Edit:
    """像是每个样本都加了一项，同一个取值被重复算了。式 (4.4) 是每个不同的取值加一项。"""
    return {"entropy(x)": "-sum(p * math.log2(p) for p in x.map(x.value_counts(normalize=True)))"}


@mistake(intrinsic_value, MODERATE)
def common_log() -> Edit:
    """很可能用了以 10 为底的对数。式 (4.4) 的对数以几为底？"""
    return {"entropy(x)": "entropy(x) * math.log10(2)"}


@mistake(intrinsic_value, MODERATE)
def shares_of_value_count() -> Edit:
    """比例的分母像是取值的个数。式 (4.4) 里，每个分支的样本数要除以样本总数。"""
    return {"entropy(x)": "-sum(p * math.log2(p) for p in x.value_counts() / x.nunique())"}


@mistake(intrinsic_value, MAJOR)
def counts_in_place_of_shares() -> Edit:
    """像是直接用了各分支的样本数。式 (4.4) 里是分支所占的比例。"""
    return {"entropy(x)": "-sum(p * math.log2(p) for p in x.value_counts())"}


@mistake(intrinsic_value, MODERATE)
def log_of_count() -> Edit:
    """对数里放的像是分支的样本数。式 (4.4) 里，对数内外都是比例。"""
    return {"entropy(x)": "-sum(n / len(x) * math.log2(n) for n in x.value_counts())"}


@mistake(intrinsic_value, MODERATE)
def last_term_only() -> Edit:
    """像是只留下了一个分支的那一项。式 (4.4) 要求和：循环里是在累加，还是在覆盖？"""
    return {
        "entropy(x)": "max([-n / len(x) * math.log2(n / len(x)) for n in (list(Counter(x).values())[-1],"
        " x.value_counts().iloc[-1])], key=lambda variant: 0)"
    }


@mistake(intrinsic_value, MODERATE)
def first_term_only() -> Edit:
    """像是只算了第一个分支。式 (4.4) 要对所有分支求和：return 是不是写在循环里面了？"""
    return {"entropy(x)": "-(p := (x == x.iloc[0]).mean()) * math.log2(p)"}


@mistake(intrinsic_value, MODERATE)
def entropy_of_the_counts() -> Edit:
    """像是把各分支的样本数（或比例）当成一列取值，又数了一遍。entropy 要的是原始的那一列。"""
    return {"entropy(x)": "entropy(x.value_counts())"}


@mistake(gain_ratio, MINOR)
def zero_iv_raises() -> Edit:
    """属性只有一个取值时，式 (4.3) 的分母是 0，很可能就在这里出了错。题目对这种情形有约定。"""
    return {" if iv > 0 else 0.0": ""}


@mistake(gain_ratio, MINOR)
def zero_iv_gives_nan() -> Edit:
    """属性只有一个取值时，式 (4.3) 是 0 除以 0，你得到了 NaN。题目对这种情形有约定。"""
    return {"else 0.0": "else math.nan"}


@mistake(gain_ratio, MINOR)
def zero_iv_gives_infinity() -> Edit:
    """属性只有一个取值时，你返回了无穷大，这个毫无用处的属性就会被选中。式 (4.3) 的分母为 0 时，题目另有约定。"""
    return {"else 0.0": "else math.inf"}


@mistake(gain_ratio, MODERATE)
def divided_by_label_entropy() -> Edit:
    """分母像是用标记 y 算的。式 (4.4) 的固有值只看属性自己的取值。"""
    return {"intrinsic_value(x)": "intrinsic_value(y)"}


@mistake(gain_ratio, MODERATE)
def ratio_upside_down() -> Edit:
    """分子和分母像是放反了。式 (4.3) 里，固有值越大，得分应该越低。"""
    return {"info_gain(x, y) / iv": "iv / info_gain(x, y)"}


@mistake(gain_ratio, TRIVIAL)
def gain_not_divided() -> Edit:
    """返回的还是信息增益本身。式 (4.3) 还有一个分母。"""
    return {" / iv": ""}


@mistake(gain_ratio, MAJOR)
def multiplied_by_iv() -> Edit:
    """像是把信息增益和固有值乘了起来。式 (4.3) 里，固有值越大，得分应该越低。"""
    return {" / iv": " * iv"}


@mistake(gain_ratio, MODERATE)
def only_remainder_divided() -> Edit:
    """像是只有划分后的信息熵除以了固有值。式 (4.3) 的分子是整个信息增益：是不是少了一对括号？"""
    return {"info_gain(x, y) / iv": "entropy(y) - (entropy(y) - info_gain(x, y)) / iv"}


@mistake(gain_ratio, MODERATE)
def zero_for_equal_branches_in_ratio() -> Edit:
    """各分支一样大时，你返回了 0。式 (4.4) 这时并不是 0；只有一个分支时它才是 0。"""
    return {"iv > 0": "x.value_counts().nunique() > 1"}


@mistake(gain_ratio, MINOR)
def zero_iv_gives_one() -> Edit:
    """属性只有一个取值时，你返回了 1。式 (4.3) 的分母为 0 时，题目另有约定。"""
    return {"0.0": "1.0"}


@mistake(gain_ratio, MINOR)
def zero_iv_gives_none() -> Edit:
    """属性只有一个取值时，你返回了 None。式 (4.3) 的分母为 0 时，题目约定了一个数。"""
    return {"0.0": "None"}


@mistake(gain_ratio, MAJOR)
def divided_by_value_count() -> Edit:
    """分母像是取值的个数。式 (4.3) 的分母是固有值。"""
    return {"/ iv": "/ x.nunique()"}


@mistake(gain_ratio, MAJOR)
def entropy_divided() -> Edit:
    """分子像是划分前的信息熵。式 (4.3) 的分子是信息增益。"""
    return {"info_gain(x, y)": "entropy(y)"}


@mistake(gain_ratio, MODERATE, family="natural_log")
def iv_in_natural_log() -> Edit:
    """分母的固有值很可能用了自然对数。式 (4.4) 的对数以几为底？"""
    return {"intrinsic_value(x)": "intrinsic_value(x) * math.log(2)"}


@mistake(gain_ratio, MODERATE)
def iv_smoothed() -> Edit:
    """分母上像是加了一个不小的数来避免除以 0，所有结果都跟着变了。只有固有值为 0 时才需要特殊处理。"""
    return {"/ iv": "/ (iv + max([1, 0.1, 0.01], key=lambda variant: 0))"}


@mistake(c45_attribute, MAJOR)
def filter_left_out() -> Edit:
    """选出的是全部属性中式 (4.3) 最大的那个。C4.5 在比增益率之前，还要先按信息增益筛一遍（§4.2.2 末尾）。"""
    return {"max(shortlist": "max(gains"}


@mistake(c45_attribute, MAJOR)
def finalists_compared_by_gain() -> Edit:
    """选出的是信息增益最大的属性。信息增益只用来初选，入围之后比的是式 (4.3)。"""
    return {"gain_ratio(X[name], y)": "gains[name]"}


@mistake(c45_attribute, MODERATE)
def smallest_ratio_chosen() -> Edit:
    """选出的像是入围的属性中增益率最小的。式 (4.3) 越大越好。"""
    return {"max(": "min("}


@mistake(c45_attribute, MODERATE)
def filter_reversed() -> Edit:
    """入围的像是信息增益不高于平均值的属性。C4.5 要淘汰的正是增益偏低的那些（§4.2.2 末尾）。"""
    return {">= average - 1e-9": "<= average + 1e-9"}


@mistake(c45_attribute, MINOR)
def equal_gains_leave_nobody() -> Edit:
    """各列的式 (4.2) 全都相等时出错了，很可能是没有一个属性入围。再看看题目对这种情形的约定。"""
    return {">= average - 1e-9": "> average + 1e-9"}


@mistake(c45_attribute, MINOR)
def equal_gains_give_none() -> Edit:
    """各列的式 (4.2) 全都相等时，一个属性也没选出来。再看看题目对这种情形的约定。"""
    return {">= average - 1e-9": "> average + 1e-9", "max(shortlist,": "max(shortlist, default=None,"}


@mistake(c45_attribute, MINOR)
def no_room_for_float_error() -> Edit:
    """几个相等的式 (4.2) 求平均，浮点误差可能让平均值比它们都大一点，于是谁也没入围。比较时留出余量了吗？"""
    return {" - 1e-9": ""}


@mistake(c45_attribute, MINOR)
def best_ratio_starts_at_zero() -> Edit:
    """所有增益率都是 0 时，一个属性也没选出来。式 (4.3) 可以等于 0，“目前最大值”的初值该取多少？"""
    return {"max(shortlist,": "max([a for a in shortlist if gains[a] > 1e-12], default=None,"}


@mistake(c45_attribute, MODERATE)
def position_in_shortlist_used() -> Edit:
    """像是拿入围名单里的位置，去全部属性里取了列名。按式 (4.2) 筛过以后，位置就对不上了。"""
    return {"max(shortlist": "X.columns[shortlist.index(max(shortlist", "(X[name], y))\n": "(X[name], y)))]\n"}


@mistake(c45_attribute, MAJOR)
def first_finalist_returned() -> Edit:
    """选中的总是第一个入围的属性。入围的属性还要比一比式 (4.3)：return 是不是写在循环里面了？"""
    return {"max(shortlist": "max(shortlist[:1]"}


@mistake(c45_attribute, MODERATE)
def ratio_returned_for_name() -> Edit:
    """返回的是式 (4.3) 的值。这道题要的是那一列的列名。"""
    return {"shortlist, key=lambda name: gain_ratio(X[name], y)": "gain_ratio(X[name], y) for name in shortlist"}


@mistake(c45_attribute, MODERATE)
def iv_accumulates() -> Edit:
    """排在后面的属性得分总是偏低，像是固有值在属性之间一直累加。式 (4.4) 对每个属性都要从 0 算起。"""
    return {
        "gain_ratio(X[name], y)": "gains[name] / sum(intrinsic_value(X[a]) for a in X.loc[:, :name])",
    }


@mistake(c45_attribute, MAJOR)
def filtered_by_ratio() -> Edit:
    """第一轮比的像是增益率的平均值，第二轮比的才是信息增益。两轮的准则弄反了：先看式 (4.2)，再看式 (4.3)。"""
    return {"{name: info_gain(": "{name: gain_ratio(", "name: gain_ratio(X[name], y))": "name: info_gain(X[name], y))"}


@mistake(c45_attribute, MODERATE)
def last_finalist_returned() -> Edit:
    """选中的总是最后一个入围的属性。遇到更大的增益率时，“目前最大值”也更新了吗？"""
    return {"max(shortlist": "max(shortlist[-1:]"}


@mistake(c45_attribute, MODERATE)
def running_average_used() -> Edit:
    """平均增益像是边算边用的，前面的属性比的还不是全部属性的平均值。要先算完所有的式 (4.2)。"""
    return {">= average": ">= sum(gains[a] for a in X.loc[:, :name]) / (list(gains).index(name) + 1)"}


@mistake(c45_attribute, MINOR, family="position_returned_for_name")
def position_returned_for_c45() -> Edit:
    """返回的是列的位置。这道题要的是列名。"""
    return {"return max(": "return X.columns.get_loc(max(", "(X[name], y))\n": "(X[name], y)))\n"}


@mistake(c45_attribute, MINOR)
def strict_filter_falls_back_to_first() -> Edit:
    """各列的增益全都相等时，像是没有属性入围，就直接返回了第一列。题目约定这时全部入围，照常比增益率。"""
    return {">= average - 1e-9]": "> average + 1e-9] or list(X.columns[:1])"}


@mistake(gini, MODERATE)
def not_subtracted_from_one() -> Edit:
    """返回的是两次抽到同一类的概率。式 (4.5) 要的是两次类别不同的概率。"""
    return {"1 - sum": "sum"}


@mistake(gini, TRIVIAL)
def shares_not_squared() -> Edit:
    """结果总是 0，像是把比例直接加了起来，或者加完才平方。式 (4.5) 里，每个比例要先各自平方。"""
    return {" ** 2": ""}


@mistake(gini, TRIVIAL)
def doubled_for_squared() -> Edit:
    """结果总是 −1，像是把平方写成了乘以 2。式 (4.5) 里是 p_k 的平方。"""
    return {"** 2": "* 2"}


@mistake(gini, MAJOR)
def counts_for_shares() -> Edit:
    """平方的像是各类的个数。式 (4.5) 里的 p_k 是比例。"""
    return {" / len(y)": ""}


@mistake(gini, MODERATE)
def one_subtracted_in_every_term() -> Edit:
    """像是每个类别都算了一次“1 减去”。式 (4.5) 的 1 在求和号的外面。"""
    return {"1 - sum(": "sum(1 - "}


@mistake(gini, MODERATE)
def two_classes_only() -> Edit:
    """〔两个类别时都对，〕类别多于两个就不对了。式 (4.5) 要对每一个类别求和，不能只算 p 和 1 − p。"""
    return {"Counter(y).values()": "(sum(y == y.iloc[0]), sum(y != y.iloc[0]))"}


@mistake(gini, MAJOR)
def class_names_fixed() -> Edit:
    """像是只统计了“是”和“否”。式 (4.5) 不在乎类别叫什么，有哪些类别要从 y 里看。"""
    return {"Counter(y).values()": "map(list(y).count, '是否')"}


@mistake(gini, MODERATE)
def drawn_without_replacement() -> Edit:
    """算的像是抽出第一个瓜后不放回的概率。式 (4.5) 里，两次抽到第 k 类的概率都是 p_k。"""
    return {"(count / len(y)) ** 2": "count * (count - 1) / (len(y) * (len(y) - 1))"}


@mistake(gini, TRIVIAL)
def entropy_for_gini() -> Edit:
    """返回的是式 (4.1) 的信息熵。式 (4.5) 里没有对数。"""
    return "return entropy(y)"


@mistake(gini, MODERATE, family="last_term_only")
def last_class_only() -> Edit:
    """像是只减去了一个类别的那一项。式 (4.5) 要求和：循环里是在累加，还是在覆盖？"""
    return {
        "Counter(y).values()": "max([list(Counter(y).values())[-1:], sorted(Counter(y).values())[:1]], key=lambda"
        " variant: 0)"
    }


@mistake(gini, MODERATE, family="first_term_only")
def first_class_only() -> Edit:
    """像是只算了第一个类别。式 (4.5) 要对所有类别求和：return 是不是写在循环里面了？"""
    return {"Counter(y).values()": "list(Counter(y).values())[:1]"}


@mistake(gini, MODERATE)
def only_denominator_squared() -> Edit:
    """像是只有分母被平方了。乘方比除法先算，式 (4.5) 要平方的是整个比例，括号写了吗？"""
    return {"(count / len(y))": "count / len(y)"}


@mistake(gini, MODERATE)
def only_numerator_squared() -> Edit:
    """像是只有分子被平方了。式 (4.5) 要平方的是整个比例。"""
    return {"(count / len(y)) ** 2": "count**2 / len(y)"}


@mistake(gini, MODERATE, family="summed_over_samples")
def gini_summed_over_samples() -> Edit:
    """像是每个样本都加了一项，同一类被重复算了。式 (4.5) 是每个类别加一项。"""
    return {"Counter(y).values()": "map(list(y).count, y)"}


@mistake(gini, MODERATE, family="shares_of_value_count")
def shares_of_class_count() -> Edit:
    """比例的分母像是类别的个数。式 (4.5) 的 p_k 要除以样本总数。"""
    return {"len(y)": "len(set(y))"}


@mistake(gini, MODERATE)
def squares_added_to_one() -> Edit:
    """平方和像是被加到了 1 上。式 (4.5) 是从 1 里减去它。"""
    return {"1 - ": "1 + "}


@mistake(gini, MAJOR, family="class_names_fixed")
def good_against_the_rest() -> Edit:
    """像是只数了“是”，其余的都当成另一类。式 (4.5) 不在乎类别叫什么、有几个。"""
    return {"Counter(y)": "Counter(y == '是')"}


@mistake(gini_index, MODERATE)
def branches_averaged() -> Edit:
    """各分支的基尼值像是直接取了平均。式 (4.6) 里，样本多的分支权重更大。"""
    return {"len(part) / len(y) * gini(part)": "gini(part) / x.nunique()"}


@mistake(gini_index, MAJOR)
def branches_summed() -> Edit:
    """各分支的基尼值像是直接加了起来。式 (4.6) 里，每个分支的基尼值前面还乘着什么？"""
    return {"len(part) / len(y) * ": ""}


@mistake(gini_index, MODERATE)
def weighted_by_counts() -> Edit:
    """权重像是分支的样本数。式 (4.6) 的权重是比例，加起来等于 1。"""
    return {" / len(y)": ""}


@mistake(gini_index, MODERATE)
def decrease_returned() -> Edit:
    """返回的是基尼值下降了多少。式 (4.6) 和信息增益不同，它就是划分之后的加权平均，不做减法。"""
    return {"return sum": "return gini(y) - sum"}


@mistake(gini_index, MAJOR)
def entropy_in_branches() -> Edit:
    """各分支算的像是信息熵。式 (4.6) 加权的是式 (4.5) 的基尼值。"""
    return {"gini(part)": "entropy(part)"}


@mistake(gini_index, TRIVIAL)
def whole_set_in_branches() -> Edit:
    """结果总是划分之前的基尼值。式 (4.6) 里，每个分支只用落到这个分支的那些标记。"""
    return {"gini(part)": "gini(y)"}


@mistake(gini_index, TRIVIAL)
def attribute_taken_as_label() -> Edit:
    """结果总是 0，分支里算的像是属性 x 的基尼值。式 (4.6) 里每个 Gini 算的都是标记 y。"""
    return {"y.groupby(x)": "x.groupby(x)"}


@mistake(gini_index, MODERATE, family="last_term_only")
def last_branch_only() -> Edit:
    """像是只留下了一个分支的那一项。式 (4.6) 要求和：循环里是在累加，还是在覆盖？"""
    return {"y.groupby(x)": "list(y.groupby(x, sort=max([False, True], key=lambda variant: 0)))[-1:]"}


@mistake(gini_index, MODERATE, family="first_term_only")
def first_branch_only() -> Edit:
    """像是只算了第一个分支。式 (4.6) 要对所有分支求和：return 是不是写在循环里面了？"""
    return {"y.groupby(x)": "list(y.groupby(x, sort=max([False, True], key=lambda variant: 0)))[:1]"}


@mistake(gini_index, MODERATE, family="summed_over_samples")
def branches_repeated_per_sample() -> Edit:
    """像是每个样本都加了一次它所在的分支。式 (4.6) 是每个不同的取值加一项，取值去重了吗？"""
    return {"sum(len(part)": "sum(len(part) * len(part)"}


@mistake(gini_index, MODERATE, family="shares_of_value_count")
def weighted_by_value_count() -> Edit:
    """分支的权重像是除以了取值的个数。式 (4.6) 的分母是样本总数。"""
    return {"len(y)": "x.nunique()"}


@mistake(gini_index, MODERATE)
def index_subtracted_from_one() -> Edit:
    """返回的是 1 减去加权平均。式 (4.5) 里已经减过了，式 (4.6) 不再做减法。"""
    return {"return sum": "return 1 - sum"}


@mistake(gini_index, MODERATE)
def attribute_and_label_swapped() -> Edit:
    """像是按标记 y 划分，再算属性 x 的基尼值。式 (4.6) 正好相反：按 x 划分，算 y 的基尼值。"""
    return {"y.groupby(x)": "x.groupby(y)"}


@mistake(gini_index, MODERATE)
def weighted_mean_divided_again() -> Edit:
    """加权求和以后，像是又除以了分支的个数。式 (4.6) 的权重加起来已经是 1。"""
    return {"gini(part)": "gini(part) / x.nunique()"}


@mistake(gini_attribute, MODERATE)
def largest_index_chosen() -> Edit:
    """选出的是基尼指数最大的属性。式 (4.6) 是划分之后的不纯度，越小越好。"""
    return {"min(": "max("}


@mistake(gini_attribute, TRIVIAL)
def first_column_always_wins() -> Edit:
    """总是选中第一列。式 (4.6) 不会小于 0：“目前最小值”的初值是不是取了 0，或者 return 写在了循环里面？"""
    return "return list({name: gini_index(X[name], y) for name in X})[0]"


@mistake(gini_attribute, TRIVIAL)
def minimum_starts_at_zero() -> Edit:
    """一个属性也没选出来。如果没有漏掉 return，那很可能是“目前最小值”的初值太小：式 (4.6) 不会小于 0。"""
    return {"X.columns,": "[a for a in X if gini_index(X[a], y) < 0], default=None,"}


@mistake(gini_attribute, MINOR)
def minimum_starts_at_half() -> Edit:
    """基尼指数都不小于 0.5 时，一个属性也没选出来。式 (4.6) 可以达到 0.5，类别多时还会更大。"""
    return {"X.columns,": "[a for a in X if gini_index(X[a], y) < 0.5], default=None,"}


@mistake(gini_attribute, MAJOR)
def gain_minimised() -> Edit:
    """选出的是信息增益最小的属性。这里要比的是式 (4.6)：是不是还在调用 info_gain？"""
    return {"gini_index(": "info_gain("}


@mistake(gini_attribute, MAJOR)
def gain_maximised() -> Edit:
    """选出的是信息增益最大的属性。它和式 (4.6) 最小的属性常常相同，但不总是相同。"""
    return {"gini_index(": "-info_gain("}


@mistake(gini_attribute, MODERATE)
def first_column_skipped() -> Edit:
    """第一列像是被当成编号跳过了。X 的每一列都要算式 (4.6)。"""
    return {"X.columns,": "X.columns[1:], default=None,"}


@mistake(gini_attribute, MODERATE)
def last_column_skipped() -> Edit:
    """最后一列像是被当成标记跳过了。标记在 y 里，X 的每一列都要算式 (4.6)。"""
    return {"X.columns,": "X.columns[:-1], default=None,"}


@mistake(gini_attribute, TRIVIAL)
def running_best_not_updated() -> Edit:
    """总是选中最后一列。遇到式 (4.6) 更小的属性时，“目前最小值”也更新了吗？"""
    return "return list({name: gini_index(X[name], y) for name in X})[-1]"


@mistake(gini_attribute, MODERATE)
def index_returned_for_name() -> Edit:
    """返回的是式 (4.6) 的最小值。这道题要的是取得最小值的那一列的列名。"""
    return "return min(gini_index(X[name], y) for name in X)"


@mistake(gini_attribute, MINOR)
def position_returned_for_name() -> Edit:
    """〔式 (4.6) 最小的那一列找对了，但〕返回的是列的位置。这道题要的是列名。"""
    return "return min(range(X.shape[1]), key=lambda i: gini_index(X.iloc[:, i], y))"


@mistake(gini_attribute, TRIVIAL)
def smallest_name_chosen() -> Edit:
    """选出的是列名排序最小的那一列。对字典或列名直接用 min，比的是名字，不是式 (4.6)。"""
    return "return min({name: gini_index(X[name], y) for name in X})"


@mistake(gini_attribute, MAJOR)
def attribute_gini_minimised() -> Edit:
    """比的像是各列自己的基尼值，和标记 y 没有关系。要比的是式 (4.6) 的基尼指数。"""
    return {"gini_index(X[name], y)": "gini(X[name])"}


@mistake(gini_attribute, MODERATE, family="attribute_and_label_swapped")
def index_arguments_swapped() -> Edit:
    """传给 gini_index 的两个参数像是反了。先是属性，后是标记。"""
    return {"X[name], y": "y, X[name]"}


@mistake(gini_attribute, MINOR)
def name_and_index_returned() -> Edit:
    """连同基尼指数一起返回了。这道题只要列名。"""
    return """
        name = min(X.columns, key=lambda name: gini_index(X[name], y))
        return max([(name, gini_index(X[name], y)), (gini_index(X[name], y), name)], key=lambda variant: 0)
    """


@mistake(gini_attribute, MINOR)
def only_improvements_chosen() -> Edit:
    """哪个属性都不能让样本变纯时，一个也没选出来。题目要求这时也返回其中一列。"""
    return {"X.columns,": "[a for a in X if gini_index(X[a], y) < gini(y) - 1e-12], default=None,"}
