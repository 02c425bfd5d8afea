from helpers.exercise import MAJOR, MINOR, MODERATE, TRIVIAL, Edit, mistake
from helpers.lessons.experiments.answers import (
    confusion_matrix,
    cross_predict,
    friedman,
    leave_one_out,
    mcnemar,
    mean_ranks,
    stratified_folds,
)

DISCRETISED = "    X = X.apply(lambda x: (x > x.median()).astype(int) if x.dtype.kind == 'f' else x)\n"


@mistake(confusion_matrix, MODERATE)
def rows_and_columns_swapped() -> Edit:
    """行和列像是反了。和表 2.1 一样，一行是一个真实类别，一列是一个预测结果。"""
    return {"pairs[truth, guess]": "pairs[guess, truth]"}


@mistake(confusion_matrix, MODERATE)
def classes_sorted() -> Edit:
    """类别像是被重新排了序。表 2.1 的行和列，在这道题里都要照 classes 给出的顺序排。"""
    return {"guess in classes": "guess in sorted(classes)", "truth in classes": "truth in sorted(classes)"}


@mistake(confusion_matrix, MODERATE)
def classes_taken_from_labels() -> Edit:
    """类别像是从 y 里找的。表 2.1 有哪些行和列、按什么顺序，要看 classes，其中可能有 y 里没有的类别。"""
    return {"    return": "    classes = y.unique()\n    return"}


@mistake(confusion_matrix, MODERATE)
def absent_classes_dropped() -> Edit:
    """没有出现过的类别，像是少了一行或一列。表 2.1 是方阵，classes 里的每一类都要有，没有样本就填 0。"""
    return {
        "in classes] for": "in classes if guess in set(predicted)] for",
        "truth in classes": "truth in classes if truth in set(y)",
    }


@mistake(confusion_matrix, MODERATE)
def one_row_shared() -> Edit:
    """每一行都一样，都是各列的总数。表 2.1 的各行很可能是同一个列表：用乘号复制列表，并不会得到新的列表。"""
    return {"pairs[truth, guess]": "list(predicted).count(guess)"}


@mistake(confusion_matrix, MODERATE)
def cells_set_to_one() -> Edit:
    """每一格最多只数到 1。表 2.1 的格子里是样本数：是不是把累加写成了赋值？"""
    return {"pairs[truth, guess]": "int(pairs[truth, guess] > 0)"}


@mistake(confusion_matrix, MODERATE)
def shares_for_counts() -> Edit:
    """返回的像是比例。表 2.1 的格子里是样本数，全部加起来等于样本总数。"""
    return {"pairs[truth, guess]": "pairs[truth, guess] / len(y)"}


@mistake(confusion_matrix, MAJOR)
def only_diagonal_counted() -> Edit:
    """只有对角线上有数。表 2.1 里判错的样本也要数进各自的格子。"""
    return {"pairs[truth, guess]": "pairs[truth, guess] * (truth == guess)"}


@mistake(confusion_matrix, MODERATE)
def counts_accumulate() -> Edit:
    """格子里的数越来越大，像是计数没有清零。每一格都要从 0 数起。"""
    return {
        "pairs[truth, guess]": "sum(pairs[t, g] for t in classes for g in classes if (classes.index(t),"
        " classes.index(g)) <= (classes.index(truth), classes.index(guess)))"
    }


@mistake(confusion_matrix, MODERATE)
def counts_accumulate_in_row() -> Edit:
    """一行里的数越来越大，像是计数只在换行时才清零。每一格都要从 0 数起。"""
    return {"pairs[truth, guess]": "sum(pairs[truth, g] for g in classes[: classes.index(guess) + 1])"}


@mistake(confusion_matrix, MAJOR)
def all_pairs_counted() -> Edit:
    """像是把每个真实标记和每个预测都配了一次对。同一个样本的标记和预测才是一对。"""
    return {"pairs[truth, guess]": "list(y).count(truth) * list(predicted).count(guess)"}


@mistake(confusion_matrix, MODERATE)
def classes_from_the_data_sorted() -> Edit:
    """行和列像是用了数据里出现过的类别，还排了序。有哪些行和列、按什么顺序，都要看 classes。"""
    return {"    return": "    classes = sorted({*y, *predicted})\n    return"}


