"""It is still an nbgrader course: stock nbgrader, nbgrader on our engine and `xigua grade` agree."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.commands.grade import grade_assignment
from autograder.commands.release import release_assignment
from autograder.storage.course import Step
from support import (
    BARE_CONFIG,
    LESSON,
    MAX_AUTO_SCORE,
    copy_course,
    create_zip,
    find_cell,
    grade_with_stock_nbgrader,
    read_auto_scores,
    read_feedback,
    read_grades,
    run_program,
    submit_notebook,
    write_file,
)


def test_three_routes_give_equal_scores(course, simulator, tmp_path):
    answers_by_student = {
        "right": simulator.get_correct_answers("with_numpy"),
        "blank": {},
        "wrong": simulator.get_correct_answers() | {"entropy": simulator.render_with_mistake("entropy", "natural_log")},
        "partly": simulator.get_correct_answers()
        | {"best_attribute": simulator.render_with_mistake("best_attribute", "best_gain_starts_at_zero")},
    }
    for student_id, answers in answers_by_student.items():
        submit_notebook(course, student_id, simulator.create_notebook(answers, written="回答" if answers else ""))
    stock = grade_with_stock_nbgrader(course, LESSON, tmp_path / "stock")
    engine_course = copy_course(course, tmp_path / "ours")
    grade_assignment(course, LESSON)
    scores = {student_id: float(row["auto_score"]) for student_id, row in read_grades(course).items()}
    assert (scores["right"], scores["blank"]) == (MAX_AUTO_SCORE, 0)
    # Each loses points for one exercise of 25 points, and for no other.
    assert MAX_AUTO_SCORE - 25 <= scores["wrong"] < MAX_AUTO_SCORE
    assert MAX_AUTO_SCORE - 25 < scores["partly"] < MAX_AUTO_SCORE
    assert read_auto_scores(course, LESSON) == stock

    # A copied cell would stop stock nbgrader, and a kernel would let this one read the master.
    snooping = simulator.create_notebook(
        simulator.get_correct_answers()
        | {
            "entropy": f"import helpers\n{simulator.get_correct_answers()['entropy']}".replace(
                "shares =", "helpers; shares ="
            )
        }
    )
    snooping["cells"].append(find_cell(snooping, "info_gain_score") | {"id": "copy"})
    submit_notebook(engine_course, "snooping", snooping)
    run_program(engine_course.root, "nbgrader", "autograde", LESSON)
    actual = read_auto_scores(engine_course, LESSON)
    assert {key: actual[key] for key in stock} == stock
    # A nearly right function that always raises earns a quarter.
    assert (actual["snooping", LESSON, "entropy_score"], actual["snooping", LESSON, "info_gain_score"]) == (6.25, 30)


def test_the_exchange_carries_a_lesson_out_and_its_feedback_back(course, simulator, tmp_path):
    (exchange := tmp_path / "exchange").mkdir(mode=0o777)
    settings = f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(settings)
    home = write_file(tmp_path / "home" / "nbgrader_config.py", BARE_CONFIG + settings).parent
    run_program(course.root, "nbgrader", "release_assignment", LESSON)
    run_program(home, "nbgrader", "fetch_assignment", LESSON)
    assert (home / LESSON / "melon" / "node.py").exists()
    write_file(home / LESSON / f"{LESSON}.ipynb", simulator.create_notebook(simulator.get_correct_answers()))
    run_program(home, "nbgrader", "submit", LESSON)
    run_program(course.root, "nbgrader", "collect", LESSON)
    grade_assignment(course, LESSON)
    ((student_id, row),) = read_grades(course).items()
    assert (row["status"], float(row["total"])) == ("graded", MAX_AUTO_SCORE)
    run_program(course.root, "nbgrader", "release_feedback", LESSON)
    run_program(home, "nbgrader", "fetch_feedback", LESSON)
    assert [page.read_text() for page in home.glob(f"{LESSON}/feedback/*/*.html")] == [
        read_feedback(course, student_id)
    ]


def create_graded_cell(create_cell, source, grade_id, solution=False, points=None):
    metadata = {
        "grade_id": grade_id,
        "solution": solution,
        "grade": points is not None,
        "locked": not solution,
        "schema_version": 3,
        "task": False,
    }
    return create_cell(source, metadata={"nbgrader": metadata | ({} if points is None else {"points": points})})


@pytest.fixture
def homework(course):
    """An ordinary nbgrader assignment of two notebooks and a data file, written manually."""
    hidden = "assert total([1]) == 1\n### BEGIN HIDDEN TESTS\nassert total(numbers) == 424242\n### END HIDDEN TESTS"
    notebooks = {
        "sums": [
            new_code_cell("import pandas as pd\nnumbers = list(pd.read_csv('data/numbers.csv').n)"),
            create_graded_cell(
                new_code_cell,
                "def total(xs):\n    ### BEGIN SOLUTION\n    return sum(xs)\n    ### END SOLUTION",
                "total",
                True,
            ),
            create_graded_cell(new_code_cell, hidden, "test_total", points=3),
            create_graded_cell(new_code_cell, "min(2.0, total([0.5, 1.5]))", "partial", points=2),
            create_graded_cell(new_markdown_cell, "Because.", "why", True, 4),
        ],
        "plots": [
            create_graded_cell(new_code_cell, "### BEGIN SOLUTION\nanswer = 42\n### END SOLUTION", "answer", True),
            create_graded_cell(new_code_cell, "assert answer == 42", "test_answer", points=1),
        ],
    }
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    for name, cells in notebooks.items():
        write_file(
            course.root / "source" / "homework" / f"{name}.ipynb",
            nbformat.writes(new_notebook(cells=cells, metadata=kernel)),
        )
    write_file(course.root / "source/homework/data/numbers.csv", "n\n424240\n2\n")
    release_assignment(course, "homework")

    def solve_notebook(name, grade_id, source):
        notebook = nbformat.read(course.get_release_directory("homework") / f"{name}.ipynb", 4)
        find_cell(notebook, grade_id)["source"] = source
        return notebook

    return solve_notebook


def test_an_ordinary_assignment_gets_stock_scores(course, homework, tmp_path):
    bodies = {
        "right": "print(xs); return sum(xs)",
        "wrong": "return xs[0]",
        "warns": "import warnings; warnings.warn('!'); return sum(xs)",
    }
    for student_id, body in bodies.items():
        write_file(
            course.get_student_directory(Step.SUBMITTED, student_id, "homework") / "sums.ipynb",
            homework("sums", "total", f"def total(xs):\n    {body}"),
        )
    plot = "import matplotlib.pyplot as plt\nplt.plot([1])\nanswer = 42"
    write_file(
        course.get_student_directory(Step.SUBMITTED, "right", "homework") / "plots.ipynb",
        homework("plots", "answer", plot),
    )
    stock = grade_with_stock_nbgrader(course, "homework", tmp_path / "stock")
    grade_assignment(course, "homework")
    # Stock nbgrader gives 0 for a warning.
    expected = stock | {("warns", "sums", "test_total"): 3, ("warns", "sums", "partial"): 2}
    assert read_auto_scores(course, "homework") == expected != stock
    rows = read_grades(course, "homework")
    assert (rows["right"]["auto_score"], rows["wrong"]["sums/partial"], rows["wrong"]["status"]) == (
        "6",
        "0.5",
        "review",
    )
    assert "image/png" in (course.root / "autograded/right/homework/plots.ipynb").read_text()
    page = (course.root / "feedback/wrong/homework/sums.html").read_text()
    assert "AssertionError" in page and "424242" not in page
    run_program(course.root, "nbgrader", "generate_feedback", "homework", "--force", "--student", "right")
    assert "424240" in (course.root / "autograded/right/homework/sums.ipynb").read_text()
    assert "424240" not in (course.root / "feedback/right/homework/sums.html").read_text()


def test_an_ordinary_assignment_is_collected_by_content_and_survives_a_crash(course, homework, tmp_path):
    crashing = homework("sums", "total", "def total(xs):\n    return sum(xs)")
    crashing.cells.insert(2, new_code_cell("import os; os._exit(0)"))
    inbox = create_zip({"20270001/a.ipynb": crashing, "20270001/b.ipynb": homework("plots", "answer", "answer = 42")})
    grade_assignment(course, "homework", write_file(tmp_path / "in.zip", inbox))
    row = read_grades(course, "homework")["20270001"]
    assert (row["status"], row["auto_score"]) == ("graded", "6")
