"""Lists the members of a directory, zip or tar archive, without unpacking anything on disk."""

import bz2
import contextlib
import functools
import gzip
import lzma
import os
import re
import tarfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Any, Self

from autograder import limits

UTF8_NAMES, ENCRYPTED = 0x800, 0x1
DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
ACCENTED_WORD = re.compile(r"[A-Za-z][\u00c0-\u024f\u0300-\u036f]+|[\u00c0-\u024f]+[A-Za-z]")


class ArchiveLimitError(Exception):
    """The archive exceeds its `Budget`."""


@dataclass
class Member:
    name: str
    modified: str
    size: int
    read: Callable[[], bytes]
    # Why `read` must not be called.
    error_message: str = ""
    is_link: bool = False


@dataclass
class Budget:
    """Shared by an archive and everything nested in it."""

    size: float = limits.INNER_ARCHIVE_BYTES
    entry_count: int = limits.INNER_ARCHIVE_ENTRIES

    def charge(self, size: int, entry_count: int = 1) -> None:
        self.size -= size
        self.entry_count -= entry_count
        if self.size < 0 or self.entry_count < 0:
            raise ArchiveLimitError


class _BoundedTarInfo(tarfile.TarInfo):
    """tarfile reads an extended header into memory whole, before it yields the member."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        entry = super().frombuf(buf, encoding, errors)
        if not entry.isfile() and entry.size > limits.MB:
            raise ValueError(f"extended header of {entry.size} bytes")
        return entry


def list_directory(directory: Path) -> list[Member]:
    members, root = [], directory.resolve()

    def visit(parent: Path, prefix: str) -> None:
        paths = sorted(parent.iterdir())
        for path, name in zip(paths, decode_names([os.fsencode(path.name) for path in paths]), strict=True):
            if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(root)):
                members.append(Member(prefix + name, "", 0, bytes, is_link=True))
            elif path.is_dir():
                visit(path, f"{prefix}{name}/")
            elif path.is_file():
                members.append(describe_file(path, prefix + name))

    visit(directory, "")
    return members


def describe_file(path: Path, name: str) -> Member:
    status = path.stat()
    return Member(name, _format_time(status.st_mtime), status.st_size, path.read_bytes)


def list_archive(file: IO[bytes], budget: Budget) -> list[Member]:
    """The members can be read while `file` is open. A damaged archive raises whatever its library raises."""
    signature = file.read(6)
    file.seek(0)
    decompress = next((function for prefix, function in DECOMPRESSORS.items() if signature.startswith(prefix)), None)
    is_tar = decompress or file.read(262).endswith(b"ustar")
    file.seek(0)
    members = _list_tar(decompress(file) if decompress else file, budget) if is_tar else _list_zip(file, budget)
    for member in members:
        member.name = member.name.replace("\\", "/")
    return [member for member in members if not member.name.endswith("/")]


def decode_names(names: list[bytes]) -> list[str]:
    """Chooses one encoding for all `names`, because a short name is often valid in several."""
    joined = b"\0".join(names)
    if joined.isascii():
        return [name.decode() for name in names]
    as_utf8, as_gbk = _try_decode(joined, "utf-8"), _try_decode(joined, "gb18030")
    # Read as UTF-8, GBK text becomes two-byte characters of unrelated scripts.
    if as_utf8 and (not _try_decode(joined, "gb2312") or _is_plausible_text(as_utf8)):
        return as_utf8.split("\0")
    if as_gbk:
        return as_gbk.split("\0")
    # Several programs have added to the archive.
    return [decode_names([name])[0] for name in names] if len(names) > 1 else [joined.decode("cp437")]


def _try_decode(data: bytes, encoding: str) -> str:
    with contextlib.suppress(UnicodeDecodeError):
        return data.decode(encoding)
    return ""


def _is_plausible_text(text: str) -> bool:
    return not re.search(r"[\u0080-\u00b6\u00b8-\u07ff]", ACCENTED_WORD.sub("", text))


def _list_zip(file: IO[bytes], budget: Budget) -> list[Member]:
    archive = zipfile.ZipFile(file)
    entries = archive.infolist()
    budget.charge(sum(entry.file_size for entry in entries), len(entries))
    # zipfile decodes these as cp437. Python 3.12 and later replace `filename` if an extra field has it in Unicode.
    legacy_entries = [
        entry
        for entry in entries
        if not entry.flag_bits & UTF8_NAMES and entry.filename == entry.orig_filename.replace(os.sep, "/")
    ]
    decoded = decode_names([entry.orig_filename.encode("cp437") for entry in legacy_entries])
    names = dict(zip(legacy_entries, decoded, strict=True))
    members = []
    for entry in entries:
        modified = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*entry.date_time)
        read = functools.partial(_read_member, archive.open, entry, entry.file_size)
        members.append(member := Member(names.get(entry, entry.filename), modified, entry.file_size, read))
        if entry.flag_bits & ENCRYPTED:
            member.error_message = "压缩包有密码，请学生直接交 .ipynb"
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            member.error_message = "不支持这种压缩算法，请先解压再评，或请学生直接交 .ipynb"
    return members


def _list_tar(file: IO[bytes], budget: Budget) -> list[Member]:
    archive = tarfile.TarFile(fileobj=file, tarinfo=_BoundedTarInfo, encoding="utf-8", errors="surrogateescape")
    entries = []
    for entry in archive:
        budget.charge(entry.size)  # before the next iteration decompresses the content
        if not entry.isdir():
            entries.append(entry)
    names = decode_names([entry.name.removeprefix("./").encode("utf-8", "surrogateescape") for entry in entries])
    return [
        Member(
            name,
            _format_time(entry.mtime),
            entry.size,
            functools.partial(_read_member, archive.extractfile, entry, entry.size),
            is_link=not entry.isfile(),
        )
        for entry, name in zip(entries, names, strict=True)
    ]


def _read_member(open_member: Callable[[Any], Any], entry: object, size: int) -> bytes:
    with open_member(entry) as member:
        data: bytes = member.read(size + 1)  # never more than it declared
        return data


def _format_time(seconds: float) -> str:
    try:
        return datetime.fromtimestamp(seconds).isoformat(timespec="seconds")
    except (OverflowError, OSError, ValueError):
        return ""
