"""What a run plays. It has a single arm, which is stored in the run's own folder and not under `arms/`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from manpan.analysis.precision import Precision
from manpan.jobs.design import Design
from manpan.simulate.plan import Plan
from manpan.store.folder import RunFolder
from manpan.store.imported import Imported


@dataclass(kw_only=True)
class Run(Design):
    """The design of a run. `RunFolder` writes its manifest, because that changes with the shards that are stored."""

    precision: Precision | None
    """The widths of interval at which the run stops. If they are given, the plan's size is only a cap."""
    jobs: int | None = None

    def arms(self) -> dict[str, Plan]:
        return {"": self.plan}

    @property
    def checks_disk_as_it_plays(self) -> bool:
        return self.precision is not None

    def write(self, folder: Path, kind: str, complete: bool) -> None:
        pass

    @classmethod
    def read(cls, folder: Path) -> Self:
        stored = RunFolder.open(folder)
        if isinstance(stored.plan, Imported):
            stored.plan.playable()
        return cls(plan=stored.plan, reported=stored.reported, precision=stored.precision)
