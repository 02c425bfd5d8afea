import random
import re

import pytest

from autograder.reporting import similarity
from autograder.reporting.similarity import find_copied_groups, group_similar
from helpers.compiler.registry import STYLES, get_styled_solution
from helpers.compiler.sources import render_cell, render_source, split_solution
from helpers.lessons.entropy.answers import info_gain
from helpers.lessons.pruning.answers import pre_prune
from helpers.lessons.tree.answers import build_tree

STARTER, COPIED = split_solution(pre_prune)[0], render_source(pre_prune)
DISGUISED = re.sub(r"\bnode\b", "结点", COPIED).replace(":\n", ":  # 我自己写的\n")
PROSE = (
    "编号把每个样本单独分成一支，每个分支结点的纯度都达到最大，所以信息增益是 0.998，远远超过纹理。"
    "但是这样的决策树不具有泛化能力，遇到新的样本时找不到对应的分支，也就给不出有效的预测，因此应当改用增益率来选择划分属性。"
)


def generate_prose(generator, length):
    return "".join(chr(generator.randrange(0x6C00, 0x6D00)) for _ in range(length))


def test_a_copy_with_other_names_and_comments_is_found_among_independent_answers():
    independent = [
        render_cell(get_styled_solution("04-pruning/pre_prune", style), ["try_split", "majority", "split_once"])
        for style in STYLES
    ]
    assert DISGUISED != COPIED
    assert find_copied_groups([COPIED, *independent, DISGUISED], False, STARTER) == [[0, 4]]


@pytest.mark.parametrize("count", [3, 12, 200])
def test_identical_long_answers_are_one_group_at_any_count(count):
    starter = split_solution(build_tree)[0]
    answers = [starter, *[render_source(build_tree)] * count]
    assert find_copied_groups(answers, False, starter) == [list(range(1, count + 1))]


def test_formulas_starter_code_and_short_prose_are_never_copies():
    assert find_copied_groups([render_source(info_gain)] * 12, False) == []
    assert find_copied_groups([COPIED] * 2, False, starter=COPIED) == []
    assert find_copied_groups(["因为编号的取值太多，没有泛化能力。"] * 12 + ["", ""], True) == []


def test_an_edit_that_changes_the_grade_does_not_hide_a_copy():
    answers = [PROSE, PROSE.replace("0.998", "0.898")]
    assert find_copied_groups(answers, True) == [[0, 1]]


def test_layout_punctuation_and_a_changed_word_are_grouped():
    answers = [PROSE, "选纹理。", PROSE.replace("，", ", "), " 选 纹理", PROSE.replace("但是", "可是"), "", "选根蒂。"]
    assert group_similar(answers, True) == [[0, 2, 4], [1, 3], [5], [6]]
    assert group_similar([COPIED, STARTER, DISGUISED], False, STARTER) == [[0, 2], [1]]


@pytest.mark.parametrize(
    ("first", "second", "written"),
    [
        (PROSE, PROSE.replace("0.998", "0.898"), True),
        (PROSE, PROSE.replace("不具有", "具有"), True),
        (PROSE, PROSE.replace("最大", "最小"), True),
        ("0.5", "05", True),
        ("1, 2", "12", True),
        ("-1", "1", True),
        ("a > b", "a < b", True),
        ("a != b", "a = b", True),
        ("(a+b)*c", "a+b*c", True),
        ("![image.png](attachment:image.png)", "![image.png](attachment:image.png)", True),
        (COPIED + "\nx = a < b", COPIED + "\nx = a <= b", False),
        ("for x in y:\n    f(x)\n    g()", "for x in y:\n    f(x)\ng()", False),
    ],
    ids=range(12),
)
def test_answers_that_may_deserve_different_grades_are_separate(first, second, written):
    assert group_similar([first, second], written) == [[0], [1]]


def test_groups_do_not_chain():
    text = generate_prose(random.Random(0), 400)
    windows = [text[start : start + 200] for start in range(0, 200, 20)]
    assert find_copied_groups(windows, True) == [[0, 1], [2, 3], [4, 5], [6, 7], [8, 9]]


def test_comparisons_grow_linearly(monkeypatch):
    generator, comparisons = random.Random(0), []
    intersect = similarity.np.intersect1d
    monkeypatch.setattr(similarity.np, "intersect1d", lambda *a, **k: comparisons.append(1) or intersect(*a, **k))
    shared = generate_prose(generator, 100)
    answers = [shared + generate_prose(generator, 60) for _ in range(500)]
    assert find_copied_groups([*answers, answers[400] + "的"], True) == [[400, 500]]
    assert 0 < len(comparisons) <= 501 * similarity.MAX_CANDIDATES
