"""The function `manpan.compare` and its options. The help loads this module, so it must not import numba or Polars."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.base.commands import Example, Purpose, command
from manpan.base.options import Spec, switch
from manpan.base.text import Text
from manpan.jobs.call import conducted
from manpan.jobs.parameters import Bankrolls, Config, Events, NoReport, Resume
from manpan.simulate.options import PLAYERS, RUN_CODE, Options

if TYPE_CHECKING:
    from manpan.report.result import Result

COMPARED = replace(
    PLAYERS, metavar="SPEC SPEC...", help=Text("Two or more strategies.", "전략 둘 이상."), positional=True
)
UNTIL_DECIDED = switch(
    "until_decided",
    Text(
        "Stop once every pair is decided; the size is the cap.",
        "모든 짝의 우열이 가려지면 멈춥니다. 매치 수는 상한이 됩니다.",
    ),
)
ADJUST_LUCK = switch(
    "adjust_luck",
    Text(
        "Take the luck of the cards off each result, which is worth it for slow players.",
        "결과마다 패 운을 덜어 냅니다. 느린 플레이어일 때 쓸 만합니다.",
    ),
)
GAUNTLET = switch(
    "gauntlet",
    Text(
        "Play the first strategy against each of the others, and no other pair.",
        "첫 번째 전략만 나머지와 하나씩 붙입니다.",
    ),
)


@command(
    Purpose.STRATEGIES,
    Text("Play strategies against each other on the same deals.", "전략끼리 같은 패로 맞붙입니다."),
    Example(
        "heuristic greedy --seed 1",
        Text(
            "Find out whether heuristic beats greedy, and by how much.",
            "heuristic이 greedy를 이기는지, 얼마나 이기는지 알아봅니다.",
        ),
    ),
    details=Text(
        "Without --matches or --rounds, the comparison has 2,000 matches.",
        "--matches나 --rounds 옵션이 없으면 2,000매치를 칩니다.",
    ),
)
def compare(
    players: Annotated[Sequence[Spec] | None, COMPARED] = None,
    *,
    until_decided: Annotated[bool | None, UNTIL_DECIDED] = None,
    adjust_luck: Annotated[bool | None, ADJUST_LUCK] = None,
    gauntlet: Annotated[bool | None, GAUNTLET] = None,
    no_report: NoReport = None,
    config: Config = None,
    bankrolls: Bankrolls = None,
    events: Events = None,
    resume: Resume = None,
    run_code: Annotated[bool | None, RUN_CODE] = None,
    **options: Unpack[Options],
) -> "Result":
    """Play strategies against each other on the same deals, by default for 2,000 matches.

    The strategies take turns in each seat, which cancels much of the luck of the cards. `data["pairs"]` has an entry
    for each pair. Its "edge" is the first strategy's advantage, in points a round.

    >>> result = manpan.compare(["greedy", "random"], rounds=500, seed=1, no_report=True)
    >>> (pair,) = result.data["pairs"]
    >>> pair["winner"], round(pair["edge"]["value"], 1)
    ('greedy', 15.1)
    """
    return conducted(compare, locals())
