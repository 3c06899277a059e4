"""Turning a request into a service, and refusing one that cannot work."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from manpan.base import limits, options
from manpan.base.errors import InputError, check_count, quoted
from manpan.base.files import Json
from manpan.base.models import located
from manpan.base.names import squeezed
from manpan.base.options import Option
from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.base.values import fold_keys
from manpan.engine.settings.setting import Settings
from manpan.games.rulebook import parse_rules, rule_knob
from manpan.jobs.asked import Asked
from manpan.jobs.request import Request
from manpan.jobs.resolve import named_players, plan_for
from manpan.players.player import Player
from manpan.players.spec import DEFAULT_PLAYER, parse_player
from manpan.simulate.options import GAME, PRESET, RULES, SEED, TABLES_KEPT, TITLE
from manpan.simulate.plan import Plan
from manpan.simulate.service.plan import Service, english
from manpan.simulate.service.settings import PLAYER, REQUIRED, Channel, Daily, Group, refuse_misplaced
from manpan.studies.economy.command import CHANNELS, DAILY, DAYS, GROUPS, SLOTS, WORLDS
from manpan.studies.economy.design import Economy

_USUAL = {DAYS.name: 30, WORLDS.name: 10, SLOTS.name: 12}
_REPLACED = {"bankroll": "groups.NAME.bankroll", "refill_amount": "daily.refill_amount"}
"""The game's settings that play no part in a service, with the ones that take their place."""
_CHANNEL, _GROUP = Text("The channel {name}", "{name} 채널"), Text("The group {name}", "{name} 그룹")


def _settings(kind: type[Settings], given: Mapping[str, object]) -> Json:
    for key in given:
        refuse_misplaced(key, kind)
    parsed = kind.parse(given, Text("key", "키"), "")
    for key in (key for key in kind.fields if key in REQUIRED and key not in parsed):
        raise InputError(
            Text("The key '{key}' is missing. Add it.", "'{key}' 키({korean})가 없습니다. 추가하세요."),
            key=key,
            korean=kind.declared()[key].korean,
        )
    return kind.defaults() | parsed


def _parts(request: Request, option: Option[list[Json]], most: int) -> Iterator[tuple[str, Json]]:
    """Yield the name of each channel or group, with the rest of its keys."""
    if not (listed := request[option]):
        raise InputError(
            Text(
                "The service has no {kind}. Give a file in which each stands under [[{kind}]], as in "
                "configs/economy/service.toml.",
                "서비스에 {kind} 항목이 없습니다. configs/economy/service.toml처럼 [[{kind}]] 제목 아래에 하나씩 적은 "
                "파일을 주세요.",
            ),
            kind=option.name,
        )
    check_count(option.name, listed, most)
    names = set()
    for number, typed in enumerate(listed, 1):
        part = fold_keys((english(key), value) for key, value in typed.items())
        what = Text("The name of number {n} of the {kind}", "{kind}의 {n}번째 항목의 이름").filled(
            n=number, kind=option.name
        )
        if squeezed(name := options.line(part.pop("name", None), what)) in names:
            raise InputError(
                Text(
                    "Two {kind} are called {name}. Rename one.",
                    "{kind} 항목에 {name} 이름이 두 번 나옵니다. 하나를 바꾸세요.",
                ),
                kind=option.name,
                name=quoted(name),
            )
        names.add(squeezed(name))
        yield name, part


def _shared(request: Request, stored: Service | None) -> Plan:
    """Resolve the game, the rules of the file and the seed. What the request leaves out comes from the folder."""
    was: Json = {}
    if stored:
        was = {
            GAME.name: stored.game.name,
            SEED.name: stored.seed,
            TABLES_KEPT.name: stored.tables,
            TITLE.name: stored.title,
        }
        was |= {} if request.config or request[PRESET] else {RULES.name: stored.rules}
    flags = {name: value for name, value in request.flags.items() if name != RULES.name}
    whole = replace(request, flags=flags, written={**was, **request.written})
    return plan_for(whole, 1, players=[parse_player(Asked(whole).game, "random")], default_events=0)


def _described(asked: Asked[Economy]) -> Service:
    request, stored = asked.request, asked.stored.plan if asked.stored else None
    plan, usual = _shared(request, stored), _USUAL
    if stored:
        usual = {DAYS.name: stored.days, WORLDS.name: stored.matches, SLOTS.name: stored.slots}
    days, worlds, slots = (request[each] or usual[each.name] for each in (DAYS, WORLDS, SLOTS))
    if stored and not (request.config or request[CHANNELS] or request[GROUPS] or request[DAILY]):
        parts: Json = {key: getattr(stored, key) for key in ("daily", "channels", "groups")}
        return Service.sharing(plan, days=days, slots=slots, matches=worlds, players=stored.playable().players, **parts)
    channels, groups, players, daily = {}, {}, list[Player](), dict[str, Any]()
    with located(request.config):
        for _, given in request.layers(DAILY):
            with located(f"[{DAILY.name}]"):
                daily |= Daily.parse(given, Text("key", "키"), "")
        for name, part in _parts(request, CHANNELS, limits.SERVICE_CHANNELS):
            with located(_CHANNEL.filled(name=quoted(name))):
                rules = parse_rules(plan.game, options.table(part.pop("rules", {}), "rules"))
                for key in (key for key in part if squeezed(key) in plan.game.rules.spellings()):
                    raise InputError(
                        Text(
                            "{key} is a rule. Put it among the channel's rules, as in rules = "
                            "{{ point_value = 1000 }}.",
                            "{key} 항목은 규칙입니다. rules = {{ point_value = 1000 }}처럼 채널의 rules 안에 적으세요.",
                        ),
                        key=quoted(key),
                    )
                channels[name] = _settings(Channel, part) | {"rules": rules}
        for name, part in _parts(request, GROUPS, limits.SERVICE_GROUPS):
            with located(_GROUP.filled(name=quoted(name))):
                spec = PLAYER.parse("player", part.pop("player", DEFAULT_PLAYER))
                groups[name] = _settings(Group, part)
                players += named_players(request, plan.game, [spec], request.folder_of(GROUPS))
    parts = {"daily": Daily.defaults() | daily, "channels": channels, "groups": groups}
    return Service.sharing(plan, days=days, slots=slots, matches=worlds, players=tuple(players), **parts)


