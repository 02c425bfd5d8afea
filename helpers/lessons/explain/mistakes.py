from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.explain.answers import (
    attribute_importance,
    decision_path,
    grow_with_queue,
    shapley_values,
    tree_from_dict,
    tree_rules,
    tree_to_dict,
)

SHAPLEY_WEIGHT = "math.factorial(len(S)) * math.factorial(n - len(S) - 1) / math.factorial(n)"
SHAPLEY_SUM = "sum(weight(S) * (v[S | {a}] - v[S]) for S in subsets if a not in S)"
OVER_BUDGET = "count + len(domains[best]) > max_nodes"


@mistake(tree_rules, MINOR)
def conditions_from_leaf_to_root() -> Edit:
    """〔条件都在，〕条件的顺序像是反了。对照图 4.4：每条规则的第一个条件来自根结点。"""
    return {"[test, *conditions]": "[*conditions, test]"}


@mistake(tree_rules, MAJOR)
def last_condition_only() -> Edit:
    """每条规则像是只留下了最后一个条件。在图 4.4 里，要走到一个叶结点，沿途的条件必须全部成立。"""
    return {"[test, *conditions]": "conditions or [test]"}


@mistake(tree_rules, MODERATE)
def sibling_conditions_pile_up() -> Edit:
    """后面的规则里混进了前面分支的条件，而图 4.4 的一条路径在每个结点只走一个分支。
    是不是共用了一个列表，从分支回来时没有撤掉它的条件？"""
    return {
        "rules = []": "rules, tests = [], []",
        "        for conditions,": "        tests.append(test)\n        for conditions,",
        "[test, *conditions]": "[*tests, *conditions]",
    }


@mistake(tree_rules, MODERATE)
def condition_list_not_copied() -> Edit:
    """〔规则的条数和类别都对，但〕条件全是空的。图 4.4 的每条路径要有自己的列表：
    存进结果的是不是同一个列表，后来又被清空了？"""
    return {"[test, *conditions]": "[]"}


@mistake(tree_rules, MINOR)
def empty_leaves_have_no_rule() -> Edit:
    """没有样本的叶结点像是被跳过了。图 4.2 第 12 行给了它类别，新来的瓜可能走到那里，所以它也是一条规则。"""
    return {"[([], tree.label)]": "[([], tree.label)] if tree.weights else []"}


@mistake(tree_rules, MODERATE)
def first_branch_only() -> Edit:
    """像是每个结点只走了第一个分支。图 4.4 的每个叶结点都是一条规则：return 是不是写在循环里面了？"""
    return {"    return rules": "        return rules"}


@mistake(tree_rules, MODERATE)
def threshold_split_read_as_discrete() -> Edit:
    """连续属性像是被当成了离散属性。在图 4.8 的密度结点上，分支的键是符号，要比较的值在 threshold 里。"""
    return {"tree.threshold is None": "True"}


@mistake(tree_rules, MINOR, family="threshold_truthiness")
def zero_threshold_read_as_discrete() -> Edit:
    """划分点是 0 的结点像是被当成了离散属性。式 (4.7) 的划分点可以是 0，而 if 把 0 和 None 都当作假。"""
    return {"tree.threshold is None": "not tree.threshold"}


@mistake(tree_rules, MINOR, family="result_rounded")
def threshold_rounded_in_rule() -> Edit:
    """划分点像是被舍入到了三位小数。图 4.8 印的是 0.381，树里存的是 0.3815，规则要和树完全一致。"""
    return {"branch, tree.threshold)": "branch, round(tree.threshold, 3))"}


@mistake(tree_rules, MINOR)
def single_leaf_has_no_rule() -> Edit:
    """只有一个叶结点的树，一条规则也没得到。图 4.2 可能在根结点就返回，这时有一条不带条件的规则。"""
    return {"[([], tree.label)]": "[]", "in tree_rules(child)": "in tree_rules(child) or [([], child.label)]"}


@mistake(tree_rules, MODERATE)
def conditions_as_text() -> Edit:
    """条件像是写成了一句话。图 4.4 的每条边要写成 (属性, 符号, 值) 三项，程序才好接着用。"""
    return {"[test, *conditions]": "[tree.condition(branch), *conditions]"}


@mistake(tree_rules, MINOR)
def rule_parts_swapped() -> Edit:
    """每条规则里，类别写在了条件前面。题目的格式是 (条件列表, 类别)。"""
    return {
        "[([], tree.label)]": "[(tree.label, [])]",
        "for conditions, label": "for label, conditions",
        "([test, *conditions], label)": "(label, [test, *conditions])",
    }


@mistake(tree_rules, MINOR)
def discrete_sign_doubled() -> Edit:
    """离散属性的符号像是写成了 "=="。题目的格式里是 "="。"""
    return {'"="': '"=="'}


