"""Brings source/, release/ and the gradebook up to date with the teacher's edits."""

import functools
import hashlib
import shutil
import sys
from pathlib import Path

from nbgrader.api import Notebook

from autograder.authoring.rubric import sync_rubrics
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.packages import get_package_directory
from autograder.storage.course import Course
from autograder.storage.formgrader_import import FormgraderImporter, import_formgrader_changes
from autograder.storage.gradebook_file import (
    ASSIGNMENT_KEY,
    is_gradebook_usable,
    load_sync_states,
    open_gradebook,
    quarantine_corrupt_gradebook,
    save_sync_states,
)
from autograder.storage.journal import Journal
from autograder.storage.migration import migrate_course


def sync_assignment(course: Course, name: str, force: bool = False) -> list[Path]:
    """Rebuilds the assignment if one of its inputs changed, or if `force` is set. The caller holds the lock.

    Returns the files that a rebuild left out of release/ because they hold solutions.
    """
    course.validate_assignment(name)
    sync_course(course)
    if not force and _is_built(course, name):
        return []
    # Imported only for a rebuild: nbconvert and jupytext take 0.4 s.
    from autograder.authoring.build import refresh_master
    from autograder.authoring.release import generate_release

    if name in course.list_lessons():
        refresh_master(course, name)
    course.get_build_hash_path(name).unlink(missing_ok=True)
    # Marks that were typed during the build are shares of the points that the gradebook still has.
    with (journal := Journal(course, name)).acquire_lock():
        import_formgrader_changes(journal)
        shutil.rmtree(course.get_masters_directory(name), ignore_errors=True)
        leaks = generate_release(course, name, register=True)
        sync_rubrics(journal)
        build_hash = compute_build_hash(course, name)
        with open_gradebook(course) as gradebook:
            state = load_sync_states(gradebook.db, name, ASSIGNMENT_KEY).get(ASSIGNMENT_KEY, {})
            save_sync_states(gradebook.db, name, {ASSIGNMENT_KEY: state | {"build": build_hash}})
            gradebook.db.commit()
    write_atomically(course.get_build_hash_path(name), build_hash)
    return leaks


def sync_course(course: Course) -> None:
    """Migrates the course, and journals whatever was typed in Formgrader for any assignment."""
    migrate_course(course)
    if corrupt_path := quarantine_corrupt_gradebook(course):
        message = _("The gradebook was corrupt and is kept as {path}. `xigua grade ID` rebuilds it from records/.")
        print(message.format(path=corrupt_path.name), file=sys.stderr)
    if is_gradebook_usable(course):
        with open_gradebook(course) as gradebook:
            for name in [assignment.name for assignment in gradebook.assignments]:
                FormgraderImporter(Journal(course, name), gradebook.db).import_changes()


def compute_build_hash(course: Course, name: str) -> str:
    inputs = [course.config_path, course.get_lesson_path(name), *course.list_exercise_files()]
    paths = [*sorted(course.get_source_directory(name).glob("*.ipynb")), *sorted(inputs)]
    contents = b"".join(path.name.encode() + path.read_bytes() for path in paths if path.exists())
    return hashlib.sha256(_hash_installed_code() + contents).hexdigest()


@functools.cache
def _hash_installed_code() -> bytes:
    """An upgrade can change the cases, the kit and the scores."""
    paths = (path for name in ("autograder", "helpers", "melon") for path in get_package_directory(name).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).digest()


def _is_built(course: Course, name: str) -> bool:
    hash_path, build_hash = course.get_build_hash_path(name), compute_build_hash(course, name)
    has_files = course.get_release_directory(name).exists() and hash_path.exists()
    if not has_files or hash_path.read_text() != build_hash or not is_gradebook_usable(course):
        return False
    with open_gradebook(course) as gradebook:  # it may have been deleted, or restored from a backup
        state = load_sync_states(gradebook.db, name, ASSIGNMENT_KEY).get(ASSIGNMENT_KEY, {})
        has_notebooks = gradebook.db.query(Notebook).filter(Notebook.assignment.has(name=name)).count() > 0
    return has_notebooks and state.get("build") == build_hash
