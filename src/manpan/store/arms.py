"""`Arms`: runs that are played on the same deals and summarised together, whether or not their tables are kept.

A study keeps its arms as ordinary run folders under `arms/`. A run on its own is treated as a single arm whose name is
empty.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from manpan.analysis.measuring import Measuring, Summarise
from manpan.analysis.summary import Summary
from manpan.base.progress import notice
from manpan.base.spans import joined
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.store.claim import claimed
from manpan.store.fill import REBUILDING, OnShard, add_up, fill_tables, prepare
from manpan.store.folder import RunFolder, set_aside
from manpan.store.manifest import MANIFEST, arm_folder
from manpan.store.summaries import SUMMARIES, KeptSummary
from manpan.store.total import Total, total_file

Prepared = Iterable[tuple[str, RunFolder]]
"""Each arm's name and its folder, which is locked and ready for more shards."""


def _path_of(study: Path, name: str) -> Path:
    return arm_folder(study, name) if name else study


def open_arms(study: Path, names: Iterable[str]) -> dict[str, RunFolder]:
    """Open those of the arms that have been started."""
    paths = {name: _path_of(study, name) for name in names}
    return {name: RunFolder.open(path) for name, path in paths.items() if (path / MANIFEST).exists()}


@dataclass(frozen=True)
class Arms(ABC):
    study: Path
    name: str
    """The name of the file that keeps the arms' summary."""
    plans: Mapping[str, Plan]
    summarise: Summarise

    @staticmethod
    def of(study: Path, name: str, plans: Mapping[str, Plan], summarise: Summarise) -> "Arms":
        kind = WithTables if all(plan.tables for plan in plans.values()) else WithTotal
        return kind(study, name, plans, summarise)

    @abstractmethod
    def _played(self) -> dict[str, int]:
        """Count the matches that each arm has, from the first match up to any gap."""

    @abstractmethod
    def has_passed(self, matches: int) -> bool:
        """Whether it is too late to get a summary of exactly this many matches."""

    @abstractmethod
    def fill(
        self,
        runner: Runner,
        folders: Prepared,
        matches: int,
        measuring: Measuring[Summary] | None = None,
        on_shard: OnShard | None = None,
    ) -> Summary:
        """Play whatever is missing of the first `matches`. Return any summary that `measuring` made along the way."""

    @abstractmethod
    def summary(self, matches: int | None = None, known: Summary | None = None, jobs: int | None = None) -> Summary:
        """Summarise the first `matches`, or all that were played.

        `matches` must have been played, and `has_passed` must be false for it. The matches that `known` covers are not
        read again.
        """

    @property
    def matches(self) -> int:
        return min(plan.matches for plan in self.plans.values())

    def played(self) -> int:
        """Count the matches that all the arms have."""
        return min(self._played().values())

    def missing(self) -> list[Plan]:
        """Return each arm's plan, with only as many matches as it still lacks."""
        return [replace(self.plans[name], matches=max(self.matches - n, 0)) for name, n in self._played().items()]

    def play(self, runner: Runner, matches: int) -> None:
        """Bring the arms of a study up to this many matches."""
        with closing(self._prepared(matches)) as folders:
            self.fill(runner, folders, matches)

    def _prepared(self, matches: int) -> Generator[tuple[str, RunFolder], None, None]:
        """Lock and prepare each arm's folder in turn.

        Only one arm is locked at a time, because a study may have more arms than a process may have open files.
        """
        for name, whole in self.plans.items():
            with claimed(arm_folder(self.study, name), name, resuming=True) as path:
                plan = replace(whole, matches=matches)
                if stored := open_arms(self.study, [name]).get(name):
                    plan = replace(plan.continuing(stored.plan), matches=max(matches, stored.plan.matches))
                prepare(folder := RunFolder(path, plan, stored.identity if stored else ""))
                yield name, folder


class WithTables(Arms):
    """Arms that are each played into their own tables. The summary is then computed from the tables."""

    def _played(self) -> dict[str, int]:
        started = open_arms(self.study, self.plans).items()
        return dict.fromkeys(self.plans, 0) | {
            name: min((gap.start for gap in arm.gaps()), default=arm.plan.matches) for name, arm in started
        }

    def has_passed(self, matches: int) -> bool:
        return False

    def fill(
        self,
        runner: Runner,
        folders: Prepared,
        matches: int,
        measuring: Measuring[Summary] | None = None,
        on_shard: OnShard | None = None,
    ) -> Summary:
        # A study's arm is filled to the size of its own plan, which an earlier look may have taken past `matches`. A
        # lone run is filled only to `matches`, because the size of its plan may be just a cap.
        sizes = ((folder, folder.plan.matches if name else matches) for name, folder in folders)
        return sum((fill_tables(runner, folder, size, measuring, on_shard) for folder, size in sizes), Summary())

    def summary(self, matches: int | None = None, known: Summary | None = None, jobs: int | None = None) -> Summary:
        folders = {name: RunFolder.open(_path_of(self.study, name)) for name in self.plans}
        spans = joined(next(iter(folders.values())).spans) if matches is None else [range(matches)]
        return KeptSummary(self.study / SUMMARIES / f"{self.name}.json.gz", folders, self.summarise).of(
            spans, known, jobs
        )


class WithTotal(Arms):
    """Arms that keep no tables. The workers play them side by side, and their summaries are added to one `Total`."""

    def _total(self) -> Total:
        runs = {name: arm.identity for name, arm in open_arms(self.study, self.plans).items()}
        return Total.read(total_file(self.study, self.name), runs, self.matches)

    def _played(self) -> dict[str, int]:
        return dict.fromkeys(self.plans, self._total().summary.size)

    def has_passed(self, matches: int) -> bool:
        return self._total().summary.reach > matches

    def fill(
        self,
        runner: Runner,
        folders: Prepared,
        matches: int,
        measuring: Measuring[Summary] | None = None,
        on_shard: OnShard | None = None,
    ) -> Summary:
        plans = {name: folder.plan for name, folder in folders}
        if (total := self._total()).problem:
            notice(REBUILDING(fault=total.problem))
            set_aside(self.study, total.file)
        add_up(runner, total, plans, self.summarise, matches, on_shard)
        return Summary()

    def summary(self, matches: int | None = None, known: Summary | None = None, jobs: int | None = None) -> Summary:
        return self._total().summary
