"""`--precision`: how narrow some intervals must be before a run may stop. docs/statistics.md has the reasoning."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from manpan.analysis.named import Figure, estimate_of, measures_of, strategy_of, value_for
from manpan.analysis.points import SHAPES
from manpan.analysis.summary import Key, Summary
from manpan.base import limits
from manpan.base.errors import InputError, check_count, quoted
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.measures import Measure
from manpan.simulate.plan import Plan
from manpan.stats.decisions import looks
from manpan.stats.estimate import Estimate
from manpan.stats.moments import Moments
from manpan.stats.ratios import FEW_UNITS, ratio

_LOOK_GROWTH = 1.25


class Width(NamedTuple):
    """How one figure stands."""

    figure: Figure
    measure: Measure
    wanted: float
    got: Estimate
    trusted: bool
    """A sample that has missed the tail yet has a narrow interval for that very reason, and must not stop on it."""

    @property
    def half(self) -> float | None:
        return None if self.got.low is None or self.got.high is None else (self.got.high - self.got.low) / 2

    @property
    def met(self) -> bool:
        return self.trusted and self.half is not None and self.half <= self.wanted

    def to_json(self) -> Json:
        return {"target": self.wanted, "half_width": self.half, "got": self.got.to_json(), "met": self.met}


@dataclass(frozen=True)
class Precision:
    half_widths: Mapping[Figure, float]
    cap: int
    """In matches. Once the run has stopped, its plan has only those that it took."""

    @classmethod
    def parse(cls, typed: Sequence[tuple[str, object]], plan: Plan, cap: int) -> Self:
        check_count("--precision", typed, limits.TARGETS)
        measures, found = measures_of(plan), dict[Figure, float]()
        for name, value in typed:
            figure = Figure.parse(name.strip(), measures, plan)
            if (half_width := value_for(measures[figure.metric], value)) <= 0:
                raise InputError(
                    Text(
                        "The half-width of {figure} must be above 0, not {value}.",
                        "{figure} 지표의 오차 범위는 0보다 커야 합니다. 받은 값: {value}.",
                    ),
                    figure=figure,
                    value=quoted(value),
                )
            if found.setdefault(figure, half_width) != half_width:
                raise InputError(
                    Text(
                        "--precision gives {figure} two half-widths. Keep one.",
                        "--precision 옵션에 {figure} 지표의 오차 범위가 두 개 있습니다. 하나만 남기세요.",
                    ),
                    figure=figure,
                )
        return cls(found, cap)

    def looks(self, plan: Plan) -> Iterator[int]:
        return looks(plan.match_rounds, self.cap, _LOOK_GROWTH)

    def within_headline(self, plan: Plan) -> bool:
        return all(each.metric in plan.catalogue.headline and not each.player for each in self.half_widths)

    def widths(self, plan: Plan, summary: Summary) -> list[Width]:
        found = []
        for figure, wanted in self.half_widths.items():
            measure = measures_of(plan)[figure.metric]
            # The points' spread and tail are as skewed as their mean.
            key = Key("mean_points" if figure.metric in SHAPES else figure.metric, strategy_of(plan, figure.player))
            moments = summary.get(Moments, key)
            trusted = moments is not None and moments.active >= FEW_UNITS and not ratio(moments).too_skewed
            found.append(Width(figure, measure, wanted, estimate_of(plan, summary, figure), trusted))
        return found

    def is_met(self, plan: Plan, summary: Summary) -> bool:
        return all(each.met for each in self.widths(plan, summary))

    def to_json(self) -> Json:
        return {"half_widths": {str(figure): value for figure, value in self.half_widths.items()}, "cap": self.cap}

    @classmethod
    def from_json(cls, stored: Json, plan: Plan) -> Self:
        return cls.parse(list(stored["half_widths"].items()), plan, whole(stored["cap"], "cap", 1, limits.ROUNDS))
