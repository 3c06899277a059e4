"""The rows that a question is asked of: a run's rounds or seats, or an economy's sittings."""

from collections.abc import Iterator

import polars as pl

from manpan.base.spans import cut, joined
from manpan.queries.columns import Column, rows_of, stored_columns
from manpan.simulate.service.plan import SITTINGS
from manpan.stats.moments import Values
from manpan.store.folder import RunFolder
from manpan.store.summaries import pieces_of
from manpan.store.tables import read_batch
from manpan.store.worlds import WorldsFolder


def table_for(folder: RunFolder, columns: dict[str, Column]) -> str:
    """The table whose rows are counted. A question about rounds alone counts each round once, not once a seat."""
    if isinstance(folder, WorldsFolder):
        return SITTINGS
    return "rounds" if all(each.table == "rounds" for each in columns.values()) else "seats"


def pieces_in(folder: RunFolder) -> list[range]:
    """Cut the independent units, which are matches or worlds, into spans."""
    if isinstance(folder, WorldsFolder):
        return list(cut(range(folder.plan.matches), 1))
    return list(pieces_of(folder, joined(folder.spans)))


def parts_of(folder: RunFolder, piece: range, columns: dict[str, Column]) -> Iterator[tuple[Values, pl.DataFrame]]:
    """Yield each row's unit, and the rows. A world may not fit in memory, so it comes in several parts."""
    if isinstance(folder, WorldsFolder):
        stored = sorted({"world", *(name for each in columns.values() for name in each.source.meta.root_names())})
        for receipt in (each for each in folder.receipts_of(folder.days_of(piece.start)) if each.rounds):
            rows = folder.read(SITTINGS, receipt, stored)
            yield (
                rows["world"].to_numpy(),
                rows.with_columns(**{name: each.source.cast(each.dtype) for name, each in columns.items()}),
            )
    else:
        table = table_for(folder, columns)
        rows = rows_of(read_batch(folder, piece, stored_columns(folder.plan, table, columns.values())), table, columns)
        yield rows["match"].to_numpy(), rows