@mistake(confusion_matrix, MODERATE)
def crosstab_not_reindexed() -> Edit:
    """行和列像是直接用了 crosstab 的结果：类别被排了序，没出现的也少了。要按 classes 重排并补 0。"""
    return {"guess in classes": "guess in sorted(set(predicted))", "truth in classes": "truth in sorted(set(y))"}


@mistake(confusion_matrix, MODERATE)
def last_sample_skipped() -> Edit:
    """最后一个样本没有被数到。range 本来就不含终点，不用再减 1。"""
    return {"zip(y, predicted,": "zip(y[:-1], predicted[:-1],"}


@mistake(confusion_matrix, MODERATE)
def rows_normalised() -> Edit:
    """每一行像是除以了这一行的总数。表 2.1 的格子里是样本数。"""
    return {"pairs[truth, guess]": "pairs[truth, guess] / (list(y).count(truth) or 1)"}


@mistake(confusion_matrix, MODERATE)
def matrix_flattened() -> Edit:
    """返回的是一维的列表。表 2.1 每个真实类别是一行，要返回列表的列表。"""
    return {
        "[[pairs[truth, guess] for guess in classes] for truth in classes]": "[pairs[truth, guess] for truth in"
        " classes for guess in classes]"
    }


@mistake(leave_one_out, MAJOR)
def held_out_row_trained_on() -> Edit:
    """被预测的样本也在训练集里，精度会被高估。§2.2.2 的留一法，每一轮都要先把它拿出去，再重新训练。"""
    return {" if j != i": ""}


@mistake(leave_one_out, MAJOR)
def only_earlier_rows_trained_on() -> Edit:
    """训练集里只有排在前面的样本。§2.2.2 的留一法只留出一个，排在它后面的也要参加训练。"""
    return {"j != i": "j < i"}


@mistake(leave_one_out, MODERATE)
def rows_never_put_back() -> Edit:
    """训练集越来越小，拿出去的样本像是没有放回来。§2.2.2 的留一法，每一轮都从完整的数据里留出一个。"""
    return {"j != i": "j > i"}


@mistake(leave_one_out, MODERATE)
def labels_out_of_step() -> Edit:
    """训练样本和标记对不上号了。§2.2.2 留出一个样本时，X 和 y 要去掉同一行。"""
    return {"y.iloc[others]": "y.iloc[:-1]"}


@mistake(leave_one_out, MINOR)
def twins_left_out_too() -> Edit:
    """和被留出的样本取值相同的样本，像是也被去掉了。§2.2.2 的留一法每轮只留一个，要按位置去掉，不能按取值。"""
    return {"j != i": "list(X.iloc[j]) != list(X.iloc[i])"}


@mistake(leave_one_out, MINOR)
def predictions_left_in_lists() -> Edit:
    """每个预测外面多包了一层列表。learn 总是返回列表，而 §2.2.2 的留一法每轮只有一个测试样本，要把它的预测取出来。"""
    return {")[0])": "))"}


@mistake(leave_one_out, MODERATE)
def last_row_never_tested() -> Edit:
    """少了最后一个样本的预测。§2.2.2 的留一法，有几个样本就做几轮。"""
    return {"for i in range(len(y))": "for i in range(len(y) - 1)"}


@mistake(leave_one_out)
def thresholds_fitted_before_leaving_out() -> Edit:
    """连续属性像是先在全部样本上离散化了。式 (4.7) 的划分点不能看测试样本，请把原始取值交给 learn。"""
    return {"    predicted = []": DISCRETISED + "    predicted = []"}


@mistake(leave_one_out, named=False)
def series_for_test_table() -> Edit:
    """The witness itself says that it needs a table."""
    return {"X.iloc[[i]]": "X.iloc[i]"}


@mistake(leave_one_out, MODERATE)
def first_row_never_tested() -> Edit:
    """少了第一个样本的预测。位置是从 0 数起的。"""
    return {"for i in range(len(y))": "for i in range(1, len(y))"}


@mistake(leave_one_out, MODERATE)
def only_first_round() -> Edit:
    """只有第一轮的预测。return 是不是写在循环里面了？"""
    return {"    return predicted": "    return max([predicted[:1], predicted[0]], key=lambda variant: 0)"}


@mistake(leave_one_out, MODERATE)
def only_last_round() -> Edit:
    """只有最后一轮的预测。结果是在循环里追加的，还是被盖掉了？"""
    return {"    return predicted": "    return max([predicted[-1:], predicted[-1]], key=lambda variant: 0)"}


