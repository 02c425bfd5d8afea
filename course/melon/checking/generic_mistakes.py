"""Mistakes that any exercise can have: in how a value is represented, and in how a node is filled in."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from melon.checking.compare import WEIGHT_TOLERANCE, are_values_equal, as_dict, as_list, is_number
from melon.checking.serialization import JsonValue
from melon.checking.spec import Severity
from melon.checking.tree_alignment import NodePair, get_children, get_weights, is_rounded


@dataclass(frozen=True)
class Finding:
    """A mistake that an answer was found to have."""

    name: str
    hint: str
    credit: float
    family: str = ""
    # False for a criterion's hint, which says where an answer fails but not why.
    names_cause: bool = True


@dataclass(frozen=True)
class ValueMistake:
    finding: Finding
    # What the mistake makes of a right value. It raises TypeError if it cannot apply to that type.
    transform: Callable[[JsonValue], JsonValue]


@dataclass(frozen=True)
class NodeMistake:
    """Holds if it explains every difference in `field` at the nodes in its scope, and one of them proves it."""

    finding: Finding
    field: str
    is_in_scope: Callable[[NodePair], object]
    explains: Callable[[NodePair], object]
    is_proof: Callable[[NodePair], object] = lambda pair: True


def _map_floats(function: Callable[[float], JsonValue]) -> Callable[[JsonValue], JsonValue]:
    def transform(value: JsonValue) -> JsonValue:
        if (items := as_list(value)) is not None:
            return [transform(item) for item in items]
        if (entries := as_dict(value)) is not None:
            return {"dict": [[key, transform(item)] for key, item in entries.items()]}
        return function(value) if isinstance(value, float) and math.isfinite(value) else value

    return transform


def _require(value: Any, condition: object = True) -> Any:
    if value is None or not condition:
        raise TypeError
    return value


def _get_pair(value: JsonValue) -> list[JsonValue]:
    return list(_require(value, isinstance(value, list) and len(value) == 2))


def _declare_value(name: str, hint: str, severity: Severity, transform: Callable[..., Any]) -> ValueMistake:
    return ValueMistake(Finding(name, hint, severity.value), transform)


ARGUMENT_ALTERED = Finding(
    "argument_altered", "函数改动了传进来的参数，调用它的人再用就不对了。需要改的话，先复制一份。", Severity.MINOR.value
)
VALUE_MISTAKES = [
    _declare_value(
        "percentage",
        "数值是应有的 100 倍，像是百分数。题目要的是小数。",
        Severity.MINOR,
        _map_floats(lambda v: 100 * v),
    ),
    _declare_value(
        "percentage",
        "数值是应有的 100 倍，还做了舍入，像是百分数。题目要的是小数。",
        Severity.MINOR,
        _map_floats(lambda v: round(100 * v)),
    ),
    _declare_value("sign_reversed", "结果的符号反了。", Severity.MODERATE, _map_floats(lambda v: -v)),
    _declare_value(
        "natural_log",
        "数值是应有的 0.693 倍，也就是 ln 2 倍：很可能用了自然对数，而不是以 2 为底。",
        Severity.MODERATE,
        _map_floats(lambda v: v * math.log(2)),
    ),
    *(
        _declare_value(
            "result_rounded",
            f"结果被舍入到了{text}，误差超出了允许的范围。请原样返回。",
            Severity.MINOR,
            _map_floats(lambda v, digits=digits: round(v, digits)),  # type: ignore[misc]
        )
        for digits, text in ((1, "一位小数"), (2, "两位小数"), (3, "三位小数"), (4, "四位小数"))
    ),
    _declare_value(
        "pair_swapped", "两个返回值的顺序反了。看看题目要求先返回哪一个。", Severity.MINOR, lambda v: _get_pair(v)[::-1]
    ),
    _declare_value(
        "order_reversed",
        "列表的顺序反了。",
        Severity.MINOR,
        lambda v: _require(v, isinstance(v, list))[::-1],
    ),
    _declare_value(
        "first_item_only", "题目要两个返回值，你只返回了前一个。", Severity.MODERATE, lambda v: _get_pair(v)[0]
    ),
    _declare_value(
        "second_item_only", "题目要两个返回值，你只返回了后一个。", Severity.MODERATE, lambda v: _get_pair(v)[1]
    ),
    _declare_value("wrapped_in_list", "结果外面多包了一层列表（或数组、Series）。", Severity.MINOR, lambda v: [v]),
    _declare_value(
        "items_wrapped_in_lists",
        "结果的每一项外面都多包了一层列表（或者成了列向量）。",
        Severity.MINOR,
        lambda v: [[item] for item in _require(as_list(v))],
    ),
    _declare_value(
        "keys_dropped",
        "返回的是一串值，没有带上各自的键。题目要的是字典。",
        Severity.MODERATE,
        lambda v: list(_require(as_dict(v), as_list(v) is None).values()),
    ),
    _declare_value(
        "pairs_for_dictionary",
        "返回的是一串（键，值）。题目要的是字典。",
        Severity.MINOR,
        lambda v: [list(item) for item in _require(as_dict(v), as_list(v) is None).items()],
    ),
    _declare_value(
        "number_as_text", "返回的是字符串，题目要的是数。", Severity.MINOR, lambda v: str(_require(v, type(v) is int))
    ),
]


def _has_samples(pair: NodePair) -> bool:
    return bool(get_weights(pair.expected))


def _has_no_weights(pair: NodePair) -> bool:
    return pair.actual["weights"] in (None, []) or as_dict(pair.actual["weights"]) == {}


def _has_weights_of(pair: NodePair, node: dict[str, JsonValue]) -> bool:
    return are_values_equal(pair.actual["weights"], node["weights"], WEIGHT_TOLERANCE)


def _has_ancestor_weights(pair: NodePair) -> bool:
    ancestor = pair.parent
    while ancestor and not _has_weights_of(pair, ancestor.expected):
        ancestor = ancestor.parent
    return ancestor is not None


def _has_shares(pair: NodePair) -> bool:
    weights = {label: weight for label, weight in get_weights(pair.expected).items() if is_number(weight)}
    shares = [[label, weight / sum(weights.values())] for label, weight in weights.items()]
    return _has_weights_of(pair, {"weights": {"dict": shares}})


def _lacks_only_empty_branches(pair: NodePair) -> bool:
    children = get_children(pair.expected)
    populated = {key for key, child in children.items() if not isinstance(child, dict) or get_weights(child["node"])}
    return populated <= set(get_children(pair.actual)) < set(children)


def _is_always(pair: NodePair) -> bool:
    return True


def _declare_unset(field: str, text: str) -> NodeMistake:
    hint = f"内部结点没有记下 {field}（{text}），预测时就不知道该走哪个分支。"
    finding = Finding(f"{field}_not_set", hint, Severity.MODERATE.value)
    return NodeMistake(finding, field, _is_always, lambda pair: pair.actual[field] is None)


NODE_MISTAKES = [
    NodeMistake(
        Finding("bare_labels", "叶结点的位置上放的是类别本身。叶结点也要是一个 Node。", Severity.MODERATE.value),
        "type",
        _is_always,
        lambda pair: pair.actual["value"] in pair.labels and not get_children(pair.expected),
        lambda pair: pair.parent,
    ),
    NodeMistake(
        Finding(
            "weights_not_set", "有样本的结点，weights 却是空的。每个结点都要记下各类的样本数。", Severity.MINOR.value
        ),
        "weights",
        _has_samples,
        lambda pair: _has_no_weights(pair) and "label" not in pair.differing_fields,
        # A leaf that wrongly received no rows also has no weights, but it has its parent's label.
        lambda pair: (
            not pair.parent or get_children(pair.actual) or pair.actual["label"] != pair.parent.actual["label"]
        ),
    ),
    NodeMistake(
        Finding(
            "weights_not_a_dictionary", "weights 不是字典。它应当把每个类别对应到它的样本数。", Severity.MINOR.value
        ),
        "weights",
        _has_samples,
        lambda pair: as_dict(pair.actual["weights"]) is None and not _has_no_weights(pair),
    ),
    NodeMistake(
        Finding(
            "weights_as_shares", "weights 里放的是比例。这里要的是各类的样本数（或权重之和）。", Severity.MINOR.value
        ),
        "weights",
        _has_samples,
        _has_shares,
    ),
    NodeMistake(
        Finding(
            "weights_of_ancestor",
            "子结点的 weights 和上层结点的一样。每个结点只数落到它那里的样本。",
            Severity.MODERATE.value,
        ),
        "weights",
        _has_samples,
        _has_ancestor_weights,
    ),
    NodeMistake(
        Finding(
            "empty_leaf_weights",
            "空分支把父结点的 weights 也抄了过来。它只借用类别，weights 应当是空的。",
            Severity.MINOR.value,
        ),
        "weights",
        lambda pair: not _has_samples(pair),
        _has_ancestor_weights,
    ),
    NodeMistake(
        Finding("inner_label_not_set", "内部结点没有 label。内部结点也要记下多数类。", Severity.MINOR.value),
        "label",
        lambda pair: get_children(pair.expected),
        lambda pair: pair.actual["label"] in (None, ""),
    ),
    NodeMistake(
        Finding("empty_leaf_label", "空分支的类别不对。按图 4.2 第 12 行，它用父结点的多数类。", Severity.MINOR.value),
        "label",
        lambda pair: not _has_samples(pair),
        lambda pair: pair.parent and not get_weights(pair.actual),
        lambda pair: pair.parent and "label" not in pair.parent.differing_fields,
    ),
    NodeMistake(
        Finding(
            "label_not_majority",
            "有的结点 weights 是对的，label 却不是其中最多（最重）的那一类。",
            Severity.MODERATE.value,
        ),
        "label",
        lambda pair: _has_samples(pair) and pair.actual["label"] is not None and "weights" not in pair.differing_fields,
        _is_always,
    ),
    _declare_unset("attribute", "划分属性"),
    _declare_unset("threshold", "划分点"),
    _declare_unset("coefficients", "各属性的系数"),
    NodeMistake(
        Finding("result_rounded", "结点上的划分点被舍入了。threshold 要原样保存。", Severity.MINOR.value),
        "threshold",
        _is_always,
        lambda pair: is_rounded(pair, "threshold"),
    ),
    NodeMistake(
        Finding(
            "empty_branches_missing",
            "少了没有样本的分支。domains 里的每个取值都要有分支，空的也要放一个叶结点。",
            Severity.MODERATE.value,
        ),
        "children",
        lambda pair: pair.expected["threshold"] is None,
        _lacks_only_empty_branches,
    ),
    NodeMistake(
        Finding(
            "one_branch_only",
            "内部结点只有一个分支。循环走完了吗？每个子结点都放进 children 了吗？",
            Severity.MODERATE.value,
        ),
        "children",
        _is_always,
        lambda pair: len(get_children(pair.actual)) == 1,
        lambda pair: not _lacks_only_empty_branches(pair),
    ),
    NodeMistake(
        Finding("branch_keys", '有划分点的结点，两个分支的键必须正好是 "<=" 和 ">"。', Severity.MINOR.value),
        "children",
        lambda pair: pair.expected["threshold"] is not None and "threshold" not in pair.differing_fields,
        lambda pair: len(get_children(pair.actual)) == 2,
    ),
    NodeMistake(
        Finding("pure_node_split", "样本已经同属一类，却还在划分。看看图 4.2 第 2 行。", Severity.MODERATE.value),
        "leaf",
        lambda pair: len(get_weights(pair.expected)) == 1 and "weights" not in pair.differing_fields,
        lambda pair: get_children(pair.actual),
    ),
]


def find_node_mistakes(pairs: list[NodePair]) -> list[NodeMistake]:
    """`pairs` are the aligned nodes of all cases."""
    found: list[NodeMistake] = []
    for mistake in NODE_MISTAKES:
        differing = [
            pair
            for pair in pairs
            if mistake.field in list_unexplained_fields(pair, found) and mistake.is_in_scope(pair)
        ]
        if all(map(mistake.explains, differing)) and any(map(mistake.is_proof, differing)):
            found.append(mistake)
    return found


def list_unexplained_fields(pair: NodePair, mistakes: list[NodeMistake]) -> set[str]:
    fields = pair.differing_fields
    if not pair.expected:
        return fields
    return fields - {m.field for m in mistakes if m.field in fields and m.is_in_scope(pair) and m.explains(pair)}
