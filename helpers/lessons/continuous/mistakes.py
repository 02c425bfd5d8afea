"""A `max` whose key is constant forks like a tie, so one mistake can list several ways of being written."""

from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.continuous.answers import (
    best_split,
    best_threshold,
    build_mixed_tree,
    candidate_thresholds,
    equal_frequency_cuts,
    predict_mixed,
    sweep_threshold,
)

MIDPOINT = "(values[i] + values[i + 1]) / 2"


@mistake(candidate_thresholds, MAJOR)
def midpoints_in_row_order() -> Edit:
    """中点像是按原来的行序取的，式 (4.7) 要先排序、去重。如果排过序：方括号里的整数找的是行号，不是排序后的位置。"""
    return {"sorted(set(x))": "list(x)"}


@mistake(candidate_thresholds, MODERATE)
def distinct_but_not_sorted() -> Edit:
    """像是去了重，却没有排序。式 (4.7) 的“相邻”指的是大小相邻，不是在表里挨着。"""
    return {"sorted(set(x))": "list(dict.fromkeys(x))"}


@mistake(candidate_thresholds, MODERATE)
def order_lost_in_a_set() -> Edit:
    """取值的顺序像是被 set 打乱了。集合没有顺序，式 (4.7) 要的是去重之后仍然从小到大。"""
    return {"sorted(set(x))": "list(set(sorted(x)))"}


@mistake(candidate_thresholds, MODERATE)
def repeats_kept() -> Edit:
    """重复的取值之间也取了中点。式 (4.7) 的 a^1, a^2, … 是互不相同的取值。"""
    return {"set(x)": "x"}


@mistake(candidate_thresholds, MODERATE)
def loops_over_rows() -> Edit:
    """有重复的取值时，下标越界了。式 (4.7) 的 n 是不同取值的个数，不是样本数。"""
    return {"len(values)": "len(x)"}


@mistake(candidate_thresholds, MAJOR)
def observed_values() -> Edit:
    """返回的是出现过的取值本身。书的边注提到过这种变体，但这道题按式 (4.7) 取中点。"""
    return {MIDPOINT: "values[i]"}


@mistake(candidate_thresholds, MINOR, family="result_rounded")
def rounded_to_three_places() -> Edit:
    """划分点像是舍入到了三位小数。书上只是印成三位；式 (4.7) 的中点要原样返回。"""
    return {MIDPOINT: f"round({MIDPOINT}, 3)"}


@mistake(candidate_thresholds, MINOR, family="result_rounded")
def rounded_to_four_places() -> Edit:
    """划分点像是舍入到了四位小数。取值挨得很近时，舍入后的点就分不开它们了；式 (4.7) 的中点要原样返回。"""
    return {MIDPOINT: f"round({MIDPOINT}, 4)"}


@mistake(candidate_thresholds, MODERATE)
def floor_division() -> Edit:
    """中点像是被向下取整了。即使取值都是整数，式 (4.7) 的中点也可以是小数。"""
    return {"/ 2": "// 2"}


@mistake(candidate_thresholds, MODERATE)
def brackets_left_off() -> Edit:
    """像是只把后一个取值除以了 2。式 (4.7) 的分子是两个取值之和，括号写了吗？"""
    return {MIDPOINT: "values[i] + values[i + 1] / 2"}


@mistake(candidate_thresholds, MODERATE)
def half_the_gap() -> Edit:
    """返回的是相邻取值之差的一半。式 (4.7) 要的是两者正中间的那个位置。"""
    return {"values[i] + values[i + 1]": "values[i + 1] - values[i]"}


@mistake(candidate_thresholds, MODERATE)
def last_candidate_lost() -> Edit:
    """少了最后一个候选点。式 (4.7) 里，n 个不同的取值之间有 n − 1 个区间。"""
    return {"- 1)": "- 2)"}


@mistake(candidate_thresholds, MINOR)
def descending() -> Edit:
    """〔式 (4.7) 的中点都找对了，只是〕顺序反了。题目要求从小到大。"""
    return {"set(x)": "set(x), reverse=True"}


@mistake(candidate_thresholds, MODERATE)
def sorted_column_indexed_by_label() -> Edit:
    """像是排了序，却仍按原来的行号取值。Series 后面方括号里的整数是行号，不是排序后的位置。"""
    return """
        values = x.drop_duplicates().sort_values()
        return [(values[i] + values[i + 1]) / 2 for i in range(len(values) - 1)]
    """


@mistake(candidate_thresholds, MODERATE, family="repeats_kept")
def midpoints_deduplicated_afterwards() -> Edit:
    """重复的取值本身也成了候选点。要先给取值去重，再取中点；只给中点去重还不够。"""
    return """
        values = sorted(x)
        return sorted({(a + b) / 2 for a, b in pairwise(values)})
    """


@mistake(candidate_thresholds, MODERATE)
def first_candidate_lost() -> Edit:
    """少了第一个候选点。位置是从 0 数起的，n 个不同的取值之间有 n − 1 个区间。"""
    return {"range(len": "range(1, len"}


@mistake(candidate_thresholds, MODERATE)
def wraps_around() -> Edit:
    """最前面多了一个点，是最大值和最小值的中点。下标 −1 指的是最后一个，循环该从几开始？"""
    return {"range(len": "range(-1, len"}


@mistake(candidate_thresholds, MODERATE)
def every_other_gap() -> Edit:
    """隔一个区间才取一个中点。式 (4.7) 里每两个相邻的取值之间都有一个候选点。"""
    return {"range(len(values) - 1)": "range(0, len(values) - 1, 2)"}


@mistake(candidate_thresholds, MODERATE)
def sum_not_halved() -> Edit:
    """返回的是相邻取值之和。式 (4.7) 的中点还要除以 2。"""
    return {" / 2": ""}


@mistake(best_threshold, MINOR, family="constant_column")
def constant_column_crashes() -> Edit:
    """x 只有一种取值时出错了。这时式 (4.7) 的候选集合是空的，题目约定了该返回什么。"""
    return {"    if not gains:\n        return 0.0, None\n": ""}


