"""`xigua release`: the zip that students get."""

import sys
import zipfile
from pathlib import Path

from autograder.authoring.precompile import precompile_cases
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import open_atomic_path
from autograder.storage.assignment import Assignment, load_assignment
from autograder.storage.course import Course

REQUIREMENTS = ["jupyterlab>=4", "numpy>=1.24", "pandas>=2", "matplotlib>=3.7"]
# Where there is no wheel, pip would need a C compiler and fail; trees then show as text.
GRAPHVIZ = ["--only-binary pygraphviz", 'pygraphviz>=2; platform_machine in "x86_64 AMD64 arm64 aarch64"']


def release_assignment(course: Course, name: str) -> Path:
    with course.acquire_lock(), precompile_cases(course, name):
        # Imported while the other process compiles.
        from autograder.io.markup import TEMPLATES
        from autograder.storage.cases import compile_full_specs

        assignment, handout_path = _build_assignment(course, name), course.get_handout_path(name)
        files = _list_handout_files(assignment)
        for master in (master for master in assignment.masters if master.exercises):
            files["使用说明.html"] = TEMPLATES.get_template("guide.html").render(title=f"{name} 使用说明", lesson=name)
            # Drawing the hidden cases now finds a faulty exercise before students have it.
            compile_full_specs(course, master.exercises.values())
        _write_handout(handout_path, files)
        for notice in list_release_notices(course, name):
            print(notice, file=sys.stderr)
    return handout_path


def list_release_notices(course: Course, name: str) -> list[str]:
    from autograder.authoring.exposed_solutions import describe_exposed_solutions

    return describe_exposed_solutions(load_assignment(course, name))


def release_solutions(course: Course, name: str) -> Path:
    """The handout with its notebooks solved. It unpacks into its own directory, so it overwrites no student's work."""
    from autograder.authoring.solutions import build_solved_notebook

    with course.acquire_lock():
        assignment, solutions_path = _build_assignment(course, name), course.get_solutions_path(name)
        files = _list_handout_files(assignment)
        for master in assignment.masters:
            files[f"{master.name}.ipynb"] = build_solved_notebook(course, name, master.name)
        _write_handout(solutions_path, files)
    return solutions_path


def list_handout_contents(handout_path: Path) -> list[str]:
    """The files that students get, with the kit as one entry."""
    with zipfile.ZipFile(handout_path) as archive:
        names = [name.partition("/")[2] for name in archive.namelist()]
    return list(dict.fromkeys("melon/" if name.startswith("melon/") else name for name in names))


def _build_assignment(course: Course, name: str) -> Assignment:
    from autograder.authoring.sync import sync_assignment

    if leaks := sync_assignment(course, name, force=True):
        message = _(
            "{files} in {directory} would give students the solutions. Move it elsewhere; if it holds none, rename it."
        )
        files = ", ".join(path.as_posix() for path in leaks)
        raise XiguaError(message.format(files=files, directory=course.get_source_directory(name)))
    return load_assignment(course, name)


def _list_handout_files(assignment: Assignment) -> dict[str, Path | str]:
    """Relative name -> the file, or its text."""
    directory = assignment.course.get_release_directory(assignment.name)
    files: dict[str, Path | str] = {
        path.relative_to(directory).as_posix(): path
        for path in sorted(directory.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    for master in (master for master in assignment.masters if master.exercises):
        packages = [*REQUIREMENTS, *master.notebook["metadata"]["xigua"]["packages"], *GRAPHVIZ]
        files["requirements.txt"] = "\n".join(packages) + "\n"
    return files


def _write_handout(path: Path, files: dict[str, Path | str]) -> None:
    with (
        open_atomic_path(path) as temporary_path,
        zipfile.ZipFile(temporary_path, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, content in files.items():
            if isinstance(content, Path):
                archive.write(content, f"{path.stem}/{name}")
            else:
                archive.writestr(f"{path.stem}/{name}", content)
