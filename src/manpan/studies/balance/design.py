"""What a balance study plays: its variants, its panels of players and its targets.

A *variant* is the baseline's rules with some settings changed. A *panel* is a choice of players with which the baseline
and every variant are played. The main panel has the user's players. A second opinion, --robust and --retune add
others. An *arm* is
one stored run. Each variant has an arm for each panel, and an arm for each seat to measure skill.
"""

from dataclasses import dataclass, field, replace

import tomli_w

from manpan.analysis.edge import seating_arms
from manpan.engine.game import HEURISTIC
from manpan.jobs.design import CARRIED_OVER, StoredEstimate, StoredPlayer
from manpan.jobs.variants import Variant
from manpan.optimise.habits import Difference
from manpan.optimise.varied import BASELINE, Varied
from manpan.players.player import Player
from manpan.simulate.plan import Plan

STUDY_FILE = "variants.toml"
MAIN, RETUNED = "main", "retuned"
RETRAINED = (RETUNED, f"{RETUNED}-2", f"{RETUNED}-3")
"""The panels of a retuned learned player. Training is random, so there is a panel for each of several seeds."""
_SIDE_MATCHES = 500


def tuned_name(variant: str, panel: str) -> str:
    return variant + panel.removeprefix(RETUNED)


@dataclass(frozen=True)
class Adapting:
    """What a player who has learnt a variant wins from one who has learnt only the baseline, and how."""

    gain: StoredEstimate
    differences: list[Difference]


@dataclass(kw_only=True)
class Balance(Varied):
    survey: bool = field(default=False, metadata=CARRIED_OVER)
    """Whether the study tries every rule in turn, which it does when the user asks for no variant."""
    stronger: StoredPlayer
    weaker: StoredPlayer
    robust: bool = False
    styles: dict[str, StoredPlayer] = field(default_factory=dict, metadata=CARRIED_OVER)
    """The players that `--robust` adds, by the name of their panel."""
    second_opinion: StoredPlayer | None = field(default=None, metadata=CARRIED_OVER)
    """The `heuristic` that checks the default player's findings on part of the deals, unless --robust has one."""
    retune: bool = False
    tuned: dict[str, StoredPlayer] = field(default_factory=dict, metadata=CARRIED_OVER)
    """The players of `--retune`, keyed by `tuned_name`. Each is added as soon as its tuning ends."""
    adapting: dict[str, Adapting] = field(default_factory=dict, metadata=CARRIED_OVER)
    """What `--retune` found for each variant, keyed by the name of its main arm."""

    def plan_of(self, variant: Variant, player: Player | None = None) -> Plan:
        return variant.of(self.plan, player)

    @property
    def retuned_panels(self) -> tuple[str, ...]:
        return () if not self.retune else RETRAINED if self.plan.players[0].is_learned else (RETUNED,)

    def untuned(self, name: str) -> list[str]:
        """List the retuned panels for which this variant does not have its player yet."""
        return [panel for panel in self.retuned_panels if tuned_name(name, panel) not in self.tuned]

    def lacks_adapting(self, name: str) -> bool:
        return self.retune and name != BASELINE and name not in self.adapting

    def panel_arms(self, name: str) -> dict[str, tuple[str, Plan]]:
        """Map each panel to the name and the plan of this variant's arm in that panel."""
        variant = self.variant(name)
        ready = (panel for panel in self.retuned_panels if panel not in self.untuned(name))
        players = self.styles | {panel: self.tuned[tuned_name(name, panel)] for panel in ready}
        checked = {}
        if self.second_opinion:
            plan = replace(self.plan_of(variant, self.second_opinion), matches=self.side_matches, events=0)
            checked[HEURISTIC] = f"{name}-{HEURISTIC}", plan
        return {
            MAIN: (name, self.plan_of(variant)),
            **checked,
            **{panel: (f"{name}-{panel}", self.plan_of(variant, player)) for panel, player in players.items()},
        }

    @property
    def side_matches(self) -> int:
        """The size of the arms of the second opinion and of skill, which play only part of the deals to stay cheap."""
        return min(self.plan.matches, max(self.plan.matches // 4, _SIDE_MATCHES))

    def skill_plan(self, variant: Variant) -> Plan:
        return replace(self.plan_of(variant, self.weaker), matches=self.side_matches, events=0)

    def skill_arms(self, name: str) -> dict[str, Plan]:
        return seating_arms(f"{name}-skill", self.skill_plan(self.variant(name)), self.stronger, self.weaker)

    def arms_of(self, name: str) -> dict[str, Plan]:
        return dict(self.panel_arms(name).values()) | self.skill_arms(name)

    def arms(self) -> dict[str, Plan]:
        return {arm: plan for name in self.all_variants for arm, plan in self.arms_of(name).items()}

    def study_file(self) -> str:
        """Write the named variants as a TOML study file, because no flag can state them."""
        named = {variant.name: variant.rules for variant in self.variants if variant.name}
        return tomli_w.dumps({"game": self.plan.game.name, "variants": named})
