"""The `%%quiz` cell magic. Its body is text rather than Python, so `纹理` and `０．９２` are valid answers."""

import ast
import math
import numbers
import re
import unicodedata
import warnings
from collections.abc import Iterable
from typing import Any, TypedDict

MAGIC_NAME = "quiz"
ANSWER_PREFIX = "答案 = "
ANSWER_LINE = re.compile(r"^[ \t]*答案[ \t]*[=:]?[ \t]*", re.MULTILINE)
FINAL_NUMBER = re.compile(r"\A(?:.*[=≈]|约)? *(-?[\d.]*\d(?: */ *\d+|%)?) *[个次层种条片棵位比特]*\.?\Z")
SYMBOLS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "、": ",", "。": "."} | dict.fromkeys("“”‘’", '"'))
BRACKETS_AND_QUOTES = " \t\n\"'`()[]{}【】「」"
MATH_NAMES = {name: getattr(math, name) for name in ("log", "log2", "log10", "sqrt", "exp", "e", "pi")}
# A number within this many tolerances was probably rounded too early.
NEAR_MISS_FACTOR = 10
BLANK = "还没有作答。把答案写在等号后面，再运行这一格。"
RETRY = "想看解答，就把答案改成 `?` 再运行。"


class Quiz(TypedDict):
    answer: float | str | list[float | str]
    tolerance: float
    solution: str


def check_quiz(quiz: Quiz, cell_body: str, namespace: dict[str, Any]) -> str:
    """The reply, in Markdown. The body binds no name in `namespace`, which grading relies on."""
    *preamble, response = ANSWER_LINE.split(normalize_body(cell_body))
    # Of `4/6 ≈ 0.667` or `3 个。`, only the final value counts.
    response = response.strip()
    if not isinstance(quiz["answer"], (str, list)):
        response = FINAL_NUMBER.sub(r"\1", response)
    if response.strip(BRACKETS_AND_QUOTES) == "?":
        return f"**答案：{format_answer(quiz)}**\n\n{quiz['solution']}"
    if not response.strip(BRACKETS_AND_QUOTES + "."):
        return BLANK
    expected_values = _flatten_values(quiz["answer"])
    candidates = [_split_values(response, separator) for separator in (r"[,;]", r"[,;\s]|->|→", r"\n")]
    try:
        values = _flatten_values(_evaluate_code("\n".join([*preamble, response]), namespace))
    except NotImplementedError:
        return f"你用到的函数还没有写好。这道题请先用纸笔算。{RETRY}"
    except Exception:  # bare words, or numbers that only spaces separate
        values = max(candidates, key=lambda candidate: len(candidate) == len(expected_values))
    if any(_is_match(candidate, expected_values, quiz["tolerance"]) for candidate in (values, *candidates)):
        return f"**✓ 答对了。**\n\n{quiz['solution']}"
    return f"**✗** {_describe_mismatch(values, expected_values, quiz['tolerance'])}{RETRY}"


def normalize_body(cell_body: str) -> str:
    """Without comments, and with full-width and mathematical symbols as Python writes them."""
    return re.sub(r"#.*", "", unicodedata.normalize("NFKC", cell_body.replace("²", "**2")).translate(SYMBOLS))


def format_answer(quiz: Quiz) -> str:
    return ", ".join(map(str, _flatten_values(quiz["answer"])))


def _evaluate_code(code: str, namespace: dict[str, Any]) -> Any:
    """The value of the last statement of `code`."""
    scope = MATH_NAMES | {"ln": math.log, "math": math} | namespace
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        *statements, last = ast.parse(re.sub(r"(\d*\.?\d+) *%(?! *[\w(])", r"(\1/100)", code)).body
        exec(compile(ast.Module(statements, []), "<quiz>", "exec"), scope)
        return eval(ast.unparse(last.value if isinstance(last, ast.Assign) else last), scope)


def _split_values(response: str, separator: str) -> list[Any]:
    values = []
    for word in filter(None, (part.strip(BRACKETS_AND_QUOTES).rstrip(".") for part in re.split(separator, response))):
        try:
            is_arithmetic = re.fullmatch(r"[-+*/%.\d ]+", word)
            values.append(_evaluate_code(word, {}) if is_arithmetic else word)
        except (SyntaxError, ArithmeticError):
            values.append(word)
    return values


def _flatten_values(value: Any) -> list[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy and pandas
    if isinstance(value, (list, tuple)):
        return [leaf for item in value for leaf in _flatten_values(item)]
    return [value]


def _is_match(values: list[Any], expected_values: list[Any], tolerance: float) -> bool:
    return len(values) == len(expected_values) and not _list_wrong_indexes(values, expected_values, tolerance)


def _list_wrong_indexes(values: Iterable[Any], expected_values: Iterable[Any], tolerance: float) -> list[int]:
    pairs = enumerate(zip(values, expected_values, strict=True))
    return [index for index, (value, expected) in pairs if not _is_equal(value, expected, tolerance)]


def _is_equal(value: Any, expected: float | str, tolerance: float) -> bool:
    if isinstance(expected, str):
        return _normalize_text(str(value)) == _normalize_text(expected)
    # The margin keeps a difference of exactly `tolerance` from depending on rounding.
    margin = tolerance + 1e-9
    return isinstance(value, numbers.Real) and value <= expected + margin and not value < expected - margin


def _normalize_text(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).translate(SYMBOLS).strip(BRACKETS_AND_QUOTES).casefold().split())


def _describe_mismatch(values: list[Any], expected_values: list[Any], tolerance: float) -> str:
    if len(values) != len(expected_values):
        return f"这道题要填 {len(expected_values)} 个值{'，按顺序用逗号隔开' * (len(expected_values) > 1)}。"
    wrong_indexes = _list_wrong_indexes(values, expected_values, tolerance)
    if any(not isinstance(expected_values[i], str) and not isinstance(values[i], numbers.Real) for i in wrong_indexes):
        return "没能把答案算成数。请填数或算式，例如 `0.25`、`1/4` 或 `-0.5 * log2(0.5)`。"
    if isinstance(expected_values[wrong_indexes[0]], float) and _is_match(
        values, expected_values, NEAR_MISS_FACTOR * tolerance
    ):
        return f"很接近了，误差要在 {tolerance:g} 以内。中间结果多保留几位小数试试。"
    if len(values) > 1:
        return f"第 {'、'.join(str(index + 1) for index in wrong_indexes)} 个值还不对。"
    return f"{values[0]:.4g} 还不对，再算一遍。" if isinstance(values[0], float) else "还不对，再想一想。"
