from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.pruning.answers import accuracy, post_prune, pre_prune, try_split

NO_BETTER = "after <= before"
KEEP_OR_CUT = "max([tree, leaf], key=lambda node: accuracy(node, X_val, y_val))"


@mistake(accuracy, MODERATE)
def hits_for_share() -> Edit:
    """返回的像是判对的个数。§4.3 的精度是比例：图 4.5 判对了 7 个中的 3 个，精度是 0.429。"""
    return {" / len(hits)": ""}


@mistake(accuracy, MINOR)
def percentage() -> Edit:
    """返回的像是百分数。书上写的 42.9%，在这里是 0.429。"""
    return {"sum(hits)": "100 * sum(hits)"}


@mistake(accuracy, MODERATE)
def error_rate() -> Edit:
    """返回的是判错的比例，也就是错误率。§4.3 比较的是精度，即判对的比例。"""
    return {"== label": "!= label"}


@mistake(accuracy, MINOR, family="no_validation_rows")
def no_rows_divides_by_zero() -> Edit:
    """没有样本时除以了 0。剪枝时常有分不到验证样本的结点，本课约定这时精度是 0。"""
    return {" if hits else 0.0": ""}


@mistake(accuracy, MINOR)
def no_rows_count_as_perfect() -> Edit:
    """没有样本时返回了 1。本课约定这时精度是 0。"""
    return {"0.0": "1.0"}


@mistake(accuracy, MINOR)
def mean_of_nothing() -> Edit:
    """没有样本时得到了 NaN，很可能是对空的序列求了平均。本课约定这时精度是 0。"""
    return {"0.0": "float('nan')"}


@mistake(accuracy, MODERATE)
def position_used_as_index() -> Edit:
    """行号不从 0 开始时就出错了，像是把“第几个”当成了行号。§4.3 要在验证集的子集上算精度，而子集保留着原来的行号。"""
    return {"zip(X.iterrows(), y,": "zip(X.iterrows(), [y[i] for i in range(len(y))],"}


@mistake(accuracy, MODERATE)
def index_used_as_position() -> Edit:
    """行号不从 0 开始时就出错了，像是把行号当成了“第几个”。iterrows 给出的是原来的行号，而 iloc 和列表要的是位置。"""
    return {"zip(X.iterrows(), y,": "zip(X.iterrows(), [y.iloc[i] for i in X.index],"}


@mistake(accuracy, MODERATE)
def divided_by_book_size() -> Edit:
    """分母像是写死成了表 4.2 验证集的 7。精度的分母是这一次传进来的样本数。"""
    return {"/ len(hits)": "/ 7"}


@mistake(accuracy, TRIVIAL)
def root_label_for_prediction() -> Edit:
    """每个样本像是都被判成了根结点的 label。图 4.5 的精度，要让每个样本沿着分支走下去再算。"""
    return {"predict(tree, row)": "tree.label"}


@mistake(accuracy, MODERATE)
def divided_by_column_count() -> Edit:
    """分母像是列数。精度的分母是样本数，也就是行数。"""
    return {"/ len(hits)": "/ X.shape[1]"}


@mistake(accuracy, MODERATE)
def first_row_only() -> Edit:
    """像是只看了第一个样本。return 是不是写在循环里面了？"""
    return {"sum(hits)": "sum(hits[:1])"}


@mistake(accuracy, MODERATE)
def hits_not_accumulated() -> Edit:
    """判对的个数最多只数到 1。计数的那一行是在累加，还是在赋值？"""
    return {"sum(hits)": "any(hits)"}


@mistake(accuracy, MODERATE)
def last_row_skipped() -> Edit:
    """最后一个样本没有被数到。range 本来就不含终点，不用再减 1。"""
    return {"sum(hits)": "sum(hits[:-1])"}


@mistake(accuracy, MAJOR)
def good_predictions_counted() -> Edit:
    """数的像是被判成“是”的样本。精度数的是预测和真实标记相同的样本。"""
    return {"== label": "== '是'"}


@mistake(accuracy, MAJOR)
def only_good_hits_counted() -> Edit:
    """像是只数了判对的好瓜。任何类别，只要预测和标记相同就算判对。"""
    return {"== label": "== label == '是'"}


