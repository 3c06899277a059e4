"""What `tune` searches, with or without `--fit`, and the record that it keeps."""

from dataclasses import dataclass
from typing import Any, TypeVar

from manpan.jobs.asked import Asked
from manpan.jobs.design import Design, StoredEstimate, StoredPlayer
from manpan.optimise.space import Space
from manpan.simulate.plan import Plan
from manpan.studies.tune.command import PARAMETERS, TUNED

D = TypeVar("D", bound=Design)

KIND = "tune"
_COMPILED_DEALS, _PYTHON_DEALS = 20_000, 1000


def space_and_plan(asked: Asked[D], fitting: bool) -> tuple[Space, Plan]:
    """Resolve the parameters to search, and the deals that each candidate gets."""
    space = Space.of(asked.game, asked.player(TUNED), asked.request[PARAMETERS], fitting)
    deals = _PYTHON_DEALS if space.start.strategy.runs_python else _COMPILED_DEALS
    return space, asked.plan_of_rounds(deals, space.start)


@dataclass(kw_only=True)
class Searched(Design):
    """The players of its plan are the starting point."""

    searched: list[str]
    chosen: list[str]
    """The `--parameter` options, as they were typed."""
    parameters: dict[str, Any]
    """Those of the best player found."""
    fresh_seed: int
    """The seed of the deals on which the result was measured. The search never saw them."""


@dataclass(kw_only=True)
class Tuned(Searched):
    opponent: StoredPlayer
    edge_before: StoredEstimate
    edge: StoredEstimate
    generations: list[StoredEstimate]
    """The edge at the centre of each generation."""
