"""Locates our installed packages."""

import importlib.util
from pathlib import Path


def get_package_directory(name: str) -> Path:
    """Does not import the package: importing `melon` imports pandas."""
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent
