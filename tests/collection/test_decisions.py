"""identities.csv, `record_decision`, and format-1 ledgers. All students are simulated."""

import json

import pytest

from autograder.collection.review import record_decision
from autograder.errors import XiguaError
from autograder.io.digest import compute_digest
from support import LESSON, encode_content, write_file

ID = "202701000001"


@pytest.fixture
def unclear(collector):
    """The submission of one of two namesakes."""
    collector.set_roster(f"{ID} 同名", "202701000002 同名", "003 学生丙")
    collector.notebook = collector.create_notebook()
    (submission,) = collector.collect({"同名 🍉/a.ipynb": collector.notebook, "同名 🍉/简答题.docx": "PK"}).values()
    return submission


def apply_decision(collector, label, **decision):
    record_decision(collector.assignment, collector.roster, label, **decision)
    return collector.collect()


def test_an_identity_is_assigned_ignored_and_withdrawn(collector, unclear):
    label = unclear.chosen[LESSON].label
    assert unclear.candidate_ids == [ID, "202701000002"] and unclear.documents
    assert [row["hand_in"] for row in collector.read_decisions()] == [label]
    (submission,) = apply_decision(collector, label, student_id=ID).values()
    assert (submission.student_id, submission.warnings, submission.documents) == (ID, [], unclear.documents)
    assert not submission.is_choice_confirmed
    assert not any(s.chosen for s in apply_decision(collector, label, student_id="ignore").values())
    assert list(apply_decision(collector, label, student_id="")) == [unclear.student_id]


def test_a_decision_applies_to_a_second_download_of_the_file(collector, unclear):
    apply_decision(collector, unclear.chosen[LESSON].label, student_id=ID)
    assert list(collector.collect({"下载2/同名 🍉/a.ipynb": (collector.notebook, 9)})) == [ID]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "cp1252", "utf-16"])
def test_decisions_survive_excel(collector, unclear, encoding):
    apply_decision(collector, unclear.chosen[LESSON].label, student_id=ID, is_chosen=True)
    for _ in range(2):
        collector.save_as_excel(encoding)
        assert [(key, s.is_choice_confirmed) for key, s in collector.collect().items()] == [(ID, True)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [(f"{ID} 同名", ID), (f"{ID}同名", ID), (f"'{ID}", ID), ("3", "003"), ("3.0", "003"), ("学生丙", "003")],
)
def test_an_id_as_teachers_type_it(collector, unclear, typed, expected):
    collector.write_decisions((unclear.chosen[LESSON].label, typed))
    assert list(collector.collect()) == [expected]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("2.02701E+11",), "Excel has rounded"),
        (("同名",), "同名"),
        ((f"{ID} 学生丙",), "differ"),
        (("", "maybe"), "maybe"),
    ],
)
def test_a_bad_row_is_refused_with_its_cause(collector, unclear, row, cause):
    collector.write_decisions((unclear.chosen[LESSON].label, *row))
    with pytest.raises(XiguaError, match=f"row 2: .*{cause}"):
        collector.collect()


def test_a_long_id_from_a_text_editor_survives_excel(collector, unclear):
    collector.write_decisions((unclear.chosen[LESSON].label, ID))
    collector.collect()
    collector.save_as_excel("gbk")
    assert list(collector.collect()) == [ID]


def test_a_decision_without_a_file_is_refused(collector):
    collector.write_decisions(("", ID))
    with pytest.raises(XiguaError, match="row 2: hand_in is empty"):
        collector.collect()


def test_an_id_that_is_not_on_the_roster_is_reviewed(collector, unclear):
    collector.write_decisions((unclear.chosen[LESSON].label, "202701000009"), ("a.ipynb", ID))
    assert "不在名单上" in collector.collect()["202701000009"].warnings[0]
    assert [outcome for label, _, outcome in collector.files if label == "a.ipynb"] == [
        "identities.csv 里有这一行，但没有对应的文件"
    ]


def test_the_teachers_own_columns_are_kept(collector):
    write_file(collector.course.identities_path, "备注,hand_in,student_id\n问过了,x.ipynb [abcdef],007\n")
    collector.collect({"a.ipynb": collector.create_notebook()})
    assert [(row["student_id"], row["备注"]) for row in collector.read_decisions()] == [("'007", "问过了"), ("", "")]


