"""Extracts the student ids and names from a file's path and from its notebook."""

import contextlib
import functools
import re
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.collection.names import CHINESE_WORD, extract_possible_names
from autograder.collection.roster import Roster, Student
from autograder.collection.submission import PROVISIONAL_ID_PREFIX
from autograder.io.spreadsheets import normalize_student_id, normalize_text
from autograder.io.student_id import InvalidStudentIdError, parse_student_id
from autograder.storage.attempts import Attempt

ID_PATTERN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]{0,3}\d{6,16}[A-Za-z]?(?![A-Za-z0-9])")
DATE = re.compile(r"20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:\d{4}|\d{6})?")
SUFFIXES = re.compile(r"(\.tar)?\.[A-Za-z0-9]{1,5}$")
CAMERA_NAME = re.compile(r"(?:IMG|DSC|mmexport|Screenshot|Snipaste|图片|截图|截屏)[\d_ -]+", re.IGNORECASE)
# With ids as short as 1, the 01 of 01-entropy would be a student.
MIN_ID_LENGTH_IN_PATH = 4
# A directory with the notebooks of this many other people is a class's, even if its name matches a student.
MIN_AUTHORS_OF_CLASS = 3


@dataclass
class Clue:
    """What one path component, or one field of the notebook, says."""

    by_id: list[Student] = field(default_factory=list)
    # The namesakes for each name.
    by_name: list[list[Student]] = field(default_factory=list)
    # Students whose id or name is only part of a token.
    partial_matches: list[Student] = field(default_factory=list)
    # What may be an id or a name, whether on the roster or not.
    ids: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)

    @property
    def named_students(self) -> set[Student]:
        return {student for namesakes in self.by_name for student in namesakes}


class ClueExtractor:
    def __init__(self, roster: Roster, attempts: list[Attempt]) -> None:
        self._roster = roster
        self._notebook_words = {word for attempt in attempts for word in extract_possible_names(attempt.notebook)}
        self._parse_component = functools.cache(self._parse_uncached_component)
        self._class_directories = self._find_class_directories(attempts)

    def get_path_clues(self, attempt: Attempt) -> list[Clue]:
        """Outermost first, without the directories that a class shares."""
        parts = get_path_components(attempt)
        clues = [
            self._parse_component(part, index < len(parts) - 1, attempt.origin.is_ambiguous)
            for index, part in enumerate(parts)
            if parts[: index + 1] not in self._class_directories
        ]
        if attempt.notebook:
            return clues
        # In a student's own directory, the name of a document or data file says nothing about its author.
        index = next((i for i, clue in enumerate(clues) if clue.by_id or clue.by_name), None)
        index = next((i for i, clue in enumerate(clues) if clue.ids), len(clues)) if index is None else index
        return clues[: index + 1]

    def parse_declared_id(self, text: str) -> Clue:
        words = re.findall(r"[A-Za-z0-9][A-Za-z0-9_.@+-]*", text)
        if len(numbers := ID_PATTERN.findall(text)) > 1:
            words = numbers
        elif not numbers and not all(map(self._roster.find_by_id, words)) and re.fullmatch(r"[\d ,]+", text):
            words = ["".join(words)]  # one id, typed in groups
        elif len(words) > 1:
            words = [word for word in words if len(word) >= MIN_ID_LENGTH_IN_PATH] or words
        clue = Clue()
        for word in dict.fromkeys(words):
            with contextlib.suppress(InvalidStudentIdError):
                student = self._roster.find_by_id(student_id := parse_student_id(word))
                if student or (re.search(r"\d", student_id) and not student_id.startswith(PROVISIONAL_ID_PREFIX)):
                    clue.ids.append(student_id)
                    clue.by_id += [student] if student else []
        return clue

    def parse_declared_name(self, text: str) -> Clue:
        if namesakes := self._roster.find_by_name(text):
            return Clue(by_name=[namesakes])
        by_name, partial_matches = self._roster.find_names_in(re.sub("[和与]", " ", text))
        return Clue(by_name=by_name, partial_matches=partial_matches)

    def _parse_uncached_component(self, part: str, is_directory: bool, is_ambiguous: bool) -> Clue:
        text = CAMERA_NAME.sub(" ", normalize_text(part[:255]))
        clue = Clue()
        clue.by_name, clue.partial_matches = self._roster.find_names_in(text)
        stem = text if is_directory else text.partition(".ipynb")[0]
        for word in dict.fromkeys([stem, *re.findall(r"[A-Za-z0-9]+", text)]):
            if len(word) >= MIN_ID_LENGTH_IN_PATH and (student := self._roster.find_by_id(word)):
                clue.by_id.append(student)
            elif word.isascii() and word.isalnum():
                self._match_embedded_ids(word, clue)
        clue.by_id = list(dict.fromkeys(clue.by_id))
        clue.names = [
            name for name in extract_possible_names(SUFFIXES.sub("", stem)) if name not in self._notebook_words
        ]
        # 作业1_20270301/ is named after the day of the download.
        is_dated = is_directory and not clue.names and bool(CHINESE_WORD.search(text) or re.search("(?i)hw|lab", text))
        if is_ambiguous:  # its numbers may be the platform's, so they count only together with the name
            clue.partial_matches += clue.by_id
            clue.by_id = [student for student in clue.by_id if student in clue.named_students]
        else:
            numbers = dict.fromkeys(ID_PATTERN.findall(text))
            clue.ids = [parse_student_id(n) for n in numbers if not (is_dated and DATE.fullmatch(n))]
        return clue

    def _match_embedded_ids(self, word: str, clue: Clue) -> None:
        """20270001zhangsan has a whole id, but S20270001 may be another id."""
        for candidate in dict.fromkeys([*re.findall(r"[A-Za-z]\d+", word), *re.findall(r"\d+", word)]):
            if len(candidate) >= MIN_ID_LENGTH_IN_PATH and (student := self._roster.find_by_id(candidate)):
                (clue.by_id if len(word) - len(candidate) > 1 else clue.partial_matches).append(student)
                return

    def _find_class_directories(self, attempts: list[Attempt]) -> set[tuple[str, ...]]:
        authors_by_directory = defaultdict(set)
        for attempt in attempts:
            parts = get_path_components(attempt)
            author = next(iter(self.parse_declared_id(attempt.declared_id).ids), "")
            for index in range(len(parts) - 1, 0, -1) if attempt.notebook and not attempt.directory else ():
                clue = self._parse_component(parts[index], index < len(parts) - 1, attempt.origin.is_ambiguous)
                students = clue.by_id or [namesakes[0] for namesakes in clue.by_name]
                author = author or next(iter([student.id for student in students] + clue.ids), "")
                if author or attempt.origin.account:
                    authors_by_directory[parts[:index]].add(normalize_student_id(author) or attempt.origin.account)
        directories = set()
        for directory, authors in authors_by_directory.items():
            clue = self._parse_component(directory[-1], True, False)
            own_ids = {normalize_student_id(student_id) for student_id in clue.ids}
            is_plausible_owner = clue.by_id or clue.by_name or own_ids & authors
            is_certain_owner = set(clue.by_id) & clue.named_students
            if not is_certain_owner and len(authors - own_ids) >= (MIN_AUTHORS_OF_CLASS if is_plausible_owner else 2):
                directories.add(directory)
        return directories


def get_path_components(attempt: Attempt) -> tuple[str, ...]:
    return tuple((attempt.origin.path or attempt.path).split("/"))
