"""The buffers that the round loop fills, with the columns that every game's tables have."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from manpan.engine.settings.bonuses import MOST_BONUSES
from manpan.engine.settings.setting import RuleSet
from manpan.kernel.record import Array, Index, Ints, Record

FORMAT_VERSION = 2
"""The version of the format in which run folders are written."""
TABLES = ("rounds", "seats", "decisions", "events")


@dataclass(frozen=True)
class Column(Array):
    nullable: bool = False
    """Whether a negative value in the buffer stands for null."""
    money: bool = False
    listed: str = ""
    """The name of the list setting, such as `missions`, that this column describes.

    The column is left out while the list is empty. A one-dimensional buffer holds the index of an entry. A
    two-dimensional buffer has a row for each entry, and becomes one column for each, called FIELD:NAME.
    """
    place: int | None = None
    """For a column called FIELD:NAME, the index of its entry in the list."""

    def buffer(self, rows: "Rows", name: str) -> Any:
        return rows[name] if self.place is None else rows[name.partition(":")[0]][self.place]


FLAG = "u1"
"""The type of a true-or-false column. numba has no arrays of bool inside records."""
TEXT, TIME = "text", "time"
"""The types of columns that only an imported log has. The engine has no buffers for them."""
HAND = "dealt"
"""An imported log's column of `seats` with the hand as it was dealt, as a bit set.

A run's hands follow from its seed.
"""
SMALL, MEDIUM = "i1", "i2"
"""Narrow integer types, which make the buffers quick.

Users see 32 bits all the same. SMALL suits a value that the size of the pack bounds, and MEDIUM a value that a
setting's limit bounds.
"""
# These lengths are not powers of two. If they were, the same row of every column would compete for one set of the
# processor's cache.
ROUND_ROWS, SEAT_ROWS, DECISION_ROWS, EVENT_ROWS = 100_048, 200_112, 101_072, 1_000_048
ROOM_FOR_A_ROUND = 1000


def column(length: int | tuple[int, int], kind: str = "i4", **more: Any) -> Any:
    return Column(length, kind, **more)


def bonus_flags(length: int) -> Any:
    """Declare a true-or-false column for each entry of the `bonuses` setting."""
    return column((MOST_BONUSES, length), FLAG, listed="bonuses")


class Rows(Record):
    """A buffer of one table's columns. The engine fills them, and the Parquet writer takes them without conversion."""

    length: Index


class CommonRoundRows(Rows):
    match: Ints = column(ROUND_ROWS, "i8")
    round: Ints = column(ROUND_ROWS)
    dealer: Ints = column(ROUND_ROWS, SMALL)
    outcome: Ints = column(ROUND_ROWS, SMALL)
    winner: Ints = column(ROUND_ROWS, SMALL, nullable=True)
    points: Ints = column(ROUND_ROWS, "i8")
    money: Ints = column(ROUND_ROWS, "i8", money=True)
    unpaid: Ints = column(ROUND_ROWS, "i8", money=True)
    bust: Ints = column(ROUND_ROWS, SMALL)
    turns: Ints = column(ROUND_ROWS, MEDIUM)
    fee: Ints = column(ROUND_ROWS, "i8", money=True)


class CommonSeatRows(Rows):
    match: Ints = column(SEAT_ROWS, "i8")
    round: Ints = column(SEAT_ROWS)
    seat: Ints = column(SEAT_ROWS, SMALL)
    strategy: Ints = column(SEAT_ROWS, SMALL)
    net: Ints = column(SEAT_ROWS, "i8", money=True)
    balance: Ints = column(SEAT_ROWS, "i8", money=True)
    refill: Ints = column(SEAT_ROWS, "i8", money=True)


class CommonDecisionRows(Rows):
    match: Ints = column(DECISION_ROWS, "i8")
    round: Ints = column(DECISION_ROWS)
    seq: Ints = column(DECISION_ROWS, MEDIUM)
    seat: Ints = column(DECISION_ROWS, SMALL)
    question: Ints = column(DECISION_ROWS, SMALL)
    answer: Ints = column(DECISION_ROWS, SMALL)


class CommonEventRows(Rows):
    match: Ints = column(EVENT_ROWS, "i8")
    round: Ints = column(EVENT_ROWS)
    seq: Ints = column(EVENT_ROWS, MEDIUM)
    seat: Ints = column(EVENT_ROWS, SMALL, nullable=True)
    event: Ints = column(EVENT_ROWS, SMALL)
    card: Ints = column(EVENT_ROWS, SMALL, nullable=True)


class PlayoutRows(Rows):
    """One row for each charted question, with the money that each of its two answers made when played out."""

    match: Ints = column(ROUND_ROWS, "i8")
    cell: Ints = column(ROUND_ROWS)
    bold: Ints = column(ROUND_ROWS, "i8")
    safe: Ints = column(ROUND_ROWS, "i8")


class CommonTables(Record):
    if TYPE_CHECKING:  # Each game declares these, with its own columns added.
        rounds: CommonRoundRows
        seats: CommonSeatRows
        decisions: CommonDecisionRows
        events: CommonEventRows


class PlayoutTables(Record):
    playouts: PlayoutRows


def columns_of(tables: type[Record], table: str, rules: RuleSet) -> dict[str, Column]:
    rows = tables.__annotations__[table]
    columns: dict[str, Column] = {}
    for name in (name for name in rows.fields if name != "length"):
        declared: Column = getattr(rows, name)
        if isinstance(declared.shape, tuple):
            entries = enumerate(rules[declared.listed])
            columns |= {f"{name}:{entry['name']}": replace(declared, place=place) for place, entry in entries}
        elif not declared.listed or rules[declared.listed]:
            columns[name] = declared
    return columns
