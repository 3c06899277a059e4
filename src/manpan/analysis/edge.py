"""The one edge: a strategy's results against another, on the same deals with it in each seat in turn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from manpan.analysis.batch import Batch
from manpan.analysis.measuring import Measuring
from manpan.analysis.units import Units
from manpan.engine.core.state import NOBODY
from manpan.games.dataset import DataSet
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.moments import Moments, Values, accumulate
from manpan.stats.ratios import Statistic, ratio

RESULT_COLUMNS = {"rounds": ("match", "winner", "fee"), "seats": ("net",)}


def parts_of_a_won(dataset: DataSet) -> int:
    """Sums are exact, and a fee does not divide evenly among the seats. So `Results` count money in such parts."""
    return dataset.seats if dataset.rules["fee_percent"] else 1


class Results(NamedTuple):
    """One strategy's, by match."""

    net: Values
    """Less the mean net of all seats, which a fee puts below 0."""
    worth: Values
    """Its rounds times the point value, so that net over worth is in points a round."""
    wins: Values
    losses: Values
    net_of_wins: Values
    net_of_losses: Values
    after_fees: Values
    """The net itself."""
    swing: Values
    """The sum of what it won and what it lost."""

    @classmethod
    def of(cls, batch: Batch, seat: int) -> "Results":
        dataset, units, winner = batch.dataset, Units(batch.column("rounds", "match")), batch.column("rounds", "winner")
        won, lost, parts = winner == seat, (winner != seat) & (winner != NOBODY), parts_of_a_won(dataset)
        after_fees = batch.column("seats", "net")[seat :: dataset.seats] * parts
        net = after_fees + batch.column("rounds", "fee")
        worth = np.full(len(net), dataset.rules["point_value"] * parts)
        # Sums over seatings and opponents could pass 64 bits only with stakes as absurd as this.
        kind = object if dataset.most_money * dataset.match_rounds > 2**50 else np.int64
        columns = net, worth, won, lost, net * won, net * lost, after_fees, np.abs(net)
        return cls(*(units.sums(each).astype(kind, copy=False) for each in columns))

    @classmethod
    def in_turn(cls, batches: Iterable[Batch]) -> "Results":
        """Of the strategy that has seat s in batch s."""
        return cls.summed([cls.of(batch, seat) for seat, batch in enumerate(batches)])

    @classmethod
    def summed(cls, results: Sequence["Results"]) -> "Results":
        return cls(*(reduce(np.add, columns) for columns in zip(*results, strict=True)))

    def edge(self) -> Moments:
        return Moments.of((self.net, self.worth), skew=True)


def edge_of(moments: Moments, players: Sequence[Player]) -> Statistic:
    """The edge between some players. If they are all one strategy, it is exactly 0."""
    alike = all((each.strategy, each.behaviour()) == (players[0].strategy, players[0].behaviour()) for each in players)
    return replace(ratio(moments), exact=alike and not moments.nonzero)


def seating_arms(name: str, plan: Plan, player: Player, opponent: Player) -> dict[str, Plan]:
    return {f"{name}-seat-{seat}": arm for seat, arm in enumerate(plan.seatings(player, opponent))}


def _edge(batches: Sequence[Batch]) -> Moments:
    return Results.in_turn(batches).edge()


def edge_work(plan: Plan, player: Player, opponent: Player) -> Work[Moments]:
    return Work(replace(plan, events=0).seatings(player, opponent), Measuring(RESULT_COLUMNS, _edge))


def edges(runner: Runner, plan: Plan, players: Sequence[Player], opponent: Player) -> list[Statistic]:
    """Each player's edge over `opponent` in points a round, on the plan's deals, with no tables kept."""
    totals: dict[int, Moments] = {}
    for number, shard in runner.play_each([edge_work(plan, player, opponent) for player in players]):
        accumulate(totals, number, shard.result)
    return [edge_of(totals[number], [player, opponent]) for number, player in enumerate(players)]
