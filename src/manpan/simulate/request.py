"""What a user asks for, from flags over a config file, and the plan that it resolves to."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypedDict

from pydantic import PrivateAttr, ValidationInfo, field_validator

from manpan.base import limits, values
from manpan.base.errors import InputError
from manpan.base.files import read_toml, user_path
from manpan.base.models import Model, located
from manpan.base.names import squeezed
from manpan.engine.game import Game
from manpan.engine.settings import RuleSet
from manpan.games.registry import DEFAULT_GAME, GAMES, find_game
from manpan.games.rulebook import parse_rules, preset_rules
from manpan.players.player import Player
from manpan.players.spec import DEFAULT_PLAYER, parse_players
from manpan.simulate.plan import Plan, differences_between, refuse_differences

DEFAULT_MATCH_ROUNDS = 100
_RANGES = {
    "rounds": (1, limits.ROUNDS),
    "matches": (1, limits.ROUNDS),
    "match_rounds": (1, limits.MATCH_ROUNDS),
    "seed": (0, limits.SEED),
    "jobs": (1, limits.JOBS),
}


class Options(TypedDict, total=False):
    """The keyword arguments of every job that plays. Each is the command-line flag of the same name."""

    game: str | None
    preset: str | Path | None
    rules: Mapping[str, object] | None
    rounds: int | str | None
    matches: int | str | None
    match_rounds: int | str | None
    seed: int | str | None
    jobs: int | str | None
    scheduler: str | None
    out: str | Path | None
    lang: str | None
    progress: bool


class Request(Model):
    """None means that the user did not say."""

    game: str | None = None
    preset: str | None = None
    rules: dict[str, object] = {}
    players: list[str] | None = None
    rounds: int | None = None
    matches: int | None = None
    match_rounds: int | None = None
    seed: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    out: str | None = None
    events: int | str | None = None
    fixed_seats: bool | None = None
    no_report: bool | None = None
    resume: bool = False
    lang: str = "en"
    progress: bool = False

    _config: Path | None = PrivateAttr(None)
    _from_config: set[str] = PrivateAttr(default_factory=set)
    _config_rules: dict[str, object] = PrivateAttr(default_factory=dict)

    @field_validator(*_RANGES, mode="before")
    @classmethod
    def _count(cls, value: object, info: ValidationInfo) -> int:
        return values.whole(value, str(info.field_name), *_RANGES[str(info.field_name)])

    @field_validator("preset", "out", mode="before")
    @classmethod
    def _path(cls, value: object, info: ValidationInfo) -> object:
        if value == "" or "\0" in str(value):
            raise InputError(f"{info.field_name} is empty or not a path. Give it a value, or leave it out.")
        return str(value) if isinstance(value, Path) else value

    @field_validator("players", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return listed(value)

    @field_validator("events", mode="before")
    @classmethod
    def _events(cls, value: object) -> int | str:
        word = values.folded(value) if isinstance(value, str) else value
        if word in ("all", "none"):
            return "all" if word == "all" else 0
        return values.whole(value, "events, unless it is all or none,", 0, limits.ROUNDS)

    @classmethod
    def _unknown_key(cls, key: str) -> InputError:
        if key in ("vary", "variants", "against", "target", "robust", "grid"):
            return InputError(f"'{key}' belongs in a study file. Give this file to `manpan balance`.")
        if any(squeezed(key) in find_game(name).rules.spellings() for name in GAMES):
            return InputError(f"'{key}' is a rule setting. Put it under a [rules] heading.")
        return super()._unknown_key(key)

    @classmethod
    def of(cls, config: str | Path | None, flags: Mapping[str, Any]) -> Self:
        given = {name: value for name, value in flags.items() if value is not None}
        request = cls.read(given)
        if config is None:
            return request
        table = read_toml(Path(config))
        with located(config):
            written = cls.read(table)
        # A size among the flags replaces the file's, in whichever form that was given.
        replaced = {
            *given,
            "rules",
            *(("matches", "match_rounds") if "rounds" in given else ("rounds",) if "matches" in given else ()),
        }
        kept = written.model_fields_set - replaced
        merged = {name: getattr(written, name) for name in kept}
        for name in {"vary", "variants"} & given.keys():
            merged[name] = {
                key: value
                for key, value in getattr(written, name).items()
                if values.folded(key) not in getattr(request, name)
            } | getattr(request, name)
        request = request.model_copy(update=merged)
        request._config, request._from_config, request._config_rules = Path(config), kept, written.rules
        return request

    def folder_of(self, key: str) -> Path:
        """The folder that the paths under `key` start from."""
        return self._config.parent if self._config and key in self._from_config else Path()

    @property
    def out_folder(self) -> Path | None:
        return None if self.out is None else user_path(self.out, self.folder_of("out"))

    @property
    def describes_a_job(self) -> bool:
        """Whether it says anything about what to play."""
        return self._config is not None or bool(
            self.model_fields_set - {"resume", "out", "jobs", "scheduler", "lang", "progress"}
        )

    def forbid(self, job: str, *keys: str) -> None:
        for key in set(keys) & self.model_fields_set:
            raise InputError(f"{job} does not take '{key}'. Leave it out.")

    def find_game(self, stored: Plan | None = None) -> Game:
        game = find_game(self.game or (stored.game.name if stored else DEFAULT_GAME))
        if stored:
            refuse_differences(differences_between({"game": stored.game.name}, {"game": game.name}, "the "))
        return game

    def find_rules(self, game: Game, stored: Plan | None = None) -> RuleSet:
        if stored and self.preset is None:
            rules = dict(stored.rules)
        else:
            rules = preset_rules(game, self.preset or "standard", self.folder_of("preset"))
        with located(self._config):
            rules |= parse_rules(game, self._config_rules)
        return rules | parse_rules(game, self.rules)

    def find_players(self, game: Game, key: str = "players") -> list[Player]:
        return parse_players(game, listed(getattr(self, key)) or [DEFAULT_PLAYER], self.folder_of(key))

    def plan(
        self,
        default_matches: int,
        stored: Plan | None = None,
        players: Sequence[Player] | None = None,
        default_events: int | None = None,
    ) -> Plan:
        """Resolve the request. When resuming, what it leaves unsaid is as `stored`, and the rest must agree."""
        game = self.find_game(stored)
        rules = self.find_rules(game, stored)
        if players is None:
            players = stored.players if stored and self.players is None else self.find_players(game)
        events = default_events if self.events is None else self.events
        plan = Plan(
            game,
            game.behaviour,
            rules,
            seated(players, game, rules) if not (stored and players is stored.players) else stored.players,
            secrets.randbelow(10**9) if self.seed is None else self.seed,
            *self._size(default_matches, stored),
            events if isinstance(events, int) else None,
            bool(self.fixed_seats),
        )
        if stored is None:
            return plan
        stored.check_behaviour()
        unsaid = {
            name: getattr(stored, name) for name in ("seed", "events", "fixed_seats") if getattr(self, name) is None
        }
        plan = replace(plan, **unsaid)
        if self.players is None:
            plan = plan.playable()
        plan = plan.continuing(stored)
        if plan.matches < stored.matches:
            raise InputError(
                f"The folder holds {stored.matches:,} matches and cannot shrink. Give that size, a larger one or none."
            )
        return plan

    def _size(self, default_matches: int, stored: Plan | None) -> tuple[int, int]:
        if self.rounds is not None and (self.matches is not None or self.match_rounds is not None):
            raise InputError(
                "--rounds N means N matches of one round. Give either it, or --matches with --match-rounds."
            )
        matches = self.rounds or self.matches or (stored.matches if stored else default_matches)
        length = 1 if self.rounds else self.match_rounds or (stored.match_rounds if stored else DEFAULT_MATCH_ROUNDS)
        if matches * length > limits.ROUNDS:
            raise InputError(f"{matches * length:,} rounds are past the limit of {limits.ROUNDS:,}. Ask for fewer.")
        return matches, length


def listed(value: Any) -> Any:
    """A list of texts, from one or several."""
    if isinstance(value, str | Path):
        return [str(value)]
    return (
        [str(item) if isinstance(item, Path) else item for item in value] if isinstance(value, list | tuple) else value
    )


def seated(players: Sequence[Player], game: Game, rules: RuleSet) -> tuple[Player, ...]:
    seats = game.seats(rules)
    if len(players) not in (1, seats):
        resize = "" if "players" not in rules else f" For another table size, add --rule players={len(players)}."
        raise InputError(
            f"{len(players)} players were given, but {game.name} has {seats} seats under these rules. "
            f"Give --player once for all seats, or {seats} times.{resize}"
        )
    return tuple(players) * (seats // len(players))
