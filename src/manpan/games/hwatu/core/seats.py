"""Going round the table. The number of seats is a constant, so with two seats these compile to almost nothing."""

from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from ..variant import SEATS
from .state import OPPONENTS


@compiled(inline=True)
def opponent(seat: int, place: int) -> int:
    """One of a seat's opponents. Place 0 is the next seat in turn order, and place 1 is the seat after that."""
    if SEATS == 2:
        return 1 - seat
    return seat + 1 + place - SEATS * (seat + 1 + place >= SEATS)


@compiled(inline=True)
def seats_after(first: int, seat: int) -> int:
    """How many places `seat` comes after `first` in turn order."""
    return (SEATS + seat - first) % SEATS


@compiled(inline=True)
def of_opponents(cards: Ints, seat: int) -> int:
    """The union of the opponents' sets, given a set of cards for each seat."""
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
