"""Seating a plan's players at the compiled round loop."""

import contextlib
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from manpan.engine.control import CHART_SIDE, CHARTS, Control, Parameters, Slot
from manpan.engine.game import Game
from manpan.engine.state import MOST_SEATS
from manpan.kernel.record import Record
from manpan.players.player import Player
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


def packed_parameters(game: Game, player: Player) -> Parameters:
    assert player.strategy
    declared = game.strategies[player.strategy].parameters
    return Parameters.copy_of(declared.record(declared.defaults() | player.parameters))


def _fill_chart(game: Game, player: Player, slot: Slot) -> None:
    cells = np.reshape(slot.chart, (CHARTS, CHART_SIDE, CHART_SIDE, CHART_SIDE))
    for place, chart in enumerate(game.charts):
        if chart.name in player.chart:
            slot.charted = True
            cells[place] = -1
            for box in player.chart[chart.name]:
                cells[place][tuple(slice(box[axis.name][0], box[axis.name][1] + 1) for axis in chart.axes)] = 1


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
        self._seated: dict[int, Any] = {}
        strategies = [self._seat(place, player) for place, player in enumerate(plan.players)]
        self._strategies = tuple((strategies * MOST_SEATS)[:MOST_SEATS])

    def _seat(self, place: int, player: Player) -> Any:
        plan, slot = self._plan, self._slots[place]
        self.control.label_of[place] = plan.labels.index(player.label)
        _fill_chart(plan.game, player, slot)
        if player.code is None:
            slot.built_in = True
            slot.parameters = packed_parameters(plan.game, player)
            return plan.game.compiled.strategy(player.strategy)
        from manpan.players.compiled import SeatedCompiled
        from manpan.players.python import SeatedPython

        seated = (SeatedCompiled if player.code.compiled else SeatedPython)(
            plan.game, plan.rules, player.code, player.parameters
        )
        seated.sit(slot, self.state.visible)
        self._seated[place] = seated
        return seated.choose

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
                seated = self._seated.get(self.control.slot_of[self.state.visible.seat])
                if seated is None:
                    raise error or RuntimeError("A built-in strategy gave no move.")
                raise failure_at(self._plan, self.state, seated.complaint(error))
            yield
