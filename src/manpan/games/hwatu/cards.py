"""The hwatu (화투) pack.

A set of cards is the bits of an integer, in card order with four to a month. One card is a set with one member.
"""

from manpan.engine.notation.pack import Pack

_KINDS = ("g r", "a r", "g r", "a r", "a r", "a r", "a r", "g a", "a r", "a r", "g d", "g a r d")
NAMES = (
    *(f"{month}{kind}" for month, kinds in enumerate(_KINDS, 1) for kind in f"{kinds} p1 p2".split()[:4]),
    *("j2", "j2b", "j3"),
)
_IN_KOREAN = str.maketrans({"g": "광", "a": "열끗", "r": "띠", "d": "쌍피", "p": "피", "j": "조커"})
PACK = Pack(NAMES, (name.translate(_IN_KOREAN) for name in NAMES))


def _of_kind(*endings: str) -> int:
    return PACK.parse(name for name in NAMES[:48] if name.endswith(endings))


GWANG, ANIMALS, RIBBONS, SINGLE_PI = _of_kind("g"), _of_kind("a"), _of_kind("r"), _of_kind("p1", "p2")
RAIN_GWANG, GUKJIN = PACK.parse("12g"), PACK.parse("9a")
FIRST_JOKER, SECOND_JOKER, TRIPLE_PI = PACK.parse("j2"), PACK.parse("j2b"), PACK.parse("j3")
DOUBLE_PI = _of_kind("d") | FIRST_JOKER | SECOND_JOKER
JOKERS = FIRST_JOKER | SECOND_JOKER | TRIPLE_PI
MONTH_CARDS = (1 << 48) - 1
EVERY_CARD = MONTH_CARDS | JOKERS
FIRST_OF_EACH_MONTH = MONTH_CARDS // 0b1111

GODORI = PACK.parse("2a 4a 8a")
HONGDAN, CHODAN, CHEONGDAN = PACK.parse("1r 2r 3r"), PACK.parse("4r 5r 7r"), PACK.parse("6r 9r 10r")
MISSION_SETS = (GODORI, HONGDAN, CHODAN, CHEONGDAN)
