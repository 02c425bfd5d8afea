"""What the marking screen asks of the app, as functions from JSON to JSON."""

from typing import Any

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.marking.marks import Mark
from autograder.marking.questions import (
    describe_answer,
    describe_question,
    group_answers,
    list_answers,
    list_questions,
    render_answer,
)
from autograder.marking.session import SOURCE, AnswerId, MarkingSession


def handle_request(session: MarkingSession, request: Any) -> Any:
    match request:
        case {"action": "listQuestions"}:
            with session.lock_and_refresh():
                return list_questions(session)
        case {"action": "loadQuestion", "question": str(key)}:
            with session.lock_and_refresh(import_changes=False):
                return _load_question(session, key)
        case {"action": "loadAnswers", "question": str(key), "answers": list(rows)}:
            with session.lock_and_refresh(import_changes=False):
                return [_load_answer(session, key, _parse_answer_id(row)) for row in rows]
        case {"action": "saveMarks", "question": str(key), "marks": list(rows)}:
            answers = [_parse_answer_id(row) for row in rows]
            with session.lock_and_refresh(answers[0].student_id if len(answers) == 1 else None):
                return _save_marks(session, key, answers, rows)
        case {"action": "saveRubric", "question": str(key), "rubric": rubric_items, "previous": previous}:
            with session.lock_and_refresh():
                if previous != describe_question(session, key)["rubric"]:
                    raise XiguaError(_("The rubric was changed elsewhere. Reload the page, and edit it again."))
                session.edit_rubric(session.get_item(key), rubric_items)
                return describe_question(session, key)["rubric"]
    raise XiguaError(_("The request is malformed."))


def _load_question(session: MarkingSession, key: str) -> dict[str, Any]:
    item, rows = session.get_item(key), []
    for group_index, group in enumerate(group_answers(session, item, list_answers(session, item))):
        for answer in group:
            submission = session.graded_class.submissions[answer.student_id]
            has_answer = item.automatic or session.has_notebook_answer(item, answer.student_id)
            documents = {} if has_answer else session.results[answer.student_id].documents
            author = {"id": answer.student_id, "name": submission.name, "documents": documents}
            rows.append(describe_answer(session, item, answer) | author | {"group": group_index})
    return describe_question(session, key) | {"answers": rows}


def _load_answer(session: MarkingSession, key: str, answer: AnswerId) -> dict[str, Any]:
    """The content comes with its current digests, so that a mark is tied to what the marker saw."""
    item, owner = session.get_item(key), session.find_owner(answer)
    if not owner or not (current := session.get_answer_id(item, owner.student_id)):
        return {"html": "<p>这份提交已经不再计分。</p>"}
    content = {"id": current.student_id, "html": render_answer(session, item, current.student_id)}
    return content if current == answer else content | describe_answer(session, item, current)


def _save_marks(session: MarkingSession, key: str, answers: list[AnswerId], rows: list[Any]) -> list[dict[str, Any]]:
    """A mark is refused if the stored one is not the `previous` that the marker saw, as with two tabs."""
    item, accepted, replies = session.get_item(key), [], []
    for shown, row in zip(answers, rows, strict=True):
        mark, previous = Mark.from_json(row.get("mark")), Mark.from_json(row.get("previous"))
        if (answer := session.find_owner(shown)) is None:
            replies.append({"status": "removed", "mark": previous.to_json()})
        elif (stored := Mark.from_grades(item, session.get_grades(item, answer))) not in (previous, mark):
            replies.append({"status": "conflict", "mark": stored.to_json()})
        else:
            accepted.append((item, answer, mark, SOURCE))
            current = session.get_answer_id(item, answer.student_id)
            is_current = current is not None and current.answer_digest == answer.answer_digest
            replies.append({"status": "saved" if is_current else "changed", "mark": mark.to_json()})
    session.save_marks(accepted)
    return replies


def _parse_answer_id(row: Any) -> AnswerId:
    match row:
        case {"id": str(student_id), "attempt": str(attempt_id), "digest": str(answer_digest)}:
            return AnswerId(student_id, attempt_id, answer_digest)
    raise XiguaError(_("The request is malformed."))
