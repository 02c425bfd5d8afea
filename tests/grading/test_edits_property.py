"""Random edits that leave the answers intact never change a score."""

import copy

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.notebooks.cells import find_defined_names
from autograder.notebooks.submitted_notebook import read_submitted_notebook
from autograder.simulation import add_cell
from support import POINTS, encode_content

STRAY = [
    "1/0",
    "x = (",
    "exit()",
    "y = None",
    "entropy = 0.9",
    "%time 1",
    "!dir",
    "print(entropy(y))",
    "len = 3",
    "del pd",
]


def is_answer(cell):
    return bool(find_defined_names(cell["source"]) & POINTS.keys())


EDITS = {
    "copy": lambda cells, i, j: cells.insert(j, copy.deepcopy(cells[i])),
    "move": lambda cells, i, j: cells.insert(j, cells.pop(i)),
    "delete": lambda cells, i, j: is_answer(cells[i]) or cells.pop(i),
    "retype": lambda cells, i, j: cells[i].update(metadata={}, id=f"new-{j}"),
    "to_markdown": lambda cells, i, j: cells[i].update(cell_type="markdown"),
    "to_code": lambda cells, i, j: cells[i].update(cell_type="code"),
    "overwrite": lambda cells, i, j: is_answer(cells[i]) or cells[i].update(source=STRAY[j % len(STRAY)]),
    "append": lambda cells, i, j: cells[i].update(source=cells[i]["source"] + "\nprint(1 / 0)"),
    "tag": lambda cells, i, j: cells[i]["metadata"].update(tags=["skip-execution"]),
    "swap_metadata": lambda cells, i, j: cells[i].update(metadata=copy.deepcopy(cells[j]["metadata"])),
    "merge": lambda cells, i, j: (
        i != j
        and is_answer(cells[i])
        and is_answer(cells[j])
        and cells[i].update(source=cells[i]["source"] + "\n" + cells[j]["source"])
    ),
    "stray": lambda cells, i, j: add_cell({"cells": cells}, i, STRAY[j % len(STRAY)]),
    "strip": lambda cells, i, j: [cell.update(metadata={}, id="") for cell in cells],
}


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(list(EDITS)), st.booleans(), st.integers(0, 99), st.integers(0, 99)),
        min_size=3,
        max_size=20,
    )
)
def test_scores_do_not_change(engine, simulator, edits):
    wrong = {"class_shares": simulator.render_with_body("class_shares", "return 1 / 0")}
    notebook = simulator.create_notebook(simulator.get_correct_answers() | wrong)
    cells = notebook["cells"]
    for name, aim_at_an_answer, i, j in edits:
        targets = [k for k, cell in enumerate(cells) if is_answer(cell) or not aim_at_an_answer]
        EDITS[name](cells, targets[i % len(targets)], j % len(cells))
    _, result = engine.grade_notebook(
        engine.assignment.masters[0], read_submitted_notebook(encode_content(notebook)), {}
    )
    assert {name: result.scores[f"{name}_score"] for name in POINTS} == POINTS | {"class_shares": 0}
