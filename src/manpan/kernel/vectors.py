"""SIMD vectors: whole arrays as single values, which the processor works on in parallel. For compiled code only.

numba's own loops go through memory at every step, whereas these vectors stay in registers. They are plain LLVM, so
every processor gives the same integers.

Sums of 16-bit integers saturate at the ends of their range. If they wrapped around, a unit of the neural net that is
far below 0 would come out at its highest value, and training would diverge.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from manpan.kernel.intrinsics import lowered
from manpan.kernel.record import Floats, Ints

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class Vector(Protocol):
    """The right operand is either a vector of the same kind, or a single number that applies to every element."""

    def __add__(self, other: Self | float) -> Self: ...
    def __sub__(self, other: Self | float) -> Self: ...
    def __mul__(self, other: Self | float) -> Self: ...
    def __truediv__(self, other: Self | float) -> Self: ...
    def __rshift__(self, other: int) -> Self: ...


class _Kind(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: types.Number, length: int) -> None:
        self.dtype, self.length, self.real = dtype, length, dtype == types.float32
        super().__init__(f"Vector{length}{dtype}")

    @property
    def llvm(self) -> ir.VectorType:
        return ir.VectorType(ir.FloatType() if self.real else ir.IntType(self.dtype.bitwidth), self.length)


@register_model(_Kind)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: object, kind: _Kind) -> None:
        super().__init__(manager, kind, kind.llvm)


def _built(signature: object, build: Callable[..., ir.Value | None]) -> object:
    """Make an intrinsic's definition from `build`, a function that takes the IR builder and the arguments."""
    return signature, lambda context, builder, signature, args: build(builder, *args)


def _pick(builder: ir.IRBuilder, values: ir.Value, places: Sequence[int]) -> ir.Value:
    return builder.shuffle_vector(values, values, ir.Constant(ir.VectorType(_I32, len(places)), list(places)))


def _repeat(builder: ir.IRBuilder, number: ir.Value, length: int) -> ir.Value:
    alone = builder.insert_element(ir.Constant(ir.VectorType(number.type, 1), ir.Undefined), number, _I32(0))
    return _pick(builder, alone, [0] * length)


def _all(kind: _Kind, number: float) -> ir.Value:
    return ir.Constant(kind.llvm, [number] * kind.length)


def _above(builder: ir.IRBuilder, kind: _Kind, one: ir.Value, other: ir.Value) -> ir.Value:
    return (builder.fcmp_ordered if kind.real else builder.icmp_signed)(">", one, other)


def _call(builder: ir.IRBuilder, name: str, *values: ir.Value) -> ir.Value:
    kind = values[0].type
    name += f".v{kind.count}{kind.element.intrinsic_name}"
    return builder.call(
        builder.module.declare_intrinsic(name, fnty=ir.FunctionType(kind, [kind] * len(values))), values
    )


# Memory


def _address(context: Any, builder: ir.IRBuilder, table: types.NestedArray, args: Sequence[ir.Value]) -> ir.Value:
    start = context.make_array(table)(context, builder, args[0]).data
    start = builder.gep(start, [builder.mul(args[1], _I64(table.shape[-1]))])
    return builder.bitcast(start, _Kind(table.dtype, table.shape[-1]).llvm.as_pointer())


def _load(_: object, table: types.NestedArray, row: types.Type) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        return builder.load(_address(context, builder, table, args), align=1)

    return _Kind(table.dtype, table.shape[-1])(table, types.int64), generate


@lowered(_load)
def load(table: Ints | Floats, row: int) -> Vector:
    """Load a row of a record's table as a vector. A flat array counts as a table of one row."""
    raise NotImplementedError


def _store(_: object, table: types.NestedArray, row: types.Type, values: _Kind) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> None:
        builder.store(args[2], _address(context, builder, table, args), align=1)

    return (types.void(table, types.int64, values), generate) if values == _Kind(table.dtype, table.shape[-1]) else None


@lowered(_store)
def store(table: Ints | Floats, row: int, values: Vector) -> None:
    raise NotImplementedError


# Arithmetic


