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
    """The arm's folder, relative to the study's folder. It is empty in a run."""


def notable_uses(catalogue: Catalogue) -> list[tuple[str, pl.Expr]]:
    return [(each.table, use) for each in (_BIGGEST, *catalogue.oddities) for use in (each.value, pl.col("round"))]


def notable_parts(batch: Batch, catalogue: Catalogue, arm: str = "", apart: bool = False) -> dict[Key, Top]:
    """Find the batch's most notable rounds of each kind.

    The arms of a study share one list of each kind, except that an arm that is kept `apart` has lists of its own.
    """
    tops = {}
    for number, oddity in enumerate((_BIGGEST, *catalogue.oddities)):
        size = _BIGGEST_LISTED if oddity is _BIGGEST else _ODDITIES_LISTED
        rows = batch.evaluate(oddity.table, {"value": oddity.value, "match": pl.col("match"), "round": pl.col("round")})
        # Take extra rows, since several rows may belong to one round. Among equal values, the earliest rows are taken.
        values, most = rows["value"], size * MOST_SEATS
        peaks = np.sort(np.maximum.reduceat(values, np.arange(0, len(values), _STRETCH)))
        # At least `most` rows reach this value, unless it is the floor of 1.
        least = max(peaks[-most], 1) if len(peaks) >= most else 1
        best = np.concatenate([np.flatnonzero(values > least), np.flatnonzero(values == least)[:most]])
        entries = zip(*(column[best].tolist() for column in rows.values()), strict=True)
        key = Key("notable", number, arm if apart else None)
        tops[key] = Top.of(size, ((value, match, index, arm) for value, match, index in entries))
    return tops


def notables(summary: Summary, catalogue: Catalogue) -> list[Notable]:
    """List the notable rounds of each kind, highest first. An arm that is kept apart gives only its highest."""
    listed = []
    for number, oddity in enumerate((_BIGGEST, *catalogue.oddities)):
        tops = [top for key, top in summary.parts.items() if key[:2] == ("notable", number) and isinstance(top, Top)]
        entries = (entry for top in tops for entry in (top.entries[:1] if len(tops) > 1 else top.entries))
        listed += [Notable(oddity.title, *entry) for entry in Top.of(_ARMS_LISTED, entries).entries]
    return listed


def biggest_rounds(summary: Summary) -> tuple[tuple[int, int, int, str], ...]:
    """Return the points, match, round and arm of each of the rounds with the most points."""
    return (summary.get(Top, Key("notable", 0)) or Top(0, ())).entries
