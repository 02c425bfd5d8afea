from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.tree.answers import build_shallow_tree, build_tree, majority, predict, split_once, stop_case

HAS_BRANCH = " and row[node.attribute] in node.children"
ROWS_ALIKE = "all(X[name].nunique() == 1 for name in X.columns)"
STOP = "stop_case(X, y)"
EMPTY_LEAF = "Node(label=node.label)"
LAST_LINE = "\n    return node\n"
SAME_VALUE_COUNTS = "len({X[name].nunique() for name in X}) <= 1"
NO_GAIN = (
    "all(list(zip(X[a], y)).count((v, k)) * len(y) == m * n"
    " for a in X for v, m in Counter(X[a]).items() for k, n in Counter(y).items())"
)
# Written out because best_attribute is at hand only in the cases that pass it in.
BY_GAIN = """    def by_gain(X, y):
        from math import log2
        def remainder(name):
            sizes = Counter(X[name])
            return -sum(n * log2(n / sizes[v]) for (v, _), n in Counter(zip(X[name], y)).items()) / len(y)
        return min(X.columns, key=remainder)
    node = """


def finally_each_node(statement: str) -> Edit:
    """Runs a statement on each node `n` of the finished tree."""
    return {LAST_LINE: f"\n    for path, n in list(node.walk()):\n        {statement}{LAST_LINE}"}


def when_unseen(result: str) -> Edit:
    return {"return node.label": f"return node.label if node.is_leaf else {result}"}


@mistake(predict, MODERATE)
def unseen_value_crashes() -> Edit:
    """遇到没有对应分支的取值就出错了。图 4.2 只为已知的取值建分支；走不下去时，当前结点自己也能给出答案。"""
    return {HAS_BRANCH: ""}


@mistake(predict, MINOR)
def unseen_value_gives_none() -> Edit:
    """遇到没有对应分支的取值时返回了 None。内部结点也记着多数类，可以像图 4.2 对待空分支那样拿它作答。"""
    return when_unseen("None")


@mistake(predict, MINOR)
def unseen_value_is_bad() -> Edit:
    """遇到没有对应分支的取值时，像是一律回答“否”。应当像图 4.2 对待空分支那样，用当前结点的多数类。"""
    return when_unseen("'否'")


@mistake(predict, MINOR)
def unseen_value_is_good() -> Edit:
    """遇到没有对应分支的取值时，像是一律回答“是”。应当像图 4.2 对待空分支那样，用当前结点的多数类。"""
    return when_unseen("'是'")


@mistake(predict, MODERATE)
def unseen_value_takes_first_child() -> Edit:
    """遇到没有对应分支的取值时，像是走进了第一个分支。样本并不属于那里；应当就地停下，像图 4.2 对待空分支那样作答。"""
    return when_unseen("predict(next(iter(node.children.values())), row)")


@mistake(predict, MINOR)
def unseen_value_takes_root_label() -> Edit:
    """遇到没有对应分支的取值时，像是用了根结点的类别，没有用上前面的测试结果。
    沿着图 4.4 这样的树走不下去时，你停在哪个结点上？"""
    return when_unseen("tree.label")


@mistake(predict, MAJOR)
def one_step_only() -> Edit:
    """像是只往下走了一层。图 4.4 里，子结点可能还是内部结点，要一直走到没有分支可走为止。"""
    return {"while": "if"}


@mistake(predict, MINOR)
def node_returned_for_label() -> Edit:
    """〔结点找对了，但〕返回的是整个 Node。要的是图 4.4 里写在叶结点上的那个类别。"""
    return {"return node.label": "return node"}


@mistake(predict, MODERATE)
def recursive_result_dropped() -> Edit:
    """只要往下走过一层，结果就成了 None。图 4.4 的答案在叶结点上：递归调用得到的类别，交回上一层了吗？"""
    return {"return node.label": "return node.label if node is tree else None"}


@mistake(predict, MODERATE)
def root_attribute_asked_again() -> Edit:
    """每一层像是都在看根结点的那个属性。图 4.4 里，每个内部结点测试的是它自己的属性。"""
    return {"row[node.attribute] in": "row[tree.attribute] in", "[row[node.attribute]]": "[row[tree.attribute]]"}


