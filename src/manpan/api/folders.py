"""The jobs that read a folder or a scenario."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from manpan.api.options import Folder, Lang, Progress, RunCode, Source
from manpan.base.options import word
from manpan.base.progress import showing
from manpan.base.text import speaking
from manpan.base.values import whole
from manpan.studies.advise.options import DICE, MATCH, POLICY, ROLLOUTS, ROUND, SEQ

if TYPE_CHECKING:
    from manpan.base.files import Json
    from manpan.replays.scenario import Replay
    from manpan.replays.verify import Verification
    from manpan.report.result import Result

Number = int | str | None


def write_report(folder: Folder, *, lang: Lang = "en", progress: Progress = False) -> "Result":
    """Write a run's or a study's report again, from its folder alone."""
    from manpan.studies.kinds import report_on

    with speaking(lang), showing(progress):
        return report_on(Path(folder))


def verify(folder: Folder, *, run_code: RunCode = False, progress: Progress = False) -> "Verification":
    """Check a folder's files and money, and replay a sample. The command exits 1 on damage."""
    from manpan.studies.arms import verify_folder

    with showing(progress):
        return verify_folder(Path(folder), run_code)


def scenarios(folder: str | Path, match: int | str, *, run_code: bool = False, progress: bool = False) -> "list[Json]":
    """The matches N or "N-M" of a run, as scenarios."""
    from manpan.replays.stored import match_range, stored_matches
    from manpan.store.folder import RunFolder

    opened = RunFolder.open(Path(folder))
    with showing(progress):
        return [each.scenario() for each in stored_matches(opened, match_range(opened, match), run_code)]


def replay(
    source: Source,
    match: Annotated[Number, word("match", "N[-M]", "Which matches of a run folder, counted from 0.")] = None,
    *,
    round: Annotated[Number, word("round", "N", "Only this round, counted from 0.")] = None,
    story: bool = True,
    run_code: RunCode = False,
    lang: Lang = "en",
    progress: Progress = False,
) -> "list[Replay]":
    """Tell scenarios, or matches of a run, turn by turn.

    A scenario's fault is its result's `error`.
    """
    from manpan.replays.scenario import play_scenario
    from manpan.replays.stored import read_source

    only = None if round is None else whole(round, "--round", 0, 10**6)
    with speaking(lang), showing(progress):
        return [play_scenario(data, story, only) for data in read_source(source, match, run_code, only)]


def advise(
    source: Source,
    match: Annotated[Number, MATCH] = None,
    *,
    round: Annotated[Number, ROUND] = None,
    seq: Annotated[Number, SEQ] = None,
    rollouts: Annotated[Number, ROLLOUTS] = None,
    player: Annotated[str | None, POLICY] = None,
    seed: Annotated[Number, DICE] = None,
    run_code: RunCode = False,
    lang: Lang = "en",
    progress: Progress = False,
) -> "Result":
    """Give each legal move's expected money, from what the seat can see.

    That is at the end of a scenario, or at the answer `seq` of a run's match and round.
    """
    from manpan.studies.advise.study import advise_on, find_question

    size = None if rollouts is None else ROLLOUTS.parse(rollouts, ROLLOUTS.name)
    dice = DICE.parse(seed or 0, DICE.name)
    with speaking(lang), showing(progress):
        return advise_on(*find_question(source, match, round, seq, run_code), player, size, dice)
