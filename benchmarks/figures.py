"""How fast the interactive figures are built, and how fast they react in JupyterLab in Chromium.

A reaction is timed from the key event's timestamp to the first task after the next painted frame.
The CPU time of the page's main thread is given too, because a busy machine inflates it much less.
"""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import CDPSession, Page

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from figure_examples import EXAMPLES, STYLES, load_functions
from figure_notebook import get_figure, open_notebook, run_all_cells

LIMIT_MILLISECONDS = 100
KEY_COUNT = 24
# Each key changes the state. In the pruning figure, Enter toggles the root, which moves everything.
DEFAULT_KEYS = ("End", "ArrowLeft", "Home", "ArrowRight")
KEYS = {"pruning": ("Enter",)}
START_TIMER = """() => {
    window.reaction = new Promise(resolve => addEventListener("keydown", event => {
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - event.timeStamp)));
    }, { capture: true, once: true }));
}"""


def measure_build(name: str, style: str) -> tuple[float, int]:
    """CPU seconds, and the output's size in bytes."""
    functions = load_functions(style)
    start = time.process_time()
    with contextlib.redirect_stdout(None):  # one style's build_tree prints
        picture = EXAMPLES[name](functions)
    return time.process_time() - start, len((picture.html + picture.svg).encode())


def measure_reactions(page: Page, name: str) -> list[float]:
    figure, keys = get_figure(page, name), KEYS.get(name, DEFAULT_KEYS)
    figure.get_by_role("button").first.focus()
    milliseconds = []
    for index in range(KEY_COUNT):
        previous_caption = figure.locator("figcaption").inner_text()
        page.evaluate(START_TIMER)
        page.keyboard.press(keys[index % len(keys)])
        milliseconds.append(page.evaluate("window.reaction"))
        if figure.locator("figcaption").inner_text() == previous_caption:
            raise RuntimeError(f"key {keys[index % len(keys)]} did not change figure {name}")
    return milliseconds


def get_cpu_milliseconds(session: CDPSession) -> float:
    metrics = session.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def main() -> int:
    print(
        f"{'figure':<10} {'slowest build':>14} {'output':>8} {'median reaction':>16} {'slowest':>8} {'CPU per key':>12}"
    )
    slowest = 0.0
    with tempfile.TemporaryDirectory() as directory, open_notebook(Path(directory)) as page:
        run_all_cells(page)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        for name in EXAMPLES:
            seconds, size = max(measure_build(name, style) for style in STYLES)
            cpu_start = get_cpu_milliseconds(session)
            reactions = measure_reactions(page, name)
            cpu_per_key = (get_cpu_milliseconds(session) - cpu_start) / KEY_COUNT
            slowest = max(slowest, *reactions)
            print(
                f"{name:<10} {seconds:>12.2f} s {size / 1000:>5.0f} kB"
                f" {statistics.median(reactions):>13.0f} ms {max(reactions):>5.0f} ms {cpu_per_key:>9.0f} ms"
            )
    print(f"Slowest reaction: {slowest:.0f} ms; the limit is {LIMIT_MILLISECONDS} ms.")
    return int(slowest > LIMIT_MILLISECONDS)


if __name__ == "__main__":
    sys.exit(main())
