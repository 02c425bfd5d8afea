"""Collects without grading, which is fast enough for one course directory per test."""

import csv
import io
import itertools
import shutil

import pytest

from autograder.collection.collect import collect_submissions
from autograder.collection.roster import Roster, Student
from autograder.io.text import decode_text, encode_csv
from autograder.storage.assignment import load_assignment
from autograder.storage.course import Course
from support import LESSON, create_zip, read_csv, write_file


class Collector:
    def __init__(self, course, simulator, directory):
        self.course, self.simulator, self.directory = course, simulator, directory
        self.assignment = load_assignment(course, LESSON)
        self.roster, self.files = Roster(), []
        self._counter = itertools.count(1)

    def set_roster(self, *entries):
        """Each entry is "ID NAME"."""
        self.roster = Roster(Student(*entry.split(" ", 1)) for entry in entries)

    def create_notebook(self, student_id="", name="", code=None):
        """Each call returns different answers, unless `code` is given."""
        answer = f"{code or f'version = {next(self._counter)}'}\ndef entropy(y): return 0"
        return self.simulator.create_notebook({"entropy": answer}, student_id, name)

    def collect(self, inbox=None, **options):
        """`inbox` is a path, or the content of a zip. Returns the submissions for which a file was submitted."""
        if isinstance(inbox, dict | bytes):
            content = create_zip(inbox) if isinstance(inbox, dict) else inbox
            inbox = write_file(self.directory / "inbox.zip", content)
        collection = collect_submissions(self.assignment, inbox, self.roster, **options)
        self.files = collection.files
        return {key: s for key, s in collection.submissions.items() if s.chosen or s.error_message}

    def read_decisions(self):
        return read_csv(self.course.identities_path)

    def write_decisions(self, *rows):
        """Each row is (label, student id) or (label, student id, chosen)."""
        rows = [(label, student_id, "", *rest) for label, student_id, *rest in rows]
        write_file(self.course.identities_path, encode_csv([("hand_in", "student_id", "why", "chosen"), *rows]))

    def save_as_excel(self, encoding):
        """Imitates opening and saving identities.csv: digits become numbers, and the encoding loses characters."""

        def convert(cell):
            return cell if not cell.isdigit() else f"{int(cell):.5E}" if int(cell) >= 1e11 else str(int(cell))

        rows = csv.reader(io.StringIO(decode_text(self.course.identities_path.read_bytes())))
        csv.writer(output := io.StringIO()).writerows([convert(cell) for cell in row] for row in rows)
        write_file(self.course.identities_path, output.getvalue().encode(encoding, "replace"))


@pytest.fixture
def collector(released, simulator, tmp_path):
    root = tmp_path / "course"
    shutil.copytree(released.root, root, ignore=shutil.ignore_patterns("melon", "handouts", "cases", "*.db"))
    return Collector(Course(root), simulator, tmp_path)
