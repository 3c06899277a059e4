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
    """The band of each axis that it covers."""
    positions: int
    """How often play reached it."""
    gain: StoredEstimate
    """What the bold answer makes over the safe one, in points."""
    thin: bool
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
    """What a player gains by following the charts, against always giving the safe answer."""
    fresh_seed: int
