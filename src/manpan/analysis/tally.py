"""From a block of matches to each measure's y and x for every match, and on to their moments."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from manpan.engine.measures import Measure
from manpan.simulate.shard import TABLES
from manpan.simulate.workers import Workers
from manpan.stats.moments import Moments, Values, accumulate
from manpan.stats.quantiles import Histogram
from manpan.store.tables import Block

_MOST_READERS = 4
"""Each holds a block in memory."""


class Key(NamedTuple):
    name: str
    strategy: int | None = None
    """A place in the plan's labels, or None for all."""
    bands: str | None = None
    band: int | None = None


def _values(column: pl.Series) -> Values:
    try:
        return column.cast(pl.Int64).to_numpy()
    except pl.exceptions.InvalidOperationError:
        return np.array(column.to_list(), dtype=object)


def _by_match(
    block: Block, measures: Iterable[Measure], split: bool
) -> Iterator[tuple[Measure, Key, Values, Values, Values]]:
    """Each measure's matches, y and x. Matches in which it has no rows are left out."""
    queries: dict[tuple[Any, ...], list[Measure]] = defaultdict(list)
    for measure in (measure for measure in measures if measure.basis.whose or not split):
        queries[measure.basis.source, measure.by, measure.basis.whose if split else None].append(measure)
    for (source, by, whose), together in queries.items():
        keys = {"strategy_place": block.strategy_of(whose)} if whose else {}
        keys |= {"band": by.key()} if by else {}
        # Measures share their denominators, which are summed once.
        columns = {str(id(term)): term for measure in together for term in (measure.y, measure.basis.x)}
        frame = block.source(source)
        if source == "seats":
            frame = frame.with_columns(counted=pl.col("seat") >= 0 if split else pl.col("seat") == 0)
        frame = frame.select("match", **keys, **columns)
        # A table is stored in order of match, so its rows can be summed in runs, far faster than by hashing.
        in_runs = source in TABLES and not keys
        if not in_runs:
            frame = frame.group_by("match", *keys).agg(_widened(frame, name).sum() for name in columns)
        table = (frame.drop_nulls(list(keys)) if keys else frame).collect(engine="streaming")
        for values, part in (table.partition_by(list(keys), as_dict=True) if keys else {(): table}).items():
            found = dict(zip(keys, values, strict=True))
            arrays = _summed_in_runs(part) if in_runs else {column.name: _values(column) for column in part}
            for measure in together:
                key = Key(measure.name, found.get("strategy_place"), by and by.name, found.get("band"))
                yield measure, key, arrays["match"], arrays[str(id(measure.y))], arrays[str(id(measure.basis.x))]


def _summed_in_runs(rows: pl.DataFrame) -> dict[str, Values]:
    match = rows["match"].to_numpy()
    ends = np.flatnonzero(np.append(match[1:] != match[:-1], len(match) > 0))
    sums = {"match": match[ends]}
    for column in rows.drop("match"):
        values = _values(column)
        if column.dtype == pl.Int128 and len(values) and int(abs(values).max()) * len(values) >= 2**63:
            values = values.astype(object)
        # A running sum may wrap, but the differences of one are still right.
        sums[column.name] = values if len(ends) == len(match) else np.diff(values.cumsum()[ends], prepend=0)
    return sums


def _widened(frame: pl.LazyFrame, name: str) -> pl.Expr:
    """Polars lets a sum of 32-bit integers wrap."""
    return pl.col(name) if frame.collect_schema()[name] == pl.Int128 else pl.col(name).cast(pl.Int64)


def tally(blocks: Iterable[Block], measures: Sequence[Measure], split: bool, jobs: int) -> dict[Key, Moments]:
    """The moments of every measure, for all strategies together and, if `split`, for each."""

    def of_block(block: Block) -> list[tuple[Key, Moments]]:
        return [
            (key, Moments.of((y, x), None if measure.by or each else len(block.matches), skew=measure.is_amount))
            for each in ((False, True) if split else (False,))
            for measure, key, _, y, x in _by_match(block, measures, each)
        ]

    totals: dict[Key, Moments] = {}
    with Workers(min(jobs, _MOST_READERS)) as workers:
        for found in workers.map(of_block, ((block,) for block in blocks)):
            for key, moments in found:
                accumulate(totals, key, moments)
    return totals


def units(block: Block, measures: Iterable[Measure]) -> dict[str, tuple[Values, Values]]:
    """Each measure's y and x for every match of the block in order, to be paired with another arm's."""
    found = {}
    for measure, _, matches, y, x in _by_match(block, measures, split=False):
        dense = np.zeros(len(block.matches), y.dtype), np.zeros(len(block.matches), x.dtype)
        dense[0][matches - block.matches.start], dense[1][matches - block.matches.start] = y, x
        found[measure.name] = dense
    return found


def points_histograms(blocks: Iterable[Block]) -> dict[int | None, Histogram]:
    """The points of rounds with a winner: of all under None, and by the winner's strategy."""
    counts: dict[int | None, Counter[int]] = defaultdict(Counter, {None: Counter()})
    for block in blocks:
        wins = block.table("rounds").filter(pl.col("winner").is_not_null())
        for strategy, points, size in wins.group_by(block.strategy_of("winner"), "points").len().collect().iter_rows():
            counts[None][points] += size
            counts[strategy][points] += size
    return {strategy: Histogram(counted) for strategy, counted in counts.items()}
