"""Random histories of uploads by simulated students: nothing is lost, and repeating an upload changes nothing."""

import json
from random import Random

import pytest

from support import LESSON

STUDENTS = {"20270001": "王明", "20270002": "王明月", "20270003": "同名", "20270004": "同名"}
PATHS = (
    "{id}.ipynb", "{name}.ipynb", "{name}辉.ipynb", "作业1_20270301/{name}.ipynb", "{id}-{name}/最终版.ipynb",
    "{name}_55{user}_900{user}{batch}_a.ipynb", "作业_{id}_attempt_2027-03-0{batch}-10-00-00_a.ipynb", "a.ipynb",
)  # fmt: skip


@pytest.mark.parametrize("seed", range(10))
def test_every_distinct_notebook_is_graded_and_none_for_another_student(collector, seed):
    rng, uploads, authors = Random(seed), [], {}
    collector.set_roster(*(f"{student_id} {name}" for student_id, name in STUDENTS.items()))
    for batch in range(1, 6):
        uploads.append(files := {})
        for user, (student_id, name) in enumerate(STUDENTS.items()):
            path = rng.choice(PATHS).format(id=student_id, name=name, user=user, batch=batch)
            if path not in files:
                notebook = collector.create_notebook(rng.choice(["", student_id]), rng.choice(["", name]))
                files[path], authors[json.dumps(notebook)] = (notebook, rng.randint(1, 9)), student_id
                files[path.replace(".ipynb", rng.choice([".pdf", ".rar", ".py", ".txt"]))] = (f"{batch}{user}", 5)
        submissions = collector.collect(files)

    graded = {
        json.dumps(json.loads(candidate.path.read_bytes())): student_id
        for student_id, submission in submissions.items()
        for candidate in (*submission.chosen.values(), *submission.alternatives.get(LESSON, []))
    }
    assert graded.keys() == authors.keys()
    assert all(owner == authors[key] or owner.startswith("unclear-") for key, owner in graded.items())
    assert {path for files in uploads for path in files} == {row[0].partition(" [")[0] for row in collector.files}
    chosen = {student_id: submission.chosen for student_id, submission in submissions.items()}
    repeated = collector.collect({path: (content, 20) for path, (content, _) in rng.choice(uploads).items()})
    assert {student_id: submission.chosen for student_id, submission in repeated.items()} == chosen
    assert repeated == submissions