@mistake(predict, MINOR)
def single_leaf_breaks() -> Edit:
    """整棵树只有一个叶结点时出错了。图 4.2 可能在根结点就返回，所以要先看是不是叶结点，再去取属性。"""
    return {"    node = tree\n": "    node = tree\n    row[node.attribute]\n"}


@mistake(predict, MINOR)
def label_recounted_from_weights() -> Edit:
    """落到没有训练样本的叶结点时出错了，像是在用 weights 重新数多数类。图 4.2 第 12 行已经给这种叶结点定好了类别。"""
    return {"return node.label": "return max(node.weights, key=node.weights.get)"}


@mistake(predict, MODERATE)
def positions_shift_in_row() -> Edit:
    """根结点以下取错了属性值，像是删掉用过的值以后，还按原来的位置去取。图 4.4 的结点记的是属性名，样本不用删减。"""
    return """
        node, names, values = tree, list(row.index), list(row)
        while not node.is_leaf:
            value = values.pop(names.index(node.attribute))
            if value not in node.children:
                break
            node = node.children[value]
        return node.label
    """


@mistake(predict, TRIVIAL, named=False)
def root_label_for_every_row() -> Edit:
    return "return tree.label"


@mistake(predict, MODERATE)
def only_first_branch_tried() -> Edit:
    """像是只试了第一个分支，不是它就停下了。
    要把所有分支都看完，才知道有没有对应的：else 或 return 是不是写在循环里面了？"""
    return {"in node.children:": "in list(node.children)[:1]:"}


@mistake(predict, MINOR)
def unseen_value_gives_placeholder() -> Edit:
    """遇到没有对应分支的取值时，返回的是一个固定的占位值。题目约定这时返回当前结点的 label。"""
    return when_unseen("max([0, -1, '', '未知', False, 'unknown'], key=lambda variant: 0)")


@mistake(predict, MODERATE)
def unseen_value_takes_last_child() -> Edit:
    """遇到没有对应分支的取值时，像是走进了最后一个分支。应当就地停下，返回当前结点的 label。"""
    return when_unseen("predict(list(node.children.values())[-1], row)")


@mistake(predict, MODERATE)
def unseen_value_takes_heaviest_child() -> Edit:
    """遇到没有对应分支的取值时，像是走进了样本最多的分支。题目约定就地停下，返回当前结点的 label。"""
    return when_unseen("predict(max(node.children.values(), key=lambda n: sum(n.weights.values())), row)")


@mistake(predict, MINOR)
def value_zero_stops() -> Edit:
    """取值是 0 时提前停下了。0 是正常的取值，只是 if 把它当作假。"""
    return {"node.is_leaf and": "node.is_leaf and row[node.attribute] and"}


@mistake(majority, MODERATE)
def rarest_class_chosen() -> Edit:
    """选出的是样本最少的类别。图 4.2 第 6 行要的是最多的；如果排了序，看看取的是哪一头。"""
    return {"max(": "min("}


@mistake(majority, TRIVIAL)
def largest_name_chosen() -> Edit:
    """比较的像是类别的名字，而不是它们的样本数。图 4.2 第 6 行要的是样本最多的类别。"""
    return "return max(y)"


@mistake(majority, MODERATE)
def count_returned_for_class() -> Edit:
    """返回的是最多的那一类有几个样本。图 4.2 第 6 行要的是这个类别本身。"""
    return "return max(Counter(y).values())"


@mistake(majority, MINOR)
def pair_returned_for_class() -> Edit:
    """〔类别找对了，但〕连同类别的样本数一起返回了。图 4.2 第 6 行只要类别。"""
    return "return Counter(y).most_common(1)[0]"


@mistake(majority, MINOR)
def ranking_returned_for_class() -> Edit:
    """返回的是一串（类别，样本数）。图 4.2 第 6 行只要一个类别，还得从里面取出来。"""
    return "return Counter(y).most_common(1)"


@mistake(majority, MINOR)
def modes_returned_for_class() -> Edit:
    """返回的是一串类别（pandas 的 mode 就是这样，哪怕只有一个）。图 4.2 第 6 行只要一个类别。"""
    return "return y.mode()"


@mistake(majority, TRIVIAL)
def first_label_returned() -> Edit:
    """返回的总是第一个样本的类别。图 4.2 第 6 行要把各类都数完再比较：return 是不是写在循环里面了？"""
    return "return y.iloc[0]"


