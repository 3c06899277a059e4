"""What a balance study plays: its variants, its panels of players and its targets."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import product

from pydantic import field_validator

from manpan.base import limits, values
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.files import Json
from manpan.base.models import located
from manpan.base.progress import notice
from manpan.base.text import Text, duration
from manpan.engine.game import Game
from manpan.engine.measures import Measure, Unit
from manpan.engine.settings import RuleSet, Value
from manpan.games.rulebook import parse_rules, preset_rules
from manpan.players.player import Player
from manpan.players.spec import DEFAULT_PLAYER, parse_player
from manpan.simulate.plan import Plan
from manpan.simulate.request import Request, listed
from manpan.simulate.runner import guessed_seconds
from manpan.stats.estimate import Estimate
from manpan.studies.seatings import seating_arms

STUDY_FILE = "variants.toml"
MAIN, RETUNED = "main", "retuned"
_TARGET = re.compile(r"\s*([\w-]+)\s*(<=|>=|<|>|≤|≥)\s*([^%]*?)\s*(%?)\s*")
_SKILL_MATCHES = 500


class BalanceRequest(Request):
    vary: dict[str, object] = {}
    grid: bool = False
    against: list[str] = []
    variants: dict[str, dict[str, object]] = {}
    target: list[str] | None = None
    robust: bool | None = None
    retune: bool | None = None
    stronger: str | None = None
    weaker: str | None = None

    @field_validator("against", "target", mode="before")
    @classmethod
    def _texts(cls, value: object) -> object:
        return listed(value)


@dataclass(frozen=True)
class Variant:
    rules: dict[str, Value]
    """The settings that it was given."""
    name: str | None = None
    """The user's name for it, or its preset's."""

    def __str__(self) -> str:
        return ", ".join(f"{name}={values.spelled(value)}" for name, value in self.rules.items())


@dataclass(frozen=True)
class Target:
    metric: str
    at_most: bool
    bound: float

    @classmethod
    def parse(cls, text: str, metrics: Mapping[str, Measure]) -> "Target":
        found = _TARGET.fullmatch(text[:200])
        if not found or (bound := values.decimal(found[3])) is None or not math.isfinite(bound):
            raise InputError(f'{quoted(text)} is not a target. Write one like "dealer_win_rate<=0.55", in quotes.')
        if (metric := values.folded(found[1])) not in metrics:
            raise unknown("metric", found[1], metrics)
        bound = bound / 100 if found[4] else bound
        if metrics[metric].unit in (Unit.SHARE, Unit.PORTION) and not 0 <= bound <= 1:
            raise InputError(f"{metric} lies between 0 and 1, so {quoted(text)} decides nothing. Write 0.55 or 55%.")
        return cls(metric, found[2][0] in "<≤", float(bound))

    def __str__(self) -> str:
        return f"{self.metric}{'<=' if self.at_most else '>='}{self.bound:.12g}"

    def judge(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None or estimate.low < self.bound < estimate.high:
            return "undecided"
        return "meets" if (estimate.high <= self.bound if self.at_most else estimate.low >= self.bound) else "misses"


@dataclass
class Balance:
    plan: Plan
    """The baseline."""
    variants: list[Variant]
    sweeps: dict[str, list[Value]]
    grid: bool
    survey: bool
    """No variant was asked for, so every rule is tried."""
    stronger: Player
    weaker: Player
    styles: dict[str, Player]
    retune: bool
    targets: list[Target]
    tuned: dict[str, Player] = field(default_factory=dict)
    """By arm's name, as each is found."""

    def all_variants(self) -> dict[str, Variant]:
        """By arm's name, the baseline first."""
        return {
            "baseline": Variant({}),
            **{f"variant-{number:03d}": each for number, each in enumerate(self.variants, 1)},
        }

    def plan_of(self, variant: Variant, player: Player | None = None) -> Plan:
        rules = {**self.plan.rules, **variant.rules}
        seats, players = self.plan.game.seats(rules), self.plan.players
        if player is None and seats != len(players) and len(self.plan.labels) > 1:
            raise InputError(
                f"A variant has {seats} seats, so it cannot take the {len(players)} different players. "
                "Give --player once."
            )
        return replace(
            self.plan,
            rules=rules,
            players=players if player is None and seats == len(players) else (player or players[0],) * seats,
        )

    def panel_arms(self, name: str) -> dict[str, tuple[str, Plan]]:
        """By panel of players: the name and plan of a variant's arm."""
        variant = self.all_variants()[name]
        players = {**self.styles, **({RETUNED: self.tuned[name]} if name in self.tuned else {})}
        return {
            MAIN: (name, self.plan_of(variant)),
            **{panel: (f"{name}-{panel}", self.plan_of(variant, player)) for panel, player in players.items()},
        }

    @property
    def skill_matches(self) -> int:
        """Skill takes an arm for every seat, so it gets a share of the deals."""
        return min(self.plan.matches, max(self.plan.matches // 4, _SKILL_MATCHES))

    def skill_arms(self, name: str) -> dict[str, Plan]:
        plan = replace(self.plan_of(self.all_variants()[name], self.weaker), matches=self.skill_matches, events=0)
        return seating_arms(f"{name}-skill", plan, self.stronger, self.weaker)

    def arms_of(self, name: str) -> dict[str, Plan]:
        return dict(self.panel_arms(name).values()) | self.skill_arms(name)

    def arms(self) -> dict[str, Plan]:
        return {arm: plan for name in self.all_variants() for arm, plan in self.arms_of(name).items()}

    def study_file(self) -> str:
        """The named variants, which no flag can state, as a study file."""
        lines = [f'game = "{self.plan.game.name}"']
        for variant in filter(lambda each: each.name, self.variants):
            lines += ["", f"[variants.{json.dumps(variant.name, ensure_ascii=False)}]"]
            lines += [f"{key} = {json.dumps(value)}" for key, value in variant.rules.items()]
        return "\n".join(lines) + "\n"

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
            "arms": list(self.arms()),
        }

    @classmethod
    def from_json(cls, stored: Json) -> "Balance":
        styles, tuned = (
            {name: Player.from_json(each) for name, each in stored[key].items()} for key in ("styles", "tuned")
        )
        return cls(
            Plan.from_json(stored),
            [Variant(**each) for each in stored["variants"]],
            stored["sweeps"],
            stored["grid"],
            stored["survey"],
            Player.from_json(stored["stronger"]),
            Player.from_json(stored["weaker"]),
            styles,
            stored["retune"],
            [Target(**each) for each in stored["targets"]],
            tuned,
        )


def styled_players(game: Game) -> dict[str, Player]:
    return {
        name: parse_player(game, DEFAULT_PLAYER).with_parameters(changes, name) for name, changes in game.styles.items()
    }


def parse_sweeps(game: Game, vary: Mapping[str, object]) -> dict[str, list[Value]]:
    sweeps: dict[str, list[Value]] = {}
    for key, typed in vary.items():
        given = (
            typed.split(",")
            if isinstance(typed, str)
            else typed
            if isinstance(typed, list | tuple | range)
            else [typed]
        )
        if isinstance(typed, str) and re.search(r"\d,0\d\d(?!\d)", typed):
            raise InputError(f"In --vary {key}={typed} the commas split values. Write large numbers as 100_000 or 1e5.")
        if isinstance(typed, str) and re.search(r"\d,\d{3}(?!\d)", typed):
            read = Text(
                "Note: --vary {key}={typed} is read as {n} values: {each}. For one large number, leave its commas out.",
                "참고: --vary {key}={typed} 옵션은 값 {n}개({each})로 읽었습니다. 큰 수 하나라면 쉼표를 빼세요.",
            )
            notice(read(key=key, typed=typed, n=len(given), each=Text(" and ", " 및 ")().join(typed.split(","))))
        if not given:
            raise InputError(f"No values are given for {quoted(key)}. List some, as in --vary {key}=1,2.")
        parsed = [parse_rules(game, {key: value}) for value in given]
        (name,) = parsed[0]
        if name in sweeps:
            raise InputError(f"{quoted(name)} is varied twice. List its values once.")
        sweeps[name] = [each[name] for each in parsed]
    return sweeps


def asked_variants(request: BalanceRequest, plan: Plan, sweeps: Mapping[str, list[Value]]) -> list[Variant]:
    if request.grid and not sweeps:
        raise InputError(
            "--grid crosses the values of --vary, and none is given. Add --vary KEY=V1,V2 for each setting."
        )
    count = math.prod(map(len, sweeps.values())) if request.grid else sum(map(len, sweeps.values()))
    if (count := count + len(request.against) + len(request.variants)) > limits.VARIANTS:
        seconds = min(count, 10**18) * plan.rounds * guessed_seconds(plan) * (1 + plan.seats / 4)
        raise InputError(
            f"That is {count:,} variants, which would take about {duration(seconds)} on one core. "
            f"The limit is {limits.VARIANTS:,}. Vary fewer settings or values."
        )
    if request.grid:
        variants = [Variant(dict(zip(sweeps, chosen, strict=True))) for chosen in product(*sweeps.values())]
    else:
        variants = [Variant({name: value}) for name, chosen in sweeps.items() for value in chosen]
    for preset in request.against:
        rules = preset_rules(plan.game, preset, request.folder_of("against"))
        variants.append(Variant({name: value for name, value in rules.items() if value != plan.rules[name]}, preset))
    for name, settings in request.variants.items():
        with located(f"The variant {quoted(name)}"):
            variants.append(Variant(parse_rules(plan.game, settings), name))
    names = [variant.name for variant in variants if variant.name is not None]
    if len(set(filter(None, names))) < len(names):
        raise InputError("Each variant and each --against needs a name of its own. Rename or remove the repeat.")
    return variants


def survey(game: Game, rules: RuleSet) -> Iterator[Variant]:
    """Each rule switched off or to its usual alternative; back to its default if it is there already."""
    for name, setting in game.rules.declared().items():
        if setting.instead is not None:
            yield Variant({name: setting.default if rules[name] == setting.instead else setting.instead})
