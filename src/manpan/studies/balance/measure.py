"""Measuring a balance study: each variant's own figures, and their paired differences from the baseline."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.changes import UNMEASURED, Changes, Pairing, mark_clear
from manpan.analysis.edge import RESULT_COLUMNS, Results, parts_of_a_won
from manpan.analysis.in_memory import measured
from manpan.analysis.measuring import Measuring, Read
from manpan.analysis.named import Figure, estimate_in, measures_of, strategy_of
from manpan.analysis.notables import notable_parts, notable_uses
from manpan.analysis.points import POINTS_USES, SHAPES
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import tally, uses_of
from manpan.base.text import Text
from manpan.engine.game import HEURISTIC
from manpan.engine.metrics.measures import SEAT_ROUNDS, Measure, Unit
from manpan.jobs.variants import Variant
from manpan.optimise.solving import Estimates
from manpan.optimise.varied import BASELINE
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.decisions import trials_to_lead
from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments, largest
from manpan.stats.ratios import ratio
from manpan.store.manifest import ARMS
from manpan.studies.balance.design import MAIN, Balance

SKILL = Measure(
    "skill_edge",
    Text("The stronger player's edge", "더 잘 치는 쪽의 판당 우위"),
    None,
    SEAT_ROUNDS,
    Unit.POINTS,
    signed=True,
)
SKILL_SHARE = Measure(
    "skill_share",
    Text("The stronger player's edge, as a share of its wins and losses", "따고 잃은 돈에 견준 잘 치는 쪽의 우위"),
    None,
    replace(SEAT_ROUNDS, name=Text("all that it wins and loses", "따고 잃은 돈의 합")),
    Unit.PORTION,
    signed=True,
)
SKILLS = {each.name: each for each in (SKILL, SKILL_SHARE)}
_PLAYER = "player"


def compared_measures(plan: Plan) -> dict[str, Measure]:
    """Return the figures in which each variant is compared with the baseline."""
    return plan.catalogue.scalars | SHAPES | SKILLS


def named_measures(plans: Iterable[Plan]) -> dict[str, Measure]:
    """Return every figure that a target may name, under the rules of any of these plans."""
    return {name: each for plan in plans for name, each in measures_of(plan).items()} | SKILLS


def _measures_in(plan: Plan, panel: str) -> dict[str, Measure]:
    """Return a panel's figures. `heuristic` has all the plain ones, so that any finding can be checked against it."""
    if panel in (MAIN, HEURISTIC):
        return compared_measures(plan) if panel == MAIN else plan.catalogue.scalars
    return {each.name: each for each in plan.catalogue.headline_measures()}


def summarise(design: Balance, names: Sequence[str], panels: Sequence[str], read: Read, matches: range) -> Summary:
    """Summarise some matches of the named variants, in these panels. The baseline must be named first."""
    parts: dict[Key, Part] = {}
    for panel in panels:
        parts |= panel_parts(dict(design.panel_arms(name)[panel] for name in names), panel, read, matches)
    return Summary([matches], parts)


def panel_parts(arms: Mapping[str, Plan], panel: str, read: Read, matches: range) -> dict[Key, Part]:
    """Sum one panel's arms, the baseline's first."""
    parts, pairing = dict[Key, Part](), Pairing()
    for arm, plan in arms.items():
        catalogue, split = plan.catalogue, panel == MAIN and len(plan.labels) > 1
        if panel != MAIN:
            measures = list(_measures_in(plan, panel).values())
            parts |= pairing.parts(arm, read(arm, matches, columns_for(plan, uses_of(measures))), measures)
            continue
        measures = [*catalogue.scalars.values(), *catalogue.players.measures]
        batch = read(
            arm, matches, columns_for(plan, [*uses_of(measures, split), *POINTS_USES, *notable_uses(catalogue)])
        )
        parts |= pairing.parts(arm, batch, measures) | pairing.shapes(arm, batch)
        parts |= notable_parts(batch, catalogue, f"{ARMS}/{arm}", apart=arm != BASELINE)
        for key, moments in tally(batch, measures, split=True).items() if split else ():
            if isinstance(key.of, int):
                parts[Key(key.name, arm, _PLAYER, key.of)] = moments
    return parts


def summarise_skill(design: Balance, names: Sequence[str], read: Read, matches: range) -> Summary:
    parts: dict[Key, Part] = {}
    baseline = None
    for name in names:
        arms = enumerate(design.skill_arms(name))
        by_seat = [Results.of(read(arm, matches, RESULT_COLUMNS), seat) for seat, arm in arms]
        own = Results.summed(by_seat)
        baseline = baseline or own
        parts |= _skill_parts(name, own, baseline)
        # Luck is the variance that a real player meets. So each seating is a separate sample here, and the good
        # and bad sides of a deal do not cancel.
        parts[Key("luck", name)] = reduce(operator.add, (each.edge() for each in by_seat))
        squares = sum((each.net if largest(each.net) < 2**28 else each.net.astype(object)) ** 2 for each in by_seat)
        parts[Key("luck_squared", name)] = Moments.of((np.asarray(squares), own.worth), skew=True)
    return Summary([matches], parts)


