"""Sets of cards, held as the bits of one integer. The order of the bits is the order of the cards."""

import numpy as np

from manpan.kernel.intrinsics import count, either, first, leading_zeros
from manpan.kernel.jit import compiled

__all__ = ["count", "first", "highest", "holds", "lowest"]


@compiled(inline=True)
def lowest(bits: int) -> int:
    """The set that holds only the first member of `bits`."""
    return bits & -bits


@compiled(inline=True)
def highest(bits: int) -> int:
    """The set that holds only the last member of `bits`, which must not be empty."""
    return 1 << 63 - leading_zeros(bits)


@compiled(inline=True)
def first_of(bits: int, otherwise: int) -> int:
    """`bits or otherwise`, without a branch."""
    return either(bits != 0, bits, otherwise)


@compiled(inline=True)
def holds(bits: int, wanted: int) -> bool:
    return bits & wanted == wanted


@compiled(inline=True)
def unsigned(place: int) -> int:
    """Make an index unsigned, so that numba skips its test for a negative index.

    Use the result only for indexing: arithmetic that mixes it with a signed number gives a float.
    """
    return np.uint64(place)  # type: ignore[return-value]
