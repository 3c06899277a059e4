"""Estimates as people read them: with their unit, their interval, and no more digits than that supports."""

import math
from dataclasses import dataclass

from manpan.base.text import Text
from manpan.engine.measures import Unit
from manpan.stats.estimate import Estimate

_PERCENT = (Unit.SHARE, Unit.PORTION)
_UNITS = {
    Unit.POINTS: Text(" points", "점"),
    Unit.WON: Text(" won", "원"),
    Unit.TURNS: Text(" turns", "차례"),
    Unit.ROUNDS: Text(" rounds", "판"),
    Unit.TIMES: Text(" times", "번"),
}
_AXES = {
    Unit.SHARE: Text("%", "%"),
    Unit.PORTION: Text("%", "%"),
    Unit.FREQUENCY: Text("times a round", "판당 횟수"),
    Unit.POINTS: Text("points", "점"),
    Unit.WON: Text("won", "원"),
    Unit.TURNS: Text("turns", "차례"),
    Unit.ROUNDS: Text("rounds", "판"),
    Unit.TIMES: Text("times", "번"),
}
_PERCENTAGE_POINTS = Text(" percentage points", "%p")
NO_CASES = Text("no cases", "해당 없음")


@dataclass(frozen=True)
class Amount:
    estimate: Estimate
    unit: Unit
    change: bool = False
    """A difference, which is shown with its sign."""

    @staticmethod
    def exactly(number: float, unit: Unit) -> str:
        """A number that the user gave, and so has no interval."""
        return f"{number * 100:.10g}%" if unit in _PERCENT else f"{number:,.12g}{_UNITS.get(unit, '')}"

    @property
    def scaled(self) -> tuple[float, float, float]:
        """The value and the ends of its interval, in the unit shown. What is undefined is NaN."""
        scale = 100 if self.unit in _PERCENT else 1
        value, low, high = (
            math.nan if x is None else x * scale for x in (self.estimate.value, self.estimate.low, self.estimate.high)
        )
        return value, low, high

    @property
    def axis(self) -> str:
        return str(_PERCENTAGE_POINTS).strip() if self.change and self.unit in _PERCENT else str(_AXES[self.unit])

    def _number(self, number: float, sign: bool) -> str:
        value, low, high = self.scaled
        if all(math.isnan(x) or x == round(x) for x in self.scaled):
            digits = 0
        else:
            margin = (high - low) / 2 if high > low else abs(value) / 10 or 1
            digits = min(max(-math.floor(math.log10(margin / 3)), 0), 6)
        return "?" if math.isnan(number) else f"{number:{'+' if sign and round(number, digits) else ''}z,.{digits}f}"

    def _suffix(self, long: bool) -> str:
        if self.unit in _PERCENT:
            return "%" if not self.change else str(_PERCENTAGE_POINTS if long else Text(" pp", "%p"))
        return str(_UNITS.get(self.unit, ""))

    @property
    def value(self) -> str:
        return (
            str(NO_CASES)
            if self.estimate.value is None
            else self._number(self.scaled[0], self.change) + self._suffix(False)
        )

    @property
    def interval(self) -> str:
        if self.estimate.low is None and self.estimate.high is None:
            return "" if self.estimate.value is None else str(Text("no interval", "구간 없음"))
        _, low, high = self.scaled
        return Text("{low} to {high}", "{low}~{high}")(
            low=self._number(low, self.change), high=self._number(high, self.change)
        )

    @property
    def size(self) -> str:
        """A change without its sign, as in "1.8 ± 0.03 points"."""
        value, low, high = self.scaled
        return f"{self._number(abs(value), False)} ± {self._number((high - low) / 2, False)}{self._suffix(True)}"

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value
