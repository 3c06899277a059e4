"""One strategy's results against another, read from the arms in which it took each seat in turn."""

from collections.abc import Iterator, Sequence

import polars as pl

from manpan.analysis.tally import units
from manpan.base.text import Text
from manpan.engine.measures import HAS_WINNER, IS_WINNER, Basis, Measure
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.stats.moments import Values
from manpan.store.folder import RunFolder
from manpan.store.tables import Block, reading

_BLOCK_ROUNDS = 200_000
Results = dict[str, Values]
"""By match: the rounds `played`, `won` and `lost`, and the `net` of all, of the wins and of the losses."""


def seating_arms(name: str, plan: Plan, player: Player, opponent: Player) -> dict[str, Plan]:
    return {f"{name}-seat-{seat}": plan.seating(player, seat, opponent) for seat in range(plan.seats)}


def spans(plan: Plan, matches: range) -> Iterator[range]:
    """`matches` in pieces that fit in memory. They do not depend on the shards, which differ from arm to arm."""
    size = max(_BLOCK_ROUNDS // plan.match_rounds, 1)
    return (matches[first : first + size] for first in range(0, len(matches), size))


def _measures(seat: int) -> list[Measure]:
    own = pl.col("seat") == seat
    won, lost, net = own & IS_WINNER, own & HAS_WINNER & ~IS_WINNER, pl.col("net")
    terms = {
        "played": own,
        "won": won,
        "lost": lost,
        "net": net * own,
        "net_of_wins": net * won,
        "net_of_losses": net * lost,
    }
    basis = Basis("results", own, Text("", ""))
    return [Measure(name, basis.name, y, basis) for name, y in terms.items()]


def results_in(block: Block, seat: int) -> Results:
    # Sums over seatings, and their multiples, could pass 64 bits only with stakes as absurd as this.
    kind = object if int(block.plan.rules["bankroll"]) * block.plan.match_rounds > 2**52 else "i8"
    return {name: y.astype(kind) for name, (y, _) in units(block, _measures(seat)).items()}


def results_by_seat(arms: Sequence[RunFolder], matches: range) -> list[Results]:
    """The results of the strategy that sits in seat s of arms[s]."""
    found = []
    for seat, arm in enumerate(arms):
        with reading(arm):
            found.append(results_in(Block.of_folder(arm, matches), seat))
    return found


def summed(by_seat: Sequence[Results]) -> Results:
    return {name: sum((results[name] for results in by_seat[1:]), by_seat[0][name]) for name in by_seat[0]}
