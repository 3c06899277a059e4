"""What each legal move gains, from what the seat can see: by playouts in imagined worlds, or exactly in an endgame."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from manpan.base.progress import progress_bar
from manpan.engine.core.control import Parameters, Slot
from manpan.engine.core.state import Moves
from manpan.engine.game import EXPERT
from manpan.engine.settings.parameters import ENDGAME, Dials
from manpan.engine.stepper import Stepper
from manpan.kernel.record import Stream
from manpan.players.learned import Learned
from manpan.players.player import Player
from manpan.simulate.runner import PLAYING
from manpan.simulate.workers import Workers
from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import FEW_UNITS, Statistic, combination

_TASK_ROLLOUTS = 2000
_DECIMALS = 6
"""Solved gains are rounded, so that equal moves do not differ by the last bits of a sum of floats."""
_EXHAUSTIVE = 1000
"""The number of playouts that is taken to cover nearly every way in which the hidden cards can lie.

This applies when the playouts end alike, which happens only when few cards are hidden.
"""


def _listed(codes: Sequence[int]) -> Moves:
    moves = Moves.new()
    moves.length, moves.moves[: len(codes)] = len(codes), codes
    return moves


def solved_gains(position: Stepper, policy: Player) -> list[float] | None:
    """Return the money that each legal move makes on average, or None if this is no endgame that the policy solves.

    A learned player solves the longest endgame that can be solved, unless its own dials say how it plays.
    """
    game, dials = position.game, policy.parameters
    if not (policy.is_learned and game.longest_endgame):
        return None
    is_dialled = ENDGAME in policy.written or Dials.distort(dials)
    mind, _net = policy.strategy.under(game, position.rules).weights.mind(game, position.rules)
    mind.endgame = int(dials[ENDGAME]) if is_dialled else game.longest_endgame
    endgame, asked = game.compiled.template("endgame.player"), (position.view, Parameters.copy_of(mind))
    gains = np.full(len(position.codes), np.nan)
    with Workers() as workers:
        workers.call(lambda: endgame.is_endgame(*asked) and endgame.appraise(*asked, _listed(position.codes), gains))
    return None if np.isnan(gains[0]) else [round(gain, _DECIMALS) + 0.0 for gain in gains.tolist()]


def known(gain: float) -> Statistic:
    return Statistic(gain, 0, 1, exact=True)


def move_gains(position: Stepper, policy: Player, size: int, seed: int, codes: Sequence[int]) -> Values:
    """Return the money that each move makes, with a column for each move and a row for each imagined world."""
    compiled, view, moves = position.game.compiled, position.view, _listed(codes)
    gains, slot = np.zeros((size, moves.length), np.int64), Slot.new()
    search = compiled.template("learned_search" if policy.is_learned else "search")
    if policy.is_learned:  # The playouts need its net, even where `heuristic` stands in for it.
        weights = policy.strategy.under(position.game, position.rules).weights
        policy = replace(policy, strategy=Learned(EXPERT, weights))
    appraise, parameters = search.appraise, slot.parameters
    seated = []  # This reference keeps a learned player's net alive.

    def fill(first: int) -> int:
        dice = Stream.new()
        dice.counter = int.from_bytes(hashlib.sha256(f"{seed} {first}".encode()).digest()[:8], signed=True)
        appraise(view, parameters, dice, moves, part := gains[first : first + _TASK_ROLLOUTS])
        return int(part.size)

    with Workers() as workers:
        workers.call(lambda: seated.append(policy.seat(position.game, position.rules, slot, position.state)))
        workers.call(lambda: appraise(view, parameters, Stream.new(), moves, gains[:0]))
        with progress_bar(PLAYING, gains.size) as advance:
            for done in workers.map(fill, ((first,) for first in range(0, size, _TASK_ROLLOUTS))):
                advance(done)
    return gains


def mean_of(playouts: Values, unit: int = 1, certain: bool = False) -> Statistic:
    """Estimate the mean gain of some playouts, in multiples of `unit`.

    `certain` says that no hidden card can affect the gain. Late in a round most playouts end alike, and the standard
    error then rests on the few that do not.
    """
    size, moments = len(playouts), Moments.of((playouts, np.full(len(playouts), unit)), skew=True)
    statistic, unusual = combination(moments, {(0, 1): 1}), size - int(np.unique(playouts, return_counts=True)[1].max())
    if not unusual and (certain or size >= _EXHAUSTIVE):
        return replace(statistic, exact=True)
    if unusual < FEW_UNITS and size >= _EXHAUSTIVE:
        return replace(statistic, grain=float(np.ptp(playouts)) / unit / size)
    return statistic.resting_on(unusual)
