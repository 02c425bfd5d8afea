"""Draws classification tasks from the penguin table. Only the first kind has the public labels."""

import functools
import math
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

import pandas as pd

from helpers.samples import column, frame
from melon.data import load_penguins

DISCRETE = ("岛屿", "性别")
CONTINUOUS = ("喙长", "喙厚", "鳍肢长", "体重")
MAX_DEPTH = 5
TRAINING_ROWS_PER_CLASS = 30
SPECIES_TRAINING_ROWS_PER_CLASS = 40
TEST_ROWS_PER_CLASS = 20
# The share of rows on each side of a rule's threshold that is left out, so that any nearby threshold is as good.
THRESHOLD_MARGIN = 0.04
ERASED_SHARE = 0.08
SPARSE_COLUMN_KNOWN_SHARE = 0.3
NOISY_LABEL_COUNT = 4

Row = dict[str, Any]


class Task(NamedTuple):
    """The arguments of an example of `fit_tree`."""

    X: pd.DataFrame
    y: pd.Series
    max_depth: int
    X_test: pd.DataFrame
    y_test: pd.Series


def draw_species_task(rng: Random) -> Task:
    """The real labels and missing values. The two rows without measurements are training rows."""
    measured = [row for row in _load_rows() if not pd.isna(row["喙长"])]
    groups = {label: [row for row in measured if row["label"] == label] for label in ("阿德利", "帽带", "巴布亚")}
    # Gain ratio would spend a split on one atypical Gentoo, and pre-pruning would reject that split and stop.
    groups["巴布亚"] = [row for row in groups["巴布亚"] if row["鳍肢长"] >= 210 and row["喙厚"] < 15.9]
    training, test = _sample_rows(rng, groups, SPECIES_TRAINING_ROWS_PER_CLASS)
    return _create_task(rng, training + [row for row in _load_rows() if pd.isna(row["喙长"])], test)


def draw_mixed_task(rng: Random) -> Task:
    """One sex is a class, and a measurement divides the other."""
    first, rest = _partition_by_value(_list_complete_rows(), "性别", rng.choice("雌雄"))
    return _create_task(rng, *_sample_classes(rng, first, *_partition_by_rank(rest, rng.choice(CONTINUOUS), 1 / 2)))


def draw_discrete_task(rng: Random) -> Task:
    """One island is a class, and sex divides the others."""
    first, rest = _partition_by_value(_shuffle_other_columns(rng, *DISCRETE), "岛屿", rng.choice(["比斯科", "德里姆"]))
    return _create_task(rng, *_sample_classes(rng, first, *_partition_by_value(rest, "性别", "雌")))


def draw_interval_task(rng: Random) -> Task:
    """The classes are three intervals of one measurement."""
    name = rng.choice(CONTINUOUS)
    first, rest = _partition_by_rank(_shuffle_other_columns(rng, name), name, 1 / 3)
    return _create_task(rng, *_sample_classes(rng, first, *_partition_by_rank(rest, name, 1 / 2)))


def draw_incomplete_task(rng: Random) -> Task:
    """Two measurements decide the class. Every column has missing values, and only one class has complete rows."""
    first_name, second_name, sparse_name = rng.sample(CONTINUOUS, 3)
    first, rest = _partition_by_rank(_list_complete_rows(), first_name, 1 / 3)
    training, test = _sample_classes(rng, first, *_partition_by_rank(rest, second_name, 1 / 2))
    for row in training:
        erased = [name for name in (*DISCRETE, *CONTINUOUS) if rng.random() < ERASED_SHARE]
        if rng.random() > SPARSE_COLUMN_KNOWN_SHARE:
            erased.append(sparse_name)
        elif row["label"] != "甲":
            erased.append(rng.choice(DISCRETE))
        row.update(dict.fromkeys(erased, math.nan))
    return _create_task(rng, training, test)


def draw_shallow_task(rng: Random) -> Task:
    """One split is allowed and is enough. Wrong training labels make an unlimited tree deeper."""
    training, test = _sample_classes(rng, *_partition_by_rank(_list_complete_rows(), rng.choice(CONTINUOUS), 1 / 2))
    for row in rng.sample(training, NOISY_LABEL_COUNT):
        row["label"] = "乙" if row["label"] == "甲" else "甲"
    return _create_task(rng, training, test)._replace(max_depth=1)


