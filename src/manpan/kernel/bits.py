"""Sets of cards as the bits of one integer. Bit order is card order."""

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
    """numba then indexes by it without allowing for a negative one. Mixed with a signed number, it makes a float."""
    return np.uint64(place)  # type: ignore[return-value]
