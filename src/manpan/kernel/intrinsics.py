"""Compiled operations that numba does not offer. All of them work in compiled code only."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import from_dtype, types
from numba.extending import intrinsic, typeof_impl

from manpan.kernel.record import Function, Ints, N, Record, RecordClass

F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")
R = TypeVar("R", bound=Record)

_I64, _BYTE, _FALSE = ir.IntType(64), ir.IntType(8), ir.IntType(1)(0)
_READ_ONLY = types.Array(types.int64, 1, "C", readonly=True)

typeof_impl.register(RecordClass)(lambda record, _: types.DType(from_dtype(record.dtype)))


def lowered(definition: Callable[..., object]) -> Callable[[F], F]:
    """Replace a typed, documented declaration with the intrinsic that `definition` builds."""

    def replace(declaration: F) -> F:
        return cast(F, intrinsic(definition))

    return replace


def _on_bits(operation: Callable[[ir.IRBuilder, ir.Value], ir.Value]) -> Callable[..., object]:
    def definition(_: object, bits: types.Type) -> object:
        return types.int64(types.int64), lambda context, builder, signature, args: operation(builder, args[0])

    return definition


@lowered(_on_bits(lambda builder, bits: builder.ctpop(bits)))
def count(bits: int) -> int:
    """How many bits are set."""
    raise NotImplementedError


@lowered(_on_bits(partial(ir.IRBuilder.cttz, flag=_FALSE)))
def first(bits: int) -> int:
    """The index of the lowest set bit, or 64 if there is none."""
    raise NotImplementedError


@lowered(_on_bits(partial(ir.IRBuilder.ctlz, flag=_FALSE)))
def leading_zeros(bits: int) -> int:
    raise NotImplementedError


def _prefetch(builder: ir.IRBuilder, address: ir.Value) -> ir.Value:
    pointer, hints = builder.inttoptr(address, _BYTE.as_pointer()), [ir.IntType(32)(hint) for hint in (0, 3, 1)]
    kind = ir.FunctionType(ir.VoidType(), [each.type for each in (pointer, *hints)])
    builder.call(builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind), [pointer, *hints])
    return address


@lowered(_on_bits(_prefetch))
def prefetch(address: int) -> int:
    """Start to bring the memory at this address into the processor's cache. A wrong address does no harm."""
    raise NotImplementedError


