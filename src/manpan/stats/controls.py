"""A ratio with less variance, from control variates: columns whose mean is known to be 0."""

import math
from collections.abc import Sequence

import numpy as np

from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import Statistic

FOLDS = 8
_RIDGE = 15
"""The weights shrink as if so many more units had shown the controls to be of no use."""


def in_folds(first: int, y: Values, x: Values, controls: Sequence[Values]) -> list[Moments]:
    """Units are numbered from `first`, and their numbers decide their folds."""
    places = (slice((fold - first) % FOLDS, None, FOLDS) for fold in range(FOLDS))
    return [Moments.of([column[place] for column in (y, x, *controls)]) for place in places]


def _products(fold: Moments) -> Values:
    columns = range(sum(len(key) == 1 for key in fold.sums))
    return np.array([[float(fold.sums[min(a, b), max(a, b)]) for b in columns] for a in columns])


def controlled_ratio(folds: Sequence[Moments]) -> Statistic:
    """Each fold's weights are fitted on the others. So they add no bias, and an overfit shows in the error."""
    units, products = sum(fold.units for fold in folds), [_products(fold) for fold in folds]
    sums = np.array([[float(fold.sums[(column,)]) for column in range(len(products[0]))] for fold in folds])
    y, x = sums.sum(axis=0)[:2]
    if not x:
        return Statistic(None, None, units)
    # For each fold, what its columns are multiplied by to give the adjusted y.
    adjusting = np.zeros_like(sums)
    for place, fold in enumerate(folds):
        others = np.sum(np.delete(products, place, axis=0), axis=0)
        squares = others[2:, 2:] + np.diag(others.diagonal()[2:]) * _RIDGE / max(units - fold.units, 1)
        weights = np.linalg.lstsq(squares, others[2:, 0] - y / x * others[2:, 1], rcond=None)[0]
        adjusting[place] = 1, 0, *-weights
    value = float((adjusting * sums).sum() / x)
    adjusting[:, 1] = -value
    residual = max(sum(each @ own @ each for each, own in zip(adjusting, products, strict=True)), 0)
    error = math.sqrt(residual * units / (units - 1)) / float(x) if units > 1 else None
    return Statistic(value, error, units, units)
