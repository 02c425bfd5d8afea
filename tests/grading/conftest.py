import pytest

from autograder.grading.engine import Engine
from autograder.storage.assignment import load_assignment, load_setup_code
from support import LESSON, open_pool


@pytest.fixture(scope="module")
def engine(released):
    with open_pool(released.root, load_setup_code(released, LESSON)) as pool:
        yield Engine(load_assignment(released, LESSON), pool)
