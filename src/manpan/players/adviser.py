"""Asking a player for single moves, outside the round loop."""

import contextlib
from collections.abc import Iterator

import numpy as np

from manpan.base.errors import StrategyError
from manpan.base.text import Text
from manpan.engine.core.control import Slot
from manpan.engine.stepper import Stepper
from manpan.kernel.jit import unchecked
from manpan.kernel.record import memory_of
from manpan.players.callbacks import Callback, Callbacks
from manpan.players.connection import close_idle_programs
from manpan.players.player import Player
from manpan.players.workspace import Workspace


class Adviser:
    def __init__(self, player: Player, stepper: Stepper) -> None:
        """Seat the player in the seat that `stepper` is asking.

        An adviser for the user's own code is `bound` to that seat and that stepper. Any other adviser can serve every
        seat under the same rules.
        """
        self._player, self._compiled, self._slot = player, stepper.game.compiled, Slot.new()
        self._slot.seat = stepper.seat
        self._seated = player.seat(stepper.game, stepper.rules, self._slot, stepper.state)
        self._choose = unchecked(self._seated.choose, *self._compiled.strategy_arguments)
        self._memory, self._parameters = memory_of(self._slot, np.uint8), memory_of(self._slot.parameters, np.uint8)
        self.bound = bool(player.strategy.own_file)

    def move(self, stepper: Stepper, dice: int) -> tuple[int, int]:
        """Return the player's move, and the counter of its random stream after choosing.

        `dice` is the counter before.
        """
        view, stream = stepper.view_memory, np.array([dice], np.int64)
        if move := self._compiled.unasked_move(view, self._memory):
            return move, dice
        if not self.bound:
            return self._choose(view, self._parameters, stream), stream.item()
        self._slot.dice.counter = dice
        with self._watched():
            move = self._choose(view, self._parameters, stream)
        if not move:
            raise self._failure(None)
        return move, stream.item()

    def round_over(self) -> None:
        if self._slot.listener:
            with self._watched():
                heard = Callback(int(self._slot.listener))()
            if not heard:
                raise self._failure(None)

    def leave(self) -> None:
        self._seated.leave()
        close_idle_programs()

    @contextlib.contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            with Workspace.taking_turns():
                yield
        except Exception as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception | None) -> BaseException:
        cause = self._seated.kept.error if isinstance(self._seated.kept, Callbacks) else error
        if isinstance(cause, KeyboardInterrupt):
            return cause
        assert self._seated.complaint
        failure = StrategyError(
            Text("The strategy {label} {complaint}", "{label} 전략이 {complaint}"),
            label=self._player.label,
            complaint=self._seated.complaint(error),
        )
        failure.__cause__ = cause
        return failure
