"""Measuring a balance study: each variant's own figures, and their paired differences from the baseline."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.edge import RESULT_COLUMNS, Results, parts_of_a_won
from manpan.analysis.in_memory import measured
from manpan.analysis.measuring import Measuring, Read
from manpan.analysis.named import Figure, estimate_in, measures_of, strategy_of
from manpan.analysis.notables import notable_parts, notable_uses
from manpan.analysis.points import POINTS_USES, SHAPES, Points, Wins
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import by_match, tally, uses_of
from manpan.base.text import Text
from manpan.engine.metrics.measures import SEAT_ROUNDS, Measure, Unit
from manpan.jobs.variants import Variant
from manpan.optimise.solving import Estimates
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.decisions import holm, trials_to_lead
from manpan.stats.estimate import ALPHA, Estimate, Z
from manpan.stats.moments import Adder, Moments, largest
from manpan.stats.ratios import Statistic, change, change_in_count, ratio
from manpan.store.manifest import ARMS
from manpan.studies.balance.design import BASELINE, MAIN, Balance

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
_UNMEASURED = Statistic(None, None, 0)


def compared_measures(plan: Plan) -> dict[str, Measure]:
    """Return the figures in which each variant is compared with the baseline."""
    return plan.catalogue.scalars | SHAPES | SKILLS


def named_measures(plans: Iterable[Plan]) -> dict[str, Measure]:
    """Return every figure that a target may name, under the rules of any of these plans."""
    return {name: each for plan in plans for name, each in measures_of(plan).items()} | SKILLS


def summarise(design: Balance, names: Sequence[str], read: Read, matches: range) -> Summary:
    """Summarise some matches of the named variants, in every panel. The baseline must be named first.

    A figure is a ratio of sums, y over x. Its moments cover the variant's y and x together with the baseline's, because
    the interval of a paired difference needs their covariance.
    """
    parts: dict[Key, Part] = {}
    for panel in design.panel_arms(BASELINE):
        parts |= panel_parts(dict(design.panel_arms(name)[panel] for name in names), panel == MAIN, read, matches)
    return Summary([matches], parts)


def panel_parts(arms: Mapping[str, Plan], in_full: bool, read: Read, matches: range) -> dict[Key, Part]:
    """Sum one panel's arms, the baseline's first. Unless `in_full`, only the headline figures are measured."""
    parts: dict[Key, Part] = {}
    baseline, baseline_wins = None, None
    for arm, plan in arms.items():
        catalogue = plan.catalogue
        measures = list(catalogue.scalars.values()) if in_full else catalogue.headline_measures()
        split, named = (
            in_full and len(plan.labels) > 1,
            [*measures, *catalogue.players.measures] if in_full else measures,
        )
        batch = read(arm, matches, columns_for(plan, [*uses_of(named, split), *POINTS_USES, *notable_uses(catalogue)]))
        own, adder = by_match(batch, named), Adder()
        baseline = baseline or own
        for each in named:
            y, x = own[each.name]
            # A figure that the baseline lacks has no change. Pairing it with zeros keeps its moments the same
            # shape as those in a stored total.
            paired = baseline.get(each.name) or (np.zeros_like(y), x)
            parts[Key(each.key, arm)] = adder.moments((y, x, *paired), skew=each.is_amount)
        for key, moments in tally(batch, named, split=True).items() if split else ():
            if isinstance(key.of, int):
                parts[Key(key.name, arm, _PLAYER, key.of)] = moments
        if in_full:
            wins = Wins.of(batch)
            baseline_wins = baseline_wins or wins
            parts |= wins.parts(arm, baseline_wins)
            parts |= notable_parts(batch, catalogue, f"{ARMS}/{arm}", apart=arm != BASELINE)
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


def target_figures(runner: Runner, design: Balance, key: str, deals: Plan, values: Sequence[float]) -> list[Estimates]:
    """Measure the targets' figures in memory, with each of these values of the setting `key`."""
    design, variants = replace(design, plan=deals), [Variant({key: value}) for value in values]
    figures = [target.figure for target in design.targets]
    estimates = measured(runner, list(map(design.plan_of, variants)), figures)
    if any(each.metric in SKILLS for each in figures):
        estimates = [
            {**own, **_skill_figures(runner, design, each)} for own, each in zip(estimates, variants, strict=True)
        ]
    return [[each[figure] for figure in figures] for each in estimates]


