"""The built-in files that `xigua init` copies, and the manifest that later tells which of them the teacher edited."""

import json
from pathlib import Path

import helpers
from autograder import __version__
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.io.digest import compute_digest
from autograder.storage.course import Course

# A file's path in the template -> the digests of its unedited versions. The teacher's copy derives from the first.
Manifest = dict[str, list[str]]
# Every version from before `init` wrote a manifest, newest first. It never needs another entry.
LEGACY_MANIFEST_PATH = Path(__file__).with_name("legacy_manifest.json")


def get_template_root() -> Path:
    package = Path(helpers.__path__[0])
    return package / "template" if (package / "template").is_dir() else package.parent  # installed, or a checkout


def compute_text_digest(content: bytes) -> str:
    """Ignores what an editor changes by merely saving: a BOM, line endings and trailing newlines."""
    return compute_digest(content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").rstrip())


def get_manifest_key(course: Course, path: Path) -> str:
    return path.relative_to(course.root).as_posix()


def build_manifest(course: Course) -> Manifest:
    """`course` must be unedited. A master is not listed, because it holds its own digest."""
    paths = [course.config_path, *map(course.get_lesson_path, course.list_lessons())]
    return {get_manifest_key(course, path): [compute_text_digest(path.read_bytes())] for path in paths}


def save_manifest(course: Course, manifest: Manifest) -> None:
    write_atomically(course.manifest_path, json.dumps({"version": __version__, "digests": manifest}, indent=1) + "\n")


def load_manifest(course: Course) -> Manifest:
    path = course.manifest_path if course.manifest_path.exists() else LEGACY_MANIFEST_PATH
    try:
        return {key: list(digests) for key, digests in json.loads(path.read_bytes())["digests"].items()}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        message = _("{path} is corrupt ({error}). Restore it, or delete it to have every lesson count as edited.")
        raise XiguaError(message.format(path=path, error=error)) from None
