"""`WorldsFolder`: the tables of one service's worlds.

A shard is some days of one world, and spans count days through all the worlds. Each shard ends with every account's
balance, from which the next one starts. Receipts and repairs are those of any run.
"""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.spans import without
from manpan.base.text import Text
from manpan.simulate.halt import Halt
from manpan.simulate.service.plan import BALANCES, Service
from manpan.simulate.service.tables import Columns
from manpan.simulate.service.world import play_days
from manpan.simulate.shard import Shard
from manpan.store import parquet
from manpan.store.folder import Receipt, RunFolder
from manpan.store.manifest import kind_of, read_manifest
from manpan.store.shard_files import File
from manpan.store.total import Total, total_file
from manpan.store.weights import weights_folder

ECONOMY = "economy"


class WorldsFolder(RunFolder):
    plan: Service

    @classmethod
    def open(cls, path: Path) -> "WorldsFolder":
        def interpret(stored: Json) -> "WorldsFolder":
            return cls(
                path, Service.from_json(stored, weights_folder(path)), stored["id"], stored["status"] == "complete"
            )

        return read_manifest(path, interpret)

    @property
    def _tables(self) -> tuple[str, ...]:
        return self.plan.tables_from(0)

    @property
    def _size(self) -> int:
        return self.plan.matches * self.plan.days

    def _read_total(self) -> Total:
        return Total(total_file(self.path), {})

    def _missing(self, gap: range) -> Text:
        world, day = divmod(gap.start, self.plan.days)
        text = Text("World {world} lacks days, from day {day} on", "{world}번 세계에 {day}일째부터 빠진 날이 있습니다")
        return text.filled(world=world, day=day)

    def save(self) -> None:
        """The study writes the manifest."""

    def keep_tables_readable(self) -> None:
        """A table has no file until its first shard is stored."""

    def days_of(self, world: int) -> range:
        return range(world * self.plan.days, (world + 1) * self.plan.days)

    @property
    def played(self) -> int:
        """The worlds that are finished."""
        spans = (self.receipts_of(self.days_of(world)) for world in range(self.plan.matches))
        return sum(sum(each.matches for each in receipts) == self.plan.days for receipts in spans)

    def check_finished(self) -> None:
        """Worlds of unequal lengths would give no honest figure."""
        self.check_readable()
        if self.gaps():
            raise InputError(
                Text(
                    "{path} is unfinished. Finish it: {command}",
                    "{path} 폴더는 아직 끝나지 않았습니다. 마저 실행하세요: {command}",
                ),
                path=self.path,
                command=self.plan.repair(self.path),
            )

    def check_has_tables(self, command: str) -> None:
        self.check_finished()
        if not (self.plan.tables and self.rounds):
            raise InputError(
                Text(
                    "{name} reads the sittings, and {path} holds none. If it was played with --tables none, repeat its "
                    "command without that.",
                    "{name} 명령은 sittings 표를 읽는데, {path} 폴더에는 매치가 없습니다. --tables none 옵션으로 "
                    "쳤다면 그 옵션 없이 다시 실행하세요.",
                ),
                name=command,
                path=self.path,
            )

    def read(self, table: str, receipt: Receipt, columns: Sequence[str] = ()) -> pl.DataFrame:
        self.check_unaltered(receipt.span, [table])
        return pl.read_parquet(self.file(table, receipt.first).read_bytes(), columns=list(columns) or None)

    def whole(self, table: str) -> pl.DataFrame:
        return pl.concat(self.read(table, receipt) for receipt in self.receipts)

    def task(self, span: range) -> tuple[int, range, pl.DataFrame | None]:
        """What `play_days` needs for a span whose day before is stored: its world, its days, and the balances."""
        world, day = divmod(span.start, self.plan.days)
        before = self.read(BALANCES, self.receipts_of(range(span.start - 1, span.start))[0]) if day else None
        return world, range(day, day + len(span)), before

    def first_gaps(self) -> Iterator[range]:
        """Yield the first days that each world lacks."""
        for days in map(self.days_of, range(self.plan.matches)):
            yield from without([days], [each.span for each in self.receipts_of(days)])[:1]


def open_folder(path: Path) -> RunFolder:
    """Open a run or an economy."""
    return (WorldsFolder if kind_of(path) == ECONOMY else RunFolder).open(path)


def _books_file(table: pl.DataFrame) -> File:
    table.write_parquet(file := io.BytesIO())
    return File.of(file.getvalue())


def _rows_file(service: Service, columns: Columns) -> File:
    """Polars' writer would take twice the memory."""
    names = {"group": [*service.groups], "channel": [*service.channels]}
    kinds = {"bool": parquet.BOOLEAN, "int64": parquet.INT64}
    writer = parquet.Writer(
        [
            parquet.Field(
                name,
                parquet.STRING if name in names else kinds.get(values.dtype.name, parquet.INT32),
                names=names.get(name, ()),
            )
            for name, values in columns.items()
        ]
    )
    writer.write(columns, len(columns["world"]))
    return File.of(writer.close())


def play_into_files(
    service: Service, world: int, days: range, before: pl.DataFrame | None, halt: Halt
) -> Shard[dict[str, File]]:
    shard = play_days(service, world, days, before, halt)
    files = {name: _books_file(each) for name, each in shard.result.books.items()}
    files |= {name: _rows_file(service, each) for name, each in shard.result.rows.items()}
    return Shard(shard.matches, shard.rounds, shard.seconds, (), files)
