"""The list of assignments, one assignment's page, and the jobs that it starts."""

import zipfile
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from tornado.web import HTTPError

from autograder.commands.grades import list_graded_assignments
from autograder.commands.release import list_handout_contents
from autograder.commands.review import list_pending_students
from autograder.commands.status import ClassStatus, get_title, list_students_to_review
from autograder.errors import XiguaError
from autograder.io.spreadsheets import normalize_text
from autograder.io.times import parse_time
from autograder.reporting.grade_summary import GradeSummary
from autograder.sandbox.host.support import check_sandbox_support, format_refusal
from autograder.storage.course import Report
from autograder.storage.term import TermRules, list_assignment_names, load_term_rules
from autograder.web import tasks
from autograder.web.pages import PageHandler
from autograder.web.uploads import LIMITS_BY_KIND

PAGE_SIZE = 50
FILTERS = {
    "review": ("待核对", lambda summary: summary.status == "review"),
    "unreadable": ("无法读取", lambda summary: summary.status == "unreadable"),
    "missing": ("未交", lambda summary: summary.status == "missing"),
    "unmarked": ("待批改", lambda summary: summary.needs_manual_grade),
    "late": ("迟交", lambda summary: summary.lateness.days > 0),
}


@dataclass
class OverviewRow:
    name: str
    title: str
    is_released: bool
    is_graded: bool
    has_pending_decisions: bool
    # None while it is being computed, or if the assignment has not been graded.
    status: ClassStatus | None = None


class RulesAwareHandler(PageHandler):
    def load_rules(self) -> tuple[TermRules, str]:
        """With an error message instead of an exception, so that the page still opens."""
        try:
            return load_term_rules(self.course), ""
        except XiguaError as error:
            return TermRules(), str(error)


class OverviewHandler(RulesAwareHandler):
    async def get(self) -> None:
        course, job, graded_names = self.course, self.state.runner.job, list_graded_assignments(self.course)
        rows = [
            OverviewRow(
                name,
                get_title(course, name),
                course.get_handout_path(name).exists(),
                name in graded_names,
                bool(list_pending_students(course, name)),
            )
            for name in list_assignment_names(course)
        ]
        term, rules_error = self.load_rules()
        idle_rows = [row for row in rows if not (job and job.is_running and job.assignment == row.name)]
        for row in idle_rows:
            row.status = self.state.statuses.get_previous_status(row.name)
        await self.wait_briefly(self.run_blocking(self._load_statuses, idle_rows))
        self.render_page("overview.html", title="作业", rows=rows, term=term, rules_error=rules_error)

    def _load_statuses(self, rows: list[OverviewRow]) -> None:
        for row in rows:
            row.status = self.state.statuses.load_status(row.name) if row.is_graded else None


class AssignmentHandler(RulesAwareHandler):
    async def get(self, name: str) -> None:
        course, job = self.course, self.state.runner.job
        course.validate_assignment(name)
        is_busy = bool(job and job.is_running and job.assignment == name)
        status = None if is_busy else await self.load_status(name)
        term, rules_error = self.load_rules()
        refusal_reason = self.state.confined and check_sandbox_support()
        self.render_page(
            "assignment.html",
            title=get_title(course, name) or name,
            name=name,
            is_busy=is_busy,
            sandbox_refusal=refusal_reason and format_refusal(refusal_reason, course.root),
            rules=term.get_rules(name),
            rules_error=rules_error,
            handout_path=course.get_handout_path(name),
            handout_contents=self._list_handout_contents(name),
            has_roster=course.roster_path.exists(),
            limits=LIMITS_BY_KIND,
            status=status,
            has_pending_decisions=bool(list_pending_students(course, name)),
            to_review=list_students_to_review(course, name, status) if status else [],
            reports={report.name: course.get_report_path(name, report) for report in Report},
            table=self._build_table(list(status.summaries.values()) if status else []),
        )
        if status and status.graded_class:
            self.state.marking.preload_results(name)

    def _list_handout_contents(self, name: str) -> list[str]:
        try:
            return list_handout_contents(self.course.get_handout_path(name))
        except (FileNotFoundError, zipfile.BadZipFile):
            return []

    def _build_table(self, summaries: list[GradeSummary]) -> dict[str, Any]:
        query = {key: self.get_query_argument(key, "") for key in ("class", "show", "search")}
        if query["class"]:
            summaries = [summary for summary in summaries if summary.class_name == query["class"]]
        if query["show"] in FILTERS:
            summaries = list(filter(FILTERS[query["show"]][1], summaries))
        if search := normalize_text(query["search"]).casefold():
            summaries = [s for s in summaries if search in f"{s.student_id} {s.name}".casefold()]
        page_count, page_text = max(1, -(-len(summaries) // PAGE_SIZE)), self.get_query_argument("page", "")
        page = min(max(1, int(page_text[:9])), page_count) if page_text.isdecimal() else 1
        return {
            "query": query,
            "filters": {key: label for key, (label, _predicate) in FILTERS.items()},
            "rows": summaries[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
            "row_count": len(summaries),
            "page": page,
            "page_count": page_count,
            "get_page_url": lambda number: f"?{urlencode(query | {'page': number})}#students",
        }


class AssignmentJobHandler(PageHandler):
    def post(self, name: str, command: str) -> None:
        self.course.validate_assignment(name)
        match command:
            case "release":
                self.start_job("生成作业包", name, tasks.run_release, name)
            case "solutions":
                self.start_job("生成参考答案", name, tasks.run_release_solutions, name)
            case "update":
                self._start_update(name)
            case "grade":
                self._start_grading(name)
            case _:
                raise HTTPError(404)

    def _start_update(self, name: str) -> None:
        if (job := self.state.runner.job) and job.is_running:  # the page reloads when it ends, and asks again
            self.finish({})
        else:
            self.start_job("更新成绩", name, tasks.run_update, name, self.state.confined)

    def _start_grading(self, name: str) -> None:
        inbox, roster_path = self.get_upload_path("inbox"), self.get_upload_path("roster")
        received = parse_time(text) if (text := self.get_body_argument("received", "")) else None
        if received and not inbox:
            raise XiguaError("提交时间只对这次上传的作业有效，请同时选择作业文件。")
        self.start_job("评分", name, tasks.run_grade, name, inbox, roster_path, received, self.state.confined)


class JobHandler(PageHandler):
    def get(self) -> None:
        if job := self.state.runner.job:
            self.finish({"running": job.is_running, "completed": job.completed_count, "total": job.total_count})
        else:
            self.finish({"running": False})
