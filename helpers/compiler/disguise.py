"""Makes a hidden case from a public one: the same special situation, in data that cannot be looked up."""

import json
import re
from collections.abc import Iterator
from random import Random

from melon.checking.compare import has_tag
from melon.checking.serialization import JsonValue
from melon.checking.spec import Case, Spec

# Text with a fixed meaning in the lessons: branch keys, the positive and negative class, and the keys of a saved tree.
RESERVED_TEXT = re.compile(r"<=|>|是|否|[a-z]{5,}")
PREFIXES = "东南西北春夏秋冬早晚新老"


def list_disguisable_cases(spec: Spec) -> list[Case]:
    """Edge cases first. A book case's function argument may work only on the book's data."""
    if spec.predictor:  # the test labels are not among the arguments, so they cannot be renamed with them
        return []
    edge_cases = [case for case in spec.cases if case.group == "edge"]
    return edge_cases + [c for c in spec.cases if c.group == "book" and '"function"' not in json.dumps(c.args)]


def iterate_disguises(args: list[JsonValue], rng: Random) -> Iterator[list[JsonValue]]:
    """`args` with renamed text, then with repeated rows too, then with doubled decimals.

    A shared prefix preserves the sort order.
    """
    renamed = _rename_text(args, "".join(rng.sample(PREFIXES, 2)))
    yield renamed
    repeat_count = rng.randint(2, 3)
    if not any(isinstance(arg, list) for arg in args):  # a list may have one item for each row
        yield [_repeat_rows(arg, repeat_count) for arg in renamed]
    # Only a column or a matrix: the numbers in a tree or in a list of ranks depend on each other.
    if has_tag(args[0], "series") or (isinstance(args[0], list) and all(isinstance(row, list) for row in args[0])):
        # Doubling is exact, so equal values stay equal. 1.0 is a default weight or the constant column.
        yield json.loads(json.dumps(renamed), parse_float=lambda text: 1.0 if text == "1.0" else 2 * float(text))


def _rename_text(value: JsonValue, prefix: str) -> JsonValue:
    if isinstance(value, str):
        return value if RESERVED_TEXT.fullmatch(value) else prefix + value
    if isinstance(value, list):
        return [_rename_text(item, prefix) for item in value]
    if not isinstance(value, dict) or "function" in value:
        return value
    if "frame" in value:
        columns = [[_rename_text(name, prefix), dtype, _rename_text(v, prefix)] for name, dtype, v in value["frame"]]
        return value | {"frame": columns}
    return {key: item if key in ("dtype", "name") else _rename_text(item, prefix) for key, item in value.items()}


def _repeat_rows(value: JsonValue, count: int) -> JsonValue:
    if not isinstance(value, dict) or value.get("index") is not None:
        return value
    if "series" in value:
        return value | {"series": value["series"] * count}
    if "frame" in value:
        columns = [[name, dtype, values * count] for name, dtype, values in value["frame"]]
        return value | {"frame": columns, "rows": value["rows"] * count}
    return value
