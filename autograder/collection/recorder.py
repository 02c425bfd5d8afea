"""Stores and classifies input files, and records those that are new as attempts."""

import functools
from collections.abc import Iterable
from datetime import datetime

from autograder import limits
from autograder.collection.classifier import NotebookClassifier, extract_identity_field
from autograder.collection.companions import attach_companions
from autograder.collection.file_types import get_suffix
from autograder.collection.inbox import HANDOUT_OUTCOME, InputFile
from autograder.collection.platforms import detect_origins
from autograder.errors import InputErrorKind
from autograder.io.digest import compute_digest
from autograder.io.text import decode_text
from autograder.notebooks.submitted_notebook import InvalidNotebookError, read_submitted_notebook
from autograder.storage.assignment import Assignment
from autograder.storage.attempts import NOTEBOOK_SUFFIX, Attempt, AttemptStore, compute_path_digest

COMPANION_OUTCOME = "notebook 用到的文件，随它一起运行"
# The attributes of an `Attempt` that depend only on the file's content.
CONTENT_ATTRIBUTES = (
    "notebook", "error_message", "error_kind", "declared_id", "declared_name", "answer_digest", "is_fragment",
)  # fmt: skip


class AttemptRecorder:
    def __init__(self, assignment: Assignment, store: AttemptStore) -> None:
        self._assignment, self.store = assignment, store
        # Every attempt that this run has seen, new or not.
        self._seen: list[Attempt] = []

    @functools.cached_property
    def _classifier(self) -> NotebookClassifier:
        return NotebookClassifier(self._assignment.course, self._assignment.name)

    @functools.cached_property
    def _released_files(self) -> set[tuple[str, str]]:
        directory = self._assignment.course.get_release_directory(self._assignment.name)
        paths = (path for path in directory.rglob("*") if path.is_file() and path.suffix != NOTEBOOK_SUFFIX)
        return {_get_content_key(path.name, path.read_bytes()) for path in paths}

    def record_files(self, input_files: Iterable[InputFile], directory: str = "") -> list[Attempt]:
        """Records one inbox, or the `directory` of one student in submitted/."""
        files, handout_files, ignored = [], set(), {}
        for input_file in input_files:
            if input_file.ignored_outcome:
                ignored[input_file.path] = input_file.ignored_outcome
                continue
            files.append(self._read_file(input_file, directory))
            if input_file.error_kind and _get_content_key(input_file.path, input_file.data) in self._released_files:
                handout_files.add(files[-1])
        if not directory:
            origins = detect_origins((file.path for file in files), self._assignment.name)
            for file in files:
                file.origin = origins[file.path]
        referenced_files = attach_companions(files, self.store)
        attempts = []
        for file in files:
            if file in handout_files:
                ignored[file.path] = HANDOUT_OUTCOME
            elif file in referenced_files and file.error_kind is not InputErrorKind.DOCUMENT:
                ignored[file.path] = COMPANION_OUTCOME
            else:
                attempts.append(self._merge_attempt(file))
        if not directory:
            self.store.ignored_files.update(ignored)
        self._seen += attempts
        return attempts

    def finish_batch(self, received: datetime | None) -> None:
        batch = self.store.next_batch
        if any(attempt.batch == batch for attempt in self._seen):
            for attempt in dict.fromkeys(self._seen):
                if attempt.notebook and attempt.batch != batch:
                    attempt.repeat_batches.append(batch)
        # A cumulative download repeats earlier batches, whose files were not received at this time.
        last_batch = max((attempt.batch for attempt in self._seen if attempt.notebook), default=batch)
        for attempt in self._seen:
            if received and attempt.batch >= last_batch:
                # The earliest time counts: a repeated download makes nobody late, and a mistyped time can be corrected.
                previous = datetime.fromisoformat(attempt.received_at) if attempt.received_at else received
                attempt.received_at = min(previous, received, key=datetime.timestamp).isoformat()

    def classify_attempt(self, attempt: Attempt, data: bytes) -> None:
        try:
            notebook = read_submitted_notebook(data)
            attempt.declared_id = extract_identity_field("学号", notebook)
            attempt.declared_name = extract_identity_field("姓名", notebook)
            attempt.notebook = self._classifier.classify_notebook(notebook)
            attempt.answer_digest = self._classifier.compute_answer_digest(notebook)
            attempt.is_fragment = self._classifier.is_fragment(notebook, attempt.notebook)
            attempt.error_message, attempt.error_kind = "", InputErrorKind.NONE
        except InvalidNotebookError as error:
            attempt.error_message, attempt.error_kind = str(error), error.kind

    def _read_file(self, input_file: InputFile, directory: str) -> Attempt:
        path, data, kind = input_file.path, input_file.data, input_file.error_kind
        digest = compute_path_digest(path) if data is None else compute_digest(data)
        file = Attempt(path, input_file.modified, digest, self.store.next_batch, directory)
        file.error_kind, file.error_message = kind, input_file.error_message
        if data is None or (kind is InputErrorKind.MISCELLANEOUS and len(data) > limits.COMPANION_BYTES):
            return file
        file.file_name = digest + (get_suffix(path) if kind else NOTEBOOK_SUFFIX)
        self.store.store_content(file.file_name, data)
        if known := self.store.find_revisions(path, digest):
            for name in CONTENT_ATTRIBUTES:
                setattr(file, name, getattr(known[0], name))
        elif not kind:
            self.classify_attempt(file, data)
        elif data and get_suffix(path) == ".py" and self._classifier.defines_exercise(decode_text(data)):
            file.error_kind = InputErrorKind.SCRIPT
        return file

    def _merge_attempt(self, file: Attempt) -> Attempt:
        """Bytes seen before are not a new attempt, whatever their modification time."""
        revisions = self.store.find_revisions(file.path, file.digest)
        for known in revisions:
            if known.first_format == 1 and not known.companions:  # format 1 did not store them
                known.companions = file.companions
        for known in revisions:
            if file.companions.items() <= known.companions.items():
                return known
        # Format 1 stored neither the content nor the digest of a file that was not a notebook.
        for known in self.store.find_revisions(file.path, compute_path_digest(file.path)):
            if known.first_format == 1 and not file.notebook:
                known.file_name = known.file_name or file.file_name
                if known.file_name == file.file_name:
                    return known
        file.revision = max((known.revision for known in revisions), default=0) + 1
        self.store.add_attempt(file)
        return file


def _get_content_key(path: str, data: bytes | None) -> tuple[str, str]:
    return path.rpartition("/")[2], compute_digest((data or b"").replace(b"\r\n", b"\n"))
