"""A balance study's figures: each variant's own, and its change from the baseline, match by match."""

import operator
from collections.abc import Mapping, Sequence
from functools import reduce

from manpan.analysis.batch import columns_for
from manpan.analysis.notables import notable_parts, notable_uses
from manpan.analysis.points import POINTS_USES, SPREAD, TOP_SHARE, Points, Wins
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import by_match, uses_of
from manpan.base.spans import overlap
from manpan.base.text import Text
from manpan.engine.measures import SEAT_ROUNDS, Measure, Unit
from manpan.simulate.plan import Plan
from manpan.stats.decisions import holm, trials_to_lead
from manpan.stats.estimate import ALPHA, Estimate
from manpan.stats.moments import Adder, Moments
from manpan.stats.ratios import FEW_UNITS, change, ratio
from manpan.store.manifest import ARMS
from manpan.studies.arms import Read
from manpan.studies.balance.design import BASELINE, MAIN, Balance
from manpan.studies.edge import RESULT_COLUMNS, Results

SKILL = Measure(
    "skill_edge",
    Text("The stronger player's edge", "더 잘 치는 쪽의 판당 우위"),
    None,
    SEAT_ROUNDS,
    Unit.POINTS,
    signed=True,
)
_SHAPES = {each.name: each for each in (SPREAD, TOP_SHARE)}


def compared_measures(plan: Plan) -> dict[str, Measure]:
    """The figures that are compared with the baseline's."""
    return plan.catalogue.scalars | _SHAPES | {SKILL.name: SKILL}


def summarise(study: Balance, names: Sequence[str], read: Read, matches: range) -> Summary:
    """The variants named, the baseline first. A figure's moments pair its y and x with the baseline's."""
    parts: dict[Key, Part] = {}
    for panel in study.panel_arms(BASELINE):
        parts |= panel_parts(dict(study.panel_arms(name)[panel] for name in names), panel == MAIN, read, matches)
    if shared := overlap(matches, range(study.skill_matches)):
        parts |= _skill(study, names, read, shared)
    return Summary([matches], parts)


def panel_parts(arms: Mapping[str, Plan], in_full: bool, read: Read, matches: range) -> dict[Key, Part]:
    parts: dict[Key, Part] = {}
    baseline, baseline_wins = None, None
    for arm, plan in arms.items():
        catalogue = plan.catalogue
        measures = list(catalogue.scalars.values()) if in_full else catalogue.headline_measures()
        batch = read(arm, matches, columns_for(plan, [*uses_of(measures), *POINTS_USES, *notable_uses(catalogue)]))
        own, adder = by_match(batch, measures), Adder()
        baseline = baseline or own
        for each in measures:
            parts[Key(each.name, arm)] = adder.moments((*own[each.name], *baseline[each.name]), skew=each.is_amount)
        if in_full:
            wins = Wins.of(batch)
            baseline_wins = baseline_wins or wins
            parts |= wins.parts(arm, baseline_wins)
        if arm == BASELINE:
            parts |= notable_parts(batch, catalogue, f"{ARMS}/{arm}")
    return parts


def _skill(study: Balance, names: Sequence[str], read: Read, matches: range) -> dict[Key, Part]:
    parts: dict[Key, Part] = {}
    baseline = None
    for name in names:
        arms = enumerate(study.skill_arms(name))
        by_seat = [Results.of(read(arm, matches, RESULT_COLUMNS), seat) for seat, arm in arms]
        own = Results.summed(by_seat)
        baseline = baseline or own
        parts[Key(SKILL.name, name)] = Moments.of((own.net, own.worth, baseline.net, baseline.worth), skew=True)
        # Luck is what a real table feels: seatings apart, so that good and bad deals do not cancel.
        parts[Key("luck", name)] = reduce(operator.add, (each.edge() for each in by_seat))
    return parts


class Effects:
    """One variant under one panel of players. Only the main panel has every figure."""

    def __init__(self, summary: Summary, arm: str, plan: Plan, baseline: "Effects | None", in_full: bool) -> None:
        self._summary, self._arm, self._plan = summary, arm, plan
        self.measures = (
            compared_measures(plan) if in_full else {each.name: each for each in plan.catalogue.headline_measures()}
        )
        self.points = Points(summary, arm)
        self.paired = {
            name: self.points.paired(each, (baseline or self).points)
            if name in _SHAPES
            else summary.moments(Key(name, arm))
            for name, each in self.measures.items()
        }
        self.changes = {name: change(moments) for name, moments in self.paired.items()}
        self.clear: set[str] = set()
        """The changes that stand after Holm's correction."""

    def estimate(self, name: str) -> Estimate:
        measure = self.measures[name]
        return self.points.estimate(measure) if name in _SHAPES else measure.estimate(self.paired[name])

    def rests_on_few(self, name: str) -> bool:
        return 0 < self.paired[name].differing < FEW_UNITS

    def is_shaky(self, name: str) -> bool:
        """Whether the change's interval may be too narrow. The points' spread and tail are as skewed as their mean."""
        return self.rests_on_few(name) or self.changes["mean_points" if name in _SHAPES else name].too_skewed

    @property
    def differing(self) -> int:
        """At least so many matches went differently."""
        defined = (name for name, fit in self.changes.items() if name != SKILL.name and fit.value is not None)
        return max(self.paired[name].differing for name in defined)

    def rounds_to_lead(self) -> Estimate:
        """Rounds after which the stronger player is ahead 95% of the time, by the normal approximation."""
        edge, luck = self.estimate(SKILL.name), self._summary.moments(Key("luck", self._arm))
        variance = (ratio(luck).error or 0) ** 2 * int(luck.sums[(1,)]) / int(self._plan.rules["point_value"])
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
