"""The page templates, with filters for Markdown and Python. The HTML needs no script and no network."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder.io.digest import compute_digest
from autograder.io.markdown import MAX_TEXT, convert_markdown, truncate_text
from autograder.io.percentages import round_percentages

TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


def render_markdown(text: str, attachments: Mapping[str, Any] | None = None) -> Markup:
    """`attachments` is a cell's: file name -> MIME type -> base64."""
    if attachments or len(text) > MAX_TEXT:
        return Markup(convert_markdown(text, attachments or {}))
    return _render_cached(text)


@functools.lru_cache(maxsize=128)
def _render_cached(text: str) -> Markup:
    return Markup(convert_markdown(text, {}))


@functools.lru_cache(maxsize=128)
def highlight_lines(source: str) -> list[Markup]:
    return [Markup(line) for line in highlight(truncate_text(source), _LEXER, _FORMATTER).rstrip("\n").split("\n")]


def format_score(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


@functools.cache
def compute_templates_digest() -> str:
    return compute_digest(b"".join(path.read_bytes() for path in sorted(TEMPLATE_DIRECTORY.iterdir())))


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATE_DIRECTORY),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters.update(
    markdown=render_markdown,
    code_lines=highlight_lines,
    number=format_score,
    percentages=round_percentages,
    percent=lambda share: f"{round(100 * share, 1):g}%",
)
