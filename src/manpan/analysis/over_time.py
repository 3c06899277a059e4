"""Matches as they go on: who is still in, and with how much."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from manpan.analysis.batch import Batch
from manpan.analysis.summary import Key
from manpan.analysis.units import Units
from manpan.base.text import Text
from manpan.engine.measures import FIRST_ROUND, MATCHES, SEAT_MATCHES, Measure
from manpan.stats.quantiles import Histogram

BALANCE_USES = [("seats", pl.col("balance"))]

_CHECKPOINTS = 10
_UNTITLED = Text("", "")


def checkpoints(match_rounds: int) -> list[int]:
    """Numbers of rounds after which a match is looked at. None, if it has only one."""
    steps = range(1, _CHECKPOINTS + 1) if match_rounds > 1 else ()
    return sorted({-(-match_rounds * step // _CHECKPOINTS) for step in steps})


def surviving(rounds: int) -> tuple[Measure, Measure]:
    """Matches without a bust, and players who are not bust, after so many rounds."""
    early, started = pl.col("round") < rounds, FIRST_ROUND.cast(pl.Int8)
    return (
        Measure(f"survival_{rounds}", _UNTITLED, started - (early & (pl.col("bust") > 0)), MATCHES),
        Measure(f"solvency_{rounds}", _UNTITLED, started - (early & (pl.col("balance") == 0)), SEAT_MATCHES),
    )


def balances(batch: Batch, strategies: Iterable[int | None]) -> dict[Key, Histogram]:
    """How often each balance occurs at each checkpoint. A match that is over keeps its last balances."""
    units, seats = Units(batch.column("rounds", "match")), batch.plan.seats
    by_round = batch.column("seats", "balance").reshape(-1, seats)
    ends, whose = (
        np.append(units.starts[1:], len(by_round)),
        batch.strategy_in(units.matches[:, None], np.arange(seats)),
    )
    found = {}
    for after in checkpoints(batch.plan.match_rounds):
        held = by_round[np.minimum(units.starts + after, ends) - 1]
        for strategy in strategies:
            own = held if strategy is None else held[np.broadcast_to(whose == strategy, held.shape)]
            found[balances_key(after, strategy)] = Histogram.of(own)
    return found


def balances_key(after: int, strategy: int | None) -> Key:
    return Key("balances", strategy, "after", after)
