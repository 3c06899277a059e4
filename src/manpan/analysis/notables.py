"""The biggest and strangest rounds."""

from typing import NamedTuple

import numpy as np
import polars as pl

from manpan.analysis.batch import Batch
from manpan.analysis.summary import Key, Summary
from manpan.base.text import Text
from manpan.engine.core.state import MOST_SEATS
from manpan.engine.metrics.catalogue import Catalogue, Oddity
from manpan.stats.top import Top

_BIGGEST = Oddity(Text("Most points", "가장 큰 점수"), "rounds", pl.col("points"))
_BIGGEST_LISTED, _ODDITIES_LISTED, _ARMS_LISTED = 5, 2, 10
_STRETCH = 128


class Notable(NamedTuple):
    title: Text
    value: int
    match: int
    round: int
    arm: str
    """Its folder, from the study's; empty in a run."""


def notable_uses(catalogue: Catalogue) -> list[tuple[str, pl.Expr]]:
    return [(each.table, use) for each in (_BIGGEST, *catalogue.oddities) for use in (each.value, pl.col("round"))]


def notable_parts(batch: Batch, catalogue: Catalogue, arm: str = "", apart: bool = False) -> dict[Key, Top]:
    """The arms of a study share one list of each kind, except those that are kept `apart`."""
    found = {}
    for number, oddity in enumerate((_BIGGEST, *catalogue.oddities)):
        size = _BIGGEST_LISTED if oddity is _BIGGEST else _ODDITIES_LISTED
        rows = batch.evaluate(oddity.table, {"value": oddity.value, "match": pl.col("match"), "round": pl.col("round")})
        # Several rows may be of one round, and of equals the earliest count.
        values, most = rows["value"], size * MOST_SEATS
        peaks = np.sort(np.maximum.reduceat(values, np.arange(0, len(values), _STRETCH)))
        least = max(peaks[-most], 1) if len(peaks) >= most else 1  # So many rows reach it.
        best = np.concatenate([np.flatnonzero(values > least), np.flatnonzero(values == least)[:most]])
        entries = zip(*(column[best].tolist() for column in rows.values()), strict=True)
        key = Key("notable", number, arm if apart else None)
        found[key] = Top.of(size, ((value, match, index, arm) for value, match, index in entries))
    return found


def notables(summary: Summary, catalogue: Catalogue) -> list[Notable]:
    """Of each kind, the highest first. Where arms are kept apart, each gives only its highest."""
    found = []
    for number, oddity in enumerate((_BIGGEST, *catalogue.oddities)):
        tops = [top for key, top in summary.parts.items() if key[:2] == ("notable", number) and isinstance(top, Top)]
        entries = (entry for top in tops for entry in (top.entries[:1] if len(tops) > 1 else top.entries))
        found += [Notable(oddity.title, *entry) for entry in Top.of(_ARMS_LISTED, entries).entries]
    return found


def biggest_rounds(summary: Summary) -> tuple[tuple[int, int, int, str], ...]:
    """The points, match, round and arm of each."""
    return (summary.get(Top, Key("notable", 0)) or Top(0, ())).entries