@mistake(majority, MAJOR)
def only_good_and_bad_counted() -> Edit:
    """像是只比较了“是”和“否”。图 4.2 不在乎类别叫什么、有几个，有哪些类别要从 y 里看。"""
    return {"max(counts,": "max('是否',"}


@mistake(majority, MODERATE)
def position_returned_for_class() -> Edit:
    """返回的像是最多的那一类排在第几位。图 4.2 第 6 行要的是类别本身。"""
    return {"return max(counts, key=lambda label: counts[label])": "return sorted(counts).index(y.mode()[0])"}


@mistake(majority, TRIVIAL)
def last_label_returned() -> Edit:
    """返回的总是最后出现的那个类别。“目前最多的个数”更新了吗？"""
    return "return max([y.iloc[-1], list(Counter(y))[-1]], key=lambda variant: 0)"


@mistake(majority, MODERATE)
def absolute_majority_required() -> Edit:
    """没有哪一类过半时，没有给出多数类。多数类只要比别的类多，不必过半。"""
    return {"max(counts,": "max([k for k in counts if 2 * counts[k] > len(y)], default=None,"}


@mistake(majority, MAJOR)
def counts_returned_for_class() -> Edit:
    """返回的是各类的个数。图 4.2 第 6 行要的是其中最多的那个类别。"""
    return "return dict(Counter(y))"


@mistake(stop_case, MAJOR)
def second_case_left_out() -> Edit:
    """从来没有返回过 2。图 4.2 第 5 行：类别不一样，却没有属性能把样本分开时，也得停下。"""
    return {ROWS_ALIKE: "False"}


@mistake(stop_case, MODERATE)
def identical_rows_not_noticed() -> Edit:
    """属性还有，但各行取值完全相同时没有停下。图 4.2 第 5 行有两个条件；比较各行时只看 X，别把标记也算进去。"""
    return {ROWS_ALIKE: "X.shape[1] == 0"}


@mistake(stop_case, MINOR)
def no_attributes_not_noticed() -> Edit:
    """X 一列也没有时没有停下。这是图 4.2 第 5 行的前一个条件；注意这时 len(X) 仍然是样本数。"""
    return {ROWS_ALIKE: f"X.shape[1] > 0 and {ROWS_ALIKE}"}


@mistake(stop_case, MODERATE)
def one_constant_column_stops() -> Edit:
    """像是只要有一列取值相同就停下了。别的列也许还分得开：图 4.2 第 5 行要求每一列都相同。"""
    return {"all(": "X.shape[1] == 0 or any("}


@mistake(stop_case, MODERATE)
def only_first_column_examined() -> Edit:
    """像是只看了第一列。图 4.2 第 5 行要求每一列的取值都相同：return 是不是写在循环里面了？"""
    return {"in X.columns": "in X.columns[:1]"}


@mistake(stop_case, MODERATE)
def value_counts_compared() -> Edit:
    """比较的像是各列的取值个数是否相等。图 4.2 第 5 行问的是每一列是否都只剩一个取值。"""
    return {ROWS_ALIKE: SAME_VALUE_COUNTS}


@mistake(stop_case, MODERATE)
def columns_compared_with_each_other() -> Edit:
    """像是要求整张表只有一种值。图 4.2 第 5 行只要求同一列里的值相同，列与列之间可以不同。"""
    return {ROWS_ALIKE: "len(set(X.to_numpy().flat)) <= 1"}


@mistake(stop_case, MODERATE)
def any_repeated_row_stops() -> Edit:
    """像是一有重复的行就停下了。图 4.2 第 5 行要求所有的行都相同。"""
    return {ROWS_ALIKE: "X.shape[1] == 0 or len(y) > len(X.drop_duplicates())"}


@mistake(stop_case, MODERATE)
def zero_gain_taken_for_a_stop() -> Edit:
    """像是把“增益都是 0”当成了分不开。图 4.2 第 5 行只看属性的取值；异或的数据再分一层就纯了。"""
    return {ROWS_ALIKE: NO_GAIN}


@mistake(stop_case, MINOR)
def second_case_tested_first() -> Edit:
    """两种情形同时成立时返回了 2。图 4.2 先问的是第 2 行，样本是否同属一类。"""
    return {"y.nunique() == 1": f"y.nunique() == 1 and not {ROWS_ALIKE}"}


@mistake(stop_case, MODERATE)
def cases_not_told_apart() -> Edit:
    """〔该不该停都判断对了，但〕情形 2 也返回了 1（或 True）。图 4.2 第 2 行和第 5 行要分别返回 1 和 2。"""
    return {"return 2": "return 1"}


