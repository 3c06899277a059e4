"""The fields of a user's view, and where each lies when compiled code writes them out as numbers.

A game declares a field as `Annotated[type, Shown, meaning]`. A sequence has one item for each seat, unless a fourth
argument gives its greatest length.
"""

import inspect
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, get_args

from manpan.engine.core.state import MOST_SEATS
from manpan.kernel.record import Ints, Record, array


class Shown(Enum):
    """How a field's numbers are turned into plain Python values."""

    PLAIN = auto()
    UNOBSERVED = auto()
    """Plain too, but left out of `env`'s observation, whose layout users' trained models depend on."""
    CARDS = auto()
    """A set of bits becomes a tuple of names."""
    SEAT = auto()
    """NOBODY becomes None."""
    MOVES = auto()
    QUESTION = auto()


class Numbers(Record):
    """A view as flat numbers.

    From its `start`, each field has one number, or a sequence's length and then its items.
    """

    values: Ints = array(208)


class Field(NamedTuple):
    shown: Shown
    meaning: str
    truth: bool
    start: int
    room: int
    """How many items a sequence can hold, or 0 for a single number.

    For the legal moves, only their count is written.
    """
    by_seat: bool

    @property
    def end(self) -> int:
        return self.start + 1 + self.room


def fields_of(view_fields: Callable[..., object]) -> dict[str, Field]:
    fields, start = {}, 0
    for name, hint in inspect.signature(view_fields).return_annotation.__annotations__.items():
        kind, shown, meaning, *longest = get_args(hint)
        listed = kind not in (int, bool) and shown is not Shown.MOVES
        room = longest[0] if longest else MOST_SEATS * listed
        fields[name] = Field(shown, meaning, kind is bool, start, room, listed and not longest)
        start = fields[name].end
    assert start <= Numbers.dtype["values"].shape[0]
    return fields
