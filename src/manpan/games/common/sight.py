"""How each field of a game's `Sight` reaches a plain Python strategy."""

from enum import Enum, auto


class Shown(Enum):
    PLAIN = auto()
    CARDS = auto()
    """A set of bits becomes a tuple of names."""
    MOVES = auto()
    QUESTION = auto()
