"""Playing a batch, and reporting on or verifying a folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from manpan.analysis.runs import measuring_everything, measuring_headline
from manpan.analysis.summary import Summary
from manpan.base.disk import trouble_with
from manpan.base.errors import InputError, ManpanError, unknown
from manpan.base.progress import notice, showing
from manpan.base.text import Text, speaking
from manpan.replays.verify import Verification, verify_run
from manpan.report.result import Result, reported_matches
from manpan.report.run.page import headline_alone, run_report
from manpan.simulate.forecast import guessed_bytes
from manpan.simulate.request import Options, Request
from manpan.simulate.runner import Runner
from manpan.simulate.workers import Workers
from manpan.store.claim import check_disk, claimed, resumable
from manpan.store.fill import fill
from manpan.store.folder import RunFolder
from manpan.store.manifest import MANIFEST, kind_of
from manpan.store.start import announce_seed, starting
from manpan.store.summaries import run_summary

_DEFAULT_MATCHES = 10_000


def run(
    config: str | Path | None = None,
    *,
    players: str | Sequence[str] | None = None,
    events: int | str | None = None,
    fixed_seats: bool | None = None,
    no_report: bool | None = None,
    resume: bool | None = None,
    **options: Unpack[Options],
) -> Result:
    """Play seeded matches into a run folder, and report on them. Arguments override the TOML file `config`."""
    own = {"players": players, "events": events, "fixed_seats": fixed_seats, "no_report": no_report, "resume": resume}
    request = Request.of(config, {**own, **options})
    with starting(request, "run") as earlier:
        stored = earlier and RunFolder.open(earlier)
        plan = request.plan(_DEFAULT_MATCHES, stored.plan if stored else None)
        missing = RunFolder(stored.path, plan, stored.identity).gaps() if stored else [range(plan.matches)]
        check_disk(request.out_folder, guessed_bytes(plan, missing), plan.logged_matches > 0)
        with (
            Workers(request.jobs, request.scheduler) as workers,
            claimed(request.out_folder, plan.game.name, bool(stored)) as path,
            resumable(path, "run"),
        ):
            reported = (stored.reported if stored else True) if request.no_report is None else not request.no_report
            folder = RunFolder(path, plan, stored.identity if stored else "", reported=reported)
            announce_seed(plan, path)
            measuring = measuring_everything(plan) if reported else measuring_headline(plan)
            played = sum(fill(Runner(workers), folder, measuring, forecast=True), Summary())
            if not played.size:
                notice(Text("The run is already finished.", "이미 끝난 실행입니다."))
            covered = reported_matches(path)
            if covered not in (None, plan.matches) and not reported:
                notice(Text("The report in this folder covers only part of it.", "이 폴더의 보고서는 일부만 다룹니다."))
            summary = run_summary(folder, "report" if reported else "headline", measuring, played, request.jobs)
            return (
                run_report(folder, summary, write=covered != plan.matches)
                if reported
                else headline_alone(folder, summary)
            )


def write_report(folder: str | Path, *, lang: str = "en", progress: bool = False) -> Result:
    """Write the report of a run or a study again, from its folder alone."""
    from manpan.studies.kinds import REPORTS

    path = Path(folder)
    with speaking(lang), showing(progress):
        kind = kind_of(path)
        if kind != "run" and kind not in REPORTS:
            raise InputError(f"{path / MANIFEST}: {unknown('kind', kind, ['run', *REPORTS])}")
        try:
            if kind != "run":
                return REPORTS[kind](path)
            run = RunFolder.open(path)
            return run_report(run, run_summary(run, "report", measuring_everything(run.plan), None, None))
        except OSError as error:
            raise ManpanError(f"{trouble_with(error, path)} The report is as it was.") from None


def verify(folder: str | Path, *, run_code: bool = False, progress: bool = False) -> Verification:
    """Check a run folder, or every arm of a study. Users' own strategies are run again only with `run_code`."""
    from manpan.studies.arms import verify_study

    path = Path(folder)
    found = Verification(kind_of(path))
    with showing(progress):
        if found.kind == "run":
            verify_run(RunFolder.open(path), run_code, found)
        else:
            verify_study(path, run_code, found)
    return found