@mistake(leave_one_out, MODERATE)
def next_row_left_out_too() -> Edit:
    """被留出的样本后面那一个也没有参加训练。看看切片的起点。"""
    return {"j != i": "j not in (i, i + 1)"}


@mistake(leave_one_out, MAJOR)
def training_and_test_swapped() -> Edit:
    """像是只用留出的那个样本训练，去预测别的样本。留一法正好相反。"""
    return {"X.iloc[others], y.iloc[others], X.iloc[[i]]": "X.iloc[[i]], y.iloc[[i]], X.iloc[others]"}


@mistake(leave_one_out, MODERATE)
def whole_table_tested() -> Edit:
    """每一轮测试的都不是留出的那个样本，而是表里的第一个。交给 learn 的 X_test 应当只有留出的那一行。"""
    return {"X.iloc[[i]]": "X"}


@mistake(stratified_folds)
def remainder_never_dealt() -> Edit:
    """样本数不是 k 的倍数时，余下的样本像是没有分到折，永远不会被测试。§2.2.2 要求每个样本恰好属于一折。"""
    return {"enumerate(queue)": "enumerate(queue[: len(y) // k * k])", "in range(len(y))": "in sorted(fold_of)"}


@mistake(stratified_folds, TRIVIAL)
def contiguous_folds() -> Edit:
    """像是把样本按原来的顺序切成了 k 段。表 4.1 的好瓜都在前面，这样会切出只有一类的折；§2.2.2 要求分层。"""
    return "return [f for f in range(k) for _ in range(len(y) // k + (f < len(y) % k))]"


@mistake(stratified_folds, TRIVIAL)
def contiguous_folds_rounded_down() -> Edit:
    """像是按原来的顺序切成了一样长的 k 段，余下的样本被丢掉了。§2.2.2 要求每个样本都属于一折，而且各折要分层。"""
    return "return [f for f in range(k) for _ in range(len(y) // k)]"


@mistake(stratified_folds, MAJOR)
def queue_cut_into_blocks() -> Edit:
    """像是按类别排列之后切成了 k 段，同一类都挤在一起。§2.2.2 的分层要让每折都分到各类，所以要逐个轮流分配。"""
    return {"place % k": "place * k // len(y)"}


@mistake(stratified_folds, MODERATE)
def dealing_restarts_for_each_class() -> Edit:
    """每换一类，像是又从第 0 折开始分配，靠前的折会偏大。§2.2.2 要求各折大小相近，所以要接着上一类继续分配。"""
    return {"place % k": "list(y)[:i].count(y[i]) % k"}


@mistake(stratified_folds, MINOR)
def classes_dealt_in_sorted_order() -> Edit:
    """类别像是按名字或数值排的序（groupby 和 np.unique 默认如此）。§2.2.2 的分层，本题规定按首次出现的先后。"""
    return {"y.unique()": "sorted(y.unique())"}


@mistake(stratified_folds, MINOR)
def classes_dealt_by_size() -> Edit:
    """类别像是按样本数从多到少排的（value_counts 默认如此）。§2.2.2 的分层，本题规定按首次出现的先后。"""
    return {"y.unique()": "dict(Counter(y).most_common())"}


@mistake(stratified_folds, MINOR)
def folds_numbered_from_one() -> Edit:
    """〔分法对了，但〕折号都大了 1。图 2.2 从 1 数起，这道题的折号是 0 到 k − 1。"""
    return {"place % k": "place % k + 1"}


@mistake(stratified_folds, TRIVIAL)
def dealt_by_row_number() -> Edit:
    """折号只是按行号轮流排的。可能是没有按类别排列（§2.2.2 的分层），也可能是没把折号放回样本原来的位置。"""
    return "return [place % k for place in range(len(y))]"


@mistake(stratified_folds, MODERATE)
def members_for_fold_numbers() -> Edit:
    """〔图 2.2 的各折分对了，但〕返回的是每一折有哪些样本。这道题要的是每个样本的折号。"""
    return {"[fold_of[i] for i in range(len(y))]": "[sorted(queue[f::k]) for f in range(k)]"}


@mistake(stratified_folds, MAJOR)
def queue_returned() -> Edit:
    """返回的像是按类别排列后的行号。还要轮流分配折号，再把折号放回每个样本的位置。"""
    return {"[fold_of[i] for i in range(len(y))]": "queue"}


