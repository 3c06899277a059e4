"""What a study declares, for the driver to run. docs/architecture.md shows how to write one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from manpan.analysis.measuring import Read
from manpan.analysis.summary import Summary
from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.progress import progress_bar
from manpan.base.text import Text, command_line
from manpan.jobs.asked import Asked
from manpan.jobs.design import Design
from manpan.jobs.forecast import forecast
from manpan.report.about import adapted_caution
from manpan.report.painters import Painters
from manpan.report.result import Page, Result, publish, unpublished
from manpan.simulate.plan import Plan
from manpan.simulate.runner import PLAYING, Runner
from manpan.store.arms import Arms
from manpan.store.manifest import described, is_complete, read_manifest
from manpan.store.weights import keep_weights

D = TypeVar("D", bound=Design)
F = TypeVar("F")
R = TypeVar("R", bound=Design)

_PAGE_SECONDS = 2.5


@dataclass
class Job:
    """A study in progress, with its claimed folder and its workers."""

    kind: str
    folder: Path
    runner: Runner
    finished: int | None
    """The number of matches at which the job was finished earlier, if it was."""

    def make_sound(self, design: Design) -> None:
        """Adapt the design's players to the rules that they will play under, before anything stores them."""
        for plan in design.tables():
            self.runner.make_sound(plan)

    def save(self, design: Design) -> None:
        """Store the design, so that the job can be resumed from here. A finished job stays so unless it grows."""
        self.make_sound(design)
        design.write(self.folder, self.kind, complete=design.plan.matches == self.finished)
        keep_weights(self.folder, design.plan.game, design.every_player())

    @contextmanager
    def playing(self, stored: Sequence[Plan], in_memory: Sequence[Plan] = (), seconds: float = 0) -> Iterator[None]:
        """Forecast the time that these plans and `seconds` of analysis will take, and show the plans' progress."""
        forecast(self.runner, stored, in_memory, seconds + _PAGE_SECONDS)
        with progress_bar(PLAYING, sum(plan.rounds for plan in (*stored, *in_memory))):
            yield


class Study(ABC, Generic[D, F]):
    """One question, with a design of type D and findings of type F. Most studies extend one of the subclasses below."""

    kind: str
    """The name of the study's function and of its folder in `studies/`. It is recorded in `run.json`."""
    design: type[D]
    resumes = True
    reads_a_run = False
    """Whether the study learns from another folder, whose code `--run-code` then allows."""

    @abstractmethod
    def resolve(self, asked: Asked[D]) -> D:
        """Make the design that the user asked for. Bad input must be refused here, before any folder is made."""

    @abstractmethod
    def play(self, design: D, job: Job) -> F:
        """Play whatever the folder still lacks."""

    @abstractmethod
    def recall(self, folder: Path) -> F:
        """Get the findings from the folder alone, without playing."""

    @abstractmethod
    def page(self, findings: F, folder: Path, drawn: bool) -> Page:
        """Lay the findings out. Unless the page is to be `drawn`, only its sentences, data and tables are used."""

    def needs(self, findings: F) -> Iterable[float | None]:
        """Give the `needs` of the main estimates. If the user gave no size, the driver plays on to meet them."""
        return ()

    def chosen_by(self, keys: Mapping[str, object]) -> "Study[Any, Any]":
        """Pick among studies that share a command, from the options of a request or the keys of a manifest."""
        return self

    def finish(self, design: D, job: Job) -> None:
        design.write(job.folder, self.kind, complete=True)

    def stored_data(self, folder: Path) -> Json:
        """What `--json` prints besides the page's own figures."""
        return {}

    def publish(self, findings: F, folder: Path, reported: bool, painters: Painters, title: str = "") -> Result:
        """Write the report if it is to be `reported`. `title` takes the place of any that the folder keeps."""
        (document, data, tables), stored = self.page(findings, folder, reported), read_manifest(folder, described)
        cautions = [*document.cautions, *adapted_caution(stored.game, stored.players)]
        document = replace(document, cautions=cautions).titled(title or stored.title)
        page = Page(document, self.stored_data(folder) | data, tables)
        return publish(page, folder, painters=painters) if reported else unpublished(page, folder)

    def nothing_to_report(self, folder: Path) -> InputError:
        return InputError(
            Text(
                "{study} is unfinished, and holds too little to report on. Finish it: {command}",
                "{study} 폴더는 아직 끝나지 않아 보고할 내용이 모자랍니다. 마저 실행하세요: {command}",
            ),
            study=folder,
            command=command_line(self.kind, "--resume", "--out", folder),
        )


class StudyOfArms(Study[D, F]):
    """A study that plays its design's arms, and draws its findings from one summary of them."""

    reports_unfinished = False
    """Whether its page can warn that only some of the matches were played. Otherwise no such page is made."""

    @abstractmethod
    def summarise(self, design: D, read: Read, matches: range) -> Summary:
        """Summarise some matches of all the arms.

        This may run in a worker, and the summaries are added up afterwards.
        """

    @abstractmethod
    def findings(self, design: D, summary: Summary) -> F: ...

    def arms(self, design: D, folder: Path) -> Arms:
        return Arms.of(folder, "report", design.arms(), partial(self.summarise, design))

    def play(self, design: D, job: Job) -> F:
        job.save(design)
        arms = self.arms(design, job.folder)
        job.runner.prepare(arms.plans.values())
        with job.playing(arms.missing()):
            arms.play(job.runner, arms.matches)
        return self.findings(design, arms.summary(arms.matches))

    def recall(self, folder: Path) -> F:
        design = self.design.read(folder)
        arms = self.arms(design, folder)
        if not (matches := arms.played()) or not (self.reports_unfinished or is_complete(folder)):
            raise self.nothing_to_report(folder)
        return self.findings(design, arms.summary(matches))


class StudyWithRecord(Study[D, R]):
    """A study that plays in memory. Its findings are a record of type R, which becomes the folder's `run.json`."""

    record: type[R]
    resumes = False

    @abstractmethod
    def search(self, design: D, job: Job) -> R: ...

    def play(self, design: D, job: Job) -> R:
        if not job.finished:
            self.search(design, job).write(job.folder, self.kind, complete=True)
        return self.recall(job.folder)

    def finish(self, design: D, job: Job) -> None:
        """The record has already taken the place of the design."""

    def recall(self, folder: Path) -> R:
        if not is_complete(folder):
            raise self.nothing_to_report(folder)
        return self.record.read(folder)

    def stored_data(self, folder: Path) -> Json:
        return read_manifest(folder, dict)
