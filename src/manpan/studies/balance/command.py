"""The function `manpan.balance` and its options. The help loads this module, so it must not import numba or Polars."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.base.commands import Example, Purpose, command
from manpan.base.options import Option, Shape, Spec, player, switch, table, word, words
from manpan.base.text import Text
from manpan.jobs.call import conducted
from manpan.jobs.parameters import Bankrolls, Events, FixedSeats, NoReport, Players, Resume
from manpan.simulate.options import GRID, RUN_CODE, SOLVE, TARGET, VARY, Options

if TYPE_CHECKING:
    from manpan.report.result import Result

STUDY = word(
    "config",
    "STUDY.toml",
    Text("A file of the same settings, and named variants.", "같은 설정과 이름 붙인 변형을 적은 파일."),
    positional=True,
)
AGAINST = words(
    "against",
    "NAME|FILE",
    Text(
        "Try a whole preset. To name it, put LABEL= in front. Repeatable.",
        "프리셋 하나를 통째로 시험합니다. 앞에 '이름='을 붙이면 그 이름으로 부릅니다. 여러 번 줄 수 있습니다.",
    ),
)
VARIANTS = Option("variants", table, shape=Shape.PAIRS)
ROBUST = switch(
    "robust",
    Text(
        "Repeat with the cautious, the bold, the heuristic and the expert player.",
        "신중한 플레이어, 과감한 플레이어, heuristic, expert로도 되풀이합니다.",
    ),
)
RETUNE = switch(
    "retune",
    Text(
        "Let the player learn each variant, and measure what it then wins from one who has not.",
        "변형마다 플레이어가 그 규칙을 익히게 하고, 익히지 않은 상대에게서 얼마를 따는지 잽니다.",
    ),
)
STRONGER = player(
    "stronger",
    Text("The player whose edge measures skill (expert).", "실력의 효과를 잴 때 강한 쪽 플레이어 (expert)."),
)
WEAKER = player("weaker", Text("Its opponent (greedy).", "그 상대 (greedy)."))


@command(
    Purpose.RULES,
    Text("Measure what a change to the rules does.", "규칙을 바꾸면 무엇이 달라지는지 잽니다."),
    Example(
        "--vary pibak_limit=5,6 --seed 1",
        Text(
            "Compare two values of one setting with the standard rules.", "설정 하나의 두 값을 표준 규칙과 비교합니다."
        ),
    ),
    Example(
        "--against plain",
        Text("Compare a whole preset with the standard rules.", "프리셋 하나를 통째로 표준 규칙과 비교합니다."),
    ),
    details=Text(
        "Every variant of the rules is played on the same deals, by default for 2,000 matches. If you name no "
        "variant, each setting is changed in turn.",
        "모든 변형을 같은 패로 치며, 기본은 변형마다 2,000매치입니다. 변형을 정하지 않으면 설정을 하나씩 차례로 "
        "바꾸어 봅니다.",
    ),
)
def balance(
    study: Annotated[str | Path | None, STUDY] = None,
    *,
    vary: Annotated[Mapping[str, Sequence[object] | str] | None, VARY] = None,
    grid: Annotated[bool | None, GRID] = None,
    against: Annotated[Sequence[str | Path] | None, AGAINST] = None,
    variants: Annotated[Mapping[str, Mapping[str, object]] | None, VARIANTS] = None,
    target: Annotated[Sequence[str] | None, TARGET] = None,
    solve: Annotated[str | None, SOLVE] = None,
    robust: Annotated[bool | None, ROBUST] = None,
    retune: Annotated[bool | None, RETUNE] = None,
    stronger: Annotated[Spec | None, STRONGER] = None,
    weaker: Annotated[Spec | None, WEAKER] = None,
    players: Players = None,
    bankrolls: Bankrolls = None,
    events: Events = None,
    fixed_seats: FixedSeats = None,
    no_report: NoReport = None,
    resume: Resume = None,
    run_code: Annotated[bool | None, RUN_CODE] = None,
    **options: Unpack[Options],
) -> "Result":
    """Measure what a change to the rules does, by playing each variant of the rules on the same deals.

    `vary` gives values to try for single settings, `against` names whole presets, and `variants` gives named sets of
    changes. If you name no variant, each setting is changed in turn. Each variant plays 2,000 matches by default.
    `data["variants"]` tells how each variant's figures differ from those of the baseline.

    >>> result = manpan.balance(
    ...     vary={"pibak_multiplier": [1]}, players="greedy", stronger="greedy", weaker="random", rounds=200, seed=1
    ... )
    >>> (variant,) = result.data["variants"]
    >>> round(variant["changes"]["mean_points"]["value"], 1)
    -3.9
    """
    return conducted(balance, locals())