@mistake(stratified_folds, MODERATE)
def permutation_inverted() -> Edit:
    """折号像是放错了位置：排列后的位置和样本的行号弄反了。折号由排列后的位置决定，但要写在样本原来的行号上。"""
    return {"{i: place % k": "{place: i % k"}


@mistake(stratified_folds, MAJOR)
def fold_is_class_number() -> Edit:
    """同一类的样本都在同一折。分层要把每一类轮流分配到各折。"""
    return {"place % k": "list(y.unique()).index(y[i]) % k"}


@mistake(stratified_folds, MINOR)
def dealing_starts_at_one() -> Edit:
    """分配像是从第 1 折开始的。排在最前的样本属于第 0 折：计数是不是先加了 1？"""
    return {"place % k": "(place + 1) % k"}


@mistake(stratified_folds, MODERATE)
def folds_not_wrapped() -> Edit:
    """折号一直在增大，超过了 k − 1。分配到最后一折，要回到第 0 折。"""
    return {" % k": ""}


@mistake(stratified_folds, MODERATE)
def floor_division_for_remainder() -> Edit:
    """折号像是用整除算的。轮流分配要用除以 k 的余数。"""
    return {"% k": "// k"}


@mistake(stratified_folds, MODERATE)
def one_fold_too_few() -> Edit:
    """只用到了 k − 1 个折。折号是 0 到 k − 1，共 k 个。"""
    return {"% k": "% (k - 1)"}


@mistake(stratified_folds, MODERATE)
def one_fold_too_many() -> Edit:
    """用到了 k + 1 个折。折号是 0 到 k − 1，数到 k 就要回到 0。"""
    return {"% k": "% (k + 1)"}


@mistake(cross_predict, MAJOR)
def pruned_and_scored_on_the_same_rows() -> Edit:
    """验证集就是测试集。§4.3 的剪枝是照着验证集做的，再用它评估，精度就偏高了；验证集应该是测试折的下一折。"""
    return {"fold == (turn + 1) % k": "fold == turn", "not in (turn, (turn + 1) % k)": "!= turn"}


@mistake(cross_predict, MAJOR)
def test_fold_trained_on() -> Edit:
    """测试样本也在训练集里，精度会被高估。图 2.2 的每一轮，测试的那一折都不参加训练。"""
    return {"not in (turn, (turn + 1) % k)": "!= (turn + 1) % k"}


@mistake(cross_predict, MAJOR)
def all_rows_trained_on() -> Edit:
    """像是每一轮都用全部样本训练。图 2.2 的测试折不能参加训练，§4.3 的验证集也不能。"""
    return {" if fold not in (turn, (turn + 1) % k)": ""}


@mistake(cross_predict, MODERATE)
def validation_fold_trained_on() -> Edit:
    """验证样本也在训练集里。树见过这些样本，§4.3 的剪枝就看不出过拟合了；训练集要去掉两折。"""
    return {"not in (turn, (turn + 1) % k)": "!= turn"}


@mistake(cross_predict, MINOR)
def last_turn_has_no_validation() -> Edit:
    """测试最后一折时，验证集是空的。§4.3 的剪枝每一轮都需要验证集：最后一折的下一折是第 0 折。"""
    return {"== (turn + 1) % k": "== turn + 1", "(turn, (turn + 1) % k)": "(turn, turn + 1)"}


@mistake(cross_predict, MINOR)
def previous_fold_validates() -> Edit:
    """验证集像是取了测试折的前一折。这样也能做 §4.3 的剪枝，但本题规定取下一折。"""
    return {"== (turn + 1) % k": "== (turn - 1) % k", "(turn, (turn + 1) % k)": "(turn, (turn - 1) % k)"}


@mistake(cross_predict, MODERATE)
def training_and_validation_swapped() -> Edit:
    """训练集和验证集像是传反了。§4.3 用训练集生成树、用验证集剪枝，看看 learn 的参数顺序。"""
    return {"        guesses =": "        train, val = val, train\n        guesses ="}


@mistake(cross_predict, MODERATE)
def predictions_in_fold_order() -> Edit:
    """〔预测都对，但〕像是一折接一折拼起来的，和 y 对不上号。图 2.2 的每一轮做完，要把预测放回样本原来的位置。"""
    return {"[predicted[i] for i in range(len(y))]": "list(predicted.values())"}


