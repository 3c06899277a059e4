"""Text in English and Korean. Both are written where the text is used, so neither can go missing."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from manpan.base import korean

LANGUAGES = ("en", "ko")
VARIABLE = "MANPAN_LANG"
_language: ContextVar[str | None] = ContextVar("language", default=None)


@dataclass(frozen=True)
class Text:
    en: str
    ko: str

    def __str__(self) -> str:
        return self.ko if _language.get() == "ko" else self.en

    def __call__(self, /, **values: object) -> str:
        """The text in the current language, with its {fields} filled in."""
        return korean.fill(self.ko, values) if _language.get() == "ko" else self.en.format(**values)

    def filled(self, /, **values: object) -> "Text":
        """Fill in the {fields} in both languages, for text that is kept until a language has been chosen."""
        return Text.of(lambda: self(**values))

    @classmethod
    def of(cls, words: Callable[[], object]) -> "Text":
        """Build a Text by calling `words` once in each language."""
        with in_language("en"):
            english = str(words())
        with in_language("ko"):
            return cls(english, str(words()))


Words = Text | str
"""Anything that is shown to a user. A plain string is for what both languages share, such as a name or a flag."""
OR, AND = Text(" or ", " 또는 "), Text(" and ", ", ")


def joined(parts: Iterable[object], between: Words = "") -> Text:
    listed = list(parts)
    return Text.of(lambda: str(between).join(map(str, listed)))


def default_language() -> str:
    """The language chosen so far, or else the value of MANPAN_LANG, which may be empty or invalid."""
    return _language.get() or os.environ.get(VARIABLE, "").strip()


def language() -> str:
    return _language.get() or "en"


@contextmanager
def in_language(lang: str) -> Iterator[None]:
    """Use `lang`, which must be in LANGUAGES, inside the block. `language.speaking` validates a user's choice first."""
    token = _language.set(lang)
    try:
        yield
    finally:
        _language.reset(token)


def command_line(*words: object) -> str:
    """A manpan command, quoted for this system's shell."""
    parts = ["manpan", *map(str, words)]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def duration(seconds: float) -> str:
    if seconds < 120:
        return Text("{n:.0f} s", "{n:.0f}초")(n=max(seconds, 1))
    if seconds < 7200:
        return Text("{n:.0f} min", "{n:.0f}분")(n=seconds / 60)
    if seconds < 172_800:
        return Text("{n:.0f} hours", "{n:.0f}시간")(n=seconds / 3600)
    return Text("{n:,.0f} days", "{n:,.0f}일")(n=seconds / 86_400)


def disk_size(size: float) -> str:
    unit, scale = ("TB", 1e12) if size >= 1e12 else ("GB", 1e9) if size >= 1e9 else ("MB", 1e6)
    return f"{size / scale:,.1f} {unit}"
