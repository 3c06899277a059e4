"""`run`: play matches under one set of rules, and report on them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from manpan.analysis.precision import Precision
from manpan.analysis.runs import measuring_everything
from manpan.analysis.summary import Summary
from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.progress import notice
from manpan.base.text import Text, command_line
from manpan.jobs.asked import Asked
from manpan.jobs.study import Job, Study
from manpan.report.painters import Painters
from manpan.report.result import Page, Result, publish, reported_matches
from manpan.report.run.figures import Headline
from manpan.report.run.page import headline_alone, run_page
from manpan.simulate.options import JOBS, MATCHES, PRECISION, ROUNDS
from manpan.store.arms import Arms, open_arms
from manpan.store.fill import prepare
from manpan.store.folder import RunFolder
from manpan.studies.run.design import Run
from manpan.studies.run.measure import play_run

_DEFAULT_MATCHES, _DEFAULT_CAP = 10_000, 1_000_000

_FINISHED_ALREADY = Text("The run is already finished.", "이미 끝난 실행입니다.")
_NARROW_ALREADY = Text(
    "The intervals are already that narrow. To play on, give a smaller --precision, or a size with --precision none.",
    "구간이 이미 그만큼 좁습니다. 더 치려면 --precision 값을 줄이거나, --precision none 옵션과 함께 크기를 주세요.",
)


class Findings(NamedTuple):
    folder: RunFolder
    summary: Summary
    is_new: bool = True
    """Whether these findings differ from those in the report that the folder already holds."""


class RunStudy(Study[Run, Findings]):
    kind, design = "run", Run

    def resolve(self, asked: Asked[Run]) -> Run:
        request, stored = asked.request, asked.stored
        typed, was = request[PRECISION], stored.precision if stored else None
        plan = asked.plan(_DEFAULT_CAP if typed else _DEFAULT_MATCHES, events=None)
        if typed == [] or not (typed or was):
            return Run(plan=plan, precision=None, jobs=request[JOBS])
        if stored and not (request[ROUNDS] or request[MATCHES]):
            cap = was.cap if was else min(_DEFAULT_CAP, limits.ROUNDS // plan.match_rounds)
            plan = replace(plan, matches=max(cap, plan.matches))
        cap = plan.matches
        precision = replace(was, cap=cap) if was and not typed else Precision.parse(typed or [], plan, cap)
        return Run(plan=plan, precision=precision, jobs=request[JOBS])

    def play(self, design: Run, job: Job) -> Findings:
        stored, reported = open_arms(job.folder, [""]).get(""), design.reported
        identity = stored.identity if stored else ""
        prepare(folder := RunFolder(job.folder, design.plan, identity, reported=reported, precision=design.precision))
        before = folder.played
        summary = play_run(folder, job.runner, design.jobs, job.finished or 0)
        covered, matches = reported_matches(job.folder), folder.plan.matches
        if folder.played == before:
            notice(_NARROW_ALREADY if matches < design.plan.matches else _FINISHED_ALREADY)
        if covered not in (None, matches) and not reported:
            notice(Text("The report in this folder covers only part of it.", "이 폴더의 보고서는 일부만 다룹니다."))
        as_before = stored and (design.precision, design.plan.title) == (stored.precision, stored.plan.title)
        return Findings(folder, summary, covered != matches or not as_before)

    def needs(self, findings: Findings) -> Iterable[float | None]:
        return () if findings.folder.precision else Headline(findings.folder.plan, findings.summary).needs()

    def recall(self, folder: Path) -> Findings:
        run = RunFolder.open(folder)
        run.check_readable()
        summary = Arms.of(folder, "report", {"": run.plan}, measuring_everything(run.plan).of_arm).summary()
        if not (run.plan.tables or summary.size):
            raise InputError(
                Text(
                    "{path} has neither tables nor figures of its own: it was played with --tables none, as part of a "
                    "study or only for a moment. To play it:\n  {command}",
                    "{path} 폴더에는 표도 자체 지표도 없습니다. --tables none 옵션으로 실험의 일부로 쳤거나 잠깐만 "
                    "쳤기 때문입니다. 치는 명령:\n  {command}",
                ),
                path=folder,
                command=command_line("run", "--resume", "--out", folder),
            )
        return Findings(run, summary)

    def page(self, findings: Findings, folder: Path, drawn: bool) -> Page:
        return run_page(findings.folder, findings.summary, drawn)

    def publish(self, findings: Findings, folder: Path, reported: bool, painters: Painters, title: str = "") -> Result:
        if not reported:
            return headline_alone(findings.folder, findings.summary)
        page = self.page(findings, folder, findings.is_new)
        page = page._replace(document=page.document.titled(title or findings.folder.plan.title))
        return publish(page, folder, findings.is_new, painters)


STUDY = RunStudy()
