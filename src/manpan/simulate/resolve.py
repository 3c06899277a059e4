"""From a request to the plan that it asks for. When resuming, what it leaves unsaid is as stored."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, repeat

from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.models import located
from manpan.base.names import squeezed
from manpan.base.options import Option, Spec
from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.engine.columns import FORMAT_VERSION
from manpan.engine.game import Game
from manpan.engine.settings import RuleSet
from manpan.engine.stakes import GameRules
from manpan.games.registry import DEFAULT_GAME, find_game
from manpan.games.rulebook import parse_rules, preset_rules
from manpan.players.player import Player
from manpan.players.spec import DEFAULT_PLAYER, parse_player, parse_players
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
)
from manpan.simulate.plan import Plan, differences_between, refuse_differences
from manpan.simulate.request import Request

_DEFAULT_MATCH_ROUNDS = 100


def game_for(request: Request, stored: Plan | None = None) -> Game:
    game = find_game(request[GAME] or (stored.game.name if stored else DEFAULT_GAME))
    if stored:
        refuse_differences(differences_between({"game": stored.game.name}, {"game": game.name}, "the "))
    return game


def player_for(request: Request, game: Game, option: Option[Spec], default: str = DEFAULT_PLAYER) -> Player:
    return parse_player(game, request[option] or default, request.folder_of(option))


def players_for(request: Request, game: Game) -> list[Player]:
    return parse_players(game, request[PLAYERS] or [DEFAULT_PLAYER], request.folder_of(PLAYERS))


def with_bankrolls(request: Request, players: Sequence[Player], stored: Sequence[Player] = ()) -> tuple[Player, ...]:
    """Namesakes whose bankrolls differ are told apart by them."""
    bankrolls = request[BANKROLLS]
    if bankrolls is None:
        kept = chain((player.bankroll for player in stored), repeat(None))
        return tuple(replace(player, bankroll=won) for player, won in zip(players, kept, strict=False))
    if len(bankrolls) != len(players):
        raise InputError(
            f"--bankrolls lists {len(bankrolls)} for {len(players)} players. Give one amount for each, split by commas."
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
                "Events are a table, so --tables none cannot keep them. Leave --events out: "
                "`manpan replay` plays any match again from its seed."
            )
        default_events = 0
    if players is None:
        players = (
            stored.players if stored and request[PLAYERS] is None else _seated(players_for(request, game), game, rules)
        )
        players = with_bankrolls(request, players, stored.players if stored else ())
    plan = Plan(
        game,
        game.behaviour,
        rules,
        tuple(players) if stored and len(players) == len(stored.players) else _seated(players, game, rules),
        secrets.randbelow(10**9) if seed is None else seed,
        *_size(request, default_matches, stored),
        default_events if events is None else events if isinstance(events, int) else None,
        bool(request[FIXED_SEATS]),
        tables=tables,
    )
    return _resumed(request, plan, stored) if stored else plan


def _resumed(request: Request, plan: Plan, stored: Plan) -> Plan:
    stored.check_behaviour()
    if plan.tables and not stored.tables:
        raise InputError(
            "This folder was played with --tables none, and cannot gain tables. To get them, repeat its command "
            f"with --seed {stored.seed}, --tables all and another --out, which gives the same rounds."
        )
    unsaid = [option.name for option in (SEED, EVENTS, FIXED_SEATS) if request[option] is None]
    plan = replace(plan, **{name: getattr(stored, name) for name in unsaid})
    plan = (plan.playable() if request[PLAYERS] is None else plan).continuing(stored)
    if plan.matches < stored.matches:
        raise InputError(
            f"The folder holds {stored.matches:,} matches and cannot shrink. Give that size, a larger one or none."
        )
    return plan


def _rules(request: Request, game: Game, stored: Plan | None) -> RuleSet:
    if stored and request[PRESET] is None:
        rules = dict(stored.rules)
    else:
        version = stored.table_format if stored else FORMAT_VERSION
        rules = preset_rules(game, request[PRESET] or "standard", request.folder_of(PRESET), version)
    for source, given in request.layers(RULES):
        with located(source):
            rules |= parse_rules(game, given)
    return rules


def _size(request: Request, default_matches: int, stored: Plan | None) -> tuple[int, int]:
    rounds, matches, length = request[ROUNDS], request[MATCHES], request[MATCH_ROUNDS]
    if rounds and (matches or length):
        raise InputError("--rounds N means N matches of one round. Give either it, or --matches with --match-rounds.")
    matches = rounds or matches or (stored.matches if stored else default_matches)
    length = 1 if rounds else length or (stored.match_rounds if stored else _DEFAULT_MATCH_ROUNDS)
    if matches * length > limits.ROUNDS:
        raise InputError(f"{matches * length:,} rounds are past the limit of {limits.ROUNDS:,}. Ask for fewer.")
    return matches, length


def _seated(players: Sequence[Player], game: Game, rules: RuleSet) -> tuple[Player, ...]:
    seats = game.seats(rules)
    if len(players) not in (1, seats):
        resize = "" if "players" not in rules else f" For another table size, add --rule players={len(players)}."
        raise InputError(
            f"{len(players)} players were given, but {game.name} has {seats} seats under these rules. "
            f"Give --player once for all seats, or {seats} times.{resize}"
        )
    return tuple(players) * (seats // len(players))
