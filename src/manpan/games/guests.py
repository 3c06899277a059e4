"""Users' own functions as strategies, in plain Python or compiled."""

import ctypes
import inspect
import random
from collections.abc import Callable, Mapping
from typing import Any, cast

import numpy as np

from manpan.base.errors import StrategyError, quoted
from manpan.games.common.records import Chair, Moves, Parameters
from manpan.games.game import Game, RuleSet
from manpan.games.program import Code
from manpan.games.settings import Value
from manpan.games.view import Viewer
from manpan.kernel.record import Stream


class PythonGuest:
    """Answers the round loop's questions through a C callback."""

    def __init__(self, game: Game, rules: RuleSet, code: Code, parameters: Mapping[str, Value]) -> None:
        self._game, self._rules, self._code, self._parameters = game, rules, code, parameters
        self._program = code.loaded()
        self._function, self._enter = self._program.function(code.function), self._program.workspace.enter
        self._callback = ctypes.CFUNCTYPE(ctypes.c_int64)(self._answer)
        self._rng, self._seed = random.Random(), -1
        self._complaint = ""
        self.choose = game.machine.strategy(None)

    def sit(self, chair: Chair, view: Any) -> None:
        chair.parameters.words[0] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self._dice = np.frombuffer(cast(Any, chair.dice), np.uint64)
        self._viewer = Viewer(self._game, self._rules, view)

    def _answer(self) -> int:
        try:
            # The loop gives the chair new dice with each round.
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


class CompiledGuest:
    def __init__(self, game: Game, rules: RuleSet, code: Code, parameters: Mapping[str, Value]) -> None:
        self._game, self._code, self._program = game, code, code.loaded()
        self._arguments = self._program.arguments(code.function, parameters)
        key = (game.name, code.function, repr(parameters))
        if key not in self._program.compiled:
            with self._program.workspace.entered():
                self._program.compiled[key] = _adapter(game, code, self._arguments)
        self.choose = self._program.compiled[key]

    def sit(self, chair: Chair, view: Any) -> None:
        self._chair, self._view = chair, view

    def complaint(self, error: Exception | None) -> str:
        if error is None:
            return _illegal(self._code, str(self._chair.parameters.words[0]))
        # A compiled exception has no line number. The same position in plain Python nearly always finds it.
        moves = Moves.new()
        function: Any = self._program.function(self._code.function)
        try:
            function.py_func(self._game.machine.look(self._view, moves), self._chair.dice, *self._arguments)
        except Exception as again:
            error = again if type(again) is type(error) else error
        return f"raised {self._program.blame(error, self._code.function)}"


def _adapter(game: Game, code: Code, arguments: tuple[object, ...]) -> Callable[[Any, Parameters, Stream], int]:
    from manpan.kernel.intrinsics import local
    from manpan.kernel.jit import compiled_for_user, fixed, text_compared_with_numbers

    function: Any = code.loaded().function(code.function)
    legal, see = game.machine.engine.legal, game.machine.engine.see

    @compiled_for_user
    def choose(view: Any, parameters: Parameters, dice: Stream) -> int:
        moves = local(Moves)
        legal(view, moves)
        move: int = function(see(view, moves), dice, *arguments)
        for place in range(moves.length):
            if moves.moves[place] == move:
                return moves.moves[place]
        parameters.words[0] = move
        return 0

    try:
        fixed(choose, *game.machine.strategy_arguments)
    except Exception as error:  # Not all of numba's refusals are its own errors.
        place, reason = code.loaded().place_of(code.function), str(error).split("During:")[0].strip()
        raise StrategyError(f"{place}\n  It cannot be compiled, or does not return a move. {reason}") from None
    parameters = list(inspect.signature(function.py_func).parameters)[2:]
    for file, line in text_compared_with_numbers(function, parameters):
        place = code.loaded().place(line) if file == code.file else f"{file}, line {line}"
        example = f'fast.question("{game.name}", "{game.charts[0].name}")'
        raise StrategyError(
            f"{place}\n  It compares a number with text, which is never equal. In compiled code, questions, moves and "
            f"cards are numbers: set a constant to {example}, fast.kind(...) or fast.cards(...) outside the function."
        )
    return choose
