"""Slips of Python and pandas that an exception or the source proves, whatever the exercise."""

import json
import re
import traceback

from melon.checking.compare import has_tag
from melon.checking.error_hints import describe_type
from melon.checking.spec import Case, Outcome

# "{0}" is the identifier that follows the colon in `Outcome.slips`.
SLIPS = {
    "rescans_rows": "样本数加倍，运算次数却远不止加倍：每试一个划分点，都把样本重新数了一遍。"
    "这道题要求只扫描一遍，边走边更新两侧的计数。",
    "grows_recursively": "树是用递归长出来的。这道题要求用队列和循环，不能递归。",
    "unused_parameter": "参数 {0} 在函数里一次也没有用到，而正确的结果和它有关。",
    "global_data": "函数里的 {0} 不是参数，而是笔记本里的全局变量，所以不随传进来的数据变化。",
    "xor_for_power": "Python 的乘方写作 **，^ 是另一种运算（按位异或）。",
    "compared_with_nan": "用 ==、!= 或 is 和 NaN 比较，认不出缺失值：NaN 连自己都不等于。请用 pd.isna。",
    "column_compared_with_none": "拿一整列和 None 比较（== None、!= None），认不出其中的缺失值。请用 isna 或 notna。",
    "list_compared": "{0} 是普通的列表，用 == 比较，得到的只是一个 True 或 False，不是逐项比较的结果。",
    "mask_length": "len 数的是布尔序列的长度，不论里面有几个 True，它都等于全部样本数。",
    "loop_runs_once": "循环第一轮就一定会 return，后面的几轮永远执行不到。看看 return（或 else）的缩进。",
    "best_not_updated": "循环里一直拿 {0} 做比较，却从不更新它，所以比的总是初值。",
    "accumulator_overwritten": "{0} 在循环里每一轮都被重新赋值，没有累加，最后只剩下最后一轮的结果。",
    "filtered_in_loop": "{0} 在循环里被筛选的结果盖掉了，下一轮是在上一轮剩下的样本里再筛。请给子集另起一个名字。",
    "result_discarded": "{0} 返回的是新的对象，不改动原来的；这里没有接住它的返回值，这一行等于没写。",
    "none_assigned": "列表的 {0} 方法就地修改，返回的是 None，不能把它的返回值当作结果。",
    "method_not_called": "{0} 是方法，后面少了一对括号，所以它没有被调用。",
    "shared_rows": "用乘号复制嵌套的列表，得到的各行是同一个列表，改一行，每一行都跟着变。",
    "mutable_default": "参数 {0} 的默认值只创建一次，函数又往里面添东西，上一次调用的内容会留到下一次。",
    "threshold_truthiness": "直接用 if 判断 threshold，会把划分点 0 也当成“没有划分点”。请和 None 比较。",
    "position_as_label": "用方括号或 loc 按位置取值了。pandas 把这个整数当作索引标签，而筛选出的子集保留原来的行号。"
    "按位置取值请用 iloc，或者先转成列表。",
    "row_as_column": "表格后面的方括号里写整数，找的是叫这个名字的列。要取第几行、第几列，请用 iloc。",
    "indexes_misaligned": "用来筛选的布尔序列和被筛选的数据，行索引对不上。X 和 y 要一起挑；要重排行号，也要一起重排。",
    "column_as_condition": "if、and、or、not 只能判断一个值，这里却给了一整列。逐项运算用 &、|、~，汇总用 all 或 any。",
    "property_called": "{0} 不是方法，后面不加括号。",
    "is_leaf_assigned": "is_leaf 由 children 是否为空自动得出，不能赋值。没有 children 的结点就是叶结点。",
    "key_not_initialised": "往字典里累加时，这个键还不存在。第一次遇到它，要先给一个初值。",
    "log_of_zero": "对 0（或负数）取了对数。比例为 0 的那一项约定为 0，要跳过它。",
    "list_arithmetic": "普通的列表不能逐项做算术，也没有 .T 和 .shape。请先把它转成 NumPy 数组。",
    "changed_while_iterating": "一边遍历字典，一边增删它的键。请先把要遍历的键存成列表。",
    "never_assigned": "{0} 只在某个条件成立时才被赋值，这组数据里条件一次也没有成立。它需要一个初值，或者条件太严了。",
    "dict_unpacked": "直接遍历字典，得到的只有键。要同时得到键和值，请遍历它的 items()。",
    "next_index_overflows": "下标加 1 以后越界了。循环到最后一个位置时，已经没有“下一个”了。",
    "none_compared": "拿 None 和数比了大小。这个值可能是 None，要先判断，再比较。",
    "table_expected": "交给 learn 的样本不是 DataFrame。只取一行时也要两层方括号。",
    "rows_and_labels_differ": "交给 learn 的样本和标记不一样多。X 和 y 要挑出同样的行。",
    "undefined_name": "{0} 还没有定义。检查拼写和 import；如果它在别的单元格里，先运行那个单元格。",
    "no_such_attribute": "这一行的对象没有 {0} 这个属性或方法。检查拼写，再看看它是不是你以为的那种类型。",
    "branch_missing": "去 children 里取了一个不存在的分支。取之前，要先看有没有。",
    "empty_sequence": "在一个空的序列里找最大或最小值。这时按题目的规则应该怎么办？",
    "division_by_zero": "除以了 0。看看分母什么时候会是 0，题目对这种情形有没有约定。",
    "returns_none": "函数总是返回 None。是不是漏了 return，或者只是 print 了结果？",
    "constant_result": "不论输入是什么，返回的都是同一个结果。",
    "wrong_type": "返回值的类型不对，应该返回{0}。",
    "nan_result": "有的结果是 NaN（不是一个数）。它通常来自 0 除以 0、0 乘 log 0，或者行索引对不齐的两列相运算。",
    "label_missing": "建 Node 时没有给 label。每个结点都要有类别，内部结点也一样。",
}
# These raise no error, and explain why an answer behaves like a known mistake.
SILENT_SLIPS = (
    "global_data",
    "compared_with_nan",
    "column_compared_with_none",
    "list_compared",
    "mask_length",
    "filtered_in_loop",
    "result_discarded",
    "method_not_called",
)
# (slip, pattern on "Error: message\nline of code"); a group is the slip's identifier.
_ERROR_PATTERNS = [
    ("xor_for_power", r"^TypeError: .*(?:xor|for \^).*\n.*\^ *\(?[\d.]"),
    ("indexes_misaligned", r"Unalignable boolean Series"),
    ("column_as_condition", r"truth value of an? (?:Series|DataFrame|array with more)"),
    ("property_called", r"object is not callable\n.*\.(is_leaf|shape|columns|size|empty|label|children)\("),
    ("is_leaf_assigned", r"^AttributeError: .*(?:no setter|can't set attribute).*\n.*\.is_leaf *="),
    ("method_not_called", r"'(?:builtin_function_or_)?method'.*\n.*\.(items|values|keys|n?unique|sum|mean)\b(?!\()"),
    ("list_arithmetic", r"can't multiply sequence by non-int|'list' object has no attribute '(?:T|shape|dot)'"),
    ("list_arithmetic", r"operand type\(s\) for (?:[-/@]|\*\* or pow\(\)): (?:'list' and '\w+'|'\w+' and 'list')"),
    ("changed_while_iterating", r"dictionary (?:changed size|keys changed) during iteration"),
    ("label_missing", r"Node.__init__\(\) missing 1 required positional argument: 'label'"),
    ("log_of_zero", r"^ValueError: (?:math domain error|expected a positive input).*\n.*log"),
    ("dict_unpacked", r"unpack.*\n.*for \w+, *\w+ in (?:[\w.]*(?:children|weights|coefficients)|Counter\(\w+\))[]:) ]"),
    ("next_index_overflows", r"^IndexError: .*\n.*\[\w+ *\+ *1\]"),
    ("none_compared", r"'[<>]=?' not supported between instances of .*'NoneType'"),
    ("table_expected", r"^TypeError: learn 的 X_\w+ 应该是 DataFrame"),
    ("rows_and_labels_differ", r"^ValueError: X_(?:train|val) .*y_"),
    ("undefined_name", r"^NameError: name '(\w{1,30})'"),
    ("no_such_attribute", r"^AttributeError: '(?!NoneType)[\w.]+' object has no attribute '(\w{1,30})'"),
    ("branch_missing", r"^KeyError: (?!None).*\n[^[]*children\[[^][]*\][^[=]*$"),
    ("empty_sequence", r"^ValueError: (?:max|min)\(\) (?:arg is an empty sequence|iterable argument is empty)"),
    ("division_by_zero", r"^ZeroDivisionError: .*(?:division|modulo) by zero"),
]


