"""The decorators through which manpan compiles all its code."""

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
except (ImportError, AttributeError):  # This version of numba has changed its private API.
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
    """Compile a function on first use. The compiled function releases the GIL.

    An `entry` is a function that is called from Python or handed to the round loop, and its code is cached on disk. Any
    other function can only be called from compiled code.

    A function that serves several games' records must be `inline`, because two caches could otherwise hold different
    bodies under one symbol.

    Reference counting is left out unless the function `allocates`. Only a function with long loops gains from being
    `vectorised`.
    """
    if function is None:
        return partial(compiled, entry=entry, inline=inline, allocates=allocates, vectorised=vectorised)
    njit = partial(internals.lean, entry=entry, allocates=allocates, vectorised=vectorised) if internals else numba.njit
    return njit(function, nogil=True, error_model="numpy", forceinline=inline)


def uncompiled(function: F) -> F:
    """The plain Python version of a compiled function, for arrays of integers that are too large for 64 bits."""
    return cast(F, cast(Any, function).py_func)


def compiled_for_user(function: F) -> F:
    """Compile a user's function. It may allocate, and an index out of range raises instead of crashing."""
    return cast(F, numba.njit(function, nogil=True, boundscheck=True, forceinline=True))


def text_compared_with_numbers(function: object, exempt: Container[str]) -> Iterable[tuple[str, int]]:
    return internals.text_compared_with_numbers(function, exempt) if internals else ()


def is_awaited(entry: object) -> bool:
    """Whether this entry has yet to be compiled, and the cache can pass it from one process to another."""
    return bool(internals and internals.is_awaited(entry))


def fixed(function: F, *arguments: types.Type) -> F:
    """Compile or load `function` for these argument types alone."""
    dispatcher = cast(Any, function)
    with _FIXING:
        if not dispatcher.signatures:
            dispatcher.compile(arguments)
            dispatcher.disable_compile()
    return function


def unchecked(function: Callable[..., R], *arguments: types.Type) -> Callable[..., R]:
    """Compile `function` for these argument types, and return a version that does not check its arguments.

    The check is worth skipping, because numba takes 15 µs to compare a record's layout. A record may be passed as any
    object whose `data` is a buffer of the record's bytes, such as a NumPy array.
    """
    if internals:
        return cast(Callable[..., R], internals.entry_point(function, arguments))

    def typed(given: Any, kind: types.Type) -> object:
        return np.frombuffer(given.data, kind.dtype, 1)[0] if isinstance(kind, types.Record) else given

    return lambda *given: function(*map(typed, given, arguments))