@mistake(stop_case, MODERATE)
def only_last_column_examined() -> Edit:
    """像是只有最后一列说了算。图 4.2 第 5 行要求每一列都相同：记结果的变量是不是每一轮都被覆盖了？"""
    return {"in X.columns": "in X.columns[-1:]"}


@mistake(stop_case, MINOR)
def continuing_gives_none() -> Edit:
    """还能划分时返回了 None。这时要返回 0。"""
    return {"return 0": "return None"}


@mistake(stop_case, MODERATE)
def case_numbers_swapped() -> Edit:
    """情形 1 和情形 2 的返回值弄反了。同属一类是 1，分不开是 2。"""
    return {"return 1": "return 1 + 1", "return 2": "return 1"}


@mistake(stop_case, MODERATE)
def one_column_left_stops() -> Edit:
    """只剩一列时就停下了。X 里没有标记那一列；剩下的一列也许还分得开。"""
    return {"all(": "X.shape[1] == 1 or all("}


@mistake(stop_case, MODERATE)
def first_and_last_rows_compared() -> Edit:
    """像是只比较了两行。图 4.2 第 5 行要求所有的行都相同。"""
    return {"X[name].nunique()": "X[name].iloc[[0, -1]].nunique()"}


@mistake(stop_case, MAJOR)
def first_case_left_out() -> Edit:
    """样本同属一类时没有返回 1。看看图 4.2 第 2 行：数的是不同类别的个数。"""
    return {"y.nunique() == 1": "max([False, len(y) == 1], key=lambda variant: 0)"}


@mistake(stop_case, MINOR)
def no_attributes_tested_first() -> Edit:
    """属性用完、样本又同属一类时返回了 2。图 4.2 先问的是第 2 行，样本是否同属一类。"""
    return {"y.nunique() == 1": "y.nunique() == 1 and X.shape[1]"}


@mistake(split_once, MODERATE, family="empty_branches_missing")
def branches_from_the_data() -> Edit:
    """少了没有样本的分支。图 4.2 第 9 行要遍历属性的全部取值，它们在 domains 里，X 里不一定都有。"""
    return {"domains[attribute]": "X[attribute].unique()"}


@mistake(split_once, MODERATE, family="empty_subset_crash")
def majority_of_no_samples() -> Edit:
    """遇到空分支时出错了，像是对空的子集求了多数类。图 4.2 第 12 行用的是 D 的多数类，不是 D_v 的。"""
    return {EMPTY_LEAF: "Node(label=majority(part))"}


@mistake(split_once, MODERATE, family="empty_subset_crash")
def first_of_no_samples() -> Edit:
    """遇到空分支时出错了，像是从空的子集里取了排第一的类别。图 4.2 第 11 行要先判断 D_v 是否为空。"""
    return {EMPTY_LEAF: "Node(label=Counter(part).most_common(1)[0][0])"}


@mistake(split_once, MINOR, family="empty_leaf_label")
def empty_leaf_without_label() -> Edit:
    """空分支的叶结点没有类别。它自己没有样本可数，图 4.2 第 12 行让它借用谁的？"""
    return {EMPTY_LEAF: "Node(label=None)"}


@mistake(split_once, MINOR, family="empty_leaf_label")
def empty_leaf_always_good() -> Edit:
    """空分支像是一律标成了“是”。图 4.4 里碰巧如此，图 4.2 第 12 行要的是父结点的多数类。"""
    return {EMPTY_LEAF: "Node(label='是')"}


@mistake(split_once, MINOR, family="empty_leaf_weights")
def empty_leaf_copies_weights() -> Edit:
    """空分支把父结点的 weights 也抄了过来。图 4.2 第 12 行只借用类别；这里没有样本，weights 应当是空的。"""
    return {EMPTY_LEAF: "Node(node.label, node.weights)"}


@mistake(split_once, MODERATE, family="returns_after_empty_branch")
def loop_ends_at_empty_branch() -> Edit:
    """空分支后面的分支都丢了。图 4.2 第 12 行的 return 只表示这个分支到此为止，循环还要继续。"""
    return {EMPTY_LEAF: f"{EMPTY_LEAF}\n            return node"}


