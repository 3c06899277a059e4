"""Playing each legal move out, in worlds that fit what the seat can see."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from manpan.base.progress import progress_bar
from manpan.engine.core.control import Slot
from manpan.engine.core.state import Moves
from manpan.engine.stepper import Stepper
from manpan.kernel.record import Stream
from manpan.players.player import Player
from manpan.simulate.runner import PLAYING
from manpan.simulate.workers import Workers
from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import FEW_UNITS, Statistic, combination

_TASK_ROLLOUTS = 2000
_EXHAUSTIVE = 1000
"""Playouts end alike only when few cards are hidden, and so many then meet nearly every way that those can lie."""


def move_gains(position: Stepper, policy: Player, size: int, seed: int, codes: Sequence[int]) -> Values:
    """The money that each of these moves makes (columns) in each imagined world (rows)."""
    compiled, view, moves = position.game.compiled, position.view, Moves.new()
    moves.length, moves.moves[: len(codes)] = len(codes), codes
    gains, slot = np.zeros((size, moves.length), np.int64), Slot.new()
    search = compiled.template("learned_search" if policy.is_learned else "search")
    appraise, parameters = search.appraise, slot.parameters
    seated = []  # It keeps a learned player's net alive.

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
    """The mean of what some playouts made, in `unit`s. It is `certain` if no hidden card can bear on it.

    Late in a round most playouts end alike, and then the error rests on the few that do not.
    """
    size, moments = len(playouts), Moments.of((playouts, np.full(len(playouts), unit)), skew=True)
    statistic, unusual = combination(moments, {(0, 1): 1}), size - int(np.unique(playouts, return_counts=True)[1].max())
    if not unusual and (certain or size >= _EXHAUSTIVE):
        return replace(statistic, exact=True)
    if unusual < FEW_UNITS and size >= _EXHAUSTIVE:
        return replace(statistic, grain=float(np.ptp(playouts)) / unit / size)
    return statistic.resting_on(unusual)
