"""Every URL of the app. Each handler derives from BaseHandler, which authenticates it."""

from tornado.web import HTTPError

from autograder.web.assignments import AssignmentHandler, AssignmentJobHandler, JobHandler, OverviewHandler
from autograder.web.base import SEGMENT, BaseHandler
from autograder.web.exports import ArchiveHandler, ExportHandler, FillSheetHandler
from autograder.web.files import OutputHandler, ReportFileHandler
from autograder.web.marking import MARKING_ROUTES
from autograder.web.students import AttemptHandler, DecisionsHandler, StudentHandler
from autograder.web.term import TermHandler
from autograder.web.uploads import UploadHandler


class FallbackHandler(BaseHandler):
    """Also shadows the few routes that Jupyter Server always adds."""

    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        if self.request.path.rstrip("/") not in ("", "/xigua"):
            raise HTTPError(404)
        self.redirect("/xigua")


ROUTES: list[tuple[str, type[BaseHandler]]] = [
    ("/xigua", OverviewHandler),
    (f"/xigua/assignments/{SEGMENT}", AssignmentHandler),
    (f"/xigua/assignments/{SEGMENT}/jobs/{SEGMENT}", AssignmentJobHandler),
    (f"/xigua/assignments/{SEGMENT}/decisions", DecisionsHandler),
    (f"/xigua/assignments/{SEGMENT}/students/{SEGMENT}", StudentHandler),
    (f"/xigua/assignments/{SEGMENT}/students/{SEGMENT}/{SEGMENT}", AttemptHandler),
    ("/xigua/term", TermHandler),
    ("/xigua/export", ExportHandler),
    ("/xigua/export/sheet", FillSheetHandler),
    ("/xigua/export/archive", ArchiveHandler),
    ("/xigua/job", JobHandler),
    (f"/xigua/uploads/{SEGMENT}", UploadHandler),
    (f"/xigua/outputs/{SEGMENT}", OutputHandler),
    ("/xigua/files/(.+)", ReportFileHandler),
    *MARKING_ROUTES,
    ("/.*", FallbackHandler),
]
