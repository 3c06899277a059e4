"""The record that `tune --fit` keeps."""

from dataclasses import dataclass
from typing import Any

from manpan.jobs.design import StoredEstimate, StoredPlayer
from manpan.studies.tune.design import Searched


@dataclass(frozen=True)
class Outcome:
    """How near the best player comes to one target."""

    target: float
    got: StoredEstimate
    met: bool
    tolerance: float


@dataclass(frozen=True)
class Fit:
    parameters: dict[str, Any]
    figures: dict[str, StoredEstimate]


@dataclass(kw_only=True)
class Fitted(Searched):
    fit: dict[str, Outcome]
    """The outcome for each target, keyed by the figure's name."""
    opponent: StoredPlayer | None = None
    steps: int
    before: dict[str, StoredEstimate]
    fits: list[Fit]
    """The best player, followed by any players from other starting points that meet every target."""
