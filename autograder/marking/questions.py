"""The answers that a person should look at, by question and in groups, as the marking screen shows them."""

from collections import defaultdict
from typing import Any

from markupsafe import Markup

from autograder.io.markup import highlight_lines, render_markdown
from autograder.marking.marks import Mark
from autograder.marking.session import AnswerId, MarkingSession
from autograder.notebooks.master import Item, ItemKind
from autograder.reporting.attachments import load_answer_attachments
from autograder.reporting.sections import build_section
from autograder.reporting.similarity import group_similar
from autograder.storage.manual_grades import ManualGrade
from autograder.storage.results import Result

# Every distinct wording in a group is on screen when it is marked as a whole.
MAX_GROUP_VARIANTS = 6


def list_questions(session: MarkingSession) -> list[dict[str, Any]]:
    """Written questions, and then the exercises that have unexplained wrong answers."""
    questions = []
    for key, item in sorted(session.items.items(), key=lambda pair: pair[1].automatic):
        if answers := list_answers(session, item):
            done_count = sum(is_marked(session, item, answer) for answer in answers)
            title = build_section(_get_master(session, item), item).title or item.name
            questions.append(
                {
                    "key": key,
                    "title": title,
                    "isExercise": item.automatic,
                    "count": len(answers),
                    "doneCount": done_count,
                }
            )
    return questions


def list_answers(session: MarkingSession, item: Item) -> list[AnswerId]:
    """Those that need a person, and those that a person has scored."""
    graded_ids = session.graded_class.records.list_cell_owners((item.notebook, item.grade_id))
    answers = []
    for student_id, result in session.results.items():
        needs_person = _needs_person(item, result)
        answer = session.get_answer_id(item, student_id) if needs_person or student_id in graded_ids else None
        if answer and (needs_person or _get_grade(session, item, answer).share is not None):
            answers.append(answer)
    return answers


def is_marked(session: MarkingSession, item: Item, answer: AnswerId) -> bool:
    grade = _get_grade(session, item, answer)
    return grade.share is not None and not grade.is_stale


def group_answers(session: MarkingSession, item: Item, answers: list[AnswerId]) -> list[list[AnswerId]]:
    """The largest group first. Code is grouped by behaviour, and prose by wording."""
    cache_key = (item, tuple(answers))
    if cache_key not in session.cache:
        results = [session.results[answer.student_id] for answer in answers]
        groups: dict[Any, list[AnswerId]] = defaultdict(list)
        if item.kind is ItemKind.EXERCISE:
            for answer, result in zip(answers, results, strict=True):
                groups[_get_behaviour(item, result) or answer].append(answer)
        else:
            texts = [_get_answer_text(item, result) for result in results]
            for group_index, indexes in enumerate(group_similar(texts, item.written)):
                variants: dict[str, int] = {}
                for index in indexes:
                    variant = variants.setdefault(answers[index].answer_digest, len(variants))
                    is_unique = not texts[index] or "attachment:" in texts[index]  # the answer is a file or a picture
                    groups[answers[index] if is_unique else (group_index, variant // MAX_GROUP_VARIANTS)].append(
                        answers[index]
                    )
        session.cache[cache_key] = sorted(groups.values(), key=lambda group: -len(group))
    cached_groups: list[list[AnswerId]] = session.cache[cache_key]
    return cached_groups


def describe_question(session: MarkingSession, key: str) -> dict[str, Any]:
    """Without its answers."""
    item = session.get_item(key)
    section, guide = (
        build_section(_get_master(session, item), item),
        session.guides.get((item.notebook, item.grade_id)),
    )
    rubric = session.get_rubric(item)
    scale = item.points / rubric.points if rubric.points else 1
    return {
        "key": key,
        "title": section.title or item.name,
        "points": item.points,
        "isExercise": item.automatic,
        "promptHtml": render_markdown(section.prompt),
        "guideHtml": render_markdown(guide.remarks if guide else ""),
        "rubric": [
            entry | {"points": entry["points"] * scale, "html": render_markdown(entry["text"])}
            for entry in rubric.items
        ],
    }


def describe_answer(session: MarkingSession, item: Item, answer: AnswerId) -> dict[str, Any]:
    """Without its content, and without its author."""
    grade = _get_grade(session, item, answer)
    return {
        "attempt": answer.attempt_id,
        "digest": answer.answer_digest,
        "mark": Mark.from_grades(item, session.get_grades(item, answer)).to_json(),
        "isStale": grade.is_stale,
        "bonus": grade.bonus or 0,
        "autoScore": session.results[answer.student_id].notebooks[item.notebook].scores.get(item.grade_id)
        if item.automatic
        else None,
    }


def render_answer(session: MarkingSession, item: Item, student_id: str) -> str:
    result = session.results[student_id]
    text, verdict = _get_answer_text(item, result), result.notebooks[item.notebook].verdicts.get(item.name)
    if item.written and item.name in result.notebooks[item.notebook].answers:
        return render_markdown(text, load_answer_attachments(session.assignment, student_id, item, text))
    code = Markup('<pre class="code">{}</pre>').format(Markup("\n").join(highlight_lines(text)))
    if not verdict or not verdict.diagnosis:
        return code
    return code + Markup('<p class="finding">{}</p>').format(
        "\n".join(filter(None, [verdict.diagnosis.finding, verdict.diagnosis.hint]))
    )


def _get_grade(session: MarkingSession, item: Item, answer: AnswerId) -> ManualGrade:
    return session.get_grades(item, answer).get((item.notebook, item.grade_id), ManualGrade())


def _get_master(session: MarkingSession, item: Item) -> Any:
    return next(master for master in session.assignment.masters if master.name == item.notebook)


def _get_answer_text(item: Item, result: Result) -> str:
    """A task cell has no answer of its own, and refers to all of them."""
    answers = result.notebooks[item.notebook].answers
    return answers[item.name] if item.name in answers else "\n\n".join(answers.values())


def _get_behaviour(item: Item, result: Result) -> str:
    """Empty unless the answer is wrong, and no known mistake explains it."""
    verdict = result.notebooks[item.notebook].verdicts.get(item.name)
    if verdict is None or verdict.families or not _get_answer_text(item, result):
        return ""
    return verdict.behaviour_digest


def _needs_person(item: Item, result: Result) -> bool:
    if item.kind is ItemKind.EXERCISE:
        return bool(_get_behaviour(item, result))
    return result.notebooks[item.notebook].scores.get(item.grade_id) is None or bool(result.documents)
