"""`run`: a single arm, with a report of its own."""

from pathlib import Path

from manpan.analysis.runs import measuring_everything, measuring_headline
from manpan.analysis.summary import Summary
from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.report.result import Result, reported_matches
from manpan.report.run.page import headline_alone, run_report
from manpan.simulate.forecast import guessed_bytes
from manpan.simulate.options import JOBS, NO_REPORT, SCHEDULER
from manpan.simulate.request import Request
from manpan.simulate.resolve import plan_for
from manpan.simulate.runner import Runner
from manpan.simulate.workers import Workers
from manpan.store.claim import check_disk, claimed, resumable
from manpan.store.fill import fill
from manpan.store.folder import RunFolder
from manpan.store.start import announce_seed, starting
from manpan.store.summaries import run_summary

_DEFAULT_MATCHES = 10_000


def conduct(request: Request) -> Result:
    with starting(request, "run") as earlier:
        stored = earlier and RunFolder.open(earlier)
        plan = plan_for(request, _DEFAULT_MATCHES, stored.plan if stored else None)
        missing = RunFolder(stored.path, plan, stored.identity).gaps() if stored else [range(plan.matches)]
        check_disk(request.out_folder, guessed_bytes(plan, missing), plan.logged_matches > 0)
        with (
            Workers(request[JOBS], request[SCHEDULER]) as workers,
            claimed(request.out_folder, plan.game.name, bool(stored)) as path,
            resumable(path, "run"),
        ):
            reported = (stored.reported if stored else True) if request[NO_REPORT] is None else not request[NO_REPORT]
            folder = RunFolder(path, plan, stored.identity if stored else "", reported=reported)
            announce_seed(plan, path)
            measuring = measuring_everything(plan) if reported else measuring_headline(plan)
            played = sum(fill(Runner(workers), folder, measuring, forecast=True), Summary())
            if not played.size:
                notice(Text("The run is already finished.", "이미 끝난 실행입니다."))
            covered = reported_matches(path)
            if covered not in (None, plan.matches) and not reported:
                notice(Text("The report in this folder covers only part of it.", "이 폴더의 보고서는 일부만 다룹니다."))
            summary = run_summary(folder, "report" if reported else "headline", measuring, played, request[JOBS])
            return (
                run_report(folder, summary, write=covered != plan.matches)
                if reported
                else headline_alone(folder, summary)
            )


def report_again(path: Path) -> Result:
    folder = RunFolder.open(path)
    return run_report(folder, run_summary(folder, "report", measuring_everything(folder.plan), None, None))
