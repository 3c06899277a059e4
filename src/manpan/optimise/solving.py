"""`--solve`: finding the value of one setting at which the targets are only just met.

A coarse sweep shows the shape of each response, and bisection then closes in wherever a verdict changes. All values are
played on the same deals. The answer is then confirmed on fresh deals, which had no part in choosing it.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, groupby, pairwise
from typing import Any, Literal, Self

import numpy as np

from manpan.base.errors import InputError, quoted
from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.jobs.design import StoredEstimate
from manpan.optimise.targets import Target
from manpan.simulate.plan import Plan
from manpan.simulate.runner import PLAYING
from manpan.simulate.service.plan import Service
from manpan.stats.estimate import Estimate

_RANGE = re.compile(r"(?P<key>[^=]+)=(?P<low>.+?)(\.\.|~)(?P<high>[^.].*)")
_SWEPT, _ALL_IF_FEWER, WIDE = 9, 13, 50
"""If a range's upper end is at least WIDE times its lower end, the sweep is spaced geometrically."""
_FINENESS, _OF_WORLDS = 500, 50
"""Bisection stops at a relative precision of 1 / _FINENESS.

Worlds drift apart, so they cannot tell such close values.
"""
_ROUNDER = 0.05
_FRESH_SIZE, _CONFIRMATIONS = 4, 3

Estimates = Sequence[Estimate]
"""One estimate for each target."""
Measuring = Callable[[Any, Sequence[float]], Iterable[tuple[float, Estimates]]]
"""A function that plays a plan's deals with each of these values of the setting, and yields each as it is finished."""


@dataclass(frozen=True)
class Span:
    key: str
    low: int | float
    high: int | float

    @classmethod
    def parse(cls, plan: Plan, text: str) -> Self:
        if not (parts := _RANGE.fullmatch(text.strip()[:1000])):
            raise InputError(
                Text(
                    "{text} is not a range to solve in. Write one like --solve point_value=10..1000.",
                    "값을 찾을 범위가 아닙니다: {text}. --solve point_value=10..1000처럼 적으세요.",
                ),
                text=quoted(text),
            )
        knob = plan.knob(parts["key"])
        key, low, high = knob.name, knob.parse(parts["low"]), knob.parse(parts["high"])
        if not knob.setting.numeric:
            raise InputError(
                Text(
                    "{key} is not a number, so it has no boundary. Try its values with --vary.",
                    "{key} 설정은 숫자가 아니라서 경계가 없습니다. --vary 옵션으로 값을 바꾸어 보세요.",
                ),
                key=key,
            )
        if low >= high:
            raise InputError(
                Text(
                    "In --solve {text}, the first value must be below the second.",
                    "--solve {text}에서 앞의 값이 뒤의 값보다 작아야 합니다.",
                ),
                text=quoted(text),
            )
        return cls(key, low, high)

    def __str__(self) -> str:
        return f"{self.key}={self.low}..{self.high}"


@dataclass(frozen=True)
class Played:
    seed: int
    matches: int
    value: int | float
    got: Sequence[StoredEstimate]


