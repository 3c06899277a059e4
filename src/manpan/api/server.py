"""The other end of `exec:`: answering a game server's questions for one of our players."""

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import pydantic_core

from manpan.api.match import made_sound
from manpan.api.told import Positions
from manpan.base import limits
from manpan.base.errors import InputError, ManpanError, quoted, unknown
from manpan.base.files import Json
from manpan.base.models import located
from manpan.base.options import Spec
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet
from manpan.games.registry import GAMES, find_game
from manpan.games.rulebook import OtherGame, changed_rules, preset_rules
from manpan.players.adviser import Adviser
from manpan.players.player import Player
from manpan.players.spec import parse_player
from manpan.simulate.options import GAME, RULES

_SETUP = ("game", "preset", "rules")
_ECHOED = ("id", "table")
_KEYS = {"type", "view", "seed", "seat", *_SETUP, *_ECHOED}
_RULE_SETS = 64
_ODD = 1_000_003
_questions = count()


class _Room(NamedTuple):
    """The player under one set of rules. Any number of tables share it, since a question holds its whole position."""

    player: Player
    positions: Positions
    advisers: dict[int, Adviser]

    def move(self, view: Mapping[str, Any], seed: int) -> str:
        self.positions.take_up(view)
        stepper = self.positions.stepper
        if stepper.seat not in self.advisers:
            self.advisers[stepper.seat] = Adviser(self.player, stepper)
        # A strategy with a memory starts afresh, or it would mix up the tables.
        stepper.fields["match_key"] = next(_questions)
        # A seed lasts for a round, so each of its questions must take other dice from it.
        asked = int(stepper.view_fields["history_length"]) << 3 | int(stepper.view_fields["question"])
        code, _ = self.advisers[stepper.seat].move(stepper, (seed * _ODD + asked) % 2**63)
        return str(stepper.moves[stepper.codes.index(code)])


def _object(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(
            Text("{name} must be a JSON object, not {value}.", "{name} 값은 JSON 객체여야 합니다. 받은 값: {value}."),
            name=name,
            value=quoted(value),
        )
    return value


def _message(line: bytes | str) -> dict[str, Any]:
    if len(line) > limits.QUESTION_BYTES:
        raise InputError(
            Text("The line is past the limit of {most:,} bytes.", "줄의 길이가 한도인 {most:,}바이트를 넘습니다."),
            most=limits.QUESTION_BYTES,
        )
    try:
        text = line.decode("utf-8-sig") if isinstance(line, bytes) else line
        return _object(pydantic_core.from_json(text, allow_inf_nan=False), "line")
    except InputError:
        raise
    except ValueError:
        raise InputError(
            Text(
                "The line is not JSON. Write each message as one JSON object on one line, in UTF-8.",
                "JSON이 아닌 줄입니다. 메시지마다 JSON 객체 하나를 UTF-8로 한 줄에 쓰세요.",
            )
        ) from None


class Server:
    def __init__(self, spec: Spec, game: str | None, preset: str | None, rules: Mapping[str, object]) -> None:
        """The game, preset and rules hold for the messages that give none. A bad one is refused here."""
        self._spec, self._player = spec, lru_cache(self._parsed)
        self._game = find_game(game) if game else self._first_game()
        self._rules = changed_rules(self._game, rules, preset_rules(self._game, preset or "standard"))
        self._player(self._game)
        self._room = lru_cache(_RULE_SETS)(self._opened)
        self._setups: dict[str, str] = {}
        """For each table, what its last `match` message said of the game and its rules, as JSON."""

    def _parsed(self, game: Game) -> Player:
        return parse_player(game, self._spec, for_workers=False)

    def _first_game(self) -> Game:
        """The first game that the player can play. A strategy file has only one."""
        refusals = []
        for game in map(find_game, GAMES):
            try:
                self._player(game)
            except InputError as refusal:
                refusals.append(refusal)
            else:
                return game
        raise min(refusals, key=lambda each: isinstance(each, OtherGame))

    def _rules_of(self, game: Game, setup: Json) -> RuleSet:
        preset = setup.get("preset")
        if preset not in (None, *game.presets):  # A message must not make us read a file.
            raise unknown(Text("preset", "프리셋"), preset, game.presets)
        usual = self._rules if game is self._game and not preset else preset_rules(game, preset or "standard")
        return changed_rules(game, RULES.parse(_object(setup.get("rules", {}), "rules"), "rules"), usual)

    def _opened(self, written: str) -> _Room:
        setup = json.loads(written)
        game = find_game(GAME.parse(setup["game"], "game")) if "game" in setup else self._game
        rules = self._rules_of(game, setup)
        return _Room(made_sound(game, rules, self._player(game)), Positions(game, rules), {})

    def _setup_of(self, question: Json) -> str:
        table, own = json.dumps(question.get("table")), {key: question[key] for key in _SETUP if key in question}
        if (
            table not in self._setups
            and "table" in question
            and len(self._setups) > ("null" in self._setups)
            and not own
        ):
            raise InputError(
                Text(
                    "No match message has told the rules of table {table}. Send one, or put the rules in the question.",
                    "{table} 테이블의 규칙을 알려 준 match 메시지가 없습니다. 그 메시지를 보내거나 질문에 규칙을 "
                    "넣으세요.",
                ),
                table=quoted(question["table"]),
            )
        told = self._setups.get(table) or self._setups.get("null", "{}")
        if not own:
            return told
        # A question's own game or rules replace all that the match message said of the rules.
        return json.dumps({key: value for key, value in json.loads(told).items() if key == "game"} | own)

    def _note_match(self, message: Json) -> None:
        """A match message gets no answer, so any fault in it is told at the table's next question."""
        self._setups.pop(table := json.dumps(message.get("table")), None)
        self._setups[table] = json.dumps({key: message[key] for key in _SETUP if key in message})
        if len(self._setups) > limits.BOT_TABLES:
            del self._setups[next(iter(self._setups))]

    def _move(self, question: Json) -> str:
        for key in question.keys() - _KEYS:
            raise unknown(Text("key", "키"), key, _KEYS)
        view = {key: question[key] for key in ("seat",) if key in question} | _object(question.get("view"), "view")
        if view.get("seat") != question.get("seat", view.get("seat")):
            raise InputError(
                Text(
                    "The question and its view name different seats. Keep one.",
                    "질문과 뷰의 seat 값이 다릅니다. 하나만 남기세요.",
                )
            )
        question |= {key: view.pop(key) for key in _SETUP if key in view}
        seed = question.get("seed")
        dice = secrets.randbelow(limits.SEED) if seed is None else whole(seed, "seed", 0, limits.SEED)
        setup = self._setup_of(question)
        with located(None if question.keys() & _SETUP else Text("The table's match message", "테이블의 match 메시지")):
            room = self._room(setup)
        return room.move(view, dice)

    def replies(self, lines: Iterable[bytes | str]) -> Iterator[Json]:
        """Yield one reply for each question, and for each line that may have been meant as one."""
        for line in (line for line in lines if line.strip()):
            echo: Json = {}
            try:
                message = _message(line)
                echo = {key: message[key] for key in _ECHOED if key in message}
                if (kind := message.get("type", "question")) == "match":
                    self._note_match(message)
                elif kind == "question":
                    yield echo | {"move": self._move(message)}
                elif message.keys() & {"id", "view"}:  # Its sender awaits a reply. Other messages only inform.
                    raise unknown(Text("type of message", "메시지 종류"), kind, ("question", "match"))
            except ManpanError as error:
                yield echo | {"error": str(error)}