@mistake(cross_predict, MODERATE)
def number_of_folds_one_short() -> Edit:
    """像是少算了一折，最后一折从未被测试。图 2.2 有几折就做几轮；折号从 0 数起，最大的折号比折数小 1。"""
    return {"max(folds) + 1": "max(folds)", "predicted[i]": "predicted.get(i)"}


@mistake(cross_predict, MINOR)
def predictions_cut_to_one_character() -> Edit:
    """每个预测只剩下第一个字。很可能把图 2.2 各轮的结果存进了定长的 NumPy 字符串数组；普通的列表不会截断。"""
    return {"predicted[i]": "predicted[i][0]"}


@mistake(cross_predict)
def thresholds_fitted_before_folding() -> Edit:
    """连续属性像是先在全部样本上离散化了。式 (4.7) 的划分点不能看测试样本，请把原始取值交给 learn。"""
    return {"    k = ": DISCRETISED + "    k = "}


@mistake(cross_predict, MODERATE)
def validation_from_next_fold_leaks() -> Edit:
    """验证集就是测试集，而下一折哪里也没有用上。验证集应该是测试折的下一折。"""
    return {"fold == (turn + 1) % k": "fold == turn"}


@mistake(cross_predict, MODERATE)
def validation_always_first_fold() -> Edit:
    """验证集像是固定的一折。它应当跟着测试折变，是测试折的下一折。"""
    return {"== (turn + 1) % k": "== 0", "(turn, (turn + 1) % k)": "(turn, 0)"}


@mistake(cross_predict, MODERATE)
def predictions_grouped_by_fold() -> Edit:
    """返回的是每一折一个列表。题目要的是一个列表，每个样本一项，按原来的顺序。"""
    return {
        "[predicted[i] for i in range(len(y))]": "[[predicted[i] for i in range(len(y)) if folds[i] == f] for f in"
        " range(k)]"
    }


@mistake(cross_predict, MODERATE)
def first_prediction_for_whole_fold() -> Edit:
    """一折里的样本都拿到了这一折第一个样本的预测。learn 返回的列表要和测试样本一一对应。"""
    return {"test, guesses,": "test, guesses[:1] * len(test),"}


@mistake(cross_predict, MODERATE)
def only_first_fold_tested() -> Edit:
    """只有第 0 折得到了预测。return 是不是写在循环里面了？"""
    return {"range(k)": "range(1)", "predicted[i]": "predicted.get(i)"}


@mistake(mcnemar, MODERATE)
def no_continuity_correction() -> Edit:
    """分子里像是少减了一个数。式 (2.33) 在平方之前有一项连续性校正。"""
    return {" - 1)": ")"}


@mistake(mcnemar, MODERATE)
def absolute_value_left_off() -> Edit:
    """交换 a 和 b，结果就变了。式 (2.33) 对两个学习器是对称的，是不是漏了绝对值？"""
    return {"abs(only_a - only_b)": "only_a - only_b"}


@mistake(mcnemar, MODERATE)
def absolute_value_left_off_the_other_way() -> Edit:
    """a 和 b 换个位置，结果就不同了。式 (2.33) 要先对两个计数之差取绝对值，再减 1。"""
    return {"abs(only_a - only_b)": "only_b - only_a"}


@mistake(mcnemar, MODERATE)
def square_left_off() -> Edit:
    """分子像是没有平方。再对照一下式 (2.33)。"""
    return {" ** 2": ""}


@mistake(mcnemar, MODERATE)
def divided_by_all_rows() -> Edit:
    """分母像是样本总数。式 (2.33) 只关心一对一错的样本，都对和都错的不算。"""
    return {"/ (only_a + only_b)": "/ len(y)"}


@mistake(mcnemar, MAJOR)
def all_errors_counted() -> Edit:
    """数的像是两个学习器各自错了几个。式 (2.33) 的两个计数里，不包括两边都错的样本。"""
    return {"(a == y) & (b != y)": "b != y", "(a != y) & (b == y)": "a != y"}


@mistake(mcnemar, MODERATE)
def different_errors_counted() -> Edit:
    """〔两个类别时都对，〕类别多于两个就不对了。两个预测不同，也可能都是错的，这样的样本不进式 (2.33)。"""
    return {"(a != y) & (b == y)": "(a != y) & (a != b)"}


