"""`Plan`: everything that decides the rows of a run."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.files import Json
from manpan.base.options import line
from manpan.base.text import Text, command_line, joined
from manpan.base.values import spelled, spelled_list, whole
from manpan.engine.core.columns import FORMAT_VERSION, TABLES
from manpan.engine.core.state import NOBODY
from manpan.games.dataset import DataSet
from manpan.games.registry import find_game
from manpan.games.rulebook import Knob, changed_rules, rule_knob
from manpan.players.adaptations import rules_key
from manpan.players.player import Player
from manpan.players.spec import reloaded
from manpan.simulate.options import TABLES_KEPT
from manpan.stats.moments import Values, read_only

EVERY_ROUND = range(limits.MATCH_ROUNDS)
CAPTIONS = ("title", "rules_name")


@dataclass(frozen=True, kw_only=True)
class Plan(DataSet):
    """A data set that can be played: its hands come from the seed, and its seating from the rotation of its players."""

    unit: ClassVar[Text] = Text("matches", "매치")
    """What `matches` counts."""

    behaviour: int
    players: tuple[Player, ...]
    """One player for each seat, as they are seated in match 0."""
    seed: int
    matches: int
    events: int | None
    """Events are logged for this many matches, from the first. None means that all matches are logged."""
    fixed_seats: bool
    table_format: int = FORMAT_VERSION
    """The format version of the tables.

    A folder keeps the columns that it began with, because Polars reads files together only if their columns agree.
    """
    tables: bool = True
    """Whether the rows are stored. A plan that stores no rows logs no events either."""
    title: str = ""
    rules_name: str = ""
    """What the user calls the report, and the rules. They decide no row."""

    @property
    def rounds(self) -> int:
        """The most rounds that the plan can have. There may be fewer, because a bust ends a match early."""
        return self.matches * self.match_rounds

    @property
    def usual_rounds(self) -> int:
        """The rounds to allow for in each match, when matches are read a batch at a time."""
        return self.match_rounds

    @property
    def logged_matches(self) -> int:
        return self.matches if self.events is None else min(self.events, self.matches)

    @property
    def lineup(self) -> list[str]:
        return [player.label for player in self.players]

    @property
    def remembers(self) -> bool:
        return bool(self.own_files)

    @property
    def knows_hands(self) -> bool:
        """The hands are dealt again from the seed, but another behaviour version may shuffle differently."""
        return self.behaviour == self.game.behaviour

    def dealt_hands(self, matches: Values, rounds: Values, dealers: Values) -> Values:
        hands, state = np.empty(len(matches) * self.seats, np.int64), self.game.new_state(self.rules, self.match_rounds)
        columns = (read_only(each.astype(np.int64)) for each in (matches, rounds, dealers))
        self.game.compiled.template("dealt").fill_hands(state, self.seed, *columns, hands)
        return hands

    def strategy_in(self, matches: Values, seats: Values) -> Values:
        places = np.array([self.labels.index(label) for label in self.lineup])
        return np.where(seats == NOBODY, -1, places[seats if self.fixed_seats else (seats - matches) % self.seats])

    def pools_unlike_players(self, label: str) -> bool:
        return self.fixed_seats and self.lineup.count(label) > 1

    @property
    def seated(self) -> tuple[str, ...]:
        """The players' labels, regardless of their seats. Plans with the same labels play at about the same speed."""
        return tuple(sorted(self.lineup))

    @property
    def bankrolls(self) -> list[int]:
        """The opening balance of each player, in the order of `players`."""
        return [player.bankroll or self.rules["bankroll"] for player in self.players]

    @property
    def runs_python(self) -> bool:
        return any(player.strategy.runs_python for player in self.players)

    @property
    def own_files(self) -> list[str]:
        """The files of the user's code that are run when the plan is played."""
        return sorted({file for player in self.players if (file := player.strategy.own_file)})

    def tables_from(self, match: int) -> tuple[str, ...]:
        """Return the tables that a shard has if it starts at this match."""
        return TABLES if match < self.logged_matches else TABLES[:-1]

    def player_at(self, match: int, seat: int) -> Player:
        return self.players[seat if self.fixed_seats else (int(seat) - match) % self.seats]

    def seating(self, player: Player, seat: int, others: Player) -> "Plan":
        """Return a plan of the same deals, with `player` fixed in one seat and `others` in all the rest."""
        return replace(
            self, players=tuple(player if s == seat else others for s in range(self.seats)), fixed_seats=True
        )

    def seatings(self, player: Player, others: Player) -> list["Plan"]:
        return [self.seating(player, seat, others) for seat in range(self.seats)]

    def knob(self, typed: str) -> Knob:
        return rule_knob(self.game, typed)

    def check_behaviour(self) -> None:
        if self.behaviour != self.game.behaviour:
            raise InputError(
                Text(
                    "This run was played with behaviour version {was} of {game}, and this manpan has behaviour "
                    "version {now}, so its seed would give other rounds. Use the manpan that made it, or start a new "
                    "run.",
                    "이 실행은 {game} 동작 버전 {was}에서 쳤고 이 manpan의 동작 버전은 {now}입니다. 그래서 같은 "
                    "시드로도 다른 판이 나옵니다. 이 실행을 만든 manpan을 쓰거나 새로 실행하세요.",
                ),
                was=self.behaviour,
                game=self.game.name,
                now=self.game.behaviour,
            )

    def playable(self) -> Self:
        """Return this stored plan with the user's code loaded. Refuse if the code has changed since it was stored."""
        self.check_behaviour()
        return replace(self, players=tuple(reloaded(self.game, player) for player in self.players)).continuing(self)

    def continuing(self, stored: "Plan") -> Self:
        """Adapt this plan to continue a stored one. Refuse if the two plans would give different rows."""
        refuse_differences(stored.differences(self))
        players = tuple(map(Player.continuing, self.players, stored.players))
        return replace(self, players=players, table_format=stored.table_format)

    def differences(self, other: "Plan") -> Iterator[Text]:
        """Describe each way in which `other` would give different rows for the matches that both plans have."""
        yield from differences_between(self.rules, other.rules, Text("the rule {name}", "{name} 규칙"))
        yield from player_differences(self.players, other.players)
        fields = ("seed", "match_rounds", "tables", "events", "fixed_seats")
        was, now = ({name: plan.to_json()[name] for name in fields} for plan in (self, other))
        yield from differences_between(was, now)

    def reseeded(self, purpose: str) -> Self:
        """Return the same plan with a seed derived for `purpose`.

        Its deals are independent of this plan's deals, and of those for any other purpose.
        """
        digest = hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()
        return replace(self, seed=int.from_bytes(digest[:8]) & limits.SEED)

    def flags(self) -> list[str]:
        """Return the command-line flags that state the plan's game, rules, size and seed."""
        rules = (f"{name}={spelled(value)}" for name, value in self.game.differences(self.rules).items())
        size = (
            ("--rounds", self.matches)
            if self.match_rounds == 1
            else ("--matches", self.matches, "--match-rounds", self.match_rounds)
        )
        words = (*size, "--seed", self.seed, *(() if self.tables else ("--tables", "none")))
        words += (f"--title={self.title}",) * bool(self.title)
        return ["--game", self.game.name, *repeated("--rule", rules), *map(str, words)]

    def command(self) -> str:
        events = () if self.events is None or not self.tables else ("--events", self.events or "none")
        return command_line("run", *self.flags(), *self.player_flags(), *events)

    def repair(self, folder: Path) -> str:
        """Return the command that rebuilds whatever a damaged folder of this plan has lost."""
        return command_line("run", "--resume", "--out", folder)

    def player_flags(self) -> list[str]:
        specs = [player.stated(self.game) for player in self.players]
        return [
            *repeated("--player", specs if len(set(specs)) > 1 else specs[:1]),
            *bankroll_flags(self.players),
            *(["--fixed-seats"] if self.fixed_seats else []),
        ]

    def to_json(self) -> Json:
        return {
            "game": self.game.name,
            "behaviour_version": self.behaviour,
            "rules": dict(self.rules),
            "strategies": [player.to_json() for player in self.players],
            "seed": self.seed,
            "matches": self.matches,
            "match_rounds": self.match_rounds,
            "events": "all" if self.events is None else self.events,
            "fixed_seats": self.fixed_seats,
            "table_format": self.table_format,
            "tables": "all" if self.tables else "none",
            **{key: getattr(self, key) for key in CAPTIONS if getattr(self, key)},
        }

    @classmethod
    def read(cls, stored: Json, kept: Path) -> "Plan":
        game = find_game(stored["game"])
        return cls(
            game=game,
            behaviour=stored["behaviour_version"],
            rules=changed_rules(game, stored["rules"]),
            players=tuple(Player.from_json(each, kept) for each in stored["strategies"]),
            seed=whole(stored["seed"], "seed", 0, limits.SEED),
            matches=whole(stored["matches"], "matches", 1, limits.ROUNDS),
            match_rounds=whole(stored["match_rounds"], "match_rounds", 1, limits.MATCH_ROUNDS),
            events=None if stored["events"] == "all" else whole(stored["events"], "events", 0, limits.ROUNDS),
            fixed_seats=bool(stored["fixed_seats"]),
            table_format=whole(stored["table_format"], "table_format", 1, FORMAT_VERSION),
            tables=TABLES_KEPT.parse(stored["tables"], "tables"),
            **{key: line(stored[key], key) for key in CAPTIONS if key in stored},
        )

    @classmethod
    def from_json(cls, stored: Json, kept: Path = Path()) -> "Plan":
        plan = cls.read(stored, kept)
        if len(plan.players) != plan.seats:
            raise InputError(
                Text("It lists {n} strategies for {seats} seats.", "자리는 {seats}개인데 전략이 {n}개 적혀 있습니다."),
                n=len(plan.players),
                seats=plan.seats,
            )
        plan.take_as_checked()
        return plan

    def take_as_checked(self) -> None:
        """A plan's players are made sound before it is stored.

        A later release might judge otherwise, and change the rows.
        """
        for adapted in (each.strategy.adapted for each in self.players if each.strategy.adapted is not None):
            adapted.setdefault(rules_key(self.game, self.rules))