@mistake(best_threshold, MINOR, family="constant_column")
def constant_column_gets_a_threshold() -> Edit:
    """x 只有一种取值时，也返回了一个划分点。这时式 (4.7) 没有候选点，划分点应该是 None。"""
    return {"0.0, None": "0.0, max([0, x.iloc[0]], key=lambda variant: 0)"}


@mistake(best_threshold, MINOR, family="constant_column")
def starting_value_returned() -> Edit:
    """x 只有一种取值时，返回的增益是负的，像是“目前最大值”的初值。式 (4.8) 没有候选点可比时，约定增益是 0。"""
    return {"0.0, None": "max([-1, -math.inf], key=lambda variant: 0), None"}


@mistake(best_threshold, MINOR, family="best_starts_at_zero")
def search_starts_at_zero() -> Edit:
    """所有候选点的增益都是 0 时，一个也没选出来。式 (4.8) 可以等于 0；只有没有候选点时，划分点才是 None。"""
    return {"not gains": "not any(gain > 1e-12 for gain in gains.values())"}


@mistake(best_threshold, MODERATE)
def worst_threshold() -> Edit:
    """选出的是增益最小的划分点。式 (4.8) 取的是最大值。"""
    return {"max(": "min("}


@mistake(best_threshold, MAJOR)
def first_threshold() -> Edit:
    """总是选中第一个候选点。式 (4.8) 要比较所有候选点：return 是不是写在循环里面了？"""
    return {"max(gains, key=lambda t: gains[t])": "list(gains)[0]"}


@mistake(best_threshold, MODERATE)
def last_threshold_with_best_gain() -> Edit:
    """〔式 (4.8) 的增益对了，但〕划分点总是最后一个候选点。返回的是不是循环变量，而不是记下来的那个？"""
    return {"gains[best], best": "gains[best], list(gains)[-1]"}


@mistake(best_threshold, MAJOR)
def gain_of_every_value_apart() -> Edit:
    """增益像是按“每个取值一个分支”算的，和划分点没有关系。式 (4.8) 只把样本分成两个子集。"""
    return {"x <= t": "x"}


@mistake(best_threshold, MODERATE)
def sides_averaged() -> Edit:
    """两侧的信息熵像是直接取了平均。式 (4.8) 里，样本多的一侧权重更大。"""
    return {"info_gain(x <= t, y)": "entropy(y) - (entropy(y[x <= t]) + entropy(y[x > t])) / 2"}


@mistake(best_threshold, MODERATE)
def right_side_loses_last_row() -> Edit:
    """算右侧的信息熵时，像是漏了取值最大的那个样本。切片不含终点；式 (4.8) 的两侧合起来要是全部样本。"""
    return {
        "    gains =": "    ordered = y.iloc[x.argsort(kind='stable')]\n    gains =",
        "info_gain(x <= t, y)": "entropy(y) - (x <= t).mean() * entropy(y[x <= t])"
        " - (x > t).mean() * entropy(ordered.iloc[(x <= t).sum() : -1])",
    }


@mistake(best_threshold, MODERATE, family="cuts_between_equal_values")
def cut_by_position() -> Edit:
    """像是排序后按位置切开，把取值相同的样本分到了两侧。式 (4.8) 按取值与 t 的大小划分，它们只能在同一侧。"""
    return """
        pairs = list(zip(x, y))
        pairs = max([sorted(pairs, key=lambda pair: pair[0]), sorted(pairs)], key=lambda variant: 0)
        values, labels = map(pd.Series, zip(*pairs))
        cuts = [(info_gain(labels.index <= i, labels), (values[i] + values[i + 1]) / 2) for i in range(len(x) - 1)]
        return max(cuts, key=lambda cut: cut[0]) if x.nunique() > 1 else (0.0, None)
    """


@mistake(best_threshold, MODERATE)
def labels_left_unsorted() -> Edit:
    """像是只给 x 排了序，y 没有跟着动，样本和标记对不上了。式 (4.8) 的两个子集里，每个样本要带着自己的标记。"""
    return {"x <= t": "pd.Series(sorted(x)) <= t"}


@mistake(best_threshold, MODERATE)
def unsorted_midpoints_tried() -> Edit:
    """试的像是表中相邻两行的中点。式 (4.7) 的候选点来自排好序的取值，candidate_thresholds 已经算好了。"""
    return {"candidate_thresholds(x)": "((x + x.shift()) / 2).iloc[1:] if x.nunique() > 1"}


@mistake(best_threshold, MODERATE, family="observed_values")
def observed_value_returned() -> Edit:
    """〔增益对了，但〕划分点是左侧最大的那个取值。书的边注提到过这种变体，但这道题按式 (4.7) 取中点。"""
    return {"gains[best], best": "gains[best], x[x <= best].max()"}


@mistake(best_threshold, MINOR, family="result_rounded")
def best_threshold_rounded() -> Edit:
    """划分点像是舍入到了三位小数。式 (4.7) 的中点要原样返回，否则可能分不开挨得很近的取值。"""
    return {"gains[best], best": "gains[best], round(best, 3)"}


@mistake(best_threshold, MODERATE)
def gain_without_threshold() -> Edit:
    """只返回了式 (4.8) 的增益。建树时还要知道切在哪里，所以要返回两个值。"""
    return {"gains[best], best": "gains[best]"}


@mistake(best_threshold, named=False)
def column_overwritten() -> Edit:
    return {"    return gains": "    x[:] = (x > best).astype(int)\n    return gains"}


@mistake(best_threshold, MODERATE)
def last_useful_threshold() -> Edit:
    """选中的总是最后一个（增益为正的）候选点。遇到更大的增益时，“目前最大值”也更新了吗？"""
    return {
        "max(gains, key=lambda t: gains[t])": "max([list(gains), [*list(gains)[:1], *(t for t in gains if gains[t]"
        " > 1e-9)]], key=lambda variant: 0)[-1]"
    }


@mistake(best_threshold, MAJOR)
def sides_summed() -> Edit:
    """两侧的信息熵像是直接加了起来。式 (4.8) 里，每一侧还要乘上它所占的比例。"""
    return {"info_gain(x <= t, y)": "entropy(y) - entropy(y[x <= t]) - entropy(y[x > t])"}


