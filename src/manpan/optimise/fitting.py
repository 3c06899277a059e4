"""Finding parameters with which a strategy gives some target figures, in self-play or against an opponent.

Each parameter is probed up and down, and a step blends the probes that would close the gaps to the targets. There are
far more parameters than figures, so the smallest such blend is taken, which keeps the player near its start. Searches
from other starts then show how different a player could fit equally well.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from manpan.analysis.edge import EDGE, STRENGTH, strengths
from manpan.analysis.in_memory import measured
from manpan.analysis.named import Figure, measures_of
from manpan.engine.metrics.measures import Measure
from manpan.jobs.design import Design
from manpan.optimise.space import Space
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Values

TOLERANCE, _VAGUE = 0.02, 0.15
"""Two shares of the target: how far a figure may be from it, and a margin of error that is too wide to judge by."""
_LEAST_EDGE = 5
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


def _size(name: str, figure: float) -> float:
    """The size that a figure's tolerance is a share of. An edge near 0 is no more delicate than any other."""
    return max(abs(figure), _LEAST_EDGE if name == EDGE.name else 0)


def is_clear(name: str, target: float, got: Estimate) -> bool:
    """Whether the figure is known well enough to call it met or missed."""
    size = _size(name, target)
    return _margin(got) < (_VAGUE * max(size, abs(got.value or 0)) if size else math.inf)


def tolerance(name: str, target: float, got: Estimate) -> float:
    """An edge is so noisy that the search's own error counts too, which comes from half as many deals."""
    margin = _margin(got) * (math.sqrt(3) if name == EDGE.name else 1)
    return TOLERANCE * _size(name, target) + (margin if is_clear(name, target, got) else 0)


def is_met(name: str, target: float, got: Estimate) -> bool:
    return (
        got.value is not None
        and is_clear(name, target, got)
        and abs(got.value - target) <= tolerance(name, target, got)
    )


def fittable(plan: Plan) -> dict[str, Measure]:
    """The figures that a fit may name. Under a fee, EDGE takes the place of the catalogue's own edge."""
    return {name: each for name, each in measures_of(plan).items() if name != "edge_per_round"} | {EDGE.name: EDGE}


@dataclass(kw_only=True)
class Fitting(Design):
    """The design of a fit. The size of its plan is the number of matches that each candidate plays."""

    space: Space
    targets: Mapping[str, float]
    steps: int
    opponent: Player | None = None

    @property
    def rounds(self) -> int:
        """About how many rounds the whole search plays."""
        every = 2 * len(self.space.searched)
        tries = (size * self.steps * min(probes or every, every) / 2 + every * (size <= 1) for size, probes in _STAGES)
        return int(self.searches * self.rounds_of(self.plan) * sum(tries))

    @property
    def searches(self) -> int:
        """How many starts are tried. An opponent to order need not be like anybody, so one that fits is enough."""
        return 1 if self.opponent else STARTS

    def rounds_of(self, deals: Plan) -> int:
        return deals.rounds * (deals.seats if self.opponent else 1)

    def figures(
        self, runner: Runner, deals: Plan, players: Sequence[Player], names: Sequence[str]
    ) -> list[dict[str, Estimate]]:
        """Measure each player. Against an opponent, a figure is the player's own, unless it is the whole table's."""
        found: list[dict[str, Estimate]] = [{} for _ in players]
        if not (rival := self.opponent):
            plans, figures = [deals.seating(player, 0, player) for player in players], list(map(Figure, names))
        else:
            found = strengths(runner, deals, players, rival) if {*STRENGTH} & {*names} else found
            known = fittable(deals)
            tables = ((replace(each, label=f"{rival.label}+"), *[rival] * (deals.seats - 1)) for each in players)
            plans = [replace(deals, players=table) for table in tables]
            figures = [
                Figure(name, 1 if known[name].y is not None and known[name].basis.whose else None)
                for name in names
                if name not in STRENGTH
            ]
        for own, estimates in zip(found, measured(runner, plans, figures) if figures else (), strict=False):
            own |= {figure.metric: estimate for figure, estimate in estimates.items()}
        return [{name: own[name] for name in names} for own in found]

    def starts(self) -> list[Values]:
        """Return three starting points: the player as given, and two points that lie far to either side of it."""
        start = self.space.point_of(self.space.start)
        away = _ELSEWHERE * np.random.default_rng(self.plan.reseeded("starts").seed).choice([-1, 1], len(start))
        return [start, (start + away).clip(0, 1), (start - away).clip(0, 1)]

    def run(self, runner: Runner) -> list[tuple[Player, float]]:
        """Search from each start, and return each player found with its misfit.

        A misfit below 1 means that every figure is within its tolerance.
        """
        return [_Descent(self, runner, start).run() for start in self.starts()[: self.searches]]

    def gaps(self, runner: Runner, deals: Plan, points: Sequence[Values]) -> tuple[Values, Values]:
        """Return the gap to the target for each point and figure, and each figure's mean standard error.

        Both are measured in tolerances.
        """
        estimates = self.figures(runner, deals, list(map(self.space.player_at, points)), list(self.targets))
        gaps = np.array([[self._gap(name, each[name]) for name in self.targets] for each in estimates])
        return gaps[..., 0], gaps[..., 1].mean(axis=0)

    def _gap(self, name: str, got: Estimate) -> tuple[float, float]:
        """Return a figure's gap to its target and its standard error, in tolerances.

        Except for an edge, the scale is logarithmic away from 0, because most figures respond in proportion to their
        size. A figure that never comes up counts as 0.
        """
        target = self.targets[name]
        knee = abs(target) / 4 or 1 / (TOLERANCE * self.plan.rounds**0.5)

        def scaled(value: float | None) -> float:
            return (
                (value or 0) / _size(name, target) if name == EDGE.name else math.asinh((value or 0) / knee)
            ) / TOLERANCE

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