@mistake(split_once, MODERATE, family="one_branch_only")
def only_first_branch_made() -> Edit:
    """只有第一个分支。图 4.2 第 9 行的循环要走完：return 是不是缩进到循环里去了？"""
    return {"domains[attribute]": "domains[attribute][:1]"}


@mistake(split_once, MODERATE)
def leaves_take_parent_label() -> Edit:
    """每个叶结点像是都用了父结点的多数类。图 4.2 里只有空分支才这样，有样本的分支要数自己的样本。"""
    return {"majority(part)": "node.label"}


@mistake(split_once, MODERATE, family="weights_of_ancestor")
def leaves_take_parent_weights() -> Edit:
    """叶结点的 weights 数的像是全部样本。每个分支只该数落到它那里的样本，即图 4.2 第 10 行的 D_v。"""
    return {"Counter(part)": "Counter(y)"}


@mistake(split_once, MODERATE, family="weights_not_set")
def weights_left_out() -> Edit:
    """结点的 weights 没有填。图 4.2 没有这一步，但画图和后面几课要用：每个结点都记下各类的样本数。"""
    return finally_each_node("n.weights = {}")


@mistake(split_once, MINOR, family="weights_as_shares")
def weights_are_shares() -> Edit:
    """weights 里放的像是式 (4.1) 的比例。这里要的是各类的样本数。"""
    return finally_each_node("n.weights = {k: w / sum(n.weights.values()) for k, w in n.weights.items()}")


@mistake(split_once, MINOR, family="inner_label_not_set")
def root_without_label() -> Edit:
    """根结点没有 label。图 4.2 只给叶结点标类别，我们的内部结点也要记下多数类，预测时用得着。"""
    return {LAST_LINE: f"\n    node.label = None{LAST_LINE}"}


@mistake(split_once, MINOR, family="attribute_not_set")
def attribute_not_recorded() -> Edit:
    """根结点没有记下 attribute。图 4.4 的每个内部结点都写着它的划分属性。"""
    return {", attribute=attribute": ""}


@mistake(split_once, MINOR)
def pure_node_not_split() -> Edit:
    """样本同属一类时没有划分。这道题不判断停止，照样要分。"""
    return {"    for value": "    if y.nunique() == 1:\n        return Node(node.label, node.weights)\n    for value"}


@mistake(split_once, MODERATE)
def leaves_take_other_rows() -> Edit:
    """每个分支里放的像是不取这个值的样本。看看筛选的条件。"""
    return {"== value": "!= value"}


@mistake(split_once, MODERATE)
def leaves_accumulate_rows() -> Edit:
    """后面的分支里像是还留着前面分支的样本。存放子集的列表，每个取值都要重新建。"""
    return {"X[attribute] == value": "X[attribute].isin(domains[attribute][: domains[attribute].index(value) + 1])"}


@mistake(build_tree, MODERATE, family="empty_branches_missing")
def no_empty_branches() -> Edit:
    """少了没有样本的分支。图 4.2 第 9 行要遍历 domains 里的取值；若只遍历 X 里出现的，第 12 行就永远执行不到。"""
    return {"domains[node.attribute]": "X[node.attribute].unique()"}


@mistake(build_tree, MODERATE, family="empty_subset_crash")
def recursion_into_empty_subset() -> Edit:
    """遇到空分支时出错了，像是对空的子集做了递归或求了多数类。图 4.2 第 11 行的判断真的会成立吗？第 12 行数的是 D。"""
    return {"rows.any()": "len(rows) > 0"}


@mistake(build_tree, MODERATE, family="empty_subset_crash")
def first_of_empty_subset() -> Edit:
    """遇到空分支时出错了，像是从空的子集里取了第一个。图 4.2 第 11 行要在递归之前判断 D_v 是否为空。"""
    return {EMPTY_LEAF: "Node(label=y[rows].iloc[0])"}


@mistake(build_tree, MODERATE)
def returns_after_empty_branch() -> Edit:
    """空分支后面的分支都丢了。图 4.2 第 12 行的 return 只表示这个分支到此为止，不是退出整个函数。"""
    return {EMPTY_LEAF: f"{EMPTY_LEAF}\n            return node"}


@mistake(build_tree, MINOR, family="empty_leaf_label")
def empty_leaf_takes_root_majority() -> Edit:
    """空分支像是用了整个训练集的多数类。图 4.2 第 12 行的 D 是它的父结点的样本。"""
    return finally_each_node("n.label = n.label if n.weights else node.label")


