"""Records: flat C structures that compiled code reads and writes by field name.

A record is declared like a dataclass. Compiled functions receive it by reference; in Python, `new()` gives a
NumPy record with the same attributes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, Self, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

Index = Annotated[int, "unsigned"]
"""A small integer that is used to index arrays. It is unsigned, so that no access has to test for a negative index."""
N = TypeVar("N", int, float)


class Numbers(Protocol[N]):
    """An array inside a record."""

    @overload
    def __getitem__(self, place: int | tuple[int, int]) -> N: ...
    @overload
    def __getitem__(self, place: slice | tuple[int, slice]) -> Self: ...
    def __setitem__(self, place: int | tuple[int, int] | slice, value: N | Sequence[N]) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[N]: ...
    def __array__(self) -> NDArray[np.generic]: ...
    def tolist(self) -> list[N]: ...


Ints = Numbers[int]
Floats = Numbers[float]

_CACHE_LINE = 64
_SCALARS: dict[object, str] = {int: "i8", Index: "u4", float: "f8", bool: "?"}


@dataclass(frozen=True)
class Array:
    shape: int | tuple[int, int]
    kind: str


def array(shape: int | tuple[int, int], kind: str = "i8") -> Any:
    """Declare a field as an array of fixed length, or as a table of rows."""
    return Array(shape, kind)


class RecordClass(type):
    """Lets numba recognise a record's class when compiled code names it."""


class Record(metaclass=RecordClass):
    dtype: ClassVar[np.dtype[np.void]] = np.dtype([])
    _with_attributes: ClassVar[np.dtype[np.void]]
    fields: ClassVar[dict[str, object]] = {}

    if TYPE_CHECKING:  # The further methods that a NumPy record has.

        def __getitem__(self, name: str) -> Any: ...
        def __setitem__(self, name: str, value: object) -> None: ...
        def tobytes(self) -> bytes: ...

    def __init_subclass__(cls) -> None:
        cls.fields = cls.fields | {name: cls._format(name, kind) for name, kind in cls.__annotations__.items()}
        cls.dtype = np.dtype(list(cls.fields.items()), align=True)
        cls._with_attributes = np.dtype((np.record, cls.dtype))

    @classmethod
    def _format(cls, name: str, kind: type["Record"]) -> object:
        if isinstance(declared := getattr(cls, name, None), Array):
            return (declared.kind, declared.shape if isinstance(declared.shape, tuple) else (declared.shape,))
        return _SCALARS.get(kind) or kind.dtype

    @classmethod
    def new(cls) -> Self:
        return cast(Self, np.zeros(1, cls._with_attributes)[0])

    @classmethod
    def aligned(cls) -> Self:
        """A new record that starts on a cache line, so that none of its vectors straddles two lines."""
        memory = np.zeros(cls.dtype.itemsize + _CACHE_LINE, np.uint8)
        return cast(Self, np.frombuffer(memory, cls._with_attributes, 1, -memory.ctypes.data % _CACHE_LINE)[0])

    @classmethod
    def many(cls, count: int) -> list[Self]:
        return cast(list[Self], np.zeros(count, cls.dtype).view(np.recarray))

    @classmethod
    def within(cls, memory: NDArray[np.unsignedinteger]) -> Self:
        return cast(Self, np.frombuffer(memory, cls._with_attributes)[0])

    @classmethod
    def copy_of(cls, record: "Record | bytes") -> Self:
        """A record of this class that starts with the bytes of `record`."""
        data = bytearray(record if isinstance(record, bytes) else record.tobytes()).ljust(cls.dtype.itemsize, b"\0")
        return cast(Self, np.frombuffer(data, cls._with_attributes, 1)[0])


def memory_of(record: Record, kind: type[np.unsignedinteger]) -> NDArray[np.unsignedinteger]:
    """A record's own memory as an array, which is quicker to read and to pass."""
    return np.frombuffer(cast(np.void, record), kind)


def address_of(record: Record) -> int:
    """A record's address, for `intrinsics.at`. The caller must keep the record alive while the address is in use."""
    return memory_of(record, np.uint8).ctypes.data


class Function(Record):
    """Room for a compiled function's addresses; see `intrinsics.keep_function`."""

    words: Ints = array(4)


class Stream(Record):
    """A random stream; see `streams`."""

    counter: int
