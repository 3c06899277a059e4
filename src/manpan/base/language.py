"""Choosing the language. --lang comes first, then MANPAN_LANG, and then, on the command line only, the locale."""

import locale
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from manpan.base.errors import Message, unknown
from manpan.base.options import text
from manpan.base.text import LANGUAGES, Text, default_language, in_language

LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")


@contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    """Use `lang` inside the block. If it is None, keep the language that has been chosen so far.

    An error that leaves the block keeps its message in the block's language.
    """
    what = Text("language", "언어")
    if lang is None:
        lang, what = default_language() or "en", Text("language in MANPAN_LANG", "MANPAN_LANG 언어")
    if text(lang, "lang").lower() not in LANGUAGES:
        raise unknown(what, lang, LANGUAGES)
    with in_language(lang.lower()):
        try:
            yield
        except Message as error:
            error._settle_language()
            raise


def locale_language() -> str:
    """The locale's language, from the first of LOCALE_VARIABLES that is set, or else from Windows' display language."""
    name = next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), "")
    if sys.platform == "win32" and not name:
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return "ko" if re.match(r"(?i)ko(rean)?(?![a-z])", name) else "en"
