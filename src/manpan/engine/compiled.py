"""A game's parts joined to the templates. Each is compiled, or loaded, when it is first used."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from types import ModuleType
from typing import cast

from numba import from_dtype, types

from manpan.engine.contract import Chooser, Parts
from manpan.engine.core.columns import CommonTables, PlayoutTables
from manpan.engine.core.control import Control, Parameters, Slot
from manpan.engine.core.fields import Numbers, fields_of
from manpan.engine.core.state import MOST_SEATS, CommonState, CommonView, Moves
from manpan.engine.learning.practice import Drill, Example, Lesson, Step
from manpan.engine.learning.records import Mind
from manpan.engine.settings.setting import Settings
from manpan.kernel.jit import fixed, specialise, unchecked
from manpan.kernel.record import Record, Stream

_LOADING = threading.RLock()


@cache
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
        self.fields = fields_of(self.parts.engine.view_fields)
        self.flow = self._template("flow")
        self._loop = self._template("loop", flow=self.flow, rows=self._template("rows"))

        starts = (0, *(field.end for field in self.fields.values()))
        self.stepping = self._template("stepping", flow=self.flow, starts=starts)

    def _template(self, template: str, name: str = "", **names: object) -> ModuleType:
        source, package = f"manpan.engine.templates.{template}", f"manpan.games.{self.name}"
        with _LOADING:
            return specialise(source, package, name or template, engine=self.parts.engine, State=self.state, **names)

    def _search(self, name: str, policy: object, budget: type[Record], learned: ModuleType | None) -> ModuleType:
        parts = {"flow": self.flow, "hidden": self.parts.hidden}
        return self._template("search", name, policy=policy, Budget=budget, learned=learned, **parts)

    @cached_property
    def search(self) -> ModuleType:
        return self._search("search", self.parts.strategies["heuristic"], self.budget, None)

    @cached_property
    def expert(self) -> ModuleType:
        return self._template("learned", inputs=self.parts.inputs)

    @cached_property
    def expert_search(self) -> ModuleType:
        return self._search("expert_search", self.expert.choose, Mind, self.expert)

    def strategy(self, name: str) -> Chooser[CommonView]:
        with _LOADING:
            choose = (
                self.search.choose
                if name == "search"
                else {"random": self._loop.choose_at_random, **self.parts.strategies}[name]
            )
            return cast(Chooser[CommonView], fixed(choose, *self.strategy_arguments))

    def learned(self, searching: bool) -> Chooser[CommonView]:
        with _LOADING:
            module = self.expert_search if searching else self.expert
            return cast(Chooser[CommonView], fixed(module.choose, *self.strategy_arguments))

    @cached_property
    def practise(self) -> Callable[..., None]:
        function = self._template("practice", flow=self.flow, learned=self.expert, inputs=self.parts.inputs).practise
        state, drill, slot, step, lesson, example, view = _kinds(
            self.state, Drill, Slot, Step, Lesson, Example, self.view
        )
        arrays = slot[::1], step[::1], lesson[::1], example[:, ::1], view[::1]
        return cast(Callable[..., None], fixed(function, state, drill, self._strategy_type, *arrays))

    @cached_property
    def luck(self) -> ModuleType:
        return self._template(
            "luck", flow=self.flow, stepping=self.stepping, learned=self.expert, inputs=self.parts.inputs
        )

    @cached_property
    def fill_hands(self) -> Callable[..., None]:
        return cast(Callable[..., None], self._template("dealt", flow=self.flow).fill_hands)

    @cached_property
    def answers(self) -> ModuleType:
        return self._template("answers", loop=self._loop, stepping=self.stepping)

    @cached_property
    def review(self) -> ModuleType:
        return self._template("review", learned=self.expert, inputs=self.parts.inputs, hidden=self.parts.hidden)

    @property
    def _strategy_type(self) -> types.Type:
        """With strategies typed as functions, one compiled loop serves any of them."""
        return types.FunctionType(types.int64(*self.strategy_arguments))

    @property
    def ask_python(self) -> Chooser[CommonView]:
        return cast(Chooser[CommonView], fixed(self._loop.ask_python, *self.strategy_arguments))

    def loop(self, charting: bool) -> Callable[..., None]:
        strategies = types.UniTuple(self._strategy_type, MOST_SEATS)
        state, control, slot, tables = _kinds(self.state, Control, Slot, PlayoutTables if charting else self.tables)
        function: Callable[..., None] = self._loop.play_both_answers if charting else self._loop.play
        return fixed(function, state, control, strategies, slot[::1], tables)

    # For Python to call at every move. Each takes a record as bare bytes.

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
        redeal = self._template("redeal", flow=self.flow, stepping=self.stepping)
        return unchecked(redeal.try_a_pack, *_kinds(self.view, Stream, self.state))

    @cached_property
    def dice_of(self) -> Callable[[object, int], int]:
        return unchecked(self.flow.dice_of, *_kinds(self.state), types.int64)

    @cached_property
    def unasked_move(self) -> Callable[[object, object], int]:
        return unchecked(self.flow.unasked_move, *_kinds(self.view, Slot))


_made: dict[str, CompiledGame] = {}


def compiled_game(name: str, make: Callable[[], CompiledGame]) -> CompiledGame:
    """One for each game, even if several of a cluster's threads ask at once."""
    with _LOADING:
        return _made.get(name) or _made.setdefault(name, make())
