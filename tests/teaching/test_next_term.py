"""`xigua init DIR --from OLD`, from this release's directories and from stored ones."""

import shutil
import zipfile
from dataclasses import replace

import nbformat
import pytest

from autograder import __version__
from autograder.authoring.rubric import load_guides
from autograder.authoring.template import compute_text_digest, get_template_root, load_manifest, save_manifest
from autograder.commands.grades import list_graded_assignments
from autograder.commands.init import init_course
from autograder.commands.next_term import init_next_term
from autograder.commands.release import release_assignment
from autograder.errors import XiguaError
from autograder.storage.course import Course
from autograder.storage.journal import DueDateEntry, Journal, RubricEntry
from autograder.storage.term import AssignmentRules, load_term_rules
from support import LESSON, extract_stored_course, read_tree, run_program, write_file

TEMPLATE = Course(get_template_root())
EDIT = "\n老师补充的一句话。\n"
NEWER = "newer built-in version"
each_stored_format = pytest.mark.parametrize("format_name", ["format-1", "format-2"])


@pytest.fixture
def previous(tmp_path):
    return init_course(tmp_path / "上学期")


def start_next_term(previous):
    """Also asserts that `previous` is unchanged."""
    before = read_tree(previous.root)
    course, messages = init_next_term(previous.root.with_name(f"{previous.root.name}+1"), previous.root)
    assert read_tree(previous.root) == before
    return course, messages


def list_names(messages, phrase):
    return next((message.rpartition(": ")[2].split(", ") for message in messages if phrase in message), [])


def append_text(path, text):
    write_file(path, path.read_bytes() + text.encode())


def simulate_older_version(course, lesson):
    """As if `course` had been made by a release with another text for `lesson`."""
    append_text(path := course.get_lesson_path(lesson), "\n旧版的一句话。\n")
    save_manifest(course, load_manifest(course) | {f"course/{lesson}.md": [compute_text_digest(path.read_bytes())]})


def is_built_in(course, lesson):
    return course.get_lesson_path(lesson).read_bytes() == TEMPLATE.get_lesson_path(lesson).read_bytes()


def test_edits_and_deletions_last_for_two_terms_and_other_lessons_are_updated(previous):
    updated, edited, outdated, deleted, added = previous.list_lessons()[:5]
    for lesson in (updated, outdated):
        simulate_older_version(previous, lesson)
    for lesson in (edited, outdated):
        append_text(previous.get_lesson_path(lesson), EDIT)
    for lesson in (deleted, added):
        previous.get_lesson_path(lesson).unlink()
    shutil.rmtree(previous.get_source_directory(added))
    save_manifest(previous, {key: value for key, value in load_manifest(previous).items() if added not in key})

    first_term, first_messages = start_next_term(previous)
    assert (list_names(first_messages, "updated"), list_names(first_messages, "New built-in")) == ([updated], [added])
    for course, messages in ((first_term, first_messages), start_next_term(first_term)):
        assert is_built_in(course, updated) and is_built_in(course, added)
        assert all(EDIT in course.get_lesson_path(lesson).read_text() for lesson in (edited, outdated))
        assert deleted not in [*course.list_lessons(), *course.list_assignments()]
        assert f"`{deleted}`" not in course.syllabus_path.read_text()
        assert list_names(messages, NEWER) == [outdated]
        assert [path.stem for path in course.built_in_directory.iterdir()] == [outdated]

    shutil.copy(first_term.built_in_directory / f"{outdated}.md", first_term.get_lesson_path(outdated))
    shutil.rmtree(course.root)
    assert list_names(start_next_term(first_term)[1], "with your edits") == [edited]


