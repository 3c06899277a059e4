"""Reading the position that a game server describes in a question to `manpan bot`."""

import json
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pydantic_core

from manpan.base import limits
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.core.logged import FAULTS, Fault
from manpan.engine.core.packing import EVENT_MASK, NO_CARD, join_entry, split_entry
from manpan.engine.core.state import NOBODY
from manpan.engine.game import Game
from manpan.engine.settings.bonuses import STREAKS
from manpan.engine.settings.setting import RuleSet, names_of
from manpan.engine.settings.stakes import MOST_OWED, MOST_POINTS
from manpan.engine.stepper import Stepper
from manpan.engine.view_json import json_writer

_NEEDED = ("seat", "hand", "history")
_EVENT_KEYS = ("event", "seat", "card", "value")
_CARD_LEFT_OUT = Text("A card came up that no event shows", "이벤트에 없는 패가 나옴")
_ROUNDS_LEFT = 99
_MOST_TRIES = 100
"""A field can differ by chance, since the events do not say when the seat drew which card."""


def _list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(
            Text("{name} must be a list, not {value}.", "{name} 값은 목록이어야 합니다. 받은 값: {value}."),
            name=name,
            value=quoted(value),
        )
    return value


def _card(game: Game, name: object) -> int:
    if not isinstance(name, str) or name not in game.pack.bits:
        raise unknown(Text("card of {game}", "{game} 게임의 패").filled(game=game.name), name, game.pack.names)
    return game.pack.bits[name]


def _entry(game: Game, seats: int, event: object, seat: object = None, card: object = None, value: object = 0) -> int:
    if event not in (events := game.names["event"]):
        raise unknown(Text("event", "이벤트"), event, events)
    return join_entry(
        events.index(str(event)),
        NOBODY if seat is None else whole(seat, "seat", 0, seats - 1),
        NO_CARD if card is None else _card(game, card).bit_length() - 1,
        whole(value or 0, "value", 0, MOST_POINTS),
    )


def _event_at(history: list[Any], place: int) -> str:
    return f"history[{place}] {json.dumps(history[place], ensure_ascii=False)[:100]}"


def _is_same(told: object, found: object) -> bool:
    """Whether two values of a field agree. A list of cards or of moves may be in any order."""
    if not (isinstance(told, list) and isinstance(found, list)) or len(told) != len(found):
        return told == found
    return set(found) == set(map(str, told)) if found and isinstance(found[0], str) else all(map(_is_same, told, found))


