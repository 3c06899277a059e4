"""What an economy study plays: a service, and any variants of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Self

import tomli_w

from manpan.base.files import Json
from manpan.jobs.design import CARRIED_OVER, StoredPlayer, as_json, stored_by
from manpan.jobs.variants import Variant
from manpan.optimise.varied import BASELINE, Varied
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.simulate.service.plan import Service
from manpan.store.manifest import arm_folder

SERVICE_FILE = "service.toml"


@dataclass(kw_only=True)
class Economy(Varied):
    plan: Annotated[Service, stored_by(Service.from_json)]
    id: str = field(metadata=CARRIED_OVER)
    """It tells this folder's receipts from another's."""
    others: dict[str, StoredPlayer] = field(default_factory=dict)
    """The players that variants give to groups, by label."""

    def service_of(self, variant: Variant) -> Service:
        return self.plan.changed(variant.rules, self.others)

    def parts(self, folder: Path) -> dict[str, tuple[Path, "Economy"]]:
        """Give the folder and the design of the baseline and of each variant. A variant's is an economy of its own."""
        parts = {BASELINE: (folder, self)}
        for name, variant in list(self.all_variants.items())[1:]:
            service = replace(self.service_of(variant), title="")
            parts[name] = arm_folder(folder, name), Economy(plan=service, id=f"{self.id} {variant}", variants=[])
        return parts

    def own_players(self) -> list[Player]:
        return [*self.plan.players, *self.others.values()]

    def tables(self) -> list[Plan]:
        tables = (each for variant in self.all_variants.values() for each in self.service_of(variant).every_table())
        return list({(each.lineup[0], repr(each.rules)): each for each in tables}.values())

    def to_json(self) -> Json:
        return super().to_json() | {"reported": self.reported, **as_json(self.sizing)}

    @classmethod
    def read(cls, folder: Path) -> Self:
        design = super().read(folder)
        for table in design.tables():
            table.take_as_checked()
        return design

    def service_file(self) -> str:
        """Write the service as a user would, with every change by --rule in it."""
        service = self.plan
        stored, rules = service.to_json(), service.game.differences(service.rules)
        groups = [
            each | {"player": player.spec} for each, player in zip(stored["groups"], service.players, strict=True)
        ]
        head = {"game": service.game.name, "days": service.days, "worlds": service.matches, "slots": service.slots}
        rest = {"seed": service.seed, "rules": rules, "daily": service.daily, "channels": stored["channels"]}
        return tomli_w.dumps(head | rest | {"groups": groups})