def find_result_slips(trials: list[tuple[Case, Outcome]]) -> list[str]:
    """What the results on public cases show without a comparison with any known mistake."""
    valued = [(case, outcome.value) for case, outcome in trials if not outcome.error]
    if len({json.dumps(case.expected_values) for case, _ in valued}) < 3:
        return []
    if all(value is None for _, value in valued):
        return ["returns_none"]
    if len({json.dumps(value) for _, value in valued}) == 1:
        return ["constant_result"]
    expected_types = {describe_type(value) for case, _ in valued for value in case.expected_values}
    is_mistyped = all(
        describe_type(value) not in expected_types and not has_tag(value, "series") for _, value in valued
    )
    if is_mistyped and len(expected_types) == 1:
        return ["wrong_type:" + expected_types.pop().replace(" ", "")]
    has_nan = any(
        "NaN" in json.dumps(value) and "NaN" not in json.dumps(case.expected_values) for case, value in valued
    )
    return ["nan_result"] if has_nan else []


def get_slip_hint(slip: str) -> str:
    name, _, identifier = slip.partition(":")
    return SLIPS[name].format(identifier)


def is_valid_slip(slip: object) -> bool:
    match = re.fullmatch(r"(\w+)(:\w{1,30})?", slip) if isinstance(slip, str) else None
    return match is not None and match[1] in SLIPS


