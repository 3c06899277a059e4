"""`Design`: what a study plays, as a dataclass that is stored in the folder's `run.json` and read back from it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import GetPydanticSchema, TypeAdapter
from pydantic_core import core_schema

from manpan.base.files import Json
from manpan.jobs.sizing import Sizing
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.stats.estimate import Estimate
from manpan.store.manifest import read_manifest, write_manifest
from manpan.store.weights import weights_folder

T = TypeVar("T")

CARRIED_OVER = {"carried_over": True}
"""The metadata of a field that a resumed study takes from its folder, such as what it has measured so far."""


def stored_by(read: Callable[[Any, Path], object]) -> GetPydanticSchema:
    """Make the annotation for a class that has its own `to_json`.

    `read` rebuilds the object from that JSON and the folder of the stored weights.
    """
    schema = core_schema.with_info_plain_validator_function(
        lambda stored, info: read(stored, info.context or Path()),
        serialization=core_schema.plain_serializer_function_ser_schema(lambda value: value.to_json()),
    )
    return GetPydanticSchema(lambda *_: {**schema})


StoredPlayer = Annotated[Player, stored_by(Player.from_json)]
StoredEstimate = Annotated[Estimate, stored_by(lambda stored, _: Estimate(**stored))]

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def as_json(record: object) -> Json:
    """Turn a dataclass into JSON, following the annotations of its fields."""
    stored: Json = _adapter(type(record)).dump_python(record, by_alias=True)
    return stored


def from_json(kind: type[T], stored: Json, weights: Path = Path()) -> T:
    record: T = _adapter(kind).validate_python(stored, context=weights)
    return record


@dataclass(kw_only=True)
class Design:
    """A study subclasses this, and adds a field for each choice that its user makes."""

    plan: Annotated[Plan, stored_by(Plan.from_json)]
    """The game, rules, players, size and seed."""
    reported: bool = True
    sizing: Sizing = field(default_factory=Sizing)
    """The driver fills in `reported` and `sizing` from the request."""

    def arms(self) -> dict[str, Plan]:
        """Name the runs that the study stores under `arms/`. They are all played on the same deals."""
        return {}

    @property
    def checks_disk_as_it_plays(self) -> bool:
        """Whether the study checks for disk space itself, because it may need far less than its plan's size."""
        return False

    def own_players(self) -> list[Player]:
        """The plan's players, and those in the design's other fields."""
        return [*self.plan.players, *(value for value in vars(self).values() if isinstance(value, Player))]

    def tables(self) -> list[Plan]:
        """Plans that between them have every player under every rule set that it will meet."""
        return [replace(self.plan, players=tuple(self.own_players())), *self.arms().values()]

    def every_player(self) -> list[Player]:
        return [*self.own_players(), *(player for plan in self.arms().values() for player in plan.players)]

    def to_json(self) -> Json:
        own, arms = as_json(self), list(self.arms())
        plan, extension = own.pop("plan"), {"reported": own.pop("reported"), **own.pop("sizing")}
        # Only a study with arms can be extended, or go without its report.
        return {**plan, **own, **(extension if arms else {}), "arms": arms}

    def write(self, folder: Path, kind: str, complete: bool) -> None:
        write_manifest(folder, kind, complete, self.to_json())

    @classmethod
    def read(cls, folder: Path) -> Self:
        weights = weights_folder(folder)
        return read_manifest(
            folder, lambda stored: from_json(cls, {**stored, "plan": stored, "sizing": stored}, weights)
        )
