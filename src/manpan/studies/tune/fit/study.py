"""`tune --fit`: finding a player that reproduces the figures of live play.

The player is checked on fresh seeds, and is written as a strategy file.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from manpan.analysis.edge import STRENGTH
from manpan.base.progress import progress_bar
from manpan.jobs.asked import Asked
from manpan.jobs.study import Job, StudyWithRecord
from manpan.optimise.fitting import LARGE, Fitting, is_met, tolerance
from manpan.players.strategy_file import write_strategy
from manpan.report.result import Page
from manpan.simulate.options import JOBS
from manpan.simulate.runner import PLAYING, Runner
from manpan.simulate.workers import Workers
from manpan.stats.estimate import Estimate
from manpan.studies.tune.command import FIT, GENERATIONS, OPPONENT
from manpan.studies.tune.design import KIND, space_and_plan
from manpan.studies.tune.fit.design import Fit, Fitted, Outcome
from manpan.studies.tune.fit.findings import Findings, file_name
from manpan.studies.tune.fit.page import fit_page
from manpan.studies.tune.fit.targets import targets_of, within_the_dials
from manpan.training.soundness import make_sound

_DEFAULT_STEPS = 8


def _comment(fitting: Fitting, figures: Mapping[str, Estimate]) -> str:
    """Write the strategy file's comment. It names any missed targets, as the file may be shared without its report."""
    met, missed = [], []
    for name, target in fitting.targets.items():
        if is_met(name, target, figures[name]):
            met.append(f"{name}={target:g}")
        else:
            got = figures[name].value
            missed.append(f"{name}={target:g} (it gives {'no cases' if got is None else f'{got:.4g}'})")
    against = f" against {fitting.opponent.label}" if fitting.opponent else ""
    if not missed:
        return f"Fitted to {', '.join(met)}{against} with seed {fitting.plan.seed}."
    meets = f" It meets {', '.join(met)}." if met else ""
    return f"The closest player found{against} with seed {fitting.plan.seed}. It misses {', '.join(missed)}.{meets}"


class FitStudy(StudyWithRecord[Fitting, Fitted]):
    kind, design, record = KIND, Fitting, Fitted

    def resolve(self, asked: Asked[Fitting]) -> Fitting:
        request = asked.request
        rival = None if request[OPPONENT] is None else asked.player(OPPONENT)
        space, plan = space_and_plan(asked, fitting=True, opposed=bool(rival))
        wanted = {name: value for _, given in request.layers(FIT) for name, value in given.items()}
        targets, steps = targets_of(plan, wanted, bool(rival)), asked.value(GENERATIONS, _DEFAULT_STEPS)
        space.start.strategy.check(space.player_at(np.full(len(space.searched), 0.6)).parameters)
        with Workers(request[JOBS]) as workers:
            runner = Runner(workers, lambda each: make_sound(workers, each.game, each.rules, each.players))
            return within_the_dials(
                Fitting(plan=plan, space=space, targets=targets, steps=steps, opponent=rival), runner
            )

    def search(self, design: Fitting, job: Job) -> Fitted:
        plan, space, targets = design.plan, design.space, design.targets
        fresh = replace(plan.reseeded("fresh"), matches=plan.matches * 2 * LARGE)
        headline = (each.name for each in plan.catalogue.headline_measures() if not each.off)
        names = list(dict.fromkeys([*targets, *(STRENGTH if design.opponent else ()), *headline]))
        job.runner.prepare(plan.seatings(space.start, design.opponent or space.start))
        with progress_bar(
            PLAYING,
            design.rounds + (design.searches + 1) * (design.rounds_of(fresh) + bool(design.opponent) * fresh.rounds),
        ):
            # The best player is chosen before the fresh deals are seen. Misfits under half a tolerance count as a
            # tie, which goes to the earliest starting point. The first of those is the user's own player.
            players = [player for player, _ in sorted(design.run(job.runner), key=lambda each: max(each[1], 0.5))]
            before, best, *after = design.figures(job.runner, fresh, [space.start, *players], names)
        fits = [(players[0], best)] + [
            (player, figures)
            for player, figures in zip(players[1:], after, strict=True)
            if all(is_met(name, target, figures[name]) for name, target in targets.items())
        ]
        for number, (player, figures) in enumerate(fits):
            write_strategy(job.folder / file_name(number), plan.game, player, _comment(design, figures))
        return Fitted(
            plan=plan,
            opponent=design.opponent,
            fit={
                name: Outcome(target, best[name], is_met(name, target, best[name]), tolerance(name, target, best[name]))
                for name, target in targets.items()
            },
            searched=list(space.searched),
            chosen=list(space.typed),
            steps=design.steps,
            parameters=players[0].parameters,
            before=before,
            fits=[Fit(player.parameters, figures) for player, figures in fits],
            fresh_seed=fresh.seed,
        )

    def page(self, findings: Fitted, folder: Path, drawn: bool) -> Page:
        return fit_page(Findings(findings), folder)
