"""Walks a directory or archive, and the archives inside it, and sorts the files by type."""

import contextlib
import io
import math
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder import limits
from autograder.collection.archives import (
    ArchiveLimitError,
    Budget,
    Member,
    describe_file,
    list_archive,
    list_directory,
)
from autograder.collection.file_types import (
    ARCHIVE_SUFFIXES,
    REQUEST_NOTEBOOK,
    describe_file_type,
    get_suffix,
    is_system_file,
)
from autograder.errors import InputErrorKind, XiguaError
from autograder.i18n import _

HANDOUT_FILES = ("requirements.txt", "使用说明.html", ".checks.json")
HANDOUT_OUTCOME = "忽略：下发作业时自带的文件"


@dataclass
class InputFile:
    """A possible notebook, unless it has an `error_kind` or is irrelevant (`ignored_outcome`)."""

    path: str
    modified: str
    data: bytes | None = None
    error_kind: InputErrorKind = InputErrorKind.NONE
    error_message: str = ""
    ignored_outcome: str = ""


@contextlib.contextmanager
def open_inbox(inbox: Path) -> Iterator[Iterator[InputFile]]:
    """Raises `XiguaError` for a bad inbox on entry, before any file is yielded."""
    with contextlib.ExitStack() as cleanup:
        prefix = ""
        if inbox.is_dir():
            members = list_directory(inbox)
        elif not inbox.is_file():
            raise XiguaError(_("There is no file or directory {inbox}.").format(inbox=inbox))
        elif ".ipynb" in inbox.name.lower():
            members = [describe_file(inbox, inbox.name)]
        else:
            members = _list_inbox_archive(inbox, cleanup)
            # One student's own archive is known by its name; a class's name means nothing.
            if sum(".ipynb" in member.name and not is_system_file(member.name) for member in members) == 1:
                prefix = f"{inbox.name}/"
        yield _walk_members(members, prefix, 1, None)


def _list_inbox_archive(inbox: Path, cleanup: contextlib.ExitStack) -> list[Member]:
    file = cleanup.enter_context(inbox.open("rb"))
    try:
        return list_archive(file, Budget(math.inf, limits.ARCHIVE_ENTRIES))
    except ArchiveLimitError:
        message = _("{name} has over {limit:,} entries.")
    except Exception:  # each library has its own
        message = _("{name} is not a whole zip or tar archive. Download it again, or unpack it to a directory.")
    raise XiguaError(message.format(name=inbox.name, limit=limits.ARCHIVE_ENTRIES))


def _walk_members(members: Iterable[Member], prefix: str, depth: int, budget: Budget | None) -> Iterator[InputFile]:
    for member in members:
        path = prefix + member.name
        if member.is_link:
            yield InputFile(path, member.modified, ignored_outcome="忽略：指向别处的链接")
        elif is_system_file(path):
            yield InputFile(path, member.modified, ignored_outcome="忽略：系统或编辑器生成的文件")
        elif _is_kit_file(path):
            yield InputFile(path, member.modified, ignored_outcome=HANDOUT_OUTCOME)
        else:
            yield from _read_member(member, path, depth, budget)


def _is_kit_file(path: str) -> bool:
    is_in_kit = "melon" in path.lower().split("/")[:-1] and get_suffix(path) in (".py", ".csv", ".json")
    return is_in_kit or path.endswith(HANDOUT_FILES)


def _read_member(member: Member, path: str, depth: int, budget: Budget | None) -> Iterator[InputFile]:
    name = path.rpartition("/")[2].lower()
    is_archive = name.endswith(ARCHIVE_SUFFIXES)
    limit = limits.INNER_ARCHIVE_BYTES if is_archive else limits.NOTEBOOK_BYTES
    kind, data = InputErrorKind.UNSUPPORTED, None
    try:
        if member.error_message:
            message = member.error_message
        elif member.size > limit:
            message = f"文件超过 {limit // limits.MB} MB，请学生清除输出后只交 .ipynb"
            if not is_archive and ".ipynb" not in name:
                kind, message = describe_file_type(name)
        else:
            data = member.read()
            if not is_archive and not (data.startswith(b"PK") and get_suffix(name) in ("", ".ipynb", ".rar", ".7z")):
                yield _classify_file(path, member.modified, data)
                return
            if depth >= limits.ARCHIVE_DEPTH:
                message = f"压缩包嵌套超过 {limits.ARCHIVE_DEPTH} 层，{REQUEST_NOTEBOOK}"
            elif (yield from _walk_inner_archive(path, data, depth, budget or Budget())):
                return
            else:
                kind, message = InputErrorKind.MISCELLANEOUS, f"压缩包里没有 notebook，{REQUEST_NOTEBOOK}"
    except ArchiveLimitError:
        message = (
            f"解压后超过 {limits.INNER_ARCHIVE_BYTES // limits.MB} MB 或 {limits.INNER_ARCHIVE_ENTRIES:,} 个文件，"
            "请学生只交 .ipynb"
        )
    except Exception as error:  # the archive libraries raise many kinds
        kind, message = InputErrorKind.CORRUPT, f"文件已损坏（{type(error).__name__}），请学生重交"
    yield InputFile(path, member.modified, data, kind, message)


def _walk_inner_archive(path: str, data: bytes, depth: int, budget: Budget) -> Generator[InputFile, None, bool]:
    """Returns whether the archive has a file that is not ignored."""
    has_relevant_file = False
    for input_file in _walk_members(list_archive(io.BytesIO(data), budget), f"{path}/", depth + 1, budget):
        has_relevant_file = has_relevant_file or not input_file.ignored_outcome
        yield input_file
    return has_relevant_file


def _classify_file(path: str, modified: str, data: bytes) -> InputFile:
    name = path.rpartition("/")[2].lower()
    start = data[:2000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith(b"{") and (b'"cells"' in start or b'"nbformat"' in start or ".ipynb" in name):
        return InputFile(path, modified, data)
    if not name.endswith(".ipynb"):
        return InputFile(path, modified, data, *describe_file_type(name))
    if start.startswith((b"%PDF", b"<")):
        return InputFile(path, modified, data, InputErrorKind.UNSUPPORTED, describe_file_type("export.pdf")[1])
    return InputFile(path, modified, data)
