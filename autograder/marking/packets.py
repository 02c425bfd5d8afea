"""Splits the unmarked answers into offline pages for TAs, and merges the results that they send back."""

import json
import secrets
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder import limits
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.digest import compute_digest
from autograder.io.text import decode_text
from autograder.marking.marks import Mark
from autograder.marking.questions import (
    describe_answer,
    describe_question,
    group_answers,
    is_marked,
    list_answers,
    render_answer,
)
from autograder.marking.screen import render_screen
from autograder.marking.session import AnswerId, MarkingSession
from autograder.notebooks.master import Item
from autograder.storage.journal import GradeEntry
from autograder.storage.manual_grades import compute_rubric_share

FORMAT = 1
SOURCE_PREFIX = "packet"


@dataclass(frozen=True)
class PacketMark:
    packet_id: str
    item: Item
    pseudonym: str
    attempt_id: str
    answer_digest: str
    mark: Mark
    # Increases with each save in the packet.
    revision: int

    @property
    def source(self) -> str:
        return f"{SOURCE_PREFIX}/{self.packet_id}/{self.pseudonym}/{self.revision}"


@dataclass
class ImportSummary:
    counts: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)


def render_packets(session: MarkingSession, packet_count: int) -> list[str]:
    """Each has a share of every written question, and no names. A group of similar answers stays in one packet."""
    packets: list[dict[str, Any]] = [
        {"format": FORMAT, "assignment": session.name, "id": secrets.token_hex(8), "part": part, "questions": []}
        for part in range(1, packet_count + 1)
    ]
    sizes = [0] * packet_count
    for key, item in session.items.items():
        answers = [] if item.automatic else list_answers(session, item)
        # An answer that is in a separate document stays with the teacher, who can open that.
        pending = [
            a for a in answers if not is_marked(session, item, a) and session.has_notebook_answer(item, a.student_id)
        ]
        shares: list[list[dict[str, Any]]] = [[] for _packet in packets]
        for group_index, group in enumerate(group_answers(session, item, pending)):
            index = sizes.index(min(sizes))
            sizes[index] += len({answer.answer_digest for answer in group})
            shares[index] += [
                describe_answer(session, item, answer)
                | {
                    "id": _make_pseudonym(packets[index]["id"], answer.student_id),
                    "group": group_index,
                    "html": render_answer(session, item, answer.student_id),
                }
                for answer in group
            ]
        for packet, share in zip(packets, shares, strict=True):
            packet["questions"] += [describe_question(session, key) | {"answers": share}] if share else []
    session.save_rubrics([item for item in session.items.values() if not item.automatic])
    if not any(sizes):
        raise XiguaError(_("{name} has no written answer left to mark.").format(name=session.name))
    return [render_screen(f"{session.name} 批改包 {p['part']}", {"packet": p}) for p in packets if p["questions"]]


def read_packet_marks(session: MarkingSession, path: Path) -> list[PacketMark]:
    if path.stat().st_size > limits.PACKET_RESULT_BYTES:
        raise XiguaError(_("{file} is too large for the result of a marking packet.").format(file=path.name))
    try:
        result = json.loads(decode_text(path.read_bytes()))
        version, assignment, packet_id = result["format"], result["assignment"], str(result["packet"])
        if version == FORMAT and assignment == session.name:
            return [
                PacketMark(
                    packet_id,
                    session.get_item(row["question"]),
                    str(row["id"]),
                    str(row["attempt"]),
                    str(row["digest"]),
                    Mark.from_json(row["mark"]),
                    int(row["revision"]),
                )
                for row in result["marks"]
            ]
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        message = _("{file} is not the result of a marking packet. Ask for the .json file from the button 导出结果.")
        raise XiguaError(message.format(file=path.name)) from None
    if version != FORMAT:
        raise XiguaError(_("{path} was written by a newer xigua. Upgrade to read it.").format(path=path.name))
    raise XiguaError(
        _("{file} belongs to {other}, not {name}.").format(file=path.name, other=assignment, name=session.name)
    )


def import_packet_marks(session: MarkingSession, packet_marks: list[PacketMark], summary: ImportSummary) -> None:
    """A grade that someone else gave to the same answer is never replaced."""
    revisions = {}
    for entry in session.journal.read_entries():
        if isinstance(entry, GradeEntry) and entry.source.startswith(SOURCE_PREFIX):
            origin, _separator, revision = entry.source.rpartition("/")
            revisions[origin, entry.notebook, entry.grade_id] = int(revision)
    accepted = []
    for packet_mark in packet_marks:
        item, origin = packet_mark.item, packet_mark.source.rpartition("/")[0]
        if revisions.get((origin, item.notebook, item.grade_id), -1) >= packet_mark.revision:
            summary.counts["unchanged"] += 1
        elif answer := _accept_mark(session, packet_mark, summary):
            accepted.append((item, answer, packet_mark.mark, packet_mark.source))
    session.save_marks(accepted)
    summary.counts["imported"] += len(accepted)


def _accept_mark(session: MarkingSession, packet_mark: PacketMark, summary: ImportSummary) -> AnswerId | None:
    item, owners = packet_mark.item, session.graded_class.attempt_owners.get(packet_mark.attempt_id, set())
    authors = [owner for owner in owners if _make_pseudonym(packet_mark.packet_id, owner) == packet_mark.pseudonym]
    if not owners:
        summary.warnings.append(
            _("{item}: one marked submission no longer counts, so its mark was skipped.").format(item=item.name)
        )
        return None
    answer = AnswerId(min(authors or owners), packet_mark.attempt_id, packet_mark.answer_digest)
    names, grades = {"student": answer.student_id, "item": item.name}, session.get_grades(item, answer)
    existing, origin = grades.get((item.notebook, item.grade_id)), packet_mark.source.rpartition("/")[0]
    if existing and existing.share is not None and not existing.is_stale and not existing.source.startswith(origin):
        if Mark.from_grades(item, grades) == packet_mark.mark:
            summary.counts["unchanged"] += 1
        else:
            message = _(
                "Conflict: {student}, {item} already has {score:g}, which is kept. "
                "The packet gives {other:g} ({comment})."
            )
            rubric, mark = session.get_rubric(item), packet_mark.mark
            share = mark.share or 0 if mark.rubric is None else compute_rubric_share(rubric, mark.rubric)
            scores = {"score": existing.get_points(item.points), "other": round(share * item.points, 4)}
            summary.warnings.append(message.format(**names, **scores, comment=mark.comment or "-"))
        return None
    if (current := session.get_answer_id(item, answer.student_id)) and current.answer_digest != answer.answer_digest:
        summary.warnings.append(
            _("{student}, {item}: the answer has changed since the packet was made. Mark it again.").format(**names)
        )
    if set(packet_mark.mark.rubric or ()) - {rubric_item["id"] for rubric_item in session.get_rubric(item).items}:
        summary.warnings.append(
            _("{student}, {item}: a selected rubric item has been deleted, and earns nothing.").format(**names)
        )
    return answer


def _make_pseudonym(packet_id: str, student_id: str) -> str:
    return compute_digest(f"{packet_id}/{student_id}".encode())[:12]
