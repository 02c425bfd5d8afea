"""One offline page for each student, and the zip that returns them all."""

import base64
import contextlib
import re
import shutil
import zipfile
from functools import partial
from pathlib import Path

from autograder.collection.submission import PROVISIONAL_ID_PREFIX
from autograder.io.atomic import open_atomic_path, write_atomically
from autograder.io.digest import compute_digest, has_trailer
from autograder.io.markup import TEMPLATES, compute_templates_digest
from autograder.reporting.attachments import load_answer_attachments
from autograder.reporting.grade_notes import build_grade_notes
from autograder.reporting.grade_summary import GradeSummary
from autograder.reporting.sections import build_section, get_title
from autograder.storage.assignment import Assignment
from autograder.storage.course import Report
from autograder.storage.manual_grades import ManualRecords
from autograder.storage.results import Result


class FeedbackWriter:
    def __init__(self, assignment: Assignment, records: ManualRecords) -> None:
        self._assignment, self._records = assignment, records
        self._sections = {
            master.name: [build_section(master, item) for item in master.items] for master in assignment.masters
        }
        self._zip_path = assignment.course.get_report_path(assignment.name, Report.FEEDBACK_ZIP)
        # By student id.
        self._content_hashes: dict[str, str] = {}
        self._template = TEMPLATES.get_template("feedback.html")

    def get_page_paths(self, student_id: str) -> dict[str, Path]:
        course, name = self._assignment.course, self._assignment.name
        return {
            master.name: course.get_feedback_path(student_id, name, master.name) for master in self._assignment.masters
        }

    def write(self, summary: GradeSummary, result: Result) -> None:
        notes = build_grade_notes(summary, self._records)
        # The page ends with a digest of all that it shows, so an unchanged page is not made again.
        page_inputs = [
            result.key,
            summary.student_id,
            summary.name,
            summary.status,
            list(summary.scores.values()),
            [summary.manual_grades, summary.lateness, summary.adjustments, notes],
            [compute_templates_digest(), [notebook.digest for notebook in result.notebooks.values()]],
        ]
        content_hash = f"<!-- {compute_digest(repr(page_inputs).encode())} -->"
        self._content_hashes[summary.student_id] = content_hash
        for master in self._assignment.masters:
            path = self.get_page_paths(summary.student_id)[master.name]
            if has_trailer(path, content_hash):
                continue
            page = self._template.render(
                title=get_title(master),
                summary=summary,
                result=result.notebooks[master.name],
                sections=self._sections[master.name],
                items=self._assignment.items,
                comments={item.name: text for item in master.items if (text := summary.get_comment(item))},
                notes=notes,
                load_attachments=partial(load_answer_attachments, self._assignment, summary.student_id),
                image=_encode_data_uri,
            )
            write_atomically(path, page + content_hash)

    def write_zip(self, summaries: list[GradeSummary]) -> None:
        """An entry's comment is its page's hash, so new pages can be appended to a zip whose entries are current."""
        paths: dict[tuple[str, bytes], Path] = {}
        for summary in summaries:
            if summary.has_score and not summary.student_id.startswith(PROVISIONAL_ID_PREFIX):
                name, content_hash = re.sub(r"[^\w·-]", "", summary.name)[:40], self._content_hashes[summary.student_id]
                for notebook, path in self.get_page_paths(summary.student_id).items():
                    entry_name = "-".join(filter(None, [summary.student_id, name, f"{notebook}.html"]))
                    paths[entry_name, content_hash.encode()] = path
        previous = None
        with contextlib.suppress(FileNotFoundError, zipfile.BadZipFile), zipfile.ZipFile(self._zip_path) as archive:
            previous = {(entry.filename, entry.comment) for entry in archive.infolist()}
        if previous == paths.keys():
            return
        kept = previous if previous and previous <= paths.keys() else set()
        with open_atomic_path(self._zip_path) as temporary_path:
            if kept:
                shutil.copyfile(self._zip_path, temporary_path)
            with zipfile.ZipFile(temporary_path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for (entry_name, comment), path in paths.items():
                    if (entry_name, comment) not in kept:
                        archive.write(path, entry_name)
                        archive.getinfo(entry_name).comment = comment


def _encode_data_uri(svg: str) -> str:
    """As an image, a drawing cannot run a script whatever its labels say."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode("utf-8", "replace")).decode()