def _skill_parts(name: str, own: Results, baseline: Results) -> dict[Key, Part]:
    return {
        Key(SKILL.name, name): Moments.of((own.net, own.worth, baseline.net, baseline.worth), skew=True),
        Key(SKILL_SHARE.name, name): Moments.of((own.net, own.swing, baseline.net, baseline.swing), skew=True),
    }


def _skill_alone(batches: Sequence[Batch]) -> Summary:
    results = Results.in_turn(batches)
    return Summary([batches[0].matches], _skill_parts(MAIN, results, results))


def _skill_figures(runner: Runner, design: Balance, variant: Variant) -> dict[Figure, Estimate]:
    """Measure the skill figures of one variant in memory, without storing any arm."""
    work = Work(
        design.skill_plan(variant).seatings(design.stronger, design.weaker), Measuring(RESULT_COLUMNS, _skill_alone)
    )
    summary = sum((shard.result for shard in runner.play(work)), Summary())
    return {Figure(name): each.estimate(summary.moments(Key(name, MAIN))) for name, each in SKILLS.items()}


def target_figures(
    runner: Runner, design: Balance, key: str, deals: Plan, values: Sequence[float]
) -> Iterator[tuple[float, Estimates]]:
    """Measure the targets' figures in memory, with each of these values of the setting `key`."""
    design, figures = replace(design, plan=deals), [target.figure for target in design.targets]
    for value in values:
        (estimates,) = measured(runner, [design.plan_of(variant := Variant({key: value}))], figures)
        if any(each.metric in SKILLS for each in figures):
            estimates = {**estimates, **_skill_figures(runner, design, variant)}
        yield value, [estimates[figure] for figure in figures]


class Effects(Changes):
    """A variant's figures and their changes from the baseline, in one panel. Only the main panel has every figure."""

    def __init__(
        self, summary: Summary, arm: str, plan: Plan, baseline: "Effects | None", panel: str, z: float = Z
    ) -> None:
        self._plan, self._named = plan, named_measures([plan])
        is_as_baseline = not baseline or plan.rules == baseline._plan.rules
        super().__init__(summary, arm, _measures_in(plan, panel), baseline, is_as_baseline, z)

    def estimate(self, name: str, player: int | None = None) -> Estimate:
        if name in SHAPES or name not in self._named:
            return super().estimate(name)
        strategy = strategy_of(self._plan, player)
        whose = () if strategy is None else (_PLAYER, strategy)
        return estimate_in(
            self._named,
            lambda each: self._summary.get(Moments, Key(each.key, self._arm, *whose)),
            self._named[name],
            self._z,
        )

    def by_strategy(self) -> dict[str, dict[str, Estimate]]:
        own = [name for name, each in self._named.items() if each.y is not None and each.basis.whose]
        numbers = {player.label: number for number, player in enumerate(self._plan.players, 1)}
        return {
            label: {name: self.estimate(name, number) for name in own}
            for label, number in numbers.items()
            if len(numbers) > 1
        }

    @property
    def differing(self) -> int:
        """A lower bound on the number of matches that went differently from the baseline's."""
        compared = (each for name, each in self.measures.items() if self.changes[name].value is not None)
        paired = (self._moments(each) for each in compared if each.name not in SKILLS)
        return max((each.differing for each in paired if each), default=0)

    def rounds_to_lead(self) -> Estimate:
        """Estimate the rounds until the stronger player is ahead with 95% probability, by the normal approximation."""
        edge, luck = self.estimate(SKILL.name), self._summary.moments(Key("luck", self._arm))
        variance = (
            (ratio(luck).error or 0) ** 2
            * int(luck.sums[(1,)])
            / int(self._plan.rules["point_value"] * parts_of_a_won(self._plan))
        )
        if not edge.value or edge.value < 0:
            return Estimate(None, None, None, edge.n)
        rounds = trials_to_lead(edge.value, variance)
        squares = self._summary.get(Moments, Key("luck_squared", self._arm))
        spread = ratio(squares).estimate(self._z) if squares else UNMEASURED.estimate()
        if not spread.value:
            return Estimate(rounds, None, None, edge.n)
        # The variance is taken to have the same relative error as the mean square. Each end of the interval allows
        # for the errors of both the variance and the edge.
        low, high = (
            trials_to_lead(end, variance * square / spread.value) if end and end > 0 and square is not None else None
            for end, square in ((edge.high, spread.low), (edge.low, spread.high))
        )
        return Estimate(rounds, low, high, edge.n)


def panel_effects(design: Balance, summary: Summary, names: Sequence[str], panel: str) -> dict[str, Effects]:
    """Work out the effects of the named variants in one panel. The baseline must be named first.

    Holm's correction is applied once, over all the changes of all these variants.
    """
    effects, sequence = dict[str, Effects](), design.sizing.sequence
    for name in names:
        arm, plan = design.panel_arms(name)[panel]
        z = sequence.width(plan.matches) if sequence else Z
        effects[name] = Effects(summary, arm, plan, effects.get(BASELINE), panel, z)
    mark_clear((effects[name] for name in names[1:]), sequence)
    return effects
