"""Opens nbgrader's gradebook. It is derived data, which Formgrader reads and edits."""

import contextlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.api import Base, Comment, Grade, Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import (
    Column,
    Index,
    MetaData,
    NullPool,
    String,
    Table,
    Text,
    create_engine,
    delete,
    insert,
    inspect,
    make_url,
    select,
)

from autograder.storage.course import Course

# What we last wrote or imported, for each student. Whatever differs from it was typed in Formgrader.
SYNC_STATE = Table(
    "xigua_sync_v2",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("state", Text, nullable=False),
)
# The `student` of the row about the assignment itself.
ASSIGNMENT_KEY = ""
# nbgrader finds a notebook's rows by scanning the table, which makes a class quadratic.
INDEXES = [
    Index("xigua_grade_notebook", Grade.notebook_id),
    Index("xigua_comment_notebook", Comment.notebook_id),
]
SyncState = dict[str, Any]


def get_sqlite_path(course: Course) -> Path | None:
    """None if `db_url` names a database server."""
    url = make_url(course.nbgrader_directory.db_url)
    return course.root / url.database if url.get_backend_name() == "sqlite" and url.database else None


def is_gradebook_usable(course: Course, verify_pages: bool = False) -> bool:
    if (path := get_sqlite_path(course)) is None:
        return True
    if not path.exists():
        return False
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=60)) as connection:
            connection.execute("SELECT count(*) FROM grade")
            return not verify_pages or bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
            return False
        raise


def quarantine_corrupt_gradebook(course: Course) -> Path | None:
    """Renames a gradebook that cannot be read, and returns its new path."""
    path = get_sqlite_path(course)
    if path is None or not path.exists() or is_gradebook_usable(course, verify_pages=True):
        return None
    return path.replace(path.with_name(f"{path.name}.corrupt-{datetime.now():%Y%m%d-%H%M%S-%f}"))


def create_gradebook(course: Course) -> None:
    """Unless it exists. nbgrader would run the `alembic` command, which takes seconds and may not be on PATH."""
    engine = create_engine(course.nbgrader_directory.db_url, poolclass=NullPool)
    with engine.begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.runtime.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
            Base.metadata.create_all(connection)


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[Any]:
    create_gradebook(course)
    directory = course.nbgrader_directory
    with Gradebook(directory.db_url, directory.course_id or "default_course") as gradebook:
        SYNC_STATE.create(gradebook.engine, checkfirst=True)
        for index in INDEXES:
            index.create(gradebook.engine, checkfirst=True)
        yield gradebook


@contextlib.contextmanager
def watch_gradebook(course: Course) -> Iterator[Callable[[], bool]]:
    """Yields a function that tells whether anything has been committed since; always true for a database server."""
    if (path := get_sqlite_path(course)) is None:
        yield lambda: True
        return
    with contextlib.closing(sqlite3.connect(path, timeout=60)) as connection:
        initial_version = connection.execute("PRAGMA data_version").fetchall()
        yield lambda: connection.execute("PRAGMA data_version").fetchall() != initial_version


def load_sync_states(session: Any, assignment: str, student_id: str | None = None) -> dict[str, SyncState]:
    query = select(SYNC_STATE.c.student, SYNC_STATE.c.state).filter_by(assignment=assignment)
    rows = session.execute(query if student_id is None else query.filter_by(student=student_id))
    return {key: json.loads(state) for key, state in rows}


def save_sync_states(session: Any, assignment: str, states: Mapping[str, SyncState]) -> None:
    for key, state in states.items():
        session.execute(delete(SYNC_STATE).filter_by(assignment=assignment, student=key))
        if state:
            session.execute(insert(SYNC_STATE), {"assignment": assignment, "student": key, "state": json.dumps(state)})
