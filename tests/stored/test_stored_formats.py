"""A course directory of each released format must open whole. The zips hold simulated students; never rewrite one."""

import itertools
from pathlib import Path

import pytest

from autograder.commands.grade import grade_assignment
from autograder.commands.mark import split_packets
from autograder.errors import XiguaError
from autograder.storage.course import Report
from autograder.storage.journal import Journal
from autograder.storage.migration import migrate_course
from autograder.storage.score_history import Cause, ScoreHistory
from support import (
    LESSON,
    extract_stored_course,
    open_gradebook,
    read_csv,
    read_feedback,
    read_grades,
    replace_in_file,
    run_until_killed,
)

DIRECTORY = Path(__file__).parent


@pytest.mark.parametrize("zip_path", sorted(DIRECTORY.glob("format-*.zip")), ids=lambda path: path.stem)
def test_a_stored_course_directory_keeps_its_submissions_identities_and_scores(zip_path, tmp_path):
    course = extract_stored_course(zip_path.stem, tmp_path)
    seed = next(tmp_path.glob("*/seed")).read_text()
    grade_assignment(course, LESSON)
    actual = {student_id: (row["status"], row["total"]) for student_id, row in read_grades(course).items()}
    assert actual == {"001": ("graded", "97"), "002": ("graded", "81.25"), "003": ("missing", "")}
    assert "写得清楚" in read_feedback(course, "001") and "自然对数" in read_feedback(course, "002")
    assert course.seed_path.read_text() == seed


def test_scores_that_differ_from_format_1_are_listed(tmp_path):
    course = extract_stored_course("format-1", tmp_path)
    with open_gradebook(course) as gradebook:
        gradebook.find_grade("entropy_score", LESSON, LESSON, "001").auto_score = 6.25
        gradebook.db.commit()
    replace_in_file(course.get_lesson_path(LESSON), 'why_recompute" points=10', 'why_recompute" points=5')
    grade_assignment(course, LESSON)
    rows = read_csv(course.get_report_path(LESSON, Report.CHANGES))
    changes = {row["item"]: (row["old"], row["new"]) for row in rows if row["student_id"] == "001"}
    assert ["002", "entropy", "0", "16.25", Cause.UPGRADE] in [list(row.values())[:5] for row in rows]
    assert changes == {"entropy": ("6.25", "25"), "why_recompute": ("7", "3.5"), "total": ("78.25", "93.5")}


def test_marking_waits_for_the_migration(tmp_path):
    course = extract_stored_course("format-1", tmp_path)
    with pytest.raises(XiguaError, match="xigua grade"):
        split_packets(course, LESSON, 1)
    assert not course.records_directory.exists()


def test_the_migration_can_be_killed_before_any_write(tmp_path):
    def read_records(course):
        entries = {repr(entry) for entry in Journal(course, LESSON).read_entries()}
        return entries, ScoreHistory(course, LESSON).path.read_text(), course.seed_path.read_text()

    migrate_course(expected_course := extract_stored_course("format-1", tmp_path / "expected"))
    assert read_records(expected_course)[0]
    for write_count in itertools.count(1):
        course = extract_stored_course("format-1", tmp_path / str(write_count))
        if not run_until_killed(lambda course=course: migrate_course(course), write_count, tmp_path):
            break
        migrate_course(course)
        assert read_records(course) == read_records(expected_course)
    assert write_count > 5
