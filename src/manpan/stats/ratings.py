"""Least-squares ratings: the numbers, adding up to 0, whose differences best match the edge measured in each pair."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

Pair = tuple[int, int]
_LARGEST_DENOMINATOR = 10_000


def rating_weights(pairs: Sequence[Pair], players: int) -> list[dict[Pair, Fraction]]:
    """For each player, the weight of each pair's edge in that player's rating. Weights of 0 are left out.

    A rating is a weighted sum of edges, so its standard error follows from theirs.
    """
    signs = np.array([[(player == a) - (player == b) for player in range(players)] for a, b in pairs], float)
    # In a round robin or a gauntlet the true weights are simple fractions, so rounding recovers them exactly.
    rows = (
        [Fraction(each).limit_denominator(_LARGEST_DENOMINATOR) for each in row] for row in np.linalg.pinv(signs, 1e-9)
    )
    return [{pair: weight for pair, weight in zip(pairs, row, strict=True) if weight} for row in rows]
