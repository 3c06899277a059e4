"""Searching a strategy's parameters with CMA-ES (Hansen, 2016), as the `cmaes` package implements it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np

from manpan.base.errors import InputError, unknown
from manpan.base.values import folded
from manpan.engine.game import Game
from manpan.engine.settings import Setting, Value
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.stats.ratios import Fit
from manpan.studies.edge import edges

POPULATION = 16
_STEP = 0.12
"""The first step size, as a share of each parameter's range."""
_FINAL_SIZE = 5
"""How many times a candidate's deals the finalists get."""


def tunable(game: Game, player: Player, patterns: Sequence[str] | None) -> dict[str, Setting]:
    declared = player.strategy.settings(game)
    numbers = {name: setting for name, setting in declared.items() if setting.numeric}
    for pattern in patterns or ():
        if not any(fnmatchcase(name, folded(pattern)) for name in numbers):
            raise unknown(f"numeric parameter of {player.label}", pattern, numbers)
    chosen = {
        name: setting
        for name, setting in numbers.items()
        if (any(fnmatchcase(name, folded(pattern)) for pattern in patterns) if patterns else setting.tuned)
    }
    if not chosen:
        raise InputError(
            f"{player.label} has no parameters with ranges to search. Tune heuristic, or a file based on it."
        )
    return chosen


@dataclass(frozen=True)
class Tuning:
    plan: Plan
    """Its size is what each candidate gets."""
    start: Player
    opponent: Player
    searched: dict[str, Setting]
    generations: int

    @property
    def rounds(self) -> int:
        """All that it plays."""
        return (self.generations * POPULATION + 3 * _FINAL_SIZE) * self.plan.seats * self.plan.rounds

    def _player_at(self, point: Sequence[float]) -> Player:
        """A point has a coordinate from 0 to 1 for each parameter."""
        values: dict[str, Value] = {}
        for (name, setting), share in zip(self.searched.items(), point, strict=False):
            value = setting.low + min(max(share, 0), 1) * (setting.high - setting.low)
            values[name] = round(value) if isinstance(setting.default, int) else float(f"{value:.3g}")
        return self.start.with_parameters(values, "tuned")

    def run(self, runner: Runner) -> tuple[Player, list[Fit]]:
        """The best player found, and the edge of each generation's centre."""
        from cmaes import CMA

        start = [(float(self.start.parameters[name]) - s.low) / (s.high - s.low) for name, s in self.searched.items()]
        mean = np.array([*start, 0.5][: max(len(start), 2)]).clip(0.01, 0.99)  # CMA-ES needs two dimensions.
        optimiser = CMA(mean, _STEP, seed=self.plan.seed % 2**32, population_size=POPULATION - 1)
        centres, history = [], []
        for generation in range(self.generations):
            points = [optimiser.ask() for _ in range(optimiser.population_size)]
            # Candidates share their deals, so they differ by play alone; new deals each time prevent overfitting.
            deals = self.plan.reseeded(f"generation {generation}")
            centre, *fits = edges(
                runner, deals, [self._player_at(point) for point in (optimiser.mean, *points)], self.opponent
            )
            # A point outside the ranges plays as the nearest inside. Ranking it lower stops the search drifting.
            spread = float(np.std([fit.value or 0 for fit in fits])) or 1.0
            outside = [float(np.square((point - point.clip(0, 1)) / _STEP).mean()) for point in points]
            optimiser.tell(
                [
                    (point, spread * out - (fit.value or 0))
                    for point, fit, out in zip(points, fits, outside, strict=True)
                ]
            )
            centres.append(optimiser.mean.copy())
            history.append(centre)
        # The centre wanders with the noise, so its recent average is usually the better answer.
        settled = np.mean(centres[-(len(centres) // 3 + 1) :], axis=0)
        finalists = [self.start.with_parameters({}, "tuned"), self._player_at(settled), self._player_at(centres[-1])]
        final = replace(self.plan.reseeded("final"), matches=self.plan.matches * _FINAL_SIZE)
        scores = [fit.value or 0 for fit in edges(runner, final, finalists, self.opponent)]
        return finalists[scores.index(max(scores))], history
