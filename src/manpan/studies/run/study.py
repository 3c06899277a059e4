"""`run`: a single arm, with a report of its own."""

from dataclasses import replace
from pathlib import Path

from manpan.analysis.precision import Precision
from manpan.analysis.runs import measuring_everything, measuring_headline
from manpan.analysis.summary import Summary
from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.progress import notice, progress_bar
from manpan.base.spans import without
from manpan.base.text import Text, command_line
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for
from manpan.jobs.sizing import Sizing
from manpan.jobs.start import announce_seed, starting
from manpan.replays.recheck import check_resumed
from manpan.report.result import Result, reported_matches
from manpan.report.run.figures import Headline
from manpan.report.run.page import headline_alone, run_report
from manpan.simulate.forecast import guessed_bytes
from manpan.simulate.options import JOBS, MATCHES, NO_REPORT, PRECISION, ROUNDS, SCHEDULER
from manpan.simulate.plan import Plan
from manpan.simulate.runner import PLAYING, Runner
from manpan.simulate.workers import Workers
from manpan.store.claim import check_disk, claimed, resumable
from manpan.store.fill import fill, prepare
from manpan.store.folder import RunFolder
from manpan.store.summaries import run_summary

_DEFAULT_MATCHES, _DEFAULT_CAP = 10_000, 1_000_000

_FINISHED_ALREADY = Text("The run is already finished.", "이미 끝난 실행입니다.")
_NARROW_ALREADY = Text(
    "The intervals are already that narrow. To play on, give a smaller --precision, or a size with --precision none.",
    "구간이 이미 그만큼 좁습니다. 더 치려면 --precision 값을 줄이거나, --precision none 옵션과 함께 크기를 주세요.",
)


def conduct(request: Request) -> Result:
    with starting(request, "run") as earlier:
        stored = RunFolder.open(earlier) if earlier else None
        plan, precision = _resolve(request, stored)
        held = stored.spans if stored else []
        # A run that stops by precision may need far less than its cap, so each look checks for itself.
        missing = without([range(0 if precision else plan.matches)], held)
        check_disk(request.out_folder, guessed_bytes(plan, missing), plan.logged_matches > 0)
        with (
            Workers(request[JOBS], request[SCHEDULER]) as workers,
            claimed(request.out_folder, plan.game.name, bool(stored)) as path,
            resumable(path, "run"),
        ):
            reported = (stored.reported if stored else True) if request[NO_REPORT] is None else not request[NO_REPORT]
            check_resumed(runner := Runner(workers), path, {"": (stored, plan)} if stored else {})
            folder = RunFolder(path, plan, stored.identity if stored else "", reported=reported, precision=precision)
            announce_seed(plan, path)
            prepare(folder)
            before = folder.played
            summary = _play(folder, runner, request[JOBS], stored.plan.matches if stored and stored.complete else 0)
            sizing = Sizing() if stored or precision else Sizing.of(request, plan)
            while size := sizing.next_size(summary.size, Headline(folder, summary).needs()):
                folder.plan = replace(folder.plan, matches=size)
                prepare(folder)
                summary = _play(folder, runner, request[JOBS], 0)
            if folder.played == before:
                notice(_NARROW_ALREADY if folder.plan.matches < plan.matches else _FINISHED_ALREADY)
            covered, matches = reported_matches(path), folder.plan.matches
            if covered not in (None, matches) and not reported:
                notice(Text("The report in this folder covers only part of it.", "이 폴더의 보고서는 일부만 다룹니다."))
            is_new = covered != matches or precision != (stored and stored.precision)
            return run_report(folder, summary, write=is_new) if reported else headline_alone(folder, summary)


def _resolve(request: Request, stored: RunFolder | None) -> tuple[Plan, Precision | None]:
    """With a precision, the plan's size is the cap."""
    asked, was = request[PRECISION], stored.precision if stored else None
    plan = plan_for(request, _DEFAULT_CAP if asked else _DEFAULT_MATCHES, stored.plan if stored else None)
    if asked == [] or not (asked or was):
        return plan, None
    if stored and not (request[ROUNDS] or request[MATCHES]):
        cap = was.cap if was else min(_DEFAULT_CAP, limits.ROUNDS // plan.match_rounds)
        plan = replace(plan, matches=max(cap, plan.matches))
    if was and not asked:
        return plan, replace(was, cap=plan.matches)
    return plan, Precision.parse(asked or [], plan, plan.matches)


def _play(folder: RunFolder, runner: Runner, jobs: int | None, finished: int) -> Summary:
    """It never ends short of the size at which it had `finished`, even if damage has lost those matches."""
    plan, precision = folder.plan, folder.precision
    if folder.reported or not plan.tables or (precision and not precision.within_headline(plan)):
        name, measuring = "report", measuring_everything(plan)
    else:
        name, measuring = "headline", measuring_headline(plan)
    if not precision:
        return run_summary(folder, name, measuring, fill(runner, folder, plan.matches, measuring, True), jobs)
    summary, reach = Summary(), max([finished, *(span.stop for span in folder.spans)])
    with progress_bar(PLAYING, (plan.matches - folder.played) * plan.match_rounds):
        for matches in (look for look in precision.looks(plan) if look >= reach):
            played = fill(runner, folder, matches, measuring, forecast=True)
            summary = run_summary(folder, name, measuring, summary + played, jobs)
            if precision.is_met(plan, summary):
                break
    folder.plan = replace(folder.plan, matches=summary.size)
    folder.save()
    return summary


def report_again(path: Path) -> Result:
    folder = RunFolder.open(path)
    summary = run_summary(folder, "report", measuring_everything(folder.plan), None, None)
    if not (folder.plan.tables or summary.size):
        raise InputError(
            Text(
                "{path} has neither tables nor figures of its own: it was played with --tables none, as part of a "
                "study or only for a moment. To play it:\n  {command}",
                "{path} 폴더에는 표도 자체 지표도 없습니다. --tables none 옵션으로 실험의 일부로 쳤거나 잠깐만 쳤기 "
                "때문입니다. 치는 명령:\n  {command}",
            ),
            path=path,
            command=command_line("run", "--resume", "--out", path),
        )
    return run_report(folder, summary)
