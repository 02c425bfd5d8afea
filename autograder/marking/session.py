"""Reads and saves the manual grades of one assignment. It never waits for a grading run."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from nbgrader.api import MissingEntry

from autograder import limits
from autograder.authoring.rubric import load_guides
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.file_version import get_file_version
from autograder.marking.marks import Mark
from autograder.notebooks.master import Item, ItemKind
from autograder.reporting.graded_class import GradedClass, create_not_graded_error, load_snapshot
from autograder.storage.assignment import load_assignment
from autograder.storage.course import Course
from autograder.storage.formgrader_import import format_cell_key, import_formgrader_changes
from autograder.storage.gradebook import edit_gradebook
from autograder.storage.gradebook_file import is_gradebook_usable
from autograder.storage.journal import Entry, GradeEntry, Journal, RubricEntry
from autograder.storage.manual_grades import CellKey, ManualGrade
from autograder.storage.result_store import ResultStore
from autograder.storage.results import Result
from autograder.storage.term import load_term_rules

SOURCE = "app"


@dataclass(frozen=True)
class AnswerId:
    student_id: str
    attempt_id: str
    answer_digest: str


class MarkingSession:
    """Holds one grading run's results in memory. Use its methods inside `lock_and_refresh`."""

    def __init__(self, course: Course, name: str) -> None:
        course.validate_assignment(name)
        self.course, self.name, self.journal = course, name, Journal(course, name)
        self.results: dict[str, Result] = {}
        # Derived from `results` by the screen, and dropped with them.
        self.cache: dict[Any, Any] = {}
        self._run_version: Any = None
        self._journal_version: Any = None

    @contextlib.contextmanager
    def lock_and_refresh(self, student_id: str | None = None, import_changes: bool = True) -> Iterator[None]:
        """Imports Formgrader's changes, of `student_id` alone if it is given."""
        with self.journal.acquire_lock():
            snapshot_path, hash_path = (
                self.course.get_snapshot_path(self.name),
                self.course.get_build_hash_path(self.name),
            )
            if (version := [get_file_version(snapshot_path), get_file_version(hash_path)]) != self._run_version:
                self._load_run()
                self._run_version = version
            if import_changes:
                import_formgrader_changes(self.journal, student_id)
            if self._get_journal_version() != self._journal_version:
                entries, term = self.journal.read_entries(), load_term_rules(self.course)
                self.graded_class = GradedClass(self.assignment, self._submissions, entries, term)
                self._journal_version = self._get_journal_version()
            yield

    def get_item(self, key: str) -> Item:
        if key not in self.items:
            raise XiguaError(_("{name} has no question {key}.").format(name=self.name, key=key))
        return self.items[key]

    def get_rubric(self, item: Item) -> RubricEntry:
        key = (item.notebook, item.grade_id)
        default = self.guides[key].rubric if key in self.guides else RubricEntry(*key, item.points, [])
        return self.graded_class.records.rubrics.get(key, default)

    def get_answer_id(self, item: Item, student_id: str) -> AnswerId | None:
        result = self.results.get(student_id)
        if not result or not (answer_digest := result.answer_digests.get(item.notebook, {}).get(item.grade_id)):
            return None
        return AnswerId(student_id, result.attempt_ids.get(item.notebook, ""), answer_digest)

    def has_notebook_answer(self, item: Item, student_id: str) -> bool:
        """False for a blank answer cell, which scores 0 unless a document may hold the answer."""
        return self.results[student_id].notebooks[item.notebook].scores.get(item.grade_id) is None

    def get_grades(self, item: Item, answer: AnswerId) -> dict[CellKey, ManualGrade]:
        digests = {item.notebook: dict.fromkeys((item.grade_id, item.name), answer.answer_digest)}
        return self.graded_class.records.get_grades(answer.student_id, digests)

    def find_owner(self, answer: AnswerId) -> AnswerId | None:
        """`answer` under the id that its attempt has now, which may differ from when it was shown."""
        owners = self.graded_class.attempt_owners.get(answer.attempt_id, set())
        if answer.student_id in owners or (not owners and answer.student_id in self.results):
            return answer
        return replace(answer, student_id=min(owners)) if owners else None

    def save_marks(self, marks: Sequence[tuple[Item, AnswerId, Mark, str]]) -> None:
        """Each mark comes with its source. They are in the journal before Formgrader sees them."""
        self.save_rubrics({item for item, *_rest in marks if not item.automatic})
        entries: list[GradeEntry] = []
        for item, answer, mark, source in marks:
            entries += mark.make_entries(item, answer.student_id, answer.attempt_id, answer.answer_digest, source)
        self._append_entries(entries)
        self._update_gradebook(sorted({entry.student_id for entry in entries}))

    def save_rubrics(self, items: Iterable[Item]) -> None:
        """Journals the rubrics that so far exist only as guides, so that their items' ids stay valid."""
        rubrics = self.graded_class.records.rubrics
        self._append_entries([self.get_rubric(item) for item in items if (item.notebook, item.grade_id) not in rubrics])

    def edit_rubric(self, item: Item, rubric_items: Any) -> None:
        """`rubric_items` are in the question's current points."""
        if not isinstance(rubric_items, list) or len(rubric_items) > limits.RUBRIC_ITEMS:
            raise XiguaError(_("A rubric is a list of at most {limit} items.").format(limit=limits.RUBRIC_ITEMS))
        items = [_parse_rubric_item(item, value) for value in rubric_items]
        if len({rubric_item["id"] for rubric_item in items}) < len(items):
            raise XiguaError(_("Two rubric items have the same id."))
        self._append_entries([replace(self.get_rubric(item), points=item.points, items=items)])
        self._update_gradebook(self.graded_class.records.list_graded_students())

    def _load_run(self) -> None:
        snapshot, self.assignment = load_snapshot(self.course, self.name), load_assignment(self.course, self.name)
        # A course of format 1 is migrated by its next grading run.
        if snapshot is None or not self.assignment.masters or not self.course.format_path.exists():
            raise create_not_graded_error(self.name)
        self._submissions, self.guides = snapshot.submissions, load_guides(self.course, self.name)
        items = (
            item for item in self.assignment.items if item.kind in (ItemKind.MANUAL, ItemKind.EXERCISE) and item.points
        )
        self.items = {format_cell_key((item.notebook, item.grade_id)): item for item in items}
        store = ResultStore(self.course, self.name)
        self.results = {key: result for key in sorted(self._submissions) if (result := store.load_result(key))}
        self.cache, self._journal_version = {}, None

    def _get_journal_version(self) -> Any:
        return list(map(get_file_version, (self.journal.path, self.course.term_path, self.course.adjustments_path)))

    def _append_entries(self, entries: Sequence[Entry]) -> None:
        self.journal.append_entries(entries)
        for entry in entries:
            self.graded_class.records.apply_entry(entry)
        self._journal_version = self._get_journal_version()

    def _update_gradebook(self, student_ids: list[str]) -> None:
        """Without a gradebook there is nothing to update: the next run rebuilds it from the journal."""
        if not student_ids or not is_gradebook_usable(self.course):
            return
        only_student = student_ids[0] if len(student_ids) == 1 else None
        with contextlib.suppress(MissingEntry), edit_gradebook(self.journal, only_student) as writer:
            if self._get_journal_version() != self._journal_version:  # Formgrader saved just now
                self.graded_class = GradedClass(
                    self.assignment, self._submissions, self.journal.read_entries(), load_term_rules(self.course)
                )
            records = []
            for student_id in student_ids:
                # From disk, because a run in progress may have replaced it.
                result, submission = (
                    self.graded_class.results.load_result(student_id),
                    self._submissions.get(student_id),
                )
                if result and submission:
                    summary = self.graded_class.builder.build_summary(submission, result)
                    records.append(self.graded_class.make_gradebook_record(summary))
            if records:
                writer.write_records(records)


def _parse_rubric_item(item: Item, value: Any) -> dict[str, Any]:
    match value:
        case {"id": str(item_id), "text": str(text), "points": int() | float() as points} if (
            text.strip()
            and len(text) <= limits.COMMENT_CHARACTERS
            and math.isfinite(points)
            and abs(points) <= item.points
        ):
            return {"id": item_id[:64], "text": text.strip(), "points": points}
    raise XiguaError(
        _("Each rubric item needs a text, and points from -{points:g} to {points:g}.").format(points=item.points)
    )