class Positions:
    """Sets `stepper` to one described position after another, under one set of rules."""

    def __init__(self, game: Game, rules: RuleSet) -> None:
        self._game, self._seats, self._json_of = game, game.seats(rules), json_writer(game)
        self.stepper, self._blank = Stepper.opened(game, rules, 1), Stepper.opened(game, rules, 1).view_memory.tobytes()
        self._memory = np.frombuffer(bytearray(self._blank), np.uint8)
        self._told: Any = np.frombuffer(self._memory, game.view.dtype)[0]
        self._entry = lru_cache(2**12)(partial(_entry, game, self._seats))
        self._known = {*game.compiled.fields, "history"}
        self._by_seat = {"balances": "balance", **{name: name for name in ("refills_used", *STREAKS)}}
        self._secret = game.engine.SECRET_ANSWER
        self._hidden = {int(each) for each in (self._secret, game.engine.DEAL, game.engine.STOCK)}

    def _entries(self, history: list[Any]) -> list[int]:
        entry, entries = self._entry, list[int]()
        try:
            entries += (entry(**each) if type(each) is dict else entry(*each) for each in history)
            return entries
        except TypeError:
            raise InputError(
                Text(
                    '{event} must be a list such as ["play", 0, "1g", 0], or an object with no keys but {keys}.',
                    '{event} 이벤트는 ["play", 0, "1g", 0] 같은 목록이거나, 키가 {keys}뿐인 객체여야 합니다.',
                ),
                event=_event_at(history, len(entries)),
                keys=", ".join(_EVENT_KEYS),
            ) from None

    def _note_standing(self, view: Mapping[str, Any]) -> None:
        game, told, last = self._game, self._told, self._seats - 1
        told["seat"] = whole(view["seat"], "seat", 0, last)
        told["dealer"] = whole(view["dealer"], "dealer", 0, last) if "dealer" in view else NOBODY
        told["round_index"] = index = whole(view.get("round", 0), "round", 0, limits.ROUNDS)
        told["match_rounds"] = index + 1 + whole(view.get("rounds_left", _ROUNDS_LEFT), "rounds_left", 0, limits.ROUNDS)
        for name, (low, high) in game.carried.items():
            told[name] = whole(view.get(name, low), name, low, high)
        for name in self._by_seat.keys() & view.keys():
            if len(numbers := _list(view[name], name)) != self._seats:
                raise InputError(
                    Text(
                        "{name} must list one number for each of {n} seats.",
                        "{name} 값에는 자리 {n}개의 수를 하나씩 적어야 합니다.",
                    ),
                    name=name,
                    n=self._seats,
                )
            told[self._by_seat[name]][: self._seats] = [whole(each, name, 0, MOST_OWED) for each in numbers]
        told["opening_balance"] = told["balance"]
        if (question := view.get("question")) is not None:
            if question not in (questions := game.names["question"])[1:]:
                raise unknown(Text("question", "질문"), question, questions[1:])
            told["question"] = questions.index(question)

    def _fault(self, fault: int, event: str | None) -> InputError:
        if fault == Fault.BAD_DEAL:
            return InputError(
                Text(
                    "The hand is not what the history leaves this seat. Give each card that it holds now once, and "
                    "check that no draw is missing from the history.",
                    "hand 값이 history와 맞지 않습니다. 이 자리가 지금 들고 있는 패를 한 번씩 적고, history에 빠진 "
                    "draw가 없는지 확인하세요.",
                )
            )
        if event is None:
            return InputError(
                Text(
                    "The history does not lead to this question for this seat. Check the seat, the dealer, the "
                    "question and the rules, and that no move or flip is missing.",
                    "history대로 치면 이 자리에 이 질문이 오지 않습니다. 자리와 선, 질문, 규칙, 그리고 빠진 수나 "
                    "뒤집은 패가 없는지 확인하세요.",
                )
            )
        return InputError(
            Text(
                "The history breaks the rules at {event}, or before it. {reason}. Check the rules, and that no move or "
                "flip is missing.",
                "{event} 또는 그 앞에서 규칙과 어긋납니다. 까닭: {reason}. 규칙과, 빠진 수나 뒤집은 패가 없는지 "
                "확인하세요.",
            ),
            event=event,
            reason=_CARD_LEFT_OUT if fault == Fault.CUT_SHORT else FAULTS[names_of(Fault)[fault]],
        )

    def take_up(self, view: Mapping[str, Any]) -> None:
        """Rebuild the position, and check against it every other field that the server gave."""
        game, told, stepper = self._game, self._told, self.stepper
        for name in view.keys() - self._known:
            raise unknown(Text("field of the view", "뷰 필드"), name, self._known)
        for name in (name for name in _NEEDED if name not in view):
            raise InputError(
                Text("The view lacks {name}. Add it.", "뷰에 {name} 필드가 없습니다. 더하세요."), name=name
            )
        self._memory.data[:] = self._blank
        self._note_standing(view)
        told["hand"] = sum({_card(game, name) for name in _list(view["hand"], "hand")})
        given = self._entries(history := _list(view["history"], "history"))
        public = [place for place, entry in enumerate(given) if entry & EVENT_MASK not in self._hidden]
        if len(public) > len(told["history"]):
            raise self._fault(Fault.LEFT_OVER, _event_at(history, public[len(told["history"])]))
        told["history"][: len(public)], told["history_length"] = [given[place] for place in public], len(public)
        since = given[public[-1] + 1 if public else 0 :]
        declined = any(split_entry(each)[:2] == (self._secret, told["seat"]) for each in since)
        dice = np.zeros(1, np.int64)
        for _ in range(_MOST_TRIES):
            fault, place = game.compiled.rebuild(stepper.memory, self._memory, declined, dice)
            if fault:
                raise self._fault(fault, _event_at(history, public[place]) if place < len(public) else None)
            stepper.look()
            found = pydantic_core.from_json(self._json_of(stepper.view_memory.tobytes(), stepper.moves, False))
            differing = [
                name
                for name, each in view.items()
                if name != "history" and each != found[name] and not _is_same(each, found[name])
            ]
            if not differing:
                return
        raise InputError(
            Text(
                "The view gives {name} as {told}, but the rules and the history make it {found}. Check the rules "
                "and the field's type, or leave the field out.",
                "뷰의 {name} 값은 {told}인데, 규칙과 history로는 {found}입니다. 규칙과 값의 자료형을 확인하거나 이 "
                "필드를 빼세요.",
            ),
            name=differing[0],
            told=quoted(view[differing[0]]),
            found=quoted(found[differing[0]]),
        )
