from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.entropy.answers import best_attribute, class_shares, entropy, info_gain


@mistake(class_shares, MAJOR)
def counts_for_shares() -> Edit:
    """返回的像是个数。式 (4.1) 里的 p_k 是比例，全部加起来应该是 1。"""
    return {"count / len(y)": "count"}


@mistake(class_shares, MODERATE)
def divided_by_number_of_classes() -> Edit:
    """分母像是类别的个数。式 (4.1) 里的 p_k 是第 k 类样本占全部样本的比例。"""
    return {"len(y)": "len(set(y))"}


@mistake(class_shares, MINOR, family="percentage")
def percentages() -> Edit:
    """返回的像是百分数。式 (4.1) 里的 p_k 在 0 和 1 之间。"""
    return {"count / len(y)": "100 * count / len(y)"}


@mistake(class_shares, MAJOR, family="class_names_fixed")
def share_names_fixed() -> Edit:
    """像是只统计了“是”和“否”。类别不一定叫这两个名字，有哪些类别要从 y 里看。"""
    return {"Counter(y).items()": "[(k, list(y).count(k)) for k in '是否' if len(y)]"}


@mistake(class_shares, MODERATE)
def count_starts_at_zero() -> Edit:
    """每一类都少数了一个。第一次遇到一个类别时，它的个数应该记作几？"""
    return {"count /": "(count - 1) /"}


@mistake(class_shares, MODERATE)
def count_starts_at_two() -> Edit:
    """每一类都多数了一个。第一次遇到一个类别时，是不是先记了 1，又加了 1？"""
    return {"count /": "(count + 1) /"}


@mistake(class_shares, MODERATE)
def each_class_counted_once() -> Edit:
    """每一类都只被数了一次。计数的那一行是在累加吗？它是不是缩进到 if 里去了？"""
    return {"count /": "1 /"}


@mistake(class_shares, MODERATE)
def first_class_only() -> Edit:
    """字典里只有一个类别。return 是不是写在循环里面了，或者字典每一轮都被重建了？"""
    return {
        "Counter(y).items()": "max([list(Counter(y).items())[:1], list(Counter(y).items())[-1:]], key=lambda"
        " variant: 0)"
    }


@mistake(class_shares, MODERATE)
def share_floor_divided() -> Edit:
    """比例被向下取整了。// 是整除，式 (4.1) 的 p_k 是小数。"""
    return {"/": "//"}


@mistake(class_shares, MODERATE)
def share_upside_down() -> Edit:
    """分子和分母放反了。p_k 是这一类的样本数除以总数。"""
    return {"count / len(y)": "len(y) / count"}


@mistake(class_shares, MODERATE)
def total_one_short() -> Edit:
    """分母比样本总数少了 1。p_k 的分母就是 y 的长度。"""
    return {"len(y)": "(len(y) - 1)"}


@mistake(class_shares, MODERATE)
def last_label_skipped() -> Edit:
    """最后一个样本没有被数到。range 本来就不含终点，不用再减 1。"""
    return {"Counter(y)": "Counter(y.iloc[:-1])"}


@mistake(class_shares, MODERATE)
def first_label_skipped() -> Edit:
    """第一个样本没有被数到。位置是从 0 数起的。"""
    return {"Counter(y)": "Counter(y.iloc[1:])"}


@mistake(class_shares, MODERATE)
def running_total_as_denominator() -> Edit:
    """分母像是边数边累加的，前面的类别除以的还不是总数。要先数完，再求比例。"""
    return {"len(y)": "sum(list(Counter(y).values())[: list(Counter(y)).index(label) + 1])"}


@mistake(class_shares, MINOR)
def labels_made_text() -> Edit:
    """整数的类别被转成了字符串。字典的键要和 y 里的类别一模一样。"""
    return {"{label:": "{str(label):"}


@mistake(entropy, MODERATE)
def natural_log() -> Edit:
    """很可能用了自然对数。式 (4.1) 的对数以几为底？"""
    return {"log2": "log"}


@mistake(entropy, MODERATE)
def common_log() -> Edit:
    """很可能用了以 10 为底的对数。式 (4.1) 的对数以几为底？"""
    return {"log2": "log10"}


@mistake(entropy, MODERATE)
def minus_left_off() -> Edit:
    """〔大小对了，〕符号反了。比例的对数不会是正数，看看式 (4.1) 的求和号前面有什么。"""
    return {"-sum": "sum"}


@mistake(entropy, MODERATE)
def two_classes_only() -> Edit:
    """〔两个类别时都对，〕类别多于两个就不对了。式 (4.1) 要对每一个类别求和，不能只算 p 和 1 − p。"""
    return {"for p in shares)": "for p in (shares and [shares[0], 1 - shares[0]]) if p > 0)"}


