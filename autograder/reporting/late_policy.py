"""Decides how late a submission is, and what that costs."""

import functools
import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from autograder import limits
from autograder.collection.roster import Roster
from autograder.collection.roster_file import load_roster
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.spreadsheets import normalize_student_id
from autograder.storage.adjustments import Adjustment
from autograder.storage.assignment import Assignment
from autograder.storage.course import Course, Step
from autograder.storage.manual_grades import ManualRecords
from autograder.storage.term import TermRules

# The app applies the rules to the same ids after every edit.
_get_key = functools.lru_cache(maxsize=limits.SHEET_ROWS)(normalize_student_id)


@dataclass(slots=True)
class Lateness:
    due: datetime | None = None
    submitted_at: datetime | None = None
    # Days begun since `due`.
    days: int = 0
    # By notebook.
    penalties: dict[str, float] = field(default_factory=dict)


class LatePolicy:
    """term.toml and adjustments.csv take precedence over nbgrader's due date, extensions and plugin."""

    def __init__(self, assignment: Assignment, term: TermRules, records: ManualRecords) -> None:
        self._course, self._records, self.rules = assignment.course, records, term.get_rules(assignment.name)
        adjustments = [adjustment for adjustment in term.adjustments if adjustment.assignment == assignment.name]
        verify_students(self._course, adjustments)
        self._adjustments: dict[str, list[Adjustment]] = defaultdict(list)
        for adjustment in adjustments:
            self._adjustments[_get_key(adjustment.student_id)].append(adjustment)

    def get_adjustments(self, student_id: str) -> list[Adjustment]:
        return self._adjustments.get(_get_key(student_id), []) if self._adjustments else []

    def get_due(self, student_id: str) -> datetime | None:
        if extensions := [adjustment.due for adjustment in self.get_adjustments(student_id) if adjustment.due]:
            return max(extensions)
        due = self.rules.due or (self._records.due and self._records.due.replace(tzinfo=UTC))
        return due and due + (self._records.extensions.get(student_id) or timedelta())

    def compute_lateness(self, student_id: str, submitted_at: datetime | None, scores: Mapping[str, float]) -> Lateness:
        """`scores` is by notebook."""
        lateness = Lateness(self.get_due(student_id), submitted_at)
        if not lateness.due or not submitted_at or submitted_at <= lateness.due:
            return lateness
        delay = submitted_at - lateness.due
        lateness.days = math.ceil(delay / timedelta(days=1))
        for notebook, score in scores.items():
            if self.rules.late_penalty_per_day is None:
                penalty = self._plugin.late_submission_penalty(student_id, score, delay.total_seconds()) or 0
            else:
                penalty = score * self.rules.late_penalty_per_day * lateness.days
            lateness.penalties[notebook] = round(max(0, min(penalty, score)), 4)
        return lateness

    @functools.cached_property
    def _plugin(self) -> Any:
        from nbgrader.preprocessors import AssignLatePenalties

        preprocessor = AssignLatePenalties(config=self._course.config, log=logging.Logger("late", logging.CRITICAL))
        preprocessor.init_plugin()
        return preprocessor.plugin_inst


def verify_students(course: Course, adjustments: Iterable[Adjustment]) -> list[str]:
    """Raises if an adjustment is for an id that has no submission and is not on the roster.

    Without a roster the student may have yet to submit, so there is a message for each such id instead.
    """
    list_submitted_ids = functools.cache(lambda name: set(map(_get_key, course.list_student_ids(Step.SUBMITTED, name))))
    absent = [a for a in adjustments if _get_key(a.student_id) not in list_submitted_ids(a.assignment)]
    if absent and len(roster := load_cached_roster(course)):
        if unknown := next((a for a in absent if not roster.find_by_id(a.student_id)), None):
            message = _("adjustments.csv: {student_id} is not on the roster and has not submitted {name}.")
            raise XiguaError(message.format(student_id=unknown.student_id, name=unknown.assignment))
        return []
    message = _("adjustments.csv: the row for {student_id} has no effect yet, as {name} has no such student.")
    return [message.format(student_id=adjustment.student_id, name=adjustment.assignment) for adjustment in absent]


def load_cached_roster(course: Course) -> Roster:
    """Reading a roster of 2,000 takes a second, and the app checks the adjustments against it on many pages."""
    return _load_roster(course, course.roster_path.read_bytes() if course.roster_path.exists() else b"")


@functools.lru_cache(maxsize=1)
def _load_roster(course: Course, content: bytes) -> Roster:
    return load_roster(course)
