"""`Game`: all that the layers above know of a game. docs/architecture.md says how to add a game."""

import pkgutil
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from manpan.base.interpreter import importing
from manpan.base.text import Text
from manpan.engine.contract import Engine, Notation, Parts
from manpan.engine.core.columns import CommonTables
from manpan.engine.core.control import CHART_SIDE, Parameters
from manpan.engine.core.state import CommonState, CommonView
from manpan.engine.notation.pack import Pack
from manpan.engine.settings.parameters import ENDGAME, HANDICAP, Dice
from manpan.engine.settings.setting import RuleSet, Settings, Value, names_of
from manpan.engine.settings.stakes import GameRules

if TYPE_CHECKING:
    from manpan.engine.compiled import CompiledGame
    from manpan.engine.metrics.catalogue import Catalogue
    from manpan.engine.metrics.checks import Checks
    from manpan.engine.settings.sheet import Sheet


EXPERT, HEURISTIC = "expert", "heuristic"
LIVE = "live"
"""The label of the players in an imported log."""
KOREAN_STRATEGIES = {"random": "무작위", "greedy": "탐욕형", HEURISTIC: "중수", "search": "탐색형", EXPERT: "고수"}


@dataclass(frozen=True)
class StrategyInfo:
    """A built-in strategy, as users see it."""

    help: Text
    parameters: type[Settings]
    seconds: Callable[[Mapping[str, Value]], float] = lambda _: 1e-6
    """A first guess at the CPU time that one seat takes for a round. It is used until the time has been measured."""

    def packed(self, given: Mapping[str, Value]) -> Parameters:
        """The parameters as compiled code takes them.

        Defaults fill any gaps, because a stored run lacks the parameters that were added after it was made.
        """
        return Parameters.copy_of(self.parameters.record(self.parameters.defaults() | dict(given)))


def usual_strategies(
    greed: type[Settings],
    greedy: Text,
    weights: type[Settings],
    heuristic: Text,
    budget: type[Settings],
    dials: type[Settings],
) -> dict[str, StrategyInfo]:
    search = Text(
        "Imagines the hidden cards, plays each move out with the heuristic, and takes what makes most money",
        "안 보이는 패를 무작위로 채워 수마다 휴리스틱으로 끝까지 쳐 보고, 가장 많이 따는 수를 고름",
    )
    expert = Text(
        "Values each move with a small neural net that learnt by self-play, and searches with it if given `rollouts`",
        "자기 자신과 치며 학습한 작은 신경망으로 수마다 가치를 매기며, `rollouts`를 주면 그 신경망으로 탐색함",
    )
    return {
        "random": StrategyInfo(Text("Picks uniformly among the legal moves", "가능한 수 가운데 아무것이나 고름"), Dice),
        "greedy": StrategyInfo(greedy, greed),
        HEURISTIC: StrategyInfo(heuristic, weights, lambda _: 2e-6),
        "search": StrategyInfo(search, budget, lambda parameters: 1e-5 * float(parameters["rollouts"])),
        EXPERT: StrategyInfo(expert, dials, _expert_seconds),
    }


def _expert_seconds(dials: Mapping[str, Value]) -> float:
    """An erring player needs the value of every move, and each flip makes an endgame about ten times as long."""
    return (
        (2e-5 if dials["mistakes"] or dials.get(HANDICAP) else 6e-6)
        + 2e-5 * float(dials["rollouts"])
        + 2e-8 * 10 ** float(dials.get(ENDGAME, 0))
    )


@dataclass(frozen=True)
class Axis:
    name: str
    title: Text
    edges: tuple[int, ...]
    """The lowest value of each band. The last band has no upper end."""

    def bands(self) -> list[tuple[int, int]]:
        return [(low, end - 1) for low, end in zip(self.edges, (*self.edges[1:], CHART_SIDE), strict=True)]


