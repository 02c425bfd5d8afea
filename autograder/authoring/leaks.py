"""Finds files in source/ID/ that would give students the solutions, such as an export of the master."""

import html
import io
import re
import zipfile
from pathlib import Path

from autograder import limits
from autograder.io.text import decode_text
from autograder.notebooks.cells import get_nbgrader_metadata, read_notebook

MARKERS = ("BEGINSOLUTION", "BEGINHIDDENTESTS", "BEGINMARKSCHEME")
# Their text cannot be searched, so one that is named after a master is assumed to be its export.
OPAQUE_EXPORT_SUFFIXES = (".pdf",)
# A shorter solution, such as `return x`, occurs in any file.
MIN_SOLUTION_LENGTH = 30


def find_leaking_files(source_directory: Path, release_directory: Path) -> list[Path]:
    """Paths relative to both directories. The masters themselves are released without their solutions."""
    master_paths = sorted(source_directory.glob("*.ipynb"))
    secrets = {*MARKERS}
    for path in master_paths:
        released_path = release_directory / path.name
        released_cells = read_notebook(released_path)["cells"] if released_path.exists() else []
        released_text = _normalize("".join(cell["source"] for cell in released_cells))
        solutions = (c["source"] for c in read_notebook(path)["cells"] if get_nbgrader_metadata(c).get("solution"))
        secrets |= {
            text
            for text in map(_normalize, solutions)
            if len(text) >= MIN_SOLUTION_LENGTH and text not in released_text
        }
    leaks = []
    for path in sorted(release_directory.rglob("*")):
        relative_path = path.relative_to(release_directory)
        if not path.is_file() or source_directory / relative_path in master_paths:
            continue
        is_export = path.suffix.lower() in OPAQUE_EXPORT_SUFFIXES and any(path.stem == m.stem for m in master_paths)
        if is_export or (path.stat().st_size <= limits.NOTEBOOK_BYTES and _contains_any(path.read_bytes(), secrets)):
            leaks.append(relative_path)
    return leaks


def _contains_any(data: bytes, secrets: set[str]) -> bool:
    if zipfile.is_zipfile(io.BytesIO(data)):  # .docx too
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = (e for e in archive.infolist() if e.file_size <= limits.NOTEBOOK_BYTES and not e.flag_bits & 1)
            return any(_contains_any(archive.read(entry), secrets) for entry in entries)
    text = decode_text(data) if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data.decode(errors="ignore")
    variants = (_normalize(text), _normalize(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", text))))
    return any(secret in variant for secret in secrets for variant in variants)


def _normalize(text: str) -> str:
    """Without the layout that exporters change: whitespace, and JSON's quoting of lines."""
    for separator in ("\\n", '"', ",", "\\"):  # several times as fast as a regular expression
        text = text.replace(separator, "")
    return "".join(text.split())
