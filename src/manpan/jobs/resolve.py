"""Resolving a request into the plan that it asks for. On a resume, whatever it leaves out is taken from the folder."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path

from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.models import located
from manpan.base.names import squeezed
from manpan.base.options import Option, Spec
from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet
from manpan.engine.settings.stakes import GameRules
from manpan.games.registry import DEFAULT_GAME, find_game
from manpan.games.rulebook import changed_rules, named_preset, preset_rules
from manpan.jobs.request import Request
from manpan.players.player import Player
from manpan.players.spec import DEFAULT_PLAYER, parse_player, told_apart
from manpan.simulate.options import (
    BANKROLLS,
    EVENTS,
    FIXED_SEATS,
    GAME,
    MATCH_ROUNDS,
    MATCHES,
    PLAYERS,
    PRESET,
    ROUNDS,
    RULES,
    SEED,
    TABLES_KEPT,
    TITLE,
)
from manpan.simulate.plan import Plan, differences_between, refuse_differences

_DEFAULT_MATCH_ROUNDS = 100


def game_for(request: Request, stored: Plan | None = None) -> Game:
    game = find_game(request[GAME] or (stored.game.name if stored else DEFAULT_GAME))
    if stored:
        refuse_differences(
            differences_between({"game": stored.game.name}, {"game": game.name}, Text("the game", "게임"))
        )
    return game


def player_for(request: Request, game: Game, option: Option[Spec], default: str = DEFAULT_PLAYER) -> Player:
    return named_players(request, game, [request[option] or default], request.folder_of(option))[0]


def players_for(request: Request, game: Game) -> list[Player]:
    return named_players(request, game, request[PLAYERS] or [DEFAULT_PLAYER], request.folder_of(PLAYERS))


def named_players(request: Request, game: Game, specs: Sequence[Spec], folder: Path) -> list[Player]:
    request.named.extend(parse_player(game, spec, folder) for spec in specs)
    return told_apart(request.named)[-len(specs) :]


def with_bankrolls(request: Request, players: Sequence[Player], stored: Sequence[Player] = ()) -> tuple[Player, ...]:
    """Give each player its bankroll. Players with one label but different bankrolls get the amount in their label."""
    bankrolls = request[BANKROLLS]
    if bankrolls is None:
        kept = chain((player.bankroll for player in stored), repeat(None))
        return tuple(replace(player, bankroll=won) for player, won in zip(players, kept, strict=False))
    if len(bankrolls) != len(players):
        raise InputError(
            Text(
                "--bankrolls lists {n} for {players} players. Give one amount for each, split by commas.",
                "플레이어는 {players}명인데 --bankrolls 금액은 {n}개입니다. 한 명에 하나씩 쉼표로 나누어 적으세요.",
            ),
            n=len(bankrolls),
            players=len(players),
        )
    if any(
        GameRules.spellings().get(squeezed(key)) == "bankroll" for _, given in request.layers(RULES) for key in given
    ):
        notice(
            Text("Note: --bankrolls replaces the setting bankroll.", "참고: 밑천 설정 대신 --bankrolls 값을 씁니다.")
        )
    pairs = list(zip(players, bankrolls, strict=True))
    labels = Counter(label for label, _ in {(player.label, won) for player, won in pairs})
    return tuple(
        replace(player, bankroll=won, label=f"{player.label} ({won:,})" if labels[player.label] > 1 else player.label)
        for player, won in pairs
    )


def plan_for(
    request: Request,
    default_matches: int,
    stored: Plan | None = None,
    players: Sequence[Player] | None = None,
    default_events: int | None = None,
) -> Plan:
    game = game_for(request, stored)
    rules, seed, events = _rules(request, game, stored), request[SEED], request[EVENTS]
    tables = (stored.tables if stored else True) if request[TABLES_KEPT] is None else bool(request[TABLES_KEPT])
    if not tables:
        if events:
            raise InputError(
                Text(
                    "Events are a table, so --tables none cannot keep them. Leave --events out, or give --events none "
                    "over a config's: `manpan replay` plays any match again from its seed.",
                    "이벤트도 표이므로 --tables none일 때는 남길 수 없습니다. --events 옵션을 빼거나, 설정 파일에 "
                    "있다면 --events none 옵션을 주세요. `manpan replay` 명령이 어느 매치든 시드로 다시 쳐 줍니다.",
                )
            )
        default_events = 0
    if players is None:
        players = (
            stored.players if stored and request[PLAYERS] is None else _seated(players_for(request, game), game, rules)
        )
        players = with_bankrolls(request, players, stored.players if stored else ())
    matches, match_rounds = _size(request, default_matches, stored)
    plan = Plan(
        game=game,
        behaviour=game.behaviour,
        rules=rules,
        players=tuple(players) if stored and len(players) == len(stored.players) else _seated(players, game, rules),
        seed=secrets.randbelow(10**9) if seed is None else seed,
        matches=matches,
        match_rounds=match_rounds,
        events=default_events if events is None else events if isinstance(events, int) else None,
        fixed_seats=bool(request[FIXED_SEATS]),
        tables=tables,
        title=request[TITLE] or (stored.title if stored else ""),
        rules_name=stored.rules_name if stored else _rules_name(request, game, rules),
    )
    return _resumed(request, plan, stored) if stored else plan


def _resumed(request: Request, plan: Plan, stored: Plan) -> Plan:
    stored.check_behaviour()
    if plan.tables and not stored.tables:
        raise InputError(
            Text(
                "This folder was played with --tables none, and cannot gain tables. To get them, repeat its command "
                "with --seed {seed}, --tables all and another --out, which gives the same rounds.",
                "이 폴더는 --tables none 옵션으로 쳤기 때문에 표를 더할 수 없습니다. 표가 필요하면 같은 명령에 --seed "
                "{seed}, --tables all 옵션과 다른 --out 폴더를 주어 다시 실행하세요. 같은 판이 나옵니다.",
            ),
            seed=stored.seed,
        )
    unsaid = [option.name for option in (SEED, EVENTS, FIXED_SEATS) if request[option] is None]
    plan = replace(plan, **{name: getattr(stored, name) for name in unsaid})
    plan = (plan.playable() if request[PLAYERS] is None else plan).continuing(stored)
    if plan.matches < stored.matches:
        raise InputError(
            Text(
                "The folder holds {matches:,} matches and cannot shrink. Give that size, a larger one or none.",
                "폴더에 이미 매치 {matches:,}번이 있어 줄일 수 없습니다. 같거나 더 큰 수를 주거나 아예 빼세요.",
            ),
            matches=stored.matches,
        )
    return plan


def _rules(request: Request, game: Game, stored: Plan | None) -> RuleSet:
    if stored and request[PRESET] is None:
        rules = dict(stored.rules)
    else:
        rules = preset_rules(game, request[PRESET] or "standard", request.folder_of(PRESET))
    for source, given in request.layers(RULES):
        with located(source):
            rules = changed_rules(game, given, rules)
    return rules


def _rules_name(request: Request, game: Game, rules: RuleSet) -> str:
    """Return the name that a preset file gives its rules, unless the request changes them."""
    name, own = named_preset(game, request[PRESET] or "standard", request.folder_of(PRESET))
    return name if own == rules else ""


def _size(request: Request, default_matches: int, stored: Plan | None) -> tuple[int, int]:
    rounds, matches, length = request[ROUNDS], request[MATCHES], request[MATCH_ROUNDS]
    if rounds and (matches or length):
        raise InputError(
            Text(
                "--rounds N means N matches of one round. Give either it, or --matches with --match-rounds.",
                "--rounds N 옵션은 한 판짜리 매치 N번이라는 뜻입니다. 이것만 주거나, 대신 --matches 옵션과 "
                "--match-rounds 옵션을 주세요.",
            )
        )
    matches = rounds or matches or (stored.matches if stored else default_matches)
    length = 1 if rounds else length or (stored.match_rounds if stored else _DEFAULT_MATCH_ROUNDS)
    if matches * length > limits.ROUNDS:
        raise InputError(
            Text(
                "{rounds:,} rounds are past the limit of {most:,}. Ask for fewer.",
                "{rounds:,}판은 한도인 {most:,}판을 넘습니다. 판 수를 줄이세요.",
            ),
            rounds=matches * length,
            most=limits.ROUNDS,
        )
    return matches, length


def _seated(players: Sequence[Player], game: Game, rules: RuleSet) -> tuple[Player, ...]:
    seats = game.seats(rules)
    if len(players) not in (1, seats):
        resize = (
            ""
            if "players" not in rules
            else Text(
                " For another table size, add --rule players={n}.",
                " 인원을 바꾸려면 --rule players={n} 옵션을 더하세요.",
            ).filled(n=len(players))
        )
        raise InputError(
            Text(
                "{n} players were given, but {game} has {seats} seats under these rules. Give --player once for all "
                "seats, or {seats} times.{resize}",
                "플레이어를 {n}명 주었지만 이 규칙에서 {game} 게임의 자리는 {seats}개입니다. --player 옵션을 모든 "
                "자리에 한 번만 주거나 {seats}번 주세요.{resize}",
            ),
            n=len(players),
            game=game.name,
            seats=seats,
            resize=resize,
        )
    return tuple(players) * (seats // len(players))