@mistake(build_tree, MINOR)
def identical_rows_split_further() -> Edit:
    """各行在剩下的属性上完全相同，却还在划分。图 4.2 第 5 行有两个条件；比较各行时别把标记也算进去。"""
    return {STOP: "y.nunique() == 1 or X.shape[1] == 0"}


@mistake(build_tree, MODERATE)
def only_pure_nodes_stop() -> Edit:
    """像是只在样本同属一类时才停下，属性用完了还去调用 choose。图 4.2 第 5 行的情形也要停。"""
    return {STOP: "y.nunique() == 1"}


@mistake(build_tree, MODERATE)
def stops_on_equal_value_counts() -> Edit:
    """各列的取值个数一样多时就停下了。图 4.2 第 5 行问的是每一列是否都只剩一个取值。"""
    return {STOP: f"y.nunique() == 1 or {SAME_VALUE_COUNTS}"}


@mistake(build_tree, MODERATE)
def stops_at_zero_gain() -> Edit:
    """像是增益为 0 就停下了。图 4.2 没有这一条：异或的数据第一次划分毫无增益，第二次就全分开了。"""
    return {STOP: NO_GAIN}


@mistake(build_tree, MINOR)
def built_in_depth_limit() -> Edit:
    """很深的树没有生成完整，像是代码里限定了深度。图 4.2 只在那三种情形下停止。"""
    return finally_each_node("n.children = n.children if len(path) < 5 else {}")


@mistake(build_tree, named=False)
def generous_depth_limit() -> Edit:
    """One of many possible limits; the marked node says enough."""
    return finally_each_node("n.children = n.children if len(path) < 10 else {}")


@mistake(build_tree, MODERATE)
def leaf_label_from_first_column() -> Edit:
    """叶结点的 label 像是取自 X 的第一列，成了属性值。图 4.2 第 3 行的类别 C 在 y 里。"""
    return {"        return node": "        node.label = X.iloc[0, 0] if X.size else node.label\n        return node"}


@mistake(build_tree, MODERATE, family="label_not_majority")
def mixed_leaf_takes_first_label() -> Edit:
    """不纯的叶结点像是用了第一个样本的类别。图 4.2 第 6 行要的是多数类。"""
    return {"        return node": "        node.label = y.iloc[0]\n        return node"}


@mistake(build_tree, MODERATE, family="bare_labels")
def bare_label_for_leaf() -> Edit:
    """停下时返回的是类别本身。图 4.2 第 3、6 行得到的仍然是一个结点，要返回 Node。"""
    return {"        return node": "        return node.label"}


@mistake(build_tree, MINOR)
def callers_table_altered() -> Edit:
    """〔树是对的，但〕传进来的 X 被改动了，像是就地删掉了一列。图 4.2 第 14 行去掉划分属性，得到的应当是一张新表。"""
    return {LAST_LINE: f"\n    del X[node.attribute]{LAST_LINE}"}


@mistake(build_tree, MINOR)
def callers_domains_altered() -> Edit:
    """〔树是对的，但〕传进来的 domains 被改动了，第二次调用就会出错。图 4.2 第 14 行只需要让传下去的 X 少一列。"""
    return {"domains, choose)": "dict(domains), choose)", LAST_LINE: f"\n    del domains[node.attribute]{LAST_LINE}"}


def with_inner_function(before: str, remaining: str) -> Edit:
    """The model answer as a learner writes it who keeps the attributes in a list."""
    return f"""
        everything = list(X.columns)
        def grow(X, y, names):
            node = Node(label=majority(y), weights=dict(Counter(y)))
            if stop_case(X[names], y):
                return node
            node.attribute = choose(X[names], y)
            {before}
            for value in domains[node.attribute]:
                rows = X[node.attribute] == value
                node.children[value] = grow(X[rows], y[rows], {remaining}) if rows.any() else Node(node.label)
            return node
        return grow(X, y, list(everything))
    """


@mistake(build_tree, MODERATE)
def siblings_share_attributes() -> Edit:
    """一个分支用过的属性，别的分支就用不上了，像是共用了一个属性列表。图 4.4 里，触感在两个分支中都出现了。"""
    return with_inner_function("names.remove(node.attribute)", "names")


