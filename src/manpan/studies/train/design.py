"""The design of a training, and the record that a finished one keeps."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from manpan.jobs.design import CARRIED_OVER, Design, StoredEstimate, StoredPlayer
from manpan.training.course import Course


@dataclass(kw_only=True)
class Training(Design, Course):
    start: Annotated[StoredPlayer | None, Field(alias="from")] = field(default=None, metadata=CARRIED_OVER)
    opposed: bool = field(default=False, metadata=CARRIED_OVER)


@dataclass(frozen=True)
class CurvePoint:
    rounds: int
    edge: StoredEstimate


@dataclass(frozen=True)
class Difference:
    """A figure in which the trained player clearly differs from its opponent, overall or in one band of a breakdown."""

    metric: str
    by: str | None
    band: int | None
    trained: StoredEstimate
    opponent: StoredEstimate


@dataclass(kw_only=True)
class Trained(Training):
    edge: StoredEstimate
    fresh_seed: int
    curve: list[CurvePoint]
    differences: list[Difference]
    weights_sha256: str