@mistake(entropy, MAJOR, family="class_names_fixed")
def class_names_fixed() -> Edit:
    """像是把类别的名字写死成了“是”和“否”。式 (4.1) 不在乎类别叫什么，有哪些类别要从 y 里看。"""
    return {"Counter(y).values()": "[list(y).count(k) for k in '是否'] if count"}


@mistake(entropy, MINOR)
def zero_times_log_zero() -> Edit:
    """某一类一个样本也没有时，算了 0 × log 0。式 (4.1) 约定这一项是 0，要跳过它。"""
    return {
        "    return": "    shares += [0.0] * (len(shares) == 1)\n    return",
        "math.log2(p)": "(math.log2(p) if p else math.nan)",
    }


@mistake(entropy, MINOR)
def empty_set_divides_by_zero() -> Edit:
    """y 为空时除以了 0。这时式 (4.1) 的求和一项也没有，信息熵是 0。"""
    return {"count / len(y)": "count * unit", "    shares =": "    unit = 1 / len(y)\n    shares ="}


@mistake(entropy, MODERATE)
def share_overwritten() -> Edit:
    """像是算完第一项后，存比例的变量被这一项覆盖了，第二项用的已经不是比例。式 (4.1) 的每一项要用各自的 p_k。"""
    return """
        if y.nunique() < 2:
            return 0
        p = list(y).count(y.iloc[0]) / len(y)
        p = -p * math.log2(p)
        return p - (1 - p) * math.log2(1 - p)
    """


@mistake(entropy, MODERATE)
def counted_on_first_sight_only() -> Edit:
    """每个类别像是只被数了一次，式 (4.1) 的 p_k 都成了 1/|D|。计数的那一行是不是缩进到 if 里去了？"""
    return {"count / len(y)": "1 / len(y)"}


@mistake(entropy, MAJOR)
def logs_not_weighted() -> Edit:
    """像是把各个对数直接加了起来。式 (4.1) 的每一项里，p_k 出现了几次？"""
    return {"p * math": "math"}


@mistake(entropy, MODERATE)
def first_term_only() -> Edit:
    """像是只算了一个类别。式 (4.1) 要对所有类别求和：return 是不是写在循环里面了？"""
    return {"in shares)": "in shares[:1])"}


@mistake(entropy, MODERATE)
def last_term_only() -> Edit:
    """像是只留下了一个类别的那一项。式 (4.1) 要求和：循环里是在累加，还是在覆盖？"""
    return {"in shares)": "in max([shares[-1:], sorted(shares)[:1]], key=lambda variant: 0))"}


@mistake(entropy, MODERATE)
def summed_over_samples() -> Edit:
    """像是每个样本都加了一项，同一类被重复算了。式 (4.1) 是每个类别加一项。"""
    return {"Counter(y).values()": "map(list(y).count, y)"}


@mistake(entropy, MAJOR)
def counts_in_place_of_shares() -> Edit:
    """像是直接对各类的个数取了对数。式 (4.1) 的 p_k 是比例。"""
    return {" / len(y)": ""}


@mistake(entropy, MODERATE)
def shares_of_class_count() -> Edit:
    """比例的分母像是类别的个数。式 (4.1) 的 p_k 要除以样本总数。"""
    return {"len(y)": "len(set(y))"}


@mistake(entropy, MODERATE)
def log_arguments_swapped() -> Edit:
    """对数的真数和底像是写反了。math.log 的第一个参数是真数，第二个才是底。"""
    return {"math.log2(p)": "math.log(2, p)"}


@mistake(entropy, MODERATE)
def entropy_averaged_over_classes() -> Edit:
    """结果像是又除以了类别的个数。式 (4.1) 里的 p_k 已经是权重，求和就够了。"""
    return {"in shares)": "in shares) / (len(shares) or 1)"}


@mistake(entropy, MODERATE)
def logs_weighted_by_counts() -> Edit:
    """对数前面乘的像是个数。式 (4.1) 里两处都是比例 p_k。"""
    return {"p * math": "p * len(y) * math"}


@mistake(entropy, MODERATE, family="two_classes_only")
def two_commonest_classes_only() -> Edit:
    """类别多于两个时，像是只算了其中两类。式 (4.1) 要对每一个类别求和。"""
    return {"p in shares": "p in max([shares[:2], sorted(shares)[-2:]], key=lambda variant: 0)"}


@mistake(entropy, MODERATE)
def sign_flipped_each_round() -> Edit:
    """各项的符号一正一负，像是负号写在了循环里，每一轮都把总和翻了一次。"""
    return """
        total = 0
        for count in Counter(y).values():
            total = -(total + count / len(y) * math.log2(count / len(y)))
        return total
    """


@mistake(info_gain, MODERATE)
def branches_averaged() -> Edit:
    """各分支的信息熵像是直接取了平均。式 (4.2) 里，样本多的分支权重更大。"""
    return {"len(part) / len(y) * entropy(part)": "entropy(part) / x.nunique()"}


