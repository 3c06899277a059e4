"""`Game`: all that the layers above know of a game. docs/architecture.md says how to add one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from manpan.base.text import Text
from manpan.engine.control import CHART_SIDE
from manpan.engine.pack import Pack
from manpan.engine.parameters import Dice
from manpan.engine.settings import Settings, Value, names_of
from manpan.engine.state import CommonState, CommonView
from manpan.kernel.record import Record

if TYPE_CHECKING:
    from manpan.engine.compiled import CompiledGame
    from manpan.engine.contract import Notation
    from manpan.engine.measures import Catalogue

RuleSet = Mapping[str, Value]
"""Every setting of a game, with its value."""


@dataclass(frozen=True)
class Strategy:
    help: Text
    parameters: type[Settings]
    seconds: Callable[[Mapping[str, Any]], float] = lambda _: 1e-6
    """A first guess at its CPU time for a round in one seat, until that has been measured."""


def usual_strategies(
    greed: type[Settings], greedy: Text, weights: type[Settings], heuristic: Text, budget: type[Settings]
) -> dict[str, Strategy]:
    search = Text(
        "Imagines the hidden cards, plays each move out with the heuristic, and takes what makes most money",
        "안 보이는 패를 무작위로 채워 수마다 휴리스틱으로 끝까지 두어 보고, 가장 많이 따는 수를 고름",
    )
    return {
        "random": Strategy(Text("Picks uniformly among the legal moves", "가능한 수 가운데 아무것이나 고름"), Dice),
        "greedy": Strategy(greedy, greed),
        "heuristic": Strategy(heuristic, weights, lambda _: 2e-6),
        "search": Strategy(search, budget, lambda parameters: 1e-5 * float(parameters["rollouts"])),
    }


@dataclass(frozen=True)
class Axis:
    name: str
    title: Text
    edges: tuple[int, ...]
    """Where each band starts. The last band has no end."""

    def bands(self) -> list[tuple[int, int]]:
        return [(low, end - 1) for low, end in zip(self.edges, (*self.edges[1:], CHART_SIDE), strict=True)]


@dataclass(frozen=True)
class Chart:
    """A question with two answers, and the three numbers by which its positions are charted."""

    name: str
    title: Text
    bold: Text
    safe: Text
    axes: tuple[Axis, Axis, Axis]
    """Panels, rows and columns."""


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: Text
    behaviour: int
    """Rises when a seed, rules and fully stated strategies no longer give the same rows."""
    rules: type[Settings]
    presets: Mapping[str, RuleSet]
    preset_help: Mapping[str, Text]
    seats: Callable[[RuleSet], int]
    pack: Pack
    state: type[CommonState]
    view: type[CommonView]
    tables: type[Record]
    codes: Mapping[str, type[IntEnum]]
    """The columns that hold names."""
    carried: Mapping[str, tuple[int, int]]
    """Fields of the view that pass from round to round, besides money and the deal, with their ranges."""
    strategies: Mapping[str, Strategy]
    styles: Mapping[str, Mapping[str, Value]]
    """The heuristic's parameters for cautious and bold play."""
    charts: tuple[Chart, ...]
    bytes_per_round: tuple[int, int]
    """A low guess at the disk taken by the three tables, and by the events."""

    def __reduce__(self) -> tuple[Any, ...]:
        from manpan.games.registry import find_game

        return find_game, (self.name,)

    def module(self, name: str) -> ModuleType:
        return import_module(f"manpan.games.{self.name}.{name}")

    @cached_property
    def names(self) -> dict[str, tuple[str, ...]]:
        return {column: names_of(codes) for column, codes in self.codes.items()} | {"card": self.pack.names}

    @cached_property
    def compiled(self) -> "CompiledGame":
        from manpan.engine.compiled import compiled_game

        return compiled_game(self)

    @cached_property
    def notation(self) -> "Notation":
        return cast("Notation", self.module("notation"))

    def catalogue(self, rules: RuleSet) -> "Catalogue":
        return cast("Catalogue", self.module("metrics").catalogue(rules))

    def new_state(self, rules: RuleSet, match_rounds: int) -> Any:
        state: Any = self.state.new()
        state.visible.rules = self.rules.record(rules)
        state.visible.seats = self.seats(rules)
        state.visible.match_rounds = match_rounds
        return state

    def differences(self, rules: RuleSet) -> dict[str, Value]:
        defaults = self.rules.defaults()
        return {name: value for name, value in rules.items() if value != defaults[name]}
