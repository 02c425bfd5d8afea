"""The secret from which a course's hidden cases are drawn."""

import secrets

from autograder.io.atomic import write_atomically
from autograder.storage.course import Course
from autograder.storage.migration import migrate_seed


def load_or_create_seed(course: Course) -> str:
    migrate_seed(course)  # stock nbgrader's kernel comes here without a command of ours
    if not course.seed_path.exists():
        write_atomically(course.seed_path, secrets.token_hex(16))
    return course.seed_path.read_text(encoding="ascii")
