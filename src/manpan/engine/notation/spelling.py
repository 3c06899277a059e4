"""Turning the names that users type into the cards that they mean.

A name may fit twins: two interchangeable cards, such as a month's two single pi.
"""

from collections.abc import Iterable

from manpan.base.errors import InputError, quoted
from manpan.base.text import AND, Text, joined
from manpan.engine.notation.grammar import Grammar, read
from manpan.engine.notation.pack import Pack

Names = str | Iterable[str]
"""Cards as one text, or as a list of texts."""


class Spelling:
    def __init__(self, pack: Pack, grammar: Grammar) -> None:
        self._pack, self._grammar = pack, grammar

    def in_order(self, names: Names, preferred: int = 0) -> list[int]:
        """The cards that are named, in the order given.

        A name that fits twins takes the first twin that is not named elsewhere, from among `preferred` if it can.
        """
        return self._chosen(self._read(names), 0, preferred)

    def parse(self, names: Names) -> int:
        return sum(self.in_order(names))

    def one(self, name: str) -> int:
        """The one card that a name means, whatever other cards are named."""
        if (cards := self._read(name))[1:] or not cards:
            raise InputError(
                Text("{name} is not a card. {example}", "패가 아닙니다: {name}. {example}"),
                name=quoted(name),
                example=self._grammar.example,
            )
        if cards[0].bit_count() > 1:
            raise InputError(
                Text("{name} {why}", "{name}: {why}"), name=quoted(name), why=self._pack.ambiguous(cards[0])
            )
        return cards[0]

    def piles(self, *piles: Names) -> list[int]:
        """One set of cards for each pile. A name that fits twins takes a twin that no pile names otherwise."""
        choices = [self._read(pile) for pile in piles]
        named = sum({cards for pile in choices for cards in pile if cards.bit_count() == 1})
        sets = []
        for pile in choices:
            sets.append(sum(self._chosen(pile, named, 0)))
            named |= sets[-1]
        return sets

    def _read(self, names: object) -> list[int]:
        """For each card that is named, the set of cards that the name fits."""
        if isinstance(names, str):
            try:  # Replays bring millions of our own exact names, which need no grammar.
                return [self._pack.bits[word] for word in names.split()]
            except KeyError:
                return read(names, self._grammar)
        if not isinstance(names, Iterable):
            raise InputError(
                Text(
                    "Cards are given as text or a list of texts, not {names}.",
                    "패는 문자열이나 문자열의 목록으로 주세요. 받은 값: {names}.",
                ),
                names=quoted(names),
            )
        choices = []
        for name in names:
            if isinstance(name, str) and name in self._pack.bits:
                choices.append(self._pack.bits[name])
            elif isinstance(name, str) and (cards := self._read(name)):
                choices += cards
            else:
                raise InputError(
                    Text("{name} is not a card. {example}", "패가 아닙니다: {name}. {example}"),
                    name=quoted(name),
                    example=self._grammar.example,
                )
        return choices

    def _chosen(self, choices: list[int], elsewhere: int, preferred: int) -> list[int]:
        named = 0
        for cards in choices:
            if cards.bit_count() == 1:
                if cards & named:
                    raise InputError(
                        Text(
                            "The card {card} is given twice, but a pack has only one.",
                            "{card} 패를 두 번 적었지만 한 벌에 한 장뿐입니다.",
                        ),
                        card=self._pack.spell(cards)[0],
                    )
                named |= cards
        chosen = list(choices)
        for place, cards in enumerate(choices):
            if cards.bit_count() > 1:
                if not (left := cards & ~named & ~elsewhere):
                    twins = joined(self._pack.spell(cards), AND)
                    raise InputError(
                        Text(
                            "{twins} are both named already, and a pack has no third. Remove one.",
                            "{twins} 두 장을 이미 적었고, 한 벌에 세 번째 장은 없습니다. 하나를 빼세요.",
                        ),
                        twins=twins,
                    )
                left = left & preferred or left
                chosen[place] = left & -left
                named |= chosen[place]
        return chosen
