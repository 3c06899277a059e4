"""`--solve`: the value of one setting at the boundary of the targets.

A coarse sweep shows the shape of each response, and bisection then closes in wherever a verdict changes. All values
are played on the same deals. The answer is then played on others, which had no part in choosing it.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby, pairwise
from typing import Self

import numpy as np

from manpan.analysis.in_memory import measured
from manpan.base.errors import InputError, quoted
from manpan.base.files import Json
from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.engine.game import Game
from manpan.games.rulebook import parse_rules
from manpan.optimise.targets import Target
from manpan.simulate.plan import Plan
from manpan.simulate.runner import PLAYING, Runner
from manpan.stats.estimate import Estimate
from manpan.studies.balance.design import Balance, Variant
from manpan.studies.balance.measure import SKILLS, skill_figures

_RANGE = re.compile(r"(?P<key>[^=]+)=(?P<low>.+?)(\.\.|~)(?P<high>[^.].*)")
_SWEPT, _ALL_IF_FEWER, WIDE = 9, 13, 50
"""A range whose ends are WIDE times apart is swept in equal ratios."""
_FINENESS = 500
"""Bisection stops within one part in so many."""
_FRESH_SIZE, _CONFIRMATIONS, _USUAL_BISECTIONS = 4, 3, 8

Estimates = Sequence[Estimate]
"""One for each target."""


@dataclass(frozen=True)
class Span:
    key: str
    low: float
    high: float

    @classmethod
    def parse(cls, game: Game, text: str) -> Self:
        if not (found := _RANGE.fullmatch(text.strip()[:1000])):
            raise InputError(
                Text(
                    "{text} is not a range to solve in. Write one like --solve point_value=10..1000.",
                    "값을 찾을 범위가 아닙니다: {text}. --solve point_value=10..1000처럼 적으세요.",
                ),
                text=quoted(text),
            )
        ((key, low),), ((_, high),) = (parse_rules(game, {found["key"]: found[end]}).items() for end in ("low", "high"))
        if not game.rules.declared()[key].numeric:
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

    def __repr__(self) -> str:
        return f"{self.key}={self.low}..{self.high}"


def _verdict(target: Target, estimate: Estimate, caution: int = 0) -> str:
    """Each step of `caution` widens the interval by as much again."""
    if (value := estimate.value) is not None:
        low, high = (value + (end - value) * (1 + caution) for end in estimate.ends)
        estimate = replace(estimate, low=low, high=high)
    return target.judge(estimate)


class _Search:
    """Values are counted in the setting's own steps."""

    def __init__(self, study: Balance, span: Span, runner: Runner) -> None:
        self._study, self._span, self._runner, self._targets = study, span, runner, study.targets
        self._step = study.plan.game.rules.declared()[span.key].step
        self.tried: dict[int, Estimates] = {}
        low, high = round(span.low / self._step), round(span.high / self._step)
        spread = np.geomspace if low and high >= WIDE * low else np.linspace
        # For a limit, 0 means none, so the response may jump between it and the first step.
        swept = {*map(round, spread(low, high, _SWEPT)[1:-1]), low, low or 1, high}
        self._try(range(low, high + 1) if high - low < _ALL_IF_FEWER else swept)

    def value(self, place: int) -> float:
        return place if self._step == 1 else min(max(round(place * self._step, 6), self._span.low), self._span.high)

    def play(self, deals: Plan, places: Sequence[int]) -> list[Estimates]:
        study = replace(self._study, plan=deals)
        variants = [Variant({self._span.key: self.value(place)}) for place in places]
        figures = [target.figure for target in self._targets]
        found = measured(self._runner, list(map(study.plan_of, variants)), figures)
        if any(each.metric in SKILLS for each in figures):
            found = [
                {**own, **skill_figures(self._runner, study, each)} for own, each in zip(found, variants, strict=True)
            ]
        return [[each[figure] for figure in figures] for each in found]

    def _try(self, places: Iterable[int]) -> None:
        ordered = sorted(places)
        self.tried = dict(
            sorted([*self.tried.items(), *zip(ordered, self.play(self._study.plan, ordered), strict=True)])
        )

    def _met(self, place: int, caution: int) -> list[bool]:
        """A figure without an interval steers the search by its value, since a lack of play is no boundary."""
        found = (replace(each, low=each.value, high=each.value) if each.is_open else each for each in self.tried[place])
        return [_verdict(*pair, caution) == "meets" for pair in zip(self._targets, found, strict=True)]

    def _is_open(self, low: int, high: int, caution: int) -> bool:
        """Whether a boundary may lie between two neighbours: each target is met at one of them, but not all at both."""
        ends = self._met(low, caution), self._met(high, caution)
        return (
            high - low > max(low // _FINENESS, 1) and all(map(any, zip(*ends, strict=True))) and not all(map(all, ends))
        )

    def close_in(self, caution: int) -> None:
        while gaps := [pair for pair in pairwise(self.tried) if self._is_open(*pair, caution)]:
            self._try(math.isqrt(low * high) if low and high > 4 * low else (low + high) // 2 for low, high in gaps)

    def meeting(self, caution: int = 0) -> list[list[int]]:
        """Each unbroken stretch of the values tried that meets every target."""
        return [
            list(places) for met, places in groupby(self.tried, lambda place: all(self._met(place, caution))) if met
        ]

    def slack(self, place: int) -> float:
        """How far the tightest figure is inside its bound, as a share of that figure's whole range."""
        found = []
        for number, target in enumerate(self._targets):
            seen = [each[number].value or 0 for each in self.tried.values()]
            room = (target.bound - (self.tried[place][number].value or 0)) * (1 if target.at_most else -1)
            found.append(room / (max(*seen, target.bound) - min(*seen, target.bound) or 1))
        return min(found)

    def nearest(self, caution: int) -> int | None:
        """The value that meets every target and is nearest to missing one."""
        ends = [end for stretch in self.meeting(caution) for end in (stretch[-1], stretch[0])]
        inner = [end for end in ends if end not in (min(self.tried), max(self.tried))]
        lone = [stretch[0] for stretch in self.meeting(caution) if len(stretch) == 1]
        return min([*inner, *lone] or ends, key=self.slack, default=None)

    def turns(self, number: int) -> bool:
        """Whether a target's figure both clearly rises and clearly falls."""
        pairs = list(combinations((found[number] for found in self.tried.values()), 2))
        return any(later.is_above(one) for one, later in pairs) and any(one.is_above(later) for one, later in pairs)


def _listed(targets: Sequence[Target], estimates: Estimates) -> Mapping[str, Json]:
    return {
        str(each): {"got": got.to_json(), "verdict": _verdict(each, got)}
        for each, got in zip(targets, estimates, strict=True)
    }


def solve(study: Balance, span: Span, runner: Runner) -> Json:
    """What the search found, as it is stored and printed. Without a solution, `value` is the one that came closest."""
    plan, targets = study.plan, study.targets
    with progress_bar(PLAYING, plan.rounds * (_SWEPT + _USUAL_BISECTIONS + _FRESH_SIZE)):
        search, checks = _Search(study, span, runner), dict[int, Json]()
        # A value that only just meets a target may have been lucky. If it fails afresh, a safer one is tried.
        for caution in range(_CONFIRMATIONS):
            search.close_in(caution)
            if (place := search.nearest(caution)) is None or place in checks:
                continue
            fresh = replace(plan.reseeded(f"fresh {caution}"), matches=plan.matches * _FRESH_SIZE)
            found = _listed(targets, search.play(fresh, [place])[0])
            confirmed = all(each["verdict"] == "meets" for each in found.values())
            checks[place] = {"value": search.value(place), "seed": fresh.seed, "targets": found, "confirmed": confirmed}
            if confirmed:
                break
    last, meeting = next(reversed(checks.values()), None), search.meeting()
    refuted = last is None or any(each["verdict"] == "misses" for each in last["targets"].values())
    return {
        **vars(span),
        "status": "none" if refuted else "every" if meeting == [list(search.tried)] else "found",
        "value": last["value"] if last else search.value(max(search.tried, key=search.slack)),
        "confirmed": bool(last and last["confirmed"]),
        "meeting": [[search.value(stretch[0]), search.value(stretch[-1])] for stretch in meeting],
        "not_monotone": [target.name for number, target in enumerate(targets) if search.turns(number)],
        "matches": plan.matches,
        "tried": [
            {"value": search.value(place), "targets": _listed(targets, each)} for place, each in search.tried.items()
        ],
        "fresh": list(checks.values()),
    }
