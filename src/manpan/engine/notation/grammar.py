"""Splitting typed text into cards. Each game's `spelling` module says what one card's name may look like."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from manpan.base.errors import InputError, quoted
from manpan.base.names import mistyped
from manpan.base.text import OR, Text, Words, joined

_MOST_CHARACTERS = 10_000
_MOST_WORDS_IN_A_NAME = 6
_MOST_WORDS = 52 * _MOST_WORDS_IN_A_NAME

# Zero-width characters, and those that turn a sign into an emoji.
_UNSEEN = re.compile("[\u200b-\u200d\u20e3\ufe0e\ufe0f\ufeff]")
_BETWEEN_CARDS = re.compile("[-‐–—−,、·/]")
_WORD = re.compile(r"[🂠-🃿]|[^🂠-🃿\s_()]+")

Meaning = int | Text | None
"""What a typed name means.

An integer is the set of cards that the name fits equally well. A Text says why the name picks out no single card. None
means that the text is not a name at all.
"""


class Grammar(NamedTuple):
    meaning: Callable[[str], Meaning]
    example: Text
    """A sentence that shows how to write a card."""
    hints: Mapping[str, Words]
    """Spellings to suggest after a typing mistake, each with the names of the cards that it fits."""


def by_word(words: Mapping[int, str]) -> dict[str, int]:
    """Invert a mapping of {value: "its words"} into one of {word: value}."""
    return {word: value for value, listed in words.items() for word in listed.split()}


def any_word(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, words))


def one_name(text: str) -> str:
    """Normalise the whole of `text` as one card's name, in the form that `Grammar.meaning` takes."""
    return _joined(" ".join(_WORD.findall(_plain(text))))


def read(text: str, grammar: Grammar) -> list[int]:
    """For each card that `text` names, the set of cards that the name fits."""
    parts = _BETWEEN_CARDS.split(_plain(text))
    return [cards for part in parts for cards in _only_reading(_WORD.findall(part), grammar)]


def _plain(text: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        raise InputError(
            Text(
                "{text} is past the limit of {most:,} characters for cards. Shorten it.",
                "패를 적은 글이 한도인 {most:,}자를 넘습니다: {text}. 줄여서 적으세요.",
            ),
            text=quoted(text),
            most=_MOST_CHARACTERS,
        )
    return unicodedata.normalize("NFKC", _UNSEEN.sub("", text)).lower()


def _joined(phrase: str) -> str:
    """Remove the spaces from a name, except between digits, where they matter: "1 2띠" is not "12띠"."""
    return re.sub(r"(?<!\d) | (?!\d)", "", phrase)


def _names_at(words: list[str], start: int, grammar: Grammar) -> Iterator[tuple[int, str, Meaning]]:
    """Each run of words from `start` that could be a name, shortest first, as its end, its text and its meaning."""
    for end in range(start + 1, min(start + _MOST_WORDS_IN_A_NAME, len(words)) + 1):
        phrase = " ".join(words[start:end])
        yield end, phrase, grammar.meaning(_joined(phrase))


def _only_reading(words: list[str], grammar: Grammar) -> tuple[int, ...]:
    if len(words) > _MOST_WORDS:
        raise InputError(
            Text(
                "{words} names more cards than a pack has. Give each card once.",
                "한 벌보다 많은 패를 적었습니다: {words}. 패마다 한 번씩만 적으세요.",
            ),
            words=quoted(" ".join(words)),
        )
    # ways[n] holds the ways to read the first n words, as cards and their phrases. Keeping two is enough to show an
    # ambiguity.
    ways: dict[int, dict[tuple[int, ...], tuple[str, ...]]] = {0: {(): ()}}
    for start in range(len(words)):
        for end, phrase, cards in _names_at(words, start, grammar) if start in ways else ():
            if isinstance(cards, int):
                for before, phrases in list(ways[start].items())[:2]:
                    ways.setdefault(end, {})[(*before, cards)] = (*phrases, phrase)
    if len(words) not in ways:
        raise _fault(words, max(ways), grammar)
    readings = ways[len(words)]
    if len(readings) > 1:
        one, other, *_ = readings.values()
        here, there = next(pair for pair in zip(one, other, strict=False) if pair[0] != pair[1])
        raise InputError(
            Text(
                "{words} can be read in two ways, with {here} or with {there} as a card. Put commas between the cards.",
                "두 가지로 읽힙니다: {words}. {here}도 {there}도 패 한 장이 될 수 있습니다. 패 사이에 쉼표를 넣으세요.",
            ),
            words=quoted(" ".join(words)),
            here=quoted(here),
            there=quoted(there),
        )
    return next(iter(readings))


def misnamed(name: str, fault: Text) -> InputError:
    return InputError(Text("{name} {fault}", "{name}: {fault}"), name=quoted(name), fault=fault)


def _fault(words: list[str], start: int, grammar: Grammar) -> InputError:
    """The error that explains why no card's name begins at the word `start`."""
    names = list(_names_at(words, start, grammar))
    for _, phrase, fault in reversed(names):
        if isinstance(fault, Text):
            return misnamed(phrase, fault)
    for _, phrase, _ in names:
        # Suggest only names with the same digits. Another number is another card, however alike the two look.
        digits = re.findall(r"\d+", phrase)
        if near := mistyped(phrase, [hint for hint in grammar.hints if re.findall(r"\d+", hint) == digits]):
            hints = (
                f"'{hint}'" if hint == grammar.hints[hint] else joined([f"'{hint}' (", grammar.hints[hint], ")"])
                for hint in near
            )
            return InputError(
                Text(
                    "Unknown card {phrase}. Did you mean {hints}?",
                    "알 수 없는 패입니다: {phrase}. 혹시 {hints} 아닌가요?",
                ),
                phrase=quoted(phrase),
                hints=joined(hints, OR),
            )
    return InputError(
        Text("Unknown card {word}. {example}", "알 수 없는 패입니다: {word}. {example}"),
        word=quoted(words[start]),
        example=grammar.example,
    )