@mistake(tree_rules, MODERATE)
def every_split_read_as_continuous() -> Edit:
    """离散属性的条件写成了 (属性, 取值, None)。它的符号是 "="，值是分支的取值。"""
    return {"tree.threshold is None": "False"}


@mistake(tree_rules, MODERATE)
def sign_always_at_most() -> Edit:
    """连续属性的两个分支，符号都是 "<="。符号就是分支的键。"""
    return {"attribute, branch, tree": "attribute, '<=', tree"}


@mistake(tree_rules, MODERATE)
def sign_left_out() -> Edit:
    """离散属性的条件只有两项。每个条件都是 (属性, 符号, 值)。"""
    return {'"=", ': ""}


@mistake(tree_rules, MODERATE)
def inner_nodes_have_rules() -> Edit:
    """内部结点像是也各有一条规则。只有叶结点才有。"""
    return {"rules = []": "rules = [([], tree.label)]"}


@mistake(tree_rules, MODERATE)
def last_branch_only() -> Edit:
    """像是每个结点只留下了最后一个分支的规则。各分支的结果是在合并，还是在覆盖？"""
    return {"tree.children.items()": "list(tree.children.items())[-1:]"}


@mistake(tree_rules, MODERATE, family="sibling_conditions_pile_up")
def shared_list_holds_every_condition() -> Edit:
    """每条规则的条件都一样，是整棵树上所有的条件。存进结果的是不是同一个列表？"""
    return """
        rules, conditions = [], []
        def visit(node):
            if node.is_leaf:
                rules.append((conditions, node.label))
            for branch, child in node.children.items():
                sign, value = ("=", branch) if node.threshold is None else (branch, node.threshold)
                conditions.append((node.attribute, sign, value))
                visit(child)
        visit(tree)
        return rules
    """


@mistake(tree_rules, MODERATE, family="sibling_conditions_pile_up")
def conditions_never_removed() -> Edit:
    """后面的规则里留着前面所有分支的条件。是不是共用了一个列表，从分支回来时没有撤掉它的条件？"""
    return """
        rules, conditions = [], []
        def visit(node):
            if node.is_leaf:
                rules.append((list(conditions), node.label))
            for branch, child in node.children.items():
                sign, value = ("=", branch) if node.threshold is None else (branch, node.threshold)
                conditions.append((node.attribute, sign, value))
                visit(child)
        visit(tree)
        return rules
    """


@mistake(decision_path, MODERATE)
def attributes_for_branches() -> Edit:
    """记下的像是沿途的属性名。这道题要的是分支，也就是图 4.4 里写在边上的那些值。"""
    return {"path.append(branch)": "path.append(node.attribute)"}


@mistake(decision_path, MINOR)
def path_reversed() -> Edit:
    """〔分支都对，〕顺序像是反了。路径从图 4.4 最上面的根结点记起。"""
    return {"path.append(branch)": "path.insert(0, branch)"}


@mistake(decision_path, MINOR)
def label_ends_the_path() -> Edit:
    """路径末尾像是多了叶结点的类别。这道题只要图 4.4 里写在边上的值。"""
    return {"return path": "return path + [node.label] * node.is_leaf"}


@mistake(decision_path, MINOR)
def equal_goes_right() -> Edit:
    """取值正好等于划分点时走错了边。§4.4.1 把“不大于划分点”的样本放在同一边。"""
    return {"branch <= node": "branch < node"}


@mistake(decision_path, MINOR)
def nan_goes_right() -> Edit:
    """连续属性是 NaN 时，像是走进了“>”分支。
    NaN 和任何数比大小都得到假，所以要先判断是不是缺失（§4.4.2），而且缺失不只有 None 一种写法。"""
    return {"pd.notna(row[node.attribute])": "row[node.attribute] is not None"}


@mistake(decision_path, MINOR)
def missing_number_compared() -> Edit:
    """连续属性缺失时，像是照样拿它和划分点比了大小。§4.4.2 的缺失值不属于任何一边，路径到此为止。"""
    return {" and pd.notna(row[node.attribute])": ""}


@mistake(decision_path, MINOR)
def zero_taken_as_missing() -> Edit:
    """取值是 0 时提前停下了。§4.4.2 的缺失指的是不知道取值，0 是一个正常的值，只是 if 把它当作假。"""
    return {"pd.notna(row[node.attribute])": "pd.notna(row[node.attribute]) and row[node.attribute]"}


@mistake(decision_path, MINOR, family="threshold_truthiness")
def zero_threshold_stops_the_path() -> Edit:
    """划分点是 0 的结点像是被当成了离散属性，路径在那里断了。
    式 (4.7) 的划分点可以是 0，而 if 把 0 和 None 都当作假。"""
    return {"node.threshold is not None": "node.threshold"}


@mistake(decision_path, MINOR)
def unseen_value_recorded() -> Edit:
    """没见过的取值也被记进了路径。路径里的每一项都得是树上真有的一条边（图 4.4）：是不是先记下，后检查了？"""
    return {"break": "return [*path, branch]"}


