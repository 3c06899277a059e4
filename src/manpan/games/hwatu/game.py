"""The game, as the layers above see it."""

from typing import TYPE_CHECKING

from manpan.base.text import Text
from manpan.engine.contract import Parts
from manpan.engine.game import Axis, Chart, Game, usual_strategies
from manpan.engine.settings.setting import RuleSet
from manpan.engine.settings.stakes import MOST_POINTS

from . import variant
from .cards import PACK
from .core.state import Event, MissionKind, Move, Outcome, Question, State, View
from .core.tables import Tables
from .settings.rules import MOST_CARRY, Rules
from .strategies.parameters import Budget, Dials, Greed, Priorities

if TYPE_CHECKING:
    from manpan.engine.metrics.catalogue import Catalogue
    from manpan.engine.metrics.checks import Checks
    from manpan.engine.settings.sheet import Sheet

_THEIR_SCORE = (
    Text("Opponent's score", "상대 점수")
    if variant.SEATS == 2
    else Text("Higher opponent's score", "높은 쪽 상대 점수")
)
_GO_CHART = Chart(
    "go",
    Text("Go against stop", "고와 스톱의 비교"),
    bold=Text("go", "고"),
    safe=Text("stop", "스톱"),
    axes=(
        Axis("opponent_score", _THEIR_SCORE, variant.SCORE_BANDS[0]),
        Axis("score", Text("Own score", "내 점수"), variant.SCORE_BANDS[1]),
        Axis("turns_left", Text("Turns left", "남은 차례"), tuple(range(1, min(variant.HAND_SIZE - 1, 8)))),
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
_OTHER_PAYOUTS = (
    *("go_bonus_limit", "go_double_from", "go_bonus_when_doubled", "pibak_limit", "pibak_spares_zero"),
    *("meongbak_animals", "points_limit", "dokbak", "combinations", "baks", "bonuses"),
)


def _parts() -> Parts[State, View, Tables]:
    from .parts import PARTS

    return PARTS


def _catalogue(rules: RuleSet) -> "Catalogue":
    from .metrics.catalogue import catalogue

    return catalogue(rules)


def _checks(rules: RuleSet) -> "Checks":
    from .metrics.checks import checks

    return checks(rules)


def _sheet() -> "Sheet":
    from .settings.sheet import SHEET

    return SHEET


GAME = Game(
    name=variant.NAME,
    title=variant.TITLE,
    behaviour=1,
    rules=Rules,
    presets=variant.PRESETS,
    preset_help=variant.PRESET_HELP,
    sheet=_sheet,
    seats=lambda _: variant.SEATS,
    pack=PACK,
    state=State,
    tables=Tables,
    load_parts=_parts,
    catalogue=_catalogue,
    checks=_checks,
    codes={"question": Question, "answer": Move, "event": Event, "outcome": Outcome, "mission": MissionKind},
    carried={"carry": (1, MOST_CARRY)} | ({"pot": (0, 10 * MOST_POINTS)} if variant.PUSHES else {}),
    payouts=[name for name in Rules.fields if name.endswith(("_points", "_multiplier")) or name in _OTHER_PAYOUTS],
    strategies=usual_strategies(
        Greed,
        Text(
            "Takes whatever captures the most value now, stops after `goes` goes, and never pushes",
            "당장 가장 값진 패를 먹고, 고를 `goes`번 부른 뒤 스톱하며, 밀지 않음",
        ),
        Priorities,
        Text(
            "Values cards by each player's combinations, the mission and the baks, and weighs each go",
            "각자의 족보와 미션, 박을 따져 패의 가치를 매기고, 고를 부를 때마다 득실을 따짐",
        ),
        Budget,
        Dials,
    ),
    styles=variant.STYLES,
    charts=(_GO_CHART, _PUSH_CHART) if variant.PUSHES else (_GO_CHART,),
    bytes_per_round=(15, 70),
)
