"""A command imports only the libraries that it uses, and the deferred ones still work."""

import contextlib
import sqlite3
import subprocess
import sys

from nbgrader.api import Gradebook

from autograder.commands.grade import grade_assignment
from support import LESSON, create_zip, submit_notebook, write_file

REBUILD_LIBRARIES = {"nbconvert", "jupytext", "jupyter_server", "setuptools"}


def run_python(directory, code):
    return subprocess.check_output([sys.executable, "-c", code], cwd=directory, text=True).splitlines()[-1]


def list_imported_modules(directory, *arguments):
    code = f"import sys; from autograder.cli import app; app({arguments!r}, standalone_mode=False); print(*sys.modules)"
    return set(run_python(directory, code).split())


def test_commands_skip_the_libraries_that_they_do_not_use(course, simulator, tmp_path):
    submit_notebook(course, "1", simulator.create_notebook({}))
    grade_assignment(course, LESSON)
    assert list_imported_modules(course.root, "grade", LESSON) & REBUILD_LIBRARIES == set()
    assert list_imported_modules(course.root, "export") & REBUILD_LIBRARIES == set()
    assert list_imported_modules(tmp_path, "init", "new") & {*REBUILD_LIBRARIES, "pandas", "sqlalchemy"} == set()


def test_a_scoring_cell_skips_them_too(course):
    code = f"import sys; from helpers.kernel import score; score({{}}, {LESSON!r}, 'entropy', 1); print(*sys.modules)"
    assert set(run_python(course.root, code).split()) & {*REBUILD_LIBRARIES, "lark"} == set()


def test_a_new_gradebook_has_the_schema_and_revision_that_nbgrader_gives_one(course, tmp_path):
    def describe_database(path):
        with contextlib.closing(sqlite3.connect(path)) as connection:
            tables = "SELECT sql FROM sqlite_master WHERE name NOT LIKE '%xigua%' AND name NOT LIKE '%alembic%'"
            return set(connection.execute(tables)), list(connection.execute("SELECT * FROM alembic_version"))

    Gradebook(f"sqlite:///{tmp_path / 'stock.db'}").close()
    assert describe_database(course.root / "gradebook.db") == describe_database(tmp_path / "stock.db")


def test_deferred_imports_happen_on_first_use(tmp_path):
    write_file(tmp_path / "in.zip", create_zip({"a.txt": "content"}))
    code = (
        "from autograder.startup import skip_unused_imports; skip_unused_imports()\n"
        "import nbgrader.utils; nbgrader.utils.unzip('in.zip', '.')\n"
        "print(nbgrader._jupyter_server_extension_points(), open('a.txt').read())"
    )
    assert run_python(tmp_path, code) == "[{'module': 'nbgrader'}] content"