@mistake(accuracy, MINOR)
def no_rows_give_none() -> Edit:
    """没有样本时返回了 None。本课约定这时精度是 0。"""
    return {"0.0": "None"}


@mistake(accuracy, MODERATE)
def compared_with_first_label() -> Edit:
    """每个预测像是都在和第一个标记比。数位置的那个变量增加了吗？"""
    return {"== label": "== y.iloc[0]"}


@mistake(accuracy, MODERATE)
def denominator_smoothed() -> Edit:
    """分母比样本数多了 1。没有样本的情形要单独判断，别的时候不能改分母。"""
    return {"/ len(hits)": "/ (len(hits) + 1)"}


@mistake(accuracy, MODERATE)
def last_row_only() -> Edit:
    """像是只有最后一个样本算数。计数的变量是不是每一轮都被清零或覆盖了？"""
    return {"sum(hits)": "hits[-1]"}


@mistake(try_split, MAJOR)
def trial_leaves_take_parent_label() -> Edit:
    """两个数总是一样，都是划分前的精度。叶结点是不是都用了父结点的类别？图 4.6 的每个叶结点各看各的训练样本。"""
    return {"accuracy(stump,": "accuracy(leaf,"}


@mistake(try_split, MODERATE)
def stump_scored_twice() -> Edit:
    """两个数总是一样，都是划分后的精度。图 4.6 的“划分前”是一个没有 children 的结点：两次算的是不是同一棵树？"""
    return {"accuracy(leaf,": "accuracy(stump,"}


@mistake(try_split, MINOR)
def before_and_after_swapped() -> Edit:
    """〔两个数都对，〕顺序反了。和图 4.6 的标注一样，划分前的精度在前，划分后的在后。"""
    return {"return ": "return (", "(stump, X_val, y_val)": "(stump, X_val, y_val))[::-1]"}


@mistake(try_split, MAJOR, family="scored_on_training")
def trial_scored_on_training_rows() -> Edit:
    """精度像是在训练样本上算的。图 4.6 标的是验证集精度。"""
    return {"leaf, X_val, y_val": "leaf, X, y", "stump, X_val, y_val": "stump, X, y"}


@mistake(try_split, MODERATE, family="labels_from_validation")
def leaf_learnt_from_validation_rows() -> Edit:
    """“划分前”的叶结点像是取了验证样本的多数类。§4.3.1 中结点的类别由训练样本决定，验证集只用来评估。"""
    return {"majority(y)": "majority(y_val if len(y_val) else y)"}


@mistake(try_split, MODERATE, family="labels_from_validation")
def stump_learnt_from_validation_rows() -> Edit:
    """“划分后”的各个叶结点像是取了验证样本的多数类。图 4.6 中它们的类别由训练样本决定，验证集只用来评估。"""
    return {
        "split_once(X, y, domains, attribute)": "split_once(X_val, y_val, domains, attribute) if len(y_val) else leaf"
    }


@mistake(try_split, MINOR)
def empty_branch_counts_as_wrong() -> Edit:
    """走进空分支的验证样本像是一律算错了。按图 4.2，空分支沿用父结点的类别，也可能判对。"""
    return {
        "    return": "    for child in stump.children.values():\n"
        "        child.label = child.label if child.weights else None\n    return"
    }


@mistake(try_split, MODERATE)
def branch_accuracies_averaged() -> Edit:
    """“划分后”像是各分支精度的简单平均。图 4.6 的 71.4% 是判对的总数 5 除以验证样本的总数 7。"""
    return {
        "    return": "    each = [accuracy(stump, p, y_val[p.index]) for _, p in X_val.groupby(attribute)] or [0]\n"
        "    return",
        "accuracy(stump, X_val, y_val)": "sum(each) / len(each)",
    }


@mistake(try_split, MODERATE, family="hits_for_share")
def hit_counts_returned() -> Edit:
    """返回的像是判对的个数。两个数都要除以验证样本的个数。"""
    return {
        "accuracy(leaf, X_val, y_val)": "len(y_val) * accuracy(leaf, X_val, y_val)",
        "accuracy(stump,": "len(y_val) * accuracy(stump,",
    }


