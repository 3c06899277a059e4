"""Columns of `seats` that are computed instead of stored: facts about the dealt hand, and about the player's match."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from manpan.base.text import Text
from manpan.engine.core.columns import HAND
from manpan.engine.core.state import NOBODY
from manpan.engine.metrics.catalogue import HandFact
from manpan.games.dataset import DataSet
from manpan.kernel.jit import compiled
from manpan.stats.moments import Values, read_only

OF_THE_MATCH = {
    "losses_before": Text("The player's losses in a row, before this round", "이 판 직전까지의 연패"),
    "wins_before": Text("The player's wins in a row, before this round", "이 판 직전까지의 연승"),
    "most_losses": Text("The player's most losses in a row, in the whole match", "그 매치에서의 최다 연패"),
    "most_wins": Text("The player's most wins in a row, in the whole match", "그 매치에서의 최다 연승"),
    "fell_to_a_tenth": Text(
        "Whether the player ever ends a round with a tenth of the bankroll or less, but not with 0",
        "그 매치에서 잔액이 밑천의 10분의 1 이하(0 제외)로 줄어든 적이 있는지",
    ),
    "came_back": Text(
        "Whether the player then reaches the bankroll again, without a refill", "그 뒤 충전 없이 본전을 찾았는지"
    ),
    "reached_zero": Text(
        "Whether the player ever ends a round with 0, refilled or not",
        "그 매치에서 잔액이 0이 된 적이 있는지(충전 여부와 무관)",
    ),
}
FLAGS = ("fell_to_a_tenth", "came_back", "reached_zero")


class Matches(Protocol):
    """The inputs of the derived columns, which `Batch` provides. Each array has an entry for every row of `seats`."""

    @property
    def hands(self) -> Values: ...
    @property
    def fortunes(self) -> Values: ...


class Derived(NamedTuple):
    meaning: Text
    sources: tuple[str, ...]
    """The stored columns that it is computed from."""
    of: Callable[[Matches], pl.Series]


def derived_columns(dataset: DataSet) -> dict[str, Derived]:
    facts = dataset.whole_catalogue.hand_facts if dataset.knows_hands else {}
    of_hands = (HAND,) if HAND in dataset.columns("seats") else ("round", "dealer")
    derived = {name: Derived(fact.title, of_hands, partial(_of_hands, fact)) for name, fact in facts.items()}
    for name, meaning in OF_THE_MATCH.items():
        table, sources = ("seats", ("balance", "net")) if name in FLAGS else ("rounds", ("winner",))
        if all(dataset.is_whole(table, each) for each in sources):  # These facts run through the whole match.
            derived[name] = Derived(meaning, sources, partial(_of_the_match, name))
    return derived


def _of_hands(fact: HandFact, batch: Matches) -> pl.Series:
    facts, unknown = pl.Series(fact.of(batch.hands), dtype=pl.Int32), batch.hands == NOBODY
    return facts.set(pl.Series(unknown), None) if unknown.any() else facts


def _of_the_match(name: str, batch: Matches) -> pl.Series:
    values = batch.fortunes[list(OF_THE_MATCH).index(name)]
    return pl.Series(values.astype(bool) if name in FLAGS else values)


def fortunes(first_rounds: Values, winners: Values, balances: Values, nets: Values, seats: int) -> Values:
    """Compute the OF_THE_MATCH facts, as an array with a row for each fact and a column for each row of `seats`."""
    winners, balances, nets = (read_only(each.astype(np.int64, copy=False)) for each in (winners, balances, nets))
    facts = np.empty((len(OF_THE_MATCH), len(nets)), np.int32)
    _follow(np.append(first_rounds, len(winners)), winners, balances, nets, seats, facts)
    return facts


@compiled(entry=True)
def _follow(starts: Values, winners: Values, balances: Values, nets: Values, seats: int, facts: Values) -> None:
    for match in range(len(starts) - 1):
        for seat in range(seats):
            rows = range(starts[match] * seats + seat, starts[match + 1] * seats, seats)
            bankroll = balances[rows.start] - nets[rows.start]
            losses = wins = most_losses = most_wins = 0
            down = fell = came_back = reached_zero = False
            for index, row in enumerate(rows):
                facts[0, row], facts[1, row] = losses, wins
                winner, balance = winners[starts[match] + index], balances[row]
                if winner != NOBODY:
                    losses, wins = (losses + 1) * (winner != seat), (wins + 1) * (winner == seat)
                    most_losses, most_wins = max(most_losses, losses), max(most_wins, wins)
                came_back |= down and balance >= bankroll
                down = balance > 0 and (down or balance <= bankroll // 10)
                fell |= down
                reached_zero |= balance == 0
            for row in rows:
                facts[2, row], facts[3, row], facts[4, row], facts[5, row] = most_losses, most_wins, fell, came_back
                facts[6, row] = reached_zero
