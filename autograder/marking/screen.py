"""The marking screen as one page without external resources, for the app and for packets alike."""

import base64
import functools
import hashlib
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograder.io.markup import TEMPLATES

ASSET_DIRECTORY = Path(__file__).parent / "assets"


def render_screen(title: str, config: dict[str, Any]) -> str:
    """`config` has either "endpoint", the URL of the app's API, or "packet", with all the data."""
    return TEMPLATES.from_string(_read_asset("screen.html")).render(
        title=title,
        config=config,
        policy=get_content_security_policy(),
        style=Markup(_read_asset("screen.css")),
        script=Markup(_read_script()),
    )


@functools.cache
def get_content_security_policy() -> str:
    script_hash = base64.b64encode(hashlib.sha256(_read_script().encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{script_hash}'; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'"
    )


def _read_script() -> str:
    return _read_asset("stores.js") + _read_asset("screen.js")


@functools.cache
def _read_asset(name: str) -> str:
    return (ASSET_DIRECTORY / name).read_text(encoding="utf-8")