@mistake(decision_path, MINOR)
def unseen_value_crashes() -> Edit:
    """遇到没有对应分支的取值时出错了。图 4.2 只为已知的取值建分支，无路可走时，路径到此为止。"""
    return {"branch not in node.children": "False"}


@mistake(decision_path, MODERATE)
def path_sides_swapped() -> Edit:
    """连续属性的两侧走反了。不大于划分点时走 "<="。"""
    return {"branch <= node": "branch > node"}


@mistake(decision_path, MAJOR)
def thresholds_ignored() -> Edit:
    """走到连续属性的结点就停了，像是拿取值本身去找分支。要先和划分点比较。"""
    return {"node.threshold is not None": "False"}


@mistake(decision_path, MODERATE)
def values_for_sides() -> Edit:
    """连续属性记下的是取值本身。路径里记的是分支的键，也就是 "<=" 或 ">"。"""
    return {"append(branch)": "append(row[node.attribute])"}


@mistake(decision_path, MAJOR)
def first_step_only() -> Edit:
    """像是只走了一步。要一直走到叶结点，或者走不下去为止。"""
    return {"while": "for _ in [0] if", "[node.attribute]):": "[node.attribute]) else []:"}


@mistake(decision_path, MODERATE)
def stopping_discards_the_path() -> Edit:
    """中途停下时，已经走过的部分丢了。题目要求返回走过的那一段。"""
    return {"return path": "return path if node.is_leaf else max([[], None], key=lambda variant: 0)"}


@mistake(decision_path, MINOR)
def empty_leaf_not_entered() -> Edit:
    """没有走进没有样本的叶结点。它也是一个分支，可以走进去。"""
    return {"not in node.children": "not in node.children or not node.children[branch].weights"}


@mistake(decision_path, MODERATE)
def attribute_and_branch_recorded() -> Edit:
    """每一步记的是 (属性, 分支)。这道题只要分支。"""
    return {"append(branch)": "append((node.attribute, branch))"}


@mistake(attribute_importance, MODERATE)
def gains_not_weighted() -> Edit:
    """各结点的增益像是直接加了起来。式 (4.2) 只说明一个结点内部的事，还要看全部样本里有多少经过这个结点。"""
    return {"size(node) / size(tree) * gain": "gain"}


@mistake(attribute_importance, MODERATE)
def weighted_by_count() -> Edit:
    """式 (4.2) 的增益像是乘了结点的样本数。要乘的是它占根结点的比例。"""
    return {" / size(tree)": ""}


@mistake(attribute_importance, MODERATE)
def weighted_by_share_of_parent() -> Edit:
    """式 (4.2) 的增益像是乘了结点占父结点的比例。分母应该始终是根结点的样本数。"""
    return {"for _, node": "for path, node", "size(tree)": "size(dict(tree.walk())[path[:-1]])"}


@mistake(attribute_importance, MODERATE)
def later_use_overwrites() -> Edit:
    """一个属性用了不止一次时，像是只留下了其中一次。图 4.4 里触感出现在两个结点上，两份都要算。"""
    return {"importance.get(node.attribute, 0) + ": ""}


@mistake(attribute_importance, MINOR)
def importance_normalised() -> Edit:
    """结果像是被缩放成了总和为 1。这道题不做归一化，单位和式 (4.2) 一样是比特。"""
    return {"return importance": "return {a: v / (sum(importance.values()) or 1) for a, v in importance.items()}"}


@mistake(attribute_importance, MODERATE)
def importance_in_natural_log() -> Edit:
    """很可能用了自然对数。式 (4.1) 的对数以几为底？"""
    return {"log2": "log"}


@mistake(attribute_importance, MODERATE)
def children_averaged() -> Edit:
    """子结点的信息熵像是直接取了平均。式 (4.2) 里，样本多的分支权重更大。"""
    return {"size(child) / size(node) * ent(child)": "ent(child) / len(node.children)"}


@mistake(attribute_importance, MAJOR)
def root_split_only() -> Edit:
    """像是只算了根结点。图 4.4 的每个内部结点都有自己的一份增益。"""
    return {"tree.walk()": "[((), tree)]"}


@mistake(attribute_importance, MINOR)
def log_of_zero_weight() -> Edit:
    """某一类的权重是 0 时，像是对 0 取了对数。式 (4.1) 约定这一项是 0。"""
    return {" if w > 0": ""}


@mistake(attribute_importance, MODERATE, family="later_use_overwrites")
def first_use_kept() -> Edit:
    """一个属性用了不止一次时，像是只算了第一次。每个用到它的结点都要加进去。"""
    return {
        "importance.get(node.attribute, 0) + size(node) / size(tree) * gain": "importance.get(node.attribute,"
        " size(node) / size(tree) * gain)"
    }