@mistake(try_split, MODERATE)
def divided_by_training_size() -> Edit:
    """分母像是训练样本的个数。验证集精度的分母是验证样本的个数。"""
    return {
        "accuracy(leaf, X_val, y_val)": "len(y_val) / len(y) * accuracy(leaf, X_val, y_val)",
        "accuracy(stump,": "len(y_val) / len(y) * accuracy(stump,",
    }


@mistake(try_split, MODERATE, family="scored_on_training")
def before_scored_on_training() -> Edit:
    """“划分前”的精度像是在训练样本上算的。两个数都是验证集精度。"""
    return {"leaf, X_val, y_val": "leaf, X, y"}


@mistake(try_split, MODERATE, family="scored_on_training")
def after_scored_on_training() -> Edit:
    """“划分后”的精度像是在训练样本上算的。两个数都是验证集精度。"""
    return {"stump, X_val, y_val": "stump, X, y"}


@mistake(try_split, MINOR, family="no_validation_rows")
def trial_crashes_without_validation_rows() -> Edit:
    """没有验证样本时除以了 0。本课约定这时精度是 0。"""
    return {"    leaf =": "    1 / len(y_val)\n    leaf ="}


@mistake(try_split, MINOR)
def trial_crashes_on_empty_branch() -> Edit:
    """有的分支没有训练样本时出错了，像是对空的子集求了多数类。这样的分支沿用父结点的类别。"""
    return {"    leaf =": "    [majority(y[X[attribute] == v]) for v in domains[attribute]]\n    leaf ="}


@mistake(try_split, MODERATE)
def empty_branch_rows_left_out() -> Edit:
    """“划分后”像是各分支精度的简单平均，而且跳过了没有训练样本的分支。应当是判对的总数除以验证样本的总数。"""
    return {
        "    return": "    each = [accuracy(stump, p, y_val[p.index]) for v, p in X_val.groupby(attribute) if v in"
        " set(X[attribute])]\n    return",
        "accuracy(stump, X_val, y_val)": "sum(each) / (len(each) or 1)",
    }


@mistake(try_split, MAJOR)
def decision_returned() -> Edit:
    """返回的是该不该划分。这道题要的是划分前、划分后的两个精度。"""
    return {"y_val), accuracy": "y_val) < accuracy"}


@mistake(try_split, MODERATE)
def leaf_always_good() -> Edit:
    """“划分前”的叶结点像是固定判“是”。它的类别是训练样本的多数类。"""
    return {"majority(y)": "'是'"}


@mistake(pre_prune, MODERATE)
def splits_when_worse() -> Edit:
    """比较的方向像是反了：精度下降才划分。图 4.6 的结点 ① 被划分，是因为精度从 42.9% 升到了 71.4%。"""
    return {"<=": ">="}


@mistake(pre_prune, MODERATE)
def stops_when_better() -> Edit:
    """比较的方向像是反了：精度提高时停下，不提高反而划分。对照图 4.6 的结点 ①，再看看哪种情形该返回叶结点。"""
    return {"<=": ">"}


@mistake(pre_prune, MODERATE)
def splits_on_a_tie() -> Edit:
    """划分前后精度相等时，你仍然划分了。图 4.6 的结点 ③ 就是这种情形：预剪枝要求精度严格提高。"""
    return {"<=": "<"}


@mistake(pre_prune, MINOR)
def splits_on_a_tie_with_rows() -> Edit:
    """〔没有验证样本的结点处理对了，但〕有验证样本而精度持平时，你仍然划分了。看看图 4.6 的结点 ③。"""
    return {NO_BETTER: f"y_val.empty or {NO_BETTER.replace('<=', '<')}"}


@mistake(pre_prune, MAJOR)
def only_root_tested() -> Edit:
    """只有根结点经过了验证集的检验，子树都没有剪枝。图 4.6 的 ②、③ 也要检验：递归调用的是不是不剪枝的那个函数？"""
    return {
        NO_BETTER: f"y_val.name != 'below' and {NO_BETTER}",
        "y_val[held]": "y_val[held].rename('below')",
    }