@mistake(best_threshold, MODERATE)
def right_side_added() -> Edit:
    """右侧的那一项像是被加上去了。式 (4.8) 要把两侧都减掉，括号写了吗？"""
    return {"info_gain(x <= t, y)": "info_gain(x <= t, y) + 2 * (x > t).mean() * entropy(y[x > t])"}


@mistake(best_threshold, MODERATE)
def side_weights_swapped() -> Edit:
    """两侧的权重像是配反了。式 (4.8) 里，每一侧的信息熵乘它自己所占的比例。"""
    return {
        "info_gain(x <= t, y)": "entropy(y) - (x > t).mean() * entropy(y[x <= t]) - (x <= t).mean() * entropy(y[x > t])"
    }


@mistake(best_threshold, MODERATE)
def remainder_for_gain() -> Edit:
    """返回的第一个数是划分后的信息熵。式 (4.8) 要的是它比划分前少了多少。"""
    return {"return gains[best]": "return entropy(y) - gains[best]"}


@mistake(best_threshold, MODERATE)
def last_gain_with_best_threshold() -> Edit:
    """增益总是最后一个候选点的。返回的是不是循环里的变量，而不是记下来的最大值？"""
    return {"return gains[best]": "return list(gains.values())[-1]"}


@mistake(best_threshold, MODERATE)
def position_for_threshold() -> Edit:
    """返回的是候选点排第几。题目要的是划分点本身。"""
    return {"gains[best], best": "gains[best], list(gains).index(best)"}


@mistake(best_threshold, MINOR, family="constant_column")
def constant_column_gives_none() -> Edit:
    """x 只有一种取值时，没有返回 (0, None)。这时也要返回两个值，增益是 0。"""
    return {"0.0, None": "max([None, 0, (None, None)], key=lambda variant: 0)"}


@mistake(best_threshold, MODERATE, family="observed_values")
def observed_values_tried() -> Edit:
    """试的划分点是出现过的取值，只有一种取值时也返回了它。这道题按式 (4.7) 取中点。"""
    return {"candidate_thresholds(x)": "sorted(set(x))"}


@mistake(best_threshold, MODERATE, family="repeats_kept")
def repeated_values_tried() -> Edit:
    """重复的取值本身也被当成了候选点。式 (4.7) 的候选点只在不同的取值之间。"""
    return {"candidate_thresholds(x)": "[(a + b) / 2 for a, b in pairwise(sorted(x))]"}


@mistake(best_split, MODERATE)
def numbers_taken_as_continuous() -> Edit:
    """用整数编码的离散属性像是被当成了连续属性。用式 (4.2) 还是式 (4.8)，只看它在不在 domains 里。"""
    return {"name in domains": "X[name].dtype == object"}


@mistake(best_split, MODERATE)
def whole_numbers_taken_as_discrete() -> Edit:
    """取值是整数的连续属性像是被当成了离散属性。不在 domains 里的列，不论什么类型，都用式 (4.8)。"""
    return {"name in domains": "X[name].dtype != float"}


@mistake(best_split, named=False)
def kind_guessed_from_number_of_values() -> Edit:
    return {"name in domains": "X[name].nunique() <= 3"}


@mistake(best_split, MAJOR)
def last_two_columns_taken_as_continuous() -> Edit:
    """像是把最后两列当成了连续属性。那只是表 4.3 的排法；哪些列是离散的，要看 domains。"""
    return {"name in domains": "name not in X.columns[-2:]"}


@mistake(best_split, MAJOR)
def everything_discrete() -> Edit:
    """连续属性像是也按“每个取值一个分支”算了增益。不在 domains 里的列要用式 (4.8)。"""
    return {"name in domains": "True"}


@mistake(best_split, MINOR)
def constant_attribute_competes() -> Edit:
    """增益都是 0 时，选中了只有一种取值的属性。它分不开任何样本，图 4.2 的递归可能无法终止，所以不能参选。"""
    return {
        "X[name].nunique() == 1": "False",
        "max(gains, key=lambda name: gains[name])": "[a for a in gains if gains[a] > max(gains.values()) - 1e-9]"
        "[max([0, -1], key=lambda variant: 0)]",
    }


@mistake(best_split, MINOR, family="best_starts_at_zero")
def no_attribute_at_zero_gain() -> Edit:
    """所有增益都是 0 时，一个属性也没选出来。式 (4.2) 和式 (4.8) 都可以等于 0，“目前最大值”的初值该取多少？"""
    return {"    best =": "    if max(gains.values()) < 1e-9:\n        return None, None\n    best ="}


@mistake(best_split, MODERATE)
def threshold_of_another_attribute() -> Edit:
    """〔属性选对了，但〕划分点像是最后算的那个连续属性的。式 (4.8) 的划分点要和属性一起记，离散属性的是 None。"""
    return {"thresholds[best]": "[None, *(t for t in thresholds.values() if t is not None)][-1]"}


@mistake(best_split, MODERATE)
def threshold_not_cleared() -> Edit:
    """选中离散属性时，还带着前面某个连续属性的划分点。用式 (4.2) 胜出的属性，划分点应该是 None。"""
    return """
        best, top, threshold = None, -1, None
        for name in (name for name in X if X[name].nunique() > 1):
            gain, t = (info_gain(X[name], y), threshold) if name in domains else best_threshold(X[name], y)
            if gain > top:
                best, top, threshold = name, gain, t
        return best, threshold
    """


@mistake(best_split, MODERATE)
def worst_attribute() -> Edit:
    """选出的是增益最小的属性。式 (4.2) 和式 (4.8) 都是越大越好。"""
    return {"max(": "min("}


@mistake(best_split, TRIVIAL)
def first_attribute() -> Edit:
    """总是选中第一个能参选的属性。图 4.2 第 8 行要比较所有属性：return 是不是写在循环里面了？"""
    return {"max(gains, key=lambda name: gains[name])": "list(gains)[0]"}


@mistake(best_split, MODERATE)
def last_useful_attribute() -> Edit:
    """选中的总是最后一个增益为正的属性。图 4.2 第 8 行要找最优的：遇到更大的增益时，“目前最大值”也更新了吗？"""
    return {
        "max(gains, key=lambda name: gains[name])": "[*list(gains)[:1], *(a for a in gains if gains[a] > 1e-9)][-1]"
    }


