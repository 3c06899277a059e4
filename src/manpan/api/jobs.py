"""The jobs that play. Their arguments override the TOML file, and the first paragraph of each is its command's help."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack, cast

from manpan.api.options import Bankrolls, Config, Events, FixedSeats, NoReport, Players, Resume
from manpan.base.language import speaking
from manpan.base.options import Spec
from manpan.simulate.options import CONFIG, LANG, PRECISION, RUN_CODE, ClusterOptions, LocalOptions, Options
from manpan.studies.balance.options import (
    AGAINST,
    GRID,
    RETUNE,
    ROBUST,
    SOLVE,
    STRONGER,
    STUDY,
    TARGET,
    VARIANTS,
    VARY,
    WEAKER,
)
from manpan.studies.compare.options import ADJUST_LUCK, COMPARED, GAUNTLET, UNTIL_DECIDED
from manpan.studies.train.options import ANY_RULES, RIVAL, START
from manpan.studies.tune.options import FIT, GENERATIONS, OPPONENT, PARAMETERS, TUNED

if TYPE_CHECKING:
    from manpan.report.result import Result


def _conducted(job: Callable[..., "Result"], arguments: Mapping[str, object]) -> "Result":
    from manpan.simulate.request import Request
    from manpan.studies.kinds import conduct

    own = {name: value for name, value in arguments.items() if name != "options"}
    options = cast(Options, arguments["options"])
    with speaking(options.get("lang")):
        request = Request.of(job, own | options)
    with speaking(request[LANG]):
        return conduct(job.__name__, request)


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
    return _conducted(run, locals())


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
    """Play strategies against each other on the same deals (2,000 matches)."""
    return _conducted(compare, locals())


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
    """Measure what changing the rules does, on the same deals (2,000 matches each).

    With no variant given, try every rule in turn.
    """
    return _conducted(balance, locals())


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
    """Search a strategy's parameters, and write a strategy file (20,000 deals a candidate)."""
    return _conducted(tune, locals())


def train(
    *,
    start: Annotated[str | Path | None, START] = None,
    opponent: Annotated[Spec | None, RIVAL] = None,
    any_rules: Annotated[bool | None, ANY_RULES] = None,
    config: Config = None,
    resume: Resume = None,
    run_code: Annotated[bool | None, RUN_CODE] = None,
    **options: Unpack[LocalOptions],
) -> "Result":
    """Teach a neural net to play under these rules, and write a strategy file (1,000,000 rounds).

    `start` is the command's `--from`.
    """
    return _conducted(train, locals())


def chart(
    *,
    vary: Annotated[Mapping[str, Sequence[object] | str] | None, VARY] = None,
    players: Players = None,
    config: Config = None,
    **options: Unpack[ClusterOptions],
) -> "Result":
    """Chart a game's yes-or-no questions, and write a strategy that follows the chart."""
    return _conducted(chart, locals())
