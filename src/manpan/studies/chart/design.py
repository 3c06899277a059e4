"""What a chart study plays, and the record that it keeps."""

from dataclasses import dataclass
from typing import Any

from manpan.jobs.design import Design, StoredEstimate
from manpan.jobs.variants import Variant


@dataclass(kw_only=True)
class Charting(Design):
    variants: list[Variant]


@dataclass(frozen=True)
class Cell:
    position: dict[str, list[int]]
    """For each axis, the lowest and the highest value that the cell covers."""
    positions: int
    """The number of positions in this cell that came up in play."""
    gain: StoredEstimate
    """The mean gain of the bold answer over the safe one, in points."""
    thin: bool
    """Whether the cell came up in too few matches to be relied on."""
    too_skewed: bool


@dataclass(frozen=True)
class ChartedVariant:
    name: str
    rules: dict[str, Any]
    charts: dict[str, list[Cell]]


@dataclass(kw_only=True)
class Charted(Design):
    charts: dict[str, list[Cell]]
    variants: list[ChartedVariant]
    follower_edge: StoredEstimate
    """The edge of a player who follows the charts, over players who always give the safe answer."""
    fresh_seed: int