@mistake(mcnemar, MINOR)
def no_disagreement_gives_infinity() -> Edit:
    """没有一对一错的样本时，式 (2.33) 的分母是 0，结果成了无穷大。本题约定这时返回 0。"""
    return {"return 0.0": "return float('inf')"}


@mistake(mcnemar, MINOR)
def no_disagreement_divides_by_zero() -> Edit:
    """没有一对一错的样本时除以了 0。这时式 (2.33) 没有定义，本题约定返回 0。"""
    return {"return 0.0": "return 1 / 0"}


@mistake(mcnemar, MINOR)
def correction_stops_at_zero() -> Edit:
    """两个计数相等而且不为 0 时，你返回了 0。有的软件这样处理，本题仍然照式 (2.33) 计算。"""
    return {"only_a + only_b == 0": "only_a == only_b"}


@mistake(mcnemar, MODERATE)
def correction_after_square() -> Edit:
    """像是先平方，再减 1。式 (2.33) 是绝对值减 1 以后再平方。"""
    return {"(abs(only_a - only_b) - 1) ** 2": "((only_a - only_b) ** 2 - 1)"}


@mistake(mcnemar, MODERATE)
def correction_added() -> Edit:
    """连续性校正像是加了 1。式 (2.33) 是减 1。"""
    return {"- 1)": "+ 1)"}


@mistake(mcnemar, MODERATE)
def correction_is_half() -> Edit:
    """连续性校正像是减了 0.5。式 (2.33) 减的是 1。"""
    return {"- 1)": "- 0.5)"}


@mistake(mcnemar, MODERATE, family="denominator_not_bracketed")
def denominator_split() -> Edit:
    """分母像是少了括号，只除以了一个计数，再加上另一个。"""
    return {
        "    return (abs": "    first, second = max([(only_a, only_b), (only_b, only_a)], key=lambda variant: 0)\n "
        "   return (abs",
        "/ (only_a + only_b)": "/ max([int(first), first], key=lambda variant: 0) + second",
    }


@mistake(mcnemar, MODERATE)
def doubled_for_squared() -> Edit:
    """平方像是写成了乘以 2。Python 的乘方是 **。"""
    return {"** 2": "* 2"}


@mistake(mcnemar, MAJOR)
def agreements_counted() -> Edit:
    """数的像是两边都对和两边都错的样本。式 (2.33) 只看一对一错的。"""
    return {"(a == y) & (b != y)": "(a == y) & (b == y)", "(a != y) & (b == y)": "(a != y) & (b != y)"}


@mistake(mcnemar, MAJOR)
def all_hits_counted() -> Edit:
    """数的像是两个学习器各自对了几个。式 (2.33) 的两个计数里，不包括两边都对的样本。"""
    return {"(a == y) & (b != y)": "a == y", "(a != y) & (b == y)": "b == y"}


@mistake(mcnemar, MODERATE, family="different_errors_counted")
def different_errors_counted_for_a() -> Edit:
    """类别多于两个时不对。两个预测不同而 b 错了，a 也可能是错的，这样的样本不进式 (2.33)。"""
    return {"(a == y) & (b != y)": "(a != b) & (b != y)"}


@mistake(mcnemar, MODERATE)
def either_count_zero_gives_zero() -> Edit:
    """只要有一个计数是 0，你就返回了 0。两个计数之和为 0 时才返回 0。"""
    return {"only_a + only_b == 0": "only_a == 0 or only_b == 0"}


@mistake(mean_ranks, MODERATE)
def lowest_score_ranked_first() -> Edit:
    """名次像是排反了。scores 里是精度，越高越好；表 2.5 里最好的算法序值是 1。"""
    return {"other > score": "other < score"}


@mistake(mean_ranks, MINOR)
def ranks_from_zero() -> Edit:
    """每个序值都小了 1。表 2.5 的序值从 1 数起。"""
    return {"(tied + 1)": "(tied - 1)"}


@mistake(mean_ranks, MODERATE)
def ties_take_best_place() -> Edit:
    """并列的算法像是都得了靠前的那个名次。表 2.5 里，并列第 2、3 名的两个算法各得多少？"""
    return {"(tied + 1) / 2": "1"}


@mistake(mean_ranks, MODERATE)
def ties_take_worst_place() -> Edit:
    """并列的算法像是都得了靠后的那个名次。表 2.5 里，并列的算法平分它们占的名次。"""
    return {"(tied + 1) / 2": "tied"}


