"""Users' own functions as strategies, in plain Python or compiled."""

import ctypes
import random
from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from manpan.base.errors import quoted
from manpan.engine.control import Slot
from manpan.engine.game import Game, RuleSet
from manpan.engine.settings import Value
from manpan.players.program import Code
from manpan.players.view import Viewer


class SeatedPython:
    """Answers the round loop's questions through a C callback."""

    def __init__(self, game: Game, rules: RuleSet, code: Code, parameters: Mapping[str, Value]) -> None:
        self._game, self._rules, self._code, self._parameters = game, rules, code, parameters
        self._program = code.loaded()
        self._function, self._enter = self._program.function(code.function), self._program.workspace.enter
        self._callback = ctypes.CFUNCTYPE(ctypes.c_int64)(self._answer)
        self._rng, self._seed = random.Random(), -1
        self._complaint = ""
        self.choose = game.compiled.strategy(None)

    def sit(self, slot: Slot, view: Any) -> None:
        slot.parameters.words[0] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self._dice = np.frombuffer(cast(Any, slot.dice), np.uint64)
        self._viewer = Viewer(self._game, self._rules, view)

    def _answer(self) -> int:
        try:
            # The loop gives the slot new dice with each round.
            if (seed := self._dice.item()) != self._seed:
                self._seed = seed
                self._rng.seed(seed)
            self._enter()
            answer = self._function(self._viewer.view(), self._rng, **self._parameters)
            if isinstance(answer, str) and answer in self._viewer.codes:
                return self._viewer.codes[answer]
            self._complaint = _illegal(self._code, quoted(answer))
        except BaseException as error:  # ctypes would print it and carry on.
            self._complaint = f"raised {self._program.blame(error, self._code.function)}"
        return 0

    def complaint(self, error: Exception | None) -> str:
        return self._complaint


def _illegal(code: Code, answer: str) -> str:
    place = code.loaded().place_of(code.function)
    return f"returned an illegal move, {answer}; it must return one of view.moves\n  at {place}"
