"""Explanations for what goes wrong in any exercise, whatever the idea behind it."""

import math
import re

from melon.checking.compare import as_dict, as_list, is_number, is_tree, matches
from melon.checking.serialization import JsonValue
from melon.checking.spec import RECURSION, Case, ErrorKind, Outcome, Spec

# (pattern on "Error: message\nline of code", explanation); the first match wins.
ERRORS = [
    (r"^NotImplementedError", "这里还没有作答。写好以后，删掉 raise NotImplementedError() 那一行，再运行那个单元格。"),
    (
        rf"^{ErrorKind.UNDEFINED}",
        "没有找到这个函数。定义它的单元格运行过了吗（Shift+Enter）？函数名是不是被改了，或者被同名变量盖掉了？",
    ),
    (
        rf"^{ErrorKind.FORBIDDEN_DEPENDENCY}: (scipy|sklearn)",
        "这道题要自己动手写。用到 {0} 的答案不得分；NumPy、pandas 和标准库都可以用。",
    ),
    (rf"^{ErrorKind.FORBIDDEN_DEPENDENCY}: (\w+)", "这道题要换一种做法，不能调用 {0}，否则不得分。"),
    (rf"^{ErrorKind.TIMEOUT}: {RECURSION}", "递归停不下来。每次递归，问题都变小了吗？停止条件写全了吗？"),
    (
        rf"^{ErrorKind.TIMEOUT}",
        "运行太久，被停下了。多半是死循环：循环的条件会变成假吗？每走一步，剩下的问题都变小了吗？",
    ),
    (rf"^{ErrorKind.CRASHED}", "运行到一半，Python 进程退出了。是不是调用了 os._exit 一类的函数，或者用光了内存？"),
    (r"^SystemExit", "函数里调用了 exit()。要结束函数，请用 return。"),
    (r"^(EOFError|StdinNotImplementedError)", "评分时没有人能回答 input()。数据都从参数传进来。"),
    (r"^_?(Array)?MemoryError", "申请的内存太多了。检查一下数组或列表的大小。"),
    (rf"^{ErrorKind.VALUE_TOO_LARGE}", "返回值太大，或者它包含了自己（例如结点成了自己的子结点）。"),
    (r"^SyntaxError: invalid character '(.)'", "代码里混进了全角字符“{0}”。请切换到英文输入法，重打这个符号。"),
    (
        r"^SyntaxError: invalid non-printable",
        "代码里混进了全角空格或别的看不见的字符。删掉这一行的空白，用英文输入法重打。",
    ),
    (r"^SyntaxError: .*(indent|tabs)", "缩进不对。同一层的代码要对齐，每深一层多四个空格。"),
    (r"^SyntaxError", "这个单元格有语法错误，所以函数没有定义成功。"),
    (
        r"module 'pandas' has no attribute 'value_counts'",
        "pandas 3 去掉了 pd.value_counts，请用 Series 自己的同名方法。",
    ),
    (
        r"drop\(\) takes from 1 to 2 positional",
        "新版 pandas 的 drop 不再接受按位置写的轴，请用 columns= 指明要删的列。",
    ),
    (r"^KeyError: -1\n", "pandas 3 里，方括号中的整数是索引标签，不是位置。按位置取值请用 iloc。"),
    (
        r"^TypeError: \w+\(\) (takes|missing) .*positional",
        "参数的个数对不上。这一行调用的是你想调用的那个函数吗？题目给出的 def 那一行改动过吗？",
    ),
    (r"^KeyError: None\n", "拿 None 当作键去查了。是不是走到了叶结点（它没有划分属性），或者一个属性也没选出来？"),
    (r"^KeyError: (.{1,20})\n", "这一行要找的键（或列名、行号）{0} 不存在。它应该存在吗？不存在时，题目是怎么规定的？"),
    (r"^IndexError", "下标越界了。看看循环的范围，以及序列是不是空的。"),
    (r"'NoneType'", "这一行用到的某个值是 None。它是从哪里来的？那里是不是漏了 return，或者没有赋值？"),
    (r"^(PermissionError|FileNotFoundError)", "评分时读不到你电脑上的文件。函数需要的数据都从参数传进来。"),
]


def get_error_hint(spec: Spec, case: Case, outcome: Outcome) -> str:
    if outcome.error:
        text = f"{outcome.error}: {outcome.message}\n{outcome.code}"
        found = ((re.search(pattern, text), advice) for pattern, advice in ERRORS)
        return next((advice.format(*match.groups()) for match, advice in found if match), "")
    value, expected = outcome.value, case.expected_values[0]
    if outcome.altered:
        return f"函数改动了传进来的 {'、'.join(outcome.altered)}，调用它的人再用就不对了。需要改的话，先复制一份。"
    if value is None:
        return "函数返回了 None。是不是漏了 return，或者只是 print 了结果？每一条分支都要有返回值。"
    items = as_list(value)
    if items and len(items) == 2 and any(matches(spec, items[::-1], right) for right in case.expected_values):
        return "两个值都对，只是顺序反了。看看题目要求先返回哪一个。"
    if any(is_number(item) and math.isnan(item) for item in items or [value]):
        return "结果里有 NaN（不是一个数）。它通常来自 0 除以 0、0 乘 log 0，或者行索引对不齐的两列相运算。"
    if expected is not None and describe_type(value) != describe_type(expected) and not (items and as_dict(expected)):
        return f"应该返回{describe_type(expected)}，你返回的是{describe_type(value)}。"
    return ""


def describe_type(json_value: JsonValue) -> str:
    if is_tree(json_value):
        return "一个 Node"
    if as_list(json_value) is not None:
        return "一串值"
    if as_dict(json_value) is not None:
        return "一个字典"
    return "一个数" if is_number(json_value) else "一个字符串" if isinstance(json_value, str) else "别的类型的对象"
