"""Cards' names, to and from sets of bits."""

from collections.abc import Iterable
from functools import cached_property
from importlib import import_module
from typing import cast

from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.engine import spelling

Names = str | Iterable[str]
"""Cards as one text, or as a list of texts."""


class Pack:
    def __init__(self, names: tuple[str, ...], korean: Iterable[str], grammar: str) -> None:
        """`names` and `korean` are in card order. `grammar` is the module that reads every other spelling."""
        self.names = names
        self.korean = dict(zip(names, korean, strict=True))
        self._bits = {typed: 1 << place for place, name in enumerate(names) for typed in (name, name.lower())}
        self._grammar_module = grammar

    @cached_property
    def _grammar(self) -> spelling.Grammar:
        return cast(spelling.Grammar, import_module(self._grammar_module))

    def card(self, name: str) -> int:
        card = self._bits.get(name) or self.parse(name)
        if card.bit_count() != 1:
            raise InputError(f"{quoted(name)} is not one card. {self._grammar.EXAMPLE}")
        return card

    def in_order(self, names: Names, preferred: int = 0) -> list[int]:
        """The cards named. A name that fits twins takes the first not otherwise named, from `preferred` if it can."""
        return self._chosen(self._read(names), 0, preferred)

    def parse(self, names: Names) -> int:
        return sum(self.in_order(names))

    def piles(self, *piles: Names) -> list[int]:
        """Several players' sets. A name that fits twins takes one that is not otherwise named in any of them."""
        read = [self._read(pile) for pile in piles]
        named = sum({cards for pile in read for cards in pile if cards.bit_count() == 1})
        found = []
        for pile in read:
            found.append(sum(self._chosen(pile, named, 0)))
            named |= found[-1]
        return found

    def _read(self, names: object) -> list[int]:
        """For each card named, the set of cards that would do."""
        if isinstance(names, str):
            try:  # Replays bring millions of our own names, which need no grammar.
                return [self._bits[word] for word in names.split()]
            except KeyError:
                return spelling.read(names, self._grammar)
        if not isinstance(names, Iterable):
            raise InputError(f"Cards are given as text or a list of texts, not {quoted(names)}.")
        found = []
        for name in names:
            if isinstance(name, str) and name in self._bits:
                found.append(self._bits[name])
            elif isinstance(name, str) and (cards := self._read(name)):
                found += cards
            else:
                raise InputError(f"{quoted(name)} is not a card. {self._grammar.EXAMPLE}")
        return found

    def _chosen(self, choices: list[int], elsewhere: int, preferred: int) -> list[int]:
        named = 0
        for cards in choices:
            if cards.bit_count() == 1:
                if cards & named:
                    raise InputError(f"The card {self.spell(cards)[0]} is given twice, but a pack has only one.")
                named |= cards
        chosen = list(choices)
        for place, cards in enumerate(choices):
            if cards.bit_count() > 1:
                if not (left := cards & ~named & ~elsewhere):
                    twins = " and ".join(self.spell(cards))
                    raise InputError(f"{twins} are both named already, and a pack has no third. Remove one.")
                left = left & preferred or left
                chosen[place] = left & -left
                named |= chosen[place]
        return chosen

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
        return " ".join(str(Text(name, self.korean[name])) for name in self.spell(cards)) or "-"

    def listed(self, cards: int) -> str:
        """A set for a refusal, in both languages."""
        return ", ".join(f"{name} ({self.korean[name]})" for name in self.spell(cards))

    def ambiguous(self, cards: int) -> str:
        """The fault of a name that fits unlike cards."""
        return f"is ambiguous. Write one of: {self.listed(cards)}."
