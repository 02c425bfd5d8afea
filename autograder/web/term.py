"""The forms for the term's rules."""

import math
from datetime import datetime
from pathlib import Path
from typing import Any

from tornado.web import HTTPError

from autograder.commands import term
from autograder.commands.status import get_title
from autograder.errors import XiguaError
from autograder.io.spreadsheets import normalize_text
from autograder.io.text import format_number
from autograder.io.times import parse_deadline
from autograder.storage.adjustments import COLUMN_ALIASES
from autograder.storage.term import AssignmentRules, list_assignment_names, parse_term, read_term_text
from autograder.web.pages import PageHandler


class TermHandler(PageHandler):
    """Edits run on the event loop, so that no two overlap."""

    async def get(self) -> None:
        course = self.course
        values: dict[str, Any] = {
            "titles": {name: get_title(course, name) for name in list_assignment_names(course)},
            "term_digest": term.get_file_digest(course.term_path),
            "adjustments_digest": term.get_file_digest(course.adjustments_path),
            "term_text": read_term_text(course),
            "query": {key: self.get_query_argument(key, "") for key in ("assignment", "student_id", "saved")},
            "time_zone": f"{datetime.now().astimezone():%z}",
        }
        try:
            values["fields"] = self._load_fields()
        except XiguaError as error:
            values["term_error"] = str(error)
        try:
            values["adjustments"] = await self.run_blocking(term.list_adjustment_rows, course)
        except XiguaError as error:
            values["adjustments_error"] = str(error)
        self.render_page("term.html", title="学期规则", **values)

    def post(self) -> None:
        course, action = self.course, self.get_body_argument("action")
        self._require_unchanged(course.term_path if action in ("rules", "text") else course.adjustments_path)
        match action:
            case "rules":
                term.update_rules(course, self._parse_changes())
            case "text":
                term.save_term_text(course, self.get_body_argument("text").replace("\r\n", "\n") + "\n")
            case "add":
                cells = {name: self.get_body_argument(name, "") for name in COLUMN_ALIASES}
                if not cells["reason"]:
                    raise XiguaError("请写明原因，学生会在反馈里看到它。")
                term.add_adjustment(course, cells)
            case "delete" if (row_number := self.get_body_argument("row")).isdecimal():
                term.delete_adjustment(course, int(row_number))
            case _:
                raise HTTPError(400)
        self.finish({"url": "/xigua/term?saved=" + ("rules" if action in ("rules", "text") else "adjustments")})

    def _require_unchanged(self, path: Path) -> None:
        if self.get_body_argument("digest") != term.get_file_digest(path):
            raise XiguaError(f"{path.name} 在这个页面打开之后改过了。这次没有保存，请刷新页面再改。")

    def _load_fields(self) -> dict[str, dict[str, str]]:
        rules = parse_term(self.course, read_term_text(self.course))
        return {name: _format_rules(rules.get(name, AssignmentRules())) for name in list_assignment_names(self.course)}

    def _parse_changes(self) -> dict[str, dict[str, datetime | float | None]]:
        """Only the edited fields, so that the others keep their seconds, offsets and spelling in term.toml."""
        return {
            name: {
                key: _parse_field(name, key, text) if text else None
                for key, shown_text in fields.items()
                if (text := self.get_body_argument(f"{key}:{name}", shown_text)) != shown_text
            }
            for name, fields in self._load_fields().items()
        }


def _format_rules(rules: AssignmentRules) -> dict[str, str]:
    penalty = rules.late_penalty_per_day
    return {
        "due": f"{rules.due.astimezone():%Y-%m-%dT%H:%M}" if rules.due else "",
        "late_penalty_per_day": "" if penalty is None else format_number(penalty * 100),
        "weight": format_number(rules.weight),
    }


def _parse_field(name: str, key: str, text: str) -> datetime | float:
    if key == "due":
        return parse_deadline(text)
    try:
        number = float(normalize_text(text))
    except ValueError:
        number = math.nan
    if key == "weight":
        if not 0 <= number < math.inf:
            raise XiguaError(f"{name} 的权重是“{text}”，应当是不小于 0 的数。")
        return int(number) if number.is_integer() else number
    if not 0 <= number <= 100:
        raise XiguaError(f"{name} 的迟交扣分是“{text}”，应当是 0 到 100 之间的百分数。")
    return round(number / 100, 10)
