"""`Mimic`, which fits a policy to players' answers, by the same steps with which `Coach` fits it to a value net."""

from collections.abc import Iterable
from typing import cast

import numpy as np
from numpy.typing import NDArray

from manpan.engine.game import Game
from manpan.engine.learning.imitation import imitate
from manpan.engine.learning.practice import Choice, Lesson
from manpan.engine.learning.records import (
    BIAS_ROW,
    INPUT_ROWS,
    MOST_OPTIONS,
    POLICY_BITS,
    RULE_ROWS,
    SCORE_ROW,
    TRUST_ROW,
    Learner,
)
from manpan.engine.settings.setting import RuleSet
from manpan.engine.weights import Weights
from manpan.kernel.record import address_of
from manpan.stats.moments import Values
from manpan.training.coach import as_integers

Choices = NDArray[np.void]
PASSES = 4
"""How many times the fit goes through the answers."""
_RATE = 0.04
_SOFT = 0.5
"""The factor on `expert`'s scores at the start. Nobody else is as sure of its moves as it is."""
_FEW_ANSWERS, _MOST_TRUST, _NEWTON_STEPS = 20, 100, 25


def _slope(leads: Values, chosen: Values) -> float:
    """The slope of a logistic regression of `chosen` on `leads`. A slight ridge keeps it finite."""
    terms, fit, ridge = np.stack([np.ones_like(leads), leads]), np.zeros(2), 1e-3 * np.eye(2)
    for _ in range(_NEWTON_STEPS):
        chances = (1 + np.tanh(fit @ terms / 2)) / 2
        curvature = (terms * chances * (1 - chances)) @ terms.T + ridge
        fit += np.linalg.solve(curvature, terms @ (chosen - chances) - ridge @ fit)
    return float(fit[1])


def _sides(choices: Choices) -> Values:
    """For each choice between two sides: its question, the first side's lead, and whether that side was chosen."""
    leads, listed = choices["sketch"]["leads"], np.arange(MOST_OPTIONS) < choices["length"][:, None]
    first, chosen = leads[:, 0], leads[np.arange(len(leads)), (choices["losses"] == 0).argmax(axis=1)]
    two_sided = (first != 0) & ((abs(leads) == abs(first[:, None])) | ~listed).all(axis=1)
    return np.stack([choices["sketch"]["question"], first, chosen == first])[:, two_sided]


class Mimic:
    def __init__(self, game: Game, rules: RuleSet, start: Weights) -> None:
        """Go on from the policy of `start`, whose value net is kept as it is."""
        self._game, self._start = game, start.tables(game)
        self._mind, self._net = start.mind(game, rules)
        self._learner, self._lessons = Learner.aligned(), np.zeros(1, Lesson.dtype)
        # People do not play by the rows for settings, so those of the log's rules become part of every question.
        policy, context = self._learner["policy"], self._mind.context[: self._mind.context_length]
        policy[:] = self._start.policy / (1 << POLICY_BITS)
        policy[BIAS_ROW], policy[RULE_ROWS:INPUT_ROWS] = policy[context].sum(axis=0), 0
        policy[SCORE_ROW] *= 1 if self._start.imitates else _SOFT
        self._lessons["mind"]["context_length"], self._lessons["mind"]["context"] = 1, BIAS_ROW

    def choices(self, answers: NDArray[np.void], views: NDArray[np.void]) -> Choices:
        """Describe those of the answers that were not forced. Any thread may call this."""
        choices = np.empty(len(answers) + 1, Choice.dtype)
        written = self._game.compiled.template("imitator").note_choices(answers, views, self._mind, choices)
        return choices[:written]

    def weigh_opinion(self, batches: Iterable[Choices]) -> None:
        """Find how closely the answers to each two-sided question follow the value net's opinion.

        That slope is then held fixed. It carries the players' judgement over to rules and positions that the log lacks.
        """
        asked, leads, firsts = np.concatenate([_sides(choices) for choices in batches], axis=1)
        for question in np.unique(asked).astype(int):
            own = asked == question
            if min(firsts[own].sum(), (1 - firsts[own]).sum()) >= _FEW_ANSWERS:
                slope = _slope(leads[own] / (1 << POLICY_BITS), firsts[own]) / 2  # One move's lead is the other's lag.
                self._learner["policy"][TRUST_ROW, question] = round(min(max(slope, 0), _MOST_TRUST), 2)

    def learn(self, choices: Choices, progress: float) -> None:
        """Learn from these choices in turn. `progress` is the share of the whole fit that is done."""
        self._lessons["length"] = len(choices)
        batch = cast(list[Lesson], self._lessons), cast(list[list[Choice]], choices[None])
        imitate(address_of(self._learner), *batch, _RATE * (1 - progress))

    def weights(self) -> Weights:
        policy = as_integers(self._learner["policy"], POLICY_BITS)
        return Weights.from_tables(self._game, self._start._replace(policy=policy, imitates=True))