@mistake(info_gain, MAJOR)
def branches_summed() -> Edit:
    """各分支的信息熵像是直接加了起来。式 (4.2) 里，每个分支的信息熵前面还乘着什么？"""
    return {"len(part) / len(y) * ": ""}


@mistake(info_gain, MAJOR)
def remainder_returned() -> Edit:
    """返回的是划分之后还剩下的信息熵。式 (4.2) 要的是它比划分之前少了多少。"""
    return {"entropy(y) - remainder": "remainder"}


@mistake(info_gain, MODERATE)
def subtraction_reversed() -> Edit:
    """〔大小对了，〕符号反了。式 (4.2) 是划分之前减去划分之后。"""
    return {"entropy(y) - remainder": "remainder - entropy(y)"}


@mistake(info_gain, MAJOR)
def attribute_taken_as_label() -> Edit:
    """结果总是划分前的信息熵，各分支那一项都成了 0。每个分支取出的是落到那里的标记 y 吗？"""
    return {"y.groupby(x)": "x.groupby(x)"}


@mistake(info_gain, MODERATE)
def parent_entropy_of_attribute() -> Edit:
    """划分之前的信息熵像是用属性 x 算的。式 (4.2) 的 Ent(D) 衡量的是标记 y。"""
    return {"entropy(y) -": "entropy(x) -"}


@mistake(info_gain, MAJOR)
def root_entropy_reused() -> Edit:
    """Ent(D) 像是一直用着全部 17 个瓜的 0.998。式 (4.2) 的 D 是这一次传进来的样本。"""
    return {"entropy(y) -": "0.9975 -"}


@mistake(info_gain, MODERATE)
def arguments_weighted_by_value_count() -> Edit:
    """分支的权重像是除以了取值的个数。式 (4.2) 的分母是样本总数。"""
    return {"len(y) *": "x.nunique() *"}


@mistake(info_gain, MODERATE)
def weighted_by_counts() -> Edit:
    """分支的权重像是样本数。式 (4.2) 的权重是比例，还要除以样本总数。"""
    return {" / len(y)": ""}


@mistake(info_gain, MODERATE, family="last_term_only")
def last_branch_only() -> Edit:
    """像是只减去了一个分支的那一项。式 (4.2) 要对所有分支求和：循环里是在累加，还是在覆盖？"""
    return {"y.groupby(x)": "list(y.groupby(x, sort=max([False, True], key=lambda variant: 0)))[-1:]"}


@mistake(info_gain, MODERATE, family="first_term_only")
def first_branch_only() -> Edit:
    """像是只算了第一个分支。式 (4.2) 要对所有分支求和：return 是不是写在循环里面了？"""
    return {"y.groupby(x)": "list(y.groupby(x, sort=max([False, True], key=lambda variant: 0)))[:1]"}


@mistake(info_gain, MODERATE, family="summed_over_samples")
def branches_repeated_per_sample() -> Edit:
    """像是每个样本都加了一次它所在的分支。式 (4.2) 是每个不同的取值加一项，取值去重了吗？"""
    return {"sum(len(part)": "sum(len(part) * len(part)"}


@mistake(info_gain, MODERATE)
def remainder_added() -> Edit:
    """划分后的信息熵像是被加上去了。式 (4.2) 是减去它；是不是减了两次，负负得正？"""
    return {"- remainder": "+ remainder"}


@mistake(info_gain, TRIVIAL)
def whole_set_in_branches() -> Edit:
    """结果总是 0，各分支用的像是全部标记。式 (4.2) 里每个分支只用落到那里的样本。"""
    return {"entropy(part)": "entropy(y)"}


@mistake(info_gain, MODERATE)
def weight_upside_down() -> Edit:
    """分支的权重像是分子、分母放反了。式 (4.2) 是分支的样本数除以总数。"""
    return {"len(part) / len(y)": "len(y) / len(part)"}


@mistake(info_gain, MODERATE)
def branches_accumulate() -> Edit:
    """后面的分支里像是还留着前面分支的样本。存放子集的列表，每个取值都要重新建。"""
    return {"y.groupby(x)": "[(v, y[x.isin(x.unique()[: i + 1])]) for i, v in enumerate(x.unique())]"}


@mistake(info_gain, MAJOR)
def parent_entropy_is_one() -> Edit:
    """划分前的信息熵像是被当成了 1。式 (4.2) 的 Ent(D) 要用传进来的 y 算。"""
    return {"entropy(y) -": "1 -"}


@mistake(info_gain, MAJOR)
def negated_remainder_returned() -> Edit:
    """返回的是划分后信息熵的相反数。式 (4.2) 还有划分前的 Ent(D) 那一项。"""
    return {"entropy(y) -": "-"}


