"""`xigua archive`: the term's records, as departments file them."""

import contextlib
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator

from autograder.collection.submission import PROVISIONAL_ID_PREFIX
from autograder.commands.grades import build_grade_rows, load_graded_classes, record_exported_grades
from autograder.io.atomic import open_atomic_path, write_atomically
from autograder.io.file_names import DEVICE_NAME
from autograder.io.markup import TEMPLATES
from autograder.io.output_files import create_backup
from autograder.reporting.graded_class import GradedClass
from autograder.reporting.lab_report import LabReportRenderer
from autograder.reporting.score_analysis import StudentRecord, render_score_analysis
from autograder.reporting.score_statistics import NO_CLASS, group_by_class
from autograder.reporting.term_score import TermScores, compute_term_scores, index_students
from autograder.storage.course import Course
from autograder.storage.term import load_term_rules

ALL_STUDENTS, UNIDENTIFIED = "全部学生", "身份未确认"
MAX_NAME_LENGTH = 40


def archive_term(course: Course) -> list[str]:
    """Writes reports/archive/ for every graded assignment, and `course.archive_path`. Returns messages."""
    with course.acquire_lock():
        graded_classes = load_graded_classes(course, [])
        _write_archive(course, _render_pages(graded_classes, *_load_students(course, graded_classes)))
        return record_exported_grades(course, graded_classes)


def _load_students(course: Course, graded_classes: dict[str, GradedClass]) -> tuple[TermScores, list[StudentRecord]]:
    grades, rules = {}, load_term_rules(course)
    for name, graded_class in graded_classes.items():
        pairs = zip(build_grade_rows(graded_class), graded_class.summaries, strict=True)
        grades[name] = [row | {"summary": summary} for row, summary in pairs]
    term = compute_term_scores(grades, {name: rules.get_rules(name).weight for name in grades})
    # One student's id may be spelled with and without its leading zeros.
    summaries_by_id = {
        row["student_id"]: {name: other["summary"] for name, other in student_rows.items()}
        for student_rows in index_students(grades).values()
        for row in student_rows.values()
    }
    return term, [StudentRecord(student, summaries_by_id[student.student_id]) for student in term.students]


def _render_pages(
    graded_classes: dict[str, GradedClass], term: TermScores, students: list[StudentRecord]
) -> Iterator[tuple[str, str]]:
    """(relative path, page), one at a time."""
    assignments = [graded_class.assignment for graded_class in graded_classes.values()]
    renderer, used_paths = LabReportRenderer(graded_classes), set[str]()
    unidentified = [student for student in students if student.scores.student_id.startswith(PROVISIONAL_ID_PREFIX)]
    identified = [student for student in students if not student.scores.student_id.startswith(PROVISIONAL_ID_PREFIX)]
    classes = group_by_class(identified, lambda student: student.scores.class_name)
    if list(classes) == [NO_CLASS]:
        classes = {ALL_STUDENTS: identified}
    # (class, the path of its analysis, (student, the path of their report) for each member)
    contents: list[tuple[str, str, list[tuple[StudentRecord, str]]]] = []
    if len(classes) > 1:
        contents.append((ALL_STUDENTS, f"{ALL_STUDENTS}-成绩分析.html", []))
        yield contents[0][1], render_score_analysis(ALL_STUDENTS, identified, assignments, term)
    for class_name, members in [*classes.items(), *[(UNIDENTIFIED, unidentified)] * bool(unidentified)]:
        directory, analysis_path, reports = _reserve_path(used_paths, "", [class_name]), "", []
        if members is not unidentified:
            analysis_path = f"{directory}/{directory}-成绩分析.html"
            yield analysis_path, render_score_analysis(class_name, members, assignments, term)
        for student in members:
            stem = _reserve_path(used_paths, f"{directory}/", [student.scores.student_id, student.scores.name])
            reports.append((student, f"{stem}-实验报告.html"))
            yield reports[-1][1], renderer.render_report(student.scores, student.summaries)
        contents.append((class_name, analysis_path, reports))
    yield "目录.html", TEMPLATES.get_template("archive_index.html").render(title="归档目录", contents=contents)


def _reserve_path(used_paths: set[str], prefix: str, words: list[str]) -> str:
    """A name that Windows accepts, and that differs from the earlier ones in more than case."""
    stem = "-".join(re.sub(r"[^\w·()（）-]", "_", word)[:MAX_NAME_LENGTH] for word in words if word)
    path, number = prefix + stem, 1
    while path.casefold() in used_paths or DEVICE_NAME.fullmatch(path):
        path = f"{prefix}{stem}-{(number := number + 1)}"
    used_paths.add(path.casefold())
    return path


def _write_archive(course: Course, pages: Iterable[tuple[str, str]]) -> None:
    """The zip is complete before any file changes. The previous zip tells our files from the teacher's."""
    directory, previous_checksums = course.archive_directory, {}
    with contextlib.suppress(FileNotFoundError, zipfile.BadZipFile), zipfile.ZipFile(course.archive_path) as archive:
        previous_checksums = {entry.filename: entry.CRC for entry in archive.infolist()}
    with open_atomic_path(course.archive_path) as temporary_path:
        with zipfile.ZipFile(temporary_path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, page in pages:
                archive.writestr(name, page.encode("utf-8", "replace"))
        with zipfile.ZipFile(temporary_path) as archive:
            checksums = {entry.filename: entry.CRC for entry in archive.infolist()}
            for path in list(directory.rglob("*.html")):
                name, checksum = path.relative_to(directory).as_posix(), zlib.crc32(path.read_bytes())
                if name in checksums and checksum not in (checksums[name], previous_checksums.get(name)):
                    create_backup(path)
                elif name not in checksums and checksum == previous_checksums.get(name):
                    path.unlink()
                    with contextlib.suppress(OSError):  # other files are in it
                        path.parent.rmdir()
            for name in checksums:
                write_atomically(directory / name, archive.read(name))
