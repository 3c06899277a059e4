"""What a plain Python strategy receives: a `View`, its `Move`s and its history's `Event`s."""

import copy
import inspect
from functools import cache, cached_property
from typing import Any, NamedTuple, cast, get_args

import numpy as np

from manpan.base.errors import unknown
from manpan.engine.contract import Shown
from manpan.engine.game import Game
from manpan.engine.notation import Entry
from manpan.engine.settings import RuleSet
from manpan.engine.state import NOBODY, CommonView, Moves
from manpan.kernel.record import memory_of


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


@cache
def fields_of(game: Game) -> dict[str, tuple[Shown, str]]:
    """Each field of the game's view: how it is shown, and what it means."""
    fields = inspect.signature(game.engine.view_fields).return_annotation
    return {name: get_args(hint)[1:] for name, hint in fields.__annotations__.items()}


class View:
    """What one seat may know when it is asked. docs/strategies.md lists each game's fields."""

    def __init__(self, game: Game, rules: RuleSet, data: bytes, moves: list[Move]) -> None:
        # The bytes are a copy, so a view that a strategy keeps neither changes later nor reaches the hidden cards.
        self._game, self._rules, self._data, self.moves = game, rules, data, moves

    def __getstate__(self) -> dict[str, object]:
        """Without what points into its memory, which a copy makes again."""
        return {name: value for name, value in vars(self).items() if name not in ("_record", "_fields", "_listed")}

    @cached_property
    def rules(self) -> RuleSet:
        return copy.deepcopy(dict(self._rules))

    @cached_property
    def _record(self) -> CommonView:
        return cast(CommonView, np.frombuffer(self._data, self._game.view.dtype)[0])

    @cached_property
    def _fields(self) -> tuple[object, ...]:
        self._listed = np.zeros(1, Moves.dtype)[0]  # The fields point into it.
        return self._game.compiled.look(self._record, self._listed)

    @cached_property
    def history(self) -> tuple[Event, ...]:
        """The round's public events so far."""
        names, pack = self._game.names["event"], self._game.pack
        return tuple(
            Event(names[event], None if seat == NOBODY else seat, pack.spell(card)[0] if card else None, value)
            for event, seat, card, value in map(
                Entry.unpack, self._record["history"][: self._record["history_length"]].tolist()
            )
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in fields_of(self._game):
            raise AttributeError(str(unknown("field of the view", name, dir(self))))
        shown, value = fields_of(self._game)[name][0], getattr(self._fields, name)
        value = tuple(value.tolist()) if hasattr(value, "tolist") else value
        if shown is Shown.CARDS:
            value = (
                tuple(map(self._game.pack.spell, value)) if isinstance(value, tuple) else self._game.pack.spell(value)
            )
        elif shown is Shown.QUESTION:
            value = self._game.names["question"][self._record["question"]]
        setattr(self, name, value)
        return value

    def __dir__(self) -> list[str]:
        return [*fields_of(self._game), "history", "rules"]

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in fields_of(self._game))})"


class Viewer:
    """Makes a View of a live record at each question. The engine gets bare bytes, which are quicker to pass."""

    def __init__(self, game: Game, rules: RuleSet, record: CommonView) -> None:
        self._game, self._rules, self._record = game, rules, record
        self._bytes = memory_of(record, np.uint8)
        self._listed = np.zeros(Moves.dtype.itemsize, np.uint8)
        listed = self._listed.view(Moves.dtype)
        self._length, self._moves = listed["length"], listed["moves"][0]
        self._known: dict[int, Move] = {}
        self.codes: dict[str, int] = {}
        """The legal moves of the last view."""

    def _spell(self, code: int) -> Move:
        game = self._game
        move = Move(game.notation.spell(code, self._record))
        move.kind, *words = move.split()
        move.cards = tuple(word for word in words if word in game.pack.names)
        if move.kind not in game.notation.SPELLED_FROM_THE_TABLE:
            self._known[code] = move
        return move

    def view(self) -> View:
        self._game.compiled.legal(self._bytes, self._listed)
        codes = self._moves[: self._length.item()].tolist()
        moves = [self._known.get(code) or self._spell(code) for code in codes]
        self.codes = dict(zip(moves, codes, strict=True))
        return View(self._game, self._rules, self._bytes.tobytes(), moves)
