"""Converting between cards' names and bit sets of cards."""

from collections.abc import Iterable
from functools import cached_property

from manpan.base.text import Text

_PART_BITS = 11
_PART = (1 << _PART_BITS) - 1


class Pack:
    def __init__(self, names: tuple[str, ...], korean: Iterable[str]) -> None:
        """Take the cards' names and their Korean names, both in card order."""
        self.names = names
        self.korean = dict(zip(names, korean, strict=True))
        self.bits = {typed: 1 << place for place, name in enumerate(names) for typed in (name, name.lower())}

    def card(self, name: str) -> int:
        return self.bits[name]

    def parse(self, names: str | Iterable[str]) -> int:
        """The set of cards with these exact names. What users type goes through the game's `Spelling` instead."""
        return sum(map(self.card, names.split() if isinstance(names, str) else names))

    def spell(self, cards: int) -> tuple[str, ...]:
        """The names of a set's cards, in card order."""
        cards = int(cards)
        one, two, three, four, five = self._by_part
        return (
            one[cards & _PART]
            + two[cards >> _PART_BITS & _PART]
            + three[cards >> 2 * _PART_BITS & _PART]
            + four[cards >> 3 * _PART_BITS & _PART]
            + five[cards >> 4 * _PART_BITS & _PART]
        )

    @cached_property
    def _by_part(self) -> list[list[tuple[str, ...]]]:
        """A lookup table for each run of 11 cards, with the names in every subset of the run.

        `spell` must be quick, because a view spells a dozen sets at each question.
        """
        parts: list[list[tuple[str, ...]]] = [[()] for _ in range(5)]
        for place, name in enumerate(self.names):
            parts[place // _PART_BITS] += [(*names, name) for names in parts[place // _PART_BITS]]
        return parts

    def show(self, cards: int) -> str:
        """A set of cards for people to read, in the current language."""
        return " ".join(str(Text(name, self.korean[name])) for name in self.spell(cards)) or "-"

    def listed(self, cards: int) -> str:
        """A set of cards for an error message, with each card named in both languages."""
        return ", ".join(f"{name} ({self.korean[name]})" for name in self.spell(cards))

    def ambiguous(self, cards: int) -> Text:
        """The complaint about a name that fits several cards that are not interchangeable."""
        return Text(
            "is ambiguous. Write one of: {cards}.",
            "어느 패인지 분명하지 않습니다. 다음 가운데 하나로 적으세요: {cards}.",
        ).filled(cards=self.listed(cards))
