"""A study is a folder whose `arms/` are ordinary run folders, all on the same deals."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from manpan.analysis.measuring import Summarise
from manpan.analysis.summary import Summary
from manpan.base.errors import InputError
from manpan.base.progress import notice
from manpan.base.text import Text, command_line
from manpan.engine.game import Game
from manpan.jobs.request import Request
from manpan.jobs.start import announce_seed
from manpan.players.player import Player
from manpan.players.spec import reloaded
from manpan.replays.recheck import check_resumed
from manpan.simulate.forecast import guessed_bytes
from manpan.simulate.options import JOBS, NO_REPORT, SCHEDULER
from manpan.simulate.plan import Plan, differences_between, player_differences, refuse_differences
from manpan.simulate.runner import Runner
from manpan.simulate.workers import Workers
from manpan.store.claim import check_disk, claimed, resumable
from manpan.store.fill import REBUILDING, add_up, fill, prepare
from manpan.store.folder import RunFolder, set_aside
from manpan.store.manifest import MANIFEST, arm_folder
from manpan.store.summaries import SUMMARIES, KeptSummary
from manpan.store.total import Total, total_file

DEFAULT_MATCHES = 2000


@contextmanager
def conducting(
    request: Request, kind: str, plan: Plan, arms: Mapping[str, Plan], resuming: bool
) -> Iterator[tuple[Path, Runner]]:
    """Check the disk, start the workers and claim the folder. `arms` are those known beforehand."""
    out = request.out_folder
    for player in (each for arm in arms.values() for each in arm.players):
        player.check_loaded()
    opened = {name: open_arm(out, name) for name in arms} if out and resuming else {}
    stored = {name: (arm, arms[name].continuing(arm.plan)) for name, arm in opened.items() if arm}
    left = missing(out, arms) if out and resuming else arms.values()
    check_disk(out, sum(guessed_bytes(arm, [range(arm.matches)]) for arm in left), plan.logged_matches > 0)
    with (
        Workers(request[JOBS], request[SCHEDULER]) as workers,
        claimed(out, f"{kind}-{plan.game.name}", resuming) as path,
        resumable(path, kind),
    ):
        check_resumed(runner := Runner(workers), path, stored)
        announce_seed(plan, path)
        yield path, runner


def wants_report(request: Request, earlier: bool) -> bool:
    """A resumed study goes on as it began, unless it is told otherwise."""
    return earlier if request[NO_REPORT] is None else not request[NO_REPORT]


def open_arm(study: Path, name: str) -> RunFolder | None:
    path = arm_folder(study, name)
    return RunFolder.open(path) if (path / MANIFEST).exists() else None


def played(study: Path, name: str) -> int:
    """How many matches of an arm are there, from the first on without a gap."""
    arm = open_arm(study, name)
    return 0 if arm is None else min((gap.start for gap in arm.gaps()), default=arm.plan.matches)


def missing(study: Path, arms: Mapping[str, Plan]) -> list[Plan]:
    """Each arm, with only as many matches as it still lacks."""
    return [replace(arm, matches=max(arm.matches - played(study, name), 0)) for name, arm in arms.items()]


def _prepared(study: Path, name: str, plan: Plan) -> RunFolder:
    if stored := open_arm(study, name):
        plan = replace(plan.continuing(stored.plan), matches=max(plan.matches, stored.plan.matches))
    prepare(folder := RunFolder(arm_folder(study, name), plan, stored.identity if stored else ""))
    return folder


@dataclass(frozen=True)
class Arms:
    """Some arms that are summarised together, from their tables or else into a total of the study's."""

    study: Path
    name: str
    plans: Mapping[str, Plan]
    summarise: Summarise

    @property
    def _plan(self) -> Plan:
        return next(iter(self.plans.values()))

    @property
    def matches(self) -> int:
        return self._plan.matches

    def _total(self) -> Total:
        runs = {name: arm.identity for name in self.plans if (arm := open_arm(self.study, name))}
        return Total.read(total_file(self.study, self.name), runs, self.matches)

    def played(self) -> int:
        """How many matches all of them have."""
        return min(played(self.study, name) for name in self.plans) if self._plan.tables else self._total().summary.size

    def missing(self) -> list[Plan]:
        if self._plan.tables:
            return missing(self.study, self.plans)
        left = self.matches - self.played()
        return [replace(plan, matches=left) for plan in self.plans.values()]

    def has_passed(self, matches: int) -> bool:
        """Whether the summary of just so many can no longer be had."""
        return not self._plan.tables and self._total().summary.reach > matches

    def play(self, runner: Runner, matches: int) -> None:
        """What they lack of their first so many matches."""
        folders = {}
        for name, plan in self.plans.items():
            with claimed(arm_folder(self.study, name), name, resuming=True):
                folders[name] = _prepared(self.study, name, replace(plan, matches=matches))
                if plan.tables:
                    fill(runner, folders[name], folders[name].plan.matches)
        if not self._plan.tables:
            if (total := self._total()).problem:
                notice(REBUILDING(fault=total.problem))
                set_aside(self.study, total.file)
            add_up(runner, total, folders, self.summarise, matches)

    def summary(self, matches: int, known: Summary | None = None) -> Summary:
        """Of so many matches that were played, given that of some of them."""
        if not self._plan.tables:
            return self._total().summary
        folders = {name: RunFolder.open(arm_folder(self.study, name)) for name in self.plans}
        kept = KeptSummary(self.study / SUMMARIES / f"{self.name}.json.gz", folders, self.summarise)
        return kept.of([range(matches)], known)


def same_players(game: Game, stored: Sequence[Player], given: Sequence[Player] | None) -> list[Player]:
    """A resumed study's players, which must still play as they did."""
    now = [reloaded(game, player) for player in stored] if given is None else given
    refuse_differences(
        differences_between(
            {"strategies": len(stored)}, {"strategies": len(now)}, Text("the number of strategies", "전략의 개수")
        )
    )
    refuse_differences(player_differences(stored, now))
    return list(map(Player.continuing, now, stored))


def nothing_to_report(study: Path, kind: str) -> InputError:
    return InputError(
        Text(
            "{study} is unfinished, and holds too little to report on. Finish it: {command}",
            "{study} 폴더는 아직 끝나지 않아 보고할 내용이 모자랍니다. 마저 실행하세요: {command}",
        ),
        study=study,
        command=command_line(kind, "--resume", "--out", study),
    )
