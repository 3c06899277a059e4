"""The bundled Hangul font, for machines that have none."""

import io
import logging
from functools import cache
from pathlib import Path

FAMILY = "Manpan Hangul"
FILE = Path(__file__).parent / "fonts" / "ManpanHangul.ttf"


@cache
def register_font() -> None:
    from matplotlib import font_manager

    font_manager.fontManager.addfont(FILE)


def web_font(text: str) -> bytes:
    """A WOFF with just the Hangul in `text`: a few dozen kilobytes instead of two megabytes."""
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