class Effects:
    """A variant's figures and their changes from the baseline, in one panel. Only the main panel has every figure."""

    def __init__(
        self, summary: Summary, arm: str, plan: Plan, baseline: "Effects | None", in_full: bool, z: float = Z
    ) -> None:
        """`z` is the critical value of the confidence intervals, in standard errors of a normal distribution."""
        self._summary, self._arm, self._plan, self._z = summary, arm, plan, z
        self._baseline = baseline or self
        self.measures = (
            compared_measures(plan) if in_full else {each.name: each for each in plan.catalogue.headline_measures()}
        )
        self._named, self.points = named_measures([plan]), Points(summary, arm)
        self.changes = {name: self._change(each) for name, each in self.measures.items()}
        self.clear: set[str] = set()
        """The figures whose change is still significant after Holm's correction."""

    def _moments(self, measure: Measure, strategy: int | None = None) -> Moments | None:
        key = Key(measure.key, self._arm) if strategy is None else Key(measure.key, self._arm, _PLAYER, strategy)
        return self._summary.get(Moments, key)

    @property
    def is_as_baseline(self) -> bool:
        return self._plan.rules == self._baseline._plan.rules

    def _change(self, measure: Measure) -> Statistic:
        if (theirs := self._baseline.measures.get(measure.name)) is None:
            return _UNMEASURED
        if measure.name in SHAPES:
            statistic = self.points.change(measure, self._baseline.points, self._change(self.measures["mean_points"]))
        else:
            statistic = self._paired(measure, theirs)
        if part := self.measures.get(measure.rests_on or theirs.rests_on):
            rare = self._change(part)
            statistic = statistic if rare.is_bounded else statistic.resting_on(rare.support)
        return replace(statistic, exact=not statistic.value and (self.is_as_baseline or (measure.off and theirs.off)))

    def _paired(self, measure: Measure, theirs: Measure) -> Statistic:
        paired, before = self._moments(measure), self._baseline._moments(theirs)
        # A stored total may cover different matches for the two arms' figures, and then they cannot be paired.
        if not (paired and before and (paired.units, paired.sums[(2,)]) == (before.units, before.sums[(0,)])):
            return _UNMEASURED
        active = min(paired.active, before.active)
        return change(paired).resting_on(active) if measure.is_amount else change_in_count(paired, active)

    @property
    def tested(self) -> list[str]:
        """The figures whose change is tested for significance. Undefined and exactly known changes are not."""
        return [name for name, statistic in self.changes.items() if statistic.value is not None and not statistic.exact]

    def change(self, name: str) -> Estimate:
        """Estimate a figure's change from the baseline. It is undefined unless both arms measure the figure."""
        delta = self.changes.get(name, _UNMEASURED).estimate(self._z)
        return delta.within(-1.0, 1.0) if name in self.measures and self.measures[name].unit is Unit.SHARE else delta

    def estimate(self, name: str, player: int | None = None) -> Estimate:
        if name in SHAPES:
            return self.points.estimate(SHAPES[name], self._z)
        if (measure := self._named.get(name)) is None:
            return _UNMEASURED.estimate()
        strategy = strategy_of(self._plan, player)
        return estimate_in(self._named, lambda each: self._moments(each, strategy), measure, self._z)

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
        spread = ratio(squares).estimate(self._z) if squares else _UNMEASURED.estimate()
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
    z = sequence.width(design.plan.matches) if sequence else Z
    for name in names:
        effects[name] = Effects(summary, *design.panel_arms(name)[panel], effects.get(BASELINE), panel == MAIN, z)
    tested = [(effects[name], key) for name in names[1:] for key in effects[name].tested]
    statistics = (each.changes[key] for each, key in tested)
    adjusted = holm([sequence.p_value(statistic) if sequence else statistic.p_value for statistic in statistics])
    for (each, key), p_value in zip(tested, adjusted, strict=True):
        if p_value < ALPHA:
            each.clear.add(key)
    return effects
