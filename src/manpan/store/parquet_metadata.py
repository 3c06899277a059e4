"""As much of Thrift's compact protocol as Parquet's metadata needs."""

from collections.abc import Mapping
from typing import Any

_I32, _I64, _BINARY, _LIST, _STRUCT = 5, 6, 8, 9, 12


class Long(int):
    """An i64 field. A plain int is an i32."""


_KINDS = {int: _I32, Long: _I64, bytes: _BINARY, list: _LIST, dict: _STRUCT}
Struct = Mapping[int, object]
"""A Thrift struct, as its values by field number in rising order. A value of None leaves the field out."""


def varint(number: int) -> bytes:
    data = bytearray()
    _add_varint(data, number)
    return bytes(data)


def _add_varint(data: bytearray, number: int) -> None:
    while number >= 0x80:
        data.append(number & 0x7F | 0x80)
        number >>= 7
    data.append(number)


def zigzag(number: int) -> int:
    return number << 1 ^ number >> 63


def _add(data: bytearray, value: Any) -> None:
    kind = _KINDS[type(value)]
    if kind <= _I64:
        _add_varint(data, zigzag(value))
    elif kind == _BINARY:
        data += varint(len(value)) + value
    elif kind == _LIST:
        each = _KINDS[type(value[0])] if value else _STRUCT
        data += bytes([len(value) << 4 | each]) if len(value) < 15 else bytes([0xF0 | each]) + varint(len(value))
        for item in value:
            _add(data, item)
    else:
        last = 0
        for number, item in value.items():
            if item is not None:
                data.append(number - last << 4 | _KINDS[type(item)])  # Parquet's field numbers rise by at most 15.
                _add(data, item)
                last = number
        data.append(0)


def encode(struct: Struct) -> bytearray:
    data = bytearray()
    _add(data, struct)
    return data