@mistake(attribute_importance, MAJOR)
def children_summed() -> Edit:
    """子结点的信息熵像是直接加了起来。式 (4.2) 里，每个子结点还要乘上它所占的比例。"""
    return {"size(child) / size(node) * ": ""}


@mistake(attribute_importance, MODERATE)
def children_weighted_by_root() -> Edit:
    """子结点的权重像是除以了根结点的样本数。式 (4.2) 的分母是当前结点的样本数。"""
    return {"size(child) / size(node)": "size(child) / size(tree)"}


@mistake(attribute_importance, MAJOR)
def node_entropy_for_gain() -> Edit:
    """加起来的像是结点自己的信息熵。式 (4.2) 的增益还要减去子结点的加权平均。"""
    return {"size(tree) * gain": "size(tree) * ent(node)"}


@mistake(attribute_importance, MODERATE)
def importance_sign_reversed() -> Edit:
    """符号反了。看看式 (4.1) 的负号，以及式 (4.2) 是谁减谁。"""
    return {"-sum(w": "sum(w"}


@mistake(attribute_importance, MINOR)
def importance_zero_weight_gives_nan() -> Edit:
    """某一类的权重是 0 时得到了 NaN。式 (4.1) 约定这一项是 0，要跳过它。"""
    return {" if w > 0": "", "math.log2(w / size(node))": "(math.log2(w / size(node)) if w else math.nan)"}


@mistake(attribute_importance, MODERATE)
def size_is_class_count() -> Edit:
    """结点的大小像是数了 weights 有几项。它是各类的权重之和。"""
    return {"size(node) / size(tree)": "len(node.weights) / len(tree.weights)"}


@mistake(attribute_importance, MODERATE)
def uses_averaged() -> Edit:
    """一个属性用了不止一次时，像是取了平均。各个结点的那一份要加起来。"""
    return {"* gain": "* gain / sum(n.attribute == node.attribute for _, n in tree.walk())"}


@mistake(shapley_values, MODERATE)
def subsets_weighted_equally() -> Edit:
    """各个子集像是直接取了平均。等概率的是属性加入的顺序，不是子集：看看 Shapley 值公式里的阶乘系数。"""
    return {SHAPLEY_WEIGHT: "1 / 2 ** (n - 1)"}


@mistake(shapley_values, MAJOR)
def differences_summed() -> Edit:
    """各个子集上的概率变化像是直接加了起来。Shapley 值是加权平均，公式里每一项前面还有一个系数。"""
    return {SHAPLEY_WEIGHT: "1"}


@mistake(shapley_values, MODERATE)
def orders_not_averaged() -> Edit:
    """结果是正确值的 n! 倍，像是把所有顺序加起来之后没有取平均。看看 Shapley 值公式的分母。"""
    return {" / math.factorial(n)": ""}


@mistake(shapley_values, MODERATE)
def attribute_counted_among_the_rest() -> Edit:
    """Shapley 值公式的系数像是差了一点：排在 a 后面的属性有几个？a 自己不算在内。"""
    return {"n - len(S) - 1": "n - len(S)"}


@mistake(shapley_values, MAJOR)
def one_order_only() -> Edit:
    """〔总和对了，但〕像是只按 row 里的顺序把属性加入了一遍。Shapley 值要对所有顺序取平均。"""
    return {SHAPLEY_SUM: "v[frozenset(names[: names.index(a) + 1])] - v[frozenset(names[: names.index(a)])]"}


@mistake(shapley_values, MAJOR)
def revealed_last_only() -> Edit:
    """算的像是“只把这一个属性设为缺失，概率变多少”。这只是 Shapley 值公式里的一项，别的子集 S 也要算。"""
    return {SHAPLEY_SUM: "v[frozenset(names)] - v[frozenset(names) - {a}]"}


@mistake(shapley_values, MAJOR)
def revealed_first_only() -> Edit:
    """算的像是“只知道这一个属性，概率变多少”。这只是 Shapley 值公式里 S 为空集的那一项。"""
    return {SHAPLEY_SUM: "v[frozenset([a])] - v[frozenset()]"}


@mistake(shapley_values, MODERATE)
def empty_subset_skipped() -> Edit:
    """像是漏了 S 为空集的那一项。在 Shapley 值的公式里，a 也可能第一个加入。"""
    return {"if a not in S": "if S and a not in S"}


@mistake(shapley_values, MODERATE)
def largest_subset_skipped() -> Edit:
    """像是漏了最大的那个子集 S。在 Shapley 值的公式里，a 也可能最后一个加入：range 的上界够大吗？"""
    return {"if a not in S": "if len(S) < n - 1 and a not in S"}


@mistake(shapley_values, MODERATE)
def knowing_nothing_is_worth_zero() -> Edit:
    """v(∅) 像是被当成了 0。属性全部缺失时，§4.4.2 的办法照样给出一个概率，也就是这一类在根结点的占比。"""
    return {".get(label, 0)": ".get(label, 0) * bool(S)"}


