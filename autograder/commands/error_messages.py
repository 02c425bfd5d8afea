"""The message that a front end shows for an exception that the user can correct."""

import errno

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.file_names import exceeds_path_limit
from helpers.errors import ExerciseError


def describe_error(error: BaseException) -> str | None:
    """None if `error` is a bug."""
    from sqlalchemy.exc import OperationalError

    if isinstance(error, XiguaError | ExerciseError):
        return str(error)
    if isinstance(error, OperationalError):
        return _("cannot access the gradebook: {error}. No data was lost.").format(error=error.orig)
    if not isinstance(error, OSError):
        return None
    hints: dict[int | None, str] = {
        errno.ENOSPC: _("Free some disk space"),
        errno.EACCES: _("Close the file if it is open in Excel, or correct its permissions"),
    }
    if exceeds_path_limit(error.filename2 or error.filename):  # Windows reports such a path as not found
        hints[errno.ENOENT] = _("The path is too long for Windows. Move the course to a short one, such as D:\\course")
    message = _("{error}\n{hint}, then run this command again. No data was lost.")
    return message.format(error=error, hint=hints.get(error.errno, _("Correct the cause")))
