"""Finds the student's own modules and data files that belong with a notebook."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder import limits
from autograder.errors import InputErrorKind
from autograder.io.text import decode_text
from autograder.notebooks.submitted_notebook import read_submitted_notebook
from autograder.storage.attempts import Attempt, AttemptStore

IMPORT = re.compile(r"\b(?:from|import)[ \t]+([^\n#;]+)")
STRING_LITERAL = re.compile(r""""([^"\n]+)"|'([^'\n]+)'""")
UNSAFE_PATH = re.compile(r"(?:^|/)\.{0,2}(?:/|$)|[\x00-\x1f:]|[^/]{81}|.{400}")
# A directory with more notebooks than this is taken for a class's.
MAX_OWN_NOTEBOOKS = 10

Directory = tuple[str, ...]


def attach_companions(files: list[Attempt], store: AttemptStore) -> set[Attempt]:
    """Sets `companions` on the notebooks among one inbox's `files`. Returns the files that a notebook refers to."""
    notebooks: dict[Directory, list[Attempt]] = defaultdict(list)
    # Directory -> name of an entry in it -> the files in or under that entry.
    entries: dict[Directory, dict[str, list[Attempt]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        parts = _get_parts(file)
        for index in range(1, len(parts)):
            if file.notebook:
                notebooks[parts[:index]].append(file)
            elif not file.path.lower().endswith(".ipynb"):
                entries[parts[:index]][parts[index]].append(file)
    referenced_files: set[Attempt] = set()
    for attempt in files:
        directory = _get_parts(attempt)[:-1]
        if not attempt.answer_digest or directory not in entries:
            continue
        siblings = notebooks[directory]
        is_private = len(siblings) == 1 or (
            len(directory) > 1
            and len(siblings) <= MAX_OWN_NOTEBOOKS
            and len({sibling.declared_id for sibling in siblings}) == 1
        )
        # In a class's directory, a subdirectory with a notebook is another student's.
        referenced = [
            file
            for name in _find_referenced_entries(attempt, entries[directory], store)
            if is_private or (*directory, name) not in notebooks
            for file in entries[directory][name]
        ]
        # Code can compute a file's name, so the student's own directory is included as a whole.
        unreferenced = [
            file
            for entry in (entries[directory].values() if is_private else ())
            for file in entry
            if file.error_kind is InputErrorKind.MISCELLANEOUS
        ]
        _add_companions(attempt, referenced, unreferenced, store)
        referenced_files.update(referenced)
    return referenced_files


def _get_parts(file: Attempt) -> Directory:
    """Platforms that download into one flat directory are given a directory for each upload."""
    return f"{file.origin.account} {file.origin.submitted_at}", *(file.origin.path or file.path).split("/")


def _find_referenced_entries(attempt: Attempt, entries: dict[str, list[Attempt]], store: AttemptStore) -> list[str]:
    cells = read_submitted_notebook(store.get_path(attempt.file_name).read_bytes()).cells
    sources = [cell.source for cell in cells if cell.kind == "code"]
    found: dict[str, None] = {}
    while sources:
        for name in sorted(entries.keys() & set(_extract_file_names(sources.pop())) - found.keys()):
            found[name] = None
            modules = [file for file in entries[name] if file.file_name.endswith(".py")][: limits.COMPANION_FILES]
            sources += [decode_text(data) for file in modules if (data := store.get_path(file.file_name).read_bytes())]
    return list(found)


def _extract_file_names(source: str) -> Iterable[str]:
    for statement in IMPORT.findall(source):
        for word in re.findall(r"\w+", statement):
            yield from (word, f"{word}.py")
    yield from re.findall(r"%run[ \t]+(\S+)", source)
    for literals in STRING_LITERAL.findall(source):
        for name in re.split(r"[/\\]", "".join(literals)):
            yield from (name, f"{name}.py")


def _add_companions(
    attempt: Attempt, referenced: list[Attempt], unreferenced: list[Attempt], store: AttemptStore
) -> None:
    depth, remaining_bytes = len(_get_parts(attempt)) - 1, limits.COMPANION_BYTES
    is_referenced = dict.fromkeys(referenced + unreferenced, False) | dict.fromkeys(referenced, True)
    parents: set[str] = set()
    for file in sorted(is_referenced, key=lambda file: (not is_referenced[file], not file.path.endswith(".py"))):
        name = "/".join(_get_parts(file)[depth:])
        own_parents = set(map(str, PurePosixPath(name).parents))
        # An archive can use one name for both a file and a directory.
        if UNSAFE_PATH.search(name) or name in parents or not own_parents.isdisjoint(attempt.companions):
            continue
        size = store.get_path(file.file_name).stat().st_size if file.file_name else remaining_bytes + 1
        if size <= remaining_bytes and len(attempt.companions) < limits.COMPANION_FILES:
            attempt.companions[name] = file.file_name
            remaining_bytes -= size
            parents |= own_parents
        elif is_referenced[file]:
            attempt.omitted_companions.append(name)
