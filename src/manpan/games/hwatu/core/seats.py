"""Going round the table. The seat count is a constant, so for two seats all of this compiles to next to nothing."""

from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from ..variant import SEATS
from .state import OPPONENTS


@compiled(inline=True)
def opponent(seat: int, place: int) -> int:
    """At place 0 is the next seat."""
    if SEATS == 2:
        return 1 - seat
    return seat + 1 + place - SEATS * (seat + 1 + place >= SEATS)


@compiled(inline=True)
def seats_after(first: int, seat: int) -> int:
    """How far round the table it is from the first."""
    return (SEATS + seat - first) % SEATS


@compiled(inline=True)
def of_opponents(cards: Ints, seat: int) -> int:
    """The union of their sets."""
    union = 0
    for place in range(OPPONENTS):
        union |= cards[opponent(seat, place)]
    return union


@compiled(inline=True)
def of_all(cards: Ints) -> int:
    return cards[0] | of_opponents(cards, 0)


@compiled(inline=True)
def summed(counts: Ints) -> int:
    total = 0
    for seat in range(SEATS):
        total += counts[seat]
    return total