@mistake(pre_prune, TRIVIAL)
def never_splits() -> Edit:
    """一次也没有划分。试分出的叶结点是不是都用了父结点的类别，或者比较的是同一棵树？图 4.6 的 ① 划分后应升到 71.4%。"""
    return {NO_BETTER: "before <= before"}


@mistake(pre_prune, MAJOR)
def never_goes_below_root() -> Edit:
    """最多只划分了一层。§4.3.1 对每个子结点还要再问一遍“划分吗”：递归了吗？递归的结果接回 children 了吗？"""
    return {"    for value": "    return split_once(X, y, domains, attribute)\n    for value"}


@mistake(pre_prune, MINOR, family="no_validation_rows")
def growth_crashes_without_validation_rows() -> Edit:
    """某个结点分不到验证样本时，除以了 0。这时划分不可能提高精度，按 §4.3.1 它是叶结点。"""
    return {NO_BETTER: f"1 / len(y_val) and {NO_BETTER}"}


@mistake(pre_prune, MINOR)
def grows_without_validation_rows() -> Edit:
    """分不到验证样本的结点被继续划分了。§4.3.1 要求划分能提高精度；没有验证样本，就谈不上提高。"""
    return {NO_BETTER: f"len(y_val) and {NO_BETTER}"}


@mistake(pre_prune, MODERATE, family="validation_not_split")
def growth_judged_on_all_validation_rows() -> Edit:
    """下层结点像是用了整个验证集。图 4.6 的结点 ② 只管脐部凹陷的瓜，验证样本也要跟着分支往下分。"""
    return {"X_val[held], y_val[held]": "X_val, y_val"}


@mistake(pre_prune, MAJOR, family="scored_on_training")
def growth_judged_on_training_rows() -> Edit:
    """精度像是在训练样本上算的，而划分从不会让训练精度下降。§4.3.1 比较的是验证集精度。"""
    return {"attribute, X_val, y_val)": "attribute, X, y)"}


@mistake(pre_prune, MODERATE)
def half_built_stump_judged() -> Edit:
    """像是分支还没加全就比较了精度。图 4.6 的“划分后”是所有分支合起来的精度：比较是不是写在循环里面了？"""
    return {
        "    before, after =": "    import itertools\n"
        "    halves = [{attribute: part} for part in itertools.accumulate([v] for v in domains[attribute])]\n"
        "    before, after =",
        "try_split(X, y, domains, attribute, X_val, y_val)": "min("
        "try_split(X, y, half, attribute, X_val, y_val) for half in halves)",
    }


@mistake(pre_prune, MAJOR)
def judged_after_growing() -> Edit:
    """像是先递归长出子树，再比较精度，这就成了 §4.3.2 的后剪枝。预剪枝只往下试一层，不提高就不再往下看。"""
    return {
        f"    if {NO_BETTER}:\n        return node\n": "",
        "node.label)\n    return node": "node.label)\n"
        "    return node if accuracy(node, X_val, y_val) > before else Node(node.label, node.weights)",
    }


@mistake(pre_prune, MODERATE, family="labels_from_validation")
def baseline_from_validation_majority() -> Edit:
    """“划分前”的精度像是按验证样本的多数类算的。§4.3.1 中叶结点的类别由训练样本决定，验证集只用来评估。"""
    return {"<= before": "<= max(Counter(y_val).values(), default=0) / (len(y_val) or 1)"}


@mistake(pre_prune, MINOR, family="empty_branches_missing")
def empty_branch_left_out() -> Edit:
    """没有训练样本的取值少了分支。和图 4.2 一样，domains 里的每个取值都要有一个分支。"""
    return {"node.children[value] = Node(label=node.label)": "pass"}


@mistake(pre_prune, MODERATE)
def recurses_into_empty_branch() -> Edit:
    """遇到没有训练样本的分支就出错了，像是对它也做了递归。按图 4.2，空分支直接是叶结点。"""
    return {"if rows.any():": "if True:"}


@mistake(pre_prune, MINOR)
def no_stop_when_attributes_run_out() -> Edit:
    """属性用完以后，像是还在挑划分属性。图 4.2 的停止条件在预剪枝里仍然有效。"""
    return {" or all(X[name].nunique() == 1 for name in X.columns)": ""}


