"""`Listing`: a list that may be too long for a page. The page shows its first rows, and a CSV file has them all."""

from pathlib import Path
from typing import Any

import polars as pl

from manpan.base.disk import rename
from manpan.base.text import Text
from manpan.report.csv_files import write_csv

_KEPT = 300


class Listing:
    def __init__(self, file: Path) -> None:
        self.file, self.size, self.first = file, 0, list[dict[str, Any]]()

    def add(self, rows: pl.DataFrame) -> None:
        if len(rows):
            with self.file.open("ab") as file:
                self.size += write_csv(file, [rows])
            self.first += rows.head(_KEPT - len(self.first)).to_dicts()

    def note(self, shown: int, total: int) -> str:
        part = Text("The first {n:,} are shown. ", "처음 {n:,}개만 보였습니다. ")(n=shown) if shown < total else ""
        return part + Text(
            "The whole list is in {file}, beside this page.", "전체 목록은 이 페이지 옆의 {file} 파일에 있습니다."
        )(file=self.file.name)

    def move_to(self, folder: Path) -> None:
        """Put the file beside its page. An empty list has no file, so one from an earlier audit is removed."""
        if self.size:
            rename(self.file, folder / self.file.name)
        else:
            (folder / self.file.name).unlink(missing_ok=True)
