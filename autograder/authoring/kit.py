"""Copies the student kit into an assignment."""

import shutil
from pathlib import Path

from autograder.io.packages import get_package_directory


def copy_kit(directory: Path) -> None:
    """Beside the notebook, the kit reaches students by zip and by nbgrader's exchange alike."""
    shutil.rmtree(directory / "melon", ignore_errors=True)
    shutil.copytree(get_package_directory("melon"), directory / "melon", ignore=shutil.ignore_patterns("__pycache__"))
