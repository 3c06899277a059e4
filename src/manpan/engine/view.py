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
    """A legal move. It is a string, such as "play 1g", that also gives its `kind` and the `cards` that it names.

    >>> move = manpan.Match("matgo", preset="plain", seed=1).view.moves[0]
    >>> move, move.kind, move.cards
    ('play 1g', 'play', ('1g',))
    """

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
    """Everything that one seat may know when it has to move. A Python strategy receives one at each decision.

    `question` says what the seat must decide, and `moves` lists its legal answers. The other fields depend on the game,
    and `dir(view)` names them all. A view never changes, so a strategy may keep it.

    >>> view = manpan.Match("matgo", preset="plain", seed=1).view
    >>> view.seat, view.question, view.moves[:3]
    (0, 'lead', ['play 1g', 'play 4a', 'play 4r'])
    >>> view.floor
    ('2a', '2r', '3r', '5a', '8g', '9r', '9p1', '11p1')
    """

    def __init__(self, game: Game, rules: RuleSet, data: bytes, moves: list[Move]) -> None:
        # The bytes are a copy, so a view that a strategy keeps neither changes later nor reaches the hidden cards.
        self._game, self._rules, self._data, self.moves = game, rules, data, moves

    @cached_property
    def rules(self) -> RuleSet:
        """The value of every setting in this match, by name.

        >>> manpan.Match("matgo", rules={"target_score": 3}, seed=1).view.rules["target_score"]
        3
        """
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
        """The public events of the round so far, from first to last.

        >>> manpan.Match("matgo", preset="plain", seed=1).view.history[0]
        Event(event='floor', seat=None, card='9p1', value=0)
        """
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
        """Return every field and the history as plain lists, numbers and text. The unchanging `rules` are left out.

        >>> manpan.Match("matgo", preset="plain", seed=1).view.to_json()["hand_sizes"]
        [10, 10]
        """
        return cast(Json, pydantic_core.from_json(json_writer(self._game)(self._data, self.moves)))

    def __dir__(self) -> list[str]:
        return [*self._game.compiled.fields, "history", "rules"]

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in self._game.compiled.fields)})"
