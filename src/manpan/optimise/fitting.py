"""Finding parameters with which a strategy's self-play gives some target figures.

Each parameter is probed up and down, and a step blends the probes that would close the gaps to the targets. There are
far more parameters than figures, so the smallest such blend is taken, which keeps the player near its start. Searches
from other starts then show how different a player could fit equally well.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from manpan.analysis.in_memory import measured
from manpan.analysis.named import Figure
from manpan.jobs.design import Design
from manpan.optimise.space import Space
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Values

TOLERANCE, _VAGUE = 0.02, 0.15
"""Two shares of the target: how far a figure may be from it, and a margin of error that is too wide to judge by."""
STARTS = 3
LARGE = 5
"""The last stage plays this many times the plan's deals."""
_STAGES = ((0.25, 0), (1, 12), (LARGE, 5))
"""For each stage: its deals as a multiple of the plan's, and the number of probes in a step that does not try all."""
_FIRST_REACH, _FURTHEST_REACH, _ELSEWHERE = 0.2, 0.4, 0.15
"""Shares of a parameter's range: a probe's first and longest distance, and the distance to the other starts."""
_LENGTHS = (1.0, 0.5)
_DAMPING, _WIDE_DAMPING, _SWEEPS, _PATIENCE, _LAST_STEPS = 0.5, 10.0, 100, 2, 4
_CLOSE, _PROGRESS = 0.3, 0.9
"""A gap below _CLOSE tolerances counts as closed. A step must cut the misfit to _PROGRESS times its size to count."""


def _margin(got: Estimate) -> float:
    """Return the margin of error on the interval's shorter side, which heavy tails do not stretch."""
    return min(abs(end - (got.value or 0)) for end in got.ends)


def is_clear(target: float, got: Estimate) -> bool:
    """Whether the figure is known well enough to call it met or missed."""
    return _margin(got) < (_VAGUE * max(abs(target), abs(got.value or 0)) if target else math.inf)


def tolerance(target: float, got: Estimate) -> float:
    return TOLERANCE * abs(target) + (_margin(got) if is_clear(target, got) else 0)


def is_met(target: float, got: Estimate) -> bool:
    return got.value is not None and is_clear(target, got) and abs(got.value - target) <= tolerance(target, got)


@dataclass(kw_only=True)
class Fitting(Design):
    """The design of a fit. The size of its plan is the number of matches that each candidate plays."""

    space: Space
    targets: Mapping[str, float]
    steps: int

    @property
    def rounds(self) -> int:
        """About how many rounds the whole search plays."""
        every = 2 * len(self.space.searched)
        tries = (size * self.steps * min(probes or every, every) / 2 + every * (size <= 1) for size, probes in _STAGES)
        return int(STARTS * self.plan.rounds * sum(tries))

    def figures(
        self, runner: Runner, deals: Plan, players: Sequence[Player], names: Sequence[str]
    ) -> list[dict[str, Estimate]]:
        plans = [deals.seating(player, 0, player) for player in players]
        estimates = measured(runner, plans, list(map(Figure, names)))
        return [{figure.metric: estimate for figure, estimate in each.items()} for each in estimates]

    def starts(self) -> list[Values]:
        """Return three starting points: the player as given, and two points that lie far to either side of it."""
        start = self.space.point_of(self.space.start)
        away = _ELSEWHERE * np.random.default_rng(self.plan.reseeded("starts").seed).choice([-1, 1], len(start))
        return [start, (start + away).clip(0, 1), (start - away).clip(0, 1)]

    def run(self, runner: Runner) -> list[tuple[Player, float]]:
        """Search from each start, and return each player found with its misfit.

        A misfit below 1 means that every figure is within its tolerance.
        """
        return [_Descent(self, runner, start).run() for start in self.starts()]

    def gaps(self, runner: Runner, deals: Plan, points: Sequence[Values]) -> tuple[Values, Values]:
        """Return the gap to the target for each point and figure, and each figure's mean standard error.

        Both are measured in tolerances.
        """
        estimates = self.figures(runner, deals, list(map(self.space.player_at, points)), list(self.targets))
        gaps = np.array([[self._gap(name, each[name]) for name in self.targets] for each in estimates])
        return gaps[..., 0], gaps[..., 1].mean(axis=0)

    def _gap(self, name: str, got: Estimate) -> tuple[float, float]:
        """Return a figure's gap to its target and its standard error, in tolerances.

        The scale is logarithmic except near 0, because most figures respond in proportion to their size. A figure that
        never comes up counts as 0.
        """
        target = self.targets[name]
        knee = abs(target) / 4 or 1 / (TOLERANCE * self.plan.rounds**0.5)

        def scaled(value: float | None) -> float:
            return math.asinh((value or 0) / knee) / TOLERANCE

        # Heavy tails stretch an interval's far side well beyond the noise between two candidates.
        noise = min(abs(scaled(end) - scaled(got.value)) for end in got.ends) / Z
        return scaled(got.value) - scaled(target), noise if math.isfinite(noise) else 0.0


