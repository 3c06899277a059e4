"""The course of a training: the rules that it practises under, and its learning rate at each step."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from manpan.engine.game import EXPERT, Game
from manpan.engine.settings.setting import RuleSet
from manpan.engine.weights import Tables, Weights
from manpan.games.random_rules import any_preset, any_rules
from manpan.players.learned import Learned
from manpan.players.player import Player
from manpan.players.strategy_file import WEIGHTS_FILE
from manpan.simulate.plan import Plan

BATCH = 64
"""The number of rounds in a step. The net is updated between steps."""
LABEL = "trained"

_RATE, _AT_STEPS = 1.5e-3, 5000
"""The initial learning rate of a training of up to _AT_STEPS steps. A longer training does better with a lower rate."""
_RATE_CATCHING_UP, _RATE_GOING_ON, _RATE_GOING_ON_UNDER_ANY_RULES = 8e-4, 2e-4, 5e-5
"""Extreme rules make for noisy gradients, which at a higher rate would blur what the net knows of usual ones."""
_POLICY_RATE, _POLICY_RATE_GOING_ON, _MOST_TEACHING = 0.05, 0.01, 32_000
_OWN_STEPS = 3
"""Of this many steps of the policy, only one has the drawn rule sets."""
_WARM_UP = 20
_MOST_UNPAIRED = 40_000
_PAIRED_COST = 3.5
_SHORT_STACKS = 0.1
_MOST_RULE_SETS, _OWN_SHARE, _PRESET_SHARE = 8192, 0.25, 0.15


@dataclass(kw_only=True)
class Course:
    """The plan's size is the length of the training, and the plan's players are the opponent to measure against."""

    plan: Plan
    start: Player | None = None
    opposed: bool = False
    """Whether the net also learns by playing that opponent, instead of by self-play."""
    any_rules: bool = False

    @property
    def steps(self) -> int:
        return math.ceil(self.plan.rounds / BATCH)

    @property
    def opponent(self) -> Player:
        return self.plan.players[0]

    @property
    def short_stacks(self) -> float:
        """The share of rounds in which somebody starts short of money.

        It is 0 when training for single rounds under one set of rules, since only a match leaves anybody short.
        """
        return _SHORT_STACKS if self.any_rules or self.plan.match_rounds > 1 else 0.0

    @property
    def unpaired_steps(self) -> int:
        """The number of steps at the start in which no rival move is tried beside the chosen one.

        Rival moves are expensive, and teach little until the net's values are roughly right.
        """
        return 0 if self.start else min(self.steps * 3 // 5, _MOST_UNPAIRED)

    @property
    def all_steps(self) -> int:
        """The value net's `steps`, and after them the steps in which the policy learns to imitate it."""
        return self.steps + min(self.steps, _MOST_TEACHING)

    def first_tables(self) -> Tables | None:
        """The tables of the player that the training goes on from, as it plays under these rules."""
        game = self.plan.game
        return self.start.strategy.under(game, self.plan.rules).weights.tables(game) if self.start else None

    def progress(self, step: int) -> float:
        """Estimate the share of the value net's CPU time that is spent before this step."""
        spent, whole = (each + (_PAIRED_COST - 1) * max(each - self.unpaired_steps, 0) for each in (step, self.steps))
        return spent / whole

    @property
    def _first_rate(self) -> float:
        if self.start:
            return _RATE_GOING_ON_UNDER_ANY_RULES if self.any_rules else _RATE_GOING_ON
        return float(_RATE * min((_AT_STEPS / self.steps) ** 0.25, 1))

    @property
    def haste_of_new_rows(self) -> float:
        """The factor on the learning rate of the inputs that the starting weights have never seen."""
        return _RATE / self._first_rate if self.start else 1

    def policy_rate(self, step: int, is_new: bool) -> float:
        left = (self.all_steps - step) / (self.all_steps - self.steps)
        return left * (_POLICY_RATE if is_new else _POLICY_RATE_GOING_ON)

    def rate(self, step: int) -> float:
        warmth = min((step + 1) / min(_WARM_UP, self.steps / 10), 1)
        return float(self._first_rate * warmth * (1 - self.progress(step)))

    def dice(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(self.plan.reseeded(purpose).seed)

    def rule_sets(self) -> list[RuleSet]:
        """Return the rule sets to practise under. The last is the plan's own."""
        dice, sets = self.dice("rules"), min(self.steps * BATCH // 16, _MOST_RULE_SETS)
        drawn = [self._drawn(dice) for _ in range(sets)] if self.any_rules else []
        return list(map(_in_whole_points, [*drawn, self.plan.rules]))

    def turns(self, step: int, rule_sets: int) -> NDArray[np.int64]:
        """Say which rule set each round of a step has. The rounds take the drawn sets in turn.

        The policy is too small to serve all rules well, so it mostly learns the plan's own, and gets its margin there.
        """
        if rule_sets == 1 or step >= self.all_steps or (step >= self.steps and step % _OWN_STEPS):
            return np.full(BATCH, -1)
        turn = step if step < self.steps else step // _OWN_STEPS
        return np.arange(turn * BATCH, (turn + 1) * BATCH) % (rule_sets - 1)

    def _drawn(self, dice: np.random.Generator) -> RuleSet:
        kind = dice.random()
        if kind < _OWN_SHARE:
            return self.plan.rules
        return (any_preset if kind < _OWN_SHARE + _PRESET_SHARE else any_rules)(self.plan.game, dice)

    def player(self, weights: Weights, file: str = WEIGHTS_FILE) -> Player:
        label = LABEL if self.opponent.label != LABEL else f"{LABEL} #2"
        return replace(trained_player(self.plan.game, weights, file), label=label)

    def deals(self, purpose: str, rounds: int) -> Plan:
        """Return a plan of about this many rounds, on deals that the training never saw."""
        return replace(self.plan.reseeded(purpose), matches=max(rounds // self.plan.match_rounds, 20))


class CatchingUp(Course):
    """A short course for a player that plays these rules badly, and so has more to learn than to lose."""

    @property
    def _first_rate(self) -> float:
        return _RATE_CATCHING_UP


def trained_player(game: Game, weights: Weights, file: str = WEIGHTS_FILE) -> Player:
    """Make a player of these weights. Its dials are left at their defaults, since they play no part in a training."""
    return Player(LABEL, Learned(EXPERT, weights, file), game.strategies[EXPERT].parameters.defaults())


def _in_whole_points(rules: RuleSet) -> RuleSet:
    """Round the caps on a payment up to whole points, as the net's inputs do."""
    point = rules["point_value"]
    return {**rules, **{name: -(-rules[name] // point) * point for name in ("bankroll", "money_limit")}}
