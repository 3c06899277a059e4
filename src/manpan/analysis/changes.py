"""How the figures of one data set differ from those of a baseline: on the same deals, or on independent ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from manpan.analysis.batch import Batch
from manpan.analysis.named import estimate_in
from manpan.analysis.points import SHAPES, Points, Wins
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import by_match
from manpan.engine.metrics.measures import Measure, Unit
from manpan.stats.decisions import ConfidenceSequence, holm
from manpan.stats.estimate import ALPHA, Estimate, Z
from manpan.stats.moments import Adder, Moments, Values
from manpan.stats.ratios import Statistic, change, change_in_count, difference, difference_in_count, ratio

UNMEASURED = Statistic(None, None, 0)
TRIVIAL = 0.02
"""A change does not matter if it is under this share of the figure, however clear it is."""
_TRIVIAL_FOR_THE_DEALER = 0.005
"""The dealer's win rate is mostly its fair share, so a smaller part of it matters."""


class Pairing:
    """Sums the same matches of several arms, each together with the first arm, which is the baseline.

    A figure is a ratio of sums, y over x. Its moments cover an arm's y and x together with the baseline's, because the
    interval of a paired difference needs their covariance.
    """

    def __init__(self) -> None:
        self._baseline: dict[str, tuple[Values, Values]] = {}
        self._wins: Wins | None = None

    def parts(self, arm: str, batch: Batch, measures: Sequence[Measure]) -> dict[Key, Part]:
        own, adder, parts = by_match(batch, measures), Adder(), dict[Key, Part]()
        self._baseline = self._baseline or own
        for each in measures:
            y, x = own[each.name]
            # A figure that the baseline lacks has no change. Pairing it with zeros keeps its moments the same shape as
            # those in a stored total.
            paired = self._baseline.get(each.name) or (np.zeros_like(y), x)
            parts[Key(each.key, arm)] = adder.moments((y, x, *paired), skew=each.is_amount)
        return parts

    def shapes(self, arm: str, batch: Batch) -> dict[Key, Part]:
        """Sum what the figures on the shape of the points need."""
        wins = Wins.of(batch)
        self._wins = self._wins or wins
        return wins.parts(arm, self._wins)


class Changes:
    """One arm's figures and their paired changes from the baseline, from a summary that `Pairing` made."""

    def __init__(
        self,
        summary: Summary,
        arm: str | None,
        measures: Mapping[str, Measure],
        baseline: "Changes | None",
        is_as_baseline: bool,
        z: float = Z,
    ) -> None:
        """`z` is the critical value of the confidence intervals, in standard errors of a normal distribution."""
        self._summary, self._arm, self._z, self._baseline = summary, arm, z, baseline or self
        self.measures, self.points, self.is_as_baseline = measures, Points(summary, arm), is_as_baseline
        self.changes = {name: self._change(each) for name, each in measures.items()}
        self.clear: set[str] = set()
        """The figures whose change is still significant after Holm's correction. `mark_clear` fills it in."""

    def _moments(self, measure: Measure) -> Moments | None:
        return self._summary.get(Moments, Key(measure.key, self._arm))

    def _change(self, measure: Measure) -> Statistic:
        if (theirs := self._baseline.measures.get(measure.name)) is None:
            return UNMEASURED
        statistic = self._of_shape(measure) if measure.name in SHAPES else self._of_sums(measure, theirs)
        if part := self.measures.get(measure.rests_on or theirs.rests_on):
            rare = self._change(part)
            statistic = statistic if rare.is_bounded else statistic.resting_on(rare.support)
        return replace(statistic, exact=not statistic.value and (self.is_as_baseline or (measure.off and theirs.off)))

    def _of_shape(self, measure: Measure) -> Statistic:
        return self.points.change(measure, self._baseline.points, self._change(self.measures["mean_points"]))

    def _of_sums(self, measure: Measure, theirs: Measure) -> Statistic:
        paired, before = self._moments(measure), self._baseline._moments(theirs)
        # A stored total may cover different matches for the two arms' figures, and then they cannot be paired.
        if not (paired and before and (paired.units, paired.sums[(2,)]) == (before.units, before.sums[(0,)])):
            return UNMEASURED
        active = min(paired.active, before.active)
        return change(paired).resting_on(active) if measure.is_amount else change_in_count(paired, active)

    @property
    def tested(self) -> list[str]:
        """The figures whose change is tested for significance. Undefined and exactly known changes are not."""
        return [name for name, statistic in self.changes.items() if statistic.value is not None and not statistic.exact]

    def change(self, name: str) -> Estimate:
        """Estimate a figure's change from the baseline. It is undefined unless both arms measure the figure."""
        delta = self.changes.get(name, UNMEASURED).estimate(self._z)
        return delta.within(-1.0, 1.0) if name in self.measures and self.measures[name].unit is Unit.SHARE else delta

    def estimate(self, name: str) -> Estimate:
        if name not in self.measures:
            return UNMEASURED.estimate()
        if name in SHAPES:
            return self.points.estimate(SHAPES[name], self._z)
        return estimate_in(self.measures, self._moments, self.measures[name], self._z)

    def level(self, name: str) -> float:
        """The larger of the baseline's and this arm's value of a figure, without its sign."""
        return max(abs(each.estimate(name).value or 0) for each in (self, self._baseline))

    def size(self, name: str) -> float:
        """Measure a change as a share of the figure's `level`."""
        return abs(self.change(name).value or 0) / (self.level(name) or 1)

    def _least_that_matters(self, name: str) -> float:
        return _TRIVIAL_FOR_THE_DEALER if name == "dealer_win_rate" else TRIVIAL * self.level(name)

    def matters(self, name: str) -> bool:
        """Whether a figure's change is both clear and more than trivial."""
        return name in self.clear and abs(self.changes[name].value or 0) >= self._least_that_matters(name)

    def stays(self, name: str) -> bool:
        """Whether a figure is known to stay much the same: its change is clear but trivial, or cannot be more."""
        if name in self.clear:
            return not self.matters(name)
        return max(map(abs, self.change(name).ends)) <= self._least_that_matters(name)


class IndependentChanges(Changes):
    """A run's figures and their changes from another run's, each from the summary of its own report."""

    def __init__(
        self, summary: Summary, measures: Mapping[str, Measure], baseline: Changes | None, related: bool
    ) -> None:
        """If the runs are `related`, they share deals but cannot be paired."""
        self._related = related
        super().__init__(summary, None, measures, baseline, False)

    def _of_shape(self, measure: Measure) -> Statistic:
        return difference(self.points.statistic(measure), self._baseline.points.statistic(measure), self._related)

    def _of_sums(self, measure: Measure, theirs: Measure) -> Statistic:
        after, before = self._moments(measure), self._baseline._moments(theirs)
        if not (after and before):
            return UNMEASURED
        if not measure.is_amount:
            return difference_in_count(after, before, self._related)
        now, was = (replace(ratio(sums), exact=each.off) for sums, each in ((after, measure), (before, theirs)))
        return difference(now, was, self._related)


def mark_clear(arms: Iterable[Changes], sequence: ConfidenceSequence | None = None) -> None:
    """Apply Holm's correction once, over all the changes of all these arms."""
    tested = [(each, name) for each in arms for name in each.tested]
    statistics = (each.changes[name] for each, name in tested)
    adjusted = holm([sequence.p_value(statistic) if sequence else statistic.p_value for statistic in statistics])
    for (each, name), p_value in zip(tested, adjusted, strict=True):
        if p_value < ALPHA:
            each.clear.add(name)