TASK_KINDS: tuple[Callable[[Random], Task], ...] = (
    draw_species_task,
    draw_mixed_task,
    draw_discrete_task,
    draw_interval_task,
    draw_incomplete_task,
    draw_shallow_task,
)


def disguise_task(task: Task, rng: Random) -> Task:
    """Renames and reorders the columns, rescales the numbers, and renames the values and the classes."""
    names = rng.sample(list(task.X), task.X.shape[1])
    columns = {}
    for number, name in enumerate(names, 1):
        values = [*task.X[name], *task.X_test[name]]
        if name in DISCRETE:
            columns[f"属性{number}"] = _rename_values(values, rng.sample("ABCDEFG", 3))
        else:
            scale, offset = rng.choice([-1, 1]) * rng.uniform(0.5, 3), rng.uniform(-50, 50)
            columns[f"属性{number}"] = [round(scale * value + offset, 2) for value in values]
    classes: list[Any] = rng.choice([list("甲乙丙丁"), [0, 1, 2]])
    labels, size = _rename_values([*task.y, *task.y_test], rng.sample(classes, 3)), len(task.y)
    X, X_test = (frame(**{k: v[part] for k, v in columns.items()}) for part in (slice(size), slice(size, None)))
    return Task(X, column(labels[:size]), task.max_depth, X_test, column(labels[size:]))


@functools.cache
def _load_rows() -> list[Row]:
    X, y = load_penguins()
    return list(X.assign(label=y).to_dict("records"))


@functools.cache
def _list_complete_rows() -> list[Row]:
    return [row for row in _load_rows() if not any(map(pd.isna, row.values()))]


def _shuffle_other_columns(rng: Random, *kept_names: str) -> list[Row]:
    """The complete rows, in which no column but `kept_names` correlates with a rule on those."""
    rows = _list_complete_rows()
    return [
        other | {name: row[name] for name in kept_names}
        for row, other in zip(rows, rng.sample(rows, len(rows)), strict=True)
    ]


def _partition_by_value(rows: list[Row], name: str, value: str) -> tuple[list[Row], list[Row]]:
    return [row for row in rows if row[name] == value], [row for row in rows if row[name] != value]


def _partition_by_rank(rows: list[Row], name: str, share: float) -> tuple[list[Row], list[Row]]:
    values = sorted(row[name] for row in rows)
    low, high = (values[int((share + margin) * len(values))] for margin in (-THRESHOLD_MARGIN, THRESHOLD_MARGIN))
    return [row for row in rows if row[name] <= low], [row for row in rows if row[name] > high]


def _sample_classes(rng: Random, *groups: list[Row]) -> tuple[list[Row], list[Row]]:
    return _sample_rows(rng, dict(zip("甲乙丙", groups, strict=False)), TRAINING_ROWS_PER_CLASS)


def _sample_rows(rng: Random, groups: dict[str, list[Row]], training_count: int) -> tuple[list[Row], list[Row]]:
    """Disjoint training and test rows. Classes are equally frequent, so naming only two of three scores 2/3."""
    training, test = [], []
    for label, rows in groups.items():
        drawn = [row | {"label": label} for row in rng.sample(rows, training_count + TEST_ROWS_PER_CLASS)]
        training += drawn[:training_count]
        test += drawn[training_count:]
    return training, test


def _create_task(rng: Random, training: list[Row], test: list[Row]) -> Task:
    def create_table(rows: list[Row]) -> tuple[pd.DataFrame, pd.Series]:
        rows = rng.sample(rows, len(rows))
        X = frame(**{name: [row[name] for row in rows] for name in rows[0] if name != "label"})
        return X, column(row["label"] for row in rows)

    return Task(*create_table(training), MAX_DEPTH, *create_table(test))


def _rename_values(values: list[Any], names: list[Any]) -> list[Any]:
    renamed = dict(zip(sorted({value for value in values if not pd.isna(value)}), names, strict=False))
    return [renamed.get(value, math.nan) for value in values]
