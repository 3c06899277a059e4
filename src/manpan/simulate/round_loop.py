"""Seating a plan's players at the compiled round loop."""

import contextlib
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from manpan.engine.control import Control, Slot
from manpan.engine.state import MOST_SEATS
from manpan.kernel.record import Record
from manpan.players.workspace import Workspace
from manpan.simulate.failure import failure_at
from manpan.simulate.plan import EVERY_ROUND, Plan


class Halt:
    """Stops the round loops of this process at their next question."""

    def __init__(self) -> None:
        self._loops: weakref.WeakSet[RoundLoop] = weakref.WeakSet()
        self._lock = threading.Lock()
        self.is_set = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Halt, ()  # Other processes are stopped by ending them.

    def watch(self, loop: "RoundLoop") -> None:
        with self._lock:
            self._loops.add(loop)
            loop.control.halted = self.is_set

    def set(self) -> None:
        with self._lock:
            self.is_set = True
            for loop in self._loops:
                loop.control.halted = True


class Halted(Exception):
    pass


class RoundLoop:
    """Plays a range of a plan's matches. Making one compiles or loads whatever it needs."""

    def __init__(
        self,
        plan: Plan,
        matches: range,
        charting: bool = False,
        shared: Path | None = None,
        rounds: range = EVERY_ROUND,
    ) -> None:
        """The state is kept in the file `shared`, if given, where it outlives this process."""
        self._plan, game = plan, plan.game
        self._loop = game.compiled.loop(charting)
        self.state = game.new_state(plan.rules, plan.match_rounds)
        self.state.match = matches.start
        if shared:
            shared.write_bytes(self.state.tobytes())
            self.state = np.memmap(shared, self.state.dtype, "r+").view(np.ndarray)[0]
        self.control = control = Control.new()
        control.seed, control.last_match, control.logged_matches = plan.seed, matches.stop - 1, plan.logged_matches
        control.first_logged_round, control.last_round = rounds.start, rounds.stop - 1
        control.rotating = not plan.fixed_seats
        self._slots = Slot.many(MOST_SEATS)
        control.label_of[: plan.seats] = [plan.labels.index(player.label) for player in plan.players]
        self._seated = [
            player.seat(game, plan.rules, slot, self.state.visible)
            for player, slot in zip(plan.players, self._slots, strict=False)
        ]
        self._strategies = tuple(seated.choose for seated in (self._seated * MOST_SEATS)[:MOST_SEATS])

    def fillings(self, rows: Record, halt: Halt) -> Iterator[None]:
        """Play into `rows`, and yield each time that they are full or play is over. The caller empties them."""
        halt.watch(self)
        while self.state.match <= self.control.last_match:
            error = None
            try:
                with Workspace.taking_turns() if self._plan.runs_python else contextlib.nullcontext():
                    self._loop(self.state, self.control, self._strategies, self._slots, rows)
            except Exception as raised:
                error = raised
            if self.control.halted:
                raise Halted
            if error or self.control.failed:
                seated = self._seated[self.control.slot_of[self.state.visible.seat]]
                if seated.complaint is None:
                    raise error or RuntimeError("A built-in strategy gave no move.")
                raise failure_at(self._plan, self.state, seated.complaint(error))
            yield