def _operator(function: Callable[..., object], on_integers: str, on_reals: str) -> None:
    def definition(_: object, one: _Kind, other: types.Type) -> object:
        def build(builder: ir.IRBuilder, left: ir.Value, right: ir.Value) -> ir.Value:
            right = right if other == one else _repeat(builder, right, one.length)
            if one.dtype == types.int16 and on_integers in ("add", "sub"):
                return _call(builder, f"llvm.s{on_integers}.sat", left, right)
            return getattr(builder, on_reals if one.real else on_integers)(left, right)

        return _built(one(one, one if other == one else one.dtype), build)

    operation = intrinsic(definition)
    overload(function, jit_options={"forceinline": True})(
        lambda one, other: (lambda one, other: operation(one, other)) if isinstance(one, _Kind) else None
    )


_operator(operator.add, "add", "fadd")
_operator(operator.sub, "sub", "fsub")
_operator(operator.mul, "mul", "fmul")
_operator(operator.truediv, "sdiv", "fdiv")
_operator(operator.rshift, "ashr", "")


def _where_positive(_: object, test: _Kind, kind: _Kind) -> object:
    def build(builder: ir.IRBuilder, tested: ir.Value, values: ir.Value) -> ir.Value:
        return builder.select(_above(builder, test, tested, _all(test, 0)), values, _all(kind, 0))

    return _built(kind(test, kind), build)


@lowered(_where_positive)
def where_positive(test: Vector, values: Vector) -> Vector:
    """`values`, with 0 wherever `test` is not above 0."""
    raise NotImplementedError


@lowered(lambda _, kind: _built(kind(kind), lambda builder, values: _call(builder, "llvm.sqrt", values)))
def roots(values: Vector) -> Vector:
    raise NotImplementedError


def _total(_: object, kind: _Kind) -> object:
    def build(builder: ir.IRBuilder, values: ir.Value) -> ir.Value:
        while (half := values.type.count // 2) > 0:
            add = builder.fadd if kind.real else builder.add
            values = add(_pick(builder, values, range(half)), _pick(builder, values, range(half, 2 * half)))
        return builder.extract_element(values, _I32(0))

    return _built(kind.dtype(kind), build)


@lowered(_total)
def total(values: Vector) -> Any:
    raise NotImplementedError


def _pair_products(_: object, kind: _Kind, other: types.Type) -> object:
    def build(builder: ir.IRBuilder, values: ir.Value, factors: ir.Value) -> ir.Value:
        factors = factors if other == kind else builder.bitcast(_repeat(builder, factors, kind.length // 2), kind.llvm)
        wide = ir.VectorType(_I32, kind.length)
        each = builder.mul(builder.sext(values, wide), builder.sext(factors, wide))
        return builder.add(*(_pick(builder, each, range(start, kind.length, 2)) for start in (0, 1)))

    return _built(_Kind(types.int32, kind.length // 2)(kind, kind if other == kind else types.int32), build)


@lowered(_pair_products)
def pair_products(values: Vector, factors: Vector | int) -> Vector:
    """Multiply two vectors of 16-bit values, and add each two neighbouring products. On x86 this is one instruction.

    `factors` may also be one pair of 16-bit values, packed in an integer, which then applies to every pair of `values`.
    """
    raise NotImplementedError


def _differences(_: object, kind: _Kind, other: _Kind) -> object:
    def build(builder: ir.IRBuilder, left: ir.Value, right: ir.Value) -> ir.Value:
        return builder.bitcast(builder.icmp_signed("!=", left, right), _I64)

    return _built(types.int64(kind, kind), build)


@lowered(_differences)
def differences(one: Vector, other: Vector) -> int:
    """The indices at which two vectors of 64 elements differ, as a set of bits."""
    raise NotImplementedError


# Conversions


def _as_reals(_: object, kind: _Kind) -> object:
    reals = _Kind(types.float32, kind.length)
    return _built(reals(kind), lambda builder, values: builder.sitofp(values, reals.llvm))


@lowered(_as_reals)
def as_reals(values: Vector) -> Vector:
    raise NotImplementedError


def _rounded(_: object, kind: _Kind) -> object:
    short = _Kind(types.int16, kind.length)

    def build(builder: ir.IRBuilder, values: ir.Value) -> ir.Value:
        high, low = _all(kind, 32767.0), _all(kind, -32767.0)
        values = builder.select(_above(builder, kind, high, values), values, high)
        values = builder.select(_above(builder, kind, values, low), values, low)
        return builder.fptosi(_call(builder, "llvm.rint", values), short.llvm)

    return _built(short(kind), build)


@lowered(_rounded)
def rounded(values: Vector) -> Vector:
    """Round to the nearest 16-bit integers, clipped to ±32767."""
    raise NotImplementedError