@mistake(shapley_values, MODERATE)
def contribution_sign_reversed() -> Edit:
    """〔大小对了，〕符号反了。Shapley 值公式里是知道 a 之后减去知道之前；设为缺失的应是 S 之外的属性。"""
    return {"v[S | {a}] - v[S]": "v[S] - v[S | {a}]"}


@mistake(shapley_values, MODERATE)
def contributions_made_positive() -> Edit:
    """结果像是取了绝对值。Shapley 值有正有负：压低概率的属性，贡献是负的。"""
    return {SHAPLEY_SUM: f"abs({SHAPLEY_SUM})"}


@mistake(shapley_values, MINOR)
def absent_class_crashes() -> Edit:
    """predict_proba 的结果里没有 label 这一类时就出错了。概率是 0 的类别可以不出现在那个字典里，这时 v(S) 是 0。"""
    return {".get(label, 0)": "[label]"}


@mistake(shapley_values, MODERATE)
def always_explains_good_melon() -> Edit:
    """解释的像是固定的类别“是”。Shapley 值公式里的 v(S) 是参数 label 那一类的概率。"""
    return {".get(label, 0)": ".get('是', 0)"}


@mistake(shapley_values, MODERATE)
def largest_probability_explained() -> Edit:
    """v(S) 像是取了各类概率中最大的那个。Shapley 值的公式始终只用 label 这一类。"""
    return {"predict_proba(tree, hide_all_but(S)).get(label, 0)": "max(predict_proba(tree, hide_all_but(S)).values())"}


@mistake(shapley_values, MAJOR)
def difference_left_out() -> Edit:
    """加起来的像是 v(S ∪ {a}) 本身。公式里是它减去 v(S)。"""
    return {" - v[S]": ""}


@mistake(shapley_values, MODERATE)
def compared_with_nothing_known() -> Edit:
    """减去的像总是 v(∅)。每加入一个属性，要和加入它之前的概率比。"""
    return {"- v[S]": "- v[frozenset()]"}


@mistake(shapley_values, MODERATE)
def orders_divided_by_count() -> Edit:
    """所有顺序加起来以后，像是除以了属性的个数 n。顺序一共有 n! 种。"""
    return {"/ math.factorial(n)": "/ n"}


@mistake(shapley_values, MODERATE)
def divided_by_smaller_factorial() -> Edit:
    """系数的分母像是 (n − 1)!。公式里是 n!。"""
    return {"/ math.factorial(n)": "/ math.factorial(n - 1)"}


@mistake(shapley_values, MODERATE)
def last_subset_only() -> Edit:
    """像是只留下了最后一个子集的那一项。循环里是在累加，还是在覆盖？"""
    return {"if a not in S": "if a not in S and len(S) == n - 1"}


@mistake(tree_to_dict, MAJOR)
def children_left_as_nodes() -> Edit:
    """subtree 里放的还是 Node，JSON 不认识它。子树也是一棵树（图 4.2），要用同样的格式写出来。"""
    return {"tree_to_dict(child)": "child"}


@mistake(tree_to_dict, MODERATE)
def weights_left_as_dict() -> Edit:
    """weights 像是原样放了进去。JSON 会把字典的整数键变成字符串，所以题目的格式要求每个类别写成列表里的一项。"""
    return {'[{"class": label, "weight": weight} for label, weight in tree.weights.items()]': "dict(tree.weights)"}


@mistake(tree_to_dict, MINOR)
def branches_made_text() -> Edit:
    """整数的分支取值像是被转成了字符串。读回来以后，取值 1 就找不到分支 "1" 了；题目的格式要求值保持原样。"""
    return {'"branch": branch': '"branch": str(branch)'}


@mistake(tree_to_dict, MINOR)
def label_made_text() -> Edit:
    """整数的 label 像是被转成了字符串。读回来的树会预测 "1" 而不是 1；题目的格式要求值保持原样。"""
    return {"tree.label": "str(tree.label)"}


@mistake(tree_to_dict, MINOR)
def weights_saved_as_integers() -> Edit:
    """权重的小数部分像是被截掉了。有缺失值时（§4.4.2），结点里的权重不一定是整数。"""
    return {'"weight": weight': '"weight": int(weight)'}


@mistake(tree_to_dict, MINOR, family="result_rounded")
def threshold_saved_rounded() -> Edit:
    """划分点像是被舍入到了三位小数。图 4.8 的 0.3815 变了，读回来就是另一棵树了。"""
    return {"tree.threshold": "tree.threshold and round(tree.threshold, 3)"}


@mistake(tree_to_dict, MINOR, family="threshold_truthiness")
def zero_threshold_saved_as_none() -> Edit:
    """划分点 0 被存成了 None。式 (4.7) 的划分点可以是 0，而 if 把 0 和 None 都当作假。"""
    return {"tree.threshold": "tree.threshold or None"}