@mistake(best_split, MODERATE)
def gain_in_place_of_attribute() -> Edit:
    """第一个返回值是最大的增益。图 4.2 第 8 行要的是属性，请返回列名。"""
    return {"return best,": "return gains[best],"}


@mistake(best_split, named=False)
def first_column_taken_for_an_id() -> Edit:
    return {"in X.columns": "in X.columns[1:]"}


@mistake(best_split, MINOR)
def table_overwritten_with_sides() -> Edit:
    """〔选得没错，但〕 X 里的连续取值像是被改成了“在哪一侧”。下面的结点还要用原来的数算式 (4.7)，不能改动 X。"""
    return {
        "best_threshold(X[name], y)": "best_threshold(X[name], y)\n"
        "            X[name] = (X[name] > thresholds[name]).astype(int)"
    }


@mistake(best_split, MAJOR)
def continuous_attributes_ignored() -> Edit:
    """连续属性像是没有参加比较。不在 domains 里的列也是候选属性，用式 (4.8)。"""
    return {
        "X[name].nunique() == 1": "X[name].nunique() == 1 or name not in domains",
        "    best =": "    if not gains:\n        return None, None\n    best =",
    }


@mistake(best_split, MAJOR)
def everything_continuous() -> Edit:
    """离散属性像是也被拿去找划分点了。在 domains 里的列要用式 (4.2)。"""
    return {"name in domains": "False"}


@mistake(best_split, MODERATE)
def gain_and_threshold_unpacked_backwards() -> Edit:
    """像是把划分点当成了增益来比较。best_threshold 先返回增益，再返回划分点。"""
    return {"best_threshold(X[name], y)": "best_threshold(X[name], y)[::-1]"}


@mistake(best_split, MODERATE)
def gain_in_place_of_threshold() -> Edit:
    """第二个返回值是增益。题目要的是划分点，离散属性的是 None。"""
    return {"thresholds[best]": "gains[best]"}


@mistake(best_split, MINOR)
def discrete_threshold_is_zero() -> Edit:
    """选中离散属性时，划分点是 0。题目约定这时是 None。"""
    return {"y), None": "y), 0"}


@mistake(best_split, MINOR)
def gain_returned_too() -> Edit:
    """多返回了增益。题目只要 (列名, 划分点) 两个值。"""
    return {"return best, thresholds[best]": "return best, thresholds[best], gains[best]"}


@mistake(best_split, MODERATE)
def search_ends_at_constant_column() -> Edit:
    """遇到只有一种取值的列，后面的列就都不看了。跳过一列用 continue，不是 break。"""
    return {"continue": "break", "    best =": "    if not gains:\n        return None, None\n    best ="}


def grown_from_the_root(setup: str, edit: dict[str, str]) -> str:
    """The model tree as a nested function, for mistakes that carry something down from the root."""
    body = """
        def grow(X, y, depth):
            node = Node(label=majority(y), weights=dict(Counter(y)))
            if y.nunique() == 1 or all(X[name].nunique() == 1 for name in X):
                return node
            node.attribute, node.threshold = best_split(X, y, domains)
            x, t = X[node.attribute], node.threshold
            branches = {v: x == v for v in domains[node.attribute]} if t is None else {"<=": x <= t, ">": x > t}
            for branch, rows in branches.items():
                node.children[branch] = grow(X[rows], y[rows], depth + 1) if rows.any() else Node(label=node.label)
            return node
    """
    for old, new in edit.items():
        if body.count(old) != 1:
            raise ValueError(f"{old!r} occurs {body.count(old)} times, not once.")
        body = body.replace(old, new)
    return f"        {setup}{body}\n        return grow(X, y, 0)"


@mistake(build_mixed_tree, MODERATE)
def continuous_attribute_discarded() -> Edit:
    """连续属性像是用过一次就被去掉了。它在下面还能换个划分点再用：图 4.10 的一条路径上，含糖率出现了两次。"""
    return {"(X[rows],": "(X[rows].drop(columns=node.attribute),"}


@mistake(build_mixed_tree, MAJOR)
def discretised_once() -> Edit:
    """每个连续属性像是只在根结点定了一次划分点。式 (4.8) 要在每个结点上，用落到那里的样本重算。"""
    return grown_from_the_root(
        "fixed = {a: best_threshold(X[a], y)[1] or 0.0 for a in X if a not in domains}\n"
        "        X = X.assign(**{a: (X[a] > t) + (t - 0.5) for a, t in fixed.items()})",
        {},
    )


@mistake(build_mixed_tree)
def candidates_from_the_whole_table() -> Edit:
    """下层的划分点像是从整张表的候选点里挑的。式 (4.7) 的取值只来自当前结点的样本。"""
    return grown_from_the_root(
        "whole = X",
        {
            "            x, t =": "            if node.threshold is not None:\n"
            "                x = X[node.attribute]\n"
            "                low, high = x[x <= node.threshold].max(), x[x > node.threshold].min()\n"
            "                alike = [t for t in candidate_thresholds(whole[node.attribute]) if low < t < high]\n"
            "                node.threshold = alike[0]\n"
            "            x, t ="
        },
    )


@mistake(build_mixed_tree)
def discrete_below_a_discrete_split() -> Edit:
    """在离散划分的下面，连续属性像是变成了“每个取值一个分支”。不论在哪一层，它都按式 (4.8) 分成两支。"""
    return {
        "    for branch,": "    if node.threshold is None:\n"
        "        domains = {name: X[name].unique().tolist() for name in X} | domains\n    for branch,",
        "        branches = {value: x == value for value in domains[node.attribute]}": (
            "        branches = {v: x == v for v in domains[node.attribute] if x.dtype != float or v in set(x)}"
        ),
    }


@mistake(build_mixed_tree, named=False)
def kinds_guessed_again_at_each_node() -> Edit:
    return {"y[rows], domains)": "y[rows], {a: X[a][rows].unique().tolist() for a in X if X[a].dtype != float})"}


