"""The base of the handlers that use the server's job, its cache of statuses and its uploads."""

import asyncio
import contextlib
import functools
import re
import secrets
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any
from urllib.parse import quote

from autograder.commands.status import ClassStatus, StatusCache
from autograder.errors import XiguaError
from autograder.reporting.graded_class import GradedClass
from autograder.reporting.late_policy import load_cached_roster
from autograder.storage.course import Course
from autograder.web.base import WEB_TEMPLATES, BaseHandler
from autograder.web.jobs import Job, JobResult, JobRunner
from autograder.web.marking_sessions import MarkingSessions

# Of the directory that holds one uploaded file.
UPLOAD_ID = re.compile(r"[0-9a-f]{32}")
# After this a page is sent with the previous counts, says so, and reloads itself.
STATUS_TIMEOUT_SECONDS = 0.5


class AppState:
    def __init__(self, course: Course, confined: bool) -> None:
        self._course, self.confined, self.statuses = course, confined, StatusCache(course)
        self.runner, self.marking = JobRunner(on_success=self.fill_caches), MarkingSessions(course)
        # The files that commands have written for downloading -> the id in their URL.
        self.output_ids: dict[Path, str] = {}

    def fill_caches(self, name: str = "") -> None:
        """Loads the roster, and the status of the assignment `name`, before a page needs them."""
        self.statuses.load_status(name)
        with contextlib.suppress(XiguaError):  # the page reports it
            load_cached_roster(self._course)


def get_assignment_url(name: str, *segments: str) -> str:
    return "/xigua/assignments/" + "/".join(quote(segment, safe="") for segment in (name, *segments))


class PageHandler(BaseHandler):
    """app.js posts each form. An answer of {} reloads the page, {"url"} navigates, and {"html"} shows in the form."""

    _is_loading = False

    @property
    def state(self) -> AppState:
        return self.settings["xigua_state"]

    def render_page(self, template: str, **values: Any) -> None:
        shared = {
            "is_loading": self._is_loading,
            "job": self.state.runner.job,
            "assignment_url": get_assignment_url,
            "file_url": self.get_file_url,
            "output_url": self.get_output_url,
        }
        super().render_page(template, **shared | values)

    def render_fragment(self, template: str, **values: Any) -> None:
        self.finish({"html": WEB_TEMPLATES.get_template(template).render(values, output_url=self.get_output_url)})

    def get_file_url(self, path: Path) -> str:
        """Of a report or a feedback page. The URLs mirror the paths, so that their relative links work."""
        return "/xigua/files/" + quote(path.relative_to(self.course.root).as_posix())

    def get_output_url(self, path: Path) -> str:
        return "/xigua/outputs/" + self.state.output_ids.setdefault(path, secrets.token_hex(8))

    def get_upload_path(self, field_name: str) -> Path | None:
        if not (upload_id := self.get_body_argument(field_name, "")):
            return None
        paths = list((self.course.uploads_directory / upload_id).glob("*")) if UPLOAD_ID.fullmatch(upload_id) else []
        if not paths:
            raise XiguaError("上传的文件已经不在了，请重新选择文件。")
        return paths[0]

    def start_job(self, title: str, name: str, task: Callable[..., JobResult], *args: Any) -> None:
        """Calls `task` with the course, `args` and a progress callback. Every path in `args` is an upload."""
        uploads = [argument for argument in args if isinstance(argument, Path)]
        self.state.runner.start_job(Job(title, name), functools.partial(task, self.course, *args), uploads)
        self.finish({})

    async def wait_briefly(self, loading: Coroutine[Any, Any, object]) -> None:
        """After the timeout `loading` goes on in the background."""
        done, pending = await asyncio.wait([asyncio.create_task(loading)], timeout=STATUS_TIMEOUT_SECONDS)
        self._is_loading = bool(pending)
        for task in done:
            task.result()

    async def load_status(self, name: str) -> ClassStatus | None:
        statuses = self.state.statuses
        if self.request.method != "GET" or not statuses.get_previous_status(name):
            return await self.run_blocking(statuses.load_status, name)
        await self.wait_briefly(self.run_blocking(statuses.load_status, name))
        return statuses.get_previous_status(name) or await self.run_blocking(statuses.load_status, name)

    async def load_graded_status(self, name: str) -> tuple[ClassStatus, GradedClass]:
        self.course.validate_assignment(name)
        if (job := self.state.runner.job) and job.assignment == name:
            self.state.runner.require_idle()
        status = await self.load_status(name)
        if status is None or status.graded_class is None:
            raise XiguaError(status.error_message if status else f"{name} 还没有评过分。")
        return status, status.graded_class
