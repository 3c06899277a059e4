"""Seating a strategy whose answers come through Python. The compiled round loop reaches it by C callbacks."""

import ctypes
from collections.abc import Callable
from typing import Protocol

import numpy as np

from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.core.control import Slot
from manpan.engine.core.state import CommonState
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet
from manpan.engine.stepper import Stepper
from manpan.engine.view import View
from manpan.kernel.record import memory_of
from manpan.players.strategy import Seated

Callback = ctypes.CFUNCTYPE(ctypes.c_int64)


class Bot(Protocol):
    """The Python side of one seat.

    `start_match`, `answer` and `round_over` may raise. `illegal` and `raised` put a failure into words. `leave` returns
    the CPU time that was spent outside this process.
    """

    def start_match(self, seat: int) -> None: ...
    def answer(self, view: View, dice: int) -> object: ...
    def round_over(self, seat: int, result: Json) -> None: ...
    def illegal(self, answer: object) -> Text: ...
    def raised(self, error: BaseException) -> Text: ...
    def leave(self) -> float: ...


class Callbacks:
    def __init__(self, bot: Bot, game: Game, rules: RuleSet, slot: Slot, state: CommonState) -> None:
        self._bot, self._slot, self._stepper = bot, slot, Stepper(game, rules, state)
        self._dice = memory_of(slot.dice, np.uint64)
        self._match: int | None = None
        self._seat, self._complaint = 0, Text("", "")
        self.error: BaseException | None = None
        self._kept: list[object] = []

    def seated(self, listening: bool) -> Seated:
        self._slot.parameters.words[0] = self._address(self._answer)
        self._slot.listener = self._address(self._round_over) if listening else 0
        return Seated(self._stepper.game.compiled.ask_python, lambda _: self._complaint, self, self._bot.leave)

    def _address(self, work: Callable[[], int]) -> int:
        state = self._stepper.fields

        def guarded() -> int:
            try:
                if state["match_key"] != self._match:
                    self._match, self._seat = state["match_key"], int(self._slot["seat"])
                    self._bot.start_match(self._seat)
                return work()
            except BaseException as error:  # ctypes would print the exception and carry on.
                self.error, self._complaint = error, self._bot.raised(error)
                return 0

        self._kept.append(callback := Callback(guarded))
        return ctypes.cast(callback, ctypes.c_void_p).value or 0

    def _answer(self) -> int:
        stepper = self._stepper
        stepper.look()
        move = self._bot.answer(stepper.seen(), self._dice.item())
        if not (code := stepper.code_of(move)):
            self.error, self._complaint = None, self._bot.illegal(move)
        return code

    def _round_over(self) -> int:
        self._bot.round_over(self._seat, self._stepper.outcome())
        return 1
