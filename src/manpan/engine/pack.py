"""Cards' names, to and from sets of bits."""

from collections.abc import Iterable

from manpan.base.text import Text


class Pack:
    def __init__(self, names: tuple[str, ...], korean: Iterable[str]) -> None:
        """Both are in card order."""
        self.names = names
        self.korean = dict(zip(names, korean, strict=True))
        self.bits = {typed: 1 << place for place, name in enumerate(names) for typed in (name, name.lower())}

    def card(self, name: str) -> int:
        return self.bits[name]

    def parse(self, names: str | Iterable[str]) -> int:
        """The set that our own names give. What users type goes through the game's `Spelling`."""
        return sum(map(self.card, names.split() if isinstance(names, str) else names))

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
