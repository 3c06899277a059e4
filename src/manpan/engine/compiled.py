"""A game's engine joined to the shared templates. Each part is compiled, or loaded, when it is first used."""

import threading
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from numba import from_dtype
from numba.core import types

from manpan.engine.columns import PlayoutRows
from manpan.engine.control import Control, Parameters, Slot
from manpan.engine.game import Game
from manpan.engine.state import MOST_SEATS, Moves
from manpan.kernel.jit import fixed, specialise
from manpan.kernel.record import Record, Stream

Chooser = Callable[[Any, Parameters, Stream], int]
"""A compiled strategy."""

LOADING = threading.RLock()


def _kinds(*records: type[Record]) -> tuple[Any, ...]:
    return tuple(from_dtype(record.dtype) for record in records)


class CompiledGame:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.engine: Any = game.module("engine")
        self.flow = self._template("flow")
        self._loop = self._template("loop", flow=self.flow, tables=self._template("rows"))
        self.strategy_arguments = _kinds(game.view, Parameters, Stream)

    def _template(self, name: str, **names: object) -> Any:
        package = f"manpan.games.{self._game.name}"
        return specialise(f"manpan.engine.templates.{name}", package, engine=self.engine, **names)

    @cached_property
    def search(self) -> Any:
        game = self._game
        return self._template(
            "search",
            flow=self.flow,
            policy=game.module("strategies.heuristic").choose,
            hidden=game.module("strategies.hidden"),
            Budget=game.strategies["search"].parameters,
        )

    def strategy(self, name: str | None) -> Chooser:
        """A built-in strategy, or for None the stand-in for a Python function."""
        with LOADING:
            if name is None:
                function: Chooser = self._loop.ask_python
            elif name == "random":
                function = self._loop.choose_at_random
            else:
                function = (self.search if name == "search" else self._game.module(f"strategies.{name}")).choose
            return fixed(function, *self.strategy_arguments)

    def loop(self, charting: bool) -> Callable[..., None]:
        # With the strategies typed as functions, one compiled loop serves any of them.
        strategies = types.UniTuple(types.FunctionType(types.int64(*self.strategy_arguments)), MOST_SEATS)
        state, control, slot, rows = _kinds(
            self._game.state, Control, Slot, PlayoutRows if charting else self._game.tables
        )
        function: Callable[..., None] = self._loop.play_both_answers if charting else self._loop.play
        return fixed(function, state, control, strategies, slot[::1], rows)

    # Called as they are, compiled functions first compare a record's whole layout, which takes 15 µs.

    @cached_property
    def legal(self) -> Any:
        return self.engine.legal.compile(_kinds(self._game.view, Moves))

    @cached_property
    def look(self) -> Any:
        return self._loop.look.compile(_kinds(self._game.view, Moves))

    def legal_moves(self, view: Any) -> list[int]:
        moves: Any = Moves.new()
        self.legal(view, moves)
        return list(moves.moves[: moves.length].tolist())


_compiled_game = cache(CompiledGame)


def compiled_game(game: Game) -> CompiledGame:
    with LOADING:
        return _compiled_game(game)