@mistake(build_tree, MODERATE)
def attribute_removed_by_stale_position() -> Edit:
    """像是按位置删属性删错了：列表变短以后，原来的位置就不准了。图 4.2 第 14 行去掉的应当是刚用过的那一个。"""
    return with_inner_function(
        "i = min(everything.index(node.attribute), len(names) - 1)", "names[:i] + names[i + 1 :]"
    )


@mistake(build_tree, MODERATE)
def used_attribute_kept() -> Edit:
    """递归停不下来，像是用过的属性还留在表里，又被 choose 选中了。图 4.2 第 14 行传下去的属性集少了什么？"""
    return {"X.drop(columns=node.attribute)": "X"}


@mistake(build_tree, MODERATE, family="one_branch_only")
def returns_inside_branch_loop() -> Edit:
    """每个内部结点都只有第一个分支。图 4.2 第 9 行的循环要走完：return 是不是缩进到循环里去了？"""
    return {"domains[node.attribute]": "domains[node.attribute][:1]"}


@mistake(build_tree, MODERATE)
def criterion_not_passed_down() -> Edit:
    """根结点用了 choose，子树却像是改用了信息增益。图 4.2 第 14 行递归时，要把同一个 choose 传下去。"""
    return {"    node = ": BY_GAIN, "domains, choose)": "domains, by_gain)"}


@mistake(build_tree, MODERATE)
def criterion_ignored() -> Edit:
    """像是不管传进来什么，都按信息增益选属性。图 4.2 第 8 行没有规定准则，要交给参数 choose 去选。"""
    return {"    node = ": BY_GAIN, "choose(X, y)": "by_gain(X, y)"}


@mistake(build_tree, MINOR, family="inner_label_not_set")
def inner_nodes_without_label() -> Edit:
    """内部结点没有 label。图 4.2 只给叶结点标类别，我们的内部结点也要记下多数类，遇到没见过的取值时靠它作答。"""
    return {LAST_LINE: f"\n    node.label = None{LAST_LINE}"}


@mistake(build_tree, named=False)
def children_shared_by_all_nodes() -> Edit:
    """What it does depends on the calls before, so no stored behaviour can match it."""
    return {"    rest = ": "    node.children = build_tree.__dict__.setdefault('children', {})\n    rest = "}


@mistake(build_tree, TRIVIAL, named=False)
def never_splits() -> Edit:
    return {STOP: "True"}


@mistake(build_tree, MAJOR)
def subtrees_not_grown() -> Edit:
    """最多只划分了一层。图 4.2 第 14 行要递归：递归的结果接回 children 了吗？"""
    return {"build_tree(rest[rows], y[rows], domains, choose)": "Node(majority(y[rows]), dict(Counter(y[rows])))"}


@mistake(build_tree, MAJOR)
def first_column_always_chosen() -> Edit:
    """划分属性总是剩下的第一列。图 4.2 第 8 行要调用传进来的 choose。"""
    return {"choose(X, y)": "X.columns[0]"}


@mistake(build_tree, MINOR)
def constant_columns_dropped() -> Edit:
    """像是把只剩一种取值的列也去掉了。题目要求只去掉刚用过的那一列，别的都交给 choose。"""
    return {"choose(X, y)": "choose(X.loc[:, X.nunique() > 1], y)"}


@mistake(build_tree, MODERATE, family="filtered_in_loop")
def rows_filtered_cumulatively() -> Edit:
    """第一个分支之后，别的分支都分不到样本。X 和 y 是不是在循环里被筛选的结果覆盖了？"""
    return {"rows.any()": "rows.any() and value == domains[node.attribute][0]"}


@mistake(build_shallow_tree, MODERATE)
def one_level_too_deep() -> Edit:
    """比允许的多划分了一次。根结点的深度是 0：max_depth 为 0 时，图 4.2 第 8 行一次也不执行。"""
    return {"max_depth == 0": "max_depth < 0"}


@mistake(build_shallow_tree, MODERATE)
def one_level_too_shallow() -> Edit:
    """比允许的少划分了一次，像是把叶结点也算作了一层。深度数的是划分的次数：图 4.4 的深度是 4。"""
    return {"max_depth == 0": "max_depth <= 1"}


@mistake(build_shallow_tree, MAJOR)
def depth_not_counted_down() -> Edit:
    """只有 max_depth 为 0 时限制才起作用。图 4.2 第 14 行递归时，子树还能划分几次？递归调用的是这个新函数吗？"""
    return {"max_depth - 1": "max_depth"}


