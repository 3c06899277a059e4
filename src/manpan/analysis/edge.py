"""A strategy's edge: its results against an opponent, on the same deals, as it takes each seat in turn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from manpan.analysis.batch import Batch
from manpan.analysis.measuring import Measuring
from manpan.analysis.summary import Key, Summary
from manpan.analysis.units import Units
from manpan.base.text import Text
from manpan.engine.core.state import NOBODY
from manpan.engine.metrics.measures import SEAT_ROUNDS, Measure, Unit
from manpan.games.dataset import DataSet
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats import counts
from manpan.stats.estimate import Estimate
from manpan.stats.moments import Moments, Values, accumulate
from manpan.stats.ratios import Statistic, change, ratio

RESULT_COLUMNS = {"rounds": ("match", "winner", "fee"), "seats": ("net",)}


def parts_of_a_won(dataset: DataSet) -> int:
    """Return the number of parts into which `Results` divides one won.

    Sums must be exact integers, and a fee does not divide evenly among the seats.
    """
    return dataset.seats if dataset.rules["fee_percent"] else 1


class Results(NamedTuple):
    """The results of one strategy, with an entry for each match."""

    net: Values
    """The strategy's net, minus the mean net of all seats. That mean is 0 unless there is a fee."""
    worth: Values
    """The number of rounds times the point value, so that `net` / `worth` is in points a round."""
    wins: Values
    losses: Values
    net_of_wins: Values
    net_of_losses: Values
    after_fees: Values
    """The net as it was paid, without the mean of all seats taken off."""
    swing: Values
    """The sum of the absolute values of each round's `net`."""

    @classmethod
    def of(cls, batch: Batch, seat: int) -> "Results":
        dataset, units, winner = batch.dataset, Units(batch.column("rounds", "match")), batch.column("rounds", "winner")
        is_win, is_loss, parts = winner == seat, (winner != seat) & (winner != NOBODY), parts_of_a_won(dataset)
        after_fees = batch.column("seats", "net")[seat :: dataset.seats] * parts
        net = after_fees + batch.column("rounds", "fee")
        worth = np.full(len(net), dataset.rules["point_value"] * parts)
        # Only with stakes as absurd as this could the sums over seatings and opponents overflow 64 bits.
        kind = object if dataset.most_money * dataset.match_rounds > 2**50 else np.int64
        columns = net, worth, is_win, is_loss, net * is_win, net * is_loss, after_fees, np.abs(net)
        return cls(*(units.sums(each).astype(kind, copy=False) for each in columns))

    @classmethod
    def in_turn(cls, batches: Iterable[Batch]) -> "Results":
        """Add up the results of a strategy that has seat 0 in the first batch, seat 1 in the second, and so on."""
        return cls.summed([cls.of(batch, seat) for seat, batch in enumerate(batches)])

    @classmethod
    def summed(cls, results: Sequence["Results"]) -> "Results":
        return cls(*(reduce(np.add, columns) for columns in zip(*results, strict=True)))

    def edge(self) -> Moments:
        return Moments.of((self.net, self.worth), skew=True)


def edge_of(moments: Moments, players: Sequence[Player]) -> Statistic:
    """Estimate the edge between some players. If they all play the same strategy, the edge is exactly 0."""
    alike = all((each.strategy, each.behaviour()) == (players[0].strategy, players[0].behaviour()) for each in players)
    return replace(ratio(moments), exact=alike and not moments.nonzero)


def seating_arms(name: str, plan: Plan, player: Player, opponent: Player) -> dict[str, Plan]:
    return {f"{name}-seat-{seat}": arm for seat, arm in enumerate(plan.seatings(player, opponent))}


def _edge(batches: Sequence[Batch]) -> Moments:
    return Results.in_turn(batches).edge()


def edge_work(plan: Plan, player: Player, opponent: Player) -> Work[Moments]:
    return Work(replace(plan, events=0).seatings(player, opponent), Measuring(RESULT_COLUMNS, _edge))


def edges(runner: Runner, plan: Plan, players: Sequence[Player], opponent: Player) -> list[Statistic]:
    """Measure each player's edge over `opponent` in points a round, on the plan's deals. No tables are kept."""
    totals: dict[int, Moments] = {}
    for number, shard in runner.play_each([edge_work(plan, player, opponent) for player in players]):
        accumulate(totals, number, shard.result)
    return [edge_of(totals[number], [player, opponent]) for number, player in enumerate(players)]


def _two_edges(batches: Sequence[Batch]) -> Moments:
    one, other = Results.in_turn(batches[: len(batches) // 2]), Results.in_turn(batches[len(batches) // 2 :])
    return Moments.of((one.net, one.worth, other.net, other.worth), skew=True)


def edge_and_gain(
    runner: Runner, plan: Plan, player: Player, start: Player | None, opponent: Player
) -> tuple[Statistic, Statistic | None]:
    """Measure a player's edge over `opponent`, and by how much it exceeds any `start`'s edge on the same deals."""
    if start is None:
        return edges(runner, plan, [player], opponent)[0], None
    arms = [arm for each in (player, start) for arm in edge_work(plan, each, opponent).arms]
    moments = reduce(
        Moments.__add__, (shard.result for shard in runner.play(Work(arms, Measuring(RESULT_COLUMNS, _two_edges))))
    )
    return edge_of(moments, [player, opponent]), change(moments)


EDGE = Measure("edge", Text("Edge per round", "판당 우위"), None, SEAT_ROUNDS, Unit.POINTS, signed=True)
WIN_RATE = "win_rate"
STRENGTH = (WIN_RATE, EDGE.name)


def _strength(batches: Sequence[Batch]) -> Summary:
    results = Results.in_turn(batches)
    wins = Moments.of((results.wins, results.wins + results.losses))
    return Summary([batches[0].matches], {Key(WIN_RATE): wins, Key(EDGE.name): results.edge()})


def strengths(runner: Runner, plan: Plan, players: Sequence[Player], opponent: Player) -> list[dict[str, Estimate]]:
    """Measure each player's win rate and edge against `opponent`, as `edges` does."""
    works = [Work(edge_work(plan, each, opponent).arms, Measuring(RESULT_COLUMNS, _strength)) for each in players]
    totals = [Summary()] * len(players)
    for number, shard in runner.play_each(works):
        totals[number] += shard.result
    return [
        {
            WIN_RATE: counts.share(total.moments(Key(WIN_RATE))),
            EDGE.name: edge_of(total.moments(Key(EDGE.name)), [player, opponent]).estimate(),
        }
        for player, total in zip(players, totals, strict=True)
    ]
