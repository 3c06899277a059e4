"""Counter-based random streams, from SplitMix64 (Steele, Lea and Flood, 2014).

A stream's key is a chain of hashes over (seed, match, round, purpose, seat), and its n-th number is a hash of key + n ×
gamma. No number therefore depends on what was played before it, or on which worker plays it.
"""

from enum import IntEnum

import numpy as np

from manpan.kernel.bits import count, unsigned
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Record, Stream, array

_GAMMA = 0x9E3779B97F4A7C15 - 2**64
_WORD = 1 << 32
# Four picks among 52 cards share 57 random bits. The bias towards any order is at most one part in 10^9.
_FRACTION_BITS, _PICKS_A_DRAW = 57, 4


class _Picks(Record):
    places: Ints = array(64, "u1")


class Purpose(IntEnum):
    SHUFFLE = 0
    MISSION = 1
    STRATEGY = 2
    PRACTICE = 3


@compiled(inline=True)
def _mix(value: int) -> int:
    # Every operand is unsigned: with a signed one, numba would shift in sign bits or switch to floats.
    z = np.uint64(value)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@compiled(inline=True)
def _step(counter: int, steps: int) -> int:
    # Unsigned, because the compiler may assume that signed sums never wrap.
    return np.int64(np.uint64(counter) + np.uint64(steps) * np.uint64(_GAMMA))  # type: ignore[return-value]


@compiled(inline=True)
def derive(key: int, label: int) -> int:
    """The key of the stream named `label` under `key`."""
    return _mix(_step(_mix(key), label + 1))


@compiled(inline=True)
def draw(stream: Stream) -> int:
    """64 random bits."""
    stream.counter = _step(stream.counter, 1)
    return _mix(stream.counter)


@compiled(inline=True)
def below(stream: Stream, bound: int) -> int:
    """A whole number from 0 to bound - 1, exactly uniform (Lemire, 2019). `bound` is from 1 to 2^31 - 1."""
    while True:
        product = (draw(stream) & (_WORD - 1)) * bound
        rest = product & (_WORD - 1)
        if rest >= bound or rest >= _WORD % bound:
            return product >> 32


@compiled(inline=True)
def uniform(stream: Stream) -> float:
    """A number from 0 up to, but not including, 1."""
    return (draw(stream) & ((1 << 53) - 1)) / (1 << 53)


@compiled(inline=True)
def pick(stream: Stream, cards: int) -> int:
    """A uniformly random member of a set of cards, which must not be empty."""
    for _ in range(below(stream, count(cards))):
        cards &= cards - 1
    return cards & -cards


@compiled(inline=True)
def shuffle_into(stream: Stream, pack: Ints, cards: int) -> int:
    """Lay out the set `cards` in random order (Fisher and Yates), and return how many there are."""
    size, places = count(cards), local(_Picks).places
    for start in range(0, size, _PICKS_A_DRAW):
        # Read one draw as a fraction that holds several picks. Each pick is the fraction's next digit, in a base equal
        # to that pick's number of choices.
        fraction = draw(stream)
        for digit in range(_PICKS_A_DRAW):
            fraction = (fraction & ((1 << _FRACTION_BITS) - 1)) * (start + digit + 1)
            places[unsigned(start + digit)] = fraction >> _FRACTION_BITS
    # This is a separate loop so that the processor knows early which of these reads depend on a write.
    for laid in range(size):
        pack[laid] = pack[places[laid]]
        pack[places[laid]] = cards & -cards
        cards &= cards - 1
    return size
