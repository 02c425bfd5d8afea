"""Translates command output and error messages with gettext. The message ids are English."""

import contextlib
import contextvars
import functools
import gettext
import io
import locale
import os
import sys
from collections.abc import Iterator
from pathlib import Path

CATALOG_PATH = Path(__file__).parent / "locale" / "zh_CN.po"
# In gettext's order of precedence.
LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_language: contextvars.ContextVar[str] = contextvars.ContextVar("language", default="")


def _(message: str) -> str:
    language = _language.get() or _get_system_language()
    return _load_translations().gettext(message) if language.lower().startswith("zh") else message


@contextlib.contextmanager
def use_language(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def _get_system_language() -> str:
    return next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), "") or _get_windows_language()


def _get_windows_language() -> str:
    """The display language. Windows sets none of LOCALE_VARIABLES, and `locale` reports only the regional format."""
    if sys.platform != "win32":
        return ""
    import ctypes

    return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")


@functools.cache
def _load_translations() -> gettext.GNUTranslations:
    """Compiles the catalog in memory, so that no binary file can go stale."""
    from babel.messages import mofile, pofile

    with CATALOG_PATH.open("rb") as catalog_file:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(catalog_file))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
