"""The function `manpan.economy` and its options. The help loads this module, so it must not import numba or Polars."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypedDict, Unpack

from manpan.base import limits
from manpan.base.commands import Example, Purpose, command
from manpan.base.options import Option, count, each, table, word
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.jobs.call import conducted
from manpan.jobs.parameters import Lang, NoReport, Progress, Resume, Title
from manpan.simulate import options as common

if TYPE_CHECKING:
    from manpan.report.result import Result

FILE = word(
    "config",
    "FILE.toml",
    Text("The service: its channels and groups.", "채널과 그룹을 적은 서비스 파일."),
    positional=True,
)
DAYS = Option(
    "days",
    partial(whole, low=1, high=limits.DAYS, units=("일", "days")),
    "N",
    Text("The days to play (30).", "칠 날수 (30)."),
    korean=("일수", "날수", "기간"),
)
WORLDS = replace(
    count(
        "worlds",
        "N",
        Text(
            "Independent copies of the service, from which the intervals come (10).",
            "신뢰구간을 내는 데 쓰는, 서로 독립인 서비스의 사본 수 (10).",
        ),
        1,
        limits.WORLDS,
    ),
    korean=("세계 수", "세계", "월드 수"),
)
SLOTS = replace(
    count("slots", "N", Text("Chances a day to sit down (12).", "하루에 자리에 앉을 기회의 수 (12)."), 1, limits.SLOTS),
    korean=("시간대 수", "시간대", "슬롯 수"),
)
DAILY = Option("daily", table, korean=common.SERVICE_PARTS["daily"])
CHANNELS, GROUPS = (
    Option(name, partial(each, table), korean=common.SERVICE_PARTS[name]) for name in ("channels", "groups")
)
_RULES = replace(
    common.RULES,
    help=Text(
        "Change a rule, daily.KEY, channels.NAME.KEY or groups.NAME.KEY. Repeatable.",
        "규칙이나 daily.키, channels.이름.키, groups.이름.키 값을 바꿉니다. 여러 번 줄 수 있습니다.",
    ),
)
_TARGET = replace(
    common.TARGET,
    help=Text(
        "A bound on a figure; METRIC[NAME] is a group's or a channel's. Repeatable.",
        "지표가 지켜야 할 한계. METRIC[이름]은 그 그룹이나 채널의 지표입니다. 여러 번 줄 수 있습니다.",
    ),
)
_TABLES = replace(
    common.TABLES_KEPT,
    help=Text(
        "With none, keep the daily books but not each sitting (all).",
        "none이면 날마다의 장부만 남기고 매치별 기록은 뺍니다 (all).",
    ),
)


class Options(TypedDict, total=False):
    """The common options, less those of a size in matches."""

    game: Annotated[str | None, common.GAME]
    preset: Annotated[str | Path | None, common.PRESET]
    rules: Annotated[Mapping[str, object] | None, _RULES]
    seed: Annotated[int | str | None, common.SEED]
    jobs: Annotated[int | str | None, common.JOBS]
    move_seconds: Annotated[float | str | None, common.MOVE_SECONDS]
    out: Annotated[str | Path | None, common.OUT]
    title: Title
    lang: Lang
    progress: Progress
    scheduler: Annotated[str | None, common.SCHEDULER]
    tables: Annotated[str | None, _TABLES]


@command(
    Purpose.RULES,
    Text("Play a whole service's economy, day by day.", "서비스 전체의 게임 머니 흐름을 하루하루 쳐 봅니다."),
    Example(
        "configs/economy/service.toml",
        Text(
            "See whether money grows or drains in the example service.",
            "예제 서비스에서 돈이 늘어나는지 줄어드는지 봅니다.",
        ),
    ),
    Example(
        'configs/economy/service.toml\n--solve channels.middle.fee_percent=5..30\n--target "money_growth_per_day<=0"',
        Text("Find the fee that holds the money steady.", "돈이 늘지 않게 하는 수수료를 찾습니다."),
    ),
    details=Text(
        "Accounts of mixed skill sit down in channels of different stakes, and every round is played. --vary and "
        "--solve take the same names as --rule.",
        "실력이 다른 계정들이 판돈이 다른 채널에 앉고, 모든 판을 실제로 칩니다. --vary와 --solve 옵션에는 --rule "
        "옵션과 같은 이름을 씁니다.",
    ),
)
def economy(
    config: Annotated[str | Path | None, FILE] = None,
    *,
    days: Annotated[int | str | None, DAYS] = None,
    worlds: Annotated[int | str | None, WORLDS] = None,
    slots: Annotated[int | str | None, SLOTS] = None,
    daily: Annotated[Mapping[str, object] | None, DAILY] = None,
    channels: Annotated[Sequence[Mapping[str, object]] | None, CHANNELS] = None,
    groups: Annotated[Sequence[Mapping[str, object]] | None, GROUPS] = None,
    vary: Annotated[Mapping[str, Sequence[object] | str] | None, common.VARY] = None,
    grid: Annotated[bool | None, common.GRID] = None,
    target: Annotated[Sequence[str] | None, _TARGET] = None,
    solve: Annotated[str | None, common.SOLVE] = None,
    no_report: NoReport = None,
    resume: Resume = None,
    run_code: Annotated[bool | None, common.RUN_CODE] = None,
    **options: Unpack[Options],
) -> "Result":
    """Play a whole service for some days, and report where its money comes from and goes.

    `config` names a TOML file that describes the service. Its keys may also be given as arguments. The result's `data`
    has `metrics` for the whole service, `by_group` and `by_channel`.

    >>> result = manpan.economy(
    ...     channels=[{"name": "free", "entry": 700}],
    ...     groups=[{"name": "all", "player": "greedy", "count": 20, "bankroll": "1만", "sittings": 2, "rounds": 5}],
    ...     daily={"gift": 500},
    ...     days=3,
    ...     no_report=True,
    ... )
    >>> result.metrics["money_growth_per_day"].value
    10000.0
    """
    return conducted(economy, locals())
