"""`manpan.chart`, from which the command is made, and its options. It loads without numba or Polars."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.jobs.call import conducted
from manpan.jobs.parameters import Config, Players
from manpan.simulate.options import VARY, ClusterOptions

if TYPE_CHECKING:
    from manpan.report.result import Result


def chart(
    *,
    vary: Annotated[Mapping[str, Sequence[object] | str] | None, VARY] = None,
    players: Players = None,
    config: Config = None,
    **options: Unpack[ClusterOptions],
) -> "Result":
    """Chart a game's yes-or-no questions, and write a strategy that follows the chart."""
    return conducted(chart, locals())
