"""A user's function in plain Python, which answers the round loop's questions through a C callback."""

import ctypes
import random
from collections.abc import Mapping

import numpy as np

from manpan.base.errors import quoted
from manpan.engine.control import Slot
from manpan.engine.game import Game
from manpan.engine.settings import RuleSet, Value
from manpan.engine.state import CommonView
from manpan.kernel.record import memory_of
from manpan.players.function import Function
from manpan.players.strategy import Seated
from manpan.players.view import Viewer


class PythonFunction(Function):
    runs_python = True

    def seat(self, game: Game, rules: RuleSet, parameters: Mapping[str, Value], slot: Slot, view: CommonView) -> Seated:
        function, enter = self.program.function(self.function), self.program.workspace.enter
        viewer, dice = Viewer(game, rules, view), memory_of(slot.dice, np.uint64)
        rng, seed, complaint = random.Random(), -1, ""

        def answer() -> int:
            nonlocal seed, complaint
            try:
                if dice.item() != seed:  # The loop gives the slot new dice with each round.
                    rng.seed(seed := dice.item())
                enter()
                move = function(viewer.view(), rng, **parameters)
                if isinstance(move, str) and move in viewer.codes:
                    return viewer.codes[move]
                complaint = self.illegal(quoted(move))
            except BaseException as error:  # ctypes would print it and carry on.
                complaint = self.raised(error)
            return 0

        callback = ctypes.CFUNCTYPE(ctypes.c_int64)(answer)
        slot.parameters.words[0] = ctypes.cast(callback, ctypes.c_void_p).value or 0
        return Seated(game.compiled.ask_python, lambda _: complaint, callback)
