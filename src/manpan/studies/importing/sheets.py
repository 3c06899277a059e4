"""Reading a log's files a chunk at a time: CSV, TSV, xlsx, JSON Lines and Parquet. Text may be gzipped."""

import contextlib
import csv
import gzip
import io
import json
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.files import encoding_of, read_bytes
from manpan.base.foreign import reason_of
from manpan.base.text import Text
from manpan.studies.importing.cells import Cells, Chunk

IsKnown = Callable[[str], bool]
Arrays = Iterator[Sequence[pa.Array]]
_CHARACTERS, _ROWS, _SHEET_ROWS, _SAMPLE_BYTES = 2**22, 2**18, 2**14, 2**16
_HEAD_LINES, _LINES_IN_A_CELL = 50, 1000
_UNREADABLE = (OSError, EOFError, ValueError, KeyError, SyntaxError, csv.Error, zlib.error, zipfile.BadZipFile)


class Sheet(NamedTuple):
    source: str
    headings: list[str]
    first_row: int
    arrays: Callable[[Sequence[int]], Arrays]
    """Yields the columns at these places, some rows at a time. No row is skipped, so that rows can be counted."""

    def chunks(self, places: Mapping[str, int]) -> Iterator[Chunk]:
        """Read the columns at these places, under the names given."""
        row, distinct = self.first_row, sorted({*places.values()})
        headings = {name: self.headings[place] for name, place in places.items()}
        with _reading(self.source):
            for arrays in self.arrays(distinct):
                cells, size = dict(zip(distinct, map(Cells.of, arrays), strict=True)), len(arrays[0])
                columns = {name: cells[place] for name, place in places.items()}
                yield Chunk(self.source, np.arange(row, row + size), columns, headings).filled()
                row += size


@contextlib.contextmanager
def _reading(source: object) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_UNREADABLE, pa.ArrowException, pl.exceptions.PolarsError) as error:
        raise InputError(
            Text(
                "Cannot read {source}: {reason}. Check that it is whole, and is of the kind that its name says.",
                "{source} 파일을 읽을 수 없습니다: {reason}. 파일이 온전한지, 확장자가 맞는지 확인하세요.",
            ),
            source=source,
            reason=reason_of(error) if isinstance(error, OSError) else str(error).partition("\n")[0][:200],
        ) from None


def _opened(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _encoding(path: Path) -> str:
    """Judge by the first lines that are not plain ASCII, which may come late in a log."""
    with _opened(path) as file:
        while (sample := file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES)).isascii() and b"\0" not in sample:
            if not sample:
                return "utf_8_sig"
    found = encoding_of(sample[: len(sample) // 4 * 4] if b"\0" in sample else sample, path)
    return "utf_8_sig" if found == "utf_8" else found


def _text(path: Path, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(_opened(path), encoding)


def _header(rows: Iterable[Sequence[str]], is_known: IsKnown) -> tuple[tuple[int, int], int, list[str]]:
    """Find the first row that looks most like headings. Return a score, its number from 1, and its cells."""
    trimmed = [[cell.strip() for cell in row] for row in rows] or [[]]
    scores = [(sum(map(is_known, {*row})), len({*row} - {""})) for row in trimmed]
    place = scores.index(max(scores))
    return scores[place], place + 1, trimmed[place]


def _columns_of(rows: Sequence[Sequence[str]], places: Sequence[int]) -> list[pa.Array]:
    return [pa.array([row[place] if place < len(row) else "" for row in rows], pa.string()) for place in places]


def _csv_sheets(path: Path, is_known: IsKnown) -> list[Sheet]:
    encoding = _encoding(path)
    with _text(path, encoding) as file:
        head = [file.readline(_CHARACTERS) for _ in range(_HEAD_LINES)]
    headers = {each: _header(csv.reader(head, delimiter=each, skipinitialspace=True), is_known) for each in ",;\t|"}
    delimiter = max(headers, key=lambda each: headers[each][0])
    _, number, headings = headers[delimiter]
    names = list(map(str, range(len(headings))))

    def ragged(text: str, first: int, places: Sequence[int]) -> list[pa.Array]:
        """Read rows that differ in length. Excel leaves out the empty cells at the end of some."""
        rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True))
        for place, row in enumerate(rows):
            is_cut = place == len(rows) - 1 and not text.endswith("\n") and 0 < len(row) < len(headings)
            if is_cut or any(cell.strip() for cell in row[len(headings) :]):
                raise InputError(
                    Text(
                        "{path}, row {row:,}, has {n} cells under {wanted} headings. Check that the file is whole, and "
                        "that any cell with {delimiter!r} in it is in quotes.",
                        "{path} {row:,}행은 제목이 {wanted}개인데 칸이 {n}개입니다. 파일이 온전한지, {delimiter!r} "
                        "글자가 든 칸이 따옴표로 싸여 있는지 확인하세요.",
                    ),
                    path=path,
                    row=first + place,
                    n=len(row),
                    wanted=len(headings),
                    delimiter=delimiter,
                )
        return _columns_of(rows, places)

    def arrays(places: Sequence[int]) -> Arrays:
        coded, row = {names[place]: pa.dictionary(pa.int32(), pa.string()) for place in places}, number + 1
        options = {
            "parse_options": pyarrow.csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False
            ),
            "convert_options": pyarrow.csv.ConvertOptions(column_types=coded, include_columns=[*coded]),
        }
        with _text(path, encoding) as file:
            list(islice(csv.reader(iter(file.readline, ""), delimiter=delimiter), number))
            while text := (file.read(_CHARACTERS) + file.readline(_CHARACTERS)).rstrip("\x1a"):
                quotes, more = text.count('"'), list[str]()
                while quotes % 2 and len(more) < _LINES_IN_A_CELL:  # The chunk ends inside a quoted cell.
                    more.append(file.readline(_CHARACTERS))
                    quotes += more[-1].count('"')
                data = (text := "".join([text, *more])).encode()
                reading = pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names)
                try:
                    # Arrow would take an unclosed quote, or one after a space, for text.
                    is_plain = not (quotes and (quotes % 2 or f'{delimiter} "' in text))
                    table = pyarrow.csv.read_csv(pa.py_buffer(data), reading, **options) if is_plain else None
                except pa.ArrowInvalid:
                    table = None
                columns = [each.combine_chunks() for each in table.columns] if table else ragged(text, row, places)
                yield columns
                row += len(columns[0])

    return [Sheet(str(path), headings, number + 1, arrays)]


