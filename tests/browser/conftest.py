import pytest

from browser_page import open_page


@pytest.fixture
def page():
    with open_page() as page:
        yield page
