"""A balance study's figures: each variant's own, and its change from the baseline, match by match."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.measuring import Measuring, Read
from manpan.analysis.named import Figure, measures_of, strategy_of
from manpan.analysis.notables import notable_parts, notable_uses
from manpan.analysis.points import POINTS_USES, SHAPES, Points, Wins
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import by_match, tally, uses_of
from manpan.base.text import Text
from manpan.engine.measures import SEAT_ROUNDS, Measure, Unit
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.decisions import holm, trials_to_lead
from manpan.stats.estimate import ALPHA, Estimate
from manpan.stats.moments import Adder, Moments
from manpan.stats.ratios import FEW_UNITS, change, ratio
from manpan.store.manifest import ARMS
from manpan.studies.balance.design import BASELINE, MAIN, Balance, Variant
from manpan.studies.edge import RESULT_COLUMNS, Results, parts_of_a_won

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
    """The figures that are compared with the baseline's."""
    return plan.catalogue.scalars | SHAPES | SKILLS


def named_measures(plans: Iterable[Plan]) -> dict[str, Measure]:
    """All that a target may name, under any of these rules."""
    return {name: each for plan in plans for name, each in measures_of(plan).items()} | SKILLS


def summarise(study: Balance, names: Sequence[str], read: Read, matches: range) -> Summary:
    """The variants named, the baseline first. A figure's moments pair its y and x with the baseline's."""
    parts: dict[Key, Part] = {}
    for panel in study.panel_arms(BASELINE):
        parts |= panel_parts(dict(study.panel_arms(name)[panel] for name in names), panel == MAIN, read, matches)
    return Summary([matches], parts)


def panel_parts(arms: Mapping[str, Plan], in_full: bool, read: Read, matches: range) -> dict[Key, Part]:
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
            # What the baseline's rules lack never happens under them.
            paired = baseline.get(each.name) or (np.zeros_like(y), x)
            parts[Key(each.name, arm)] = adder.moments((y, x, *paired), skew=each.is_amount)
        for key, moments in tally(batch, named, split=True).items() if split else ():
            if isinstance(key.of, int):
                parts[Key(key.name, arm, _PLAYER, key.of)] = moments
        if in_full:
            wins = Wins.of(batch)
            baseline_wins = baseline_wins or wins
            parts |= wins.parts(arm, baseline_wins)
        if arm == BASELINE:
            parts |= notable_parts(batch, catalogue, f"{ARMS}/{arm}")
    return parts


def summarise_skill(study: Balance, names: Sequence[str], read: Read, matches: range) -> Summary:
    parts: dict[Key, Part] = {}
    baseline = None
    for name in names:
        arms = enumerate(study.skill_arms(name))
        by_seat = [Results.of(read(arm, matches, RESULT_COLUMNS), seat) for seat, arm in arms]
        own = Results.summed(by_seat)
        baseline = baseline or own
        parts |= _skill_parts(name, own, baseline)
        # Luck is what a real table feels: seatings apart, so that good and bad deals do not cancel.
        parts[Key("luck", name)] = reduce(operator.add, (each.edge() for each in by_seat))
    return Summary([matches], parts)


def _skill_parts(name: str, own: Results, baseline: Results) -> dict[Key, Part]:
    return {
        Key(SKILL.name, name): Moments.of((own.net, own.worth, baseline.net, baseline.worth), skew=True),
        Key(SKILL_SHARE.name, name): Moments.of((own.net, own.swing, baseline.net, baseline.swing), skew=True),
    }


def _skill_alone(batches: Sequence[Batch]) -> Summary:
    results = Results.in_turn(batches)
    return Summary([batches[0].matches], _skill_parts(MAIN, results, results))


def skill_figures(runner: Runner, study: Balance, variant: Variant) -> dict[Figure, Estimate]:
    """Measured in memory."""
    work = Work(
        study.skill_plan(variant).seatings(study.stronger, study.weaker), Measuring(RESULT_COLUMNS, _skill_alone)
    )
    summary = sum((shard.result for shard in runner.play(work)), Summary())
    return {Figure(name): each.estimate(summary.moments(Key(name, MAIN))) for name, each in SKILLS.items()}


