"""Choosing the language: by --lang, else by MANPAN_LANG, else on the command line by the locale."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from manpan.base.errors import ManpanError, unknown
from manpan.base.options import text
from manpan.base.text import LANGUAGES, Text, chosen_language, in_language

VARIABLE = "MANPAN_LANG"


@contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    """Without a language, go on in the one chosen so far. An error that passes through keeps it."""
    what = Text("language", "언어")
    if lang is None and not (lang := chosen_language()):
        lang, what = os.environ.get(VARIABLE, "").strip() or "en", Text("language in MANPAN_LANG", "MANPAN_LANG의 언어")
    if text(lang, "lang").lower() not in LANGUAGES:
        raise unknown(what, lang, LANGUAGES)
    with in_language(lang.lower()):
        try:
            yield
        except ManpanError as error:
            error._settle_language()
            raise
