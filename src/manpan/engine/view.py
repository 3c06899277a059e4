"""What a plain Python strategy receives: a `View`, its `Move`s and its history's `Event`s."""

import copy
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, cast

import numpy as np
import pydantic_core

from manpan.base.errors import unknown
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.core.fields import Field, Numbers, Shown
from manpan.engine.core.state import NOBODY, CommonView
from manpan.engine.game import Game
from manpan.engine.notation.entries import Entry
from manpan.engine.settings.setting import RuleSet
from manpan.engine.view_json import json_writer

Reader = Callable[[list[int]], Any]


class Move(str):
    """A move's text in the rules, such as "play 1g", with its `kind` ("play") and the `cards` that it names."""

    kind: str
    cards: tuple[str, ...]


class Event(NamedTuple):
    """One public event of the round, named as in the events table."""

    event: str
    seat: int | None
    card: str | None
    value: int


@lru_cache(maxsize=2**15)
def _event(game: Game, logged: int) -> Event:
    event, seat, card, value = Entry.unpack(logged)
    names = game.pack.spell(card)
    return Event(game.names["event"][event], None if seat == NOBODY else seat, names[0] if names else None, value)


def _reader(game: Game, field: Field) -> Reader:
    shows: dict[Shown, Callable[[int], object]] = {
        Shown.CARDS: game.pack.spell,
        Shown.SEAT: lambda seat: None if seat == NOBODY else seat,
        Shown.QUESTION: game.names["question"].__getitem__,
    }
    show, start = bool if field.truth else shows.get(field.shown), field.start
    if not field.room:
        return (lambda numbers: show(numbers[start])) if show else itemgetter(start)
    if show:
        return lambda numbers: tuple(map(show, numbers[start + 1 : start + 1 + numbers[start]]))
    return lambda numbers: tuple(numbers[start + 1 : start + 1 + numbers[start]])


@cache
def _readers(game: Game) -> dict[str, Reader]:
    fields = game.compiled.fields.items()
    return {name: _reader(game, field) for name, field in fields if field.shown is not Shown.MOVES}


class View:
    """What one seat may know when it is asked. docs/reference/view.md lists each game's fields."""

    def __init__(self, game: Game, rules: RuleSet, data: bytes, moves: list[Move]) -> None:
        # The bytes are a copy, so a view that a strategy keeps neither changes later nor reaches the hidden cards.
        self._game, self._rules, self._data, self.moves = game, rules, data, moves

    @cached_property
    def rules(self) -> RuleSet:
        return copy.deepcopy(dict(self._rules))

    @property
    def _record(self) -> CommonView:
        return cast(CommonView, np.frombuffer(self._data, self._game.view.dtype)[0])

    @cached_property
    def _numbers(self) -> list[int]:
        numbers = np.empty(Numbers.dtype["values"].shape, np.int64)
        self._game.compiled.write_view(np.frombuffer(self._data, np.uint8), numbers)
        return cast(list[int], numbers.tolist())

    @cached_property
    def history(self) -> tuple[Event, ...]:
        """The round's public events so far."""
        game, record = self._game, self._record
        return tuple([_event(game, logged) for logged in record["history"][: record["history_length"]].tolist()])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if not (read := _readers(self._game).get(name)):
            raise AttributeError(str(unknown(Text("field of the view", "뷰 필드"), name, dir(self))))
        value = self.__dict__[name] = read(self._numbers)
        return value

    def to_json(self) -> Json:
        """Every field and the history, as plain lists, numbers and text. `rules` never changes, so is left out."""
        return cast(Json, pydantic_core.from_json(json_writer(self._game)(self._data, self.moves)))

    def __dir__(self) -> list[str]:
        return [*self._game.compiled.fields, "history", "rules"]

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in self._game.compiled.fields)})"
