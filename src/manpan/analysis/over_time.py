"""How matches develop over their rounds: who is still in, and with how much money."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from manpan.analysis.batch import Batch
from manpan.analysis.summary import Key, Part, Summary
from manpan.games.dataset import DataSet
from manpan.stats import counts
from manpan.stats.estimate import Estimate
from manpan.stats.moments import Moments, Values
from manpan.stats.quantiles import Histogram

BALANCE_USES = [("seats", pl.col("balance"))]

_CHECKPOINTS = 10


def checkpoints_of(dataset: DataSet) -> list[int]:
    """Return the numbers of rounds after which a match is measured. A match of one round has no checkpoints."""
    rounds = dataset.match_rounds
    steps = range(1, _CHECKPOINTS + 1) if rounds > 1 and dataset.is_whole("seats", "balance") else ()
    return sorted({-(-rounds * step // _CHECKPOINTS) for step in steps})


def _rounded_down(balances: Values) -> Values:
    """Round balances down to four significant digits.

    If nearly every balance is different, their histogram would otherwise grow with the run.
    """
    units = 10 ** np.searchsorted(10 ** np.arange(4, 19), balances, "right")
    return np.asarray(balances // units * units)


def over_time(batch: Batch, strategies: Iterable[int | None]) -> dict[Key, Part]:
    """Measure at each checkpoint who has not gone bust, and how often each balance occurs.

    A bust that a refill undoes does not count. A match that has ended keeps its last balances. For all strategies
    together, survival means that nobody in the match has gone bust.
    """
    parts: dict[Key, Part] = {}
    seats, matches = batch.dataset.seats, np.arange(batch.matches.start, batch.matches.stop)
    for after in checkpoints_of(batch.dataset):
        by_round, starts = batch.column("seats", "balance").reshape(-1, seats), batch.first_rounds
        ends = np.append(starts[1:], len(by_round))
        held = by_round[np.minimum(starts + after, ends) - 1]
        solvent = (held > 0) | (starts + after < ends)[:, None]
        held = _rounded_down(held) if batch.dataset.has_odd_balances else held
        for strategy in strategies:
            if strategy is None:
                own, alive = held, (solvent.all(axis=1), np.ones(len(held), bool))
            else:
                whose = np.broadcast_to(
                    batch.dataset.strategy_in(matches[:, None], np.arange(seats)) == strategy, held.shape
                )
                own, alive = held[whose], ((whose & solvent).sum(axis=1), whose.sum(axis=1))
            parts[Key("balances", strategy, "after", after)] = Histogram.of(own)
            parts[Key("survival", strategy, "after", after)] = Moments.of(alive)
    return parts


def survival(summary: Summary, after: int, strategy: int | None) -> Estimate:
    moments = summary.get(Moments, Key("survival", strategy, "after", after))
    return counts.share(moments) if moments else Estimate(None, None, None, 0)


def balances(summary: Summary, after: int, strategy: int | None) -> Histogram:
    return summary.get(Histogram, Key("balances", strategy, "after", after)) or Histogram()
