"""What every handler shares: authentication, the Content-Security-Policy, templates and error responses."""

import asyncio
import functools
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar
from urllib.parse import quote

import jinja2
from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError

from autograder.commands.error_messages import describe_error
from autograder.io.markup import TEMPLATES
from autograder.io.times import format_time
from autograder.storage.course import Course
from autograder.storage.results import STATUS_LABELS

P = ParamSpec("P")
T = TypeVar("T")
# The pattern of one path segment, such as an assignment or a student id.
SEGMENT = "([^/]+)"
CHUNK_BYTES = 2**20
STATUS_MESSAGES = {
    403: "没有通过身份验证。请用 xigua serve 启动时显示的完整网址（带 token）重新打开。",
    404: "没有这个页面或文件。",
    500: "程序出错了，已保存的数据不受影响。详情在运行 xigua serve 的终端里。",
}
WEB_TEMPLATES = TEMPLATES.overlay(
    loader=jinja2.FileSystemLoader([Path(__file__).parent / "templates", Path(__file__).parents[1] / "io/templates"])
)
WEB_TEMPLATES.filters = TEMPLATES.filters | {"local_time": format_time, "status_label": STATUS_LABELS.__getitem__}


class BaseHandler(JupyterHandler):
    """Raise XiguaError to refuse a request: GET answers with a page, and other methods with {"error": message}.

    A GET whose Accept header is application/json also gets JSON. Only a <script nonce="{{ nonce }}"> runs.
    """

    @property
    def course(self) -> Course:
        return self.settings["xigua_course"]

    @functools.cached_property
    def nonce(self) -> str:
        return secrets.token_urlsafe(16)

    @property
    def content_security_policy(self) -> str:
        return (
            f"default-src 'none'; script-src 'nonce-{self.nonce}'; style-src 'unsafe-inline'; img-src data:; "
            "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
        )

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")

    def compute_etag(self) -> None:
        """None, as no response is cached."""

    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        if not self.current_user:
            raise HTTPError(403)

    def get_login_url(self) -> str:
        raise HTTPError(403)

    async def run_blocking(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Calls `function` in a thread, so that other requests are served meanwhile."""
        return await asyncio.to_thread(function, *args, **kwargs)

    def render_page(self, template: str, **values: Any) -> None:
        """`template` is in web/templates/ or io/templates/. Send `xsrf_token` back in the X-XSRFToken header."""
        shared = {"nonce": self.nonce, "xsrf_token": self.xsrf_token.decode(), "course_name": self.course.root.name}
        self.finish(WEB_TEMPLATES.get_template(template).render(shared | values))

    async def send_download(self, path: Path, file_name: str = "") -> None:
        """As an attachment of no particular type, so that a browser never runs what a student wrote."""
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename*=utf-8''{quote(file_name or path.name, safe='')}")
        await self.send_file(path)

    async def send_file(self, path: Path) -> None:
        if not path.is_file():
            raise HTTPError(404)
        with path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                self.write(chunk)
                await self.flush()
        await self.finish()

    def log_exception(self, exception_type: Any, error: BaseException | None, traceback: Any) -> None:
        if error and not isinstance(error, HTTPError) and describe_error(error) is None:
            self.log.error("%s %s failed", self.request.method, self.request.path, exc_info=error)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        if "exc_info" in kwargs and (message := describe_error(kwargs["exc_info"][1])):
            self.set_status(400)
        else:
            message = STATUS_MESSAGES.get(status_code, f"无法处理这个请求（HTTP {status_code}）。")
        if self.request.method != "GET" or self.request.headers.get("Accept") == "application/json":
            self.finish({"error": message})
        else:
            self.render_page("error.html", title="没有完成", message=message, course_name="")
