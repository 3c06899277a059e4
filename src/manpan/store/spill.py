"""`Spill`: rows sorted into buckets on disk, so that a table larger than memory can be taken a bucket at a time."""

import io
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from manpan.stats.moments import Values


class Spill:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self._folder, self._sizes = folder, dict[int, list[int]]()

    def add(self, rows: pl.DataFrame, buckets: Values) -> None:
        """Append each row to its bucket."""
        for (bucket,), own in rows.with_columns(_bucket=buckets).partition_by("_bucket", as_dict=True).items():
            own.drop("_bucket").write_ipc(data := io.BytesIO(), compression="lz4")
            with (self._folder / str(bucket)).open("ab") as file:
                self._sizes.setdefault(int(bucket), []).append(file.write(data.getbuffer()))

    @property
    def buckets(self) -> list[int]:
        return sorted(self._sizes)

    def read(self, bucket: int) -> pl.DataFrame | None:
        """Give a bucket's rows in the order in which they were added, or None if it has none."""
        if bucket not in self._sizes:
            return None
        with (self._folder / str(bucket)).open("rb") as file:
            return pl.concat([pl.read_ipc(file.read(size)) for size in self._sizes[bucket]], rechunk=True)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return (rows for bucket in self.buckets if (rows := self.read(bucket)) is not None)