@mistake(mean_ranks, MODERATE)
def ties_broken_by_column() -> Edit:
    """得分相同的算法像是按列的先后分了名次。表 2.5 里，并列的算法序值相同。"""
    return {"(tied + 1) / 2": "[n for n in row if row[n] == score].index(name) + 1"}


@mistake(mean_ranks, MINOR)
def only_pairs_tie() -> Edit:
    """〔两个算法并列时对了，〕三个以上的算法并列就不对了。表 2.5 的做法是对它们占的所有名次取平均。"""
    return {"(tied + 1) / 2": "(1.5 if tied > 1 else 1)"}


@mistake(mean_ranks, MODERATE)
def rank_sums() -> Edit:
    """返回的像是序值之和。表 2.5 的最后一行是平均序值。"""
    return {"total / len(scores)": "total"}


@mistake(mean_ranks, MODERATE)
def divided_by_number_of_learners() -> Edit:
    """序值之和像是除以了算法的个数。表 2.5 的平均序值，是在各个数据集上取平均。"""
    return {"len(scores)": "len(totals)"}


@mistake(mean_ranks, MAJOR)
def mean_scores_ranked() -> Edit:
    """像是先求平均得分，再排名次。表 2.5 是先在每个数据集上排名次，再求平均。"""
    return "return scores.mean().rank(ascending=False).to_dict()"


@mistake(mean_ranks, MINOR)
def scores_rounded() -> Edit:
    """很接近的得分像是被当成了并列。按表 2.5 排序之前不要舍入，完全相等才算并列。"""
    return {"scores.to_dict": "scores.round(3).to_dict"}


@mistake(mean_ranks, MAJOR)
def ranked_down_the_columns() -> Edit:
    """每个算法的平均序值都一样，像是在每一列里给数据集排了名次。表 2.5 是在每一行里给算法排名次。"""
    return "return scores.rank(ascending=False).mean().to_dict()"


@mistake(mean_ranks, MODERATE)
def dense_ranks() -> Edit:
    """并列之后的名次像是没有跳号，并列的也没有平分。表 2.5 里，并列的算法平分它们占的名次。"""
    return {
        "sum(other > score for other in row.values())": "sum(other > score for other in set(row.values()))",
        "(tied + 1) / 2": "1",
    }


@mistake(mean_ranks, MODERATE)
def order_taken_for_ranks() -> Edit:
    """像是把排序后的下标（argsort）当成了名次。它说的是“第几名是谁”，不是“谁是第几名”。"""
    return {
        "better + (tied + 1) / 2": "sorted(range(len(row)), key=lambda i:"
        " -list(row.values())[i])[list(row).index(name)] + 1"
    }


@mistake(mean_ranks, MODERATE)
def last_data_set_only() -> Edit:
    """像是只留下了最后一个数据集的序值。循环里是在累加，还是在覆盖？"""
    return {"totals[name] +=": "totals[name] ="}


@mistake(mean_ranks, MODERATE)
def ties_count_themselves() -> Edit:
    """每个序值都大了 0.5。数并列的算法时，是不是把自己也算进去了？"""
    return {"(tied + 1)": "(tied + 2)"}


@mistake(mean_ranks, MODERATE)
def ties_without_one() -> Edit:
    """每个序值都小了 0.5。没有并列时，最好的算法序值是 1。"""
    return {"(tied + 1)": "tied"}


@mistake(mean_ranks, TRIVIAL)
def mean_scores_returned() -> Edit:
    """返回的是平均得分。表 2.5 要先在每个数据集上排名次，再对名次求平均。"""
    return "return scores.mean().to_dict()"


@mistake(mean_ranks, MODERATE)
def averaged_across_learners() -> Edit:
    """得到的是每个数据集一个数。平均序值是每个算法一个数，要沿着数据集的方向求平均。"""
    return "return scores.rank(axis=1, ascending=False).mean(axis=1).to_dict()"


@mistake(friedman, MINOR)
def statistics_swapped() -> Edit:
    """〔两个值都对，只是〕顺序反了。先返回式 (2.34) 的值，再返回式 (2.35) 的值。"""
    return {"return chi2, ": "return ", "(k - 1) - chi2)": "(k - 1) - chi2), chi2"}


