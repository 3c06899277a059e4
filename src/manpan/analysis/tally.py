"""Computing each measure's numerator y and denominator x for every match of a batch, and then their moments.

Each table is evaluated in a single pass.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import product

import numpy as np
import polars as pl

from manpan.analysis.batch import Batch
from manpan.analysis.summary import Key
from manpan.analysis.units import Units, moments_of
from manpan.engine.core.state import MOST_SEATS, NOBODY
from manpan.engine.metrics.measures import Bands, Measure
from manpan.stats.moments import Moments, Values

_MATCH = pl.col("match")
_PLACES = np.int32(MOST_SEATS + 1)


def _expressions(measures: Iterable[Measure], split: bool) -> dict[int | str, pl.Expr]:
    """Collect the expressions that the measures need.

    An expression is keyed by its `id`, so that a denominator that measures share is evaluated once. A plain column is
    keyed by its name.
    """
    expressions: dict[int | str, pl.Expr] = {"match": _MATCH}
    for measure in measures:
        terms = (
            measure.y,
            measure.basis.x,
            measure.basis.own_x if split else None,
            measure.by.value if measure.by else None,
        )
        expressions |= {id(term): term for term in terms if term is not None}
        if split and measure.basis.whose:
            expressions[measure.basis.whose] = pl.col(measure.basis.whose).fill_null(NOBODY)
    return expressions


def _by_table(measures: Iterable[Measure]) -> dict[str, list[Measure]]:
    by_table = defaultdict(list)
    for measure in (each for each in measures if each.y is not None):
        by_table[measure.basis.table].append(measure)
    return by_table


def uses_of(measures: Iterable[Measure], split: bool = False) -> list[tuple[str, pl.Expr]]:
    """List the expressions that the measures need, each with its table, in the form that `columns_for` takes."""
    return [
        (table, each) for table, alike in _by_table(measures).items() for each in _expressions(alike, split).values()
    ]


def tally(batch: Batch, measures: Iterable[Measure], split: bool = False) -> dict[Key, Moments]:
    """Compute the moments of every measure for all strategies together and, if `split`, for each strategy too."""
    moments: dict[Key, Moments] = {}
    for table, together in _by_table(measures).items():
        rows = batch.evaluate(table, _expressions(together, split))
        groupings: dict[tuple[Bands | None, str | None], list[Measure]] = defaultdict(list)
        for measure in together:
            for whose in {None, measure.basis.whose if split else None}:
                groupings[measure.by, whose].append(measure)
        for (by, whose), alike in groupings.items():
            moments |= _grouped(batch, rows, alike, by, whose)
    return moments


def _grouped(
    batch: Batch, rows: Mapping[int | str, Values], measures: Sequence[Measure], by: Bands | None, whose: str | None
) -> dict[Key, Moments]:
    # A row's group number combines its band and its strategy. In each band, the first group is for the rows that belong
    # to NOBODY, and is left out.
    groups, lowest = None, 0
    if by:
        bands = rows[id(by.value)] if by.last is None else np.minimum(rows[id(by.value)], by.last)
        lowest = int(bands.min(initial=0))
        groups = (bands - lowest) * _PLACES
    if whose:
        groups = batch.dataset.strategy_in(rows["match"], rows[whose]) + 1 + (0 if groups is None else groups)
    units, moments = Units(rows["match"], groups), {}

    @cache
    def sums(term: int) -> Values:
        return units.sums(rows[term])

    @cache
    def widened(term: int) -> Values:
        return sums(term) if sums(term).itemsize >= 8 else sums(term).astype(np.int64)

    for measure, group in product(measures, units.groups):
        x = measure.basis.own_x if whose and measure.basis.own_x is not None else measure.basis.x
        band, place = divmod(group, int(_PLACES))
        if whose and not place:
            continue
        key = Key(measure.key, place - 1 if whose else None, by.name if by else None, band + lowest if by else None)
        # Truth values are only counted, so they need no widening.
        flags = sums(id(measure.y)).dtype == sums(id(x)).dtype == bool
        ys, xs = ((sums if flags else widened)(id(term))[units.groups[group]] for term in (measure.y, x))
        moments[key] = moments_of(ys, xs, len(batch.matches) if groups is None else None, skew=measure.is_amount)
    return moments


def by_match(batch: Batch, measures: Iterable[Measure]) -> dict[str, tuple[Values, Values]]:
    """Return each measure's y and x for every match of the batch, in order, to be paired with another arm's."""
    pairs: dict[str, tuple[Values, Values]] = {}
    for table, together in _by_table(measures).items():
        rows = batch.evaluate(table, _expressions(together, split=False))
        units = Units(matches := rows.pop("match"))
        dense = {term: units.sums(values) for term, values in rows.items()}
        if units.size < len(batch.matches):
            places = np.unique(matches) - batch.matches.start
            for term, sums in list(dense.items()):
                dense[term] = np.zeros(len(batch.matches), sums.dtype)
                dense[term][places] = sums
        pairs |= {measure.name: (dense[id(measure.y)], dense[id(measure.basis.x)]) for measure in together}
    return pairs
