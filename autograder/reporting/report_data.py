"""What the class report says about each exercise: who left it blank, who made which mistake, and who wrote alike."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.notebooks.master import Item, ItemKind
from autograder.reporting.grade_summary import GradeSummary
from autograder.reporting.similarity import MAX_TEXT, find_copied_groups
from autograder.storage.assignment import Assignment
from autograder.storage.results import NotebookResult, Result


@dataclass(frozen=True, slots=True)
class Failure:
    """With neither field set, the answer is wrong and no known mistake explains it."""

    is_blank: bool = False
    # (name, hint) of each named mistake
    mistakes: tuple[tuple[str, str], ...] = ()


@dataclass
class ItemFailures:
    blank: list[GradeSummary] = field(default_factory=list)
    unexplained: list[GradeSummary] = field(default_factory=list)
    # (hint, students), commonest first
    mistakes: list[tuple[str, list[GradeSummary]]] = field(default_factory=list)


@dataclass
class SimilarGroup:
    item: Item
    students: list[GradeSummary]
    # The first member's answer, and the first answer that differs from it, if any.
    samples: list[tuple[GradeSummary, str]]


class ReportData:
    """Takes the students one at a time, and keeps only what the pages need."""

    def __init__(self, assignment: Assignment) -> None:
        self._starters = {
            item: master.cells[item.cell_index]["source"] for master in assignment.masters for item in master.items
        }
        self._failures: dict[Item, dict[str, Failure]] = {item: {} for item in self._starters}
        self._answers: dict[Item, list[tuple[GradeSummary, str]]] = defaultdict(list)
        self.result_digests: list[str] = []

    def add_student(self, summary: GradeSummary, result: Result) -> None:
        self.result_digests += [result.key, *(notebook.digest for notebook in result.notebooks.values())]
        for item, starter in self._starters.items():
            if item.kind is ItemKind.CARRIED:
                continue
            notebook_result = result.notebooks[item.notebook]
            if failure := _find_failure(item, starter, notebook_result):
                self._failures[item][summary.student_id] = failure
            if answer := notebook_result.answers.get(item.name):
                self._answers[item].append((summary, answer[:MAX_TEXT]))

    def group_failures(self, item: Item, summaries: Iterable[GradeSummary]) -> ItemFailures:
        grouped, failures = ItemFailures(), self._failures[item]
        by_mistake: dict[str, tuple[str, list[GradeSummary]]] = {}
        for summary in summaries:
            failure = failures.get(summary.student_id)
            # The teacher may have accepted an answer that failed, or found a blank one in another file.
            if failure is None or (item.points and (summary.scores.get(item) or 0) >= item.points):
                continue
            if failure.is_blank:
                grouped.blank.append(summary)
            elif not failure.mistakes:
                grouped.unexplained.append(summary)
            for name, hint in failure.mistakes:
                by_mistake.setdefault(name, (hint, []))[1].append(summary)
        grouped.mistakes = sorted(by_mistake.values(), key=lambda entry: -len(entry[1]))
        return grouped

    def find_similar_groups(self) -> list[SimilarGroup]:
        groups = []
        for item, answers in self._answers.items():
            for indexes in find_copied_groups([text for _summary, text in answers], item.written, self._starters[item]):
                first, *others = members = [answers[index] for index in indexes]
                samples = [first, *[member for member in others if member[1] != first[1]][:1]]
                groups.append(SimilarGroup(item, [summary for summary, _text in members], samples))
        return sorted(groups, key=lambda group: -len(group.students))


def _find_failure(item: Item, starter: str, result: NotebookResult) -> Failure | None:
    if item.automatic and (result.scores.get(item.grade_id) or 0) >= item.points and item.name not in result.errors:
        return None
    if (answer := result.answers.get(item.name)) is not None and _is_blank(item, answer, starter):
        return Failure(is_blank=True)
    return Failure(mistakes=_list_named_mistakes(result, item.name)) if item.automatic else None


def _is_blank(item: Item, answer: str, starter: str) -> bool:
    """Comments alone do not answer an exercise that is graded by running it."""
    ignored = r"#.*|\s" if item.automatic else r"\s"
    return re.sub(ignored, "", answer) in ("", re.sub(ignored, "", starter))


def _list_named_mistakes(result: NotebookResult, name: str) -> tuple[tuple[str, str], ...]:
    """(name, hint) of each. Nothing else in the class report reads a `Verdict`."""
    verdict = result.verdicts.get(name)
    return tuple(zip(verdict.mistakes, verdict.diagnosis.hints, strict=False)) if verdict and verdict.diagnosis else ()
