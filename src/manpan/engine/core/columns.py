"""The buffers that the round loop fills: the columns that every game's tables have."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from manpan.engine.settings.setting import RuleSet
from manpan.kernel.record import Array, Index, Ints, Record

FORMAT_VERSION = 2
"""Of a run folder."""
TABLES = ("rounds", "seats", "decisions", "events")


@dataclass(frozen=True)
class Column(Array):
    nullable: bool = False
    """Negative means null."""
    money: bool = False
    listed: str = ""
    """A setting that is a list, without whose entries it is left out. It holds an entry's place; or, if it has a row
    for each place, it is a column for each entry, called FIELD:NAME."""
    place: int | None = None

    def buffer(self, rows: "Rows", name: str) -> Any:
        return rows[name] if self.place is None else rows[name.partition(":")[0]][self.place]


FLAG = "u1"
"""The kind of a true-or-false column; numba has no arrays of bool inside records."""
SMALL, MEDIUM = "i1", "i2"
"""For what the pack bounds, and for what a setting's limit does. Narrow buffers are quick; users see 32 bits."""
# Not powers of two, or the same row of every column would fall into one set of the processor's cache.
ROUND_ROWS, SEAT_ROWS, DECISION_ROWS, EVENT_ROWS = 100_048, 200_112, 101_072, 1_000_048
ROOM_FOR_A_ROUND = 1000


def column(length: int | tuple[int, int], kind: str = "i4", **more: Any) -> Any:
    return Column(length, kind, **more)


class Rows(Record):
    """A buffer of columns, which the engine fills and the Parquet writer takes as they are."""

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
    """Charted questions, with the money that each answer made."""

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