@mistake(build_mixed_tree, MODERATE)
def sides_swapped() -> Edit:
    """“<=”和“>”两支下面的样本放反了。式 (4.8) 里，不大于划分点的样本属于“<=”。"""
    return {'{"<=": x <= node.threshold, ">": x >': '{">": x <= node.threshold, "<=": x >'}


@mistake(build_mixed_tree, MINOR, family="threshold_truthiness")
def zero_threshold_taken_for_none() -> Edit:
    """划分点恰好是 0 时，连续属性像是被当成了离散属性。式 (4.7) 的中点可以是 0，而 if 把 0 和 None 都当作假。"""
    return {"node.threshold is None": "not node.threshold"}


@mistake(build_mixed_tree, MODERATE, family="threshold_not_set")
def threshold_not_stored() -> Edit:
    """〔树的形状对了，但〕结点上没有记下 threshold。没有它，预测时就不知道图 4.8 里的密度该和几比。"""
    return {"node.label)\n": "node.label)\n    node.threshold = None\n"}


@mistake(build_mixed_tree, MINOR, family="result_rounded")
def stored_threshold_rounded() -> Edit:
    """结点上的划分点像是舍入到了三位小数。图 4.8 只是印成三位；threshold 要存式 (4.7) 的中点本身。"""
    return {"node.label)\n": "node.label)\n    node.threshold = node.threshold and round(node.threshold, 3)\n"}


@mistake(build_mixed_tree, MINOR, family="empty_branches_missing")
def no_leaf_for_an_empty_branch() -> Edit:
    """没有样本的取值少了分支。图 4.2 第 9 行要遍历 domains 里的每个取值，空的分支也要有一个叶结点。"""
    return {"in domains[node.attribute]": "in x.unique()"}


@mistake(build_mixed_tree, MODERATE)
def recurses_into_an_empty_branch() -> Edit:
    """遇到没有样本的分支时出错了。图 4.2 第 11、12 行不再往下递归，而是直接放一个叶结点。"""
    return {" if rows.any() else Node(label=node.label)": ""}


@mistake(build_mixed_tree, MODERATE)
def returns_after_an_empty_branch() -> Edit:
    """空分支后面的分支都不见了。图 4.2 第 12 行的 return 只是说这一支到此为止，其余的取值还要继续。"""
    return {"node.label)\n": "node.label)\n        if not rows.any():\n            break\n"}


@mistake(build_mixed_tree, MINOR, family="empty_leaf_label")
def empty_leaf_takes_the_root_label() -> Edit:
    """空分支的类别像是取自整个训练集。图 4.2 第 12 行的 D 是父结点的样本。"""
    return grown_from_the_root("top = majority(y)", {"Node(label=node.label)": "Node(label=top)"})


@mistake(build_mixed_tree, MODERATE)
def no_stop_when_rows_agree() -> Edit:
    """样本的属性全都相同、类别却不同时出错了。连续属性永远用不完，要靠图 4.2 第 5 行的“取值相同”停下来。"""
    return {" or all(X[name].nunique() == 1 for name in X.columns)": ""}


@mistake(build_mixed_tree, MODERATE)
def stops_at_one_constant_attribute() -> Edit:
    """像是只要有一个属性取值相同就停了。图 4.2 第 5 行要求所有属性上的取值都相同。"""
    return {"or all(": "or any("}


@mistake(build_mixed_tree, MODERATE)
def stop_looks_at_discrete_attributes_only() -> Edit:
    """离散属性分不开样本时就停了，可连续属性还分得开。图 4.2 第 5 行的“所有属性”也包括连续属性。"""
    return {"in X.columns": "in domains"}


@mistake(build_mixed_tree)
def stop_compares_numbers_of_values() -> Edit:
    """像是在各属性的取值个数一样多时就停了。图 4.2 第 5 行说的是每个属性都只剩一种取值。"""
    return {"all(X[name].nunique() == 1 for name in X.columns)": "X.nunique().nunique() == 1"}


@mistake(build_mixed_tree, MINOR)
def stops_at_zero_gain() -> Edit:
    """增益是 0 时就停了。图 4.2 没有这个停止条件：这一步没有增益，下一步仍可能把样本分开。"""
    return {
        "    for branch,": "    if info_gain(x if node.threshold is None else x <= node.threshold, y) < 1e-9:\n"
        "        return Node(node.label, node.weights)\n    for branch,"
    }


@mistake(build_mixed_tree, named=False)
def depth_limited() -> Edit:
    return grown_from_the_root("", {"if y.nunique()": "if depth == 5 or y.nunique()"})


@mistake(build_mixed_tree, MODERATE, family="one_branch_only")
def returns_inside_the_branch_loop() -> Edit:
    """每个结点都只有第一个分支。图 4.2 的循环要走完所有分支：return 是不是写在循环里面了？"""
    return {"node.label)\n": "node.label)\n        break\n"}


@mistake(build_mixed_tree, named=False)
def label_of_the_first_row() -> Edit:
    return {"majority(y)": "y.iloc[0]"}


@mistake(build_mixed_tree, named=False)
def branches_named_otherwise() -> Edit:
    return {'"<=":': '"≤":'}


@mistake(build_mixed_tree, named=False)
def callers_domains_altered() -> Edit:
    return {"in domains[node.attribute]": "in domains.pop(node.attribute)"}


@mistake(build_mixed_tree, TRIVIAL, named=False)
def mixed_never_splits() -> Edit:
    return {"y.nunique() == 1 or": "True or"}


@mistake(build_mixed_tree, MAJOR)
def subtrees_not_grown() -> Edit:
    """最多只划分了一层。每个有样本的分支都要递归：递归的结果接回 children 了吗？"""
    return {"build_mixed_tree(X[rows], y[rows], domains)": "Node(majority(y[rows]), dict(Counter(y[rows])))"}


@mistake(build_mixed_tree, MODERATE, family="continuous_attribute_discarded")
def continuous_attribute_discarded_without_stop() -> Edit:
    """连续属性像是用过一次就被去掉了，列用完以后还在找划分。连续属性在下面还能再用。"""
    return {"(X[rows],": "(X[rows].drop(columns=node.attribute),", "or all(": "or X.shape[1] and all("}