@mistake(pre_prune, MODERATE, family="attribute_not_set")
def split_attribute_not_recorded() -> Edit:
    """〔分支都对了，但〕内部结点没有记下划分属性。图 4.6 的每个内部结点都写着它考察的属性，预测时要靠它来选分支。"""
    return {"node.attribute, rest = attribute, X.drop": "rest = X.drop"}


@mistake(pre_prune, MODERATE)
def choose_ignored() -> Edit:
    """划分属性总是剩下的第一列。图 4.2 第 8 行的“最优划分属性”，要调用传进来的 choose。"""
    return {"choose(X, y)": "X.columns[0]"}


@mistake(pre_prune, TRIVIAL)
def never_prunes() -> Edit:
    """一次也没有剪枝，得到的是完整的树。§4.3.1 要在每次划分之前，先比较验证集精度。"""
    return {NO_BETTER: "False"}


@mistake(pre_prune, MODERATE, family="filtered_in_loop")
def validation_filtered_cumulatively() -> Edit:
    """第一个分支之后，别的分支都分不到验证样本。X_val 和 y_val 是不是在循环里被筛选的结果覆盖了？"""
    return {"X_val[attribute] == value": "(X_val[attribute] == value) & (value == domains[attribute][0])"}


@mistake(pre_prune, MODERATE, family="scored_on_training")
def training_rows_passed_as_validation() -> Edit:
    """根结点以下，像是把训练样本当作验证样本传了下去。递归时两份样本要各分各的。"""
    return {"X_val[held], y_val[held]": "X[rows], y[rows]"}


@mistake(pre_prune, MODERATE)
def empty_validation_branch_loses_samples() -> Edit:
    """没有验证样本的分支被当成了空分支。空不空看的是训练样本；有训练样本，就要用它们定 label 和 weights。"""
    return {"if rows.any():": "if rows.any() and held.any():"}


@mistake(pre_prune, MODERATE)
def stump_kept_when_rejected() -> Edit:
    """精度没有提高时，试分出的分支还留在结点上。这时它应该是叶结点。"""
    return {f"{NO_BETTER}:\n        return node": f"{NO_BETTER}:\n        return split_once(X, y, domains, attribute)"}


@mistake(pre_prune, MODERATE)
def growth_stops_at_one_constant_column() -> Edit:
    """像是只要有一列取值相同就停下了。图 4.2 第 5 行要求每一列都相同。"""
    return {"or all(": "or X.shape[1] == 0 or any("}


@mistake(pre_prune, MODERATE)
def growth_returns_after_empty_branch() -> Edit:
    """空分支后面的分支都丢了。图 4.2 第 12 行的 return 只表示这个分支到此为止。"""
    return {"Node(label=node.label)": "Node(label=node.label)\n            break"}


@mistake(pre_prune, MODERATE)
def choose_given_validation_rows() -> Edit:
    """划分属性像是用验证样本选的。交给 choose 的应当是当前结点的训练样本。"""
    return {"choose(X, y)": "choose(X_val[X.columns], y_val)"}


@mistake(post_prune, MODERATE)
def worse_tree_kept() -> Edit:
    """比较的方向像是反了：留下的总是精度较低的那个。图 4.5 的结点 ⑥ 被剪掉，是因为剪后精度更高。"""
    return {"max(": "min("}


@mistake(post_prune, MODERATE)
def only_above_leaves() -> Edit:
    """像是只考察了子结点全是叶结点的结点。§4.3.2 考察每一个内部结点：⑤ 保留之后，③ 和 ① 也试过。"""
    return {
        "    leaf =": "    if not all(child.is_leaf for child in tree.children.values()):\n"
        "        return tree\n    leaf ="
    }


@mistake(post_prune, MAJOR)
def only_lowest_layer() -> Edit:
    """像是只考察了原树最底层的内部结点。§4.3.2 要一路往上，直到根结点。"""
    return {
        "    for value": "    lowest = all(child.is_leaf for child in tree.children.values())\n    for value",
        "[tree, leaf]": "[tree, leaf] if lowest else [tree]",
    }


