"""Overlays the teacher's own files from an earlier term on a new course directory. The earlier one is only read."""

import os
import re
import shutil
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.build import is_manually_edited
from autograder.authoring.template import compute_text_digest, get_manifest_key, load_manifest, save_manifest
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.storage.course import Course, Step

# The kit is copied again by every release.
GENERATED_DIRECTORIES = ("melon", "__pycache__")
RELATIVE_DATABASE_URL = re.compile(r"sqlite:///(?![/\\]|\w:)")


@dataclass
class ImportSummary:
    """Each list holds assignment names, unless its comment says otherwise."""

    edited: list[str] = field(default_factory=list)
    own: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    # Kept as the teacher has them, although the built-in version has changed. May include the config's file name.
    outdated: list[str] = field(default_factory=list)
    is_config_edited: bool = False
    # The settings of `CourseDirectory` that pointed both terms at one location.
    reset_settings: list[str] = field(default_factory=list)


class TermImporter:
    def __init__(self, previous: Course, course: Course) -> None:
        """`course` is as `init_course` left it."""
        self._previous, self.course = previous, course
        self._previous_manifest, self._manifest = load_manifest(previous), load_manifest(course)
        self._built_in_lessons = course.list_lessons()
        self.summary = ImportSummary()

    def import_files(self) -> None:
        self._import_config()
        previous, course = self._previous, self.course
        names = sorted({*self._built_in_lessons, *previous.list_lessons(), *previous.list_assignments()})
        for name in names:
            self._import_assignment(name)
        # Notes and images beside the lessons, nbgrader's header notebooks, and exercises.
        skipped_paths = {previous.syllabus_path, previous.manifest_path, previous.built_in_directory}
        skipped_paths |= {*map(previous.get_lesson_path, names), *map(previous.get_source_directory, names)}
        _copy_tree(previous.syllabus_path.parent, course.syllabus_path.parent, skipped_paths)
        _copy_tree(previous.get_step_directory(Step.SOURCE), course.get_step_directory(Step.SOURCE), skipped_paths)
        _copy_tree(previous.exercises_directory, course.exercises_directory)
        save_manifest(course, self._manifest)

    def _import_config(self) -> None:
        previous, course = self._previous, self.course
        default_directories = {name: _get_directories(course, name) for name in self._built_in_lessons}
        content = previous.config_path.read_bytes()
        additions = _remove_known_prefix(content, self._get_previous_digests(course.config_path))
        self.summary.is_config_edited = additions is None or bool(additions.strip())
        if additions is None:
            self._set_built_in_aside(course.config_path, course.config_path.name)
            write_atomically(course.config_path, content)
        elif additions.strip():
            write_atomically(course.config_path, course.config_path.read_bytes() + additions)
        # A plugin, such as a late policy, is a module that the config names.
        words = set(re.findall(r"\w+", content.decode(errors="replace")))
        for path in (*previous.root.glob("*.py"), previous.config_path.with_suffix(".json")):
            is_config_file = path.suffix == ".json" or (path.stem in words and path != previous.config_path)
            if is_config_file and path.is_file():
                shutil.copyfile(path, course.root / path.name)
        self._reset_shared_settings()
        for step in (Step.SOURCE, Step.RELEASE):  # the import writes to and deletes from these
            if course.root not in (directory := self.course.get_step_directory(step).resolve()).parents:
                message = _("--from needs {setting} to be a subdirectory of the course, but it is {path}.")
                raise XiguaError(message.format(setting=step.value, path=directory))
        for name, directories in default_directories.items():  # the config may have renamed source/ or release/
            for default_directory, directory in zip(directories, _get_directories(self.course, name), strict=True):
                if directory != default_directory:
                    os.renames(default_directory, directory)

    def _reset_shared_settings(self) -> None:
        """An absolute path would give the new term the previous one's submissions, and let it overwrite its files."""
        previous, course = self._previous, Course(self.course.root)
        names = [
            step.value
            for step in Step
            if course.get_step_directory(step).resolve() == previous.get_step_directory(step).resolve()
        ]
        url = course.nbgrader_directory.db_url
        if url == previous.nbgrader_directory.db_url and not RELATIVE_DATABASE_URL.match(url):
            names.append("db_url")
        if names:
            lines = "".join(f"c.CourseDirectory.pop({name!r}, None)\n" for name in names)
            comment = "\n# Added by `xigua init --from`, because these named the previous term's locations.\n"
            write_atomically(course.config_path, course.config_path.read_bytes() + (comment + lines).encode())
        self.summary.reset_settings, self.course = names, Course(course.root)

    def _import_assignment(self, name: str) -> None:
        previous, course, summary = self._previous, self.course, self.summary
        lesson_path, previous_lesson_path = course.get_lesson_path(name), previous.get_lesson_path(name)
        known_digests, is_built_in = self._get_previous_digests(lesson_path), name in self._built_in_lessons
        if not is_built_in or self._is_edited(name, known_digests):
            (summary.edited if known_digests else summary.own).append(name)
            if is_built_in:
                self._set_built_in_aside(lesson_path, name)
                self._remove_generated_directories(name)
            if previous_lesson_path.exists():
                shutil.copyfile(previous_lesson_path, lesson_path)
            _copy_tree(previous.get_source_directory(name), course.get_source_directory(name))
        elif previous_lesson_path.exists():
            if compute_text_digest(previous_lesson_path.read_bytes()) != compute_text_digest(lesson_path.read_bytes()):
                summary.updated.append(name)
            generated_paths = {previous.get_lesson_notebook_path(name), previous.get_checks_path(name)}
            _copy_tree(previous.get_source_directory(name), course.get_source_directory(name), generated_paths)
        elif known_digests:  # its entry stays in the manifest, so the term after this one also omits it
            summary.deleted.append(name)
            lesson_path.unlink()
            self._remove_generated_directories(name)
        else:
            summary.added.append(name)

    def _is_edited(self, name: str, known_digests: list[str]) -> bool:
        """Whether the previous term has, under a built-in lesson's name, anything but a built-in version."""
        lesson_path, master_path = self._previous.get_lesson_path(name), self._previous.get_lesson_notebook_path(name)
        unedited_digests = known_digests + self._manifest[get_manifest_key(self._previous, lesson_path)]
        if lesson_path.exists():
            if compute_text_digest(lesson_path.read_bytes()) not in unedited_digests:
                return True
        elif set(master_path.parent.glob("*.ipynb")) - {master_path}:
            return True
        try:
            return master_path.exists() and is_manually_edited(master_path)
        except (ValueError, AttributeError):  # not a readable notebook, which may still be the teacher's work
            return True

    def _get_previous_digests(self, path: Path) -> list[str]:
        return self._previous_manifest.get(get_manifest_key(self.course, path), [])

    def _set_built_in_aside(self, path: Path, name: str) -> None:
        """Makes room for the teacher's version of `path`. A newer built-in version is kept for comparison."""
        key, previous_digests = get_manifest_key(self.course, path), self._get_previous_digests(path)
        if previous_digests[:1] == self._manifest[key]:
            path.unlink()
        else:
            self.summary.outdated.append(name)
            self.course.built_in_directory.mkdir(exist_ok=True)
            path.replace(self.course.built_in_directory / path.name)
        self._manifest[key] = list(dict.fromkeys(previous_digests + self._manifest[key]))

    def _remove_generated_directories(self, name: str) -> None:
        for directory in filter(Path.exists, _get_directories(self.course, name)):
            shutil.rmtree(directory)


def _get_directories(course: Course, name: str) -> tuple[Path, Path]:
    return course.get_source_directory(name), course.get_release_directory(name)


def _remove_known_prefix(content: bytes, digests: Collection[str]) -> bytes | None:
    """What follows the longest run of first lines that has one of `digests`, or None if there is no such run."""
    lines = content.splitlines(keepends=True)
    for line_count in range(len(lines), 0, -1):
        if lines[line_count - 1].strip() and compute_text_digest(b"".join(lines[:line_count])) in digests:
            return b"".join(lines[line_count:])
    return None


def _copy_tree(source: Path, target: Path, skipped_paths: Collection[Path] = ()) -> None:
    """Copies contents only: a link would let the new term change the previous one, and an archive may be read-only."""
    for path in set(source.glob("*")) - set(skipped_paths):
        if path.is_file():
            target.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target / path.name)
        elif path.is_dir() and not path.name.startswith(".") and path.name not in GENERATED_DIRECTORIES:
            _copy_tree(path, target / path.name, skipped_paths)
