"""The class list, with lookup by id and by name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from autograder.collection.names import TOKEN, is_delimited
from autograder.io.spreadsheets import normalize_student_id, normalize_text


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    canvas_id: str = ""
    # 班级
    class_name: str = ""


def normalize_name(name: str) -> str:
    return re.sub(r"[\W_]", "", normalize_text(name).casefold())


class Roster:
    def __init__(self, students: Iterable[Student] = ()) -> None:
        self._by_id = {normalize_student_id(student.id): student for student in students}
        self.by_canvas_id = {student.canvas_id: student for student in self if student.canvas_id}
        self._by_name = defaultdict(list)
        for student in self:
            words = normalize_text(student.name).replace(",", " ").split()
            # Platforms put the family name first or last.
            for key in {
                normalize_name(student.name),
                normalize_name("".join(words[-1:] + words[:-1])),
                normalize_name("".join(words[1:] + words[:1])),
            } - {""}:
                self._by_name[key].append(student)
        self._name_prefixes = {key[:length] for key in self._by_name for length in range(1, len(key) + 1)}

    def __iter__(self) -> Iterator[Student]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def find_by_id(self, student_id: str) -> Student | None:
        return self._by_id.get(normalize_student_id(student_id))

    def find_by_name(self, name: str) -> list[Student]:
        return self._by_name.get(normalize_name(name), [])

    def find_names_in(self, text: str) -> tuple[list[list[Student]], list[Student]]:
        """The namesakes for each name that is whole in `text`, and the students whose name is only part of a word."""
        text = normalize_text(text).casefold()
        tokens = list(TOKEN.finditer(text))
        whole_matches, partial_matches, start = [], [], 0
        while start < len(tokens):
            key, longest = "", None
            for end in range(start, len(tokens)):
                if (key := key + tokens[end][0]) not in self._name_prefixes:
                    break
                if key in self._by_name and len(key) > 1:
                    longest = (end, self._by_name[key])
            if longest:
                end, students = longest
                if is_delimited(text, tokens[start].start(), tokens[end].end()):
                    whole_matches.append(students)
                    start = end
                else:
                    partial_matches += students
            start += 1
        return whole_matches, partial_matches
