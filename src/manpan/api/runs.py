"""Playing a batch, and reporting on or verifying a folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import joblib

from manpan.base.disk import trouble_with
from manpan.base.errors import InputError, ManpanError, unknown
from manpan.base.progress import notice, showing
from manpan.base.text import Text, speaking
from manpan.replays.verify import Verification, verify_run
from manpan.report import run as run_report
from manpan.report.figures import Analysis, Headline
from manpan.report.result import Result, publish, reported_matches
from manpan.simulate.request import Options, Request
from manpan.simulate.runner import Runner, check_disk, guessed_bytes
from manpan.simulate.workers import Workers
from manpan.store.claim import claimed, resumable
from manpan.store.folder import RunFolder
from manpan.store.manifest import MANIFEST, kind_of
from manpan.store.start import announce_seed, starting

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
            played = Runner(workers, sum(map(len, missing)) * plan.match_rounds).fill(folder)
            if not played:
                notice(Text("The run is already finished.", "이미 끝난 실행입니다."))
            covered = reported_matches(path)
            if covered not in (None, plan.matches) and not reported:
                notice(Text("The report in this folder covers only part of it.", "이 폴더의 보고서는 일부만 다룹니다."))
            return _result(folder, request.jobs, full=reported, write=covered != plan.matches)


def _result(folder: RunFolder, jobs: int | None, full: bool, write: bool) -> Result:
    jobs = jobs or joblib.cpu_count()
    if not full:
        headline = Headline(folder, jobs)
        notes = [*run_report.warnings(headline), *run_report.cautions(headline)]
        return Result(headline.to_json(), notes, folder.path, None, [run_report.headline_table(headline)])
    analysis = Analysis(folder, jobs)
    document = run_report.RunReport(analysis).document()
    return publish(document, analysis.to_json(), folder.path, [run_report.headline_table(analysis)], write)


def write_report(folder: str | Path, *, lang: str = "en", progress: bool = False) -> Result:
    """Write the report of a run or a study again, from its folder alone."""
    from manpan.studies.kinds import REPORTS

    path = Path(folder)
    with speaking(lang), showing(progress):
        kind = kind_of(path)
        if kind != "run" and kind not in REPORTS:
            raise InputError(f"{path / MANIFEST}: {unknown('kind', kind, ['run', *REPORTS])}")
        try:
            return _result(RunFolder.open(path), None, full=True, write=True) if kind == "run" else REPORTS[kind](path)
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
