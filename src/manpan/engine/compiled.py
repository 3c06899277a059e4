"""A game's parts joined to the templates. Each function is compiled, or loaded from the cache, on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from types import ModuleType
from typing import cast

from numba import from_dtype, types

from manpan.engine.contract import Chooser, Parts
from manpan.engine.core.columns import CommonTables, PlayoutTables
from manpan.engine.core.control import Control, Parameters, Slot
from manpan.engine.core.fields import Numbers, fields_of
from manpan.engine.core.state import CommonState, CommonView, Moves
from manpan.engine.learning.practice import Choice, Drill, Example, Lesson, Step
from manpan.kernel.jit import fixed, is_awaited, unchecked
from manpan.kernel.record import Record, Stream


@cache
def _kinds(*records: type[Record]) -> tuple[types.Record, ...]:
    return tuple(from_dtype(record.dtype) for record in records)


@dataclass(eq=False)
class CompiledGame:
    """One game's compiled entry points, each fixed to that game's record types."""

    name: str
    parts: Parts[CommonState, CommonView, CommonTables]
    state: type[CommonState]
    view: type[CommonView]
    tables: type[CommonTables]

    def __post_init__(self) -> None:
        self.strategy_arguments = _kinds(self.view, Parameters, Stream)
        self.fields = fields_of(self.parts.engine.view_fields)
        self.flow, self.stepping, self._loop = map(self.template, ("flow", "stepping", "loop"))

    def template(self, name: str) -> ModuleType:
        """This game's copy of a module of `engine/templates/`."""
        return import_module(f"manpan.games.{self.name}.{name}")

    def strategy(self, name: str) -> Chooser[CommonView]:
        """A built-in strategy's compiled function.

        `random` lives in the round loop's template. A strategy that the game's parts do not list comes from the
        template of the same name.
        """
        listed = {"random": self._loop.choose_at_random, **self.parts.strategies}
        return cast(
            Chooser[CommonView], fixed(listed.get(name) or self.template(name).choose, *self.strategy_arguments)
        )

    @cached_property
    def practise(self) -> Callable[..., None]:
        function = self.template("practice").practise
        state, drill, slot, step, lesson, example, view = _kinds(
            self.state, Drill, Slot, Step, Lesson, Example, self.view
        )
        arrays = slot[::1], step[::1], lesson[::1], example[:, ::1], view[::1]
        return cast(Callable[..., None], fixed(function, state, drill, self._strategy_type, *arrays))

    @cached_property
    def teach(self) -> Callable[..., None]:
        function = self.template("teaching").teach
        state, drill, slot, lesson, choice, view = _kinds(self.state, Drill, Slot, Lesson, Choice, self.view)
        arrays = slot[::1], lesson[::1], choice[:, ::1], view[::1]
        return cast(Callable[..., None], fixed(function, state, drill, self._strategy_type, *arrays))

    @property
    def _strategy_type(self) -> types.Type:
        """The numba type of a strategy. It is a function pointer, so one compiled loop serves every strategy."""
        return types.FunctionType(types.int64(*self.strategy_arguments))

    @property
    def ask_python(self) -> Chooser[CommonView]:
        return cast(Chooser[CommonView], fixed(self._loop.ask_python, *self.strategy_arguments))

    def loop(self, charting: bool) -> Callable[..., None]:
        state, control, slot, tables = _kinds(self.state, Control, Slot, PlayoutTables if charting else self.tables)
        return unchecked(self._loop_for(charting), state, control, slot[::1], tables)

    @cached_property
    def give_strategy(self) -> Callable[[object, Chooser[CommonView]], None]:
        return unchecked(self._loop.give_strategy, *_kinds(Slot), self._strategy_type)

    def awaits_loop(self, charting: bool) -> bool:
        return is_awaited(self._loop_for(charting))

    def _loop_for(self, charting: bool) -> Callable[..., None]:
        return cast(Callable[..., None], self._loop.play_both_answers if charting else self._loop.play)

    # Python calls these at every move. They take records as bare bytes, which skips numba's slow type check.

    @cached_property
    def step(self) -> Callable[[object, int, object], int]:
        state, moves = _kinds(self.state, Moves)
        return unchecked(self.stepping.step, state, types.int64, moves)

    @cached_property
    def deal_first_round(self) -> Callable[[object, int, int], None]:
        return unchecked(self.stepping.deal_first_round, *_kinds(self.state), types.int64, types.int64)

    @cached_property
    def deal_next_round(self) -> Callable[[object], bool]:
        return unchecked(self.stepping.deal_next_round, *_kinds(self.state))

    @cached_property
    def write_view(self) -> Callable[[object, object], None]:
        return unchecked(self.stepping.write_view, *_kinds(self.view, Numbers))

    @cached_property
    def write_view_of(self) -> Callable[[object, int, object], None]:
        state, numbers = _kinds(self.state, Numbers)
        return unchecked(self.stepping.write_view_of, state, types.int64, numbers)

    @cached_property
    def try_a_pack(self) -> Callable[[object, object, object], bool]:
        return unchecked(self.template("redeal").try_a_pack, *_kinds(self.view, Stream, self.state))

    @cached_property
    def rebuild(self) -> Callable[[object, object, bool, object], tuple[int, int]]:
        state, view, stream = _kinds(self.state, self.view, Stream)
        return unchecked(self.template("serving").rebuild, state, view, types.boolean, stream)

    @cached_property
    def dice_of(self) -> Callable[[object, int], int]:
        return unchecked(self.flow.dice_of, *_kinds(self.state), types.int64)

    @cached_property
    def unasked_move(self) -> Callable[[object, object], int]:
        return unchecked(self.flow.unasked_move, *_kinds(self.view, Slot))
