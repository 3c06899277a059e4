"""Moves and logs as text: what each game's `notation` module provides, and what they share."""

from typing import NamedTuple

from manpan.base.text import Text
from manpan.engine.core.packing import NO_CARD, split_entry
from manpan.engine.core.state import CommonState

SEAT = Text("Seat {seat}", "{seat}번 자리")


class Entry(NamedTuple):
    """One event, with its game's code for it and its card as a set."""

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