@mistake(post_prune, MODERATE)
def judged_inside_branch_loop() -> Edit:
    """像是有的分支还没剪完，就决定了父结点的去留。§4.3.2 要先处理完所有子结点：比较是不是写在循环里面了？"""
    return {
        "    leaf =": "        leaf =",
        f"    return {KEEP_OR_CUT}": f"        if {KEEP_OR_CUT} is leaf:\n            return leaf\n    return tree",
    }


@mistake(post_prune, MODERATE)
def top_down() -> Edit:
    """和叶结点比较的，像是还没剪过的子树。§4.3.2 是自底向上的：先剪完下面，再算这棵子树的精度。"""
    return {
        "    for value": "    leaf = Node(tree.label, tree.weights)\n"
        f"    if {KEEP_OR_CUT} is leaf:\n        return leaf\n    for value",
        f"return {KEEP_OR_CUT}": "return tree",
    }


@mistake(post_prune, MODERATE, family="validation_not_split")
def cut_judged_on_all_validation_rows() -> Edit:
    """下层的子树像是被拿去预测整个验证集了。图 4.5 的结点 ⑥ 只管走到它那里的 8 号和 9 号瓜。"""
    return {"X_val[held], y_val[held]": "X_val, y_val"}


@mistake(post_prune, TRIVIAL)
def nothing_cut() -> Edit:
    """该剪的结点一个也没剪。是不是按训练样本（weights）判断的，或者返回了原来的树？§4.3.2 看的是验证集精度。"""
    return {
        "accuracy(node, X_val, y_val)": "sum(n.weights.get(n.label, 0) for _, n in node.walk() if n.is_leaf)",
        "key=lambda node: ": "key=lambda node: (node is tree) + ",
    }


@mistake(post_prune, MODERATE)
def pruned_child_dropped() -> Edit:
    """根以下的结点都没有剪，比如图 4.5 的 ⑥。递归了吗？递归返回的子树接回 children 了吗？"""
    return {"tree.children[value] = post_prune(child, X_val[held], y_val[held])": "pass"}


@mistake(post_prune, MINOR)
def root_never_cut() -> Edit:
    """〔别的结点都对，只有〕根结点该剪时没剪。§4.3.2 最后也考察了结点 ①，整棵树可以只剩一个叶结点。"""
    return {
        "y_val[held]": "y_val[held].rename('below')",
        "[tree, leaf]": "[tree, leaf] if y_val.name == 'below' else [tree]",
    }


@mistake(post_prune, MINOR, family="no_validation_rows")
def cut_crashes_without_validation_rows() -> Edit:
    """某个结点分不到验证样本时，除以了 0。这时剪不剪都不影响精度，按 §4.3.2 里持平的情形处理就行。"""
    return {"    leaf =": "    1 / len(y_val)\n    leaf ="}


@mistake(post_prune, MODERATE, family="labels_from_validation")
def leaf_labelled_by_validation_rows() -> Edit:
    """新叶结点的类别像是取自验证样本。§4.3.2 用的是训练样本的多数类，它已经存在结点的 label 里。"""
    return {"label=tree.label": "label=Counter(y_val).most_common(1)[0][0] if len(y_val) else tree.label"}


@mistake(post_prune, MINOR, family="weights_not_set")
def leaf_loses_weights() -> Edit:
    """〔剪的位置对了，但〕新叶结点丢了 weights。图 4.7 里，落到这个结点的训练样本并没有变。"""
    return {", weights=tree.weights": ""}


@mistake(post_prune, TRIVIAL, named=False)
def root_always_cut() -> Edit:
    return "return Node(tree.label, tree.weights)"


@mistake(post_prune, MODERATE)
def first_child_only_pruned() -> Edit:
    """像是只处理了第一个分支。每个子结点都要递归：return 是不是写在循环里面了？"""
    return {"tree.children.items()": "list(tree.children.items())[:1]"}


@mistake(post_prune, MODERATE, family="labels_from_validation")
def leaf_scored_by_validation_majority() -> Edit:
    """叶结点的精度像是按验证样本的多数类算的。叶结点的类别是结点原有的 label，验证集只用来评估。"""
    return {
        "lambda node: accuracy(node,": "lambda node: accuracy(Node(majority(y_val)) if node is leaf and len(y_val)"
        " else node,"
    }
