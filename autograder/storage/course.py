"""A course directory, and the path of everything in it. No other module spells out a course path."""

import contextlib
import functools
import logging
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from autograder import limits
from autograder.errors import XiguaError
from autograder.i18n import _

CONFIG_NAME = "nbgrader_config.py"
# What `xigua init` copies, relative to the course root.
TEMPLATE_DIRECTORIES = ("course", "source", "release")
GITIGNORE_PATTERNS = (
    ".xigua/", "attempts/", "records/", "submitted/", "autograded/", "feedback/", "reports/", "handouts/",
    "marking/", "gradebook.db*", "/*.csv", "/*.xls*", "/*.zip", "melon/",
)  # fmt: skip
GRADED_CELL = re.compile(rb"^(?:```python|<!-- #region) .*\b(?:exercise|question)=", re.MULTILINE)


def has_graded_cells(markdown_path: Path) -> bool:
    return markdown_path.is_file() and bool(GRADED_CELL.search(markdown_path.read_bytes()))


class Step(StrEnum):
    """nbgrader's directories. The values are the settings of `CourseDirectory` that name them."""

    SOURCE = "source_directory"
    RELEASE = "release_directory"
    SUBMITTED = "submitted_directory"
    AUTOGRADED = "autograded_directory"
    FEEDBACK = "feedback_directory"


class Report(StrEnum):
    """The files in reports/ID/."""

    CLASS_REPORT = "report.html"
    LECTURE = "lecture.html"
    GRADES = "grades.csv"
    FILES = "files.csv"
    CHANGES = "changes.csv"
    DIAGNOSES = "diagnoses.csv"
    FEEDBACK_ZIP = "feedback.zip"


