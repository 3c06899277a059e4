"""What a game provides."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any, Protocol

from manpan.engine.notation import Entry


class Shown(Enum):
    PLAIN = auto()
    CARDS = auto()
    """A set of bits becomes a tuple of names."""
    MOVES = auto()
    QUESTION = auto()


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
