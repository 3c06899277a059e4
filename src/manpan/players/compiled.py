"""A user's compiled function as a strategy."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from manpan.base.errors import StrategyError
from manpan.engine.control import Parameters, Slot
from manpan.engine.game import Game, RuleSet
from manpan.engine.settings import Value
from manpan.engine.state import Moves
from manpan.kernel.record import Stream
from manpan.players.program import Code
from manpan.players.python import _illegal


class SeatedCompiled:
    def __init__(self, game: Game, rules: RuleSet, code: Code, parameters: Mapping[str, Value]) -> None:
        self._game, self._code, self._program = game, code, code.loaded()
        self._arguments = self._program.arguments(code.function, parameters)
        key = (game.name, code.function, repr(parameters))
        if key not in self._program.compiled:
            with self._program.workspace.entered():
                self._program.compiled[key] = _adapter(game, code, self._arguments)
        self.choose = self._program.compiled[key]

    def sit(self, slot: Slot, view: Any) -> None:
        self._slot, self._view = slot, view

    def complaint(self, error: Exception | None) -> str:
        if error is None:
            return _illegal(self._code, str(self._slot.parameters.words[0]))
        # A compiled exception has no line number. The same position in plain Python nearly always finds it.
        moves = Moves.new()
        function: Any = self._program.function(self._code.function)
        try:
            function.py_func(self._game.compiled.look(self._view, moves), self._slot.dice, *self._arguments)
        except Exception as again:
            error = again if type(again) is type(error) else error
        return f"raised {self._program.blame(error, self._code.function)}"


def _adapter(game: Game, code: Code, arguments: tuple[object, ...]) -> Callable[[Any, Parameters, Stream], int]:
    from manpan.kernel.intrinsics import local
    from manpan.kernel.jit import compiled_for_user, fixed, text_compared_with_numbers

    function: Any = code.loaded().function(code.function)
    legal, view_fields = game.compiled.engine.legal, game.compiled.engine.view_fields

    @compiled_for_user
    def choose(view: Any, parameters: Parameters, dice: Stream) -> int:
        moves = local(Moves)
        legal(view, moves)
        move: int = function(view_fields(view, moves), dice, *arguments)
        for place in range(moves.length):
            if moves.moves[place] == move:
                return moves.moves[place]
        parameters.words[0] = move
        return 0

    try:
        fixed(choose, *game.compiled.strategy_arguments)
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