def _json_sheets(path: Path, is_known: IsKnown) -> list[Sheet]:
    encoding = _encoding(path)

    def objects(lines: Sequence[str], first: int) -> Iterator[dict[str, object]]:
        for row, line in enumerate(lines, first):
            found = None
            with contextlib.suppress(ValueError, RecursionError):
                found = json.loads(line.strip() or "{}")
            if not isinstance(found, dict):
                raise InputError(
                    Text(
                        "{path}, row {row:,}, is not a whole JSON object. Write one object on each line.",
                        "{path} {row:,}행은 온전한 JSON 객체가 아닙니다. 한 줄에 객체를 하나씩 적으세요.",
                    ),
                    path=path,
                    row=row,
                )
            yield found

    with _text(path, encoding) as file:
        headings = list({key: None for each in objects(file.readlines(_CHARACTERS // 4), 1) for key in each})

    def arrays(places: Sequence[int]) -> Arrays:
        schema, row = {headings[place]: pl.String for place in places}, 1
        with _text(path, encoding) as file:
            while lines := file.readlines(_CHARACTERS):
                data = "".join(line if line.strip() else "{}\n" for line in lines).encode()
                try:
                    yield [each.to_arrow() for each in pl.read_ndjson(data, schema=schema)]
                except pl.exceptions.PolarsError:
                    list(objects(lines, row))
                    raise
                row += len(lines)

    return [Sheet(str(path), headings, 1, arrays)]


def _parquet_sheets(path: Path, is_known: IsKnown) -> list[Sheet]:
    with path.open("rb") as file:
        headings = pyarrow.parquet.read_schema(file).names

    def arrays(places: Sequence[int]) -> Arrays:
        names = [headings[place] for place in places]
        with path.open("rb") as file:
            reader = pyarrow.parquet.ParquetFile(file, read_dictionary=names, buffer_size=2**20, pre_buffer=False)
            for batch in reader.iter_batches(_ROWS, columns=names):
                # A dictionary that was read from the file may hold the words of a whole row group, however large.
                yield [
                    each.dictionary_decode() if len(getattr(each, "dictionary", ())) > len(each) else each
                    for each in map(batch.column, names)
                ]

    return [Sheet(str(path), headings, 1, arrays)]


def _as_shown(cell: Any) -> str:
    """A cell's value as text. A format such as 0000 is how Excel keeps the leading zeros of an id."""
    if type(cell.value) is int and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else str(cell.value)


def _workbook_sheets(path: Path, is_known: IsKnown) -> list[Sheet]:
    import openpyxl

    data = read_bytes(path, limits.WORKBOOK_BYTES)

    def book() -> Any:
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)

    def rows_of(sheet: Any) -> Iterator[list[str]]:
        sheet.reset_dimensions()  # Some programs state them wrongly.
        return (list(map(_as_shown, row)) for row in sheet.iter_rows())

    def arrays(name: str, number: int, places: Sequence[int]) -> Arrays:
        rows = islice(rows_of(book()[name]), number, None)
        while some := list(islice(rows, _SHEET_ROWS)):
            yield _columns_of(some, places)

    headers = {each.title: _header(islice(rows_of(each), _HEAD_LINES), is_known) for each in book().worksheets}
    return [
        Sheet(f"{path} ({name})", headings, number + 1, partial(arrays, name, number))
        for name, (_, number, headings) in headers.items()
        if any(headings)
    ]


_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), _csv_sheets),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _json_sheets),
    **dict.fromkeys((".parquet", ".pq"), _parquet_sheets),
    **dict.fromkeys((".xlsx", ".xlsm"), _workbook_sheets),
}


def sheets_of(path: Path, is_known: IsKnown) -> list[Sheet]:
    """Open a file, and find its headings.

    `is_known` tells them from a title above them. Only a workbook has several.
    """
    if (suffix := Path(path.name.lower().removesuffix(".gz")).suffix) not in _READERS:
        raise InputError(
            Text(
                "{path} is of no kind that manpan reads. Save it as .csv, .tsv, .xlsx, .jsonl or .parquet.",
                "{path} 파일은 읽을 수 없는 종류입니다. .csv, .tsv, .xlsx, .jsonl, .parquet 가운데 하나로 저장하세요.",
            ),
            path=path,
        )
    with _reading(path):
        return _READERS[suffix](path, is_known)
