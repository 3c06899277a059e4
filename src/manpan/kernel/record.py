"""Records: flat C structures that compiled code reads and writes by field name.

A record is declared like a dataclass. Compiled functions receive it by reference; in Python, `new()` gives a
NumPy record with the same attributes.
"""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, cast

import numpy as np

Index = Annotated[int, "unsigned"]
"""A small whole number that indexes arrays. Being unsigned spares each access a test for negative indices."""
Ints = list[int]
Floats = list[float]

_SCALARS: dict[object, str] = {int: "i8", Index: "u4", float: "f8", bool: "?"}


@dataclass(frozen=True)
class Array:
    length: int
    kind: str


def array(length: int, kind: str = "i8") -> Any:
    """Declare a field as an array of fixed length."""
    return Array(length, kind)


class RecordClass(type):
    """Lets numba recognise a record's class when compiled code names it."""


class Record(metaclass=RecordClass):
    dtype: ClassVar[np.dtype[Any]] = np.dtype([])
    _with_attributes: ClassVar[np.dtype[Any]]
    fields: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        cls.fields = cls.fields | {name: cls._format(name, kind) for name, kind in cls.__annotations__.items()}
        cls.dtype = np.dtype(list(cls.fields.items()), align=True)
        cls._with_attributes = np.dtype((np.record, cls.dtype))

    @classmethod
    def _format(cls, name: str, kind: Any) -> object:
        if isinstance(declared := getattr(cls, name, None), Array):
            return (declared.kind, (declared.length,))
        return _SCALARS.get(kind) or kind.dtype

    @classmethod
    def new(cls) -> Self:
        return cast(Self, np.zeros(1, cls._with_attributes)[0])

    @classmethod
    def many(cls, count: int) -> list[Self]:
        return cast(list[Self], np.zeros(count, cls.dtype).view(np.recarray))

    @classmethod
    def copy_of(cls, record: object) -> Self:
        """A record of this class that starts with the bytes of `record`."""
        data = bytearray(cast(np.void, record).tobytes()).ljust(cls.dtype.itemsize, b"\0")
        return cast(Self, np.frombuffer(data, cls._with_attributes, 1)[0])


class Stream(Record):
    """A random stream; see `streams`."""

    counter: int
