"""Formatting estimates for people: with their unit and confidence interval, and no spurious digits."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from manpan.base.korean import MYRIAD, before_unit, in_myriads
from manpan.base.text import Text, language
from manpan.engine.metrics.unit import PERCENTAGES, Unit
from manpan.stats.estimate import Estimate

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
    Unit.NUMBER: Text("mean", "평균"),
    Unit.FREQUENCY: Text("times a round", "판당 횟수"),
    Unit.POINTS: Text("points", "점"),
    Unit.WON: Text("won", "원"),
    Unit.TURNS: Text("turns", "차례"),
    Unit.ROUNDS: Text("rounds", "판"),
    Unit.TIMES: Text("times", "번"),
}
_PERCENTAGE_POINTS = Text(" percentage points", "%p")
_TITLES, _VAGUE_SHARE, _VAGUE_WON = 10, 0.05, 100_000
NO_CASES = Text("no cases", "해당 없음")
_SCALES = {
    "en": {1e12: "T", 1e9: "B", 1e6: "M", 1e3: "k"},
    "ko": {1e16: "경", 1e12: "조", 1e8: "억", 1e4: "만"},
}


def compact(number: float, digits: int = 10) -> str:
    """Abbreviate a number, as in 1.5M or 150만. The result never has an exponent."""
    scale, suffix = next(
        ((scale, word) for scale, word in _SCALES[language()].items() if abs(number) >= scale), (1, "")
    )
    return plain(float(f"{number / scale:.{digits}g}")) + suffix


def plain(number: float) -> str:
    return f"{number:z,.10f}".rstrip("0").rstrip(".")


def roughly(number: float) -> float:
    return float(f"{number:.2g}")


def matches_needed(estimates: Iterable[Estimate]) -> int | None:
    """Estimate the total number of matches at which all of these estimates would have a confidence interval."""
    return max((math.ceil(roughly(each.n * each.needs)) for each in estimates if each.needs), default=None)


def more_play(estimates: Mapping[Any, Estimate]) -> list[str]:
    """Write a sentence that names the figures whose sample is too small for an interval, if there are any.

    The keys of `estimates` are the figures' titles.
    """
    text = Text(
        "Too few matches bear on these figures for an interval: {titles}. That needs about {needed:,} matches in all.",
        "다음 항목은 근거가 되는 매치가 너무 적어 구간을 낼 수 없습니다: {titles}. 매치가 모두 약 {needed:,}번 "
        "필요합니다.",
    )
    titles = [str(title) for title, each in estimates.items() if each.needs]
    listed = ", ".join([*titles[:_TITLES], *["…"] * (len(titles) > _TITLES)])
    return [text(titles=listed, needed=matches_needed(estimates.values()))] if titles else []


def _is_in_myriads(number: float, unit: Unit) -> bool:
    return language() == "ko" and unit is Unit.WON and abs(number) >= MYRIAD


@dataclass(frozen=True)
class Amount:
    """An estimate together with its unit, ready to be shown."""

    estimate: Estimate
    unit: Unit
    change: bool = False
    """Whether this is a difference, which is shown with its sign."""
    off: bool = False
    """Whether the rules make this figure 0, in which case a page leaves it out."""

    exact: bool = False
    """Whether the figure has its value by definition, so that an interval would mean nothing."""

    @staticmethod
    def exactly(number: float, unit: Unit) -> str:
        """Format a number that the user gave, which therefore has no interval."""
        if unit in PERCENTAGES:
            return f"{number * 100:.10g}%"
        whole = _is_in_myriads(number, unit) and number == round(number)
        return before_unit(in_myriads(round(number)) if whole else f"{number:,.12g}") + str(_UNITS.get(unit, ""))

    @property
    def scaled(self) -> tuple[float, float, float]:
        """The value and the two ends of its interval, in the unit that is shown. An undefined number is NaN."""
        scale = 100 if self.unit in PERCENTAGES else 1
        value, low, high = (
            math.nan if x is None else x * scale for x in (self.estimate.value, self.estimate.low, self.estimate.high)
        )
        return value, low, high

    @property
    def axis(self) -> str:
        return str(_PERCENTAGE_POINTS).strip() if self.change and self.unit in PERCENTAGES else str(_AXES[self.unit])

    def _number(self, number: float, sign: bool, most_digits: int = 6) -> str:
        value, low, high = self.scaled
        if self.unit is Unit.WON and high - low >= _VAGUE_WON and number:  # Its last digits are noise.
            digits = max(math.ceil(math.log10(abs(number) / (high - low))) + 1, 3)
            return "+" * (sign and number > 0) + compact(round(number), digits)
        if all(math.isnan(x) or x == round(x) for x in self.scaled):
            digits = 0
        else:
            margin = (high - low) / 2 if high > low else abs(value) / 10 or 1
            digits = min(max(-math.floor(math.log10(margin / 3)), 0), most_digits)
        if _is_in_myriads(number, self.unit):
            return "+" * (sign and number > 0) + in_myriads(round(number))
        return "?" if math.isnan(number) else f"{number:{'+' if sign and round(number, digits) else ''}z,.{digits}f}"

    def _suffix(self, long: bool) -> str:
        if self.unit in PERCENTAGES:
            return "%" if not self.change else str(_PERCENTAGE_POINTS if long else Text(" pp", "%p"))
        return str(_UNITS.get(self.unit, ""))

    @property
    def _missing(self) -> str:
        return str(NO_CASES if self.estimate.n else Text("not measured", "재지 않음"))

    @property
    def value(self) -> str:
        if self.estimate.value is None:
            return self._missing
        return before_unit(self._number(self.scaled[0], self.change)) + self._suffix(False)

    @property
    def rounded(self) -> tuple[str, str]:
        """The value to about three digits, and its unit, as separate strings."""
        if self.estimate.value is None:
            return self._missing, ""
        number = self.scaled[0]
        if abs(number) >= 1e6 or _is_in_myriads(number, self.unit):
            return "+" * (self.change and number > 0) + before_unit(compact(number, 3)), self._suffix(False)
        digits = max(2 - math.floor(math.log10(abs(number) or 100)), 0)
        if self.unit in PERCENTAGES:
            digits = max(digits - 1, int(abs(number) < 100)) if number else 0
        return self._number(number, self.change, digits), self._suffix(False)

    @property
    def brief(self) -> str:
        """The rounded value and its unit. This suits a sentence when a table gives the interval."""
        return "".join(self.rounded)

    @property
    def telling(self) -> str:
        """The text for a sentence: `brief`, or the value with its interval if the bare number would mislead."""
        value, reach = self.estimate.value, self.estimate.reach
        if reach is None:
            return str(self) if value else self.brief
        return str(self) if reach > (_VAGUE_SHARE if self.unit in PERCENTAGES else abs(value or 0) / 2) else self.brief

    @property
    def is_zero(self) -> bool:
        return not self.estimate.value

    @property
    def interval(self) -> str:
        if self.estimate.value is None or self.exact:
            return ""
        _, low, high = self.scaled
        ends = Text("{low} to {high}", "{low}~{high}")(
            low=self._number(low, self.change), high=self._number(high, self.change)
        )
        known = str(Text("no interval", "구간 없음")) if math.isnan(low) and math.isnan(high) else ends
        more = Text("; needs {times}× the play", ", 판 수가 약 {times}배 필요")
        return known + (more(times=plain(roughly(self.estimate.needs))) if self.estimate.needs else "")

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value


def counted(number: float, unit: Unit) -> Amount:
    """An amount that was counted and not estimated, and so has no interval."""
    return Amount(Estimate(number, number, number, 1), unit, exact=True)


@dataclass(frozen=True)
class Judged(Amount):
    """A variant's figure in a decision, with what has become of it."""

    verdict: str = ""
    trend: int = 0
    """1 or -1 if the figure clearly rose or fell by enough to matter, and otherwise 0."""

    def __str__(self) -> str:
        return f"{self.brief} ({self.verdict})" if self.verdict else self.brief


_ONE_IN = Text("1 in {n}", "{n}번에 1번")


class Odds(Amount):
    """A share that is shown as "1 in N"."""

    @property
    def scaled(self) -> tuple[float, float, float]:
        value, high, low = (
            1 / x if x else math.nan for x in (self.estimate.value, self.estimate.low, self.estimate.high)
        )
        return value, low, high

    @property
    def axis(self) -> str:
        return _ONE_IN(n="N")

    def _number(self, number: float, sign: bool = False, most_digits: int = 3) -> str:
        if math.isnan(number):
            return "?"
        return compact(number, most_digits) if number >= 1e6 else plain(float(f"{number:.{most_digits}g}"))

    @property
    def value(self) -> str:
        if self.is_zero:
            return str(NO_CASES if self.estimate.value is None else Text("not seen", "나오지 않음"))
        return _ONE_IN(n=self._number(self.scaled[0]))

    @property
    def rounded(self) -> tuple[str, str]:
        return self.value, ""

    @property
    def interval(self) -> str:
        if self.is_zero and self.estimate.high:
            return Text("rarer than 1 in {n}", "{n}번에 1번보다 드묾")(n=self._number(self.scaled[1]))
        return super().interval
