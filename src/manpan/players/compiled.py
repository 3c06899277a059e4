"""A user's function that numba compiles, and the round loop calls directly."""

import inspect
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import cast

import numpy as np

from manpan.base.errors import StrategyError
from manpan.base.text import Text
from manpan.engine.contract import Chooser
from manpan.engine.core.control import Parameters, Slot
from manpan.engine.core.state import CommonState, CommonView, Moves
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Value
from manpan.kernel.record import Stream
from manpan.players.function import Function
from manpan.players.strategy import Seated, line_of

_NUMBERS = {np.dtype(np.int64), np.dtype(np.float64)}


class CompiledFunction(Function):
    def seat(
        self, game: Game, rules: RuleSet, parameters: Mapping[str, Value], slot: Slot, state: CommonState
    ) -> Seated:
        program = self.program
        arguments = program.arguments(self.function, parameters)
        # Numeric arguments are passed in the slot, so that `tune` need not recompile the function for each candidate.
        words, kinds = np.asarray(slot.parameters.words), list(arguments)
        for place, value in enumerate(arguments[: len(words)]):
            if (kind := np.asarray(value).dtype if np.isscalar(value) else None) in _NUMBERS:
                words.view(kind)[place], kinds[place] = value, kind
        key = game.name, self.function, repr(kinds)
        if key not in program.compiled:
            with program.entered():
                program.compiled[key] = self._compile(game, arguments)

        def complaint(error: Exception | None) -> Text:
            if error is None:
                return self.illegal(str(slot.parameters.words[0]))
            # An exception from compiled code has no line number. Running the same position in plain Python nearly
            # always raises it again, with one.
            moves = Moves.new()
            try:
                inspect.unwrap(program.function(self.function))(
                    game.compiled.stepping.look(state.visible, moves), slot.dice, **parameters
                )
            except Exception as again:
                error = again if type(again) is type(error) else error
            return self.raised(error)

        return Seated(program.compiled[key], complaint)

    def _compile(self, game: Game, arguments: tuple[object, ...]) -> Chooser[CommonView]:
        from manpan.kernel.intrinsics import local, with_numbers
        from manpan.kernel.jit import compiled_for_user, fixed

        function = cast(Callable[..., int], self.program.function(self.function))
        if (plain := inspect.unwrap(function)).__code__.co_kwonlyargcount:
            # numba 0.62 gives a keyword-only parameter the wrong argument, so those become positional.
            code = plain.__code__
            code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
            function = compiled_for_user(FunctionType(code, plain.__globals__, closure=plain.__closure__))
        legal, view_fields = game.engine.legal, game.engine.view_fields

        @compiled_for_user
        def choose(view: CommonView, parameters: Parameters, dice: Stream) -> int:
            moves = local(Moves)
            legal(view, moves)
            move = function(view_fields(view, moves), dice, *with_numbers(arguments, parameters))
            for place in range(moves.length):
                if moves.moves[place] == move:
                    return moves.moves[place]
            parameters.words[0] = move
            return 0

        try:
            fixed(choose, *game.compiled.strategy_arguments)
        except Exception as error:  # numba does not always refuse code with one of its own error classes.
            place, reason = self.program.place_of(self.function), str(error).split("During:")[0].strip()
            raise StrategyError(
                Text(
                    "{place}\n  It cannot be compiled, or does not return a move. {reason}",
                    "{place}\n  컴파일할 수 없거나 수를 돌려주지 않습니다. {reason}",
                ),
                place=place,
                reason=reason,
            ) from None
        self._refuse_comparing_text(game, function)
        return choose

    def _refuse_comparing_text(self, game: Game, function: Callable[..., int]) -> None:
        from manpan.kernel.jit import text_compared_with_numbers

        for file, line in text_compared_with_numbers(function, list(inspect.signature(function).parameters)[2:]):
            place = self.place(line) if file == self.file else line_of(file, line)
            raise StrategyError(
                Text(
                    "{place}\n  It compares a number with text, which is never equal. In compiled code, questions, "
                    'moves and cards are numbers: set a constant to fast.question("{game}", "{question}"), '
                    "fast.kind(...) or fast.cards(...) outside the function.",
                    "{place}\n  숫자를 문자열과 비교하는데, 둘은 결코 같을 수 없습니다. 컴파일된 코드에서는 질문, 수, "
                    '패가 모두 숫자입니다. 함수 밖에서 fast.question("{game}", "{question}"), fast.kind(...), '
                    "fast.cards(...) 값을 상수로 만들어 쓰세요.",
                ),
                place=place,
                game=game.name,
                question=game.charts[0].name,
            )
