"""Values as plain JSON data, which is all that is stored or crosses between processes."""

import numbers
from collections.abc import Callable, Iterator, Mapping, MappingView, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from melon.node import Node

JsonValue = Any
MAX_ITEMS = 50_000
MAX_DEPTH = 60
MAX_TEXT = 2_000
DTYPES = {"float64": np.float64, "int64": np.int64, "bool": bool, "object": object}
# Stored key -> attribute of Node.
NODE_KEYS = {
    "label": "label",
    "weights": "weights",
    "attribute": "attribute",
    "threshold": "threshold",
    "children": "children",
    "coefficients": "coefficients",
}
CONTAINERS = (list, dict)
# `object` in pandas 2, `str` in pandas 3.
TEXT_INDEX_DTYPE = pd.Index(["text"]).dtype
_get_node_fields = attrgetter(*NODE_KEYS.values())


@dataclass(frozen=True)
class Function:
    """An argument that is a function: the student's own by its name, or the kit's by a dotted one."""

    name: str


class ValueTooLargeError(ValueError):
    """The value is too large, or contains itself."""


def encode(value: Any) -> JsonValue:
    """Every numeric, text and sequence type becomes the builtin one; the unknown becomes its type's name."""
    remaining = MAX_ITEMS

    def encode_items(items: Any, depth: int) -> list[JsonValue]:
        nonlocal remaining
        items = list(islice(items, MAX_ITEMS + 1))
        remaining -= len(items)
        if remaining < 0:
            raise ValueTooLargeError
        # The test for a JSON scalar is inline, because it runs for every cell of every table.
        return [
            item
            if (len(item) <= MAX_TEXT if (kind := type(item)) is str else kind is float or item is None)
            or (kind is int and abs(item) < 2**63)
            else encode_item(item, depth + 1)
            for item in items
        ]

    def encode_item(item: Any, depth: int) -> JsonValue:
        nonlocal remaining
        remaining -= 1
        if remaining < 0 or depth > MAX_DEPTH:
            raise ValueTooLargeError
        if type(item) is dict:
            flat = encode_items(chain.from_iterable(item.items()), depth) if item else []
            return {"dict": list(map(list, zip(flat[::2], flat[1::2], strict=True)))}
        if isinstance(item, Node):
            return {"node": dict(zip(NODE_KEYS, encode_items(_get_node_fields(item), depth - 1), strict=True))}
        if isinstance(item, pd.Series):
            name, values = encode_item(item.name, depth), encode_items(item.tolist(), depth)
            return {
                "series": values,
                "name": name,
                "dtype": _get_dtype_name(item.dtype),
                "index": encode_index(item, depth),
            }
        if isinstance(item, pd.DataFrame):
            if item.size > MAX_ITEMS:
                raise ValueTooLargeError
            parts = zip(item.columns.tolist(), item.dtypes.tolist(), item.to_numpy(object).T.tolist(), strict=True)
            columns = [
                [encode_item(name, depth), _get_dtype_name(dtype), encode_items(values, depth)]
                for name, dtype, values in parts
            ]
            return {"frame": columns, "rows": len(item), "index": encode_index(item, depth)}
        if isinstance(item, str):
            return str(item)[:MAX_TEXT]
        if isinstance(item, (np.generic, np.ndarray)):
            item = item.tolist()
        if item is None or type(item) is float or isinstance(item, (bool, str)):
            return item
        if type(item) is list:
            return encode_items(item, depth)
        if isinstance(item, numbers.Integral) and abs(int(item)) < 2**63:
            return int(item)
        if isinstance(item, (numbers.Real, Decimal, np.floating)):
            return float(item)
        if item is pd.NA:
            return float("nan")
        if isinstance(item, Mapping):
            return encode_item(dict(item), depth)
        if isinstance(item, (Sequence, Set, MappingView, Iterator, pd.Index, pd.api.extensions.ExtensionArray)):
            return encode_items(item, depth)
        if isinstance(item, Function):
            return {"function": item.name}
        if callable(item) and hasattr(item, "__name__"):
            from_kit = str(item.__module__).startswith("melon.")
            return {"function": f"{item.__module__}.{item.__name__}" if from_kit else item.__name__}
        return {"other": type(item).__name__}

    def encode_index(table: Any, depth: int) -> list[JsonValue] | None:
        labels = table.index.tolist()
        return None if labels == list(range(len(labels))) else encode_items(labels, depth)

    return encode_item(value, 0)


def decode(json_value: JsonValue, function: Callable[[str], Any] = Function) -> Any:
    """A fresh value; `function` looks up the arguments that are functions."""
    if isinstance(json_value, list):
        return [decode(item, function) if isinstance(item, CONTAINERS) else item for item in json_value]
    if not isinstance(json_value, dict):
        return json_value
    if "series" in json_value:
        values, labels = decode(json_value["series"]), _create_index(json_value["index"])
        return pd.Series(values, labels, DTYPES[json_value["dtype"]], _decode_key(json_value["name"]))
    if "frame" in json_value:
        frame = _decode_frame(json_value["frame"], json_value["rows"])
        return frame if json_value["index"] is None else frame.set_axis(_create_index(json_value["index"]))
    if "node" in json_value:
        fields = json_value["node"].items()
        return Node(**{NODE_KEYS[k]: decode(v) if isinstance(v, CONTAINERS) else v for k, v in fields})
    if "dict" in json_value:
        return {
            _decode_key(k) if isinstance(k, CONTAINERS) else k: decode(v, function) if isinstance(v, CONTAINERS) else v
            for k, v in json_value["dict"]
        }
    if "function" in json_value:
        return function(json_value["function"])
    return f"<{json_value['other']} 对象>"


def _decode_key(json_value: JsonValue) -> Any:
    return tuple(map(_decode_key, json_value)) if isinstance(json_value, list) else decode(json_value)


def _create_index(labels: list[Any] | None) -> Any:
    """pandas takes several times longer to infer the dtype of text labels than to build their index."""
    is_text = labels and all(type(label) is str for label in labels)
    return pd.Index(labels, dtype=TEXT_INDEX_DTYPE) if is_text else labels


def _decode_frame(columns: list[JsonValue], rows: int) -> pd.DataFrame:
    if not columns:
        return pd.DataFrame(index=range(min(rows, MAX_ITEMS)))
    names, dtypes, values = zip(*columns, strict=True)
    if len(set(dtypes)) == 1:  # several times faster than column by column
        dtype, labels = DTYPES[dtypes[0]], _create_index(list(map(_decode_key, names)))
        return pd.DataFrame(np.array(values, dtype).T, columns=labels, dtype=dtype, copy=False)
    return pd.DataFrame({_decode_key(name): pd.Series(column, dtype=DTYPES[dtype]) for name, dtype, column in columns})


def _get_dtype_name(dtype: Any) -> str:
    kind = dtype.kind if isinstance(dtype, np.dtype) else "O"
    return {"f": "float64", "i": "int64", "u": "int64", "b": "bool"}.get(kind, "object")