def find_error_slips(error: BaseException, message: str, code: str) -> list[str]:
    """`code` is the last line of student code in the traceback of `error`."""
    text = f"{type(error).__name__}: {message}\n{code}"
    for name, pattern in _ERROR_PATTERNS:
        if match := re.search(pattern, text):
            return [":".join([name, *match.groups()])]
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, UnboundLocalError) and (match := re.search(r"'(\w+)'", message)):
        # Reading a variable in the statement that assigns it is another slip.
        return [] if re.search(rf"\b{match[1]}\b[\w, ]*[-+*/]?=[^=]", code) else [f"never_assigned:{match[1]}"]
    if not isinstance(error, KeyError) or not frames:
        return []
    pandas_frames = [frame for frame in frames if frame.f_globals.get("__name__", "").startswith("pandas.")]
    if not pandas_frames:
        return ["key_not_initialised"] if re.fullmatch(r"\w+\[[^][]+\] *\+=[^[]*", code) else []
    # A key such as `y[0]` or `y[i]` is a position; `counts[label]` may be an integer class.
    is_position = re.search(r"\[(-?\d+|[ijk]|idx|index)( *[-+] *1)?[],]", code) and re.fullmatch(r"-?\d+", message)
    if not is_position or pandas_frames[0].f_code.co_name != "__getitem__" or "count" in code:
        return []
    is_frame = pandas_frames[0].f_globals["__name__"] == "pandas.core.frame"
    return ["row_as_column" if is_frame else "position_as_label"]
