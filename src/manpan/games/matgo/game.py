"""Matgo, as the layers above see it."""

from typing import TYPE_CHECKING

from manpan.base.text import Text
from manpan.engine.contract import Parts
from manpan.engine.game import Axis, Chart, Game, usual_strategies
from manpan.engine.settings import RuleSet
from manpan.games.matgo.cards import PACK
from manpan.games.matgo.rules import FIRST_PRESETS, MOST_CARRY, MOST_POINTS, PRESETS, Rules
from manpan.games.matgo.state import Event, MissionKind, Move, Outcome, Question, State, View
from manpan.games.matgo.strategies.parameters import Budget, Dials, Greed, Weights
from manpan.games.matgo.tables import Tables

if TYPE_CHECKING:
    from manpan.engine.measures import Catalogue
    from manpan.engine.sheet import Sheet

_GO_CHART = Chart(
    "go",
    Text("Go against stop", "고와 스톱의 비교"),
    bold=Text("go", "고"),
    safe=Text("stop", "스톱"),
    axes=(
        Axis("opponent_score", Text("Opponent's score", "상대 점수"), (0, 1, 3, 5)),
        Axis("score", Text("Own score", "내 점수"), (1, 4, 7, 8, 9, 10, 12, 15, 20)),
        Axis("turns_left", Text("Turns left", "남은 차례"), (1, 2, 3, 4, 5, 6, 7)),
    ),
)
_PUSH_CHART = Chart(
    "push",
    Text("Push against settle", "밀기와 받기의 비교"),
    bold=Text("push", "밀기"),
    safe=Text("settle", "받기"),
    axes=(
        Axis("pot", Text("Points in the pot", "묻어 둔 점수"), (0, 1)),
        Axis("points", Text("Points before the carry", "배판을 곱하기 전 점수"), (0, 8, 10, 13, 17, 23, 31)),
        Axis("carry", Text("Carry", "배판"), (1, 2, 4, 8)),
    ),
)


def _parts() -> Parts[State, View, Tables]:
    from manpan.games.matgo.parts import PARTS

    return PARTS


def _catalogue(rules: RuleSet) -> "Catalogue":
    from manpan.games.matgo.metrics import catalogue

    return catalogue(rules)


def _sheet() -> "Sheet":
    from manpan.games.matgo.sheet import SHEET

    return SHEET


GAME = Game(
    name="matgo",
    title=Text("Matgo", "맞고"),
    behaviour=1,
    rules=Rules,
    presets=PRESETS,
    preset_help={
        "standard": Text("The defaults", "기본값"),
        "basic": Text("The game of a beginner's guide", "입문서에 나오는 규칙"),
        "plain": Text("No missions, pushes or side payments", "미션, 밀기, 즉석 지급이 없는 규칙"),
        "hangame-like": Text(
            "Approximates Hangame's published guide; not endorsed", "한게임의 공개 안내에 가깝게 맞춘 비공식 규칙"
        ),
        "netmarble-like": Text(
            "Approximates Netmarble's guide of 2008; not endorsed", "넷마블의 2008년 안내에 가깝게 맞춘 비공식 규칙"
        ),
        "pmang-like": Text(
            "Approximates Pmang's published guide; not endorsed", "피망의 공개 안내에 가깝게 맞춘 비공식 규칙"
        ),
    },
    first_presets=FIRST_PRESETS,
    sheet=_sheet,
    seats=lambda _: 2,
    pack=PACK,
    state=State,
    tables=Tables,
    load_parts=_parts,
    catalogue=_catalogue,
    codes={"question": Question, "answer": Move, "event": Event, "outcome": Outcome, "mission": MissionKind},
    carried={"carry": (1, MOST_CARRY), "pot": (0, 10 * MOST_POINTS)},
    strategies=usual_strategies(
        Greed,
        Text(
            "Takes whatever captures the most value now, stops after `goes` goes, and never pushes",
            "당장 가장 값진 패를 먹고, 고를 `goes`번 부른 뒤 스톱하며, 밀지 않음",
        ),
        Weights,
        Text(
            "Values cards by both players' combinations, the mission and the baks, and weighs each go",
            "양쪽의 족보와 미션, 박을 따져 패의 가치를 매기고, 고를 부를 때마다 득실을 따짐",
        ),
        Budget,
        Dials,
    ),
    styles={
        "cautious": {"go_risk": 2.0, "go_distance": 2.0, "go_loss": 100.0, "go_growth": 0.15},
        "bold": {"go_risk": 0.3, "go_loss": 15.0, "go_growth": 1.0, "push_edge": 12.0},
    },
    charts=(_GO_CHART, _PUSH_CHART),
    bytes_per_round=(15, 70),
)
