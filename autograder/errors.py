"""The errors that users can correct."""

from enum import StrEnum


class XiguaError(Exception):
    """An error in the user's input or environment. The CLI prints the message without a traceback."""


class InputErrorKind(StrEnum):
    """Why a submitted file cannot be graded. The values are stored in the ledger of attempts."""

    NONE = ""
    # Truncated or damaged, so the original may hold the student's answers.
    CORRUPT = "corrupt"
    # Not read, because of its format or a limit, so it may hold the student's answers.
    UNSUPPORTED = "unsupported"
    # A notebook of another assignment of the course.
    OTHER_ASSIGNMENT = "other_assignment"
    # A notebook that has nothing in common with the course.
    UNRELATED = "unrelated"
    # A Python file that defines a function of this assignment.
    SCRIPT = "script"
    # A document, picture or export, which may hold a written answer.
    DOCUMENT = "document"
    # Any other file.
    MISCELLANEOUS = "miscellaneous"
