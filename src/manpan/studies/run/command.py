"""The function `manpan.run` and its options. The help loads this module, so it must not import numba or Polars."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.base.commands import Example, Purpose, command
from manpan.base.text import Text
from manpan.jobs.call import conducted
from manpan.jobs.parameters import Bankrolls, Events, FixedSeats, NoReport, Players, Resume
from manpan.simulate.options import CONFIG, PRECISION, RUN_CODE, Options

if TYPE_CHECKING:
    from manpan.report.result import Result


@command(
    Purpose.SIMULATE,
    Text("Play matches, store them as Parquet and write a report.", "매치를 쳐서 Parquet로 저장하고 보고서를 씁니다."),
    Example(
        "--matches 2000 --seed 7 --out runs/first",
        Text(
            "Play 2,000 matches of Matgo into the folder runs/first.",
            "맞고 2,000매치를 쳐서 runs/first 폴더에 저장합니다.",
        ),
    ),
    Example(
        "--game hoola --rule players=5 --player greedy",
        Text("Play Hoola with five greedy players.", "greedy 플레이어 다섯 명이 훌라를 칩니다."),
    ),
    details=Text(
        "Without --matches or --rounds, the run has 10,000 matches.",
        "--matches나 --rounds 옵션이 없으면 10,000매치를 칩니다.",
    ),
)
def run(
    config: Annotated[str | Path | None, replace(CONFIG, metavar="CONFIG.toml", positional=True)] = None,
    *,
    players: Players = None,
    bankrolls: Bankrolls = None,
    events: Events = None,
    fixed_seats: FixedSeats = None,
    precision: Annotated[Mapping[str, object] | Sequence[str] | None, PRECISION] = None,
    no_report: NoReport = None,
    resume: Resume = None,
    run_code: Annotated[bool | None, RUN_CODE] = None,
    **options: Unpack[Options],
) -> "Result":
    """Play matches, store them as Parquet in a folder, and write a report.

    A match is a series of rounds in which the players keep their money. Give either `matches`, which defaults to
    10,000, or `rounds` for that many matches of one round each. The same seed, rules and players always give the same
    rows. `config` names a TOML file of the same settings, and the arguments override the file.

    >>> result = manpan.run(players="greedy", rules={"pibak_limit": 5}, matches=10, match_rounds=5, seed=1, out="first")
    >>> result.data["rounds_played"], result.report.as_posix()
    (50, 'first/report/index.html')

    With `resume`, a stored run is finished or extended.

    >>> manpan.run(out="first", resume=True, matches=20, no_report=True).data["rounds_played"]
    100
    """
    return conducted(run, locals())
