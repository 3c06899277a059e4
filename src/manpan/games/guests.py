"""Users' own functions as strategies, in plain Python or compiled."""

import contextlib
import ctypes
import inspect
import random
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType, ModuleType
from typing import Any, cast

import numpy as np

from manpan.base.errors import InputError, StrategyError, quoted, unknown
from manpan.games.common.records import Chair, Moves, Parameters
from manpan.games.game import Game, RuleSet
from manpan.games.players import Code
from manpan.games.settings import Value
from manpan.games.view import Viewer
from manpan.kernel.record import Stream


def place_in(code: Code, line: int) -> str:
    lines = code.source.split("\n")
    return f"{code.file}, line {line}" + (f": {lines[line - 1].strip()}" if 0 < line <= len(lines) else "")


def _blame(code: Code, error: BaseException, otherwise: int) -> str:
    """An exception, with the last line of the user's file that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == code.file]
    if isinstance(error, SyntaxError) and error.filename == code.file:
        lines.append(error.lineno)
    return f"{type(error).__name__}: {error}\n  at {place_in(code, (lines[-1] if lines else 0) or otherwise)}"


@cache
def _load_module(file: str, source: str) -> ModuleType:
    module = ModuleType(f"manpan_strategy_{abs(hash((file, source))):x}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    if (folder := str(Path(file).parent)) not in sys.path:
        sys.path.append(folder)
    with contextlib.redirect_stdout(sys.stderr):  # Standard output may be reserved for JSON.
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    return module


def load_function(code: Code) -> Any:
    try:
        module = _load_module(code.file, code.source)
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{code.file} could not be loaded. Fix this {_blame(code, error, 1)}") from None
    functions = {name: value for name, value in vars(module).items() if callable(value)}
    if code.function not in functions:
        raise unknown(f"function in {code.file}:", code.function, functions)
    return functions[code.function]


def is_compiled(function: object) -> bool:
    return hasattr(function, "py_func")


def _first_line(function: Any) -> int:
    return int(getattr(getattr(inspect.unwrap(function), "__code__", None), "co_firstlineno", 1))


def check_arguments(code: Code, parameters: Mapping[str, Value]) -> inspect.BoundArguments:
    function = load_function(code)
    signature = inspect.signature(getattr(function, "py_func", function))
    accepted = list(signature.parameters.values())[2:]
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted):
        for name in parameters.keys() - {parameter.name for parameter in accepted}:
            raise unknown(f"parameter of {code.function}", name, [parameter.name for parameter in accepted])
    try:
        return signature.bind(None, None, **parameters)
    except TypeError as error:
        raise InputError(
            f"{place_in(code, _first_line(function))}\n  It must take (view, rng), then its parameters: {error}."
        ) from None


class PythonGuest:
    """Answers the round loop's questions through a C callback."""

    def __init__(self, game: Game, rules: RuleSet, code: Code, parameters: Mapping[str, Value]) -> None:
        self._game, self._rules, self._code, self._parameters = game, MappingProxyType(dict(rules)), code, parameters
        self._function = load_function(code)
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
            answer = self._function(self._viewer.view(), self._rng, **self._parameters)
            if isinstance(answer, str) and answer in self._viewer.codes:
                return self._viewer.codes[answer]
            self._complaint = _illegal(self._code, self._function, quoted(answer))
        except BaseException as error:  # ctypes would print it and carry on.
            self._complaint = f"raised {_blame(self._code, error, _first_line(self._function))}"
        return 0

    def complaint(self, error: Exception | None) -> str:
        return self._complaint


def _illegal(code: Code, function: Any, answer: str) -> str:
    place = place_in(code, _first_line(function))
    return f"returned an illegal move, {answer}; it must return one of view.moves\n  at {place}"


class CompiledGuest:
    def __init__(self, game: Game, rules: RuleSet, code: Code, parameters: Mapping[str, Value]) -> None:
        bound = check_arguments(code, parameters)
        bound.apply_defaults()
        self._game, self._code, self._function, self._arguments = game, code, load_function(code), bound.args[2:]
        self.choose = _adapter(game, code, self._arguments)

    def sit(self, chair: Chair, view: Any) -> None:
        self._chair, self._view = chair, view

    def complaint(self, error: Exception | None) -> str:
        if error is None:
            return _illegal(self._code, self._function, str(self._chair.parameters.words[0]))
        # A compiled exception has no line number. The same position in plain Python nearly always finds it.
        moves = Moves.new()
        try:
            self._function.py_func(self._game.machine.look(self._view, moves), self._chair.dice, *self._arguments)
        except Exception as again:
            error = again if type(again) is type(error) else error
        return f"raised {_blame(self._code, error, _first_line(self._function))}"


@cache
def _adapter(game: Game, code: Code, arguments: tuple[object, ...]) -> Callable[[Any, Parameters, Stream], int]:
    from numba.core.errors import NumbaError

    from manpan.kernel.intrinsics import local
    from manpan.kernel.jit import compiled_for_user, fixed

    function, legal, see = load_function(code), game.machine.engine.legal, game.machine.engine.see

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
        return fixed(choose, *game.machine.strategy_arguments)
    except NumbaError as error:
        reason = str(error).split("During:")[0].strip()
        raise StrategyError(
            f"{place_in(code, _first_line(function))}\n  It cannot be compiled, or does not return a move. {reason}"
        ) from None