@dataclass(frozen=True)
class Chart:
    """A strategy chart for a question that has a bold answer and a safe one, such as go or stop.

    Three numbers, its axes, place each position in a cell of the chart.
    """

    name: str
    title: Text
    bold: Text
    safe: Text
    axes: tuple[Axis, Axis, Axis]
    """The axes of the chart's panels, of its rows and of its columns."""


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: Text
    behaviour: int
    """The behaviour version. It rises when the same seed, rules and fully stated strategies would give other rows."""
    rules: type[GameRules]
    presets: Mapping[str, RuleSet]
    preset_help: Mapping[str, Text]
    sheet: "Callable[[], Sheet]"
    seats: Callable[[RuleSet], int]
    pack: Pack
    state: type[CommonState]
    tables: type[CommonTables]
    load_parts: Callable[[], Parts[Any, Any, Any]]
    catalogue: "Callable[[RuleSet], Catalogue]"
    checks: "Callable[[RuleSet], Checks]"
    """These three are functions that import on demand, since numba and Polars are slow to load."""
    codes: Mapping[str, type[IntEnum]]
    """For each column that holds names, the enum that gives their codes."""
    carried: Mapping[str, tuple[int, int]]
    """The view's fields that pass from round to round, with their ranges. Money and the dealer are not listed."""
    payouts: Collection[str]
    """The settings that decide only what a round pays. No legal move depends on them."""
    strategies: Mapping[str, StrategyInfo]
    styles: Mapping[str, Mapping[str, Value]]
    """The heuristic's parameters for cautious play and for bold play."""
    charts: tuple[Chart, ...]
    bytes_per_round: tuple[int, int]
    """A low guess at a round's bytes on disk: in `rounds`, `seats` and `decisions` together, and in `events`."""

    def __reduce__(self) -> tuple[object, ...]:
        return pkgutil.resolve_name, (f"manpan.games.{self.name}.game:GAME",)

    @property
    def view(self) -> type[CommonView]:
        return cast(type[CommonView], self.state.__annotations__["visible"])

    @cached_property
    def names(self) -> dict[str, tuple[str, ...]]:
        return {column: names_of(codes) for column, codes in self.codes.items()} | {"card": self.pack.names}

    @cached_property
    def parts(self) -> Parts[CommonState, CommonView, CommonTables]:
        return self.load_parts()

    @property
    def engine(self) -> Engine[CommonState, CommonView, CommonTables]:
        return self.parts.engine

    @property
    def notation(self) -> Notation[CommonState, CommonView]:
        return self.parts.notation

    @cached_property
    def compiled(self) -> "CompiledGame":
        with importing():
            from manpan.engine.compiled import CompiledGame

            return CompiledGame(self.name, self.parts, self.state, self.view, self.tables)

    @property
    def longest_endgame(self) -> int:
        """The most flips that a learned player can solve exactly, or 0 if the game has no such endgame."""
        dial = self.strategies[EXPERT].parameters.declared().get(ENDGAME)
        return int(dial.high) if dial else 0

    def new_state(self, rules: RuleSet, match_rounds: int) -> CommonState:
        return self.state.under(self.rules.record(rules), self.seats(rules), match_rounds)

    def said(self, move: str) -> str:
        """A move, or a kind of move or question, in the current language. Korean puts the verb last."""
        verb, *rest = move.split()
        korean = {**self.notation.KOREAN, **self.pack.korean}
        return str(Text(move, " ".join(korean[word] for word in (*rest, verb))))

    def in_english(self, move: str) -> str:
        """Translate the Korean verb of a typed move into English. The verb may come first or last."""
        words = unicodedata.normalize("NFC", move).split()
        verbs = {self.notation.KOREAN[verb]: verb for verb in self.names["answer"][1:]}
        for place in (0, -1):
            if words and words[place] in verbs:
                return " ".join([verbs[words.pop(place)], *words])
        return move

    def differences(self, rules: RuleSet) -> dict[str, Any]:
        """The settings whose values differ from the game's defaults."""
        defaults = self.rules.defaults()
        return {name: value for name, value in rules.items() if value != defaults[name]}
