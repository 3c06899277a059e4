"""The one driver of every study: resolve the request, claim a folder, check a resume, play, store and report."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, TypeVar

from manpan.base.disk import trouble_with
from manpan.base.errors import InputError, ManpanError, unknown
from manpan.base.language import speaking
from manpan.base.models import located
from manpan.base.progress import notice
from manpan.base.spans import without
from manpan.base.text import Text
from manpan.jobs.asked import Asked
from manpan.jobs.design import Design
from manpan.jobs.interruption import explaining_interruptions
from manpan.jobs.request import Request
from manpan.jobs.start import starting
from manpan.jobs.study import Job, Study
from manpan.players.player import with_players_shown
from manpan.replays.recheck import check_resumed
from manpan.report.painters import Painters
from manpan.report.result import Result
from manpan.simulate.failure import SavedFailure
from manpan.simulate.forecast import guessed_bytes
from manpan.simulate.options import JOBS, SCHEDULER
from manpan.simulate.runner import Runner
from manpan.simulate.workers import Workers
from manpan.store.arms import open_arms
from manpan.store.claim import check_disk, claimed
from manpan.store.folder import RunFolder
from manpan.store.manifest import MANIFEST, is_complete, kind_of, read_manifest
from manpan.training.soundness import make_sound

D = TypeVar("D", bound=Design)
F = TypeVar("F")

_STUDIES = "manpan.studies"
_SMALL_JOB = 20_000
"""A job of up to this many rounds leaves enough of its 500 MB for a process that draws."""


def study_of(kind: str) -> Study[Any, Any]:
    """Load the study of this kind. Each folder of `studies/` that has a `design.py` has a `STUDY` in its `study.py`."""
    kinds = [
        each.name
        for each in iter_modules(import_module(_STUDIES).__path__)
        if find_spec(f"{_STUDIES}.{each.name}.design")
    ]
    if kind not in kinds:
        raise unknown(Text("kind", "작업 종류"), kind, kinds)
    study: Study[Any, Any] = import_module(f"{_STUDIES}.{kind}.study").STUDY
    return study


def conduct(study: Study[Any, Any], request: Request) -> Result:
    study = study.chosen_by({key: value for key, value in (*request.written.items(), *request.flags.items()) if value})
    try:
        with starting(request, study.kind, study.reads_a_run) as earlier:
            asked = Asked(request, study.design.read(earlier) if earlier and study.resumes else None)
            return _shown(_carry_out(study, asked.completed(study.resolve(asked)), asked))
    except SavedFailure as failure:
        with speaking(failure._lang), contextlib.suppress(InputError):  # An error in drawing must not hide the failure.
            _draw(failure)
        raise


def _carry_out(study: Study[D, F], design: D, asked: Asked[D]) -> Result:
    request, stored, out, arms = asked.request, asked.stored, asked.request.out_folder, design.arms()
    for player in design.every_player():
        player.check_loaded()
    held = open_arms(out, arms) if out and stored else {}
    resumed = {name: (arm, arms[name].continuing(arm.plan)) for name, arm in held.items()}
    _check_disk(design, out, held)
    with (
        Workers(request[JOBS], request[SCHEDULER]) as workers,
        claimed(out, f"{study.kind}-{design.plan.game.name}".removeprefix("run-"), bool(stored)) as folder,
        explaining_interruptions(folder, study.kind, study.resumes),
        Painters(workers.spare) as painters,
    ):
        if design.reported and design.plan.rounds * max(len(arms), 1) <= _SMALL_JOB:
            painters.get_ready()
        runner = Runner(workers, lambda plan: make_sound(workers, plan.game, plan.rules, plan.players))
        job = Job(study.kind, folder, runner, stored.plan.matches if stored and is_complete(folder) else None)
        check_resumed(job.runner, folder, resumed)
        opening = Text("Seed {seed}. Writing to {folder}", "시드 {seed}. 저장 위치: {folder}")
        notice(opening(seed=design.plan.seed, folder=folder))
        job.make_sound(design)
        findings = study.play(design, job)
        while size := design.sizing.next_size(design.plan.matches, study.needs(findings)):
            design.plan = replace(design.plan, matches=size)
            _check_disk(design, folder, open_arms(folder, arms))
            findings = study.play(design, job)
        study.finish(design, job)
        return study.publish(findings, folder, design.reported, painters)


def _check_disk(design: Design, folder: Path | None, held: Mapping[str, RunFolder]) -> None:
    """Refuse to start on matches that the disk has no room for. `held` has the arms that were started earlier."""
    size = sum(
        guessed_bytes(plan, without([range(plan.matches)], held[name].spans if name in held else []))
        for name, plan in design.arms().items()
    )
    check_disk(folder, 0 if design.checks_disk_as_it_plays else size, design.plan.logged_matches > 0)


def _shown(result: Result) -> Result:
    return replace(result, data=with_players_shown(result.data))


def _draw(failure: SavedFailure) -> None:
    from manpan.replays.scenario import played_through, read_scenarios
    from manpan.report.stepping import Album
    from manpan.report.write import write_page

    file, album = failure.file.with_suffix(".html"), Album()
    played_through(read_scenarios(failure.file)[0], True, None, album)
    write_page(file, album.page(failure.headline), replaceable=False)


def report_on(folder: Path, title: str) -> Result:
    kind = kind_of(folder)
    with located(folder / MANIFEST):
        study = study_of(kind)
    study = read_manifest(folder, study.chosen_by)
    try:
        with Painters(Workers().spare) as painters:
            return _shown(study.publish(study.recall(folder), folder, True, painters, title))
    except OSError as error:
        raise ManpanError(
            Text("{trouble} The report is as it was.", "{trouble} 보고서는 그대로 두었습니다."),
            trouble=trouble_with(error, folder),
        ) from None
