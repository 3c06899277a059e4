"""`Checks`: what `audit` must know of a game, besides how to replay it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from manpan.base.text import Text


@dataclass(frozen=True)
class Checks:
    families: Sequence[int]
    """The sets of cards that match each other, and that a poor shuffle would leave together."""
    family: Text
    """What a family is called."""
    face_up: int
    """How many cards the deal lays face up."""
    jokers: int = 0
    """The cards that are set aside if they come up among those laid face up at the deal."""
    side_points: Collection[int] = (0,)
    """Every total that one seat can be paid on the side by each other seat in a round, in points."""
    may_push: bool = False
    """Whether a winner may pass up the payment."""
    has_pot: bool = False
    """Whether a win may pay more than its points."""
    sums: Mapping[str, pl.Expr] = field(default_factory=dict)
    """What some columns of `rounds` must be, given others of the same row. A replay checks these too."""
    sequels: Mapping[str, pl.Expr] = field(default_factory=dict)
    """What some columns of `rounds` must be, given the row before. It is null where nothing follows."""
