"""`export`: one of a run's tables, or its moves, as one file of Parquet, CSV or Excel."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from manpan.base.disk import PARTIAL, new_file, rename, trouble_with
from manpan.base.errors import InputError, ManpanError, unknown
from manpan.base.files import Json
from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.engine.core.columns import TABLES
from manpan.replays.answer_rows import answer_rows
from manpan.replays.answers import chosen_matches
from manpan.report.csv_files import write_csv
from manpan.report.workbook import new_book, write_row
from manpan.store.folder import RunFolder
from manpan.store.imported import WITHOUT_EVENTS, Imported
from manpan.store.summaries import pieces_of
from manpan.store.tables import Block, read_batch, reading

MOVES = "moves"
KOREAN_TABLES = dict(zip((*TABLES, MOVES), ("판", "자리", "선택", "이벤트", "수"), strict=True))
_SHEET_ROWS = 2**20 - 1


def _parquet(file: BinaryIO, pieces: Iterable[pa.Table], table: str) -> int:
    rows = 0
    with contextlib.ExitStack() as stack:
        writer = None
        for piece in pieces:
            writer = writer or stack.enter_context(pq.ParquetWriter(file, piece.schema, compression="zstd"))
            writer.write_table(piece)
            rows += len(piece)
    return rows


def _csv(file: BinaryIO, pieces: Iterable[pa.Table], table: str) -> int:
    return write_csv(file, map(pl.DataFrame, pieces))


def _xlsx(file: BinaryIO, pieces: Iterable[pa.Table], table: str) -> int:
    rows = 0
    with new_book(file, constant_memory=True, use_zip64=True) as book:
        sheet = book.add_worksheet(str(Text(table, KOREAN_TABLES[table])))
        sheet.freeze_panes(1, 0)
        for frame in map(pl.DataFrame, pieces):
            if not rows:
                write_row(sheet, 0, frame.columns, book.add_format({"bold": True}))
            for rows, row in enumerate(frame.iter_rows(), rows + 1):  # noqa: B020
                write_row(sheet, rows, row)
    return rows


_WRITERS: dict[str, Callable[[BinaryIO, Iterable[pa.Table], str], int]] = {
    ".parquet": _parquet,
    ".csv": _csv,
    ".xlsx": _xlsx,
}


def _checked_suffix(folder: RunFolder, out: Path) -> str:
    suffix = out.suffix.lower().replace(".pq", ".parquet")
    if suffix not in _WRITERS:
        problem = Text(
            "export writes Parquet, CSV or Excel files, so {out} would be misnamed. Give --out a name such as "
            "moves.parquet, rounds.csv or rounds.xlsx.",
            "export 명령은 Parquet, CSV, 엑셀 파일을 쓰므로 {out} 이름은 맞지 않습니다. --out 옵션에 moves.parquet, "
            "rounds.csv, rounds.xlsx 같은 이름을 주세요.",
        )
    elif out.exists():
        problem = Text(
            "{out} already exists. Give --out another name, or remove it.",
            "{out} 파일이 이미 있습니다. --out 옵션에 다른 이름을 주거나 그 파일을 지우세요.",
        )
    elif out.parent.resolve() in ((folder.path / table).resolve() for table in TABLES):
        problem = Text(
            "{out} would lie among the run's own tables. Give --out another folder.",
            "{out} 파일이 실행의 표 사이에 섞이게 됩니다. --out 옵션에 다른 폴더를 주세요.",
        )
    else:
        return suffix
    raise InputError(problem, out=out)


def _stored_matches(folder: RunFolder, table: str, match: int | str | None) -> range:
    folder.check_has_tables("export")
    matches = chosen_matches(folder, match)
    if table == "events" and matches.stop > folder.plan.logged_matches:
        if isinstance(folder.plan, Imported):
            raise InputError(WITHOUT_EVENTS)
        raise InputError(
            Text(
                "This run has events for its first {n:,} matches only. Choose among them with --match, or export the "
                "moves.",
                "이 실행에는 처음 {n:,}번의 매치에만 이벤트가 있습니다. --match 옵션으로 그 안에서 고르거나 moves 표를 "
                "내보내세요.",
            ),
            n=folder.plan.logged_matches,
        )
    return matches


def _check_fits_a_sheet(folder: RunFolder, table: str, matches: range) -> None:
    with reading(folder):
        rows = Block.of_folder(folder, matches).table(table).select(pl.len()).collect().item()
    if rows > _SHEET_ROWS:
        raise InputError(
            Text(
                "That is {rows:,} rows, and a sheet holds {most:,}. Write a .csv file, or choose fewer matches, as in "
                "--match {first}-{last}.",
                "행이 {rows:,}개인데 시트 하나에는 {most:,}개까지 들어갑니다. .csv 파일로 쓰거나, --match "
                "{first}-{last}처럼 매치를 줄이세요.",
            ),
            rows=rows,
            most=_SHEET_ROWS,
            first=matches.start,
            last=matches.start + max(int(0.9 * len(matches) * _SHEET_ROWS / rows) - 1, 0),
        )


def _stored_rows(folder: RunFolder, table: str, matches: range) -> Iterator[pa.Table]:
    names = list(folder.plan.columns(table))
    with reading(folder), progress_bar(Text("Exporting", "내보내기"), len(matches)) as advance:
        for piece in pieces_of(folder, [matches]):
            frame = read_batch(folder, piece, {"rounds": ["match"], table: names}).tables[table]
            yield frame.select(names).cast({pl.Enum: pl.String}).to_arrow()
            advance(len(piece))


def export_file(folder: RunFolder, out: Path, table: str | None, match: int | str | None, run_code: bool) -> Json:
    """Write the file, and describe it. The file appears whole or not at all."""
    kind, partial = _checked_suffix(folder, out), out.with_name(out.name + PARTIAL)
    tables = (MOVES, *TABLES) if kind == ".parquet" else TABLES  # A row of the moves holds lists.
    table = next((name for name in tables if table in (None, name, KOREAN_TABLES[name])), table or "")
    if table not in tables:
        raise unknown(Text("table for a {kind} file", "{kind} 파일의 표").filled(kind=kind), table, tables)
    matches = chosen_matches(folder, match) if table == MOVES else _stored_matches(folder, table, match)
    if kind == ".xlsx":
        _check_fits_a_sheet(folder, table, matches)
    pieces = answer_rows(folder, matches, run_code) if table == MOVES else _stored_rows(folder, table, matches)
    try:
        first = next(pieces)
        out.parent.mkdir(parents=True, exist_ok=True)
        with new_file(partial) as file:
            rows = _WRITERS[kind](file, chain([first], pieces), table)
        rename(partial, out)
    except OSError as error:
        raise ManpanError(trouble_with(error, out)) from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
    return {"file": str(out), "table": table, "matches": len(matches), "rows": rows}
