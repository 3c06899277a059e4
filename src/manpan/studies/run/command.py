"""`manpan.run`, from which the command is made, and its options. It loads without numba or Polars."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.jobs.call import conducted
from manpan.jobs.parameters import Bankrolls, Events, FixedSeats, NoReport, Players, Resume
from manpan.simulate.options import CONFIG, PRECISION, RUN_CODE, Options

if TYPE_CHECKING:
    from manpan.report.result import Result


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
    """Play seeded matches into Parquet, and report on them (10,000 matches)."""
    return conducted(run, locals())
