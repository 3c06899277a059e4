"""What a figure is measured in. It is apart from `measures`, so that drawing a picture needs no Polars."""

from enum import Enum, auto


class Unit(Enum):
    SHARE = auto()
    """Successes among trials."""
    FREQUENCY = auto()
    """Events that can happen several times in one trial."""
    PORTION = auto()
    """A part of an amount."""
    POINTS = auto()
    WON = auto()
    TURNS = auto()
    ROUNDS = auto()
    TIMES = auto()
    NUMBER = auto()
    """A mean of a user's own expression."""


PERCENTAGES = (Unit.SHARE, Unit.PORTION)
