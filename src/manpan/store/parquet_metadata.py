"""As much of Thrift's compact protocol as Parquet's metadata needs."""

from collections.abc import Mapping

_I32, _I64, _BINARY, _LIST, _STRUCT = 5, 6, 8, 9, 12


class Long(int):
    """An i64 field. A plain int is an i32."""


Struct = Mapping[int, object]
"""Values by field number, in rising order. None leaves a field out."""


def varint(number: int) -> bytes:
    data = bytearray()
    while number >= 0x80:
        data.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*data, number])


def _typed(value: object) -> tuple[int, bytes]:
    if isinstance(value, int):
        return _I64 if isinstance(value, Long) else _I32, varint(value << 1 ^ value >> 63)
    if isinstance(value, bytes):
        return _BINARY, varint(len(value)) + value
    if isinstance(value, list):
        items = list(map(_typed, value))
        kind = items[0][0] if items else _STRUCT
        head = bytes([len(items) << 4 | kind]) if len(items) < 15 else bytes([0xF0 | kind]) + varint(len(items))
        return _LIST, head + b"".join(data for _, data in items)
    assert isinstance(value, dict)
    return _STRUCT, encode(value)


def encode(struct: Struct) -> bytes:
    parts, last = [], 0
    for number, value in struct.items():
        if value is not None:
            kind, data = _typed(value)
            parts += [bytes([number - last << 4 | kind]), data]  # Parquet's field numbers rise by at most 15.
            last = number
    return b"".join(parts) + b"\0"