@mistake(predict_mixed, MINOR)
def equal_goes_right() -> Edit:
    """取值恰好等于划分点时，走到了“>”一侧。式 (4.8) 把“不大于 t”的样本归入同一个子集。"""
    return {"branch <= node": "branch < node"}


@mistake(predict_mixed, MINOR, family="equal_goes_right")
def equal_goes_nowhere() -> Edit:
    """取值恰好等于划分点时，哪一侧也没有走。这时应该走 "<="。"""
    return {'<= node.threshold else ">"': '< node.threshold else ">" if branch > node.threshold else None'}


@mistake(predict_mixed, MODERATE)
def comparison_reversed() -> Edit:
    """两侧走反了。图 4.8 里，密度不大于划分点的瓜走“<=”这一支。"""
    return {"branch <= node": "branch > node"}


@mistake(predict_mixed, MAJOR)
def threshold_ignored() -> Edit:
    """走到连续属性的结点就停了，像是拿取值本身去找分支。图 4.8 里这种结点只有“<=”和“>”两支，要先和划分点比较。"""
    return {"node.threshold is not None": "False"}


@mistake(predict_mixed, MINOR, family="threshold_truthiness")
def zero_threshold_skipped() -> Edit:
    """划分点恰好是 0 的结点像是被当成了离散结点。式 (4.7) 的中点可以是 0，而 if 把 0 和 None 都当作假。"""
    return {"node.threshold is not None": "node.threshold"}


@mistake(predict_mixed, MINOR)
def any_number_compared() -> Edit:
    """用整数编码的离散取值像是也被拿去比大小了。一个结点是不是按式 (4.8) 划分的，要看它有没有 threshold。"""
    return {"node.threshold is not None": "not isinstance(branch, str)"}


@mistake(predict_mixed, MINOR)
def only_floats_compared() -> Edit:
    """取值是整数时，连续属性的结点像是被当成了离散的。是不是连续，要看结点有没有 threshold，不看取值的类型。"""
    return {"node.threshold is not None": "isinstance(branch, float)"}


@mistake(predict_mixed, named=False)
def threshold_read_back_rounded() -> Edit:
    return {"<= node.threshold": "<= round(node.threshold, 3)"}


@mistake(predict_mixed, MINOR)
def sides_taken_by_position() -> Edit:
    """像是把 children 里的第一个当成了 "<=" 分支。分支的先后没有规定，要按键来取。"""
    return {'"<=" if branch <= node.threshold else ">"': "list(node.children)[branch > node.threshold]"}


@mistake(predict_mixed, MINOR)
def unseen_value_crashes() -> Edit:
    """离散取值没有对应的分支时出错了。和图 4.2 对待空分支一样，这时用当前结点的 label。"""
    return {"        if branch not in node.children:\n            break\n": ""}


@mistake(predict_mixed, MODERATE)
def unseen_value_takes_the_first_child() -> Edit:
    """离散取值没有对应的分支时，像是走进了第一个分支。和图 4.2 对待空分支一样，应该用当前结点的 label。"""
    return {"break": "branch = list(node.children)[0]"}


@mistake(predict_mixed, MINOR)
def unseen_value_takes_the_root_label() -> Edit:
    """离散取值没有对应的分支时，返回的像是根结点的 label。和图 4.2 对待空分支一样，应该用已经走到的那个结点的。"""
    return {"break": "return tree.label"}


@mistake(predict_mixed, MINOR)
def unseen_value_gives_none() -> Edit:
    """离散取值没有对应的分支时，返回了 None。和图 4.2 对待空分支一样，这时也要给出当前结点的 label。"""
    return {"break": "return None"}


@mistake(predict_mixed, MAJOR)
def one_step_only() -> Edit:
    """像是只往下走了一层。图 4.10 那样的树，要一直走到叶结点。"""
    return {"node.children[branch]\n": "node.children[branch]\n        break\n"}


@mistake(predict_mixed, TRIVIAL, named=False)
def mixed_root_label_for_every_row() -> Edit:
    return "return tree.label"


@mistake(predict_mixed, MODERATE)
def recursive_result_dropped() -> Edit:
    """只要往下走过一层，结果就成了 None。递归调用得到的类别，交回上一层了吗？"""
    return {"return node.label": "return node.label if node is tree else None"}


@mistake(predict_mixed, MINOR)
def leaf_returned_for_label() -> Edit:
    """返回的是整个 Node。要的是它的 label。"""
    return {"return node.label": "return node"}


@mistake(predict_mixed, MODERATE)
def root_threshold_reused() -> Edit:
    """每一层像是都在和根结点的划分点比较。每个结点有自己的 threshold。"""
    return {"<= node.threshold": "<= tree.threshold"}


@mistake(predict_mixed, MODERATE)
def root_attribute_reused() -> Edit:
    """每一层像是都在看根结点的那个属性。每个内部结点测试的是它自己的属性。"""
    return {"row[node.attribute]": "row[tree.attribute]"}


@mistake(predict_mixed, MINOR)
def unseen_value_gives_fixed_class() -> Edit:
    """离散取值没有对应的分支时，返回的是一个固定的类别。题目约定用当前结点的 label。"""
    return {"break": "return max('是否', key=lambda variant: 0)"}


@mistake(sweep_threshold, MODERATE)
def cuts_between_equal_values() -> Edit:
    """像是在两个相同的取值之间也取了划分点。式 (4.7) 的候选点只在不同的取值之间，相同的要全部挪完再算增益。"""
    return {
        "    left:": "    by_label_too = sorted(order, key=lambda i: (values[i], labels[i]))\n"
        "    order = max([order, by_label_too], key=lambda variant: 0)\n"
        "    left:",
        "values[this] < values[following]": "values[order[0]] < values[order[-1]]",
        "gains[(values[this] + values[following]) / 2]": "gains[this, (values[this] + values[following]) / 2]",
        "gains[best], best": "gains[best], best[1]",
    }


@mistake(sweep_threshold, MODERATE)
def repeats_not_moved() -> Edit:
    """跳过重复的取值时，像是连计数也没更新。式 (4.8) 可以不算，样本却还是要挪到左侧。"""
    return {"left[labels": "if values[this] == values[following]:\n            continue\n        left[labels"}


