"""Cases for pruning.

A class tie can change the shape of a pruned tree, and a student's `majority` may break the same tie
differently at each call. So only the book's cases have class ties where pruning is decided, and the
reference tests show that none of those changes a shape. For `try_split` every way to break them is listed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from random import Random
from typing import Any

import pandas as pd

import melon
from helpers.exercise import Example, Exercise, Function, book, edge, generated
from helpers.lessons.pruning.answers import accuracy, post_prune, pre_prune, try_split
from helpers.lessons.tree.answers import predict
from helpers.samples import ATTRIBUTES, CLASSES, column, frame, rows
from melon import Node
from melon.given.pruning import figure_4_5, most_values

BOOK_CHOICE = Function("melon.given.pruning.book_choice")
MOST_VALUES = Function("melon.given.pruning.most_values")
# In sorted order, so that `most_values` takes tied columns from left to right.
NAMES = ("产地", "品种", "形状")
# Sizes of successive cases. Their proper fractions differ, so no constant fits half of them.
PRIMES = (7, 11, 13, 17, 19, 23)

Domains = dict[str, list[Any]]
Sample = tuple[dict[str, Any], Any]


def leaf(labels: Sequence[Any]) -> Node:
    """The leaf that training rows with these labels reach."""
    return Node(Counter(labels).most_common(1)[0][0], dict(Counter(labels)))


def split(attribute: str, children: dict[Any, Node]) -> Node:
    node = leaf([label for child in children.values() for label in Counter(child.weights).elements()])
    node.attribute, node.children = attribute, children
    return node


def table(text: str) -> tuple[pd.DataFrame, pd.Series]:
    """One word a row: a letter for each attribute, then the label."""
    *columns, labels = zip(*text.split(), strict=True)
    return frame(**dict(zip(NAMES, columns, strict=False))), column(labels)


def as_table(samples: list[Sample], domains: Domains) -> tuple[pd.DataFrame, pd.Series]:
    return frame(**{name: [row[name] for row, _ in samples] for name in domains}), column(y for _, y in samples)


def has_tie(labels: Counter[Any]) -> bool:
    return list(labels.values()).count(max(labels.values(), default=0)) > 1


def random_domains(rng: Random, number: int, sizes: Sequence[int]) -> Domains:
    values: Sequence[Any] = range(4) if number % 3 == 2 else "ABCD"
    return {
        name: rng.sample(values, size) for name, size in zip(rng.sample(ATTRIBUTES, len(sizes)), sizes, strict=True)
    }


def random_tree(rng: Random, domains: Domains, classes: list[Any], splits: int) -> Node:
    """A tree with so many inner nodes, whose weights add up and have no class tie."""
    if not splits or not domains:
        return leaf([rng.choice(classes)] * rng.randint(2, 6) + rng.sample(classes, rng.randint(0, 1)))
    while True:
        attribute = rng.choice(list(domains))
        rest = {name: values for name, values in domains.items() if name != attribute}
        shares = Counter(rng.choices(domains[attribute], k=splits - 1))
        node = split(attribute, {value: random_tree(rng, rest, classes, shares[value]) for value in domains[attribute]})
        if not has_tie(Counter(node.weights)):
            return node


def random_samples(rng: Random, size: int, domains: Domains, truth: Node, noise: float) -> list[Sample]:
    classes = list(truth.weights)
    drawn = [{name: rng.choice(values) for name, values in domains.items()} for _ in range(size)]
    return [(row, rng.choice(classes) if rng.random() < noise else predict(truth, row)) for row in drawn]


def small_tree() -> Node:
    return split("产地", {"A": leaf("是是是是"), "B": split("品种", {"A": leaf("否否"), "B": leaf("是")})})


def accuracy_examples() -> list[Example]:
    X, y, X_val, y_val = melon.holdout()
    mixed, labels = table("AA是 BA是 AB是 BB否 BA否")
    later = mixed.index >= 2
    numbered = split("产地", {"A": leaf([0, 0]), "B": leaf([1]), "C": leaf([2])})
    return [
        book("图 4.5 的树，表 4.2 的验证集", figure_4_5(), X_val, y_val),
        book("图 4.5 的树，表 4.2 的训练集", figure_4_5(), X, y),
        book("图 4.6 的树，表 4.2 的验证集", figure_4_5([2, 3]), X_val, y_val),
        edge("树只有一个叶结点", leaf("否"), *table("A是 B否 B是 A是")),
        edge("三个类别，用整数表示", numbered, frame(产地="ABCCA"), column([0, 2, 2, 1, 0])),
        edge("一个也没判对", small_tree(), *table("AA否 BA是")),
        edge("遇到了没有分支的取值", small_tree(), *table("CA是 BC否 BC是")),
        edge("筛选出的子集，行号不从 0 开始", small_tree(), mixed[later], labels[later]),
        edge("一个样本也没有", small_tree(), mixed[:0], labels[:0]),
    ]


def random_accuracy_case(rng: Random, number: int) -> Example | None:
    domains = random_domains(rng, number, (3, 2, 3))
    tree = random_tree(rng, domains, CLASSES[number % len(CLASSES)], 3)
    size = PRIMES[number % len(PRIMES)]
    X, y = as_table(random_samples(rng, size, domains, tree, noise=0.8), domains)
    return generated(tree, X, y) if 0 < accuracy(tree, X, y) < 1 else None


def trial_examples() -> list[Example]:
    X, y, X_val, y_val = melon.holdout()
    domains = melon.domains_of(melon.load("2.0")[0])

    def below_root(value: str, attribute: str) -> tuple[Any, ...]:
        return *rows(X, y, X["脐部"] == value), domains, attribute, *rows(X_val, y_val, X_val["脐部"] == value)

    three = {"产地": list("ABC")}
    mixed, labels = table("A是 B否 A是")
    return [
        book("结点 ① 按脐部试分", X, y, domains, "脐部", X_val, y_val),
        book("结点 ② 按色泽试分", *below_root("凹陷", "色泽")),
        book("结点 ③ 按根蒂试分", *below_root("稍凹", "根蒂")),
        edge("验证样本走进了没有训练样本的分支", *table("B是 C否 C否"), three, "产地", *table("A否 A否 B是 C是 B是")),
        edge("三个类别", *table("A丙 A甲 A甲 B丙 B乙 B乙 B乙"), three, "产地", *table("A甲 A甲 B乙 B丙 B丙 B丙")),
        edge("没有验证样本", mixed, labels, three, "产地", mixed[:0], labels[:0]),
    ]


def random_trial_case(rng: Random, number: int) -> Example | None:
    domains = random_domains(rng, number, (3, 4))
    truth = random_tree(rng, domains, CLASSES[number % len(CLASSES)], 2)
    X, y = as_table(random_samples(rng, rng.randint(6, 14), domains, truth, noise=0.3), domains)
    held = as_table(random_samples(rng, PRIMES[number % len(PRIMES)], domains, truth, noise=0.5), domains)
    args = (X, y, domains, rng.choice(list(domains)), *held)
    before, after = try_split(*args)
    return generated(*args) if before != after and 0 < after < 1 else None


def pre_examples() -> list[Example]:
    def small(title: str, training: str, validation: str, **wider: list[str]) -> Example:
        X, y = table(training)
        return edge(title, X, y, melon.domains_of(X) | wider, MOST_VALUES, *table(validation))

    X, y, X_val, y_val = melon.holdout()
    domains = melon.domains_of(melon.load("2.0")[0])
    three_levels = "AAA甲 AAA甲 AAA甲 BAA乙 BAA乙 BAA乙 BBA丙 BBA丙 BBB甲"
    return [
        book("表 4.2，应得到图 4.6", X, y, domains, BOOK_CHOICE, X_val, y_val),
        small("划分后精度下降", "A是 A是 B否", "A是 B是"),
        small("划分后精度不变，哪怕再分一层会提高", "AA是 AA是 BA否 BA否 BB是", "AA是 BA否 BB是"),
        small("有一个分支没有验证样本", "AA是 AA是 AA是 AB否 BA否", "BA否"),
        small("有一个分支没有训练样本", "BA是 CA否 CA否", "AA是 BA是", 产地=list("ABC")),
        small("属性用完了，类别还不纯", "A是 A是 A否 B否 B否", "A是 A否 A是"),
        small("训练样本全是同一类", "A否 B否", "A是 B是"),
        small("只有后一个分支值得再分", "AA是 AA是 AA是 BA否 BA否 BB是", "AA是 BA否 BA否 BB是"),
        small("下层只看走到那里的验证样本", "AA是 AA是 AA是 BA否 BA否 BB是", "AB是 AB是 BA否 BA否 BB否"),
        small("验证样本里，另一列的取值更多", "AA是 AA是 BA否 CB是", "BA否 BB否"),
        small("有一列取值全都相同，别的列还分得开", "AA是 AA是 BA否", "AA是 BA否"),
        small("三个类别，连续划分三层", three_levels, "AAA甲 BAA乙 BAA乙 BBA丙 BBA丙 BBB甲"),
    ]


def piles(samples: list[Sample], names: list[str]) -> Iterator[list[Sample]]:
    """The rows at each node of the unpruned tree that `most_values` grows."""
    if names:
        name = max(sorted(names), key=lambda name: len({row[name] for row, _ in samples}))
        for value in dict.fromkeys(row[name] for row, _ in samples):
            yield from piles([s for s in samples if s[0][name] == value], [n for n in names if n != name])
    yield samples


def random_pre_case(rng: Random, number: int) -> Example | None:
    domains = random_domains(rng, number, (2, 3, 2))
    truth = random_tree(rng, domains, CLASSES[number % len(CLASSES)], 4)
    training = random_samples(rng, rng.randint(12, 18), domains, truth, noise=0.25)
    for _ in range(6):
        tied = next((p for p in piles(training, list(domains)) if has_tie(Counter(y for _, y in p))), None)
        if tied is None:
            break
        training.append(rng.choice(tied))
    else:
        return None
    X, y = as_table(training, domains)
    X_val, y_val = as_table(random_samples(rng, rng.randint(10, 14), domains, truth, noise=0.25), domains)
    tree = pre_prune(X, y, domains, most_values, X_val, y_val)
    splits = sum(not node.is_leaf for _, node in tree.walk())
    return generated(X, y, domains, MOST_VALUES, X_val, y_val) if splits >= (2, 2, 1)[number % 3] else None


def post_examples() -> list[Example]:
    def deep_tree() -> Node:
        lowest = split("形状", {"A": leaf("丙丙"), "B": leaf("甲")})
        return split("产地", {"A": leaf("甲甲甲"), "B": split("品种", {"A": leaf("乙乙乙"), "B": lowest})})

    _, _, X_val, y_val = melon.holdout()
    mirrored = split("产地", dict(reversed(small_tree().children.items())))
    two_subtrees = split(
        "产地",
        {
            "A": split("品种", {"A": leaf("是是是"), "B": leaf("否")}),
            "B": split("品种", {"A": leaf("否否"), "B": leaf("是")}),
        },
    )
    return [
        book("图 4.5 的树，表 4.2 的验证集", figure_4_5(), X_val, y_val),
        edge("哪里都不该剪", small_tree(), *table("AB是 AB是 BA否 BB是")),
        edge("下层剪过以后，上层就不该剪了", small_tree(), *table("BB否 BB否 BA是")),
        edge("该剪的子树在第一个分支，剪过以后根结点要留下", mirrored, *table("BB否 BB否 BA是")),
        edge("下层不该剪，根结点却该剪", small_tree(), *table("BB是 BA是")),
        edge("有一个内部结点没有验证样本", deep_tree(), *table("AAA甲 BAA乙")),
        edge("树只有一个叶结点", leaf("否"), *table("A是 B是")),
        edge("下层不该剪，中间一层却该剪", deep_tree(), *table("BBA丙 BBB甲 BBA乙 BBA乙 BBB乙 BAA乙")),
        edge("两个分支里各有一棵该剪的子树", two_subtrees, *table("AA是 AB是 AB是 BA否 BB否 BB否")),
        edge("换成叶结点更差，哪怕验证样本同属一类", deep_tree(), *table("BBA甲 BBA甲 BBB甲" + " BAA乙" * 5)),
        edge("连着剪两层", deep_tree(), *table("BBB丙 BBA乙 BBA乙 BAA乙")),
        edge("验证样本里最多的类别不是结点的 label", deep_tree(), *table("BBB丙 BBA甲 BBA甲 BAA乙 BAA乙")),
    ]


def random_post_case(rng: Random, number: int) -> Example | None:
    domains = random_domains(rng, number, (2, 3, 2, 2))
    tree = random_tree(rng, domains, CLASSES[number % len(CLASSES)], rng.randint(4, 5))
    truth = deepcopy(tree)
    inner = [node for path, node in truth.walk() if path and not node.is_leaf]
    rng.choice(inner).children = {}
    X_val, y_val = as_table(random_samples(rng, rng.randint(16, 22), domains, truth, noise=0.4), domains)
    pruned = post_prune(deepcopy(tree), X_val, y_val)
    return None if pruned == tree or pruned.is_leaf else generated(tree, X_val, y_val)


EXERCISES = [
    Exercise(accuracy, accuracy_examples, random_accuracy_case),
    Exercise(try_split, trial_examples, random_trial_case, optional=("domains",)),
    Exercise(pre_prune, pre_examples, random_pre_case, hidden=5, settled=("majority",)),
    Exercise(post_prune, post_examples, random_post_case, hidden=5, max_right=3, may_alter=("tree",)),
]
