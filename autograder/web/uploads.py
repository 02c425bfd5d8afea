"""Receives one file, streamed to disk. A form then refers to it by the id that it is given."""

import secrets
import shutil
import time
from pathlib import Path
from typing import IO

from tornado.web import HTTPError, stream_request_body

from autograder import limits
from autograder.errors import XiguaError
from autograder.io.file_names import DEVICE_NAME, INVALID_CHARACTERS
from autograder.web.pages import PageHandler

LIMITS_BY_KIND = {"inbox": limits.UPLOAD_BYTES, "sheet": limits.SHEET_BYTES}
RETENTION_SECONDS = 24 * 3600
MAX_STEM_BYTES = 180


@stream_request_body
class UploadHandler(PageHandler):
    """PUT /xigua/uploads/KIND?name=FILE_NAME, with the content as the body."""

    _file: IO[bytes] | None = None
    _write_error: OSError | None = None

    def set_default_headers(self) -> None:
        super().set_default_headers()
        # Tornado closes the connection if a request is refused before its body is read.
        self.set_header("Connection", "close")

    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        limit, size = LIMITS_BY_KIND.get(self.path_args[0]), self.request.headers.get("Content-Length", "")
        if limit is None or self.request.method != "PUT" or not size.isdecimal():
            raise HTTPError(404 if limit is None else 405 if self.request.method != "PUT" else 411)
        name = _sanitize_file_name(self.get_query_argument("name"))
        if int(size) > limit:
            raise XiguaError(f"{name} 超过了 {limit // limits.MB} MB 的上限，没有上传。")
        if not int(size):
            raise XiguaError(f"{name} 是空文件。")
        self.request.connection.set_max_body_size(limit)  # type: ignore[union-attr]
        _delete_expired_uploads(self.course.uploads_directory)
        self._path = self.course.uploads_directory / secrets.token_hex(16) / name
        self._path.parent.mkdir(parents=True)
        self._file = self._path.open("wb")

    def data_received(self, chunk: bytes) -> None:
        try:
            if self._file and not self._write_error:
                self._file.write(chunk)
                self._file.flush()
        except OSError as error:  # raised from `put`, since a browser reads no response before it has sent everything
            self._write_error = error

    def put(self, kind: str) -> None:
        if self._write_error:
            raise self._write_error
        assert self._file is not None
        self._file.close()
        self._file = None
        self.finish({"id": self._path.parent.name})

    def on_finish(self) -> None:
        """Deletes a file that did not arrive whole."""
        if file := self._file:
            self._file = None
            try:
                file.close()
            finally:
                shutil.rmtree(self._path.parent, ignore_errors=True)

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self.on_finish()


def _sanitize_file_name(name: str) -> str:
    """Keeps as much as a file system allows, because the name may say whose work it is."""
    path = Path(INVALID_CHARACTERS.sub("_", name).strip(". ") or "upload")
    if DEVICE_NAME.fullmatch(path.name):
        path = Path(f"_{path}")
    return path.stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore") + path.suffix[:16]


def _delete_expired_uploads(directory: Path) -> None:
    for path in directory.glob("*"):
        if path.stat().st_mtime < time.time() - RETENTION_SECONDS:
            shutil.rmtree(path, ignore_errors=True)
