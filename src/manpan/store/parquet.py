"""Writing the engine's column buffers as Parquet.

pyarrow's writer hashes or scans every value for runs, which took three times as long as playing the round. These
columns are already small codes, so here they are their own dictionary indices, packed by NumPy and compressed by
pyarrow's Zstandard. Only encodings that every reader knows are used; the tests read the result with pyarrow,
Polars and DuckDB. Field numbers are those of parquet.thrift in apache/parquet-format.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from manpan.base.version import __version__
from manpan.stats.moments import Values
from manpan.store.parquet_metadata import Long, Struct, encode, varint

BOOLEAN, INT32, INT64, STRING = 0, 1, 2, 6
_PLAIN, _RLE, _RLE_DICTIONARY = 0, 3, 8
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2
_ZSTD, _UTF8 = 6, 0
_WIDTHS = (1, 2, 4, 8, 16)
"""Indices never straddle bytes, so they are quick to pack and they compress well."""
_VALUES_PER_ENTRY = 8
_MAGIC = b"PAR1"
_PHYSICAL = {INT32: "<i4", INT64: "<i8"}


@dataclass(frozen=True)
class Field:
    name: str
    kind: int
    nullable: bool = False
    """A negative value is null."""
    names: Sequence[str] = ()
    """For STRING: what the codes stand for. At most 256."""
    step: int = 1
    """A number that usually divides every value. Where it does not, it is not used."""

    def schema(self) -> Struct:
        text = self.kind == STRING
        return {
            1: self.kind,
            3: int(self.nullable),
            4: self.name.encode(),
            6: _UTF8 if text else None,
            10: {1: {}} if text else None,
        }


def _hybrid(codes: Values, width: int) -> bytes:
    """Codes of `width` bits, as one bit-packed run."""
    groups = -(-len(codes) // 8)
    packed = np.zeros(groups * 8, "<u2" if width > 8 else "u1")
    packed[: len(codes)] = codes
    while width < 8:
        pairs = packed.view("<u2")
        packed, width = (pairs | pairs >> 8 - width).astype(np.uint8), 2 * width
    return varint(groups << 1 | 1) + packed.tobytes()


def _steps(field: Field, values: Values, low: int) -> tuple[Values, int]:
    """How many steps each value lies above the lowest, and the size of a step."""
    # Unsigned, since the distance between two signed numbers may not fit their type.
    offsets = (values - low if low else values).view(f"u{values.itemsize}")
    if 1 < field.step <= np.iinfo(offsets.dtype).max:
        steps = offsets // field.step
        if np.array_equal(steps * field.step, offsets):
            return steps, field.step
    return offsets, 1


def _encoded(field: Field, values: Values, low: int, high: int) -> tuple[int, bytes, bytes]:
    """The size of a dictionary (0 for none), its entries, and the values or their indices."""
    if field.kind == BOOLEAN:
        return 0, b"", np.packbits(values, bitorder="little").tobytes()
    rising = values[0] == low and values[-1] == high  # Then, like `match`, it compresses better as it is.
    most = 1 << 8 if field.kind == STRING else min(len(values) // _VALUES_PER_ENTRY, 1 << (8 if rising else 16))
    indices, step = _steps(field, values, low) if high - low < most * field.step else (values, 1)
    if (size := (high - low) // step + 1) > most:
        return 0, b"", values.astype(_PHYSICAL[field.kind], copy=False).tobytes()
    if field.kind == STRING:
        words = (name.encode(errors="replace") for name in field.names[low : high + 1])
        entries = b"".join(len(word).to_bytes(4, "little") + word for word in words)
    else:
        entries = (low + step * np.arange(size)).astype(_PHYSICAL[field.kind]).tobytes()
    if size == 1:
        return size, entries, b"\1" + varint(len(values) << 1) + b"\0"
    width = next(width for width in _WIDTHS if size <= 1 << width)
    return size, entries, bytes([width]) + _hybrid(indices, width)


class Writer:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._fields = fields
        self._file = bytearray(_MAGIC)
        self._groups: list[Struct] = []
        self._rows = 0

    def _page(self, kind: int, header: Struct, body: bytes, codec: pa.Codec) -> int:
        """Append a page, and return its size before compression."""
        compressed = codec.compress(body)
        head = encode({1: kind, 2: len(body), 3: len(compressed), 5 if kind == _DATA_PAGE else 7: header})
        self._file += head
        self._file += compressed
        return len(head) + len(body)

    def _chunk(self, field: Field, values: Values) -> tuple[Struct, int]:
        rows, start, levels = len(values), len(self._file), b""
        codec = pa.Codec("zstd", 3 if field.names or field.nullable else 1)  # Only those gain from the higher level.
        if field.nullable:
            present = values >= 0
            levels, values = _hybrid(present, 1), values[present]
            levels = len(levels).to_bytes(4, "little") + levels
        low, high = (int(values.min()), int(values.max())) if len(values) else (0, 0)
        entries, dictionary, data = _encoded(field, values, low, high) if len(values) else (0, b"", b"")
        size = self._page(_DICTIONARY_PAGE, {1: entries, 2: _PLAIN}, dictionary, codec) if entries else 0
        data_start, encoding = len(self._file), _RLE_DICTIONARY if entries else _PLAIN
        size += self._page(_DATA_PAGE, {1: rows, 2: encoding, 3: _RLE, 4: _RLE}, levels + data, codec)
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
            7: Long(len(self._file) - start),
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
        # Readers trust the statistics only if this is stated.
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
        return b"".join((self._file, footer, len(footer).to_bytes(4, "little"), _MAGIC))
