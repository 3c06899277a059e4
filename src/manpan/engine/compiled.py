"""A game's parts joined to the templates. Each is compiled, or loaded, when it is first used."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import cast

from numba import from_dtype, types

from manpan.engine.columns import CommonTables, PlayoutTables
from manpan.engine.contract import Chooser, Parts
from manpan.engine.control import Control, Parameters, Slot
from manpan.engine.settings import Settings
from manpan.engine.state import MOST_SEATS, CommonState, CommonView, Moves
from manpan.kernel.jit import fixed, specialise, unchecked
from manpan.kernel.record import Record, Stream

_LOADING = threading.RLock()


def _kinds(*records: type[Record]) -> tuple[types.Record, ...]:
    return tuple(from_dtype(record.dtype) for record in records)


@dataclass(eq=False)
class CompiledGame:
    name: str
    parts: Parts[CommonState, CommonView, CommonTables]
    state: type[CommonState]
    view: type[CommonView]
    tables: type[CommonTables]
    budget: type[Settings]

    def __post_init__(self) -> None:
        self.strategy_arguments = _kinds(self.view, Parameters, Stream)
        self.flow = self._template("flow")
        self._loop = self._template("loop", flow=self.flow, rows=self._template("rows"))

    def _template(self, name: str, **names: object) -> ModuleType:
        template, package = f"manpan.engine.templates.{name}", f"manpan.games.{self.name}"
        return specialise(template, package, engine=self.parts.engine, State=self.state, **names)

    @cached_property
    def search(self) -> ModuleType:
        policy = self.parts.strategies["heuristic"]
        return self._template("search", flow=self.flow, policy=policy, hidden=self.parts.hidden, Budget=self.budget)

    def strategy(self, name: str) -> Chooser[CommonView]:
        with _LOADING:
            choose = (
                self.search.choose
                if name == "search"
                else {"random": self._loop.choose_at_random, **self.parts.strategies}[name]
            )
            return cast(Chooser[CommonView], fixed(choose, *self.strategy_arguments))

    @property
    def ask_python(self) -> Chooser[CommonView]:
        return cast(Chooser[CommonView], fixed(self._loop.ask_python, *self.strategy_arguments))

    def loop(self, charting: bool) -> Callable[..., None]:
        # With the strategies typed as functions, one compiled loop serves any of them.
        strategies = types.UniTuple(types.FunctionType(types.int64(*self.strategy_arguments)), MOST_SEATS)
        state, control, slot, tables = _kinds(self.state, Control, Slot, PlayoutTables if charting else self.tables)
        function: Callable[..., None] = self._loop.play_both_answers if charting else self._loop.play
        return fixed(function, state, control, strategies, slot[::1], tables)

    @cached_property
    def legal(self) -> Callable[[object, object], None]:
        return unchecked(self.parts.engine.legal, *_kinds(self.view, Moves))

    @cached_property
    def look(self) -> Callable[[object, object], tuple[object, ...]]:
        return unchecked(self._loop.look, *_kinds(self.view, Moves))

    def legal_moves(self, view: CommonView) -> list[int]:
        moves = Moves.new()
        self.legal(view, moves)
        return moves.moves[: moves.length].tolist()


_made: dict[str, CompiledGame] = {}


def compiled_game(name: str, make: Callable[[], CompiledGame]) -> CompiledGame:
    """One for each game, even if several of a cluster's threads ask at once."""
    with _LOADING:
        return _made.get(name) or _made.setdefault(name, make())
