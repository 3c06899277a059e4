"""Every use that manpan makes of numba's private API. Without this module, `jit` gives the same rows, more slowly."""

import contextlib
import copy
import operator
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType

import llvmlite.binding as llvm
import numba
from numba import types
from numba.core import event, ir, typed_passes, untyped_passes
from numba.core.base import BaseContext
from numba.core.caching import IndexDataCacheFile, NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.dispatcher import Dispatcher
from numba.core.lowering import Lower

from manpan.base.interpreter import with_room
from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.kernel.cache import cache_folder, compiling_alone
from manpan.kernel.fingerprint import fingerprint

_COMPARISONS = (operator.eq, operator.ne, operator.is_, operator.is_not, operator.contains)


def lean(function: FunctionType, entry: bool, allocates: bool, vectorised: bool, **options: object) -> Dispatcher:
    """Like `numba.njit`, but with our own cache, and without any wrappers or reference counting that are not needed."""
    dispatcher = numba.njit(
        function,
        no_cpython_wrapper=not entry,
        no_cfunc_wrapper=not entry,
        _nrt=allocates,
        pipeline_class=_compiler(_Vectorised if vectorised else _Plain if entry else _Unbuilt),
        **options,
    )
    if entry:
        dispatcher._cache = _Cache(function, quick=not allocates)
        dispatcher.compile = partial(dispatcher._cache.compile_once, dispatcher.compile)
        # Compiling registers new types, and a thread that looks a type up meanwhile would fail.
        dispatcher.typeof_pyval = global_compiler_lock(dispatcher.typeof_pyval)
    # Left alone, numba compiles a callee again for every integer constant that it is called with.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: resolve(tuple(map(_widened, args)), kws)
    return dispatcher


class _Unbuilt(JITCodeLibrary):  # type: ignore[misc]
    """The code library of a function that only compiled code calls.

    The function is linked into each entry, and is optimised there. By default numba would also optimise it alone and
    generate machine code that nothing runs, which takes a third of all compile time.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        """As numba does, but without setting up the passes for each function that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in (each for each in module.functions if not each.is_declaration):
            passes, builder = self._codegen._function_pass_manager()
            passes.run(function, builder)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> object:
        """Without machine code, there is no variable in which to put the function's environment."""
        codegen = copy.copy(self._codegen)
        codegen.set_env = lambda name, env: None
        return codegen


class _Plain(JITCodeLibrary):  # type: ignore[misc]
    """The code library of an entry.

    Run-time loop unrolling is turned off. A game's loops run only two or three times, so unrolling them just spills
    registers.
    """

    vectorises = False

    def _optimize_final_module(self) -> None:
        """Skip numba's first set of passes, which serves to prune reference counts. Those are rare here."""
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=self.vectorises)
        llvm.set_option("manpan", "--unroll-runtime=false")
        try:
            passes.run(self._final_module, builder)
        finally:  # The option applies to the whole process, including a user's own numba code.
            llvm.set_option("manpan", "--unroll-runtime=true")

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout


class _Vectorised(_Plain):
    vectorises = True


@cache
def _compiler(kind: type[JITCodeLibrary]) -> type[Compiler]:
    class Into(Compiler):  # type: ignore[misc]
        def __init__(self, typing: object, target: BaseContext, library: object, *more: object) -> None:
            made = kind(target.codegen(), "manpan")
            made.enable_object_caching()
            super().__init__(typing, target, made, *more)

        def define_pipelines(self) -> list[PassManager]:
            (usual,), needless = super().define_pipelines(), _needless_passes(self.state.func_id.code)
            passes = PassManager(usual.pipeline_name)
            for each, description in usual.passes:
                if each not in needless:
                    passes.add_pass(_Lowering if each is typed_passes.NativeLowering else each, description)
            passes.finalize()
            return [passes]

    return Into


def _needless_passes(code: CodeType) -> set[type]:
    """numba's passes that have nothing to do in this function, but would each analyse all of it to find that out.

    They serve `with` blocks, `inline="always"`, expressions of whole arrays and closures.
    """
    needless = {untyped_passes.WithLifting, untyped_passes.InlineInlinables, typed_passes.NopythonRewrites}
    if not any(isinstance(each, CodeType) for each in code.co_consts):
        needless.add(untyped_passes.InlineClosureLikes)
    return needless


class _Lower(Lower):  # type: ignore[misc]
    def lower_binop(self, kind: types.Type, step: ir.Expr, function: object) -> object:
        """numba first looks, three times over, for a version that takes a constant operand. Only `**` has one."""
        if function in (operator.pow, operator.ipow):
            return super().lower_binop(kind, step, function)
        context, typed = self.context, self.fndesc.calltypes[step]
        operands = [self._cast_var(each, wanted) for each, wanted in zip((step.lhs, step.rhs), typed.args, strict=True)]
        function = context.typing_context.resolve_value_type(function)
        code = context.get_function(function, function.get_call_type(context.typing_context, typed.args, {}))
        return context.cast(self.builder, code(self.builder, operands), typed.return_type, kind)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name, lowering_class = "manpan_lowering", _Lower


