"""The design of a training: the rules that it practises under, and its learning rate at each step."""

import math
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from manpan.engine.game import EXPERT
from manpan.engine.settings.lists import ListSetting
from manpan.engine.settings.setting import RuleSet, Setting, Value
from manpan.engine.weights import Weights
from manpan.games.rulebook import preset_rules
from manpan.jobs.design import CARRIED_OVER, Design, StoredPlayer
from manpan.players.learned import Learned
from manpan.players.player import Player
from manpan.simulate.plan import Plan

BATCH = 64
"""The number of rounds in a step. The net is updated between steps."""
LABEL, WEIGHTS_FILE = "trained", "weights.npz"

_RATE, _AT_STEPS = 1.5e-3, 5000
"""The initial learning rate of a training of up to _AT_STEPS steps. A longer training does better with a lower rate."""
_RATE_GOING_ON = 2e-4
_WARM_UP = 20
_MOST_UNPAIRED = 40_000
_PAIRED_COST = 3.5
_SHORT_STACKS = 0.1
_RULE_SETS, _OWN_SHARE, _PRESET_SHARE, _CHANGES = 4096, 0.35, 0.3, 4


@dataclass(kw_only=True)
class Training(Design):
    """The plan's size is the length of the training, and the plan's players are the opponent to measure against."""

    start: Annotated[StoredPlayer | None, Field(alias="from")] = field(default=None, metadata=CARRIED_OVER)
    opposed: bool = field(default=False, metadata=CARRIED_OVER)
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

    def progress(self, step: int) -> float:
        """Estimate the share of the CPU time that is spent before this step."""
        spent, whole = (each + (_PAIRED_COST - 1) * max(each - self.unpaired_steps, 0) for each in (step, self.steps))
        return spent / whole

    def rate(self, step: int) -> float:
        first = _RATE_GOING_ON if self.start else _RATE * min((_AT_STEPS / self.steps) ** 0.25, 1)
        warmth = min((step + 1) / min(_WARM_UP, self.steps / 10), 1)
        return float(first * warmth * (1 - self.progress(step)))

    def dice(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(self.plan.reseeded(purpose).seed)

    def rule_sets(self) -> list[RuleSet]:
        """Return the rule sets to practise under. The rounds take them in turn."""
        dice = self.dice("rules")
        return [self._drawn(dice) for _ in range(_RULE_SETS)] if self.any_rules else [self.plan.rules]

    def _drawn(self, dice: np.random.Generator) -> RuleSet:
        game, kind = self.plan.game, dice.random()
        if kind < _OWN_SHARE:
            return self.plan.rules
        declared, presets = game.rules.declared(), list(game.presets)
        rules = preset_rules(game, presets[dice.integers(len(presets))])
        varied = kind > _OWN_SHARE + _PRESET_SHARE
        drawn = [name for name, setting in declared.items() if not isinstance(setting, ListSetting)]
        changed: list[str] = list(dice.choice(drawn, dice.poisson(_CHANGES))) if varied else []
        for name in (*changed, *{"players"} & declared.keys()):
            rules[str(name)] = _any_value(declared[name], dice)
        return rules

    def player(self, weights: Weights, file: str = WEIGHTS_FILE) -> Player:
        """Make the trained player. Its dials are left at their defaults, since they played no part in the training."""
        label = LABEL if self.opponent.label != LABEL else f"{LABEL} #2"
        dials = self.plan.game.strategies[EXPERT].parameters.defaults()
        return Player(label, Learned(EXPERT, weights, file), dials)

    def deals(self, purpose: str, rounds: int) -> Plan:
        """Return a plan of about this many rounds, on deals that the training never saw."""
        return replace(self.plan.reseeded(purpose), matches=max(rounds // self.plan.match_rounds, 20))


def _any_value(setting: Setting, dice: np.random.Generator) -> Value:
    values: list[Value] = [*setting.choices] or [False, True]
    if setting.numeric:
        numbers = np.clip(setting.usual * np.array([0, 0.45, 0.7, 1, 1.3, 2, 3, 5]), setting.low, setting.high)
        values = sorted({round(each) if isinstance(setting.default, int) else float(each) for each in numbers})
    return values[dice.integers(len(values))]
