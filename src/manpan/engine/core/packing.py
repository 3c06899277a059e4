"""The bit layout of a move and of a log entry, each of which is one integer.

    a move        bits 0-51: a set of cards   52-57: a place on the table   58 up: the kind of move
    a log entry   bits 0-5: the event   6-8: the seat plus 1   9-15: a card's number   16 up: a value

These functions are plain arithmetic, so they work on Python's integers and on NumPy arrays, without loading numba.
`steps.py` compiles the same functions for the engine.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

NO_CARD = 64
"""The card number of an entry that has no card. It is what `bits.first` gives for an empty set."""
_PLACE_SHIFT, _KIND_SHIFT = 52, 58
_SEAT_SHIFT, _CARD_SHIFT, _VALUE_SHIFT = 6, 9, 16
EVENT_MASK = (1 << _SEAT_SHIFT) - 1

Whole = TypeVar("Whole", int, NDArray[np.int64])


def join_move(kind: int, cards: int = 0, place: int = 0) -> int:
    return kind << _KIND_SHIFT | place << _PLACE_SHIFT | cards


def split_move(move: Whole) -> tuple[Whole, Whole, Whole]:
    """A move's kind, its set of cards and its place on the table."""
    return move >> _KIND_SHIFT, move & ((1 << _PLACE_SHIFT) - 1), (move & ((1 << _KIND_SHIFT) - 1)) >> _PLACE_SHIFT


def join_entry(event: Whole, seat: Whole, card_number: Whole, value: Whole) -> Whole:
    return event | (seat + 1) << _SEAT_SHIFT | card_number << _CARD_SHIFT | value << _VALUE_SHIFT


def split_entry(entry: Whole) -> tuple[Whole, Whole, Whole, Whole]:
    """A log entry's event, seat, card number and value."""
    seat = ((entry & ((1 << _CARD_SHIFT) - 1)) >> _SEAT_SHIFT) - 1
    card_number = (entry & ((1 << _VALUE_SHIFT) - 1)) >> _CARD_SHIFT
    return entry & EVENT_MASK, seat, card_number, entry >> _VALUE_SHIFT