@dataclass(frozen=True)
class Course:
    root: Path

    def __reduce__(self) -> tuple[type["Course"], tuple[Path]]:
        """The app sends a course to its job process, without the cached properties."""
        return Course, (self.root,)

    @classmethod
    def find_root(cls, start: Path) -> "Course":
        for directory in (start.resolve(), *start.resolve().parents):
            if (directory / CONFIG_NAME).exists():
                return cls(directory)
        raise XiguaError(
            _("{path} is not in a course directory. Create one with `xigua init DIR`, then `cd DIR`.").format(
                path=start
            )
        )

    # nbgrader's directories

    @functools.cached_property
    def config(self) -> Any:
        from jupyter_core.paths import jupyter_config_path
        from traitlets.config.loader import Config, JSONFileConfigLoader, PyFileConfigLoader

        config = Config()
        # The same files as nbgrader reads, in rising order of precedence.
        for directory in (*map(Path, reversed(jupyter_config_path())), self.root):
            for loader, suffix in ((PyFileConfigLoader, ".py"), (JSONFileConfigLoader, ".json")):
                if (path := (directory / CONFIG_NAME).with_suffix(suffix)).exists():
                    try:
                        config.merge(loader(path.name, str(directory)).load_config())
                    except Exception as error:  # it is the teacher's own code
                        raise XiguaError(f"{path}: {error!r}") from error
        config.CourseDirectory.root = str(self.root)
        logging.getLogger("traitlets").setLevel(logging.ERROR)
        return config

    @functools.cached_property
    def nbgrader_directory(self) -> Any:
        # Importing nbgrader takes a second, which `xigua grade` spends after it has started the worker.
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config)

    def get_step_directory(self, step: Step) -> Path:
        return Path(self.root, getattr(self.nbgrader_directory, step))

    def get_student_directory(self, step: Step, student_id: str, assignment: str) -> Path:
        return self._format_directory(step, student_id, assignment)

    @functools.cached_property
    def _format_directory(self) -> Callable[[Step, str, str], Path]:
        """Memoized, as a grading run asks for each student's directories about ten times."""
        directory = self.nbgrader_directory
        return functools.lru_cache(maxsize=limits.SHEET_ROWS)(
            lambda step, *ids: Path(directory.format_path(getattr(directory, step), *ids))
        )

    def get_source_directory(self, assignment: str) -> Path:
        return self.get_student_directory(Step.SOURCE, ".", assignment)

    def get_release_directory(self, assignment: str) -> Path:
        return self.get_student_directory(Step.RELEASE, ".", assignment)

    def list_student_ids(self, step: Step, assignment: str) -> list[str]:
        """The students who have a directory for `assignment` in `step`."""
        return self._list_names(self.get_student_directory(step, "*", assignment))

    def list_assignments(self) -> list[str]:
        names = self._list_names(self.get_source_directory("*"))
        return [name for name in names if name[0] != "." and any(self.get_source_directory(name).glob("*.ipynb"))]

    def validate_assignment(self, name: str) -> None:
        self.validate_lesson_name(name)
        if name not in (names := sorted({*self.list_assignments(), *self.list_lessons()})):
            raise XiguaError(
                _("There is no assignment {name}. There are: {names}.").format(name=name, names=", ".join(names))
            )

    @staticmethod
    def _list_names(pattern: Path) -> list[str]:
        """The values of the one `*` component for which `pattern` is a directory."""
        index = pattern.parts.index("*")
        parent, suffix = Path(*pattern.parts[:index]), pattern.parts[index + 1 :]
        return sorted(path.name for path in parent.glob("*") if path.joinpath(*suffix).is_dir())

    # Lessons

    def list_lessons(self) -> list[str]:
        """The assignments that are built from Markdown. A file with no number and no exercise is a teacher's note."""
        paths = (path for path in self.syllabus_path.parent.glob("[!.]*.md") if path != self.syllabus_path)
        return sorted(path.stem for path in paths if path.name[0].isdigit() or has_graded_cells(path))

    def validate_lesson_name(self, name: str) -> None:
        """Refuses a Markdown file whose name is that of one of xigua's own outputs, or that nbgrader cannot handle."""
        # nbgrader forbids "+", and passes the name to `glob` unescaped.
        if (character := re.search(r"[+*?\[]", name)) and self.get_lesson_path(name).exists():
            message = _("nbgrader does not allow {character} in a name. Rename course/{name}.md.")
            raise XiguaError(message.format(character=character[0], name=name))
        solved_names = [self.get_solutions_path(lesson).stem for lesson in self.list_lessons()]
        is_reserved = name.lower() in (self.syllabus_path.stem, self.archive_directory.name) or name in solved_names
        if is_reserved and self.get_lesson_path(name).exists():
            message = _("xigua uses the name {name} for its own output. Put the lesson in a file with another name.")
            raise XiguaError(message.format(name=name))

    def list_exercise_files(self) -> list[Path]:
        return sorted(self.exercises_directory.glob("*.py"))

    @property
    def exercises_directory(self) -> Path:
        return self.root / "exercises"

    def get_lesson_path(self, lesson: str) -> Path:
        return self.root / "course" / f"{lesson}.md"

    def get_lesson_notebook_path(self, lesson: str) -> Path:
        return self.get_source_directory(lesson) / f"{lesson}.ipynb"

    def get_checks_path(self, lesson: str) -> Path:
        return self.get_source_directory(lesson) / f"{lesson}.checks.json"

    @property
    def syllabus_path(self) -> Path:
        return self.root / "course" / "syllabus.md"

    @property
    def manifest_path(self) -> Path:
        """The digests of the built-in files from which the teacher's derive."""
        return self.root / "course" / "manifest.json"

    @property
    def built_in_directory(self) -> Path:
        """Newer built-in versions of the files that the teacher has edited."""
        return self.root / "course" / "built-in"

    # Records

    @property
    def config_path(self) -> Path:
        return self.root / CONFIG_NAME

    @property
    def gitignore_path(self) -> Path:
        return self.root / ".gitignore"

    @property
    def roster_path(self) -> Path:
        return self.root / "roster.csv"

    @property
    def identities_path(self) -> Path:
        return self.root / "identities.csv"

    @property
    def seed_path(self) -> Path:
        return self.records_directory / "seed"

    @property
    def format_1_seed_path(self) -> Path:
        return self.private_directory / "seed"

    @property
    def records_directory(self) -> Path:
        return self.root / "records"

    @property
    def format_path(self) -> Path:
        return self.records_directory / "format"

    @property
    def term_path(self) -> Path:
        return self.root / "term.toml"

    @property
    def adjustments_path(self) -> Path:
        return self.root / "adjustments.csv"

    def get_journal_path(self, assignment: str) -> Path:
        return self.records_directory / "assignments" / assignment / "journal.jsonl"

    def get_score_history_path(self, assignment: str) -> Path:
        return self.get_journal_path(assignment).with_name("scores.json")

    def get_submitted_path(self, student_id: str, assignment: str, notebook: str) -> Path:
        return self.get_student_directory(Step.SUBMITTED, student_id, assignment) / f"{notebook}.ipynb"

    def get_attempts_directory(self, assignment: str) -> Path:
        return self.root / "attempts" / assignment

    # Outputs

    def get_handout_path(self, assignment: str) -> Path:
        return self.root / "handouts" / f"{assignment}.zip"

    def get_solutions_path(self, assignment: str) -> Path:
        return self.get_handout_path(f"{assignment}-solutions")

    @property
    def archive_directory(self) -> Path:
        return self.get_reports_directory() / "archive"

    @property
    def archive_path(self) -> Path:
        return self.get_reports_directory() / "archive.zip"

    def get_packet_path(self, assignment: str, part: int) -> Path:
        return self.root / "marking" / assignment / f"part-{part}.html"

    def list_packet_paths(self, assignment: str) -> list[Path]:
        return sorted(self.get_packet_path(assignment, 1).parent.glob("part-*.html"))

    def get_reports_directory(self, assignment: str = "") -> Path:
        """Without `assignment`, the directory of the reports on the whole term."""
        return self.root / "reports" / assignment

    def get_report_path(self, assignment: str, report: Report) -> Path:
        return self.get_reports_directory(assignment) / report

    @property
    def output_log_path(self) -> Path:
        """The digests of the reports and exports that we wrote. It is copied and deleted with them."""
        return self.get_reports_directory() / ".digests"

    def get_export_path(self, sheet_path: Path | None = None) -> Path:
        """The term's workbook, or the filled copy of `sheet_path`."""
        name = f"{sheet_path.stem}-filled{sheet_path.suffix}" if sheet_path else "marks.xlsx"
        return self.get_reports_directory() / name

    def get_autograded_path(self, student_id: str, assignment: str, notebook: str) -> Path:
        return self.get_student_directory(Step.AUTOGRADED, student_id, assignment) / f"{notebook}.ipynb"

    def get_feedback_path(self, student_id: str, assignment: str, notebook: str) -> Path:
        return self.get_student_directory(Step.FEEDBACK, student_id, assignment) / f"{notebook}.html"

    # Derived data

    @property
    def private_directory(self) -> Path:
        return self.root / ".xigua"

    @property
    def cases_directory(self) -> Path:
        return self.private_directory / "cases"

    @property
    def demo_marker_path(self) -> Path:
        return self.private_directory / "demo"

    @property
    def journal_lock_path(self) -> Path:
        return self.private_directory / "journal.lock"

    def get_results_directory(self, assignment: str) -> Path:
        return self.private_directory / "results" / assignment

    def get_masters_directory(self, assignment: str = "") -> Path:
        """Without `assignment`, the directory that holds those of all assignments."""
        return self.private_directory / "masters" / assignment

    def get_build_hash_path(self, assignment: str) -> Path:
        return self.get_masters_directory(assignment) / "stamp"

    def get_snapshot_path(self, assignment: str) -> Path:
        """The submissions of the last complete grading run."""
        return self.private_directory / "classes" / f"{assignment}.json"

    def get_report_stamp_path(self, assignment: str) -> Path:
        """The digest of the inputs from which the reports were last written."""
        return self.get_snapshot_path(assignment).with_suffix(".stamp")

    def get_pending_decisions_path(self, assignment: str) -> Path:
        """The students with a decision from the app that no grading run has applied yet."""
        return self.get_snapshot_path(assignment).with_suffix(".pending")

    @property
    def uploads_directory(self) -> Path:
        return self.private_directory / "uploads"

    @contextlib.contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Serializes the commands that change a course directory; a second command blocks."""
        self.private_directory.mkdir(exist_ok=True)
        lock = FileLock(self.private_directory / "lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(
                _("Another xigua command is running in {path}. Waiting for it.").format(path=self.root), file=sys.stderr
            )
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
