"""Encoding a view as one vector, for `env`.

Users' trained models depend on the layout, which the manual documents. Any change to the layout needs a new VERSION.
"""

import numpy as np
from numpy.typing import NDArray

from manpan.engine.core.fields import Field, Numbers, Shown
from manpan.engine.game import Game
from manpan.engine.stepper import Stepper

VERSION = 1
_WORD_BITS = 64
MOST = 45.0
"""An upper bound on every entry, since the largest is log(1 + 2^63)."""


class Observer:
    """The encoder for one game. Sets of cards come first, then one-hot choices, then the logarithms of amounts.

    Seats are counted from the observing seat, so one model can play any seat.
    """

    def __init__(self, game: Game, seats: int) -> None:
        self._game, self._seats, self._numbers = game, seats, np.zeros(Numbers.dtype["values"].shape, np.int64)
        fields = game.compiled.fields.items()
        cards = {name: field for name, field in fields if field.shown is Shown.CARDS}
        choices = {name: field for name, field in fields if field.shown in (Shown.QUESTION, Shown.SEAT)}
        amounts = {name: field for name, field in fields if field.shown is Shown.PLAIN}
        self.layout: dict[str, slice] = {}
        """Where each field of the view lies in the vector."""
        self.size = 0
        for name, field in (cards | choices | amounts).items():
            width = len(game.pack.names) if name in cards else len(self._values(field, 0)) if name in choices else 1
            self.layout[name] = slice(self.size, self.size + len(self._places(field, 0)) * width)
            self.size = self.layout[name].stop
        self._plans = [self._plan(cards, choices, amounts, seat) for seat in range(seats)]

    def _order(self, seat: int) -> list[int]:
        return [(seat + step) % self._seats for step in range(self._seats)]

    def _places(self, field: Field, seat: int) -> list[int]:
        """Return the indices of a field's items in the view's `Numbers`."""
        items = self._order(seat) if field.by_seat else range(field.room)
        return [field.start + 1 + item for item in items] or [field.start]

    def _values(self, field: Field, seat: int) -> list[int]:
        """Return the values of a choice, each of which gets one flag. The observer's own seat number is not rotated."""
        if field.shown is Shown.QUESTION:
            return list(range(1, len(self._game.names["question"])))
        return self._order(0 if field is self._game.compiled.fields["seat"] else seat)

    def _plan(
        self, cards: dict[str, Field], choices: dict[str, Field], amounts: dict[str, Field], seat: int
    ) -> tuple[NDArray[np.intp], ...]:
        """Work out once, for one seat, the indices from which `observe` gathers the vector."""
        bits = range(len(self._game.pack.names))
        card_bits = [
            _WORD_BITS * place + bit for field in cards.values() for place in self._places(field, seat) for bit in bits
        ]
        # An item of a list counts only if the list is long enough to hold the item.
        flags = [
            (place, value, field.start, item if field.room else -2)
            for field in choices.values()
            for item, place in enumerate(self._places(field, seat))
            for value in self._values(field, seat)
        ]
        numbers = [place for field in amounts.values() for place in self._places(field, seat)]
        return np.array(card_bits), *np.array(flags).T.copy(), np.array(numbers)

    def observe(self, stepper: Stepper, seat: int) -> NDArray[np.float32]:
        numbers, (card_bits, places, values, lengths, items, amounts) = self._numbers, self._plans[seat]
        self._game.compiled.write_view_of(stepper.memory, seat, numbers)
        cards = np.unpackbits(numbers.view(np.uint8), bitorder="little").take(card_bits)
        flags = (numbers.take(places) == values) & (numbers.take(lengths) > items)
        return np.concatenate((cards, flags, np.log1p(numbers.take(amounts))), dtype=np.float32)
