"""The bundled font for Hangul and Hanja, so that reports are legible on machines without a Korean font."""

import io
import logging
import unicodedata
from functools import cache
from pathlib import Path

from manpan.base.version import source_hash

LATIN, FAMILY = "DejaVu Sans", "Manpan Hangul"
FILE = Path(__file__).parent / "fonts" / "ManpanHangul.ttf"


@cache
def register_font() -> None:
    from matplotlib import font_manager

    font_manager.fontManager.addfont(FILE)


@cache
def _drawable(letter: str) -> bool:
    from matplotlib.font_manager import findfont, get_font

    return any(get_font(file).get_char_index(ord(letter)) for file in (findfont(LATIN), FILE))


def legible(text: str) -> str:
    """Replace the characters that neither of a picture's fonts can draw.

    Such a character becomes its plain (NFKC) form if that can be drawn, and otherwise its code, such as [U+1F3B4].
    """

    if text.isascii() and text.isprintable():
        return text

    def shown(letter: str) -> str:
        forms = (letter, " " if letter.isspace() else unicodedata.normalize("NFKC", letter))
        return next((form for form in forms if all(map(_drawable, form))), f"[U+{ord(letter):04X}]")

    return "".join(map(shown, unicodedata.normalize("NFC", text)))  # macOS splits the syllables of a file's name.


def web_font(text: str) -> bytes:
    """Make a WOFF font with only the Hangul and Hanja in `text`. It takes a few dozen kilobytes, not megabytes."""
    import fontTools

    from manpan.kernel.cache import kept  # It loads numba, which a process that only draws can do without.

    letters = sorted(ord(letter) for letter in set(text) if letter >= "\u3131")
    return kept((letters, source_hash("report"), FILE.stat().st_size, fontTools.version), lambda: _subset(letters))


def _subset(letters: list[int]) -> bytes:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    font = TTFont(FILE, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(name_IDs=["*"]))
    subsetter.populate(unicodes=letters)
    subsetter.subset(font)
    font.flavor = "woff"
    data = io.BytesIO()
    font.save(data)
    return data.getvalue()
