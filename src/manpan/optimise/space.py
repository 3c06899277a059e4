"""The parameters of a player that a search may move, each as a coordinate from 0 to 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Self

import numpy as np

from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text
from manpan.base.values import folded
from manpan.engine.game import Game
from manpan.engine.settings.setting import Setting, Value
from manpan.players.player import Player
from manpan.stats.moments import Values


@dataclass(frozen=True)
class Space:
    start: Player
    searched: dict[str, Setting]
    typed: Sequence[str] = ()
    """The names, patterns and ranges that chose the parameters, as the user typed them."""

    @classmethod
    def of(cls, game: Game, player: Player, patterns: Sequence[str] | None, fitting: bool = False) -> Self:
        ranged, chosen_by = {}, list(patterns or ())
        for typed in (each for each in patterns or () if "=" in each):
            name, setting = _ranged(game, player, typed)
            if name in ranged:
                raise InputError(
                    Text(
                        "The parameter {name} is given twice. Keep one.",
                        "{name} 매개변수가 두 번 나옵니다. 하나만 남기세요.",
                    ),
                    name=quoted(name),
                )
            ranged[name] = setting
        player = replace(player, parameters={name: each.default for name, each in ranged.items()} | player.parameters)
        numbers = {name: setting for name, setting in player.strategy.settings(game).items() if setting.numeric}
        patterns = [each for each in patterns or () if "=" not in each]
        if not numbers and (patterns or not ranged):
            raise InputError(
                Text(
                    "{label} has no parameters with ranges to search. Give each numeric keyword of your own strategy "
                    "a range, as in --parameter weight=0.0..2.0, or tune heuristic.",
                    "{label} 전략에는 탐색할 범위가 있는 매개변수가 없습니다. 직접 만든 전략이라면 숫자 키워드마다 "
                    "--parameter weight=0.0..2.0처럼 범위를 주세요. 아니면 heuristic 전략을 조정하세요.",
                ),
                label=player.label,
            )
        for pattern in patterns:
            if not any(fnmatchcase(name, folded(pattern)) for name in numbers):
                raise unknown(
                    Text("numeric parameter of {label}", "{label} 전략의 숫자 매개변수").filled(label=player.label),
                    pattern,
                    numbers,
                )

        def is_chosen(name: str, setting: Setting) -> bool:
            if patterns or ranged:
                return any(fnmatchcase(name, folded(pattern)) for pattern in patterns)
            return setting.fitted if fitting else setting.tuned

        if not (chosen := {name: setting for name, setting in numbers.items() if is_chosen(name, setting)} | ranged):
            raise InputError(
                Text(
                    "{label} has no parameters with ranges to search. Tune heuristic, or a file based on it.",
                    "{label} 전략에는 탐색할 범위가 있는 매개변수가 없습니다. heuristic 전략이나 그것을 바탕으로 한 "
                    "파일을 조정하세요.",
                ),
                label=player.label,
            )
        return cls(player, chosen, chosen_by)

    def point_of(self, player: Player) -> Values:
        return np.array(
            [(float(player.parameters[name]) - s.low) / (s.high - s.low) for name, s in self.searched.items()]
        )

    def player_at(self, point: Values, label: str = "tuned") -> Player:
        values: dict[str, Value] = {}
        for (name, setting), share in zip(self.searched.items(), point.tolist(), strict=False):
            value = setting.low + min(max(share, 0), 1) * (setting.high - setting.low)
            # A narrow range far from 0 needs more digits.
            digits = 3 + int(math.log10(max(abs(setting.low) / (setting.high - setting.low), 1)))
            rounded = min(max(float(f"{round(value, 9):.{digits}g}"), setting.low), setting.high)
            values[name] = round(value) if isinstance(setting.default, int) else float(rounded)
        return self.start.with_parameters(values, label)


def _ranged(game: Game, player: Player, typed: str) -> tuple[str, Setting]:
    """Parse NAME=LOW..HIGH into a parameter's name and a setting with that range.

    A keyword of the user's own strategy takes whole numbers if its value and both ends are written as whole numbers.
    """
    key, _, span = (part.strip() for part in typed.partition("="))
    if len(ends := span.split("..")) != 2:
        raise InputError(
            Text(
                "{typed} is not a range. Write one like --parameter weight=0.0..2.0.",
                "범위가 아닙니다: {typed}. --parameter weight=0.0..2.0처럼 적으세요.",
            ),
            typed=quoted(typed),
        )
    (name, low), (_, high) = (player.strategy.parse(game, {key: end.strip()}).popitem() for end in ends)
    player.strategy.check(player.parameters | {name: low})
    if isinstance(low, str | bool) or isinstance(high, str | bool) or low >= high:
        raise InputError(
            Text(
                "In {typed}, the range must go from a lower number to a higher one.",
                "{typed}에서 범위는 작은 수에서 큰 수로 적어야 합니다.",
            ),
            typed=quoted(typed),
        )
    if declared := player.strategy.settings(game).get(name):
        return name, replace(declared, low=low, high=high)
    start = player.parameters.get(name, player.strategy.default_of(name))
    if start is None:
        start = (low + high) // 2 if isinstance(low + high, int) else (low + high) / 2
    if isinstance(start, bool) or not isinstance(start, int | float):
        raise InputError(
            Text(
                "The parameter {name} is {value}, and only numbers can be searched. Leave it out.",
                "{name} 매개변수의 값은 {value}인데, 숫자만 탐색할 수 있습니다. 빼세요.",
            ),
            name=name,
            value=quoted(start),
        )
    help = Text("From {low} to {high}", "{low}부터 {high}까지").filled(low=low, high=high)
    return name, Setting(start if isinstance(start + low + high, int) else float(start), help, low=low, high=high)
