"""The compiled round loop, with a plan's players seated at it."""

import contextlib
from pathlib import Path

import numpy as np

from manpan.engine.core.control import Control, Slot
from manpan.engine.core.state import MOST_SEATS
from manpan.kernel.record import Record
from manpan.players.workspace import Workspace
from manpan.simulate.failure import failure_of
from manpan.simulate.halt import Halt
from manpan.simulate.plan import EVERY_ROUND, Plan


def _control_for(plan: Plan, matches: range, rounds: range) -> Control:
    control = Control.new()
    control.seed, control.last_match, control.logged_matches = plan.seed, matches.stop - 1, plan.logged_matches
    control.first_logged_round, control.last_round = rounds.start, rounds.stop - 1
    control.rotating = not plan.fixed_seats
    control.label_of[: plan.seats] = [plan.labels.index(player.label) for player in plan.players]
    control.bankroll_of[: plan.seats] = plan.bankrolls
    return control


class RoundLoop:
    """The loop that plays some matches of a plan. Creating it compiles, or loads from the cache, all that it needs."""

    def __init__(
        self, plan: Plan, matches: range, charting: bool, rounds: range = EVERY_ROUND, shared: Path | None = None
    ) -> None:
        """If `shared` is given, the game's state is mapped to that file, where it outlives this process."""
        self._plan, game = plan, plan.game
        self._loop = game.compiled.loop(charting)
        self._state = game.new_state(plan.rules, plan.match_rounds)
        self._state.match = matches.start
        if shared:
            shared.write_bytes(self._state.tobytes())
            self._state = np.memmap(shared, self._state.dtype, "r+").view(np.ndarray)[0]
        self.control = _control_for(plan, matches, rounds)
        self._slots = Slot.many(MOST_SEATS)
        self._seated = [
            player.seat(game, plan.rules, slot, self._state)
            for player, slot in zip(plan.players, self._slots, strict=False)
        ]
        self._strategies = tuple(seated.choose for seated in (self._seated * MOST_SEATS)[:MOST_SEATS])

    @property
    def finished(self) -> bool:
        return bool(self._state.match > self.control.last_match)

    def fill(self, tables: Record, halt: Halt) -> None:
        """Play on until one of the tables is full, or until all the matches have been played."""
        error = None
        with (
            halt.watching(self.control),
            Workspace.taking_turns() if self._plan.runs_python else contextlib.nullcontext(),
        ):
            try:
                self._loop(self._state, self.control, self._strategies, self._slots, tables)
            except Exception as raised:
                error = raised
        if error or self.control.failed:
            called = self.control.called
            raise failure_of(self._plan, self._state, int(self._slots[called].seat), self._seated[called], error)

    def leave(self) -> float:
        """Unseat the players, and return the CPU time that they spent outside this process."""
        return sum(seated.leave() for seated in self._seated)