def repeated(flag: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (flag, value)]


def bankroll_flags(players: Sequence[Player]) -> list[str]:
    return ["--bankrolls", spelled_list(player.bankroll for player in players)] if players[0].bankroll else []


_CALLED = {
    "its command": Text("its command", "명령"),
    "its bankroll": Text("its bankroll", "밑천"),
    "the hash of its code": Text("the hash of its code", "코드의 해시"),
    "the hash of its file": Text("the hash of its file", "파일의 해시"),
    "the hash of its weights": Text("the hash of its weights", "가중치의 해시"),
}
"""Translations of the keys of `Player.behaviour`. The keys must stay in English, since a run's identity hashes them."""
_NAME = Text("{name}", "{name}")


def differences_between(was: Mapping[str, object], now: Mapping[str, object], what: Text = _NAME) -> Iterator[Text]:
    changed = Text("{what} was {was} and is now {now}", "{what}: 전에는 {was}, 지금은 {now}")
    for name in {**was, **now}:
        if was.get(name) != now.get(name):
            yield changed.filled(
                what=what.filled(name=_CALLED.get(name, name)), was=quoted(was.get(name)), now=quoted(now.get(name))
            )


def _changes(was: Player, now: Player) -> Iterator[Text]:
    yield from now.strategy.edits_since(was.strategy)
    yield from differences_between({"name": was.name}, {"name": now.name or was.name}, Text("its name", "이름"))
    same_secrets = was.withholds and now.has_secrets_of(was)
    yield from differences_between(was.behaviour(), (now.continuing(was) if same_secrets else now).behaviour())
    if was.withholds and not same_secrets:
        yield Text("an argument that the folder withholds is not the same", "폴더에 남기지 않은 인자가 전과 다릅니다")


def player_differences(before: Sequence[Player], after: Sequence[Player]) -> Iterator[Text]:
    for was, now in zip(before, after, strict=False):
        for difference in islice(_changes(was, now), 1):
            yield Text("in the strategy {label}, {difference}", "{label} 전략에서 {difference}").filled(
                label=was.label, difference=difference
            )


def refuse_differences(differences: Iterator[Text]) -> None:
    if distinct := list(dict.fromkeys(differences)):
        raise InputError(
            Text(
                "This is not the run that the folder holds: {found}. Undo the change, or start a new run in another "
                "folder.",
                "폴더에 있는 실행과 다릅니다: {found}. 바꾼 것을 되돌리거나 다른 폴더에서 새로 실행하세요.",
            ),
            found=joined(distinct[:5], "; "),
        )
