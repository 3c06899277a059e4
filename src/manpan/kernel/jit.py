"""The one way in which manpan compiles code."""

import contextlib
import importlib.util
import operator
import sys
import warnings
from collections.abc import Callable, Container, Iterator
from functools import cache, partial
from types import ModuleType
from typing import Any, TypeVar, cast, overload

import numba
from numba.core import event, types
from numba.core.errors import NumbaExperimentalFeatureWarning

from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.kernel.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_COMPARISONS = (operator.eq, operator.ne, operator.is_, operator.is_not, operator.contains)
R = TypeVar("R")

# Strategies reach the round loop as first-class functions, which numba still labels experimental.
warnings.filterwarnings("ignore", "First-class function type", NumbaExperimentalFeatureWarning)


@overload
def compiled(function: F) -> F: ...
@overload
def compiled(*, entry: bool = False, inline: bool = False, allocates: bool = False) -> Callable[[F], F]: ...
def compiled(function: Any = None, *, entry: bool = False, inline: bool = False, allocates: bool = False) -> Any:
    """Compile a function on first use. It releases the GIL, and counts no references unless it `allocates`.

    An `entry` is called from Python or handed to the round loop, and is cached on disk. Anything else can only be
    called from compiled code. A function that serves several games' records must be `inline`: two caches could
    otherwise hold different bodies under one symbol.
    """
    if function is None:
        return partial(compiled, entry=entry, inline=inline, allocates=allocates)
    folder = cache_folder() if entry else None
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder and folder / function.__module__)
    try:
        dispatcher = numba.njit(
            function,
            cache=folder is not None,
            nogil=True,
            error_model="numpy",
            forceinline=inline,
            no_cpython_wrapper=not entry,
            no_cfunc_wrapper=not entry,
            _nrt=allocates,
        )
    finally:
        numba.config.CACHE_DIR = theirs
    if folder:
        _harden(dispatcher._cache, quick=not allocates)
    # Left alone, numba compiles a callee again for every integer constant that it is called with.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: resolve(tuple(map(_widened, args)), kws)
    return dispatcher


def _harden(stored: Any, quick: bool) -> None:
    """A cache only saves time, so a damaged entry is compiled again, and one that cannot be written is left out."""
    # Before reading its cache numba loads every typing rule, and SciPy: half a second that only compiling needs.
    load, save = stored._load_overload if quick else stored.load_overload, stored.save_overload

    def load_if_sound(*arguments: object) -> object:
        try:
            return load(*arguments)
        except Exception:  # Unpickling a damaged file can raise anything.
            with contextlib.suppress(OSError):
                stored.flush()
            return None

    def save_if_possible(*arguments: object) -> None:
        with contextlib.suppress(Exception):
            save(*arguments)

    stored.load_overload, stored.save_overload = load_if_sound, save_if_possible


def compiled_for_user(function: F) -> F:
    """Compile a user's function. It may allocate, and an index out of range raises instead of crashing."""
    return cast(F, numba.njit(function, nogil=True, boundscheck=True, forceinline=True))


def text_compared_with_numbers(function: Any, exempt: Container[str] = ()) -> Iterator[tuple[str, int]]:
    """Each file and line where a compiled function or its callees do so. numba takes it, and finds them unequal.

    The variables named in `exempt` may be either.
    """
    for typed in (result.type_annotation for result in function.overloads.values()):
        for step, signature in getattr(typed, "calltypes", {}).items():
            if signature and getattr(step, "op", "") == "binop" and step.fn in _COMPARISONS:
                kinds = {
                    name.name: _element(kind) for name, kind in zip((step.lhs, step.rhs), signature.args, strict=True)
                }
                numbers = [
                    name for name, kind in kinds.items() if isinstance(kind, types.Integer) and name not in exempt
                ]
                if numbers and types.unicode_type in kinds.values():
                    yield step.loc.filename, step.loc.line
        callees = {kind.dispatcher for kind in getattr(typed, "typemap", {}).values() if type(kind) is types.Dispatcher}
        for callee in callees - {function}:
            yield from text_compared_with_numbers(callee)


def _element(kind: Any) -> Any:
    kind = types.unliteral(kind[0] if isinstance(kind, types.BaseTuple) and len(kind) else kind)
    return kind.dtype if isinstance(kind, types.List | types.Array | types.Set) else kind


def _widened(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer | types.IntEnumMember) else types.unliteral(kind)


def specialise(template: str, package: str, **names: object) -> ModuleType:
    """Load the module `template` again inside `package`, with `names` among its globals.

    This is how compiled code is written once for all games: calls through those names are resolved when
    compiling, so they cost nothing, and each game's copy has a cache of its own.
    """
    source = importlib.util.find_spec(template)
    assert source and source.origin
    spec = importlib.util.spec_from_file_location(f"{package}._{template.rpartition('.')[2]}", source.origin)
    assert spec and spec.loader
    module: ModuleType = importlib.util.module_from_spec(spec)
    vars(module).update(names)
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    return module


def fixed(function: F, *arguments: Any) -> F:
    """Compile or load `function` for these argument types alone."""
    dispatcher = cast(Any, function)
    with numba.core.compiler_lock.global_compiler_lock:
        if not dispatcher.signatures:
            dispatcher.compile(arguments)
            dispatcher.disable_compile()
    return function


def unchecked(function: Callable[..., R], *arguments: types.Type) -> Callable[..., R]:
    """A function for these argument types that trusts its caller. A record's layout takes 15 µs to compare."""
    return cast(Callable[..., R], cast(Any, function).compile(arguments))


@cache
def _announce() -> None:
    notice(
        Text(
            "Compiling the parts of the engine not used before. This takes up to half a minute, once.",
            "엔진에서 처음 쓰는 부분을 컴파일합니다. 길면 30초쯤 걸리고, 다음 실행부터는 다시 씁니다.",
        )
    )


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if dispatcher.py_func.__module__.startswith("manpan.games") and dispatcher.py_func.__closure__ is None:
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