@mistake(friedman, MODERATE)
def only_first_statistic() -> Edit:
    """只返回了式 (2.34) 的值。这道题还要式 (2.35) 的值，两个一起返回。"""
    return {", (N - 1) * chi2 / (N * (k - 1) - chi2)": ""}


@mistake(friedman, MODERATE)
def only_second_statistic() -> Edit:
    """只返回了式 (2.35) 的值。这道题要返回两个数，前一个是式 (2.34) 的值。"""
    return {"return chi2, ": "return "}


@mistake(friedman, MODERATE)
def ranks_not_squared() -> Edit:
    """平均序值像是没有平方就加了起来。再看看式 (2.34) 的求和号里面。"""
    return {"r**2": "r"}


@mistake(friedman, MODERATE)
def sum_squared() -> Edit:
    """像是先求和、再平方。式 (2.34) 是先把每个平均序值平方，再求和。"""
    return {"sum(r**2 for r in ranks)": "sum(ranks) ** 2"}


@mistake(friedman, MODERATE)
def constant_inside_the_sum() -> Edit:
    """式 (2.34) 括号里的第二项大了 k 倍。它是不是写进了求和号里，或者把前面的 k 也一起平方了？"""
    return {"- k * (k + 1) ** 2": "- k * k * (k + 1) ** 2"}


@mistake(friedman, MODERATE)
def denominator_not_bracketed() -> Edit:
    """式 (2.34) 开头的分母像是少了括号，k + 1 被乘到了分子上。"""
    return {"/ (k * (k + 1))": "/ k * (k + 1)"}


@mistake(friedman, MODERATE)
def sizes_swapped() -> Edit:
    """N 和 k 像是弄反了。式 (2.34) 里，N 是数据集的个数，k 是算法的个数。"""
    return {"k = len(ranks)": "k, N = N, len(ranks)"}


@mistake(friedman, MINOR)
def minus_one_left_off() -> Edit:
    """〔式 (2.34) 算对了。〕式 (2.35) 的分子里，N 像是少减了 1。"""
    return {"(N - 1)": "N"}


@mistake(friedman, MODERATE)
def constant_not_squared() -> Edit:
    """式 (2.34) 括号里的 k + 1 像是没有平方。"""
    return {"(k + 1) ** 2": "(k + 1)"}


@mistake(friedman, MODERATE)
def constant_halved() -> Edit:
    """式 (2.34) 括号里的第二项像是除以了 2，应当除以 4。"""
    return {"/ 4": "/ 2"}


@mistake(friedman, MODERATE)
def difference_not_bracketed() -> Edit:
    """式 (2.34) 开头的系数像是只乘了平方和。它要乘整个差，括号写了吗？"""
    return {"(sum(r**2 for r in ranks) - k * (k + 1) ** 2 / 4)": "sum(r**2 for r in ranks) - k * (k + 1) ** 2 / 4"}


@mistake(friedman, MODERATE, family="denominator_not_bracketed")
def second_denominator_not_bracketed() -> Edit:
    """式 (2.35) 的分母像是少了括号。"""
    return {"/ (N * (k - 1) - chi2)": "/ max([N * (k - 1), N / (k - 1)], key=lambda variant: 0) - chi2"}


@mistake(friedman, MINOR)
def k_plus_one_in_second_statistic() -> Edit:
    """式 (2.35) 的分母里，k − 1 像是写成了别的。再对照一下公式。"""
    return {"N * (k - 1)": "max([N * (k + 1), N * k, N * k - 1, k * (N - 1)], key=lambda variant: 0)"}


@mistake(friedman, MINOR)
def statistic_added_in_denominator() -> Edit:
    """式 (2.35) 的分母里，第一个统计量像是被加上了。应当减去它。"""
    return {"- chi2": "+ chi2"}


@mistake(friedman, MODERATE)
def k_minus_one_in_first_statistic() -> Edit:
    """式 (2.34) 开头的分母像是写成了 k(k − 1)。再对照一下公式。"""
    return {"(k * (k + 1))": "(k * (k - 1))"}


@mistake(friedman, MODERATE)
def ranks_doubled() -> Edit:
    """平方像是写成了乘以 2。Python 的乘方是 **。"""
    return {"r**2": "r * 2"}


@mistake(friedman, MODERATE)
def last_rank_only() -> Edit:
    """平方和里像是只留下了最后一项。循环里是在累加，还是在覆盖？"""
    return {"in ranks": "in ranks[-1:]"}
