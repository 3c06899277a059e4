"""A user's function or class in plain Python."""

import random
from collections.abc import Mapping
from typing import Any

from manpan.base.errors import quoted
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.core.control import Slot
from manpan.engine.core.state import CommonState
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Value
from manpan.engine.view import View
from manpan.players.callbacks import Callbacks
from manpan.players.function import Function
from manpan.players.program import class_of
from manpan.players.strategy import Seated


class PythonFunction(Function):
    runs_python = True

    def seat(
        self, game: Game, rules: RuleSet, parameters: Mapping[str, Value], slot: Slot, state: CommonState
    ) -> Seated:
        bot = _Bot(self, parameters)
        return Callbacks(bot, game, rules, slot, state).seated(bot.is_class or hasattr(bot.code, "round_over"))


class _Bot:
    def __init__(self, strategy: Function, parameters: Mapping[str, Value]) -> None:
        self._strategy, self._parameters, self._enter = strategy, parameters, strategy.program.enter
        self.code = strategy.program.function(strategy.function)
        self.is_class = class_of(self.code) is not None
        self._player: Any = self.code
        self._keywords = {} if self.is_class else parameters
        self._rng, self._dice = random.Random(), -1

    def start_match(self, seat: int) -> None:
        if self.is_class:
            self._enter()
            self._player = self.code(**self._parameters)

    def answer(self, view: View, dice: int) -> object:
        if dice != self._dice:  # The slot gets a new random stream for each round.
            self._rng.seed(dice)
            self._dice = dice
        self._enter()
        return self._player(view, self._rng, **self._keywords)

    def round_over(self, seat: int, result: Json) -> None:
        if hasattr(self._player, "round_over"):
            self._enter()
            self._player.round_over(seat, result)

    def illegal(self, answer: object) -> Text:
        return self._strategy.illegal(quoted(answer))

    def raised(self, error: BaseException) -> Text:
        return self._strategy.raised(error)

    def leave(self) -> float:
        return 0.0
