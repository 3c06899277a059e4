"""The one way in which manpan compiles code."""

import importlib
import os
import threading
import warnings
from collections.abc import Callable, Container, Iterable
from functools import partial
from typing import Any, TypeVar, cast, overload

import numba
import numpy as np
from numba import types

from manpan.base.errors import InputError
from manpan.base.text import Text

if numba.config.DISABLE_JIT:  # The engine's intrinsics exist only as machine code.
    raise InputError(
        Text(
            "NUMBA_DISABLE_JIT is set, and manpan's engine runs only when it is compiled. Unset it, or set it to 0.",
            "NUMBA_DISABLE_JIT 환경 변수가 켜져 있는데, manpan의 엔진은 컴파일해야만 돌아갑니다. 이 변수를 지우거나 "
            "0으로 바꾸세요.",
        )
    )

try:
    internals = (
        importlib.import_module("manpan.kernel.numba_internals")
        if os.environ.get("MANPAN_NUMBA_INTERNALS") != "0"
        else None
    )
except (ImportError, AttributeError):  # A numba whose insides have moved.
    internals = None

F = TypeVar("F", bound=Callable[..., object])

R = TypeVar("R")

# Strategies reach the round loop as first-class functions, which numba still labels experimental.
warnings.filterwarnings("ignore", "First-class function type")

_FIXING = threading.RLock()


@overload
def compiled(function: F) -> F: ...
@overload
def compiled(
    *, entry: bool = False, inline: bool = False, allocates: bool = False, vectorised: bool = False
) -> Callable[[F], F]: ...
def compiled(
    function: object = None,
    *,
    entry: bool = False,
    inline: bool = False,
    allocates: bool = False,
    vectorised: bool = False,
) -> object:
    """Compile a function on first use. It releases the GIL, and counts no references unless it `allocates`.

    An `entry` is called from Python or handed to the round loop, and is cached on disk. Anything else can only be
    called from compiled code. A function that serves several games' records must be `inline`: two caches could
    otherwise hold different bodies under one symbol. Only a function with long loops is worth having `vectorised`.
    """
    if function is None:
        return partial(compiled, entry=entry, inline=inline, allocates=allocates, vectorised=vectorised)
    njit = partial(internals.lean, entry=entry, allocates=allocates, vectorised=vectorised) if internals else numba.njit
    return njit(function, nogil=True, error_model="numpy", forceinline=inline)


def uncompiled(function: F) -> F:
    """The same loop in Python, for arrays of integers too large for 64 bits."""
    return cast(F, cast(Any, function).py_func)


def compiled_for_user(function: F) -> F:
    """Compile a user's function. It may allocate, and an index out of range raises instead of crashing."""
    return cast(F, numba.njit(function, nogil=True, boundscheck=True, forceinline=True))


def text_compared_with_numbers(function: object, exempt: Container[str]) -> Iterable[tuple[str, int]]:
    return internals.text_compared_with_numbers(function, exempt) if internals else ()


def fixed(function: F, *arguments: types.Type) -> F:
    """Compile or load `function` for these argument types alone."""
    dispatcher = cast(Any, function)
    with _FIXING:
        if not dispatcher.signatures:
            dispatcher.compile(arguments)
            dispatcher.disable_compile()
    return function


def unchecked(function: Callable[..., R], *arguments: types.Type) -> Callable[..., R]:
    """A function for these argument types that trusts its caller. A record's layout takes 15 µs to compare.

    It takes a record as any object whose `data` is a buffer of its bytes, such as a NumPy array.
    """
    if internals:
        return cast(Callable[..., R], internals.entry_point(function, arguments))

    def typed(given: Any, kind: types.Type) -> object:
        return np.frombuffer(given.data, kind.dtype, 1)[0] if isinstance(kind, types.Record) else given

    return lambda *given: function(*map(typed, given, arguments))
