"""The cells of an exercise and of a written question."""

import json
from collections.abc import Iterator

from nbformat import NotebookNode

from autograder.authoring.cell_factory import create_graded_cell, create_prose_cell
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.percentages import round_percentages
from autograder.notebooks.cells import CellRole
from helpers.compiler.sources import split_solution
from helpers.exercise import Exercise
from melon.checking.credit import MAX_RULE_VIOLATION_SHARE, MAX_UNPROVEN_SHARE, MAX_WRONG_SHARE, normalise_weights

CRITERIA_TAG = "criteria"
CREDIT_POLICY = (
    "每道编程题都是这样：全对得满分；没有全对，就按评分项给分，或者按查出的错误的轻重扣分，取较高的一种，"
    f"最多得 {MAX_WRONG_SHARE:.0%}。同一个错误在后面的题里再出现，会少扣。"
    f"不做计算、只对公开数据有效的答案，最多得 {MAX_UNPROVEN_SHARE:.0%}。"
)
RULE_STATEMENTS = {
    "single_pass": f"**每试一个划分点就重数一遍样本的，最多得 {MAX_RULE_VIOLATION_SHARE:.0%}。**",
    "no_recursion": f"**用递归生成树的，最多得 {MAX_RULE_VIOLATION_SHARE:.0%}。**",
}
SCORING = """# {name} 的评分单元格（{points:g} 分）：交作业后由老师运行，不用填写。
### BEGIN HIDDEN TESTS
from helpers.kernel import score
score(globals(), {lesson}, "{name}", points={points})
### END HIDDEN TESTS"""


def create_answer_cells(exercise: Exercise, reference: str) -> Iterator[NotebookNode]:
    name, (head, body) = exercise.name, split_solution(exercise.answer)
    answer = f"{head}    ### BEGIN SOLUTION\n{body}    ### END SOLUTION"
    yield create_graded_cell(answer, CellRole.ANSWER, name, exercise=reference)
    yield create_graded_cell(f'check("{name}")', CellRole.CHECK, f"{name}_check", points=0)


def create_scoring_cell(lesson: str, name: str, options: NotebookNode) -> NotebookNode:
    points = _get_points(name, options)
    source = SCORING.format(lesson=json.dumps(lesson, ensure_ascii=False), name=name, points=points)
    return create_graded_cell(source, CellRole.SCORE, f"{name}_score", points)


def create_criteria_cell(exercise: Exercise, with_policy: bool) -> NotebookNode:
    shares = normalise_weights({criterion.name: criterion.weight for criterion in exercise.criteria})
    items = "；".join(
        f"{name}（{percentage}%）" for name, percentage in zip(shares, round_percentages(shares.values()), strict=True)
    )
    rules = "".join(RULE_STATEMENTS.get(rule, "") for rule in exercise.rules)
    text = f"> **`{exercise.name}` 的评分项**：{items}。{rules}"
    cell = create_prose_cell(f"{text}\n>\n> {CREDIT_POLICY}" if with_policy else text)
    cell.metadata.tags = [CRITERIA_TAG]
    return cell


def create_question_cells(region: NotebookNode) -> Iterator[NotebookNode]:
    name = region.metadata.question
    points = _get_points(name, region.metadata)
    yield create_prose_cell(f"> **本题 {points:g} 分**，由老师批改。", CellRole.POINTS, name=name)
    guide = f"### BEGIN SOLUTION\n{region.source}\n### END SOLUTION"
    yield create_graded_cell(guide, CellRole.QUESTION, name, points)


def _get_points(name: str, options: NotebookNode) -> float:
    points = options.get("points")
    if not isinstance(points, (int, float)) or points < 0:
        raise XiguaError(_("{name} needs a number of points, such as points=10.").format(name=name))
    return points
