"""Whose a file is. All students are simulated."""

import pytest

from autograder.collection.archives import decode_names
from autograder.collection.platforms import detect_origins
from support import LESSON, GbkName, create_zip, submit_notebook, write_file

ROSTER = (
    "20270001 学生甲",
    "20270002 王明",
    "20270003 Li Wei",
    "20270007 学生乙",
    "20270008 学生丙",
    "20270009 王明月",
)


def list_owners(submissions):
    return sorted(student_id.partition("-")[0] for student_id in submissions)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("王明.ipynb", "20270002"),
        ("王明的作业.ipynb", "20270002"),
        ("计科2班王明第一次作业(1).ipynb", "20270002"),
        ("王明月.ipynb", "20270009"),
        ("20270002wangming.ipynb", "20270002"),
        ("２０２７０００２.ipynb", "20270002"),
        ("20270002-王明改.ipynb", "20270002"),
        ("作业1_2302_20270001_学生甲.ipynb", "20270001"),
        ("Wei Li_7_assignsubmission_file/a.ipynb", "20270003"),
        ("li_wei_hw1.ipynb", "20270003"),
        ("王明辉.ipynb", "unclear"),
        ("小王明.ipynb", "unclear"),
        ("Li Wei Ming.ipynb", "unclear"),
        ("Ali Weiss.ipynb", "unclear"),
        ("20270001-王明.ipynb", "unclear"),
        ("S20270002.ipynb", "S20270002"),
        ("120270002.ipynb", "120270002"),
        ("zhangsan_20270001_20270002_a.ipynb", "unclear"),
    ],
)
def test_names_and_ids_match_as_whole_tokens(collector, path, expected):
    collector.set_roster(*ROSTER)
    submissions = collector.collect({path: collector.create_notebook()})
    assert list_owners(submissions) == [expected]
    assert bool(next(iter(submissions.values())).warnings) == (not collector.roster.find_by_id(expected))


def test_a_longer_name_does_not_replace_a_listed_students_work(collector):
    collector.set_roster(*ROSTER)
    submissions = collector.collect(
        {"王明.ipynb": collector.create_notebook(), "王明辉.ipynb": (collector.create_notebook(), 2)}
    )
    listed = submissions.pop("20270002")
    assert listed.chosen[LESSON].label.startswith("王明.ipynb") and not listed.alternatives and not listed.warnings
    assert [submission.candidate_ids for submission in submissions.values()] == [["20270002"]]


@pytest.mark.parametrize("directory", ["作业1_20270301", "20270301", "计科_2302001", "hw1_20270301"])
@pytest.mark.parametrize("names", [("张三", "李四", "王五"), ("alice", "bob", "carol")])
def test_a_number_in_a_shared_directory_is_not_an_id(collector, directory, names):
    submissions = collector.collect({f"{directory}/{name}.ipynb": collector.create_notebook() for name in names})
    assert list_owners(submissions) == ["unclear"] * 3


@pytest.mark.parametrize("roster", [(), (*ROSTER, "20270301 学生丁")])
def test_a_class_directory_does_not_contradict_signatures(collector, roster):
    collector.set_roster(*roster)
    ids = ["20270001", "20270002", "20270007"]
    files = {f"20270301/{index}.ipynb": collector.create_notebook(student_id) for index, student_id in enumerate(ids)}
    assert {key: s.warnings for key, s in collector.collect(files).items()} == {key: [] for key in ids}


def test_versions_in_a_students_directory_are_one_submission(collector):
    files = {
        "20270001/初稿.ipynb": collector.create_notebook(),
        "20270001/最终版.ipynb": (collector.create_notebook(), 2),
    }
    assert list_owners(collector.collect(files)) == ["20270001"]


@pytest.mark.parametrize("roster", [(), ROSTER])
@pytest.mark.parametrize(
    "source",
    [
        '学号 = "20270007、20270008"',
        '学号 = "20270007 20270008"',
        '学号 = "20270007和20270008"',
        '学号 = "20270007+20270008"',
        '学号 = ["20270007", "20270008"]',
        "学号 = 20270007, 20270008",
    ],
)
def test_a_pair_is_reviewed_for_both_students(collector, roster, source):
    collector.set_roster(*roster)
    notebook = collector.create_notebook()
    notebook["cells"][1]["source"] = source
    submissions = collector.collect({"20270007.ipynb": notebook})
    assert list_owners(submissions) == ["20270007", "20270008"]
    for submission in submissions.values():
        (warning,) = submission.warnings
        assert submission.chosen and "20270007" in warning and "20270008" in warning
    collector.write_decisions((submission.chosen[LESSON].label, "20270007、20270008"))
    assert [submission.warnings for submission in collector.collect().values()] == [[], []]


def test_a_joint_upload_does_not_displace_the_partners_own_work(collector):
    collector.set_roster(*ROSTER)
    joint = collector.create_notebook("20270007", "学生乙和学生丙")
    partner = collector.collect({"20270008.ipynb": collector.create_notebook(), "20270007.ipynb": (joint, 2)})[
        "20270008"
    ]
    assert partner.chosen[LESSON].label.startswith("20270008") and partner.alternatives and partner.warnings


@pytest.mark.parametrize(
    "source", ['学号 = "20270002"; 姓名 = "王明"', "**学号**：20270002 姓名：王明", "学号 = “2027 0002”  # 我的"]
)
def test_a_signature_as_students_type_it(collector, source):
    collector.set_roster(*ROSTER)
    notebook = collector.create_notebook()
    notebook["cells"][1]["source"] = source
    assert {key: s.warnings for key, s in collector.collect({"a.ipynb": notebook}).items()} == {"20270002": []}


