"""A card as people write it: a suit and a rank, in either order.

`engine/notation/grammar.py` splits the text into such names.
"""

import re

from manpan.base.text import Text
from manpan.engine.notation.grammar import Grammar, Meaning, any_word, by_word
from manpan.engine.notation.spelling import Spelling
from manpan.games.hoola.cards import ACES, NAMES, PACK, RANKS, SPADES

_SUITS = by_word(
    {
        SPADES: "s spade spades 스페이드 ♠ ♤",
        SPADES << RANKS: "h heart hearts 하트 ♥ ♡ ❤",
        SPADES << 2 * RANKS: "d diamond diamonds 다이아 다이아몬드 다이야 다이어 ♦ ♢ ◆ ◇",
        SPADES << 3 * RANKS: "c club clubs clover clovers 클로버 크로버 클로바 크로바 클럽 ♣ ♧ ☘",
    }
)
_RANK_WORDS = (
    *("a ace one 에이스", "two deuce 투", "three 쓰리", "four 포", "five 파이브", "six 식스", "seven 세븐"),
    *("eight 에잇", "nine 나인", "t ten 텐", "j jack 잭 제이", "q queen 퀸 큐", "k king 킹 케이"),
)
_RANKS = by_word({ACES << rank: f"{rank + 1} {rank + 1:02} {words}" for rank, words in enumerate(_RANK_WORDS)})
# Unicode gives each suit a row of 16, with a knight between the jack and the queen.
_PICTURES = {
    chr(0x1F0A1 + 16 * suit + rank + (rank > 10)): 1 << RANKS * suit + rank
    for suit in range(4)
    for rank in range(RANKS)
}

_SUIT, _RANK = f"(?P<suit>{any_word(_SUITS)})", f"(?P<rank>{any_word(_RANKS)})"
_SUIT_FIRST = re.compile(_SUIT + _RANK)
_RANK_FIRST = re.compile(f"{_RANK}(?!(?<=[a-z]{{2}})s$)(of)?{_SUIT}")  # "kings" is a plural, not a spade.

_EXAMPLE = Text("Write a rank and a suit, like 7h, 하트 7 or ♥7.", "7h, 하트 7, ♥7처럼 숫자와 무늬를 적으세요.")
_HINTS = {name: name for name in NAMES} | {
    word + rank: name
    for word, suit in _SUITS.items()
    if len(word) > 1
    for name in PACK.spell(suit)
    for rank in [name[0].replace("T", "10")]
}


def meaning(name: str) -> Meaning:
    if cards := _SUITS.get(name) or _RANKS.get(name):
        return PACK.ambiguous(cards)
    if parts := _SUIT_FIRST.fullmatch(name) or _RANK_FIRST.fullmatch(name):
        return _SUITS[parts["suit"]] & _RANKS[parts["rank"]]
    return _PICTURES.get(name)


SPELLING = Spelling(PACK, Grammar(meaning, _EXAMPLE, _HINTS))
