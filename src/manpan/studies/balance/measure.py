"""A balance study's figures: each variant's own, and its change from the baseline, match by match."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from manpan.analysis import shapes
from manpan.analysis.tally import points_histograms, units
from manpan.base.text import Text
from manpan.engine.measures import SEAT_ROUNDS, Measure, Unit
from manpan.engine.settings import RuleSet
from manpan.stats.decisions import holm, trials_to_lead
from manpan.stats.estimate import ALPHA, Estimate
from manpan.stats.moments import Moments, Values, accumulate
from manpan.stats.quantiles import Histogram
from manpan.stats.ratios import FEW_UNITS, Fit, change, ratio
from manpan.store.folder import RunFolder
from manpan.store.tables import Block, blocks, reading
from manpan.studies.arms import ARMS
from manpan.studies.balance.design import MAIN, Balance
from manpan.studies.seatings import results_by_seat, spans, summed

BASELINE = "baseline"
SKILL = Measure(
    "skill_edge",
    Text("The stronger player's edge", "더 잘 치는 쪽의 판당 우위"),
    SEAT_ROUNDS.x,
    SEAT_ROUNDS,
    Unit.POINTS,
    signed=True,
)
"""Its y and x come from the skill arms, not from these expressions."""

Units = Mapping[str, tuple[Values, Values]]


@dataclass
class Effects:
    """One variant under one panel of players."""

    measures: dict[str, Measure] = field(default_factory=dict)
    own: dict[str, Moments] = field(default_factory=dict)
    paired: dict[str, Moments] = field(default_factory=dict)
    clear: set[str] = field(default_factory=set)
    """The changes that stand after Holm's correction."""
    histogram: Histogram = field(default_factory=lambda: Histogram({}))

    _changes: dict[str, Fit] = field(default_factory=dict)

    def add(self, own: Units, baseline: Units, compared: Sequence[str]) -> None:
        for name, columns in own.items():
            accumulate(self.own, name, Moments.of(columns))
            if name in compared:
                accumulate(
                    self.paired, name, Moments.of((*columns, *baseline[name]), skew=self.measures[name].is_amount)
                )

    def estimate(self, name: str) -> Estimate:
        return self.measures[name].estimate(self.own[name])

    def quantile(self, level: float) -> Estimate:
        return self.histogram.estimate(level, self.own[shapes.above_quantile(self.histogram, level).name])

    def change(self, name: str) -> Fit:
        if name not in self._changes:
            self._changes[name] = change(self.paired[name])
        return self._changes[name]

    def rests_on_few(self, name: str) -> bool:
        return 0 < self.paired[name].differing < FEW_UNITS

    def is_shaky(self, name: str) -> bool:
        """Whether the change's interval may be too narrow."""
        return self.rests_on_few(name) or self.change(name).too_skewed

    @property
    def differing(self) -> int:
        """At least so many matches went differently."""
        defined = (name for name in self.paired if name != SKILL.name and self.change(name).value is not None)
        return max(self.paired[name].differing for name in defined)

    def rounds_to_lead(self) -> Estimate:
        """Rounds after which the stronger player is ahead 95% of the time, by the normal approximation."""
        edge, luck = self.estimate(SKILL.name), ratio(self.own["luck"])
        variance = (luck.error or 0) ** 2 * self.own["rounds"].sums[(0,)]
        value, low, high = (
            trials_to_lead(end, variance) if end and end > 0 else None for end in (edge.value, edge.high, edge.low)
        )
        return Estimate(value, low if value else None, high, edge.n)


def compared_measures(study: Balance, rules: RuleSet, histogram: Histogram) -> dict[str, Measure]:
    """The figures that are compared with the baseline's."""
    catalogue = study.plan.game.catalogue(rules)
    return catalogue.scalars | {measure.name: measure for measure in (*shapes.spread_and_tail(histogram), SKILL)}


def measure_panel(study: Balance, folder: Path, names: Sequence[str], panel: str) -> dict[str, Effects]:
    """The effects of the variants named, the baseline first. Only the main panel gets every figure."""
    arms = {name: RunFolder.open(folder / ARMS / study.panel_arms(name)[panel][0]) for name in names}
    effects = {name: Effects() for name in names}
    for name, arm in arms.items():
        with reading(arm):
            effects[name].histogram = points_histograms(blocks(arm))[None] if panel == MAIN else Histogram({})
    headline = study.plan.game.catalogue(study.plan.rules).headline
    tails = [shapes.at_least(band.start) for band in shapes.point_bands(*(each.histogram for each in effects.values()))]
    for name, each in effects.items():
        measures = compared_measures(study, arms[name].plan.rules, each.histogram)
        compared = list(measures if panel == MAIN else headline)
        shape = [*tails, *(shapes.above_quantile(each.histogram, level) for level in shapes.LEVELS)] * (panel == MAIN)
        each.measures = {key: measures[key] for key in compared} | {measure.name: measure for measure in shape}
    for span in spans(study.plan, range(study.plan.matches)):
        baseline: Units = {}
        for name, arm in arms.items():
            with reading(arm):
                own = units(Block.of_folder(arm, span), (m for m in effects[name].measures.values() if m is not SKILL))
            baseline = baseline or own
            effects[name].add(own, baseline, compared)
    if panel == MAIN:
        _measure_skill(study, folder, effects)
    _correct(effects)
    return effects


def _measure_skill(study: Balance, folder: Path, effects: Mapping[str, Effects]) -> None:
    for span in spans(study.plan, range(study.skill_matches)):
        baseline: Units = {}
        for name, each in effects.items():
            arms = [RunFolder.open(folder / ARMS / arm) for arm in study.skill_arms(name)]
            by_seat, point_value = results_by_seat(arms, span), int(arms[0].plan.rules["point_value"])
            paired = summed(by_seat)
            # Luck is what a real table feels: seatings apart, so that good and bad deals do not cancel.
            net, played = (np.concatenate([results[key] for results in by_seat]) for key in ("net", "played"))
            own = {
                SKILL.name: (paired["net"], paired["played"] * point_value),
                "luck": (net, played * point_value),
                "rounds": (played, played),
            }
            baseline = baseline or own
            each.add(own, baseline, [SKILL.name])


def _correct(effects: Mapping[str, Effects]) -> None:
    """Holm's correction over every change of every variant."""
    tested = [(each, key) for name, each in effects.items() if name != BASELINE for key in each.paired]
    adjusted = holm([1.0 if each.rests_on_few(key) else each.change(key).p_value for each, key in tested])
    for (each, key), p_value in zip(tested, adjusted, strict=True):
        each.clear |= {key} if p_value < ALPHA else set()
