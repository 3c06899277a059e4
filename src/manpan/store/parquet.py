"""Writing the engine's column buffers as Parquet.

pyarrow's writer hashes every value or scans it for runs, which takes three times as long as playing the round. Our
columns already hold small codes, so here the codes serve directly as dictionary indices. NumPy packs them, and
pyarrow's Zstandard compresses them. The tests read the result with pyarrow, Polars and DuckDB.

The field numbers come from parquet.thrift in apache/parquet-format, and the encodings from its Encodings.md.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from manpan.base.version import __version__
from manpan.stats.moments import Values
from manpan.store.parquet_metadata import Long, Struct, encode, varint, zigzag

BOOLEAN, INT32, INT64, STRING = 0, 1, 2, 6
_PLAIN, _RLE, _DELTA, _RLE_DICTIONARY = 0, 3, 5, 8
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2
_ZSTD, _UTF8 = 6, 0
_WIDTHS = (1, 2, 4, 8, 16)
"""The bit widths that are used. They keep the indices aligned to bytes, so these pack quickly and compress well."""
_VALUES_PER_ENTRY = 8
_BLOCK, _MINIBLOCKS = 128, 4
_QUICK, _THOROUGH = pa.Codec("zstd", 1), pa.Codec("zstd", 3)
_FEW = 32
_MAGIC = b"PAR1"
_PHYSICAL = {INT32: "<i4", INT64: "<i8"}


@dataclass(frozen=True)
class Field:
    name: str
    kind: int
    nullable: bool = False
    """Whether a negative value stands for null."""
    names: Sequence[str] = ()
    """For a STRING, the text that each code stands for. There may be at most 256."""
    step: int = 1
    """A number that usually divides every value. It is ignored in a row group where it does not."""
    rising: bool = False
    """Whether the values are sorted, so that none is less than the one before."""

    def schema(self) -> Struct:
        text = self.kind == STRING
        return {
            1: self.kind,
            3: int(self.nullable),
            4: self.name.encode(),
            6: _UTF8 if text else None,
            10: {1: {}} if text else None,
        }


Parts = list[Any]
"""A list of bytes and arrays, which are joined only once, to avoid copies."""


class _Encoded(NamedTuple):
    encoding: int
    data: Parts
    entries: int = 0
    dictionary: bytes = b""


def _packed(codes: Values, width: int, length: int) -> Values:
    """Bit-pack codes of `width` bits each, padded with zeros to `length` codes."""
    packed = np.empty(length, "<u2" if width > 8 else "u1")
    packed[: len(codes)], packed[len(codes) :] = codes, 0
    if width == 1:
        return np.packbits(packed, bitorder="little")
    while width < 8:
        pairs = packed.view("<u2")
        packed, width = (pairs | pairs >> 8 - width).astype(np.uint8), 2 * width
    return packed.view(np.uint8)


def _hybrid(codes: Values, width: int) -> Parts:
    """Encode the codes as one bit-packed run of Parquet's RLE/bit-packing hybrid."""
    groups = -(-len(codes) // 8)
    return [varint(groups << 1 | 1), _packed(codes, width, groups * 8)]


def _width_for(size: int) -> int:
    return next(width for width in _WIDTHS if size <= 1 << width)


def _plain(field: Field, values: Values) -> _Encoded:
    return _Encoded(_PLAIN, [np.ascontiguousarray(values, _PHYSICAL[field.kind])])


def _by_differences(field: Field, values: Values, low: int, high: int) -> _Encoded:
    narrow = values.astype(np.min_scalar_type(high - low))  # Dropping the high bits does not change the differences.
    rises = narrow[1:] - narrow[:-1]
    if (size := int(rises.max()) + 1) > 1 << _WIDTHS[-1]:
        return _plain(field, values)
    width, blocks = _width_for(size), -(-len(rises) // _BLOCK)
    heads = np.tile(np.array([0] + [width] * _MINIBLOCKS, np.uint8), (blocks, 1))
    body = np.hstack([heads, _packed(rises, width, blocks * _BLOCK).reshape(blocks, -1)]).ravel()
    miniblock = _BLOCK // _MINIBLOCKS
    unused = (blocks * _BLOCK - len(rises)) // miniblock * miniblock * width // 8
    head = b"".join(map(varint, (_BLOCK, _MINIBLOCKS, len(values), zigzag(low))))
    return _Encoded(_DELTA, [head, body[: len(body) - unused]])


def _steps(field: Field, values: Values, low: int, high: int) -> tuple[Values, int]:
    """Return how many steps each value lies above the lowest, and the size of a step."""
    kind = np.min_scalar_type(high - low)  # The narrowest unsigned type makes the arithmetic below quick.
    offsets = values.astype(kind)
    offsets -= kind.type(low % (1 << 8 * kind.itemsize))
    if 1 < field.step <= high - low:
        steps = offsets // field.step
        if np.array_equal(steps * field.step, offsets):
            return steps, field.step
    return offsets, 1


def _entries(field: Field, low: int, size: int, step: int) -> bytes:
    if field.kind == STRING:
        words = (name.encode(errors="replace") for name in field.names[low : low + size])
        return b"".join(len(word).to_bytes(4, "little") + word for word in words)
    return (low + step * np.arange(size)).astype(_PHYSICAL[field.kind]).tobytes()


def _encoded(field: Field, values: Values, low: int, high: int) -> _Encoded:
    if field.kind == BOOLEAN:
        return _Encoded(_PLAIN, [np.packbits(values, bitorder="little")])
    if low == high:
        return _Encoded(_RLE_DICTIONARY, [b"\1", varint(len(values) << 1), b"\0"], 1, _entries(field, low, 1, 1))
    if field.rising:
        return _by_differences(field, values, low, high)
    most = 1 << 8 if field.kind == STRING else min(len(values) // _VALUES_PER_ENTRY, 1 << _WIDTHS[-1])
    indices, step = _steps(field, values, low, high) if high - low < most * field.step else (values, 1)
    if (size := (high - low) // step + 1) > most:
        return _plain(field, values)
    width = _width_for(size)
    return _Encoded(_RLE_DICTIONARY, [bytes([width]), *_hybrid(indices, width)], size, _entries(field, low, size, step))


def _without_nulls(values: Values) -> Values:
    """Drop the negative values. Polars filters with vector instructions, ten times as fast as NumPy or a loop."""
    column = pl.Series(values)
    return column.filter(column >= 0).to_numpy()


def _extent(field: Field, values: Values) -> tuple[int, int]:
    if not len(values):
        return 0, 0
    return (int(values[0]), int(values[-1])) if field.rising else (int(values.min()), int(values.max()))


class Writer:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._fields = fields
        self._parts: list[bytes | bytearray] = [_MAGIC]
        self._size = len(_MAGIC)
        self._groups: list[Struct] = []
        self._rows = 0

    def _page(self, kind: int, header: Struct, body: bytes, codec: pa.Codec) -> int:
        """Append a page, and return its size before compression."""
        compressed = codec.compress(body)
        head = encode({1: kind, 2: len(body), 3: len(compressed), 5 if kind == _DATA_PAGE else 7: header})
        self._parts += head, compressed
        self._size += len(head) + len(compressed)
        return len(head) + len(body)

    def _chunk(self, field: Field, values: Values) -> tuple[Struct, int]:
        rows, start, levels = len(values), self._size, b""
        if field.nullable:
            levels = b"".join(_hybrid(values >= 0, 1))
            levels, values = len(levels).to_bytes(4, "little") + levels, _without_nulls(values)
        low, high = _extent(field, values)
        encoding, data, entries, dictionary = (
            _encoded(field, values, low, high) if len(values) else _Encoded(_PLAIN, [])
        )
        # Only seats and short lists of names form patterns that gain from the higher compression level. Cards do not.
        codec = _THOROUGH if (field.names or field.nullable) and entries <= _FEW else _QUICK
        size = self._page(_DICTIONARY_PAGE, {1: entries, 2: _PLAIN}, dictionary, codec) if entries else 0
        data_start = self._size
        size += self._page(_DATA_PAGE, {1: rows, 2: encoding, 3: _RLE, 4: _RLE}, b"".join([levels, *data]), codec)
        statistics: dict[int, object] = {3: Long(rows - len(values))}
        if field.kind in _PHYSICAL and len(values):
            statistics[5], statistics[6] = (end.tobytes() for end in np.array([high, low], _PHYSICAL[field.kind]))
        metadata = {
            1: field.kind,
            2: sorted({_PLAIN, _RLE, encoding}),
            3: [field.name.encode()],
            4: _ZSTD,
            5: Long(rows),
            6: Long(size),
            7: Long(self._size - start),
            9: Long(data_start),
            11: Long(start) if entries else None,
            12: statistics,
        }
        return {2: Long(0), 3: metadata}, size

    def write(self, columns: Mapping[str, Values], rows: int) -> None:
        """Append the first `rows` of each column as a row group."""
        if rows:
            chunks, sizes = zip(
                *(self._chunk(field, columns[field.name][:rows]) for field in self._fields), strict=True
            )
            self._groups.append({1: list(chunks), 2: Long(sum(sizes)), 3: Long(rows)})
            self._rows += rows

    def close(self) -> bytes:
        schema = [{4: b"schema", 5: len(self._fields)}, *(field.schema() for field in self._fields)]
        # Readers trust the columns' statistics only if the sort order is stated.
        natural_order: list[Struct] = [{1: {}} for _ in self._fields]
        footer = encode(
            {
                1: 1,
                2: schema,
                3: Long(self._rows),
                4: self._groups,
                6: f"manpan version {__version__}".encode(),
                7: natural_order,
            }
        )
        return b"".join((*self._parts, footer, len(footer).to_bytes(4, "little"), _MAGIC))
