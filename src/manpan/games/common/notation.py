"""Moves and logs as text: what each game's `notation` module provides, and what they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from manpan.base.text import Text
from manpan.games.common.records import (
    CARD_BITS,
    CARD_SHIFT,
    KIND_SHIFT,
    NO_CARD,
    NOBODY,
    PLACE_SHIFT,
    SEAT_SHIFT,
    VALUE_SHIFT,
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


def log_of(state: Any, start: int = 0) -> list[Entry]:
    return [Entry.unpack(logged) for logged in state.log[start : state.logged].tolist()]


def split_move(move: int) -> tuple[int, int, int]:
    """A move's kind, cards and place."""
    return move >> KIND_SHIFT, move & CARD_BITS, (move & ((1 << KIND_SHIFT) - 1)) >> PLACE_SHIFT


def join_move(kind: int, cards: int = 0, place: int = 0) -> int:
    return kind << KIND_SHIFT | place << PLACE_SHIFT | cards


@dataclass(frozen=True)
class Calculation:
    """What `score` returns: the figures, and the arithmetic line by line."""

    figures: dict[str, Any]
    lines: list[str]

    def to_json(self) -> dict[str, Any]:
        return self.figures


class Notation(Protocol):
    PACK_EVENTS: frozenset[int]
    """The events whose cards, in order, are the pack."""
    ROUND_KEYS: tuple[str, ...]
    """What a scenario's round may state besides its deck and moves."""

    SPELLED_FROM_THE_TABLE: tuple[str, ...]
    """The kinds of move whose text depends on the position."""

    def spell(self, move: int, view: Any) -> str: ...

    def parse(self, text: str, view: Any) -> int:
        """The move that `text` names, legal or not."""

    def answers(self, log: Sequence[Entry]) -> list[str]:
        """The moves that a round's log records."""

    def stated(self, log: Sequence[Entry]) -> dict[str, object]:
        """A logged round's ROUND_KEYS."""

    def set_up(self, view: Any, stated: Mapping[str, object]) -> None: ...

    def holdings(self, state: Any) -> dict[str, list[list[str]]]:
        """What `replay` reports of each seat's cards at the end of a round."""

    def position(self, state: Any) -> list[str]: ...

    def narrate(self, log: Sequence[Entry], before: Any, after: Any) -> list[str]:
        """Tell what one move did, or the deal if `before` is None."""