def test_another_persons_signature_is_reviewed(collector):
    collector.set_roster(*ROSTER)
    submission = collector.collect({"王明.ipynb": collector.create_notebook(name="王明辉")})["20270002"]
    assert "王明辉" in submission.warnings[0]


@pytest.mark.parametrize("prefixes", [["作业1"], ["作业1", "作业1"], ["zhangsan", "lisi"]])
def test_a_class_number_does_not_make_a_canvas_name(collector, prefixes):
    files = {
        f"{prefix}_2302_2027000{index}_学生{'甲乙'[index]}.ipynb": collector.create_notebook()
        for index, prefix in enumerate(prefixes)
    }
    assert list_owners(collector.collect(files)) == ["20270000", "20270001"][: len(prefixes)]


@pytest.mark.parametrize("other_file_count", [0, 3])
@pytest.mark.parametrize(
    "name",
    [
        "zhang_san_5551_9000123_x.ipynb",
        "zhang_san_LATE_555100_9000123_x.ipynb",
        "anon_Ab3xY_9000123_x.ipynb",
        "LATE_anon_Ab3xY_9000123_x.ipynb",
        "zhangsan_123456_text.html",
        "zhangsan_123456_link.html",
    ],
)
def test_a_canvas_number_is_never_an_id(collector, name, other_file_count):
    others = {f"2027000{index}.ipynb": collector.create_notebook() for index in range(other_file_count)}
    content = collector.create_notebook() if name.endswith(".ipynb") else "<p>答案</p>"
    assert list_owners(collector.collect({name: content} | others))[other_file_count:] == ["unclear"]


@pytest.mark.parametrize(
    ("title", "logins"),
    [
        ("作业1", ["zhang_wei", "li_wei"]),
        ("作业1", ["zhang_wei", "zhang_san"]),
        ("Homework_1", ["zhang_wei", "li_wei"]),
        ("Week 2_Decision Trees", ["jdoe"]),
        ("decision_trees", ["a1", "b_2", "c3", "d4", "e5"]),
    ],
)
def test_blackboard_logins_keep_their_underscores(title, logins):
    origins = detect_origins([f"{title}_{login}_attempt_2027-03-01-10-00-00_a.ipynb" for login in logins], LESSON)
    assert [origin.account for origin in origins.values()] == [f"Blackboard user {login}" for login in logins]


def test_two_blackboard_logins_are_two_submissions(collector):
    names = [f"作业1_{login}_attempt_2027-03-01-10-00-00_a.ipynb" for login in ("zhang_wei", "li_wei")]
    assert list_owners(collector.collect({name: collector.create_notebook() for name in names})) == ["unclear"] * 2


@pytest.mark.parametrize(
    ("name", "expected"), [("x_77_assignsubmission_file_/a.ipynb", "unclear"), ("x_77_9001_a.ipynb", "20270002")]
)
def test_only_moodles_numbers_are_per_assignment(collector, name, expected):
    collector.collect({name: collector.create_notebook()})
    collector.write_decisions((collector.read_decisions()[0]["hand_in"], "20270002"))
    assert list_owners(collector.collect()) == ["20270002"]
    collector.course.get_release_directory(LESSON).rename(collector.course.get_release_directory("03-next"))
    collector.course.get_source_directory(LESSON).rename(collector.course.get_source_directory("03-next"))
    collector.assignment.name = "03-next"
    assert list_owners(collector.collect({name: collector.create_notebook()})) == [expected]


def test_gbk_names_that_are_also_valid_utf8(collector):
    collector.set_roster("20270001 郑伟", "20270002 谢强", "20270003 叶平")
    files = {f"{student.name}.ipynb": collector.create_notebook() for student in collector.roster}
    assert list_owners(collector.collect(create_zip(files, GbkName))) == ["20270001", "20270002", "20270003"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["郑伟"]),
        ("gbk", ["hw1_谢强.ipynb", "王喆"]),
        ("utf-8", ["郑伟", "谢强"]),
        ("utf-8", ["José Müller.ipynb"]),
        ("utf-8", ["买买提·艾力"]),
        ("utf-8", ["Иван"]),
    ],
)
def test_one_encoding_is_chosen_for_all_names(encoding, names):
    assert decode_names([name.encode(encoding) for name in names]) == names


def test_a_chaoxing_download(collector):
    collector.set_roster(*ROSTER)
    own_files = {"作业.ipynb": collector.create_notebook(), "微信图片_20270301120000.png": "png", "答题.doc": "1"}
    download = {
        "计科2班-作业1(附件)/20270001-学生甲.zip": create_zip(own_files, GbkName),
        "计科2班-作业1(附件)/20270002-王明.doc": "答题记录",
        "成绩.xlsx": "PK",
    }
    submissions = collector.collect(create_zip(download, GbkName))
    assert list_owners(submissions) == ["20270001", "20270002"] and "文档" in submissions["20270002"].error_message
    assert sorted(path.suffix for path in submissions["20270001"].documents.values()) == [".doc", ".png"]
    # The next download has a regenerated document beside the same notebook.
    download["计科2班-作业1(附件)/20270001-学生甲.zip"] = create_zip(own_files | {"答题.doc": ("2", 9)}, GbkName)
    assert not collector.collect(create_zip(download, GbkName))["20270001"].warnings


def test_a_directory_name_in_submitted_is_validated(collector):
    submit_notebook(collector.course, "2.02701E+11", collector.create_notebook())
    assert "不是有效的学号" in collector.collect()["2.02701E+11"].warnings[0]


def test_identical_notebooks_from_two_students_are_two_submissions(collector):
    notebook = collector.create_notebook()
    for student_id in ("20270001", "20270002"):
        submissions = collector.collect(write_file(collector.directory / f"{student_id}.ipynb", notebook))
    assert list_owners(submissions) == ["20270001", "20270002"]
