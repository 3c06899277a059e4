"""A variant of the rules, and the values that `--vary` asks to try."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.base.values import spelled, split_list
from manpan.engine.settings.lists import ListSetting
from manpan.engine.settings.setting import Value
from manpan.games.rulebook import Knob
from manpan.jobs.request import Request
from manpan.players.player import Player
from manpan.simulate.options import GRID, VARY
from manpan.simulate.plan import Plan


@dataclass(frozen=True)
class Variant:
    rules: dict[str, Any]
    """The settings that the variant changes."""
    name: str | None = None
    """The user's name for the variant, or its preset as it was typed."""
    is_preset: bool = False
    """Whether `name` is a preset, and so is for programs and not for readers."""

    def __str__(self) -> str:
        return ", ".join(f"{name}={spelled(value)}" for name, value in self.rules.items())

    def of(self, plan: Plan, player: Player | None = None) -> Plan:
        """Return the plan under this variant's rules. If `player` is given, it takes every seat."""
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
        own = "" if self.is_preset else " ".join((self.name or "").split())[: limits.NAME_CHARACTERS]
        name = plan.rules_name if rules == plan.rules else own if own.isprintable() else ""
        return replace(plan, rules=rules, players=others, title="", rules_name=name)


def parse_sweeps(knob_of: Callable[[str], Knob], vary: Mapping[str, object]) -> dict[str, list[Value]]:
    sweeps: dict[str, list[Value]] = {}
    for key, typed in vary.items():
        name, setting, *_ = knob = knob_of(key)
        if isinstance(typed, str) and isinstance(setting, ListSetting):
            raise InputError(
                Text(
                    "{key} is a list, which --vary cannot hold. Give it in a study file's variant, or with --against "
                    "FILE.toml.",
                    "{key} 설정은 목록이라 --vary 옵션에 쓸 수 없습니다. 실험 파일의 변형에 적거나 --against "
                    "FILE.toml 옵션으로 주세요.",
                ),
                key=key,
            )
        most = setting.high if setting.numeric else 0
        listed = split_list(typed, f"--vary {key}={typed}", most) if isinstance(typed, str) else typed
        given = listed if isinstance(listed, list | tuple | range) else [listed]
        if not given:
            raise InputError(
                Text(
                    "No values are given for {name}. List some, as in --vary {key}=1,2.",
                    "{name} 설정에 줄 값이 없습니다. --vary {key}=1,2처럼 적으세요.",
                ),
                name=quoted(key),
                key=key,
            )
        if name in sweeps:
            raise InputError(
                Text(
                    "{name} is varied twice. List its values once.",
                    "{name} 설정을 두 번 바꾸고 있습니다. 값을 한 번에 적으세요.",
                ),
                name=quoted(name),
            )
        sweeps[name] = list(map(knob.parse, given))
    return sweeps


def _dotted(table: Mapping[str, object], prefix: str = "") -> dict[str, object]:
    """TOML reads the key daily.gift as a table inside a table. Join such keys again."""
    parts = (
        _dotted(each, f"{prefix}{key}.") if isinstance(each, Mapping) and each else {prefix + key: each}
        for key, each in table.items()
    )
    return {key: value for part in parts for key, value in part.items()}


def asked_sweeps(request: Request, plan: Plan) -> dict[str, list[Value]]:
    """Merge the sweeps of the config file and the flags. A flag replaces the file's values for the same setting."""
    sweeps: dict[str, list[Value]] = {}
    for _, given in request.layers(VARY):
        parsed = parse_sweeps(plan.knob, _dotted(given))
        sweeps = {name: values for name, values in sweeps.items() if name not in parsed} | parsed
    return sweeps


def count_swept(request: Request, sweeps: Mapping[str, list[Value]]) -> int:
    """Count the variants that `swept` would make."""
    if request[GRID] and not sweeps:
        raise InputError(
            Text(
                "--grid crosses the values of --vary, and none is given. Add --vary KEY=V1,V2 for each setting.",
                "--grid 옵션은 --vary 값을 조합하는데, 그 값이 없습니다. 설정마다 --vary KEY=V1,V2 옵션을 더하세요.",
            )
        )
    return math.prod(map(len, sweeps.values())) if request[GRID] else sum(map(len, sweeps.values()))


def swept(request: Request, sweeps: Mapping[str, list[Value]]) -> list[Variant]:
    if request[GRID]:
        return [Variant(dict(zip(sweeps, chosen, strict=True))) for chosen in product(*sweeps.values())]
    return [Variant({name: value}) for name, chosen in sweeps.items() for value in chosen]