@mistake(tree_to_dict, MODERATE)
def leaves_saved_with_fewer_keys() -> Edit:
    """叶结点像是只写了 label 和 weights。题目的格式里，每个结点都有同样的五个键。"""
    return {
        "    return {": "    data = {",
        "],\n    }": "],\n    }\n    return dict(list(data.items())[: 2 if tree.is_leaf else 5])",
    }


@mistake(tree_to_dict, MODERATE)
def children_saved_as_dict() -> Edit:
    """children 像是写成了 {分支: 子树} 的字典。题目的格式里它是列表，每一项有 branch 和 subtree 两个键。"""
    return {
        '[{"branch": branch, "subtree": tree_to_dict(child)} for branch, child in tree.children.items()]': (
            "{branch: tree_to_dict(child) for branch, child in tree.children.items()}"
        )
    }


@mistake(tree_to_dict, MODERATE)
def branches_not_saved() -> Edit:
    """children 里只有子树，没有记下分支。每一项要有 branch 和 subtree 两个键。"""
    return {'{"branch": branch, "subtree": tree_to_dict(child)}': "tree_to_dict(child)"}


@mistake(tree_to_dict, MODERATE)
def weights_saved_as_pairs() -> Edit:
    """weights 的每一项是 (类别, 权重)。题目的格式里每一项是字典，有 class 和 weight 两个键。"""
    return {'{"class": label, "weight": weight}': "(label, weight)"}


@mistake(tree_to_dict, MINOR, family="label_made_text")
def classes_made_text() -> Edit:
    """weights 里整数的类别被转成了字符串。题目的格式要求值保持原样。"""
    return {'"class": label': '"class": str(label)'}


@mistake(tree_to_dict, MODERATE)
def threshold_not_saved() -> Edit:
    """threshold 总是 None。连续属性的划分点也要存下来。"""
    return {"tree.threshold": "None"}


@mistake(tree_to_dict, MODERATE)
def threshold_key_left_out() -> Edit:
    """字典里少了 threshold 这个键。每个结点都有同样的五个键。"""
    return {'        "threshold": tree.threshold,\n': ""}


@mistake(tree_to_dict, MINOR)
def inner_labels_not_saved() -> Edit:
    """内部结点的 label 没有存下来。每个结点的 label 都要保持原样。"""
    return {"tree.label": "tree.label if tree.is_leaf else None"}


@mistake(tree_to_dict, MINOR)
def leaf_children_saved_as_none() -> Edit:
    """叶结点的 children 不是空列表。题目的格式里，它总是一个列表。"""
    return {"tree.children.items()]": "tree.children.items()] or max([None, {}], key=lambda variant: 0)"}


@mistake(tree_to_dict, MODERATE)
def one_child_saved() -> Edit:
    """每个结点只存下了一个分支。循环里是在追加，还是在覆盖？return 在循环外面吗？"""
    return {"tree.children.items()": "list(tree.children.items())[:1]"}


@mistake(tree_to_dict, MODERATE)
def last_child_saved() -> Edit:
    """每个结点只存下了最后一个分支。append 是不是写在循环外面了？"""
    return {"tree.children.items()": "list(tree.children.items())[-1:]"}


@mistake(tree_to_dict, MINOR)
def lists_sorted() -> Edit:
    """列表被重新排了序。题目要求按结点里原来的顺序。"""
    return {
        "tree.weights.items()": "sorted(tree.weights.items())",
        "tree.children.items()": "sorted(tree.children.items())",
    }


@mistake(tree_to_dict, MINOR)
def weights_sorted() -> Edit:
    """weights 被重新排了序。题目要求按结点里原来的顺序。"""
    return {"tree.weights.items()": "sorted(tree.weights.items())"}


@mistake(tree_to_dict, MINOR)
def weights_saved_rounded() -> Edit:
    """权重被舍入了。所有的值都要保持原样。"""
    return {'"weight": weight': '"weight": round(weight, 2)'}


@mistake(tree_from_dict, MAJOR)
def children_left_as_dicts() -> Edit:
    """根结点是 Node 了，它的子结点却还是字典。子树也是一棵树（图 4.2），同样需要还原。"""
    return {'tree_from_dict(item["subtree"])': 'item["subtree"]'}


@mistake(tree_from_dict, MODERATE, family="weights_not_set")
def weights_not_restored() -> Edit:
    """weights 像是没有还原。§4.4.2 的概率和本课的属性重要性都要用到它。"""
    return {'in data["weights"]': "in []"}


@mistake(tree_from_dict, MODERATE)
def weights_left_as_list() -> Edit:
    """weights 还是题目格式里的那个列表。Node 的 weights 是 {类别: 权重} 的字典。"""
    return {'{item["class"]: item["weight"] for item in data["weights"]}': 'data["weights"]'}


