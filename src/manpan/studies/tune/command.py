"""The function `manpan.tune` and its options. The help loads this module, so it must not import numba or Polars."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.base.commands import Example, Purpose, command
from manpan.base.options import Option, Shape, Spec, count, player, table, words
from manpan.base.text import Text
from manpan.jobs.call import conducted
from manpan.jobs.parameters import Config
from manpan.simulate.options import ClusterOptions

if TYPE_CHECKING:
    from manpan.report.result import Result

TUNED = player(
    "player", Text("The strategy to start from (expert).", "출발점으로 삼을 전략 (expert)."), positional=True
)
OPPONENT = player(
    "opponent",
    Text(
        "Whom to beat (expert), or whom to play under --fit (itself).",
        "이겨야 할 상대 (expert), 또는 --fit 옵션을 줄 때 붙을 상대 (자기 자신).",
    ),
)
FIT = Option(
    "fit",
    table,
    "NAME=VALUE",
    Text(
        "Fit the player to this figure, in place of making it strong. Repeatable.",
        "플레이어를 강하게 만드는 대신 이 지표에 맞춥니다. 여러 번 줄 수 있습니다.",
    ),
    Shape.PAIRS,
)
PARAMETERS = words(
    "parameters",
    "NAME[=LOW..HIGH]",
    Text(
        "Search only these; go_* is a pattern. Your own strategy's need a range. Repeatable.",
        "이 매개변수만 탐색합니다. go_* 같은 패턴도 됩니다. 직접 만든 전략에는 범위가 필요합니다. 여러 번 줄 수 "
        "있습니다.",
    ),
    "--parameter",
)
GENERATIONS = count(
    "generations",
    "N",
    Text(
        "Generations of the optimiser (30; with --fit, at most 8).", "최적화의 세대 수 (30, --fit 옵션을 주면 최대 8)."
    ),
    1,
    10_000,
)


@command(
    Purpose.STRATEGIES,
    Text("Search for a strategy's best parameters.", "전략의 가장 좋은 매개변수를 찾습니다."),
    Example(
        'heuristic --opponent greedy --parameter "go_*" --seed 1',
        Text(
            "Tune when heuristic calls go, in order to beat greedy.",
            "greedy를 이기도록 heuristic이 고를 부르는 기준을 조정합니다.",
        ),
    ),
    Example(
        "expert --opponent heuristic --fit win_rate=0.4 --seed 1",
        Text(
            "Make an opponent that wins 40% of its rounds against heuristic.",
            "heuristic 상대로 40%를 이기는 상대를 만듭니다.",
        ),
    ),
    details=Text(
        "The result is a strategy file, which --player accepts. By default each candidate plays 20,000 deals.",
        "결과는 --player 옵션에 줄 수 있는 전략 파일입니다. 기본은 후보마다 20,000판입니다.",
    ),
)
def tune(
    player: Annotated[Spec | None, TUNED] = None,
    *,
    opponent: Annotated[Spec | None, OPPONENT] = None,
    fit: Annotated[Mapping[str, object] | None, FIT] = None,
    parameters: Annotated[Sequence[str] | None, PARAMETERS] = None,
    generations: Annotated[int | str | None, GENERATIONS] = None,
    config: Config = None,
    **options: Unpack[ClusterOptions],
) -> "Result":
    """Search for a strategy's best parameters, and write them to a strategy file.

    The search tries to beat `opponent`. With `fit`, it instead makes the strategy reproduce figures that you give, such
    as a go rate, or a `win_rate` and an `edge` against `opponent`. `parameters` limits the search to some of the
    parameters. By default each candidate plays 20,000 deals, far more than in this example. Pass the file's path
    wherever a player is wanted.

    >>> result = manpan.tune(
    ...     "heuristic", opponent="greedy", parameters=["go_*"], generations=1, rounds=20, seed=1, out="tuned"
    ... )
    >>> (result.folder / "strategy.toml").exists()
    True
    """
    return conducted(tune, locals())
