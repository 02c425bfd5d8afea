"""What a student id is, whatever its source."""

import re
import sys

from autograder.i18n import _
from autograder.io.file_names import is_valid_on_windows
from autograder.io.spreadsheets import normalize_text, remove_number_format

# An id becomes a directory name.
STUDENT_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@+-]{0,63}")
ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+?\d+", re.IGNORECASE)


class InvalidStudentIdError(ValueError):
    """The message names the cause."""


def parse_student_id(text: str) -> str:
    student_id = remove_number_format(normalize_text(text))
    if ROUNDED_ID.fullmatch(student_id):
        raise InvalidStudentIdError(_("Excel has rounded the id to {student_id}").format(student_id=student_id))
    if not STUDENT_ID.fullmatch(student_id) or (sys.platform == "win32" and not is_valid_on_windows(student_id)):
        raise InvalidStudentIdError(_("{student_id!r} is not a usable student id").format(student_id=student_id))
    return student_id