@mistake(best_attribute, MODERATE)
def smallest_gain_chosen() -> Edit:
    """选出的是增益最小的属性。式 (4.2) 的值越大，划分后越纯。"""
    return {"max(": "min("}


@mistake(best_attribute, MINOR, family="best_starts_at_zero")
def best_gain_starts_at_zero() -> Edit:
    """所有增益都是 0 时，一个属性也没选出来。式 (4.2) 可以等于 0，“目前最大值”的初值该取多少？"""
    return {"X.columns,": "[a for a in X if info_gain(X[a], y) > 1e-12], default=None,"}


@mistake(best_attribute, TRIVIAL)
def return_inside_loop() -> Edit:
    """总是选中第一列。是 return 写在了循环里面，还是每一列的式 (4.2) 都算成了同一个数（传的是列名，不是那一列）？"""
    return "return list({name: info_gain(X[name], y) for name in X})[0]"


@mistake(best_attribute, MODERATE)
def first_column_skipped() -> Edit:
    """第一列像是被当成编号跳过了。X 里没有编号，每一列都要算式 (4.2)。"""
    return {"X.columns,": "X.columns[1:], default=None,"}


@mistake(best_attribute, MODERATE)
def last_column_skipped() -> Edit:
    """最后一列像是被当成标记跳过了。标记在 y 里，X 的每一列都要算式 (4.2)。"""
    return {"X.columns,": "X.columns[:-1], default=None,"}


@mistake(best_attribute, MODERATE)
def running_best_not_updated() -> Edit:
    """选中的总是最后一个增益为正的属性。遇到式 (4.2) 更大的属性时，“目前最大值”也更新了吗？"""
    return "return [X.columns[0], *(a for a in X if info_gain(X[a], y) > 1e-12)][-1]"


@mistake(best_attribute, MODERATE)
def gain_returned_for_name() -> Edit:
    """返回的是式 (4.2) 的最大值。这道题要的是取得最大值的那一列的列名。"""
    return "return max(info_gain(X[name], y) for name in X)"


@mistake(best_attribute, MINOR)
def position_returned_for_name() -> Edit:
    """〔式 (4.2) 最大的那一列找对了，但〕返回的是列的位置。这道题要的是列名。"""
    return "return max(range(X.shape[1]), key=lambda i: info_gain(X.iloc[:, i], y))"


@mistake(best_attribute, MAJOR)
def label_competes() -> Edit:
    """标记自己也参加了比较，而它的增益总是最大。式 (4.2) 只对 X 里的属性计算。"""
    return {"    return": "    X = X.assign(**{y.name or 'label': y})\n    return"}


@mistake(best_attribute, TRIVIAL)
def last_column_always_wins() -> Edit:
    """总是选中最后一列。“目前最大值”更新了吗？返回的是不是循环变量？"""
    return "return list({name: info_gain(X[name], y) for name in X})[-1]"


@mistake(best_attribute, TRIVIAL)
def largest_name_chosen() -> Edit:
    """选出的是列名排序最大的那一列。对字典或列名直接用 max，比的是名字，不是式 (4.2)。"""
    return "return max({name: info_gain(X[name], y) for name in X})"


@mistake(best_attribute, MINOR)
def name_and_gain_returned() -> Edit:
    """连同增益一起返回了。这道题只要列名。"""
    return """
        name = max(X.columns, key=lambda name: info_gain(X[name], y))
        return max([(name, info_gain(X[name], y)), (info_gain(X[name], y), name)], key=lambda variant: 0)
    """


@mistake(best_attribute, MINOR, family="best_starts_at_zero")
def zero_gain_leaves_empty_name() -> Edit:
    """所有增益都是 0 时，返回的还是初值，不是列名。式 (4.2) 可以等于 0，“目前最大值”的初值该取多少？"""
    return {
        "X.columns,": "[a for a in X if info_gain(X[a], y) > 1e-12] or [max(['', 0, -1], key=lambda variant: 0)],",
        "info_gain(X[name], y)": "info_gain(X[name], y) if name in X else 0",
    }


@mistake(best_attribute, MAJOR)
def attribute_entropy_maximised() -> Edit:
    """选出的是自身信息熵最大的列，和标记 y 没有关系。要比的是式 (4.2) 的信息增益。"""
    return {"info_gain(X[name], y)": "entropy(X[name])"}


@mistake(best_attribute, MODERATE)
def compared_with_previous_column() -> Edit:
    """每一列像是只和前一列比了。要和到目前为止最大的增益比：“目前最大值”是不是在 if 外面更新的？"""
    return """
        gains = [-1, *(info_gain(X[name], y) for name in X)]
        return [name for i, name in enumerate(X) if gains[i + 1] > gains[i] + 1e-12][-1]
    """
