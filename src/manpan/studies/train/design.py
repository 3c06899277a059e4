"""The record that a finished training keeps. The study's design is `Training`, in `optimise/training.py`."""

from dataclasses import dataclass

from manpan.jobs.design import StoredEstimate
from manpan.optimise.training import Training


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
