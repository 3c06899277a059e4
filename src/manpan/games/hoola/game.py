"""Hoola, as the layers above see it."""

from typing import TYPE_CHECKING

from manpan.base.text import Text
from manpan.engine.contract import Parts
from manpan.engine.game import Axis, Chart, Game, usual_strategies
from manpan.engine.settings.setting import RuleSet, Settings
from manpan.games.hoola.cards import PACK
from manpan.games.hoola.core.state import Event, Move, Outcome, Question, State, View
from manpan.games.hoola.core.tables import Tables
from manpan.games.hoola.settings.rules import PRESETS, Rules
from manpan.games.hoola.strategies.parameters import Budget, Dials, Priorities

if TYPE_CHECKING:
    from manpan.engine.metrics.catalogue import Catalogue
    from manpan.engine.metrics.checks import Checks
    from manpan.engine.settings.sheet import Sheet

_STOP_CHART = Chart(
    "stop",
    Text("Stop against draw", "스톱과 뽑기의 비교"),
    bold=Text("stop", "스톱"),
    safe=Text("draw", "뽑기"),
    axes=(
        Axis("fewest_cards", Text("Smallest other hand", "상대의 최소 장수"), (1, 2, 3, 4)),
        Axis("total", Text("Own total", "내 합"), (*range(1, 11), 13, 16, 21)),
        Axis("turn", Text("Own turn", "내 차례"), (1, 3, 4, 5, 7)),
    ),
)


def _parts() -> Parts[State, View, Tables]:
    from manpan.games.hoola.parts import PARTS

    return PARTS


def _catalogue(rules: RuleSet) -> "Catalogue":
    from manpan.games.hoola.metrics.catalogue import catalogue

    return catalogue(rules)


def _checks(rules: RuleSet) -> "Checks":
    from manpan.games.hoola.metrics.checks import checks

    return checks(rules)


def _sheet() -> "Sheet":
    from manpan.games.hoola.settings.sheet import SHEET

    return SHEET


GAME = Game(
    name="hoola",
    title=Text("Hoola", "훌라"),
    behaviour=1,
    rules=Rules,
    presets=PRESETS,
    preset_help={
        "standard": Text("The defaults", "기본값"),
        "battle": Text("Battle Hoola: anybody may claim a discard", "전투 훌라: 누구나 땡큐할 수 있음"),
        "ranked": Text("Battle Hoola scored by rank, with every bak", "등수로 정산하고 박을 모두 넣은 전투 훌라"),
    },
    sheet=_sheet,
    seats=lambda rules: int(rules["players"]),
    pack=PACK,
    state=State,
    tables=Tables,
    load_parts=_parts,
    catalogue=_catalogue,
    checks=_checks,
    codes={"question": Question, "answer": Move, "event": Event, "outcome": Outcome},
    carried={},
    payouts=[
        *(name for name in Rules.fields if name.endswith("_multiplier")),
        *("scoring", "seven_penalty", "stop_bak", "thank_you_bak", "unregistered_last", "bonuses"),
    ],
    strategies=usual_strategies(
        Settings,
        Text(
            "Always claims, lays down all it can, stops or blasts when allowed, and discards its highest lone card",
            "늘 땡큐하고, 낼 수 있는 것은 다 내고, 스톱과 뻥은 바로 부르며, 짝 없는 가장 큰 카드를 버림",
        ),
        Priorities,
        Text(
            "Counts outs, goes out whenever it can, may hold melds for a hoola, and stops when likely to win",
            "남은 카드를 세고, 날 수 있으면 반드시 나며, 훌라를 노려 등록을 미루기도 하고, 이길 만할 때만 스톱함",
        ),
        Budget,
        Dials,
    ),
    styles={
        "cautious": {"hold_cards": -8.0, "stop_confidence": 0.85, "stop_bak_confidence": 0.95},
        "bold": {"hold_cards": 2.0, "stop_confidence": 0.1, "stop_bak_confidence": 0.3},
    },
    charts=(_STOP_CHART,),
    bytes_per_round=(20, 75),
)