@dataclass(frozen=True)
class Unsolved(Span):
    """A search that is under way. Its course depends on its figures alone, so they are all that a resume needs."""

    played: list[Played] = field(default_factory=list)

    def known(self, plan: Plan) -> dict[float, Estimates]:
        return {each.value: each.got for each in self.played if (each.seed, each.matches) == (plan.seed, plan.matches)}

    def plays_left(self, plan: Plan) -> int:
        """About how many more times as much as the plan the search will play: to sweep, to bisect and to confirm."""
        bisections = math.ceil(math.log2(_fineness(plan) / _SWEPT)) + 1
        return max(_SWEPT + bisections + 2 * _FRESH_SIZE - sum(each.matches for each in self.played) // plan.matches, 1)


def _fineness(plan: Plan) -> int:
    return _OF_WORLDS if isinstance(plan, Service) else _FINENESS


@dataclass(frozen=True)
class Judged:
    got: StoredEstimate
    verdict: str


@dataclass(frozen=True)
class Trial:
    value: int | float
    targets: dict[str, Judged]
    """The estimate and the verdict for each target, keyed by the target's text."""


@dataclass(frozen=True)
class Confirmation(Trial):
    seed: int
    confirmed: bool


@dataclass(frozen=True)
class Solved(Span):
    """What the search found, as it is stored and printed."""

    status: Literal["found", "every", "none"]
    value: int | float
    """The solution, or else the value that came closest."""
    confirmed: bool
    meeting: list[list[int | float]]
    """The two ends of each stretch of values that met every target."""
    not_monotone: list[str]
    matches: int
    tried: list[Trial]
    fresh: list[Confirmation]
    round: Confirmation | None = None
    """The nearest round number that meets the targets too."""


def _verdict(target: Target, estimate: Estimate, caution: int) -> str:
    """Judge an estimate against a target, with its interval widened to 1 + `caution` times its width."""
    if (value := estimate.value) is not None:
        low, high = (value + (end - value) * (1 + caution) for end in estimate.ends)
        estimate = replace(estimate, low=low, high=high)
    return target.judge(estimate)


class _Search:
    """The sweep and the bisection. A `place` is a value of the setting, counted in the setting's own steps."""

    def __init__(
        self, plan: Plan, span: Unsolved, targets: Sequence[Target], measure: Measuring, save: Callable[[], None]
    ) -> None:
        self._plan, self._span, self._targets, self._play, self._save = plan, span, targets, measure, save
        self._step, self._fineness = plan.knob(span.key).setting.step, _fineness(plan)
        self.tried: dict[int, Estimates] = {}
        low, high = round(span.low / self._step), round(span.high / self._step)
        spread = np.geomspace if low and high >= WIDE * low else np.linspace
        # A limit of 0 means no limit, so the response may jump between 0 and the first step.
        swept = {*map(round, spread(low, high, _SWEPT)[1:-1]), low, low or 1, high}
        self._try(range(low, high + 1) if high - low < _ALL_IF_FEWER else swept)

    def value(self, place: int) -> float:
        return place if self._step == 1 else min(max(round(place * self._step, 6), self._span.low), self._span.high)

    def _measure(self, plan: Plan, values: Sequence[float]) -> list[Estimates]:
        known = self._span.known(plan)
        if missing := [value for value in values if value not in known]:
            for value, got in self._play(plan, missing):
                self._span.played.append(Played(plan.seed, plan.matches, value, got))
                self._save()
                known[value] = got
        return [known[value] for value in values]

    def _try(self, places: Iterable[int]) -> None:
        ordered = sorted(places)
        measured = zip(ordered, self._measure(self._plan, list(map(self.value, ordered))), strict=True)
        self.tried = dict(sorted([*self.tried.items(), *measured]))

    def _met(self, place: int, caution: int) -> list[bool]:
        """Tell which targets are met at this place.

        A figure without an interval is judged by its value alone, so that too little play is not taken for a boundary.
        """
        got = (replace(each, low=each.value, high=each.value) if each.is_open else each for each in self.tried[place])
        return [_verdict(*pair, caution) == "meets" for pair in zip(self._targets, got, strict=True)]

    def _is_open(self, low: int, high: int, caution: int) -> bool:
        """Whether a boundary may lie between two neighbouring places that are still far enough apart to bisect.

        That is so if each target is met at one of the places, unless all the targets are met at both.
        """
        ends = self._met(low, caution), self._met(high, caution)
        return (
            high - low > max(low // self._fineness, 1)
            and all(map(any, zip(*ends, strict=True)))
            and not all(map(all, ends))
        )

    def close_in(self, caution: int) -> None:
        while gaps := [pair for pair in pairwise(self.tried) if self._is_open(*pair, caution)]:
            self._try(math.isqrt(low * high) if low and high > 4 * low else (low + high) // 2 for low, high in gaps)

    def meeting(self, caution: int = 0) -> list[list[int]]:
        """Return each unbroken stretch of the places tried that meets every target."""
        return [
            list(places) for met, places in groupby(self.tried, lambda place: all(self._met(place, caution))) if met
        ]

    def slack(self, place: int) -> float:
        """Return how far the tightest figure is inside its bound, as a share of that figure's whole range."""
        slacks = []
        for number, target in enumerate(self._targets):
            seen = [each[number].value or 0 for each in self.tried.values()]
            room = (target.bound - (self.tried[place][number].value or 0)) * (1 if target.at_most else -1)
            slacks.append(room / (max(*seen, target.bound) - min(*seen, target.bound) or 1))
        return min(slacks)

    def nearest(self, caution: int) -> int | None:
        """Return the place that meets every target and comes nearest to missing one."""
        ends = [end for stretch in self.meeting(caution) for end in (stretch[-1], stretch[0])]
        inner = [end for end in ends if end not in (min(self.tried), max(self.tried))]
        lone = [stretch[0] for stretch in self.meeting(caution) if len(stretch) == 1]
        return min([*inner, *lone] or ends, key=self.slack, default=None)

    def round_numbers(self, place: int) -> list[int]:
        """List the round numbers in the stretch of places that meet the targets around this one, nearest first.

        A round number has two digits. One that ends in 0 or 5 goes first, even if it is a little farther.
        """
        stretch = next((each for each in self.meeting() if place in each), [place])
        distances = {
            digits * 10**power: abs(digits * 10**power - place) - _ROUNDER * place * (digits % 5 == 0)
            for power in range(18)
            for digits in range(10 * bool(power), 100)
        }
        return sorted((each for each in distances if stretch[0] <= each <= stretch[-1]), key=distances.__getitem__)

    def confirmed(self, place: int, purpose: str) -> Confirmation:
        fresh = replace(self._plan.reseeded(purpose), matches=self._plan.matches * _FRESH_SIZE)
        judged = _judged(self._targets, self._measure(fresh, [self.value(place)])[0])
        return Confirmation(
            self.value(place), judged, fresh.seed, all(each.verdict == "meets" for each in judged.values())
        )

    def turns(self, number: int) -> bool:
        """Whether a target's figure clearly rises somewhere and clearly falls somewhere, so that it is not monotone."""
        pairs = list(combinations((estimates[number] for estimates in self.tried.values()), 2))
        return any(later.is_above(one) for one, later in pairs) and any(one.is_above(later) for one, later in pairs)


def _judged(targets: Sequence[Target], estimates: Estimates) -> dict[str, Judged]:
    return {str(each): Judged(got, each.judge(got)) for each, got in zip(targets, estimates, strict=True)}


def solve(
    plan: Plan, span: Unsolved, targets: Sequence[Target], measure: Measuring, save: Callable[[], None]
) -> Solved:
    """Search the span. Each value that is played is added to it, and then `save` is called."""
    with progress_bar(PLAYING, plan.rounds * span.plays_left(plan)):
        search, checks, rounded = _Search(plan, span, targets, measure, save), dict[int, Confirmation](), None
        # A value that only just meets a target may have been lucky. If it fails on fresh deals, a safer one is tried.
        for caution in range(_CONFIRMATIONS):
            search.close_in(caution)
            if (place := search.nearest(caution)) is None or place in checks:
                continue
            checks[place] = search.confirmed(place, f"fresh {caution}")
            if checks[place].confirmed:
                numbers = search.round_numbers(place)[:_CONFIRMATIONS]
                tries = (checks.get(each) or search.confirmed(each, f"round {each}") for each in numbers)
                rounded = next((each for each in tries if each.confirmed), None)
                break
    last, meeting = next(reversed(checks.values()), None), search.meeting()
    refuted = last is None or any(each.verdict == "misses" for each in last.targets.values())
    return Solved(
        span.key,
        span.low,
        span.high,
        status="none" if refuted else "every" if meeting == [list(search.tried)] else "found",
        value=last.value if last else search.value(max(search.tried, key=search.slack)),
        confirmed=bool(last and last.confirmed),
        meeting=[[search.value(stretch[0]), search.value(stretch[-1])] for stretch in meeting],
        not_monotone=[target.name for number, target in enumerate(targets) if search.turns(number)],
        matches=plan.matches,
        tried=[Trial(search.value(place), _judged(targets, each)) for place, each in search.tried.items()],
        fresh=list(checks.values()),
        round=rounded,
    )
