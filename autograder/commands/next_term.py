"""`xigua init DIR --from OLD`: a new term with the teacher's own work from OLD, and no student data."""

import shutil
from dataclasses import replace
from pathlib import Path

import tomlkit

from autograder.authoring.rubric import load_guides
from autograder.authoring.syllabus import write_syllabus
from autograder.authoring.term_import import ImportSummary, TermImporter
from autograder.collection.roster_file import load_roster
from autograder.commands.init import init_course
from autograder.commands.term import save_term_text
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.storage.course import Course, Step
from autograder.storage.journal import Journal
from autograder.storage.manual_grades import ManualRecords
from autograder.storage.migration import read_format
from autograder.storage.term import list_assignment_names, parse_term, read_term_text

# A shorter id, such as "1", also occurs in ordinary text.
MIN_SEARCHED_ID_LENGTH = 4


def init_next_term(directory: Path, previous_directory: Path) -> tuple[Course, list[str]]:
    """Returns the new course, and messages that say what was imported. After an error, `directory` is empty."""
    previous = Course(previous_directory.resolve())
    if not previous.config_path.is_file():
        raise XiguaError(_("--from: {path} is not a course directory.").format(path=previous_directory))
    if directory.resolve().is_relative_to(previous.root):
        message = _("{path} is inside the previous term's directory. Choose a directory beside it.")
        raise XiguaError(message.format(path=directory))
    read_format(previous)  # raises for a newer format
    parse_term(previous, read_term_text(previous))
    course = init_course(directory)
    try:
        (importer := TermImporter(previous, course)).import_files()
        course, summary = importer.course, importer.summary
        messages = (
            _describe_import(course, summary) + _import_rubrics(previous, course) + _import_rules(previous, course)
        )
        if summary.edited or summary.own or summary.deleted:
            messages += _update_syllabus(course)
    except BaseException:
        for path in course.root.iterdir():  # all ours, as `init_course` requires an empty directory
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise
    return course, [
        *messages,
        _("No roster, submission, grade or adjustment was copied, and the hidden cases are new."),
    ]


def _describe_import(course: Course, summary: ImportSummary) -> list[str]:
    groups = [
        (summary.edited, _("Kept with your edits: {names}")),
        (summary.own, _("Your own assignments: {names}")),
        (summary.updated, _("Not edited, so updated to the new built-in version: {names}")),
        (summary.added, _("New built-in lessons: {names}")),
        (summary.deleted, _("Left out, as you had deleted them: {names}")),
        (summary.outdated, _("These have a newer built-in version, which you can compare in {path}: {names}")),
        (summary.reset_settings, _("Reset in nbgrader_config.py, as they named last term's locations: {names}")),
    ]
    path = course.built_in_directory.relative_to(course.root)
    messages = [message.format(names=", ".join(names), path=path) for names, message in groups if names]
    if summary.is_config_edited:
        messages.append(
            _("Your settings in nbgrader_config.py were kept. Check any path, course_id or exchange in it.")
        )
    return messages


def _import_rubrics(previous: Course, course: Course) -> list[str]:
    """Those that were edited while marking. The others are derived from the marking guides again."""
    imported_count, merged_count, omitted_count = 0, 0, 0
    for name in course.list_assignments():
        if not (rubrics := ManualRecords(Journal(previous, name).read_entries(), {}).rubrics):
            continue
        previous_guides, guides = load_guides(previous, name), load_guides(course, name)
        identifiers, entries = _list_student_identifiers(previous, name), []
        for key in sorted(rubrics.keys() & guides.keys()):
            if key in previous_guides and rubrics[key].items == previous_guides[key].rubric.items:
                continue
            items = [item for item in rubrics[key].items if not any(word in item["text"] for word in identifiers)]
            omitted_count += len(rubrics[key].items) - len(items)
            entries.append(replace(rubrics[key], items=items))
            if rubrics[key].guide_digest == guides[key].rubric.guide_digest:
                imported_count += 1
            else:  # `sync_rubrics` merges the two at the first release
                merged_count += 1
        Journal(course, name).append_entries(entries)
    counts = [
        (imported_count, _("Kept the rubrics that you edited for {count} question(s).")),
        (merged_count, _("{count} question(s) have a new marking guide; only the rubric items that you added stay.")),
        (omitted_count, _("Left out {count} rubric item(s) that name a student.")),
    ]
    return [message.format(count=count) for count, message in counts if count]


def _list_student_identifiers(course: Course, assignment: str) -> set[str]:
    roster = load_roster(course)
    student_ids = {*course.list_student_ids(Step.SUBMITTED, assignment), *(student.id for student in roster)}
    names = {student.name for student in roster if len(student.name) > 1}
    return names | {student_id for student_id in student_ids if len(student_id) >= MIN_SEARCHED_ID_LENGTH}


def _import_rules(previous: Course, course: Course) -> list[str]:
    """Without the due dates, by which every submission of the new term would be late."""
    document, names = tomlkit.parse(read_term_text(previous)), list_assignment_names(course)
    if not (tables := document.get("assignments")):
        return []
    for name in list(tables):
        if name in names:
            tables[name].pop("due", None)
        else:
            del tables[name]
    save_term_text(course, tomlkit.dumps(document))
    return [_("Weights and late penalties were kept, but not due dates. Set them in `xigua serve` or term.toml.")]


def _update_syllabus(course: Course) -> list[str]:
    try:
        write_syllabus(course)
    except Exception as error:  # a lesson that the teacher has not finished must not block the new term
        return [_("course/syllabus.md was not updated ({error}). Run `xigua build`.").format(error=error)]
    return []
