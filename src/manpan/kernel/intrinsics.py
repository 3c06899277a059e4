"""Compiled operations that numba does not offer. All of them work in compiled code only."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types
from numba.extending import intrinsic, typeof_impl

from manpan.kernel.record import Ints, Record, RecordClass

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound=Record)

_I64 = ir.IntType(64)
_READ_ONLY = types.Array(types.int64, 1, "C", readonly=True)

typeof_impl.register(RecordClass)(lambda record, _: types.DType(from_dtype(record.dtype)))


def _lowered(definition: Callable[..., Any]) -> Callable[[F], F]:
    """Replace a typed, documented declaration with the intrinsic that `definition` builds."""

    def replace(declaration: F) -> F:
        return cast(F, intrinsic(definition))

    return replace


def _on_bits(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def definition(_: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, signature, args: operation(builder, args[0])

    return definition


@_lowered(_on_bits(lambda builder, bits: builder.ctpop(bits)))
def count(bits: int) -> int:
    """How many bits are set."""
    raise NotImplementedError


@_lowered(_on_bits(partial(ir.IRBuilder.cttz, flag=cgutils.false_bit)))
def first(bits: int) -> int:
    """The place of the lowest set bit, or 64 if there is none."""
    raise NotImplementedError


@_lowered(_on_bits(partial(ir.IRBuilder.ctlz, flag=cgutils.false_bit)))
def leading_zeros(bits: int) -> int:
    raise NotImplementedError


def _local(_: Any, kind: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(ir.ArrayType(_I64, kind.dtype.size // 8 + 1))
        return builder.bitcast(memory, context.get_value_type(kind.dtype))

    return kind.dtype(kind), generate


@_lowered(_local)
def local(kind: type[R]) -> R:
    """An uninitialised record on the stack. It must not outlive the function that asked for it."""
    raise NotImplementedError


def _recast(_: Any, record: Any, kind: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(kind.dtype))

    return (kind.dtype(record, kind), generate) if kind.dtype.size <= record.size else None


@_lowered(_recast)
def recast(record: Record, kind: type[R]) -> R:
    """The same memory, read as a record of another kind that is no larger."""
    raise NotImplementedError


def _clear(_: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, args[0], _I64(record.size), 0)

    return types.void(record), generate


@_lowered(_clear)
def clear(record: Record) -> None:
    """Set every field to zero."""
    raise NotImplementedError


def _copy(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, args[0], args[1], _I64(source.size), 1)

    return (types.void(target, source), generate) if target == source else None


@_lowered(_copy)
def copy(target: R, source: R) -> None:
    """Overwrite one record with another."""
    raise NotImplementedError


def _read_only(_: Any, values: Any, length: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(values)(context, builder, args[0]).data
        result = context.make_array(_READ_ONLY)(context, builder)
        context.populate_array(result, data=data, shape=[args[1]], strides=[_I64(8)], itemsize=8, meminfo=None)
        return result._getvalue()

    return (_READ_ONLY(values, types.int64), generate) if values.dtype == types.int64 else None


@_lowered(_read_only)
def read_only(values: Ints, length: int) -> Ints:
    """The start of a record's array, in a form that cannot be written to."""
    raise NotImplementedError


def _call(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.call(builder.inttoptr(args[0], ir.FunctionType(_I64, []).as_pointer()), [])

    return types.int64(types.int64), generate


@_lowered(_call)
def call(address: int) -> int:
    """Call the C function `int64_t f(void)` at an address."""
    raise NotImplementedError
