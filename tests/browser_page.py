"""A Chromium page that can reach only the loopback interface."""

import contextlib
import os
import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

# Formgrader and nbconvert's pages ask a CDN for MathJax; nothing may leave this machine.
OFFLINE_ARGUMENTS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]


@contextlib.contextmanager
def open_page():
    executable = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=OFFLINE_ARGUMENTS)
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        yield page


def save_screenshot(target, name, **options):
    """`target` is a page or a locator."""
    if directory := os.environ.get("XIGUA_SCREENSHOTS"):
        target.screenshot(path=Path(directory, f"{name}.png"), **options)
