"""Brings a course directory to the current format. Every step can be repeated, so a kill loses nothing."""

import json
from collections import defaultdict
from typing import Any

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.storage.course import Course

FORMAT = 2
FORMAT_1_RESULTS = "xigua_result_v1"


def read_format(course: Course) -> int:
    version = int(course.format_path.read_text(encoding="ascii")) if course.format_path.exists() else 1
    if version > FORMAT:
        raise XiguaError(_("{path} was written by a newer xigua. Upgrade to read it.").format(path=course.root))
    return version


def migrate_course(course: Course) -> None:
    """The caller holds the course's lock."""
    version = read_format(course)
    migrate_seed(course)
    if version == 1:
        _migrate_gradebook(course)
        write_format(course)


def write_format(course: Course) -> None:
    # A course directory of format 1 has a .gitignore that does not list records/.
    write_atomically(course.records_directory / ".gitignore", "*\n")
    write_atomically(course.format_path, f"{FORMAT}\n")


def migrate_seed(course: Course) -> None:
    if course.format_1_seed_path.exists():
        course.records_directory.mkdir(exist_ok=True)
        course.format_1_seed_path.replace(course.seed_path)


def _migrate_gradebook(course: Course) -> None:
    """In format 1 the gradebook held the only copy of the manual grades and of the last scores."""
    from sqlalchemy import column, inspect, select, table

    from autograder.storage.formgrader_import import FormgraderImporter, read_graded_answers
    from autograder.storage.gradebook_file import is_gradebook_usable, open_gradebook
    from autograder.storage.journal import Journal

    if not is_gradebook_usable(course, verify_pages=True):
        return
    with open_gradebook(course) as gradebook:
        results: dict[str, dict[str, Any]] = defaultdict(dict)
        if inspect(gradebook.engine).has_table(FORMAT_1_RESULTS):
            query = select(table(FORMAT_1_RESULTS, column("assignment"), column("student"), column("result")))
            for name, student_id, text in gradebook.db.execute(query):
                notebooks = json.loads(text)["notebooks"]
                results[name][student_id] = {n: (r["original"], r["changed"]) for n, r in notebooks.items()}
        for name in [assignment.name for assignment in gradebook.assignments]:
            unresolved = _record_format_1_scores(course, gradebook.db, name, results[name])
            known_answers = {}
            for student_id, notebooks in results[name].items():
                for notebook, (attempt_digest, changed_ids) in notebooks.items():
                    answers = known_answers[student_id, notebook] = read_graded_answers(
                        course, name, student_id, notebook
                    )
                    answers.attempt_id = attempt_digest
                    for grade_id in changed_ids:
                        if (student_id, notebook, grade_id) in unresolved:  # the graded answer was not kept
                            answers.answer_digests.pop(grade_id, None)
            FormgraderImporter(Journal(course, name), gradebook.db).import_changes(known_answers=known_answers)


def _record_format_1_scores(
    course: Course, session: Any, assignment: str, results: dict[str, Any]
) -> set[tuple[str, str, str]]:
    """Starts the score history, and returns the (student id, notebook, grade_id) that need a manual grade."""
    from nbgrader.api import Grade, SubmittedNotebook

    from autograder.storage.formgrader_import import format_cell_key, load_max_points, select_cell_rows
    from autograder.storage.score_history import TOTAL, ScoreHistory, ScoreState

    max_points, unresolved = load_max_points(session, assignment), set()
    scores: dict[str, dict[str, ScoreState]] = defaultdict(dict)
    penalties: dict[str, dict[str, float]] = defaultdict(dict)
    columns = (Grade.auto_score, Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade)
    for student_id, notebook, name, penalty, auto, manual, extra, needs_manual_grade in select_cell_rows(
        session, assignment, Grade, SubmittedNotebook.late_submission_penalty, *columns
    ):
        if needs_manual_grade:
            unresolved.add((student_id, notebook, name))
        points = max_points[notebook, name]
        if notebook not in results.get(student_id, {}) or (name.endswith("_check") and not points):
            continue  # format 1 did not report these
        base = auto if manual is None else manual
        score = None if base is None else round(base + (extra or 0), 4)
        attempt_digest, penalties[student_id][notebook] = results[student_id][notebook][0], penalty or 0
        state = ScoreState(score, name.removesuffix("_score"), points, attempt_digest, is_migrated=True)
        scores[student_id][format_cell_key((notebook, name))] = state
    for student_id, states in scores.items():
        values = [state.score for state in states.values()]
        total = round(max(0, sum(filter(None, values)) - sum(penalties[student_id].values())), 4)
        attempts = "".join(digest for digest, _changed in results[student_id].values())
        points = sum(state.points for state in states.values())
        states[TOTAL] = ScoreState(None if None in values else total, TOTAL, points, attempts, is_migrated=True)
    if scores and not (history := ScoreHistory(course, assignment)).path.exists():
        history.record_scores(scores)
    return unresolved
