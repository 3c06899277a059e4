"""The compiled round loop, with a plan's players seated at it."""

import contextlib
from pathlib import Path

import numpy as np

from manpan.engine.core.control import Control, Slot
from manpan.kernel.record import Record, memory_of
from manpan.players.workspace import Workspace
from manpan.simulate.failure import failure_of
from manpan.simulate.halt import Halt
from manpan.simulate.plan import EVERY_ROUND, Plan


def _control_for(plan: Plan, matches: range, rounds: range) -> Control:
    control = Control.new()
    control.seed, control.last_match, control.logged_matches = plan.seed, matches.stop - 1, plan.logged_matches
    control.first_logged_round, control.last_round = rounds.start, rounds.stop - 1
    control.rotating = not plan.fixed_seats
    control.label_of[: len(plan.players)] = [plan.labels.index(player.label) for player in plan.players]
    control.bankroll_of[: plan.seats] = plan.bankrolls[: plan.seats]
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
        self._slots = Slot.many(len(plan.players))
        self._seated = [
            player.seat(game, plan.rules, slot, self._state)
            for player, slot in zip(plan.players, self._slots, strict=True)
        ]
        for slot, seated in zip(self._slots, self._seated, strict=True):
            game.compiled.give_strategy(memory_of(slot, np.uint8), seated.choose)
        self._arguments = memory_of(self._state, np.uint8), memory_of(self.control, np.uint8), np.asarray(self._slots)
        self._turns = Workspace.taking_turns if plan.runs_python else contextlib.nullcontext

    def take_on(self, sittings: int, matches: range, seed: int) -> None:
        """Play these matches next. Each is a `Sitting` in the array at the address `sittings`."""
        control, self._state["match"] = self.control, matches.start
        control["sittings"], control["first_sitting"], control["last_match"] = sittings, matches.start, matches.stop - 1
        control["seed"] = seed

    @property
    def finished(self) -> bool:
        return bool(self._state["match"] > self.control["last_match"])

    def fill(self, tables: Record, halt: Halt) -> None:
        """Play on until one of the tables is full, or until all the matches have been played."""
        error = None
        with halt.watching(self.control), self._turns():
            try:
                self._loop(*self._arguments, memory_of(tables, np.uint8))
            except Exception as raised:
                error = raised
        if error or self.control["failed"]:
            called = self.control.called
            seat, player = int(self._slots[called].seat), self._plan.players[called]
            raise failure_of(self._plan, self._state, seat, player, self._seated[called], error)

    def leave(self) -> float:
        """Unseat the players, and return the CPU time that they spent outside this process."""
        return sum(seated.leave() for seated in self._seated)
