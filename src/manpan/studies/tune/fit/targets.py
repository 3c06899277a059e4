"""The targets of a fit. One that no search could reach is refused here, before the search starts."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from manpan.analysis.edge import EDGE, STRENGTH
from manpan.analysis.named import find_metric, is_even_by_definition, value_for
from manpan.base import limits
from manpan.base.errors import InputError, check_count
from manpan.base.progress import without_bar
from manpan.base.text import Text
from manpan.engine.metrics.measures import Measure, Unit
from manpan.engine.settings.parameters import HANDICAP
from manpan.optimise.fitting import Fitting, fittable, tolerance
from manpan.report.numbers import Amount
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner

_PROBING_SHARE, _MOST_DIALS = 4, 2


def _flaw(plan: Plan, measure: Measure, target: float, opposed: bool) -> Text | None:
    if target < 0 and not measure.signed and measure.unit is not Unit.SHARE:
        return Text(
            "{measure} is never below 0. Check its value.", "{measure} 지표는 0보다 작을 수 없습니다. 값을 확인하세요."
        )
    if not opposed and (measure is EDGE or is_even_by_definition(measure, plan)):
        return Text(
            "{measure} is the same for every player that plays itself. Add --opponent SPEC, to fit it against that "
            "player.",
            "{measure} 지표는 자기 자신과 치면 누구나 같습니다. --opponent SPEC 옵션으로 상대를 정하세요.",
        )
    if measure.off:
        return Text(
            "{measure} is always 0 under these rules and in matches of this length, whoever plays. Set the rule that "
            "it measures with --rule, give --match-rounds, or leave it out.",
            "이 규칙과 매치 길이에서는 누가 치든 {measure} 지표가 0입니다. --rule 옵션으로 그 규칙을 켜거나, "
            "--match-rounds 옵션을 주거나, 이 목표를 빼세요.",
        )
    return None


def targets_of(plan: Plan, wanted: Mapping[str, object], opposed: bool) -> dict[str, float]:
    check_count("--fit", wanted, limits.TARGETS)
    measures, targets = fittable(plan), {}
    for typed, value in wanted.items():
        measure = measures[find_metric(typed.replace("edge_per_round", EDGE.name), measures)]
        targets[measure.name] = value_for(measure, value)
        if flaw := _flaw(plan, measure, targets[measure.name], opposed):
            raise InputError(flaw, measure=measure.name)
    return targets


def within_the_dials(fitting: Fitting, runner: Runner) -> Fitting:
    """Refuse a strength that lies beyond the ends of a learned player's dials, and choose the dials to search.

    A bias trades wins for money, so a player that it makes win less may well take more. A lone target that `handicap`
    can reach is therefore left to that dial, under which wins and money fall together.
    """
    space, rival, names = fitting.space, fitting.opponent, [name for name in fitting.targets if name in STRENGTH]
    if not (rival and names and space.start.weights and len(space.searched) <= _MOST_DIALS):
        return fitting
    points = [space.point_of(space.start), *map(np.array, product((0, 0.5, 1), repeat=len(space.searched)))]
    deals = replace(fitting.plan.reseeded("dials"), matches=max(fitting.plan.matches // _PROBING_SHARE, 1))
    with without_bar():
        probed = fitting.figures(runner, deals, list(map(space.player_at, points)), names)
    for name in names:
        low, *_, high = sorted((each[name] for each in probed), key=lambda each: each.value or 0)
        target, unit = fitting.targets[name], fittable(deals)[name].unit
        if not low.ends[0] - tolerance(name, target, low) <= target <= high.ends[1] + tolerance(name, target, high):
            raise InputError(
                Text(
                    "Against {rival}, the dials of {player} give {name} from about {low} to {high}, so {target} is out "
                    "of reach. Choose a target in that range, or another opponent.",
                    "{rival} 상대로 {player} 전략의 조절 값이 낼 수 있는 {name} 범위는 약 {low}~{high}여서 {target} "
                    "목표에는 닿을 수 없습니다. 그 범위 안의 목표나 다른 상대를 고르세요.",
                ),
                rival=rival.label,
                player=space.start.label,
                name=name,
                low=Amount(low, unit).brief,
                high=Amount(high, unit).brief,
                target=Amount.exactly(target, unit),
            )
    if space.typed or len(fitting.targets) > 1:
        return fitting
    others = [name != HANDICAP for name in space.searched]
    reached = [
        each[names[0]].value or 0
        for point, each in zip(points, probed, strict=True)
        if np.array_equal(point[others], points[0][others])
    ]
    if min(reached) <= fitting.targets[names[0]] <= max(reached):
        return replace(fitting, space=replace(space, searched={HANDICAP: space.searched[HANDICAP]}))
    return fitting
