"""Moves and logs as text: what each game's `notation` module provides, and what they share."""

from typing import NamedTuple

from manpan.base.text import Text
from manpan.engine.core.state import (
    CARD_BITS,
    CARD_SHIFT,
    KIND_SHIFT,
    NO_CARD,
    NOBODY,
    PLACE_SHIFT,
    SEAT_SHIFT,
    VALUE_SHIFT,
    CommonState,
)

SEAT = Text("Seat {seat}", "{seat}번 자리")


class Entry(NamedTuple):
    """One event, with its game's code for it and its card as a set."""

    event: int
    seat: int
    card: int
    value: int

    @classmethod
    def unpack(cls, logged: int) -> "Entry":
        card = (logged & ((1 << VALUE_SHIFT) - 1)) >> CARD_SHIFT
        seat = ((logged & ((1 << CARD_SHIFT) - 1)) >> SEAT_SHIFT) + NOBODY
        return cls(logged & ((1 << SEAT_SHIFT) - 1), seat, 0 if card == NO_CARD else 1 << card, logged >> VALUE_SHIFT)


def log_of(state: CommonState, start: int = 0) -> list[Entry]:
    return [Entry.unpack(logged) for logged in state.log[start : state.logged].tolist()]


def split_move(move: int) -> tuple[int, int, int]:
    """A move's kind, cards and place."""
    return move >> KIND_SHIFT, move & CARD_BITS, (move & ((1 << KIND_SHIFT) - 1)) >> PLACE_SHIFT


def join_move(kind: int, cards: int = 0, place: int = 0) -> int:
    return kind << KIND_SHIFT | place << PLACE_SHIFT | cards