class _Descent:
    """The search from one start.

    Each stage plays more deals than the one before, which undoes that stage's luck, and makes fewer probes.
    """

    def __init__(self, fitting: Fitting, runner: Runner, point: Values) -> None:
        self._fitting, self._runner, self._point = fitting, runner, point
        # Each parameter is probed in both directions, since a response may have a corner or a cliff.
        self._ways = np.concatenate([np.eye(len(point)), -np.eye(len(point))])
        self._least = np.tile([2 * each.step / (each.high - each.low) for each in fitting.space.searched.values()], 2)
        self._reach = np.full(len(self._ways), _FIRST_REACH)
        self._effects = np.zeros((len(self._ways), len(fitting.targets)))
        """The effect of each probe on each gap, as of the last time that the probe was made."""

    def run(self) -> tuple[Player, float]:
        fitting = self._fitting
        for stage, (size, probes) in enumerate(_STAGES):
            deals = replace(fitting.plan.reseeded(f"stage {stage}"), matches=math.ceil(fitting.plan.matches * size))
            (self._gaps,), self._errors = fitting.gaps(self._runner, deals, [self._point])
            stalls, surveying = 0, size <= 1
            for step in range(fitting.steps if size <= 1 else min(fitting.steps, _LAST_STEPS)):
                close = np.all(np.abs(self._gaps) < np.maximum(self._errors, _CLOSE))
                if stalls == _PATIENCE or (close and (stage or step)):
                    break
                stalled = not self._step(deals, len(self._ways) if surveying else probes)
                stalls, surveying = stalls + stalled, size < 1 or (stalled and size == 1)
        return fitting.space.player_at(self._point, "fitted"), float(np.abs(self._gaps).max())

    def _step(self, deals: Plan, probes: int) -> bool:
        """Make the most promising probes, and move to the best of them or of their blends.

        Return whether that helped.
        """
        point, gaps, weights = self._point, self._gaps, 1 / np.maximum(self._errors, 1)
        moves = (point + self._ways * self._reach[:, None]).clip(0, 1) - point
        self._effects *= moves.any(axis=1)[:, None]
        chosen = np.argsort(-_blend(gaps * weights, self._effects * weights, _WIDE_DAMPING), kind="stable")[:probes]
        probed, self._errors = self._fitting.gaps(self._runner, deals, list(point + moves[chosen]))
        self._effects[chosen] = _beyond_noise(probed - gaps, self._errors)
        blend = _blend(gaps * weights, self._effects[chosen] * weights, _DAMPING) @ moves[chosen]
        blends = [(point + length * blend).clip(0, 1) for length in _LENGTHS]
        tried_gaps = np.concatenate([[gaps], self._fitting.gaps(self._runner, deals, blends)[0], probed])
        misfits = np.linalg.norm(tried_gaps * weights, axis=1)
        best = int(misfits.argmin())
        self._point, self._gaps = [point, *blends, *(point + moves[chosen])][best], tried_gaps[best]
        self._aim()
        return bool(misfits[best] <= _PROGRESS * misfits[0])

    def _aim(self) -> None:
        """Rescale the probes, so that each aims at an effect somewhat larger than the gaps that are left."""
        wanted = np.linalg.norm(np.maximum(2 * np.abs(self._gaps), 4 * self._errors))
        change = (wanted / (np.linalg.norm(self._effects, axis=1) + 1e-9)).clip(0.3, 1.5)
        reach = (self._reach * change).clip(self._least, _FURTHEST_REACH)
        self._reach, self._effects = reach, self._effects * (reach / self._reach)[:, None]


def _beyond_noise(changes: Values, errors: Values) -> Values:
    """Shrink the changes that are within the noise towards 0.

    Otherwise a step would move every parameter for nothing.
    """
    return np.asarray(changes**3 / (changes**2 + (2 * errors) ** 2 + 1e-12))


def _blend(gaps: Values, effects: Values, damping: float) -> Values:
    """Find the smallest shares of the probes, each from 0 to 1, that together would close the gaps.

    This is ridge regression with bounds, solved by coordinate descent.
    """
    shares, left = np.zeros(len(effects)), gaps.copy()
    for _, (place, effect) in product(range(_SWEEPS), list(enumerate(effects))):
        without = left - shares[place] * effect
        shares[place] = np.clip(-(without @ effect) / (effect @ effect + damping), 0, 1)
        left = without + shares[place] * effect
    return shares