@mistake(build_shallow_tree, MODERATE)
def depth_used_up_by_siblings() -> Edit:
    """靠后的分支没有达到允许的深度，像是每走一个分支就把深度减了一次。图 4.2 第 9 行循环里的各个分支在同一层。"""
    return {
        "max_depth == 0": "max_depth <= 0",
        "max_depth - 1)": "max_depth := max_depth - 1)",
    }


@mistake(build_shallow_tree, MINOR)
def zero_means_no_limit() -> Edit:
    """max_depth 为 0 时也划分了。这时图 4.2 第 8 行一次也不该执行，根结点就是叶结点。"""
    return {"max_depth == 0": "max_depth is None", "max_depth - 1": "(max_depth - 1 or None)"}


@mistake(build_shallow_tree, MODERATE, family="label_not_majority")
def cut_leaf_takes_first_label() -> Edit:
    """达到最大深度的叶结点像是用了第一个样本的类别。它可能不纯，要像图 4.2 第 6 行那样取多数类。"""
    return {"        return node": "        node.label = node.label if max_depth else y.iloc[0]\n        return node"}


@mistake(build_shallow_tree, MODERATE)
def depth_is_the_only_stop() -> Edit:
    """样本已经同属一类或者分不开了，却还在划分。深度限制是多加的一条，图 4.2 第 2、5 行仍然有效。"""
    return {STOP: "X.shape[1] == 0"}


@mistake(build_shallow_tree, MODERATE, family="empty_branches_missing")
def empty_branches_dropped() -> Edit:
    """少了没有样本的分支。限制了深度，图 4.2 第 9 行仍然要遍历 domains 里的全部取值。"""
    return {"domains[node.attribute]": "X[node.attribute].unique()"}


@mistake(build_shallow_tree, MODERATE, family="criterion_not_passed_down")
def criterion_lost_below_the_root() -> Edit:
    """根结点以下像是改用了信息增益。图 4.2 第 14 行递归时，除了深度，choose 也要传下去。"""
    return {"    node = ": BY_GAIN, "domains, choose,": "domains, by_gain,"}


@mistake(build_shallow_tree, TRIVIAL, named=False)
def shallow_never_splits() -> Edit:
    return {STOP: "True"}


@mistake(build_shallow_tree, TRIVIAL)
def depth_ignored() -> Edit:
    """像是完全没有看 max_depth。划分次数用完了，就要返回叶结点。"""
    return {"max_depth == 0 or ": ""}


@mistake(build_shallow_tree, MAJOR)
def limit_applies_to_root_only() -> Edit:
    """max_depth 大于 1 时，下面的子树没有受到深度限制。递归调用的是不是 build_tree？"""
    return {"max_depth - 1": "0 if max_depth == 1 else -1"}


@mistake(build_shallow_tree, MODERATE, family="criterion_ignored")
def shallow_criterion_ignored() -> Edit:
    """像是不管传进来什么，都按信息增益选属性。划分属性要交给参数 choose 去选。"""
    return {"    node = ": BY_GAIN, "choose(X, y)": "by_gain(X, y)"}


@mistake(build_shallow_tree, MODERATE, family="used_attribute_kept")
def shallow_keeps_used_attribute() -> Edit:
    """用过的属性又被选中了。图 4.2 第 14 行传下去的 X 要少一列。"""
    return {"X.drop(columns=node.attribute)": "X"}


@mistake(build_shallow_tree, MODERATE, family="empty_subset_crash")
def shallow_recursion_into_empty_subset() -> Edit:
    """遇到空分支时出错了，像是对空的子集做了递归。图 4.2 第 11 行要先判断它是否为空。"""
    return {"rows.any()": "len(rows) > 0"}


@mistake(build_shallow_tree, MINOR, family="only_pure_nodes_stop")
def shallow_stops_only_when_pure() -> Edit:
    """样本已经分不开了，却还在划分。图 4.2 第 5 行的情形也要停。"""
    return {STOP: "y.nunique() == 1"}


@mistake(build_shallow_tree, MODERATE, family="returns_after_empty_branch")
def shallow_returns_after_empty_branch() -> Edit:
    """空分支后面的分支都丢了。图 4.2 第 12 行的 return 只表示这个分支到此为止。"""
    return {EMPTY_LEAF: f"{EMPTY_LEAF}\n            return node"}