def with_labels(
    request: Request, service: Service, knob: str, values: Sequence[Any], folder: Path, players: dict[str, Player]
) -> list[Any]:
    """If the knob is a group's player, add its values to `players`, and give their labels. A SPEC may hold a secret."""
    if service.knob(knob).setting is not PLAYER:
        return list(values)
    named = named_players(request, service.game, values, folder)
    players |= {each.label: each for each in named}
    return [each.label for each in named]


def check_turnable(service: Service, knobs: Collection[str]) -> None:
    """Refuse to vary what plays no part, and say where a shared rule does not reach."""
    for knob in knobs:
        if not knob.startswith(("daily.", "groups.")) and (key := knob.rpartition(".")[2]) in _REPLACED:
            raise InputError(
                Text(
                    "A service takes {instead} in place of the rule {key}. Name that.",
                    "서비스에서는 {key} 규칙 대신 {instead} 값을 씁니다. 그 이름을 적으세요.",
                ),
                key=key,
                instead=_REPLACED[key],
            )
        if knob == "daily.refill_amount" and not (service.daily["refills"] or "daily.refills" in knobs):
            raise InputError(
                Text(
                    "daily.refill_amount plays no part while daily.refills is 0. Give some refills too.",
                    "충전 횟수(daily.refills)가 0이면 충전 금액은 쓰이지 않습니다. 충전 횟수도 함께 주세요.",
                )
            )
        if 0 < len(own := service.overriding(knob)) < len(service.channels):
            kept = Text(
                "Note: these channels keep their own {rule}: {names}.",
                "참고: 다음 채널은 자기 {rule} 값을 그대로 씁니다: {names}.",
            )
            notice(kept(rule=knob, names=", ".join(own)))


def _note_unused(request: Request, service: Service, changed: Container[str]) -> None:
    """Point out what the file states to no effect."""
    shared = {rule_knob(service.game, key).name for source, given in request.layers(RULES) if source for key in given}
    for key in _REPLACED.keys() & {*shared, *(key for each in service.channels.values() for key in each["rules"])}:
        replaced = Text(
            "Note: a service takes {instead} in place of the rule {key}.",
            "참고: 서비스에서는 {key} 규칙 대신 {instead} 값을 씁니다.",
        )
        notice(replaced(key=key, instead=_REPLACED[key]))
    for key in (key for key in shared if key not in changed and len(service.overriding(key)) == len(service.channels)):
        overridden = Text(
            "Note: every channel has its own {key}, so the one under [rules] plays no part.",
            "참고: 모든 채널에 자기 {key} 값이 있어 [rules] 아래의 값은 쓰이지 않습니다.",
        )
        notice(overridden(key=key))
    if service.daily["refill_amount"] and not service.daily["refills"]:
        notice(
            Text(
                "Note: daily.refills is 0, so refill_amount plays no part in the service as it stands.",
                "참고: 충전 횟수(daily.refills)가 0이라 지금 설정에서는 충전 금액이 쓰이지 않습니다.",
            )
        )


def asked_service(asked: Asked[Economy]) -> Service:
    request, service, players = asked.request, _described(asked), dict[str, Player]()
    typed = next((given for source, given in request.layers(RULES) if source is None), {})
    changes = _changes(service, typed)
    check_turnable(service, changes)
    changes = {
        knob: with_labels(request, service, knob, [value], Path(), players)[0] for knob, value in changes.items()
    }
    _note_unused(request, service := service.changed(changes, players), changes)
    if not (stored := asked.stored.plan if asked.stored else None):
        return service
    stored.check_behaviour()
    if service.matches < stored.matches:
        raise InputError(
            Text(
                "The folder holds {worlds:,} worlds and cannot shrink. Give that number, a larger one or none.",
                "폴더에 이미 세계 {worlds:,}개가 있어 줄일 수 없습니다. 같거나 더 큰 수를 주거나 아예 빼세요.",
            ),
            worlds=stored.matches,
        )
    return replace(service.continuing(stored), rules_name=stored.rules_name)


def _changes(service: Service, typed: Mapping[str, object]) -> Json:
    changes: Json = {}
    for key, value in typed.items():
        if (knob := service.knob(key)).name in changes:
            raise InputError(
                Text("{name} is given twice. Keep one.", "{name} 항목이 두 번 나옵니다. 하나만 남기세요."),
                name=quoted(knob.name),
            )
        changes[knob.name] = knob.parse(value)
    return changes
