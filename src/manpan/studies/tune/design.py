"""What `tune` searches, with or without `--fit`, and the record that it keeps."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

from manpan.engine.settings.parameters import HANDICAP
from manpan.jobs.asked import Asked
from manpan.jobs.design import Design, StoredEstimate, StoredPlayer
from manpan.optimise.space import Space
from manpan.simulate.plan import Plan
from manpan.studies.tune.command import PARAMETERS, TUNED

D = TypeVar("D", bound=Design)

KIND = "tune"
_COMPILED_DEALS, _PYTHON_DEALS = 20_000, 1000


def space_and_plan(asked: Asked[D], fitting: bool, opposed: bool = False) -> tuple[Space, Plan]:
    """Resolve the parameters to search, and the deals that each candidate gets."""
    player, typed = asked.player(TUNED), asked.request[PARAMETERS]
    if opposed and player.weights and not typed:  # People will see its errors, so they should look natural.
        space = replace(Space.of(asked.game, player, [HANDICAP, "*_bias"]), typed=())
    else:
        space = Space.of(asked.game, player, typed, fitting)
    deals = _PYTHON_DEALS if space.start.strategy.runs_python else _COMPILED_DEALS
    return space, asked.plan_of_rounds(deals, space.start)


@dataclass(kw_only=True)
class Searched(Design):
    """The fields that the records of tuning and of fitting share. The plan's players are the starting point."""

    searched: list[str]
    chosen: list[str]
    """The `--parameter` options, as they were typed."""
    parameters: dict[str, Any]
    """The parameters of the best player that was found."""
    fresh_seed: int
    """The seed of the deals on which the result was measured. The search never saw them."""


@dataclass(kw_only=True)
class Tuned(Searched):
    opponent: StoredPlayer
    edge_before: StoredEstimate
    edge: StoredEstimate
    generations: list[StoredEstimate]
    """For each generation, the edge of the player at the centre of its candidates."""
