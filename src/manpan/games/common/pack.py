"""Cards' names, to and from sets of bits."""

import re
from collections.abc import Iterable, Mapping

from manpan.base.errors import InputError, unknown
from manpan.base.text import Text
from manpan.base.values import folded


class Pack:
    def __init__(self, names: tuple[str, ...], aliases: Mapping[str, str]) -> None:
        """`names` are in card order. `aliases` gives other spellings; a card's first Korean one is shown in Korean."""
        self.names = names
        self._bits = {name.lower(): 1 << place for place, name in enumerate(names)}
        self._bits |= {alias.lower(): self._bits[name.lower()] for alias, name in aliases.items()}
        self._korean = {name: alias for alias, name in reversed(list(aliases.items())) if not alias.isascii()}

    def card(self, name: str) -> int:
        if (card := self._bits.get(folded(name))) is None:
            raise unknown("card", name, self.names)
        return card

    def in_order(self, names: str | Iterable[str]) -> list[int]:
        """The cards named, as a list or as text split by spaces or commas. None may come twice."""
        cards: list[int] = []
        for name in filter(None, re.split(r"[\s,]+", names)) if isinstance(names, str) else names:
            if (card := self.card(name)) in cards:
                raise InputError(f"The card {self.spell(card)[0]} is given twice, but a pack has only one.")
            cards.append(card)
        return cards

    def parse(self, names: str | Iterable[str]) -> int:
        return sum(self.in_order(names))

    def spell(self, cards: int) -> tuple[str, ...]:
        """A set's names, in card order."""
        names = []
        cards = int(cards)
        while cards:
            names.append(self.names[(cards & -cards).bit_length() - 1])
            cards &= cards - 1
        return tuple(names)

    def show(self, cards: int) -> str:
        """A set for people to read, in the current language."""
        return " ".join(str(Text(name, self._korean[name])) for name in self.spell(cards)) or "-"