@each_stored_format
def test_a_stored_course_that_was_only_saved_on_windows_is_unedited_and_leaves_its_students_behind(
    format_name, tmp_path
):
    previous = extract_stored_course(format_name, tmp_path / "上学期")
    for path in (previous.get_lesson_path(LESSON), previous.get_lesson_notebook_path(LESSON), previous.config_path):
        write_file(path, b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    course, messages = start_next_term(previous)
    assert list_names(messages, "with your edits") == list_names(messages, NEWER) == []
    assert is_built_in(course, LESSON) and course.config_path.read_bytes() == TEMPLATE.config_path.read_bytes()
    assert "03-tree" in list_names(messages, "deleted")  # the zips hold one lesson
    assert course.seed_path.read_text() != next(previous.root.glob("*/seed")).read_text()
    student_data_names = {
        "attempts",
        "submitted",
        "autograded",
        "feedback",
        "gradebook.db",
        "roster.csv",
        "identities.csv",
    }
    assert student_data_names.isdisjoint(path.name for path in course.root.iterdir())
    assert all(isinstance(entry, RubricEntry) for entry in Journal(course, LESSON).read_entries())
    assert list_graded_assignments(course) == []


@each_stored_format
@pytest.mark.parametrize("edited_file", ["lesson", "master"])
def test_a_stored_courses_edit_reaches_the_next_terms_handout(format_name, edited_file, tmp_path):
    previous = extract_stored_course(format_name, tmp_path / "上学期")
    append_text(previous.config_path, "c.ExecutePreprocessor.timeout = 77\n")
    if edited_file == "lesson":
        append_text(previous.get_lesson_path(LESSON), EDIT)
    else:
        master = nbformat.read(path := previous.get_lesson_notebook_path(LESSON), 4)
        master.cells[0].source += EDIT
        nbformat.write(master, path)
    course, messages = start_next_term(previous)
    assert list_names(messages, "with your edits") == [LESSON]
    assert course.config_path.read_text() == TEMPLATE.config_path.read_text() + "c.ExecutePreprocessor.timeout = 77\n"
    with zipfile.ZipFile(release_assignment(course, LESSON)) as handout:
        assert EDIT.strip() in handout.read(f"{LESSON}/{LESSON}.ipynb").decode()


def test_the_teachers_own_files_are_copied_and_no_others(previous):
    append_text(previous.config_path, "c.AssignLatePenalties.plugin_class = 'late.Policy'\n")
    copied_names = ["late.py", "exercises/extra.py", "course/notes.md", "course/images/tree.png", "source/header.ipynb"]
    copied_names += [f"source/{LESSON}/data.csv", "source/ps1/data/西瓜.csv"]
    omitted_names = ["名单.csv", "student.py", "adjustments.csv", "source/ps1/.ipynb_checkpoints/old.ipynb"]
    for name in copied_names + omitted_names:
        write_file(previous.root / name, "# text")
    nbformat.write(nbformat.v4.new_notebook(), previous.root / "source/ps1/problem.ipynb")
    shutil.copy(previous.get_lesson_path(LESSON), previous.get_lesson_path("11-own"))
    course, messages = start_next_term(previous)
    assert [name for name in copied_names + omitted_names if (course.root / name).exists()] == copied_names
    assert list_names(messages, "Your own") == ["11-own", "ps1"]
    assert "ps1" in course.list_assignments() and "11-own" in course.list_lessons()


def test_an_own_assignment_keeps_a_name_that_a_new_built_in_lesson_has(previous):
    previous.get_lesson_path(LESSON).unlink()
    save_manifest(previous, {key: value for key, value in load_manifest(previous).items() if LESSON not in key})
    nbformat.write(nbformat.v4.new_notebook(), previous.get_lesson_notebook_path(LESSON))
    course, messages = start_next_term(previous)
    assert LESSON not in course.list_lessons() and list_names(messages, "Your own") == [LESSON]
    assert nbformat.read(course.get_lesson_notebook_path(LESSON), 4).cells == []


def test_rules_are_kept_without_due_dates(previous):
    rules = f'# 备注\n[assignments."{LESSON}"]\ndue = 2026-03-15T23:59:59\nlate_penalty_per_day = 0.1\nweight = 2\n'
    write_file(previous.term_path, rules.encode("gbk"))
    Journal(previous, LESSON).append_entries([DueDateEntry("2026-03-15T00:00:00")])
    course, messages = start_next_term(previous)
    assert load_term_rules(course).assignments == {LESSON: AssignmentRules(None, 0.1, 2)}
    assert "# 备注" in course.term_path.read_text() and any("not due dates" in message for message in messages)
    assert Journal(course, LESSON).read_entries() == []


def test_a_rubric_is_kept_without_the_items_that_name_a_student(previous):
    write_file(previous.roster_path, "student_id,name\n2026001,模拟甲\n")
    rubric = next(guide.rubric for guide in load_guides(previous, LESSON).values() if guide.rubric.items)
    texts = ["漏了权重", "同模拟甲的错误", "抄了 2026001"]
    added_items = [{"id": f"added-{index}", "text": text, "points": -1} for index, text in enumerate(texts)]
    Journal(previous, LESSON).append_entries([rubric, replace(rubric, items=rubric.items + added_items)])
    course, messages = start_next_term(previous)
    assert Journal(course, LESSON).read_entries() == [replace(rubric, items=rubric.items + added_items[:1])]
    assert any("Left out 2 rubric" in message for message in messages)


def test_renamed_directories_are_kept_and_absolute_locations_are_reset(previous):
    (previous.root / "source").rename(previous.root / "masters")
    settings = {
        "source_directory": "masters",
        "submitted_directory": str(previous.root / "inbox"),
        "db_url": f"sqlite:///{previous.root}/gradebook.db",
    }
    write_file(
        previous.config_path, "".join(f"c.CourseDirectory.{key} = {value!r}\n" for key, value in settings.items())
    )
    course, messages = start_next_term(Course(previous.root))
    assert list_names(messages, "Reset") == ["submitted_directory", "db_url"]
    assert course.list_assignments() == previous.list_lessons() and not (course.root / "source").exists()
    assert course.nbgrader_directory.db_url == f"sqlite:///{course.root}/gradebook.db"
    assert course.nbgrader_directory.submitted_directory == "submitted"


@pytest.mark.parametrize(
    ("file_name", "content", "expected"),
    [
        ("course/manifest.json", "[]", "manifest.json is corrupt"),
        ("records/format", "99", "newer xigua"),
        ("term.toml", "due =", "not valid TOML"),
        ("nbgrader_config.json", '{"CourseDirectory": {"source_directory": "../上学期/source"}}', "subdirectory"),
    ],
)
def test_an_error_leaves_both_directories_as_they_were(previous, tmp_path, file_name, content, expected):
    write_file(previous.root / file_name, content)
    before = read_tree(previous.root)
    with pytest.raises(XiguaError, match=expected):
        init_next_term(tmp_path / "new", previous.root)
    assert read_tree(previous.root) == before and not list(tmp_path.glob("new/*"))


def test_the_directories_are_validated(previous, tmp_path):
    with pytest.raises(XiguaError, match="not a course directory"):
        init_next_term(tmp_path / "new", tmp_path)
    with pytest.raises(XiguaError, match="inside the previous"):
        init_next_term(previous.root / "new", previous.root)


def test_the_command_line(previous, tmp_path):
    append_text(previous.get_lesson_path(LESSON), EDIT)
    assert f"your edits: {LESSON}\n" in run_program(tmp_path, "xigua", "init", "new", "--from", "上学期").stdout
    assert run_program(tmp_path, "xigua", "--version").stdout == f"xigua {__version__}\n"