@mistake(tree_from_dict, MODERATE)
def threshold_not_restored() -> Edit:
    """划分点像是没有还原。少了它，图 4.8 的密度结点就无法比较大小。"""
    return {'data["threshold"]': "None"}


@mistake(tree_from_dict, MINOR, family="threshold_truthiness")
def zero_threshold_restored_as_none() -> Edit:
    """划分点 0 被还原成了 None。式 (4.7) 的划分点可以是 0，而 if 把 0 和 None 都当作假。"""
    return {'data["threshold"]': 'data["threshold"] or None'}


@mistake(tree_from_dict, MINOR, family="inner_label_not_set")
def inner_labels_not_restored() -> Edit:
    """内部结点的 label 像是没有还原。图 4.4 没有画出它，但遇到没见过的取值时要靠它来预测。"""
    return {'data["label"]': 'None if data["children"] else data["label"]'}


@mistake(tree_from_dict, MODERATE, family="one_branch_only")
def first_child_only_restored() -> Edit:
    """每个结点像是只还原了第一个分支。对照图 4.8 数一数：return 是不是写在循环里面了？"""
    return {'in data["children"]': 'in data["children"][:1]'}


@mistake(tree_from_dict, MODERATE)
def fields_out_of_order() -> Edit:
    """attribute 和 threshold 像是放反了。按位置传参时，看看 Node 的参数顺序。"""
    return {
        'attribute=data["attribute"]': 'attribute=data["threshold"]',
        'threshold=data["threshold"]': 'threshold=data["attribute"]',
    }


@mistake(tree_from_dict, MAJOR)
def children_not_restored() -> Edit:
    """根结点下面没有接上子结点。Node 的 children 应当是 {分支: 子结点} 的字典。"""
    return {'in data["children"]': "in []"}


@mistake(tree_from_dict, MINOR)
def branches_restored_as_text() -> Edit:
    """整数的分支取值被转成了字符串。值要保持原样。"""
    return {'{item["branch"]:': '{str(item["branch"]):'}


@mistake(tree_from_dict, MINOR, family="weights_saved_as_integers")
def weights_restored_as_integers() -> Edit:
    """权重的小数部分被截掉了。结点里的权重不一定是整数。"""
    return {'item["weight"]': 'int(item["weight"])'}


@mistake(tree_from_dict, MODERATE)
def last_class_only_restored() -> Edit:
    """weights 里只剩下最后一个类别。字典是不是每一轮都被重建了？"""
    return {'in data["weights"]': 'in data["weights"][-1:]'}


@mistake(tree_from_dict, MODERATE)
def weights_restored_backwards() -> Edit:
    """weights 的键和值放反了。它是 {类别: 权重}。"""
    return {'item["class"]: item["weight"]': 'item["weight"]: item["class"]'}


@mistake(tree_from_dict, MINOR)
def input_emptied() -> Edit:
    """传进来的 data 被改动了，像是用 pop 取了值。它也许还要再用，只读不改。"""
    return {'data["children"]': 'data.pop("children")'}


@mistake(grow_with_queue, MODERATE)
def stack_for_queue() -> Edit:
    """名额像是先给了最后放进去的结点，这是栈。习题 4.8 要广度优先：先入队的先划分。"""
    return {"popleft()": "pop()"}


@mistake(grow_with_queue, MAJOR)
def depth_first_order() -> Edit:
    """名额像是先给了第一个分支的后代，这是图 4.2 的深度优先。习题 4.8 要一层分完，再分下一层。"""
    return {
        "queue.popleft()": "queue[0]\n        queue.popleft()\n        waiting = len(queue)",
        "queue.append((": "queue.insert(len(queue) - waiting, (",
    }


@mistake(grow_with_queue, MINOR)
def root_has_depth_one() -> Edit:
    """树像是比 max_depth 允许的浅了一层。习题 4.7 的深度，在本题里从根结点的 0 数起。"""
    return {"depth == max_depth": "max_depth is not None and depth + 1 >= max_depth"}


@mistake(grow_with_queue, MINOR)
def one_level_too_deep() -> Edit:
    """树像是比 max_depth 允许的深了一层。习题 4.7：深度已经等于上限的结点，就不能再划分了。"""
    return {"depth == max_depth": "depth - 1 == max_depth"}


@mistake(grow_with_queue, MINOR)
def depth_zero_taken_as_no_limit() -> Edit:
    """max_depth 是 0 时像是被当成了不限深度（习题 4.7）。不限写作 None，而 if 把 0 和 None 都当作假。"""
    return {"depth == max_depth": "max_depth and depth == max_depth"}


@mistake(grow_with_queue, MINOR)
def budget_checked_before_adding() -> Edit:
    """结点数超过了 max_nodes。像是只看了现在还有没有名额；习题 4.8 的上限，要把这次划分新添的结点也算上。"""
    return {OVER_BUDGET: "count >= max_nodes"}


