"""Targets: the bounds within which a designer wants a figure to stay."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from manpan.analysis.named import Figure, value_for
from manpan.base import limits, values
from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.engine.metrics.measures import Measure
from manpan.report.document import Name
from manpan.report.names import player_name
from manpan.report.numbers import Amount
from manpan.simulate.plan import Plan
from manpan.stats.estimate import Estimate

# The name of a listed rule or a player's label may contain < or >, so only the last comparison counts.
_TARGET = re.compile(r"(?P<figure>.*[^\s<>=])\s*(?P<sign><=|>=|<|>|≤|≥)\s*(?P<bound>[^<>=≤≥]+)")
VERDICTS = {
    "meets": Text("meets it", "충족"),
    "misses": Text("misses it", "미충족"),
    "undecided": Text("undecided", "판정 불가"),
}


@dataclass(frozen=True)
class Target:
    metric: str
    at_most: bool
    bound: float
    player: int | None = None
    """The player's number, counted from 1. None means all the players together."""

    @classmethod
    def parse(cls, text: str, metrics: Mapping[str, Measure], plan: Plan) -> "Target":
        parts = _TARGET.fullmatch(text) if len(text) < 4 * limits.NAME_CHARACTERS else None
        if not parts or values.amount(re.sub("[%원냥점]", "", parts["bound"])) is None:
            raise InputError(
                Text(
                    '{text} is not a target. Write one like "dealer_win_rate<=0.55", in quotes.',
                    '목표의 꼴이 아닙니다: {text}. "dealer_win_rate<=0.55"처럼 따옴표로 감싸 적으세요.',
                ),
                text=quoted(text),
            )
        metric, player = Figure.parse(parts["figure"], metrics, plan)
        return cls(metric, parts["sign"][0] in "<≤", value_for(metrics[metric], parts["bound"]), player)

    @property
    def figure(self) -> Figure:
        return Figure(self.metric, self.player)

    @property
    def name(self) -> str:
        return str(self.figure)

    def __str__(self) -> str:
        return f"{self.name}{'<=' if self.at_most else '>='}{self.bound:.12g}"

    def in_words(self, measure: Measure, plan: Plan) -> Name:
        text = (
            Text("{title} at most {bound}", "{title} {bound} 이하")
            if self.at_most
            else Text("{title} at least {bound}", "{title} {bound} 이상")
        )
        return Name.of(text(title=self.title(measure, plan), bound=Amount.exactly(self.bound, measure.unit)), str(self))

    def title(self, measure: Measure, plan: Plan) -> Name:
        """The title of the target's figure, with the player's name if it is one player's."""
        whose = f" ({player_name(plan.game, plan.lineup[self.player - 1])})" if self.player else ""
        return Name.of(f"{measure.title}{whose}", self.name)

    def judge(self, estimate: Estimate) -> str:
        """A target is met or missed only if the whole interval is on one side of it.

        A missing end could lie anywhere.
        """
        low, high = estimate.ends
        if high <= self.bound if self.at_most else low >= self.bound:
            return "meets"
        return "misses" if (low > self.bound if self.at_most else high < self.bound) else "undecided"
