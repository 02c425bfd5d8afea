"""The full learner against the reference solutions, scikit-learn, brute force and the tables that users bring."""

import builtins
import functools
import sys
from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import melon
from helpers.learner import DecisionTree, search
from helpers.lessons.continuous import answers as continuous
from helpers.lessons.entropy import answers as entropy
from helpers.lessons.gain_ratio import answers as gain_ratio
from helpers.lessons.missing import answers as missing
from helpers.lessons.pruning import answers as pruning
from helpers.lessons.tree import answers as growing
from melon import Node

pytestmark = pytest.mark.filterwarnings("error")

CRITERIA = ("gain", "gain_ratio", "c45", "gini")


def generate_table(seed, rows=30, discrete=4, numeric=0, gaps=0.0):
    """Two to four noisy classes, repeated rows and values, and a value that no row has.

    Rows are sorted by class, so the first class at a node (the lessons' tie-break) is the first in the table (ours).
    """
    rng = np.random.default_rng(seed)
    domains = {f"d{i}": list("abcde"[: rng.integers(3, 6)]) for i in range(discrete)}
    columns = {name: rng.choice(values[1:], rows).astype(object) for name, values in domains.items()}
    columns |= {f"c{i}": rng.integers(-4, 5, rows) / 4 for i in range(numeric)}
    signal = sum(np.unique(x, return_inverse=True)[1] // (i + 1) for i, x in enumerate(list(columns.values())[::3]))
    y = np.where(rng.random(rows) < 0.3, rng.integers(0, 12, rows), signal) % (2 + seed % 3)
    X = pd.DataFrame({name: pd.Series(x, dtype=x.dtype) for name, x in columns.items()})
    X = X[rng.permutation(X.columns)].mask(rng.random(X.shape) < gaps)
    order = np.argsort(y, kind="stable")
    return X.iloc[order].reset_index(drop=True), pd.Series(y[order]), domains


def split_in_half(X, y):
    return [part.iloc[start::2].reset_index(drop=True) for start in (0, 1) for part in (X, y)]


def describe_tree(tree):
    return {
        path: (node.label, node.attribute, node.threshold, {k: round(w, 8) for k, w in node.weights.items()})
        for path, node in tree.walk()
    }


def find_first_max(options, key):
    scores = {option: key(option) for option in options}
    return next(option for option, score in scores.items() if score >= max(scores.values()) - 1e-9)


@pytest.fixture
def earliest_wins(monkeypatch):
    """The lessons accept any side of a tie. This has their reference solutions take the learner's."""

    def pick(sign, builtin, *values, key=None, **default):
        if key is None:
            return builtin(*values, **default)
        options = list(values[0])
        return options[find_first_max(range(len(options)), lambda i: sign * key(options[i]))]

    for module in (entropy, gain_ratio, growing, pruning, continuous, missing):
        monkeypatch.setattr(module, "max", functools.partial(pick, 1, builtins.max), raising=False)
        monkeypatch.setattr(module, "min", functools.partial(pick, -1, builtins.min), raising=False)


def get_lesson_selector(criterion):
    choose = {
        "gain": entropy.best_attribute,
        "gain_ratio": lambda X, y: find_first_max(X.columns, lambda name: gain_ratio.gain_ratio(X[name], y)),
        "c45": gain_ratio.c45_attribute,
        "gini": gain_ratio.gini_attribute,
    }[criterion]

    def choose_separating(X, y):
        """When every gain is 0, lesson 03 may also take a constant attribute."""
        name = choose(X, y)
        return name if X[name].nunique() > 1 else choose(X.loc[:, X.nunique() > 1], y)

    return choose_separating


@pytest.mark.usefixtures("earliest_wins")
@pytest.mark.parametrize("seed", range(4))
class TestAgainstTheModelAnswers:
    @pytest.mark.parametrize("criterion", CRITERIA)
    def test_discrete_tree(self, seed, criterion):
        X, y, domains = generate_table(seed)
        expected = growing.build_tree(X, y, domains, get_lesson_selector(criterion))
        model = DecisionTree(criterion).fit(X, y, domains)
        assert describe_tree(model.tree) == describe_tree(expected)
        X_new = generate_table(seed + 100)[0]
        assert model.predict(X_new).tolist() == [growing.predict(expected, row) for _, row in X_new.iterrows()]

    def test_depth_limit(self, seed):
        X, y, domains = generate_table(seed)
        expected = growing.build_shallow_tree(X, y, domains, get_lesson_selector("gain"), seed)
        assert describe_tree(DecisionTree(max_depth=seed).fit(X, y, domains).tree) == describe_tree(expected)

    def test_prunings(self, seed):
        X, y, domains = generate_table(seed, rows=100)
        X, y, X_val, y_val = split_in_half(X, y)
        choose = get_lesson_selector(CRITERIA[seed])
        expected = {
            "pre": pruning.pre_prune(X, y, domains, choose, X_val, y_val),
            "post": pruning.post_prune(growing.build_tree(X, y, domains, choose), X_val, y_val),
        }
        for kind, tree in expected.items():
            model = DecisionTree(CRITERIA[seed], kind).fit(X, y, domains, (X_val, y_val))
            assert describe_tree(model.tree) == describe_tree(tree)

    def test_mixed_tree(self, seed):
        X, y, domains = generate_table(seed, rows=24, discrete=1, numeric=2)
        expected = continuous.build_mixed_tree(X, y, domains)
        model = DecisionTree().fit(X, y, domains)
        assert describe_tree(model.tree) == describe_tree(expected)
        X_new = X.assign(c0=X["c0"] + 0.125, c1=X["c1"] - 0.125)  # on the thresholds
        assert model.predict(X_new).tolist() == [continuous.predict_mixed(expected, row) for _, row in X_new.iterrows()]

    def test_tree_with_gaps(self, seed):
        X, y, domains = generate_table(seed, gaps=0.2)
        expected = missing.build_weighted_tree(X, y, pd.Series(1.0, index=y.index), domains)
        model = DecisionTree().fit(X, y, domains)
        assert describe_tree(model.tree) == describe_tree(expected)
        X_new = generate_table(seed + 100, gaps=0.3)[0]
        ours = model.predict_proba(X_new)
        theirs = pd.DataFrame([missing.predict_proba(expected, row) for _, row in X_new.iterrows()])
        np.testing.assert_allclose(ours, theirs.reindex(columns=ours.columns).fillna(0), atol=1e-12)


def test_c45_counts_a_constant_attribute_in_the_average_as_lesson_02_does():
    X, y = melon.load("2.0")
    X = X[["根蒂", "敲声"]]
    for table, expected in ((X, "根蒂"), (X.assign(constant="same"), "敲声")):
        assert DecisionTree("c45").fit(table, y).tree.attribute == gain_ratio.c45_attribute(table, y) == expected


def test_c45_leaves_a_used_attribute_out_of_the_average():
    X, y = melon.load("2.0")
    X = pd.concat([X[["根蒂", "敲声"]].assign(batch=batch) for batch in ("mixed", "rotten")])
    tree = DecisionTree("c45").fit(X, [*y, *["烂"] * len(y)]).tree
    assert (tree.attribute, tree.children["mixed"].attribute) == ("batch", "根蒂")


# Brute force covers what no lesson combines: every criterion and limit, on mixed attributes with gaps.


def grow_oracle_tree(rows, domains, attributes, criterion, min_leaf, min_gain, depth):
    """`rows` holds (values, label, weight), with None for a gap."""

    def sum_class_weights(part):
        return missing.class_weights([label for _, label, _ in part], [weight for *_, weight in part])

    def sum_weights(part):
        return sum(weight for *_, weight in part)

    def compute_impurity(part):
        shares = np.array(list(sum_class_weights(part).values())) / sum_weights(part)
        return 1 - shares @ shares if criterion == "gini" else -shares @ np.log2(shares)

    node = Node(find_first_max(sum_class_weights(rows), sum_class_weights(rows).get), sum_class_weights(rows))
    offers = {}
    for name in attributes if depth and len(node.weights) > 1 else ():
        known, ways = [row for row in rows if row[0][name] is not None], {}
        for t in [None] if name in domains else continuous.candidate_thresholds([row[0][name] for row in known]):
            parts = {}
            for row in known:
                parts.setdefault(row[0][name] if t is None else "<=" if row[0][name] <= t else ">", []).append(row)
            shares = {branch: sum_weights(part) / sum_weights(known) for branch, part in parts.items()}
            if len(parts) > 1 and min(shares.values()) * sum_weights(rows) >= min_leaf - 1e-9:
                fall = compute_impurity(known) - sum(
                    shares[branch] * compute_impurity(part) for branch, part in parts.items()
                )
                gain, iv = fall * sum_weights(known) / sum_weights(rows), -sum(p * np.log2(p) for p in shares.values())
                ways[t] = {"gain": gain, "ratio": gain / iv, "t": t, "parts": parts, "shares": shares}
        if (
            ways
            and (way := ways[find_first_max(ways, lambda t, ways=ways: ways[t]["gain"])])["gain"] >= min_gain - 1e-9
        ):
            offers[name] = way
    if not offers:
        return node
    floor = sum(way["gain"] for way in offers.values()) / len(attributes) if criterion == "c45" else 0
    score = "ratio" if criterion in ("gain_ratio", "c45") else "gain"
    name = find_first_max([a for a in offers if offers[a]["gain"] >= floor - 1e-9], lambda a: offers[a][score])
    node.attribute, node.threshold = name, offers[name]["t"]
    node.children = {branch: Node(node.label) for branch in domains.get(name, ("<=", ">"))}
    rest = [other for other in attributes if other != name or name not in domains]
    for branch, part in offers[name]["parts"].items():
        shared = [(x, label, w * offers[name]["shares"][branch]) for x, label, w in rows if x[name] is None]
        part = sorted(part + shared, key=lambda row: row[1])
        node.children[branch] = grow_oracle_tree(part, domains, rest, criterion, min_leaf, min_gain, depth - 1)
    return node


def list_records(X):
    return [{name: None if pd.isna(value) else value for name, value in row.items()} for row in X.to_dict("records")]


def compute_oracle_probabilities(node, row):
    sizes = {branch: sum(child.weights.values()) for branch, child in node.children.items()}
    value = row.get(node.attribute)
    if sizes and value is None:
        mixed = Counter()
        for branch, size in sizes.items():
            for label, p in compute_oracle_probabilities(node.children[branch], row).items():
                mixed[label] += p * size / sum(sizes.values())
        return mixed
    branch = value if node.is_leaf or node.threshold is None else "<=" if value <= node.threshold else ">"
    if sizes.get(branch):
        return compute_oracle_probabilities(node.children[branch], row)
    return Counter({label: weight / sum(node.weights.values()) for label, weight in node.weights.items()})


def prune_oracle_tree(tree, kind, X_val, y_val):
    """Tries each change on the whole tree, and predicts every validation row again."""
    rows, classes, full = list_records(X_val), list(tree.weights), {id(node): node.children for _, node in tree.walk()}

    def count_correct():
        votes = [compute_oracle_probabilities(tree, row) for row in rows]
        return sum(find_first_max(classes, vote.__getitem__) == label for vote, label in zip(votes, y_val, strict=True))

    def try_children(node, children):
        before, old, node.children = count_correct(), node.children, children
        if count_correct() <= before:
            node.children = old

    def visit(node):
        if kind == "pre" and full[id(node)]:
            try_children(node, full[id(node)])
        for child in node.children.values():
            visit(child)
        if kind == "post" and node.children:
            try_children(node, {})

    for _, node in list(tree.walk()) if kind == "pre" else ():
        node.children = {}
    visit(tree)
    for _, node in tree.walk():
        if node.is_leaf:
            node.attribute = node.threshold = None


# With seed 9, rows with gaps make the order of pre-pruning matter.
@pytest.mark.parametrize("kind", [None, "pre", "post"])
@pytest.mark.parametrize(("seed", "min_leaf", "min_gain"), [(9, 0, 0), (1, 2, 0), (2, 0, 0.06), (3, 1.5, 0.03)])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_everything_together_against_brute_force(criterion, seed, min_leaf, min_gain, kind):
    X, y, domains = generate_table(seed, rows=80, discrete=2, numeric=2, gaps=0.2)
    X, y, X_val, y_val = split_in_half(X, y)
    rows = [(x, label, 1.0) for x, label in zip(list_records(X), y, strict=True)]
    expected = grow_oracle_tree(rows, domains, list(X), criterion, min_leaf, min_gain, depth=4)
    if kind:
        prune_oracle_tree(expected, kind, X_val, y_val)
    model = DecisionTree(criterion, kind, 4, min_leaf, min_gain).fit(X, y, domains, (X_val, y_val))
    assert describe_tree(model.tree) == describe_tree(expected)
    ours = model.predict_proba(X_val)
    votes = [compute_oracle_probabilities(expected, row) for row in list_records(X_val)]
    np.testing.assert_allclose(ours, [[vote[label] for label in ours] for vote in votes], atol=1e-12)


def test_sweeping_in_small_blocks_changes_nothing(monkeypatch):
    table = generate_table(0, rows=60, discrete=1, numeric=5, gaps=0.1)
    expected = DecisionTree().fit(*table).tree
    monkeypatch.setattr(search, "BLOCK", 100)
    assert describe_tree(DecisionTree().fit(*table).tree) == describe_tree(expected)


def generate_normal_table(seed, rows):
    """Values that scikit-learn's float32 holds exactly."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame((rng.normal(size=(rows, 4)) * 1024).round() / 1024).add_prefix("x")
    return X, np.digitize(X["x0"] + X["x1"] * X["x2"] + rng.normal(size=rows) / 2, [0, 1, -1][: 1 + seed % 2])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("criterion", "their_name"), [("gain", "entropy"), ("gini", "gini")])
class TestAgainstScikitLearn:
    def test_same_probabilities_where_nodes_are_too_large_to_tie(self, seed, criterion, their_name):
        (X, y), (X_new, _) = generate_normal_table(seed, 1000), generate_normal_table(seed + 100, 500)
        ours = DecisionTree(criterion, max_depth=3, min_leaf=25).fit(X, y)
        theirs = DecisionTreeClassifier(criterion=their_name, max_depth=3, min_samples_leaf=25, random_state=0).fit(
            X, y
        )
        np.testing.assert_allclose(ours.predict_proba(X_new)[theirs.classes_], theirs.predict_proba(X_new))

    @pytest.mark.parametrize("min_leaf", [1, 5])
    def test_full_trees_part_only_at_ties(self, seed, criterion, their_name, min_leaf):
        X, y = generate_normal_table(seed, 300)
        fitted = DecisionTreeClassifier(criterion=their_name, min_samples_leaf=min_leaf, random_state=0).fit(X, y)
        theirs, remainder = fitted.tree_, gain_ratio.gini_index if criterion == "gini" else entropy.info_gain
        pending, same = [(DecisionTree(criterion, min_leaf=min_leaf).fit(X, y).tree, 0, X)], 0
        while pending:
            node, i, part = pending.pop()
            assert node.weights == Counter(y[part.index])
            assert sum(node.weights.values()) == theirs.n_node_samples[i]
            assert node.is_leaf == (theirs.children_left[i] < 0)
            if node.is_leaf:
                continue
            name, labels = X.columns[theirs.feature[i]], pd.Series(y)[part.index]
            left, their_left = part[node.attribute] <= node.threshold, part[name] <= theirs.threshold[i]
            if not left.equals(their_left):
                assert remainder(left, labels) == pytest.approx(remainder(their_left, labels), abs=1e-9)
                continue
            assert node.attribute != name or node.threshold == theirs.threshold[i]
            same += 1
            pending.append((node.children["<="], theirs.children_left[i], part[left]))
            pending.append((node.children[">"], theirs.children_right[i], part[~left]))
        assert same >= 10


LABELS = ["no", "no", "yes", "yes"]


@pytest.mark.parametrize(
    ("values", "dtype", "branches"),
    [
        *((["a", "a", "b", "b"], dtype, ["a", "b"]) for dtype in (object, str, "string", "category")),
        ([3, 3, 1, 1], pd.CategoricalDtype([1, 2, 3]), [1, 2, 3]),
        ([1, 1, "one", "one"], object, [1, "one"]),
        *(([True, True, False, False], dtype, [True, False]) for dtype in (bool, "boolean", object)),
        *(([1, 2, 3, 4], dtype, ["<=", ">"]) for dtype in (int, "uint8", "Int64", "float32", "Float64", object)),
        ([Decimal(n) for n in "1234"], object, ["<=", ">"]),
    ],
)
def test_dtypes_with_and_without_gaps(values, dtype, branches):
    X = pd.DataFrame({"x": pd.Series(values, dtype=dtype)})
    with_gap = X.reindex(range(5)).assign(blank=None)
    for table, y in ((X, LABELS), (with_gap, [*LABELS, "yes"])):
        model = DecisionTree(max_depth=1).fit(table, y)
        assert list(model.tree.children) == branches
        assert model.predict(with_gap)[:4].tolist() == LABELS
        assert model.predict_proba(with_gap).loc[4, "yes"] == pytest.approx(y.count("yes") / len(y))


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_every_marker_is_a_gap_in_either_kind_of_column(gap):
    model = DecisionTree().fit(*melon.load("3.0"))
    blank = pd.DataFrame([dict.fromkeys(melon.load("3.0")[0], gap)])
    assert model.predict_proba(blank).iloc[0].to_dict() == pytest.approx({"是": 8 / 17, "否": 9 / 17})


def test_domains_make_integers_discrete_and_may_list_only_some_columns():
    X = pd.DataFrame({"code": [1, 1, 2, 2], "text": list("abab")})
    model = DecisionTree().fit(X, [0, 1, 1, 1], {"code": range(3)})
    assert list(model.tree.children) == [0, 1, 2]
    assert list(model.tree.children[1].children) == ["a", "b"]
    assert model.predict(X.astype({"code": float})).tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize(
    "y", [LABELS, np.array([7, 7, -1, -1]), pd.Series(LABELS, dtype="category"), pd.array([True, True, False, False])]
)
def test_labels_come_back_as_they_went_in(y):
    X = pd.DataFrame({0: [1, 2, 3, 4]})
    assert DecisionTree().fit(X, y).predict(X).tolist() == list(y)


@pytest.mark.parametrize(
    "index", [range(17, 0, -1), ["same"] * 17, pd.MultiIndex.from_product([["a"], range(17)])], ids=type
)
def test_any_index_and_inputs_are_left_alone(index):
    X, y = melon.load("3.0")
    table = X.set_axis(index)
    model = DecisionTree().fit(table, y)
    assert model.tree == DecisionTree().fit(X, y).tree
    assert model.predict(table).tolist() == y.tolist()
    assert model.predict(table).index.equals(table.index)
    pd.testing.assert_frame_equal(table, melon.load("3.0")[0].set_axis(index))


def test_prediction_finds_columns_by_name_and_takes_no_rows():
    X, y = melon.load("3.0")
    model = DecisionTree().fit(X, y)
    assert model.predict(X.iloc[:, ::-1].assign(extra=0)).tolist() == y.tolist()
    assert model.predict(X[:0]).empty
    assert model.predict_proba(X[:0]).shape == (0, 2)


def test_an_unseen_value_ends_at_its_node():
    X, y = melon.load("2.0")
    probabilities = DecisionTree().fit(X, y).predict_proba(X[:1].assign(根蒂="unheard of"))
    assert probabilities.iloc[0].to_dict() == pytest.approx({"是": 7 / 9, "否": 2 / 9})


def test_a_class_tie_goes_to_the_class_seen_first_in_the_table():
    X = pd.DataFrame({"x": list("abb")})
    model = DecisionTree().fit(X, ["z", "y", "z"])
    assert model.tree.children["b"].label == model.predict(X)[1] == "z"


def test_zero_gain_does_not_stop_growth_unless_min_gain_says_so():
    X, y = pd.DataFrame({"constant": "k", "a": list("0011"), "b": [0, 1, 0, 1]}), [0, 1, 1, 0]
    for criterion in CRITERIA:
        model = DecisionTree(criterion).fit(X, y)
        assert (model.tree.attribute, model.predict(X).tolist()) == ("a", y)
        assert DecisionTree(criterion, min_gain=0.01).fit(X, y).tree.is_leaf


def test_one_row_gives_one_leaf():
    assert DecisionTree().fit(pd.DataFrame({"x": [1.0]}), ["a"]).tree == Node("a", {"a": 1})


@pytest.mark.parametrize("pair", [(1 - 2**-53, 1.0), (1e308, 1.7e308), (-1.7e308, -1e308), (0.0, 5e-324)])
def test_extreme_neighbours_are_still_separated(pair):
    X = pd.DataFrame({"x": pair})
    assert DecisionTree().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


@pytest.mark.parametrize("kind", [None, "post"])
def test_a_tree_deeper_than_the_recursion_limit(kind):
    rows = sys.getrecursionlimit() + 100
    X, y = pd.DataFrame({"x": range(rows)}), np.arange(rows) % 2
    model = DecisionTree(pruning=kind).fit(X, y, validation=(X, y))
    node, depth = model.tree, 0
    while not node.is_leaf:
        node, depth = node.children[">"], depth + 1
    assert depth == rows - 1
    assert model.predict(X).tolist() == y.tolist()


@pytest.mark.parametrize(
    "option",
    [
        {"criterion": "entropy"},
        {"criterion": ["gain"]},
        {"pruning": "both"},
        {"max_depth": -1},
        {"max_depth": 2.5},
        {"min_leaf": "3"},
        {"min_gain": float("nan")},
    ],
    ids=str,
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        DecisionTree(**option)


SMALL = pd.DataFrame({"size": [1, 2, 3, 4], "colour": list("abab")})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((SMALL, ["a", None, "b", np.nan]), "no label in 2 of its 4 rows"),
        ((SMALL[:0], []), "X is empty"),
        ((SMALL[[]], LABELS), "X is empty"),
        ((SMALL, LABELS[:3]), "4 rows but y has 3"),
        ((SMALL, SMALL), "one column of labels"),
        ((SMALL, "colour"), "one column of labels"),
        ((SMALL.to_numpy(), LABELS), "must be a pandas DataFrame"),
        ((SMALL[["size", "size"]], LABELS), "repeats column names"),
        ((SMALL.assign(size=np.inf), LABELS), "'size' holds an infinite"),
        ((SMALL.assign(day=pd.Timestamp(2020, 1, 1)), LABELS), "'day' holds datetime"),
        ((SMALL.assign(tags=[[1]] * 4), LABELS), "'tags' holds values that cannot name a branch"),
        ((SMALL, LABELS, {"color": ["a"]}), "does not have: .'color'"),
        ((SMALL, LABELS, {"colour": ["a"]}), "does not list: .'b'"),
        ((SMALL, LABELS, {"colour": "ab"}), "must be a list"),
        ((SMALL, LABELS, ["colour"]), "must map column names"),
    ],
)
def test_a_bad_table_is_explained(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        DecisionTree().fit(*arguments)


@pytest.mark.parametrize("kind", ["pre", "post"])
@pytest.mark.parametrize(
    ("validation", "message"),
    [
        (None, "needs validation rows"),
        (SMALL, "needs validation rows"),
        ((SMALL[:0], []), "validation rows: X is empty"),
        ((SMALL[["size"]], LABELS), "validation rows: X lacks"),
        ((SMALL, [0, 0, 1, 1]), "no label is one of the training classes"),
    ],
)
def test_bad_validation_rows_are_explained(kind, validation, message):
    with pytest.raises(ValueError, match=message):
        DecisionTree(pruning=kind).fit(SMALL, LABELS, validation=validation)


def test_bad_predictions_are_explained():
    with pytest.raises(ValueError, match="not trained"):
        DecisionTree().predict(SMALL)
    model = DecisionTree().fit(SMALL, LABELS)
    with pytest.raises(ValueError, match=r"lacks columns.*'colour'"):
        model.predict(SMALL[["size"]])
    with pytest.raises(TypeError, match="'size' was continuous"):
        model.predict(SMALL.assign(size="big"))
