"""Which attempt counts, what comes with it, and when it was submitted. All students are simulated."""

import io
import json
import shutil
import tarfile
from datetime import datetime

import pytest

from autograder import limits
from autograder.collection.submission import Submission
from autograder.errors import XiguaError
from autograder.simulation import Simulator
from support import LESSON, create_zip, encode_content, read_tree, submit_notebook, write_file

ID = "20270001"
MONDAY, FRIDAY = datetime.fromisoformat("2027-03-01T08:00+08:00"), datetime.fromisoformat("2027-03-05T08:00+08:00")


def get_chosen_content(submission):
    return json.loads(submission.chosen[LESSON].path.read_bytes())


def create_tar(files, mode="w:gz"):
    with tarfile.open(fileobj=(output := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            entry, data = tarfile.TarInfo(name), encode_content(content)
            entry.size, entry.mtime = len(data), FRIDAY.timestamp()
            archive.addfile(entry, io.BytesIO(data))
    return output.getvalue()


def test_a_scratch_notebook_does_not_displace_real_work(collector):
    real, scratch = collector.create_notebook(), {"cells": [{"cell_type": "code", "source": "def entropy(y): pass"}]}
    submission = collector.collect({f"{ID}/a.ipynb": real, f"{ID}/Untitled.ipynb": (scratch, 2)})[ID]
    assert get_chosen_content(submission) == real and not submission.warnings
    assert [json.loads(candidate.path.read_bytes()) for candidate in submission.alternatives[LESSON]] == [scratch]


def test_alternatives_are_distinct_and_not_blank(collector):
    first, second = collector.create_notebook(), collector.create_notebook()
    notebooks = [
        first,
        first | {"metadata": {}},
        second | {"metadata": {}},
        second,
        collector.simulator.create_notebook({}),
    ]
    submission = collector.collect({f"{ID}/{day}.ipynb": (nb, day) for day, nb in enumerate(notebooks, 1)})[ID]
    assert [candidate.label[:16] for candidate in submission.alternatives[LESSON]] == [f"{ID}/2.ipynb"]
    assert [attempt.is_chosen for attempt in submission.attempts] == [False, False, False, True, False]
    restored = Submission.from_record(json.loads(json.dumps(submission.to_record())))
    assert restored.attempts == submission.attempts
    directory = collector.course.get_attempts_directory(LESSON)
    assert [json.loads((directory / attempt.file_name).read_bytes()) for attempt in restored.attempts] == notebooks


@pytest.mark.parametrize("path", [f"{ID}.ipynb", f"第二次下载/{ID} (1).ipynb"])
def test_a_second_download_does_not_undo_a_resubmission(collector, path):
    first, second = collector.create_notebook(), collector.create_notebook()
    collector.collect({f"{ID}.ipynb": first}, received=MONDAY)
    collector.collect({f"{ID}.ipynb": (second, 2)}, received=MONDAY)
    submission = collector.collect({path: (first, 9)}, received=FRIDAY)[ID]
    assert get_chosen_content(submission) == second and not submission.warnings and len(submission.attempts) == 2
    assert submission.submitted_at == MONDAY.isoformat()


@pytest.mark.parametrize(
    ("suffix", "mode"), [(".tar.gz", "w:gz"), (".tar", "w"), (".tar.xz", "w:xz"), (".tbz2", "w:bz2")]
)
def test_a_tar_archive_is_read(collector, suffix, mode):
    archive = create_tar({"./a.ipynb": (newer := collector.create_notebook())}, mode)
    submission = collector.collect({f"{ID}/a.ipynb": collector.create_notebook(), f"{ID}/修改版{suffix}": archive})[ID]
    assert get_chosen_content(submission) == newer and not submission.warnings
    assert "20270002" in collector.collect(write_file(collector.directory / f"20270002{suffix}", archive))


@pytest.mark.parametrize(
    ("name", "content", "day", "is_reviewed"),
    [
        ("最终版.rar", b"Rar!\x1a\x07", 3, True),
        ("最终版.7z", b"7z\xbc\xaf", 2, True),
        ("旧版.rar", b"Rar!\x1a\x07", 1, False),
        ("最终版.zip", b"PK\3\4", 3, True),
        ("最终版.tar.gz", b"\x1f\x8b", 3, True),
        ("最终版.ipynb", b"", 3, True),
        ("最终版.py", b"def entropy(y): pass", 3, True),
        ("a.py", b"def entropy(y): pass", 3, False),
        ("notes.py", b"print(1)", 3, False),
        (".virtual_documents/a.ipynb", b"import melon", 3, False),
    ],
)
def test_a_newer_unreadable_file_is_reviewed(collector, name, content, day, is_reviewed):
    submission = collector.collect({f"{ID}/a.ipynb": (collector.create_notebook(), 2), f"{ID}/{name}": (content, day)})[
        ID
    ]
    assert submission.chosen and [name in warning for warning in submission.warnings] == [True] * is_reviewed


def test_a_tar_archive_beyond_the_limits_is_not_unpacked(collector):
    (huge := tarfile.TarInfo("a.ipynb")).size = 2**31
    files = {f"{ID}.tar": huge.tobuf(), "20270002.tar.gz": create_tar({"a" * 2**21: "{}"})}
    messages = [submission.error_message for submission in collector.collect(files).values()]
    assert "解压后超过" in messages[0] and "损坏" in messages[1]


def test_an_export_that_arrives_later_and_alone_is_reviewed(collector):
    collector.collect({f"{ID}.ipynb": collector.create_notebook()})
    assert "最终版.pdf" in collector.collect({f"{ID}最终版.pdf": "%PDF"})[ID].warnings[0]


@pytest.mark.parametrize("is_from_inbox", [False, True])
def test_ignoring_a_stray_file_restores_the_work_in_submitted(collector, is_from_inbox):
    path = submit_notebook(collector.course, ID, real := collector.create_notebook())
    collector.collect()
    stray = collector.create_notebook()
    write_file(collector.directory / "in" / f"{ID}.ipynb" if is_from_inbox else path, stray)
    submission = collector.collect(collector.directory / "in" if is_from_inbox else None)[ID]
    assert get_chosen_content(submission) == stray and submission.alternatives
    collector.write_decisions((submission.chosen[LESSON].label, "ignore"))
    for _ in range(2):
        assert get_chosen_content(collector.collect()[ID]) == json.loads(path.read_bytes()) == real
    shutil.rmtree(path.parent)
    assert collector.collect() == {}


def test_a_damaged_file_in_submitted_does_not_hide_earlier_work(collector):
    submit_notebook(collector.course, ID, real := collector.create_notebook())
    collector.collect()
    submit_notebook(collector.course, ID, b"{")
    for _ in range(2):
        submission = collector.collect()[ID]
        assert get_chosen_content(submission) == real and submission.warnings


def test_a_file_put_back_in_submitted_counts_again(collector):
    first = collector.create_notebook()
    for notebook in (first, collector.create_notebook(), first, first):
        submit_notebook(collector.course, ID, notebook)
        submission = collector.collect()[ID]
        assert get_chosen_content(submission) == notebook and not submission.warnings


@pytest.mark.parametrize("order", ["wrong right", "right wrong right"])
def test_another_lessons_download_is_cleared_by_the_right_one(collector, order):
    other = Simulator(collector.course, "02-gain-ratio")
    wrong = {f"2027000{n}.ipynb": (other.create_notebook({}, written=str(n)), 9) for n in (1, 2, 3)}
    wrong |= {"无名.ipynb": other.create_notebook({}), f"{ID}.rar": (b"Rar!", 9)}
    downloads = {"wrong": wrong, "right": {f"2027000{n}.ipynb": collector.create_notebook() for n in (1, 2)}}
    for name in order.split():
        submissions = collector.collect(downloads[name])
    assert {key: s.warnings for key, s in submissions.items()} == {"20270001": [], "20270002": []}


# Companion files and documents


def read_companions(candidate):
    return {name: path.read_text() for name, path in candidate.companion_files.items()}


def test_own_modules_packages_and_data_come_with_the_notebook(collector):
    own = {"mytools.py": "import pkg.sub.core", "pkg/__init__.py": "", "pkg/sub/core.py": "1", "data/a1.csv": "x"}
    notebook = collector.create_notebook(ID, code="from mytools import ent")
    files = own | {"a.ipynb": notebook, "简答题.docx": "PK", "melon/node.py": "", "../../escape.py": ""}
    submissions = collector.collect({"upload.zip": create_zip(files), "b.ipynb": collector.create_notebook("20270002")})
    assert read_companions(submissions[ID].chosen[LESSON]) == own and not submissions[ID].warnings
    assert [(path.suffix, path.read_text()) for path in submissions[ID].documents.values()] == [(".docx", "PK")]
    assert len(submissions) == 2 and not submissions["20270002"].chosen[LESSON].companion_files
    collector.collect()
    assert all(any(f"upload.zip/{name}" in row[0] for row in collector.files) for name in files)


def test_in_a_class_directory_only_referenced_files_are_companions(collector):
    submissions = collector.collect(
        {
            "a.ipynb": collector.create_notebook(ID, code="import os, mytools\nopen('20270002/secret.py')"),
            "mytools.py": "open('表 1.csv')",
            "表 1.csv": "x",
            "20270002/b.ipynb": collector.create_notebook(),
            "20270002/secret.py": "",
            "20270003.py": "def entropy(y): pass",
        }
    )
    assert read_companions(submissions[ID].chosen[LESSON]).keys() == {"mytools.py", "表 1.csv"}
    assert "脚本" in submissions["20270003"].error_message and len(submissions) == 3


@pytest.mark.parametrize(
    "template", ["user{user}_55{user}_90{user}{file}_{name}", "作业_u{user}_attempt_2027-03-01-10-00-00_{name}"]
)
def test_a_flat_download_keeps_each_accounts_files_together(collector, template):
    files = {}
    for user in (1, 2):
        notebook = collector.create_notebook(f"2027000{user}", code="import mytools")
        for index, (name, content) in enumerate({"a.ipynb": notebook, "mytools.py": f"{user}", "答.docx": "x"}.items()):
            files[template.format(user=user, file=index, name=name)] = content
    actual = [
        (read_companions(s.chosen[LESSON]), len(s.documents), s.warnings) for s in collector.collect(files).values()
    ]
    assert actual == [({"mytools.py": "1"}, 1, []), ({"mytools.py": "2"}, 1, [])]


def test_a_changed_module_is_a_new_attempt(collector):
    notebook = collector.create_notebook(code="import mytools")
    for day, version in enumerate(("old", "new", "old"), 1):
        submission = collector.collect({f"{ID}/a.ipynb": (notebook, day), f"{ID}/mytools.py": version})[ID]
    chosen, (alternative,) = submission.chosen[LESSON], submission.alternatives[LESSON]
    assert (read_companions(chosen), read_companions(alternative)) == ({"mytools.py": "new"}, {"mytools.py": "old"})
    assert chosen.path == alternative.path and chosen.label != alternative.label and not submission.warnings


def test_a_module_beside_a_notebook_in_submitted(collector):
    path = submit_notebook(collector.course, ID, collector.create_notebook(code="import mytools"))
    write_file(path.with_name("mytools.py"), "1")
    submission = collector.collect()[ID]
    assert read_companions(submission.chosen[LESSON]) == {"mytools.py": "1"} and not submission.warnings


def test_a_referenced_file_over_the_limit_is_reviewed(collector, monkeypatch):
    monkeypatch.setattr(limits, "COMPANION_BYTES", 10)
    files = {f"{ID}/a.ipynb": collector.create_notebook(code="open('big.csv')"), f"{ID}/big.csv": "x" * 11}
    assert "big.csv" in collector.collect(files)[ID].warnings[0]


@pytest.mark.parametrize("content", ["def entropy(y):\n    pass\n", "def entropy(y):\r\n    pass\r\n"])
def test_the_teachers_own_file_needs_no_note(collector, content):
    write_file(collector.course.get_release_directory(LESSON) / "tools.py", "def entropy(y):\n    pass\n")
    submissions = collector.collect({f"{ID}/a.ipynb": collector.create_notebook(), f"{ID}/tools.py": (content, 9)})
    assert [(s.notes, s.warnings) for s in submissions.values()] == [([], [])]


# Submission times


def test_the_platforms_time_outranks_received(collector):
    files = {f"作业_{ID}_attempt_2027-03-02-10-00-00_a.ipynb": collector.create_notebook()}
    files[f"作业_{ID}_attempt_2027-03-02-10-00-00.txt"] = "Name"
    submission = collector.collect(files, received=FRIDAY)[ID]
    assert (submission.submitted_at, submission.documents) == ("2027-03-02T10:00:00", {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2027-03-02 00:00:00.000000 UTC", "2027-03-02T00:00:00+00:00"),
        ("2027-03-02 08:00:00 +0800", "2027-03-02T08:00:00+08:00"),
        ("2027-03-02 08:00:00", "2027-03-02T08:00:00+00:00"),
        ("not a time", FRIDAY.isoformat()),
    ],
)
def test_timestamp_txt_outranks_received(collector, text, expected):
    write_file(submit_notebook(collector.course, ID, collector.create_notebook()).with_name("timestamp.txt"), text)
    assert collector.collect(received=FRIDAY)[ID].submitted_at == expected


def test_received_fills_in_only_the_latest_batch(collector):
    first = {f"{ID}/a.ipynb": collector.create_notebook(), f"{ID}/timestamp.txt": "2020-01-01 00:00:00 UTC"}
    cumulative = first | {"20270002.ipynb": collector.create_notebook()}
    assert collector.collect(first)[ID].submitted_at == ""
    for _ in range(2):
        assert [s.submitted_at for s in collector.collect(cumulative, received=FRIDAY).values()] == [
            "",
            FRIDAY.isoformat(),
        ]
    for received in (MONDAY, FRIDAY):
        assert collector.collect(first, received=received)[ID].submitted_at == MONDAY.isoformat()
    assert collector.collect(cumulative, received=MONDAY)["20270002"].submitted_at == MONDAY.isoformat()


def test_canvas_marks_a_submission_late(collector):
    files = {
        "a_LATE_551_9001_a.ipynb": collector.create_notebook(ID),
        "b_552_9002_a.ipynb": collector.create_notebook("2"),
    }
    assert [(s.platform_late, s.submitted_at) for s in collector.collect(files).values()] == [(True, ""), (False, "")]


@pytest.mark.parametrize("name", ["absent.zip", "cut.zip", "cut.tar.gz", "a.rar", "."])
def test_a_bad_inbox_changes_nothing(collector, name):
    submit_notebook(collector.course, ID, notebook := collector.create_notebook())
    write_file(collector.directory / "cut.zip", create_zip({"a.ipynb": notebook})[:-50])
    write_file(collector.directory / "cut.tar.gz", create_tar({"a.ipynb": notebook, "b.ipynb": notebook})[:-200])
    write_file(collector.directory / "a.rar", b"Rar!")
    before = read_tree(collector.directory)
    with pytest.raises(XiguaError):
        collector.collect(collector.directory / name)
    assert read_tree(collector.directory) == before
