"""A player: a strategy of any kind, with its label, its parameters and any chart that it follows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from manpan.base.files import Json
from manpan.base.values import spelled, whole
from manpan.engine.control import CHART_SHAPE, Slot
from manpan.engine.game import Game
from manpan.engine.settings import RuleSet, Value
from manpan.engine.stakes import MOST_WON
from manpan.engine.state import CommonState
from manpan.players.kinds import KINDS
from manpan.players.strategy import Seated, Strategy

Box = dict[str, list[int]]
"""A range on each axis of a chart."""


@dataclass(frozen=True)
class Player:
    label: str
    strategy: Strategy
    parameters: dict[str, Value]
    chart: dict[str, list[Box]] = field(default_factory=dict)
    """For each charted question, where to give the bold answer. Elsewhere it gives the safe one."""
    spec: str = ""
    """A SPEC that finds this player from any folder."""
    written: dict[str, object] = field(default_factory=dict)
    """What its SPEC and files state, as against the defaults."""
    bankroll: int | None = None
    """In place of the setting."""

    def behaviour(self) -> dict[str, object]:
        """Everything that decides how it plays, but for the files that it reads."""
        return {**self.strategy.fingerprint(), "chart": self.chart, **self.parameters} | (
            {"its bankroll": self.bankroll} if self.bankroll else {}
        )

    def to_json(self) -> Json:
        return vars(self) | self.strategy.to_json()

    @classmethod
    def from_json(cls, stored: Json, kept: Path = Path()) -> Self:
        """To be played, it needs the folder in which its weights are `kept`."""
        strategy, *_ = filter(None, (kind.restore(stored, kept) for kind in KINDS))
        bankroll = stored.get("bankroll") and whole(stored["bankroll"], "bankroll", 1, MOST_WON)
        return cls(
            stored["label"],
            strategy,
            stored["parameters"],
            stored["chart"],
            stored["spec"],
            stored["written"],
            bankroll,
        )

    def stated(self, game: Game) -> str:
        """A SPEC for this player. A strategy file's is spelled out if it can be, so that it holds without the file."""
        if self.strategy.own_file or self.chart:
            return self.spec
        defaults = {name: setting.default for name, setting in self.strategy.settings(game).items()}
        changed = [f"{key}={spelled(value)}" for key, value in self.parameters.items() if value != defaults.get(key)]
        return f"{self.strategy.base}:{','.join(changed)}" if changed else self.strategy.base

    def with_parameters(self, changes: Mapping[str, Value], label: str) -> Self:
        return replace(self, label=label, parameters={**self.parameters, **changes}, spec="")

    def after_play(self) -> Self:
        return replace(self, strategy=self.strategy.after_play())

    def continuing(self, other: "Player") -> Self:
        """This player in the place of a stored one: with its label, and the files that it was seen to read."""
        return replace(self, label=other.label, strategy=self.strategy.knowing(other.strategy))

    def seat(self, game: Game, rules: RuleSet, slot: Slot, state: CommonState) -> Seated:
        cells = np.reshape(slot.chart, CHART_SHAPE)
        for place, chart in enumerate(game.charts):
            if chart.name in self.chart:
                slot.charted = True
                cells[place] = -1
                for box in self.chart[chart.name]:
                    cells[place][tuple(slice(box[axis.name][0], box[axis.name][1] + 1) for axis in chart.axes)] = 1
        return self.strategy.seat(game, rules, self.parameters, slot, state)