@mistake(grow_with_queue, MINOR)
def budget_never_reached() -> Edit:
    """划分之后结点数正好等于 max_nodes 时，像是没有划分。习题 4.8 的上限是可以达到的。"""
    return {"> max_nodes": ">= max_nodes"}


@mistake(grow_with_queue, MINOR)
def root_not_counted() -> Edit:
    """结点数有时比 max_nodes 多一个。习题 4.8 数的是全部结点：根结点算进去了吗？"""
    return {"0)]), 1": "0)]), 0"}


@mistake(grow_with_queue, MINOR)
def empty_leaves_not_counted() -> Edit:
    """空分支像是没有占名额。图 4.2 第 12 行的叶结点也是结点，同样算在 max_nodes 里。"""
    return {"count + len(domains[best])": "count + X[best].nunique()", "+= len(domains[best])": "+= X[best].nunique()"}


@mistake(grow_with_queue, MINOR)
def stops_at_first_split_too_big() -> Edit:
    """一个结点的名额不够时，整个循环像是就结束了。队列里后面的结点也许分支更少，还放得下（习题 4.8，规则见题目）。"""
    return {"max_nodes:\n            continue": "max_nodes:\n            break"}


@mistake(grow_with_queue, MODERATE)
def stops_at_first_leaf() -> Edit:
    """一遇到叶结点，整棵树像是就停止生成了。图 4.2 的 return 只结束一个结点；换成循环以后，队列里还有别的结点在等。"""
    return {"X.columns):\n            continue": "X.columns):\n            break"}


@mistake(grow_with_queue, MODERATE, family="empty_branches_missing")
def queue_makes_no_empty_leaves() -> Edit:
    """没有样本的取值像是没有分支。图 4.2 第 12 行要为它建一个叶结点，全部取值在 domains 里。"""
    return {
        "count + len(domains[best])": "count + X[best].nunique()",
        "+= len(domains[best])": "+= X[best].nunique()",
        "node.children[value] = Node(node.label)": "pass",
    }


@mistake(grow_with_queue, MINOR, family="empty_leaf_label")
def empty_leaf_takes_root_label() -> Edit:
    """空分支的类别像是取自全部训练样本。图 4.2 第 12 行的 D 是它的父结点的样本。"""
    return {"Node(node.label)": "Node(root.label)"}


@mistake(grow_with_queue, MODERATE)
def queue_keeps_used_attribute() -> Edit:
    """用过的属性像是又交给了 choose。按图 4.2 第 14 行，排入队列的子结点只能从剩下的属性里挑。"""
    # The real mistake can loop for ever, which is reported as endless recursion is.
    return {
        "X.drop(columns=best)": "X",
        "best = choose": "if depth > 20:\n            raise RecursionError\n        best = choose",
    }


@mistake(grow_with_queue, MINOR)
def queue_splits_identical_rows() -> Edit:
    """样本在剩下的属性上取值完全相同时，像是还在划分。看看图 4.2 第 5 行的后半句。"""
    return {"all(X[name].nunique() == 1 for name in X.columns)": "X.columns.empty"}


@mistake(grow_with_queue, MINOR)
def branches_queued_in_data_order() -> Edit:
    """子结点像是按取值在数据里出现的先后入队的。名额有限时（习题 4.8）顺序会改变结果，题目规定按 domains 的顺序。"""
    return {"for value in domains[best]": "for value in dict.fromkeys([*X[best], *domains[best]])"}


@mistake(grow_with_queue, TRIVIAL, named=False)
def queue_never_splits() -> Edit:
    return {"depth == max_depth": "True"}


@mistake(grow_with_queue, MAJOR)
def node_limit_ignored() -> Edit:
    """结点数的上限像是没有起作用。划分之前，要看名额放不放得下全部分支。"""
    return {OVER_BUDGET: "False"}


@mistake(grow_with_queue, MODERATE)
def node_count_not_updated() -> Edit:
    """只有名额连一次划分都放不下时，上限才起作用。每次划分以后，结点数更新了吗？"""
    return {"count += len(domains[best])": "pass"}


@mistake(grow_with_queue, MODERATE)
def one_node_counted_per_split() -> Edit:
    """每次划分像是只算了一个结点。新添了几个子结点，就要加几。"""
    return {"count += len(domains[best])": "count += 1"}


@mistake(grow_with_queue, MODERATE)
def depth_limit_ignored() -> Edit:
    """max_depth 大于 0 时限制不住。子结点入队时，深度加 1 了吗？"""
    return {"depth + 1": "depth"}


@mistake(grow_with_queue, MAJOR)
def children_never_queued() -> Edit:
    """最多只划分了一层。有样本的子结点要排入队列。"""
    return {"queue.append(": "("}
