"""Writing tables that are too long for a report, as CSV."""

from collections.abc import Iterable
from typing import BinaryIO

import polars as pl

from manpan.report.sheets import FORMULA


def write_csv(file: BinaryIO, frames: Iterable[pl.DataFrame]) -> int:
    """Write as a report's CSV files are: UTF-8 with a byte order mark, and no text that a spreadsheet would run."""
    rows = 0
    for frame in frames:
        is_first = not file.tell()
        text = pl.col(pl.String)
        inert = frame.with_columns(
            pl.when(text.str.contains(r"^-\d+$")).then(text).otherwise(text.str.replace(FORMULA, "'$0"))
        )
        inert.columns = pl.Series(frame.columns).str.replace(FORMULA, "'$0").to_list()
        lines = inert.write_csv(include_header=is_first, line_terminator="\r\n", datetime_format="%F %T")
        file.write(lines.encode("utf-8-sig" if is_first else "utf-8"))
        rows += len(frame)
    return rows
