"""`tune`: better parameters for a strategy, measured again on fresh seeds and written as a strategy file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from manpan.analysis.edge import edges
from manpan.base.progress import progress_bar
from manpan.jobs.asked import Asked
from manpan.jobs.study import Job, Study, StudyWithRecord
from manpan.optimise.tuning import Tuning
from manpan.players.strategy_file import write_strategy
from manpan.report.result import Page
from manpan.simulate.runner import PLAYING
from manpan.studies.tune.command import FIT, GENERATIONS, OPPONENT
from manpan.studies.tune.design import KIND, Tuned, space_and_plan
from manpan.studies.tune.findings import FILE, Findings
from manpan.studies.tune.fit.study import FitStudy
from manpan.studies.tune.page import tuning_page

_COMPILED_GENERATIONS, _PYTHON_GENERATIONS = 30, 12
_FRESH_SIZE = 10


class TuneStudy(StudyWithRecord[Tuning, Tuned]):
    kind, design, record = KIND, Tuning, Tuned

    def chosen_by(self, keys: Mapping[str, object]) -> Study[Any, Any]:
        return FitStudy() if FIT.name in keys else self

    def resolve(self, asked: Asked[Tuning]) -> Tuning:
        space, plan = space_and_plan(asked, fitting=False)
        generations = asked.value(GENERATIONS, _PYTHON_GENERATIONS if plan.runs_python else _COMPILED_GENERATIONS)
        return Tuning(plan=plan, space=space, opponent=asked.player(OPPONENT), generations=generations)

    def search(self, design: Tuning, job: Job) -> Tuned:
        plan, start, rival = design.plan, design.space.start, design.opponent
        fresh = replace(plan.reseeded("fresh"), matches=plan.matches * _FRESH_SIZE)
        job.runner.prepare(plan.seatings(start, rival))
        with progress_bar(PLAYING, design.rounds + 2 * plan.seats * fresh.rounds):
            best, history = design.run(job.runner)
            before, after = edges(job.runner, fresh, [start, best], rival)
        comment = f"Tuned against {rival.label} with seed {plan.seed}."
        write_strategy(job.folder / FILE, plan.game, best, comment)
        return Tuned(
            plan=plan,
            opponent=rival,
            searched=list(design.space.searched),
            chosen=list(design.space.typed),
            parameters=best.parameters,
            edge_before=before.estimate(),
            edge=after.estimate(),
            fresh_seed=fresh.seed,
            generations=[each.estimate() for each in history],
        )

    def page(self, findings: Tuned, folder: Path, drawn: bool) -> Page:
        return tuning_page(Findings(findings), folder)


STUDY = TuneStudy()
