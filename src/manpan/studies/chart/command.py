"""The function `manpan.chart` and its options. The help loads this module, so it must not import numba or Polars."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.base.commands import Example, Purpose, command
from manpan.base.text import Text
from manpan.jobs.call import conducted
from manpan.jobs.parameters import Config, Players
from manpan.simulate.options import VARY, ClusterOptions

if TYPE_CHECKING:
    from manpan.report.result import Result


# The commands' names and summaries depend on the game, so games/registry.py has them. This text follows the summary.
@command(
    Purpose.MOVES,
    Text("The command also writes a strategy file that follows the chart.", "차트대로 치는 전략 파일도 함께 만듭니다."),
    Example(
        "--seed 1 --out runs/chart", Text("Make the chart for the standard rules.", "표준 규칙의 차트를 만듭니다.")
    ),
)
def chart(
    *,
    vary: Annotated[Mapping[str, Sequence[object] | str] | None, VARY] = None,
    players: Players = None,
    config: Config = None,
    **options: Unpack[ClusterOptions],
) -> "Result":
    """Chart when to go and when to stop, and write a strategy file that follows the chart.

    Each of a game's yes-or-no decisions is played out both ways, and the chart shows which answer earns more in each
    kind of position. This function is behind both `go-chart` and `stop-chart`, and `game` chooses between them.

    >>> result = manpan.chart(game="matgo", players="heuristic", rounds=50, seed=1, out="chart")
    >>> (result.folder / "follower.toml").exists()
    True
    """
    return conducted(chart, locals())
