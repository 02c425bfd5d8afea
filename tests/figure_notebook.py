"""A notebook of interactive figures in a real JupyterLab, for the browser test and benchmarks/figures.py."""

import contextlib
from pathlib import Path

import nbformat
from IPython.core.formatters import DisplayFormatter
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect

from browser_page import open_page
from figure_examples import EXAMPLES, build_example
from web_app import STARTUP_TIMEOUT_MS, load_notebook_page, start_jupyterlab

# One cell for each. The last is a second copy, with an identical output.
CELL_NAMES = (*EXAMPLES, "entropy")


def create_notebook():
    """It has saved outputs and no signature, as a notebook from another computer does."""
    setup = f"import sys\nsys.path.append({str(Path(__file__).parent)!r})\nfrom figure_examples import build_example"
    cells = [new_code_cell(setup)]
    for name in CELL_NAMES:
        output = new_output("execute_result", DisplayFormatter().format(build_example(name))[0])
        cells.append(new_code_cell(f"build_example({name!r})", outputs=[output]))
    return new_notebook(cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})


@contextlib.contextmanager
def open_notebook(directory):
    nbformat.write(create_notebook(), directory / "figures.ipynb")
    with start_jupyterlab(directory, directory / "home") as url, open_page() as page:
        load_notebook_page(page, url, "figures.ipynb")
        yield page


def click_menu(page, menu, *items):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def run_all_cells(page):
    click_menu(page, "Run", "Run All Cells")
    expect(page.locator(".melon-figure")).to_have_count(len(CELL_NAMES), timeout=STARTUP_TIMEOUT_MS)


def get_figure(page, name):
    figure = page.locator(".melon-figure figure").nth(CELL_NAMES.index(name))
    figure.evaluate("element => element.scrollIntoView({block: 'center'})")
    return figure
