"""`Service`: everything that decides the rows of an economy."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from manpan.base import limits
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.files import Json
from manpan.base.names import squeezed
from manpan.base.options import line
from manpan.base.text import Text, command_line
from manpan.base.values import whole
from manpan.engine.settings.setting import RuleSet, Settings
from manpan.engine.settings.stakes import MOST_WON
from manpan.games.rulebook import Knob, parse_rules, rule_knob
from manpan.players.player import Player
from manpan.simulate.plan import Plan, differences_between
from manpan.simulate.service.settings import KOREAN, PLAYER, Channel, Daily, Group, refuse_misplaced

BOOKS = ("days", "groups", "channels", "seating", "flows")
BALANCES, SITTINGS = "balances", "sittings"
MOST_TABLES = limits.SERVICE_ACCOUNTS
"""A sitting's number is that of its slot, counted through all the worlds, times this, plus that of its table."""
_USUAL_POINTS = 1000
"""`expert` is checked under a channel's rules with a bankroll of at least this many points."""


def english(typed: object) -> str:
    """The English name of a key that is no setting. Any other key is returned as it is."""
    names = (name for name, korean in KOREAN.items() if squeezed(str(typed)) in (name, *korean))
    return next(names, str(typed))


def _setting_knob(kind: type[Settings], place: str, whose: str, typed: str) -> Knob:
    refuse_misplaced(typed, kind)
    if (name := kind.spellings().get(squeezed(typed))) is None:
        korean = {name: each.korean_names for name, each in kind.declared().items()}
        raise unknown(Text("setting of {place}", "{place} 설정").filled(place=place), typed, korean, korean)
    return Knob(f"{place}.{name}", kind.declared()[name], f"{whose} {kind.title_of(name)}", f"{place}.{name}")


