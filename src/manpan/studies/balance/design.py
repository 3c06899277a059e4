"""What a balance study plays: its variants, its panels of players and its targets."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import tomli_w

from manpan.analysis.edge import seating_arms
from manpan.base import values
from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.jobs.sizing import Sizing
from manpan.optimise.targets import Target
from manpan.players.player import Player
from manpan.simulate.plan import Plan

STUDY_FILE = "variants.toml"
BASELINE, MAIN, RETUNED = "baseline", "main", "retuned"
RETRAINED = (RETUNED, f"{RETUNED}-2", f"{RETUNED}-3")
"""Training is random, so a learned player gets a panel for each of several seeds."""
_SKILL_MATCHES = 500


def tuned_name(variant: str, panel: str) -> str:
    return variant + panel.removeprefix(RETUNED)


@dataclass(frozen=True)
class Variant:
    rules: dict[str, Any]
    """The settings that it was given."""
    name: str | None = None
    """The user's name for it, or its preset's."""

    def __str__(self) -> str:
        return ", ".join(f"{name}={values.spelled(value)}" for name, value in self.rules.items())

    def of(self, plan: Plan, player: Player | None = None) -> Plan:
        """The plan under these rules; with `player` in every seat, if one is given."""
        rules = {**plan.rules, **self.rules}
        seats, players = plan.game.seats(rules), plan.players
        if player is None and seats != len(players) and len(plan.labels) > 1:
            raise InputError(
                Text(
                    "A variant has {seats} seats, so it cannot take the {n} different players. Give --player once.",
                    "자리가 {seats}개인 변형이 있어 서로 다른 플레이어 {n}명을 앉힐 수 없습니다. --player 옵션을 한 "
                    "번만 주세요.",
                ),
                seats=seats,
                n=len(players),
            )
        seated = players if seats == len(players) else players[:1] * seats
        others = tuple(replace(player, bankroll=each.bankroll) for each in seated) if player else seated
        return replace(plan, rules=rules, players=others)


@dataclass
class Balance:
    plan: Plan
    """The baseline."""
    variants: list[Variant]
    sweeps: dict[str, list[Any]]
    grid: bool
    survey: bool
    """No variant was asked for, so every rule is tried."""
    stronger: Player
    weaker: Player
    styles: dict[str, Player]
    retune: bool
    targets: list[Target]
    tuned: dict[str, Player] = field(default_factory=dict)
    """By `tuned_name`, as each is found."""
    solved: Json | None = None
    """What `--solve` found. Its value is the one variant."""
    reported: bool = True
    sizing: Sizing = field(default_factory=Sizing)

    @cached_property
    def all_variants(self) -> dict[str, Variant]:
        """By arm's name, the baseline first."""
        return {
            BASELINE: Variant({}),
            **{f"variant-{number:03d}": each for number, each in enumerate(self.variants, 1)},
        }

    def solved_ends(self) -> list[Variant]:
        return [Variant({self.solved["key"]: self.solved[end]}) for end in ("low", "high")] if self.solved else []

    def plan_of(self, variant: Variant, player: Player | None = None) -> Plan:
        return variant.of(self.plan, player)

    @property
    def retuned_panels(self) -> tuple[str, ...]:
        return () if not self.retune else RETRAINED if self.plan.players[0].is_learned else (RETUNED,)

    def untuned(self, name: str) -> list[str]:
        """The panels for which this variant still lacks a player."""
        return [panel for panel in self.retuned_panels if tuned_name(name, panel) not in self.tuned]

    def panel_arms(self, name: str) -> dict[str, tuple[str, Plan]]:
        """By panel of players: the name and plan of a variant's arm."""
        variant = self.all_variants[name]
        found = (panel for panel in self.retuned_panels if panel not in self.untuned(name))
        players = self.styles | {panel: self.tuned[tuned_name(name, panel)] for panel in found}
        return {
            MAIN: (name, self.plan_of(variant)),
            **{panel: (f"{name}-{panel}", self.plan_of(variant, player)) for panel, player in players.items()},
        }

    @property
    def skill_matches(self) -> int:
        """Skill takes an arm for every seat, so it gets a share of the deals."""
        return min(self.plan.matches, max(self.plan.matches // 4, _SKILL_MATCHES))

    def skill_plan(self, variant: Variant) -> Plan:
        return replace(self.plan_of(variant, self.weaker), matches=self.skill_matches, events=0)

    def skill_arms(self, name: str) -> dict[str, Plan]:
        return seating_arms(f"{name}-skill", self.skill_plan(self.all_variants[name]), self.stronger, self.weaker)

    def arms_of(self, name: str) -> dict[str, Plan]:
        return dict(self.panel_arms(name).values()) | self.skill_arms(name)

    def arms(self) -> dict[str, Plan]:
        return {arm: plan for name in self.all_variants for arm, plan in self.arms_of(name).items()}

    def study_file(self) -> str:
        """The named variants, which no flag can state, as a study file."""
        named = {variant.name: variant.rules for variant in self.variants if variant.name}
        return tomli_w.dumps({"game": self.plan.game.name, "variants": named})

    def design(self) -> Json:
        """What must stay the same when it is resumed."""
        return {
            "variants": [asdict(each) for each in self.variants],
            "robust": bool(self.styles),
            "retune": self.retune,
        }

    def to_json(self) -> Json:
        return {
            **self.plan.to_json(),
            **self.design(),
            "sweeps": self.sweeps,
            "grid": self.grid,
            "survey": self.survey,
            "stronger": self.stronger.to_json(),
            "weaker": self.weaker.to_json(),
            "styles": {name: player.to_json() for name, player in self.styles.items()},
            "targets": [asdict(target) for target in self.targets],
            "tuned": {name: player.to_json() for name, player in self.tuned.items()},
            "solve": self.solved,
            "reported": self.reported,
            **self.sizing.to_json(),
            "arms": list(self.arms()),
        }

    @classmethod
    def from_json(cls, stored: Json, kept: Path) -> "Balance":
        styles, tuned = (
            {name: Player.from_json(each, kept) for name, each in stored[key].items()} for key in ("styles", "tuned")
        )
        return cls(
            Plan.from_json(stored, kept),
            [Variant(**each) for each in stored["variants"]],
            stored["sweeps"],
            stored["grid"],
            stored["survey"],
            Player.from_json(stored["stronger"], kept),
            Player.from_json(stored["weaker"], kept),
            styles,
            stored["retune"],
            [Target(**each) for each in stored["targets"]],
            tuned,
            stored.get("solve"),
            stored.get("reported", True),
            Sizing.from_json(stored),
        )
