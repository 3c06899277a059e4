"""The parameters of a player that a search may move, each as a coordinate from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Self

import numpy as np

from manpan.base.errors import InputError, unknown
from manpan.base.values import folded
from manpan.engine.game import Game
from manpan.engine.settings import Setting, Value
from manpan.players.player import Player
from manpan.stats.moments import Values


@dataclass(frozen=True)
class Space:
    start: Player
    searched: dict[str, Setting]

    @classmethod
    def of(cls, game: Game, player: Player, patterns: Sequence[str] | None, fitting: bool = False) -> Self:
        numbers = {name: setting for name, setting in player.strategy.settings(game).items() if setting.numeric}
        for pattern in patterns or ():
            if not any(fnmatchcase(name, folded(pattern)) for name in numbers):
                raise unknown(f"numeric parameter of {player.label}", pattern, numbers)

        def is_chosen(name: str, setting: Setting) -> bool:
            if patterns:
                return any(fnmatchcase(name, folded(pattern)) for pattern in patterns)
            return setting.fitted if fitting else setting.tuned

        if not (chosen := {name: setting for name, setting in numbers.items() if is_chosen(name, setting)}):
            raise InputError(
                f"{player.label} has no parameters with ranges to search. Tune heuristic, or a file based on it."
            )
        return cls(player, chosen)

    def point_of(self, player: Player) -> Values:
        return np.array(
            [(float(player.parameters[name]) - s.low) / (s.high - s.low) for name, s in self.searched.items()]
        )

    def player_at(self, point: Values, label: str = "tuned") -> Player:
        values: dict[str, Value] = {}
        for (name, setting), share in zip(self.searched.items(), point.tolist(), strict=False):
            value = setting.low + min(max(share, 0), 1) * (setting.high - setting.low)
            values[name] = round(value) if isinstance(setting.default, int) else float(f"{round(value, 9):.3g}")
        return self.start.with_parameters(values, label)
