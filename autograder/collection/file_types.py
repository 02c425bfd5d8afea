"""Tells from a file's name why it cannot be graded, and what to ask the student for."""

from pathlib import PurePosixPath

from autograder.errors import InputErrorKind

REQUEST_NOTEBOOK = "请学生交 .ipynb"
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
UNSUPPORTED_ARCHIVE_SUFFIXES = (".rar", ".7z", ".gz", ".bz2", ".xz", ".zst", ".zipx", ".z01", ".001")
EXPORT_SUFFIXES = (".pdf", ".html", ".htm")
TEXT_SUFFIXES = (".txt", ".md")
DOCUMENT_SUFFIXES = (
    ".doc", ".docx", ".wps", ".odt", ".rtf", ".pages", ".ppt", ".pptx",
    ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".heic", *TEXT_SUFFIXES,
)  # fmt: skip
SYSTEM_NAMES = {
    "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints", ".virtual_documents", "__pycache__",
    ".git", ".idea", ".vscode", ".venv", "site-packages",
}  # fmt: skip


def is_system_file(path: str) -> bool:
    parts = path.split("/")
    return not SYSTEM_NAMES.isdisjoint(parts) or parts[-1].startswith(("._", "~$", ".~"))


def get_suffix(path: str) -> str:
    """Lower case, and "" unless it is safe in a stored file's name."""
    suffix = PurePosixPath(path).suffix.lower()
    return suffix if suffix.isascii() and suffix[1:].isalnum() and len(suffix) <= 10 else ""


def describe_file_type(path: str) -> tuple[InputErrorKind, str]:
    """For a file whose content is not a notebook."""
    suffix = get_suffix(path)
    if suffix in UNSUPPORTED_ARCHIVE_SUFFIXES:
        return InputErrorKind.UNSUPPORTED, f"只能打开 zip 和 tar 压缩包，请先解压再评，或{REQUEST_NOTEBOOK}"
    if suffix in EXPORT_SUFFIXES:
        return InputErrorKind.DOCUMENT, f"这是导出的文件，无法运行，{REQUEST_NOTEBOOK}"
    if suffix in DOCUMENT_SUFFIXES:
        return InputErrorKind.DOCUMENT, f"这是文档或图片，{REQUEST_NOTEBOOK}"
    if suffix == ".py":
        return InputErrorKind.MISCELLANEOUS, f"这是 Python 脚本，不是 notebook，{REQUEST_NOTEBOOK}"
    return InputErrorKind.MISCELLANEOUS, f"这不是 notebook，{REQUEST_NOTEBOOK}"
