"""Ratings by least squares: the numbers, adding up to 0, whose differences come nearest to the pairs' edges."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

Pair = tuple[int, int]
_LARGEST_DENOMINATOR = 10_000


def rating_weights(pairs: Sequence[Pair], players: int) -> list[dict[Pair, Fraction]]:
    """Each rating is a weighted sum of edges, so its error follows from theirs. Weights of 0 are left out."""
    signs = np.array([[(player == a) - (player == b) for player in range(players)] for a, b in pairs], float)
    # For a round robin or a gauntlet the true weights are small fractions, which this recovers exactly.
    rows = (
        [Fraction(each).limit_denominator(_LARGEST_DENOMINATOR) for each in row] for row in np.linalg.pinv(signs, 1e-9)
    )
    return [{pair: weight for pair, weight in zip(pairs, row, strict=True) if weight} for row in rows]
