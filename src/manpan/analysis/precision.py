"""`--precision`: how narrow some intervals must be before a run may stop.

docs/reference/statistics.md has the reasoning.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from manpan.analysis.named import Figure, estimate_of, measures_of, value_for
from manpan.analysis.summary import Summary
from manpan.base import limits
from manpan.base.errors import InputError, check_count, quoted
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.metrics.measures import PERCENTAGES, Measure
from manpan.games.dataset import DataSet
from manpan.stats.decisions import looks
from manpan.stats.estimate import Estimate

_LOOK_GROWTH, _HALF_OF_ALL = 1.25, 0.5


class Width(NamedTuple):
    """The half-width that was asked for one figure, and the figure's estimate so far."""

    figure: Figure
    measure: Measure
    wanted: float
    got: Estimate

    @property
    def met(self) -> bool:
        return self.got.reach is not None and self.got.reach <= self.wanted

    def to_json(self) -> Json:
        return {"target": self.wanted, "half_width": self.got.reach, "got": self.got.to_json(), "met": self.met}


@dataclass(frozen=True)
class Precision:
    half_widths: Mapping[Figure, float]
    cap: int
    """The most matches to play.

    It is kept here because a run that has stopped has only the matches played in its plan.
    """

    @classmethod
    def parse(cls, typed: Sequence[tuple[str, object]], dataset: DataSet, cap: int) -> Self:
        check_count("--precision", typed, limits.TARGETS)
        measures, half_widths = measures_of(dataset), dict[Figure, float]()
        for name, value in typed:
            figure = Figure.parse(name.strip(), measures, dataset)
            if (half_width := value_for(measures[figure.metric], value)) <= 0:
                raise InputError(
                    Text(
                        "The half-width of {figure} must be above 0, not {value}.",
                        "{figure} 지표의 오차 범위는 0보다 커야 합니다. 받은 값: {value}.",
                    ),
                    figure=figure,
                    value=quoted(value),
                )
            if measures[figure.metric].unit in PERCENTAGES and half_width >= _HALF_OF_ALL:
                raise InputError(
                    Text(
                        "{figure} is a share, so {value} means ±{width:.0%}, which any interval meets. For one "
                        "percentage point, write 0.01 or 1%.",
                        "{figure} 지표는 비율이라서 {value} 값은 ±{width:.0%}라는 뜻이고, 어떤 구간이든 충족합니다. "
                        "1%p라면 0.01 또는 1%처럼 적으세요.",
                    ),
                    figure=figure,
                    value=quoted(value),
                    width=half_width,
                )
            if half_widths.setdefault(figure, half_width) != half_width:
                raise InputError(
                    Text(
                        "--precision gives {figure} two half-widths. Keep one.",
                        "--precision 옵션에 {figure} 지표의 오차 범위가 두 개 있습니다. 하나만 남기세요.",
                    ),
                    figure=figure,
                )
        return cls(half_widths, cap)

    def looks(self, dataset: DataSet) -> Iterator[int]:
        return looks(dataset.match_rounds, self.cap, _LOOK_GROWTH)

    def within_headline(self, dataset: DataSet) -> bool:
        return all(each.metric in dataset.catalogue.headline and not each.player for each in self.half_widths)

    def widths(self, dataset: DataSet, summary: Summary) -> list[Width]:
        measures = measures_of(dataset)
        return [
            Width(figure, measures[figure.metric], wanted, estimate_of(dataset, summary, figure))
            for figure, wanted in self.half_widths.items()
        ]

    def is_met(self, dataset: DataSet, summary: Summary) -> bool:
        return all(each.met for each in self.widths(dataset, summary))

    def to_json(self) -> Json:
        return {"half_widths": {str(figure): value for figure, value in self.half_widths.items()}, "cap": self.cap}

    @classmethod
    def from_json(cls, stored: Json, dataset: DataSet) -> Self:
        widths = {
            Figure.parse(name, measures_of(dataset), dataset): float(each)
            for name, each in stored["half_widths"].items()
        }
        return cls(widths, whole(stored["cap"], "cap", 1, limits.ROUNDS))
