"""The term's rules: term.toml, with due dates, late penalties and weights, and the rows of adjustments.csv."""

import math
import tomllib
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.text import decode_text
from autograder.io.times import YEARS, make_deadline
from autograder.storage.adjustments import Adjustment, AdjustmentSheet
from autograder.storage.course import Course

EXAMPLE_TERM = """\
# 学期规则。可以在 xigua serve 的“学期规则”页里设置，也可以照下面的例子写（去掉行首的 #）。
# 个别学生的延期和加减分写在 adjustments.csv 里，各列是 student_id、assignment、due、points、reason。
#
# [assignments."03-tree"]
# due = 2027-03-15T23:59:59    # 截止时间，不加引号；不写时区，就按这台电脑的时区
# late_penalty_per_day = 0.1   # 每迟交一天扣得分的 10%，不足一天按一天算
# weight = 2                   # 在学期总评里的权重；不写是 1，写 0 则不计入
"""


@dataclass(frozen=True)
class AssignmentRules:
    due: datetime | None = None
    # The share of the score that each day begun costs. None leaves it to nbgrader's late submission plugin.
    late_penalty_per_day: float | None = None
    weight: float = 1.0


@dataclass
class TermRules:
    assignments: dict[str, AssignmentRules] = field(default_factory=dict)
    adjustments: list[Adjustment] = field(default_factory=list)

    def get_rules(self, assignment: str) -> AssignmentRules:
        return self.assignments.get(assignment, AssignmentRules())


def load_term_rules(course: Course) -> TermRules:
    rules = TermRules(parse_term(course, read_term_text(course)))
    if course.adjustments_path.exists():
        rules.adjustments = AdjustmentSheet(course).parse_adjustments(list_assignment_names(course))
    return rules


def read_term_text(course: Course) -> str:
    return decode_text(course.term_path.read_bytes()) if course.term_path.exists() else ""


def list_assignment_names(course: Course) -> list[str]:
    """Includes the lessons that have not been built yet."""
    return sorted({*course.list_assignments(), *course.list_lessons()})


def parse_term(course: Course, text: str) -> dict[str, AssignmentRules]:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise XiguaError(_("term.toml is not valid TOML: {error}").format(error=error)) from None
    tables = document.pop("assignments", {})
    if document or not isinstance(tables, dict):
        message = _('term.toml: unknown key {key}. Settings belong under [assignments."ID"].')
        raise XiguaError(message.format(key=next(iter(document), "assignments")))
    names = list_assignment_names(course) if tables else []
    for name, table in tables.items():
        if name not in names or not isinstance(table, dict):
            message = _("term.toml: there is no assignment {name}. There are: {names}.")
            raise XiguaError(message.format(name=name, names=", ".join(names)))
    return {name: _parse_rules(name, table) for name, table in tables.items()}


def _parse_rules(name: str, table: dict[str, Any]) -> AssignmentRules:
    expectations = {
        "due": _("a date-time without quotes, such as 2027-03-15T23:59:00"),
        "late_penalty_per_day": _("a number from 0 to 1, such as 0.1 for a tenth"),
        "weight": _("a number that is 0 or more"),
    }
    for key, value in table.items():
        if key not in expectations:
            message = _("term.toml, {name}: unknown key {key}. The keys are: {keys}.")
            raise XiguaError(message.format(name=name, key=key, keys=", ".join(expectations)))
        is_number = type(value) in (int, float) and math.isfinite(value) and value >= 0
        is_time = isinstance(value, date) and value.year in YEARS
        is_valid = is_time if key == "due" else is_number and (key == "weight" or value <= 1)
        if not is_valid:
            message = _("term.toml, {name}: {key} is {value}, but must be {expected}.")
            raise XiguaError(message.format(name=name, key=key, value=repr(value), expected=expectations[key]))
    due = table.get("due")
    return AssignmentRules(due and make_deadline(due), table.get("late_penalty_per_day"), table.get("weight", 1.0))
