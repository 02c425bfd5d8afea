"""Assigns every file to a student or to a provisional id, using the other files and the teacher's decisions."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

from autograder.collection.clues import ClueExtractor, get_path_components
from autograder.collection.decisions import IGNORE, DecisionSheet
from autograder.collection.file_types import ARCHIVE_SUFFIXES, TEXT_SUFFIXES
from autograder.collection.identity import Identity, confirm_identity, identify_author
from autograder.collection.roster import Roster, normalize_name
from autograder.collection.submission import PROVISIONAL_ID_PREFIX
from autograder.errors import InputErrorKind
from autograder.io.digest import compute_digest
from autograder.io.spreadsheets import normalize_student_id
from autograder.storage.attempts import Attempt


class OwnerResolver:
    def __init__(
        self, attempts: list[Attempt], roster: Roster, sheet: DecisionSheet, old_labels: dict[Attempt, list[str]]
    ) -> None:
        self._roster, self._sheet, self._old_labels = roster, sheet, old_labels
        extractor = ClueExtractor(roster, attempts)
        self.identities = {attempt: identify_author(attempt, roster, extractor) for attempt in attempts}
        # The files that belong to nobody, with their outcome in files.csv.
        self.ignored: dict[Attempt, str] = {}
        # By student id: the warnings about files that may be this student's.
        self.warnings: dict[str, list[str]] = defaultdict(list)
        # Each file -> the first file that it repeats.
        self._originals = self._find_originals()
        self._apply_decisions()
        for student_id, claims in self.group_by_student().items():
            self._resolve_id_conflict(student_id, claims)
        self._assign_unidentified_notebooks()
        self._assign_other_files()

    def group_by_student(self) -> dict[str, list[Attempt]]:
        """00123 and 123 are one student, spelt as nbgrader's own directory has it, or else as it was first met."""
        attempts_by_id = defaultdict(list)
        spelling: dict[str, str] = {}
        for attempt, identity in sorted(self.identities.items(), key=lambda pair: not pair[0].directory):
            for student_id in identity.student_ids:
                first_spelling = spelling.setdefault(normalize_student_id(student_id), student_id)
                attempts_by_id[student_id if student_id == attempt.directory else first_spelling].append(attempt)
        return attempts_by_id

    def _find_originals(self) -> dict[Attempt, Attempt]:
        """A second download may have another top directory, so the same bytes and clues make the same file."""
        first_seen: dict[Hashable, Attempt] = {}
        originals = {}
        for attempt, identity in self.identities.items():
            name = (get_path_components(attempt)[-1], identity.possible_names)
            key = (attempt.digest, attempt.origin.account, tuple(identity.student_ids) or name)
            first = first_seen.setdefault(key, attempt)
            originals[attempt] = first if first.batch < attempt.batch else attempt
        return originals

    def _apply_decisions(self) -> None:
        for attempt, original in self._originals.items():
            decision = self._sheet.find_owners([attempt.label])
            inherited = self._sheet.find_owners([original.label])
            # A notebook with changed companion files has the same author, but is not the attempt that was ignored.
            if inherited != [IGNORE] or attempt.companions.items() <= original.companions.items():
                decision = decision or inherited
            decision = decision or self._sheet.find_owners([attempt.origin.account, *self._old_labels.get(attempt, ())])
            if decision == [IGNORE]:
                self._ignore_file(attempt, "忽略：identities.csv 中标为 ignore")
            elif decision:
                self.identities[attempt] = confirm_identity(attempt, decision, self._roster)

    def _ignore_file(self, attempt: Attempt, outcome: str) -> None:
        del self.identities[attempt]
        self.ignored[attempt] = outcome

    def _resolve_id_conflict(self, student_id: str, claims: list[Attempt]) -> None:
        """When several people claim one 学号, only what does not contradict the roster stays."""
        student = self._roster.find_by_id(student_id)
        unconfirmed = [
            attempt
            for attempt in claims
            if not self.identities[attempt].is_confirmed and len(self.identities[attempt].student_ids) == 1
        ]
        if not self._has_multiple_authors(unconfirmed, is_listed=bool(student)):
            return
        kept: list[Attempt] = []
        for allowed_names in ({normalize_name(student.name), ""}, {normalize_name(student.name)}) if student else ():
            matching = [attempt for attempt in unconfirmed if normalize_name(attempt.declared_name) in allowed_names]
            if not kept and not self._has_multiple_authors(matching, is_listed=True):
                kept = matching
        for attempt in set(unconfirmed) - set(kept):
            self.identities[attempt] = Identity(
                warning=f"不同的人都写了学号 {student_id}", candidates=[student] if student else []
            )

    def _has_multiple_authors(self, attempts: list[Attempt], is_listed: bool) -> bool:
        notebooks = [attempt for attempt in attempts if attempt.notebook]
        names = {normalize_name(attempt.declared_name or self.identities[attempt].name) for attempt in notebooks}
        accounts = {(attempt.origin.platform, attempt.origin.account) for attempt in notebooks}
        if len(names - {""}) > 1 or len(accounts) > len(dict(accounts)):
            return True
        # Without a signature or a roster entry, a number in the path is all that joins 张三.ipynb and 李四.ipynb.
        names_by_notebook = defaultdict(list)
        for attempt in notebooks if not is_listed and not all(notebook.declared_id for notebook in notebooks) else ():
            if words := self.identities[attempt].possible_names:
                names_by_notebook[attempt.notebook].append(words)
        return any(not frozenset.intersection(*words) for words in names_by_notebook.values())

    def _assign_unidentified_notebooks(self) -> None:
        owners_by_account: dict[str, dict[tuple[str, ...], Identity]] = defaultdict(dict)
        notebooks = {attempt: identity for attempt, identity in self.identities.items() if attempt.notebook}
        for attempt, identity in notebooks.items():
            if identity.student_ids and attempt.origin.account:
                owners_by_account[attempt.origin.account][tuple(identity.student_ids)] = identity
        for attempt, identity in notebooks.items():
            owners = list(owners_by_account.get(attempt.origin.account, {}).values())
            if identity.student_ids:
                if len(owners) > 1 and not identity.is_confirmed and not identity.warning:
                    identity.warning = f"{attempt.origin.account} 还交了署名为别人的作业"
            elif len(owners) == 1 and not attempt.declared_id and _is_compatible(identity, owners[0]):
                self.identities[attempt] = replace(owners[0])
            elif not (attempt.answer_digest or identity.candidates or attempt.origin.account):
                self._ignore_file(attempt, "忽略：没有署名的空白 notebook")
            else:
                self._assign_provisional_id(attempt, use_account=not owners)

    def _assign_other_files(self) -> None:
        """A file that names nobody belongs to the one author of the notebooks nearest to it."""
        owners_by_scope: dict[Hashable, dict[tuple[str, ...], Identity]] = defaultdict(dict)
        for attempt, identity in self.identities.items():
            for scope in _iterate_scopes(attempt) if attempt.notebook else ():
                owners_by_scope[scope][tuple(identity.student_ids)] = identity
        known_ids = {normalize_student_id(i) for a, x in self.identities.items() if a.notebook for i in x.student_ids}
        for attempt, identity in list(self.identities.items()):
            if attempt.notebook or identity.is_confirmed:
                continue
            scopes = (owners_by_scope[scope] for scope in _iterate_scopes(attempt) if scope in owners_by_scope)
            owners = next(scopes, {})
            owner = next(iter(owners.values())) if len(owners) == 1 else None
            is_known = any(
                self._roster.find_by_id(student_id) or normalize_student_id(student_id) in known_ids
                for student_id in identity.student_ids
            )
            if is_known:
                continue
            is_compatible = owner and (owner.is_confirmed or _is_compatible(identity, owner))
            if owner and is_compatible and (not identity.student_ids or _is_provisional(owner)):
                self.identities[attempt] = replace(owner)
            elif _is_incidental(attempt) and not identity.candidates and not attempt.origin.account:
                self._ignore_file(attempt, "忽略：不是 notebook，也看不出属于哪位学生")
            elif not identity.student_ids:
                self._assign_provisional_id(attempt, use_account=not owners)

    def _assign_provisional_id(self, attempt: Attempt, use_account: bool) -> None:
        """The file is graded under this id, so that the scores are ready once the teacher has named the student."""
        identity = self.identities[attempt]
        # A platform account is settled once, for all its files.
        label = (use_account and attempt.origin.account) or self._originals[attempt].label
        provisional_id = PROVISIONAL_ID_PREFIX + compute_digest(label.encode("utf-8", "replace"))[:8]
        candidates = identity.candidates or identity.partial_matches
        names = "、".join(f"{student.id} {student.name}" for student in candidates)
        reason = f"{attempt.path} 是谁的？{identity.warning}" + (f"（可能是 {names}）" if names else "")
        if attempt.error_kind is not InputErrorKind.OTHER_ASSIGNMENT:
            self._sheet.add_question(label, reason, is_account=label == attempt.origin.account)
            for student in identity.candidates:
                self.warnings[student.id].append(f"{provisional_id} 可能是这位学生的作业（{identity.warning}）")
        identity.student_ids, identity.name, identity.candidates = [provisional_id], attempt.declared_name, candidates
        identity.warning = f"{reason}，请在教师页面或 identities.csv 中指定学号"


def _is_provisional(identity: Identity) -> bool:
    return identity.student_ids[0].startswith(PROVISIONAL_ID_PREFIX)


def _is_compatible(identity: Identity, owner: Identity) -> bool:
    owner_ids = {*owner.student_ids, *(student.id for student in owner.candidates)}
    return not identity.candidates or any(student.id in owner_ids for student in identity.candidates)


def _is_incidental(attempt: Attempt) -> bool:
    """Such as a platform's list of grades, or a note by the teacher."""
    path = attempt.path.lower()
    is_miscellaneous = attempt.error_kind is InputErrorKind.MISCELLANEOUS and not path.endswith(ARCHIVE_SUFFIXES)
    return is_miscellaneous or path.endswith(TEXT_SUFFIXES)


def _iterate_scopes(attempt: Attempt) -> Iterator[Hashable]:
    """What a file can share with a notebook, nearest first: the account, the name's stem, each directory."""
    if attempt.origin.account:
        yield attempt.origin.account
        return
    *directory, name = attempt.path.split("/")
    yield (*directory, name.partition(".")[0], "")
    for length in range(len(directory), 0, -1):
        yield tuple(directory[:length])
