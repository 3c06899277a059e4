"""Replaying scenarios and stored matches."""

from collections.abc import Mapping
from pathlib import Path

from manpan.base.files import Json
from manpan.base.progress import showing
from manpan.base.text import speaking
from manpan.base.values import whole
from manpan.replays.scenario import Replay


def scenarios(folder: str | Path, match: int | str, *, run_code: bool = False, progress: bool = False) -> list[Json]:
    """The matches N or "N-M" of a run, as scenarios."""
    from manpan.replays import stored
    from manpan.store.folder import RunFolder

    opened = RunFolder.open(Path(folder))
    with showing(progress):
        return [each.scenario() for each in stored.stored_matches(opened, stored.match_range(opened, match), run_code)]


def replay(
    source: str | Path | Mapping[str, object],
    match: int | str | None = None,
    *,
    round: int | str | None = None,
    story: bool = True,
    run_code: bool = False,
    lang: str = "en",
    progress: bool = False,
) -> "list[Replay]":
    """Play a scenario, a file of them, or matches of a run folder. A scenario's fault is its result's `error`.

    With `round`, only that round of each match is told and returned.
    """
    from manpan.replays.scenario import play_scenario
    from manpan.replays.stored import read_source
    from manpan.simulate.plan import EVERY_ROUND

    only = None if round is None else whole(round, "--round", 0, 10**6)
    rounds = EVERY_ROUND if only is None else range(only, only + 1)
    with speaking(lang), showing(progress):
        return [play_scenario(data, story, only) for data in read_source(source, match, run_code, rounds)]
