"""The marking screen, its API, and the page that splits and merges the TAs' packets."""

import json
from urllib.parse import quote

from tornado.web import HTTPError

from autograder.commands.mark import import_packets, split_packets
from autograder.errors import XiguaError
from autograder.marking.screen import get_content_security_policy, render_screen
from autograder.web.base import SEGMENT, BaseHandler
from autograder.web.pages import PageHandler
from autograder.web.uploads import LIMITS_BY_KIND


class MarkingHandler(PageHandler):
    @property
    def content_security_policy(self) -> str:
        return f"{get_content_security_policy()}; frame-ancestors 'none'"

    def get(self, name: str) -> None:
        self.course.validate_assignment(name)
        url = f"/xigua/mark/{quote(name, safe='')}"
        config = {
            "endpoint": url,
            "xsrfToken": self.xsrf_token.decode(),
            "backUrl": f"/xigua/assignments/{quote(name, safe='')}",
            "packetsUrl": f"{url}/packets",
            "documentUrl": f"{url}/documents/",
        }
        self.finish(render_screen(name, config))

    async def post(self, name: str) -> None:
        result = await self.run_blocking(self.state.marking.handle_request, name, self.get_json_body())
        self.set_header("Content-Type", "application/json")
        self.finish(json.dumps({"result": result}, ensure_ascii=False).encode("utf-8", "replace"))


class DocumentHandler(BaseHandler):
    async def get(self, name: str, file_name: str) -> None:
        self.course.validate_assignment(name)
        paths = {path.name: path for path in self.course.get_attempts_directory(name).glob("*")}
        if file_name not in paths:
            raise HTTPError(404)
        await self.send_download(paths[file_name])


class PacketsHandler(PageHandler):
    def get(self, name: str) -> None:
        self.course.validate_assignment(name)
        parts = range(1, len(self.course.list_packet_paths(name)) + 1)
        self.render_page("packets.html", title=f"{name}：分给助教", name=name, parts=parts, limits=LIMITS_BY_KIND)

    async def post(self, name: str) -> None:
        if (count := self.get_body_argument("count", None)) is not None:
            await self.run_blocking(split_packets, self.course, name, int(count[:9]) if count.isdecimal() else 0)
            self.finish({})
        elif path := self.get_upload_path("result"):
            headline, *warnings = await self.run_blocking(import_packets, self.course, name, [path])
            self.render_fragment("packet_result.html", headline=headline, warnings=warnings)
        else:
            raise XiguaError("请先选择助教发回的文件。")


class PacketFileHandler(BaseHandler):
    async def get(self, name: str, part: str) -> None:
        self.course.validate_assignment(name)
        if not part.isdecimal() or len(part) > 3:
            raise HTTPError(404)
        await self.send_download(self.course.get_packet_path(name, int(part)), f"{name}-part-{part}.html")


MARKING_ROUTES: list[tuple[str, type[BaseHandler]]] = [
    (f"/xigua/mark/{SEGMENT}", MarkingHandler),
    (f"/xigua/mark/{SEGMENT}/documents/{SEGMENT}", DocumentHandler),
    (f"/xigua/mark/{SEGMENT}/packets", PacketsHandler),
    (f"/xigua/mark/{SEGMENT}/packets/{SEGMENT}", PacketFileHandler),
]