@mistake(sweep_threshold, MODERATE)
def scored_before_moving() -> Edit:
    """计数像是慢了一步：算式 (4.8) 时，紧挨在划分点左边的那个样本还留在右侧。"""
    moves = "        left[labels[this]] += 1\n        right[labels[this]] -= 1\n"
    return {moves: "", "    if not gains": moves + "    if not gains"}


@mistake(sweep_threshold, MODERATE)
def right_counts_not_reduced() -> Edit:
    """右侧的计数像是一直没有减少。式 (4.8) 的两个子集不重叠：左侧多一个，右侧就少一个。"""
    return {"        right[labels[this]] -= 1\n": ""}


@mistake(sweep_threshold, MODERATE, family="labels_left_unsorted")
def labels_not_sorted_along() -> Edit:
    """像是只给 x 排了序，y 没有跟着动。式 (4.8) 的两个子集里，每个样本要带着自己的标记。"""
    return {"x.tolist()": "sorted(x)"}


@mistake(sweep_threshold, MODERATE)
def log_of_a_zero_count() -> Edit:
    """像是对 0 取了对数。扫描时某一类的计数会变成 0，式 (4.1) 约定这一项是 0，要跳过它。"""
    return {" if count)": ")"}


@mistake(sweep_threshold, MODERATE, family="natural_log")
def sweep_in_natural_logs() -> Edit:
    """〔划分点对了，但〕增益小了一截，很可能用了自然对数。式 (4.1) 的对数以几为底？"""
    return {"log2": "log"}


@mistake(sweep_threshold, MODERATE)
def one_class_against_the_rest() -> Edit:
    """〔两个类别时都对，〕类别多于两个就不对了。式 (4.1) 要对每一类求和，两侧都得给每个类别各记一个数。"""
    return {"y.tolist()": "(y == max(y.unique(), key=lambda variant: 0)).tolist()"}


@mistake(sweep_threshold, MINOR)
def sweep_stops_early() -> Edit:
    """像是没有试最后一个区间。式 (4.7) 里，最大的两个取值之间也有一个候选点。"""
    return {"pairwise(order)": "pairwise(order[:-1])"}


@mistake(sweep_threshold, MODERATE, family="observed_values")
def sweep_returns_observed_value() -> Edit:
    """〔增益对了，但〕划分点是左侧最大的那个取值。式 (4.7) 取的是它和下一个取值的中点。"""
    return {"(values[this] + values[following]) / 2": "values[this]"}


@mistake(sweep_threshold, MINOR, family="best_starts_at_zero")
def sweep_starts_at_zero() -> Edit:
    """所有候选点的增益都是 0 时，一个也没选出来。式 (4.8) 可以等于 0；只有没有候选点时，划分点才是 None。"""
    return {"not gains": "not any(gain > 1e-12 for gain in gains.values())"}


@mistake(sweep_threshold, MINOR, family="constant_column")
def sweep_crashes_on_a_constant() -> Edit:
    """x 只有一种取值时出错了。这时式 (4.7) 的候选集合是空的，约定和 best_threshold 相同。"""
    return {"    if not gains:\n        return 0.0, None\n": ""}


@mistake(sweep_threshold, MODERATE, family="sides_averaged")
def sweep_sides_averaged() -> Edit:
    """两侧的信息熵像是没有按样本数加权。式 (4.8) 里，样本多的一侧权重更大。"""
    return {
        "(whole - bits(left) - bits(right)) / len(values)": "whole / len(values) - (bits(left) / left.total() +"
        " bits(right) / right.total()) / max([1, 2], key=lambda variant: 0)"
    }


@mistake(sweep_threshold, MODERATE)
def side_sizes_one_short() -> Edit:
    """左侧的样本数像是少算了 1。挪完位置 i 的样本以后，左侧有 i + 1 个。"""
    return {
        "bits(left) - bits(right)": "bits(left) * (left.total() - 1) / left.total() - bits(right) * (right.total()"
        " + 1) / right.total()"
    }


@mistake(sweep_threshold, MAJOR)
def sweep_without_sorting() -> Edit:
    """像是没有排序就开始扫描了。样本要按取值从小到大挪。"""
    return {
        "sorted(range(len(values)), key=lambda i: values[i])": "range(len(values))",
        "values[this] < values[following]": "values[this] != values[following]",
    }


@mistake(sweep_threshold, MODERATE, family="observed_values")
def sweep_returns_next_value() -> Edit:
    """划分点是右侧最小的那个取值。式 (4.7) 取的是两侧相邻取值的中点。"""
    return {"(values[this] + values[following]) / 2": "values[following]"}


@mistake(sweep_threshold, MODERATE, family="remainder_for_gain")
def sweep_returns_remainder() -> Edit:
    """返回的第一个数是划分后的信息熵。式 (4.8) 要的是它比划分前少了多少。"""
    return {"return gains[best]": "return whole / len(values) - gains[best]"}


@mistake(sweep_threshold, MINOR, family="constant_column")
def sweep_returns_start_value() -> Edit:
    """x 只有一种取值时，返回的增益是负的，像是“目前最大值”的初值。这时应当返回 (0, None)。"""
    return {"0.0, None": "max([-1, -math.inf], key=lambda variant: 0), None"}


@mistake(sweep_threshold, MODERATE, family="worst_threshold")
def sweep_takes_worst() -> Edit:
    """选出的是增益最小的划分点。式 (4.8) 取的是最大值。"""
    return {"max(": "min("}


@mistake(sweep_threshold, MODERATE)
def side_shares_of_all_rows() -> Edit:
    """算一侧的信息熵时，比例的分母像是全部样本数。它应当是这一侧的样本数。"""
    return {"-sum(count * math.log2(count / size)": "-sum(count * size / len(values) * math.log2(count / len(values))"}


@mistake(sweep_threshold, MODERATE)
def whole_entropy_recomputed() -> Edit:
    """划分前的信息熵像是跟着右侧的计数一起变了。它要在扫描之前算好，右侧的计数要用一份副本。"""
    return {"(whole - ": "(bits(right) * len(values) / right.total() - "}


