"""`manpan.chart`, from which the command is made, and its options. It loads without numba or Polars."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.base.commands import Example, Purpose, command
from manpan.base.text import Text
from manpan.jobs.call import conducted
from manpan.jobs.parameters import Config, Players
from manpan.simulate.options import VARY, ClusterOptions

if TYPE_CHECKING:
    from manpan.report.result import Result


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
    """Chart a game's yes-or-no questions, and write a strategy that follows the chart."""
    return conducted(chart, locals())
