"""Serves reports, feedback pages and the files that commands wrote, and nothing else of the course."""

from pathlib import Path

from tornado.web import HTTPError

from autograder.commands.grades import list_graded_assignments
from autograder.storage.course import Report, Step
from autograder.web.pages import PageHandler

# These pages hold students' text and need no script.
REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


class ReportFileHandler(PageHandler):
    async def get(self, relative_path: str) -> None:
        path = self.course.root / relative_path
        if ".." in path.parts or "\0" in relative_path or not (name := self._find_assignment(path)):
            raise HTTPError(404)
        job = self.state.runner.job
        is_busy = job and job.is_running and job.assignment == name
        if is_busy or not await self.run_blocking(self.state.statuses.are_reports_current, name):
            self.render_page("updating.html", title="成绩有变动，先更新报告", name=name)
        elif path.suffix == ".html":
            self.set_header("Content-Security-Policy", REPORT_POLICY)
            await self.send_file(path)
        else:
            await self.send_download(path, f"{name}-{path.name}")

    def _find_assignment(self, path: Path) -> str | None:
        course, is_page = self.course, path.suffix == ".html"
        for name in list_graded_assignments(course):
            if path.parent == course.get_reports_directory(name) and (is_page or path.name in list(Report)):
                return name
            # nbgrader's `directory_structure` decides which part is the student's id.
            directories = (course.get_student_directory(Step.FEEDBACK, part, name) for part in path.parent.parts[1:])
            if is_page and path.parent in directories:
                return name
        return None


class OutputHandler(PageHandler):
    async def get(self, output_id: str) -> None:
        if not (path := next((path for path, key in self.state.output_ids.items() if key == output_id), None)):
            raise HTTPError(404)
        await self.send_download(path)