@dataclass(frozen=True, kw_only=True)
class Service(Plan):
    """A plan whose `matches` are worlds, and whose `players` are those of its groups, in order.

    Its `rules` are the ones that the channels share, and `match_rounds` plays no part.
    """

    unit: ClassVar[Text] = Text("worlds", "세계")

    days: int
    slots: int
    daily: Json
    channels: dict[str, Json]
    """Each channel's settings, and under "rules" the rules that are its own."""
    groups: dict[str, Json]

    @classmethod
    def sharing(cls, plan: Plan, **more: Any) -> Self:
        return cls(**{each.name: getattr(plan, each.name) for each in fields(Plan)} | more)

    def rules_of(self, channel: str) -> RuleSet:
        rules = {**self.rules, **self.channels[channel]["rules"]}
        return rules | {"bankroll": min(max(rules["bankroll"], _USUAL_POINTS * rules["point_value"]), MOST_WON)}

    def table(self, channel: str, players: tuple[Player, ...]) -> Plan:
        """A plan of one channel's rules, which lists these players once for each seat."""
        rules, longest = self.rules_of(channel), max(each["rounds"] for each in self.groups.values())
        shared = Plan(**{each.name: getattr(self, each.name) for each in fields(Plan)})
        seated = players * self.game.seats(rules)
        return replace(shared, rules=rules, players=seated, match_rounds=longest, fixed_seats=True, tables=True)

    def every_table(self) -> list[Plan]:
        """A plan for each player in each channel."""
        players = {player.label: player for player in self.players}.values()
        return [self.table(channel, (player,)) for channel in self.channels for player in players]

    @property
    def fewest_seats(self) -> int:
        return min(self.game.seats(self.rules_of(channel)) for channel in self.channels)

    @property
    def entries(self) -> list[int]:
        """Nobody can play with no money at all."""
        return [max(each["entry"], 1) for each in self.channels.values()]

    def accounts_by(self, day: int) -> list[int]:
        """How many accounts of each group have joined by the end of this day, counting those that left again."""
        return [each["count"] + each["joining"] * (day + 1) for each in self.groups.values()]

    def seats_on(self, day: float) -> list[float]:
        """How often each group's accounts are expected to want a seat on this day, if none has left."""
        return [(each["count"] + each["joining"] * (day + 1)) * each["sittings"] for each in self.groups.values()]

    def rounds_in(self, days: range) -> int:
        """About the most rounds that one world plays in these days."""
        wanted = zip(self.seats_on((days.start + days.stop - 1) / 2), self.groups.values(), strict=True)
        return int(len(days) * sum(seats * group["rounds"] for seats, group in wanted) / self.fewest_seats)

    @property
    def rounds(self) -> int:
        return self.matches * self.rounds_in(range(self.days))

    def tables_from(self, match: int) -> tuple[str, ...]:
        return (*BOOKS, BALANCES, *[SITTINGS] * self.tables)

    def repair(self, folder: Path) -> str:
        return command_line("economy", "--resume", "--out", folder)

    # Changing it

    def knob(self, typed: str) -> Knob:
        """Find a shared rule, daily.KEY, channels.NAME.KEY or groups.NAME.KEY."""
        head, dot, rest = typed.strip().partition(".")
        if not dot:
            refuse_misplaced(typed, self.game.rules)
            return rule_knob(self.game, typed)
        if (kind := english(head)) == "rules":
            return rule_knob(self.game, rest)
        if kind == "daily":
            return _setting_knob(Daily, kind, Text("daily", "하루")(), rest)
        if kind not in ("channels", "groups"):
            raise unknown(
                Text("part of a service", "서비스의 구성 요소"), head, ("daily", "channels", "groups"), KOREAN
            )
        name, _, key = rest.rpartition(".")
        place = f"{kind}.{(name := self._part_named(kind, name, typed))}"
        if kind == "groups" and english(key) == "player":
            return Knob(f"{place}.player", PLAYER, f"{name} {Text('player', '전략')}", f"{place}.player")
        if kind == "groups" or squeezed(key) in Channel.spellings():
            return _setting_knob(Group if kind == "groups" else Channel, place, name, key)
        rule = rule_knob(self.game, key)
        return Knob(f"{place}.{rule.name}", rule.setting, f"{name} {rule.title}", f"{place}.{rule.called}")

    def _part_named(self, kind: str, name: str, typed: str) -> str:
        if not name:
            raise InputError(
                Text(
                    "{typed} lacks a name or a key. Write it as {kind}.NAME.KEY.",
                    "{typed}에 이름이나 키가 빠졌습니다. {kind}.이름.키 꼴로 적으세요.",
                ),
                typed=quoted(typed),
                kind=kind,
            )
        known, (before, _, last) = getattr(self, kind), name.rpartition(".")
        for wanted in (name, *[before] * (kind == "channels" and english(last) == "rules")):
            for each in (each for each in known if squeezed(each) == squeezed(wanted)):
                return str(each)
        raise unknown(Text("channel", "채널") if kind == "channels" else Text("group", "그룹"), name, known)

    def overriding(self, rule: str) -> list[str]:
        """The channels that have a value of their own for this rule."""
        return [name for name, channel in self.channels.items() if rule in channel["rules"]]

    def changed(self, changes: Mapping[str, Any], players: Mapping[str, Player]) -> Self:
        """Turn some knobs. A group's new player is given by its key in `players`.

        A channel's own rule wins over a shared one, unless every channel has its own and the change would be lost.
        """
        rules, seated = dict(self.rules), dict(zip(self.groups, self.players, strict=True))
        daily, channels, groups = copy.deepcopy((self.daily, self.channels, self.groups))
        for knob, value in changes.items():
            kind, _, rest = knob.partition(".")
            name, _, key = rest.rpartition(".")
            if not rest:
                rules[knob] = value
                for channel in channels.values() if len(self.overriding(knob)) == len(channels) else ():
                    channel["rules"][knob] = value
            elif kind == "channels":
                (channels[name] if key in Channel.fields else channels[name]["rules"])[key] = value
            elif key == "player":
                seated[name] = players[value]
            else:
                (daily if kind == "daily" else groups[name])[key] = value
        name = self.rules_name if rules == self.rules else ""
        parts: Json = {"daily": daily, "channels": channels, "groups": groups}
        return replace(self, rules=rules, rules_name=name, players=tuple(seated.values()), **parts)

    # Storing it

    def settings(self) -> Json:
        """All that is particular to a service, under the names of its knobs."""
        flat = {"days": self.days, "slots": self.slots, "channels": [*self.channels], "groups": [*self.groups]}
        flat |= {f"daily.{key}": value for key, value in self.daily.items()}
        for kind, parts in (("channels", self.channels), ("groups", self.groups)):
            for name, part in parts.items():
                own = {key: value for key, value in part.items() if key != "rules"} | part.get("rules", {})
                flat |= {f"{kind}.{name}.{key}": value for key, value in own.items()}
        return flat

    def differences(self, other: Plan) -> Iterator[Text]:
        assert isinstance(other, Service)
        yield from differences_between(self.settings(), other.settings())
        yield from super().differences(other)

    def to_json(self) -> Json:
        own = {"days": self.days, "slots": self.slots, "daily": self.daily}
        listed = {
            kind: [{"name": name, **each} for name, each in getattr(self, kind).items()]
            for kind in ("channels", "groups")
        }
        return super().to_json() | own | listed

    @classmethod
    def from_json(cls, stored: Json, kept: Path = Path()) -> Self:
        def parsed(kind: type[Settings], part: Json) -> Json:
            return {name: setting.parse(name, part[name]) for name, setting in kind.declared().items()}

        plan = Plan.read(stored, kept)
        channels, groups = stored["channels"][: limits.SERVICE_CHANNELS], stored["groups"][: limits.SERVICE_GROUPS]
        service = cls.sharing(
            plan,
            matches=whole(plan.matches, "matches", 1, limits.WORLDS),
            days=whole(stored["days"], "days", 1, limits.DAYS),
            slots=whole(stored["slots"], "slots", 1, limits.SLOTS),
            daily=parsed(Daily, stored["daily"]),
            channels={
                line(each["name"], "name"): parsed(Channel, each) | {"rules": parse_rules(plan.game, each["rules"])}
                for each in channels
            },
            groups={
                line(each["name"], "name"): parsed(Group, each) for each, _ in zip(groups, plan.players, strict=True)
            },
        )
        service.check_limits()
        service.take_as_checked()
        return service

    def take_as_checked(self) -> None:
        for table in self.every_table():
            table.take_as_checked()

    def check_limits(self) -> None:
        daily, accounts = self.daily, self.accounts_by(self.days - 1)
        handed_out = self.days * (daily["gift"] + min(daily["refills"], self.slots) * daily["refill_amount"])
        won = sum(n * (group["bankroll"] + handed_out) for n, group in zip(accounts, self.groups.values(), strict=True))
        rows = self.matches * self.days * len(self.groups) * (len(self.groups) + len(self.channels))
        for size, most, what in (
            (
                sum(accounts),
                limits.SERVICE_ACCOUNTS,
                Text("accounts, with those that join", "가입하는 것까지 더한 계정 수"),
            ),
            (
                sum(self.seats_on(self.days - 1)),
                limits.SEATS_A_DAY,
                Text("accounts × sittings", "계정 수 × 하루 매치 수"),
            ),
            (
                won,
                limits.SERVICE_WON,
                Text("won in bankrolls, gifts and refills", "밑천과 출석 보상, 충전으로 풀릴 수 있는 돈"),
            ),
            (self.rounds, limits.ROUNDS, Text("rounds", "판 수")),
            (
                rows,
                limits.BOOKS_ROWS,
                Text("worlds × days × groups × (groups + channels)", "세계 수 × 일수 × 그룹 수 × (그룹 수 + 채널 수)"),
            ),
        ):
            if size > most:
                raise InputError(
                    Text(
                        "This service comes to {size:,.0f} {what}, past the limit of {most:,}. Make it smaller.",
                        "이 서비스의 {what}: {size:,.0f}. 한도({most:,})를 넘으니 규모를 줄이세요.",
                    ),
                    size=size,
                    what=what,
                    most=most,
                )
