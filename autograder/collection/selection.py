"""Chooses which of one student's attempts counts, and says when another file may be the intended one."""

from collections.abc import Hashable
from datetime import datetime

from autograder import limits
from autograder.collection.decisions import DecisionSheet
from autograder.collection.identity import Identity
from autograder.collection.submission import PROVISIONAL_ID_PREFIX, AttemptSummary, Candidate, Submission
from autograder.errors import InputErrorKind
from autograder.storage.attempts import Attempt, AttemptStore

# The kinds of file that may hold answers, though we could not read them.
UNREAD_KINDS = (InputErrorKind.CORRUPT, InputErrorKind.UNSUPPORTED)
# Which error to report when nothing is gradable, most informative first.
ERROR_PRIORITY = (
    *UNREAD_KINDS, InputErrorKind.OTHER_ASSIGNMENT, InputErrorKind.UNRELATED, InputErrorKind.SCRIPT,
    InputErrorKind.DOCUMENT, InputErrorKind.MISCELLANEOUS, InputErrorKind.NONE,
)  # fmt: skip


class AttemptSelector:
    """Fills in one `Submission` from that student's files."""

    def __init__(
        self, submission: Submission, identities: dict[Attempt, Identity], store: AttemptStore, sheet: DecisionSheet
    ) -> None:
        self._submission, self._identities, self._store, self._sheet = submission, identities, store, sheet
        # Each file -> the first with the same content. Only those are attempts.
        self._originals: dict[Attempt, Attempt] = {}
        revisions: dict[str, list[Attempt]] = {}
        for file in sorted(identities, key=_get_arrival_key):
            known = revisions.setdefault(file.digest, [])
            self._originals[file] = next((a for a in known if file.companions.items() <= a.companions.items()), file)
            if self._originals[file] is file:
                known.append(file)
        # New companion files do not make an old notebook more recent than another notebook.
        self._first_revisions = {attempt: known[0] for known in revisions.values() for attempt in known}
        self._attempts = sorted(self._first_revisions, key=self._get_recency_key)
        self.chosen: dict[str, Attempt] = {}
        # The notebooks whose attempt the teacher chose, and the labels of the files that the teacher could see.
        self._confirmed_notebooks: set[str] = set()
        self._reviewed_labels: set[str] = set()

    def fill_submission(self, notebooks: list[str]) -> None:
        for notebook in notebooks:
            if versions := [attempt for attempt in self._attempts if attempt.notebook == notebook]:
                self._choose_version(notebook, versions)
        submission, failed = self._submission, [attempt for attempt in self._attempts if attempt.error_kind]
        self._add_identity_warnings()
        submission.documents = {
            attempt.label: self._store.get_path(attempt.file_name)
            for attempt in failed
            if attempt.error_kind is InputErrorKind.DOCUMENT and attempt.file_name and not _is_receipt(attempt)
        }
        submission.attempts = [
            AttemptSummary(a.label, a.file_name, a.notebook, a.modified, a in self.chosen.values(), a.error_message)
            for a in self._attempts
            if a.error_kind is not InputErrorKind.MISCELLANEOUS or not self.chosen
        ]
        if not self.chosen:
            reported = min(reversed(self._attempts), key=lambda attempt: ERROR_PRIORITY.index(attempt.error_kind))
            submission.error_message = f"{reported.path}：{reported.error_message or '作业里已经没有这个 notebook'}"
            return
        submission.is_choice_confirmed = bool(self._confirmed_notebooks) and all(
            notebook in self._confirmed_notebooks for notebook in submission.alternatives
        )
        if not self._confirmed_notebooks:
            for notebook in notebooks:
                if notebook not in self.chosen:
                    self._add_warning(f"没有交 {notebook}.ipynb", *self.chosen.values())
        self._check_failed_files(failed)
        self._set_submission_time()

    def get_outcome(self, file: Attempt) -> str:
        """For files.csv."""
        original = self._originals[file]
        if original.label != file.label:
            return f"与 {original.label} 的内容相同"
        if original in self.chosen.values():
            return "已评分"
        if self.chosen and file.error_kind in (InputErrorKind.DOCUMENT, InputErrorKind.MISCELLANEOUS):
            return "附件，已保存" if file.file_name else "附件，未保存"
        return file.error_message or "已保存，成绩按另一份计"

    def _get_recency_key(self, attempt: Attempt) -> tuple[int, str, str, tuple[int, str, str], int, str]:
        first = self._first_revisions[attempt]
        return first.batch, first.origin.order, first.modified, _get_arrival_key(attempt), len(first.path), first.path

    def _choose_version(self, notebook: str, versions: list[Attempt]) -> None:
        # A record of when each was submitted outranks the order in which they reached us.
        if all(version.submitted_at for version in versions):
            versions.sort(key=lambda version: _parse_time(self._first_revisions[version].submitted_at))
        if all(version.origin.order for version in versions) and len({v.origin.platform for v in versions}) == 1:
            versions.sort(key=lambda version: self._first_revisions[version].origin.order)
        best_rank = max(map(self._get_rank, versions))
        eligible = [version for version in versions if self._get_rank(version) == best_rank]
        confirmed = self._find_confirmed_choice(versions)
        chosen = self.chosen[notebook] = confirmed or eligible[-1]
        self._submission.chosen[notebook] = self._create_candidate(chosen)
        distinct = {_get_content_key(version): version for version in versions if version.answer_digest}
        distinct.pop(_get_content_key(chosen), None)
        if distinct:
            self._submission.alternatives[notebook] = list(map(self._create_candidate, distinct.values()))
        if confirmed:
            self._confirmed_notebooks.add(notebook)
            self._submission.notes += [f"按老师的选择评 {chosen.path}"] if distinct else []
            return
        rivals = [version for version in distinct.values() if version in eligible]
        if uncertain := [version for version in rivals if not _is_clearly_later(chosen, version)]:
            self._add_warning(f"分不清哪一份是最后交的，暂按 {chosen.label} 评分", chosen, *uncertain)
        elif distinct:
            self._submission.notes.append(f"交了不止一份，评的是 {chosen.path}")
        if chosen.omitted_companions:
            limit = f"{limits.COMPANION_BYTES // limits.MB} MB、{limits.COMPANION_FILES} 个文件"
            self._add_warning(
                f"notebook 用到的 {chosen.omitted_companions[0]} 超出上限（{limit}），运行时没有它", chosen
            )

    def _get_rank(self, attempt: Attempt) -> tuple[bool, bool, bool]:
        """A blank copy, a scratch notebook or a classmate's joint upload never displaces the student's own work."""
        identity = self._identities[attempt]
        is_own = len(identity.student_ids) == 1 or identity.is_confirmed
        is_own = is_own or self._submission.student_id in identity.uploader_ids
        return bool(attempt.answer_digest), not attempt.is_fragment, is_own

    def _find_confirmed_choice(self, versions: list[Attempt]) -> Attempt | None:
        """The teacher's choice stands until a later choice, or an attempt with other answers, replaces it."""
        choices = self._store.choices
        marked = {
            file.label: original
            for file, original in self._originals.items()
            if original in versions and self._sheet.is_chosen(file.label)
        }
        if not marked:
            return None
        newly_typed = [label for label in marked if label not in choices]
        if len({marked[label] for label in newly_typed}) > 1:
            self._add_warning("identities.csv 里有不止一份标了 chosen，请只留一份")
            return None
        label = newly_typed[0] if newly_typed else next(iter(marked))
        if not newly_typed and len(marked) > 1:
            label = next(label for label in reversed(choices) if label in marked)
        for other in marked.keys() - {label}:
            self._sheet.set_chosen(other, False)
        reviewed = choices.get(label) or sorted({label, *self._list_earlier_labels()})
        reviewed_content = {_get_content_key(file) for file in self._originals if file.label in reviewed}
        if any(version.answer_digest and _get_content_key(version) not in reviewed_content for version in versions):
            self._sheet.set_chosen(label, False, "选定之后学生又交了一份，原来的选择已失效")
            return None
        choices[label] = reviewed
        self._reviewed_labels.update(reviewed)
        return marked[label]

    def _list_earlier_labels(self) -> list[str]:
        return [file.label for file in self._originals if file.batch < self._store.next_batch]

    def _add_identity_warnings(self) -> None:
        confirmed = {self._originals[file] for file, identity in self._identities.items() if identity.is_confirmed}
        joint = [a for a in self._attempts if a.notebook and len(self._identities[a].student_ids) > 1]
        for attempt in [*self.chosen.values(), *joint] if self.chosen else self._attempts[-1:]:
            identity = self._identities[attempt]
            self._submission.name = self._submission.name or identity.name
            if identity.warning and (identity.is_confirmed or attempt not in confirmed):
                # A provisional id has its row already.
                has_row = identity.is_confirmed or self._submission.student_id.startswith(PROVISIONAL_ID_PREFIX)
                self._add_warning(identity.warning, *([] if has_row or not attempt.notebook else [attempt]))

    def _check_failed_files(self, failed: list[Attempt]) -> None:
        latest = max(self.chosen.values(), key=_get_arrival_key)
        batches = {batch for file in self._originals if file.notebook for batch in (file.batch, *file.repeat_batches)}
        for file in failed:
            if file.label in self._reviewed_labels or file.error_kind is InputErrorKind.MISCELLANEOUS:
                continue
            if _may_supersede(file, latest, batches) or not (latest.answer_digest or _is_receipt(file)):
                message = f"评的是 {latest.path}，但 {file.path} 可能才是要交的：{file.error_message}"
                self._add_warning(message, latest, file)
            elif file.error_kind is not InputErrorKind.DOCUMENT:
                self._submission.notes.append(f"另有 {file.path} 没有评分")

    def _set_submission_time(self) -> None:
        times = [attempt.submitted_at for attempt in self.chosen.values() if attempt.submitted_at]
        self._submission.submitted_at = max(times, key=_parse_time, default="")
        for chosen in self.chosen.values():
            # A later download has no LATE if the teacher has since granted an extension.
            copies = [file for file, original in self._originals.items() if original is chosen and file.origin.platform]
            if copies and all(file.origin.is_late for file in copies):
                self._submission.platform_late = True
        if self._submission.platform_late:
            self._submission.notes.append("Canvas 标为迟交")

    def _add_warning(self, warning: str, *subjects: Attempt) -> None:
        """Each of `subjects` gets a row in identities.csv, where the teacher can answer."""
        if warning not in self._submission.warnings:
            self._submission.warnings.append(warning)
        for attempt in subjects:
            self._sheet.add_question(attempt.label, f"{self._submission.student_id}：{warning}")

    def _create_candidate(self, attempt: Attempt) -> Candidate:
        companion_files = {name: self._store.get_path(file_name) for name, file_name in attempt.companions.items()}
        return Candidate(attempt.label, self._store.get_path(attempt.file_name), companion_files)


