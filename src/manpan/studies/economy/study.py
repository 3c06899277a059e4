"""`economy`: what becomes of the money in a whole service."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from manpan.analysis.worlds import measures_of
from manpan.base import limits
from manpan.base.disk import write_whole
from manpan.base.errors import InputError, quoted
from manpan.base.models import located
from manpan.base.text import Text
from manpan.jobs.asked import Asked
from manpan.jobs.study import Job, Study
from manpan.jobs.variants import asked_sweeps, count_swept, swept
from manpan.optimise.varied import asked_span, asked_targets, ends_of
from manpan.players.player import Player
from manpan.replays.sittings import check_same_code
from manpan.report.result import Page
from manpan.simulate.options import GRID, VARY
from manpan.store.claim import claimed
from manpan.store.fill import prepare as repair
from manpan.store.folder import identity_of
from manpan.store.manifest import is_complete
from manpan.store.worlds import ECONOMY, WorldsFolder
from manpan.studies.economy.checks import check_service
from manpan.studies.economy.design import SERVICE_FILE, Economy
from manpan.studies.economy.findings import Findings
from manpan.studies.economy.measure import fill, prepare, seconds_to_play, target_figures
from manpan.studies.economy.page import economy_page
from manpan.studies.economy.service import asked_service, check_turnable, with_labels


class EconomyStudy(Study[Economy, Findings]):
    kind, design = ECONOMY, Economy

    def resolve(self, asked: Asked[Economy]) -> Economy:
        request, service, others = asked.request, asked_service(asked), dict[str, Player]()
        check_service(service)
        typed = asked_sweeps(request, service)
        sweeps = {
            knob: with_labels(request, service, knob, values, request.folder_of(VARY), others)
            for knob, values in typed.items()
        }
        if (count := count_swept(request, sweeps)) > limits.SERVICE_VARIANTS:
            raise InputError(
                Text(
                    "That is {count:,} variants, and the limit is {most:,}. Vary fewer settings or values.",
                    "변형이 {count:,}개인데 한도는 {most:,}개입니다. 바꿀 설정이나 값을 줄이세요.",
                ),
                count=count,
                most=limits.SERVICE_VARIANTS,
            )
        span = asked_span(asked, service, variants := swept(request, sweeps), "money_growth_per_day<=0")
        check_turnable(service, [span.key] if span else sweeps)
        if stored := asked.stored:
            given = list(others.values()) if variants else None
            others = dict(zip(stored.others, asked.same_players(list(stored.others.values()), given), strict=True))
        design = Economy(
            plan=service,
            id=identity_of(service),
            variants=ends_of(span) or variants,
            sweeps=sweeps,
            grid=bool(request[GRID]),
            others=others,
            unsolved=span,
        )
        design = asked.completed(design)
        for variant in design.variants:
            with located(Text("The variant {name}", "{name} 변형").filled(name=quoted(str(variant)))):
                check_service(design.service_of(variant))
        design.targets = asked_targets(asked, design, measures_of(service))
        return design

    def play(self, design: Economy, job: Job) -> Findings:
        if span := design.unsolved:
            measure = partial(target_figures, job.runner, design, span.key)
            design.solve(job, span, measure, partial(seconds_to_play, job.runner, design))
        prepare(job.runner, design)
        parts = design.parts(job.folder)
        folders = [WorldsFolder(path, part.plan, part.id) for path, part in parts.values()]
        for folder in folders:
            check_same_code(job.runner, folder)
        job.save(design)
        write_whole(job.folder / SERVICE_FILE, design.service_file().encode())
        with ExitStack() as locks:
            for name, (path, part) in list(parts.items())[1:]:
                locks.enter_context(claimed(path, name, resuming=True))
                part.write(path, self.kind, complete=False)
            for folder in folders:
                repair(folder)
            fill(job.runner, design, folders)
            for path, part in list(parts.values())[1:]:
                part.write(path, self.kind, complete=True)
        return Findings(design, dict(zip(parts, folders, strict=True)))

    def recall(self, folder: Path) -> Findings:
        design = Economy.read(folder)
        if not is_complete(folder):
            raise self.nothing_to_report(folder)
        parts = design.parts(folder).items()
        return Findings(design, {name: WorldsFolder(path, part.plan, part.id, True) for name, (path, part) in parts})

    def page(self, findings: Findings, folder: Path, drawn: bool) -> Page:
        return economy_page(findings, folder, drawn)


STUDY = EconomyStudy()
