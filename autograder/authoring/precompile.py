"""Compiles a lesson's hidden cases in another process, while this one imports nbgrader and builds the release."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from autograder.notebooks.cells import get_exercise_references, read_notebook
from autograder.storage.course import Course
from autograder.storage.seed import load_or_create_seed


@contextlib.contextmanager
def precompile_cases(course: Course, name: str) -> Iterator[None]:
    """Only fills the cache. The caller compiles what is still missing, and so reports any error."""
    references = []
    with contextlib.suppress(OSError, ValueError, KeyError):  # no master yet, or one that the build will report
        cells = read_notebook(course.get_lesson_notebook_path(name))["cells"]
        exercises = get_exercise_references(cells).items()
        references = [ref for exercise, ref in exercises if not any(course.cases_directory.glob(f"{exercise}-*.json"))]
    if not references:
        yield
        return
    load_or_create_seed(course)
    # The last exercises are the slowest, and the caller starts from the first.
    command = [sys.executable, "-P", "-m", __name__, str(course.root), *reversed(references)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def main() -> None:
    from autograder.startup import configure_process

    configure_process()
    from autograder.storage.cases import compile_full_specs

    compile_full_specs(Course(Path(sys.argv[1])), sys.argv[2:])


if __name__ == "__main__":
    main()
