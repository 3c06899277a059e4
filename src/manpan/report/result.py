"""The result that a job returns, and the publishing of its report."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from manpan.base.files import Json
from manpan.base.progress import notice
from manpan.base.text import Text, language
from manpan.report.document import FIGURES, PAGE, REPORT, Document, Table
from manpan.stats.estimate import Estimate

if TYPE_CHECKING:
    from manpan.report.painters import Painters


@dataclass(frozen=True)
class Result:
    """What a run or a study found: its figures in `data`, its `findings` in sentences, and where it wrote its files.

    >>> result = manpan.run(players="greedy", matches=5, match_rounds=2, seed=1, out="runs/small")
    >>> result.data["rounds_played"]
    10
    >>> result.report.as_posix()
    'runs/small/report/index.html'
    """

    data: Json = field(repr=False)
    """All its figures, as `--json` prints them."""
    findings: list[str]
    """The main ones, in sentences."""
    folder: Path | None = None
    report: Path | None = None
    """The page to open, if one was written."""
    _tables: Sequence[Table] = field(default=(), repr=False)
    _lang: str = field(default_factory=language, repr=False)
    _more_pages: Sequence[Path] = field(default=(), repr=False)

    @property
    def metrics(self) -> dict[str, Estimate]:
        """The headline figures of a run, or of a study's baseline, by name.

        >>> result = manpan.run(players="greedy", rounds=1000, seed=1, no_report=True)
        >>> round(result.metrics["mean_points"].value, 1)
        16.5
        """
        figures = self.data.get("baseline", self.data).get("metrics", {})
        return {name: Estimate(**estimate) for name, estimate in figures.items()}

    def to_json(self) -> Json:
        """Return what `--json` prints: the figures, the findings and the paths, as plain values.

        >>> manpan.run(players="greedy", rounds=10, seed=1, no_report=True, out="small").to_json()["folder"]
        'small'
        """
        places = {"folder": self.folder, "report": self.report}
        return {**self.data, "findings": self.findings, **{name: path and str(path) for name, path in places.items()}}


class Page(NamedTuple):
    """A job's findings, laid out for the report, for `--json` and for the terminal."""

    document: Document
    data: Json
    """The figures that `--json` prints."""
    tables: Sequence[Table] = ()
    """The tables that the terminal shows."""


def publish(page: Page, folder: Path, write: bool = True, painters: "Painters | None" = None) -> Result:
    """Write a job's report and return its result. Pass `write=False` if the report is already there."""
    findings = page.document.sentences
    if write:
        from manpan.report.write import write_report

        write_report(
            folder / REPORT,
            page.document,
            {**page.data, "findings": findings, "lang": language()},
            painters,
        )
    return Result(page.data, findings, folder, folder / REPORT / PAGE, page.tables)


def unpublished(page: Page, folder: Path) -> Result:
    """Return a job's result under --no-report."""
    if (folder / REPORT).exists():
        notice(Text("The report in this folder is from earlier.", "이 폴더의 보고서는 예전에 쓴 것입니다."))
    return replace(publish(page, folder, write=False), report=None)


def with_page(html: object, job: Callable[[], tuple[Result, Callable[[], Document]]]) -> Result:
    """Run a job that has no folder, and return its result. If `html` names a file, write the job's page there."""
    if html is None:
        return job()[0]
    from manpan.report.write import page_file, write_page

    file = page_file(html)
    result, document = job()
    write_page(file, document())
    return replace(result, report=file)


def reported_matches(folder: Path) -> int | None:
    """Return the number of matches that the folder's report covers, or None if it has no report in this language."""
    try:
        figures = json.loads((folder / REPORT / FIGURES).read_bytes())
        return int(figures["matches_played"]) if figures["lang"] == language() else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
