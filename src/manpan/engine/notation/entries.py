"""A log's entries as Python reads them, for each game's `notation/text.py` to put into words."""

from typing import NamedTuple

from manpan.base.text import Text
from manpan.engine.core.packing import NO_CARD, split_entry
from manpan.engine.core.state import CommonState

SEAT = Text("Seat {seat}", "{seat}번 자리")


class Entry(NamedTuple):
    """One logged event. `event` is its game's code for it, and `card` is a bit set of one card, or 0."""

    event: int
    seat: int
    card: int
    value: int

    @classmethod
    def unpack(cls, logged: int) -> "Entry":
        event, seat, card_number, value = split_entry(logged)
        return cls(event, seat, 0 if card_number == NO_CARD else 1 << card_number, value)


def log_of(state: CommonState, start: int = 0) -> list[Entry]:
    return [Entry.unpack(logged) for logged in state.log[start : state.logged].tolist()]
