"""A report is replaced without losing what a teacher typed into it."""

import pytest

from autograder.io import output_files
from autograder.io.output_files import write_report_csv
from autograder.io.text import encode_csv

HEADER = ("student_id", "written", "total")
OLD_ROWS = [HEADER, ("001", None, 80.0), ("002", None, 70.5)]
NEW_ROWS = [HEADER, ("001", None, 90.0), ("002", None, 70.5)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "grades.csv"


def write_rows(path, rows):
    return write_report_csv(path.with_name(".digests"), path, rows)


def read_backups(path):
    return [backup.read_bytes() for backup in sorted(path.parent.glob("grades-backup-*.csv"))]


def test_an_unedited_report_is_replaced_without_a_message(path):
    assert write_rows(path, OLD_ROWS) == write_rows(path, NEW_ROWS) == read_backups(path) == []
    assert path.read_bytes() == encode_csv(NEW_ROWS)


@pytest.mark.parametrize("has_log", [True, False])
@pytest.mark.parametrize("edit", [b"001,9,80", b"001,,80,late", b"001,,8", b'001,"9,80'])
def test_marks_typed_into_grades_csv_are_kept_in_a_backup(edit, has_log, path):
    write_rows(path, OLD_ROWS)
    path.write_bytes(edited := path.read_bytes().replace(b"001,,80", edit))
    if not has_log:
        path.with_name(".digests").unlink()
    (message,) = write_rows(path, OLD_ROWS)
    assert "grades-backup-1.csv" in message and "Formgrader or `xigua serve`" in message
    assert read_backups(path) == [edited] and path.read_bytes() == encode_csv(OLD_ROWS)
    assert write_rows(path, NEW_ROWS) == []


def test_a_backup_never_replaces_another(path):
    for content in (b"first", b"second", b"first"):
        path.write_bytes(content)
        write_rows(path, OLD_ROWS)
    assert read_backups(path) == [b"first", b"second"]


def test_a_report_that_was_only_sorted_and_saved_or_that_gains_a_column_needs_no_backup(path):
    path.write_bytes(b"student_id,total\n2,70.5\n1,80\n")
    assert write_rows(path, OLD_ROWS) == read_backups(path) == []


def test_an_interrupted_write_leaves_the_report_recognized(path, monkeypatch):
    def interrupt_write(path, content):
        raise KeyboardInterrupt

    write_rows(path, OLD_ROWS)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(output_files, "write_atomically", interrupt_write)
        write_rows(path, NEW_ROWS)
    assert write_rows(path, NEW_ROWS) == []


def test_floats_keep_their_digits():
    assert encode_csv([[1234.5678, 20270001.0, 0.1 + 0.2]]).decode("utf-8-sig") == "1234.5678,20270001,0.3\r\n"