def _either(_: object, flag: types.Type, one: types.Type, other: types.Type) -> object:
    def of_integers(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    def of_reals(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        # LLVM would use a branch to select a float. So select the bits as integers, and pass them through an empty
        # assembly instruction that hides them from the optimiser.
        bits = of_integers(context, builder, signature, [args[0], *(builder.bitcast(each, _I64) for each in args[1:])])
        return builder.bitcast(builder.asm(ir.FunctionType(_I64, [_I64]), "", "=r,0", [bits], False), ir.DoubleType())

    kind, generate = (types.float64, of_reals) if isinstance(one, types.Float) else (types.int64, of_integers)
    return kind(types.boolean, kind, kind), generate


@lowered(_either)
def either(flag: bool, one: N, other: N) -> N:
    """`one if flag else other`, without a branch. Use it for a flag that the processor cannot predict."""
    raise NotImplementedError


def _laid_out(_: object, values: types.UniTuple) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        with builder.goto_entry_block():
            memory = builder.alloca(args[0].type)
        builder.store(args[0], memory)
        return builder.bitcast(memory, context.get_value_type(types.CPointer(values.dtype)))

    return types.CPointer(values.dtype)(values), generate


@lowered(_laid_out)
def laid_out(values: tuple[T, ...]) -> Sequence[T]:
    """Copy a tuple to the stack, so that it can be indexed without a branch.

    numba would branch on the index to read from the tuple itself. As with `local`, the copy must not outlive the
    function that asked for it.
    """
    raise NotImplementedError


def _local(_: object, kind: types.Type) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        with builder.goto_entry_block():
            memory = builder.alloca(ir.ArrayType(_I64, kind.dtype.size // 8 + 1))
        return builder.bitcast(memory, context.get_value_type(kind.dtype))

    return kind.dtype(kind), generate


@lowered(_local)
def local(kind: type[R]) -> R:
    """An uninitialised record on the stack. It must not outlive the function that asked for it."""
    raise NotImplementedError


def _recast(_: object, record: types.Type, kind: types.Type) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        return builder.bitcast(args[0], context.get_value_type(kind.dtype))

    return (kind.dtype(record, kind), generate) if kind.dtype.size <= record.size else None


@lowered(_recast)
def recast(record: Record, kind: type[R]) -> R:
    """View a record's memory as a record of another class, which must be no larger."""
    raise NotImplementedError


def _at(_: object, address: types.Type, kind: types.Type) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        return builder.inttoptr(args[0], context.get_value_type(kind.dtype))

    return kind.dtype(types.int64, kind), generate


@lowered(_at)
def at(address: int, kind: type[R]) -> R:
    """The record that lies at an address."""
    raise NotImplementedError


def _keep_function(_: object, room: types.Type, function: types.Type) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> None:
        assert context.get_abi_sizeof(args[1].type) <= room.size
        builder.store(args[1], builder.bitcast(args[0], args[1].type.as_pointer()))

    return types.void(room, function), generate


@lowered(_keep_function)
def keep_function(room: Function, function: Callable[..., int]) -> None:
    """Store a first-class function in a record. Passing one from Python at every call would take 0.1 ms each time."""
    raise NotImplementedError


def _function_in(_: object, room: types.Type, arguments: types.BaseTuple) -> object:
    kind = types.FunctionType(types.int64(*arguments))

    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        return builder.load(builder.bitcast(args[0], context.get_value_type(kind).as_pointer()))

    return kind(room, arguments), generate


@lowered(_function_in)
def function_in(room: Function, arguments: tuple[object, ...]) -> Callable[..., int]:
    """The function that `keep_function` stored. It takes arguments of the same types as these."""
    raise NotImplementedError


def _on_memory(builder: ir.IRBuilder, name: str, target: ir.Value, source: ir.Value, size: ir.Value) -> None:
    ends = [end if end.type == _BYTE else builder.bitcast(end, _BYTE.as_pointer()) for end in (target, source)]
    pointers = [end.type for end in ends if end.type != _BYTE]
    builder.call(builder.module.declare_intrinsic(name, [*pointers, _I64]), [*ends, size, _FALSE])


def _clear(_: object, record: types.Type) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> None:
        _on_memory(builder, "llvm.memset", args[0], _BYTE(0), _I64(record.size))

    return types.void(record), generate


@lowered(_clear)
def clear(record: Record) -> None:
    """Set every field to zero."""
    raise NotImplementedError


def _copy(_: object, target: types.Type, source: types.Type) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> None:
        _on_memory(builder, "llvm.memcpy", args[0], args[1], _I64(source.size))

    return (types.void(target, source), generate) if target == source else None


@lowered(_copy)
def copy(target: R, source: R) -> None:
    """Overwrite one record with another."""
    raise NotImplementedError


def _read_only(_: object, values: types.Type) -> object:
    fits = values.dtype == types.int64 and values.layout == "C"
    return (_READ_ONLY(values), lambda context, builder, signature, args: args[0]) if fits else None


@lowered(_read_only)
def read_only(values: Ints) -> Ints:
    """A read-only view of part of a record's array."""
    raise NotImplementedError


def _call(_: object, address: types.Type) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        return builder.call(builder.inttoptr(args[0], ir.FunctionType(_I64, []).as_pointer()), [])

    return types.int64(types.int64), generate


@lowered(_call)
def call(address: int) -> int:
    """Call the C function `int64_t f(void)` at an address."""
    raise NotImplementedError


def _flatten(_: object, fields: types.Type, starts: types.Type, numbers: types.Type) -> object:
    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> None:
        memory = builder.bitcast(args[2], _I64.as_pointer())
        for place, kind in enumerate(fields):
            value, start = builder.extract_value(args[0], place), builder.extract_value(args[1], place)
            target = builder.gep(memory, [start])
            if isinstance(kind, types.Array):
                items = context.make_array(kind)(context, builder, value)
                room = builder.sub(builder.extract_value(args[1], place + 1), builder.add(start, _I64(1)))
                length = builder.select(builder.icmp_signed("<", items.nitems, room), items.nitems, room)
                builder.store(items.nitems, target)
                _on_memory(
                    builder, "llvm.memcpy", builder.gep(target, [_I64(1)]), items.data, builder.shl(length, _I64(3))
                )
            elif isinstance(kind, types.BaseTuple):
                builder.store(_I64(len(kind)), target)
                for index, each in enumerate(kind):
                    number = context.cast(builder, builder.extract_value(value, index), each, types.int64)
                    builder.store(number, builder.gep(target, [_I64(index + 1)]))
            else:
                builder.store(context.cast(builder, value, kind, types.int64), target)

    return types.void(fields, starts, numbers), generate


@lowered(_flatten)
def flatten(fields: tuple[object, ...], starts: tuple[int, ...], numbers: Record) -> None:
    """Write a tuple of fields into a record of int64s, each field at its offset in `starts`.

    A number takes one word. A sequence is written as its length and then its items. An array is cut short if it would
    run into the next field.
    """
    raise NotImplementedError


def _with_numbers(_: object, values: types.Type, record: types.Type) -> object:
    numeric = [types.unliteral(kind) in (types.int64, types.float64) for kind in values]
    result = types.Tuple([types.unliteral(kind) if read else kind for kind, read in zip(values, numeric, strict=True)])

    def generate(context: Any, builder: ir.IRBuilder, signature: object, args: Sequence[ir.Value]) -> ir.Value:
        items = []
        for place, kind in enumerate(result):
            number = builder.extract_value(args[0], place)
            if numeric[place] and 8 * place < record.size:
                number = builder.load(builder.gep(builder.bitcast(args[1], number.type.as_pointer()), [_I64(place)]))
            elif context.enable_nrt:
                context.nrt.incref(builder, kind, number)
            items.append(number)
        return context.make_tuple(builder, result, items)

    return result(values, record), generate


@lowered(_with_numbers)
def with_numbers(values: tuple[object, ...], record: Record) -> tuple[object, ...]:
    """A copy of `values` in which each int64 and float64 is read from the word at the same index in `record`.

    Values whose index lies beyond the end of the record are kept as they are.
    """
    raise NotImplementedError