_resolve_call = types.BaseFunction.get_call_type


@cache
def _resolve_arithmetic(function: types.BaseFunction, context: object, operands: tuple[types.Type, ...]) -> object:
    return _resolve_call(function, context, operands, {})


def _call_type(function: types.BaseFunction, context: object, args: Sequence[types.Type], kws: object) -> object:
    is_operator = getattr(function.typing_key, "__module__", None) == "_operator"
    if is_operator and not kws and all(isinstance(each, types.Number | types.Boolean) for each in args):
        return _resolve_arithmetic(function, context, tuple(args))
    return _resolve_call(function, context, args, kws)


# numba works out the same two things again and again: the type of each sum or comparison, by trying all of NumPy's
# rules first, and the description of each record, for a log of its passes. Remembering them changes no result.
types.BaseFunction.get_call_type = _call_type
types.Record.__repr__ = cache(types.Record.__repr__)


@dataclass
class _Cache(NullCache):  # type: ignore[misc]
    """Caches an entry's machine code under its fingerprint, whatever the path and the date of its source file.

    A cache only saves time, so damaged code is compiled again, and code that cannot be written is not cached.
    """

    function: FunctionType
    quick: bool

    @cached_property
    def _folder(self) -> Path | None:
        """The cache folder. It is chosen on first use, when everything that the function refers to has been defined."""
        return cache_folder(fingerprint(self.function))

    @property
    def _files(self) -> IndexDataCacheFile:
        return IndexDataCacheFile(str(self._folder), "code", source_stamp=None)

    @property
    def is_awaited(self) -> bool:
        """Whether there is a folder for the code, and no code in it yet."""
        return self._folder is not None and not any(self._folder.glob("*.nbc"))

    def compile_once(self, compile_or_load: Callable[[object], object], signature: object) -> object:
        """If another process is compiling this function, wait for it and load its work."""
        if not (self._folder and self.is_awaited):
            return with_room(compile_or_load, signature)
        # Take numba's lock first, because that is the order when this function is compiled as another's callee.
        with global_compiler_lock, compiling_alone(self._folder):
            return with_room(compile_or_load, signature)

    def load_overload(self, signature: object, context: BaseContext) -> object:
        if not self._folder:
            return None
        if not self.quick:  # This loads every typing rule, and SciPy, which takes half a second.
            context.refresh()
        try:
            stored = self._files.load(signature)
            return stored and CompileResult._rebuild(context, *stored)
        except Exception:  # Unpickling a damaged file can raise anything.
            with contextlib.suppress(OSError):
                self._files.flush()
            return None

    def save_overload(self, signature: object, result: CompileResult) -> None:
        # Dynamic globals are addresses that are valid only in this process.
        if self._folder and not result.library.has_dynamic_globals:
            with contextlib.suppress(Exception):
                self._files.save(signature, result._reduce())


def is_awaited(function: Dispatcher) -> bool:
    return not function.overloads and function._cache.is_awaited


def entry_point(function: Dispatcher, arguments: tuple[types.Type, ...]) -> object:
    """The compiled code that a call reaches after numba has matched the arguments' types."""
    done = function.overloads.get(arguments)
    return done.entry_point if done else function.compile(arguments)


def text_compared_with_numbers(function: Dispatcher, exempt: Container[str] = ()) -> Iterator[tuple[str, int]]:
    """Yield each file and line at which a compiled function, or one of its callees, compares text with an integer.

    numba accepts such a comparison, and always finds the two unequal. The variables named in `exempt` are not reported,
    because they may hold either text or a number.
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


def _element(kind: types.Type) -> types.Type:
    kind = types.unliteral(kind[0] if isinstance(kind, types.BaseTuple) and len(kind) else kind)
    return kind.dtype if isinstance(kind, types.List | types.Array | types.Set) else kind


def _widened(kind: types.Type) -> types.Type:
    return types.int64 if isinstance(kind, types.Integer | types.IntEnumMember) else types.unliteral(kind)


@cache
def _announce() -> None:
    notice(
        Text(
            "Compiling the parts of the engine not used before. This takes up to half a minute, once.",
            "엔진에서 처음 쓰는 부분을 컴파일합니다. 길면 30초쯤 걸리고, 다음 실행부터는 다시 씁니다.",
        )
    )


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, started: event.Event) -> None:
        # This may be anyone's function, and one that was made by `exec` has no module.
        function = started.data["dispatcher"].py_func
        if str(function.__module__).startswith("manpan.games") and function.__closure__ is None:
            _announce()

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