@pytest.mark.parametrize("is_typed", [False, True])
def test_a_choice_stands_until_a_distinct_attempt_arrives(collector, is_typed):
    def choose(label):
        if is_typed:
            collector.write_decisions((label, "", "是"))
            return collector.collect()[ID]
        return apply_decision(collector, label, is_chosen=True)[ID]

    files = {f"{ID}/{name}.ipynb": collector.create_notebook() for name in "ab"} | {f"{ID}/c.rar": "Rar!"}
    submission = collector.collect(files)[ID]
    assert len(submission.warnings) == 2 and len(collector.read_decisions()) == 3
    label = submission.alternatives[LESSON][0].label
    resaved = files[f"{ID}/b.ipynb"] | {"metadata": {}}
    for submission in (choose(label), collector.collect(files | {f"{ID}/d.ipynb": (resaved, 2)})[ID]):
        assert (submission.chosen[LESSON].label, submission.is_choice_confirmed, submission.warnings) == (
            label,
            True,
            [],
        )
    for inbox in ({f"{ID}/e.ipynb": (collector.create_notebook(), 3)}, None):
        submission = collector.collect(inbox)[ID]
        assert "e.ipynb" in submission.chosen[LESSON].label and not submission.is_choice_confirmed
    assert choose(label).chosen[LESSON].label == label
    submission = collector.collect({f"{ID}/f.rar": ("Rar!!", 4)})[ID]
    assert submission.chosen[LESSON].label == label and "f.rar" in submission.warnings[0]


def test_the_last_of_two_choices_counts(collector):
    submission = collector.collect({f"{ID}/{day}.ipynb": (collector.create_notebook(), day) for day in (1, 2, 3)})[ID]
    first, second, _ = (attempt.label for attempt in submission.attempts)
    collector.write_decisions((first, "", "yes"), (second, "", "yes"))
    assert "chosen" in collector.collect()[ID].warnings[0]
    collector.write_decisions()
    record_decision(collector.assignment, collector.roster, second, is_chosen=True)
    assert apply_decision(collector, first, is_chosen=True)[ID].chosen[LESSON].label == first
    assert [row["hand_in"] for row in collector.read_decisions() if row["chosen"]] == [first]


def test_a_bad_decision_changes_nothing(collector, unclear):
    before = collector.course.identities_path.read_bytes()
    notebook, document = (attempt.label for attempt in sorted(unclear.attempts, key=lambda a: not a.notebook))
    for label, decision in [
        ("x", {"student_id": ID}),
        (notebook, {"student_id": "../x"}),
        (document, {"is_chosen": True}),
    ]:
        with pytest.raises(XiguaError):
            apply_decision(collector, label, **decision)
    assert collector.course.identities_path.read_bytes() == before


def test_a_format_1_ledger_keeps_its_attempts_and_decisions(collector):
    notebooks = {
        "x_77_assignsubmission_file_/a.ipynb": collector.create_notebook(),
        "作业_zhang_wei_attempt_2027-03-01-10-00-00_a.ipynb": collector.create_notebook(),
        "20270003/a.ipynb": collector.create_notebook(code="import mytools"),
    }
    unread = {"20270003/a.pdf": "%PDF", "20270003/mytools.py": "1", "20270003/b.rar": "Rar!"}
    directory, records = collector.course.get_attempts_directory(LESSON), []
    for path in [*notebooks, *unread]:
        digest = compute_digest(encode_content(notebooks.get(path, path)))
        record = {"path": path, "modified": "2027-03-01T12:00:00", "digest": digest, "batch": 1, "folder": ""}
        if path in notebooks:
            write_file(directory / f"{digest}.ipynb", notebooks[path])
            records.append(record | {"notebook": LESSON, "problem": "", "work": digest[:16]})
        else:
            records.append(record | {"notebook": "", "problem": "ask for the .ipynb", "work": ""})
    write_file(directory / "ledger.json", {"format": 1, "attempts": records, "placed": []})
    rows = f"Moodle user 77,1,\nBlackboard user wei,2,\n20270003/b.rar [{records[-1]['digest'][:6]}],ignore,\n"
    write_file(collector.course.identities_path, f"hand_in,student_id,why\n{rows}")
    for inbox in (None, None, notebooks | unread):
        submissions = collector.collect(inbox)
        assert {key: (s.chosen[LESSON].path.stem, s.warnings) for key, s in submissions.items()} == {
            key: (record["digest"], []) for key, record in zip(["1", "2", "20270003"], records, strict=False)
        }
    assert submissions["20270003"].documents and submissions["20270003"].chosen[LESSON].companion_files
    ledger = json.loads((directory / "ledger.json").read_bytes())
    assert (ledger["format"], len(ledger["attempts"])) == (2, len(records))
