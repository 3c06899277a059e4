"""Reducing the variance of a ratio with control variates, which are columns whose mean is known to be 0."""

import math
from collections.abc import Sequence

import numpy as np

from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import Statistic

FOLDS = 8
_RIDGE = 15
"""The ridge penalty. The weights shrink as if this many extra units had shown the controls to be useless."""


def in_folds(first: int, y: Values, x: Values, controls: Sequence[Values]) -> list[Moments]:
    """The moments of each fold. Units are numbered from `first`, and a unit's fold is its number modulo FOLDS."""
    places = (slice((fold - first) % FOLDS, None, FOLDS) for fold in range(FOLDS))
    return [Moments.of([column[place] for column in (y, x, *controls)]) for place in places]


def _products(fold: Moments) -> Values:
    columns = range(sum(len(key) == 1 for key in fold.sums))
    return np.array([[float(fold.sums[min(a, b), max(a, b)]) for b in columns] for a in columns])


def controlled_ratio(folds: Sequence[Moments]) -> Statistic:
    """The ratio Σy / Σx, adjusted by cross-fitted ridge regression on the controls.

    Each fold's weights are fitted on the other folds. The adjustment therefore adds no bias, and any overfitting shows
    up in the standard error.
    """
    units, products = sum(fold.units for fold in folds), [_products(fold) for fold in folds]
    sums = np.array([[float(fold.sums[(column,)]) for column in range(len(products[0]))] for fold in folds])
    y, x = sums.sum(axis=0)[:2]
    if not x:
        return Statistic(None, None, units)
    # Each row holds the coefficients that combine one fold's columns into its adjusted y.
    coefficients = np.zeros_like(sums)
    for place, fold in enumerate(folds):
        others = np.sum(np.delete(products, place, axis=0), axis=0)
        squares = others[2:, 2:] + np.diag(others.diagonal()[2:]) * _RIDGE / max(units - fold.units, 1)
        weights = np.linalg.lstsq(squares, others[2:, 0] - y / x * others[2:, 1], rcond=None)[0]
        coefficients[place] = 1, 0, *-weights
    value = float((coefficients * sums).sum() / x)
    coefficients[:, 1] = -value
    residual_squares = max(sum(each @ own @ each for each, own in zip(coefficients, products, strict=True)), 0)
    error = math.sqrt(residual_squares * units / (units - 1)) / float(x) if units > 1 else None
    return Statistic(value, error, units, units)
