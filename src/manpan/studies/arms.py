"""A study is a folder whose `arms/` are ordinary run folders, all on the same deals."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from manpan.analysis.batch import Batch, Columns
from manpan.analysis.summary import Summary
from manpan.base.errors import InputError
from manpan.engine.game import Game
from manpan.players.player import Player
from manpan.players.spec import reloaded
from manpan.replays.verify import Verification, verify_run
from manpan.simulate.forecast import guessed_bytes
from manpan.simulate.options import JOBS, NO_REPORT, SCHEDULER
from manpan.simulate.plan import Plan, differences_between, player_differences, refuse_differences
from manpan.simulate.request import Request
from manpan.simulate.runner import Runner
from manpan.simulate.sinks import Discard
from manpan.simulate.workers import Workers
from manpan.store.claim import check_disk, claimed, resumable
from manpan.store.fill import fill
from manpan.store.folder import RunFolder
from manpan.store.manifest import ARMS, MANIFEST, kind_of, read_manifest
from manpan.store.start import announce_seed
from manpan.store.summaries import SUMMARIES, KeptSummary
from manpan.store.tables import read_batch

DEFAULT_MATCHES = 2000
Read = Callable[[str, range, Columns], Batch]
"""Gives these columns of some matches of the arm named."""


@contextmanager
def conducting(
    request: Request, kind: str, plan: Plan, arms: Mapping[str, Plan], resuming: bool
) -> Iterator[tuple[Path, Runner]]:
    """Check the disk, start the workers and claim the folder. `arms` are those known beforehand."""
    out = request.out_folder
    for name, arm in arms.items() if out and resuming else ():
        if out and (stored := open_arm(out, name)):  # Only an arm knows what a strategy read during play.
            refuse_differences(stored.plan.differences(arm))
    left = missing(out, arms) if out and resuming else arms.values()
    check_disk(out, sum(guessed_bytes(arm, [range(arm.matches)]) for arm in left), plan.logged_matches > 0)
    with (
        Workers(request[JOBS], request[SCHEDULER]) as workers,
        claimed(out, f"{kind}-{plan.game.name}", resuming) as path,
        resumable(path, kind),
    ):
        announce_seed(plan, path)
        yield path, Runner(workers)


def wants_report(request: Request, earlier: bool) -> bool:
    """A resumed study goes on as it began, unless it is told otherwise."""
    return earlier if request[NO_REPORT] is None else not request[NO_REPORT]


def open_arm(study: Path, name: str) -> RunFolder | None:
    path = study / ARMS / name
    return RunFolder.open(path) if (path / MANIFEST).exists() else None


def played(study: Path, name: str) -> int:
    """How many matches of an arm are there, from the first on without a gap."""
    arm = open_arm(study, name)
    return 0 if arm is None else min((gap.start for gap in arm.gaps()), default=arm.plan.matches)


def missing(study: Path, arms: Mapping[str, Plan]) -> list[Plan]:
    """Each arm, with only as many matches as it still lacks."""
    return [replace(arm, matches=max(arm.matches - played(study, name), 0)) for name, arm in arms.items()]


def fill_arm(runner: Runner, study: Path, name: str, plan: Plan) -> None:
    """Play an arm, or what it still lacks."""
    stored = open_arm(study, name)
    if stored:
        plan = replace(plan.continuing(stored.plan), matches=max(plan.matches, stored.plan.matches))
    with claimed(study / ARMS / name, name, resuming=True) as path:
        list(fill(runner, RunFolder(path, plan, stored.identity if stored else ""), Discard))


def kept_summary(study: Path, names: Iterable[str], summarise: Callable[[Read, range], Summary]) -> KeptSummary:
    """`summarise` takes all the arms over one span of matches, since a paired interval needs products across them."""
    arms = {name: RunFolder.open(study / ARMS / name) for name in names}

    def read(name: str, matches: range, columns: Columns) -> Batch:
        return read_batch(arms[name], matches, columns)

    return KeptSummary(study / SUMMARIES / "report.json.gz", list(arms.values()), partial(summarise, read))


def same_players(game: Game, stored: Sequence[Player], given: Sequence[Player] | None) -> list[Player]:
    """A resumed study's players, which must still play as they did."""
    now = [reloaded(game, player) for player in stored] if given is None else given
    refuse_differences(differences_between({"strategies": len(stored)}, {"strategies": len(now)}, "the number of "))
    refuse_differences(player_differences(stored, now))
    return list(map(Player.continuing, now, stored))


def nothing_to_report(study: Path, kind: str) -> InputError:
    return InputError(
        f"{study} is unfinished, and holds too little to report on. Finish it: manpan {kind} --resume --out {study}"
    )


def verify_folder(study: Path, run_code: bool) -> Verification:
    """A run, or every arm of a study."""
    found = Verification(kind_of(study))
    if found.kind == "run":
        verify_run(RunFolder.open(study), run_code, found)
        return found
    complete, names = read_manifest(study, lambda stored: (stored["status"] == "complete", list(stored["arms"])))
    found.complete = complete
    for name in names:
        if arm := open_arm(study, name):
            verify_run(arm, run_code, found, share=1 / len(names))
        elif complete:
            found.problems.append(f"{study / ARMS / name} is missing")
    return found
