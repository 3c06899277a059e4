"""Bit arithmetic on a set of cards, for all twelve months at once."""

from manpan.kernel.bits import first
from manpan.kernel.jit import compiled

from ..cards import FIRST_OF_EACH_MONTH, MONTH_CARDS

_PAIRS = FIRST_OF_EACH_MONTH * 0b0101
_HALVES = FIRST_OF_EACH_MONTH * 0b0011


@compiled(inline=True)
def month_number(card: int) -> int:
    """A card's month, counted from 0 to 11."""
    return first(card) >> 2


@compiled(inline=True)
def month_of(card: int) -> int:
    """All four cards of this card's month."""
    return 0b1111 << (first(card) & 0b111100)


@compiled(inline=True)
def months_with(cards: int, least: int) -> int:
    """All four cards of each month in which `cards` has at least `least` cards. `least` is from 1 to 4."""
    if least == 1:
        pairs = cards | cards >> 2
        return ((pairs | pairs >> 1) & FIRST_OF_EACH_MONTH) * 0b1111
    cards &= MONTH_CARDS
    pairs = (cards & _PAIRS) + (cards >> 1 & _PAIRS)
    counts = (pairs & _HALVES) + (pairs >> 2 & _HALVES)
    # Adding 8 - least carries into a month's top bit exactly when its count reaches `least`.
    return ((counts + FIRST_OF_EACH_MONTH * (8 - least)) >> 3 & FIRST_OF_EACH_MONTH) * 0b1111