def _get_arrival_key(attempt: Attempt) -> tuple[int, str, str]:
    return attempt.batch, attempt.origin.order, attempt.modified


def _get_content_key(attempt: Attempt) -> Hashable:
    return attempt.answer_digest, frozenset(attempt.companions.items())


def _parse_time(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def _is_receipt(file: Attempt) -> bool:
    """Blackboard adds a text file to each attempt."""
    return file.origin.platform == "Blackboard" and file.origin.path.endswith("/.txt")


def _is_clearly_later(attempt: Attempt, other: Attempt) -> bool:
    if attempt.origin.order and other.origin.order and attempt.origin.order != other.origin.order:
        return attempt.origin.order > other.origin.order
    if attempt.submitted_at and other.submitted_at and attempt.submitted_at != other.submitted_at:
        return _parse_time(attempt.submitted_at) > _parse_time(other.submitted_at)
    return (attempt.modified, attempt.batch) > (other.modified, other.batch)


def _may_supersede(file: Attempt, latest: Attempt, notebook_batches: set[int]) -> bool:
    """Whether `file`, which cannot be graded, may be a later version of the notebook `latest`."""
    if file.error_kind in UNREAD_KINDS:
        # Platforms stamp all files with the time of the download, so an equal time does not mean older.
        return _get_arrival_key(file) >= _get_arrival_key(latest) or file.origin.order > latest.origin.order
    if file.error_kind is InputErrorKind.SCRIPT and _get_arrival_key(file) > _get_arrival_key(latest):
        return file.path.removesuffix(".py") != latest.path.removesuffix(".ipynb")  # an export has the same stem
    if file.error_kind is not InputErrorKind.DOCUMENT or file.directory or _is_receipt(file):
        return False
    # A document that came with a notebook is an attachment. One that came later and alone may be its replacement.
    if file.origin.submitted_at and latest.origin.submitted_at:
        return file.origin.submitted_at > latest.origin.submitted_at
    return file.batch > latest.batch and file.batch not in notebook_batches
