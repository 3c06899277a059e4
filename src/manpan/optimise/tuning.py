"""Searching a strategy's parameters with CMA-ES (Hansen, 2016), as the `cmaes` package implements it."""

from dataclasses import dataclass, replace

import numpy as np

from manpan.analysis.edge import edges
from manpan.jobs.design import Design
from manpan.optimise.space import Space
from manpan.players.player import Player
from manpan.simulate.runner import Runner
from manpan.stats.ratios import Statistic

POPULATION = 16
_STEP, _WIDE_STEP = 0.12, 0.25
"""The first step size, as a share of each parameter's range.

The user's own strategy gets the wider step, since its defaults are often a guess.
"""
_FINAL_SIZE = 5
"""The finalists play this many times the deals of an ordinary candidate."""


@dataclass(kw_only=True)
class Tuning(Design):
    """The design of a tuning. The size of its plan is the number of matches that each candidate plays in each seat."""

    space: Space
    opponent: Player
    generations: int

    @property
    def rounds(self) -> int:
        """The number of rounds that the whole search plays."""
        return (self.generations * POPULATION + 3 * _FINAL_SIZE) * self.plan.seats * self.plan.rounds

    def run(self, runner: Runner) -> tuple[Player, list[Statistic]]:
        """Return the best player found, and the edge of each generation's centre."""
        from cmaes import CMA

        start, player_at = self.space.point_of(self.space.start), self.space.player_at
        mean = np.array([*start, 0.5][: max(len(start), 2)]).clip(0.01, 0.99)  # CMA-ES needs two dimensions.
        step = _WIDE_STEP if self.space.start.strategy.own_file else _STEP
        optimiser = CMA(mean, step, seed=self.plan.seed % 2**32, population_size=POPULATION - 1)
        centres, history = [], []
        for generation in range(self.generations):
            points = [optimiser.ask() for _ in range(optimiser.population_size)]
            # Candidates share their deals, so only their play differs. New deals in each generation prevent
            # overfitting.
            deals = self.plan.reseeded(f"generation {generation}")
            centre, *statistics = edges(
                runner, deals, [player_at(point) for point in (optimiser.mean, *points)], self.opponent
            )
            # A point outside the ranges plays as the nearest point inside. A penalty stops the search drifting out.
            spread = float(np.std([statistic.value or 0 for statistic in statistics])) or 1.0
            outside = [float(np.square((point - point.clip(0, 1)) / step).mean()) for point in points]
            optimiser.tell(
                [
                    (point, spread * out - (statistic.value or 0))
                    for point, statistic, out in zip(points, statistics, outside, strict=True)
                ]
            )
            centres.append(optimiser.mean.copy())
            history.append(centre)
        # The centre wanders with the noise, so its recent average is usually the better answer.
        settled = np.mean(centres[-(len(centres) // 3 + 1) :], axis=0)
        finalists = [self.space.start.with_parameters({}, "tuned"), player_at(settled), player_at(centres[-1])]
        final = replace(self.plan.reseeded("final"), matches=self.plan.matches * _FINAL_SIZE)
        scores = [statistic.value or 0 for statistic in edges(runner, final, finalists, self.opponent)]
        return finalists[scores.index(max(scores))], history