class Effects:
    """One variant under one panel of players. Only the main panel has every figure."""

    def __init__(self, summary: Summary, arm: str, plan: Plan, baseline: "Effects | None", in_full: bool) -> None:
        self._summary, self._arm, self._plan = summary, arm, plan
        self.measures = (
            compared_measures(plan) if in_full else {each.name: each for each in plan.catalogue.headline_measures()}
        )
        self._named, self.points = named_measures([plan]), Points(summary, arm)
        self.paired = {
            name: self.points.paired(each, (baseline or self).points)
            if name in SHAPES
            else summary.moments(Key(name, arm))
            for name, each in self.measures.items()
        }
        self.changes = {name: change(moments) for name, moments in self.paired.items()}
        self.clear: set[str] = set()
        """The changes that stand after Holm's correction."""

    def estimate(self, name: str, player: int | None = None) -> Estimate:
        if name in SHAPES:
            return self.points.estimate(SHAPES[name])
        if (measure := self._named.get(name)) is None:  # These rules have no such thing.
            return Estimate(0.0, 0.0, 0.0, self._summary.size)
        strategy = strategy_of(self._plan, player)
        key = Key(name, self._arm) if strategy is None else Key(name, self._arm, _PLAYER, strategy)
        moments = self._summary.get(Moments, key)
        return measure.estimate(moments) if moments else Estimate(None, None, None, self._summary.size)

    def by_strategy(self) -> dict[str, dict[str, Estimate]]:
        own = [name for name, each in self._named.items() if each.y is not None and each.basis.whose]
        numbers = {player.label: number for number, player in enumerate(self._plan.players, 1)}
        return {
            label: {name: self.estimate(name, number) for name in own}
            for label, number in numbers.items()
            if len(numbers) > 1
        }

    def rests_on_few(self, name: str) -> bool:
        return 0 < self.paired[name].differing < FEW_UNITS

    def is_shaky(self, name: str) -> bool:
        """Whether the change's interval may be too narrow. The points' spread and tail are as skewed as their mean."""
        return self.rests_on_few(name) or self.changes["mean_points" if name in SHAPES else name].too_skewed

    @property
    def differing(self) -> int:
        """At least so many matches went differently."""
        defined = (name for name, fit in self.changes.items() if name not in SKILLS and fit.value is not None)
        return max(self.paired[name].differing for name in defined)

    def rounds_to_lead(self) -> Estimate:
        """Rounds after which the stronger player is ahead 95% of the time, by the normal approximation."""
        edge, luck = self.estimate(SKILL.name), self._summary.moments(Key("luck", self._arm))
        variance = (
            (ratio(luck).error or 0) ** 2
            * int(luck.sums[(1,)])
            / int(self._plan.rules["point_value"] * parts_of_a_won(self._plan))
        )
        value, low, high = (
            trials_to_lead(end, variance) if end and end > 0 else None for end in (edge.value, edge.high, edge.low)
        )
        return Estimate(value, low if value else None, high, edge.n)


def panel_effects(study: Balance, summary: Summary, names: Sequence[str], panel: str) -> dict[str, Effects]:
    """Of the variants named, the baseline first, with Holm's correction over every change of them all."""
    effects: dict[str, Effects] = {}
    for name in names:
        effects[name] = Effects(summary, *study.panel_arms(name)[panel], effects.get(BASELINE), panel == MAIN)
    tested = [(effects[name], key) for name in names[1:] for key in effects[name].paired]
    adjusted = holm([1.0 if each.rests_on_few(key) else each.changes[key].p_value for each, key in tested])
    for (each, key), p_value in zip(tested, adjusted, strict=True):
        if p_value < ALPHA:
            each.clear.add(key)
    return effects
