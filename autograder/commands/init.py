"""`xigua init`: a course directory for one term."""

import shutil
from pathlib import Path

from autograder.authoring.kit import copy_kit
from autograder.authoring.template import build_manifest, get_template_root, save_manifest
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.storage.course import CONFIG_NAME, GITIGNORE_PATTERNS, TEMPLATE_DIRECTORIES, Course
from autograder.storage.migration import write_format
from autograder.storage.seed import load_or_create_seed
from autograder.storage.term import EXAMPLE_TERM


def init_course(directory: Path) -> Course:
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise XiguaError(_("{path} already exists and is not empty. Choose a new directory.").format(path=directory))
    template = get_template_root()
    for name in TEMPLATE_DIRECTORIES:
        shutil.copytree(template / name, directory / name, ignore=shutil.ignore_patterns("melon", ".*"))
    course = Course(directory.resolve())
    shutil.copyfile(template / CONFIG_NAME, course.config_path)
    course.gitignore_path.write_text("\n".join(GITIGNORE_PATTERNS) + "\n", encoding="ascii")
    course.term_path.write_text(EXAMPLE_TERM, encoding="utf-8")
    save_manifest(course, build_manifest(course))
    write_format(course)
    load_or_create_seed(course)
    for lesson in course.list_lessons():
        copy_kit(course.get_source_directory(lesson))
        copy_kit(course.get_release_directory(lesson))
    return course
