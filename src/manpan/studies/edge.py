"""Edges measured in memory, for the studies that need no tables: the same deals in every seating."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from manpan.base.progress import progress_bar
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.simulate.round_loop import Halt, RoundLoop
from manpan.simulate.runner import PLAYING, guessed_seconds
from manpan.simulate.shard import TABLES
from manpan.simulate.workers import Workers
from manpan.stats.moments import Moments, Values, accumulate
from manpan.stats.ratios import Fit, ratio

_TASK_SECONDS = 0.5


@dataclass(frozen=True)
class Nets:
    matches: range
    rounds: int
    seconds: float
    net: Values
    """Won, by match and seat."""
    played: Values
    """Rounds, by match."""
    wins: Values
    winnings: Values
    """What the winners of those wins gained, by match."""


def play_nets(plan: Plan, matches: range, halt: Halt) -> Nets:
    loop = RoundLoop(plan, matches)
    loop.control.logged_matches = 0
    started = time.thread_time()
    net, played = np.zeros((len(matches), plan.seats), np.int64), np.zeros(len(matches), np.int64)
    wins, winnings = np.zeros((2, len(matches)), np.int64)
    rows: Any = plan.game.tables.new()
    for _ in loop.fillings(rows, halt):
        size = rows["rounds"]["length"]
        match, winner = rows["rounds"]["match"][:size] - matches.start, rows["rounds"]["winner"][:size]
        nets = rows["seats"]["net"][: size * plan.seats].reshape(size, plan.seats)
        starts = np.flatnonzero(np.diff(match, prepend=-1))
        net[match[starts]] += np.add.reduceat(nets, starts)
        played[match[starts]] += np.diff(starts, append=size)
        wins[match[starts]] += np.add.reduceat(winner >= 0, starts, dtype=np.int64)
        winnings[match[starts]] += np.add.reduceat(nets[np.arange(size), winner] * (winner >= 0), starts)
        for table in TABLES:
            rows[table]["length"] = 0
    return Nets(matches, int(played.sum()), time.thread_time() - started, net, played, wins, winnings)


def play_seatings(plan: Plan, player: Player, opponent: Player, matches: range, halt: Halt) -> Moments:
    """The player's net against its rounds' worth of points, summed over the seatings of each match."""
    net = played = np.zeros(len(matches), np.int64)
    for seat in range(plan.seats):
        nets = play_nets(plan.seating(player, seat, opponent), matches, halt)
        net, played = net + nets.net[:, seat], played + nets.played
    return Moments.of((net, played * int(plan.rules["point_value"])), skew=True)


def _numbered(number: int, *arguments: Any) -> tuple[int, Moments]:
    return number, play_seatings(*arguments)


def edges(workers: Workers, plan: Plan, players: Sequence[Player], opponent: Player) -> list[Fit]:
    """Each player's edge over `opponent` in points a round, on the plan's deals."""
    table = plan.seating(players[0], 0, opponent)
    workers.prepare(table)
    size = max(int(_TASK_SECONDS / (guessed_seconds(table) * plan.seats * plan.match_rounds)), 1)
    tasks = (
        (number, plan, player, opponent, range(plan.matches)[first : first + size], workers.halt)
        for number, player in enumerate(players)
        for first in range(0, plan.matches, size)
    )
    totals: dict[int, Moments] = {}
    with progress_bar(PLAYING, len(players) * plan.seats * plan.rounds) as advance:
        for number, moments in workers.map(_numbered, tasks, table.runs_python):
            accumulate(totals, number, moments)
            advance(moments.units * plan.seats * plan.match_rounds)
    return [ratio(totals[number]) for number in range(len(players))]
