"""What a marker gives one answer, as it travels between the marking screen and the journal."""

import math
from dataclasses import dataclass
from typing import Any

from autograder import limits
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.notebooks.master import Item
from autograder.storage.journal import GradeEntry
from autograder.storage.manual_grades import CellKey, ManualGrade


@dataclass(frozen=True)
class Mark:
    """Has `rubric` or `share`. With neither, the automatic score applies."""

    rubric: tuple[str, ...] | None = None
    share: float | None = None
    comment: str = ""

    @classmethod
    def from_grades(cls, item: Item, grades: dict[CellKey, ManualGrade]) -> "Mark":
        grade, commented = (grades.get((item.notebook, name), ManualGrade()) for name in (item.grade_id, item.name))
        if grade.rubric is not None:
            return cls(tuple(sorted(grade.rubric)), None, commented.comment)
        return cls(None, grade.share, commented.comment)

    @classmethod
    def from_json(cls, value: Any) -> "Mark":
        match value:
            case {
                "rubric": None | list() as rubric,
                "share": None | int() | float() as share,
                "comment": str(comment),
            } if all(isinstance(item_id, str) for item_id in rubric or ()) and (
                share is None or (rubric is None and math.isfinite(share) and 0 <= share <= 1)
            ):
                if len(comment) > limits.COMMENT_CHARACTERS:
                    raise XiguaError(
                        _("A comment has over {limit:,} characters.").format(limit=limits.COMMENT_CHARACTERS)
                    )
                return cls(None if rubric is None else tuple(sorted(set(rubric))), share, comment)
        raise XiguaError(_("A mark is malformed: {value}").format(value=repr(value)[:200]))

    def to_json(self) -> dict[str, Any]:
        return {
            "rubric": None if self.rubric is None else list(self.rubric),
            "share": self.share,
            "comment": self.comment,
        }

    def make_entries(
        self, item: Item, student_id: str, attempt_id: str, answer_digest: str, source: str
    ) -> list[GradeEntry]:
        changes: dict[str, dict[str, Any]] = {item.grade_id: {}, item.name: {}}
        changes[item.grade_id].update({"share": self.share} if self.rubric is None else {"rubric": list(self.rubric)})
        changes[item.name]["comment"] = self.comment
        return [
            GradeEntry(student_id, item.notebook, grade_id, attempt_id, answer_digest, cell_changes, source)
            for grade_id, cell_changes in changes.items()
        ]