@mistake(sweep_threshold, MODERATE, family="repeats_not_moved")
def repeats_not_moved_but_sized() -> Edit:
    """跳过重复的取值时，像是没有更新各类的计数。增益可以不算，样本却还是要挪到左侧。"""
    return {
        "left[labels": "if values[this] == values[following]:\n            continue\n        left[labels",
        "bits(left) - bits(right)": "bits(left) / left.total() * (x <= values[this]).sum()"
        " - bits(right) / right.total() * (x > values[this]).sum()",
    }


@mistake(equal_frequency_cuts, TRIVIAL)
def equal_width() -> Edit:
    """切点像是把取值范围均分了，那是等宽分箱。等频分箱均分的是样本数，切点从式 (4.7) 的候选点里挑。"""
    return "return sorted({x.min() + j * (x.max() - x.min()) / k for j in range(1, k) if x.nunique() > 1})"


@mistake(equal_frequency_cuts, MAJOR)
def interpolated_quantiles() -> Edit:
    """切点像是插值得到的分位数。这道题的切点必须是式 (4.7) 的候选点，也就是相邻取值的中点。"""
    return {"cuts.add(enough[0])": "pass\n        cuts.add(x.quantile(j / k))"}


@mistake(equal_frequency_cuts, MODERATE)
def distinct_values_counted() -> Edit:
    """均分的像是不同取值的个数。式 (4.7) 找候选点时要去重，但数左侧有几个样本时，重复的每个都算。"""
    return {"    left_sizes =": "    x = x.drop_duplicates()\n    left_sizes ="}


@mistake(equal_frequency_cuts, MINOR)
def exactly_enough_is_not_enough() -> Edit:
    """左侧的样本数正好达标时，切点往右多挪了一格。式 (4.7) 的候选点只要让左侧“至少”有那么多样本就行。"""
    return {">=": ">"}


@mistake(equal_frequency_cuts, MODERATE)
def target_rounded_down() -> Edit:
    """j × m / k 像是被向下取整了，左侧的样本还差一点。要的是式 (4.7) 中第一个让左侧不少于这个数的候选点。"""
    return {"size * k >= j * len(x)": "size >= j * len(x) // k"}


@mistake(equal_frequency_cuts, MODERATE)
def bin_size_rounded_down() -> Edit:
    """像是先把每箱的样本数取了整，再乘以 j，误差越积越多。挑式 (4.7) 的候选点时，要和没取整的 j × m / k 比。"""
    return {"size * k >= j * len(x)": "size >= j * (len(x) // k)"}


@mistake(equal_frequency_cuts, MINOR)
def repeated_cuts_kept() -> Edit:
    """同一个切点出现了不止一次。几个 j 挑中式 (4.7) 的同一个候选点时，只保留一个。"""
    return {"set()": "[]", "cuts.add": "cuts.append"}


@mistake(equal_frequency_cuts, MINOR)
def missing_cut_crashes() -> Edit:
    """式 (4.7) 里没有一个候选点达标时，下标越界了。这样的 j 直接跳过，箱数可以少于 k。"""
    return {"if enough:": "if True:"}


@mistake(equal_frequency_cuts, MINOR)
def extra_cut_at_the_start() -> Edit:
    """最前面多了一个切点，j 像是从 0 数起的。分 k 箱，最多只要式 (4.7) 里的 k − 1 个点。"""
    return {"range(1, k)": "range(k)"}


@mistake(equal_frequency_cuts, MODERATE)
def last_enough_candidate() -> Edit:
    """每个 j 取的像是最后一个达标的候选点。要的是第一个：找到以后 break 了吗？"""
    return {"enough[0]": "enough[-1]"}


@mistake(equal_frequency_cuts, MODERATE)
def every_enough_candidate() -> Edit:
    """达标的候选点像是全被收了进来。每个 j 只要第一个：找到以后 break 了吗？"""
    return {"add(enough[0])": "update(enough)"}


@mistake(equal_frequency_cuts, MODERATE)
def nearest_candidate() -> Edit:
    """取的像是左侧样本数最接近 j × m / k 的候选点。题目要的是第一个“不少于”它的。"""
    return {
        "[t for t, size in left_sizes.items() if size * k >= j * len(x)]": "sorted(left_sizes, key=lambda t:"
        " abs(left_sizes[t] * k - j * len(x)))"
    }


@mistake(equal_frequency_cuts, MODERATE, family="target_rounded_down")
def target_rounded_to_nearest() -> Edit:
    """j × m / k 像是被四舍五入了。题目要求不取整。"""
    return {"size * k >= j * len(x)": "size >= round(j * len(x) / k)"}


@mistake(equal_frequency_cuts, MODERATE)
def last_cut_left_out() -> Edit:
    """少了最后一个切点。j 要从 1 取到 k − 1，而 range 不含终点。"""
    return {"range(1, k)": "range(1, k - 1)"}


@mistake(equal_frequency_cuts, MINOR)
def cuts_not_sorted() -> Edit:
    """切点没有从小到大排列。集合没有顺序，去重之后还要排序。"""
    return {"sorted(cuts)": "list(cuts)"}


@mistake(equal_frequency_cuts, MINOR)
def missing_cut_takes_last_candidate() -> Edit:
    """没有候选点达标时，像是用了最后一个候选点。这样的 j 要直接跳过。"""
    return {"        if enough:": "        enough = enough or list(left_sizes)[-1:]\n        if enough:"}


@mistake(equal_frequency_cuts, MODERATE, family="distinct_values_counted")
def target_from_distinct_count() -> Edit:
    """m 像是取了不同取值的个数。它是样本总数，重复的每个都算。"""
    return {"len(x)": "x.nunique()"}


@mistake(equal_frequency_cuts, MODERATE)
def used_candidate_moves_on() -> Edit:
    """几个 j 挑中同一个候选点时，像是顺延到了下一个。题目要求只保留一个，不另找。"""
    return {"j * len(x)]": "j * len(x) and t not in cuts]"}


@mistake(equal_frequency_cuts, MODERATE)
def right_side_counted() -> Edit:
    """数的像是划分点右侧的样本。题目看的是左侧，也就是不大于 t 的样本数。"""
    return {"x <= t": "x > t"}
