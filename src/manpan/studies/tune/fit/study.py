"""`tune --fit`: a player that gives the figures of live play, checked on fresh seeds and written as a strategy file."""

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
from manpan.jobs.arms import conducting
from manpan.jobs.request import Request
from manpan.optimise.fitting import LARGE, STARTS, Fitting, is_met, tolerance
from manpan.optimise.space import Space
from manpan.players.strategy_file import strategy_file
from manpan.report.result import Result
from manpan.simulate.plan import Plan
from manpan.simulate.runner import PLAYING
from manpan.stats.estimate import Estimate
from manpan.store.manifest import read_manifest, write_manifest
from manpan.studies.tune.fit.findings import KIND, Findings, file_name
from manpan.studies.tune.fit.page import publish_fit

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
    """The file travels without its report, so it says itself which targets it misses."""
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


def conduct(request: Request, plan: Plan, space: Space, wanted: Mapping[str, object], steps: int | None) -> Result:
    fitting = Fitting(plan, space, _targets(plan, wanted), steps or _DEFAULT_STEPS)
    space.start.strategy.check(space.player_at(np.full(len(space.searched), 0.6)).parameters)
    fresh = replace(plan.reseeded("fresh"), matches=plan.matches * 2 * LARGE)
    with conducting(request, KIND, plan, {}, False) as (folder, runner):
        runner.prepare([plan])
        with progress_bar(PLAYING, fitting.rounds + (STARTS + 1) * fresh.rounds):
            # The choice is made before the fresh deals are seen. Of those that fit, the one nearest the start wins.
            players = [player for player, _ in sorted(fitting.run(runner), key=lambda each: max(each[1], 0.5))]
            names = list(
                dict.fromkeys(
                    [*fitting.targets, *(each.name for each in plan.catalogue.headline_measures() if not each.off)]
                )
            )
            before, *after = fitting.figures(runner, fresh, [space.start, *players], names)
        fits = [
            (player, figures)
            for number, (player, figures) in enumerate(zip(players, after, strict=True))
            if not number or all(is_met(target, figures[name]) for name, target in fitting.targets.items())
        ]
        for number, (player, figures) in enumerate(fits):
            text = strategy_file(plan.game, player, _comment(fitting, figures))
            write_whole(folder / file_name(number), text.encode())
        data = {
            **plan.to_json(),
            "fit": {
                name: {
                    "target": target,
                    "got": got.to_json(),
                    "met": is_met(target, got),
                    "tolerance": tolerance(target, got),
                }
                for name, target in fitting.targets.items()
                for got in [after[0][name]]
            },
            "searched": list(space.searched),
            "chosen": list(space.typed),
            "steps": fitting.steps,
            "parameters": players[0].parameters,
            "before": {name: each.to_json() for name, each in before.items()},
            "fits": [
                {"parameters": player.parameters, "figures": {name: each.to_json() for name, each in figures.items()}}
                for player, figures in fits
            ],
            "fresh_seed": fresh.seed,
            "arms": [],
        }
        write_manifest(folder, KIND, True, data)
        return report_again(folder)


def report_again(folder: Path) -> Result:
    return publish_fit(read_manifest(folder, Findings), folder)
