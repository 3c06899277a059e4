"""The bundled font of Hangul and Hanja, for machines that have none."""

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
    """For a chart. A character that neither font has becomes its plain form, or else its code, such as [U+1F3B4]."""

    def shown(letter: str) -> str:
        forms = (letter, " " if letter.isspace() else unicodedata.normalize("NFKC", letter))
        return next((form for form in forms if _drawable().issuperset(form)), f"[U+{ord(letter):04X}]")

    return "".join(map(shown, unicodedata.normalize("NFC", text)))  # macOS splits the syllables of a file's name.


def web_font(text: str) -> bytes:
    """A WOFF with just the Hangul and Hanja in `text`: a few dozen kilobytes instead of megabytes."""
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
