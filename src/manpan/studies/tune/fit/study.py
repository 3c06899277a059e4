"""`tune --fit`: finding a player that reproduces the figures of live play.

The player is checked on fresh seeds, and is written as a strategy file.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from manpan.analysis.named import find_metric, measures_of, value_for
from manpan.base import limits
from manpan.base.disk import write_whole
from manpan.base.errors import InputError, check_count
from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.engine.metrics.measures import Unit
from manpan.jobs.asked import Asked
from manpan.jobs.study import Job, StudyWithRecord
from manpan.optimise.fitting import LARGE, STARTS, Fitting, is_met, tolerance
from manpan.players.strategy_file import strategy_file
from manpan.report.result import Page
from manpan.simulate.plan import Plan
from manpan.simulate.runner import PLAYING
from manpan.stats.estimate import Estimate
from manpan.studies.tune.command import FIT, GENERATIONS, OPPONENT
from manpan.studies.tune.design import KIND, space_and_plan
from manpan.studies.tune.fit.design import Fit, Fitted, Outcome
from manpan.studies.tune.fit.findings import Findings, file_name
from manpan.studies.tune.fit.page import fit_page

_DEFAULT_STEPS = 8


def _targets(plan: Plan, wanted: Mapping[str, object]) -> dict[str, float]:
    check_count("--fit", wanted, limits.TARGETS)
    measures, targets = measures_of(plan), {}
    for typed, value in wanted.items():
        measure = measures[find_metric(typed, measures)]
        targets[measure.name] = value_for(measure, value)
        if targets[measure.name] < 0 and not measure.signed and measure.unit is not Unit.SHARE:
            raise InputError(
                Text(
                    "{measure} is never below 0. Check its value.",
                    "{measure} 지표는 0보다 작을 수 없습니다. 값을 확인하세요.",
                ),
                measure=measure.name,
            )
    return targets


def _comment(fitting: Fitting, figures: Mapping[str, Estimate]) -> str:
    """Write the strategy file's comment. It names any missed targets, as the file may be shared without its report."""
    met, missed = [], []
    for name, target in fitting.targets.items():
        if is_met(target, figures[name]):
            met.append(f"{name}={target:g}")
        else:
            got = figures[name].value
            missed.append(f"{name}={target:g} (it gives {'no cases' if got is None else f'{got:.4g}'})")
    if not missed:
        return f"Fitted to {', '.join(met)} with seed {fitting.plan.seed}."
    meets = f" It meets {', '.join(met)}." if met else ""
    return f"The closest player found with seed {fitting.plan.seed}. It misses {', '.join(missed)}.{meets}"


class FitStudy(StudyWithRecord[Fitting, Fitted]):
    kind, design, record = KIND, Fitting, Fitted

    def resolve(self, asked: Asked[Fitting]) -> Fitting:
        space, plan = space_and_plan(asked, fitting=True)
        if asked.request[OPPONENT] is not None:
            raise InputError(
                Text(
                    "--fit measures a player against itself. Leave --opponent out.",
                    "--fit 옵션은 플레이어를 자기 자신과 붙여서 잽니다. --opponent 옵션을 빼세요.",
                )
            )
        targets = _targets(
            plan, {name: value for _, given in asked.request.layers(FIT) for name, value in given.items()}
        )
        space.start.strategy.check(space.player_at(np.full(len(space.searched), 0.6)).parameters)
        return Fitting(plan=plan, space=space, targets=targets, steps=asked.value(GENERATIONS, _DEFAULT_STEPS))

    def search(self, design: Fitting, job: Job) -> Fitted:
        plan, space, targets = design.plan, design.space, design.targets
        fresh = replace(plan.reseeded("fresh"), matches=plan.matches * 2 * LARGE)
        headline = (each.name for each in plan.catalogue.headline_measures() if not each.off)
        names = list(dict.fromkeys([*targets, *headline]))
        job.runner.prepare([plan])
        with progress_bar(PLAYING, design.rounds + (STARTS + 1) * fresh.rounds):
            # The best player is chosen before the fresh deals are seen. Misfits under half a tolerance count as a
            # tie, which goes to the earliest starting point. The first of those is the user's own player.
            players = [player for player, _ in sorted(design.run(job.runner), key=lambda each: max(each[1], 0.5))]
            before, best, *after = design.figures(job.runner, fresh, [space.start, *players], names)
        fits = [(players[0], best)] + [
            (player, figures)
            for player, figures in zip(players[1:], after, strict=True)
            if all(is_met(target, figures[name]) for name, target in targets.items())
        ]
        for number, (player, figures) in enumerate(fits):
            text = strategy_file(plan.game, player, _comment(design, figures))
            write_whole(job.folder / file_name(number), text.encode())
        return Fitted(
            plan=plan,
            fit={
                name: Outcome(target, best[name], is_met(target, best[name]), tolerance(target, best[name]))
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
