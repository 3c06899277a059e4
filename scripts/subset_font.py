"""Rebuild the bundled Hangul font from NanumGothic.ttf (Debian's fonts-nanum, or hangeul.naver.com).

    python scripts/subset_font.py /usr/share/fonts/truetype/nanum/NanumGothic.ttf

Every modern syllable, Hanja and kana is kept, since a strategy may be named with any. The licence reserves the name
Nanum for the original, so the subset takes another.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

FAMILY = "Manpan Hangul"
TARGET = Path(__file__).parent.parent / "src/manpan/report/fonts/ManpanHangul.ttf"
# From U+3000 on come CJK punctuation, kana, jamo, Hanja, syllables and full-width forms.
KEPT = [*range(0x20, 0x7F), *range(0x2460, 0x2500), *range(0x3000, 0xD7A4), *range(0xF900, 0xFFF0), *map(ord, "±×·–…†")]
COPYRIGHT, NAMES, POSTSCRIPT_NAME, LICENCE = 0, (1, 3, 4), 6, 13

font = TTFont(sys.argv[1])
subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=[], name_IDs=[COPYRIGHT, 2]))
subsetter.populate(unicodes=KEPT)
subsetter.subset(font)
records = dict.fromkeys(NAMES, FAMILY) | {POSTSCRIPT_NAME: TARGET.stem, LICENCE: "SIL Open Font License, Version 1.1"}
for number, text in records.items():
    font["name"].setName(text, number, 3, 1, 0x409)
font.save(TARGET)
