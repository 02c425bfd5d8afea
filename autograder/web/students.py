"""One student's attempts side by side, and the teacher's decisions on them."""

from pathlib import PurePosixPath

from tornado.web import HTTPError

from autograder.collection.decisions import IGNORE
from autograder.collection.submission import PROVISIONAL_ID_PREFIX
from autograder.commands import review
from autograder.commands.status import list_students_to_review
from autograder.errors import XiguaError
from autograder.web.pages import PageHandler, get_assignment_url


class StudentHandler(PageHandler):
    async def get(self, name: str, student_id: str) -> None:
        status, graded_class = await self.load_graded_status(name)
        submission, summary = review.get_submission(graded_class, student_id), status.summaries[student_id]
        attempts = await self.run_blocking(review.list_attempts, graded_class, student_id)
        masters = graded_class.assignment.masters if summary.has_score else []
        queue_ids = [other.student_id for other in list_students_to_review(self.course, name, status)]
        is_unidentified = student_id.startswith(PROVISIONAL_ID_PREFIX)
        self.render_page(
            "student.html",
            title="不知道是谁的作业" if is_unidentified else f"{student_id} {summary.name}",
            name=name,
            summary=summary,
            is_unidentified=is_unidentified,
            is_pending=student_id in review.list_pending_students(self.course, name),
            candidates=[status.summaries[key] for key in submission.candidate_ids if key in status.summaries],
            attempts=attempts,
            answer_rows=_compare_answers(attempts),
            feedback_paths=[self.course.get_feedback_path(student_id, name, master.name) for master in masters],
            review_digest=review.compute_review_digest(summary.attempt_digests, summary.review_reasons),
            queue_ids=queue_ids,
            next_url=_get_next_url(name, queue_ids, student_id),
        )

    async def post(self, name: str, student_id: str) -> None:
        self.state.runner.require_idle()
        status, graded_class = await self.load_graded_status(name)
        queue_ids = [other.student_id for other in list_students_to_review(self.course, name, status)]
        labels = [attempt.label for attempt in review.get_submission(graded_class, student_id).attempts]
        if not set(selected := self.get_body_arguments("label", strip=False)) <= set(labels):
            raise XiguaError("这份提交在页面打开之后变了，请刷新页面。")
        arguments = (self.course, name, student_id)
        match self.get_body_argument("action"):
            case "accept":
                await self.run_blocking(review.accept_reasons, *arguments, self.get_body_argument("review_digest"))
            case "assign":
                if not (owner := self.get_body_argument("owner", "")):
                    raise XiguaError("请填写学号或姓名。")
                await self.run_blocking(review.decide_attempts, *arguments, selected, owner)
            case "ignore":
                await self.run_blocking(review.decide_attempts, *arguments, selected, IGNORE)
            case "choose":
                await self.run_blocking(review.decide_attempts, *arguments, selected, is_chosen=True)
            case _:
                raise HTTPError(400)
        self.finish({"url": _get_next_url(name, queue_ids, student_id)})


class AttemptHandler(PageHandler):
    async def get(self, name: str, student_id: str, file_name: str) -> None:
        _status, graded_class = await self.load_graded_status(name)
        attempts = review.get_submission(graded_class, student_id).attempts
        if not (attempt := next((attempt for attempt in attempts if attempt.file_name == file_name), None)):
            raise HTTPError(404)
        original_name = PurePosixPath(attempt.label.rpartition(" [")[0]).name
        await self.send_download(review.get_attempt_path(self.course, name, attempt), original_name)


class DecisionsHandler(PageHandler):
    async def get(self, name: str) -> None:
        self.course.validate_assignment(name)
        decisions = await self.run_blocking(review.list_decisions, self.course, name)
        self.render_page("decisions.html", title="已作的决定", name=name, decisions=decisions, ignore=IGNORE)

    async def post(self, name: str) -> None:
        """Withdraws a decision."""
        self.course.validate_assignment(name)
        self.state.runner.require_idle()
        labels = [self.get_body_argument("label", strip=False)]
        await self.run_blocking(review.decide_attempts, self.course, name, "", labels, "", False)
        self.finish({})


def _compare_answers(attempts: list[review.AttemptView]) -> list[tuple[str, bool]]:
    """(the cell's name, whether the attempts differ in it), the differences first."""
    names = dict.fromkeys(name for view in attempts for name in view.answers)
    rows = [(name, len({view.answers[name] for view in attempts if name in view.answers}) > 1) for name in names]
    return sorted(rows, key=lambda row: not row[1])


def _get_next_url(name: str, queue_ids: list[str], student_id: str) -> str:
    """After the last student comes the assignment's page, which applies all the decisions in one run."""
    following_ids = queue_ids[queue_ids.index(student_id) + 1 :] if student_id in queue_ids else []
    return get_assignment_url(name, "students", following_ids[0]) if following_ids else get_assignment_url(name)
