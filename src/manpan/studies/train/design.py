"""The design of a training, and the record that a finished one keeps."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from manpan.jobs.design import CARRIED_OVER, Design, StoredEstimate, StoredPlayer
from manpan.optimise.habits import Difference
from manpan.training.course import Course


@dataclass(kw_only=True)
class Training(Design, Course):
    start: Annotated[StoredPlayer | None, Field(alias="from")] = field(default=None, metadata=CARRIED_OVER)
    opposed: bool = field(default=False, metadata=CARRIED_OVER)


@dataclass(frozen=True)
class CurvePoint:
    rounds: int
    edge: StoredEstimate


@dataclass(kw_only=True)
class Trained(Training):
    edge: StoredEstimate
    gain: StoredEstimate | None = None
    """The edge less that of the player that the training went on from, on the same deals."""
    fresh_seed: int
    curve: list[CurvePoint]
    differences: list[Difference]
    weights_sha256: str
