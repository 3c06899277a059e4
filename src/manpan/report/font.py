"""The bundled font for Hangul and Hanja, so that reports are legible on machines without a Korean font."""

import io
import logging
import unicodedata
from functools import cache
from pathlib import Path

LATIN, FAMILY = "DejaVu Sans", "Manpan Hangul"
FILE = Path(__file__).parent / "fonts" / "ManpanHangul.ttf"


@cache
def register_font() -> None:
    from matplotlib import font_manager

    font_manager.fontManager.addfont(FILE)


@cache
def _drawable() -> frozenset[str]:
    from matplotlib.font_manager import findfont, get_font

    return frozenset(chr(code) for file in (findfont(LATIN), FILE) for code in get_font(file).get_charmap())


def legible(text: str) -> str:
    """Replace the characters that neither of a picture's fonts can draw.

    Such a character becomes its plain (NFKC) form if that can be drawn, and otherwise its code, such as [U+1F3B4].
    """

    def shown(letter: str) -> str:
        forms = (letter, " " if letter.isspace() else unicodedata.normalize("NFKC", letter))
        return next((form for form in forms if _drawable().issuperset(form)), f"[U+{ord(letter):04X}]")

    return "".join(map(shown, unicodedata.normalize("NFC", text)))  # macOS splits the syllables of a file's name.


def web_font(text: str) -> bytes:
    """Make a WOFF font with only the Hangul and Hanja in `text`. It takes a few dozen kilobytes, not megabytes."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    font = TTFont(FILE, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(name_IDs=["*"]))
    subsetter.populate(unicodes=[ord(letter) for letter in set(text) if letter >= "\u3131"])
    subsetter.subset(font)
    font.flavor = "woff"
    data = io.BytesIO()
    font.save(data)
    return data.getvalue()
